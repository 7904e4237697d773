from bonesmith.engine.live.kernels.feet cimport Walker
from bonesmith.engine.pose.kernels.tables cimport Affine, Pose

cdef Affine drift_of(Affine* expected, Affine actual) noexcept nogil
cdef bint site_leg(Walker* walker, int leg, Pose* pose, int ground, bint can_sink) noexcept nogil
