from bonesmith.engine.pose.kernels.tables cimport Layer, Pose

cdef void solve(Pose* pose, Layer* layers, int layer_count, double seconds) noexcept nogil
cdef void settle(Pose* pose) noexcept nogil
