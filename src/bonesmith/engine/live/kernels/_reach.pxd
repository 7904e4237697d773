from bonesmith.engine.live.kernels.feet cimport Limb
from bonesmith.engine.pose.kernels.tables cimport Affine, Pose

# Where a foot's bone should be and point, in the world, and the factor on its size.
cdef struct Goal:
    double complex place, heading
    double growth

cdef Affine above(Pose* pose, int bone) noexcept nogil
cdef void reach(Pose* pose, Limb* limb, Goal* goal) noexcept nogil
cdef void seat_sole(Pose* pose, Limb* limb, Goal* goal) noexcept nogil
