from bonesmith.engine.pose.kernels.tables cimport Pose

cdef int place_bones(Pose* pose, int step) noexcept nogil
cdef void read_local(Pose* pose, int bone) noexcept nogil
cdef void edit_local(Pose* pose, int bone) noexcept nogil
cdef void edit_world(Pose* pose, int bone) noexcept nogil
