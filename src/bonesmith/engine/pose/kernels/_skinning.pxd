from bonesmith.engine.pose.kernels.tables cimport Pose, Vector

cdef void skin_slot(Pose* pose, int slot, Vector* out) noexcept nogil
cdef void skin_slots(Pose* pose) noexcept nogil
