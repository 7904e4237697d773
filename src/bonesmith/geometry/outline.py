"""The outline of art, as polygons that hold every pixel of it."""

import numpy as np
import shapely
from contourpy import FillType, contour_generator
from shapely import MultiPolygon, Polygon

from bonesmith.geometry.arrays import Floats, Mask

# Larger or more ragged art is traced in blocks of pixels, which bounds the cost of every later step.
_LONGEST_SIDE = 2048
_MOST_PIXEL_EDGES = 40_000
_MOST_PIECES = 1000
# A traced line cuts a pixel's corner by 0.354, and thinning it cuts by its tolerance. The margin covers
# both, and still leaves a gap of two pixels open.
_CORNER = 0.37
_TOLERANCE = 0.5
_MARGIN = 0.9


def trace(art: Mask) -> MultiPolygon:
    """Islands and holes, less than a pixel or two clear of the art, which must not be empty."""
    rows, columns = np.flatnonzero(art.any(axis=1)), np.flatnonzero(art.any(axis=0))
    blocks, block = art[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], 1
    while (islands := _islands(blocks)) is None:
        blocks, block = _halved(blocks), block * 2
    thinned = shapely.simplify(islands, _TOLERANCE)
    padded = shapely.buffer(thinned, _MARGIN, join_style="mitre", mitre_limit=1.5)
    # GEOS may thin by more than it is told where a ring closes, so the corners are put back outright.
    grown = shapely.union_all([*padded, *shapely.buffer(islands, _CORNER, join_style="mitre")])
    placed = shapely.transform(grown, lambda points: points * block + (columns[0], rows[0]))
    return _tidy(placed.intersection(shapely.box(0, 0, art.shape[1], art.shape[0])))


def without_pinholes(shape: MultiPolygon, size: float) -> MultiPolygon:
    """Covers each hole that is no longer than `size`. A slit stays, since it may part two limbs."""
    islands = [
        Polygon(island.exterior, [hole for hole in island.interiors if hole.length > 3 * size])
        for island in shape.geoms
    ]
    return _tidy(shapely.union_all(islands))


def loops_of(shape: MultiPolygon) -> list[Floats]:
    """Largest island first, each before its holes. Islands run clockwise on screen, holes the other way."""
    islands = sorted(shapely.orient_polygons(shape).geoms, key=lambda each: (-each.area, each.bounds))
    rings = (ring for island in islands for ring in (island.exterior, *island.interiors))
    loops = [shapely.get_coordinates(ring)[:-1] for ring in rings]
    # Where a loop starts is otherwise up to the version of GEOS.
    return [np.roll(loop, -np.lexsort(loop.T)[0], axis=0) for loop in loops]


def shape_of(loops: list[Floats]) -> MultiPolygon:
    """The inverse of `loops_of`."""
    islands: list[list[Floats]] = []
    for loop in loops:
        if is_hole(loop):
            islands[-1].append(loop)
        else:
            islands.append([loop])
    return MultiPolygon([Polygon(outer, holes) for outer, *holes in islands])


def is_hole(loop: Floats) -> bool:
    following = np.roll(loop, -1, axis=0)
    return bool((loop[:, 0] * following[:, 1] - loop[:, 1] * following[:, 0]).sum() < 0)


def _islands(blocks: Mask) -> list[Polygon] | None:
    """None if the art is too large or too ragged."""
    if max(blocks.shape) > _LONGEST_SIDE:
        return None
    padded = np.pad(blocks, 1)
    if sum(np.count_nonzero(np.diff(padded, axis=axis)) for axis in (0, 1)) > _MOST_PIXEL_EDGES:
        return None
    tracer = contour_generator(z=padded.astype(np.float64), fill_type=FillType.OuterOffset)
    outlines, starts = tracer.filled(0.5, 2)[:2]
    # Samples are at the centres of pixels, and the padding has moved them by one.
    islands = [
        np.split(np.asarray(each) - 0.5, np.asarray(at)[1:-1])
        for each, at in zip(outlines, starts, strict=True)
    ]
    if sum(map(len, islands)) > _MOST_PIECES:
        return None
    return [Polygon(outer, holes) for outer, *holes in islands]


def _halved(blocks: Mask) -> Mask:
    even = np.pad(blocks, [(0, side % 2) for side in blocks.shape])
    return even[::2, ::2] | even[1::2, ::2] | even[::2, 1::2] | even[1::2, 1::2]


def _tidy(shape: shapely.Geometry) -> MultiPolygon:
    parts = shapely.get_parts(shapely.simplify(shape, 0.01))
    return MultiPolygon([part for part in parts if isinstance(part, Polygon)])
