"""The rectangles of frames that encoders keep.

A frame is [row, column, RGBA], contiguous, top row first, with straight alpha.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bonesmith.base.pixels import Pixels

Colour = tuple[int, int, int, int]
"""RGBA in 0..255."""


class Rect(NamedTuple):
    """In pixels, y down."""

    x: int
    y: int
    width: int
    height: int

    @property
    def area(self) -> tuple[slice, slice]:
        """Its index into an array of rows."""
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)


def words(frame: Pixels) -> NDArray[np.uint32]:
    """A view with one number a pixel, red in its low byte."""
    return frame.view("<u4")[..., 0]


def word(colour: Colour) -> int:
    return int.from_bytes(bytes(colour), "little")


def box_of(mask: NDArray[np.bool_]) -> Rect:
    """The smallest rectangle that holds the mask. No format stores less than a pixel, so nor does this."""
    rows = np.flatnonzero(mask.any(axis=1))
    if not rows.size:
        return Rect(0, 0, 1, 1)
    top, bottom = int(rows[0]), int(rows[-1]) + 1
    columns = np.flatnonzero(mask[top:bottom].any(axis=0))
    return Rect(int(columns[0]), top, int(columns[-1] - columns[0]) + 1, bottom - top)


def runs_in(marked: NDArray[np.bool_]) -> NDArray[np.intp]:
    """[run, 2]: where each unbroken stretch of a row starts and stops."""
    return np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2)


def changed_box(previous: Pixels | None, frame: Pixels) -> Rect:
    if previous is None:
        return Rect(0, 0, frame.shape[1], frame.shape[0])
    return box_of(words(previous) != words(frame))


def with_previous(frames: Iterable[Pixels]) -> Iterator[tuple[Pixels | None, Pixels]]:
    previous = None
    for frame in frames:
        yield previous, frame
        previous = frame
