"""The values of a timeline's keys, as a motion spec writes them."""

from typing import Any

from bonesmith.compiler.context import Json
from bonesmith.compiler.decompile.source import Source
from bonesmith.formats.spec.motion import EventKey
from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.numbers import channel_byte
from bonesmith.formats.spine.timelines import Timeline

_SPELLINGS = dict(zip(spine.Key.__struct_fields__, spine.Key.__struct_encode_fields__, strict=True))
_IK_FLAGS = ("bend_positive", "compress", "stretch")
# The fields that a timeline reads, beyond the time, the curve and its kind's own.
_READ = {
    "attachment": ("name",),
    "inherit": ("inherit",),
    "ik": ("bendPositive", "compress", "stretch"),
    "deform": ("offset", "vertices"),
    "sequence": ("mode", "index", "delay"),
    "drawOrder": ("offsets",),
    "drawOrderFolder": ("offsets",),
    "events": ("name", "int", "float", "string", "volume", "balance"),
}


def key_values(source: Source, timeline: Timeline, stated: list[Json]) -> list[Json]:
    """For each key, its fields but for its time and curve. `stated` is the export's array of them."""
    known = {"time", *_READ.get(timeline.name, ()), *(_SPELLINGS[name] for name in timeline.kind.fields)}
    known |= {"curve"} if timeline.kind.channels else set()
    for index, key in enumerate(stated):
        if not key.keys() <= known:
            source.drop_all_but(key, known, timeline.place / index)
    match timeline.name:
        case "attachment":
            return [{"v": key.name or None} for key in timeline.keys]
        case "inherit":
            return [{"v": spine.mode_name(key.inherit)} for key in timeline.keys]
        case "reset":
            return [{"v": None} for _ in timeline.keys]
        case "ik" | "transform":
            return _mixes(source, timeline, stated)
        case "deform":
            return [_deform(source, key, raw) for key, raw in zip(timeline.keys, stated, strict=True)]
        case "sequence":
            return _sequence(source, timeline, stated)
        case "drawOrder" | "drawOrderFolder":
            return [_offsets(source, key) for key in timeline.keys]
        case "events":
            return [_event(source, timeline, index, key) for index, key in enumerate(stated)]
    tidy = _colour if timeline.name.startswith("rgb") else source.tidy
    return [{"v": tidy(list(row))} for row in zip(*timeline.columns(), strict=True)]


def channels(source: Source, timeline: Timeline) -> list[list[float]]:
    """For each key, the values that the compiler will run an easing between."""
    rows = [list(row) for row in zip(*timeline.columns(), strict=True)]
    return rows if timeline.name.startswith("rgb") else [source.tidy(row) for row in rows]


def _colour(channels: list[float]) -> list[float]:
    """With the fewest decimals that give each byte back."""
    return [
        next(near for digits in (1, 2, 3) if channel_byte(near := round(each, digits)) == channel_byte(each))
        for each in channels
    ]


def _mixes(source: Source, timeline: Timeline, stated: list[Json]) -> list[Json]:
    """Every key of an IK or transform track states the same fields: those that any key needs."""
    names = timeline.kind.fields
    columns: dict[str, list[Any]] = dict(zip(names, map(source.tidy, timeline.columns()), strict=True))
    count = len(timeline.keys)
    implied: dict[str, list[Any]] = {name: [1] * count for name in names} | {"softness": [0] * count}
    implied["mix_y"] = columns.get("mix_x", [])
    if timeline.name == "ik":
        constraint = source.constraints["ik", timeline.target]
        for flag in _IK_FLAGS:
            columns[flag] = [getattr(key, flag) for key in timeline.keys]
            implied[flag] = [getattr(constraint, flag)] * count
    needed = [
        name
        for name, column in columns.items()
        if column != implied[name] or (source.is_ours and any(_SPELLINGS[name] in key for key in stated))
    ]
    needed = needed or ([] if source.is_ours else [names[0]])
    return [{_SPELLINGS[name]: columns[name][index] for name in needed} for index in range(count)]


def _deform(source: Source, key: spine.Key, stated: Json) -> Json:
    if source.is_ours:
        return {name: stated[name] for name in ("offset", "vertices") if name in stated}
    if not key.vertices:
        return {}
    return ({"offset": key.offset} if key.offset else {}) | {"vertices": source.tidy(key.vertices)}


def _sequence(source: Source, timeline: Timeline, stated: list[Json]) -> list[Json]:
    if source.is_ours:
        return [{name: key[name] for name in _READ["sequence"] if name in key} for key in stated]
    values, delay = [], 0.0
    for key in timeline.keys:
        delay = delay if key.delay is None else source.tidy(key.delay)
        fields: Json = {} if key.mode == "hold" else {"mode": key.mode}
        fields |= {"index": key.index} if key.index else {}
        # Stated wherever it counts, so that a key can be moved or removed without changing the next.
        values.append(fields | ({"delay": delay} if key.mode != "hold" else {}))
    return values


def _offsets(source: Source, key: spine.Key) -> Json:
    if key.offsets is None or not (key.offsets or source.is_ours):
        return {}
    return {"offsets": [{"slot": move.slot, "offset": move.offset} for move in key.offsets]}


def _event(source: Source, timeline: Timeline, index: int, stated: Json) -> Json:
    fields = {
        key: source.tidy(stated[key])
        for key in EventKey.__struct_encode_fields__
        if key in _READ["events"] and stated.get(key) is not None
    }
    for key in () if source.document.events[fields["name"]].audio else ("volume", "balance"):
        if fields.pop(key, None) is not None:
            source.drop(f'"{key}"', "the event has no audio", timeline.place / index / key)
    return fields
