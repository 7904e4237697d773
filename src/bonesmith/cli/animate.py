"""`bonesmith animate`."""

from typing import Any

import click

from bonesmith.cli.shell import NAME, PATH, json_option, show


@click.command(
    "animate", epilog="Example: bonesmith animate dance --rig rig.json --out motion.json --bpm 110"
)
@click.argument("preset", type=NAME)
@click.option("--rig", type=PATH, required=True, help="The rig spec.")
@click.option(
    "--out", type=PATH, required=True, metavar="MOTION", help="The motion spec to add to, or to start."
)
@click.option("--name", type=NAME, help="The animation's name.  [default: the preset's]")
@click.option("--duration", type=float, metavar="SECONDS", help="Its length; dance takes --beats.")
@click.option("--bpm", type=float, help="Beats a minute, for dance.  [default: 120]")
@click.option("--beats", type=int, help="A dance's length: a multiple of 4, up to 64.  [default: 4]")
@click.option(
    "--energy", type=float, default=1.0, help="How large the motion is, from 0.1 to 2.  [default: 1]"
)
@click.option("--stride", type=float, help="For walk and run, from 0.3 to 1.5.  [default: 1]")
@click.option("--height", type=float, help="For jump, from 0.1 to 3.  [default: 1]")
@click.option(
    "--side", type=click.Choice(["l", "r"]), help="The hand that waves.  [default: a free one in front]"
)
@click.option("--facing", type=click.Choice(["left", "right", "front"]), help="[default: as the rig says]")
@click.option(
    "--map", "bone_map", type=PATH, metavar="FILE", help='Standard bones to yours: {"hip": "pelvis"}.'
)
@click.option("--force", is_flag=True, help="Replace an animation of that name that has been edited.")
@json_option
def command(as_json: bool, **flags: Any) -> int:
    """Write editable keys for a figure: idle, walk, run, jump, wave, dance or hit.

    The motion suits the rig's proportions and facing, and is linted before it is written.
    """
    from bonesmith.jobs.animate import animate

    return show(animate(**flags), as_json=as_json)
