# cython: infer_types=True
"""Lays a model out for C: its rows as structs, its arrays shared, and its curves baked."""

from typing import Any

import cython
from cython.cimports.bonesmith.engine.pose.kernels._curves import bake, most_segments
from cython.cimports.bonesmith.engine.pose.kernels.maths import RADIANS, turn_by
from cython.cimports.bonesmith.engine.pose.kernels.tables import (
    Animation,
    Attachment,
    Bone,
    Channel,
    Constraint,
    Curve,
    Heading,
    Influence,
    Key,
    Local,
    Mapping,
    Picture,
    Pull,
    Segment,
    Slot,
    Spring,
    Vector,
)
from cython.cimports.cpython.buffer import PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from msgspec.structs import asdict

from bonesmith.engine.pose.plan import depth_first


@cython.cclass
class Memory:
    """Keeps buffers alive, and unable to be resized, for as long as C points into them."""

    def __init__(self) -> None:
        self.views: list[Any] = []

    @cython.cfunc
    @cython.exceptval(check=True)
    def hold(self, buffer: object, least_bytes: cython.Py_ssize_t) -> cython.p_void:
        held = memoryview(buffer)  # type: ignore[arg-type]
        if held.nbytes < least_bytes:
            raise ValueError(f"a buffer of {held.nbytes} bytes is short of {least_bytes}")
        self.views.append(held)
        view = cython.declare(cython.Py_buffer)
        PyObject_GetBuffer(held, cython.address(view), PyBUF_SIMPLE)
        address = view.buf
        PyBuffer_Release(cython.address(view))
        return address

    @cython.cfunc
    @cython.exceptval(check=True)
    def zeros(self, count: cython.Py_ssize_t, size: cython.Py_ssize_t) -> cython.p_void:
        return self.hold(bytearray(max(count * size, 1)), 0)


@cython.cclass
class Tables:
    """A model's rows as C structs, with its curves baked. It never changes."""

    def __init__(self, model: Any) -> None:
        self.memory = Memory()
        self.rig.bone_count, self.rig.slot_count = len(model.bones), len(model.slots)
        self.rig.value_count, self.rig.vertex_count = len(model.setup), model.vertex_count
        self.rig.reference_scale = model.reference_scale
        self.deform_length = model.deform_length
        # The clock, then the springs.
        self.state_length = 1 + model.spring_count * (cython.sizeof(Spring) // cython.sizeof(cython.double))
        # A path's points and lengths, then five numbers for each stop along it.
        most_vertices = max([0] + [attachment.vertex_count for attachment in model.attachments])
        most_bones = max([0] + [constraint.bone_count for constraint in model.constraints])
        self.spare_length = 3 * most_vertices + 5 * (most_bones + 1)
        self._share_arrays(model)
        self._copy_rows(model)
        self._weigh_influences(model)
        self._note_headings()
        self._bake_curves(len(model.channels))

    @cython.cfunc
    def _share_arrays(self, model: Any) -> None:
        rig, memory = cython.address(self.rig), self.memory
        rig.setup = cython.cast(cython.p_double, memory.hold(model.setup, 0))
        rig.lengths = cython.cast(cython.p_double, memory.hold(model.lengths, 0))
        rig.points = cython.cast(cython.pointer[Vector], memory.hold(model.points, 0))
        rig.keys = cython.cast(cython.pointer[Key], memory.hold(model.keys, 0))
        rig.deforms = cython.cast(cython.p_float, memory.hold(model.deforms, 0))
        rig.members = cython.cast(cython.p_int, memory.hold(model.members, 0))
        rig.spans = cython.cast(cython.p_int, memory.hold(model.spans, 0))
        rig.orders = cython.cast(cython.p_int, memory.hold(model.orders, 0))
        tree, starts, stops = depth_first(model)
        rig.tree = cython.cast(cython.p_int, memory.hold(tree, 0))
        rig.tree_starts = cython.cast(cython.p_int, memory.hold(starts, 0))
        rig.tree_stops = cython.cast(cython.p_int, memory.hold(stops, 0))

    @cython.cfunc
    def _copy_rows(self, model: Any) -> None:
        rig, memory = cython.address(self.rig), self.memory
        index: cython.Py_ssize_t
        rig.bones = cython.cast(cython.pointer[Bone], memory.zeros(len(model.bones), cython.sizeof(Bone)))
        for index, row in enumerate(model.bones):
            rig.bones[index] = asdict(row)
        rig.slots = cython.cast(cython.pointer[Slot], memory.zeros(len(model.slots), cython.sizeof(Slot)))
        for index, row in enumerate(model.slots):
            rig.slots[index] = asdict(row)
        rig.pictures = cython.cast(
            cython.pointer[Picture], memory.zeros(len(model.pictures), cython.sizeof(Picture))
        )
        for index, row in enumerate(model.pictures):
            rig.pictures[index].first_point = row.first_point
        rig.attachments = cython.cast(
            cython.pointer[Attachment], memory.zeros(len(model.attachments), cython.sizeof(Attachment))
        )
        for index, row in enumerate(model.attachments):
            rig.attachments[index] = asdict(row)
        rig.constraints = cython.cast(
            cython.pointer[Constraint], memory.zeros(len(model.constraints), cython.sizeof(Constraint))
        )
        for index, row in enumerate(model.constraints):
            rig.constraints[index] = asdict(row)
        rig.mappings = cython.cast(
            cython.pointer[Mapping], memory.zeros(len(model.mappings), cython.sizeof(Mapping))
        )
        for index, row in enumerate(model.mappings):
            rig.mappings[index] = asdict(row)
        rig.animations = cython.cast(
            cython.pointer[Animation], memory.zeros(len(model.animations), cython.sizeof(Animation))
        )
        for index, row in enumerate(model.animations):
            rig.animations[index] = asdict(row)
        rig.channels = cython.cast(
            cython.pointer[Channel], memory.zeros(len(model.channels), cython.sizeof(Channel))
        )
        for index, row in enumerate(model.channels):
            rig.channels[index] = asdict(row)

    @cython.cfunc
    def _weigh_influences(self, model: Any) -> None:
        count: cython.Py_ssize_t = len(model.influences) // 4
        stated = cython.cast(cython.pointer[Influence], self.memory.hold(model.influences, 0))
        self.rig.pulls = cython.cast(cython.pointer[Pull], self.memory.zeros(count, cython.sizeof(Pull)))
        index: cython.Py_ssize_t
        vertex: cython.int
        for first_span, vertex_count in {(row.first_span, row.vertex_count) for row in model.attachments}:
            for vertex in range(vertex_count if first_span >= 0 else 0):
                span = self.rig.spans + cython.cast(cython.int, first_span) + vertex
                for index in range(span[0], span[1]):
                    weight: cython.double = stated[index].weight
                    x, y = stated[index].x * weight, stated[index].y * weight
                    self.rig.pulls[index] = Pull(
                        x, y, weight, cython.cast(cython.int, stated[index].bone), vertex
                    )

    @cython.cfunc
    def _note_headings(self) -> None:
        rig = cython.address(self.rig)
        rig.headings = cython.cast(
            cython.pointer[Heading], self.memory.zeros(rig.bone_count, cython.sizeof(Heading))
        )
        setup = cython.cast(cython.pointer[Local], rig.setup)
        bone: cython.int
        for bone in range(rig.bone_count):
            degrees = setup[bone].rotation + setup[bone].shear_x
            turn = turn_by(degrees * RADIANS)
            rig.headings[bone] = Heading(degrees, turn.cos, turn.sin)

    @cython.cfunc
    def _bake_curves(self, channel_count: cython.Py_ssize_t) -> None:
        rig = cython.address(self.rig)
        room: cython.Py_ssize_t = 0
        index: cython.Py_ssize_t
        for index in range(channel_count):
            room += most_segments(rig.channels + index, rig.keys)
        segments = cython.cast(cython.pointer[Segment], self.memory.zeros(room, cython.sizeof(Segment)))
        rig.curves = cython.cast(
            cython.pointer[Curve], self.memory.zeros(channel_count, cython.sizeof(Curve))
        )
        for index in range(channel_count):
            segments += bake(rig.channels + index, rig.keys, segments, rig.curves + index)
