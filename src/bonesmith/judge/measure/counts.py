"""What a rig holds, and what it costs to draw."""

import numpy as np
from msgspec import Struct

from bonesmith.engine.draw.painter import drawn_bounds
from bonesmith.engine.layout import BLOCK, Kind, SlotField
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.take import fitted_take
from bonesmith.formats.viewport import Box

_FPS = 30
_MOST_FRAMES = 900


class Mesh(Struct, rename="camel"):
    """`influences` is the most bones that hold one vertex; 0 if it has no weights."""

    slot: str
    attachment: str
    vertices: int
    triangles: int
    influences: int


class Load(Struct, rename="camel"):
    """The most that one frame draws, and the box around every frame: left, bottom, right, top."""

    animation: str | None
    duration: float
    slots: int
    vertices: int
    triangles: int
    bounds: list[float] | None


class Counts(Struct, rename="camel"):
    """`meshes` are those of every skin, largest first. `drawn` starts with the setup pose."""

    bones: int
    slots: int
    constraints: int
    skins: int
    attachments: int
    meshes: list[Mesh]
    drawn: list[Load]


def count(poser: Poser, animation: str | None) -> Counts:
    """`drawn` covers `animation`, or all of them."""
    model = poser.model
    spans = np.asarray(model.spans)
    meshes = [
        Mesh(
            model.slots[each.slot].name,
            each.name,
            each.vertex_count,
            each.corner_count // 3,
            int(np.diff(spans[each.first_span :][: each.vertex_count + 1]).max(initial=0))
            if each.first_span >= 0
            else 0,
        )
        for each in model.attachments
        if each.kind == Kind.MESH
    ]
    names = [each.name for each in model.animations] if animation is None else [animation]
    return Counts(
        bones=len(model.bones),
        slots=len(model.slots),
        constraints=len(model.constraints),
        skins=len(model.skins),
        attachments=len(model.attachments),
        meshes=sorted(meshes, key=lambda each: -each.triangles),
        drawn=[_load(poser, name) for name in (None, *names)],
    )


def _load(poser: Poser, animation: str | None) -> Load:
    model = poser.model
    costs = np.array(
        [*((1, each.vertex_count, each.corner_count // 3) for each in model.attachments), (0, 0, 0)]
    )
    alphas = (len(model.bones) + np.arange(len(model.slots))) * BLOCK + SlotField.ALPHA
    most = np.zeros(3, int)
    bounds: Box | None = None
    for poses in fitted_take(poser, animation, _FPS, False, _MOST_FRAMES).play(poser):
        shape = poses.capacity, len(model.slots)
        values = np.asarray(poses.values).reshape(poses.capacity, len(model.setup))
        seen = (np.asarray(poses.pictures).reshape(shape) >= 0) & (values[:, alphas] > 0)
        shown = np.where(seen, np.asarray(poses.attachments, int).reshape(shape), -1)[: poses.count]
        most = np.maximum(most, costs[shown].sum(axis=1).max(axis=0))
        if box := drawn_bounds(poses):
            bounds = box.union(bounds)
    edges = None if bounds is None else [round(edge, 4) + 0.0 for edge in bounds]
    slots, vertices, triangles = most.tolist()
    return Load(animation, round(poser.duration(animation), 4), slots, vertices, triangles, edges)
