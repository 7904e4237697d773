"""Cuts a sprite into the layers that are posed, and paints in what the drawing hides.

Whatever is painted in lies under a drawn pixel, so the layers at rest are exactly the sprite, but
for a `ground_line`.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bonesmith.author.sprite.bones import Bone
from bonesmith.author.sprite.coverage import area, owners
from bonesmith.author.sprite.ground import ground_line
from bonesmith.author.sprite.hidden import Mask, between, fill_behind, round_joint, thicken, touching
from bonesmith.formats.sprites.parts import PartRig, Role
from bonesmith.formats.sprites.sprite import CLEAR, Indices, Sprite

__all__ = ["Layer", "cut", "owners"]

# From far to near, for parts that have the same z.
_DEPTH = (
    *(Role.ARM_BACK, Role.ARM_BACK_LOWER, Role.LEG_BACK, Role.LEG_BACK_LOWER),
    *(Role.LEG_FRONT, Role.LEG_FRONT_LOWER, Role.TORSO, Role.HEAD, Role.CARRIED),
    *(Role.ARM_FRONT, Role.ARM_FRONT_LOWER),
)
_ARMS = (Role.ARM_BACK, Role.ARM_BACK_LOWER, Role.ARM_FRONT, Role.ARM_FRONT_LOWER)
# A radius in pixels. Rounding a joint costs its cube, and pixel art has no joint this large.
_WIDEST_JOINT = 64
_NEAR_TWIN = {Role.ARM_BACK: Role.ARM_FRONT, Role.ARM_BACK_LOWER: Role.ARM_FRONT_LOWER}


@dataclass(frozen=True, eq=False)
class Layer:
    """Pixels that move with one bone. `corner` is the sprite pixel (x, y) of the first of them."""

    bone: int
    corner: tuple[int, int]
    pixels: Indices


def cut(sprite: Sprite, rig: PartRig, bones: tuple[Bone, ...]) -> list[Layer]:
    """The layers, in the order of drawing: one for each `z` at which a bone owns pixels."""
    owner = owners(sprite, rig)
    if line := ground_line(owner, rig):
        owner[line[0], line[1] : line[2] + 1] = -1
    used = set(np.unique(owner).tolist())
    key_of = {
        index: (rig.parts[index].z, _DEPTH.index(bone.role), at)
        for at, bone in enumerate(bones)
        for index in bone.parts
        if index in used
    }
    keys = sorted(set(key_of.values()))
    # The last entry is the one that an owner of -1 looks up.
    ranks = [keys.index(key_of[index]) if index in key_of else -1 for index in range(len(rig.parts) + 1)]
    stack = _Stack(sprite, rig, bones, [key[2] for key in keys], np.array(ranks, np.int16)[owner])
    return [stack.layer(rank) for rank in range(len(keys))]


class _Stack:
    """`rank[y, x]` is the layer that owns a pixel, and `bone_of[rank]` moves it."""

    def __init__(
        self,
        sprite: Sprite,
        rig: PartRig,
        bones: tuple[Bone, ...],
        bone_of: list[int],
        rank: NDArray[np.int16],
    ) -> None:
        self.sprite, self.rig, self.bones, self.bone_of, self.rank = sprite, rig, bones, bone_of, rank
        self.bone_at = np.array([*bone_of, -1], np.int16)[rank]
        # A sword moves as the arm that carries it does.
        self.roles: list[Role] = []
        for bone in bones:
            self.roles.append(bone.role if bone.role or bone.parent is None else self.roles[bone.parent])
        self.role_at = np.array([*self.roles, -1], np.int8)[self.bone_at]
        self.arms = np.isin(self.role_at, _ARMS)

    def layer(self, rank: int) -> Layer:
        at, own = self.bone_of[rank], self.rank == rank
        role = self.bones[at].role
        pixels = np.where(own, self.sprite.pixels, CLEAR)
        hidden = (self.rank > rank) & (self.bone_at != at)
        if role in _NEAR_TWIN:
            twin = self.role_at == _NEAR_TWIN[role]
            thicken(pixels, hidden & (self.role_at == Role.TORSO), _thickness(twin))
        elif role not in _ARMS:
            body = self.bone_at == at
            behind = between(body, 0) | between(body, 1)
            if role == Role.TORSO:
                behind |= self.arms & self.boxes(at) & np.logical_or.accumulate(body, 0)
            else:
                behind &= self.arms
            fill_behind(pixels, behind & hidden, self.sprite.pixels)
        for other, child in self.joints(at):
            over = hidden & (self.bone_at == other)
            if (seam := (pixels != CLEAR) & touching(over & (pixels == CLEAR))).any():
                radius = min(_thickness(self.bone_at == child) // 2 + 1, _WIDEST_JOINT)
                round_joint(pixels, seam, over, self.bones[child].pivot, radius)
        drawn = pixels != CLEAR
        columns, rows = np.flatnonzero(drawn.any(axis=0)), np.flatnonzero(drawn.any(axis=1))
        box = pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        return Layer(at, (int(columns[0]), int(rows[0])), box.copy())

    def boxes(self, at: int) -> Mask:
        inside = np.zeros(self.rank.shape, bool)
        for index in self.bones[at].parts:
            inside[area(self.rig.parts[index])] = True
        return inside

    def joints(self, at: int) -> Iterator[tuple[int, int]]:
        """Each bone that hinges with this one, and which of the two has the pivot.

        A limb with no parent still hinges with the torso: legs are roots.
        """
        torsos = [index for index, bone in enumerate(self.bones) if bone.role == Role.TORSO]
        for child, bone in enumerate(self.bones):
            free = bone.parent is None and bone.role != Role.TORSO
            for parent in torsos if free else [bone.parent]:
                if bone.role and parent is not None and at in (child, parent):
                    yield child + parent - at, child


def _thickness(limb: Mask) -> int:
    """The median number of pixels in the rows that it has."""
    widths = np.sort(limb.sum(axis=1)[limb.any(axis=1)])
    return int(widths[widths.size // 2]) if widths.size else 0
