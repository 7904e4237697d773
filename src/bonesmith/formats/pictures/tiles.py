"""Cutting a contact sheet back into its frames: one of ours, or a ruled one such as rigc's."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures import contact
from bonesmith.formats.pictures.pixels import runs_in, words

_SMALLEST_TILE = 4
# rigc writes each frame's number into the corner of its tile, in this grey.
_NUMBER_INK = 0xFF606060
_NUMBER_AREA = slice(0, 14), slice(0, 40)


class Tiles(NamedTuple):
    """In reading order. `is_ours` if `render` made the sheet, which frames and thins it by its own rules."""

    pictures: list[Pixels]
    is_ours: bool


def cut_tiles(sheet: Pixels) -> Tiles | None:
    """None if the picture is no grid of equal tiles."""
    pixels = words(sheet)
    if tuple(sheet[0, 0, :3]) == contact.PAPER:
        # Labels lie between the rows, so only a tile fills a whole stretch of the first column.
        is_rule = pixels[:, contact.RULE] == pixels[0, 0]
        rows = _runs(~is_rule)
        columns = _runs(pixels[rows[0].start] != pixels[0, 0]) if rows else []
        is_ours = True
    else:
        is_rule = pixels == pixels[0, 0]
        rows, columns, is_ours = _runs(~is_rule.all(axis=1)), _runs(~is_rule.all(axis=0)), False
    if not (_are_even(rows) and _are_even(columns)) or (not is_ours and len(rows) * len(columns) < 2):
        return None
    pictures = [sheet[row, column].copy() for row in rows for column in columns]
    if is_ours:
        return Tiles([each for each in pictures if (words(each) != pixels[0, 0]).any()], True)
    if rows[0].start > 2 or columns[0].start > 2:
        return None  # Things on a plain background, not a ruled grid.
    while len(pictures) > 1 and not np.ptp(words(pictures[-1])):
        pictures.pop()
    for picture in pictures:
        corner = words(picture)[_NUMBER_AREA]
        corner[corner == _NUMBER_INK] = corner[0, 0]
    return Tiles(pictures, False)


def _runs(marked: NDArray[np.bool_]) -> list[slice]:
    return [slice(start, stop) for start, stop in runs_in(marked).tolist()]


def _are_even(runs: list[slice]) -> bool:
    lengths = {run.stop - run.start for run in runs}
    return len(lengths) == 1 and lengths.pop() >= _SMALLEST_TILE
