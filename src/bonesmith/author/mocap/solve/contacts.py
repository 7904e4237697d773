"""When a person's feet are on the floor, and ankle paths that are still while they are.

Lengths are in legs, and speeds in legs a frame.
"""

from typing import NamedTuple

import numpy as np

from bonesmith.author.mocap.solve.result import FPS
from bonesmith.author.mocap.solve.signals import blurred, highest, ramp
from bonesmith.geometry.arrays import Flags, Floats, Points, runs

# A foot is planted while it is this low and this slow. An exact source is held to closer limits.
_LOW, _SLOW = 0.04, 0.014
_EXACTLY_LOW, _EXACTLY_SLOW = 0.003, 0.002
_SHORTEST = 3  # frames
# A foot that creeps further than this has shuffled, and takes this many frames to catch up.
_CREEP, _SHUFFLE = 0.1, 5
# One foot may stand this much higher in the picture than the other by being further off.
_DEEPER = 0.2
# The floor is a treadmill if the feet that are on it go this fast, and mostly one way.
_TREADMILL = 0.004
_SETTLING = 1.5  # frames in which a foot that is let go takes up the source's speed


class Footing(NamedTuple):
    """`path` is the ankle's x, and its height above where it stands. `floor` is the y of that height."""

    path: Points
    planted: Flags
    floor: Floats


def floors_under(ankles: list[Points], toes: list[Points | None]) -> list[Floats]:
    """The y at which each ankle stands. It follows a person who comes nearer, but not a step or a jump."""
    floors = []
    for ankle, toe in zip(ankles, toes, strict=True):
        floor = _lowest(ankle.imag)
        if toe is not None:
            # A dancer can stay on tiptoe for a long time, and the floor has not risen.
            under = _lowest(toe.imag)
            tiptoe = floor - under - np.percentile(floor - under, 5)
            floor = floor - tiptoe * ramp(tiptoe, _LOW, 2 * _LOW)
        floors.append(floor)
    least = np.min(floors, axis=0)
    return [each - (each - least) * ramp(each - least, _DEEPER, 2 * _DEEPER) for each in floors]


def footings(ankles: list[Points], floors: list[Floats], *, is_exact: bool) -> tuple[list[Footing], float]:
    """Also the speed of the floor, which is not 0 under a clip that walks on the spot."""
    paths = [ankle - 1j * floor for ankle, floor in zip(ankles, floors, strict=True)]
    low, slow = (_EXACTLY_LOW, _EXACTLY_SLOW) if is_exact else (_LOW, _SLOW)
    speed = _floor_speed(paths, low)
    ground, found = speed * np.arange(len(ankles[0])), []
    for path, floor in zip(paths, floors, strict=True):
        planted = _planted(path - ground, low, slow + abs(speed) * (0 if is_exact else 0.4))
        found.append(Footing(path if is_exact else _pinned(path - ground, planted) + ground, planted, floor))
    return found, speed


def _lowest(heights: Floats) -> Floats:
    return blurred(highest(-highest(-heights, FPS), FPS // 2), FPS / 3)


def _floor_speed(paths: list[Points], low: float) -> float:
    heights = np.array([each.imag for each in paths])
    is_down = (heights < low) & (heights <= heights.min(axis=0) + _EXACTLY_LOW)
    speeds = np.array([np.gradient(each.real) for each in paths])[is_down]
    if not len(speeds):
        return 0.0
    slower, usual, faster = np.percentile(speeds, (30, 50, 70))
    return float(usual) if min(abs(slower), abs(faster)) > _TREADMILL and slower * faster > 0 else 0.0


def _planted(path: Points, low: float, slow: float) -> Flags:
    steps = np.pad(np.abs(np.diff(path)), 1, mode="edge")
    speeds = (steps[1:] + steps[:-1]) / 2
    planted: Flags = (path.imag < low) & (path.imag > -low) & (speeds < slow)
    for start, stop in runs(planted):
        anchor, frame = start, start
        while frame < stop:
            if abs(path[frame].real - path[anchor].real) > _CREEP and stop - frame > _SHUFFLE:
                planted[frame : frame + _SHUFFLE] = False
                anchor = frame = frame + _SHUFFLE
            frame += 1
    for start, stop in runs(planted):
        planted[start:stop] = stop - start >= _SHORTEST
    return planted


def _pinned(path: Points, planted: Flags) -> Points:
    """Each correction fades into the next while the foot is in the air, with no jolt at either end."""
    stances, pinned = runs(planted), path.copy()
    for start, stop in stances:
        pinned[start:stop] = path[start:stop].real.mean()
    change, speeds = pinned - path, np.gradient(path)
    for start, stop in runs(~planted) if stances else []:
        frames = np.arange(start, stop, dtype=float)
        before, after = (start - 1 if start else stop), (stop if stop < len(path) else start - 1)
        share = ramp(frames, start - 1, stop)
        ends = change[before] * (1 - share) + change[after] * share
        for edge, weight in ((before, 1 - share), (after, share)):
            ends -= weight * speeds[edge] * (frames - edge) * np.exp(-np.abs(frames - edge) / _SETTLING)
        # A step's ends are brought to the floor. Its peak comes half as far, so that both its height above
        # the floor and its rise from where it set off stay near the source's.
        near = np.maximum(1 - ramp(np.abs(frames - before), 0, 8), 1 - ramp(np.abs(frames - after), 0, 8))
        pinned[start:stop] += ends.real + 1j * ends.imag * (1 + near) / 2
    return np.asarray(pinned.real + 1j * np.maximum(pinned.imag, 0))
