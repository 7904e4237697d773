"""A motion as eleven numbers that a person can name, so that a fitted taste reads back in plain words."""

import math

import numpy as np
from numpy.typing import NDArray

from bonesmith.formats.sprites.motion import ANGLE, DX, DY, UNIT, Motion
from bonesmith.formats.sprites.parts import Role

MEANINGS = {
    "leg_amp": "how far the thighs swing each way, in radians",
    "knee_amp": "how far the knees bend, in radians",
    "arm_amp": "how far the arms swing each way, in radians",
    "bob": "how far the body rises and falls, in heights",
    "lean": "the torso's mean angle, in radians: forward is positive",
    "antiphase": "1 when each limb swings against its twin and each arm against its leg, -1 when with",
    "elbow_amp": "how far the elbows bend, in radians",
    "head_amp": "how far the head nods each way, in radians",
    "sway": "how far the torso rocks each way, in radians",
    "surge": "how far the body shifts to and fro, in heights",
    "snap": "the largest turn of any joint between two frames, in radians",
}
FEATURES = tuple(MEANINGS)
# Those that styles vary. The rest follow them, so choices cannot tell their weights apart.
TASTE_AXES = FEATURES[:6]

_OPPOSED = (
    (Role.LEG_FRONT, Role.LEG_BACK),
    (Role.ARM_FRONT, Role.ARM_BACK),
    (Role.ARM_FRONT, Role.LEG_FRONT),
    (Role.ARM_BACK, Role.LEG_BACK),
)
_DECIMALS = 6  # Finer than a table's unit, and coarse enough to be the same on every machine.


def features(motion: Motion) -> tuple[float, ...]:
    """One value for each of `FEATURES`. They come from the table alone, so they hold for any sprite."""
    roles, whole = motion.roles / UNIT, motion.whole / UNIT
    angles = roles[:, :, ANGLE]
    ranges = np.ptp(angles, axis=0)
    body = whole + roles[:, Role.TORSO]
    body[:, DX:] += roles[:, Role.CARRIED, DX:]
    path = np.concatenate([angles, angles[:1]]) if motion.loop else angles

    def mean_range(*of: Role) -> float:
        return float(ranges[list(of)].mean())

    values = (
        mean_range(Role.LEG_FRONT, Role.LEG_BACK) / 2,
        mean_range(Role.LEG_FRONT_LOWER, Role.LEG_BACK_LOWER),
        mean_range(Role.ARM_FRONT, Role.ARM_BACK) / 2,
        np.ptp(body[:, DY]),
        body[:, ANGLE].mean(),
        _antiphase(angles),
        mean_range(Role.ARM_FRONT_LOWER, Role.ARM_BACK_LOWER),
        mean_range(Role.HEAD) / 2,
        np.ptp(body[:, ANGLE]) / 2,
        np.ptp(body[:, DX]),
        np.abs(np.diff(path, axis=0)).max(initial=0),
    )
    return tuple(round(float(value), _DECIMALS) + 0.0 for value in values)


def _antiphase(angles: NDArray[np.float64]) -> float:
    """Minus the mean correlation of the opposed limbs. A limb that is still has no phase, and is left out."""
    swings = angles - angles.mean(axis=0)
    sizes = [math.hypot(*swing) for swing in swings.T]
    moving = np.ptp(angles, axis=0) > 0
    opposed = [
        -float((swings[:, one] * swings[:, other]).sum()) / (sizes[one] * sizes[other])
        for one, other in _OPPOSED
        if moving[one] and moving[other]
    ]
    return sum(opposed) / len(opposed) if opposed else 0.0
