"""Cutting triangles to a clip's outline, for engines that cannot clip as they draw."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

# Flatter than this (twice the area, over the longest side squared), a triangle is a line to within
# rounding, and a point in it has no definite UV.
FLATTEST = 1e-12


def cut(
    corners: NDArray[np.float64], outline: NDArray[np.float64], inverse: bool
) -> tuple[NDArray[np.intp], NDArray[np.float64], NDArray[np.intp]]:
    """What shows of triangles, given as [triangle, corner, (x, y, u, v)], under a clip.

    Returns the indices of those that show whole, the pieces of those that the outline crosses in
    the same form as `corners`, and the triangle that each piece came from.
    """
    solid = np.flatnonzero(_has_area(corners[:, :, :2]))
    shapes: Any = shapely.polygons(corners[solid, :, :2])
    region = _enclosed(outline)
    shapely.prepare(region)
    inside, outside = shapely.covers(region, shapes), ~shapely.intersects(region, shapes)
    crossed = np.flatnonzero(~inside & ~outside)
    left = (shapely.difference if inverse else shapely.intersection)(shapes[crossed], region)
    pieces, piece_of = shapely.get_parts(shapely.constrained_delaunay_triangles(left), return_index=True)
    origins = solid[crossed[piece_of]]
    # A ring repeats its first point.
    points = shapely.get_coordinates(pieces).reshape(-1, 4, 2)[:, :3]
    return solid[outside if inverse else inside], _mapped(points, corners[origins]), origins


def _has_area(points: NDArray[np.float64]) -> NDArray[np.bool_]:
    sides = points - np.roll(points, 1, axis=1)
    area = sides[:, 0, 0] * sides[:, 1, 1] - sides[:, 0, 1] * sides[:, 1, 0]
    return np.asarray(np.abs(area) > FLATTEST * (sides**2).sum(axis=2).max(axis=1))


def _enclosed(outline: NDArray[np.float64]) -> shapely.MultiPolygon:
    """What an outline encloses by the even-odd rule, less any part that has collapsed to a line."""
    if len(outline) < 3:
        return shapely.MultiPolygon()
    parts = shapely.get_parts(shapely.get_parts(shapely.make_valid(shapely.Polygon(outline))))
    return shapely.MultiPolygon([part for part in parts if isinstance(part, shapely.Polygon)])


def _mapped(points: NDArray[np.float64], corners: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each triple of points, with the UVs that its triangle gives them."""
    first, sides = corners[:, :1], corners[:, 1:] - corners[:, :1]
    uvs = first[:, :, 2:] + (points - first[:, :, :2]) @ np.linalg.solve(sides[:, :, :2], sides[:, :, 2:])
    return np.concatenate([points, uvs], axis=2)
