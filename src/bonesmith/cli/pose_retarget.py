"""`bonesmith pose retarget`."""

from typing import Any

import click

from bonesmith.cli.shell import NAME, PATH, json_option, show


@click.command(
    "retarget",
    epilog="Example: bonesmith pose retarget --rig rig.json --pose walk.json --name stroll --out motion.json",
)
@click.option("--rig", type=PATH, required=True, help="The rig spec.")
@click.option("--pose", type=PATH, required=True, metavar="CLEAN", help="What `pose clean` wrote.")
@click.option("--name", type=NAME, required=True, help="The animation's name.")
@click.option(
    "--out", type=PATH, required=True, metavar="MOTION", help="The motion spec to add to, or to start."
)
@click.option(
    "--map",
    "map_file",
    type=PATH,
    metavar="FILE",
    help="A rig-pose-map/1.  [default: MOTION.pose-map.json if it is edited, else automatic]",
)
@click.option("--in-place", is_flag=True, help="Leave out the travel, for the game to add.")
@click.option("--carry-idle", is_flag=True, help="Also play the spec's idle on what the clip does not drive.")
@click.option(
    "--tolerance",
    type=click.FloatRange(0.01, 20),
    default=1.0,
    metavar="DEG",
    help="How far the keys may turn a bone from its aim.  [default: 1]",
)
@click.option(
    "--facing",
    type=click.Choice(["left", "right", "front"]),
    help="The drawing's.  [default: as the rig says]",
)
@click.option("--force", is_flag=True, help="Replace an edited animation of that name, and its picture.")
@json_option
def command(as_json: bool, **flags: Any) -> int:
    """Turn a cleaned sequence into editable keys.

    Feet are planted, and the result is linted and gated before it is written. A picture of the source
    beside the result, and the map from joints to bones, go beside MOTION.
    """
    from bonesmith.jobs.retarget import retarget

    return show(retarget(**flags), as_json=as_json)
