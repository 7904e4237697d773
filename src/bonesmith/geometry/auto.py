"""A mesh that follows the outline of art, with smooth weights for the bones that lie on it."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from msgspec import Struct
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from shapely import MultiPolygon

from bonesmith.geometry.arrays import Floats, Indices, Mask, areas, edges_of, lengths, quantised, strongest
from bonesmith.geometry.bends import Joint, safe_bends, unfolded
from bonesmith.geometry.enclose import Enclosure
from bonesmith.geometry.generated import NO_ART, Point, Segment, Unmeshable
from bonesmith.geometry.heat import grips, heat_weights, laplacian
from bonesmith.geometry.outline import is_hole, loops_of, shape_of, trace, without_pinholes
from bonesmith.geometry.triangulate import UNIT_TRIANGLE, Sizing, fewest_triangles, fill, triangulate

MOST_BONES = 4
"""For one vertex."""

_DECIMALS = 4
# Heat's tails are cut at this weight, so that a limb is rigid away from its joints.
_FAINT = 0.03
# Unfolding leaves traces of weight that would only cost a runtime time.
_NEGLIGIBLE = 0.005
# An island with less than this share of the area is a speck, and goes with the art beside it.
_SPECK = 0.001


class Bone(Struct, frozen=True):
    """A bone in the art's pixels, which turns about `origin`.

    `parent` is the index of its nearest ancestor among the mesh's bones. A bone with no `segments`
    reaches to its children, or else carries on from its parent to the edge of the art.
    """

    origin: Point
    segments: tuple[Segment, ...] = ()
    parent: int | None = None


class AutoMesh(Struct, frozen=True):
    """`points` start with the outline: loops of `loops` vertices each, the largest island's first.

    `weights` is [vertex, bone]; a row is all 0 on an island that no bone lies on. `misses` is how many
    pixels each bone lies off the art. `bends` is, for each bone with a parent, how far it turns without
    a fold, as `bends.safe_bends` gives it. Triangles run clockwise on screen.
    """

    points: Floats
    triangles: Indices
    loops: list[int]
    weights: Floats
    misses: list[float]
    bends: dict[int, tuple[int, int]]


def default_budget(bones: int) -> int:
    """Enough for a round outline and a smooth bend at each joint."""
    return 60 + 70 * min(bones, 40)


def auto_mesh(
    art: Mask, bones: Sequence[Bone], budget: int | None = None, ceiling: int | None = None
) -> AutoMesh:
    """Meshes and weights `art`, in at most `budget` triangles. Raises `Unmeshable`.

    With no budget, the mesh gets `default_budget`, and more if its outline needs them, up to `ceiling`.
    """
    if not art.any():
        raise Unmeshable(*NO_ART)
    traced = trace(art)
    size, default = (art.shape[1], art.shape[0]), default_budget(len(bones))
    loops, planned = _outline(traced, size, budget, default)
    if budget is None and ceiling is not None and planned > ceiling:
        loops, planned = _outline(traced, size, ceiling, default)
    segments, owners = _segments(bones, traced)
    joints = _joints(bones)
    pivots = np.array([joint.pivot for joint in joints]).reshape(-1, 2)
    loops, inner = fill(loops, planned, _sizing(traced, pivots), pivots)
    points, triangles = triangulate(loops, inner)
    weights = _weights(shape_of(loops), points, triangles, segments, owners, joints)
    gaps = np.asarray(shapely.distance(traced, shapely.linestrings(segments)))
    misses = [float(gaps[owners == bone].min()) for bone in range(len(bones))]
    bends = {
        joint.bone: safe_bends(points, triangles, weights[:, joint.moved].sum(axis=1), joint.pivot)
        for joint in joints
    }
    return AutoMesh(points, triangles, [len(loop) for loop in loops], weights, misses, bends)


def _outline(traced: MultiPolygon, size: Point, budget: int | None, default: int) -> tuple[list[Floats], int]:
    """Loops that leave most of the budget for the inside, and the budget."""
    planned = budget or default
    spacing = math.sqrt(traced.area / UNIT_TRIANGLE / planned)
    loops = loops_of(without_pinholes(traced, spacing / 2))
    enclosure = Enclosure(loops, size, spacing)
    overhead = fewest_triangles(loops) - enclosure.count
    enclosure.thin(max(1, spacing / 12))
    enclosure.thin(max(2, spacing / 3), planned // 3 - overhead)
    if budget is None:
        return enclosure.loops(), max(planned, enclosure.count + overhead + planned // 2)
    enclosure.thin(spacing, planned * 2 // 3 - overhead)
    enclosure.thin(math.inf, planned - overhead)
    if (needed := enclosure.count + overhead) > budget:
        holes = sum(map(is_hole, loops))
        trouble = (
            f"its outline, with {len(loops) - holes} island(s) and {holes} hole(s), "
            f"needs about {needed} triangles, and the budget is {budget}"
        )
        fix = (
            f'raise "triangles" to {max(2 * needed, 20)} or more, and "meshTriangles" if the rig has one; '
            'if the art has faint debris, raise "alpha"'
        )
        raise Unmeshable(trouble, fix, "triangles")
    return enclosure.loops(), budget


def _segments(bones: Sequence[Bone], shape: MultiPolygon) -> tuple[Floats, Indices]:
    """[segment, end, xy] with parents before children, and the bone of each."""
    found: dict[int, list[Segment]] = {}
    for index in sorted(range(len(bones)), key=lambda each: len(_lineage(bones, each))):
        bone = bones[index]
        to_children = [(bone.origin, child.origin) for child in bones if child.parent == index]
        arriving = [] if bone.parent is None else found[bone.parent]
        found[index] = list(bone.segments) or to_children or [_carried_on(bone.origin, arriving, shape)]
    owners = [index for index, segments in found.items() for _ in segments]
    return np.array([each for segments in found.values() for each in segments], np.float64), np.array(owners)


def _carried_on(origin: Point, arriving: list[Segment], shape: MultiPolygon) -> Segment:
    """A segment that ends at `origin`, continued to the edge of the shape. With none, just the point."""
    for start, end in arriving:
        if math.dist(end, origin) < 1 < math.dist(start, end) and shapely.contains_xy(shape, *origin):
            far = np.add(origin, np.subtract(end, start) * shape.length / math.dist(start, end))
            crossings = shapely.get_coordinates(
                shape.boundary.intersection(shapely.LineString([origin, far]))
            )
            x, y = np.round(crossings[lengths(crossings - origin).argmin()], 3)
            return origin, (x, y)
    return origin, origin


def _lineage(bones: Sequence[Bone], index: int) -> list[int]:
    """A bone and its ancestors."""
    lineage = [index]
    while (parent := bones[lineage[-1]].parent) is not None:
        lineage.append(parent)
    return lineage


def _joints(bones: Sequence[Bone]) -> list[Joint]:
    moved = np.zeros((len(bones), len(bones)), dtype=np.bool_)
    for index in range(len(bones)):
        moved[_lineage(bones, index), index] = True
    return [
        Joint(index, bone.parent, np.array(bone.origin, np.float64), moved[index])
        for index, bone in enumerate(bones)
        if bone.parent is not None
    ]


def _sizing(shape: MultiPolygon, pivots: Floats) -> Sizing:
    """Edges are shortest at a joint, in proportion to the limb's thickness there."""
    typical = shape.area / shape.length
    depths = shapely.distance(shape.boundary, shapely.points(pivots)) * shapely.contains_xy(shape, pivots)
    radii = np.maximum(depths, typical / 2)
    longest = 1.5 * max(typical, radii.max(initial=0))

    def sizing(points: Floats) -> Floats:
        sizes = np.full(len(points), longest)
        for pivot, radius in zip(pivots, radii, strict=True):
            sizes = np.minimum(sizes, 0.4 * radius + 0.3 * lengths(points - pivot))
        return sizes

    return sizing


def _weights(
    shape: MultiPolygon,
    points: Floats,
    triangles: Indices,
    segments: Floats,
    owners: Indices,
    joints: list[Joint],
) -> Floats:
    heat, distances = heat_weights(shape, points, triangles, segments, owners)
    is_held = np.isfinite(distances)
    if not is_held.any():
        return heat
    # Any bone will do for the islands that none holds, until they are cleared below.
    heat[~is_held, 0] = 1
    weights = strongest(np.maximum(heat - _FAINT * heat.max(axis=1, keepdims=True), 0), MOST_BONES)
    stiffness = laplacian(points, triangles) + sparse.diags_array(grips(points, triangles, distances) + 1e-6)
    weights = unfolded(points, triangles, weights, heat, joints, sparse.csr_array(stiffness))
    weights = quantised(strongest(np.where(weights < _NEGLIGIBLE, 0, weights), MOST_BONES), _DECIMALS)
    weights[~is_held] = 0
    _adopt_specks(points, triangles, weights, is_held)
    return weights


def _adopt_specks(points: Floats, triangles: Indices, weights: Floats, is_held: Mask) -> None:
    """Gives each speck that no bone holds the weights of the nearest vertex that is not a speck's."""
    edges, _ = edges_of(triangles)
    links = sparse.csr_array((np.ones(len(edges)), (edges[:, 0], edges[:, 1])), shape=(len(points),) * 2)
    _, islands = connected_components(links, directed=False)
    sizes = np.bincount(islands[triangles[:, 0]], areas(points, triangles))
    is_speck = (sizes < max(_SPECK * sizes.sum(), 25))[islands] & ~is_held
    hosts = np.flatnonzero(~is_speck)
    for island in np.unique(islands[is_speck]):
        members = islands == island
        weights[members] = weights[hosts[lengths(points[hosts] - points[members].mean(axis=0)).argmin()]]
