"""Undoing a detector's confusion of left and right.

A swap negates the vector from a left joint to its right one. Limbs that really cross take that vector
smoothly through zero, so the labelling that accelerates least tells the two apart. It is found exactly,
by dynamic programming, with a price on each change and on each second spent overruling the detector.
"""

import numpy as np

from bonesmith.author.mocap.clean.body import both, lengths
from bonesmith.geometry.arrays import Flags, Floats

# Whole limbs first; then the parts that a detector also swaps alone.
_GROUPS = (
    ("legs", ("hip", "knee", "ankle", "heel", "toe")),
    ("arms", ("shoulder", "elbow", "wrist", "hand")),
    ("face", ("eye", "ear")),
    ("legs", ("hip",)),
    ("legs", ("ankle", "heel", "toe")),
    ("legs", ("knee",)),
    ("arms", ("shoulder",)),
    ("arms", ("wrist", "hand")),
)
_CHANGE = 0.3  # Trunks a frame squared: more than is gained by reading a clap as a crossing.
_OVERRULING = 1.0  # For each second: the detector is right more often than not.
_CHANGE_IN_NOISES = 16.0  # Noise alone must not pay for a change.


def unswap(tracks: Floats, scores: Floats, fps: float, noise: float) -> dict[str, int]:
    """Mends `tracks` and `scores` in place. Returns how many frames changed, for each part that did."""
    changed: dict[str, Flags] = {}
    for part, names in _GROUPS:
        joints = np.array(both(*names))
        right, left = joints[::2], joints[1::2]
        change = max(_CHANGE, _CHANGE_IN_NOISES * noise)
        swapped = _swapped(tracks[:, right] - tracks[:, left], change, _OVERRULING / fps)
        if swapped.any():
            frames = np.flatnonzero(swapped)[:, None]
            for values in (tracks, scores):
                values[frames, right], values[frames, left] = values[frames, left], values[frames, right]
            changed[part] = changed.get(part, swapped) | swapped
    return {part: int(frames.sum()) for part, frames in changed.items()}


def _swapped(across: Floats, change: float, overruling: float) -> Flags:
    """Which frames to negate. `across` is [frame, pair, axis]."""
    swapped = np.zeros(len(across), bool)
    frames = np.flatnonzero(np.isfinite(across[..., 0]).any(axis=1))
    if len(frames) < 3:
        return swapped
    across = across[frames]
    # The longer a gap, the less the frames on its two sides say about each other.
    trust = 2 / (frames[2:] - frames[:-2])
    costs = np.empty((len(frames) - 2, 2, 2))  # [frame, changes on the way in, changes on the way out]
    for into, out in np.ndindex(2, 2):
        bends = (-1) ** into * across[:-2] - 2 * across[1:-1] + (-1) ** out * across[2:]
        costs[:, into, out] = trust * np.nansum(lengths(bends), axis=1) + change * out
    if (costs[:, 0, 0] > change).any():
        swapped[frames] = _cheapest(costs.tolist(), change, overruling)
    return swapped


def _cheapest(costs: list[list[list[float]]], change: float, overruling: float) -> list[int]:
    """Viterbi's algorithm. A state is the labels of two frames running, as two bits."""
    totals = [0.0, change + overruling, change + overruling, 2 * overruling]
    trail = []
    for cost in costs:
        following, choices = [], []
        for now, then in ((0, 0), (0, 1), (1, 0), (1, 1)):
            kept = totals[now] + cost[now][now ^ then]
            negated = totals[2 + now] + cost[1 - now][now ^ then]
            following.append(min(kept, negated) + overruling * then)
            choices.append(int(negated < kept))
        totals = following
        trail.append(choices)
    state = totals.index(min(totals))
    labels = [state & 1, state >> 1]
    for choices in reversed(trail):
        labels.append(choices[state])
        state = 2 * labels[-1] + (state >> 1)
    return labels[::-1]
