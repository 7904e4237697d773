"""Answering `measure`: the points' motion if any are asked for, and otherwise the rig's counts."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Finding, Misuse, Place
from bonesmith.base.names import listed
from bonesmith.engine.pose.poser import Poser
from bonesmith.geometry.arrays import Floats
from bonesmith.judge.measure.counts import Counts, count
from bonesmith.judge.measure.motion import Distance, Motion, Track
from bonesmith.judge.measure.points import Point, parse_point

DEFAULT_STEPS = 8
MOST_SAMPLES = 100_000
# Seconds. A duration read from a table is rounded, and may be just past the real end.
_ROUNDING = 0.005


class Question(Struct, frozen=True, kw_only=True):
    """The arguments of `bonesmith measure`."""

    points: Sequence[str] = ()
    between: Sequence[tuple[str, str]] = ()
    animation: str | None = None
    times: Sequence[float] = ()
    fps: float | None = None


class Measured(Struct, kw_only=True):
    """Each series has a value for each of `times`. `counts` is None if points were asked for."""

    animation: str | None
    skin: str | None
    times: list[float] = []
    points: list[Track] = []
    distances: list[Distance] = []
    counts: Counts | None = None


def measure(poser: Poser, question: Question) -> Measured:
    """Raises `Misuse` with everything in the question that does not fit the rig."""
    animation = question.animation
    duration = poser.duration(animation)
    faults = list(_timing_faults(poser, question, duration))
    points: dict[str, Point] = {}
    for text in dict.fromkeys([*question.points, *(end for pair in question.between for end in pair)]):
        try:
            points[text] = parse_point(text, poser)
        except Misuse as misuse:
            faults += misuse.findings
    if faults:
        raise Misuse(*faults)
    if not points:
        return Measured(animation=animation, skin=poser.skin, counts=count(poser, animation))
    samples = _samples(question, duration)
    with np.errstate(all="ignore"):
        motion = Motion(poser, animation, list(points.values()), samples)
        return Measured(
            animation=animation,
            skin=poser.skin,
            times=samples.round(4).tolist(),
            points=[motion.track(points[text]) for text in dict.fromkeys(question.points)],
            distances=[motion.distance(points[a], points[b]) for a, b in question.between],
        )


def _samples(question: Question, duration: float) -> Floats:
    if question.times:
        return np.asarray(np.minimum(np.array(question.times, float), duration))
    if question.fps is None:
        return np.linspace(0, duration, DEFAULT_STEPS + 1 if duration else 1)
    return np.append(np.arange(math.ceil(duration * question.fps - 1e-3)) / question.fps, duration)


def _timing_faults(poser: Poser, question: Question, duration: float) -> Iterator[Finding]:
    timed = question.times or question.fps is not None
    if question.times and question.fps is not None:
        yield USAGE.fail("--time and --fps both choose the rows", Place(), fix="give one of them")
    if timed and not (question.points or question.between):
        yield USAGE.fail("--time and --fps need a point to follow", Place(), fix="name a bone after BUILD")
    if question.animation is None and (any(question.times) or question.fps is not None):
        fix = f"add --animation with one of {listed([each.name for each in poser.model.animations])}"
        yield USAGE.fail("the setup pose has no time", Place(), fix=fix)
        return
    for time in question.times:
        if not 0 <= time <= duration + _ROUNDING:
            message, span = f'--time {time:g} is outside "{question.animation}"', f"0 to {duration:.4g}"
            yield USAGE.fail(message, Place(), found=str(time), required=span, fix=f"give {span}, in seconds")
    most = MOST_SAMPLES / max(duration, 1)
    if question.fps is not None and not 0 < question.fps <= most:
        fix = f"give a rate above 0, and at most {most:.0f}"
        yield USAGE.fail(f"--fps is {question.fps:g}", Place(), found=str(question.fps), fix=fix)
