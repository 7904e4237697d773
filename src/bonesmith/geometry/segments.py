"""A lattice over art, weighted by straight-line distance to the segments of bones."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from bonesmith.base import limits
from bonesmith.geometry.arrays import Floats, Indices, Mask, lengths, nearest_on, strongest
from bonesmith.geometry.cells import boundary, joined
from bonesmith.geometry.generated import NO_ART, Segment, Unmeshable


class Span(Struct, frozen=True):
    """A segment that pulls for `bone`. The spans of one chain have the same `entry`."""

    bone: int
    entry: int
    segment: Segment


class Falloff(Struct, frozen=True):
    """Every span pulls, by (distance + radius) ** -power."""

    radius: float
    power: float
    most_bones: int
    least_weight: float


class Reach(Struct, frozen=True):
    """A span's pull fades to nothing at `radius`. Unless `across`, only the nearest entry pulls."""

    radius: float
    across: bool
    most_bones: int
    is_smooth: bool


def lattice(art: Mask, cell: float) -> tuple[Floats, Indices, int]:
    """Points, triangles (clockwise on screen) and the length of the outline, which comes first.

    It holds the cells with art in them, and those that fill holes and join islands. Raises `Unmeshable`.
    """
    if not art.any():
        raise Unmeshable(*NO_ART)
    ys, xs = (
        np.minimum(np.arange(max(1, math.ceil(round(side / cell, 6))) + 1) * cell, side) for side in art.shape
    )
    cells = _any_between(_any_between(art, ys).T, xs).T
    _check_count(int(cells.sum()), cell)
    cells = joined(cells)
    outline = boundary(cells)
    padded = np.pad(cells, 1)
    inside = np.argwhere(padded[:-1, :-1] & padded[1:, :-1] & padded[:-1, 1:] & padded[1:, 1:])[:, ::-1]
    columns, rows = np.concatenate([outline, inside]).T
    _check_count(len(rows), cell)
    numbers = np.zeros((len(ys), len(xs)), np.intp)
    numbers[rows, columns] = np.arange(len(rows))
    y, x = np.nonzero(cells)
    corners = np.column_stack([numbers[y, x], numbers[y, x + 1], numbers[y + 1, x + 1], numbers[y + 1, x]])
    # Diagonals alternate, so that the mesh bends alike both ways.
    corners = np.where(((x + y) % 2 == 0)[:, None], corners, np.roll(corners, 1, axis=1))
    return (
        np.column_stack([xs[columns], ys[rows]]),
        corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3),
        len(outline),
    )


def segment_weights(points: Floats, spans: Sequence[Span], rule: Falloff | Reach) -> Floats:
    """[vertex, bone]. A vertex that nothing reaches goes with the nearest bone."""
    gaps = np.column_stack([lengths(nearest_on(points, *np.array(span.segment)) - points) for span in spans])
    nearest = gaps.argmin(axis=1)
    if isinstance(rule, Falloff):
        # Relative to the strongest pull, so that no power can underflow them all.
        pulls = ((gaps.min(axis=1, keepdims=True) + rule.radius) / (gaps + rule.radius)) ** rule.power
    else:
        faded = np.minimum(gaps, rule.radius) / rule.radius
        pulls = np.maximum(1 - (faded * faded * (3 - 2 * faded) if rule.is_smooth else faded), 0)
        if not rule.across:
            entries = np.array([span.entry for span in spans])
            pulls *= entries == entries[nearest, None]
        unreached = np.flatnonzero(~pulls.any(axis=1))
        pulls[unreached, nearest[unreached]] = 1
    weights = np.zeros((len(points), max(span.bone for span in spans) + 1))
    for span, pull in zip(spans, pulls.T, strict=True):
        weights[:, span.bone] += pull
    weights = strongest(weights, rule.most_bones)
    if isinstance(rule, Falloff):
        weights[weights < np.minimum(rule.least_weight, weights.max(axis=1, keepdims=True))] = 0
    return strongest(weights, rule.most_bones)


def _any_between(art: Mask, lines: Floats) -> Mask:
    """For each band between two lines, whether the rows of pixels that it touches hold art."""
    bands = np.logical_or.reduceat(art, lines[:-1].astype(np.intp), axis=0)
    held: Mask = bands | art[np.ceil(lines[1:]).astype(np.intp) - 1]
    return held


def _check_count(vertices: int, cell: float) -> None:
    if vertices > (most := limits.MESH_VERTICES.most):
        fix = f'raise "cell" to {math.ceil(cell * math.sqrt(vertices / most) * 1.2)} or more'
        raise Unmeshable(
            f"cells of {cell:g} px make {vertices:,} vertices or more, over {most:,}", fix, "cell"
        )
