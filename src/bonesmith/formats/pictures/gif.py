"""GIF, written a frame at a time. Pillow does the LZW; its own writer would hold every frame."""

import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures import seal
from bonesmith.formats.pictures.palette import CLEAR, choose_palette
from bonesmith.formats.pictures.pixels import Rect, box_of, with_previous
from bonesmith.formats.pictures.reel import Reel, in_order

_TICKS_A_SECOND = 100
# Viewers show a frame of fewer ticks for a tenth of a second.
_SHORTEST_DELAY = 2
_GLOBAL_TABLE_OF_256 = 0xF7
_REPEAT_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"
_THEN_KEEP, _THEN_ERASE = 1 << 2, 2 << 2
_HAS_CLEAR = 1
_CLOSING = b"\0;"


def write_gif(path: Path, reel: Reel) -> None:
    """Draws the frames twice: once to choose the palette. Transparency is cut at half."""
    palette = choose_palette(reel.frames(), reel.count, reel.background)
    indexed = in_order(palette.indices, reel.frames(), reel.threads)
    with path.open("wb") as file:
        file.writelines(_blocks(reel, palette.colours.tobytes(), indexed))
    seal.append_seal(path, _CLOSING)


def encode_indexed_gif(reel: Reel, colours: bytes, indexed: Iterable[Pixels]) -> bytes:
    """For frames that are already indices into `colours` (RGB triples), or CLEAR. No colour changes."""
    before = b"".join(_blocks(reel, colours, indexed))
    return before + seal.seal_for(before) + _CLOSING


def _blocks(reel: Reel, colours: bytes, indexed: Iterable[Pixels]) -> Iterator[bytes]:
    """The file, up to its seal."""
    is_opaque = reel.background[3] == 255
    flags = (_THEN_KEEP if is_opaque else _THEN_ERASE) | _HAS_CLEAR
    images = in_order(_changes if is_opaque else _figure, with_previous(indexed), reel.threads)
    backdrop = 0 if is_opaque else CLEAR
    yield b"GIF89a" + struct.pack("<HHBBB", reel.width, reel.height, _GLOBAL_TABLE_OF_256, backdrop, 0)
    yield colours.ljust(3 * 256, b"\0")
    if reel.loop:
        yield _REPEAT_FOR_EVER
    for image, delay in zip(images, reel.delays(_TICKS_A_SECOND, _SHORTEST_DELAY), strict=True):
        yield b"!\xf9\x04" + struct.pack("<BHBB", flags, delay, CLEAR, 0) + image
    yield b"!\xfe" + bytes([seal.LENGTH])


def _changes(pair: tuple[Pixels | None, Pixels]) -> bytes:
    """A frame to lay over the one before."""
    previous, frame = pair
    if previous is None:
        return _whole(frame)
    changed = previous != frame
    box = box_of(changed)
    # Clearing what stayed the same wins where little moves, but breaks up the runs of flat colour.
    holed = np.where(changed[box.area], frame[box.area], np.uint8(CLEAR))
    return min(_image(box, holed), _image(box, frame[box.area]), key=len)


def _figure(pair: tuple[Pixels | None, Pixels]) -> bytes:
    """A frame for an erased canvas: laying one over another cannot make a pixel clear again."""
    previous, frame = pair
    box = box_of(frame != CLEAR)
    return _whole(frame) if previous is None else _image(box, frame[box.area])


def _whole(indices: Pixels) -> bytes:
    return _image(Rect(0, 0, indices.shape[1], indices.shape[0]), indices)


def _image(box: Rect, indices: Pixels) -> bytes:
    blocks = Image.fromarray(indices).tobytes("gif", "L")
    return b"," + struct.pack("<4HBB", *box, 0, 8) + blocks + b"\0"
