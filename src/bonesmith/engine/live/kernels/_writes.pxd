from bonesmith.engine.live.kernels._actor cimport Driver
from bonesmith.engine.pose.kernels._rig cimport Memory
from bonesmith.engine.pose.kernels.tables cimport Pose

cdef enum:
    WROTE_ROTATION = 1
    WROTE_POSITION = 2
    WROTE_SCALE = 4

cdef struct Write:
    int bone, channels
    double rotation, x, y, scale_x, scale_y

cdef class Writes(Driver):
    cdef Memory memory
    cdef Write* rows
    cdef int count, room, bone_count
    # By bone: its row plus one, or 0.
    cdef int* row_of
    cdef void forget(self) noexcept nogil
    cdef bint turns(self, int bone) noexcept nogil
    cdef bint begin(self, Pose* pose, double seconds) noexcept nogil
    cdef void finish(self, Pose* pose) noexcept nogil
