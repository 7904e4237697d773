from bonesmith.engine.pose.kernels.tables cimport Layer, Pose

cdef void start_from_setup(Pose* pose) noexcept nogil
cdef void apply_swaps(Pose* pose, Layer* layer) noexcept nogil
cdef void apply_layer(Pose* pose, Layer* layer) noexcept nogil
