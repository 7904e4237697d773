"""The best position and angle for every piece of a jointed tree at once, by dynamic programming.

Pieces are scored apart, so two of them may claim the same pixels: judge a result by drawing it.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bonesmith.author.fit.kernels._search import add_shifted, spread
from bonesmith.author.fit.search.parts import ANGLES, Grid, Window, turned
from bonesmith.geometry.angles import shortest_radians
from bonesmith.geometry.arrays import Floats

_STEP = math.tau / len(ANGLES)
_NEAR = 3
"""Cells this close to an earlier answer, along each axis, are the same answer."""
_REUSE = 0.4
"""What is left of a piece's gain in a place where it has been tried."""


class Piece(NamedTuple):
    """`scores` is a grid over `window` and `ANGLES`. `parent` is an earlier piece, or -1.

    At rest, its pivot is `offset` pixels from its parent's, or without one from the picture's corner, and
    it is turned as far as its parent. Leaving that costs `per_pixel` and `per_radian`.
    """

    parent: int
    offset: Floats
    per_pixel: float
    per_radian: float
    window: Window
    scores: Grid


class Cell(NamedTuple):
    """An index into a piece's grid."""

    angle: int
    y: int
    x: int


def pivot_of(piece: Piece, cell: Cell) -> Floats:
    """In pixels, x and y."""
    return np.array([piece.window.left + cell.x + 0.5, piece.window.top + cell.y + 0.5])


def arrangements(pieces: list[Piece]) -> Iterator[list[Cell]]:
    """The best cell for each piece, then other good arrangements without end. It wears down the scores."""
    while True:
        cells = _best(pieces)
        yield cells
        for piece, cell in zip(pieces, cells, strict=True):
            angles = np.arange(cell.angle - _NEAR, cell.angle + _NEAR + 1) % len(ANGLES)
            rows, columns = (slice(max(at - _NEAR, 0), at + _NEAR + 1) for at in (cell.y, cell.x))
            near = piece.scores[angles, rows, columns]
            piece.scores[angles, rows, columns] = np.maximum(near, near * _REUSE)


def _best(pieces: list[Piece]) -> list[Cell]:
    parents = {piece.parent for piece in pieces}
    totals = [piece.scores.copy() if index in parents else piece.scores for index, piece in enumerate(pieces)]
    scratch = np.empty(max((total.size for total in totals), default=0), np.float32)
    for piece, total in zip(pieces[::-1], totals[::-1], strict=True):
        if piece.parent >= 0:
            message = scratch[: total.size].reshape(total.shape)
            message[...] = total
            spread(message, piece.per_pixel, piece.per_radian * _STEP)
            corner = np.subtract(pieces[piece.parent].window[:2], piece.window[:2])
            shifts = np.rint(turned(piece.offset, ANGLES) + corner).astype(np.int32)
            add_shifted(totals[piece.parent], message, shifts, piece.per_pixel)
    cells: list[Cell] = []
    for piece, total in zip(pieces, totals, strict=True):
        angle, rest = 0, piece.offset
        if piece.parent >= 0:
            angle = cells[piece.parent].angle
            rest = pivot_of(pieces[piece.parent], cells[piece.parent]) + turned(rest, ANGLES[angle])
        cells.append(_cheapest(piece, total, angle, rest, scratch))
    return cells


def _cheapest(piece: Piece, total: Grid, angle: int, rest: Floats, scratch: Grid) -> Cell:
    """The best cell, given the angle and the place at which the parent holds the piece."""
    left, top, right, bottom = piece.window
    across, down = np.arange(left, right) + 0.5 - rest[0], np.arange(top, bottom) + 0.5 - rest[1]
    ways = (piece.per_pixel * np.add.outer(np.abs(down), np.abs(across))).astype(np.float32)
    flat = np.add(total, ways, out=scratch[: total.size].reshape(total.shape)).reshape(len(ANGLES), -1)
    turns = np.abs(shortest_radians(ANGLES - ANGLES[angle]))
    best = int((flat.min(axis=1) + piece.per_radian * turns).argmin())
    return Cell(best, *divmod(int(flat[best].argmin()), right - left))
