/* One pixel at a time, in plain C, for any processor and byte order. spans.h lists the operations. */

#define V(name) portable_##name
#define LANES 1
#define TARGET
#define vec portable_vec
#define OP SPAN_INLINE

typedef uint32_t vec;

OP vec V(all)(uint32_t n) { return n; }
OP vec V(ramp)(uint32_t n) { (void)n; return 0; }
OP vec V(first)(int n) { (void)n; return 0xffffffff; }
OP vec V(both)(vec a, vec b) { return a & b; }
OP vec V(either)(vec a, vec b) { return a | b; }
OP int V(none)(vec a) { return a == 0; }
OP vec V(step)(vec a, vec b) { return a + b; }
OP vec V(clamp)(vec a, vec most) { return a >> 31 ? 0 : a > most ? most : a; }
OP vec V(weight)(vec u) { return u >> 8 & 0xff; }
OP vec V(even)(vec a) { return a & 0x00ff00ff; }
OP vec V(odd)(vec a) { return a >> 8 & 0x00ff00ff; }
OP vec V(join)(vec even, vec odd) { return even | odd << 8; }
OP vec V(lower)(vec a) { return (a & 0xffff) * 0x10001; }
OP vec V(upper)(vec a) { return (a >> 16) * 0x10001; }
OP vec V(lerp)(vec a, vec b, vec w) { return V(odd)((a << 8) + (b - a) * w + 0x00800080); }

OP vec V(load)(const uint32_t *at) {
    const uint8_t *bytes = (const uint8_t *)at;
    return bytes[0] | (vec)bytes[1] << 8 | (vec)bytes[2] << 16 | (vec)bytes[3] << 24;
}

OP void V(store)(uint32_t *at, vec a) {
    uint8_t *bytes = (uint8_t *)at;
    for (int i = 0; i < 4; i++) bytes[i] = (uint8_t)(a >> 8 * i);
}

OP void V(fetch)(const Level *level, vec u, vec v, vec *out) {
    size_t stride = (size_t)level->width + 1;
    const uint32_t *at = level->texels + (v >> 16) * stride + (u >> 16);
    out[0] = V(load)(at);
    out[1] = V(load)(at + 1);
    out[2] = V(load)(at + stride);
    out[3] = V(load)(at + stride + 1);
}

OP vec V(times)(vec a, vec b) {
    vec products = (a & 0xffff) * (b & 0xffff) + (a & 0xffff0000) * (b >> 16) + 0x00800080;
    return V(odd)(products + V(odd)(products));
}

/* Halves of at most 510, each cut down to 255. */
OP vec V(capped)(vec a) { return V(even)(a | V(odd)(a) * 0xff); }

OP vec V(plus)(vec a, vec b) {
    return V(join)(V(capped)(V(even)(a) + V(even)(b)), V(capped)(V(odd)(a) + V(odd)(b)));
}

OP vec V(minus)(vec a, vec b) { return ~V(plus)(~a, b); }
OP vec V(least)(vec a, vec b) { return a - V(minus)(a, b); }

#undef vec
#undef OP
