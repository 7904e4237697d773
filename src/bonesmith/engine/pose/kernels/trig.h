/* Sine, cosine and arctangent to within a few units in the last place. They are inlined and skip
   libm's rounding-mode handling, which is most of its cost on angles of the size that bones have. */
#ifndef BONESMITH_TRIG_H
#define BONESMITH_TRIG_H

#include <math.h>

/* The runtimes' own constants; see RADIANS in layout.py. */
#define BS_PI 3.1415927
#define BS_RADIANS (BS_PI / 180)
#define BS_DEGREES (180 / BS_PI)
#define BS_EPSILON 1e-5
#define BS_QUARTER_TURN 1.5707963267948966
/* How far their 90 degrees is past a true quarter turn, in radians. */
#define BS_QUARTER_EXCESS (90 * BS_RADIANS - BS_QUARTER_TURN)

typedef struct { double cos, sin; } Turn;

static inline Turn bs_turn(double angle) {
    static const double signs[4][2] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    Turn turn;
    if (!(fabs(angle) < 1e5)) {
        turn.cos = cos(angle);
        turn.sin = sin(angle);
        return turn;
    }
    /* Adding 1.5 * 2^52 rounds to a whole number. The quarter turn is split so the product is exact. */
    double quarters = (angle * (1 / BS_QUARTER_TURN) + 6755399441055744.0) - 6755399441055744.0;
    double x = (angle - quarters * 1.5707963267341256) - quarters * 6.077100506506192e-11;
    double x2 = x * x, x4 = x2 * x2, x8 = x4 * x4;
    /* Taylor series, grouped so that the multiplications overlap. */
    double pair[2];
    pair[0] = 1 + x2 * ((-1. / 2 + x2 * (1. / 24)) + x4 * (-1. / 720 + x2 * (1. / 40320))
        + x8 * ((-1. / 3628800 + x2 * (1. / 479001600)) + x4 * (-1. / 87178291200.)));
    pair[1] = x + x * x2 * ((-1. / 6 + x2 * (1. / 120)) + x4 * (-1. / 5040 + x2 * (1. / 362880))
        + x8 * ((-1. / 39916800 + x2 * (1. / 6227020800.)) + x4 * (-1. / 1307674368000.)));
    int quadrant = (int)quarters & 3;
    turn.cos = signs[quadrant][0] * pair[quadrant & 1];
    turn.sin = signs[quadrant][1] * pair[~quadrant & 1];
    return turn;
}

static inline double bs_atan2(double y, double x) {
    static const double eighths[9] = {
        0.0, 0.12435499454676144, 0.24497866312686414, 0.35877067027057225, 0.4636476090008061,
        0.5585993153435624, 0.6435011087932844, 0.7188299996216245, 0.7853981633974483};
    double across = fabs(x), up = fabs(y);
    if (!(across + up > 1e-300 && across + up < 1e300)) return atan2(y, x);
    double small = up < across ? up : across, large = up < across ? across : up;
    /* Turn back by the nearest tabled angle, which leaves a tangent within 1/16. */
    int nearest = (int)(small / large * 8 + 0.5);
    double t = (small - large * (nearest * 0.125)) / (large + small * (nearest * 0.125));
    double t2 = t * t, t4 = t2 * t2;
    double angle = eighths[nearest]
        + (t + t * t2 * ((-1. / 3 + t2 * (1. / 5)) + t4 * ((-1. / 7 + t2 * (1. / 9)) + t4 * (-1. / 11))));
    if (up >= across) angle = BS_QUARTER_TURN - angle;
    if (x < 0) angle = 2 * BS_QUARTER_TURN - angle;
    return copysign(angle, y);
}

#endif
