"""How a rig stands at setup, and the order in which its legs should step."""

import cmath

from msgspec.structs import replace

from bonesmith.engine.layout import BoneField, Cascade
from bonesmith.engine.model import Model
from bonesmith.engine.pose.poser import Poser


def lineage(model: Model, bone: int) -> list[int]:
    """A bone, then its ancestors. Empty for -1."""
    line = []
    while bone >= 0:
        line.append(bone)
        bone = model.bones[bone].parent
    return line


class Stance:
    """The setup pose before constraints. Points are complex, and bone -1 is the skeleton itself."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.up = -1.0 if model.setup[BoneField.INHERIT] >= Cascade.WHOLE else 1.0
        bones = [replace(each, skin_only=False) for each in model.bones]
        still = replace(model, bones=bones, constraints=[], animations=[], channels=[])
        poses = next(Poser(still).at(None, [0.0]))
        self._worlds = [*(poses.bone(0, at) for at in range(len(bones))), (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)]

    def origin(self, bone: int) -> complex:
        return complex(*self._worlds[bone][4:])

    def heading(self, bone: int) -> complex:
        """Its x axis."""
        a, _, c, *_ = self._worlds[bone]
        return complex(a, c)

    def handedness(self, bone: int) -> float:
        """-1 if it is mirrored, else 1."""
        a, b, c, d, *_ = self._worlds[bone]
        return -1.0 if a * d < b * c else 1.0

    def within(self, bone: int, direction: complex) -> complex:
        """A direction in a bone's own axes."""
        a, b, c, d, *_ = self._worlds[bone]
        x, y = direction.real, direction.imag
        return complex(d * x - b * y, a * y - c * x) / (a * d - b * c or 1)


def phases(
    stance: Stance, legs: list[tuple[int, int]], groups: list[int | None], from_above: bool
) -> list[float]:
    """When each leg, given as its first bone and its foot, lifts: a fraction of the cycle.

    Neighbours round the body alternate, which gives a walk on two legs, a trot on four and tripods
    on six. An odd number go one at a time. Given groups take even turns, in ascending order.
    """
    count = len(legs)
    ring = _ring_from_above(stance, legs) if from_above else _ring_from_side(stance, legs)
    chosen = {leg: at * (count // 2) % count if count % 2 else at % 2 for at, leg in enumerate(ring)}
    numbers = [chosen[leg] if group is None else group for leg, group in enumerate(groups)]
    turns = sorted(set(numbers))
    return [turns.index(each) / len(turns) for each in numbers]


def _ring_from_above(stance: Stance, legs: list[tuple[int, int]]) -> list[int]:
    feet = [stance.origin(foot) for _, foot in legs]
    middle = sum(feet) / len(feet)
    return sorted(range(len(legs)), key=lambda leg: cmath.phase(feet[leg] - middle))


def _ring_from_side(stance: Stance, legs: list[tuple[int, int]]) -> list[int]:
    """Along the far side and back along the near. Of each pair, the far leg is the one drawn first."""
    model = stance.model

    def depth(leg: int) -> tuple[int, int]:
        drawn = (at for at, slot in enumerate(model.slots) if legs[leg][0] in lineage(model, slot.bone))
        return next(drawn, 0), leg

    along = sorted(range(len(legs)), key=lambda leg: stance.origin(legs[leg][0]).real)
    pairs = [sorted(along[at : at + 2], key=depth) for at in range(0, len(along), 2)]
    return [pair[0] for pair in pairs] + [leg for pair in reversed(pairs) for leg in pair[1:]]
