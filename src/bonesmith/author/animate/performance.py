"""What a preset asks of a figure, sampled through its length and independent of how the figure is rigged.

Angles are degrees, anticlockwise in the world, and lengths are world units.
"""

from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy.interpolate import PchipInterpolator

from bonesmith.author.animate.figure import Leg, Limb
from bonesmith.geometry.arrays import Floats

Path = NDArray[np.inexact[Any]]
"""An offset at each sample, as x + iy."""

STEPS = 240
TIME: Floats = np.linspace(0, 1, STEPS + 1)
"""Each sample's share of the whole."""
STILL: Floats = np.zeros(STEPS + 1)


class ArmMove(NamedTuple):
    """`hang` is from straight down, `bend` from the upper arm, and `wrist` from how the hand is drawn."""

    hang: Floats
    bend: Floats
    wrist: Floats = STILL


class Step(NamedTuple):
    """`x` is where the ankle would be with the foot flat, and `lift` the gap under its lowest paint.

    `planted` lists the shares of the whole between which it is flat on the ground.
    """

    x: Floats
    lift: Floats = STILL
    pitch: Floats = STILL
    planted: tuple[tuple[float, float], ...] = ()


class Performance(Struct, kw_only=True):
    """`hip` is an offset, which is then raised or lowered as a whole until the legs just reach.

    Of it and `other_hips`, the one that then rides highest is used, which keeps the legs straightest.
    `turns` are in the world, by standard bone. `speed` is the ground's, in units a second along x.
    `blinks` and `breeze` add life that needs no bones of the standard set. `seconds` and `beats` are
    those of one lap, which is written out `laps` times.
    """

    note: str
    seconds: float
    loop: bool
    hip: Path
    other_hips: tuple[Path, ...] = ()
    turns: dict[str, Floats]
    arms: dict[Limb, ArmMove]
    feet: dict[Leg, Step]
    breath: Floats | None = None
    is_going: bool = False
    speed: float = 0.0
    beats: int | None = None
    laps: int = 1
    blinks: tuple[float, ...] = ()
    breeze: float = 0.0


def wave(laps: float, late: float = 0.0) -> Floats:
    """A cosine, which first peaks `late` laps in."""
    return np.asarray(np.cos(2 * np.pi * (TIME * laps - late)))


def through(*keys: tuple[float, float], late: float = 0.0) -> Floats:
    """A curve that eases through each share of time and its value, and never overshoots."""
    times, values = np.array([(-1, keys[0][1]), *keys, (2, keys[-1][1])], float).T
    return np.asarray(PchipInterpolator(times, values)(TIME - late * np.sin(np.pi * TIME)))


def around(phase: Floats, *keys: tuple[float, float]) -> Floats:
    """The same for a cycle. The keys lie within one lap, and the first comes round again."""
    times, values = np.array(keys, float).T
    return np.asarray(
        PchipInterpolator(np.concatenate([times - 1, times, times + 1]), np.tile(values, 3))(phase % 1)
    )
