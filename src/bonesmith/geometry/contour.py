"""A mesh of nothing but the outline of one island of art."""

import numpy as np
import shapely
from scipy import ndimage
from shapely import MultiPolygon, Polygon

from bonesmith.geometry.arrays import Mask
from bonesmith.geometry.cells import boundary, pinches, without_holes
from bonesmith.geometry.generated import NO_ART, Generated, Unmeshable
from bonesmith.geometry.outline import loops_of
from bonesmith.geometry.triangulate import triangulate

_LEAST_COVERAGE = 0.995
_MITRE_LIMIT = 4
# Thinning a longer outline takes seconds, and only noise has one.
_MOST_PIXEL_EDGES = 200_000
_USE_AUTO = 'use "kind": "auto", which takes any outline'


def contour(art: Mask, tolerance: float, margin: float, most_vertices: int) -> Generated:
    """Traces the pixels' corners, thins the line by `tolerance` pixels, and moves it out by `margin`.

    Holes are covered, and every vertex is pinned. Raises `Unmeshable`.
    """
    traced = Polygon(boundary(_one_island(art))).simplify(0)
    thinned = traced.simplify(tolerance)
    grown = thinned.buffer(margin, join_style="mitre", mitre_limit=_MITRE_LIMIT) if margin else thinned
    parts = shapely.get_parts(grown.intersection(shapely.box(0, 0, art.shape[1], art.shape[0])))
    outline = Polygon(shapely.get_exterior_ring(max(parts, key=shapely.area))).simplify(0.001)
    if (coverage := outline.intersection(traced).area / traced.area) < _LEAST_COVERAGE:
        trouble = f"its outline covers {coverage:.2%} of the art, and must cover {_LEAST_COVERAGE:.1%}"
        fix = f'raise "margin" to {tolerance:g}, or lower "tolerance"'
        raise Unmeshable(trouble, fix, "tolerance")
    loop = loops_of(MultiPolygon(shapely.get_parts(outline).tolist()))[0].round(4)
    if len(loop) > most_vertices:
        trouble = f"its outline has {len(loop)} vertices, and may have {most_vertices}"
        raise Unmeshable(trouble, f'raise "tolerance", or "maxVertices" to {len(loop)}', "maxVertices")
    if not shapely.LinearRing(loop).is_simple:
        raise Unmeshable("its outline crosses itself", 'raise "margin", or lower "tolerance"', "tolerance")
    points, triangles = triangulate([loop])
    pinned = [{0: 1.0} for _ in points]
    return Generated(
        [(x, y) for x, y in points.tolist()], pinned, triangles[:, ::-1].ravel().tolist(), len(loop)
    )


def _one_island(art: Mask) -> Mask:
    """The art with its holes filled, if one line can go around it."""
    if not art.any():
        raise Unmeshable(*NO_ART)
    if art.all():
        fix = 'use "kind": "grid" for a rectangle, or give the image a transparent background'
        raise Unmeshable("its image is opaque all over, so it has no outline", fix, "alpha")
    filled = without_holes(art)
    if (islands := ndimage.label(filled, np.ones((3, 3)))[1]) > 1:
        fix = f'{_USE_AUTO}; or raise "alpha", if the others are faint debris'
        raise Unmeshable(
            f"its art is {islands} separate islands, and a contour goes around one", fix, "alpha"
        )
    if len(pinched := np.argwhere(pinches(filled))):
        trouble = f"two parts of its art touch only at the corner {pinched[0, 1] + 1}, {pinched[0, 0] + 1}"
        raise Unmeshable(trouble, f"paint one pixel there, or {_USE_AUTO}", "alpha")
    if sum(np.count_nonzero(np.diff(filled, axis=axis)) for axis in (0, 1)) > _MOST_PIXEL_EDGES:
        raise Unmeshable("its outline is too ragged to trace", f'raise "alpha", or {_USE_AUTO}', "alpha")
    return filled
