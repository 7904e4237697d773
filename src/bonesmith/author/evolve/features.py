"""A motion as eleven numbers that a person can name, so that a fitted taste reads back in plain words."""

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
    "antiphase": "how far each arm trails its leg, in half cycles: at 1 it is exactly opposite",
    "elbow_amp": "how far the elbows bend, in radians",
    "head_amp": "how far the head nods each way, in radians",
    "sway": "how far the torso rocks each way, in radians",
    "surge": "how far the body shifts to and fro, in heights",
    "snap": "the largest turn of any joint between two frames, in radians",
}
FEATURES = tuple(MEANINGS)
# Those that styles vary. The rest follow them, so choices cannot tell their weights apart.
TASTE_AXES = FEATURES[:6]

_SIDES = ((Role.ARM_FRONT, Role.LEG_FRONT), (Role.ARM_BACK, Role.LEG_BACK))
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
    """A phase and not a correlation, which could not tell arms that are early from arms that are late.

    It wraps at 1.75, far from arms that swing with their legs (0) and against them (1). Still limbs give 1.
    """
    turns = np.exp(2j * np.pi * np.arange(len(angles)) / len(angles))
    waves = ((angles - angles.mean(axis=0)) * turns[:, None]).sum(axis=0)
    delay = sum(waves[arm] * waves[leg].conjugate() for arm, leg in _SIDES)
    return float((np.angle(delay) / np.pi + 0.25) % 2 - 0.25) if abs(delay) > 1e-9 else 1.0
