"""One person's joints through time, whatever tool found them."""

from typing import Any

import numpy as np
from msgspec import Struct

from bonesmith.geometry.arrays import Floats

_PAIRED = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle", "eye", "ear", "hand", "heel", "toe")
JOINTS = ("nose", "neck", "head_top", *(f"{side}_{joint}" for joint in _PAIRED for side in "rl"))
"""Body-18's, and a few more. Sides are the person's own. A hand is its knuckles."""
MIDPOINTS = {"mid_hip": ("r_hip", "l_hip"), "mid_shoulder": ("r_shoulder", "l_shoulder")}


class Clip(Struct, kw_only=True):
    """`times` are rising seconds. `points` is [frame, joint, 2] in pixels, y down; NaN where missing.

    `scores` is [frame, joint]: the detector's confidence, 0 where missing. `depths`, if the source has
    them, is [frame, joint] in the same pixels, larger farther. `size` is the picture's width and height.
    A clip that is `in_place` was made with its travel taken out. The last frame of a `loop` repeats its
    first pose, further along. `cleaned` is the record that `pose clean` leaves.
    """

    times: Floats
    points: Floats
    scores: Floats
    depths: Floats | None = None
    size: tuple[int, int] | None = None
    source: str = ""
    in_place: bool = False
    loop: bool = False
    cleaned: dict[str, Any] | None = None

    def joint(self, name: str) -> Floats:
        """[frame, 2], for one of `JOINTS` or `MIDPOINTS`."""
        indices = [JOINTS.index(each) for each in MIDPOINTS.get(name, (name,))]
        return np.asarray(self.points[:, indices].mean(axis=1))
