"""Pictures of sprites, all sealed: sheets and GIFs for a game, and enlarged contact sheets to look at."""

import math
from collections.abc import Sequence

import numpy as np

from bonesmith.author.sprite.packing import pack
from bonesmith.base import limits
from bonesmith.base.findings import Place
from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures.contact import grid_for, labelled_sheet, legible
from bonesmith.formats.pictures.gif import encode_indexed_gif
from bonesmith.formats.pictures.pixels import Rect
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.pictures.reel import Reel
from bonesmith.formats.pictures.sheet import sheet_json
from bonesmith.formats.sprites.sprite import Sprite, Strip

# A sheet is one row until it would be wider than the textures that every GPU takes.
WIDEST_ROW = 4096
_MARGIN = 2  # sprite pixels round each tile of a contact sheet
_LARGEST_SCALE = 12
# Mid greys, against which both a dark outline and a highlight show. The ground starts at the anchor.
_SKY, _GROUND, _ANCHOR = (150, 158, 168, 255), (122, 129, 139, 255), (226, 92, 76, 255)
_SMALLER = "use fewer frames, or a smaller scale"


def strip_png(strip: Strip, scale: int = 1) -> bytes:
    """The packed frames in equal cells, in reading order, on a clear ground."""
    reel = _reel(strip, scale)
    (width, height), corners = _layout(reel)
    sheet = np.zeros((height, width, 4), np.uint8)
    for (x, y), frame in zip(corners, reel.frames(), strict=True):
        sheet[y : y + reel.height, x : x + reel.width] = frame
    return encode_png(sheet)


def strip_json(strip: Strip, image: str, scale: int = 1) -> bytes:
    """What Aseprite would export beside `strip_png`, saved as `image`. The anchor is the slice `origin`."""
    reel = _reel(strip, scale)
    size, corners = _layout(reel)
    return sheet_json(reel, image, size, [(each, Rect(0, 0, reel.width, reel.height)) for each in corners])


def strip_gif(strip: Strip, scale: int = 1) -> bytes:
    """In the sprite's own palette, on a clear ground."""
    frames = pack(strip.frames)
    colours = bytes(channel for colour in frames[0].palette for channel in colour)
    indexed = (_enlarged(frame.pixels, scale) for frame in frames)
    return encode_indexed_gif(_reel(strip, scale), colours, indexed)


def contact_png(sprites: Sequence[Sprite], scale: int | None = None) -> bytes:
    """Each sprite under its name, standing on one ground line. By default, as large as fits a screen."""
    title = f"{len(sprites)} sprite{'s' * (len(sprites) != 1)}"
    return _contact(title, [legible(sprite.name) for sprite in sprites], sprites, scale)


def strip_contact_png(strip: Strip, scale: int | None = None) -> bytes:
    """`contact_png` for an animation, with each frame's number and time."""
    count, manner = len(strip.frames), "loops" if strip.loop else "plays once"
    title = f"{legible(strip.name)}:  {count} frame{'s' * (count != 1)} at {strip.fps} fps, {manner}"
    labels = [f"f{index}   {index / strip.fps:.2f} s" for index in range(count)]
    return _contact(title, labels, strip.frames, scale)


def _contact(title: str, labels: list[str], sprites: Sequence[Sprite], scale: int | None) -> bytes:
    frames = pack(sprites)
    width, height = frames[0].width + 2 * _MARGIN, frames[0].height + 2 * _MARGIN
    grid = grid_for(len(frames), width, height)
    scale = scale or min(max(grid.tile // max(width, height), 1), _LARGEST_SCALE)
    _check_size(grid.columns * width * scale, math.ceil(len(frames) / grid.columns) * height * scale)
    tiles = [(label, _tile(frame, scale)) for label, frame in zip(labels, frames, strict=True)]
    return encode_png(labelled_sheet(f"{title}  (x{scale})", tiles, grid.columns))


def _tile(sprite: Sprite, scale: int) -> Pixels:
    x, y = (each + _MARGIN for each in sprite.anchor)
    tile = np.full((sprite.height + 2 * _MARGIN, sprite.width + 2 * _MARGIN, 4), _SKY, np.uint8)
    tile[y:] = _GROUND
    tile[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN][sprite.opaque] = sprite.rgba()[sprite.opaque]
    tile = _enlarged(tile, scale)
    tile[-scale:, x * scale - 1 : x * scale + 1] = _ANCHOR
    return tile


def _reel(strip: Strip, scale: int) -> Reel:
    frames = pack(strip.frames)
    first = frames[0]
    _check_size(first.width * scale, first.height * scale, len(frames))
    return Reel(
        name=strip.name,
        frames=lambda: (_enlarged(frame.rgba(), scale) for frame in frames),
        count=len(frames),
        seconds=len(frames) / strip.fps,
        loop=strip.loop,
        width=first.width * scale,
        height=first.height * scale,
        background=(0, 0, 0, 0),
        origin=(first.anchor[0] * scale, first.anchor[1] * scale),
    )


def _layout(reel: Reel) -> tuple[tuple[int, int], list[tuple[int, int]]]:
    """The sheet's size, and each cell's corner."""
    columns = min(max(WIDEST_ROW // reel.width, 1), reel.count)
    size = columns * reel.width, math.ceil(reel.count / columns) * reel.height
    _check_size(*size)
    return size, [(at % columns * reel.width, at // columns * reel.height) for at in range(reel.count)]


def _check_size(width: int, height: int, count: int = 1) -> None:
    limits.IMAGE_SIDE.check(max(width, height), Place(), _SMALLER)
    limits.IMAGE_PIXELS.check(width * height * count, Place(), _SMALLER)


def _enlarged(pixels: Pixels, scale: int) -> Pixels:
    return pixels.repeat(scale, 0).repeat(scale, 1)
