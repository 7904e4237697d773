"""Putting captured human motion on a rig."""

from pathlib import Path

from bonesmith.author.mocap import run
from bonesmith.author.mocap.mapping_file import map_lines
from bonesmith.author.mocap.measures import Measures
from bonesmith.base.files import shown
from bonesmith.base.usage import misuse
from bonesmith.formats.roles import Facing
from bonesmith.jobs.arguments import FilePath, one_of, typed, within
from bonesmith.jobs.hints import next_build
from bonesmith.jobs.report import Report, job


@job
def retarget(
    rig: FilePath,
    pose: FilePath,
    name: str,
    out: FilePath,
    *,
    map_file: FilePath | None = None,
    in_place: bool = False,
    carry_idle: bool = False,
    tolerance: float = 1.0,
    facing: Facing | None = None,
    force: bool = False,
) -> Report:
    """Adds what `clean_pose` wrote to the motion spec `out`, as the animation `name`, with feet planted.

    `tolerance` is the degrees that the keys may turn a bone from its aim. `in_place` leaves out the travel.
    """
    wishes = typed(
        run.Wishes,
        map_file=map_file,
        in_place=in_place,
        carry_idle=carry_idle,
        tolerance=tolerance,
        facing=facing,
        force=force,
    )
    within("--tolerance", tolerance, 0.01, 20)
    one_of("facing", facing, ("left", "right", "front"))
    if not name.strip():
        raise misuse("--name is empty", "give a name, such as walk")
    rig, out = Path(rig), Path(out)
    made, findings = run.retarget(rig, Path(pose), name, out, wishes)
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
        next_build(rig, out),
    ]
    return Report(findings, made, lines, [made.picture])


def _measured(measures: Measures) -> list[str]:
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
