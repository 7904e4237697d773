"""A few Bezier keys that follow frames: any spacing, noise, several columns that share keys, and a
tolerance for each number."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bonesmith.geometry.arrays import Floats, Indices
from bonesmith.geometry.keying import peaks_of, played_share

# A key costs 1, but is free on a landmark. This chooses the closest fit among equally few.
_MISFIT_COST = 0.05
# How far a curve may stray between samples, for each unit by which guesses at that path differ.
_DOUBT = 0.3
# A span that misses by this many tolerances will not fit by growing longer.
_HOPELESS = 3.0
# A hold has at least this many samples. Within four times the tolerance it is not this much longer, where
# a round peak is twice as long and a drift four times.
_SHORTEST_HOLD, _HOLD_SPREAD = 3, 1.5
# What a tidier curve may add to the sum of squared errors, in tolerances.
_TIDY_COST = 0.6
# Below this share of its first variance, a condition already follows from those before it.
_IMPLIED = 1e-9


class Curve(NamedTuple):
    """Keys at `times`. `points` is [point, column]: a key, two handles, a key, and so on.

    The handles are a third and two thirds of the way in time.
    """

    times: Floats
    points: Floats

    def at(self, times: Floats) -> Floats:
        """[time, column], as a runtime plays it."""
        return _basis(self.times, times) @ self.points


def fit_curve(times: Floats, values: Floats, tolerances: Floats, *, closed: bool = False) -> Curve:
    """Few keys, at some of two or more `times`, that keep near [time, column] `values`.

    Between samples the curve keeps near a smooth path through them. Where `tolerances` allow it, holds
    are flat, lines are straight, keys have one tangent, and what is nearly 0 is 0. A `closed` curve is a
    cycle: its ends differ exactly as those of `values` do.
    """
    fine, guide, slack = _guide(times, values, tolerances, closed)
    landmarks = set[int]().union(*map(_landmarks, values.T, np.median(tolerances, axis=0)))
    cuts = _cuts(fine, guide, slack, landmarks)
    basis = _basis(times[cuts], fine)
    columns = [
        _tidied(times[cuts], 3 * cuts, basis, column, allowed, closed)
        for column, allowed in zip(guide.T, slack.T, strict=True)
    ]
    return Curve(times[cuts], np.column_stack(columns))


def eased_curve(times: Floats, values: Floats, *, closed: bool = False) -> Curve:
    """A key at every time. It never overshoots a key, and starts and ends at rest unless `closed`."""
    steps = np.diff(times)[:, None]
    slopes = np.diff(values, axis=0) / steps
    before = np.concatenate([slopes[-1:] * closed, slopes])
    after = np.concatenate([slopes, slopes[:1] * closed])
    # A harmonic mean is at most twice the gentler slope, and up to three times keeps a span monotone.
    products = before * after
    tangents = np.divide(2 * products, before + after, out=np.zeros_like(values), where=products > 0)
    points = np.repeat(values, 3, axis=0)[:-2]
    points[1::3] += tangents[:-1] * steps / 3
    points[2::3] = values[1:] - tangents[1:] * steps / 3
    return Curve(times, points)


def _basis(keys: Floats, times: Floats) -> Floats:
    """[time, point]: what each control point counts for."""
    spans = np.clip(np.searchsorted(keys, times, side="right") - 1, 0, len(keys) - 2)
    along = (times - keys[spans]) / np.diff(keys)[spans]
    basis = np.zeros((len(times), 3 * len(keys) - 2))
    for point in range(4):
        basis[np.arange(len(times)), 3 * spans + point] = played_share(point, along)
    return basis


def _guide(times: Floats, values: Floats, tolerances: Floats, closed: bool) -> tuple[Floats, Floats, Floats]:
    """Times, values and tolerances with two more between each pair of samples.

    Three cubics pass through a pair and two of its neighbours. They are blended in favour of the calmest,
    as in WENO interpolation, so that the path keeps corners and does not ring beside a hold.
    """
    steps = np.diff(times)[:, None]
    slopes, widths = np.diff(values, axis=0) / steps, steps
    if closed:
        slopes, widths = (np.pad(each, ((2, 2), (0, 0)), mode="wrap") for each in (slopes, widths))
    bends = 2 * np.diff(slopes, axis=0) / (widths[1:] + widths[:-1])
    if not closed:
        bends = np.pad(bends, ((2, 2), (0, 0)), mode="edge") if len(bends) else np.zeros((4, len(values.T)))
    # [cubic, step, column]: the second derivative half way along the step, and its change over it.
    changes = np.array([np.diff(bends, axis=0)[first : first + len(steps)] for first in range(3)])
    middles = np.array([bends[1:-2], bends[1:-2], bends[2:-1]]) + changes * [[[0.5]], [[0.5]], [[-0.5]]]
    weights = [[[1]], [[3]], [[1]]] / (np.hypot(middles, changes) + np.finfo(float).eps)
    middle, change = ((weights * each).sum(axis=0) / weights.sum(axis=0) for each in (middles, changes))
    thirds, frames = np.arange(3 * len(steps) + 1) / 3, np.arange(len(times))
    guide = np.column_stack([np.interp(thirds, frames, column) for column in values.T])
    guide[1::3] -= steps**2 * (middle - change / 18) / 9
    guide[2::3] -= steps**2 * (middle + change / 18) / 9
    # Where the cubics disagree, the samples say little about what lies between them.
    doubt = _DOUBT * steps**2 * (weights * np.abs(middles - middle)).sum(axis=0) / weights.sum(axis=0) / 9
    slack = np.repeat(tolerances, 3, axis=0)[:-2]
    slack[1::3] = slack[2::3] = np.maximum(tolerances[1:], tolerances[:-1]) + doubt
    return np.interp(thirds, frames, times), guide, slack


def _landmarks(values: Floats, tolerance: float) -> set[int]:
    """Where an animator expects keys: at both ends of each hold, and on the peaks outside them."""
    marks, start = set(peaks_of(values, 4 * tolerance)), 0
    while start < len(values):
        stop = start + _lasting(values[start:], tolerance)
        middle = (start + stop) // 2
        loosely = _lasting(values[middle:], 4 * tolerance) + _lasting(values[middle::-1], 4 * tolerance) - 1
        if stop - start >= max(_SHORTEST_HOLD, loosely / _HOLD_SPREAD):
            marks = marks.difference(range(start, stop)) | {start, stop - 1}
        start = stop
    return marks


def _lasting(values: Floats, band: float) -> int:
    """How many of the first values lie within a band so wide."""
    return int((np.maximum.accumulate(values) - np.minimum.accumulate(values) <= band).sum())


def _cuts(fine: Floats, guide: Floats, slack: Floats, landmarks: set[int]) -> Indices:
    """The samples to key: the cheapest chain of spans that fit, by dynamic programming."""
    count = len(fine) // 3 + 1
    arrivals: list[list[tuple[int, float]]] = [[] for _ in range(count)]
    starts = np.arange(count - 1)
    for length in range(1, count):
        if not len(starts := starts[starts + length < count]):
            break
        errors = _span_errors(fine, guide, slack, 3 * starts[:, None] + np.arange(3 * length + 1))
        worst, misfits = errors.max(axis=(1, 2)), (errors**2).sum(axis=(1, 2)) / 3
        for index in np.flatnonzero((worst <= 1) | (length == 1)):
            arrivals[starts[index] + length].append((starts[index], _MISFIT_COST * misfits[index]))
        starts = starts[worst < _HOPELESS]
    best = [(0.0, 0)]
    for stop in range(1, count):
        price = float(stop not in landmarks)
        best.append(min((best[start][0] + cost + price, start) for start, cost in arrivals[stop]))
    cuts = [count - 1]
    while cuts[-1]:
        cuts.append(best[cuts[-1]][1])
    return np.array(cuts[::-1])


def _span_errors(fine: Floats, guide: Floats, slack: Floats, samples: Indices) -> Floats:
    """[span, sample, column], in tolerances, of the best curve between the ends of each row of `samples`."""
    times, values, weights = fine[samples], guide[samples], 1 / slack[samples]
    along = (times - times[:, :1]) / (times[:, -1:] - times[:, :1])
    excess = weights * (values - values[:, :1] - (values[:, -1:] - values[:, :1]) * along[..., None])
    early, late = (weights * played_share(point, along)[..., None] for point in (1, 2))

    def without(vectors: Floats, direction: Floats) -> Floats:
        size = (direction * direction).sum(axis=1, keepdims=True)
        rest: Floats = vectors - direction * (vectors * direction).sum(axis=1, keepdims=True) / size
        return rest

    return np.abs(without(without(excess, early), without(late, early)))


def _tidied(
    keys: Floats, samples: Indices, basis: Floats, guide: Floats, slack: Floats, closed: bool
) -> Floats:
    """One column's control points: least squares, under each of `_wishes` that costs little."""
    design, wanted = basis / slack[:, None], guide / slack
    spread = np.linalg.inv(design.T @ design)
    points, unit, first = spread @ (design.T @ wanted), np.eye(len(spread)), spread

    def granted(rows: Floats, aims: Floats) -> tuple[Floats, Floats]:
        moved: Floats = points
        left: Floats = np.asarray(spread, float)
        for row, aim in zip(rows, aims, strict=True):
            give = left @ row
            if (variance := row @ give) > _IMPLIED * (row @ first @ row):
                moved = moved + give * (aim - row @ moved) / variance
                left = left - give[:, None] * (give / variance)
        return moved, left

    if closed:
        points, spread = granted(unit[-1:] - unit[:1], guide[-1:] - guide[:1])
    errors = np.abs(design @ points - wanted)
    if errors.max() > 1:  # With its keys on their samples, each span is known to fit.
        points, spread = granted(unit[::3], guide[samples])
        errors = np.abs(design @ points - wanted)
    for rows, is_plain in _wishes(keys, samples, guide, slack, closed):
        moved, left = granted(rows, np.zeros(len(rows)))
        after = np.abs(design @ moved - wanted)
        is_cheap = is_plain or after @ after - errors @ errors <= _TIDY_COST
        if is_cheap and after.max() <= max(1, errors.max()):
            points, spread, errors = moved, left, after
    return points


def _wishes(
    keys: Floats, samples: Indices, guide: Floats, slack: Floats, closed: bool
) -> Iterator[tuple[Floats, bool]]:
    """Sums of control points that an animator would like to be 0, the dearest first.

    With each comes whether the samples plainly show it, so that it is worth the whole tolerance.
    """
    unit, steps = np.eye(3 * len(keys) - 2), np.diff(keys)
    spans = unit[3 * np.arange(len(steps))[:, None] + np.arange(4)]
    for span, (start, stop) in zip(spans, pairwise(samples), strict=True):
        if np.ptp(guide[start : stop + 1]) <= 2 * slack[start : stop + 1].max():
            yield span[1:] - span[0], True
    for key, sample in enumerate(samples):
        if abs(guide[sample]) <= slack[sample] / 2:
            yield unit[3 * key][None], False
    for span in spans:
        yield span[:-2] - 2 * span[1:-1] + span[2:], False
    for key in range(0 if closed else 1, len(steps)):
        arriving = (spans[key - 1, 3] - spans[key - 1, 2]) / steps[key - 1]
        leaving = (spans[key, 1] - spans[key, 0]) / steps[key]
        yield np.array([arriving, leaving]), False
        yield np.array([arriving - leaving]), False
