"""The pieces of art in the setup pose, and how to follow a point of one through an animation."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from bonesmith.engine.arrays import influences, mesh_triangles, vertex_weights
from bonesmith.geometry.arrays import Floats, Indices
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.rig import Rig
from bonesmith.judge.lint.seams.roles import role_of
from bonesmith.judge.lint.seams.stencils import Stencil

_CARRIES = 0.5
"""A bone carries a mesh if it has this much of the weight of some vertex."""


class Pins(Struct, frozen=True):
    """Points of a part's art at setup, each as three of its vertices and their shares."""

    points: Floats
    vertices: Indices
    shares: Floats


class Part:
    """A slot's setup attachment. `bones` carry it, and `bone` is the one of them nearest the root."""

    def __init__(self, rig: Rig, slot: int, stencil: Stencil, depths: list[int]) -> None:
        model = rig.model
        self.rig, self.slot, self.stencil = rig, slot, stencil
        self.name = model.slots[slot].name
        self.index = int(rig.setup.attachments[0, slot])
        self.attachment = model.attachments[self.index]
        self.is_weighted = self.attachment.first_span >= 0
        self.bones = self._carriers()
        self.bone = min(self.bones, key=lambda bone: (depths[bone], bone))
        self.rank = (depths[self.bone], -stencil.area, slot)
        """Lower for a part that others hang from."""
        self.role = role_of(self.name, self.attachment.name, model.bones[self.bone].name)

    @property
    def pivot(self) -> Floats:
        """Its bone's origin at setup."""
        origin: Floats = self.rig.setup.origins[0, self.bone]
        return origin

    def pin(self, points: Floats) -> Pins:
        """A point just off the mesh goes with the triangle that it is least far out of."""
        triangles, origins, inverses = self._triangles
        x, y = points[:, 0, None] - origins[:, 0], points[:, 1, None] - origins[:, 1]
        second, third = x * inverses[0] + y * inverses[1], x * inverses[2] + y * inverses[3]
        inside = np.minimum(np.minimum(second, third), 1 - second - third)
        best = np.where(np.isfinite(inside), inside, -np.inf).argmax(axis=1)
        second, third = second[np.arange(len(best)), best], third[np.arange(len(best)), best]
        return Pins(points, triangles[best], np.column_stack((1 - second - third, second, third)))

    def follow(self, pins: Pins, frames: Frames) -> Floats:
        """[frame, pin, 2]. While the slot shows other art, the pins go with the part's bone."""
        vertices = frames.points(self.slot, self.index)
        weights = np.zeros((len(pins.points), vertices.shape[1]))
        weights[np.arange(len(weights))[:, None], pins.vertices] = pins.shares
        points: Floats = weights @ vertices
        if (swapped := frames.attachments[:, self.slot] != self.index).any():
            rest = self.rig.setup.world[0, self.bone].reshape(3, 2)
            now = frames.world[swapped, self.bone].reshape(-1, 3, 2)
            points[swapped] = (pins.points - rest[2]) @ _inverse(rest[:2]) @ now[:, :2] + now[:, 2:]
        return points

    def pulls(self, pins: Pins) -> Floats:
        """[pin, bone]: how much each bone moves each pin."""
        bones, weights = vertex_weights(self.rig.model, self.slot, self.attachment)
        by_vertex = np.zeros((len(weights), len(self.rig.model.bones)))
        by_vertex[:, bones] = weights
        pulls: Floats = (by_vertex[pins.vertices] * pins.shares[:, :, None]).sum(axis=1)
        return pulls

    def _carriers(self) -> set[int]:
        if not self.is_weighted:
            return {self.rig.model.slots[self.slot].bone}
        _, bones, _, weights = influences(self.rig.model, self.attachment)
        return set(bones[weights >= min(_CARRIES, weights.max())].tolist())

    @cached_property
    def _triangles(self) -> tuple[Indices, Floats, Floats]:
        """Their corners; then at setup their first corners, and the matrices from there to shares."""
        triangles = mesh_triangles(self.rig.model, self.attachment)
        corners = self.rig.setup.points(self.slot, self.index)[0][triangles]
        (a, b), (c, d) = (corners[:, 1] - corners[:, 0]).T, (corners[:, 2] - corners[:, 0]).T
        return triangles, corners[:, 0], np.array([d, -c, -b, a]) / (a * d - b * c)


def _inverse(axes: Floats) -> Floats:
    """Not finite if they are flat."""
    (a, b), (c, d) = axes
    inverse: Floats = np.array([[d, -b], [-c, a]]) / (a * d - b * c)
    return inverse
