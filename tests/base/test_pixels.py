import io
import struct
import zlib

import numpy as np
import png
import pytest
from PIL import Image

from bonesmith.base.findings import Refused
from bonesmith.base.images import PNG_SIGNATURE, image_info
from bonesmith.base.pixels import read_pixels
from support.needs import each_shared, shared_data

NOISE = np.random.default_rng(1).integers(0, 256, (9, 7, 4), np.uint8)


def by_pypng(path):
    """The samples as an independent decoder reads them, widened to RGBA by the PNG standard's rules."""
    width, height, rows, info = png.Reader(bytes=path.read_bytes()).read()
    samples = np.array([list(row) for row in rows]).reshape(height, width, -1)
    if info["greyscale"] is False and info["planes"] == 1:
        return np.array([(*colour, 255)[:4] for colour in info["palette"]])[samples[..., 0]]
    depth = info["bitdepth"]
    narrow = samples >> 8 if depth == 16 else samples * 255 // (2**depth - 1)
    opaque = (samples != info.get("transparent", -1)).any(axis=2)
    alpha = narrow[..., -1] if info["alpha"] else 255 * opaque
    return np.dstack([narrow[..., [0, 0, 0] if info["greyscale"] else [0, 1, 2]], alpha])


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png_file(size, depth, colour_type, rows, *extra, interlace=0, pack=zlib.compress):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", *size, depth, colour_type, 0, 0, interlace))
    return b"".join([PNG_SIGNATURE, header, *extra, chunk(b"IDAT", pack(rows)), chunk(b"IEND", b"")])


def encoded(mode, kind, **options):
    file = io.BytesIO()
    Image.fromarray(NOISE).convert(mode).save(file, kind, **options)
    return file.getvalue()


@pytest.fixture
def decode(tmp_path):
    def decode(data):
        (tmp_path / "part.png").write_bytes(data)
        return read_pixels(tmp_path / "part.png")

    return decode


@pytest.mark.parametrize("name", each_shared("png/pngsuite/*.png"))
def test_pngsuite_matches_an_independent_decoder(name):
    pixels = read_pixels(shared_data(name))
    assert pixels.dtype == np.uint8
    assert pixels.flags.writeable
    np.testing.assert_array_equal(pixels, by_pypng(shared_data(name)))


@pytest.mark.parametrize(("colour_type", "channels"), [(0, 1), (2, 3)])
def test_a_16_bit_transparent_colour_is_matched_on_both_bytes(decode, colour_type, channels):
    key, near = b"\x80\x01" * channels, b"\x80\x02" * channels
    pixels = decode(png_file((2, 1), 16, colour_type, b"\0" + key + near, chunk(b"tRNS", key)))
    assert pixels.tolist() == [[[128, 128, 128, 0], [128, 128, 128, 255]]]


def test_large_metadata_is_no_obstacle(decode):
    note = chunk(b"zTXt", b"Comment\0\0" + zlib.compress(bytes(8 << 20)))
    assert decode(png_file((1, 1), 8, 0, b"\0\x40", note)).tolist() == [[[64, 64, 64, 255]]]


def test_lossless_webp_keeps_every_byte_whatever_the_file_is_called(decode):
    np.testing.assert_array_equal(decode(encoded("RGBA", "WEBP", lossless=True, exact=True)), NOISE)


@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
@pytest.mark.parametrize("progressive", [False, True])
def test_jpeg(decode, mode, progressive):
    pixels = decode(encoded(mode, "JPEG", quality=100, subsampling=0, progressive=progressive))
    expected = np.asarray(Image.fromarray(NOISE).convert(mode).convert("RGB").convert("RGBA"))
    np.testing.assert_allclose(pixels, expected, atol=5)


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"", "empty"),
        (b"GIF89a", "not a PNG"),
        (b"RIFF\0\0\0\0WAVE", "not a PNG"),
        (encoded("RGBA", "PNG")[:-20], "cut short"),
        (encoded("RGB", "JPEG")[:-30], "cut short"),
        (encoded("RGBA", "WEBP")[:-30], "WebP"),
        (png_file((1, 2), 8, 0, b"\0\0"), "fewer pixels"),
        (png_file((1, 1), 8, 0, b"\x09\0"), "damaged"),
        (png_file((1, 1), 8, 0, b"not a zlib stream", pack=bytes), "damaged"),
        (png_file((1, 1), 8, 3, b"\0\0"), "palette"),
        (png_file((1, 1), 8, 0, b"\0\0", interlace=2), "header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "file",
)
def test_a_damaged_file_is_a_finding(decode, data, why):
    with pytest.raises(Refused) as refusal:
        decode(data)
    (finding,) = refusal.value.findings
    assert finding.code == "IMAGE_UNREADABLE"
    assert why in finding.message


@pytest.mark.parametrize("kind", ["JPEG", "WEBP"])
def test_no_changed_byte_escapes_as_another_error(decode, kind):
    data = encoded("RGB", kind)
    codes = set()
    for at in range(0, len(data), 2):
        try:
            assert decode(data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :]).shape[2] == 4
        except Refused as refusal:
            codes.add(refusal.findings[0].code)
    assert "IMAGE_UNREADABLE" in codes
    assert codes <= {"IMAGE_UNREADABLE", "LIMIT_EXCEEDED"}


def test_the_limit_on_pixels_is_ours(decode, tmp_path, monkeypatch):
    with pytest.raises(Refused, match="LIMIT_EXCEEDED"):
        decode(png_file((20_000, 20_000), 8, 0, b""))
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 4)
    for kind in ("PNG", "JPEG", "WEBP"):
        assert decode(encoded("RGB", kind)).shape == NOISE.shape
        assert image_info(tmp_path / "part.png").format == kind
