"""A picture or a GIF of a run, with no display."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base import limits
from bonesmith.base.files import native, read_bytes
from bonesmith.base.findings import Finding, Place
from bonesmith.base.pixels import Pixels
from bonesmith.base.usage import misuse
from bonesmith.formats.pictures.gif import encode_indexed_gif
from bonesmith.formats.pictures.palette import choose_palette
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.pictures.reel import Reel
from bonesmith.formats.stage.recording import MARK
from bonesmith.formats.stage.scene import Scene
from bonesmith.pipeline.sealed import write_sealed
from bonesmith.play.stage.plugins import Bot
from bonesmith.play.stage.replay import Replay
from bonesmith.play.stage.scenes import scene_path
from bonesmith.play.stage.sim.game import Game
from bonesmith.play.stage.sim.state import FPS
from bonesmith.play.stage.sim.view import View
from bonesmith.play.stage.sim.world import World
from bonesmith.play.stage.view.paint import INK
from bonesmith.play.stage.view.renderer import MEMORY, Renderer

GIF_STEP = 3  # 20 pictures a second, which a GIF's hundredths can time evenly.
_IDLE_GIF = 300
_ENDING = 90  # The frames that a GIF goes on for after a win or a loss, so that it can be read.
_PALETTE_PICTURES = 24


class Run(NamedTuple):
    """All that decides a run's frames. After its keys, none is held."""

    scene: Scene
    game: Game
    keys: bytes
    is_recorded: bool = False  # Then it has no frames after its keys.
    folder: Path | None = None  # Where its art is, if that is not beside the scene.


class Shot(Struct, frozen=True):
    picture: Path
    width: int
    height: int
    first_frame: int
    last_frame: int
    status: str  # At the last frame; so is the score.
    score: int


def is_recording(path: Path) -> bool:
    """By its name, or else by how it begins."""
    return path.suffix.lower() == ".rr" or read_bytes(path, limits.RECORDING_BYTES).startswith(MARK.encode())


def recorded_run(path: Path, scene: Path | None, game: Game) -> tuple[Run, list[Finding]]:
    """A divergence is only a warning here, as seeing it is one way to understand it."""
    replay = Replay(path, scene, game)
    replay.verify()
    findings = [
        replace(each, severity="warn") if each.severity == "fail" else each for each in replay.findings
    ]
    keys = bytes(frame.keys for frame in replay.recording.frames[1:])
    was = path.parent / Path(native(replay.recording.scene_path or "")).parent
    return Run(replay.scene, game, keys, True, None if scene_path(replay.scene) else was), findings


def bot_run(scene: Scene, game: Game, bot: Bot, frames: int) -> Run:
    """A bot may keep state, so it plays once and its keys are kept."""
    limits.STAGE_FRAMES.check(frames, Place(), "lower --at")
    world, keys = World(scene, game), bytearray()
    while world.frame < frames and world.status == "playing":
        world.step(bot(world.view()) or 0)
        keys.append(world.keys)
    return Run(scene, game, bytes(keys))


def shoot(
    out: Path,
    run: Run,
    *,
    at: int = 0,
    frames: int | None = None,
    whole: bool = False,
    force: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> tuple[Shot, list[Finding]]:
    """Writes frame `at` as a PNG, or `frames` from there as a GIF, by the name of `out`."""
    is_gif = out.suffix.lower() == ".gif"
    if not is_gif and out.suffix.lower() != ".png":
        raise misuse(
            "the picture's name must end in .png or .gif", "write `shot OUT.png SOURCE`, in that order"
        )
    if frames is not None and not is_gif:
        raise misuse("--frames is the length of a GIF", "write OUT.gif, or choose one frame with --at")
    if run.is_recorded and at > len(run.keys):
        raise misuse(f"the recording has no frame {at}", f"give --at from 0 to {len(run.keys)}")
    limits.STAGE_FRAMES.check(at, Place(), "lower --at")
    renderer = Renderer(run.scene, folder=run.folder, whole=whole)
    last = _last(run, at, frames) if is_gif else at
    if is_gif:
        data = _gif(run, renderer, range(at, last + 1, GIF_STEP), progress)
    else:
        data = encode_png(next(_pictures(run, renderer, [at])))
    write_sealed({out: data}, force=force)
    view = next(_views(run, [last]))
    return Shot(out, *renderer.size, at, last, view.status, view.score), renderer.findings


def _last(run: Run, at: int, frames: int | None) -> int:
    end = len(run.keys)
    if frames is None and end <= at and not run.is_recorded:
        frames = _IDLE_GIF
    last = end if frames is None else at + frames - 1
    if run.is_recorded:
        last = min(last, end)
    count = last - at + (frames is not None)  # A whole run also shows the world before its first frame.
    limits.STAGE_GIF_FRAMES.check(count, Place(), "choose a part with --at and --frames")
    return last + _ENDING * (frames is None and next(_views(run, [last])).status != "playing")


def _gif(run: Run, renderer: Renderer, frames: range, progress: Callable[[int, int], None]) -> bytes:
    (width, height), background = renderer.size, (*INK, 255)
    limits.STAGE_GIF_PIXELS.check(width * height * len(frames), Place(), "lower --frames, or drop --whole")
    sample = frames[:: -(-len(frames) // _PALETTE_PICTURES)]
    palette = choose_palette(_pictures(run, renderer, sample), len(sample), background)

    def pictures() -> Iterator[Pixels]:
        for done, picture in enumerate(_pictures(run, renderer, frames), 1):
            progress(done, len(frames))
            yield picture

    reel = Reel(
        name=run.scene.name,
        frames=pictures,
        count=len(frames),
        seconds=len(frames) * GIF_STEP / FPS,
        loop=True,
        width=width,
        height=height,
        background=background,
    )
    return encode_indexed_gif(reel, palette.colours.tobytes(), map(palette.indices, pictures()))


def _pictures(run: Run, renderer: Renderer, frames: Sequence[int]) -> Iterator[Pixels]:
    wanted = set(frames)
    for view in _views(run, range(max(frames[0] - MEMORY, 0), frames[-1] + 1)):
        renderer.watch(view)
        if view.frame in wanted:
            yield np.asarray(renderer.draw().convert("RGBA"))


def _views(run: Run, frames: Sequence[int]) -> Iterator[View]:
    world = World(run.scene, run.game)
    for frame in frames:
        while world.frame < frame:
            world.step(run.keys[world.frame] if world.frame < len(run.keys) else 0)
        yield world.view()
