"""An animation as tracks of one property each, so that `translate` compares with `translatex`."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import Struct

from bonesmith.base.findings import Place
from bonesmith.formats.spine.document import MIXES, Key, mode_name
from bonesmith.formats.spine.timelines import BONE_CHANNELS, Timeline, reordered, timelines
from bonesmith.judge.diff.differences import Table
from bonesmith.judge.diff.fields import event_fields, unread
from bonesmith.judge.diff.structure import Outline

Curve = str | list[float]
"""The word linear or stepped, or a Bezier's handles as time, value, time, value."""

_LIGHT, _DARK = ("red", "green", "blue"), ("dark red", "dark green", "dark blue")
_CHANNELS = {
    **BONE_CHANNELS,
    "rgba": (*_LIGHT, "alpha"),
    "rgb": _LIGHT,
    "rgba2": (*_LIGHT, "alpha", *_DARK),
    "rgb2": (*_LIGHT, *_DARK),
    "ik": ("mix", "softness"),
    "transform": MIXES,
}
_PATH_MIXES = ("mixRotate", "mixX", "mixY")
_TYPES = {"bones": "bone", "slots": "slot", "attachments": "attachment", "events": "event"}


class Subject(NamedTuple):
    """What a track keys, in the terms of a `Difference`."""

    type: str
    name: str
    field: str


class Point(Struct, frozen=True, gc=False):
    """One key of a track. `index` counts in the timeline; `curve` leads to the next key."""

    index: int
    time: float
    value: Any
    curve: Curve = "stepped"


class Track(Struct, frozen=True):
    """`rest` is the value that changes nothing, where there is one."""

    place: Place
    points: list[Point]
    rest: float | None = None


def tracks(rig: Outline, animation: str, other: Outline) -> dict[Subject, Track]:
    """Less the tracks of anything that the `other` rig lacks, which would only say so again."""
    found: dict[Subject, Track] = {}
    for timeline in timelines(rig.document.animations[animation], rig.root / "animations" / animation):
        if not timeline.keys or not _has_target(other, timeline):
            continue
        if timeline.group == "events":
            found |= _events(timeline, rig, other)
            continue
        kind, name = _TYPES.get(timeline.group, timeline.group), timeline.target
        if timeline.group == "attachments":
            name = "/".join((timeline.skin, name, timeline.attachment))
        elif timeline.group.startswith("drawOrder"):
            kind, name = "skeleton", ", ".join(timeline.folder)
        idle = unread(rig.constraint(kind, name)) | unread(other.constraint(kind, name))
        for field, track in (*_eased(timeline), *_stepped(timeline, rig, other)):
            if field not in idle:
                found[Subject(kind, name, field)] = track
    return found


def _has_target(rig: Outline, timeline: Timeline) -> bool:
    group, name = timeline.group, timeline.target
    if group == "attachments":
        return (timeline.skin, name, timeline.attachment) in rig.attachments
    if group in ("bones", "slots"):
        return name in getattr(rig, group)
    return not name or rig.constraint(group, name) is not None


def _eased(timeline: Timeline) -> Iterator[tuple[str, Track]]:
    columns: list[list[Any]] = timeline.columns()
    fields = _CHANNELS.get(timeline.name, (timeline.name,))
    if (timeline.group, timeline.name) == ("path", "mix"):
        fields = _PATH_MIXES
    elif timeline.name == "deform":
        columns = [[_offsets(key) for key in timeline.keys]]
    rest = timeline.kind.default if timeline.group == "bones" else None
    for column, values in enumerate(columns):
        points = [
            Point(index, key.time, value, curve_of(key, column))
            for index, (key, value) in enumerate(zip(timeline.keys, values, strict=True))
        ]
        yield fields[column], Track(timeline.place, points, rest)


def curve_of(key: Key, column: int) -> Curve:
    if isinstance(key.curve, list):
        return key.curve[4 * column : 4 * column + 4]
    return "stepped" if key.curve else "linear"


def _offsets(key: Key) -> Table:
    return Table({at: value for at, value in enumerate(key.vertices or (), key.offset) if value}, 0)


def _stepped(timeline: Timeline, rig: Outline, other: Outline) -> Iterator[tuple[str, Track]]:
    keys = timeline.keys
    columns: dict[str, list[Any]] = {}
    match timeline.name:
        case "attachment":
            columns["attachment"] = [key.name or "(nothing)" for key in keys]
        case "inherit":
            columns["inherit"] = [mode_name(key.inherit) for key in keys]
        case "reset":
            columns["reset"] = [True] * len(keys)
        case "ik":
            columns["bendPositive"] = [key.bend_positive for key in keys]
            columns["compress"] = [key.compress for key in keys]
            columns["stretch"] = [key.stretch for key in keys]
        case "sequence":
            columns["sequence"] = [*_sequence(keys)]
        case "drawOrder" | "drawOrderFolder":
            columns[timeline.name] = [*_orders(keys, [*(timeline.folder or rig.slots)], other)]
    for field, values in columns.items():
        points = [Point(index, keys[index].time, value) for index, value in enumerate(values)]
        yield field, Track(timeline.place, points)


def _sequence(keys: list[Key]) -> Iterator[Table]:
    delay = 0.0
    for key in keys:
        delay = delay if key.delay is None else key.delay
        yield Table({"mode": mode_name(key.mode), "index": key.index, "delay": delay})


def _orders(keys: list[Key], slots: list[str], other: Outline) -> Iterator[Table]:
    """At each key, the position of each slot among those that both rigs have."""
    positions = {name: index for index, name in enumerate(slots)}
    for key in keys:
        names = (slots[index] for index in reordered(positions, key.offsets or []))
        yield Table({name: at for at, name in enumerate(name for name in names if name in other.slots)})


def _events(timeline: Timeline, rig: Outline, other: Outline) -> dict[Subject, Track]:
    """A track for each event, holding the payload that each of its keys delivers."""
    found: dict[Subject, Track] = {}
    for index, key in enumerate(timeline.keys):
        if key.name in other.events:
            payload = event_fields(rig.events[key.name])
            stated = {"int": key.int_value, "float": key.float_value, "string": key.string}
            if payload.pop("audio"):
                stated |= {"volume": key.volume, "balance": key.balance}
            payload |= {field: value for field, value in stated.items() if value is not None}
            track = found.setdefault(Subject("event", key.name, "fires"), Track(timeline.place, []))
            track.points.append(Point(index, key.time, Table(payload)))
    return found
