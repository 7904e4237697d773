"""Finding the triangles that a deform has turned over, by posing each mesh with and without it."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from bonesmith.engine.arrays import influences, mesh_triangles, world_transforms
from bonesmith.engine.layout import BLOCK, Kind, SlotField
from bonesmith.engine.model import Attachment
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.pose.poses import Poses
from bonesmith.geometry.arrays import Floats

# A turned triangle smaller than this share of its mesh's mean triangle is a sliver that nobody sees.
_VISIBLE_SHARE = 0.01
# Half a level of 255.
_VISIBLE_ALPHA = 0.002


class Fold(Struct, frozen=True):
    """A mesh at the time, in seconds, when most of it is turned over: `count` triangles are.

    `corners` are the vertices of the largest of them.
    """

    slot: str
    placeholder: str
    time: float
    corners: tuple[int, ...]
    count: int
    area: float


def worst_folds(poser: Poser, animation: str | None, times: list[float], slots: list[str]) -> list[Fold]:
    """A fold for each mesh that shows in one of the slots and turns over at one of the times."""
    model = poser.model
    indices = {slot.name: index for index, slot in enumerate(model.slots)}
    placeholders = {
        attachment: model.placeholders[placeholder][1]
        for skin in model.skins
        for placeholder, attachment in skin.attachments.items()
    }
    worst: dict[int, Fold] = {}
    for poses in poser.at(animation, times):
        for slot in slots:
            for index, rows in _visible_meshes(poses, indices[slot]):
                mesh = model.attachments[index]
                triangles = mesh_triangles(model, mesh)
                turned = _turned_areas(poses, rows, indices[slot], mesh, triangles)
                row = int(turned.sum(axis=1).argmax())
                if (area := float(turned[row].sum())) > (worst[index].area if index in worst else 0):
                    corners = tuple(triangles[turned[row].argmax()].tolist())
                    time, count = times[poses.first_frame + rows[row]], int(np.count_nonzero(turned[row]))
                    worst[index] = Fold(slot, placeholders.get(index, mesh.name), time, corners, count, area)
    return list(worst.values())


def _visible_meshes(poses: Poses, slot: int) -> Iterator[tuple[int, NDArray[np.intp]]]:
    """Each mesh that the slot shows in this batch, with the rows in which it does."""
    model = poses.model
    shown = np.asarray(poses.attachments).reshape(poses.capacity, -1)[: poses.count, slot]
    values = np.asarray(poses.values).reshape(poses.capacity, -1)
    alpha = values[: poses.count, BLOCK * (len(model.bones) + slot) + SlotField.ALPHA]
    for index in sorted(set(shown.tolist()) - {-1}):
        mesh = model.attachments[index]
        rows = np.flatnonzero((shown == index) & (alpha * mesh.color[3] > _VISIBLE_ALPHA))
        if mesh.kind == Kind.MESH and len(rows):
            yield index, rows


def _turned_areas(
    poses: Poses, rows: NDArray[np.intp], slot: int, mesh: Attachment, triangles: NDArray[np.intp]
) -> Floats:
    """[row, triangle]: its area if the deform has visibly turned it over, else 0."""
    model = poses.model
    first, first_uv = model.slots[slot].first_vertex, model.pictures[mesh.first_picture].first_uv
    posed = np.asarray(poses.vertices).reshape(poses.capacity, -1, 2)[rows, first : first + mesh.vertex_count]
    uvs = np.asarray(model.uvs[first_uv : first_uv + 2 * mesh.vertex_count], float).reshape(1, -1, 2)
    with np.errstate(all="ignore"):
        # Signed against the image, as a mesh may list its triangles either way round.
        winding = np.sign(signed_areas(uvs, triangles))
        deformed = signed_areas(posed, triangles) * winding
        plain = signed_areas(undeformed(poses, rows, slot, mesh), triangles) * winding
        # Bones may mirror the whole mesh, or fold a part of it; neither is the deform's doing.
        facing = np.sign(plain.sum(axis=1, keepdims=True))
        least = _VISIBLE_SHARE * np.abs(plain).mean(axis=1, keepdims=True)
        return np.where((deformed * facing < -least) & (plain * facing > 0), np.abs(deformed), 0)


def signed_areas(points: Floats, triangles: NDArray[np.intp]) -> Floats:
    """[row, triangle], above 0 if counter-clockwise, from [row, vertex, 2]."""
    one, other = (points[:, triangles[:, corner]] - points[:, triangles[:, 0]] for corner in (1, 2))
    areas: Floats = (one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]) / 2
    return areas


def undeformed(poses: Poses, rows: NDArray[np.intp], slot: int, mesh: Attachment) -> Floats:
    """[row, vertex, 2]: where the bones alone would put the mesh."""
    model, count = poses.model, mesh.vertex_count
    world = world_transforms(poses)[rows]
    if mesh.first_span < 0:
        local = np.asarray(model.points[2 * mesh.first_point : 2 * (mesh.first_point + count)]).reshape(-1, 2)
        return _placed(world[:, [model.slots[slot].bone]], local)
    bound = influences(model, mesh)
    shares = _placed(world[:, bound.bones], bound.offsets) * bound.weights[:, None]
    points = np.zeros((count, len(rows), 2))
    np.add.at(points, bound.vertices, shares.swapaxes(0, 1))
    return points.swapaxes(0, 1)


def _placed(world: Floats, local: Floats) -> Floats:
    return world[..., 0:2] * local[:, :1] + world[..., 2:4] * local[:, 1:] + world[..., 4:6]
