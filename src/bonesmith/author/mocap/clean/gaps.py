"""Filling in the frames in which a joint was lost."""

import numpy as np

from bonesmith.author.mocap.clean.body import PARENTS, lengths, runs, seen
from bonesmith.geometry.arrays import Floats

_COASTING = 0.2  # Seconds for which a joint's speed says where it went.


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
    leaving = first - path[start - 2] if start > 1 else chord
    arriving = path[stop + 1] - last if stop + 1 < len(path) else chord
    # Those speeds belong half a frame outside the gap, which `span + 1` allows for.
    early, late = (np.nan_to_num(speed - chord) * span**2 / (span + 1) for speed in (leaving, arriving))
    share = np.arange(1, span)[:, None] / span
    bow = share * (1 - share) * ((1 - share) * early - share * late)
    return np.asarray(first + share * (last - first) + bow)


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
