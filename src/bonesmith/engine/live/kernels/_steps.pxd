from bonesmith.engine.live.kernels.feet cimport Walker

cdef void stand(Walker* walker, int leg) noexcept nogil
cdef void walk(Walker* walker, double seconds) noexcept nogil
