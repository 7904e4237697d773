"""Lay triangles over a layer's paint."""

from dataclasses import dataclass

import numpy as np
import pythoncdt as cdt
import shapely
from layers import Layer
from numpy.typing import NDArray

# Pixels that the outline may stray when simplified. It is first grown by more, so it cuts no paint.
TOLERANCE = 3.0
CLEARANCE = TOLERANCE + 2.0


@dataclass(frozen=True)
class Mesh:
    """Vertices in canvas pixels, the first `hull` of them the outline, and index triples."""

    points: NDArray[np.float64]
    hull: int
    triangles: list[list[int]]


def cover(layer: Layer, spacing: float) -> Mesh:
    """Mesh a layer with vertices about `spacing` pixels apart."""
    outline = _outline(layer).segmentize(spacing * 1.2)
    rim = np.array(outline.exterior.coords[:-1])
    points = np.vstack([rim, _lattice(outline, spacing)]).round(1)
    return Mesh(points + np.array([layer.left, layer.top]), len(rim), _triangulate(points, len(rim)))


def _outline(layer: Layer) -> shapely.Polygon:
    ys, xs = np.nonzero(np.asarray(layer.image.getchannel("A")))
    paint = shapely.coverage_union_all(shapely.box(xs, ys, xs + 1, ys + 1))
    # Growing too far and shrinking back fills notches, which would only cost vertices.
    grown = paint.simplify(1).buffer(3 * CLEARANCE).buffer(-2 * CLEARANCE).simplify(TOLERANCE)
    outline = grown.intersection(shapely.box(0, 0, *layer.image.size)).simplify(0.8)
    if not isinstance(outline, shapely.Polygon):
        raise SystemExit(f"layer {layer.name} is in several pieces; a mesh needs one")
    return shapely.Polygon(outline.exterior).normalize()


def _lattice(outline: shapely.Polygon, spacing: float) -> NDArray[np.float64]:
    """Staggered rows of inner points, kept off the outline, where they would make slivers."""
    left, top, right, bottom = outline.bounds
    xs, ys = np.meshgrid(np.arange(left, right, spacing), np.arange(top, bottom, spacing * 0.87))
    xs[1::2] += spacing / 2
    inside = shapely.contains_xy(outline.buffer(-0.45 * spacing), xs, ys)
    return np.column_stack([xs[inside], ys[inside]])


def _triangulate(points: NDArray[np.float64], hull: int) -> list[list[int]]:
    mesh = cdt.Triangulation(
        cdt.VertexInsertionOrder.AS_PROVIDED, cdt.IntersectingConstraintEdges.NOT_ALLOWED, 0
    )
    mesh.insert_vertices([cdt.V2d(x, y) for x, y in points])
    mesh.insert_edges([cdt.Edge(i, (i + 1) % hull) for i in range(hull)])
    mesh.erase_outer_triangles()
    # Reversed, so that they run anticlockwise once y points up.
    return sorted([int(i) for i in triangle.vertices][::-1] for triangle in mesh.triangles)
