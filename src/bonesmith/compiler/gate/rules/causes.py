"""From a bone that stopped being finite to the field that an author should change."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from bonesmith.base.findings import Place
from bonesmith.compiler.gate.codes import A23_PHYSICS_CONSTRAINT_EFFECTIVE
from bonesmith.compiler.gate.rules.physics import stable_strength
from bonesmith.compiler.gate.subject import Subject
from bonesmith.formats.spine.timelines import Timeline, float32

# Runtimes treat a scale this small as none.
_TINY = 1e-4
# The product of a few of these is past float32, and no rig needs one.
_HUGE = 1e9
_USE_A_SMALL_SCALE = "use a small scale such as 0.001; to hide a part, key its attachment or its alpha"


class Cause(Struct, frozen=True):
    """`reported_by` is the rule that already fails the same field, if one does.

    `flat_bone` is the bone whose scale is 0, where that is the cause.
    """

    text: str
    place: Place
    fix: str
    found: Any = None
    reported_by: str | None = None
    flat_bone: str | None = None


def likely_cause(subject: Subject, animation: str | None, time: float, bone: int) -> Cause:
    name = subject.document.bones[bone].name
    suspects = _upstream(subject, name)
    keyed = [] if animation is None else subject.timelines[animation]
    for causes in (
        _springs(subject, suspects, keyed),
        _scale_keys(suspects, keyed, time),
        _setup_scales(subject, suspects),
        _huge_numbers(subject.export.source.data, subject.root, animation),
    ):
        if cause := next(causes, None):
            return cause
    text = "a constraint on it, or the way that it inherits, has no solution there"
    fix = (
        "look for bones that coincide or have no length, a shear that flattens one, or a path with no length"
    )
    return Cause(text, subject.root / "bones" / bone, fix)


def _upstream(subject: Subject, name: str) -> set[str]:
    """The bone, those that share a constraint with it, and all their ancestors."""
    document = subject.document
    names = {name}
    for constraint in document.constraints:
        if name in (bones := getattr(constraint, "bones", ())):
            driver = getattr(constraint, "target", None) or getattr(constraint, "source", None)
            names.update(bones, [driver or subject.slot_bones[getattr(constraint, "slot", "")]])
    for bone in reversed(document.bones):
        if bone.name in names and bone.parent:
            names.add(bone.parent)
    return names


def _springs(subject: Subject, suspects: set[str], keyed: list[Timeline]) -> Iterator[Cause]:
    code = A23_PHYSICS_CONSTRAINT_EFFECTIVE.name
    for spring, at in subject.springs:
        if spring.bone not in suspects:
            continue
        user = f'physics constraint "{spring.name}"'
        reported_by = code if subject.meta and not subject.waiver(code, spring.name) else None
        if spring.mass <= 0:
            text = f"{user} has mass {spring.mass:g}"
            yield Cause(text, at / "mass", 'set "mass" above 0', spring.mass, reported_by)
        if spring.damping < 0 or spring.damping > 1:
            text = f"{user} has damping {spring.damping:g}"
            yield Cause(text, at / "damping", 'set "damping" between 0 and 1', spring.damping, reported_by)
        if spring.strength >= (most := stable_strength(spring)):
            fix = f'lower "strength" below {most:.0f}, or raise "mass" or "fps"'
            yield Cause(f"{user} overshoots further on every step", at / "strength", fix, spring.strength)
        for timeline in keyed:
            if (timeline.group, timeline.name) == ("physics", "mass") and timeline.target in (
                spring.name,
                "",
            ):
                for index, mass in enumerate(timeline.columns()[0]):
                    if mass <= 0:
                        text = f"{user} is keyed to mass {mass:g}"
                        yield Cause(text, timeline.place / index / "value", "key a mass above 0", mass)


def _scale_keys(suspects: set[str], keyed: list[Timeline], time: float) -> Iterator[Cause]:
    for timeline in keyed:
        if (
            timeline.group != "bones"
            or not timeline.name.startswith("scale")
            or timeline.target not in suspects
        ):
            continue
        times = [float32(key.time) for key in timeline.keys]
        before = bisect_right(times, time) - 1
        if before < 0:
            continue
        after = min(before + 1, len(times) - 1)
        for field, values in zip(timeline.kind.fields, timeline.columns(), strict=True):
            for index in (before, after):
                if abs(values[index]) < _TINY:
                    text = f"{timeline.label} is keyed to {values[index]:g} at t={times[index]:g}"
                    yield Cause(
                        text,
                        timeline.place / index / field,
                        _USE_A_SMALL_SCALE,
                        values[index],
                        flat_bone=timeline.target,
                    )
            if values[before] * values[after] < 0:
                text = f"{timeline.label} passes through 0 from {values[before]:g} to {values[after]:g}"
                yield Cause(
                    text,
                    timeline.place / before,
                    "make this key stepped, so that it flips at once",
                    flat_bone=timeline.target,
                )


def _setup_scales(subject: Subject, suspects: set[str]) -> Iterator[Cause]:
    for index, bone in enumerate(subject.document.bones):
        for field, scale in (("scaleX", bone.scale_x), ("scaleY", bone.scale_y)):
            if bone.name in suspects and abs(scale) < _TINY:
                at = subject.root / "bones" / index / field
                yield Cause(
                    f'bone "{bone.name}" has {field} {scale:g}',
                    at,
                    _USE_A_SMALL_SCALE,
                    scale,
                    flat_bone=bone.name,
                )


def _huge_numbers(value: Any, at: Place, animation: str | None) -> Iterator[Cause]:
    """Searches the JSON itself, less the animations that are not playing."""
    if isinstance(value, int | float) and abs(value) > _HUGE:
        found = value if isinstance(value, float) else None
        yield Cause("this number is too large for a runtime's floats", at, "write a smaller number", found)
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if at.pointer not in ("/animations", "/events") or key == animation:
                yield from _huge_numbers(item, at / key, animation)
