"""Thins an outline by growing it only, so that no art is cut off and no gap is closed.

This is the progressive hull of Sander and others (Silhouette Clipping, 2000), in the plane. Each step
adds one triangle to the shape and takes one vertex from the outline: it either covers a dent, or extends
the two neighbours of an edge until they meet. The step that strays least from the art goes first.
"""

import heapq
import math
from typing import NamedTuple

import numpy as np
import shapely

from bonesmith.geometry.arrays import Floats
from bonesmith.geometry.generated import Point

# Pixels that stay between two parts of the outline; far more than later rounding moves a vertex.
_CLEARANCE = 0.05


class _Step(NamedTuple):
    """Removes `vertex`. With a `meeting`, the vertex after it moves there."""

    cost: float
    vertex: int
    version: int
    error: float
    meeting: Point | None


class Enclosure:
    """Loops as `outline.loops_of` gives them, inside a window of `size`.

    `spacing` is the length that edges should have: much shorter ones go early, as they make slivers.
    """

    def __init__(self, loops: list[Floats], size: Point, spacing: float) -> None:
        self._size, self._spacing = size, spacing
        self._points: list[Point] = [(x, y) for loop in loops for x, y in loop.tolist()]
        self.count = len(self._points)
        self._loop = [index for index, loop in enumerate(loops) for _ in loop]
        self._left = [len(loop) for loop in loops]
        members = np.split(np.arange(self.count), np.cumsum(self._left)[:-1])
        self._next: list[int] = np.concatenate([np.roll(each, -1) for each in members]).tolist()
        self._previous: list[int] = np.concatenate([np.roll(each, 1) for each in members]).tolist()
        # These three describe the edge that leaves each vertex. A removed vertex has version -1.
        self._errors = [0.0] * self.count
        self._versions = [0] * self.count
        self._boxes = np.empty((4, self.count))
        self._steps: list[_Step] = []
        for vertex in range(self.count):
            self._refresh(vertex)

    def thin(self, tolerance: float, fewest: int = 0) -> None:
        """Takes steps that stray by up to `tolerance` pixels, until only `fewest` vertices are left."""
        while self._steps and self.count > fewest and self._steps[0].cost <= tolerance:
            step = heapq.heappop(self._steps)
            is_current = step.version == self._versions[step.vertex]
            if is_current and self._left[self._loop[step.vertex]] > 3 and self._is_free(step):
                self._take(step)

    def loops(self) -> list[Floats]:
        loops: list[list[Point]] = [[] for _ in self._left]
        for point, loop, version in zip(self._points, self._loop, self._versions, strict=True):
            if version >= 0:
                loops[loop].append(point)
        return [np.array(loop) for loop in loops]

    def _refresh(self, vertex: int) -> None:
        (x, y), (next_x, next_y) = self._points[vertex], self._points[self._next[vertex]]
        self._boxes[:, vertex] = min(x, next_x), min(y, next_y), max(x, next_x), max(y, next_y)
        self._versions[vertex] += 1
        if step := self._step(vertex):
            heapq.heappush(self._steps, step)

    def _step(self, vertex: int) -> _Step | None:
        before, after = self._previous[vertex], self._next[vertex]
        a, b, c, d = (self._points[each] for each in (before, vertex, after, self._next[after]))
        meeting = None
        if _turn(a, b, c) <= 1e-9:
            error = _distance(b, a, c) + max(self._errors[before], self._errors[vertex])
            # A dent that is deeper than it is wide is a gap between two things, which must not be joined.
            if error > max(math.dist(a, c), self._spacing):
                return None
            shortest = min(math.dist(a, b), math.dist(b, c))
        elif meeting := self._meeting(a, b, c, d):
            error, shortest = _distance(meeting, b, c) + self._errors[vertex], math.dist(b, c)
        else:
            return None
        cost = error * min(1, max(0.3, 2 * shortest / self._spacing))
        return _Step(round(cost, 6), vertex, self._versions[vertex], error, meeting)

    def _meeting(self, a: Point, b: Point, c: Point, d: Point) -> Point | None:
        """Where ab and dc meet when extended, if that is outside the shape and inside the window."""
        closing = (b[0] - a[0]) * (d[1] - c[1]) - (b[1] - a[1]) * (d[0] - c[0])
        if closing <= 1e-9 or _turn(b, c, d) <= 0:
            return None
        reach = _turn(b, c, d) / closing
        x, y = (round(end + (end - start) * reach, 6) for start, end in zip(a, b, strict=True))
        return (x, y) if 0 <= x <= self._size[0] and 0 <= y <= self._size[1] else None

    def _is_free(self, step: _Step) -> bool:
        """Whether the triangle that a step adds is clear of the rest of the outline."""
        points, after = self._points, self._next[step.vertex]
        first = step.vertex if step.meeting else self._previous[step.vertex]
        corners = [points[first], step.meeting or points[step.vertex], points[after]]
        xs, ys = zip(*corners, strict=True)
        left, top, right, bottom = self._boxes
        is_near = (left <= max(xs) + _CLEARANCE) & (right >= min(xs) - _CLEARANCE)
        is_near &= (top <= max(ys) + _CLEARANCE) & (bottom >= min(ys) - _CLEARANCE)
        own = (self._previous[first], first, step.vertex, after)
        edges = [(points[i], points[self._next[i]]) for i in is_near.nonzero()[0].tolist() if i not in own]
        if self._left[self._loop[first]] == 4 and not step.meeting:
            edges.append((points[self._next[after]],) * 2)
        if not edges:
            return True
        gaps = shapely.distance(shapely.polygons(corners), shapely.linestrings(edges))
        return bool(np.min(gaps) > _CLEARANCE)

    def _take(self, step: _Step) -> None:
        before, after = self._previous[step.vertex], self._next[step.vertex]
        self._next[before], self._previous[after] = after, before
        self._versions[step.vertex] = -1
        self._boxes[:, step.vertex] = np.nan
        self._left[self._loop[step.vertex]] -= 1
        self.count -= 1
        self._errors[before] = max(self._errors[before], step.error)
        if step.meeting:
            self._points[after] = step.meeting
            self._errors[after] = max(self._errors[after], step.error)
        for vertex in dict.fromkeys((self._previous[before], before, after, self._next[after])):
            self._refresh(vertex)


def _turn(a: Point, b: Point, c: Point) -> float:
    """Positive where the outline is convex at b."""
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])


def _distance(point: Point, start: Point, end: Point) -> float:
    x, y, along_x, along_y = point[0] - start[0], point[1] - start[1], end[0] - start[0], end[1] - start[1]
    share = min(max((x * along_x + y * along_y) / (along_x**2 + along_y**2 or 1), 0), 1)
    return math.hypot(x - share * along_x, y - share * along_y)
