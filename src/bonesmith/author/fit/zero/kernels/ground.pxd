# A ground is [y, x, 12]: all that a new layer needs to know of the others at each pixel.

cdef enum:
    WANT = 0  # the frame less the layers
    UNDER = 4  # what lies beneath
    THROUGH = 8  # how much light passes what lies above
    LOSS = 9  # the loss so far
    COVER = 10  # how far a new layer may count on being hidden where it does harm


# The knees are the squared colour distances at which the two halves of the loss are half spent. The near
# one tells look-alikes apart, and the far one still pulls on a layer that is a pixel off.
cdef inline float near_knee() noexcept nogil:
    return 0.01


cdef inline float far_knee() noexcept nogil:
    return 0.09


cdef inline float loss(float square) noexcept nogil:
    cdef float half = 0.5, low = near_knee(), high = far_knee()
    return square * (square + half * (low + high)) / ((square + low) * (square + high))


cdef inline float square_of(float* v) noexcept nogil:
    return v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + v[3] * v[3]
