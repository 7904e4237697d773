"""What an image file says about itself, and whether its pixels are whole, without NumPy."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from bonesmith.base import limits
from bonesmith.base.codes import IMAGE_UNREADABLE
from bonesmith.base.files import read_bytes, shown
from bonesmith.base.findings import Place, Refused

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

IMAGE_SUFFIXES = (".png", ".webp", ".jpg", ".jpeg")
"""In the order to try them, for a name that has none."""
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_DEPTHS = {0: (1, 2, 4, 8, 16), 2: (8, 16), 3: (1, 2, 4, 8), 4: (8, 16), 6: (8, 16)}
_PNG_ALPHA_BIT = 4
_PNG_PALETTE = 3
_PNG_LAST_FILTER = 4
PNG_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
"""By colour type."""
# Each interlace pass: its first column and row, and its steps across and down.
_ADAM7 = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))
# Bytes unpacked at a time: few enough to stay in the processor's cache.
_STRIP = 256 << 10


class ImageInfo(Struct, frozen=True):
    """Size in pixels. `has_alpha` means that the file can hold transparency, not that it does."""

    format: str
    width: int
    height: int
    has_alpha: bool


def image_info(path: Path) -> ImageInfo:
    """Raises `Refused` for a file that is damaged, too large or no image."""
    return describe(read_bytes(path, limits.IMAGE_BYTES), path)


def sound_image_info(path: Path) -> ImageInfo:
    """`image_info`, which also unpacks the pixels, without keeping them, to prove that they are all there."""
    data = read_bytes(path, limits.IMAGE_BYTES)
    info = describe(data, path)
    try:
        if info.format == "PNG":
            _check_png(data)
        else:
            _check_other(data)
    except ValueError as error:
        raise unreadable(path, str(error)) from None
    return info


def describe(data: bytes, path: Path) -> ImageInfo:
    """`image_info` for a file that has been read."""
    place = Place(shown(path))
    try:
        info = _png_info(data) if data.startswith(PNG_SIGNATURE) else _other_info(data)
    except ValueError as error:
        raise unreadable(path, str(error)) from None
    limits.IMAGE_SIDE.check(max(info.width, info.height), place, "scale the image down, or split it")
    limits.IMAGE_PIXELS.check(info.width * info.height, place, "scale the image down, or split it")
    return info


def unreadable(path: Path, why: str) -> Refused:
    message = f'image "{shown(path.name)}" cannot be read: {why}'
    return Refused(IMAGE_UNREADABLE.fail(message, Place(shown(path)), fix="export it again as a PNG"))


def png_chunks(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    """The type and body of each chunk up to IEND. Raises `ValueError` at the first damaged one."""
    view = memoryview(data)
    at = len(PNG_SIGNATURE)
    while True:
        end = at + 8 + int.from_bytes(view[at : at + 4])
        if end + 4 > len(data):
            raise ValueError("the PNG is cut short")
        if zlib.crc32(view[at + 4 : end]) != int.from_bytes(view[end : end + 4]):
            raise ValueError(f"the PNG is damaged (bad checksum in the chunk at byte {at})")
        kind = data[at + 4 : at + 8]
        if kind == b"IEND":
            return
        yield kind, view[at + 8 : end]
        at = end + 4


def _png_info(data: bytes) -> ImageInfo:
    # Pillow would tell us the same, but importing it is a third of a small build's time.
    chunks = dict(png_chunks(data))
    if len(chunks.get(b"IHDR", b"")) != 13 or b"IDAT" not in chunks:
        raise ValueError("the PNG has no header or no pixels")
    width, height, depth, colour_type = struct.unpack_from(">IIBB", chunks[b"IHDR"])
    if not width or not height or depth not in _PNG_DEPTHS.get(colour_type, ()):
        raise ValueError("the PNG's header is not valid")
    return ImageInfo("PNG", width, height, bool(colour_type & _PNG_ALPHA_BIT) or b"tRNS" in chunks)


def png_passes(width: int, height: int, bits: int, interlace: int) -> Iterator[tuple[int, int]]:
    """For each pass over a PNG of `bits` a pixel: its rows, and the bytes in one, its filter included."""
    for x, y, across, down in _ADAM7 if interlace else ((0, 0, 1, 1),):
        if columns := len(range(x, width, across)):
            yield len(range(y, height, down)), 1 + (columns * bits + 7) // 8


def _check_png(data: bytes) -> None:
    from isal import igzip_lib

    chunks = list(png_chunks(data))
    named = dict(chunks)
    width, height, depth, colour_type, compression, filtering, interlace = struct.unpack(
        ">IIBBBBB", named[b"IHDR"]
    )
    if compression or filtering or interlace > 1:
        raise ValueError("the PNG's header is not valid")
    if colour_type == _PNG_PALETTE and len(named.get(b"PLTE", b"")) not in range(3, 3 * 256 + 1, 3):
        raise ValueError("the PNG's palette is missing or damaged")
    stream = igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_ZLIB)
    packed = b"".join(body for kind, body in chunks if kind == b"IDAT")
    for rows, stride in png_passes(width, height, depth * PNG_CHANNELS[colour_type], interlace):
        at_once = max(1, _STRIP // stride)
        for first in range(0, rows, at_once):
            wanted = stride * min(at_once, rows - first)
            try:
                strip, packed = b"" if stream.eof else stream.decompress(packed, wanted), b""
            except igzip_lib.IsalError:  # type: ignore[misc]  # isal's stubs give it no base class
                raise ValueError("the PNG's pixels are damaged") from None
            if len(strip) < wanted:
                raise ValueError("the PNG holds fewer pixels than its header says")
            if max(strip[::stride]) > _PNG_LAST_FILTER:
                raise ValueError("the PNG's pixels are damaged")


def _check_other(data: bytes) -> None:
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"), open_other(data) as image:
            # A JPEG can be read through at an eighth of its size.
            image.draft(None, (1, 1))
            image.load()
    except (OSError, SyntaxError, EOFError):
        raise ValueError("its pixels are damaged or cut short") from None


def open_other(data: bytes) -> "ImageFile":
    """A JPEG or WebP, not yet decoded, and not held to Pillow's limit on pixels, which is below ours."""
    import io

    from PIL import Image
    from PIL.JpegImagePlugin import JpegImageFile
    from PIL.WebPImagePlugin import WebPImageFile

    if not data.startswith(b"RIFF"):
        return JpegImageFile(io.BytesIO(data))
    # The WebP reader allocates on opening, so it checks a global limit itself, and refuses at twice that.
    theirs, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, limits.IMAGE_PIXELS.most // 2
    try:
        return WebPImageFile(io.BytesIO(data))
    except Image.DecompressionBombError:
        raise ValueError(f"it has more than {limits.IMAGE_PIXELS.most:,} pixels") from None
    finally:
        Image.MAX_IMAGE_PIXELS = theirs


def _other_info(data: bytes) -> ImageInfo:
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"), open_other(data) as image:
            return ImageInfo(image.format or "", image.width, image.height, image.has_transparency_data)
    except (OSError, SyntaxError):
        if data.startswith(b"\xff\xd8\xff"):
            raise ValueError("the JPEG is damaged or cut short") from None
        if data[8:12] == b"WEBP":
            raise ValueError("the WebP is damaged or cut short") from None
        raise ValueError("it is not a PNG, JPEG or WebP file" if data else "the file is empty") from None
