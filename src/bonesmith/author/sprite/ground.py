"""The line that some artists draw along the ground from one foot to the other.

It belongs to neither leg: carried by them, its halves would flap about as loose pixels.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from bonesmith.author.sprite.hidden import Mask
from bonesmith.formats.sprites.parts import UPPER_OF, PartRig, Role

# In pixels. Anything shorter is a toe or a heel.
_SHORTEST = 3


def bridges(figure: Mask) -> list[tuple[int, int, int]]:
    """Each run (y, x0, x1) in the lowest row that has nothing above it, and a taller shape at both ends."""
    rows = np.flatnonzero(figure.any(1))
    if len(rows) < 2:
        return []
    y = int(rows[-1])
    feet = np.flatnonzero(figure[y] & figure[y - 1]).tolist()
    return [
        (y, left + 1, right - 1)
        for left, right in pairwise(feet)
        if right - left > _SHORTEST and figure[y, left:right].all()
    ]


def ground_line(owner: NDArray[np.int16], rig: PartRig) -> tuple[int, int, int] | None:
    """The bridge from one leg to the other, if there is one. `owner` is the part that owns each pixel."""
    for y, x0, x1 in bridges(owner >= 0):
        roles = {rig.parts[index].role for index in owner[y, x0 - 1 : x1 + 2].tolist()}
        if {UPPER_OF.get(role, role) for role in roles} == {Role.LEG_FRONT, Role.LEG_BACK}:
            return y, x0, x1
    return None
