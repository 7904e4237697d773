from libc.stdint cimport uint32_t

from bonesmith.engine.draw.kernels.band cimport Band

cdef void resolve(Band* band, uint32_t* picture) noexcept nogil
