"""M09: physics that rings on after everything that drives it has stopped."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bonesmith.engine.layout import CONSTRAINT_FIELDS, Step
from bonesmith.engine.take import Take
from bonesmith.geometry.arrays import Floats, lengths
from bonesmith.judge.lint.causes import spring_cause
from bonesmith.judge.lint.clip import FPS, Clip
from bonesmith.judge.lint.codes import M09_NEVER_SETTLES
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.sighting import Sighting, Skip, points_of, slots_named, units

PATIENCE = 5.0
"""Seconds for which the last pose is held before a spring is judged."""
STILL = 0.002
"""Of the figure's size: a swing narrower than this is rest."""
_WATCHED = 1.5  # seconds; a swing of the slowest spring worth having
_MOST = 3
_SETTINGS = [CONSTRAINT_FIELDS["physics"].index(each) for each in ("damping", "strength")]


class Swing(NamedTuple):
    """A physics constraint's bone swings through `width` units against its parent."""

    constraint: int
    width: float
    damping: float
    strength: float


def swings(clip: Clip, after: float) -> list[Swing]:
    """Each spring, in the order of their bones, so many seconds after the animation has played once."""
    model = clip.model
    held = Take(clip.animation, FPS, round(_WATCHED * FPS))
    frames = Frames(clip.rig.poser, held, skip=math.ceil((clip.duration + after) * FPS))
    first = len(model.bones) + len(model.slots)
    found = [
        Swing(at, _width(clip, frames, each.source), *frames.values[-1, first + at, _SETTINGS].tolist())
        for at, each in enumerate(model.constraints)
        if each.kind == Step.PHYSICS
    ]
    return sorted(found, key=lambda each: model.constraints[each.constraint].source)


def look(clip: Clip) -> Iterator[Sighting]:
    model = clip.model
    if not model.spring_count:
        raise Skip("the rig has no physics")
    # With no strength it is no spring but a particle, such as rain, and is meant to fall for ever.
    ringing = [
        each for each in swings(clip, PATIENCE) if each.width > STILL * clip.size and each.strength > 0
    ]
    bones = {model.constraints[each.constraint].source for each in ringing}
    # A spring that hangs from a ringing one is only being shaken.
    causes = [
        each
        for each in ringing
        if not bones & set(clip.rig.lineage(model.constraints[each.constraint].source)[1:])
    ]
    for swing in sorted(causes, key=lambda each: (-each.damping, -each.width))[:_MOST]:
        if (seen := sighting(clip, swing, PATIENCE)).slots:
            yield seen


def sighting(clip: Clip, swing: Swing, after: float) -> Sighting:
    cause = spring_cause(clip.rig, swing.constraint)
    bone = clip.model.constraints[swing.constraint].source
    slots = _slots_on(clip, bone)
    return Sighting(
        code=M09_NEVER_SETTLES,
        animation=clip.animation,
        time=clip.duration + after,
        frame=len(clip.played) - 1,
        slots=tuple(slots),
        bone=cause.bone,
        message=(
            f"{clip.when(clip.duration + after)}: {after:g} s after the last key, {cause.label} still swings "
            f"{slots_named(slots) if slots else 'its tip'} through {units(swing.width, clip.size)}"
        ),
        at=cause.at,
        fix=(
            f"lower its `damping` from {swing.damping:.3g} (1 loses no energy; 0.85 is "
            "usual), or raise `strength`"
        ),
        found=round(swing.width, 2),
        marks=points_of(clip.played.origins[-1, bone]),
    )


def _width(clip: Clip, frames: Frames, bone: int) -> float:
    world = frames.world[:, bone]
    length = clip.model.bones[bone].length
    tip: Floats = frames.in_parent(bone, world[:, 4:] + world[:, :2] * length)
    parent = clip.model.bones[bone].parent
    scale = float(lengths(frames.world[-1, parent, :2])) if parent >= 0 else 1.0
    return float(np.nan_to_num(lengths(np.ptp(tip, axis=0)) * scale))


def _slots_on(clip: Clip, bone: int) -> list[str]:
    rig = clip.rig
    slots = [
        slot
        for slot, attachment, _ in clip.played.shown(clip.played.visible)
        if any(bone in rig.lineage(each) for each in rig.model.bones_of(slot, attachment))
    ]
    return [clip.model.slots[slot].name for slot in dict.fromkeys(slots)]
