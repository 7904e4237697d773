/* Four pixels at a time, on every x86-64 processor. spans.h lists the operations. */

#define V(name) sse2_##name
#define LANES 4
#define TARGET
#define vec sse2_vec
#define OP SPAN_INLINE

typedef __m128i vec;

OP vec V(all)(uint32_t n) { return _mm_set1_epi32((int)n); }
OP vec V(ramp)(uint32_t n) { return _mm_setr_epi32(0, (int)n, (int)(2 * n), (int)(3 * n)); }
OP vec V(first)(int n) { return _mm_cmpgt_epi32(_mm_set1_epi32(n), _mm_setr_epi32(0, 1, 2, 3)); }
OP vec V(load)(const uint32_t *at) { return _mm_loadu_si128((const vec *)at); }
OP void V(store)(uint32_t *at, vec a) { _mm_storeu_si128((vec *)at, a); }
OP vec V(both)(vec a, vec b) { return _mm_and_si128(a, b); }
OP vec V(either)(vec a, vec b) { return _mm_or_si128(a, b); }
OP int V(none)(vec a) { return _mm_movemask_epi8(_mm_cmpeq_epi8(a, _mm_setzero_si128())) == 0xffff; }
OP vec V(step)(vec a, vec b) { return _mm_add_epi32(a, b); }
OP vec V(even)(vec a) { return _mm_and_si128(a, _mm_set1_epi16(0xff)); }
OP vec V(odd)(vec a) { return _mm_srli_epi16(a, 8); }
OP vec V(join)(vec even, vec odd) { return _mm_or_si128(even, _mm_slli_epi16(odd, 8)); }
OP vec V(lower)(vec a) { return _mm_shufflehi_epi16(_mm_shufflelo_epi16(a, 0xa0), 0xa0); }
OP vec V(upper)(vec a) { return _mm_shufflehi_epi16(_mm_shufflelo_epi16(a, 0xf5), 0xf5); }
OP vec V(weight)(vec u) { return V(odd)(V(lower)(u)); }
OP vec V(plus)(vec a, vec b) { return _mm_adds_epu8(a, b); }
OP vec V(minus)(vec a, vec b) { return _mm_subs_epu8(a, b); }
OP vec V(least)(vec a, vec b) { return _mm_min_epu8(a, b); }

OP vec V(clamp)(vec a, vec most) {
    vec over = _mm_cmpgt_epi32(a, most), outside = _mm_or_si128(over, _mm_srai_epi32(a, 31));
    return _mm_or_si128(_mm_and_si128(over, most), _mm_andnot_si128(outside, a));
}

OP vec V(lerp)(vec a, vec b, vec w) {
    vec rounded = _mm_or_si128(_mm_slli_epi16(a, 8), _mm_set1_epi16(128));
    return _mm_srli_epi16(_mm_add_epi16(rounded, _mm_mullo_epi16(_mm_sub_epi16(b, a), w)), 8);
}

OP vec V(times)(vec a, vec b) {
    return _mm_mulhi_epu16(_mm_add_epi16(_mm_mullo_epi16(a, b), _mm_set1_epi16(128)), _mm_set1_epi16(257));
}

/* The texel at each of two places, with the one to its right. */
OP __m128 V(pairs)(const uint32_t *first, const uint32_t *second) {
    return _mm_castsi128_ps(
        _mm_unpacklo_epi64(_mm_loadl_epi64((const vec *)first), _mm_loadl_epi64((const vec *)second)));
}

OP void V(fetch)(const Level *level, vec u, vec v, vec *out) {
    /* SSE2 multiplies only signed 16-bit numbers, which the width fits and the stride may not. */
    vec y = _mm_srli_epi32(v, 16);
    vec row_starts = _mm_add_epi32(_mm_madd_epi16(y, _mm_set1_epi32(level->width)), y);
    uint32_t at[LANES];
    V(store)(at, _mm_add_epi32(row_starts, _mm_srli_epi32(u, 16)));
    for (int below = 0; below < 2; below++) {
        const uint32_t *texels = level->texels + below * (level->width + 1);
        __m128 a = V(pairs)(texels + at[0], texels + at[1]), b = V(pairs)(texels + at[2], texels + at[3]);
        out[2 * below] = _mm_castps_si128(_mm_shuffle_ps(a, b, 0x88));
        out[2 * below + 1] = _mm_castps_si128(_mm_shuffle_ps(a, b, 0xdd));
    }
}

#undef vec
#undef OP
