"""Cleaning captured human motion."""

from pathlib import Path

import msgspec

from bonesmith.author.mocap.clean.record import Record
from bonesmith.author.mocap.clean.run import Options, cleaned
from bonesmith.base.files import shown
from bonesmith.base.findings import Place
from bonesmith.base.output import staged
from bonesmith.formats.pictures.seal import is_sealed
from bonesmith.formats.poses.read import read_poses
from bonesmith.formats.poses.sequence import encode_sequence
from bonesmith.jobs.arguments import FilePath, typed
from bonesmith.jobs.hints import next_command
from bonesmith.jobs.report import Report, job


@job
def clean_pose(
    pose: FilePath,
    out: FilePath,
    *,
    layout: str | None = None,
    fps: float | None = None,
    person: int | None = None,
    view: str | None = None,
    start: float | None = None,
    end: float | None = None,
    loop: bool = False,
    force: bool = False,
) -> Report:
    """Mends and smooths a keypoints file, an OpenPose folder or a BVH file into the sequence `out`.

    `start` and `end` are seconds. `loop` keeps the cycle that repeats best, and closes it.
    """
    options, pose, out = typed(Options, start=start, end=end, loop=loop), Path(pose), Path(out)
    raw, findings = read_poses(pose, layout=layout, fps=fps, person=person, view=view)
    clip, said = cleaned(raw, options, Place(shown(pose)))
    with staged(out.parent, lambda path: force or is_sealed(path)) as stage:
        (stage / out.name).write_bytes(encode_sequence(clip))
    record = msgspec.convert(clip.cleaned, Record)
    kept = (
        f"{record.frames} frames at {record.fps:.4g} a second, from {record.start:.2f} to {record.end:.2f} s"
    )
    lines = [
        f"Wrote {shown(out)}: {kept}{', a loop' if record.loop else ''}.",
        *record.lines(),
        next_command(
            "pose", "retarget", "--pose", out, "--rig", "rig.json", "--name", out.stem, "--out", "motion.json"
        ),
    ]
    return Report([*findings, *said], {"out": out, **msgspec.structs.asdict(record)}, lines)
