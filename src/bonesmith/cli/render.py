"""`bonesmith render`."""

from typing import Any

import click

from bonesmith.cli.progress import progress
from bonesmith.cli.shell import NAME, PATH, atlas_option, json_option, show, skin_option
from bonesmith.pipeline.render.options import DEFAULT_FPS, DEFAULT_SIZE, FORMATS


@click.command("render", epilog="Example: bonesmith render build --out frames --animation walk --format gif")
@click.argument("build", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="DIR", help="The folder to write into.")
@click.option("--animation", type=NAME, help="One animation, or `setup`.  [default: all]")
@skin_option
@click.option(
    "--format", type=click.Choice(list(FORMATS)), default="png", show_default=True, help="What to write."
)
@click.option("--fps", type=float, help=f"Frames a second.  [default: {DEFAULT_FPS:g}]")
@click.option("--size", type=int, help=f"Pixels along the long side.  [default: {DEFAULT_SIZE}]")
@click.option("--tight", is_flag=True, help="Frame the chosen animation alone, not all of the rig's.")
@click.option("--like", type=PATH, help="Take viewport, background, rate and sets from a frames.json.")
@click.option(
    "--background",
    metavar="RRGGBB|transparent",
    help="[default: e8e8e8; transparent for a sheet]",
)
@click.option(
    "--supersample", type=int, default=1, metavar="N", help="N x N samples a pixel; 4 suits small pictures."
)
@click.option("--loop/--no-loop", default=None, help="[default: as the build says, else if the ends meet]")
@click.option(
    "--lead-in",
    type=float,
    metavar="SECONDS",
    help="Physics to play before frame 0.  [default: until a loop settles; none for png]",
)
@click.option("--threads", type=int, help="Never changes the pictures.  [default: the cores, up to 8]")
@atlas_option
@json_option
def command(as_json: bool, **flags: Any) -> int:
    """Draw animations as frames, an animated file or a sprite sheet.

    \b
    png                   DIR/ANIMATION/f0000.png... and contact.png, and DIR/frames.json
    gif, apng, webp, mp4  DIR/ANIMATION.gif and so on, exactly as long as the animation
    sheet                 DIR/ANIMATION.png, and its .json in Aseprite's form
    """
    from bonesmith.jobs.render import render

    with progress("drawing") as advance:
        done = render(**flags, progress=advance)
    return show(done, as_json=as_json)
