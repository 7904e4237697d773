from bonesmith.engine.pose.kernels.tables cimport Pose

cdef void solve_physics(Pose* pose, int index) noexcept nogil
