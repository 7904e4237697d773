"""A sprite's rig: which pixels are which limb. The `.rig` file is read in `rig_file`."""

from enum import IntEnum

from msgspec import Struct


class Role(IntEnum):
    """What a motion does with a part. `CARRIED` parts only follow their parent."""

    CARRIED = 0
    HEAD = 1
    TORSO = 2
    ARM_BACK = 3
    ARM_FRONT = 4
    LEG_BACK = 5
    LEG_FRONT = 6
    ARM_BACK_LOWER = 7
    ARM_FRONT_LOWER = 8
    LEG_BACK_LOWER = 9
    LEG_FRONT_LOWER = 10

    @property
    def prefix(self) -> str:
        return self.name.lower()


UPPER_OF = {role: Role[role.name.removesuffix("_LOWER")] for role in Role if role.name.endswith("_LOWER")}
# Longest first: "leg_front_lower" also starts with "leg_front", and a shin is not a thigh.
_BY_PREFIX = sorted((role for role in Role if role), key=lambda role: -len(role.prefix))


def role_of(name: str) -> Role:
    return next((role for role in _BY_PREFIX if name.lower().startswith(role.prefix)), Role.CARRIED)


class Part(Struct, frozen=True):
    """A box of sprite pixels: columns `x` and rows `y`, both ends included.

    It turns about the centre of the pixel `pivot`. A higher `z` is drawn later. Boxes with the same role
    and pivot are one rigid part. `line` is where the file declares it.
    """

    name: str
    x: tuple[int, int]
    y: tuple[int, int]
    pivot: tuple[int, int]
    z: int = 0
    parent: str | None = None
    line: int | None = None

    @property
    def role(self) -> Role:
        return role_of(self.name)


class PartRig(Struct, frozen=True):
    """Parts in the file's order. Every parent exists, and there is no cycle."""

    parts: tuple[Part, ...]
    file: str | None = None
