"""A rig's boxes joined into rigid bones, and where a motion puts them. All of it is integer arithmetic."""

import functools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bonesmith.formats.sprites.motion import ANGLE, DX, UNIT, Motion
from bonesmith.formats.sprites.parts import PartRig, Role

Integers = NDArray[np.int64]

BITS = 16
ONE = 1 << BITS
TURN = 62_832


@dataclass(frozen=True)
class Bone:
    """`parts` are indices into the rig's parts. `parent` is the index of an earlier bone."""

    role: Role
    pivot: tuple[int, int]
    parts: tuple[int, ...]
    parent: int | None


def bones_of(rig: PartRig) -> tuple[Bone, ...]:
    """Parents first. Boxes with one role and pivot are one bone, under the first parent that they name."""
    groups: dict[object, list[int]] = {}
    for index, part in enumerate(rig.parts):
        # Having no role is nothing in common: each carried box follows its own parent.
        groups.setdefault((part.role, part.pivot) if part.role else index, []).append(index)
    members = list(groups.values())
    group_of = {rig.parts[index].name: group for group, parts in enumerate(members) for index in parts}
    parents: dict[int, int] = {}

    def chain(group: int) -> list[int]:
        found = [group]
        while found[-1] in parents:
            found.append(parents[found[-1]])
        return found

    for group, parts in enumerate(members):
        named = (group_of[name] for index in parts if (name := rig.parts[index].parent) is not None)
        # Joining boxes can close a loop that the boxes alone did not have.
        if (parent := next((each for each in named if group not in chain(each)), None)) is not None:
            parents[group] = parent
    order = sorted(range(len(members)), key=lambda group: len(chain(group)))
    rank = {group: at for at, group in enumerate(order)}
    bones = []
    for group in order:
        first = rig.parts[members[group][0]]
        bones.append(Bone(first.role, first.pivot, tuple(members[group]), rank.get(parents.get(group, -1))))
    return tuple(bones)


@functools.cache
def _circle() -> Integers:
    # No entry is near a tie (a test says how near), so every maths library rounds to this same table.
    angles = np.arange(TURN) * (2 * np.pi / TURN)
    return np.asarray(np.rint(np.stack([np.cos(angles), np.sin(angles)], axis=-1) * ONE), np.int64)


def cos_sin(angles: Integers) -> Integers:
    """The cosine and sine, along a new last axis and in 1/ONE, of angles in 1/UNIT of a radian."""
    return np.asarray(_circle()[angles % TURN])


def _turned(points: Integers, turn: Integers) -> Integers:
    x, y, cos, sin = points[..., 0], points[..., 1], turn[..., 0], turn[..., 1]
    return np.asarray(np.stack([cos * x - sin * y, sin * x + cos * y], axis=-1) >> BITS)


def places(bones: tuple[Bone, ...], motion: Motion, anchor: tuple[int, int], height: int) -> Integers:
    """`[frame, bone]` holds the sprite pixel (x, y) that the pivot lands on, then the bone's `cos_sin`.

    `height` is the figure's drawn height. A bone's offset is along its parent's axes. Pivots land on whole
    pixels, so a part that does not turn is copied exactly, and one that holds its angle holds its shape.
    """
    roles, whole = motion.roles.astype(np.int64), motion.whole.astype(np.int64)
    offsets = roles[..., DX:] * (height * ONE) // UNIT
    ground = np.array(anchor, np.int64) * ONE - ONE // 2
    origin = ground + whole[:, DX:] * (height * ONE) // UNIT
    whole_turn = cos_sin(whole[:, ANGLE])
    placed = np.empty((motion.frames, len(bones), 4), np.int64)
    angles: list[Integers] = []
    for at, bone in enumerate(bones):
        point = np.array(bone.pivot, np.int64) * ONE + (offsets[:, bone.role] if bone.role else 0)
        if bone.parent is None:
            angle = whole[:, ANGLE]
            point = origin + _turned(point + offsets[:, Role.CARRIED] - ground, whole_turn)
        else:
            angle, parent = angles[bone.parent], placed[:, bone.parent]
            point = point - np.array(bones[bone.parent].pivot, np.int64) * ONE
            point = parent[:, :2] * ONE + _turned(point, parent[:, 2:])
        angles.append(angle + roles[:, bone.role, ANGLE] if bone.role else angle)
        placed[:, at, :2] = (point + ONE // 2) >> BITS
        placed[:, at, 2:] = cos_sin(angles[at])
    return placed
