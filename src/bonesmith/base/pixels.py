"""Decoding any valid PNG, JPEG or WebP to 8-bit RGBA with straight alpha.

Values are taken as stored, as game engines take them: gamma, colour profiles and EXIF orientation
are ignored. A 16-bit sample keeps its high byte, and an animated file gives its first picture.
"""

import struct
import warnings
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray
from PIL import Image

from bonesmith.base import limits
from bonesmith.base.files import read_bytes
from bonesmith.base.images import PNG_CHANNELS, describe, open_other, png_chunks, png_passes, unreadable

Pixels = NDArray[np.uint8]

_GREY, _RGB, _PALETTE, _GREY_ALPHA, _RGBA = 0, 2, 3, 4, 6
# Pillow's mode and raw mode, by colour type and depth, for samples that are not table indices.
_MODES = {
    (_GREY, 16): ("I;16", "I;16B"),
    (_RGB, 8): ("RGB", "RGB"),
    (_RGB, 16): ("RGB", "RGB;16B"),
    (_GREY_ALPHA, 8): ("LA", "LA"),
    (_GREY_ALPHA, 16): ("RGBA", "LA;16B"),
    (_RGBA, 8): ("RGBA", "RGBA"),
    (_RGBA, 16): ("RGBA", "RGBA;16B"),
}


class _Header(NamedTuple):
    width: int
    height: int
    depth: int
    colour_type: int
    compression: int
    filtering: int
    interlace: int


def read_pixels(path: Path) -> Pixels:
    """A writable [y, x, RGBA] array. Raises `Refused` for a file that is damaged, too large or no image."""
    data = read_bytes(path, limits.IMAGE_BYTES)
    info = describe(data, path)
    try:
        return _decode_png(data) if info.format == "PNG" else _decode_other(data)
    except ValueError as error:
        raise unreadable(path, str(error)) from None


def _decode_other(data: bytes) -> Pixels:
    try:
        with warnings.catch_warnings(action="ignore"), open_other(data) as image:
            return np.array(image.convert("RGBA"))
    except (OSError, SyntaxError, EOFError):
        raise ValueError("its pixels are damaged or cut short") from None


def _decode_png(data: bytes) -> Pixels:
    # Pillow only undoes the row filters here. Its own reader clips 16-bit grey, mismatches some
    # transparent colours, accepts missing rows, and refuses files for the size of their metadata.
    chunks = list(png_chunks(data))
    named = {kind: bytes(body) for kind, body in chunks if kind in (b"IHDR", b"PLTE", b"tRNS")}
    header = _Header(*struct.unpack(">IIBBBBB", named[b"IHDR"]))
    if header.compression or header.filtering or header.interlace > 1:
        raise ValueError("the PNG's header is not valid")
    stream = _checked_stream(header, b"".join(body for kind, body in chunks if kind == b"IDAT"))
    transparency = named.get(b"tRNS", b"")
    modes = _MODES.get((header.colour_type, header.depth))
    if modes is None:
        indices = _unfiltered(header, stream, "P", "P" if header.depth == 8 else f"P;{header.depth}")
        return _colour_table(header, named.get(b"PLTE", b""), transparency)[np.asarray(indices, np.uint8)]

    image = _unfiltered(header, stream, *modes)
    is_grey = header.colour_type == _GREY
    narrow = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)) if is_grey else image
    pixels = np.array(narrow if narrow.mode == "RGBA" else narrow.convert("RGBA"))
    if header.colour_type in (_GREY, _RGB) and len(transparency) == 2 * PNG_CHANNELS[header.colour_type]:
        samples = np.atleast_3d(np.asarray(image, np.uint16))
        if header.depth == 16 and not is_grey:
            samples = samples << 8 | np.asarray(_unfiltered(header, stream, "RGB", "RGB;16L"))
        pixels[(samples == _transparent_colour(header, transparency)).all(axis=2), 3] = 0
    return pixels


def _checked_stream(header: _Header, compressed: bytes) -> bytes:
    """Exactly the filtered rows, as a zlib stream that is only stored, so that Pillow need not inflate it."""
    bits = header.depth * PNG_CHANNELS[header.colour_type]
    passes = png_passes(header.width, header.height, bits, header.interlace)
    size = sum(count * stride for count, stride in passes)
    try:
        rows = isal_zlib.decompressobj().decompress(compressed, size)
    except isal_zlib.error:  # type: ignore[misc]  # its stub calls the class an instance
        raise ValueError("the PNG's pixels are damaged") from None
    if len(rows) < size:
        raise ValueError("the PNG holds fewer pixels than its header says")
    return zlib.compress(rows, 0)


def _unfiltered(header: _Header, stream: bytes, mode: str, raw_mode: str) -> Image.Image:
    try:
        return Image.frombytes(mode, (header.width, header.height), stream, "zip", raw_mode, header.interlace)
    except ValueError:
        raise ValueError("the PNG's pixels are damaged") from None


def _colour_table(header: _Header, palette: bytes, transparency: bytes) -> Pixels:
    """RGBA for each palette index or grey level. An index past the palette is black, as in browsers."""
    table = np.full((256, 4), (0, 0, 0, 255), np.uint8)
    if header.colour_type == _GREY:
        levels = 1 << header.depth
        table[:levels, :3] = np.arange(levels)[:, None] * (255 // (levels - 1))
        if len(transparency) == 2:
            table[_transparent_colour(header, transparency), 3] = 0
        return table
    if not palette or len(palette) % 3 or len(palette) > 3 * 256:
        raise ValueError("the PNG's palette is missing or damaged")
    table[: len(palette) // 3, :3] = np.frombuffer(palette, np.uint8).reshape(-1, 3)
    table[: len(transparency), 3] = np.frombuffer(transparency[:256], np.uint8)
    return table


def _transparent_colour(header: _Header, transparency: bytes) -> NDArray[np.uint16]:
    return np.asarray(np.frombuffer(transparency, ">u2") & (1 << header.depth) - 1, np.uint16)
