"""Angles less their whole turns. Importing this does not load NumPy."""

import math
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from bonesmith.geometry.arrays import Floats

_Angles = TypeVar("_Angles", float, "Floats")


def shortest(degrees: _Angles) -> _Angles:
    """The same turn, from -180 to 180."""
    return (degrees + 180) % 360 - 180


def shortest_radians(radians: _Angles) -> _Angles:
    """The same turn, from -pi to pi."""
    return (radians + math.pi) % math.tau - math.pi


def whole_turns(degrees: float) -> float:
    """The nearest multiple of 360. Taking it from a run of angles keeps the run free of jumps."""
    return 360 * round(degrees / 360, 0)
