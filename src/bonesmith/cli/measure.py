"""`bonesmith measure`."""

from typing import Any

import click

from bonesmith.cli.shell import NAME, PATH, json_option, show, skin_option


@click.command(
    "measure", epilog="Example: bonesmith measure build foot_l --between foot_l foot_r --animation walk"
)
@click.argument("build", type=PATH)
@click.argument("points", type=NAME, nargs=-1, metavar="[POINT]...")
@click.option("--between", type=NAME, nargs=2, multiple=True, metavar="POINT POINT", help="Their distance.")
@click.option("--animation", type=NAME, help="[default: the setup pose; for counts, all of them]")
@click.option("--time", "times", type=float, multiple=True, metavar="SECONDS", help="A row; repeat for more.")
@click.option("--fps", type=float, help="Rows a second.  [default: nine rows]")
@skin_option
@json_option
def command(as_json: bool, **flags: Any) -> int:
    """Print where points are over time, their travel, speed and angles. With no point, print counts.

    \b
    A POINT is one of:
      BONE         its origin
      BONE:tip     the end of its length
      BONE:X,Y     a place in the bone's own space
      SLOT:center  the middle of what it shows, or its point attachment
      X,Y          a place in the world

    Numbers are world units with y up, seconds, and degrees anticlockwise.
    """
    from bonesmith.jobs.measure import measure

    return show(measure(**flags), as_json=as_json)
