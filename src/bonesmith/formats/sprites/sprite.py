"""A pixel sprite, and a run of frames that share one box."""

import hashlib
import struct
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Colour = tuple[int, int, int]
Indices = NDArray[np.uint8]

DIGITS = "0123456789abcdefghijklmnopqrstuv"
MOST_COLOURS = len(DIGITS)
CLEAR = 255


@dataclass(frozen=True, eq=False)
class Sprite:
    """`pixels[y, x]` is an index into `palette`, or `CLEAR`. x runs right and y down.

    `anchor` is the corner between pixels that stands on the ground: (width // 2, height) for feet.
    A figure faces right.
    """

    name: str
    pixels: Indices
    palette: tuple[Colour, ...]
    anchor: tuple[int, int]

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])

    @property
    def opaque(self) -> NDArray[np.bool_]:
        return np.asarray(self.pixels != CLEAR)

    def extent(self) -> tuple[int, int, int, int] | None:
        """The first and last opaque column, then row: x0, x1, y0, y1. None if nothing is drawn."""
        columns, rows = (np.flatnonzero(self.opaque.any(axis)) for axis in (0, 1))
        return (int(columns[0]), int(columns[-1]), int(rows[0]), int(rows[-1])) if rows.size else None

    def rgba(self) -> NDArray[np.uint8]:
        table = np.zeros((256, 4), np.uint8)
        for index, colour in enumerate(self.palette):
            table[index] = (*colour, 255)
        return table[self.pixels]

    def checksum(self) -> str:
        """16 hex digits of the size, anchor and indices. Recipes store it, so it can never change."""
        header = struct.pack("<4i", self.width, self.height, *self.anchor)
        return hashlib.blake2b(header + self.pixels.tobytes(), digest_size=8).hexdigest()


@dataclass(frozen=True, eq=False)
class Strip:
    """An animation's frames, all with the same size, anchor and palette."""

    name: str
    frames: tuple[Sprite, ...]
    fps: int
    loop: bool
