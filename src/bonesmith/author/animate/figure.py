"""A rig as a preset sees it: its limbs' lengths, the shape of its soles, and which way it faces.

A point is a complex number, x + iy, in world units with y up. Angles are degrees.
"""

import cmath
import math
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from bonesmith.author.bonemap import BoneMap
from bonesmith.author.parts.naming import role_named
from bonesmith.engine.layout import BLOCK, CONSTRAINT_FIELDS, Step
from bonesmith.formats.roles import ARM, LEG
from bonesmith.formats.spine.document import INHERIT_MODES
from bonesmith.geometry.arrays import Floats, Points
from bonesmith.judge.lint.feet.anatomy import leaders
from bonesmith.judge.lint.rig import Rig
from bonesmith.judge.lint.seams.stencils import alpha_at

DETACHED = [INHERIT_MODES.index(each) for each in ("onlyTranslation", "noRotationOrReflection")]
"""The modes in which a bone does not turn with its parent."""
# A leg that is drawn further than this from upright takes its foot along when it stands.
_SPLAYED = 45
# A knee that is drawn bent backward by more than this is a bird's.
_BIRDLIKE = 25
# Shoulders this far apart, in arm lengths, are seen more from the front than from the side.
_WIDE = 0.5
_LONG_FOOT = 0.5  # legs
_PITCHES = np.linspace(-180, 180, 361)


class Limb:
    """`upper` and `lower` run from each joint to the next.

    `out` is -1 on the picture's left and 1 on its right.
    """

    def __init__(self, rig: Rig, side: str, bones: list[int], middle: float) -> None:
        self.rig, self.side, self.bones = rig, side, bones
        self.root, knee, self.end = (complex(*rig.setup.origins[0, each]) for each in bones)
        self.upper, self.lower = knee - self.root, self.end - knee
        self.length = abs(self.upper) + abs(self.lower)
        self.out = 1 if (self.root.real, side[0] == "l") > (middle, False) else -1

    @property
    def hang(self) -> float:
        """The upper bone's angle from straight down, anticlockwise."""
        return math.degrees(cmath.phase(self.upper * 1j))

    @property
    def bend(self) -> float:
        """The lower bone's angle from the upper one, anticlockwise."""
        return math.degrees(cmath.phase(self.lower / self.upper)) if self.upper else 0.0

    @cached_property
    def ik(self) -> int | None:
        """The IK constraint that poses it, if one is in force."""
        model = self.rig.model
        for at, each in enumerate(model.constraints):
            if (
                each.kind == Step.IK
                and model.moved_by(at) == self.bones[:2]
                and self.ik_setting(at, "mix") > 0
            ):
                return at
        return None

    def ik_setting(self, constraint: int, name: str) -> float:
        model = self.rig.model
        return model.setup[
            (len(model.bones) + len(model.slots) + constraint) * BLOCK + CONSTRAINT_FIELDS["ik"].index(name)
        ]

    @cached_property
    def slots(self) -> list[int]:
        """Those whose art it moves."""
        rig = self.rig
        return [
            slot
            for slot, attachment, _ in rig.setup.shown()
            if any(self.bones[0] in rig.lineage(bone) for bone in rig.model.bones_of(slot, attachment))
        ]


class Leg(Limb):
    """`sole` is the foot's paint about its ankle.

    `floor` is where it stands, and `neutral` its pitch then.
    """

    def __init__(self, rig: Rig, side: str, bones: list[int], middle: float) -> None:
        super().__init__(rig, side, bones, middle)
        self.sole = self._paint() - self.end
        self.floor = self.end.imag + float(self.sole.imag.min())
        splay = math.degrees(cmath.phase((self.end - self.root) * 1j))
        self.neutral = -splay if abs(splay) > _SPLAYED else 0.0
        self._heights = -(np.exp(1j * np.radians(_PITCHES + self.neutral))[:, None] * self.sole).imag.min(
            axis=1
        )
        # Rolling without slipping, the ankle moves by its own height for each radian.
        rolled = -np.cumsum(np.radians(1) * (self._heights + np.roll(self._heights, 1)) / 2)
        self._rolls = rolled - rolled[len(rolled) // 2]

    @property
    def roll(self) -> float:
        """The share of a usual angle that the foot rolls through. A long one rolls less."""
        return float(min(1, _LONG_FOOT * self.length / max(np.ptp(self.sole.real), 1e-9)) ** 0.7)

    def ankle(self, x: Floats, lift: Floats, pitch: Floats) -> Points:
        """For a foot that lay flat with its ankle at `x`, rolled anticlockwise by `pitch`, and lifted."""
        return np.asarray(
            x
            + np.interp(pitch, _PITCHES, self._rolls)
            + 1j * (self.floor + lift + np.interp(pitch, _PITCHES, self._heights))
        )

    def control(self, ik: int, legs: Iterable["Leg"]) -> tuple[int, bool]:
        """The topmost bone that moves the target of `ik` and that of no other of `legs`, and whether a
        constraint makes the foot turn with it.
        """
        rig, model = self.rig, self.rig.model
        others = [
            model.constraints[each.ik].source for each in legs if each is not self and each.ik is not None
        ]
        shared = {bone for each in (self.bones[0], *others) for bone in rig.lineage(each)}
        target = model.constraints[ik].source
        control = [target, *(each for each in rig.lineage(target) if each not in shared)][-1]
        sources = [
            each.source
            for at, each in enumerate(model.constraints)
            if each.kind in (Step.IK, Step.TRANSFORM) and self.bones[2] in model.moved_by(at)
        ]
        return control, any(control in rig.lineage(each) for each in sources)

    def _paint(self) -> Points:
        rig = self.rig
        own = [at for at in range(len(rig.model.bones)) if self.bones[2] in rig.lineage(at)]
        found = [np.array([[self.end.real, self.end.imag]])]
        for slot, attachment, _ in rig.setup.shown():
            if set(rig.model.bones_of(slot, attachment)) & {*own, self.bones[1]}:
                surface = rig.surface(slot, attachment)
                specks, bones = surface.specks(rig.setup.points(slot, attachment)[0]), leaders(surface)
                is_low = (bones == self.bones[1]) & (
                    ((specks @ (1, 1j) - self.end) / (self.lower or 1)).real > 0
                )
                found.append(specks[np.isin(bones, own) | is_low])
        return np.asarray(np.concatenate(found) @ (1, 1j))


class Figure:
    """`forward` is 1 if it goes right and -1 if left, even when it `is_frontal`. `unit` is a leg's length."""

    def __init__(self, rig: Rig, bones: BoneMap, facing: str | None) -> None:
        self.rig, self.bones = rig, bones
        self.arms = self._limbs(Limb, ARM)
        self.legs: list[Leg] = [each for each in self._limbs(Leg, LEG) if isinstance(each, Leg)]
        self.unit = (
            float(np.mean([each.length for each in self.legs])) if self.legs else 0.45 * (rig.size or 100)
        )
        toes = [float(each.sole.real.min() + each.sole.real.max()) / 2 / self.unit for each in self.legs]
        pointing = (
            ("right" if toes[0] > 0 else "left") if toes and min(toes) * max(toes) > 0.02**2 else "front"
        )
        facing = facing or pointing
        self.is_frontal = facing == "front"
        self.forward = -1 if (pointing if self.is_frontal else facing) == "left" else 1
        pair = [each for each in self.arms if len(each.side) == 1]
        self.spread = abs((pair[0].root - pair[1].root).real) / pair[0].length if len(pair) == 2 else 0.0

    @property
    def is_wide(self) -> bool:
        """Whether its arms rise sideways, rather than forward."""
        return self.is_frontal or self.spread >= _WIDE

    def knee(self, leg: Leg, *, is_going: bool) -> int:
        """1 if its shin turns anticlockwise from its thigh, else -1."""
        if self.is_frontal and not is_going:
            return -leg.out
        return self.forward if leg.bend * self.forward > _BIRDLIKE and not self.is_frontal else -self.forward

    def resting(self, arm: Limb) -> float:
        """The angle at which an arm hangs: as drawn, unless it is held out as in a T-pose."""
        if len(self.arms) > 2 or abs(arm.hang) < 30:
            return arm.hang
        if not self.is_wide:
            return 0.0
        return arm.out * (abs(arm.hang) * 0.8 if abs(arm.hang) < 70 else 22)

    def waving_arm(self, side: str | None) -> Limb:
        """The one that is asked for; else one with an empty hand that is in the clear when it is raised."""
        rig = self.rig

        def merit(arm: Limb) -> tuple[bool, bool, float, bool, int]:
            is_free = not any(role_named(rig.model.slots[slot].name) == "prop" for slot in arm.slots)
            out = arm.out if self.is_wide else self.forward
            hand = (
                arm.root + out * abs(arm.upper) + abs(arm.lower) * np.linspace(0.8, 1.4, 4) * (0.4 * out + 1j)
            )
            others = set(range(len(rig.model.slots))) - set(arm.slots)
            cover = (
                alpha_at(rig, rig.setup, 0, others, np.column_stack([hand.real, hand.imag])).mean()
                if rig.size
                else 0
            )
            height = arm.root.imag * (len(self.arms) > 2)
            return (
                arm.side[0] == side,
                is_free,
                height,
                bool(cover < 64 or not self.is_wide),
                max(arm.slots, default=0),
            )

        return max(self.arms, key=merit)

    def _limbs(self, kind: type[Limb], names: tuple[str, ...]) -> list[Limb]:
        sides = sorted(name.rpartition("_")[2] for name in self.bones if name.startswith(f"{names[0]}_"))
        chains = {side: [self.bones[f"{name}_{side}"] for name in names] for side in sides[::-1]}
        middle = float(np.mean([self.rig.setup.origins[0, each[0], 0] for each in chains.values()] or [0]))
        limbs = [kind(self.rig, side, chain, middle) for side, chain in chains.items()]
        return [each for each in limbs if min(abs(each.upper), abs(each.lower)) > 1e-6]
