# What the kernels share. A pixel is RGBA in one word, red the lowest byte.
from libc.stdint cimport uint32_t
from libc.stdlib cimport abs


cdef inline int channel(uint32_t pixel, int index) noexcept nogil:
    return pixel >> 8 * index & 255


# The largest difference among red, green and blue.
cdef inline int widest_gap(uint32_t a, uint32_t b) noexcept nogil:
    return max(
        abs(channel(a, 0) - channel(b, 0)), abs(channel(a, 1) - channel(b, 1)), abs(channel(a, 2) - channel(b, 2))
    )


# The sum of the three differences.
cdef inline int total_gap(uint32_t a, uint32_t b) noexcept nogil:
    return abs(channel(a, 0) - channel(b, 0)) + abs(channel(a, 1) - channel(b, 1)) + abs(channel(a, 2) - channel(b, 2))


# The product of two bytes that stand for 0..1, rounded.
cdef inline int times(int a, int b) noexcept nogil:
    cdef int product = a * b + 128
    return (product + (product >> 8)) >> 8


# `added + kept * behind` in each of red, green and blue. Every blend mode has this form.
cdef inline uint32_t over(uint32_t added, uint32_t kept, uint32_t behind) noexcept nogil:
    cdef uint32_t pixel = 0
    cdef int index
    if kept == 0:
        return added
    for index in range(3):
        pixel |= min(255, channel(added, index) + times(channel(kept, index), channel(behind, index))) << 8 * index
    return pixel
