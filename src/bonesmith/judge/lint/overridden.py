"""Rotate keys that an IK constraint overwrites."""

from collections.abc import Iterator

import numpy as np

from bonesmith.base.findings import Finding
from bonesmith.base.names import listed
from bonesmith.engine.layout import Step
from bonesmith.formats.spine.timelines import Timeline
from bonesmith.judge.lint.causes import without
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.codes import LINT_KEY_OVERRIDDEN

_TURNS = 1.0  # degrees; smaller keys would hardly show anyway
_SAME = 1e-3  # in a bone's axes and world units; above the solver's rounding


def overridden_keys(clip: Clip) -> Iterator[Finding]:
    """A note for each constraint. Nothing looks wrong, and a game may yet mix the IK out, so none warns."""
    model = clip.model
    turning = {
        each.target: each
        for each in clip.timelines
        if (each.group, each.name) == ("bones", "rotate") and max(map(abs, each.columns()[0])) >= _TURNS
    }
    # Of two constraints on a bone, the later has the last word.
    solvers = {
        model.bones[bone].name: at
        for at, each in enumerate(model.constraints)
        if each.kind == Step.IK
        for bone in model.moved_by(at)
    }
    dead: dict[int, list[Timeline]] = {}
    for name, at in solvers.items():
        if name in turning and _changes_nothing(clip, turning[name]):
            dead.setdefault(at, []).append(turning[name])
    for at, timelines in dead.items():
        ik, names = model.constraints[at], [each.target for each in timelines]
        yield LINT_KEY_OVERRIDDEN.note(
            f"{clip.title}: the rotate keys of bone{'s' * (len(names) > 1)} {listed(names)} do nothing, "
            f'because ik "{ik.name}" overrides them',
            timelines[0].place,
            found=names,
            fix=f'move its target, bone "{model.bones[ik.source].name}"; or key its `mix` below 1, in `ik`',
        )


def _changes_nothing(clip: Clip, timeline: Timeline) -> bool:
    return bool(np.allclose(without(clip, [timeline]).world, clip.keyed.world, rtol=0, atol=_SAME))
