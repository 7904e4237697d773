# cython: infer_types=True
"""Local transforms that a game writes itself. Each holds for the next frame only."""

from typing import Any

import cython
from cython.cimports.bonesmith.engine.live.kernels._actor import Driver
from cython.cimports.bonesmith.engine.live.kernels._writes import (
    WROTE_POSITION,
    WROTE_ROTATION,
    WROTE_SCALE,
    Write,
)
from cython.cimports.bonesmith.engine.pose.kernels._rig import Memory
from cython.cimports.bonesmith.engine.pose.kernels.maths import is_finite
from cython.cimports.bonesmith.engine.pose.kernels.tables import Pose
from cython.cimports.libc.string import memcpy

Pair = tuple[float, float]
Saved = tuple[tuple[int, float | None, Pair | None, Pair | None], ...]


@cython.cclass
class Writes(Driver):
    """It runs after the tracks, and guides no bone."""

    def __init__(self, bone_count: cython.int) -> None:
        if bone_count < 0 or self.bone_count:
            raise ValueError("no such bones")
        self.memory = Memory()
        self.row_of = cython.cast(cython.p_int, self.memory.zeros(bone_count, cython.sizeof(cython.int)))
        self.bone_count: int = bone_count
        self.rows: Any = cython.NULL
        self.count: int = 0
        self.room: int = 0

    def write(self, bone: cython.int, rot: Any = None, pos: Any = None, scl: Any = None) -> None:
        """Sets degrees, an (x, y) in the parent, or an (x, y) scale. None leaves a channel as it is."""
        if not 0 <= bone < self.bone_count:
            raise ValueError("no such bone")
        new = Write(bone, 0, 0, 0, 0, 0, 0)
        if rot is not None:
            new.rotation = rot
        if pos is not None:
            new.x, new.y = pos
        if scl is not None:
            new.scale_x, new.scale_y = scl
        if not is_finite(new.rotation + new.x + new.y + new.scale_x + new.scale_y):
            raise ValueError("a written value must be finite")
        if not self.row_of[bone]:
            if self.count == self.room:
                self._make_room()
            self.rows[self.count] = new
            self.count += 1
            self.row_of[bone] = self.count
        row = self.rows + self.row_of[bone] - 1
        if rot is not None:
            row.rotation, row.channels = new.rotation, row.channels | WROTE_ROTATION
        if pos is not None:
            row.x, row.y, row.channels = new.x, new.y, row.channels | WROTE_POSITION
        if scl is not None:
            row.scale_x, row.scale_y, row.channels = new.scale_x, new.scale_y, row.channels | WROTE_SCALE

    def save(self) -> Saved:
        """The writes that wait for the next frame, each as the arguments of `write`."""
        if not self.count:
            return ()
        saved = []
        index: cython.int
        for index in range(self.count):
            row = self.rows + index
            rot = cython.cast(object, row.rotation) if row.channels & WROTE_ROTATION else None
            pos = cython.cast(object, (row.x, row.y)) if row.channels & WROTE_POSITION else None
            scl = cython.cast(object, (row.scale_x, row.scale_y)) if row.channels & WROTE_SCALE else None
            saved.append((row.bone, rot, pos, scl))
        return tuple(saved)

    def load(self, data: Saved) -> None:
        self.forget()
        for arguments in data:
            self.write(*arguments)

    def _make_room(self) -> None:
        room: cython.int = 2 * self.room + 2
        rows = cython.cast(cython.pointer[Write], self.memory.zeros(room, cython.sizeof(Write)))
        if self.count:
            memcpy(rows, self.rows, self.count * cython.sizeof(Write))
        self.rows, self.room = rows, room

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def forget(self) -> cython.void:
        index: cython.int
        for index in range(self.count):
            self.row_of[self.rows[index].bone] = 0
        self.count = 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def turns(self, bone: cython.int) -> cython.bint:
        """Whether the bone's rotation is written for this frame."""
        if not self.count or bone >= self.bone_count or not self.row_of[bone]:
            return False
        return self.rows[self.row_of[bone] - 1].channels & WROTE_ROTATION

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def begin(self, pose: cython.pointer[Pose], seconds: cython.double) -> cython.bint:
        index: cython.int
        for index in range(self.count):
            row = self.rows + index
            if row.bone >= pose.rig.bone_count:
                continue
            local = pose.local + row.bone
            if row.channels & WROTE_ROTATION:
                local.rotation = row.rotation
            if row.channels & WROTE_POSITION:
                local.x, local.y = row.x, row.y
            if row.channels & WROTE_SCALE:
                local.scale_x, local.scale_y = row.scale_x, row.scale_y
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def finish(self, pose: cython.pointer[Pose]) -> cython.void:
        self.forget()
