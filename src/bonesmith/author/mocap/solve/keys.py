"""The fewest Bezier keys that keep each frame within its own tolerance, in time linear in the frames.

`geometry.fitting.fit_curve` tidies a whole curve at once, at a cost that is cubic in its keys. A capture
has thousands, so here spans come from a fixed choice of lengths and keys lie on their frames.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bonesmith.author.mocap.solve.result import Json
from bonesmith.geometry.arrays import Floats
from bonesmith.geometry.keying import played_share

_LENGTHS = (*range(2, 17), 18, 20, 23, 26, 30, 36, 44, 54, 70, 100)
# A key costs 1. This chooses the closest fit among equally few.
_MISFIT_COST = 0.08
# Keeps the handles of a span that has too few frames to fix them near its chord.
_RIDGE = 1e-4
_DIGITS = 3


class Keyed(NamedTuple):
    """`played` is what a runtime makes of `keys` at each frame."""

    keys: list[Json]
    played: Floats


def keyed(values: Floats, tolerances: Floats, rate: float) -> Keyed:
    """For two or more frames. The first and the last are met exactly."""

    def key(frame: float, value: float) -> Json:
        return {"t": seconds(frame, rate), "v": [round(float(value), _DIGITS) + 0.0]}

    if np.ptp(values) <= tolerances.min() / 10:
        return Keyed([key(0, values[0])], np.full(len(values), values[0]))
    fits = {length: _fits(values, tolerances, length) for length in _LENGTHS if length < len(values)}
    keys, played, start = [], values.copy(), 0
    for stop in _cuts(len(values), {length: costs for length, (costs, _) in fits.items()}):
        keys.append(key(start, values[start]))
        length, rise = stop - start, values[stop] - values[start]
        played[start : stop + 1] = values[start] + rise * np.linspace(0, 1, length + 1)
        if length > 1 and np.abs(bulges := fits[length][1][start]).max() > tolerances[start:stop].min() / 10:
            played[start : stop + 1] += _shares(length) @ bulges
            handles = [
                key(start + length * n / 3, values[start] + rise * n / 3 + bulges[n - 1]) for n in (1, 2)
            ]
            keys[-1]["curve"] = [number for each in handles for number in (each["t"], *each["v"])]
        start = stop
    return Keyed([*keys, key(start, values[start])], played)


def seconds(frame: float, rate: float) -> float:
    return round(frame / rate, 5)


@cache
def _shares(length: int) -> Floats:
    """[frame, handle]: what each handle counts for in a runtime."""
    return np.column_stack([played_share(point, np.linspace(0, 1, length + 1)) for point in (1, 2)])


def _fits(values: Floats, tolerances: Floats, length: int) -> tuple[Floats, Floats]:
    """For a span from each frame: its cost, infinite if it strays, and its handles' bulges."""
    spans, sharpness = (sliding_window_view(each, length + 1) for each in (values, 1 / tolerances))
    excess = spans - spans[:, :1] - (spans[:, -1:] - spans[:, :1]) * np.linspace(0, 1, length + 1)
    shares, weights = _shares(length), sharpness**2
    a, b, d = (weights @ (shares[:, [0, 0, 1]] * shares[:, [0, 1, 1]])).T
    a, d = a * (1 + _RIDGE), d * (1 + _RIDGE)
    early, late = ((weights * excess) @ shares).T
    bulges = np.column_stack([d * early - b * late, a * late - b * early]) / (a * d - b * b)[:, None]
    errors = ((bulges @ shares.T - excess) * sharpness) ** 2
    return np.where(errors.max(axis=1) <= 1, 1 + _MISFIT_COST * errors.sum(axis=1), np.inf), bulges


def _cuts(count: int, costs: dict[int, Floats]) -> list[int]:
    """The frames after the first to key: the cheapest chain of spans, by dynamic programming."""
    lengths = np.array([1, *costs])
    arriving = np.full((count, len(lengths)), np.inf)
    arriving[1:, 0] = 1
    for column, (length, each) in enumerate(costs.items(), 1):
        arriving[length:, column] = each
    best, steps = np.zeros(count), [0]
    for stop in range(1, count):
        totals = best[stop - lengths] + arriving[stop]
        choice = totals.argmin()
        best[stop] = totals[choice]
        steps.append(int(lengths[choice]))
    cuts = [count - 1]
    while previous := cuts[-1] - steps[cuts[-1]]:
        cuts.append(previous)
    return cuts[::-1]
