cdef extern from "rgba.h" nogil:
    ctypedef struct Rgba:
        pass

    Rgba rgba(float red, float green, float blue, float alpha)
    Rgba grey(float value)
    Rgba plus(Rgba a, Rgba b)
    Rgba minus(Rgba a, Rgba b)
    Rgba times(Rgba a, Rgba b)
    Rgba scaled(Rgba a, float factor)
    Rgba alphas(Rgba a)
    Rgba with_alpha(Rgba a, float alpha)
    Rgba capped(Rgba a)
    Rgba unsaturated(Rgba a)
    float channel(Rgba a, int index)
    float dot(Rgba a, Rgba b)
