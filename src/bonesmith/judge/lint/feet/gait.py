"""When each foot is planted, how fast the ground runs under it, and which way the figure faces."""

from typing import NamedTuple

import numpy as np

from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.feet.anatomy import legs_of
from bonesmith.judge.lint.feet.soles import Sole, paint_of, sole_of
from bonesmith.judge.lint.frames import Floats, Frames, Indices
from bonesmith.judge.lint.sighting import Skip

# As shares of the figure's height.
_TOUCHES = 0.012  # a foot this near its usual lowest is planted
_AIRBORNE = 0.08  # a foot that never comes this near the floor of the setup pose is not walking on it
_TOES = 0.008  # a sole must reach this far past its ankle to show a direction
_SHORTEST = 0.05  # seconds of contact


class Stance(NamedTuple):
    """One contact of a foot: its `steps` of `Clip.keyed` in order, which may run over a cycle's seam."""

    sole: Sole
    steps: Indices

    @property
    def pace(self) -> float:
        """Its usual move along x in a step."""
        return float(np.median(self.sole.steps[self.steps]))

    @property
    def middle(self) -> int:
        return int(self.steps[len(self.steps) // 2])


class Gait:
    """`ground` is how far the ground moves along x in a step: 0 unless the figure walks on the spot."""

    def __init__(self, clip: Clip) -> None:
        legs = legs_of(clip.rig)
        self._clip, self.height = clip, legs.height
        if not legs.feet:
            raise Skip("the rig has no pair of feet")
        if len(clip.keyed) < 4:
            raise Skip("it is too short")
        self.soles = [sole_of(clip.rig, clip.keyed, foot, legs.height) for foot in legs.feet]
        self.soles = [each for each in self.soles if np.isfinite(each.height).mean() > 0.5]
        self.stances = [each for sole in self.soles for each in self._stances(sole)]
        if not self.stances:
            raise Skip("no foot is planted")
        paces = np.concatenate([each.sole.steps[each.steps] for each in self.stances])
        self.is_stepping = sum(np.nanmax(each.height) > self.level(each) + _TOUCHES * self.height for each in self.soles) >= 2
        self.ground = float(np.median(paces)) if self.is_stepping else 0.0

    def level(self, sole: Sole) -> float:
        """The height at which it stands: the one that it stays near the longest, among its lower ones."""
        heights = sole.height[np.isfinite(sole.height)]
        low = np.quantile(heights, np.linspace(0, 0.5, 26))
        near = (np.abs(heights - low[:, None]) <= _TOUCHES * self.height / 2).sum(axis=1)
        return float(low[np.flatnonzero(near >= 0.6 * near.max())[0]])

    def _stances(self, sole: Sole) -> list[Stance]:
        level = self.level(sole)
        if level > sole.foot.floor + _AIRBORNE * self.height:
            return []
        is_down = sole.height <= level + _TOUCHES * self.height
        planted = is_down[1:] & is_down[:-1] & np.isfinite(sole.steps)
        steps = np.arange(len(planted))
        if self._clip.loop:
            steps = np.roll(steps, -int(planted.argmin()))
        runs = np.split(steps, np.flatnonzero(np.diff(planted[steps])) + 1)
        return [Stance(sole, run) for run in runs if planted[run[0]] and len(run) >= _SHORTEST * self._clip.fps]

    def facing(self) -> int:
        """1 for right and -1 for left, by the way that its planted feet point; 0 if they do not say."""
        reaches = [_toes(self._clip, self._clip.keyed, each, self.height) for each in self.stances]
        reach = float(np.mean(reaches))
        return int(np.sign(reach)) if abs(reach) > _TOES * self.height else 0


def _toes(clip: Clip, frames: Frames, stance: Stance, height: float) -> float:
    """How far along x the middle of the sole is from the leg above it, while the foot lies flattest."""
    specks: Floats = paint_of(clip.rig, frames, stance.sole.foot)[stance.steps]
    rise = specks[..., 1] - stance.sole.height[stance.steps, None]
    is_sole = rise < 0.025 * height
    flattest = int(is_sole.sum(axis=1).argmax())
    x, rise = specks[flattest, :, 0], rise[flattest]
    top = min(float(np.nanmax(rise)), 0.14 * height)
    above = x[(rise > 0.7 * top) & (rise <= top)]
    under = x[rise < 0.4 * top]
    if not (len(above) and len(under)):
        return 0.0
    return float(under.min() + under.max() - above.min() - above.max()) / 2


def gait_of(clip: Clip) -> Gait:
    """Raises `Skip` if nothing in the clip stands on feet."""
    return clip.remembered(Gait)
