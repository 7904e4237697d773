"""Writing a preset motion."""

from pathlib import Path
from typing import Literal

from bonesmith.author.animate import run
from bonesmith.author.animate.options import Options
from bonesmith.base.files import shown
from bonesmith.formats.roles import Facing
from bonesmith.jobs.arguments import FilePath, optional_path, typed
from bonesmith.jobs.hints import next_build
from bonesmith.jobs.report import Report, job


@job
def animate(
    preset: Literal["idle", "walk", "run", "jump", "wave", "dance", "hit"],
    rig: FilePath,
    out: FilePath,
    *,
    name: str | None = None,
    duration: float | None = None,
    bpm: float | None = None,
    beats: int | None = None,
    energy: float = 1.0,
    stride: float | None = None,
    height: float | None = None,
    side: Literal["l", "r"] | None = None,
    facing: Facing | None = None,
    bone_map: FilePath | None = None,
    force: bool = False,
) -> Report:
    """Adds editable keys that suit a figure to the motion spec `out`, or starts that file.

    `duration` is seconds. `energy`, `stride` and `height` are 1 for the preset's own. `bone_map` is a
    JSON file from the standard bone names to the rig's.
    """
    options = typed(
        Options,
        duration=duration,
        bpm=bpm,
        beats=beats,
        energy=energy,
        stride=stride,
        height=height,
        side=side,
        facing=facing,
    )
    rig, out = Path(rig), Path(out)
    made, findings = run.animate(
        preset, rig, out, options, name=name, bone_map=optional_path(bone_map), force=force
    )
    manner = "loops" if made.loop else "plays once"
    speed = f"; move the figure at {made.speed:g} units a second" if made.speed else ""
    wrote = (
        f'Wrote "{made.animation}" to {shown(out)}: {made.seconds:g} s, {manner}, {made.keys} keys{speed}.'
    )
    return Report(findings, made, [wrote, next_build(rig, out)])
