"""Where points go: their paths, speeds and angles, and the distances between them.

World units with y up, seconds, and degrees anticlockwise. A value that does not exist is NaN, which JSON
shows as null.
"""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from bonesmith.engine.arrays import world_transforms
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.pose.poses import Poses
from bonesmith.engine.take import Take
from bonesmith.geometry.angles import whole_turns
from bonesmith.geometry.arrays import Floats
from bonesmith.judge.measure.points import Point, places

# Steps a second behind every range and total, whatever rows are asked for. It is also what physics sees.
STEPS_A_SECOND = 60
_MOST_STEPS = 36_000
_DIGITS = 3


class Series(Struct, rename="camel"):
    """A number over time: its extremes, when they are first reached, and its value at each sample."""

    min: float
    min_time: float
    max: float
    max_time: float
    values: list[float]


class Track(Struct, rename="camel"):
    """One point. `angle` is its bone's in the world, and `bend` that joint's turn from the setup pose."""

    point: str
    travel: float
    x: Series
    y: Series
    speed: Series
    angle: Series | None
    bend: Series | None


class Distance(Struct):
    between: tuple[str, str]
    distance: Series


class Motion:
    """Plays an animation once from rest, and keeps what the points did."""

    def __init__(self, poser: Poser, animation: str | None, points: Sequence[Point], samples: Floats) -> None:
        duration = poser.duration(animation)
        steps = np.linspace(0, duration, min(_MOST_STEPS, math.ceil(duration * STEPS_A_SECOND - 1e-3)) + 1)
        # Rounded, so that a sample on a step does not make a second step of no length.
        self.times, where = np.unique(np.concatenate([samples, steps]).round(6), return_inverse=True)
        self._sampled = where[: len(samples)]
        # A microsecond late, so that a stepped key at that time has fired.
        batches = poser.at(animation, (self.times + 1e-6).tolist())
        rows = np.concatenate([np.stack([_state(each, poses) for each in points], 1) for poses in batches])
        self._states = dict(zip(points, rows.swapaxes(0, 1), strict=True))
        self._setup = next(Take(None, 1.0, 1).play(poser))

    def track(self, point: Point) -> Track:
        x, y, angle, joint = self._states[point].T
        strides = np.hypot(np.diff(x), np.diff(y))
        on_bone = point.bone >= 0
        return Track(
            point.name,
            round(float(np.nansum(strides)), _DIGITS),
            self._series(x),
            self._series(y),
            self._series(self._speeds(x, y)),
            self._series(_unwound(angle)) if on_bone else None,
            self._series(_unwound(joint - _state(point, self._setup)[0, 3])) if on_bone else None,
        )

    def distance(self, a: Point, b: Point) -> Distance:
        gaps = self._states[a][:, :2] - self._states[b][:, :2]
        return Distance((a.name, b.name), self._series(np.hypot(*gaps.T)))

    def _speeds(self, x: Floats, y: Floats) -> Floats:
        if len(self.times) < 2:
            return x * 0
        return np.asarray(np.hypot(np.gradient(x, self.times), np.gradient(y, self.times)))

    def _series(self, values: Floats) -> Series:
        values = np.where(np.isfinite(values), values.round(_DIGITS) + 0.0, np.nan)
        sampled = values[self._sampled].tolist()
        if np.isnan(values).all():
            return Series(math.nan, math.nan, math.nan, math.nan, sampled)
        low, high = np.nanargmin(values), np.nanargmax(values)
        times = self.times.round(4)
        return Series(values[low].item(), times[low].item(), values[high].item(), times[high].item(), sampled)


def _state(point: Point, poses: Poses) -> Floats:
    """[row, 4]: x, y, the bone's angle in the world, and its angle in its parent's space."""
    angles = np.full((poses.count, 2), np.nan)
    if point.bone >= 0:
        world, parent = world_transforms(poses), poses.model.bones[point.bone].parent
        x, y = world[:, point.bone, :2].T
        a, c, b, d = world[:, parent, :4].T if parent >= 0 else np.array([[1.0], [0.0], [0.0], [1.0]])
        # Undoing the parent's transform, so that a mirrored figure bends the same way as its keys say.
        side = np.where(a * d < b * c, -1, 1)
        local = np.arctan2(side * (a * y - c * x), side * (d * x - b * y))
        angles = np.degrees(np.stack([np.arctan2(y, x), local], 1))
    return np.hstack([places(point, poses), angles])


def _unwound(degrees: Floats) -> Floats:
    """Without jumps of a whole turn, starting within half a turn of 0."""
    turns = np.unwrap(degrees, period=360)
    return np.asarray(turns - whole_turns(turns[0]))
