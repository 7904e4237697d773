"""A mesh whose rim stays still while control bones move the opening inside it."""

import math
from bisect import bisect_right
from collections.abc import Sequence

from msgspec import Struct

from bonesmith.geometry.generated import Generated, Point, Shares, Unmeshable, smoothstep

FEWEST_POINTS = 6


class Fade(Struct, frozen=True):
    """Control weight rises from 0 to full between two signed distances from a line through the centre."""

    degrees: float
    start: float
    end: float

    def at(self, x: float, y: float) -> float:
        angle = math.radians(self.degrees)
        distance = y * math.cos(angle) - x * math.sin(angle)
        return smoothstep((distance - self.start) / (self.end - self.start))


def ring(
    size: Point,
    hull: Sequence[Point],
    center: Point,
    inner: float,
    controls: Sequence[Point],
    fade: Fade | None = None,
) -> Generated:
    """Three loops and the centre: the window's edge and the hull are pinned, the inner loop moves.

    All points are part pixels. Handles 1 and up are the `controls`. Raises `Unmeshable`.
    """
    _check(size, hull, center)
    if fade is not None and fade.start == fade.end:
        raise Unmeshable("its bias ramp has no length", "give two different distances", "bias")
    count, (cx, cy) = len(hull), center
    moving = [((x - cx) * inner, (y - cy) * inner) for x, y in hull] + [(0.0, 0.0)]
    pulls = [1 - smoothstep(inner)] * count + [1.0]
    bearings = sorted((math.atan2(y - cy, x - cx), handle) for handle, (x, y) in enumerate(controls, 1))

    shares: list[Shares] = [{0: 1.0} for _ in range(2 * count)]
    for (x, y), pull in zip(moving, pulls, strict=True):
        pull *= fade.at(x, y) if fade else 1
        split = {0: 1 - pull} | {handle: pull * part for handle, part in _split(x, y, bearings).items()}
        shares.append({handle: share for handle, share in split.items() if share > 0})

    edge = [_to_edge(center, point, size) for point in hull]
    points = [*edge, *hull, *((cx + x, cy + y) for x, y in moving)]
    return Generated(points, shares, _triangles(count), hull=count)


def _check(size: Point, hull: Sequence[Point], center: Point) -> None:
    if len(hull) < FEWEST_POINTS:
        raise Unmeshable(f"its hull has {len(hull)} points", f"give at least {FEWEST_POINTS}", "hull")
    for index, (x, y) in enumerate(hull):
        if not (0 <= x <= size[0] and 0 <= y <= size[1]):
            trouble = f"hull point {index} is at {x:g}, {y:g} in a window of {size[0]:g} x {size[1]:g}"
            raise Unmeshable(trouble, "keep every point inside the part's window", "hull", index)
    spokes = [(x - center[0], y - center[1]) for x, y in hull]
    turns = [
        math.atan2(ax * by - ay * bx, ax * bx + ay * by)
        for (ax, ay), (bx, by) in zip(spokes, [*spokes[1:], spokes[0]], strict=True)
    ]
    laps = round(sum(turns) / math.tau)
    if abs(laps) != 1:
        trouble = "its hull does not go once around its centre"
        raise Unmeshable(trouble, "put the centre inside the hull, and list the points in order", "center")
    for index, turn in enumerate(turns):
        if not 0 < turn * laps < math.pi:
            trouble = f"its hull turns back after point {index}, as seen from the centre, so it would fold"
            raise Unmeshable(
                trouble, "move the point, or the centre, until it sees every edge", "hull", index
            )


def _to_edge(center: Point, through: Point, size: Point) -> Point:
    """Where the ray from the centre through a point leaves the window."""
    steps = [end - start for start, end in zip(center, through, strict=True)]
    reach = min(
        ((extent if step > 0 else 0) - start) / step
        for start, step, extent in zip(center, steps, size, strict=True)
        if step
    )
    x, y = (
        min(max(start + step * reach, 0.0), extent)
        for start, step, extent in zip(center, steps, size, strict=True)
    )
    return x, y


def _split(x: float, y: float, bearings: list[tuple[float, int]]) -> Shares:
    """How the controls share a point, given from the centre: the two on either side of it take it all."""
    if len(bearings) == 1 or (x == 0 and y == 0):
        return {handle: 1 / len(bearings) for _, handle in bearings}
    bearing = math.atan2(y, x)
    following = bisect_right(bearings, (bearing, math.inf))
    (start, before), (end, after) = bearings[following - 1], bearings[following % len(bearings)]
    blend = smoothstep((bearing - start) % math.tau / ((end - start) % math.tau or math.tau))
    return {before: 1 - blend, after: blend}


def _triangles(count: int) -> list[int]:
    sides = [(index, (index + 1) % count) for index in range(count)]
    triangles = []
    for outer in (0, count):
        inside = outer + count
        for here, following in sides:
            triangles += [outer + here, outer + following, inside + following]
            triangles += [outer + here, inside + following, inside + here]
    for here, following in sides:
        triangles += [2 * count + here, 2 * count + following, 3 * count]
    return triangles
