/* Eight pixels at a time, where the processor has AVX2. spans.h lists the operations. */

#define V(name) avx2_##name
#define LANES 8
#define TARGET __attribute__((target("avx2")))
#define vec avx2_vec
#define OP TARGET SPAN_INLINE

typedef __m256i vec;

OP vec V(all)(uint32_t n) { return _mm256_set1_epi32((int)n); }
OP vec V(indices)(void) { return _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7); }
OP vec V(ramp)(uint32_t n) { return _mm256_mullo_epi32(V(all)(n), V(indices)()); }
OP vec V(first)(int n) { return _mm256_cmpgt_epi32(_mm256_set1_epi32(n), V(indices)()); }
OP vec V(load)(const uint32_t *at) { return _mm256_loadu_si256((const vec *)at); }
OP void V(store)(uint32_t *at, vec a) { _mm256_storeu_si256((vec *)at, a); }
OP vec V(both)(vec a, vec b) { return _mm256_and_si256(a, b); }
OP vec V(either)(vec a, vec b) { return _mm256_or_si256(a, b); }
OP int V(none)(vec a) { return _mm256_testz_si256(a, a); }
OP vec V(step)(vec a, vec b) { return _mm256_add_epi32(a, b); }
OP vec V(clamp)(vec a, vec most) { return _mm256_min_epi32(_mm256_max_epi32(a, V(all)(0)), most); }
OP vec V(even)(vec a) { return _mm256_and_si256(a, _mm256_set1_epi16(0xff)); }
OP vec V(odd)(vec a) { return _mm256_srli_epi16(a, 8); }
OP vec V(join)(vec even, vec odd) { return _mm256_or_si256(even, _mm256_slli_epi16(odd, 8)); }
OP vec V(plus)(vec a, vec b) { return _mm256_adds_epu8(a, b); }
OP vec V(minus)(vec a, vec b) { return _mm256_subs_epu8(a, b); }
OP vec V(least)(vec a, vec b) { return _mm256_min_epu8(a, b); }

/* Rearranges the bytes of every lane. Each byte of `from` is 0..3, or 0x80 for a zero. */
OP vec V(pick)(vec a, uint32_t from) {
    vec lanes = _mm256_setr_epi32(
        0, 0x04040404, 0x08080808, 0x0c0c0c0c, 0, 0x04040404, 0x08080808, 0x0c0c0c0c);
    return _mm256_shuffle_epi8(a, _mm256_or_si256(lanes, V(all)(from)));
}

OP vec V(lower)(vec a) { return V(pick)(a, 0x01000100); }
OP vec V(upper)(vec a) { return V(pick)(a, 0x03020302); }

/* The rounding multiply divides by 32768, so a weight is kept 128 times larger. */
OP vec V(weight)(vec u) { return _mm256_slli_epi16(V(pick)(u, 0x80018001), 7); }

OP vec V(lerp)(vec a, vec b, vec w) {
    return _mm256_add_epi16(a, _mm256_mulhrs_epi16(_mm256_sub_epi16(b, a), w));
}

OP vec V(times)(vec a, vec b) {
    vec rounded = _mm256_add_epi16(_mm256_mullo_epi16(a, b), _mm256_set1_epi16(128));
    return _mm256_mulhi_epu16(rounded, _mm256_set1_epi16(257));
}

/* A texel and the one to its right, four times over. */
OP vec V(pair)(const uint32_t *at) { return _mm256_broadcastq_epi64(_mm_loadl_epi64((const __m128i *)at)); }

/* The pairs for pixels 0, 1, 4 and 5 of `at`. Gather instructions are slower on many processors. */
OP __m256 V(pairs)(const uint32_t *texels, const uint32_t *at) {
    vec low = _mm256_blend_epi32(V(pair)(texels + at[0]), V(pair)(texels + at[1]), 0x0c);
    vec high = _mm256_blend_epi32(V(pair)(texels + at[4]), V(pair)(texels + at[5]), 0xc0);
    return _mm256_castsi256_ps(_mm256_blend_epi32(low, high, 0xf0));
}

OP void V(fetch)(const Level *level, vec u, vec v, vec *out) {
    vec y = _mm256_srli_epi32(v, 16);
    vec row_starts = _mm256_add_epi32(_mm256_madd_epi16(y, _mm256_set1_epi32(level->width)), y);
    uint32_t at[LANES];
    V(store)(at, _mm256_add_epi32(row_starts, _mm256_srli_epi32(u, 16)));
    /* Keeps the indices in memory: loading them is cheaper than extracting them from a register. */
    __asm__("" : "+m"(at));
    for (int below = 0; below < 2; below++) {
        const uint32_t *texels = level->texels + below * (level->width + 1);
        __m256 a = V(pairs)(texels, at), b = V(pairs)(texels, at + 2);
        out[2 * below] = _mm256_castps_si256(_mm256_shuffle_ps(a, b, 0x88));
        out[2 * below + 1] = _mm256_castps_si256(_mm256_shuffle_ps(a, b, 0xdd));
    }
}

#undef vec
#undef OP
