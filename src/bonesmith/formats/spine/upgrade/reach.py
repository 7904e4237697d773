"""How far each bone and mix of a skeleton can range, over its setup pose and all its keys."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from bonesmith.base.findings import Place
from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.timelines import BONE_CHANNELS, Timeline, timelines

_BONE_FIELDS = {
    "rotate": "rotation",
    "x": "x",
    "y": "y",
    "scaleX": "scale_x",
    "scaleY": "scale_y",
    "shearX": "shear_x",
    "shearY": "shear_y",
}
_CONSTRAINT_CHANNELS = {
    ("ik", "ik"): ("mix", "softness"),
    ("transform", "transform"): spine.PROPERTIES,
    ("path", "mix"): ("rotate", "x", "y"),
    ("path", "spacing"): ("spacing",),
}


class Span(Struct, frozen=True):
    low: float
    high: float

    def is_only(self, *values: float) -> bool:
        """Whether it never leaves one of these values."""
        return self.low == self.high and self.low in values


class Reach:
    """Of a sound document. Spans hold curve handles too, so they may be wider than the motion."""

    def __init__(self, document: spine.Document) -> None:
        self.bones = {bone.name: bone for bone in document.bones}
        self.keys: defaultdict[tuple[str, str], list[Timeline]] = defaultdict(list)
        """The timelines of each group and target. The `file` of each one's place is its animation."""
        for name, animation in document.animations.items():
            for timeline in timelines(animation, Place(name)):
                self.keys[timeline.group, timeline.target].append(timeline)
        self._bone_spans: dict[tuple[str, str], Span] = {}

    def bone(self, name: str, channel: str) -> Span:
        """A local value before constraints. `channel` is "shearX" or one of PROPERTIES."""
        if (name, channel) not in self._bone_spans:
            setup = getattr(self.bones[name], _BONE_FIELDS[channel])
            keyed = [
                setup * value if channel.startswith("scale") else setup + value
                for timeline in self.keys["bones", name]
                for value in _values(timeline, BONE_CHANNELS.get(timeline.name, ()), channel)
            ]
            self._bone_spans[name, channel] = _span([setup, *keyed])
        return self._bone_spans[name, channel]

    def constraint(self, constraint: spine.Constraint, channel: str, setup: float) -> Span:
        keyed = [
            value
            for timeline in self.keys[constraint.type, constraint.name]
            for value in _values(
                timeline, _CONSTRAINT_CHANNELS.get((timeline.group, timeline.name), ()), channel
            )
        ]
        return _span([setup, *keyed])

    def mixes(self, constraint: spine.TransformConstraint) -> dict[str, Span]:
        """For each property that the constraint ever changes."""
        driven = {name for source in constraint.properties.values() for name in source.to}
        setups = zip(spine.PROPERTIES, constraint.mixes(), strict=True)
        spans = {name: self.constraint(constraint, name, mix) for name, mix in setups if name in driven}
        return {name: span for name, span in spans.items() if not span.is_only(0)}

    def inherits_all(self, name: str) -> bool:
        keyed = (key for each in self.keys["bones", name] if each.name == "inherit" for key in each.keys)
        modes = [self.bones[name].inherit, *(key.inherit for key in keyed)]
        return all(spine.mode_name(mode) == "normal" for mode in modes)

    def with_descendants(self, names: Iterable[str]) -> set[str]:
        found = set(names)
        for bone in self.bones.values():  # Parents come first.
            if bone.parent in found:
                found.add(bone.name)
        return found


def _span(values: list[float]) -> Span:
    return Span(min(values), max(values))


def _values(timeline: Timeline, channels: tuple[str, ...], channel: str) -> list[float]:
    if channel not in channels:
        return []
    index = channels.index(channel)
    curves = (key.curve for key in timeline.keys[:-1] if isinstance(key.curve, list))
    return timeline.columns()[index] + [
        y for curve in curves for y in curve[4 * index + 1 : 4 * index + 4 : 2]
    ]
