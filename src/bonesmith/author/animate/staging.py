"""From a performance to the value of each channel of each bone, however the rig's limbs are driven."""

import cmath
from typing import Any

import numpy as np

from bonesmith.author.animate.figure import DETACHED, Figure, Leg, Limb
from bonesmith.author.animate.performance import STILL, ArmMove, Path, Performance, Step
from bonesmith.engine.layout import BoneField
from bonesmith.formats.roles import TRUNK
from bonesmith.geometry.angles import whole_turns
from bonesmith.geometry.arrays import Floats, Points
from bonesmith.geometry.limb import reach

Channels = dict[tuple[int, str], Floats]

# Of its length. Near full stretch a knee moves without limit for the least move of the hip.
_LONGEST_WALKING, _LONGEST_STANDING = 0.985, 0.994


class Stager:
    """`sizes` scale the "trunk", the "arms" and the "ankles", and `ranges` limit each bone's turn."""

    def __init__(
        self, figure: Figure, sizes: dict[str, float], ranges: dict[str, tuple[float, float]]
    ) -> None:
        self._figure, self._rig, self._sizes, self._ranges = figure, figure.rig, sizes, ranges
        self._turns: dict[int, Floats] = {}
        self._shifts: dict[int, Points] = {}
        self.channels: Channels = {}
        self.ik: list[dict[str, Any]] = []

    def stage(self, show: Performance) -> None:
        figure = self._figure
        for name in TRUNK:
            if (bone := figure.bones.get(name)) is not None:
                self._turn_to(bone, show.turns[name] * self._sizes.get("trunk", 1), is_limited=True)
        steps = {
            leg: each._replace(pitch=each.pitch * self._sizes.get("ankles", 1))
            for leg, each in show.feet.items()
        }
        paths = [
            each + 1j * self._settling(each, steps, show.is_going) for each in (show.hip, *show.other_hips)
        ]
        self._shift(figure.bones["hip"], max(paths, key=lambda each: each.imag.mean()))
        for leg, step in steps.items():
            self._step(leg, step, figure.knee(leg, is_going=show.is_going))
        for arm, move in show.arms.items():
            self._reach(arm, move)
        if show.breath is not None and (chest := figure.bones.get("chest")) is not None:
            self.channels[chest, "scalex"], self.channels[chest, "scaley"] = (
                show.breath,
                1 + (show.breath - 1) * 0.7,
            )

    def _settling(self, hip: Path, steps: dict[Leg, Step], is_going: bool) -> float:
        """The height at which the legs just reach. A figure that stands is not raised above its drawing."""
        rooms = []
        for leg, step in steps.items():
            offset = self._placed(leg.bones[0], leg.root) + hip - leg.ankle(step.x, step.lift, step.pitch)
            longest = leg.length * (_LONGEST_WALKING if is_going else _LONGEST_STANDING)
            rooms.append(float((np.sqrt(np.maximum(longest**2 - offset.real**2, 0)) - offset.imag).min()))
        may_rise = is_going or any(each.neutral for each in steps)
        return min(rooms, default=0.0) if may_rise else min([*rooms, 0.0])

    def _step(self, leg: Leg, step: Step, bend: int) -> None:
        ankle, pitch = leg.ankle(step.x, step.lift, step.pitch), step.pitch + leg.neutral
        root = self._placed(leg.bones[0], leg.root)
        solved = np.array(
            [reach(complex(each), abs(leg.upper), abs(leg.lower), bend) for each in ankle - root]
        ).T
        turns = [
            _near_zero(np.degrees(np.unwrap(each) - cmath.phase(drawn)))
            for each, drawn in zip(solved, (leg.upper, leg.lower), strict=True)
        ]
        for bone, turn in zip(leg.bones, turns, strict=False):
            self._turn_to(bone, turn, is_keyed=leg.ik is None)
        is_foot_led = False
        if leg.ik is not None:
            control, is_foot_led = self._control(leg, leg.ik)
            if is_foot_led:
                self._turn_to(control, pitch)
            target = self._rig.model.constraints[leg.ik].source
            self._shift(
                control, ankle - leg.end + self._origin(target) - self._placed(target, self._origin(target))
            )
            self._key_bend(leg, leg.ik, bend * self._handedness(leg.bones[0]))
        if not is_foot_led:
            self._turn_to(leg.bones[2], pitch)

    def _control(self, leg: Leg, ik: int) -> tuple[int, bool]:
        """The topmost bone that moves this leg's target and no other leg's, and whether it turns the foot
        too.
        """
        control, is_constrained = leg.control(ik, self._figure.legs)
        return control, is_constrained or control in self._rig.lineage(leg.bones[2])

    def _key_bend(self, leg: Leg, ik: int, bend: int) -> None:
        if (leg.ik_setting(ik, "bend") > 0) != (bend > 0):
            key = {
                "t": 0,
                "mix": leg.ik_setting(ik, "mix"),
                "softness": leg.ik_setting(ik, "softness"),
                "bendPositive": bend > 0,
            }
            self.ik.append({"constraint": self._rig.model.constraints[ik].name, "keys": [key]})

    def _reach(self, arm: Limb, move: ArmMove) -> None:
        size = self._sizes.get("arms", 1)
        self._turn_to(
            arm.bones[0],
            size * _near_zero(move.hang - arm.hang) + (1 - size) * self._inherited(arm.bones[0]),
            is_limited=True,
        )
        for bone, turn in zip(arm.bones[1:], (move.bend - arm.bend, move.wrist), strict=True):
            self._turn_to(bone, self._inherited(bone) + size * turn, is_limited=True)
        if arm.ik is not None:
            self.ik.append(
                {"constraint": self._rig.model.constraints[arm.ik].name, "keys": [{"t": 0, "mix": 0}]}
            )

    def _turn_to(self, bone: int, world: Floats, *, is_limited: bool = False, is_keyed: bool = True) -> None:
        """`world` is from its setup angle, its ancestors' turns included."""
        own, hand = world - self._inherited(bone), self._handedness(bone)
        low, high = self._ranges.get(self._rig.model.bones[bone].name, (-np.inf, np.inf))
        if is_limited:
            # Scaled, not clipped, so that it still eases.
            ways = (high, (hand * own).max()), (-low, (-hand * own).max())
            own = own * min((limit / most for limit, most in ways if most > limit >= 0), default=1.0)
        self._turns[bone] = own
        if is_keyed:
            self.channels[bone, "rotate"] = hand * own

    def _shift(self, bone: int, world: Points) -> None:
        parent = self._rig.model.bones[bone].parent
        self._shifts[bone] = world
        local = world * np.exp(-1j * np.radians(self._turned(parent)))
        axes = self._rig.setup.world[0, parent, :4].reshape(2, 2).T if parent >= 0 else np.eye(2)
        x, y = np.linalg.pinv(axes) @ np.array([local.real, local.imag])
        self.channels[bone, "translatex"], self.channels[bone, "translatey"] = x, y

    def _turned(self, bone: int) -> Floats:
        return STILL if bone < 0 else self._inherited(bone) + self._turns.get(bone, 0)

    def _inherited(self, bone: int) -> Floats:
        is_detached = self._rig.setup.values[0, bone, BoneField.INHERIT] in DETACHED
        return STILL if is_detached else self._turned(self._rig.model.bones[bone].parent)

    def _placed(self, bone: int, point: complex) -> Points:
        """Where a point that is fixed to a bone has gone."""
        if bone < 0:
            return point + STILL + 0j
        origin = self._placed(self._rig.model.bones[bone].parent, self._origin(bone)) + self._shifts.get(
            bone, 0
        )
        return np.asarray(origin + (point - self._origin(bone)) * np.exp(1j * np.radians(self._turned(bone))))

    def _origin(self, bone: int) -> complex:
        return complex(*self._rig.setup.origins[0, bone])

    def _handedness(self, bone: int) -> int:
        """-1 if its parent is mirrored, so that a positive key turns it clockwise."""
        parent = self._rig.model.bones[bone].parent
        a, c, b, d = self._rig.setup.world[0, parent, :4] if parent >= 0 else (1, 0, 0, 1)
        return 1 if a * d >= b * c else -1


def _near_zero(degrees: Floats) -> Floats:
    return np.asarray(degrees - whole_turns(degrees.mean()))
