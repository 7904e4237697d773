"""What the rig and its manifest declare about themselves: parentage, slot order and the stroke."""

import math
from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from bonesmith.base.findings import Code, Finding, Place
from bonesmith.base.names import suggest
from bonesmith.compiler.gate import codes
from bonesmith.compiler.gate.subject import Skip, Subject
from bonesmith.formats.meta import Cut
from bonesmith.formats.spine.timelines import Timeline

# Specs are written to six decimals.
_TOLERANCE = 1e-6
_TRANSLATES = ("translate", "translatex", "translatey")


def _axis_bone(subject: Subject) -> str:
    name = subject.declared("an axis bone").invariants.axis_bone
    if name is None:
        raise Skip("the rig declares no invariants.axisBone")
    return name


def unknown_bone(code: Code, subject: Subject, name: str, field: str) -> Finding:
    message = f'invariants.{field} names bone "{name}", which the skeleton does not have'
    return code.fail(message, subject.root / "bones", found=name, fix=suggest(name, subject.bones, "bone"))


def _offsets(timeline: Timeline) -> list[tuple[float, float]]:
    """The x and y of each key of a translate timeline, paired or single-axis."""
    columns, flat = timeline.columns(), [0.0] * len(timeline.keys)
    xs = flat if timeline.name == "translatey" else columns[0]
    ys = flat if timeline.name == "translatex" else columns[-1]
    return list(zip(xs, ys, strict=True))


def stroke_on_axis(subject: Subject) -> Iterator[Finding]:
    axis, code = _axis_bone(subject), codes.A24_AXIS_SPACE_STROKE
    if axis not in subject.bones:
        yield unknown_bone(code, subject, axis, "axisBone")
    beneath = subject.subtree(axis)
    for animation, timeline in subject.keyed("bones"):
        user = f'animation "{animation}" keys {timeline.label}'
        if timeline.target == axis:
            fix = f'key a child of "{axis}" instead; the axis bone only holds the direction'
            yield code.fail(f"{user}, and that is the axis bone", timeline.place, found=axis, fix=fix)
        elif timeline.target in beneath and timeline.name == "translatey":
            fix = "key translatex: beneath the axis bone, x is along the axis"
            yield code.fail(f'{user}, across the axis of "{axis}"', timeline.place, fix=fix)
        elif timeline.target in beneath and timeline.name == "translate":
            across = [(i, y) for i, (_, y) in enumerate(_offsets(timeline)) if abs(y) > _TOLERANCE]
            for index, y in across[:1]:
                yield code.fail(
                    f'{user} with y = {y:g} at t={timeline.keys[index].time:g}, across the axis of "{axis}"',
                    timeline.place / index / "y",
                    found=y,
                    required=0,
                    fix="write [distance, 0]: beneath the axis bone, x is already along the axis",
                )


def detached_bones(subject: Subject) -> Iterator[Finding]:
    detached, code = subject.declared("detached bones").invariants.detached, codes.A25_DETACHED_BONE_PARENTAGE
    if not detached:
        raise Skip("the rig declares no invariants.detached")
    subtree = cache(subject.subtree)
    for rule in detached:
        if unknown := [name for name in (rule.bone, rule.not_under) if name not in subject.bones]:
            yield unknown_bone(code, subject, unknown[0], "detached")
        elif rule.bone != rule.not_under and rule.bone in subtree(rule.not_under):
            index = subject.bones[rule.bone]
            yield code.fail(
                f'bone "{rule.bone}" descends from "{rule.not_under}", which the rig forbids'
                + (f": {rule.why}" if rule.why else ""),
                subject.root / "bones" / index / "parent",
                found=subject.document.bones[index].parent,
                required=f'not under "{rule.not_under}"',
                fix=f'give it a parent that is neither "{rule.not_under}" nor beneath it',
            )


def slots_in_order(subject: Subject) -> Iterator[Finding]:
    table = {name: index for index, name in enumerate(subject.declared("a slot table").slots)}
    previous = None
    for index, slot in enumerate(subject.document.slots):
        at = subject.root / "slots" / index
        if slot.name not in table:
            message = f'slot "{slot.name}" is not in the rig\'s slot table'
            fix = 'add it to the rig\'s "slots" and build again'
            yield codes.A26_SLOT_DRAW_ORDER.fail(message, at, found=slot.name, fix=fix)
            continue
        if previous is not None and table[slot.name] < table[previous]:
            message = f'slot "{slot.name}" comes after "{previous}", and the rig lists it before'
            fix = 'reorder the rig\'s "slots" and build again, rather than editing the skeleton'
            yield codes.A26_SLOT_DRAW_ORDER.fail(message, at, found=slot.name, fix=fix)
        previous = slot.name


class _Reach(Struct):
    """The key that goes furthest along a direction, in pixels."""

    distance: float
    label: str
    place: Place


def _furthest(subject: Subject, bones: set[str], degrees: float) -> _Reach | None:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    best = None
    for animation, timeline in subject.keyed("bones", _TRANSLATES):
        for index, (x, y) in enumerate(_offsets(timeline) if timeline.target in bones else ()):
            if (distance := x * cos + y * sin) > (best.distance if best else 0):
                label = f'bone "{timeline.target}" in "{animation}" at t={timeline.keys[index].time:g}'
                best = _Reach(distance, label, timeline.place / index)
    return best


def _advance_within(subject: Subject, code: Code, field: str) -> Iterator[Finding]:
    """Any two animations can play at once, so the two furthest keys are added wherever they are."""
    meta = subject.declared("a stroke")
    cut = meta.cut or Cut()
    most: float | None = getattr(cut, field)
    if most is None:
        raise Skip(f"no manifest gives stroke.{field}")
    reaches = [_furthest(subject, subject.subtree(_axis_bone(subject)), 0)]
    if meta.invariants.mass_bone is not None and cut.axis_degrees is not None:
        # The manifest's angle is in screen degrees, y down.
        reaches.append(_furthest(subject, {meta.invariants.mass_bone}, -cut.axis_degrees))
    parts = [reach for reach in reaches if reach is not None]
    advance = sum(part.distance for part in parts)
    if parts and advance > most + _TOLERANCE:
        sources = " plus ".join(f"{part.distance:g} from {part.label}" for part in parts)
        yield code.fail(
            f"the stroke advances {advance:g} px ({sources}), past the manifest's {field} of {most:g}",
            max(parts, key=lambda part: part.distance).place,
            found=round(advance, 6),
            required=f"at most {most:g}",
            fix=f"shorten the stroke by {advance - most:g} px",
        )


def within_contact_depth(subject: Subject) -> Iterator[Finding]:
    return _advance_within(subject, codes.A29_STROKE_WITHIN_CONTACT_DEPTH, "contact_depth")


def within_cap(subject: Subject) -> Iterator[Finding]:
    code = codes.A30_STROKE_WITHIN_CAP_CONTAINMENT
    yield from _advance_within(subject, code, "cap_containment_ceiling")
    beneath = subject.subtree(_axis_bone(subject))
    for animation, timeline in subject.keyed("bones", ("scale", "scalex", "scaley")):
        if timeline.target in beneath:
            message = (
                f'animation "{animation}" keys {timeline.label}, and the ceiling holds for unscaled art only'
            )
            yield code.fail(message, timeline.place, fix="remove the scale keys from bones along the axis")
