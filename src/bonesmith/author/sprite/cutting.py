"""Cuts a sprite into the layers that are posed, and paints in what the drawing hides.

Whatever is painted in lies under a drawn pixel, so the layers at rest are exactly the sprite.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bonesmith.author.sprite.bones import Bone
from bonesmith.formats.sprites.parts import PartRig
from bonesmith.formats.sprites.sprite import CLEAR, Indices, Sprite


@dataclass(frozen=True, eq=False)
class Layer:
    """Pixels that move with one bone. `corner` is the sprite pixel (x, y) of the first of them."""

    bone: int
    corner: tuple[int, int]
    pixels: Indices


def owners(sprite: Sprite, rig: PartRig) -> NDArray[np.int16]:
    """The index of the part that owns each pixel; -1 where it is clear or in no box.

    Of the boxes that hold a pixel, the highest `z` owns it; then the smallest box; then the last.
    """

    def claim(index: int) -> tuple[int, int]:
        part = rig.parts[index]
        return part.z, -(part.x[1] - part.x[0] + 1) * (part.y[1] - part.y[0] + 1)

    owner = np.full(sprite.pixels.shape, -1, np.int16)
    for index in sorted(range(len(rig.parts)), key=claim):
        (x0, x1), (y0, y1) = rig.parts[index].x, rig.parts[index].y
        owner[max(y0, 0) : max(y1 + 1, 0), max(x0, 0) : max(x1 + 1, 0)] = index
    owner[~sprite.opaque] = -1
    return owner


def cut(sprite: Sprite, rig: PartRig, bones: tuple[Bone, ...]) -> list[Layer]:
    """The layers, in the order of drawing."""
    owner, found = owners(sprite, rig), []
    for at, bone in enumerate(bones):
        for index in bone.parts:
            if (own := owner == index).any():
                found.append((rig.parts[index].z, Layer(at, (0, 0), np.where(own, sprite.pixels, CLEAR))))
    return [layer for _, layer in sorted(found, key=lambda each: each[0])]
