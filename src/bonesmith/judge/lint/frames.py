"""Every frame of a take at once, as NumPy views of one batch of poses."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from bonesmith.engine.arrays import world_transforms
from bonesmith.engine.layout import BLOCK, SlotField
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.pose.poses import WORLD
from bonesmith.engine.take import Take
from bonesmith.geometry.arrays import Floats, Indices, Mask

SEEN_ALPHA = 0.25
"""Art that is fainter than this is fading in or out, and its faults do not show."""


class Frames:
    """World space is skeleton units, y up. `poses` is what a `Painter` draws; a frame is one of its rows.

    times        [frame]             seconds
    world        [frame, bone, 6]    x axis, y axis, origin; see `Poses`
    values       [frame, block, 8]   bones, then slots, then constraints; see `layout`
    vertices     [frame, vertex, 2]  a slot's start at its `first_vertex`
    attachments  [frame, slot]       -1 for none
    pictures     [frame, slot]       -1 unless it shows a region or a mesh
    order        [frame, place]      slots, back to front
    """

    def __init__(self, poser: Poser, take: Take, skip: int = 0) -> None:
        """At least `skip` frames are played first and thrown away, in whole batches."""
        model, count = poser.model, take.count
        self.model = model
        total = (math.ceil(skip / count) + 1) * count
        *_, self.poses = poser.play(
            take.animation, take.fps, count=total, loop=take.loop, lead_in=take.lead_in, rows=count
        )
        self.times: Floats = np.arange(total - count, total) / take.fps
        self.world: Floats = world_transforms(self.poses)
        self.values: Floats = np.asarray(self.poses.values).reshape(count, len(model.setup) // BLOCK, BLOCK)
        self.vertices: Floats = np.asarray(self.poses.vertices).reshape(count, model.vertex_count, 2)
        self.attachments = np.asarray(self.poses.attachments, np.intp).reshape(count, len(model.slots))
        self.order = np.asarray(self.poses.order).reshape(count, len(model.slots))
        self.pictures = np.asarray(self.poses.pictures, np.intp).reshape(count, len(model.slots))

    def __len__(self) -> int:
        return len(self.times)

    @property
    def origins(self) -> Floats:
        """[frame, bone, 2]."""
        return self.world[:, :, 4:6]

    @cached_property
    def alpha(self) -> Floats:
        """[frame, slot]: the opacity of its art; 0 where it shows none."""
        model = self.model
        slots = self.values[:, len(model.bones) : len(model.bones) + len(model.slots), SlotField.ALPHA]
        own = np.array([*(each.color[3] for each in model.attachments), 0.0])
        return np.where(self.pictures >= 0, slots * own[self.attachments], 0.0)

    @cached_property
    def visible(self) -> Mask:
        """[frame, slot]: whether it shows art that can be seen."""
        return self.alpha >= SEEN_ALPHA

    @cached_property
    def solid(self) -> Mask:
        """[frame, slot]: whether it shows matter. Additive, multiply and screen slots are light and shade."""
        return np.asarray(self.visible & np.array([slot.blend == 0 for slot in self.model.slots], bool))

    def shown(self, mask: Mask | None = None) -> Iterator[tuple[int, int, Indices]]:
        """Each slot and attachment, with the frames in which `mask` (default: `solid`) holds for it."""
        showing = np.where(self.solid if mask is None else mask, self.attachments, -1)
        for slot in np.flatnonzero((showing >= 0).any(axis=0)).tolist():
            for attachment in sorted(set(showing[:, slot].tolist()) - {-1}):
                yield slot, attachment, np.flatnonzero(showing[:, slot] == attachment)

    def in_parent(self, bone: int, points: Floats) -> Floats:
        """World points, [frame, ..., 2], in the space of the bone's parent."""
        parent = self.model.bones[bone].parent
        if parent < 0:
            return points
        a, c, b, d, x, y = self.world[:, parent].T.reshape(WORLD, -1, *[1] * (points.ndim - 2))
        dx, dy = points[..., 0] - x, points[..., 1] - y
        return np.asarray(np.stack([d * dx - b * dy, a * dy - c * dx], -1) / (a * d - b * c)[..., None])

    def points(self, slot: int, attachment: int) -> Floats:
        """[frame, vertex, 2] of a slot; meaningful in the frames in which it shows that attachment."""
        first = self.model.slots[slot].first_vertex
        return self.vertices[:, first : first + self.model.attachments[attachment].vertex_count]
