# A gait as C sees it. Points and directions are complex numbers in the gait's space: the skeleton's,
# with y up if it is seen from the side. Angles are radians, and phases are fractions of a cycle.

from libc.math cimport sqrt

from bonesmith.engine.pose.kernels.maths cimport angle_of, turn_by
from bonesmith.engine.pose.kernels.tables cimport Affine, Local, Placement

# Takes its fields by name from `legs.Limb`, which explains them.
cdef struct Limb:
    int joints, bend, ik, control, ankle, sole, top, knee, base
    bint levels_sole
    double phase, stretch, shin, handedness, facing, sole_turn
    double complex rest, rest_heading

# What the body asks of one leg on this frame.
cdef struct Site:
    # Where the foot belongs, the way it points there, and the point whose motion sets the pace.
    double complex home, heading, mark
    # Its home while the body travels.
    double complex track
    # The foot stays between `near` and `reach` of `hip`, and is planned to stay beyond `clear`.
    double complex hip
    double near, clear, reach
    # How far the hip may sink for this foot; 1 or -1 for toes towards +x or -x; -1 if mirrored.
    double give, facing, handedness
    # The world transform expected of the leg's base, and the leg's bones as animated.
    Affine base
    Local top, knee, control, sole

cdef struct Foot:
    # On the ground, or the point of the ground that it is over; and where it is shown.
    double complex place, heading, shown
    # The site's mark and heading when time last passed, and their smoothed rates a second.
    double complex mark, mark_heading, velocity
    double spin, handedness
    # How much of a swing is done, or -1 on the ground; the phase it takes; its peak and present height.
    double progress, span, peak, height
    # Flags: it last stepped while travelling; it was put down without a step; it missed its place.
    double untidy, jumped, missed
    # What constraints added to the base's transform: as allowed for, and as last seen.
    Affine drift, seen

cdef struct Cycle:
    Placement stage
    # `sink` is how far the hips are lowered. The last two are flags.
    double phase, sink, started, running

cdef struct Walker:
    int count, groups
    bint from_above
    double stride, step_time, lift
    Limb* limbs
    Site* sites
    Foot* feet
    Cycle* cycle


cdef inline double complex point(double x, double y) noexcept nogil:
    cdef double complex made = 0
    made.real, made.imag = x, y
    return made


cdef inline double size(double complex z) noexcept nogil:
    return sqrt(z.real * z.real + z.imag * z.imag)


cdef inline double complex unit(double complex z) noexcept nogil:
    cdef double length = size(z)
    return point(z.real / length, z.imag / length) if length > 0 else point(1, 0)


cdef inline double dot(double complex a, double complex b) noexcept nogil:
    return a.real * b.real + a.imag * b.imag


cdef inline double cross(double complex a, double complex b) noexcept nogil:
    return a.real * b.imag - a.imag * b.real


cdef inline double turn_between(double complex a, double complex b) noexcept nogil:
    return angle_of(cross(a, b), dot(a, b))


cdef inline double complex turned(double complex z, double radians) noexcept nogil:
    turn = turn_by(radians)
    return z * point(turn.cos, turn.sin)


cdef inline double complex scaled(double complex z, double x, double y) noexcept nogil:
    return point(z.real * x, z.imag * y)


cdef inline double complex origin_of(Affine* m) noexcept nogil:
    return point(m.x, m.y)


cdef inline double complex through(Affine* m, double complex z) noexcept nogil:
    """A direction as the axes of `m` carry it."""
    return point(m.a * z.real + m.b * z.imag, m.c * z.real + m.d * z.imag)


cdef inline double complex within(Affine* m, double complex z) noexcept nogil:
    """The direction that the axes of `m` carry to `z`. Not finite if they are flat."""
    cdef double area = m.a * m.d - m.b * m.c
    return point((m.d * z.real - m.b * z.imag) / area, (m.a * z.imag - m.c * z.real) / area)
