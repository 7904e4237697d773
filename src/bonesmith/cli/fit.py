"""`bonesmith fit`."""

from typing import Any

import click

from bonesmith.author.fit.options import grid_in, numbers_in
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import NAME, PATH, json_option, show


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
def command(as_json: bool, **flags: Any) -> int:
    """Recover an animation, and even the rig, from pictures.

    With --rig, it finds the bones, attachments, draw order and fades of each frame, and writes them as a
    few eased keys. With --images, it first works out slots, joints and the tree, and writes rig.json and
    motion.json. The frames must show the same art, on a plain or clear background.

    It reports what it could not explain, and draws the worst frames. Look at that picture.
    """
    from bonesmith.jobs.fit import fit

    flags.update({name: numbers_in(flags[name], f"--{name}") for name in ("times", "viewport")})
    flags["grid"] = grid_in(flags["grid"])
    with progress("fitting") as advance:
        done = fit(**flags, progress=advance)
    return show(done, as_json=as_json)
