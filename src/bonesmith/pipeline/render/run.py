"""`render`: from a build to pictures on disk."""

from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base import limits
from bonesmith.base.cores import usable_cores
from bonesmith.base.files import native, shown
from bonesmith.base.findings import Finding, Place
from bonesmith.base.names import listed
from bonesmith.base.output import staged
from bonesmith.base.pixels import Pixels
from bonesmith.base.progress import Progress
from bonesmith.engine.draw.painter import Painter, backdrop_slots
from bonesmith.engine.load import Loaded, load
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.shot import Shot, bounds, stable_bounds
from bonesmith.formats.frames import (
    CONTACT_FILE,
    FRAMES_FILE,
    FRAMES_SPEC,
    GREY,
    Frames,
    encode_frames,
    read_frames,
)
from bonesmith.formats.meta import read_meta
from bonesmith.formats.pictures.pixels import Colour
from bonesmith.formats.pictures.reel import Reel
from bonesmith.formats.pictures.seal import is_sealed
from bonesmith.formats.spine.locating import find_skeleton
from bonesmith.formats.viewport import Box, Viewport, framing
from bonesmith.pipeline.render.codes import (
    RENDER_BLEND_NEEDS_BACKGROUND,
    RENDER_NOTHING_DRAWN,
    RENDER_STALE_REMOVED,
)
from bonesmith.pipeline.render.options import CLEAR, DEFAULT_SIZE, FORMATS, Options
from bonesmith.pipeline.render.plan import Job, Planner, check_viewport

# The module whose `write_<format>` writes each file that plays by itself. Only one is ever imported.
_WRITERS = {"gif": "gif", "apng": "png", "webp": "webp", "mp4": "mp4", "sheet": "sheet"}
# By default. Each thread holds frames, so memory grows with their number.
_MOST_THREADS = 8


class Output(Struct, rename="camel"):
    """One animation as written. `path` is its file or its folder of frames; `open` is what to look at."""

    animation: str | None
    path: str
    open: str
    frames: int
    fps: float
    seconds: float
    loop: bool
    lead_in: float


class Rendered(Struct):
    format: str
    viewport: Viewport
    background: Colour
    outputs: list[Output]


def render(
    build: Path,
    out: Path,
    options: Options,
    progress: Progress | None = None,
    *,
    loaded: Loaded | None = None,
) -> tuple[Rendered, list[Finding]]:
    """Draws BUILD into the folder `out`, or raises `Refused` and leaves it as it was.

    The findings are warnings and notes. `progress` is called with the frames drawn and their total.
    `loaded` is BUILD, if the caller has read it already.
    """
    options.check()
    shot, jobs, findings = _prepare(build, options, loaded)
    # A GIF is drawn once more, to choose its palette.
    total = sum(job.take.shown for job in jobs) * (2 if options.format == "gif" else 1)
    done = iter(range(1, total + 1))

    def tick() -> None:
        if progress:
            progress(next(done), total)

    if options.format == "png":
        findings += _write_frames(out, shot, jobs, tick)
    else:
        _write_files(out, shot, jobs, options.format, tick)
    outputs = [_output(out, job, options.format) for job in jobs]
    return Rendered(options.format, shot.viewport, shot.background, outputs), findings


def _prepare(build: Path, options: Options, loaded: Loaded | None) -> tuple[Shot, list[Job], list[Finding]]:
    like = read_frames(options.like) if options.like else None
    model, export = loaded or load(build, options.atlas)
    poser = Poser(model, like[0].skin if like and options.skin is None else options.skin)
    planner = Planner(poser, read_meta(find_skeleton(build)), options)
    jobs = planner.jobs_like(*like) if like else planner.jobs()
    drawn = bounds(poser, [job.take for job in jobs])
    if like:
        check_viewport(*like, options)
        viewport = like[0].viewport
    else:
        only = [job.take.animation for job in jobs] if options.tight else []
        viewport = framing(stable_bounds(poser, drawn, only) or Box(0, 0, 0, 0), options.size or DEFAULT_SIZE)
        limits.IMAGE_PIXELS.check(viewport.pixel_width * viewport.pixel_height, Place(), "lower --size")
    background = _background(options, like[0] if like else None)
    threads = options.threads or min(usable_cores(), _MOST_THREADS)
    shot = Shot(poser, Painter(model, export), viewport, background, options.supersample, threads)
    at = Place(export.source.name)
    findings = [*export.caveats, *planner.findings]
    return shot, jobs, [*findings, *_emptiness(shot, drawn, at), *_lost_blends(shot, jobs, at)]


def _background(options: Options, like: Frames | None) -> Colour:
    colour = options.background or (like.background if like else CLEAR if options.format == "sheet" else GREY)
    if colour[3] == 0:
        return GREY if options.format == "mp4" else CLEAR
    # Neither can hold a background that is partly clear.
    return (*colour[:3], 255) if options.format in ("mp4", "gif") else colour


def _emptiness(shot: Shot, drawn: Box | None, at: Place) -> Iterator[Finding]:
    view = shot.viewport
    if drawn is None:
        skins = [
            skin.name for skin in shot.poser.model.skins if skin.name not in ("default", shot.poser.skin)
        ]
        fix = f"choose a skin with --skin: {listed(skins)}" if skins else "give a slot a setup attachment"
        yield RENDER_NOTHING_DRAWN.warn("no slot shows a region or a mesh", at, fix=fix)
    elif not (
        view.x - drawn.right < 0 < view.x + view.width - drawn.left
        and view.y - drawn.top < 0 < view.y + view.height - drawn.bottom
    ):
        message = "the rig lies wholly outside the viewport that --like gives"
        box = [view.x, view.y, view.x + view.width, view.y + view.height]
        fix = "move the rig to where the reference stands, or drop --like"
        yield RENDER_NOTHING_DRAWN.warn(message, at, found=list(drawn), required=box, fix=fix)


def _lost_blends(shot: Shot, jobs: list[Job], at: Place) -> Iterator[Finding]:
    slots = shot.poser.model.slots
    if shot.background[3] == 255 or not any(slot.blend for slot in slots):
        return
    seen = {slot for job in jobs for poses in job.take.play(shot.poser) for slot in backdrop_slots(poses)}
    if names := [slots[slot].name for slot in sorted(seen)]:
        message = f"a transparent background only approximates slots that blend with it: {listed(names)}"
        fix = "give the colour that they will be seen on, such as --background 202020"
        yield RENDER_BLEND_NEEDS_BACKGROUND.warn(message, at, found=names, fix=fix)


def _write_frames(out: Path, shot: Shot, jobs: list[Job], tick: Callable[[], None]) -> list[Finding]:
    from bonesmith.pipeline.render.folders import earlier_sets, frame_files, frame_set, write_folder

    model = shot.poser.model
    sets = [frame_set(job, model) for job in jobs]
    frames = Frames(FRAMES_SPEC, shot.background, shot.viewport, sets, shot.poser.skin)
    earlier = earlier_sets(out, frames, {each.name for each in model.animations})
    with staged(out, is_sealed, frame_files(out, sets + earlier.dropped)) as stage:
        for job in jobs:
            write_folder(stage / native(job.name), shot, job, shot.threads or 1, tick)
        (stage / FRAMES_FILE).write_bytes(encode_frames(replace(frames, sets=earlier.kept + sets)))
    if not (names := [each.dir for each in earlier.dropped]):
        return []
    message = f"removed the earlier frames of {listed(names)}: their view, skin or animation has changed"
    fix = "render them again; to keep two versions, give each its own --out"
    return [RENDER_STALE_REMOVED.note(message, Place(shown(out)), found=names, fix=fix)]


def _write_files(out: Path, shot: Shot, jobs: list[Job], kind: str, tick: Callable[[], None]) -> None:
    write = getattr(import_module(f"bonesmith.formats.pictures.{_WRITERS[kind]}"), f"write_{kind}")
    with staged(out, is_sealed) as stage:
        for job in jobs:
            write(stage / native(job.name + FORMATS[kind].suffix), _reel(shot, job, tick))


def _reel(shot: Shot, job: Job, tick: Callable[[], None]) -> Reel:
    def frames() -> Iterator[Pixels]:
        for _, pixels in shot.frames(job.take):
            tick()
            yield pixels

    return Reel(
        name=job.title,
        frames=frames,
        count=job.take.count,
        seconds=job.seconds,
        loop=job.repeats,
        width=shot.viewport.pixel_width,
        height=shot.viewport.pixel_height,
        background=shot.background,
        origin=shot.viewport.to_pixel(0, 0),
        threads=shot.threads or 1,
    )


def _output(out: Path, job: Job, kind: str) -> Output:
    path = out / native(job.name if kind == "png" else job.name + FORMATS[kind].suffix)
    best = path / CONTACT_FILE if kind == "png" else path
    take = job.take
    return Output(
        take.animation, shown(path), shown(best), take.shown, take.fps, job.seconds, job.repeats, take.lead_in
    )
