"""What the user may say about the frames, and about the keys wanted."""

import math
import re
from itertools import pairwise

from msgspec import Struct

from bonesmith.base import limits
from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Misuse, Place
from bonesmith.base.usage import misuse

# In a viewport's own sides. Farther from the origin, single precision no longer tells its pixels apart.
_FARTHEST = 10_000


class Options(Struct, frozen=True, kw_only=True):
    """`times` are seconds, one for each key pose. `viewport` is x, y, width and height in the rig's units."""

    animation: str | None = None
    name: str | None = None
    skin: str | None = None
    fps: float | None = None
    times: tuple[float, ...] | None = None
    grid: tuple[int, int] | None = None
    viewport: tuple[float, ...] | None = None
    tolerance: float | None = None
    force: bool = False

    def check(self) -> None:
        """Raises `Misuse`."""
        faults = []
        if self.fps is not None and not 1 / limits.DURATION.most <= self.fps <= limits.PHYSICS_FPS.most:
            faults.append((f"--fps is {self.fps:g}", "give the frames a second, such as 12"))
        if self.tolerance is not None and not 0 < self.tolerance < math.inf:
            faults.append((f"--tolerance is {self.tolerance:g}", "give pixels above 0, such as 1"))
        if self.times and self.fps:
            faults.append(("--times and --fps both say when the frames are", "give one of them"))
        if self.times and any(a >= b for a, b in pairwise((-1e-9, *self.times, limits.DURATION.most))):
            faults.append(("--times must rise, from 0 or later", "give seconds, as in --times 0,0.4,1"))
        if self.viewport and (len(self.viewport) != 4 or min(self.viewport[2:]) <= 0):
            faults.append(("--viewport is no box", "give x,y,width,height, from the bottom left corner"))
        elif self.viewport and max(map(abs, self.viewport[:2])) > _FARTHEST * min(self.viewport[2:]):
            faults.append(("--viewport is too small for how far off it is", "give x,y,width,height"))
        if faults:
            raise Misuse(*(USAGE.fail(message, Place(), fix=fix) for message, fix in faults))


def numbers_in(text: str | None, flag: str) -> tuple[float, ...] | None:
    """Those of a flag such as `--times 0,0.4,1`."""
    try:
        numbers = None if text is None else tuple(map(float, text.split(",")))
    except ValueError:
        numbers = (math.nan,)
    if numbers and not all(map(math.isfinite, numbers)):
        raise misuse(f'{flag} is "{text}"', "give numbers with commas between them")
    return numbers


def grid_in(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"([1-9]\d{0,4})[x,]([1-9]\d{0,4})", text.strip().lower())):
        raise misuse(f'--grid is "{text}"', "give columns and rows, as in 8x2")
    return int(found[1]), int(found[2])
