"""What every step of cleaning knows of a body.

A *track* array is [frame, joint, axis], evenly spaced, NaN where missing. Its axes are x, y and, if
the source has it, depth. Once a clip is measured they are in trunks, so that no rule depends on pixels.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bonesmith.formats.poses.clip import JOINTS
from bonesmith.geometry.arrays import Flags, Floats

_HANGS_FROM = {
    "shoulder": "neck",
    "elbow": "_shoulder",
    "wrist": "_elbow",
    "hand": "_wrist",
    "hip": "neck",
    "knee": "_hip",
    "ankle": "_knee",
    "heel": "_ankle",
    "toe": "_ankle",
    "eye": "nose",
    "ear": "nose",
}
PARENTS = {JOINTS.index(joint): JOINTS.index("neck") for joint in ("nose", "head_top")} | {
    JOINTS.index(f"{side}_{joint}"): JOINTS.index(side + parent if parent[0] == "_" else parent)
    for joint, parent in _HANGS_FROM.items()
    for side in "rl"
}
"""Joint to joint, by index; a parent is listed before its children."""

# An adult's bones, in trunks. They give a clip that shows no hips its scale.
_USUAL_LENGTHS = {"elbow": 0.58, "wrist": 0.5, "knee": 0.82, "ankle": 0.82, "shoulder": 0.36}
_UNSHORTENED = 80  # The percentile at which a bone is seen at about its full length.


def both(*joints: str) -> list[int]:
    """The indices of paired joints: right, left, right, left..."""
    return [JOINTS.index(f"{side}_{joint}") for joint in joints for side in "rl"]


LIMBS = both("elbow", "wrist", "knee", "ankle")
MAIN = both("shoulder", "hip") + LIMBS


def seen(tracks: Floats) -> Flags:
    """[frame, joint]."""
    return np.asarray(np.isfinite(tracks[..., 0]))


def lengths(vectors: Floats) -> Floats:
    """In the picture: depth is left out."""
    return np.asarray(np.hypot(vectors[..., 0], vectors[..., 1]))


def bone_lengths(tracks: Floats, joint: int) -> Floats:
    """From `joint` to its parent, in each frame."""
    return lengths(tracks[:, joint] - tracks[:, PARENTS[joint]])


def percentile(values: Floats, rank: float = 50) -> float:
    """Of the finite values; 0 if there are none."""
    finite = values[np.isfinite(values)]
    return float(np.percentile(finite, rank)) if finite.size else 0.0


def trunk_length(tracks: Floats) -> float:
    """From the shoulders to the hips, or what the limbs suggest it is. 0 if there is no body."""
    sides = lengths(tracks[:, both("shoulder")] - tracks[:, both("hip")])
    guesses = [
        percentile(bone_lengths(tracks, joint), _UNSHORTENED) / usual
        for name, usual in _USUAL_LENGTHS.items()
        for joint in both(name)
    ]
    return max(percentile(sides), percentile(np.array([guess for guess in guesses if guess])))


def around(values: Floats, reach: int) -> Floats:
    """Adds a last axis that holds the frames within `reach` of each. The ends are mirrored."""
    padded = np.pad(values, [(reach, reach)] + [(0, 0)] * (values.ndim - 1), mode="reflect")
    return sliding_window_view(padded, 2 * reach + 1, axis=0)


def jitter(tracks: Floats) -> float:
    """The mean length of the second difference, over the joints seen in three frames running."""
    bends = lengths(np.diff(tracks, 2, axis=0))
    finite = bends[np.isfinite(bends)]
    return float(finite.mean()) if finite.size else 0.0
