"""A sprite's motion as a table of integers, which text stores exactly. See `mot_file`."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

UNIT = 10_000
ANGLE, DX, DY = range(3)


@dataclass(frozen=True, eq=False)
class Motion:
    """`roles[frame, role]` and `whole[frame]` each hold ANGLE, DX and DY.

    An angle is in 1/UNIT of a radian, clockwise on screen: a positive one leans a torso forward, and swings
    a hanging leg back. An offset is in 1/UNIT of the figure's drawn height, right and down, so that one
    table fits any sprite.

    A role's values add to its parent's. Row `Role.CARRIED` moves no one part: it is the offset of every
    root (a walk's bob, a recoil's shove). `whole` is the virtual root, which turns about the anchor.
    """

    name: str
    roles: NDArray[np.int32]
    whole: NDArray[np.int32]
    fps: int
    loop: bool

    @property
    def frames(self) -> int:
        return len(self.whole)
