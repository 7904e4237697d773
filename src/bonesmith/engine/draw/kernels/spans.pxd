from libc.stdint cimport int32_t, uint32_t


cdef extern from "spans.h" nogil:
    enum: SPAN_SLACK

    ctypedef struct Level:
        const uint32_t *texels
        int32_t width, height

    ctypedef struct Brush:
        Level level
        uint32_t light, dark
        int32_t blend

    ctypedef void (*SpanLoop)(uint32_t *, int, const Brush *, int32_t, int32_t, int32_t, int32_t) noexcept nogil

    int best_loop()
    SpanLoop span_loop(int loop)
