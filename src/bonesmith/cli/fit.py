"""`bonesmith fit`."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bonesmith.author.fit.options import Options, grid_in, numbers_in
from bonesmith.base.files import shown
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import NAME, PATH, json_option, printable, report
from bonesmith.cli.tables import aligned

if TYPE_CHECKING:
    from bonesmith.author.fit.report import AnimationFit
    from bonesmith.author.fit.run import Fitted


@click.command(
    "fit", epilog="Example: bonesmith fit --rig rig.json --frames poses --times 0,0.5 --out fitted.json"
)
@click.option("--rig", type=PATH, help="The rig spec to pose.")
@click.option("--images", type=PATH, metavar="DIR", help="In place of --rig: loose parts to make a rig of.")
@click.option("--frames", type=PATH, required=True, help="A folder of frames, a GIF or a sprite sheet.")
@click.option(
    "--out", type=PATH, required=True, help="The motion spec to add to or start; with --images, a folder."
)
@click.option("--animation", type=NAME, help="Fit only this one of the frames' animations.")
@click.option("--name", type=NAME, help="What to call it.  [default: as the frames are called]")
@click.option("--skin", type=NAME, help="[default: the frames', else one that dresses the rig]")
@click.option("--tolerance", type=float, metavar="PIXELS", help="Higher gives fewer keys.")
@click.option("--fps", type=float, help="The frames' rate, where they do not say.")
@click.option("--times", metavar="T,T,...", help="The pictures are key poses, at these seconds.")
@click.option("--grid", metavar="COLUMNSxROWS", help="Cut a sprite sheet that has no JSON.")
@click.option(
    "--viewport", metavar="X,Y,W,H", help="The box of the world that a frame shows.  [default: solved]"
)
@click.option("--force", is_flag=True, help="Replace an animation or a spec that has been edited.")
@click.option("-v", "--verbose", is_flag=True, help="List each frame's error and each slot's visibility.")
@json_option
def command(
    rig: Path | None, images: Path | None, frames: Path, out: Path, verbose: bool, as_json: bool, **flags: Any
) -> int:
    """Recover an animation, and even the rig, from pictures.

    With --rig, it finds the bones, attachments, draw order and fades of each frame, and writes them as a
    few eased keys. With --images, it first works out slots, joints and the tree, and writes rig.json and
    motion.json. The frames must show the same art, on a plain or clear background.

    It reports what it could not explain, and draws the worst frames. Look at that picture.
    """
    if (rig is None) == (images is None):
        raise click.UsageError("give either --rig or --images")
    if images and flags["skin"]:
        raise click.UsageError("--skin needs --rig")
    flags.update({name: numbers_in(flags[name], f"--{name}") for name in ("times", "viewport")})
    flags["grid"] = grid_in(flags["grid"])
    options = Options(**flags)
    from bonesmith.author.fit.run import fit_motion, fit_rig

    with progress("fitting") as advance:
        run = fit_motion if rig else fit_rig
        made, findings = run(rig or images or Path(), frames, out, options, advance)
    return report(findings, made, "\n".join(map(printable, _summary(made, verbose))), as_json=as_json)


def _summary(made: "Fitted", verbose: bool) -> Iterator[str]:
    for fit in made.animations:
        errors = sorted(frame.error for frame in fit.frames)
        yield (
            f'"{fit.name}": {len(errors)} frames as {fit.keys} keys over {fit.duration:g} s'
            f"{', looping' * fit.loop}; error {errors[len(errors) // 2]:.1f} of 255, worst {errors[-1]:.1f}"
        )
        yield from _details(fit) if verbose else ()
    if made.rig is None or made.motion is None:
        yield f"Wrote no motion. The worst frames: {shown(made.picture)}"
        return
    rig, motion, build = (
        shlex.quote(shown(each)) for each in (made.rig, made.motion, made.motion.with_name("build"))
    )
    yield f"Wrote {shown(made.motion)}. The worst frames: {shown(made.picture)}"
    yield f"Next: bonesmith build --rig {rig} --motion {motion} --out {build}"


def _details(fit: "AnimationFit") -> Iterator[str]:
    frames = [
        [str(index), f"{each.time:g}", f"{each.error:.1f}", f"{each.unexplained:.1%}", ", ".join(each.slots)]
        for index, each in enumerate(fit.frames)
    ]
    yield from aligned([["frame", "time", "error", "unexplained", "at"], *frames])
    shares = {slot: [each for each in row if each is not None] for slot, row in fit.visibility.items()}
    slots = [[slot, str(len(row)), f"{min(row):.0%}", f"{max(row):.0%}"] for slot, row in shares.items()]
    yield from aligned([["slot", "frames", "least seen", "most seen"], *slots])
