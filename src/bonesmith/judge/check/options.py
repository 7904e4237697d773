"""What can be asked of `check`. Importing this costs nothing, so `--help` is quick."""

import math
from pathlib import Path

from msgspec import Struct

from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Misuse, Place
from bonesmith.base.usage import FASTEST_FPS, SLOWEST_FPS


class Options(Struct, frozen=True, kw_only=True):
    """`animation` is the candidate's, where it is not named as the frames are.

    `viewport` is x, y, width and height in the candidate's world, y up. `slots` keeps every slot's drift
    in every frame.
    """

    animation: str | None = None
    skin: str | None = None
    atlas: Path | None = None
    fps: float | None = None
    viewport: tuple[float, float, float, float] | None = None
    slots: bool = False

    def check(self) -> None:
        """Raises `Misuse` for values that mean nothing."""
        faults = []
        if self.fps is not None and not SLOWEST_FPS <= self.fps <= FASTEST_FPS:
            fix = f"give {SLOWEST_FPS} to {FASTEST_FPS}"
            faults.append(USAGE.fail(f"--fps is {self.fps:g}", Place(), fix=fix))
        if (box := self.viewport) and not (all(map(math.isfinite, box)) and min(box[2:]) > 1e-9):
            fix = "give four finite numbers, with a width and height above 0"
            faults.append(USAGE.fail("--viewport is not a box", Place(), fix=fix))
        if faults:
            raise Misuse(*faults)
