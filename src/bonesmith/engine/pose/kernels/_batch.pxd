cimport cython

from bonesmith.engine.pose.kernels._rig cimport Memory, Tables
from bonesmith.engine.pose.kernels.tables cimport Affine, Layer, Pose, Vector

# Row 0 of each array of a `Poses`.
cdef struct Rows:
    double* values
    Affine* world
    Vector* vertices
    int* attachments
    int* pictures
    int* order
    int* faults

@cython.final
cdef class Bench:
    cdef Tables tables
    cdef Memory memory
    cdef Pose pose
    cdef Rows rows
    cdef Py_ssize_t capacity, animation_count
    cdef void aim(self, Py_ssize_t row, double* state) noexcept nogil
    cdef void _pose_row(
        self, Py_ssize_t row, double* state, Layer* layers, int layer_count, double seconds
    ) noexcept nogil
