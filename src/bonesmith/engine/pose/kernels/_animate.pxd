from bonesmith.engine.pose.kernels.tables cimport Channel, Key, Layer, Pose

cdef void start_from_setup(Pose* pose) noexcept nogil
cdef void apply_swaps(Pose* pose, Layer* layer) noexcept nogil
cdef void apply_layer(Pose* pose, Layer* layer) noexcept nogil
cdef void apply_to_slots(Pose* pose, Channel* channel, Layer* layer, Key* key, double value) noexcept nogil
cdef void show_attachment(Pose* pose, int slot, int attachment) noexcept nogil
cdef void reorder_folder(Pose* pose, int* slots, int count) noexcept nogil
cdef void reset_if_passed(Pose* pose, Channel* channel, Layer* layer) noexcept nogil
