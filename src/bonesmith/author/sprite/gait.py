"""Fits a walk's table to one figure: the length and stance of its legs, and what its arms hold."""

import dataclasses
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bonesmith.author.sprite.bones import Bone
from bonesmith.author.sprite.posing import Poser, owners
from bonesmith.formats.sprites.motion import ANGLE, DX, DY, UNIT, Motion
from bonesmith.formats.sprites.parts import UPPER_OF, Role

_SHIN = {Role.LEG_FRONT: Role.LEG_FRONT_LOWER, Role.LEG_BACK: Role.LEG_BACK_LOWER}
_FOREARM = {Role.ARM_FRONT: Role.ARM_FRONT_LOWER, Role.ARM_BACK: Role.ARM_BACK_LOWER}
# A full swing tears an arm that is held out, and flails a rifle or a staff, so it is divided by this.
_LADEN_DIVISOR = 4
# As much as a thigh can add to the walk's keys and stay within its limits.
_MOST_BIAS = 1800
# In mid-swing a foot clears the ground by the leg's length over this, and by a pixel at least.
_LIFT_DIVISOR = 10


class _Leg(NamedTuple):
    """In sprite pixels: the columns of the hip and of the middle of the foot, and the rows between them."""

    hip: int
    foot: Fraction
    length: int


def fitted_walk(walk: Motion, poser: Poser) -> Motion:
    """`walk` stands on its front leg for the first half of the cycle."""
    walk = dataclasses.replace(walk, roles=walk.roles.copy())
    owner = owners(poser.sprite, poser.rig)
    for arm, forearm in _FOREARM.items():
        if not _hangs(poser, owner, arm):
            walk.roles[:, [arm, forearm], ANGLE] //= _LADEN_DIVISOR
    legs = {role: leg for role in _SHIN if (leg := _measure(poser, owner, role))}
    if len(legs) < len(_SHIN):
        return poser.planted(walk)
    _close_stance(walk, poser, legs)
    _tread(walk, poser, legs)
    return walk


def _hangs(poser: Poser, owner: NDArray[np.int16], arm: Role) -> bool:
    """Whether an arm, with all that it carries, reaches mostly downwards from its shoulder."""
    chain: dict[int, Bone] = {}
    for at, bone in enumerate(poser.bones):
        if bone.role in (arm, _FOREARM[arm]) or bone.parent in chain:
            chain[at] = bone
    ys, xs = np.nonzero(np.isin(owner, [index for bone in chain.values() for index in bone.parts]))
    if not ys.size:
        return True
    x, y = chain[min(chain)].pivot
    return bool(max(np.abs(xs - x).max(), y - ys.min()) * 3 <= (ys.max() - y) * 2)


def _measure(poser: Poser, owner: NDArray[np.int16], role: Role) -> _Leg | None:
    parts = poser.rig.parts
    hip = next((part.pivot for part in parts if part.role == role), None)
    boxes = [index for index, part in enumerate(parts) if UPPER_OF.get(part.role, part.role) == role]
    ys, xs = np.nonzero(np.isin(owner, boxes))
    if hip is None or not ys.size or ys.max() <= hip[1]:
        return None
    length = int(ys.max()) - hip[1]
    foot = xs[ys >= ys.max() - length // 4]
    return _Leg(hip[0], Fraction(int(foot.sum()), foot.size), length)


def _close_stance(walk: Motion, poser: Poser, legs: dict[Role, _Leg]) -> None:
    """Brings legs that were drawn apart under the body. Otherwise every other step is a short one: a limp.

    The hips move a third of the way to the middle and the legs turn, until the feet are a quarter as far
    apart as they were drawn. That quarter is the depth of a three-quarter view.
    """
    hips = Fraction(sum(leg.hip for leg in legs.values()), 2)
    feet = sum((leg.foot for leg in legs.values()), Fraction()) / 2
    for role, leg in legs.items():
        shift = round((hips - leg.hip) / 3)
        turn = round(((leg.foot - feet) * 3 / 4 + shift) * UNIT / leg.length)
        walk.roles[:, role, DX] = shift * UNIT // poser.height
        walk.roles[:, role, ANGLE] += min(max(turn, -_MOST_BIAS), _MOST_BIAS)


def _tread(walk: Motion, poser: Poser, legs: dict[Role, _Leg]) -> None:
    """Rests the body on the standing leg, and draws the other up into the hip until its toe clears.

    Resting on whichever foot is lowest would have the figure pole-vault over its swinging toe.
    """
    walk.roles[:, Role.CARRIED, DY] = 0
    gaps = {role: gap for role in legs if (gap := poser.clearance(walk, (role, _SHIN[role]))) is not None}
    count = walk.frames
    # The front leg's step, then the back one's; and how far through it each frame is, in 1/count.
    step, phase = np.divmod(2 * np.arange(count), count)
    drop = np.where(step == 0, gaps[Role.LEG_FRONT], gaps[Role.LEG_BACK])
    if count % 2 == 0:
        # Two steps of unequal bob read as a limp, so both take the lower.
        drop = np.maximum(drop, np.roll(drop, count // 2))
    walk.roles[:, Role.CARRIED, DY] = poser.offset(drop)
    for standing, role in enumerate(_SHIN):
        peak = max(1, legs[role].length // _LIFT_DIVISOR)
        wanted = (4 * peak * phase * (count - phase) + count**2 // 2) // count**2
        lift = np.maximum(np.where(step == standing, 0, wanted) + drop - gaps[role], 0)
        walk.roles[:, role, DY] = -poser.offset(lift)
