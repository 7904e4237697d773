"""What every way of turning samples into keys shares."""

import numpy as np

from bonesmith.geometry.arrays import Floats

# Runtimes play a Bezier as ten chords. These are the chords' ends, and each control point's share there.
_CHORDS = np.linspace(0, 1, 11)
_SHARES = [each * _CHORDS**power * (1 - _CHORDS) ** (3 - power) for power, each in enumerate((1, 3, 3, 1))]


def played_share(point: int, along: Floats) -> Floats:
    """What a Bezier's control point, 0 to 3, counts for in a runtime, at each of `along`, from 0 to 1."""
    return np.asarray(np.interp(along, _CHORDS, _SHARES[point]))


def peaks_of(values: Floats, least: float) -> list[int]:
    """The extremes, which are where an animator expects keys. Ripples under `least` are passed over."""
    peaks, best, way = [], 0, 0.0
    for index in range(1, len(values)):
        change = values[index] - values[best]
        if change * way > 0:
            best = index
        elif abs(change) > least:
            peaks += [best] if way else []
            best, way = index, change
    return peaks
