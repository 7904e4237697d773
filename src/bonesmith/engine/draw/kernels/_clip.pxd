from bonesmith.engine.draw.kernels.band cimport Band, Point

cdef void find_gates(Band* band, Point* outline, int count, bint inverse) noexcept nogil
