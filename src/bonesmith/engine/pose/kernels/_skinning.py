# cython: infer_types=True
"""World vertices of attachments, from their bones and deforms."""

import cython
from cython.cimports.bonesmith.engine.pose.kernels.cache import prefetch
from cython.cimports.bonesmith.engine.pose.kernels.maths import transformed
from cython.cimports.bonesmith.engine.pose.kernels.tables import BLOCK, Affine, Pose, Pull, Vector
from cython.cimports.libc.string import memset


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def skin_slots(pose: cython.pointer[Pose]) -> cython.void:
    """Skins what every slot shows, and turns sequence frames into pictures."""
    rig = pose.rig
    slot: cython.int
    for slot in range(rig.slot_count):
        if pose.upcoming:
            prefetch(pose.upcoming.values + (rig.bone_count + slot) * BLOCK, 1)
        if pose.attachments[slot] < 0 or not pose.active[rig.slots[slot].bone]:
            pose.attachments[slot] = pose.pictures[slot] = -1
            continue
        attachment, frame = rig.attachments + pose.attachments[slot], pose.pictures[slot]
        if attachment.picture_count > 0:
            frame = attachment.setup_picture if frame < 0 else min(frame, attachment.picture_count - 1)
            pose.pictures[slot] = attachment.first_picture + frame
        first = rig.slots[slot].first_vertex
        if pose.upcoming:
            # Three vertices more reach the last cache line, wherever in a line the first one is.
            prefetch(pose.upcoming.vertices + first, (attachment.vertex_count + 3) * cython.sizeof(Vector))
        _skin(pose, slot, pose.vertices + first)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def skin_slot(pose: cython.pointer[Pose], slot: cython.int, out: cython.pointer[Vector]) -> cython.void:
    """For a slot that shows an attachment with no picture."""
    _skin(pose, slot, out)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _skin(pose: cython.pointer[Pose], slot: cython.int, out: cython.pointer[Vector]) -> cython.void:
    rig = pose.rig
    attachment = rig.attachments + pose.attachments[slot]
    count = attachment.vertex_count
    offsets = cython.cast(cython.pointer[Vector], pose.deform + rig.slots[slot].first_deform)
    if attachment.first_span >= 0:
        first = rig.spans[attachment.first_span]
        pull_count: cython.int = rig.spans[attachment.first_span + count] - first
        memset(out, 0, count * cython.sizeof(Vector))
        _blend(pose.world, rig.pulls + first, pull_count, out)
        if pose.deformed[slot]:
            _add_offsets(pose.world, rig.pulls + first, pull_count, offsets, out)
        return
    picture = pose.pictures[slot]
    points = rig.points + (rig.pictures[picture].first_point if picture >= 0 else attachment.first_point)
    bone = pose.world[rig.slots[slot].bone]
    index: cython.int
    if pose.deformed[slot]:
        for index in range(count):
            x, y = points[index].x + offsets[index].x, points[index].y + offsets[index].y
            out[index] = transformed(cython.address(bone), x, y)
    else:
        for index in range(count):
            out[index] = transformed(cython.address(bone), points[index].x, points[index].y)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _blend(
    world: cython.pointer[Affine], pulls: cython.pointer[Pull], count: cython.int, out: cython.pointer[Vector]
) -> cython.void:
    """One flat loop: a loop for each vertex would be too short for the branch predictor."""
    index: cython.int
    for index in range(count):
        pull = pulls + index
        bone, vertex = world + pull.bone, out + pull.vertex
        x = bone.a * pull.x + bone.b * pull.y + bone.x * pull.weight
        y = bone.c * pull.x + bone.d * pull.y + bone.y * pull.weight
        vertex[0] = Vector(vertex.x + x, vertex.y + y)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_offsets(
    world: cython.pointer[Affine],
    pulls: cython.pointer[Pull],
    count: cython.int,
    offsets: cython.pointer[Vector],
    out: cython.pointer[Vector],
) -> cython.void:
    """A weighted deform has an offset for each influence, in that influence's bone."""
    index: cython.int
    for index in range(count):
        pull, offset = pulls + index, offsets + index
        bone, vertex = world + pull.bone, out + pull.vertex
        x = (bone.a * offset.x + bone.b * offset.y) * pull.weight
        y = (bone.c * offset.x + bone.d * offset.y) * pull.weight
        vertex[0] = Vector(vertex.x + x, vertex.y + y)
