"""Repair a broken rig."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from bonesmith.base.names import listed
from bonesmith.base.scratch import temporary_folder
from bonesmith.engine.layout import CONSTRAINT_FIELDS, Step
from bonesmith.formats.pictures.png import encode_asset
from bonesmith.judge.check.options import Options as CheckOptions
from bonesmith.learn.bench.grading import grade
from bonesmith.learn.bench.making import write_rung
from bonesmith.learn.bench.names import FPS, SIZE
from bonesmith.learn.bench.rung import DRIFT_BAR, FRAMES
from bonesmith.learn.exam.bars import Bar, Reading
from bonesmith.learn.exam.figure import Figure, lengths
from bonesmith.learn.exam.likeness import LIKENESS, likeness, whole_view
from bonesmith.learn.exam.soundness import SOUNDNESS, soundness
from bonesmith.learn.exam.task import Task
from bonesmith.learn.exam.wren import motion_spec, named, original, rig_spec, write_project
from bonesmith.pipeline.render.options import Options

_STORY = """\
Wren's specs were edited carelessly, in six places, and no longer build. `setup.png` shows how she stood
before, and `frames/` how she played her looping `walk`.

Find each fault and mend it where it is. Deleting a part, a spring or a track mends nothing.
"""
WORKING = Bar(
    "working",
    "IK and physics constraints that are gone, or switched off",
    "put the constraint back, on the same bone, and mend its fields instead",
    most=0,
)
WALK = Bar(
    "walk",
    f"failures of `bonesmith bench` against `frames/`, where no slot may drift over {DRIFT_BAR:g} px",
    "run `bonesmith check --candidate BUILD --frames frames`, and make the edits that it gives",
    most=0,
)
_SWAY = 0.2  # units; a spring that moves its bone's tip less than this is off
_FULL_MIX = 0.9


def _write_inputs(folder: Path) -> None:
    rig, motion = rig_spec(), motion_spec("walk")
    constraints, slots = rig["constraints"], rig["slots"]
    named(constraints, "leg_l")["target"] = "ankle_traget_l"
    named(constraints, "leg_r")["bendPositive"] = True
    named(constraints, "cowlick")["damping"] = 1
    rig["skins"]["default"]["hand_l"]["hand_l"]["x"] += 60
    slots.insert(slots.index(named(slots, "torso")), slots.pop(slots.index(named(slots, "arm_r"))))
    tracks = motion["animations"]["walk"]["tracks"]
    next(each for each in tracks if each.get("bone") == "head")["keys"][-1]["v"][0] += 14
    write_project(folder, rig, motion)
    (folder / "setup.png").write_bytes(encode_asset(original().still(whole_view().resized(800))))
    with temporary_folder() as scratch:
        shutil.copytree(_rung(scratch) / FRAMES, folder / FRAMES)


def _rung(scratch: Path) -> Path:
    """The sound rig's walk, as a rung of `bench`."""
    write_project(scratch, rig_spec(), motion_spec("walk"))
    write_rung(scratch, scratch / "rung", "repair", "", Options(fps=FPS, size=SIZE))
    return scratch / "rung"


def _measure(figure: Figure) -> Iterator[Reading]:
    if not (yield from likeness(figure)):
        return
    idle = sorted(_working(original()) - _working(figure))
    yield Reading(WORKING, len(idle), f"on {listed(idle)}" if idle else "")
    with temporary_folder() as scratch:
        graded, findings = grade(_rung(scratch), figure.skeleton, CheckOptions())
    failures = [each for each in findings if each.severity == "fail"]
    yield Reading(WALK, len(failures), f"worst drift {graded.drift:g} px", failures)
    yield from soundness(figure, figure.clip("walk", loop=True))


def _working(figure: Figure) -> set[str]:
    """The bones that IK holds, and those that a spring swings in the walk."""
    model, clip = figure.model, figure.clip("walk", loop=True)
    played, keyed = clip.played, clip.keyed
    found: set[int] = set()
    for at, each in enumerate(model.constraints):
        block = played.values[:, len(model.bones) + len(model.slots) + at]
        if each.kind == Step.IK and block[:, CONSTRAINT_FIELDS["ik"].index("mix")].min() > _FULL_MIX:
            found.update(model.members[each.first_bone : each.first_bone + each.bone_count])
        elif each.kind == Step.PHYSICS:
            bone = each.source
            tips = [
                frames.in_parent(
                    bone, frames.origins[:, bone] + frames.world[:, bone, :2] * model.bones[bone].length
                )
                for frames in (played, keyed)
            ]
            if lengths(tips[0] - tips[1][: len(played)]).max() > _SWAY:
                found.add(bone)
    return {model.bones[bone].name for bone in found}


TASK = Task(
    name="repair",
    title="Repair a broken rig",
    story=_STORY,
    animation="walk",
    loop=True,
    bars=(*LIKENESS, WORKING, WALK, *SOUNDNESS),
    write_inputs=_write_inputs,
    measure=_measure,
)
