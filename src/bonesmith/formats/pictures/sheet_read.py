"""Reading a sprite sheet back into frames: by the JSON that Aseprite and its like export, or as a grid."""

from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct, field

from bonesmith.base import limits
from bonesmith.base.files import locate, shown
from bonesmith.base.findings import Place, Refused
from bonesmith.base.jsonfile import read_json
from bonesmith.base.pixels import Pixels, read_pixels
from bonesmith.base.shapes import shape
from bonesmith.formats.pictures.animated import Animated
from bonesmith.formats.pictures.codes import FRAMES_UNFIT
from bonesmith.formats.pictures.pixels import runs_in, words
from bonesmith.geometry.arrays import Mask

_Size = Annotated[int, Meta(ge=1)]
_Offset = Annotated[int, Meta(ge=0)]
_MILLISECOND = 0.001


class _Rect(Struct):
    w: _Size
    h: _Size
    x: _Offset = 0
    y: _Offset = 0


class _Frame(Struct, rename="camel"):
    frame: _Rect
    rotated: bool = False
    sprite_source_size: _Rect | None = None
    source_size: _Rect | None = None
    duration: Annotated[float, Meta(gt=0)] | None = None


class _Tag(Struct, rename={"first": "from", "last": "to"}):
    name: str
    first: _Offset
    last: _Offset


class _Point(Struct):
    x: float
    y: float


class _SliceKey(Struct):
    bounds: _Rect
    pivot: _Point | None = None


class _Slice(Struct):
    name: str = ""
    keys: list[_SliceKey] = []


class _About(Struct, rename="camel"):
    image: str = ""
    frame_tags: list[_Tag] = []
    slices: list[_Slice] = []


class _Sheet(Struct):
    frames: dict[str, _Frame] | list[_Frame]
    meta: _About = field(default_factory=_About)


class Strip(NamedTuple):
    """One animation of a sheet. `timing` is None if it has none. `origin` is in pixels, y down."""

    name: str
    pictures: list[Pixels]
    timing: Animated | None
    origin: tuple[float, float] | None


def read_sheet(path: Path) -> list[Strip]:
    """A strip for each tag of the JSON at `path`, or one for all its frames. Raises `Refused`."""
    file = read_json(path)
    shaped = shape(file, _Sheet)
    if shaped.findings:
        raise Refused(*file.with_lines(shaped.findings))
    about, frames = shaped.value.meta, shaped.value.frames
    frames = list(frames.values()) if isinstance(frames, dict) else frames
    image = about.image and locate(path.parent, about.image.replace("\\", "/").rpartition("/")[2])
    page = read_pixels(image or path.with_suffix(".png"))
    area = sum((each.source_size or each.frame).w * (each.source_size or each.frame).h for each in frames)
    limits.FOOTAGE_PIXELS.check(area, file.root, "give fewer or smaller frames")
    pictures = [_restored(page, each, file.root / "frames", number) for number, each in enumerate(frames)]
    keys = [key for each in about.slices if each.name == "origin" for key in each.keys[:1]]
    origin = next(
        ((key.bounds.x + key.pivot.x, key.bounds.y + key.pivot.y) for key in keys if key.pivot), None
    )
    strips = []
    for tag in about.frame_tags or [_Tag(shown(path.stem), 0, len(frames))]:
        span = slice(tag.first, tag.last + 1)
        delays = [each.duration * _MILLISECOND for each in frames[span] if each.duration]
        is_timed = len(delays) == len(pictures[span])
        timing = Animated(pictures[span], np.cumsum(delays).tolist(), _MILLISECOND) if is_timed else None
        strips += [Strip(tag.name, pictures[span], timing, origin)] if pictures[span] else []
    return strips


def _restored(page: Pixels, frame: _Frame, at: Place, number: int) -> Pixels:
    """The sprite, upright and untrimmed. Packers turn a sprite clockwise, and give its upright size."""
    cut, whole = frame.frame, frame.source_size or frame.frame
    left, top = (
        (frame.sprite_source_size.x, frame.sprite_source_size.y) if frame.sprite_source_size else (0, 0)
    )
    if frame.rotated:
        sprite = np.rot90(page[cut.y : cut.y + cut.w, cut.x : cut.x + cut.h])
    else:
        sprite = page[cut.y : cut.y + cut.h, cut.x : cut.x + cut.w]
    if sprite.shape[:2] != (cut.h, cut.w) or left + cut.w > whole.w or top + cut.h > whole.h:
        message = f"frame {number} reaches outside the sheet's image, or outside its own `sourceSize`"
        raise Refused(FRAMES_UNFIT.fail(message, at, fix="export the image and its JSON again, together"))
    picture = np.zeros((whole.h, whole.w, 4), np.uint8)
    picture[top : top + cut.h, left : left + cut.w] = sprite
    return picture


def cut_grid(sheet: Pixels, columns: int, rows: int, at: Place) -> list[Pixels]:
    """Equal cells in reading order, less blank ones at the end. Raises `Refused` if they do not divide it."""
    height, width = sheet.shape[:2]
    if width % columns or height % rows:
        message = f"a sheet of {width}x{height} px does not divide into {columns} columns and {rows} rows"
        raise Refused(FRAMES_UNFIT.fail(message, at, fix="give the columns and rows, as in --grid 8x2"))
    cells = [cell.copy() for row in np.split(sheet, rows) for cell in np.split(row, columns, axis=1)]
    while len(cells) > 1 and not _is_drawn(cells[-1]).any():
        cells.pop()
    return cells


def guess_grid(sheet: Pixels) -> tuple[int, int]:
    """Columns and rows: the most equal cells whose borders cross no art, with no row or column empty."""
    drawn = _is_drawn(sheet)
    return _most_cells(drawn.max(axis=0)), _most_cells(drawn.max(axis=1))


def _is_drawn(picture: Pixels) -> Mask:
    return picture[..., 3] > 0 if picture[0, 0, 3] == 0 else words(picture) != words(picture)[0, 0]


def _most_cells(drawn: Mask) -> int:
    for count in range(len(runs_in(drawn)), 1, -1):
        if len(drawn) % count == 0:
            cells = drawn.reshape(count, -1)
            if cells.any(axis=1).all() and not (cells[:-1, -1] & cells[1:, 0]).any():
                return count
    return 1
