"""A picture to a sprite: reduce it to its grid, key it, trim it and index it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np
from msgspec import Struct, structs
from PIL import Image

from bonesmith.author.sprite import codes
from bonesmith.author.sprite.facts import masses
from bonesmith.author.sprite.importing import keying
from bonesmith.author.sprite.importing.grid import Grid, cells, find_grid, packed
from bonesmith.author.sprite.importing.palette import indexed
from bonesmith.base import limits
from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.images import image_info
from bonesmith.base.pixels import Pixels, read_pixels
from bonesmith.formats.sprites.sprite import MOST_COLOURS, Colour, Sprite

Key = Colour | Literal["auto", "none"] | None
Native = tuple[int, int | None]
Box = tuple[int, int, int, int]

_HALF = 128


class Facts(Struct, frozen=True):
    """`bbox` is the figure in the picture: x, y, width and height.

    `rms` is the error of the palette, in levels of 255. `exact` says that the sprite has the picture's own
    pixels: nothing was resampled, merged or made opaque.
    """

    name: str
    source_size: tuple[int, int]
    detected_scale: int
    key: str | None
    bbox: Box
    width: int
    height: int
    anchor: tuple[int, int]
    opaque: int
    source_colours: int
    colours: int
    rms: float
    exact: bool
    checksum: str


@dataclass(frozen=True, eq=False)
class Transcription:
    """`original` is the picture cut to `facts.bbox`, with its background."""

    sprite: Sprite
    facts: Facts
    findings: list[Finding]
    original: Pixels


@dataclass(frozen=True, eq=False)
class _Figure:
    """Keyed and trimmed. `box` is where it was in the picture; `gaps` counts doubtful holes."""

    pixels: Pixels
    box: Box
    keyed: bool
    gaps: int

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]


def import_picture(
    path: Path,
    name: str | None = None,
    native: Native | None = None,
    key: Key = None,
    tolerance: int | None = None,
    *,
    flip: bool = False,
) -> Transcription:
    """`transcribe` for a PNG, JPEG or WebP file, whose stem is the default name. `flip` mirrors it."""
    info, at = image_info(path), Place(shown(path))
    limits.IMPORT_PIXELS.check(info.width * info.height, at, "crop the picture to one figure")
    made = transcribe(read_pixels(path), name or shown(path.stem), native, key, tolerance, at.file)
    if not flip:
        return made
    # The sprite is mirrored and not the picture, so that the key and `bbox` are still the file's.
    sprite = replace(made.sprite, pixels=made.sprite.pixels[:, ::-1].copy())
    return replace(made, sprite=sprite, facts=structs.replace(made.facts, checksum=sprite.checksum()))


def transcribe(
    picture: Pixels,
    name: str,
    native: Native | None = None,
    key: Key = None,
    tolerance: int | None = None,
    file: str | None = None,
) -> Transcription:
    """`native` is the figure's width, and its height unless that follows from its shape.

    A `key` of "auto" is the top-left pixel. With none given, a background is keyed only if it is evident.
    """
    at = Place(file)
    pixels = np.where(picture[..., 3:] > 0, picture, np.uint8(0))
    grid, colour = find_grid(pixels), _key_colour(pixels, key)
    on_grid = _on_grid(pixels, grid, colour, tolerance, at)
    if on_grid and (_is_meant(native, on_grid, grid) if native else grid.scale):
        figure, resampled = on_grid, False
    else:
        figure = _figure(pixels, colour, tolerance, grid.crisp, at)
        resampled = native is not None and _size(native, figure.size) != figure.size
    size = _size(native, figure.size) if native and resampled else figure.size
    limits.SPRITE_SIDE.check(max(size), at, "pass a smaller size with --native")
    art = _hardened(_resized(figure.pixels, size, grid.crisp) if resampled else figure.pixels)
    if not art[..., 3].any():
        message = f"nothing is left at {size[0]}x{size[1]}: every pixel is more than half clear"
        raise Refused(codes.SPRITE_BLANK.fail(message, at, fix="pass a larger --native"))

    indices, palette, source_colours = indexed(art)
    sprite = Sprite(name, indices, palette, (size[0] // 2, size[1]))
    errors = sprite.rgba()[sprite.opaque][:, :3].astype(np.int64) - art[sprite.opaque][:, :3]
    translucent = int((figure.pixels[..., 3] % 255 > 0).sum())
    facts = Facts(
        name=name,
        source_size=(picture.shape[1], picture.shape[0]),
        detected_scale=grid.scale,
        key=bytes(colour).hex() if colour and figure.keyed else None,
        bbox=figure.box,
        width=size[0],
        height=size[1],
        anchor=sprite.anchor,
        opaque=len(errors),
        source_colours=source_colours,
        colours=len(palette),
        rms=round(float(np.sqrt((errors**2).mean())), 2),
        exact=not (resampled or translucent or errors.any()) and (grid.crisp or grid.scale == 0),
        checksum=sprite.checksum(),
    )
    findings = [] if grid.scale or native else [_no_grid(figure, on_grid, at)]
    findings += _key_findings(pixels, colour, figure, at) + _losses(facts, translucent, at)
    findings += _several(sprite, at)
    x, y, width, height = figure.box
    return Transcription(sprite, facts, findings, picture[y : y + height, x : x + width])


def _key_colour(pixels: Pixels, key: Key) -> Colour | None:
    if key is None:
        return keying.evident_key(pixels)
    if isinstance(key, str):
        return keying.corner_key(pixels) if key == "auto" else None
    return key


def _on_grid(
    pixels: Pixels, grid: Grid, key: Colour | None, tolerance: int | None, at: Place
) -> _Figure | None:
    reduced = cells(pixels, grid)
    if reduced is None or grid.columns is None or grid.rows is None:
        return None
    figure = _figure(reduced, key, tolerance, grid.crisp, at)
    x, y, width, height = figure.box
    left, right = np.append(grid.columns, pixels.shape[1])[[x, x + width]].tolist()
    top, bottom = np.append(grid.rows, pixels.shape[0])[[y, y + height]].tolist()
    return _Figure(figure.pixels, (left, top, right - left, bottom - top), figure.keyed, figure.gaps)


def _is_meant(native: Native, figure: _Figure, grid: Grid) -> bool:
    """Whether `native` counts the grid's own cells, across the figure or across the whole enlargement."""
    sizes = [figure.size]
    if grid.scale != 1 and grid.columns is not None and grid.rows is not None:
        sizes.append((len(grid.columns), len(grid.rows)))
    return any(native in ((width, None), (width, height)) for width, height in sizes)


def _figure(pixels: Pixels, key: Colour | None, tolerance: int | None, crisp: bool, at: Place) -> _Figure:
    keyed, gaps = False, 0
    if key is not None:
        removed, gaps = keying.background(pixels, key, tolerance, crisp=crisp)
        pixels, keyed = np.where(removed[..., None], np.uint8(0), pixels), bool(removed.any())
    solid = pixels[..., 3] >= _HALF
    columns, rows = np.flatnonzero(solid.any(0)).tolist(), np.flatnonzero(solid.any(1)).tolist()
    if not rows:
        if key is not None and keyed:
            message = f"the whole picture is the background colour, {bytes(key).hex()}"
            raise Refused(codes.SPRITE_BLANK.fail(message, at, fix="pass --key none, or a lower --key-tol"))
        message = "the picture is blank: every pixel is more than half clear"
        raise Refused(
            codes.SPRITE_BLANK.fail(message, at, fix="export it with its layers visible and opaque")
        )
    x, y, width, height = columns[0], rows[0], columns[-1] + 1 - columns[0], rows[-1] + 1 - rows[0]
    return _Figure(pixels[y : y + height, x : x + width], (x, y, width, height), keyed, gaps)


def _size(native: Native, source: tuple[int, int]) -> tuple[int, int]:
    width, height = native
    return width, height or max(1, (2 * width * source[1] + source[0]) // (2 * source[0]))


def _resized(pixels: Pixels, size: tuple[int, int], crisp: bool) -> Pixels:
    """By area. Art whose palette already fits gets no new colours: each pixel takes its commonest one."""
    averaged = np.array(Image.fromarray(pixels).resize(size, Image.Resampling.BOX))
    values = packed(_hardened(pixels))
    if not crisp or len(colours := np.unique(values[values > 0])) > MOST_COLOURS:
        return averaged
    most = np.zeros(averaged.shape[:2], np.float32)
    for colour in colours:
        plane = Image.fromarray((values == colour).astype(np.float32))
        share = np.asarray(plane.resize(size, Image.Resampling.BOX))
        averaged[share > most, :3] = tuple(int(colour).to_bytes(4, "little")[:3])
        most = np.maximum(most, share)
    return averaged


def _hardened(pixels: Pixels) -> Pixels:
    hard = np.where(pixels[..., 3:] >= _HALF, pixels, np.uint8(0))
    hard[hard[..., 3] > 0, 3] = 255
    return hard


def _no_grid(figure: _Figure, uneven: _Figure | None, at: Place) -> Finding:
    message = "no whole enlargement was found, so the figure is kept at {}x{}".format(*figure.size)
    fix = "if that is too large, pass the sprite's width with --native N, or its size with --native WxH"
    if uneven is not None:
        fix = "its pixels are of uneven size; --native {}x{} takes one from each".format(*uneven.size)
    return codes.SPRITE_NO_GRID.warn(message, at, fix=fix, found=0)


def _key_findings(pixels: Pixels, key: Colour | None, figure: _Figure, at: Place) -> list[Finding]:
    if key is None:
        return []
    name = bytes(key).hex()
    if not figure.keyed:
        corner = keying.corner_key(pixels)
        fix = f"the top-left pixel is {bytes(corner).hex()}: pass --key auto" if corner else "leave --key out"
        return [codes.SPRITE_KEY.warn(f"no background is near {name}", at, fix=fix, found=name)]
    if figure.gaps:
        message = f"{figure.gaps} enclosed area{'s' * (figure.gaps > 1)} of {name} became clear"
        fix = "look at --compare; if one is an eye or a highlight, fill it in the .spr"
        return [codes.SPRITE_KEY.note(message, at, fix=fix, found=figure.gaps)]
    return []


def _several(sprite: Sprite, at: Place) -> list[Finding]:
    """Masses of like size are the frames of a sheet. A spark or a dropped sword is far smaller."""
    sizes = masses(sprite.opaque)[1]
    if (count := int((2 * sizes >= sizes.max()).sum())) < 2:
        return []
    message = f"the picture seems to hold {count:,} figures or more, and all became one sprite"
    return [codes.SPRITE_SEVERAL.note(message, at, fix="to rig one, crop the picture to it", found=count)]


def _losses(facts: Facts, translucent: int, at: Place) -> list[Finding]:
    losses = []
    if facts.source_colours > facts.colours:
        losses.append(
            f"{facts.source_colours:,} colours were merged into {facts.colours} (RMS error {facts.rms})"
        )
    if translucent:
        losses.append(f"{translucent:,} partly clear pixels became clear or opaque")
    return [codes.SPRITE_INEXACT.note(loss, at, fix="look at --compare FILE.png") for loss in losses]
