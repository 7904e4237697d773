"""When each foot is planted, how fast the ground runs under it, and which way the figure faces."""

import math
from typing import NamedTuple

import numpy as np

from bonesmith.geometry.arrays import Floats, Indices, Mask
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.feet.anatomy import legs_of
from bonesmith.judge.lint.feet.soles import Sole, paint_of, sole_of
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.sighting import Skip
from bonesmith.judge.lint.timing.pops import travel

# As shares of the figure's height.
TOUCHES = 0.012  # a foot this near its usual lowest is planted
_AIRBORNE = 0.08  # a foot that never comes this near the floor of the setup pose is not walking on it
_STRIDE = 0.05  # a foot that swings less under the body is not stepping
_TOES = 0.008  # a sole must reach this far past its ankle to show a direction
_UNUSUAL = 2.5  # and so many times as far, to show the one that art is seldom drawn in
_ANKLE = 0.16  # no ankle is higher
_SHORTEST = 0.05  # seconds of contact


class Stance(NamedTuple):
    """One contact of a foot: its `steps` of `Clip.keyed` in order, which may run over a cycle's seam."""

    sole: Sole
    steps: Indices


class Gait:
    """A step runs from one frame to the next. In one, `body` and `ground` move so far along x.

    The ground moves only under a figure that walks on the spot.
    """

    def __init__(self, clip: Clip) -> None:
        legs = legs_of(clip.rig)
        self._clip, self.height = clip, legs.height
        if not legs.feet:
            raise Skip("the rig stands on no pair of feet")
        if len(clip.keyed) < 4:
            raise Skip("it is too short")
        soles = [sole_of(clip.rig, clip.keyed, foot, legs.height) for foot in legs.feet]
        self.soles = [each for each in soles if np.isfinite(each.height).mean() > 0.5]
        self.stances = [each for sole in self.soles for each in self._stances(sole)]
        if not self.stances:
            raise Skip("no foot is planted")
        self.body = travel(clip, clip.keyed) / (len(clip.keyed) - 1)
        strides = [np.ptp(np.nancumsum(each.steps - self.body)) for each in self.soles]
        self.is_stepping = clip.loop and sum(each > _STRIDE * self.height for each in strides) >= 2
        self.is_stepping &= (
            any(np.nanmax(each.height) > self.level(each) + TOUCHES * self.height for each in self.soles)
            or self._alternate()
        )
        self.ground = self._ground() if self.is_stepping else 0.0

    def level(self, sole: Sole) -> float:
        """The height at which it stands: the one that it stays near the longest, among its lower ones."""
        heights = sole.height[np.isfinite(sole.height)]
        low = np.quantile(heights, np.linspace(0, 0.5, 26))
        near = (np.abs(heights - low[:, None]) <= TOUCHES * self.height / 2).sum(axis=1)
        return float(low[np.flatnonzero(near >= 0.6 * near.max())[0]])

    def planted(self, sole: Sole) -> Mask:
        """[step]."""
        mask = np.zeros(len(sole.steps), bool)
        for stance in self.stances:
            mask[stance.steps] |= stance.sole is sole
        return mask

    def push(self, sole: Sole) -> float:
        """Above 0 if the foot pushes to the right of the body, and below if to the left; past 1, clearly.

        A foot pushes while it is low and returns while it is lifted. In a shuffle, it pushes slowly and
        returns fast.
        """
        moves = np.nan_to_num(sole.steps - self.body)
        heights = np.nan_to_num(sole.height[1:] + sole.height[:-1]) / 2
        right, left = np.maximum(moves, 0), np.maximum(-moves, 0)
        if min(right.sum(), left.sum()) < _STRIDE * self.height / 2:
            return 0.0
        lift = (heights @ left / left.sum() - heights @ right / right.sum()) / (TOUCHES * self.height)
        return float(lift + math.log((left @ left / left.sum()) / (right @ right / right.sum())))

    def facing(self) -> int:
        """1 for right and -1 for left, as the rig says or its planted feet point; else 0."""
        if (meta := self._clip.rig.meta) and meta.facing in ("left", "right"):
            return (
                (1 if meta.facing == "right" else -1)
                * self.usual_facing()
                * self._mirroring(self._clip.rig.setup)
            )
        reaches = np.array([self._toes(each) for each in self.stances])
        reach = float(np.average(reaches, weights=[len(each.steps) for each in self.stances]))
        least = _TOES * self.height * (1 if reach * self.usual_facing() > 0 else _UNUSUAL)
        # Seen from the front, feet point apart.
        return int(np.sign(reach)) if abs(reach) > max(least, np.abs(reaches).mean() / 2) else 0

    def heading(self) -> int:
        """The way that it should be going. A rig that says it faces the front may go either way."""
        if (meta := self._clip.rig.meta) and meta.facing == "front":
            return -1 if sum(map(self.push, self.soles)) > 0 else 1
        return self.facing() or self.usual_facing()

    def usual_facing(self) -> int:
        """Art is drawn facing right, so a figure faces left when its feet are mirrored."""
        return self._mirroring(self._clip.keyed)

    def _mirroring(self, frames: Frames) -> int:
        a, c, b, d = frames.world[0, [each.foot.bone for each in self.soles], :4].T
        return -1 if (a * d < b * c).all() else 1

    def _alternate(self) -> bool:
        one, other = (np.nan_to_num(each.steps - self.body) for each in self.soles[:2])
        return bool(one @ other < 0)

    def _ground(self) -> float:
        way = np.sign(sum(map(self.push, self.soles)))
        paces = np.concatenate([each.sole.steps[each.steps] for each in self.stances])
        pushing = paces[(paces - self.body) * way > 0]
        return float(np.median(pushing)) if len(pushing) else 0.0

    def _stances(self, sole: Sole) -> list[Stance]:
        level = self.level(sole)
        if level > sole.foot.floor + _AIRBORNE * self.height:
            return []
        is_down = sole.height <= level + TOUCHES * self.height
        planted = is_down[1:] & is_down[:-1] & np.isfinite(sole.steps)
        steps = np.arange(len(planted))
        if self._clip.loop:
            steps = np.roll(steps, -int(planted.argmin()))
        runs = np.split(steps, np.flatnonzero(np.diff(planted[steps])) + 1)
        return [
            Stance(sole, run) for run in runs if planted[run[0]] and len(run) >= _SHORTEST * self._clip.fps
        ]

    def _toes(self, stance: Stance) -> float:
        """How far along x the middle of the foot is from its ankle, while it lies flattest."""
        frames, sole = self._clip.keyed, stance.sole
        specks: Floats = paint_of(self._clip.rig, frames, sole.foot)[stance.steps]
        rises = (specks[..., 1] - sole.height[stance.steps, None]) / self.height
        flattest = int((rises < 2 * TOUCHES).sum(axis=1).argmax())
        frame, x, rise = stance.steps[flattest], specks[flattest, :, 0], rises[flattest]
        under = x[rise < 4 * TOUCHES]
        middle = float(under.min() + under.max()) / 2
        shin = x[(rise > 0.6 * _ANKLE) & (rise < _ANKLE)]
        worlds = [(frames.world[frame, bone], frames.model.bones[bone].length) for bone in sole.foot.bones]
        joints = [world[4:] + world[:2] * length * end for world, length in worlds for end in (0, 1)]
        # The ankle is the first low joint, or else where the paint above the foot is.
        ankles = [float(x) for x, y in joints if y - sole.height[frame] < _ANKLE * self.height][:1]
        ankles += [float(shin.min() + shin.max()) / 2] if len(shin) else []
        return next((middle - each for each in ankles if abs(middle - each) > 2 * _TOES * self.height), 0.0)


def gait_of(clip: Clip) -> Gait:
    """Raises `Skip` if nothing in the clip stands on feet."""
    return clip.remembered(Gait)
