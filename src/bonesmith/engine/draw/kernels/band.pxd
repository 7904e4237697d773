# What the drawing kernels share. Coordinates are in samples, y down.
from libc.stdint cimport int32_t, uint32_t


# The rows of `scene.BATCH` and `scene.CLIP`.
cdef struct Batch:
    int32_t first_vertex, first_uv, first_corner, corner_count
    int32_t texture, blend, clip
    uint32_t light, dark

cdef struct Clip:
    int32_t first_vertex, vertex_count, inverse

cdef struct Point:
    double x, y

# The rows of a picture from `top` up to `bottom`, premultiplied. Between bands it is all background.
cdef struct Band:
    uint32_t* samples
    Py_ssize_t stride
    int width, top, bottom
    int supersample
    uint32_t background
    # For each row, the columns that have been drawn on.
    int* lefts
    int* rights
    # For each row, the columns at which the current clip starts and stops showing, in order.
    int* gates
    int* gate_counts
    Py_ssize_t gate_room


# NaN becomes `low`.
cdef inline double within(double value, double low, double high) noexcept nogil:
    value = value if value > low else low
    return value if value < high else high


# The first sample whose centre is at or past `edge`: a left edge takes the tie.
cdef inline int first_centre(double edge, int low, int high) noexcept nogil:
    cdef double place = within(edge - 0.5, low, high)
    cdef int whole = <int>place
    return whole + (whole < place)


# The first row whose centre is below `y`. A bottom edge takes the tie, as in WebGL, whose rows run up.
cdef inline int first_row(Band* band, double y) noexcept nogil:
    return <int>within(y + 0.5, band.top, band.bottom)


# The first sample of a row that is on or right of an edge. Every triangle and clip that shares the
# edge gets the same answer, so nothing is missed or drawn twice. Dividing last keeps a centre that
# is exactly on the edge exactly there.
cdef inline int crossing(Band* band, Point upper, Point lower, int row) noexcept nogil:
    cdef double x = upper.x + (row + 0.5 - upper.y) * (lower.x - upper.x) / (lower.y - upper.y)
    return first_centre(x, 0, band.width)


cdef inline void fill(uint32_t* samples, Py_ssize_t start, Py_ssize_t stop, uint32_t value) noexcept nogil:
    cdef Py_ssize_t x
    for x in range(start, stop):
        samples[x] = value
