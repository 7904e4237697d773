/* Four floats as one value: a vector where the compiler has them, else a struct. The results are the same. */

#if defined(__GNUC__)
/* It may sit anywhere that a float can. */
typedef float Rgba __attribute__((vector_size(16), aligned(4)));
static inline Rgba plus(Rgba a, Rgba b) { return a + b; }
static inline Rgba minus(Rgba a, Rgba b) { return a - b; }
static inline Rgba times(Rgba a, Rgba b) { return a * b; }
static inline float channel(Rgba a, int index) { return a[index]; }
#else
typedef struct { float at[4]; } Rgba;
#define RGBA_EACH(op) Rgba out; for (int c = 0; c < 4; c++) out.at[c] = a.at[c] op b.at[c]; return out;
static inline Rgba plus(Rgba a, Rgba b) { RGBA_EACH(+) }
static inline Rgba minus(Rgba a, Rgba b) { RGBA_EACH(-) }
static inline Rgba times(Rgba a, Rgba b) { RGBA_EACH(*) }
static inline float channel(Rgba a, int index) { return a.at[index]; }
#endif

static inline Rgba rgba(float red, float green, float blue, float alpha) {
    Rgba out = {red, green, blue, alpha};
    return out;
}

static inline Rgba grey(float value) { return rgba(value, value, value, value); }
static inline Rgba scaled(Rgba a, float factor) { return times(a, grey(factor)); }
static inline Rgba alphas(Rgba a) { return grey(channel(a, 3)); }
static inline Rgba with_alpha(Rgba a, float alpha) { return rgba(channel(a, 0), channel(a, 1), channel(a, 2), alpha); }

/* Added light stops at white. */
static inline Rgba capped(Rgba a) {
    float red = channel(a, 0), green = channel(a, 1), blue = channel(a, 2);
    return rgba(red < 1 ? red : 1, green < 1 ? green : 1, blue < 1 ? blue : 1, channel(a, 3));
}

/* 0 in the channels that added light has filled: there, the picture no longer follows what is drawn. */
static inline Rgba unsaturated(Rgba a) { return rgba(channel(a, 0) < 1, channel(a, 1) < 1, channel(a, 2) < 1, 1); }

static inline float dot(Rgba a, Rgba b) {
    Rgba each = times(a, b);
    return (channel(each, 0) + channel(each, 2)) + (channel(each, 1) + channel(each, 3));
}
