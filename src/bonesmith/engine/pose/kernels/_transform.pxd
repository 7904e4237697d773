from bonesmith.engine.pose.kernels.tables cimport Constraint, Mapping, Pose

cdef double mapped_value(Pose* pose, Constraint* constraint, Mapping* mapping) noexcept nogil
cdef void solve_transform(Pose* pose, int index) noexcept nogil
