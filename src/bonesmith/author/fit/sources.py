"""Shots, from whatever pictures the user has: our frames, any folder of images, a GIF or a sprite sheet."""

import os
import re
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bonesmith.author.fit.mismatch import is_blank
from bonesmith.author.fit.options import Options
from bonesmith.author.fit.shot import Shot
from bonesmith.base import limits
from bonesmith.base.codes import USAGE
from bonesmith.base.files import entry_names, missing, native, shown
from bonesmith.base.findings import Finding, Misuse, Place, Refused
from bonesmith.base.images import IMAGE_SUFFIXES
from bonesmith.base.jsonfile import read_json
from bonesmith.base.names import suggest
from bonesmith.base.pixels import Pixels, read_pixels
from bonesmith.base.usage import misuse
from bonesmith.formats.footage import ASSUMED_FPS, Footage, read_footage
from bonesmith.formats.frames import CONTACT_FILE
from bonesmith.formats.pictures.codes import FRAMES_MISSING, FRAMES_RATE_ASSUMED, FRAMES_UNFIT
from bonesmith.formats.pictures.pixels import Colour
from bonesmith.formats.pictures.sheet_read import cut_grid, guess_grid, read_sheet
from bonesmith.formats.viewport import Viewport
from bonesmith.judge.check.pixels import border_colour

_ANIMATED = (".gif", ".apng")
_CLEAR = (0, 0, 0, 0)
# The share by which a box in round numbers may miss the frames' shape.
_MISSHAPEN = 0.02


class Source(Struct):
    """`origin` is the pixel, y down, at which a sheet says that the rig's origin is."""

    shot: Shot
    place: Place
    skin: str | None = None
    origin: tuple[float, float] | None = None
    is_rate_assumed: bool = False


def read_sources(path: Path, options: Options) -> tuple[list[Source], list[Finding]]:
    """One for each animation that `path` shows, or the one that the options pick. Raises `Refused`."""
    if not os.path.exists(path):  # noqa: PTH110 (Path's raises on a long name)
        raise missing(path, "folder")
    sources = list({each.shot.name: each for each in reversed(_read(path, options))}.values())[::-1]
    names = [each.shot.name for each in sources]
    if options.animation is not None:
        if options.animation not in names:
            message = f'the frames show no animation "{options.animation}"'
            raise misuse(message, suggest(options.animation, names, "animation"))
        sources = [sources[names.index(options.animation)]]
    if len(sources) > 1 and (options.name or options.times):
        message = f"--name and --times are for one animation, and the frames show {len(sources)}"
        raise misuse(message, "pick one with --animation", found=names)
    for source in sources:
        source.shot = _as_told(source, options)
    if all(is_blank(picture, each.shot.background) for each in sources for picture in each.shot.pictures):
        fix = "give frames that show the figure"
        raise Refused(FRAMES_UNFIT.fail("every frame is blank", Place(shown(path)), fix=fix))
    message = f"nothing gives the rate of these frames, so it is taken to be {ASSUMED_FPS:g} fps"
    fix = "give --fps, or --times if they are key poses"
    assumed = [each for each in sources if each.is_rate_assumed and not options.times]
    return sources, [FRAMES_RATE_ASSUMED.warn(message, each.place, fix=fix) for each in assumed[:1]]


def _read(path: Path, options: Options) -> list[Source]:
    if path.is_dir():
        return _from_folder(path, options)
    if (index := path.with_suffix(".json")).is_file() and not options.grid and _is_sheet_index(index):
        return _from_sheet(index, options)
    if options.grid:
        cells = cut_grid(read_pixels(path), *options.grid, Place(shown(path)))
        return [_evenly(path, shown(path.stem), cells, options.fps)]
    if path.suffix.lower() in (".jpg", ".jpeg"):
        return [_evenly(path, shown(path.stem), [read_pixels(path)], options.fps or ASSUMED_FPS)]
    sources = _from_footage(path, options)
    if len(pictures := sources[0].shot.pictures) == 1 and (grid := guess_grid(pictures[0])) != (1, 1):
        return _read(path, replace(options, grid=grid))
    return sources


def _from_folder(folder: Path, options: Options) -> list[Source]:
    try:
        return _from_footage(folder, options)
    except Refused as refusal:
        if refusal.findings[0].code != FRAMES_MISSING.name:
            raise
    names = sorted((name for name in entry_names(folder) if not name.startswith(".")), key=_natural)
    paths = [folder / native(name) for name in names if name != CONTACT_FILE]
    whole = [each for each in paths if each.suffix.lower() in _ANIMATED or _is_sheet_index(each)]
    images = [each for each in paths if each.suffix.lower() in IMAGE_SUFFIXES]
    if whole and len(images) <= len(whole):
        return [source for each in whole for source in _read(each, options)]
    if images:
        first = read_pixels(images[0])
        _check_area(len(images), first, Place(shown(folder)))
        pictures = [first, *map(read_pixels, images[1:])]
        return [_evenly(folder, shown(folder.resolve().name), pictures, options.fps)]
    fix = "give a folder of PNG, JPEG or WebP frames, a GIF, or a sprite sheet"
    raise Refused(FRAMES_MISSING.fail("this folder holds no pictures", Place(shown(folder)), fix=fix))


def _natural(name: str) -> list[tuple[int, str]]:
    """So that "walk 10" follows "walk 9"."""
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in re.split(r"(\d+)", name.lower())]


def _is_sheet_index(path: Path) -> bool:
    if path.suffix.lower() != ".json":
        return False
    data = read_json(path).data
    return isinstance(data, dict) and "frames" in data and "spec" not in data


def _from_sheet(index: Path, options: Options) -> list[Source]:
    sources = []
    for strip in read_sheet(index):
        pictures, fps = strip.pictures, options.fps
        if strip.timing and not fps and not options.times:
            steps = strip.timing.steps()
            pictures, fps = strip.timing.evenly(steps), strip.timing.rate(steps)
        sources.append(replace(_evenly(index, strip.name, pictures, fps), origin=strip.origin))
    return sources


def _from_footage(path: Path, options: Options) -> list[Source]:
    found, caveats = read_footage(path, options.fps)
    # A contact sheet is smaller than the frames beside it, so it counts only where it stands alone.
    found.sort(key=lambda each: each.source == "sheet")
    wanted = [each for each in found if options.animation in (None, _name_of(each))] or found
    return [_source_of(each, bool(caveats)) for each in wanted]


def _name_of(footage: Footage) -> str:
    return footage.animation or footage.name


def _source_of(footage: Footage, is_rate_assumed: bool) -> Source:
    _check_area(len(footage.indices), footage.picture(footage.indices[0]), footage.place)
    pictures = [footage.picture(index) for index in footage.indices]
    times = [index / footage.fps for index in footage.indices]
    view = footage.viewport
    if view and (view.pixel_height, view.pixel_width) != pictures[0].shape[:2]:
        view = None
    background = _background(pictures, footage.background)
    shot = Shot(_name_of(footage), times, pictures, background, view, footage.fps)
    return Source(shot, footage.place, footage.skin, None, is_rate_assumed)


def _evenly(path: Path, name: str, pictures: list[Pixels], fps: float | None) -> Source:
    times = [index / (fps or ASSUMED_FPS) for index in range(len(pictures))]
    shot = Shot(name, times, pictures, _background(pictures, None), None, fps or ASSUMED_FPS)
    return Source(shot, Place(shown(path)), is_rate_assumed=fps is None and len(pictures) > 1)


def _background(pictures: list[Pixels], stated: Colour | None) -> Colour:
    if any(np.mean(picture[..., 3] == 0) > 0.01 for picture in pictures[:3]):
        return _CLEAR
    return stated if stated and stated[3] == 255 else border_colour(pictures[0])


def _check_area(count: int, first: Pixels, at: Place) -> None:
    limits.FOOTAGE_PIXELS.check(count * first.shape[0] * first.shape[1], at, "give fewer or smaller frames")


def _as_told(source: Source, options: Options) -> Shot:
    """The shot with the name, times and viewport that were given. Raises if its pictures do not suit."""
    shot = replace(source.shot, name=options.name or source.shot.name)
    height, width = shot.pictures[0].shape[:2]
    for index, picture in enumerate(shot.pictures):
        if picture.shape[:2] != (height, width):
            size = f"{picture.shape[1]}x{picture.shape[0]}"
            message = f"frame {index} is {size} px, and the first is {width}x{height}"
            raise Refused(FRAMES_UNFIT.fail(message, source.place, fix="give frames of one size"))
    if options.times:
        if len(options.times) != len(shot.pictures):
            message = f"--times has {len(options.times)} times, for {len(shot.pictures)} pictures"
            raise Misuse(
                USAGE.fail(message, source.place, fix="give one for each, in the order of their names")
            )
        shot = replace(shot, times=list(options.times), fps=None)
    if options.viewport:
        x, y, across, up = options.viewport
        scale = max(width, height) / max(across, up)
        if max(abs(across * scale - width), abs(up * scale - height)) > 1 + _MISSHAPEN * max(width, height):
            message = f"--viewport is {across:g} by {up:g}, not the shape of frames of {width}x{height} px"
            fix = f"for that width, give a height of {across * height / width:.6g}"
            raise Misuse(USAGE.fail(message, source.place, fix=fix))
        shot = replace(shot, viewport=Viewport(x, y, across, up, scale, width, height))
    return shot
