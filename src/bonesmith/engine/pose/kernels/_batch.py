# cython: infer_types=True
"""The door from Python: lays a model out for C, and poses batches of rows without the GIL."""

from array import array
from typing import Any

import cython
from cython.cimports.bonesmith.engine.pose.kernels._curves import bake, most_segments
from cython.cimports.bonesmith.engine.pose.kernels._solve import solve
from cython.cimports.bonesmith.engine.pose.kernels.maths import RADIANS, turn_by
from cython.cimports.bonesmith.engine.pose.kernels.tables import (
    Affine,
    Animation,
    Attachment,
    Bone,
    Channel,
    Constraint,
    Curve,
    Heading,
    Influence,
    Key,
    Layer,
    Local,
    Mapping,
    Picture,
    Placement,
    Pose,
    Pull,
    Rig,
    Segment,
    Slot,
    Spring,
    Vector,
)
from cython.cimports.cpython.buffer import PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cython.cimports.libc.math import fabs, floor, fmod
from cython.cimports.libc.string import memcpy
from msgspec.structs import asdict

from bonesmith.engine.pose.plan import depth_first

FLOAT32_MAX = cython.declare(cython.double, 3.4028234e38)

# What a caller says of one layer of one instance; `animation` is -1 for none.
Cue = cython.struct(
    animation=cython.double,
    time=cython.double,
    since=cython.double,
    alpha=cython.double,
    additive=cython.double,
)
# Row 0 of each array of a `Poses`.
Rows = cython.struct(
    values=cython.pointer[cython.double],
    world=cython.pointer[Affine],
    vertices=cython.pointer[Vector],
    attachments=cython.pointer[cython.int],
    pictures=cython.pointer[cython.int],
    order=cython.pointer[cython.int],
    faults=cython.pointer[cython.int],
)


@cython.final
@cython.cclass
class Memory:
    """Keeps buffers alive, and unable to be resized, for as long as C points into them."""

    views: list[Any]

    def __init__(self) -> None:
        self.views = []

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


@cython.final
@cython.cclass
class Tables:
    """A model's rows as C structs, with its curves baked. It never changes."""

    rig: Rig
    memory: Memory
    deform_length: cython.Py_ssize_t
    spare_length: cython.Py_ssize_t
    state_length = cython.declare(cython.Py_ssize_t, visibility="readonly")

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


@cython.final
@cython.cclass
class Bench:
    """One thread's place to pose a model in a skin: scratch memory, aimed at the rows of a `Poses`."""

    tables: Tables
    memory: Memory
    pose: Pose
    rows: Rows
    capacity: cython.Py_ssize_t
    animation_count: cython.Py_ssize_t

    def __init__(self, tables: Tables, plan: Any, poses: Any) -> None:
        self.tables, self.memory = tables, Memory()
        self.capacity, self.animation_count = poses.capacity, len(poses.model.animations)
        pose, rig, memory = cython.address(self.pose), cython.address(tables.rig), self.memory
        pose.rig, pose.step_count = rig, len(plan.steps) // 2
        pose.placement = Placement(0, 0, 1, 1)
        pose.active = cython.cast(cython.p_int, memory.hold(plan.active, 0))
        pose.filled = cython.cast(cython.p_int, memory.hold(plan.filled, 0))
        pose.steps = cython.cast(cython.p_int, memory.hold(plan.steps, 0))
        pose.trusted = cython.cast(cython.p_uchar, memory.zeros(rig.bone_count, 1))
        pose.deformed = cython.cast(cython.p_uchar, memory.zeros(rig.slot_count, 1))
        pose.marked = cython.cast(cython.p_uchar, memory.zeros(rig.slot_count, 1))
        pose.deform = cython.cast(cython.p_double, memory.zeros(tables.deform_length, 8))
        pose.spare = cython.cast(cython.p_double, memory.zeros(tables.spare_length, 8))
        rows, count = cython.address(self.rows), self.capacity
        rows.values = cython.cast(cython.p_double, memory.hold(poses.values, count * rig.value_count * 8))
        rows.world = cython.cast(
            cython.pointer[Affine], memory.hold(poses.world, count * rig.bone_count * 48)
        )
        rows.vertices = cython.cast(
            cython.pointer[Vector], memory.hold(poses.vertices, count * rig.vertex_count * 16)
        )
        rows.attachments = cython.cast(
            cython.p_int, memory.hold(poses.attachments, count * rig.slot_count * 4)
        )
        rows.pictures = cython.cast(cython.p_int, memory.hold(poses.pictures, count * rig.slot_count * 4))
        rows.order = cython.cast(cython.p_int, memory.hold(poses.order, count * rig.slot_count * 4))
        rows.faults = cython.cast(cython.p_int, memory.hold(poses.faults, count * 4))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _pose_row(
        self,
        row: cython.Py_ssize_t,
        state: cython.p_double,
        layers: cython.pointer[Layer],
        layer_count: cython.int,
        seconds: cython.double,
    ) -> cython.void:
        pose, rig, rows = cython.address(self.pose), self.pose.rig, cython.address(self.rows)
        pose.values = rows.values + row * rig.value_count
        pose.local = cython.cast(cython.pointer[Local], pose.values)
        pose.world = rows.world + row * rig.bone_count
        pose.vertices = rows.vertices + row * rig.vertex_count
        pose.attachments = rows.attachments + row * rig.slot_count
        pose.pictures = rows.pictures + row * rig.slot_count
        pose.order = rows.order + row * rig.slot_count
        pose.clock, pose.springs = state, cython.cast(cython.pointer[Spring], state + 1)
        solve(pose, layers, layer_count, seconds)
        rows.faults[row] = pose.fault

    def play(
        self,
        state: Any,
        animation: cython.int,
        times: Any,
        steps: Any,
        since: cython.double,
        last_row: cython.Py_ssize_t,
        seek: cython.bint,
    ) -> None:
        """Poses one instance at each of `times` (finite), each `steps` seconds after the one before.

        `since` is the time of the frame before, which is in `last_row`; both are -1 if there is none.
        With `seek`, no frame knows the time of the one before.
        """
        count: cython.Py_ssize_t = len(times)
        if count > self.capacity or last_row >= self.capacity or animation >= self.animation_count:
            raise ValueError("no such row or animation")
        memory = Memory()
        instance = cython.cast(cython.p_double, memory.hold(state, self.tables.state_length * 8))
        at = cython.cast(cython.p_double, memory.hold(times, count * 8))
        seconds = cython.cast(cython.p_double, memory.hold(steps, count * 8))
        bones, world = self.pose.rig.bone_count, self.rows.world
        layer = Layer(animation, since, since, 1, False, True, True)
        row: cython.Py_ssize_t
        with cython.nogil:
            for row in range(count):
                # Some orders of constraints read a bone before it is placed, and so see the frame before.
                if last_row >= 0 and last_row != row:
                    memcpy(world + row * bones, world + last_row * bones, bones * cython.sizeof(Affine))
                layer.since, layer.time = -1.0 if seek else layer.time, at[row]
                self._pose_row(row, instance, cython.address(layer), animation >= 0, seconds[row])
                last_row = row

    def mix(
        self,
        states: object,
        cues: object,
        layer_count: cython.Py_ssize_t,
        placements: object,
        seconds: cython.double,
        start: cython.Py_ssize_t,
        stop: cython.Py_ssize_t,
    ) -> None:
        """Poses the instances from `start` to `stop`, each in its own row, `seconds` after the last call."""
        if not 0 <= start <= stop <= self.capacity or layer_count < 0:
            raise ValueError("no such rows")
        memory, state_length = Memory(), self.tables.state_length
        state = cython.cast(cython.p_double, memory.hold(states, stop * state_length * 8))
        cue = cython.cast(cython.pointer[Cue], memory.hold(cues, stop * layer_count * cython.sizeof(Cue)))
        placement = cython.cast(
            cython.pointer[Placement], memory.hold(placements, stop * cython.sizeof(Placement))
        )
        layers = cython.cast(cython.pointer[Layer], memory.zeros(layer_count, cython.sizeof(Layer)))
        row: cython.Py_ssize_t
        with cython.nogil:
            for row in range(start, stop):
                self.pose.placement = placement[row]
                count = _cue_layers(cue + row * layer_count, layer_count, self.animation_count, layers)
                self._pose_row(row, state + row * state_length, layers, count, seconds)

    def unsound_bone(self, row: cython.Py_ssize_t) -> int:
        """A bone at which runtimes would make NaN in this row, or pass what float32 holds; else -1."""
        if not 0 <= row < self.capacity:
            raise ValueError("no such row")
        rig = self.pose.rig
        if self.rows.faults[row] >= 0:
            return self.rows.faults[row]
        index: cython.int
        for index in range(rig.bone_count):
            world = self.rows.world + row * rig.bone_count + index
            if self.pose.active[index] and not _all_fit(cython.cast(cython.p_double, world), 6):
                return index
        for index in range(rig.slot_count):
            shown = self.rows.attachments[row * rig.slot_count + index]
            first = self.rows.vertices + row * rig.vertex_count + rig.slots[index].first_vertex
            if shown >= 0 and not _all_fit(
                cython.cast(cython.p_double, first), 2 * rig.attachments[shown].vertex_count
            ):
                return rig.slots[index].bone
        return -1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _cue_layers(
    cues: cython.pointer[Cue],
    cue_count: cython.Py_ssize_t,
    animation_count: cython.Py_ssize_t,
    out: cython.pointer[Layer],
) -> cython.int:
    """Turns one instance's cues into layers, skipping the empty ones, and returns how many there are."""
    count: cython.int = 0
    index: cython.Py_ssize_t
    for index in range(cue_count):
        cue = cues + index
        if 0 <= cue.animation < animation_count and fabs(cue.time) <= FLOAT32_MAX:
            animation = cython.cast(cython.int, cue.animation)
            out[count] = Layer(animation, cue.time, cue.since, cue.alpha, cue.additive != 0, True, count == 0)
            count += 1
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _all_fit(numbers: cython.p_double, count: cython.int) -> cython.bint:
    fit: cython.bint = True
    index: cython.int
    for index in range(count):
        fit &= fabs(numbers[index]) <= FLOAT32_MAX
    return fit


def frame_times(
    first: cython.Py_ssize_t,
    count: cython.Py_ssize_t,
    fps: cython.double,
    duration: cython.double,
    loop: cython.bint,
) -> Any:
    """An animation's own time at each of `count` frames from `first`, which may be before its start."""
    times = array("d", [0.0]) * count
    memory = Memory()
    out = cython.cast(cython.p_double, memory.hold(times, count * 8))
    index: cython.Py_ssize_t
    for index in range(count):
        time = (first + index) / fps
        if loop and duration > 0:
            out[index] = fmod(time, duration) if time >= 0 else time - floor(time / duration) * duration
        else:
            out[index] = min(max(time, 0.0), duration)
    return times
