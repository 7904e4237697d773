"""Whether an animation is meant to repeat."""

from bonesmith.engine.take import ends_meet
from bonesmith.judge.lint.rig import Rig


def is_cycle(rig: Rig, animation: str) -> bool:
    stated = rig.meta.animations.get(animation) if rig.meta else None
    if stated is not None and stated.loop is not None:
        return stated.loop
    return ends_meet(rig.keyed, animation)
