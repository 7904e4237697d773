/* Asks for memory to be brought into the cache. It is a hint: any address will do, and none is read. */
#ifndef BONESMITH_PREFETCH_H
#define BONESMITH_PREFETCH_H

#include <stddef.h>
#include <stdint.h>

#define BS_CACHE_LINE 64

static inline void bs_prefetch(const void *start, size_t bytes) {
#ifdef __GNUC__
    for (size_t offset = 0; offset < bytes; offset += BS_CACHE_LINE) {
        __builtin_prefetch((const void *)((uintptr_t)start + offset), 1);
        /* Without this, GCC may take the loop to have no effect, and remove it. */
        __asm__ volatile("");
    }
#else
    (void)start;
    (void)bytes;
#endif
}

#endif
