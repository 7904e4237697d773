import struct
import zlib

import pytest
from PIL import Image

from bonesmith.base.findings import Refused
from bonesmith.base.images import ImageInfo, image_info
from support.needs import shared_data


def test_every_valid_kind_of_png_is_measured_as_pillow_does():
    paths = [path for path in shared_data("png/pngsuite").glob("*.png") if not path.name.startswith("x")]
    assert paths
    for path in paths:
        with Image.open(path) as image:
            assert image_info(path) == ImageInfo("PNG", *image.size, image.has_transparency_data), path.name


@pytest.mark.parametrize(("kind", "mode"), [("JPEG", "RGB"), ("WEBP", "RGBA")])
def test_the_content_decides_the_format(tmp_path, kind, mode):
    Image.new(mode, (5, 3)).save(tmp_path / "a.png", kind)
    assert image_info(tmp_path / "a.png") == ImageInfo(kind, 5, 3, mode == "RGBA")


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda data: data[:-15], "cut short"),
        (lambda data: data[:45] + bytes([data[45] ^ 1]) + data[46:], "checksum"),
        (lambda data: b"", "empty"),
        (lambda data: b"GIF89a" + data, "not a PNG"),
    ],
)
def test_a_damaged_file_says_how(tmp_path, damage, words):
    path = tmp_path / "a.png"
    Image.new("RGBA", (5, 3)).save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(Refused, match=f"IMAGE_UNREADABLE.*{words}"):
        image_info(path)


@pytest.mark.parametrize("size", [(40_000, 1), (20_000, 20_000)])
def test_a_huge_image_is_refused_from_its_header(tmp_path, size):
    path = tmp_path / "a.png"
    Image.new("RGBA", (1, 1)).save(path)
    data = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", *size) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(Refused, match="LIMIT_EXCEEDED"):
        image_info(path)
