"""Key times as a motion spec states them, so that each loads as the float32 that it did."""

import struct
from collections.abc import Collection, Iterable

from msgspec import Struct

from bonesmith.base.findings import Place
from bonesmith.compiler.context import Json
from bonesmith.compiler.decompile.codes import IMPORT_REWRITTEN
from bonesmith.compiler.decompile.source import Source, short
from bonesmith.formats.spine.numbers import key_time
from bonesmith.formats.spine.timelines import Timeline, float32

STEPPED = "stepped"
_MOST_DIGITS = 17


class Moment(Struct):
    """A key that can be seen: its `index` in the export, its time, and the curve that leaves it."""

    index: int
    time: float
    curve: list[float] | str | None


def moments(source: Source, timeline: Timeline, user: str) -> list[Moment]:
    """The timeline's keys at times that strictly increase from 0. Only events may share a time."""
    found = [
        Moment(index, key.time, key.curve if timeline.kind.channels else None)
        for index, key in enumerate(timeline.keys)
    ]
    if timeline.name in ("events", "reset") and any(each.time < 0 for each in found):
        found.sort(key=lambda each: each.time)
    kept: list[Moment] = []
    for moment in found:
        at, latest = timeline.place / moment.index, kept[-1].time if kept else 0.0
        if float32(moment.time) < float32(latest):
            message = f"{user}: the key at t={moment.time:g} is out of order, and now lands at t={latest:g}"
            source.add(IMPORT_REWRITTEN.warn(message, at, found=moment.time, fix="check how it plays there"))
        moment.time = max(moment.time, latest)
        if kept and timeline.name != "events" and float32(moment.time) == float32(latest):
            _make_way(source, kept, timeline, user, at)
        kept.append(moment)
    if isinstance(kept[-1].curve, list):
        source.drop("a curve on a last key", "there is nothing to ease to", timeline.place / kept[-1].index)
    kept[-1].curve = None
    return kept


def _make_way(source: Source, kept: list[Moment], timeline: Timeline, user: str, at: Place) -> None:
    """Of two keys at one time, runtimes ease toward the first and then show the second."""
    first, earlier = kept.pop(), kept[-1] if kept else None
    is_approached = timeline.kind.channels and earlier and earlier.curve != STEPPED
    just_before = _float32_before(first.time) if first.time > 0 else 0.0
    if is_approached and earlier and float32(earlier.time) < just_before:
        kept.append(Moment(first.index, short(just_before), STEPPED))
        outcome = "is now a stepped key an instant earlier"
    else:
        outcome = "is never seen, and is left out"
    source.rewrite(f"{user} has two keys at t={first.time:g}; the first {outcome}", at)


def _float32_before(time: float) -> float:
    (bits,) = struct.unpack("I", struct.pack("f", time))
    return float(struct.unpack("f", struct.pack("I", bits - 1))[0])


def stated_times(loaded: Collection[float]) -> tuple[dict[float, float], Json]:
    """The `t` for each of an animation's key times, and the fields that the animation needs for that.

    The compiler rounds a time down to float32, and editors to the nearest: 0.1 in a spec is written as
    0.099999995, while an editor's 0.1 loads as 0.100000001. Whichever rounding reads better is chosen.
    """
    down = {time: _rounding_down_to(time) for time in loaded}
    nearest = {time: short(float32(time)) for time in loaded}
    # A time that only rounding down can write, digit for digit, is one of ours.
    is_ours = any(key_time(down[time]) == time != key_time(float32(time)) for time in loaded)
    if is_ours or _digits(down.values()) <= _digits(nearest.values()):
        return down, {}
    return nearest, {"keyTimes": "nearest"}


def _digits(times: Iterable[float]) -> int:
    return sum(len(repr(float(time))) for time in times)


def _rounding_down_to(time: float) -> float:
    """The shortest decimal that the compiler writes as `time`, or failing that as the same float32."""
    held = float32(time)
    # The middle of the times that round down to it, give or take.
    above = held * (1 + 2.0**-25)
    tried = [float(f"{each:.{digits}g}") for digits in range(1, _MOST_DIGITS) for each in (held, above)]
    written = time if key_time(held) == time or key_time(above) == time else key_time(held)
    return next((each for each in tried if key_time(each) == written), held)
