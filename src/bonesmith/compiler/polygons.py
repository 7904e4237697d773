"""Attachments that have vertices and no image: bounding boxes, clippings and paths."""

import math
from itertools import accumulate, pairwise

from msgspec import UNSET

from bonesmith.compiler.codes import CE_POLYGON
from bonesmith.compiler.context import Context, Json, Site, declared
from bonesmith.compiler.meshes import check_run, weighted_run
from bonesmith.compiler.setup_pose import Frame, Point
from bonesmith.formats.spec.attachments import PathAttachment, Polygon
from bonesmith.formats.spine.attachments import influences
from bonesmith.formats.spine.numbers import rounded

_KEYS = ("vertexCount", "vertices", "weights", "boneIndexing")
# This many chords measure a quarter circle to within three parts in 100,000.
_CHORDS = 64


def compile_polygon(context: Context, polygon: Polygon, site: Site) -> Json | None:
    run = _run(context, polygon, site)
    if run is None or not all(context.report.is_sound(site.at / key) for key in _KEYS):
        return None
    fields = declared(polygon, "weights", "boneIndexing") | {"vertices": run}
    if isinstance(polygon, PathAttachment) and polygon.lengths is UNSET:
        points = _setup_points(context, run, polygon.vertex_count, site)
        fields["lengths"] = curve_lengths(points)
    return fields


def curve_lengths(points: list[Point]) -> list[float]:
    """The length up to the end of each curve. As in the editor, an open path lists its closing curve too."""
    around = points[1:] + points[:2]
    curves = [around[start : start + 4] for start in range(0, len(points) - 2, 3)]
    return [rounded(length) for length in accumulate(map(_length, curves))]


def _length(curve: list[Point]) -> float:
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = curve
    points = []
    for step in range(_CHORDS + 1):
        t, s = step / _CHORDS, 1 - step / _CHORDS
        a, b, c, d = s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t
        points.append((a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3))
    return sum(math.dist(*chord) for chord in pairwise(points))


def _run(context: Context, polygon: Polygon, site: Site) -> list[float] | None:
    report, user, at, count = context.report, site.user, site.at, polygon.vertex_count
    is_counted = all(report.is_readable(at / key) for key in _KEYS)
    if polygon.weights is not UNSET:
        if polygon.vertices is not UNSET or polygon.bone_indexing == "raw":
            other = "boneIndexing" if polygon.vertices is UNSET else "vertices"
            message = f'{user} has both "weights" and "{other}"'
            report.add(CE_POLYGON.fail(message, at / other, fix=f'remove "{other}"'))
        elif is_counted and (found := len(polygon.weights)) != count:
            message = f"{user} has {count} vertices, and weights for {found}"
            fix = 'give one list of bones for each vertex, or correct "vertexCount"'
            report.add(CE_POLYGON.fail(message, at / "weights", found=found, required=count, fix=fix))
        return weighted_run(context, polygon.weights, site)
    if polygon.vertices is UNSET:
        if report.is_omitted(at, *_KEYS):
            fix = 'add "vertices": x, y for each vertex; or "weights"'
            report.add(
                CE_POLYGON.fail(f"{user} has no vertices", at, required="vertices or weights", fix=fix)
            )
        return None
    if is_counted and polygon.bone_indexing != "raw":
        check_run(context, polygon.vertices, count, site, CE_POLYGON)
    return polygon.vertices


def _setup_points(context: Context, run: list[float], count: int, site: Site) -> list[Point]:
    """In the world. Whatever is wrong with a raw run or a bone is reported elsewhere."""
    if len(run) == 2 * count:
        placed = context.placed.get(context.slot_bones.get(site.slot, ""))
        frame = _usable(placed.frame if placed else None)
        return [frame.world(point) for point in zip(run[::2], run[1::2], strict=True)]
    frames = {placed.index: placed.frame for placed in context.placed.values()}
    try:
        vertices = list(influences(run))
    except ValueError:
        return [(0, 0)] * count
    points = []
    for vertex in vertices:
        pulls = [(_usable(frames.get(bone)).world((x, y)), weight) for bone, x, y, weight in vertex]
        points.append((sum(x * share for (x, _), share in pulls), sum(y * share for (_, y), share in pulls)))
    return points


def _usable(frame: Frame | None) -> Frame:
    """A bone that is hidden by a zero scale at setup still carries a path of its unscaled length."""
    return Frame() if frame is None or frame.is_flat else frame
