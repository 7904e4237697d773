/* Included once after each lanes_*.h, which defines V (its prefix), LANES and TARGET. See spans.h. */

#define vec V(vec)

TARGET SPAN_INLINE vec V(bilinear)(vec a, vec b, vec c, vec d, vec across, vec down) {
    return V(lerp)(V(lerp)(a, b, across), V(lerp)(c, d, across), down);
}

/* Each channel of `pixels` times its factor. */
TARGET SPAN_INLINE vec V(scaled)(vec pixels, vec red_blue, vec green_alpha) {
    return V(join)(V(times)(V(even)(pixels), red_blue), V(times)(V(odd)(pixels), green_alpha));
}

/* 255 - a, in halves. */
TARGET SPAN_INLINE vec V(rest)(vec a) { return V(minus)(V(all)(0x00ff00ff), a); }

/* The source arrives in halves. One of all zeros leaves `under` as it is, in every mode. */
TARGET SPAN_INLINE vec V(blend)(int mode, vec red_blue, vec green_alpha, vec under) {
    if (mode == BLEND_NORMAL || mode == BLEND_MULTIPLY) {
        vec through = V(rest)(V(upper)(green_alpha));
        vec kept = V(scaled)(under, through, through);
        if (mode == BLEND_NORMAL) return V(plus)(V(join)(red_blue, green_alpha), kept);
        /* Where nothing is under it, the source less its white is left: a stain that is exact on white. */
        vec white = V(least)(V(least)(V(lower)(red_blue), V(upper)(red_blue)), V(lower)(green_alpha));
        vec stain = V(join)(V(minus)(red_blue, white), V(minus)(green_alpha, white));
        vec bare = V(rest)(V(upper)(V(odd)(under)));
        return V(plus)(V(plus)(V(scaled)(under, red_blue, green_alpha), kept), V(scaled)(stain, bare, bare));
    }
    /* Light covers nothing, so it has no alpha. */
    vec green = V(both)(green_alpha, V(all)(0xff));
    if (mode == BLEND_SCREEN) under = V(scaled)(under, V(rest)(red_blue), V(rest)(green));
    return V(plus)(V(join)(red_blue, green), under);
}

/* `u` and `v` are the texel coordinates of the first pixels. */
TARGET SPAN_INLINE void V(span)(const Brush *brush, uint32_t *pixels, int count, vec u, vec v, int plain) {
    const vec last_u = V(all)((uint32_t)(brush->level.width - 1) << 16);
    const vec last_v = V(all)((uint32_t)(brush->level.height - 1) << 16);
    const vec du = V(all)((uint32_t)brush->du * LANES), dv = V(all)((uint32_t)brush->dv * LANES);
    const vec light = V(all)(brush->light), dark = V(all)(brush->dark);
    const int mode = plain ? BLEND_NORMAL : brush->blend;
    for (; count > 0; count -= LANES, pixels += LANES, u = V(step)(u, du), v = V(step)(v, dv)) {
        vec x = V(clamp)(u, last_u), y = V(clamp)(v, last_v), t[4];
        V(fetch)(&brush->level, x, y, t);
        /* Much of a typical part is empty margin. */
        if (V(none)(V(either)(V(either)(t[0], t[1]), V(either)(t[2], t[3])))) continue;

        vec across = V(weight)(x), down = V(weight)(y);
        vec red_blue = V(bilinear)(V(even)(t[0]), V(even)(t[1]), V(even)(t[2]), V(even)(t[3]), across, down);
        vec green_alpha = V(bilinear)(V(odd)(t[0]), V(odd)(t[1]), V(odd)(t[2]), V(odd)(t[3]), across, down);
        if (!plain) {
            vec alpha = V(upper)(green_alpha);
            red_blue = V(plus)(
                V(times)(red_blue, V(even)(light)), V(times)(V(minus)(alpha, red_blue), V(even)(dark)));
            green_alpha = V(plus)(
                V(times)(green_alpha, V(odd)(light)), V(times)(V(minus)(alpha, green_alpha), V(odd)(dark)));
        }
        vec inside = V(first)(count);
        red_blue = V(both)(red_blue, inside);
        green_alpha = V(both)(green_alpha, inside);
        V(store)(pixels, V(blend)(mode, red_blue, green_alpha, V(load)(pixels)));
    }
}

TARGET static void V(spans)(const Brush *shared, const Span *spans, int count) {
    /* A copy cannot be changed by storing pixels, so it can stay in registers. */
    const Brush brush = *shared;
    const vec across_u = V(ramp)((uint32_t)brush.du), across_v = V(ramp)((uint32_t)brush.dv);
    const int plain = brush.blend == BLEND_NORMAL && brush.light == 0xffffffff && brush.dark == 0;
    for (const Span *span = spans; span < spans + count; span++) {
        vec u = V(step)(V(all)((uint32_t)span->u), across_u), v = V(step)(V(all)((uint32_t)span->v), across_v);
        /* The usual case gets a copy of the loop with its choices compiled away. */
        if (plain)
            V(span)(&brush, span->pixels, span->count, u, v, 1);
        else
            V(span)(&brush, span->pixels, span->count, u, v, 0);
    }
}

#undef vec
#undef V
#undef LANES
#undef TARGET
