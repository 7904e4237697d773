"""Filling in the frames in which a joint was lost."""

import numpy as np

from bonesmith.author.mocap.clean.body import PARENTS, lengths, seen
from bonesmith.geometry.arrays import Floats, runs

_COASTING = 0.2  # Seconds for which a joint's speed says where it went.
_SPEEDING = 1.5  # How many times faster than the step before it the last step to a gap is believed to be.


def filled(tracks: Floats, fps: float) -> Floats:
    """Each joint that is ever seen, in every frame.

    Through a short gap a joint keeps its speed. Through a long one, or at an end, it rides on its parent.
    """
    whole = tracks.copy()
    present = seen(tracks)
    roots = [joint for joint in range(tracks.shape[1]) if joint not in PARENTS]
    for joint in (*roots, *PARENTS):
        if present[:, joint].all() or not present[:, joint].any():
            continue
        path = whole[:, joint]
        for start, stop in runs(~present[:, joint]):
            if start > 0 and stop < len(path) and stop - start <= _COASTING * fps:
                path[start:stop] = _coasted(path, start, stop)
        if joint in PARENTS and present[:, PARENTS[joint]].any():
            parent = whole[:, PARENTS[joint]]
            guess = parent + _swung(path - parent)
        else:
            guess = _bridged(path)
        whole[:, joint] = np.where(np.isnan(path), guess, path)
    return whole


def _coasted(path: Floats, start: int, stop: int) -> Floats:
    """The cubic that leaves and arrives at the speeds seen on each side of a gap."""
    first, last, span = path[start - 1], path[stop], stop - start + 1
    chord = (last - first) / span
    leaving = -_speed(path[start - 1 :: -1][:3])
    arriving = _speed(path[stop : stop + 3])
    # Those speeds belong half a frame outside the gap, which `span + 1` allows for.
    early, late = (np.nan_to_num(speed - chord) * span**2 / (span + 1) for speed in (leaving, arriving))
    share = np.arange(1, span)[:, None] / span
    bow = share * (1 - share) * ((1 - share) * early - share * late)
    return np.asarray(first + share * (last - first) + bow)


def _speed(path: Floats) -> Floats:
    """The first step away from a gap, or NaN. A joint often strays as it is lost, so the next one caps it."""
    if len(path) < 2:
        return np.full(path.shape[1], np.nan)
    steps = np.diff(path, axis=0)
    near, cap = lengths(steps[0]), _SPEEDING * lengths(steps[-1])
    return np.asarray(steps[0] * (cap / near if near > cap else 1))


def _bridged(values: Floats) -> Floats:
    """[frame, column], with straight lines across gaps, and held at the ends."""
    frames, known = np.arange(len(values)), np.isfinite(values[:, 0])
    return np.column_stack([np.interp(frames, frames[known], column) for column in values[known].T])


def _swung(bone: Floats) -> Floats:
    """Bridges a bone by angle and length, so that it turns rather than shrinks."""
    known = np.isfinite(bone[:, 0])
    polar = bone.copy()
    polar[:, 0] = lengths(bone)
    polar[known, 1] = np.unwrap(np.arctan2(bone[known, 1], bone[known, 0]))
    length, angle, *depth = _bridged(polar).T
    return np.column_stack([length * np.cos(angle), length * np.sin(angle), *depth])
