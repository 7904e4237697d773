"""Pictures of an animation, from a folder of frames, a contact sheet or an animated file."""

import math
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base.codes import USAGE
from bonesmith.base.files import entry_names, locate, missing, native, shown
from bonesmith.base.findings import Finding, Misuse, Place, Refused
from bonesmith.base.names import folded
from bonesmith.base.pixels import Pixels, read_pixels
from bonesmith.formats.frames import CONTACT_FILE, FRAMES_FILE, Frames, FrameSet, read_frames
from bonesmith.formats.pictures import contact
from bonesmith.formats.pictures.animated import read_animated
from bonesmith.formats.pictures.codes import FRAMES_MISSING, FRAMES_RATE_ASSUMED, FRAMES_UNFIT
from bonesmith.formats.pictures.pixels import Colour
from bonesmith.formats.pictures.tiles import Tiles, cut_tiles
from bonesmith.formats.viewport import Viewport

ASSUMED_FPS = 12.0
Source = Literal["frames", "sheet", "file"]

_FRAME = re.compile(r"f(\d{1,7})\.(?:png|jpe?g|webp)", re.IGNORECASE)
_RATED = re.compile(r"(.+)@(\d+(?:\.\d+)?)fps")
# Keys with which rigc marks frames that leave slots out, or that show more than the rig.
_PARTIAL = ("slots", "hidden", "environment")


class Footage(Struct, frozen=True, kw_only=True):
    """Those of the frames at t = i / fps that `indices` lists. `picture` gives one, as [y, x, RGBA].

    `stated` is its entry in `frames.json`; without one, `animation` is only what the path suggests.
    `viewport` and `background` are None where nothing states them. `other_rates` are rates that the
    file's timing allows as well.
    """

    name: str
    animation: str | None
    source: Source
    place: Place
    fps: float
    sampled: int
    indices: list[int]
    picture: Callable[[int], Pixels]
    stated: FrameSet | None = None
    viewport: Viewport | None = None
    background: Colour | None = None
    skin: str | None = None
    other_rates: tuple[float, ...] = ()


def read_footage(path: Path, fps: float | None = None) -> tuple[list[Footage], list[Finding]]:
    """`path` is a `frames.json` or its folder, one animation's folder, a sheet or an animated file.

    Raises `Refused` if it holds no pictures, and `Misuse` if `fps` contradicts `frames.json`.
    """
    if not os.path.exists(path):  # noqa: PTH110 (Path's raises on a long name)
        raise missing(path, "folder")
    if path.is_file() and path.name != CONTACT_FILE and path.suffix.lower() != ".json":
        found = _from_file(path, fps)
    else:
        found = _from_folders(path, fps)
    if not found:
        message = "this holds no frames: no f0000.png and so on, and no contact sheet"
        fix = "give a folder that `render` wrote, one animation's folder in it, or a GIF, APNG or WebP"
        raise Refused(FRAMES_MISSING.fail(message, Place(shown(path)), fix=fix))
    unrated = [
        each for each in found if each.source != "file" and not (each.stated or _RATED.match(each.name))
    ]
    if fps is None and unrated:
        message = f"no frames.json gives the rate of these frames, so it is taken to be {ASSUMED_FPS:g} fps"
        return found, [FRAMES_RATE_ASSUMED.warn(message, unrated[0].place, fix="give the rate with --fps")]
    return found, []


def _from_folders(path: Path, fps: float | None) -> list[Footage]:
    only_sheet = path.name == CONTACT_FILE and path.is_file()
    folder = path if path.is_dir() else path.parent
    if not only_sheet and (path.is_file() or (folder / FRAMES_FILE).is_file()):
        frames = _read_index(path)
        pairs = [(locate(folder, each.dir), each) for each in frames.sets]
        return [one for at, each in pairs if at and at.is_dir() for one in _stated(at, frames, each, fps)]
    real = folder.resolve()
    if (real.parent / FRAMES_FILE).is_file():
        frames = _read_index(
            Path(os.path.normpath(folder / "..")) if not folder.is_symlink() else real.parent
        )
        for each in frames.sets:
            if folded(each.dir) == folded(shown(real.name)):
                return _stated(folder, frames, each, fps, only_sheet)
    if found := _unstated(folder, fps, only_sheet):
        return found
    inner = [folder / native(name) for name in entry_names(folder)]
    return [one for each in inner if each.is_dir() for one in _unstated(each, fps)]


def _read_index(path: Path) -> Frames:
    frames, file = read_frames(path)
    if key := next((key for key in _PARTIAL if file.data.get(key)), None):
        message = f'these frames were drawn with "{key}", so they do not show the rig as it is'
        finding = FRAMES_UNFIT.fail(message, file.root / key, fix="render the reference whole")
        raise Refused(*file.with_lines([finding]))
    return frames


def _stated(
    folder: Path, frames: Frames, entry: FrameSet, fps: float | None, only_sheet: bool = False
) -> list[Footage]:
    if fps is not None and not math.isclose(fps, entry.fps, rel_tol=1e-4):
        message = f'--fps is {fps:g}, but frames.json says that "{entry.dir}" is at {entry.fps:g}'
        raise Misuse(USAGE.fail(message, Place(), found=fps, required=entry.fps, fix="drop --fps"))
    stills = replace(
        _stills(folder, entry.fps, entry.sampled),
        name=entry.dir,
        animation=entry.animation,
        stated=entry,
        viewport=frames.viewport,
        background=frames.background,
        skin=frames.skin,
    )
    found = [stills] if stills.indices and not only_sheet else []
    if (folder / CONTACT_FILE).is_file() and (only_sheet or len(stills.indices) < entry.sampled):
        sheet = _sheet(stills, folder / CONTACT_FILE)
        found += [sheet] if only_sheet or set(sheet.indices) - set(stills.indices) else []
    return found


def _unstated(folder: Path, fps: float | None, only_sheet: bool = False) -> list[Footage]:
    name = shown(folder.resolve().name)
    rated = _RATED.fullmatch(name)
    stills = _stills(folder, fps or (rated and float(rated[2])) or ASSUMED_FPS, None)
    stills = replace(stills, name=name, animation=rated[1] if rated else name)
    if stills.indices and not only_sheet:
        return [stills]
    return [_sheet(stills, folder / CONTACT_FILE)] if (folder / CONTACT_FILE).is_file() else []


def _stills(folder: Path, fps: float, sampled: int | None) -> Footage:
    names = {int(match[1]): match[0] for name in entry_names(folder) if (match := _FRAME.fullmatch(name))}
    sampled = sampled or max(names, default=-1) + 1
    return Footage(
        name="",
        animation=None,
        source="frames",
        place=Place(shown(folder)),
        fps=fps,
        sampled=sampled,
        indices=sorted(index for index in names if index < sampled),
        picture=lambda index: read_pixels(folder / names[index]),
    )


def _sheet(stills: Footage, path: Path, tiles: Tiles | None = None) -> Footage:
    """The sheet that goes with some stills.

    Where they do not say how long the shot is, it shows all of it.
    """
    tiles, place = tiles or cut_tiles(read_pixels(path)), Place(shown(path))
    fix = "give the frames themselves, or the sheet as it was written, unscaled"
    if tiles is None:
        raise Refused(FRAMES_UNFIT.fail("this picture is not a grid of equal tiles", place, fix=fix))
    sampled = stills.sampled or len(tiles.pictures)
    stride = contact.stride_for(sampled) if tiles.is_ours else 1
    indices = sorted({*range(0, sampled, stride), sampled - 1})
    if len(tiles.pictures) != len(indices):
        message = (
            f"the sheet has {len(tiles.pictures)} tiles, where {sampled} frames would give {len(indices)}"
        )
        raise Refused(FRAMES_UNFIT.fail(message, place, found=len(tiles.pictures), fix=fix))
    view = None if tiles.is_ours else stills.viewport
    return replace(
        stills,
        source="sheet",
        place=place,
        sampled=sampled,
        indices=indices,
        picture=dict(zip(indices, tiles.pictures, strict=True)).__getitem__,
        viewport=view and view.resized(max(tiles.pictures[0].shape[:2])),
        background=None,
    )


def _from_file(path: Path, fps: float | None) -> list[Footage]:
    animated = read_animated(path)
    seconds, steps = animated.ends[-1], animated.steps()
    if fps is not None and len(animated.pictures) > 1:
        steps = max(1, min(round(seconds * fps), 2 * steps)) if abs(seconds * fps - steps) > 1.5 else steps
    rate = fps or animated.rate(steps)
    name = shown(path.stem)
    footage = Footage(
        name=name,
        animation=name,
        source="file",
        place=Place(shown(path)),
        fps=rate,
        sampled=steps,
        indices=list(range(steps)),
        picture=animated.evenly(steps).__getitem__,
        # A shot that plays once may show both of its ends within its own length, as `render` does.
        other_rates=(animated.rate(steps - 1),) if fps is None and steps > 2 else (),
    )
    if len(animated.pictures) == 1 and (tiles := cut_tiles(animated.pictures[0])):
        return [_sheet(replace(footage, fps=fps or ASSUMED_FPS, sampled=0), path, tiles)]
    return [footage]
