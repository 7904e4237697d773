"""Folders of PNG frames with their contact sheets, and the `frames.json` that describes them all."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base.files import native
from bonesmith.base.findings import Refused
from bonesmith.base.names import folded
from bonesmith.base.output import inside
from bonesmith.base.pixels import Pixels
from bonesmith.engine.layout import Blend
from bonesmith.engine.model import Model
from bonesmith.engine.shot import Shot, bounds
from bonesmith.formats.frames import (
    CONTACT_FILE,
    FRAMES_FILE,
    GREY,
    Frames,
    FrameSet,
    frame_file,
    read_frames,
)
from bonesmith.formats.pictures import contact
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.pictures.reel import in_order
from bonesmith.formats.pictures.seal import is_sealed
from bonesmith.formats.viewport import framing
from bonesmith.pipeline.render.plan import Job

_OUR_NAMES = re.compile(r"f\d{4,}\.png|contact\.png")
_TILE_SUPERSAMPLE = 2


class Earlier(Struct):
    """The sets of an earlier run: those that the new `frames.json` still describes, and the others."""

    kept: list[FrameSet] = []
    dropped: list[FrameSet] = []


def write_folder(folder: Path, shot: Shot, job: Job, threads: int, tick: Callable[[], None]) -> None:
    def save(frame: tuple[int, Pixels]) -> None:
        with open(f"{folder}/{frame_file(frame[0])}", "wb") as file:  # noqa: PTH123 (a Path interns its name)
            file.write(encode_png(frame[1]))

    folder.mkdir()
    for _ in in_order(save, shot.frames(job.take), threads):
        tick()
    (folder / CONTACT_FILE).write_bytes(encode_png(_contact_sheet(shot, job)))


def _contact_sheet(shot: Shot, job: Job) -> Pixels:
    """Drawn afresh and framed on this animation alone, so that the figure fills its tiles."""
    take = replace(job.take, stride=contact.stride_for(job.take.count))
    box = bounds(shot.poser, [take])
    view = framing(box, 1000) if box else shot.viewport
    grid = contact.grid_for(take.shown, view.pixel_width, view.pixel_height)
    background = shot.background if shot.background[3] == 255 else GREY
    small = replace(
        shot, viewport=view.resized(grid.tile), background=background, supersample=_TILE_SUPERSAMPLE
    )
    return contact.contact_sheet(job.title, take.fps, take.count, small.frames(take), grid.columns)


def frame_set(job: Job, model: Model) -> FrameSet:
    take = job.take
    last = (take.count - 1) / take.fps
    lead_in = take.lead_in if model.spring_count and take.lead_in else None
    played = not take.seek and any(channel.blend == Blend.RESET for channel in model.channels)
    return FrameSet(
        job.name,
        take.animation,
        take.fps,
        take.count,
        take.shown,
        take.stride,
        last,
        take.loop,
        lead_in,
        played,
    )


def earlier_sets(out: Path, frames: Frames, animations: Collection[str]) -> Earlier:
    """Sorts the sets in `out` that this run does not draw again. `animations` are the rig's."""
    earlier = Earlier()
    try:
        if not is_sealed(out / FRAMES_FILE):
            return earlier
        before = read_frames(out)[0]
    except Refused:
        return earlier
    is_same_shot = replace(before, sets=frames.sets) == frames
    drawn = {each.dir for each in frames.sets}
    lookalikes = set(map(folded, drawn))
    for each in before.sets:
        folder = inside(out, each.dir)
        if each.dir in drawn or folder is None or not folder.is_dir():
            continue
        still_exists = each.animation is None or each.animation in animations
        is_kept = is_same_shot and still_exists and folded(each.dir) not in lookalikes
        (earlier.kept if is_kept else earlier.dropped).append(each)
    return earlier


def frame_files(out: Path, sets: Iterable[FrameSet]) -> Iterator[Path]:
    """The files in the sets' folders that are named as ours are."""
    for each in sets:
        folder = out / native(each.dir)
        if folder.is_dir():
            yield from (path for path in folder.iterdir() if _OUR_NAMES.fullmatch(path.name))
