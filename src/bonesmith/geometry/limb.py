"""Two bones that reach a point. Points are complex numbers, y up, and angles are radians."""

import cmath
import math


def reach(offset: complex, upper: float, lower: float, bend: int) -> tuple[float, float]:
    """The directions of two bones of these lengths, whose tip is `offset` from their root or points at it.

    The lower one turns anticlockwise from the upper if `bend` is 1, and clockwise if it is -1.
    """
    far = min(max(abs(offset), abs(upper - lower), 1e-9), upper + lower)

    def corner(side: float, opposite: float) -> float:
        return math.acos(min(max((side**2 + far**2 - opposite**2) / (2 * side * far), -1), 1))

    aim = cmath.phase(offset)
    return aim - bend * corner(upper, lower), aim + bend * corner(lower, upper)
