"""One channel's curve between two keys: a cubic Bezier in time and value."""

Handles = tuple[float, float, float, float]
"""Time, value, time, value, as absolute points."""
Knot = tuple[float, float]

_HALVINGS = 50


def split(start: Knot, handles: Handles, end: Knot, time: float) -> tuple[Handles, float, Handles]:
    """The handles up to `time`, the value there, and the handles after it. The curve is unchanged."""
    low, high = 0.0, 1.0
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        is_early = _divided(start[0], handles[0], handles[2], end[0], middle)[2] < time
        low, high = (middle, high) if is_early else (low, middle)
    times = _divided(start[0], handles[0], handles[2], end[0], high)
    values = _divided(start[1], handles[1], handles[3], end[1], high)
    return (times[0], values[0], times[1], values[1]), values[2], (times[3], values[3], times[4], values[4])


def _divided(a: float, b: float, c: float, d: float, share: float) -> tuple[float, ...]:
    """The five inner control points of the two halves, by de Casteljau's rule."""
    ab, bc, cd = a + (b - a) * share, b + (c - b) * share, c + (d - c) * share
    abc, bcd = ab + (bc - ab) * share, bc + (cd - bc) * share
    return ab, abc, abc + (bcd - abc) * share, bcd, cd
