cdef extern from "prefetch.h" nogil:
    # From `start`, a cache line at a time. A span that does not begin a line may miss its last.
    void prefetch "bs_prefetch"(const void* start, size_t bytes)
