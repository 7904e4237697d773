"""The binary layout of each type of constraint, in Spine 4.2 and 4.3."""

import math

from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.binary.floats import shortest_source
from bonesmith.formats.spine.binary.layout import (
    BOOLEAN,
    FLAGS,
    INTEGER,
    NAME,
    NUMBER,
    Codec,
    Follows,
    Item,
    Step,
    array,
    bit,
    bits,
    choice,
    field,
    keep,
    mapping,
    mix,
    numbers,
    optional,
    read_members,
    read_steps,
    record,
    reference,
    stated,
    write_members,
    write_steps,
)
from bonesmith.formats.spine.binary.sink import Sink
from bonesmith.formats.spine.binary.source import Source
from bonesmith.formats.spine.document import MIX_LEADERS, MIXES
from bonesmith.formats.spine.timelines import PHYSICS_VALUES, float32

_OFFSETS = ("rotation", "x", "y", "scaleX", "scaleY", "shearY")
_BONE = reference("bone")
_BONES = field("bones", array(_BONE))
_SKIN = bit("skin", 1)
_PROPERTY = choice(spine.PROPERTIES, "a bone property")

# Transform constraints.

_FROM = record(
    field("offset", NUMBER, 0), field("to", mapping(_PROPERTY, record(*numbers(offset=0, max=1, scale=1))))
)
_PROPERTY_COUNT_SHIFT = 5


def _read_properties(source: Source, item: Item) -> None:
    keep(
        item, "properties", read_members(source, _PROPERTY, _FROM, source.flags >> _PROPERTY_COUNT_SHIFT), {}
    )


def _write_properties(sink: Sink, item: Item) -> None:
    mapped = {name: each for name, each in stated(item, "properties", {}).items() if each.get("to")}
    sink.flag(len(mapped) << _PROPERTY_COUNT_SHIFT)
    write_members(sink, _PROPERTY, _FROM, mapped)


def _driven_mixes(item: Item) -> list[str]:
    """JSON readers skip the mix of a property that nothing maps to, and leave it at 0."""
    driven = {name for each in stated(item, "properties", {}).values() for name in stated(each, "to", {})}
    return [key for name, key in zip(spine.PROPERTIES, MIXES, strict=True) if name in driven]


def _read_mixes(source: Source, item: Item) -> None:
    stored = {key: source.number() if source.flags >> index & 1 else 0 for index, key in enumerate(MIXES)}
    driven = _driven_mixes(item)
    for key in driven:
        leader = MIX_LEADERS.get(key)
        keep(item, key, stored[key], 1 if leader is None else stored[leader] if leader in driven else None)


def _write_mixes(sink: Sink, item: Item) -> None:
    values = dict.fromkeys(MIXES, 0)
    for key in _driven_mixes(item):
        values[key] = stated(item, key, values[MIX_LEADERS[key]] if key in MIX_LEADERS else 1)
    for index, value in enumerate(values.values()):
        if value:
            sink.flag(1 << index)
            sink.number(value)


# Physics constraints.


def _inverse(mass: float) -> float:
    held = float32(mass)
    return 1 / held if held else math.inf


def _read_mass(source: Source) -> float:
    inverse = source.number() or source.fail("the inverse of the mass is 0")
    return shortest_source(inverse, 1 / inverse, _inverse)


def _write_mass(sink: Sink, mass: float) -> None:
    if math.isfinite(_inverse(mass)):
        sink.number(_inverse(mass))
    else:
        sink.refuse("a mass of 0, since it stores the inverse", "give it a mass", found=mass)


def _write_fps(sink: Sink, fps: float) -> None:
    if fps % 1 == 0 and 1 <= fps <= 255:
        sink.byte(int(fps))
    else:
        nearest = max(1, min(round(fps), 255))
        required = "a whole number from 1 to 255"
        sink.refuse(f"a physics rate of {fps:g}", f'set "fps" to {nearest}', found=fps, required=required)


_FPS = Codec(lambda source: source.byte() or source.fail("the physics rate is 0"), _write_fps)
_HAS_SCALE = 16
# In 4.3 one number holds both `scaleX` and the `scaleY` mode: the mode's base less the amount.
_SCALE_BASES = {"uniform": -1, "volume": -2}


def _read_scale(source: Source, item: Item) -> None:
    stored = source.number() if source.flags & _HAS_SCALE else 0
    if stored >= 0:
        keep(item, "scaleX", stored, 0)
        return
    mode = "volume" if stored < _SCALE_BASES["volume"] else "uniform"
    base = _SCALE_BASES[mode]
    keep(item, "scaleX", shortest_source(stored, base - stored, lambda amount: base - amount), 0)
    item["scaleY"] = mode


def _write_scale(sink: Sink, item: Item) -> None:
    # An amount below 0 turns scaling off, as 0 does.
    amount, mode = max(0, stated(item, "scaleX", 0)), spine.mode_name(stated(item, "scaleY", "none"))
    stored = float32(_SCALE_BASES[mode] - amount) if mode in _SCALE_BASES else amount
    if mode == "uniform" and stored < _SCALE_BASES["volume"]:
        problem = 'a physics "scaleX" above 1 together with "scaleY": "uniform"'
        sink.refuse(problem, 'lower "scaleX" to 1', found=amount, required="at most 1")
    if stored and (mode, stored) != ("volume", _SCALE_BASES["volume"]):
        sink.flag(_HAS_SCALE)
        sink.number(stored)


def _physics(scale: Step, inertia: float, damping: float) -> list[Step]:
    return [
        field("bone", _BONE),
        FLAGS,
        _SKIN,
        optional("x", 2),
        optional("y", 4),
        optional("rotate", 8),
        scale,
        optional("shearX", 32),
        optional("limit", 64, NUMBER, 5000),
        field("fps", _FPS, 60),
        *numbers(inertia=inertia, strength=100, damping=damping),
        optional("mass", 128, Codec(_read_mass, _write_mass), 1),
        *numbers(wind=0, gravity=0),
        FLAGS,
        *(bit(f"{name}Global", 1 << index) for index, name in enumerate(PHYSICS_VALUES)),
        optional("mix", 128, NUMBER, 1),
    ]


def _path(shift: int) -> list[Step]:
    return [
        bits("positionMode", shift, spine.POSITION_MODES, "percent"),
        bits("spacingMode", shift + 1, spine.SPACING_MODES, "length"),
        bits("rotateMode", shift + 3, spine.ROTATE_MODES, "tangent"),
        optional("rotation", 128),
        *numbers(position=0, spacing=0, mixRotate=1, mixX=1, mixY=Follows("mixX")),
    ]


# Sliders. One that a bone drives has no time of its own, and keeps the editor's `max` in its place.

_HAS_BONE = 64
_TIMED_SLIDER = (optional("time", 8), mix(16, 32))
_DRIVEN_SLIDER = (
    optional("max", 8),
    mix(16, 32),
    bit("local", 128),
    field("bone", _BONE),
    field("from", NUMBER, 0),
    field("property", _PROPERTY),
    *numbers(to=0, scale=1),
)


def _read_slider(source: Source, item: Item) -> None:
    read_steps(source, _DRIVEN_SLIDER if source.flags & _HAS_BONE else _TIMED_SLIDER, item)
    if not source.nonessential:
        item.pop("max", None)


def _write_slider(sink: Sink, item: Item) -> None:
    sink.flag(_HAS_BONE if item.get("bone") else 0)
    write_steps(sink, _DRIVEN_SLIDER if item.get("bone") else _TIMED_SLIDER, item)


# In the order of their type codes.
_TYPES_4_3 = {
    "ik": [
        _BONES,
        field("target", _BONE),
        FLAGS,
        _SKIN,
        optional("scaleY", 2, choice(spine.SCALE_Y_MODES, "a scaleY mode"), "none"),
        bit("bendPositive", 4, True, means=False),
        bit("compress", 8),
        bit("stretch", 16),
        mix(32, 64),
        optional("softness", 128),
    ],
    "path": [_BONES, field("slot", reference("slot")), FLAGS, _SKIN, *_path(1)],
    "transform": [
        _BONES,
        field("source", _BONE),
        FLAGS,
        _SKIN,
        bit("localSource", 2),
        bit("localTarget", 4),
        bit("additive", 8),
        bit("clamp", 16),
        Step("properties", _read_properties, _write_properties),
        FLAGS,
        *(optional(key, 1 << index) for index, key in enumerate(_OFFSETS)),
        FLAGS,
        Step(None, _read_mixes, _write_mixes),
    ],
    "physics": _physics(Step("scaleX", _read_scale, _write_scale), inertia=0.5, damping=0.85),
    "slider": [FLAGS, _SKIN, bit("loop", 2), bit("additive", 4), Step(None, _read_slider, _write_slider)],
}

CONSTRAINT_4_3 = record(
    field("name", NAME),
    field("type", choice(tuple(_TYPES_4_3), "a type of constraint")),
    Step(
        None,
        lambda source, item: read_steps(source, _TYPES_4_3[item["type"]], item),
        lambda sink, item: write_steps(sink, _TYPES_4_3[item["type"]], item),
    ),
)

_HEAD_4_2 = (field("name", NAME), field("order", INTEGER, 0))

# In file order.
CONSTRAINTS_4_2 = {
    "ik": record(
        *_HEAD_4_2,
        _BONES,
        field("target", _BONE),
        FLAGS,
        _SKIN,
        bit("bendPositive", 2, True),
        bit("compress", 4),
        bit("stretch", 8),
        bit("uniform", 16),
        mix(32, 64),
        optional("softness", 128),
    ),
    "transform": record(
        *_HEAD_4_2,
        _BONES,
        field("target", _BONE),
        FLAGS,
        _SKIN,
        bit("local", 2),
        bit("relative", 4),
        *(optional(key, 8 << index) for index, key in enumerate(_OFFSETS[:5])),
        FLAGS,
        optional("shearY", 1),
        *(
            optional(
                key, 2 << index, NUMBER, Follows(MIX_LEADERS[key]) if key in MIX_LEADERS else 1, absent=0
            )
            for index, key in enumerate(MIXES)
        ),
    ),
    "path": record(
        *_HEAD_4_2,
        field("skin", BOOLEAN, False),
        _BONES,
        field("target", reference("slot")),
        FLAGS,
        *_path(0),
    ),
    "physics": record(*_HEAD_4_2, *_physics(optional("scaleX", _HAS_SCALE), inertia=1, damping=1)),
}
