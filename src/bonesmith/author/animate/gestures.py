"""What a figure does without going anywhere: idle, jump, wave, dance and hit."""

import numpy as np

from bonesmith.author.animate.figure import Figure, Leg, Limb
from bonesmith.author.animate.options import BAR, Options
from bonesmith.author.animate.performance import (
    STILL,
    TIME,
    ArmMove,
    Performance,
    Step,
    around,
    through,
    wave,
)
from bonesmith.geometry.arrays import Floats

_WHOLE = ((0.0, 1.0),)


def idle(figure: Figure, options: Options) -> Performance:
    energy, way = options.energy, figure.forward
    breath = (1 - wave(1)) / 2
    sway = energy * (1 if figure.legs else 0.3)
    return Performance(
        note="A breath, a shift of weight and a blink.",
        seconds=options.duration or 3.2,
        loop=True,
        hip=figure.unit * (0.014 * sway * wave(1, 0.25) + 0.012j * sway * breath * bool(figure.legs)),
        turns={
            "hip": 0.7 * sway * wave(1, 0.25),
            "chest": energy * (way * 0.9 * breath * (not figure.is_frontal) - 0.8 * wave(1, 0.33)),
            "neck": -0.5 * energy * wave(1, 0.42),
            "head": 1.6 * energy * wave(1, 0.05),
        },
        breath=1 + 0.02 * energy * breath,
        arms={
            each: _arm(
                figure,
                each,
                2.5 * energy * wave(1, 0.58),
                3 * energy * (1 + wave(1, 0.68)),
                3 * energy * wave(1, 0.78),
            )
            for each in figure.arms
        },
        feet=_standing(figure),
        blinks=(0.7,),
        breeze=energy,
    )


def jump(figure: Figure, options: Options) -> Performance:
    energy, way = options.energy, figure.forward * (0 if figure.is_frontal else 1)
    crouches, leaves, lands, sinks, stands = 0.24, 0.35, 0.7, 0.79, 1
    flight = ((TIME - leaves) / (lands - leaves)).clip(0, 1)
    height = 0.55 * (options.height or 1) * max(figure.unit, 0.3 * figure.rig.size)
    air, depth = 4 * flight * (1 - flight), 0.24 * min(energy, 1.4)
    squat = through((0, 0), (crouches, 1), (leaves, -0.05), (lands, 0), (sinks, 0.9), (stands, 0))
    # In the air the knees tuck up, and the toes trail.
    tuck = through((leaves + 0.03, 0), (0.54, 0.2 * figure.unit), (lands - 0.01, 0))
    point = through(
        (leaves - 0.05, 0), (leaves + 0.04, -32), (0.55, -18), (lands - 0.03, -14), (lands + 0.02, 0)
    )
    raised = through(
        (0, 0),
        (crouches - 0.03, -38),
        (leaves + 0.05, 112),
        (0.56, 96),
        (lands + 0.02, 46),
        (sinks + 0.05, 10),
        (stands, 0),
    )
    bent = through((0, 0), (crouches, 8), (leaves, 44), (0.5, 20), (sinks, 40), (stands, 0))
    if figure.is_wide:
        raised = np.where(raised < 0, 0.2 * raised, raised)
    planted = ((0, leaves - 0.05), (lands + 0.02, 1))
    return Performance(
        note="It crouches, leaps, and lands where it stood.",
        seconds=options.duration or 1.4,
        loop=False,
        hip=figure.unit * depth * squat * (-0.3 * way - 1j) + 1j * height * air,
        turns={
            "hip": -way * 9 * energy * squat,
            "chest": way * energy * (5 * air - 20 * squat),
            "neck": way * energy * (5 * air - 12 * squat),
            "head": (way or 0.3)
            * energy
            * through(
                (0, 0), (crouches + 0.03, -9), (0.45, 9), (lands, -2), (sinks + 0.04, -10), (stands, 0)
            ),
        },
        arms={
            each: _arm(
                figure,
                each,
                raised * min(energy, 1.2),
                bent,
                -0.15 * through((0, 0), (leaves, 80), (0.55, -40), (sinks, 60), (1, 0)),
            )
            for each in figure.arms
        },
        feet={
            each: Step(_stance(each) + STILL, height * air + tuck, way * each.roll * point, planted)
            for each in figure.legs
        },
        blinks=(lands + 0.03,),
    )


def wave_hello(figure: Figure, options: Options) -> Performance:
    arm, energy = figure.waving_arm(options.side), options.energy
    out, rest = arm.out if figure.is_wide else figure.forward, figure.resting(arm)
    up = through((0, 0), (0.04, -0.03), (0.2, 1), (0.8, 1), (1, 0))
    held = through((0.02, 0), (0.24, 1), (0.78, 1), (0.98, 0), late=0.01)
    waving = through((0.16, 0), (0.26, 1), (0.72, 1), (0.84, 0))
    high, flex = (96, 58) if figure.is_wide else (74, 62)
    arms = {each: _arm(figure, each, 4 * up, 6 * held) for each in figure.arms}
    arms[arm] = ArmMove(
        rest + (out * high - rest) * up + out * 5 * energy * waving * wave(5.5, 0.15),
        arm.bend + (out * flex - arm.bend) * held + out * 24 * min(energy, 1.3) * waving * wave(5.5, 0.25),
        out * 16 * energy * waving * wave(5.5, 0.42),
    )
    return Performance(
        note="It raises a hand, waves three times, and lowers it.",
        seconds=options.duration or 2.4,
        loop=False,
        hip=-out * 0.025 * figure.unit * up + 0j,
        turns={
            "hip": -out * 1.0 * up,
            "chest": out * 3 * energy * up,
            "neck": out * 4 * energy * held,
            "head": out * energy * (7 * held + waving * wave(5.5, 0.5)),
        },
        arms=arms,
        feet=_standing(figure),
        blinks=(0.1,),
    )


def dance(figure: Figure, options: Options) -> Performance:
    """A dip on every beat, arms over two, and a sway over four.

    The hands keep to about shoulder height, which leaves an accent somewhere to go.
    """
    beats, energy = BAR, options.energy
    beat = TIME * beats
    dip = around(beat, (0, 1), (0.55, 0))
    sway = around(TIME, (0, -1), (0.25, -0.55), (0.5, 1), (0.75, 0.55))
    later = around(TIME - 0.04, (0, -1), (0.25, -0.55), (0.5, 1), (0.75, 0.55))
    arms = {}
    for arm in figure.arms:
        # Seen from the side, arms that moved together would hide each other.
        late = (0 if figure.is_wide or arm.side[0] == "r" else 0.5) + 0.08 * int(arm.side[1:] or 0)
        pump = [around(beat / 2 - late - lag, (0, 0), (0.5, 1)) for lag in (0, 0.05, 0.12)]
        arms[arm] = _arm(
            figure, arm, min(energy, 1.3) * (2 + 52 * pump[0]), 62 - 20 * pump[1], 24 * (0.5 - pump[2])
        )
    feet = {}
    for leg in figure.legs:
        # The foot that bears no weight lifts its heel between beats.
        start = 0.0 if leg.out > 0 else 0.5
        tap = around(TIME - start, (0, 0), (0.125, 1), (0.25, 0))
        pitch = -(leg.out if figure.is_frontal else figure.forward) * 16 * leg.roll * tap
        feet[leg] = Step(_stance(leg) + STILL, 0.04 * leg.length * tap, pitch, ((start + 0.25, start or 1),))
    return Performance(
        note="A dip on every beat, arms over two beats, and a sway over four.",
        seconds=beats * 60 / (options.bpm or 120),
        beats=beats,
        laps=(options.beats or beats) // beats,
        loop=True,
        hip=figure.unit * min(energy, 1.4) * (0.1 * sway - 0.085j * dip) * (1 if figure.legs else 0.4),
        turns={
            "hip": 4 * energy * sway,
            "chest": -5 * energy * later,
            "neck": -2 * energy * later,
            "head": energy * (5 * later - figure.forward * 3.5 * around(beat - 0.12, (0, 1), (0.55, -1))),
        },
        arms=arms,
        feet=feet,
    )


def hit(figure: Figure, options: Options) -> Performance:
    """The blow comes from in front. The hips go first, and the head and hands are left behind."""
    way, energy = figure.forward, options.energy

    def recoil(late: float) -> Floats:
        return through((0, 0), (0.14 + late, 1), (0.3 + late, 0.82), (0.62 + late, -0.14), (1, 0))

    whip = through((0, 0), (0.08, -0.45), (0.24, 1), (0.4, 0.75), (0.72, -0.2), (1, 0))
    return Performance(
        note="It reels from a blow in front, and recovers.",
        seconds=options.duration or 0.8,
        loop=False,
        hip=figure.unit
        * min(energy, 1.4)
        * (-0.16 * way * recoil(0) - 0.07j * recoil(0.06).clip(0) * bool(figure.legs)),
        turns={
            "hip": way * 6 * energy * recoil(0),
            "chest": way * 16 * energy * recoil(0.02),
            "neck": way * energy * (12 * recoil(0.02) + 7 * whip),
            "head": way * energy * (8 * recoil(0.02) + 17 * whip),
        },
        arms={
            each: _arm(figure, each, 38 * energy * recoil(0.04), 40 * recoil(0.09).clip(0), 14 * whip)
            for each in figure.arms
        },
        feet=_standing(figure),
        blinks=(0.06, 0.16, 0.26),
    )


def _arm(figure: Figure, arm: Limb, raised: Floats, bent: Floats, wrist: Floats = STILL) -> ArmMove:
    """From how it rests: outward if the figure is wide, else forward.

    One that is held out has less far to go.
    """
    out, rest = arm.out if figure.is_wide else figure.forward, figure.resting(arm)
    room = max(0.3, 1 - max(out * rest, 0) / 130) / max(1, len(figure.arms) / 3)
    return ArmMove(
        rest + out * raised * room,
        arm.bend + out * bent * max(0.2, 1 - max(out * arm.bend, 0) / 100),
        out * wrist,
    )


def _stance(leg: Leg) -> float:
    """As it is drawn, unless it is drawn lying down."""
    return leg.root.real + 0.25 * leg.out * leg.length if leg.neutral else leg.end.real


def _standing(figure: Figure) -> dict[Leg, Step]:
    return {each: Step(_stance(each) + STILL, planted=_WHOLE) for each in figure.legs}
