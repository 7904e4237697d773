from libc.stdint cimport int32_t, uint32_t


cdef extern from "spans.h" nogil:
    enum: SPAN_SLACK

    ctypedef struct Level:
        const uint32_t *texels
        int32_t width, height

    ctypedef struct Brush:
        Level level
        uint32_t light, dark
        int32_t blend, du, dv

    ctypedef struct Span:
        uint32_t *pixels
        int32_t count, u, v

    ctypedef void (*SpanLoop)(const Brush *, const Span *, int) noexcept nogil

    int best_loop()
    SpanLoop span_loop(int loop)
