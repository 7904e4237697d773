from bonesmith.engine.live.kernels.deck cimport Deck

cdef void step_clips(Deck* deck, double seconds) noexcept nogil
cdef void finish_step(Deck* deck) noexcept nogil
cdef void start_clip(Deck* deck, int index) noexcept nogil
cdef void remove_clips(Deck* deck, int start, int stop) noexcept nogil
