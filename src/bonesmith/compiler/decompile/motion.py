"""The motion spec of an export."""

from collections.abc import Collection

import msgspec

from bonesmith.base.jsonfile import value_at
from bonesmith.compiler.context import Json
from bonesmith.compiler.decompile.codes import IMPORT_REWRITTEN
from bonesmith.compiler.decompile.easings import Span, name_easings
from bonesmith.compiler.decompile.keys import channels, key_values
from bonesmith.compiler.decompile.loops import ends_meet
from bonesmith.compiler.decompile.source import Source
from bonesmith.compiler.decompile.timing import STEPPED, Moment, moments, stated_times
from bonesmith.formats.spec.motion import ALL_PHYSICS
from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.numbers import key_time
from bonesmith.formats.spine.timelines import Timeline, float32, timelines

_TARGETS = {"bones": "bone", "slots": "slot", "path": "path", "physics": "physics", "slider": "slider"}
_ARRAYS = ("tracks", "ik", "transform", "deform", "sequence", "drawOrder", "drawOrderFolder", "events")
_ANIMATION_KEYS = (*spine.Animation.__struct_encode_fields__, "color")
_FRACTIONS = (("slots", "alpha"), ("physics", "mix"), ("ik", "ik"))
# An animation may end this long after its last key, and a key this far after the end.
_HOLD, _PAST = 1 / 60, 1e-6


def decompile_motion(source: Source, name: str, strict: Collection[str]) -> Json:
    """The animations in `strict` use an easing only where it gives the very same curve."""
    spans: list[Span] = []
    animations = {
        each: _Animation(source, each, spans, is_exact=source.is_ours or each in strict).fields()
        for each in source.document.animations
    }
    motion: Json = {"spec": "rigc-motion/1", "archetype": name, "easings": name_easings(spans)}
    if source.meta and source.meta.mix:
        motion["mix"] = msgspec.to_builtins(source.meta.mix)
    if source.meta and source.meta.waive:
        motion["waive"] = msgspec.to_builtins(source.meta.waive)
    return motion | {"animations": animations}


class _Animation:
    def __init__(self, source: Source, name: str, spans: list[Span], *, is_exact: bool) -> None:
        """Adds to `spans` each key that has a curve."""
        self._source, self._name, self._spans, self._is_exact = source, name, spans, is_exact
        self._at = source.root / "animations" / name
        self._timelines = []
        stated = list(timelines(source.document.animations[name], self._at))
        end = max(
            (each.keys[-1].time for each in stated if each.keys and not _has_no_subject(source, each)),
            default=0,
        )
        for timeline in stated:
            if not timeline.keys:
                source.drop("a timeline with no keys", "it does nothing", timeline.place)
            elif _has_no_subject(source, timeline):
                self._drop_idle(timeline, end)
            else:
                self._timelines.append(timeline)
        self._moments = [
            moments(source, timeline, f'animation "{name}" {timeline.label}') for timeline in self._timelines
        ]
        self._times, self._rounding = stated_times({key.time for keys in self._moments for key in keys})
        self._known = source.meta.animations.get(name) if source.meta else None
        last = max(self._times, default=None)
        if (
            self._known
            and last is not None
            and not self._rounding
            and key_time(max(0, self._known.duration)) == last
        ):
            self._times[last] = self._known.duration  # Such as 2/3 s, to all the digits that it had.

    def _drop_idle(self, timeline: Timeline, end: float) -> None:
        """`end` is the time of the last key that stays."""
        self._source.drop(f"a {timeline.name} timeline", "it has no frames or slots to key", timeline.place)
        if timeline.keys[-1].time > end:
            message = f'animation "{self._name}" now ends at {end:g}s, without its idle {timeline.label} keys'
            fix = f"to keep its length, add a key at {timeline.keys[-1].time:g} to any track"
            self._source.add(IMPORT_REWRITTEN.warn(message, timeline.place, fix=fix))

    def fields(self) -> Json:
        stated = self._source.data["animations"][self._name]
        self._source.drop_all_but(stated, _ANIMATION_KEYS, self._at)
        arrays: dict[str, list[Json]] = {name: [] for name in _ARRAYS}
        for timeline, kept in zip(self._timelines, self._moments, strict=True):
            keys = self._keys(timeline, kept)
            if timeline.name in ("drawOrder", "events"):
                arrays[timeline.name] = keys
            else:
                array = "tracks" if timeline.group in _TARGETS else timeline.name
                arrays[array].append(_heading(timeline) | {"keys": keys})
        colour = {"color": stated["color"]} if stated.get("color") else {}
        return (
            self._playing() | self._rounding | colour | {name: each for name, each in arrays.items() if each}
        )

    def _playing(self) -> Json:
        end, known = max(self._times.values(), default=0.0), self._known
        if known is None:
            return {"duration": end} | ({"loop": True} if ends_meet(self._timelines) else {})
        # A key past the declared duration would be moved onto it.
        duration = known.duration if 0 <= known.duration - end <= _HOLD + _PAST else end
        stated: Json = msgspec.to_builtins(known)
        return stated | {"duration": duration}

    def _keys(self, timeline: Timeline, kept: list[Moment]) -> list[Json]:
        values = key_values(self._source, timeline, value_at(self._source.data, timeline.place.pointer or ""))
        keys = [{"t": self._times[moment.time]} | values[moment.index] for moment in kept]
        rows = channels(self._source, timeline) if any(isinstance(each.curve, list) for each in kept) else []
        for key, moment, following in zip(keys, kept, kept[1:], strict=False):
            if moment.curve is None:
                continue
            if moment.curve == STEPPED:
                key["ease"] = STEPPED
                continue
            key["curve"] = self._source.tidy(moment.curve)
            start, end = (rows[moment.index], rows[following.index]) if rows else ([0.0], [1.0])
            times = [self._times[each.time] for each in (moment, following)]
            times = list(map(float32, times)) if self._rounding else times
            self._spans.append(Span(key, times, start, end, self._is_exact))
        return keys


def _has_no_subject(source: Source, timeline: Timeline) -> bool:
    if timeline.name == "sequence":
        return source.entries[timeline.skin, timeline.target, timeline.attachment].attachment.sequence is None
    return timeline.name == "drawOrderFolder" and not timeline.folder


def _heading(timeline: Timeline) -> Json:
    """What a track says before its keys."""
    heading: Json
    if timeline.group in _TARGETS:
        heading = {_TARGETS[timeline.group]: timeline.target or ALL_PHYSICS, "property": timeline.name}
    elif timeline.group == "attachments":
        heading = {} if timeline.skin == spine.DEFAULT_SKIN else {"skin": timeline.skin}
        heading |= {"slot": timeline.target, "attachment": timeline.attachment}
    elif timeline.group == "drawOrderFolder":
        heading = {"slots": list(timeline.folder)}
    else:
        heading = {"constraint": timeline.target}
    is_fraction = (timeline.group, timeline.name) in _FRACTIONS
    if is_fraction and not all(0 <= value <= 1 for value in timeline.columns()[0]):
        heading["unbounded"] = True
    return heading
