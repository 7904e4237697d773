"""A contact sheet: frames of an animation side by side, labelled, at a size that a model takes in whole."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct
from PIL import Image, ImageDraw, ImageFont

from bonesmith.base.pixels import Pixels

MOST_TILES = 25
# Vision models scale anything much larger down, and small labels with it.
_ROOM = (1536, 1120)
_LARGEST_TILE = 512
_NARROWEST_CELL = 124  # fits the longest label
_NARROWEST_SHEET = 420  # fits a title
_LONGEST_NAME = 40
RULE, _LABEL, _TITLE = 2, 22, 30
PAPER, _INK = (44, 46, 52), (240, 240, 240)


class Grid(Struct, frozen=True):
    """`tile` is the longer side of each picture, in pixels."""

    columns: int
    tile: int


def stride_for(count: int) -> int:
    """The least step between frames at which they fit, the first and the last among them."""
    return max(1, math.ceil((count - 1) / (MOST_TILES - 1)))


def grid_for(tiles: int, width: int, height: int) -> Grid:
    """The grid that shows pictures of this shape largest."""

    def scale(columns: int) -> float:
        across = (_ROOM[0] - RULE) / columns - RULE
        down = (_ROOM[1] - _TITLE) / math.ceil(tiles / columns) - _LABEL - RULE
        return min(across / width, down / height, _LARGEST_TILE / max(width, height))

    options = range(min(tiles, _ROOM[0] // (_NARROWEST_CELL + RULE)), 0, -1)
    columns = max(options, key=lambda columns: (scale(columns), -(-tiles % columns)))
    return Grid(columns, max(1, int(scale(columns) * max(width, height))))


def contact_sheet(
    name: str, fps: float, count: int, tiles: Iterable[tuple[int, Pixels]], columns: int
) -> Pixels:
    """`tiles` are opaque pictures of one size, each with its index among the `count` frames."""
    labelled = [(f"f{index:04d}   {index / fps:.3f} s", pixels) for index, pixels in tiles]
    shown = f"{len(labelled)} of {count}" if len(labelled) < count else str(count)
    title = f"{legible(name)}:  {shown} frame{'s' * (count > 1)} at {fps:.4g} fps"
    return labelled_sheet(title, labelled, columns)


def labelled_sheet(title: str, tiles: Sequence[tuple[str, Pixels]], columns: int) -> Pixels:
    """`tiles` are opaque pictures of one size, each with its label. The words must be `legible`."""
    height, width = tiles[0][1].shape[:2]
    cell = max(width, _NARROWEST_CELL) + RULE, height + _LABEL + RULE
    rows = math.ceil(len(tiles) / columns)
    size = max(columns * cell[0] + RULE, _NARROWEST_SHEET), _TITLE + rows * cell[1]
    sheet = Image.new("RGBA", size, PAPER)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(15)
    pen.text((RULE + 4, 7), title, _INK, font)
    for place, (label, pixels) in enumerate(tiles):
        x, y = RULE + place % columns * cell[0], _TITLE + place // columns * cell[1]
        fitted = label
        while pen.textlength(fitted, font) > cell[0] - 4:
            fitted = fitted.removesuffix("...")[:-1] + "..."
        pen.text((x + 4, y + 3), fitted, _INK, font)
        sheet.paste(Image.fromarray(pixels), (x, y + _LABEL))
    return np.asarray(sheet)


def legible(name: str) -> str:
    """The name in ASCII, which is all that the built-in font is sure to have, escaped as in JSON."""
    text = "".join(letter if " " <= letter <= "~" else f"\\u{ord(letter):04x}" for letter in name)
    return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 3] + "..."
