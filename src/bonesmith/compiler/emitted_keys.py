"""A bone's timeline as it is emitted: reading it at any time, moving it round a cycle, and reflecting it."""

from bisect import bisect_right
from collections.abc import Callable, Sequence

from bonesmith.compiler.context import Json
from bonesmith.formats.spine.numbers import key_time, rounded
from bonesmith.geometry.bezier import split

# Seconds. A cut this close to a key falls on it.
_SAME_TIME = 1e-4


def value_at(keys: list[Json], fields: Sequence[str], time: float) -> list[float] | None:
    """None before the first key."""
    if time < keys[0]["time"] - _SAME_TIME:
        return None
    key = cut(keys, fields, time)[1][0]
    return [key[field] for field in fields]


def cut(keys: list[Json], fields: Sequence[str], time: float) -> tuple[list[Json], list[Json]]:
    """The keys up to a time and from it on. Both have a key there."""
    at = max(0, bisect_right([key["time"] for key in keys], time + _SAME_TIME) - 1)
    key = keys[at]
    if at == len(keys) - 1 or time - key["time"] <= _SAME_TIME:
        return [*keys[:at], _without_curve(key)], keys[at:]
    following, curve = keys[at + 1], key.get("curve")
    first = dict(key)
    middle: Json = key | {"time": time}
    share = (time - key["time"]) / (following["time"] - key["time"])
    if isinstance(curve, list):
        first["curve"], middle["curve"] = [], []
    for column, field in enumerate(fields):
        if isinstance(curve, list):
            ends = (key["time"], key[field]), (following["time"], following[field])
            before, value, after = split(ends[0], tuple(curve[4 * column : 4 * column + 4]), ends[1], time)
            first["curve"] += map(rounded, before)
            middle["curve"] += map(rounded, after)
            middle[field] = rounded(value)
        elif curve is None:
            middle[field] = rounded(key[field] + (following[field] - key[field]) * share)
    return [*keys[:at], first, _without_curve(middle)], [middle, *keys[at + 1 :]]


def delayed_round(keys: list[Json], fields: Sequence[str], delay: float, duration: float) -> list[Json]:
    """A cycle from 0 to `duration`, made later: what passes the end comes in at the start."""
    delay %= duration
    if min(delay, duration - delay) <= _SAME_TIME:
        return keys
    head, tail = cut(keys, fields, duration - delay)
    moved = [_later(key, delay - duration) for key in tail[:-1]] + [_later(key, delay) for key in head]
    moved[0]["time"], moved[-1]["time"] = 0, key_time(duration)
    return moved


def mapped(
    keys: list[Json], fields: Sequence[str], change: Callable[[list[float]], list[float]]
) -> list[Json]:
    """With every value changed. A linear change keeps a curve's shape if its channels share their times."""
    changed = []
    for key in keys:
        each: Json = key | dict(
            zip(fields, map(rounded, change([key[field] for field in fields])), strict=True)
        )
        if isinstance(curve := key.get("curve"), list):
            each["curve"] = list(curve)
            each["curve"][1::4], each["curve"][3::4] = (map(rounded, change(curve[at::4])) for at in (1, 3))
        changed.append(each)
    return changed


def _later(key: Json, seconds: float) -> Json:
    moved = key | {"time": key_time(max(0, rounded(key["time"] + seconds)))}
    if isinstance(curve := key.get("curve"), list):
        moved["curve"] = [each if at % 2 else rounded(each + seconds) for at, each in enumerate(curve)]
    return moved


def _without_curve(key: Json) -> Json:
    return {name: value for name, value in key.items() if name != "curve"}
