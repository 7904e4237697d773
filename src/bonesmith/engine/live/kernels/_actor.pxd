cimport cython

from bonesmith.engine.pose.kernels._batch cimport Bench
from bonesmith.engine.pose.kernels._rig cimport Memory
from bonesmith.engine.pose.kernels.tables cimport Affine, Pose

cdef enum:
    MOST_DRIVERS = 8

cdef class Driver:
    cdef void warm(self) noexcept nogil
    cdef bint begin(self, Pose* pose, double seconds) noexcept nogil
    cdef void guide(self, Pose* pose, int bone, Affine* parent) noexcept nogil
    cdef void finish(self, Pose* pose) noexcept nogil

@cython.final
cdef class Actor:
    cdef readonly object poses, state
    cdef Bench bench
    cdef Memory memory
    cdef Pose* pose
    cdef unsigned char* guided
    cdef list held
    cdef void* drivers[MOST_DRIVERS]
    cdef void warm_headers(self) noexcept nogil
    cdef void warm(self) noexcept nogil
    cdef bint advance(self, double seconds) noexcept nogil
