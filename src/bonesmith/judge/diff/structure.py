"""The sections of ratios: what two skeletons are made of, whatever their values.

The measures have rigc's names and formulas. A field counts as present when it is not at its default,
since a binary file cannot tell a stated default from an absent one.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any

from bonesmith.base.findings import Place
from bonesmith.formats.spine.attachments import Address, Entry, entries
from bonesmith.formats.spine.document import (
    CONSTRAINT_TYPES,
    Animation,
    Constraint,
    Document,
    Header,
    Key,
    Skin,
    colour,
    mode_name,
)
from bonesmith.formats.spine.timelines import Timeline, duration, timelines
from bonesmith.judge.diff import ratios
from bonesmith.judge.diff.differences import same
from bonesmith.judge.diff.fields import event_fields, type_of
from bonesmith.judge.diff.ratios import Measure, Section, agreement, count, histogram, jaccard, order, section

# One frame at 60 fps, and the float32 rounding of two durations that are exactly that far apart.
_SAME_DURATION = 1 / 60 + 1e-6


class Clip:
    """An animation's timelines that have keys."""

    def __init__(self, animation: Animation) -> None:
        self.duration = duration(animation)
        self.timelines = [each for each in timelines(animation, Place()) if each.keys]

    def has(self, *names: str) -> bool:
        return any(each.name in names for each in self.timelines)


class Outline:
    """A sound document, with everything in it by name."""

    def __init__(self, document: Document, root: Place) -> None:
        self.document, self.root = document, root
        self.bones = {each.name: each for each in document.bones}
        self.slots = {each.name: each for each in document.slots}
        self.skins = {each.name: each for each in document.skins}
        self.attachments = entries(document, root)
        self.events = document.events
        self.clips = {name: Clip(each) for name, each in document.animations.items()}
        # Constraints of different types may share a name.
        uses = Counter(each.name for each in document.constraints)
        self.constraints = {
            each.name if uses[each.name] == 1 else f"{each.name} ({each.type})": each
            for each in document.constraints
        }

    def constraint(self, kind: str, name: str) -> Constraint | None:
        found = self.constraints.get(name) or self.constraints.get(f"{name} ({kind})")
        return found if found is not None and found.type == kind else None

    def bone_shapes(self) -> dict[str, tuple[int, int]]:
        """Each bone's depth and number of children."""
        children = Counter(bone.parent for bone in self.bones.values())
        shapes: dict[str, tuple[int, int]] = {}
        for name, bone in self.bones.items():
            shapes[name] = shapes[bone.parent][0] + 1 if bone.parent else 0, children[name]
        return shapes

    def slot_shapes(self) -> list[tuple[str, tuple[int, int]]]:
        """Each slot's type of setup attachment, in the first skin to have it, and its bone's shape."""
        types = {
            (each.slot, each.placeholder): type_of(each.attachment)
            for each in reversed(self.attachments.values())
        }
        bones = self.bone_shapes()
        return [
            (types.get((name, slot.attachment), "absent") if slot.attachment else "none", bones[slot.bone])
            for name, slot in self.slots.items()
        ]

    def of_type(self, kind: str) -> dict[Address, Entry]:
        return {
            address: each for address, each in self.attachments.items() if type_of(each.attachment) == kind
        }


def sections(a: Outline, b: Outline, pairs: Mapping[str, str]) -> list[Section]:
    """`pairs` gives, for an animation of A, the one of B that it stands for."""
    return [
        _bones(a, b),
        _slots(a, b),
        _attachments(a, b),
        _constraints(a.constraints, b.constraints),
        _animations(a.clips, b.clips, pairs),
        _events(a, b),
    ]


def header_measures(a: Header, b: Header) -> list[Measure]:
    """Reported only: whether both state their bounds, and how many of the four numbers agree."""
    boxes = [
        {"x": each.x or 0, "y": each.y or 0, "width": each.width, "height": each.height}
        if each.width and each.height
        else {}
        for each in (a, b)
    ]
    return [
        ratios.measure("bounds_present", int(bool(boxes[0]) == bool(boxes[1])), 1),
        agreement("bounds_box", boxes[0], boxes[1], float, same),
    ]


def _spread(name: str, a: Iterable[Any], b: Iterable[Any], bucket: Callable[[Any], Hashable]) -> Measure:
    return histogram(name, map(bucket, a), map(bucket, b))


def _bones(a: Outline, b: Outline) -> Section:
    shapes = a.bone_shapes().values(), b.bone_shapes().values()
    tree = [
        _spread("depth_histogram", *shapes, lambda shape: shape[0]),
        _spread("degree_sequence", *shapes, lambda shape: shape[1]),
    ]
    both = a.bones, b.bones
    named = [
        count(*both),
        jaccard("names", *both),
        agreement("parent_by_name", *both, lambda bone: bone.parent or None),
        order("order", *both),
        agreement("length_present", *both, lambda bone: bone.length != 0),
        agreement("inherit_present", *both, lambda bone: mode_name(bone.inherit) != "normal"),
    ]
    agnostic = [count(*both), *tree, histogram("shape_histogram", *shapes), order("order_shape", *shapes)]
    return section("bones", named + tree, agnostic)


def _slots(a: Outline, b: Outline) -> Section:
    both, shapes = (a.slots, b.slots), (a.slot_shapes(), b.slot_shapes())
    named = [
        count(*both),
        jaccard("names", *both),
        order("order", *both),
        agreement("bone", *both, lambda slot: slot.bone),
        agreement("attachment", *both, lambda slot: slot.attachment or None),
        agreement("blend", *both, lambda slot: mode_name(slot.blend)),
        agreement("color_present", *both, lambda slot: colour(slot.color) != colour(None)),
    ]
    positions = dict(enumerate(shapes[0])), dict(enumerate(shapes[1]))
    agnostic = [
        count(*both),
        agreement("attachment_types_by_position", *positions, lambda shape: shape[0]),
        _spread("bone_binding_shape", *shapes, lambda shape: shape[1]),
        order("order_shape", *shapes),
    ]
    return section("slots", named, agnostic)


def _attachments(a: Outline, b: Outline) -> Section:
    both, meshes = (a.attachments, b.attachments), (a.of_type("mesh"), b.of_type("mesh"))
    named = [
        jaccard("skins", a.skins, b.skins),
        count(*both),
        jaccard("names", *both),
        _spread("type_counts", both[0].values(), both[1].values(), lambda each: type_of(each.attachment)),
        agreement("mesh_vertices", *meshes, lambda each: each.attachment.coordinates),
        agreement("mesh_triangles", *meshes, lambda each: len(each.attachment.triangles or ())),
        agreement("mesh_weighted", *meshes, lambda each: each.attachment.is_weighted),
        agreement("mesh_hull", *meshes, lambda each: each.attachment.hull),
        _spread("region_size", a.of_type("region").values(), b.of_type("region").values(), _size),
        agreement("refs", *both, _attachment_refs),
        agreement("skin_members", a.skins, b.skins, _members),
    ]
    reported = [
        agreement("mesh_edges", *meshes, lambda each: bool(each.attachment.edges)),
        agreement("runtime_name", *both, lambda each: each.name),
    ]
    return section("attachments", named, reported=reported)


def _size(entry: Entry) -> str:
    """To the six digits that float32 always keeps."""
    return f"{entry.attachment.width:.6g}x{entry.attachment.height:.6g}"


def _attachment_refs(entry: Entry) -> Hashable:
    stated = entry.attachment
    region = (stated.path or entry.name) if stated.is_drawn else None
    return region, stated.end or None, entry.source if stated.is_linked else None


def _members(skin: Skin) -> list[set[str]]:
    return [set(getattr(skin, kind)) for kind in ("bones", *CONSTRAINT_TYPES)]


def _constraints(a: Mapping[str, Constraint], b: Mapping[str, Constraint]) -> Section:
    named = [
        count(a, b),
        jaccard("names", a, b),
        _spread("type_counts", a.values(), b.values(), lambda each: each.type),
        agreement("type_by_name", a, b, lambda each: each.type),
        agreement("refs", a, b, _constraint_refs),
        order("order", a, b),
    ]
    return section("constraints", named)


def _constraint_refs(constraint: Constraint) -> Hashable:
    others = (getattr(constraint, field, None) for field in ("bone", "target", "source", "slot", "animation"))
    return frozenset(getattr(constraint, "bones", ())), *others


def _animations(a: Mapping[str, Clip], b: Mapping[str, Clip], pairs: Mapping[str, str]) -> Section:
    *keying, draw_order, deform = _keying(a, b)
    named = [
        count(a, b),
        jaccard("names", a, b),
        *keying,
        _tally("event_keys", a, b, lambda timeline: [""] * len(timeline.keys) * (timeline.name == "events")),
        draw_order,
        deform,
        _tally("targets", a, b, _target),
        _tally("keyed_names", a, b, _keyed_names),
    ]
    paired = _keying({name: a[name] for name in pairs}, {name: b[other] for name, other in pairs.items()})
    rates = zip(("key_density", "keys_per_timeline"), _key_rates(a), _key_rates(b), strict=True)
    return section("animations", named, paired, [ratios.rate(*each) for each in rates])


def _keying(a: Mapping[str, Clip], b: Mapping[str, Clip]) -> list[Measure]:
    """The six measures that read no name but the animation's."""
    return [
        agreement("duration", a, b, lambda clip: clip.duration, lambda x, y: abs(x - y) <= _SAME_DURATION),
        _tally("timeline_kinds", a, b, lambda timeline: [(timeline.group, timeline.name)]),
        _tally("key_counts", a, b, lambda timeline: [(timeline.group, timeline.name)] * len(timeline.keys)),
        _tally("curve_kinds", a, b, lambda timeline: map(_curve_kind, timeline.keys)),
        agreement("draw_order", a, b, lambda clip: clip.has("drawOrder", "drawOrderFolder")),
        agreement("deform", a, b, lambda clip: clip.has("deform")),
    ]


def _tally(
    name: str, a: Mapping[str, Clip], b: Mapping[str, Clip], buckets: Callable[[Timeline], Iterable[Hashable]]
) -> Measure:
    """A histogram, by animation, of what `buckets` finds in each timeline."""

    def found(clips: Mapping[str, Clip]) -> Iterator[Hashable]:
        for animation, clip in clips.items():
            for timeline in clip.timelines:
                yield from ((animation, bucket) for bucket in buckets(timeline))

    return histogram(name, found(a), found(b))


def _curve_kind(key: Key) -> str:
    return "bezier" if isinstance(key.curve, list) else "stepped" if key.curve else "linear"


def _target(timeline: Timeline) -> list[Hashable]:
    address = timeline.target, timeline.skin, timeline.attachment, frozenset(timeline.folder)
    return [(timeline.group, timeline.name, address)] if any(address) else []


def _keyed_names(timeline: Timeline) -> Iterator[Hashable]:
    for key in timeline.keys:
        if timeline.name in ("attachment", "events"):
            yield timeline.name, timeline.target, key.name or None
        yield from ((timeline.name, move.slot) for move in key.offsets or ())


def _key_rates(clips: Mapping[str, Clip]) -> tuple[float, float]:
    """Keys a second, and keys a timeline."""
    lengths = [len(timeline.keys) for clip in clips.values() for timeline in clip.timelines]
    seconds = sum(clip.duration for clip in clips.values())
    return sum(lengths) / seconds if seconds else 0.0, sum(lengths) / max(1, len(lengths))


def _events(a: Outline, b: Outline) -> Section:
    def alike(first: dict[str, Any], second: dict[str, Any]) -> bool:
        return all(map(same, first.values(), second.values()))

    both = a.events, b.events
    return section("events", [jaccard("names", *both), agreement("payloads", *both, event_fields, alike)])
