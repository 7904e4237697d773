# cython: infer_types=True
"""Poses batches of rows without the GIL: frames of one instance, or one frame of many."""

from array import array
from typing import Any

import cython
from cython.cimports.bonesmith.engine.pose.kernels._rig import Memory, Tables
from cython.cimports.bonesmith.engine.pose.kernels._solve import settle, solve
from cython.cimports.bonesmith.engine.pose.kernels.tables import (
    Affine,
    Cascade,
    Layer,
    Local,
    Placement,
    Pose,
    Spring,
    Vector,
)
from cython.cimports.libc.math import fabs, floor, fmod
from cython.cimports.libc.string import memcpy, memset

FLOAT32_MAX = cython.declare(cython.double, 3.4028234e38)

# What a caller says of one layer of one instance; `animation` is -1 for none.
Cue = cython.struct(
    animation=cython.double,
    time=cython.double,
    since=cython.double,
    alpha=cython.double,
    additive=cython.double,
)


@cython.final
@cython.cclass
class Bench:
    """One thread's place to pose a model in a skin: scratch memory, aimed at the rows of a `Poses`."""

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
        pose.cascades = cython.cast(
            cython.pointer[Cascade], memory.zeros(rig.bone_count, cython.sizeof(Cascade))
        )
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
    def aim(self, row: cython.Py_ssize_t, state: cython.p_double) -> cython.void:
        pose, rig, rows = cython.address(self.pose), self.pose.rig, cython.address(self.rows)
        pose.values = rows.values + row * rig.value_count
        pose.local = cython.cast(cython.pointer[Local], pose.values)
        pose.world = rows.world + row * rig.bone_count
        pose.vertices = rows.vertices + row * rig.vertex_count
        pose.attachments = rows.attachments + row * rig.slot_count
        pose.pictures = rows.pictures + row * rig.slot_count
        pose.order = rows.order + row * rig.slot_count
        pose.clock, pose.springs = state, cython.cast(cython.pointer[Spring], state + 1)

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
        self.aim(row, state)
        solve(cython.address(self.pose), layers, layer_count, seconds)
        self.rows.faults[row] = self.pose.fault

    def strike(self, count: cython.Py_ssize_t) -> None:
        """Poses the first rows from the values, attachments and order that are in them, each on its own.

        Every attachment must be -1 or one that its slot can show.
        """
        if not 0 <= count <= self.capacity:
            raise ValueError("no such rows")
        pose, rig = cython.address(self.pose), self.pose.rig
        memory, length = Memory(), self.tables.state_length
        state = cython.cast(cython.p_double, memory.zeros(length, 8))
        row: cython.Py_ssize_t
        with cython.nogil:
            for row in range(count):
                self.aim(row, state)
                memset(state, 0, length * 8)
                memset(pose.world, 0, rig.bone_count * cython.sizeof(Affine))
                memset(pose.deformed, 0, rig.slot_count)
                memset(pose.pictures, -1, rig.slot_count * cython.sizeof(cython.int))
                settle(pose)
                self.rows.faults[row] = pose.fault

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
        upcoming = cython.declare(Pose)
        with cython.nogil:
            for row in range(start, stop):
                self.aim(min(row + 1, stop - 1), state)
                upcoming = self.pose
                self.pose.upcoming = cython.address(upcoming)
                self.pose.placement = placement[row]
                count = _cue_layers(cue + row * layer_count, layer_count, self.animation_count, layers)
                self._pose_row(row, state + row * state_length, layers, count, seconds)
            self.pose.upcoming = cython.NULL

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
