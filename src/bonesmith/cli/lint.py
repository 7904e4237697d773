"""`bonesmith lint`."""

from typing import Any

import click

from bonesmith.cli.progress import progress
from bonesmith.cli.shell import NAME, PATH, atlas_option, json_option, show, skin_option


@click.command("lint", epilog="Example: bonesmith lint build --animation walk --out marked")
@click.argument("build", type=PATH)
@click.option("--animation", type=NAME, help="One animation.  [default: all]")
@skin_option
@click.option(
    "--loop/--no-loop",
    default=None,
    help="Whether it is a cycle.  [default: as the build says, else worked out]",
)
@click.option("--out", type=PATH, metavar="DIR", help="Write a marked picture of each finding's worst frame.")
@click.option("-v", "--verbose", is_flag=True, help="List every rule's outcome on every animation.")
@atlas_option
@json_option
def command(as_json: bool, **flags: Any) -> int:
    """Play every animation and warn of what looks wrong, with no reference.

    It sees detached parts, open seams, folded meshes, loops that pop, feet that slide or walk
    backward, stretched art, joints that snap, and physics that never settles.
    """
    from bonesmith.jobs.lint import lint

    with progress("linting") as advance:
        done = lint(**flags, progress=advance)
    return show(done, as_json=as_json)
