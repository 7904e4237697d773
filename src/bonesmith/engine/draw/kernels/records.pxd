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

# A texel coordinate across a triangle: its value at the top corner, and its change for one sample.
cdef struct Slope:
    double start, across, down

cdef struct Mapping:
    Point top
    Slope u, v
