"""Finding the stretch of a clip that repeats best, and making its ends meet."""

from typing import NamedTuple

import numpy as np

from bonesmith.author.mocap.clean.body import MAIN, both, lengths, seen
from bonesmith.geometry.arrays import Floats

GOOD = 0.35
"""The largest `mismatch` that closes without showing."""
_SHORTEST, _LONGEST = 0.35, 4.0  # Seconds.
_SEARCH_RATE = 30.0  # Poses a second, at most, that are tried as a start.
_LOOKAHEAD = 0.1  # Seconds: a difference in speed counts as the distance that it makes in this time.
_LIVELY = 0.6  # A cycle moves at least this share of what the liveliest does; a pause also repeats.
_PER_SECOND = 0.03  # Added to the mismatch, so that one cycle is preferred to two.
_MOTIONLESS = 0.01  # Trunks.
_MEETING = 0.005  # Trunks: about a third of a degree at the end of a limb.
_MEETING_IN_NOISES = 4.0
_TRAVELS = 0.15  # Trunks in a cycle. Less is a drift, which would carry a loop away.


class Cycle(NamedTuple):
    """Frames `first` and `last` show the same pose, but for `mismatch`, a share of the motion between."""

    first: int
    last: int
    mismatch: float


def ends_meet(tracks: Floats, noise: float) -> bool:
    """Whether the last pose is the first, at the same height."""
    change = (tracks[-1] - tracks[0])[seen(tracks)[0]]
    change[:, 0] -= np.median(change[:, 0])
    return bool(lengths(change).max() <= _MEETING + _MEETING_IN_NOISES * noise)


def best_cycle(tracks: Floats, fps: float) -> Cycle | None:
    """None if the clip is too short for a cycle, or nothing in it moves."""
    body = tracks[:, [joint for joint in MAIN if seen(tracks)[0, joint]], :2]
    body[..., 0] -= _centre(tracks)[:, None]
    poses = body.reshape(len(body), -1) / np.sqrt(body.shape[1])
    states = np.hstack([poses, np.gradient(poses, axis=0) * fps * _LOOKAHEAD])
    sums = np.cumsum(np.vstack([np.zeros_like(poses[0]), poses]), axis=0)
    squares = np.cumsum(np.append(0, (poses**2).sum(axis=1)))
    step = max(1, round(fps / _SEARCH_RATE))
    tried = []
    for span in range(max(2, round(_SHORTEST * fps)), min(len(poses), round(_LONGEST * fps) + 1)):
        first = np.arange(0, len(poses) - span, step)
        last = first + span
        means = (sums[last] - sums[first]) / span
        variance = (squares[last] - squares[first]) / span - (means**2).sum(axis=1)
        apart = np.linalg.norm(states[last] - states[first], axis=1)
        tried.append(np.stack([first, last, apart, np.sqrt(np.maximum(variance, 0))]))
    if not tried:
        return None
    firsts, lasts, gaps, motions = np.hstack(tried)
    if motions.max() < _MOTIONLESS:
        return None
    mismatches = gaps / np.maximum(motions, _MOTIONLESS)
    dull = np.maximum(0, 1 - motions / (_LIVELY * motions.max()))
    best = int((mismatches + dull + _PER_SECOND * (lasts - firsts) / fps).argmin())
    return Cycle(int(firsts[best]), int(lasts[best]), float(mismatches[best]))


def closed(tracks: Floats, *, in_place: bool) -> Floats:
    """Spreads what the ends differ by over the whole clip. Travel along x stays, the same for each joint."""
    centre = _centre(tracks)
    travel = centre[-1] - centre[0]
    error = tracks[-1] - tracks[0]
    if not in_place and abs(travel) > _TRAVELS:
        error[:, 0] -= travel
    return np.asarray(tracks - np.linspace(0, 1, len(tracks))[:, None, None] * error)


def _centre(tracks: Floats) -> Floats:
    """The body's x in each frame."""
    present = seen(tracks)[0]
    joints = [joint for joint in both("hip") if present[joint]] or np.flatnonzero(present).tolist()
    return np.asarray(tracks[:, joints, 0].mean(axis=1))
