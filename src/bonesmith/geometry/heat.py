"""Skinning weights by heat, after Baran and Popović (Automatic Rigging and Animation, 2007).

Each point is warmed by the bone that is nearest to it inside the shape, the more so the nearer that is,
and the heat spreads through the shape until it settles. It cannot cross a gap. The weights are smooth,
lie between 0 and 1, and sum to 1.
"""

import numpy as np
import shapely
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import splu
from shapely import MultiPolygon

from bonesmith.geometry.arrays import Floats, Indices, areas, edges_of, lengths, nearest_on

# How firmly a bone holds the points nearest to it, as in the paper. Less makes hands and feet rubbery.
_GRIP = 1.0
# The solve runs on a mesh at least this fine, so that weights do not depend on the triangle budget.
_FINE_TRIANGLES = 1500
# Lines of sight are tried to this many segments; others are reached along the mesh's edges.
_SIGHT_LINES = 3


def heat_weights(
    shape: MultiPolygon, points: Floats, triangles: Indices, segments: Floats, owners: Indices
) -> tuple[Floats, Floats]:
    """[vertex, bone] weights, and each vertex's distance from its bone, for a mesh that fills `shape`.

    `segments` is [segment, end, xy], and `owners` holds the bone of each. An island that no bone
    reaches has weights of 0 and an infinite distance.
    """
    count = len(points)
    while len(triangles) < _FINE_TRIANGLES:
        points, triangles = _quartered(points, triangles)
    distances, nearest = _nearest_segments(shape, points, triangles, segments)
    reached = np.flatnonzero(np.isfinite(distances))
    grip = grips(points, triangles, distances)[reached]
    sources = np.zeros((len(reached), owners.max() + 1))
    sources[np.arange(len(reached)), owners[nearest[reached]]] = grip
    system = laplacian(points, triangles)[reached][:, reached] + sparse.diags_array(grip)
    weights = np.zeros((len(points), sources.shape[1]))
    if len(reached):
        weights[reached] = splu(sparse.csc_array(system)).solve(sources)
    return np.clip(weights[:count], 0, 1), distances[:count]


def laplacian(points: Floats, triangles: Indices) -> sparse.csr_array:
    """The cotangent Laplacian. No edge's conductance is negative, which keeps weights within 0 and 1."""
    edges, sides = edges_of(triangles)
    corners = points[triangles]
    opposite = np.roll(corners, -2, axis=1)
    dots = ((corners - opposite) * (np.roll(corners, -1, axis=1) - opposite)).sum(axis=2)
    cotangents = dots / np.maximum(2 * areas(points, triangles), 1e-12)[:, None]
    conductance = np.clip(np.bincount(sides.ravel(), cotangents.ravel()) / 2, 1e-4, 1e4)
    links = sparse.coo_array((conductance, (edges[:, 0], edges[:, 1])), shape=(len(points),) * 2)
    both = sparse.csr_array(links + links.T)
    return sparse.csr_array(sparse.diags_array(both.sum(axis=1)) - both)


def grips(points: Floats, triangles: Indices, distances: Floats) -> Floats:
    """How firmly each vertex is held by a bone at a distance."""
    masses = np.bincount(triangles.ravel(), np.repeat(np.abs(areas(points, triangles)) / 3, 3))
    # A vertex stands for the area around it, which is not on the bone even if the vertex is.
    return _GRIP * masses / (distances**2 + masses / 50)


def _quartered(points: Floats, triangles: Indices) -> tuple[Floats, Indices]:
    """Each triangle as four. The old vertices keep their numbers."""
    edges, sides = edges_of(triangles)
    middles = sides + len(points)
    corners = np.stack([triangles, middles, np.roll(middles, 1, axis=1)], axis=2).reshape(-1, 3)
    return np.concatenate([points, points[edges].mean(axis=1)]), np.concatenate([corners, middles])


def _nearest_segments(
    shape: MultiPolygon, points: Floats, triangles: Indices, segments: Floats
) -> tuple[Floats, Indices]:
    """For each vertex, the distance inside the shape to the nearest segment, and which that is."""
    gaps = np.column_stack([lengths(nearest_on(points, *segment) - points) for segment in segments])
    # Of segments that are equally near, the last wins: what lies beyond a joint is the child's.
    gaps = np.round(gaps, 4) + np.linspace(2e-5, 1e-5, len(segments))
    ranked = np.argsort(gaps, axis=1)
    # Vertices on the outline must count as inside it.
    inside = shape.buffer(0.02, join_style="bevel")
    shapely.prepare(inside)
    is_outside = ~np.asarray(shapely.intersects(inside, shapely.linestrings(segments)))
    seen = np.full(len(points), -1)
    for rank, candidates in enumerate(ranked.T[:_SIGHT_LINES]):
        blind = np.flatnonzero(seen < 0)
        start, end = segments[candidates[blind]].transpose(1, 0, 2)
        lines = np.stack([points[blind], nearest_on(points[blind], start, end) + 1e-6], axis=1)
        # A bone that misses the art has no line of sight, and takes what is nearer to it than to any other.
        is_seen = shapely.covers(inside, shapely.linestrings(lines)) | (
            is_outside[candidates[blind]] & (rank == 0)
        )
        seen[blind[is_seen]] = candidates[blind[is_seen]]

    # One more node for each segment, which leads to the vertices that see it.
    edges, _ = edges_of(triangles)
    sighted = np.flatnonzero(seen >= 0)
    spans = lengths(points[edges[:, 0]] - points[edges[:, 1]])
    starts = np.concatenate([edges[:, 0], edges[:, 1], len(points) + seen[sighted]])
    ends = np.concatenate([edges[:, 1], edges[:, 0], sighted])
    costs = np.concatenate([spans, spans, gaps[sighted, seen[sighted]]])
    total = len(points) + len(segments)
    graph = sparse.csr_array((costs, (starts, ends)), shape=(total, total))
    sources = np.arange(len(points), total)
    distances, _, origins = dijkstra(graph, indices=sources, min_only=True, return_predecessors=True)
    return distances[: len(points)], origins[: len(points)].astype(np.intp) - len(points)
