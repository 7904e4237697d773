"""PNG and APNG, on ISA-L's deflate: ten times as fast as a general encoder, for files a tenth larger."""

import io
import struct
import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from isal import isal_zlib
from PIL import Image

from bonesmith.base import limits
from bonesmith.base.files import read_bytes
from bonesmith.base.images import PNG_SIGNATURE, png_chunks
from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures import seal
from bonesmith.formats.pictures.pixels import Rect, changed_box, with_previous
from bonesmith.formats.pictures.reel import Reel, in_order

_LEVEL = 1
_RGBA = 6
_COLOUR_BIT = 2
_COLOUR_CHUNKS = (b"gAMA", b"cHRM", b"sRGB", b"iCCP")
_FILTER_UP = 2
_KEYWORD = b"Software\0"
_SEAL_OPENING = struct.pack(">I4s", len(_KEYWORD) + seal.LENGTH, b"tEXt") + _KEYWORD


def encode_png(pixels: Pixels) -> bytes:
    height, width = pixels.shape[:2]
    before = b"".join([_head(width, height), _chunk(b"IDAT", _deflated(pixels)), _SEAL_OPENING])
    return before + _ending(seal.seal_for(before))


def encode_asset(pixels: Pixels) -> bytes:
    """For a file that ships in a game: slower and smaller, and with nothing in it but 8-bit RGBA pixels."""
    # Painted art is smallest with a filter chosen for each row, and flat colours with none.
    filtered = io.BytesIO()
    Image.fromarray(pixels).save(filtered, "PNG")
    rows = np.pad(pixels.reshape(len(pixels), -1), ((0, 0), (1, 0)))
    body = _chunk(b"IDAT", zlib.compress(rows.data))
    plain = _head(pixels.shape[1], pixels.shape[0]) + body + _chunk(b"IEND", b"")
    return min(filtered.getvalue(), plain, key=len)


def colour_space(path: Path) -> bytes:
    """The chunks in which a readable image says what its values mean. Browsers obey them; we do not."""
    data = read_bytes(path, limits.IMAGE_BYTES)
    if not data.startswith(PNG_SIGNATURE):
        return b""
    chunks = {kind: body for kind, body in png_chunks(data) if kind in (b"IHDR", *_COLOUR_CHUNKS)}
    if not chunks[b"IHDR"][9] & _COLOUR_BIT:
        chunks.pop(b"iCCP", None)  # A grey profile is not valid on RGBA pixels.
    return b"".join(_chunk(kind, bytes(chunks[kind])) for kind in _COLOUR_CHUNKS if kind in chunks)


def in_colour_space(png: bytes, chunks: bytes) -> bytes:
    """An `encode_asset` with the `colour_space` of the image that its pixels came from."""
    end = len(_head(1, 1))
    return png[:end] + chunks + png[end:]


def write_png(path: Path, width: int, height: int, bands: Iterable[Pixels]) -> None:
    """For a picture too large to hold: `bands` are runs of whole rows, from the top."""
    deflater = isal_zlib.compressobj(_LEVEL)
    above = None
    with path.open("wb") as file:
        file.write(_head(width, height))
        for band in bands:
            file.write(_chunk(b"IDAT", deflater.compress(_filtered(band, above).data)))
            above = band[-1]
        file.write(_chunk(b"IDAT", deflater.flush()))
    _finish(path)


def write_apng(path: Path, reel: Reel) -> None:
    """Lossless. Each frame holds only the rectangle that changed."""
    with path.open("wb") as file:
        file.write(_head(reel.width, reel.height))
        file.write(_chunk(b"acTL", struct.pack(">II", reel.count, 0 if reel.loop else 1)))
        patches = in_order(_patch, with_previous(reel.frames()), reel.threads)
        for index, ((box, data), delay) in enumerate(zip(patches, reel.delays(1000), strict=True)):
            # Both kinds of chunk share one numbering, which the first frame's plain IDAT stays out of.
            control = struct.pack(">5I", max(0, 2 * index - 1), box.width, box.height, box.x, box.y)
            # The two zeros: leave the canvas as it is, and replace pixels rather than blend.
            file.write(_chunk(b"fcTL", control + struct.pack(">HHBB", delay, 1000, 0, 0)))
            file.write(_chunk(b"fdAT", (2 * index).to_bytes(4) + data) if index else _chunk(b"IDAT", data))
    _finish(path)


def _finish(path: Path) -> None:
    with path.open("ab", buffering=0) as file:
        file.write(_SEAL_OPENING)
        file.write(_ending(seal.seal_for_file(path)))


def _patch(pair: tuple[Pixels | None, Pixels]) -> tuple[Rect, bytes]:
    box = changed_box(*pair)
    return box, _deflated(pair[1][box.area])


def _deflated(pixels: Pixels) -> bytes:
    return isal_zlib.compress(_filtered(pixels).data, _LEVEL)


def _filtered(pixels: Pixels, above: Pixels | None = None) -> Pixels:
    """Each row as its difference from the row above, after the byte that says so."""
    rows = pixels.reshape(len(pixels), -1)
    filtered = np.empty((rows.shape[0], rows.shape[1] + 1), np.uint8)
    filtered[:, 0] = _FILTER_UP
    filtered[0, 1:] = rows[0] if above is None else rows[0] - above.ravel()
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    return filtered


def _head(width: int, height: int) -> bytes:
    return PNG_SIGNATURE + _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, _RGBA, 0, 0, 0))


def _chunk(kind: bytes, body: bytes) -> bytes:
    crc = isal_zlib.crc32(body, isal_zlib.crc32(kind))
    return b"".join([len(body).to_bytes(4), kind, body, crc.to_bytes(4)])


def _ending(mark: bytes) -> bytes:
    return _chunk(b"tEXt", _KEYWORD + mark)[len(_SEAL_OPENING) :] + _chunk(b"IEND", b"")
