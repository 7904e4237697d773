"""How far each joint turns before a mesh folds or a seam opens, found by turning it."""

from typing import NamedTuple

import numpy as np

from bonesmith.author.animate.life import muted_springs
from bonesmith.author.trial import Json, Trial
from bonesmith.engine.layout import Step
from bonesmith.formats.roles import STANDARD_BONES, unnumbered
from bonesmith.judge.lint.clip import FPS, Clip
from bonesmith.judge.lint.meshes.folds import folds_in
from bonesmith.judge.lint.rig import Rig
from bonesmith.judge.lint.seams.opening import opens_in

_STEP = 15
# Degrees that are tried either way. No joint has a use for more.
_MOST = {
    "chest": 45,
    "neck": 45,
    "head": 45,
    "upper_arm": 165,
    "forearm": 135,
    "hand": 75,
    "thigh": 105,
    "shin": 135,
    "foot": 75,
}
# What a walk or a wave asks of each, one way or the other.
NEEDED = {
    "chest": 15,
    "neck": 15,
    "head": 15,
    "upper_arm": 75,
    "forearm": 60,
    "hand": 15,
    "thigh": 45,
    "shin": 75,
    "foot": 30,
}


class Range(NamedTuple):
    """`is_torn` if an open seam, rather than a fold, ends it on some side."""

    low: int
    high: int
    is_torn: bool


def kind_of(bone: str) -> str:
    return next(each for each in _MOST if bone.startswith(each))


def measure_ranges(trial: Trial) -> dict[str, Range]:
    still = trial.rig({})
    joints = [each.name for each in still.model.bones if unnumbered(each.name) in STANDARD_BONES[1:]]
    rig = trial.rig({f"turn {bone}": _sweep(still, bone) for bone in joints})
    with np.errstate(all="ignore"):
        return {bone: _range(Clip(rig, f"turn {bone}")) for bone in joints}


def _sweep(rig: Rig, bone: str) -> Json:
    """From one end to the other, a step a frame, with every constraint off."""
    most = _MOST[kind_of(bone)]
    seconds = 2 * most / _STEP / FPS
    muted = {
        name: [
            {"constraint": each.name, "keys": [{"t": 0, field: 0}]}
            for each in rig.model.constraints
            if each.kind == kind
        ]
        for name, kind, field in (("ik", Step.IK, "mix"), ("transform", Step.TRANSFORM, "mixRotate"))
    }
    track = {
        "bone": bone,
        "property": "rotate",
        "keys": [{"t": 0, "v": [-most]}, {"t": seconds, "v": [most]}],
    }
    return {"duration": seconds, "loop": False, "tracks": [track, *muted_springs(rig, 0)], **muted}


def _range(clip: Clip) -> Range:
    middle, ends, is_torn = len(clip.played) // 2, [], False
    for way in (-1, 1):
        steps = 0
        while steps < middle:
            frame = middle + way * (steps + 1)
            is_open = opens_in(clip, frame)
            is_torn |= is_open
            if is_open or folds_in(clip, frame):
                break
            steps += 1
        ends.append(way * steps * _STEP)
    return Range(ends[0], ends[1], is_torn)
