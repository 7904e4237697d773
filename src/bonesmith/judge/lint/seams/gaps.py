"""How far apart the art of two slots is."""

import numpy as np

from bonesmith.geometry.arrays import Floats
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.seams.stencils import gap, stencils


def gap_between(clip: Clip, slot_a: int, slot_b: int) -> Floats:
    """[frame of `clip.played`]: world units between their opaque art, to 1/256 of the figure's size.

    It is 0 where they touch or overlap, and NaN where either is hidden.
    Raises `Refused` if the art is missing.
    """
    frames = clip.played
    gaps = np.full(len(frames), np.nan)
    for frame in np.flatnonzero(frames.solid[:, slot_a] & frames.solid[:, slot_b]).tolist():
        drawn = stencils(clip.rig, frames, frame, (slot_a, slot_b))
        if slot_a in drawn and slot_b in drawn:
            gaps[frame] = gap([drawn[slot_a]], [drawn[slot_b]])[0]
    return gaps
