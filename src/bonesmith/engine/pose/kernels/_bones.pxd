from bonesmith.engine.pose.kernels.tables cimport Affine, Pose

cdef int place_bones(Pose* pose, int step) noexcept nogil
cdef void place_bone(Pose* pose, int bone, Affine* parent) noexcept nogil
cdef void read_local(Pose* pose, int bone) noexcept nogil
cdef void edit_local(Pose* pose, int bone) noexcept nogil
cdef void edit_world(Pose* pose, int bone) noexcept nogil
