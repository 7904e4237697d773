"""The family of walks that the search moves through.

A controller maps the sine and cosine of the phase to each role's angle and offset, so its cycle closes by
construction. It is sampled to a table, and only the table is kept.
"""

import math
from typing import NamedTuple

import numpy as np

from bonesmith.author.evolve.feet import Feet, Floats
from bonesmith.author.sprite.kinds import ROLE_LIMITS
from bonesmith.formats.sprites.motion import ANGLE, DX, DY, UNIT, Motion
from bonesmith.formats.sprites.parts import Role

# Each gene's least and most. Angles and phases are in radians. At phase 0 the front thigh swings forward
# past the other, and a later phase is a delay.
GENES = {
    "thigh": (0.05, 0.75),
    "thigh_centre": (-0.3, 0.15),
    "thigh_twice_sin": (-0.12, 0.12),
    "thigh_twice_cos": (-0.12, 0.12),
    "gather": (0.0, 1.0),  # The share of a drawn stance's splay that is taken out.
    "profile": (
        0.0,
        0.8,
    ),  # The share of the gap between the hips that is closed, as if seen more from the side.
    "knee": (0.0, 1.4),
    "knee_phase": (-1.8, 1.2),
    "knee_width": (-0.4, 0.8),  # At 0 the knee is bent for half of the cycle.
    "knee_rest": (0.0, 0.2),
    "knee_give": (0.0, 0.3),  # A second bend, as the leg takes the weight.
    "hitch": (0.0, 1.0),  # How far a leg is drawn up into the hip as it swings, as a share of the most.
    "slide": (0.0, 1.0),  # How far a short leg slides to and fro, likewise.
    "arm": (0.0, 0.65),
    "arm_phase": (-1.0, 1.2),
    "arm_centre": (-0.12, 0.12),
    "elbow": (0.0, 0.7),
    "elbow_phase": (-0.4, 1.0),
    "elbow_rest": (0.0, 0.25),
    "lean": (-0.15, 0.15),
    "sway_sin": (-0.04, 0.04),
    "sway_cos": (-0.04, 0.04),
    "bounce": (0.0, 2.0),  # At 1 the body rises and falls just enough to keep a foot on the ground.
}
# A leg that is this share of the figure takes a whole step by turning alone.
_LONG_LEG = 0.3


class _Side(NamedTuple):
    thigh: Role
    shin: Role
    arm: Role
    forearm: Role
    sign: int  # Half a cycle later, the sine and cosine both change sign.


_SIDES = (
    _Side(Role.LEG_FRONT, Role.LEG_FRONT_LOWER, Role.ARM_FRONT, Role.ARM_FRONT_LOWER, 1),
    _Side(Role.LEG_BACK, Role.LEG_BACK_LOWER, Role.ARM_BACK, Role.ARM_BACK_LOWER, -1),
)


class Controller:
    """Turns a genome, one unbounded number for each of `GENES`, into a walk for one figure."""

    def __init__(self, feet: Feet, frames: int, fps: int) -> None:
        self._feet, self._fps = feet, fps
        self._legs = {leg.role: leg for leg in feet.legs}
        self._pelvis = sum(leg.hip.real for leg in feet.legs) / max(len(feet.legs), 1)
        # The first frame has the front foot forward, as the canned walk has, so the two play in step.
        phase = 2 * np.pi * (np.arange(frames) / frames + 0.25)
        self._sin, self._cos = np.sin(phase), np.cos(phase)

    def motion(self, genome: Floats) -> Motion:
        genes = {
            name: least + (most - least) * (1 + math.tanh(value)) / 2
            for (name, (least, most)), value in zip(GENES.items(), genome, strict=True)
        }
        table = np.zeros((len(self._sin), len(Role), 3))
        for side in _SIDES:
            self._limbs(table, side, genes)
        twice = 2 * self._sin * self._cos, self._cos**2 - self._sin**2
        torso = genes["lean"] + genes["sway_sin"] * twice[0] + genes["sway_cos"] * twice[1]
        table[:, Role.TORSO, ANGLE] = torso
        roles = np.rint(table * UNIT).astype(np.int32)
        for role, (least, most) in ROLE_LIMITS.items():
            roles[:, role, ANGLE] = roles[:, role, ANGLE].clip(least, most)
        # The head stays level, and so is copied exactly: a face is the worst thing to resample.
        roles[:, Role.HEAD, ANGLE] = -roles[:, Role.TORSO, ANGLE]
        motion = Motion("walk", roles, np.zeros((len(roles), 3), np.int32), self._fps, True)
        roles[:, Role.CARRIED, DY] = self._drop(motion, genes["bounce"])
        return motion

    def _limbs(self, table: Floats, side: _Side, genes: dict[str, float]) -> None:
        sin, cos = side.sign * self._sin, side.sign * self._cos

        def pulse(delay: float, width: float = 0.0) -> Floats:
            """Peaks at 1. Its negative half is dropped, not mirrored: a joint bends one way."""
            wave = cos * math.cos(delay) + sin * math.sin(delay)
            return np.asarray(np.maximum(wave + width, 0) / (1 + width))

        leg = self._legs.get(side.thigh)
        angles = table[:, :, ANGLE]
        angles[:, side.thigh] = (
            genes["thigh_centre"]
            + (genes["gather"] * leg.splay if leg else 0)
            - genes["thigh"] * sin
            + genes["thigh_twice_sin"] * 2 * sin * cos
            + genes["thigh_twice_cos"] * (cos**2 - sin**2)
        )
        swing = pulse(genes["knee_phase"], genes["knee_width"])
        give = pulse(0.75 * math.pi, -0.5)
        angles[:, side.shin] = genes["knee_rest"] + genes["knee"] * swing + genes["knee_give"] * give
        if leg:
            length, height = self._feet.leg_length, self._feet.height
            inward = genes["profile"] * min(max(self._pelvis - leg.hip.real, -length / 4), length / 4)
            slide = genes["slide"] * length * max(1 - leg.length / (_LONG_LEG * height), 0) * 0.7
            hitch = genes["hitch"] * max(length * (0.12 if leg.has_knee else 0.3), 1.4)
            table[:, side.thigh, DX] = np.rint(round(inward) + slide * sin) / height
            table[:, side.thigh, DY] = -np.rint(hitch * pulse(0)) / height
        late = genes["arm_phase"]
        angles[:, side.arm] = genes["arm_centre"] + genes["arm"] * (
            sin * math.cos(late) - cos * math.sin(late)
        )
        # The elbow bends most as the arm reaches forward, three quarters of the way round.
        bend = pulse(late + genes["elbow_phase"] - math.pi / 2, 0.5)
        angles[:, side.forearm] = -genes["elbow_rest"] - genes["elbow"] * bend

    def _drop(self, motion: Motion, bounce: float) -> Floats:
        """The body's offset in each frame, in a table's units. Solving it leaves the search the style."""
        gap = self._feet.track(motion)[1].min(axis=0)
        drop = np.rint(gap.max() + bounce * (gap - gap.max()))
        return np.asarray(np.rint(drop / self._feet.height * UNIT))
