"""`bonesmith pose retarget`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bonesmith.base.files import shown
from bonesmith.cli.shell import NAME, PATH, json_option, printable, report

if TYPE_CHECKING:
    from bonesmith.author.mocap.measures import Measures


def _number(context: click.Context, option: click.Parameter, value: float) -> float:
    if math.isnan(value):
        raise click.BadParameter("give a number of degrees")
    return value


def _named(context: click.Context, option: click.Parameter, value: str) -> str:
    if not value.strip():
        raise click.BadParameter("give a name, such as walk")
    return value


@click.command(
    "retarget",
    epilog="Example: bonesmith pose retarget --rig rig.json --pose walk.json --name walk --out motion.json",
)
@click.option("--rig", type=PATH, required=True, help="The rig spec.")
@click.option("--pose", type=PATH, required=True, metavar="CLEAN", help="What `pose clean` wrote.")
@click.option("--name", type=NAME, required=True, callback=_named, help="The animation's name.")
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
    callback=_number,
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
def command(rig: Path, pose: Path, name: str, out: Path, as_json: bool, **flags: Any) -> int:
    """Turn a cleaned sequence into editable keys.

    Feet are planted, and the result is linted and gated before it is written. A picture of the source
    beside the result, and the map from joints to bones, go beside MOTION.
    """
    from bonesmith.author.mocap.mapping_file import map_lines
    from bonesmith.author.mocap.run import Wishes, retarget

    made, findings = retarget(rig, pose, name, out, Wishes(**flags))
    remarks = [
        f"{made.seconds:g} s",
        "loops" if made.loop else "plays once",
        f"{made.keys} keys on {made.channels} channels for {made.frames} frames",
        *[f"{made.draw_order_keys} changes of draw order"] * bool(made.draw_order_keys),
        *["mirrored to face as the rig does"] * made.mirrored,
    ]
    speed = f"; move the figure at {made.speed:g} units a second" if made.speed else ""
    lines = [
        f"Map (edit {shown(made.map_file)} and run again to change it):",
        *(f"  {each}" for each in map_lines(made.map)),
        f'Wrote "{name}" to {shown(out)}: {", ".join(remarks)}{speed}.',
        *_measured(made.measures),
        f"Open: {shown(made.picture)}",
        f"Next: bonesmith build --rig {shown(rig)} --motion {shown(out)} --out {shown(out.parent / 'build')}",
    ]
    return report(findings, made, "\n".join(map(printable, lines)), as_json=as_json)


def _measured(measures: "Measures") -> list[str]:
    rows = {
        "Planted feet, in leg lengths": {
            "slide {:.4f} a frame": measures.slide,
            "{:.4f} off the floor": measures.floor,
        },
        "Times the source's": {
            "foot lift {:.2f}": measures.lift,
            "hip travel {:.2f}": measures.travel,
            "jitter {:.2f}": measures.plain_jitter,
            "jitter at the rig's bone lengths {:.2f}": measures.jitter,
        },
        "Angle error, in degrees": {
            "{:.2f} at most from the keys": measures.key_error,
            "{:.2f} on average from the person": measures.angle_error,
            "{:.2f} across the loop": measures.loop_gap,
        },
    }
    said = {
        title: [text.format(value) for text, value in row.items() if value is not None]
        for title, row in rows.items()
    }
    return [f"{title}: {', '.join(parts)}." for title, parts in said.items() if parts]
