# What the refiner draws, and the arithmetic of one layer at one pixel. Colours are premultiplied, 0..1.
# Face, Pull and Layer repeat `refine/art.py`.

from bonesmith.author.fit.kernels.rgba cimport Rgba, alphas, grey, minus, plus, scaled, times, with_alpha

cdef enum:
    NORMAL, ADDITIVE, MULTIPLY, SCREEN

# Bit k of `hull` says that no other face shares the side from corner k to the next.
cdef struct Face:
    int corners[3]
    int hull, first_pull, pull_count
    float uvs[6]

# One bone's weighted x, y and 1 at each corner of a face.
cdef struct Pull:
    int bone
    float points[9]

# `outline_count` is -1 for a layer that is not clipped.
cdef struct Layer:
    Rgba* texels
    Face* faces
    Pull* pulls
    int width, height, face_count, first_vertex, blend, first_outline, outline_count, inverse
    Rgba light, dark

# Something that is linear in a pixel's column and row.
cdef struct Ramp:
    double across, down, start

# A face as posed: the shares of its second and third corners, and the texel. `turn` is its area's sign.
cdef struct Patch:
    Ramp second, third, u, v
    Face* face
    int layer, turn

# The art at a pixel, and its change with each texel coordinate.
cdef struct Sample:
    Rgba colour, du, dv

# Every blend mode gives `own + through * under`, channel by channel.
cdef struct Film:
    Rgba own, through


cdef inline double ramp_at(Ramp* ramp, int x, int y) noexcept nogil:
    return ramp.across * x + (ramp.down * y + ramp.start)


cdef inline Sample sampled(Layer* layer, Patch* patch, int x, int y) noexcept nogil:
    """Bilinear. Off the texels, there is nothing."""
    cdef double u = ramp_at(&patch.u, x, y), v = ramp_at(&patch.v, x, y)
    cdef Sample out
    if not (0 <= u < layer.width - 1 and 0 <= v < layer.height - 1):
        out.colour = out.du = out.dv = grey(0)
        return out
    cdef int column = <int>u, row = <int>v
    cdef float across = u - column, down = v - row
    cdef Rgba* top = layer.texels + row * layer.width + column
    cdef Rgba* bottom = top + layer.width
    cdef Rgba upper = minus(top[1], top[0]), lower = minus(bottom[1], bottom[0])
    cdef Rgba start = plus(top[0], scaled(upper, across))
    out.du = plus(upper, scaled(minus(lower, upper), down))
    out.dv = minus(plus(bottom[0], scaled(lower, across)), start)
    out.colour = plus(start, scaled(out.dv, down))
    return out


cdef inline Rgba tinted(Layer* layer, Rgba colour) noexcept nogil:
    return plus(times(colour, layer.light), times(minus(alphas(colour), colour), layer.dark))


cdef inline Film film_of(int mode, Rgba colour) noexcept nogil:
    """Only the normal mode changes alpha."""
    cdef Film film
    film.own, film.through = colour, minus(grey(1), alphas(colour))
    if mode == MULTIPLY:
        film.own, film.through = grey(0), with_alpha(plus(film.through, colour), 1)
    elif mode != NORMAL:
        film.own = with_alpha(colour, 0)
        film.through = grey(1) if mode == ADDITIVE else minus(grey(1), film.own)
    return film


cdef inline Rgba covered(Layer* layer, Rgba colour, Rgba under) noexcept nogil:
    cdef Film film = film_of(layer.blend, tinted(layer, colour))
    return plus(film.own, times(film.through, under))


cdef inline Rgba effect_of(int mode, Rgba change, Rgba under) noexcept nogil:
    """What a change in a layer's tinted colour does to its blend with `under`."""
    if mode == NORMAL:
        return minus(change, times(alphas(change), under))
    if mode == MULTIPLY:
        return times(minus(change, alphas(change)), under)
    return with_alpha(change if mode == ADDITIVE else minus(change, times(change, under)), 0)


cdef inline bint is_clipped(Layer* layer, double* outlines, double x, double y) noexcept nogil:
    cdef double* points = outlines + 2 * layer.first_outline
    cdef double *a
    cdef double *b
    cdef bint inside = False
    cdef int corner
    for corner in range(layer.outline_count):
        a, b = points + 2 * corner, points + 2 * ((corner + 1) % layer.outline_count)
        if (a[1] > y) != (b[1] > y) and x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1]):
            inside = not inside
    return inside == layer.inverse
