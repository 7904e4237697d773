"""A performance as an animation of the motion spec: few keys, and what may be expected of them."""

from itertools import pairwise

import numpy as np

from bonesmith.author.animate import life
from bonesmith.author.animate.figure import Figure
from bonesmith.author.animate.performance import STEPS, Performance
from bonesmith.author.animate.staging import Stager
from bonesmith.author.trial import Json
from bonesmith.geometry.arrays import Floats
from bonesmith.geometry.keying import peaks_of
from bonesmith.geometry.spans import Span, fit_spans

# How far keys may stray: degrees, shares of a leg's length, and factors. A leg's turns move a planted foot.
_TURN, _LEG_TURN, _MOVE, _SCALE = 0.3, 0.12, 0.002, 0.0005
# A swing is written as `sine` if that strays by no more than this share of it.
_SWING = 0.08
# A swing that turns back within this share of a beat is keyed on the beat.
_ON_BEAT = 0.05


def animation_of(
    figure: Figure, show: Performance, sizes: dict[str, float], ranges: dict[str, tuple[float, float]]
) -> Json:
    """`sizes` tone parts of it down: those that `Stager` knows, and the "springs"."""
    stager, names = Stager(figure, sizes, ranges), [each.name for each in figure.rig.model.bones]
    stager.stage(show)
    length = show.beats or round(show.seconds, 3)
    legs = (
        {bone for leg in figure.legs for bone in leg.bones}
        if any(each.ik is None for each in figure.legs)
        else set()
    )
    exact = _bearing(figure, {bone for bone, _ in stager.channels})
    tracks: list[Json] = []
    for (bone, name), values in stager.channels.items():
        tolerance = _tolerance(name, figure.unit, is_leg=bone in legs)
        is_needed = (bone, name) == (figure.bones["hip"], "translatey")
        if is_needed or np.abs(values - ("scale" in name)).max() > tolerance / 2:
            keys = _keys(values, tolerance, length, tracks, None if bone in exact else show.beats)
            tracks.append({"bone": names[bone], "property": name, "keys": keys})
    tracks += life.face_tracks(figure.rig, [each * show.seconds for each in show.blinks], show.seconds)
    waves = (
        life.breeze(
            figure.rig, show.breeze * sizes.get("springs", 1), {each.get("bone", "") for each in tracks}
        )
        if show.breeze
        else []
    )
    if sizes.get("springs", 1) < 1:
        tracks += life.muted_springs(figure.rig, sizes["springs"])
    fields = {
        "bpm": round(60 * show.beats / show.seconds, 6) if show.beats else None,
        "tracks": [each | {"keys": _repeated(each["keys"], length, show.laps)} for each in tracks],
        "oscillate": waves,
        "ik": stager.ik,
    }
    stated = {name: value for name, value in fields.items() if value}
    return {
        "note": show.note,
        "duration": length * show.laps,
        "loop": show.loop,
        **stated,
        "expect": _expect(figure, show, length),
    }


def _tolerance(name: str, unit: float, *, is_leg: bool) -> float:
    if "scale" in name:
        return _SCALE
    if "translate" in name:
        return _MOVE * unit
    return _LEG_TURN if is_leg else _TURN


def _bearing(figure: Figure, keyed: set[int]) -> set[int]:
    """The bones that place the feet, where a looser curve would make one slide."""
    trunk = {figure.bones.get(each) for each in ("hip", "chest", "neck", "head")}
    feet = keyed - trunk - {bone for arm in figure.arms for bone in arm.bones}
    return {each for bone in feet for each in figure.rig.lineage(bone)}


def _swings(values: Floats, tolerance: float, beats: int) -> list[tuple[Span, bool]]:
    """From each turn to the next, and whether `sine` will do: an ease follows an edited key."""
    peaks, beat = np.array(peaks_of(values, 4 * tolerance), int), STEPS / beats
    nearest = np.round(peaks / beat) * beat
    cuts = np.where(np.abs(peaks - nearest) <= _ON_BEAT * beat, nearest.round(), peaks).astype(int)
    spans = []
    for start, stop in pairwise(sorted({0, STEPS, *cuts.tolist()})):
        swing, rise = values[start : stop + 1], values[stop] - values[start]
        sine = values[start] + rise * (1 - np.cos(np.linspace(0, np.pi, len(swing)))) / 2
        if np.abs(swing - sine).max() <= _SWING * abs(rise):
            spans.append((Span(start, stop, None), True))
        else:
            spans += [
                (each._replace(start=start + each.start, stop=start + each.stop), False)
                for each in fit_spans(swing, tolerance)
            ]
    return spans


def _keys(
    values: Floats, tolerance: float, length: float, earlier: list[Json], beats: int | None
) -> list[Json]:
    """A channel that never changes has one key, but the first track must last the whole length.

    With `beats` it is keyed to be edited, and follows the values less closely.
    """
    digits = 4 if tolerance < 0.01 else 2

    def key(index: int) -> Json:
        return {"t": round(length * index / STEPS, 4), "v": [round(float(values[index]), digits) + 0.0]}

    if np.ptp(values) < tolerance / 4 and any(len(each["keys"]) > 1 for each in earlier):
        return [key(0)]
    keys = []
    spans = (
        _swings(values, tolerance, beats)
        if beats
        else [(each, False) for each in fit_spans(values, tolerance)]
    )
    for (start, stop, handles), is_sine in spans:
        keys.append(key(start) | ({"ease": "sine"} if is_sine else {}))
        if handles:
            times = (round(length * (start + (stop - start) * third / 3) / STEPS, 4) for third in (1, 2))
            keys[-1]["curve"] = [
                each
                for time, value in zip(times, handles, strict=True)
                for each in (time, round(value, digits) + 0.0)
            ]
    return [*keys, key(STEPS)]


def _repeated(keys: list[Json], length: float, laps: int) -> list[Json]:
    """Written out, and not left to `repeat`, so that one lap can be given an accent of its own."""

    def later(key: Json, delay: float) -> Json:
        moved = key | {"t": round(key["t"] + delay, 4)}
        if "curve" in key:
            moved["curve"] = [
                each if at % 2 else round(each + delay, 4) for at, each in enumerate(key["curve"])
            ]
        return moved

    if laps == 1 or len(keys) == 1:
        return keys
    # A lap's closing key is the next one's first.
    opened = [each for each in keys if each["t"] < length]
    return [later(key, lap * length) for lap in range(laps) for key in (keys if lap == laps - 1 else opened)]


def _expect(figure: Figure, show: Performance, length: float) -> Json:
    """Every preset ends as it starts, so that it can follow itself or an idle."""
    planted = [
        {
            "bone": figure.rig.model.bones[leg.bones[2]].name,
            "from": round((lap + start) * length, 3),
            # A stance that ends before it starts runs on into the next lap.
            "to": round(((lap + (end < start)) % show.laps + min(end, 1)) * length, 3),
        }
        | ({"speed": round(show.speed, 1)} if show.speed else {})
        for leg, step in show.feet.items()
        for lap in range(show.laps)
        for start, end in step.planted
    ]
    return {"loops": True} | ({"planted": planted} if planted else {})
