from bonesmith.engine.pose.kernels.tables cimport Pose

cdef void solve_ik(Pose* pose, int index) noexcept nogil
