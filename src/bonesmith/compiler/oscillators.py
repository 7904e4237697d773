"""Sine waves as keys: one at each peak and crossing, joined by Beziers."""

import math

from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.compiler.codes import CE_SHORTHAND, CE_TRACK_TARGET
from bonesmith.compiler.context import Json
from bonesmith.compiler.emitted_keys import cut
from bonesmith.compiler.mirroring import add_mirror
from bonesmith.compiler.sheet import Sheet
from bonesmith.compiler.tracks import Groups
from bonesmith.formats.spec.shorthand import EASINGS, MOST_LAPS, Oscillator
from bonesmith.formats.spine.numbers import key_time, rounded

_VALUE = ("value",)
_SHORTEST = 0.004  # seconds: a cycle's four keys must differ in float32, even an hour in
_MOST_GROWTH = 1e6
_WHOLE = 0.005  # cycles: a period such as a third of a second is written rounded


def add_oscillator(sheet: Sheet, groups: Groups, wave: Oscillator, at: Place) -> None:
    report, duration = sheet.context.report, sheet.duration
    bones = _bones(sheet, groups, wave, at)
    period = duration if wave.period is UNSET else wave.period
    if not (report.is_sound(at) and report.is_readable(sheet.at / "duration")):
        sheet.clock.lose_keys()
        return
    if period < max(_SHORTEST, duration / MOST_LAPS) or duration < _SHORTEST:
        message = f"{sheet.user} has an oscillator with a period of {period:g}s, in {duration:g}s"
        fix = f"give a duration, and a period that fits into it at most {MOST_LAPS} times"
        report.add(CE_SHORTHAND.fail(message, at, found=period, fix=fix))
        sheet.clock.lose_keys()
        return
    laps = duration / period
    if sheet.loops and abs(laps - round(laps)) > _WHOLE:
        message = f"{sheet.user} loops, but holds {laps:.4g} cycles of an oscillator, so it pops at the end"
        fix = f'make "period" the duration divided by a whole number, such as {max(1, round(laps))}'
        report.add(CE_SHORTHAND.warn(message, at / "period", found=round(laps, 4), fix=fix))
    sheet.clock.fill()
    centre = float(wave.property.startswith("scale")) if wave.center is UNSET else wave.center
    growth = 1.0
    for index, bone in enumerate(bones):
        keys = _sine(centre, wave.amplitude * growth, period, wave.phase + wave.lag * index, duration)
        growth = min(growth * wave.growth, _MOST_GROWTH)
        if bone is not None and sheet.claim(("bones", bone, wave.property), sheet.user, at):
            sheet.put(("bones", bone, wave.property), keys, at, "whole")
            if wave.mirror is not UNSET:
                add_mirror(sheet, wave.mirror, bone, wave.property, keys, period, at / "mirror")


def _bones(sheet: Sheet, groups: Groups, wave: Oscillator, at: Place) -> list[str | None]:
    if wave.bone is not UNSET and wave.group is UNSET:
        return [wave.bone if sheet.context.bones.resolve(wave.bone, sheet.user, at / "bone") else None]
    if wave.group is not UNSET and wave.bone is UNSET:
        return groups.members(wave.group, "bone", sheet.user, at / "group")
    if wave.bone is not UNSET or sheet.context.report.is_omitted(at, "bone", "group"):
        message = f"{sheet.user} has an oscillator that must name one target"
        sheet.context.report.add(
            CE_TRACK_TARGET.fail(message, at, fix='give exactly one of "bone" and "group"')
        )
    return []


def _sine(centre: float, amplitude: float, period: float, phase: float, duration: float) -> list[Json]:
    quarter, start = period / 4, (phase % 1 - 1) * period
    values = centre, centre + amplitude, centre, centre - amplitude
    keys: list[Json] = []
    for index in range(math.floor(-start / quarter) - 1, math.ceil((duration - start) / quarter) + 2):
        time, value, rise = (
            start + index * quarter,
            values[index % 4],
            values[(index + 1) % 4] - values[index % 4],
        )
        x1, y1, x2, y2 = EASINGS["sine-in" if index % 2 else "sine-out"]
        curve = time + x1 * quarter, value + y1 * rise, time + x2 * quarter, value + y2 * rise
        keys.append({"time": time, "value": rounded(value), "curve": list(map(rounded, curve))})
    keys = cut(cut(keys, _VALUE, 0)[1], _VALUE, duration)[0]
    times = [0, *(rounded(key["time"]) for key in keys[1:-1]), duration]
    return [key | {"time": key_time(time)} for key, time in zip(keys, times, strict=True)]
