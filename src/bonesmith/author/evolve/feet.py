"""Where a motion puts a figure's feet, to a fraction of a pixel.

Frames cannot say: one foot hides the other as they pass, and a small sprite's step is a few whole pixels.
Points here are complex numbers, x + iy in sprite pixels with y down, so a product turns clockwise on screen.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bonesmith.author.sprite.bones import ONE, Bone, bones_of, places
from bonesmith.author.sprite.cutting import owners
from bonesmith.formats.sprites.motion import Motion
from bonesmith.formats.sprites.parts import UPPER_OF, PartRig, Role
from bonesmith.formats.sprites.sprite import Sprite

Floats = NDArray[np.float64]
LEGS = (Role.LEG_FRONT, Role.LEG_BACK)
# Feet that peep from under a robe step as if their legs were this share of the figure, and this many pixels.
_SHORTEST_SHARE, _SHORTEST = 0.12, 2.5


@dataclass(frozen=True, eq=False)
class Leg:
    """`bone` holds the foot. `outline` is its edge pixels, and last the sole, all from that bone's pivot."""

    role: Role
    bone: int
    has_knee: bool
    hip: complex
    sole: complex
    outline: NDArray[np.complex128]

    @property
    def length(self) -> float:
        return max(abs(self.sole - self.hip), 1.0)

    @property
    def splay(self) -> float:
        """The angle, in radians, that would bring the foot as drawn under its hip."""
        reach = self.sole - self.hip
        return float(np.arctan2(reach.real, max(reach.imag, 1.0)))


class Feet:
    """The legs of a rig that hold pixels: none, one or two, the front one first.

    `leg_length` is the scale of a step, and `straddle` is how far apart the hips are, both in pixels.
    """

    def __init__(self, sprite: Sprite, rig: PartRig) -> None:
        _, _, top, bottom = sprite.extent() or (0, 0, 0, 0)
        self.height = bottom - top + 1
        self._anchor, self._bones = sprite.anchor, bones_of(rig)
        owner = owners(sprite, rig)
        self.legs = tuple(leg for role in LEGS if (leg := _leg(role, self._bones, owner)))
        drawn = sum(leg.length for leg in self.legs) / max(len(self.legs), 1)
        self.leg_length = max(drawn, _SHORTEST_SHARE * self.height, _SHORTEST)
        self.straddle = abs((self.legs[0].hip - self.legs[-1].hip).real) if self.legs else 0.0

    def track(self, motion: Motion) -> tuple[Floats, Floats]:
        """Each foot's x, and how far its lowest point is above where it was drawn: (legs, frames) pixels."""
        placed = places(self._bones, motion, self._anchor, self.height)
        across, lift = np.empty((2, len(self.legs), motion.frames))
        for index, leg in enumerate(self.legs):
            x, y, cos, sin = placed[:, leg.bone].T
            points = ((cos + 1j * sin) / ONE)[:, None] * leg.outline
            across[index] = x + points[:, -1].real
            lift[index] = leg.sole.imag - y - points.imag.max(axis=1)
        return across, lift


def _leg(role: Role, bones: tuple[Bone, ...], owner: NDArray[np.int16]) -> Leg | None:
    """The foot is in whichever bone reaches lowest, of those that this leg moves."""
    lowest = None
    for index, bone in enumerate(bones):
        chain = _leg_chain(bone, bones)
        if chain and UPPER_OF.get(chain[0].role, chain[0].role) == role:
            held = np.isin(owner, bone.parts)
            rows = np.flatnonzero(held.any(axis=1))
            if rows.size and (lowest is None or rows[-1] >= lowest[0]):
                lowest = int(rows[-1]), index, chain, held
    if lowest is None:
        return None
    bottom, index, chain, held = lowest
    edge = held.copy()
    edge[:, 1:-1] &= ~(held[:, :-2] & held[:, 2:])
    rows, columns = np.nonzero(edge)
    sole = complex(np.flatnonzero(held[bottom]).mean(), bottom)
    outline = np.append(columns + 1j * rows, sole) - complex(*bones[index].pivot)
    has_knee = any(bone.role in UPPER_OF for bone in chain)
    return Leg(role, index, has_knee, complex(*chain[-1].pivot), sole, outline)


def _leg_chain(bone: Bone, bones: tuple[Bone, ...]) -> list[Bone]:
    """Of a bone and its ancestors, those with a leg's role. The hip is the last."""
    chain = [bone]
    while (parent := chain[-1].parent) is not None:
        chain.append(bones[parent])
    return [each for each in chain if UPPER_OF.get(each.role, each.role) in LEGS]
