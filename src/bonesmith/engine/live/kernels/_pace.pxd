from bonesmith.engine.live.kernels.feet cimport Walker

# The seconds of a foot's stance and swing, and how many strides a second the busiest foot must cover.
cdef struct Pace:
    double stance, swing, strides

cdef double room(Walker* walker, int leg, double complex start, double complex way) noexcept nogil
cdef Pace pace_of(Walker* walker) noexcept nogil
cdef double complex landing(Walker* walker, int leg, Pace* pace, double seconds) noexcept nogil
cdef double complex landing_heading(Walker* walker, int leg, Pace* pace, double seconds) noexcept nogil
cdef double seconds_left(Walker* walker, int leg) noexcept nogil
cdef double twist_limit(Walker* walker) noexcept nogil
