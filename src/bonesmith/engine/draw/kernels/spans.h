/* The span loop: sample, tint and blend the runs of pixels that a triangle covers.
 *
 * The loop is written once, in span_loop.h, over a small set of operations that each lanes_*.h
 * provides. All of them are exact integer operations, so every processor draws the same bytes.
 *
 * A `vec` holds LANES pixels of 32 bits. For arithmetic a pixel is split in two, red with blue and
 * green with alpha, so that each channel has a 16-bit *half* of a lane to itself.
 *
 *   all(n), ramp(n)           n in every lane; 0, n, 2n, ...
 *   first(n)                  all bits set in the first n lanes
 *   load, store               LANES pixels
 *   both, either, none        bitwise and, bitwise or, whether every bit is clear
 *   step(a, b)                add lanes, wrapping
 *   clamp(a, most)            signed lanes into 0..most
 *   fetch(level, u, v, out)   the 2x2 texels at the whole parts of 16.16 coordinates
 *   weight(u)                 the top 8 bits of u's fraction, in the form that `lerp` takes
 *   even, odd, join           split pixels into halves, and put them together
 *   lower, upper              copy one half of each lane into both
 *   lerp(a, b, w)             halves: a + (b - a) * w / 256, rounded
 *   times(a, b)               halves: a * b / 255, rounded
 *   plus, minus, least        bytes: add and subtract without wrapping, and the smaller
 */
#ifndef BONESMITH_SPANS_H
#define BONESMITH_SPANS_H

#include <stddef.h>
#include <stdint.h>

/* A span reads and rewrites, unchanged, up to this many pixels past its end. */
#define SPAN_SLACK 8

enum { BLEND_NORMAL, BLEND_ADDITIVE, BLEND_MULTIPLY, BLEND_SCREEN };
enum { LOOP_PORTABLE, LOOP_SSE2, LOOP_AVX2 };

/* Premultiplied RGBA bytes. A spare column and row repeat the last, so a row has width + 1 texels. */
typedef struct {
    const uint32_t *texels;
    int32_t width, height;
} Level;

/* The tints are premultiplied, red in the lowest byte; `dark` has no alpha. du and dv lead from one
 * pixel's texel coordinates to the next's. */
typedef struct {
    Level level;
    uint32_t light, dark;
    int32_t blend, du, dv;
} Brush;

/* u and v are the first pixel's texel coordinates, in 16.16 fixed point. */
typedef struct {
    uint32_t *pixels;
    int32_t count, u, v;
} Span;

typedef void (*SpanLoop)(const Brush *brush, const Span *spans, int count);

#if defined(__GNUC__)
#define SPAN_INLINE static inline __attribute__((always_inline))
#else
#define SPAN_INLINE static inline
#endif

#include "lanes_portable.h"
#include "span_loop.h"

#if defined(__GNUC__) && defined(__x86_64__)

#include <immintrin.h>

#include "lanes_sse2.h"
#include "span_loop.h"

#include "lanes_avx2.h"
#include "span_loop.h"

static inline int best_loop(void) { return __builtin_cpu_supports("avx2") ? LOOP_AVX2 : LOOP_SSE2; }

static inline SpanLoop span_loop(int loop) {
    return loop == LOOP_AVX2 ? avx2_spans : loop == LOOP_SSE2 ? sse2_spans : portable_spans;
}

#else

static inline int best_loop(void) { return LOOP_PORTABLE; }
static inline SpanLoop span_loop(int loop) { (void)loop; return portable_spans; }

#endif
#endif
