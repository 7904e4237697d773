"""What holds each bone up: its parent, or for a foot on an IK target, the leg that follows it."""

import math

from bonesmith.engine.layout import Step
from bonesmith.judge.lint.rig import Rig

# Of the figure's size: a target that is further than this from the tip of its limb is only being aimed at.
_AT_THE_TIP = 0.04


def held_by(rig: Rig, bone: int) -> list[int]:
    """The bone, then each that holds it up."""
    return _line(rig.remembered(_holders), bone)


def _holders(rig: Rig) -> list[int]:
    model = rig.model
    holders = [bone.parent for bone in model.bones]
    for at, each in enumerate(model.constraints):
        if each.kind == Step.IK and each.bone_count == 2:
            last = model.moved_by(at)[-1]
            world = rig.setup.world[0, last]
            miss = math.dist(
                world[4:] + world[:2] * model.bones[last].length, rig.setup.origins[0, each.source]
            )
            if miss <= _AT_THE_TIP * rig.size and each.source not in _line(holders, last):
                holders[each.source] = last
    return holders


def _line(holders: list[int], bone: int) -> list[int]:
    line = [bone]
    while holders[line[-1]] >= 0:
        line.append(holders[line[-1]])
    return line
