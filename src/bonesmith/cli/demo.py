"""`bonesmith demo`."""

from typing import Any

import click

from bonesmith.cli.progress import progress
from bonesmith.cli.shell import PATH, json_option, show


@click.command("demo", epilog="Example: bonesmith demo wren")
@click.argument("folder", type=PATH, default="bonesmith-demo", metavar="[DIR]")
@click.option("--layers", is_flag=True, help="Also write layers/: the figure as layered art, for `parts`.")
@json_option
def command(as_json: bool, **flags: Any) -> int:
    """Write, build and render an example character.

    DIR (default: bonesmith-demo) gets rig.json, motion.json and images/, their Spine build in build/,
    a GIF of each animation, and wren.html, a page that plays them. Run it again to see your edits: it
    keeps what you have changed, and restores what you have deleted.
    """
    from bonesmith.jobs.demo import demo

    with progress("drawing") as advance:
        done = demo(**flags, progress=advance)
    return show(done, as_json=as_json)
