"""Fills an outline with well-shaped triangles of given sizes, within a budget."""

from collections.abc import Callable

import numpy as np
import pythoncdt as cdt
import shapely
from shapely import MultiPolygon

from bonesmith.geometry.arrays import Floats, Indices, Mask, areas, lengths
from bonesmith.geometry.outline import is_hole, shape_of

Sizing = Callable[[Floats], Floats]
"""How long edges should be at each of some points. Only the ratios matter."""

UNIT_TRIANGLE = 3**0.5 / 4
"""The area of an equilateral triangle of side 1."""

_DECIMALS = 3
# Pixels. Smaller triangles show nothing more, whatever the budget.
_SHORTEST_EDGE = 2.0
# A vertex is not worth adding this near to another, as a share of the edge length there.
_CROWDED = 0.55
_SAMPLES_PER_TRIANGLE = 6
_RELAXATIONS = 8
# The steps of Roberts's sequence, which covers a square evenly without being a lattice.
_SCATTER = (0.7548776662466927, 0.5698402909980532)


def triangulate(loops: list[Floats], inner: Floats | None = None) -> tuple[Floats, Indices]:
    """The loops' points followed by `inner`, and constrained Delaunay triangles, clockwise on screen."""
    points = np.concatenate([*loops, *([] if inner is None else [inner])])
    mesh = cdt.Triangulation(cdt.VertexInsertionOrder.AUTO, cdt.IntersectingConstraintEdges.NOT_ALLOWED, 0.0)
    mesh.insert_vertices(np.ascontiguousarray(points, dtype=np.float64))  # type: ignore[call-overload]
    mesh.insert_edges(loop_edges([len(loop) for loop in loops]).astype(np.uintc))  # type: ignore[call-overload]
    mesh.erase_outer_triangles_and_holes()
    triangles = mesh.triangles_array()["vertices"].astype(np.intp)
    # In an order that does not depend on the library's.
    triangles = np.take_along_axis(triangles, (triangles.argmin(axis=1)[:, None] + np.arange(3)) % 3, axis=1)
    return points, triangles[np.lexsort(triangles.T[::-1])]


def loop_edges(counts: list[int]) -> Indices:
    """[edge, 2] for loops of so many vertices, which are numbered one loop after another."""
    members = np.split(np.arange(sum(counts)), np.cumsum(counts)[:-1])
    return np.concatenate([np.column_stack([each, np.roll(each, -1)]) for each in members])


def fewest_triangles(loops: list[Floats]) -> int:
    """With no vertex added. One more on the outline costs one triangle, and one inside costs two."""
    return sum(len(loop) + (2 if is_hole(loop) else -2) for loop in loops)


def fill(loops: list[Floats], budget: int, sizing: Sizing, wanted: Floats) -> tuple[list[Floats], Floats]:
    """The loops with their long edges divided, and points inside them, for at most `budget` triangles.

    The budget must hold `fewest_triangles`. Each `wanted` point is a vertex if there is room for it.
    """
    shape = shape_of(loops)
    shapely.prepare(shape)
    samples = _samples(loops, budget * _SAMPLES_PER_TRIANGLE)
    sizes = sizing(samples)
    scale = float(np.sqrt(shape.area * np.mean(1 / sizes**2) / UNIT_TRIANGLE / budget))

    def edge(points: Floats) -> Floats:
        return np.maximum(sizing(points) * scale, _SHORTEST_EDGE)

    room = budget - 2 * len(wanted)
    while fewest_triangles(divided := _divided(loops, edge)) > max(room, fewest_triangles(loops)):
        scale *= 1.1
    spare = (budget - fewest_triangles(divided)) // 2
    fixed = _with_room(shape, _rounded(wanted), edge)[:spare]
    free = _spread(samples, edge(samples), shape, np.concatenate([*divided, fixed]), spare - len(fixed))
    for _ in range(_RELAXATIONS if len(free) else 0):
        free = _relaxed(divided, fixed, free, edge, shape)
    return divided, np.concatenate([fixed, free])


def _rounded(points: Floats) -> Floats:
    return points.round(_DECIMALS)


def _samples(loops: list[Floats], count: int) -> Floats:
    """Points spread evenly over the shape, however thin it is."""
    points, triangles = triangulate(loops)
    totals = np.cumsum(areas(points, triangles))
    chosen = triangles[np.searchsorted(totals, (np.arange(count) + 0.5) / count * totals[-1])]
    shares = np.arange(1, count + 1)[:, None] * _SCATTER % 1
    shares = np.where(shares.sum(axis=1, keepdims=True) > 1, 1 - shares, shares)
    a, b, c = (points[chosen[:, corner]] for corner in range(3))
    return _rounded(a + shares[:, :1] * (b - a) + shares[:, 1:] * (c - a))


def _divided(loops: list[Floats], edge: Sizing) -> list[Floats]:
    starts = np.concatenate(loops)
    steps = np.concatenate([np.roll(loop, -1, axis=0) for loop in loops]) - starts
    marks = np.linspace(0, 1, 65)
    probes = starts[:, None] + (marks[1:, None] + marks[:-1, None]) / 2 * steps[:, None]
    # Along each edge, how many edges of the right length have gone by.
    passed = np.cumsum(1 / edge(probes.reshape(-1, 2)).reshape(len(starts), -1), axis=1)
    passed = np.pad(passed * lengths(steps)[:, None] * marks[1], [(0, 0), (1, 0)])
    pieces = []
    for start, step, along in zip(starts, steps, passed, strict=True):
        count = max(1, round(along[-1]))
        pieces.append(start + np.interp(np.arange(count) * along[-1] / count, along, marks)[:, None] * step)
    ends = np.cumsum([len(loop) for loop in loops])
    return [
        _rounded(np.concatenate(pieces[end - len(loop) : end])) for loop, end in zip(loops, ends, strict=True)
    ]


def _with_room(shape: MultiPolygon, points: Floats, edge: Sizing) -> Floats:
    """Those that are well inside the shape, and not on top of an earlier one."""
    room = edge(points) / 4
    kept: list[int] = []
    for index in np.flatnonzero(_is_inside(shape, points, room / 2)):
        if np.all(lengths(points[kept] - points[index]) > room[index]):
            kept.append(int(index))
    return points[kept]


def _is_inside(shape: MultiPolygon, points: Floats, depth: Floats) -> Mask:
    boundary = shape.boundary
    shapely.prepare(boundary)
    is_shallow = shapely.dwithin(boundary, shapely.points(points), depth)  # type: ignore[call-overload]
    return np.asarray(shapely.contains_xy(shape, points) & ~is_shallow)


def _spread(samples: Floats, edges: Floats, shape: MultiPolygon, taken: Floats, count: int) -> Floats:
    """Up to `count` of the samples: each time, the one that is farthest from every vertex so far."""
    is_inside = _is_inside(shape, samples, edges * _CROWDED / 2)
    order = np.flatnonzero(is_inside)[np.argsort(samples[is_inside, 0], kind="stable")]
    samples, edges = samples[order], edges[order]
    if not len(samples):
        return samples
    vertices = shapely.STRtree(np.asarray(shapely.points(taken)))
    _, gaps = vertices.query_nearest(shapely.points(samples), return_distance=True, all_matches=False)
    room, xs, longest = gaps / edges, samples[:, 0].copy(), edges.max()
    chosen: list[int] = []
    while len(chosen) < count and room[best := int(room.argmax())] > _CROWDED:
        chosen.append(best)
        reach = room[best] * longest
        near = slice(*np.searchsorted(xs, (xs[best] - reach, xs[best] + reach)))
        room[near] = np.minimum(room[near], lengths(samples[near] - samples[best]) / edges[near])
    return samples[chosen]


def _relaxed(loops: list[Floats], fixed: Floats, free: Floats, edge: Sizing, shape: MultiPolygon) -> Floats:
    """Moves each free point to the middle of its triangles, leaning towards those that are too large."""
    points, triangles = triangulate(loops, np.concatenate([fixed, free]))
    centres = points[triangles].mean(axis=1)
    pulls = areas(points, triangles) / edge(centres) ** 2
    x, y, total = (
        np.bincount(triangles.ravel(), np.repeat(pulls * values, 3))[-len(free) :]
        for values in (centres[:, 0], centres[:, 1], 1)
    )
    moved = _rounded(np.column_stack([x / total, y / total]))
    moved = np.where(_is_inside(shape, moved, edge(moved) / 8)[:, None], moved, free)
    is_distinct = len(np.unique(np.concatenate([fixed, moved]), axis=0)) == len(fixed) + len(moved)
    return moved if is_distinct else free
