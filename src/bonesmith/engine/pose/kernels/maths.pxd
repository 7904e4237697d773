# Small geometry that every kernel inlines.

from libc.math cimport sqrt

from bonesmith.engine.pose.kernels.tables cimport Affine, Vector

cdef extern from "trig.h" nogil:
    const double PI "BS_PI"
    const double RADIANS "BS_RADIANS"
    const double DEGREES "BS_DEGREES"
    # Below this, runtimes treat a length or a determinant as zero.
    const double EPSILON "BS_EPSILON"
    const double QUARTER_EXCESS "BS_QUARTER_EXCESS"

    ctypedef struct Turn:
        double cos, sin

    Turn turn_by "bs_turn"(double radians)
    double angle_of "bs_atan2"(double y, double x)


cdef inline double length_of(double x, double y) noexcept nogil:
    return sqrt(x * x + y * y)


cdef inline double sign(double value) noexcept nogil:
    return (value > 0) - (value < 0)


cdef inline double clamp(double value, double low, double high) noexcept nogil:
    return high if value > high else low if value < low else value


cdef inline bint is_finite(double value) noexcept nogil:
    return value - value == 0


cdef inline double wrap_degrees(double angle) noexcept nogil:
    """Takes off at most one turn, as runtimes do; a partial mix shows the difference."""
    return angle - 360 if angle > 180 else angle + 360 if angle <= -180 else angle


cdef inline double wrap_radians(double angle) noexcept nogil:
    return angle - 2 * PI if angle > PI else angle + 2 * PI if angle < -PI else angle


cdef inline double determinant(Affine* m) noexcept nogil:
    return m.a * m.d - m.b * m.c


cdef inline bint is_sound(Affine* m) noexcept nogil:
    return is_finite((m.a + m.b) + (m.c + m.d) + (m.x + m.y))


cdef inline Vector transformed(Affine* m, double x, double y) noexcept nogil:
    return Vector(m.a * x + m.b * y + m.x, m.c * x + m.d * y + m.y)


cdef inline void multiply_axes(Affine* outer, Affine* inner, Affine* out) noexcept nogil:
    """Sets the axes of `out` to those of `inner` seen through `outer`. Origins take no part."""
    cdef double a = outer.a * inner.a + outer.b * inner.c, c = outer.c * inner.a + outer.d * inner.c
    cdef double b = outer.a * inner.b + outer.b * inner.d, d = outer.c * inner.b + outer.d * inner.d
    out.a, out.c, out.b, out.d = a, c, b, d


cdef inline void stretch_axes(Affine* m, double along_x, double along_y) noexcept nogil:
    """Scales both axes along the world's x and y."""
    m.a, m.c, m.b, m.d = m.a * along_x, m.c * along_y, m.b * along_x, m.d * along_y


cdef inline void turn_x_axis(Affine* m, Turn turn) noexcept nogil:
    m.a, m.c = turn.cos * m.a - turn.sin * m.c, turn.sin * m.a + turn.cos * m.c


cdef inline void turn_y_axis(Affine* m, Turn turn) noexcept nogil:
    m.b, m.d = turn.cos * m.b - turn.sin * m.d, turn.sin * m.b + turn.cos * m.d


cdef inline void turn_axes(Affine* m, double radians) noexcept nogil:
    cdef Turn turn = turn_by(radians)
    turn_x_axis(m, turn)
    turn_y_axis(m, turn)
