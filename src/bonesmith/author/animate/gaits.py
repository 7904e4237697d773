"""Walking and running on the spot. The right foot lands at the start, and the left one half way."""

import numpy as np
from msgspec import Struct
from scipy.interpolate import CubicHermiteSpline

from bonesmith.author.animate.figure import Figure, Leg, Limb
from bonesmith.author.animate.options import Options
from bonesmith.author.animate.performance import TIME, ArmMove, Performance, Step, around, wave
from bonesmith.geometry.arrays import Floats

Keys = tuple[tuple[float, float], ...]


class Gait(Struct, frozen=True):
    """Lengths are in legs, and times in cycles from a foot's landing.

    Angles are for a figure that faces right.

    A foot is down until `lifts`, and flat within `flat`. It travels `stride` while it is down, of which
    `ahead` lies in front of its hip. `swing` gives its place in the air, from its hip, between the two.
    """

    seconds: float
    lifts: float
    flat: tuple[float, float]
    stride: float
    ahead: float
    swing: Keys
    lift: Keys
    pitch: Keys
    bob: float
    lowest: float
    lean: float
    arm: float
    elbow: tuple[float, float]


WALK = Gait(
    seconds=1.05,
    lifts=0.6,
    flat=(0.1, 0.4),
    stride=0.78,
    ahead=0.42,
    swing=(),
    lift=((0.73, 0.11), (0.88, 0.045)),
    pitch=((0, 17), (0.1, 0), (0.4, 0), (0.6, -32), (0.68, -38), (0.86, 2)),
    bob=0.028,
    lowest=0.02,
    lean=3,
    arm=22,
    elbow=(16, 12),
)
RUN = Gait(
    seconds=0.66,
    lifts=0.35,
    flat=(0.05, 0.2),
    stride=0.8,
    ahead=0.36,
    swing=((0.5, -0.68), (0.7, -0.15), (0.88, 0.42)),
    lift=((0.56, 0.42), (0.72, 0.36), (0.88, 0.17)),
    pitch=((0, 8), (0.05, 0), (0.2, 0), (0.35, -42), (0.55, -95), (0.72, -50), (0.9, 10)),
    bob=0.05,
    lowest=0.15,
    lean=12,
    arm=42,
    elbow=(78, 16),
)
# A walk on short feet gets little reach from its heels, so it may bob more, or shift its hips.
_RIDES = [(size, back) for size in (0.7, 1, 1.3) for back in (-0.08, -0.04, 0, 0.04)]


def walk(figure: Figure, options: Options) -> Performance:
    return _go(figure, options, WALK, "Two steps on the spot.")


def run(figure: Figure, options: Options) -> Performance:
    return _go(figure, options, RUN, "Two strides on the spot.")


def _go(figure: Figure, options: Options, gait: Gait, note: str) -> Performance:
    way, energy, seconds = figure.forward, options.energy, options.duration or gait.seconds
    stride = gait.stride * (options.stride or 1) * min(each.length for each in figure.legs)
    speed = way * stride / (gait.lifts * seconds)
    # The body sinks just after each landing, and the chest and head follow it late.
    dip = wave(2, 2 * gait.lowest)
    bob = -1j * gait.bob * energy * figure.unit * dip
    lean = -way * gait.lean * energy * (0.4 if figure.is_frontal else 1)
    return Performance(
        note=f"{note} Move the figure {'right' if way > 0 else 'left'} at {abs(speed):.0f} units a second.",
        seconds=seconds,
        loop=True,
        hip=bob,
        other_hips=()
        if gait.swing
        else tuple(bob * size - way * back * figure.unit for size, back in _RIDES),
        turns={
            "hip": 0.5 * lean + way * energy * wave(1) * (2.5 if figure.is_wide else 0),
            "chest": lean - way * 1.5 * energy * wave(2, 2 * gait.lowest + 0.1),
            "neck": 0.6 * lean - way * 1.2 * energy * wave(2, 2 * gait.lowest + 0.18),
            "head": 0.25 * lean - way * 1.6 * energy * wave(2, 2 * gait.lowest + 0.26),
        },
        arms={each: _swing(figure, each, gait, energy) for each in figure.arms},
        feet={each: _step(figure, each, gait, stride, energy) for each in figure.legs},
        is_going=True,
        speed=speed,
    )


def _swing(figure: Figure, arm: Limb, gait: Gait, energy: float) -> ArmMove:
    """Against the leg on its own side, with the forearm and the hand each a little later."""
    late = (0.5 if arm.side[0] == "r" else 0) + 0.03 + 0.12 * int(arm.side[1:] or 0)
    way, rest = figure.forward, figure.resting(arm)
    if abs(rest) > 35:
        # An arm that is held out cannot swing past the body, so it pumps.
        pump = 0.5 * gait.arm * energy * way
        return ArmMove(
            rest + pump * wave(1, late), arm.bend + pump * wave(1, late + 0.1), 6 * way * wave(1, late + 0.2)
        )
    bend, flex = gait.elbow
    # Seen from the front, most of the swing is toward the viewer, and the arms stay clear of the body.
    hang, swing = (rest, 0.4 * gait.arm) if figure.is_frontal else (0.5 * rest, gait.arm)
    return ArmMove(
        hang + way * (swing * energy * wave(1, late) - 0.15 * bend),
        way * (bend + flex * min(energy, 1.3) * wave(1, late + 0.09)),
        way * 8 * energy * wave(1, late + 0.2),
    )


def _step(figure: Figure, leg: Leg, gait: Gait, stride: float, energy: float) -> Step:
    start = 0.0 if leg.side[0] == "r" else 0.5
    phase = (TIME - start) % 1
    pace, scale = -stride / gait.lifts, stride / gait.stride
    front = gait.ahead * stride
    # It leaves at the ground's own speed, and is already going back as it lands.
    times, places = np.array(
        [(gait.lifts, front - stride), *((t, x * scale) for t, x in gait.swing), (1, front)]
    ).T
    slopes = np.array([pace, *np.gradient(places, times)[1:-1], pace * 0.5])
    x: Floats = np.where(
        phase <= gait.lifts, front + pace * phase, CubicHermiteSpline(times, places, slopes)(phase)
    )
    lift = around(phase, (0, 0), (gait.lifts, 0), *gait.lift) * leg.length * max(energy, 0.7) ** 0.5
    # A leg with one bone much shorter than the other cannot fold as far.
    lift *= (2 * min(abs(leg.upper), abs(leg.lower)) / leg.length) ** (2 if gait.swing else 0.5)
    pitch = figure.forward * leg.roll * around(phase, *gait.pitch)
    flat = (start + gait.flat[0], start + gait.flat[1])
    # Hips that are drawn apart would make one step long and the other short.
    middle = float(np.mean([each.root.real for each in figure.legs]))
    home = middle + (leg.root.real - middle) * (0.7 if figure.is_frontal else 0.55)
    return Step(home + figure.forward * x, lift, pitch, (flat,))
