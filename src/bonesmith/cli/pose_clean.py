"""`bonesmith pose clean`."""

from pathlib import Path

import click

from bonesmith.base.files import shown
from bonesmith.cli.shell import NAME, PATH, force_option, json_option, printable, report


@click.command("clean", epilog="Example: bonesmith pose clean --pose walk.bvh --out walk.json --loop")
@click.option("--pose", type=PATH, required=True, help="A keypoints file, an OpenPose folder or a BVH file.")
@click.option("--out", type=PATH, required=True, metavar="CLEAN", help="The pose sequence to write.")
@click.option("--layout", type=NAME, help="Which joint each keypoint is.  [default: detected]")
@click.option("--fps", type=float, metavar="N", help="Frames a second.  [default: the file's, or 30]")
@click.option("--person", type=int, metavar="N", help="Whom to follow in a crowd.  [default: the main one]")
@click.option("--view", type=NAME, help="Where to see a BVH from.  [default: where it shows best]")
@click.option("--start", type=float, metavar="SECONDS", help="Leave out what comes before.")
@click.option("--end", type=float, metavar="SECONDS", help="Leave out what comes after.")
@click.option("--loop", is_flag=True, help="Keep the cycle that repeats best, and close it.")
@force_option
@json_option
def command(
    pose: Path,
    out: Path,
    layout: str | None,
    fps: float | None,
    person: int | None,
    view: str | None,
    start: float | None,
    end: float | None,
    loop: bool,
    force: bool,
    as_json: bool,
) -> int:
    """Make recorded motion fit to retarget: mend spikes, gaps and left-right swaps, and smooth it.

    Smoothing follows the noise that is measured, so exact data comes through as it is.
    """
    import msgspec

    from bonesmith.author.mocap.clean.record import Record
    from bonesmith.author.mocap.clean.run import Options, cleaned
    from bonesmith.base.findings import Place
    from bonesmith.base.output import staged
    from bonesmith.formats.pictures.seal import is_sealed
    from bonesmith.formats.poses.read import read_poses
    from bonesmith.formats.poses.sequence import encode_sequence

    raw, findings = read_poses(pose, layout=layout, fps=fps, person=person, view=view)
    clip, said = cleaned(raw, Options(start=start, end=end, loop=loop), Place(shown(pose)))
    with staged(out.parent, lambda path: force or is_sealed(path)) as stage:
        (stage / out.name).write_bytes(encode_sequence(clip))
    record = msgspec.convert(clip.cleaned, Record)
    kept = (
        f"{record.frames} frames at {record.fps:.4g} a second, from {record.start:.2f} to {record.end:.2f} s"
    )
    lines = [
        f"Wrote {shown(out)}: {kept}{', a loop' if record.loop else ''}.",
        *record.lines(),
        f"Next: bonesmith pose retarget --pose {shown(out)} --rig rig.json --out motion.json",
    ]
    result = {"out": out, **msgspec.structs.asdict(record)}
    return report([*findings, *said], result, "\n".join(map(printable, lines)), as_json=as_json)
