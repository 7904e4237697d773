from bonesmith.engine.pose.kernels.tables cimport Pose

cdef void solve_path(Pose* pose, int index) noexcept nogil
