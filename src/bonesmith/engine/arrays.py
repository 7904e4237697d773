"""A model's meshes and a batch's bones, as NumPy arrays. Posing alone never imports this."""

from typing import NamedTuple

import numpy as np

from bonesmith.engine.model import Attachment, Model
from bonesmith.engine.pose.poses import WORLD, Poses
from bonesmith.geometry.arrays import Floats, Indices


class Influences(NamedTuple):
    """A row for each bone of each vertex. `offsets` is [row, 2], in that bone's space."""

    vertices: Indices
    bones: Indices
    offsets: Floats
    weights: Floats


def mesh_triangles(model: Model, mesh: Attachment) -> Indices:
    """[triangle, 3] vertex indices."""
    corners = model.triangles[mesh.first_corner : mesh.first_corner + mesh.corner_count]
    return np.asarray(corners, np.intp).reshape(-1, 3)


def influences(model: Model, mesh: Attachment) -> Influences:
    """For an attachment that has weights."""
    spans = np.asarray(model.spans[mesh.first_span : mesh.first_span + mesh.vertex_count + 1])
    rows = np.asarray(model.influences[4 * spans[0] : 4 * spans[-1]], float).reshape(-1, 4)
    vertices = np.repeat(np.arange(mesh.vertex_count), np.diff(spans))
    return Influences(vertices, rows[:, 0].astype(np.intp), rows[:, 1:3], rows[:, 3])


def vertex_weights(model: Model, slot: int, mesh: Attachment) -> tuple[Indices, Floats]:
    """The bones that move any attachment in a slot, in order, and their weights as [vertex, bone]."""
    if mesh.first_span < 0:
        return np.array([model.slots[slot].bone]), np.ones((mesh.vertex_count, 1))
    bound = influences(model, mesh)
    bones, columns = np.unique(bound.bones, return_inverse=True)
    table = np.zeros((mesh.vertex_count, len(bones)))
    np.add.at(table, (bound.vertices, columns), bound.weights)
    return bones, table


def world_transforms(poses: Poses) -> Floats:
    """[row, bone, 6]: x axis, y axis, origin. It is a view, which the next batch overwrites."""
    return np.asarray(poses.world).reshape(poses.capacity, len(poses.model.bones), WORLD)[: poses.count]


def world_vertices(poses: Poses) -> Floats:
    """[row, vertex, 2]. A slot's start at its `first_vertex`. It is a view, like `world_transforms`."""
    return np.asarray(poses.vertices).reshape(poses.capacity, poses.model.vertex_count, 2)[: poses.count]
