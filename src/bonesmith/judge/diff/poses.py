"""How far apart two rigs' bones are as they play."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from bonesmith.engine.arrays import world_transforms
from bonesmith.engine.layout import KeyField
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.pose.poses import WORLD
from bonesmith.geometry.angles import shortest
from bonesmith.geometry.arrays import Floats
from bonesmith.judge.diff.keys import SAME_MOMENT

FPS = 60
MOST_FRAMES = 3600
_DECIMALS = 6


class Worst(Struct, frozen=True):
    value: float
    bone: str
    time: float


class PoseDistance(Struct, frozen=True):
    """Between `animation` of A and `other` of B, or the setup poses if they are None.

    A bone's distance is that of its origin or of its tip, whichever is greater, in world units.
    `mean` is over the `bones` that both rigs have, and every frame. `origin` leaves the tips out, and
    `angle` is between the bones' directions, in degrees.
    """

    animation: str | None
    other: str | None
    bones: int
    frames: int
    mean: float
    worst: Worst
    origin: Worst
    angle: Worst


class Pairing:
    """The active bones that two rigs share by name."""

    def __init__(self, a: Poser, b: Poser) -> None:
        self._posers = a, b
        first, second = _active(a), _active(b)
        self.names = [name for name in first if name in second]
        self._indices = [[bones[name] for name in self.names] for bones in (first, second)]

    def distance(self, animation: str | None, other: str | None) -> PoseDistance:
        """Both play once from rest, and the shorter holds its last pose. There must be a shared bone."""
        a, b = self._posers
        times = _times(max(a.duration(animation), b.duration(other)), _keys(a, animation) | _keys(b, other))
        worst = [Worst(0.0, self.names[0], 0.0)] * 3
        total = 0.0
        plays = _frames(a, animation, times, self._indices[0]), _frames(b, other, times, self._indices[1])
        for time, first, second in zip(times, *plays, strict=True):
            gaps = _gaps(first, second)
            total += float(gaps[0].mean())
            for row, bone in enumerate(gaps.argmax(axis=1)):
                if gaps[row, bone] > worst[row].value:
                    worst[row] = Worst(float(gaps[row, bone]), self.names[bone], round(time, _DECIMALS))
        mean = round(total / len(times), _DECIMALS)
        return PoseDistance(animation, other, len(self.names), len(times), mean, *worst)


def extent(poser: Poser) -> float:
    """The longer side of the box around the setup pose's bones and attachments; at least 1."""
    poses = next(poser.at(None, [0.0]))
    origins = np.asarray(poses.world).reshape(-1, WORLD)[:, 4:]
    points = np.concatenate([np.zeros((1, 2)), origins, np.asarray(poses.vertices).reshape(-1, 2)])
    longest = max((abs(bone.length) for bone in poser.model.bones), default=0)
    return max(1.0, longest, float(np.ptp(points[np.isfinite(points).all(axis=1)], axis=0).max()))


def _active(poser: Poser) -> dict[str, int]:
    return {bone.name: index for index, bone in enumerate(poser.model.bones) if poser.plan.active[index]}


def _keys(poser: Poser, animation: str | None) -> set[float]:
    """The times of the animation's keys, as they are played."""
    if animation is None:
        return set()
    model = poser.model
    played = model.animations[poser.animation_index(animation)]
    times = np.asarray(model.keys)[KeyField.TIME :: len(KeyField)]
    channels = model.channels[played.first_channel : played.first_channel + played.channel_count]
    runs = [times[each.first_key : each.first_key + each.key_count] for each in channels]
    return set(np.concatenate([times[:0], *runs]).astype(np.float32).tolist())


def _times(duration: float, keys: set[float]) -> list[float]:
    """Frames from 0 to the end. One that falls just short of a key waits for it.

    Otherwise a stepped key whose time the two files round differently would fire in only one of them.
    """
    fps = min(FPS, MOST_FRAMES / duration) if duration else FPS
    frames = [index / fps for index in range(math.ceil((duration - SAME_MOMENT) * fps))] + [duration]
    ordered = [0.0, *sorted(keys)]
    return [max(time, ordered[bisect_right(ordered, time + SAME_MOMENT) - 1]) for time in frames]


def _frames(
    poser: Poser, animation: str | None, times: Sequence[float], bones: list[int]
) -> Iterator[Floats]:
    """For each time, [bone, 5]: the origin, the tip, and the direction in degrees."""
    lengths = np.array([poser.model.bones[bone].length for bone in bones], float)[:, None]
    for poses in poser.at(animation, times):
        world = world_transforms(poses)[:, bones]
        with np.errstate(all="ignore"):
            tips = world[..., 4:] + world[..., :2] * lengths
        angles = np.degrees(np.arctan2(world[..., 1:2], world[..., :1]))
        yield from np.concatenate([world[..., 4:], tips, angles], axis=2)


def _gaps(a: Floats, b: Floats) -> Floats:
    """[3, bone]: the distance, that of the origin alone, and the angle.

    They are rounded so that among bones that move as one, the first is named, which is their parent.
    """
    with np.errstate(all="ignore"):
        x, y, tip_x, tip_y, turn = (a - b).T
        origins = np.hypot(x, y)
        gaps = np.stack([np.maximum(origins, np.hypot(tip_x, tip_y)), origins, abs(shortest(turn))])
        return np.where(np.isfinite(gaps), gaps, 0.0).round(_DECIMALS)
