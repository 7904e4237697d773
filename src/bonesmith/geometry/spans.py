"""Bezier keys for one exact, densely sampled function, found quickly. `fitting` is for noisy frames."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bonesmith.geometry.arrays import Floats
from bonesmith.geometry.keying import peaks_of


class Span(NamedTuple):
    """From the sample `start` to `stop`.

    `handles` are the values a third and two thirds of the way; None if straight.
    """

    start: int
    stop: int
    handles: tuple[float, float] | None


def fit_spans(values: Floats, tolerance: float) -> list[Span]:
    """For at least two evenly spaced samples. There is a key at each clear peak."""
    cuts = sorted({0, len(values) - 1, *peaks_of(values, 4 * tolerance)})
    return [span for start, stop in pairwise(cuts) for span in _fitted(values, start, stop, tolerance)]


def _fitted(values: Floats, start: int, stop: int, tolerance: float) -> list[Span]:
    """Each span runs as far as one curve will go, and the last two are evened out."""
    spans: list[Span] = []
    while start < stop:
        low, high = start + 1, stop
        best = _span(values, start, high, tolerance)
        while best is None or (high - low > 1 and best.stop < stop):
            middle = (low + high) // 2
            trial = _span(values, start, middle, tolerance)
            low, high, best = (middle, high, trial) if trial else (low, middle, best)
        spans.append(best)
        start = best.stop
    if len(spans) > 1:
        first = spans[-2].start
        halves = [_span(values, *each, tolerance) for each in pairwise((first, (first + stop) // 2, stop))]
        if halves[0] and halves[1] and spans[-2].handles:
            spans[-2:] = halves[0], halves[1]
    return spans


def _span(values: Floats, start: int, stop: int, tolerance: float) -> Span | None:
    share = np.linspace(0, 1, stop - start + 1)
    first, last = values[start], values[stop]
    excess = values[start : stop + 1] - (first + (last - first) * share)
    if np.abs(excess).max() <= tolerance / 4:
        return Span(start, stop, None)
    basis = np.column_stack([3 * (1 - share) ** 2 * share, 3 * (1 - share) * share**2])
    bulges = np.linalg.lstsq(basis, excess, rcond=None)[0]
    if np.abs(basis @ bulges - excess).max() > tolerance:
        return None
    early, late = first + (last - first) * np.array([1, 2]) / 3 + bulges
    return Span(start, stop, (float(early), float(late)))
