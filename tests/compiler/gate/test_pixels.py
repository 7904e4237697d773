"""Pages whose headers are sound and whose pixels are not."""

import io
import random
import zlib

import pytest
from PIL import Image

from bonesmith.base.images import PNG_SIGNATURE, sound_image_info
from support import needs

ROWS = bytes(8 * 33)


def png(packed):
    header = (8).to_bytes(4) * 2 + bytes([8, 6, 0, 0, 0])
    chunks = (b"IHDR" + header, b"IDAT" + packed, b"IEND")
    return PNG_SIGNATURE + b"".join((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)


def noise(kind):
    file = io.BytesIO()
    Image.frombytes("RGB", (8, 8), random.Random(0).randbytes(192)).save(file, kind, quality=100)
    return file.getvalue()


@pytest.mark.parametrize(
    ("whole", "broken"),
    [
        (png(zlib.compress(ROWS)), png(b"not a zlib stream")),
        (png(zlib.compress(ROWS)), png(zlib.compress(ROWS[:-33]))),
        (png(zlib.compress(ROWS)), png(zlib.compress(ROWS, 0)[:100])),
        (png(zlib.compress(ROWS)), png(zlib.compress(ROWS[:-33] + b"\x09" + bytes(32)))),
        (noise("JPEG"), noise("JPEG")[:-40]),
        (noise("WEBP"), noise("WEBP")[:-40]),
    ],
    ids=["garbage", "a row short", "cut stream", "unknown filter", "jpeg", "webp"],
)
def test_broken_pixels_fail_the_gate(specimen, whole, broken):
    (specimen.folder / "eye.png").write_bytes(whole)
    assert specimen.gate().findings == []
    (specimen.folder / "eye.png").write_bytes(broken)
    (finding,) = specimen.gate().findings
    assert finding.code == "A06_ATLAS_PAGE_SIZE_MATCHES_PNG"
    assert '"eye.png" cannot be read' in finding.message


def test_every_valid_kind_of_png_is_whole():
    paths = [path for path in needs.shared_data("png/pngsuite").glob("*.png") if path.name[0] != "x"]
    assert {sound_image_info(path).format for path in paths} == {"PNG"}
