"""Images followed through the frames, in the world: what the rig is worked out from."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bonesmith.geometry.arrays import Floats


class Look(NamedTuple):
    """One image as a part shows it. Lengths are world units, y up, in the part's own space.

    `place` is 3 x 3, from the image's centre. `size` is the attachment's scale in x and y. `points` are
    spread over the art, which covers `area`.
    """

    file: str
    size: tuple[float, float]
    place: Floats
    points: Floats
    area: float


class Part(NamedTuple):
    """What becomes one slot. Each array has an entry for every frame of every shot.

    `shows` indexes `looks`, or is -1 where the part was not found. `worlds` are 3 x 3, from the part's
    space. `trust` is near 1 where it was seen clearly.
    """

    looks: list[Look]
    shows: NDArray[np.intp]
    worlds: Floats
    trust: Floats

    @property
    def seen(self) -> NDArray[np.bool_]:
        return self.shows >= 0

    @property
    def usual(self) -> Look:
        return self.looks[int(np.bincount(self.shows[self.seen]).argmax())]

    @property
    def centre(self) -> Floats:
        return np.asarray(self.usual.points.mean(axis=0))

    @property
    def radius(self) -> float:
        return float(np.linalg.norm(self.usual.points - self.centre, axis=1).max())


class Timeline(NamedTuple):
    """For each frame, the shot that it is in and its pixels a world unit."""

    shots: NDArray[np.intp]
    scales: Floats


def world_part(frames: int) -> Part:
    """The world, as a part that has no art and never moves."""
    look = Look("", (1.0, 1.0), np.eye(3), np.zeros((0, 2)), 0.0)
    return Part([look], np.zeros(frames, np.intp), np.tile(np.eye(3), (frames, 1, 1)), np.ones(frames))


def within(outer: Floats, inner: Floats) -> Floats:
    """`inner`'s matrices in the space of `outer`'s."""
    return np.asarray(np.linalg.solve(outer, inner), np.float64)


def angles_of(matrices: Floats) -> Floats:
    """Radians of the turn nearest to each."""
    m = matrices
    return np.asarray(np.arctan2(m[..., 1, 0] - m[..., 0, 1], m[..., 0, 0] + m[..., 1, 1]))


def mean_angle(angles: Floats, weights: Floats) -> float:
    return math.atan2(weights @ np.sin(angles), weights @ np.cos(angles))
