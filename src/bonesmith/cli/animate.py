"""`bonesmith animate`."""

from pathlib import Path
from typing import Any

import click

from bonesmith.author.animate.options import Options
from bonesmith.base.files import shown
from bonesmith.cli.shell import NAME, PATH, json_option, printable, report


@click.command(
    "animate", epilog="Example: bonesmith animate dance --rig rig.json --out motion.json --bpm 110"
)
@click.argument("preset", type=NAME)
@click.option("--rig", type=PATH, required=True, help="The rig spec.")
@click.option(
    "--out", type=PATH, required=True, metavar="MOTION", help="The motion spec to add to, or to start."
)
@click.option("--name", type=NAME, help="The animation's name.  [default: the preset's]")
@click.option("--duration", type=float, metavar="SECONDS", help="Its length; all but dance.")
@click.option("--bpm", type=float, help="Beats a minute, for dance.  [default: 120]")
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
def command(
    preset: str,
    rig: Path,
    out: Path,
    name: str | None,
    bone_map: Path | None,
    force: bool,
    as_json: bool,
    **flags: Any,
) -> int:
    """Write editable keys for a figure: idle, walk, run, jump, wave, dance or hit.

    The motion suits the rig's proportions and facing, and is linted before it is written.
    """
    from bonesmith.author.animate.run import animate

    made, findings = animate(preset, rig, out, Options(**flags), name=name, bone_map=bone_map, force=force)
    manner = "loops" if made.loop else "plays once"
    speed = f"; move the figure at {made.speed:g} units a second" if made.speed else ""
    lines = [
        f'Wrote "{made.animation}" to {shown(out)}: {made.seconds:g} s, {manner}, {made.keys} keys{speed}.',
        f"Next: bonesmith build --rig {shown(rig)} --motion {shown(out)} --out {shown(out.parent / 'build')}",
    ]
    return report(findings, made, "\n".join(map(printable, lines)), as_json=as_json)
