from bonesmith.engine.pose.kernels.tables cimport Channel, Curve, Key, Segment

cdef Py_ssize_t most_segments(Channel* channel, Key* keys) noexcept nogil
cdef Py_ssize_t bake(Channel* channel, Key* keys, Segment* out, Curve* curve) noexcept nogil
