"""`bonesmith sample`."""

import sys
from itertools import chain
from pathlib import Path

import click
import msgspec

from bonesmith.cli.progress import progress
from bonesmith.cli.shell import NAME, PATH, atlas_option, finding_lines, json_option, skin_option
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser, frame_count
from bonesmith.engine.sample import sample_frames


@click.command("sample", epilog="Example: bonesmith sample build --animation walk --fps 30")
@click.argument("build", type=PATH)
@click.option("--animation", type=NAME, help="The animation to play; without it, the setup pose.")
@skin_option
@click.option(
    "--fps", type=float, default=29, show_default=True, help="Frames a second; 29 misses most keys."
)
@click.option("--played", is_flag=True, help="Fire each physics reset key once, as a game does.")
@atlas_option
@json_option
def command(
    build: Path,
    animation: str | None,
    skin: str | None,
    fps: float,
    played: bool,
    atlas: Path | None,
    as_json: bool,
) -> int:
    """Print posed bones and vertices, frame by frame, as JSON.

    The shape is {animation, skin, fps, frames: [{time, bones, slots}]}, in world units with y up.
    A bone is [a, b, c, d, x, y]. Slots are the drawn ones, back to front. With --json the same
    object is the result. Warnings about converting an older file go to standard error.

    Each frame is what the official runtime shows with its track time set to that frame. That keeps a
    spring at rest from its first reset key on; --played lets it move again.
    """
    model, export = load(build, atlas)
    poser = Poser(model, skin)
    frames = sample_frames(poser, animation, fps, seek=not played)
    first = next(frames)  # Any refusal comes before the first byte is printed.
    head = msgspec.json.encode(
        {"animation": animation, "skin": skin, "fps": int(fps) if fps % 1 == 0 else fps}
    )
    # Frames are streamed, so that memory does not grow with their number.
    out = sys.stdout.buffer
    if as_json:
        out.write(b'{"ok":true,"findings":' + msgspec.json.encode(export.caveats) + b',"result":')
    else:
        for line in finding_lines(export.caveats):
            click.echo(line, err=True)
    out.write(head[:-1] + b',"frames":[')
    with progress("posing") as advance:
        total = frame_count(poser.duration(animation), fps)
        for index, frame in enumerate(chain([first], frames)):
            out.write((b"," if index else b"") + msgspec.json.encode(frame))
            advance(index + 1, total)
    out.write(b"]}}\n" if as_json else b"]}\n")
    out.flush()
    return 0
