"""Draws a rigged sprite in the poses of a motion, with no holes and no new colours."""

import dataclasses

import numpy as np
from numpy.typing import NDArray

from bonesmith.author.sprite.bones import BITS, Integers, bones_of, places
from bonesmith.author.sprite.coverage import owners
from bonesmith.author.sprite.cutting import cut
from bonesmith.author.sprite.kernels._stamp import stamp_frames
from bonesmith.base import limits
from bonesmith.base.findings import Place
from bonesmith.formats.sprites.motion import DY, UNIT, Motion
from bonesmith.formats.sprites.parts import PartRig, Role
from bonesmith.formats.sprites.sprite import CLEAR, Indices, Sprite, Strip

__all__ = ["NO_ROLE", "Poser", "owners"]

Frames = NDArray[np.uint8]

NO_ROLE = 255
LEGS = (Role.LEG_BACK, Role.LEG_FRONT, Role.LEG_BACK_LOWER, Role.LEG_FRONT_LOWER)
# A layer is doubled up to three times, while it stays within this many pixels: big art needs it least.
_ENLARGED_PIXELS = 1 << 18


def scale2x(pixels: Indices) -> Indices:
    """Twice the size, with stair steps cut into slopes and no colour mixed."""
    around = np.pad(pixels, 1, constant_values=CLEAR)
    up, down, left, right = around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:]
    slope = (up != down) & (left != right)
    doubled = np.empty((2 * pixels.shape[0], 2 * pixels.shape[1]), np.uint8)
    for y, vertical in enumerate((up, down)):
        for x, horizontal in enumerate((left, right)):
            doubled[y::2, x::2] = np.where(slope & (vertical == horizontal), vertical, pixels)
    return doubled


class Poser:
    """A sprite cut up once, to be posed many times and from any thread.

    Frames are the sprite's canvas with `pad` more pixels on each side; `anchor` is the sprite's, in them.
    `bones` and `layers` (in the order of drawing, hidden pixels painted in) are what an exporter needs.
    """

    def __init__(self, sprite: Sprite, rig: PartRig, pad: int = 10) -> None:
        self.sprite, self.rig, self.pad = sprite, rig, pad
        self.anchor = (sprite.anchor[0] + pad, sprite.anchor[1] + pad)
        extent = sprite.extent()
        self.height = extent[3] - extent[2] + 1 if extent else sprite.height
        self.bones = bones_of(rig)
        self.layers = cut(sprite, rig, self.bones)
        rows, texels = [], bytearray()
        for layer in self.layers:
            bone, fine, zoom = self.bones[layer.bone], layer.pixels, 0
            while zoom < 3 and 4 * fine.size <= _ENLARGED_PIXELS:
                fine, zoom = scale2x(fine), zoom + 1
            left, top = layer.corner[0] - bone.pivot[0], layer.corner[1] - bone.pivot[1]
            starts = len(texels), len(texels) + (layer.pixels.size if zoom else 0)
            rows.append((layer.bone, bone.role, left, top, *layer.pixels.shape[::-1], *starts, zoom))
            texels += layer.pixels.tobytes() + (fine.tobytes() if zoom else b"")
        self._table = np.array(rows, np.int64).reshape(-1, 9)
        self._texels = np.frombuffer(texels, np.uint8)

    def pose(self, motion: Motion) -> Frames:
        """Palette indices, of shape (frames, height + 2 pad, width + 2 pad). The edge clips."""
        return self.draw(motion)[0]

    def labels(self, motion: Motion) -> Frames:
        """The `Role` that drew each pixel of `pose`, or `NO_ROLE`."""
        return self.draw(motion)[1]

    def draw(self, motion: Motion) -> tuple[Frames, Frames]:
        """`pose` and `labels`, for the price of one."""
        return self._draw(self._table, self._places(motion), self.pad)

    def strip(self, motion: Motion) -> Strip:
        """The frames as sprites. The pad grows if the motion needs it, so nothing is clipped."""
        pixels, pad = self._unclipped(self._table, self._places(motion), self.pad)
        name, anchor = self.sprite.name, (self.sprite.anchor[0] + pad, self.sprite.anchor[1] + pad)
        frames = tuple(
            Sprite(f"{name}_{motion.name}_{at}", frame, self.sprite.palette, anchor)
            for at, frame in enumerate(pixels)
        )
        return Strip(motion.name, frames, motion.fps, motion.loop)

    def planted(self, motion: Motion) -> Motion:
        """The motion, raised or lowered in each frame until this figure touches the ground it was drawn on.

        An upright figure stands on its legs; one that the virtual root turns rests on whatever is lowest.
        """
        upright = not motion.whole.any()
        support = LEGS if upright else tuple(Role)
        roles, whole = motion.roles.copy(), motion.whole.copy()
        drop = roles[:, Role.CARRIED, DY] if upright else whole[:, DY]
        drop[:] = 0
        level = dataclasses.replace(motion, roles=roles, whole=whole)
        if (gaps := self.clearance(level, support)) is None:
            return motion
        drop[:] = self.offset(gaps)
        return level

    def clearance(self, motion: Motion, roles: tuple[Role, ...]) -> Integers | None:
        """For each frame, how many pixels the lowest point of `roles` is above where it was drawn.

        None if they own no pixel.
        """
        table = self._table[np.isin(self._table[:, 1], roles)]
        if not len(table):
            return None
        rest = dataclasses.replace(motion, roles=motion.roles[:1] * 0, whole=motion.whole[:1] * 0)
        pixels, _ = self._unclipped(table, np.concatenate([self._places(rest), self._places(motion)]), 0)
        rows = (pixels != CLEAR).any(axis=2)
        below = rows[:, ::-1].argmax(axis=1)
        # A speck can fall between the pixels of a turned frame.
        return np.where(rows.any(axis=1), below - below[0], 0)[1:]

    def offset(self, pixels: Integers) -> Integers:
        """Whole pixels in the units of a motion's offsets."""
        return (2 * pixels * UNIT + self.height) // (2 * self.height)

    def _places(self, motion: Motion) -> Integers:
        return places(self.bones, motion, self.sprite.anchor, self.height)

    def _unclipped(self, table: Integers, placed: Integers, least: int) -> tuple[Frames, int]:
        """Pixels at the smallest pad, from `least` up, that loses nothing; and that pad."""
        x, y, cos, sin = np.moveaxis(placed[:, table[:, 0]], -1, 0)
        left, top, width, height = table[:, 2:6].T
        ample = least
        for u in (left - 1, left + width):
            for v in (top - 1, top + height):
                across, down = x + ((cos * u - sin * v) >> BITS), y + ((sin * u + cos * v) >> BITS)
                beyond = (-across, across + 1 - self.sprite.width, -down, down + 1 - self.sprite.height)
                ample = int(np.max(beyond, initial=ample))
        pixels, _ = self._draw(table, placed, ample)
        drawn = (pixels != CLEAR).any(axis=0)
        spare = ample - least
        for used in (drawn.any(axis=0), drawn.any(axis=1)):
            if used.any():
                spare = min(spare, int(used.argmax()), int(used[::-1].argmax()))
        inner = np.s_[:, spare : drawn.shape[0] - spare, spare : drawn.shape[1] - spare]
        return np.ascontiguousarray(pixels[inner]), ample - spare

    def _draw(self, table: Integers, placed: Integers, pad: int) -> tuple[Frames, Frames]:
        shape = (len(placed), self.sprite.height + 2 * pad, self.sprite.width + 2 * pad)
        fix = "use fewer frames, a smaller --pad, or offsets and pivots that keep the parts near the canvas"
        limits.POSED_PIXELS.check(shape[0] * shape[1] * shape[2], Place(self.rig.file), fix)
        pixels, labels = np.full(shape, CLEAR, np.uint8), np.full(shape, NO_ROLE, np.uint8)
        if table.size and pixels.size:
            stamp_frames(table, placed + np.array([pad, pad, 0, 0]), self._texels, pixels, labels)
        return pixels, labels
