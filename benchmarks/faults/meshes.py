"""Meshes that fold, and art that is stretched."""

import copy
from collections.abc import Iterator

import numpy as np

from bonesmith.compiler.gate.rules.winding import signed_areas
from bonesmith.engine.arrays import mesh_triangles
from bonesmith.engine.layout import Kind
from bonesmith.engine.pose.poses import Poses
from faults.subject import PIXELS, Fault, Subject, bump


def folded_by_deform(rig: Subject, animation: str) -> Iterator[Fault]:
    """One side of a mesh in plain view is laid over the rest, like the corner of a page."""
    model, time = rig.model, rig.poser.duration(animation) / 2
    poses = rig.pose(animation, time)
    whole = rig.picture(poses)
    for slot in rig.shuffled(range(len(model.slots))):
        mesh = model.attachments[poses.attachments[slot]]
        if (
            poses.pictures[slot] < 0
            or mesh.kind != Kind.MESH
            or mesh.vertex_count < 8
            or mesh.follows != poses.attachments[slot]
        ):
            continue
        alone = rig.picture(poses, [slot])
        seen = (alone[..., 3] == 255) & (alone == whole).all(axis=2)
        if seen.sum() < max((0.08 * PIXELS) ** 2, 0.7 * (alone[..., 3] == 255).sum()):
            continue
        points = np.reshape(poses.slot_vertices(0, slot), (-1, 2))
        axis = np.linalg.svd(points - points.mean(axis=0))[2][0] * rig.random.choice((1, -1))
        along = points @ axis
        moves = -2 * np.maximum(along - (0.35 * along.min() + 0.65 * along.max()), 0)[:, None] * axis
        offsets = []
        for vertex, move in enumerate(moves):
            spans = model.spans[mesh.first_span + vertex : mesh.first_span + vertex + 2]
            bones = (
                [model.slots[slot].bone]
                if mesh.first_span < 0
                else model.influences[4 * spans[0] : 4 * spans[1] : 4]
            )
            for bone in bones:
                offsets += np.linalg.solve(np.reshape(poses.bone(0, int(bone))[:4], (2, 2)), move).tolist()
        name = model.slots[slot].name
        skin = next(each for each in model.skins if poses.attachments[slot] in each.attachments.values())
        placeholder = next(
            model.placeholders[at][1] for at, each in skin.attachments.items() if each == mesh.follows
        )
        data = copy.deepcopy(rig.data)
        held = data["animations"][animation].setdefault("attachments", {}).setdefault(skin.name, {})
        held[name] = {placeholder: {"deform": [{}, {"time": time, "vertices": offsets}, {"time": 2 * time}]}}
        yield Fault("M03", f"{name} folded by a deform", data, animation, {name})


def folded_by_bone(rig: Subject, animation: str) -> Iterator[Fault]:
    """A bone in the middle of a weighted mesh is bent double."""
    model, duration = rig.model, rig.poser.duration(animation)
    poses, ease = rig.pose(animation, duration / 2), bump(duration / 2, duration / 2)
    for bone in rig.shuffled(rig.free):
        index = rig.bones[bone]
        slots = [
            slot
            for slot in range(len(model.slots))
            if {index, model.bones[index].parent} <= _bound(poses, slot)
        ]
        if slots and model.bones[index].length > 0.05 * rig.size:
            data = rig.with_offset(animation, bone, "rotate", lambda time: 170 * ease(time))
            bent = rig.pose(animation, duration / 2, data)
            if max(_turned_over(poses, bent, slot) for slot in slots) > (0.05 * rig.size) ** 2:
                names = {bone, *(model.slots[slot].name for slot in slots)}
                yield Fault("M03", f"{bone} bent double", data, animation, names)


def _bound(poses: Poses, slot: int) -> set[float]:
    """The bones of the weighted mesh that the slot shows, if it does."""
    model = poses.model
    mesh = model.attachments[poses.attachments[slot]]
    if poses.pictures[slot] < 0 or mesh.first_span < 0:
        return set()
    first, last = model.spans[mesh.first_span], model.spans[mesh.first_span + mesh.vertex_count]
    return set(model.influences[4 * first : 4 * last : 4])


def _turned_over(before: Poses, after: Poses, slot: int) -> float:
    """The area of the triangles that have changed sides."""
    triangles = mesh_triangles(before.model, before.model.attachments[before.attachments[slot]])
    was, now = (
        signed_areas(np.reshape(each.slot_vertices(0, slot), (1, -1, 2)), triangles)
        for each in (before, after)
    )
    return float(np.abs(now[was * now < 0]).sum())


def stretched(rig: Subject, animation: str) -> Iterator[Fault]:
    duration = rig.poser.duration(animation)
    poses = rig.pose(animation, duration / 2)
    for bone in rig.shuffled(rig.free):
        if any(poses.pictures[slot] >= 0 for slot in rig.slots_on({bone})):
            data = copy.deepcopy(rig.data)
            named = data["animations"][animation].setdefault("bones", {}).setdefault(bone, {})
            peak = {"time": duration / 2, rig.random.choice("xy"): rig.random.uniform(3, 4)}
            named["scale"] = [{}, peak, {"time": duration}]
            if rig.changed(poses, rig.pose(animation, duration / 2, data)) > 0.1:
                yield Fault("M07", f"{bone} scaled", data, animation, rig.names(bone))
