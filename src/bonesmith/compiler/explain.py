"""A skeleton as tables: what a rig compiled to, or what an export holds."""

from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct, structs, to_builtins

from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.compiler.compile import compile_specs
from bonesmith.compiler.setup_pose import Frame, child_frame
from bonesmith.formats.meta import Meta, read_meta
from bonesmith.formats.origins import traced
from bonesmith.formats.spec.read import Specs
from bonesmith.formats.spine.attachments import Entry, entries
from bonesmith.formats.spine.document import Animation, Document, Key, mode_name
from bonesmith.formats.spine.export import read_export
from bonesmith.formats.spine.locating import find_skeleton
from bonesmith.formats.spine.numbers import plain
from bonesmith.formats.spine.timelines import Timeline, duration, timelines

# Enough to read, and it hides the float32 step by which a key time is written early.
_DECIMALS = 5


class _Row(Struct, rename="camel"):
    pass


class BoneRow(_Row):
    """`local` is x, y and rotation in the parent's space. `world` is the same at setup, unconstrained."""

    name: str
    parent: str | None
    length: float
    local: list[float]
    world: list[float]


class AttachmentRow(_Row):
    skin: str
    name: str
    type: str
    regions: list[str]
    size: list[float] | None
    vertices: int
    weighted: bool


class SlotRow(_Row):
    name: str
    bone: str
    setup: str | None
    color: str | None
    blend: str
    attachments: list[AttachmentRow]


class ConstraintRow(_Row):
    """`settings` are the fields that differ from Spine's defaults."""

    name: str
    type: str
    settings: dict[str, Any]


class KeyRow(_Row):
    """`curve` is the way to the next key: linear, stepped or bezier; None where there is none."""

    time: float
    value: Any
    curve: str | None


class TimelineRow(_Row):
    label: str
    keys: list[KeyRow]


class AnimationRow(_Row):
    name: str
    duration: float
    loop: bool | None
    timelines: list[TimelineRow]


class Explanation(_Row):
    """`stage` is x, y, width and height. `slots` are in draw order; `dropped_slots` were not emitted."""

    stage: list[float] | None
    bones: list[BoneRow]
    slots: list[SlotRow]
    dropped_slots: list[str]
    constraints: list[ConstraintRow]
    animations: list[AnimationRow]


def explain_specs(specs: Specs) -> tuple[Explanation, list[Finding]]:
    """What the specs compile to, with the compiler's warnings. Raises `Refused` if they do not compile.

    The gate does not run, so a rig that it would refuse can still be looked at.
    """
    compiled = compile_specs(specs, specs.rig.path.parent)
    report, export = compiled.report, compiled.export()
    if not report.has_faults:
        names = [spec.file.name for spec in specs.files]
        report.add(*traced(export.obstacles, compiled.meta.sources, names, export.source.name, export.atlas))
    if report.has_faults or export.document is None:
        raise Refused(*report.findings())
    return explain(export.document, compiled.meta), report.findings()


def explain_build(build: Path, atlas: Path | None = None) -> tuple[Explanation, list[Finding]]:
    """Raises `Refused` for an export that cannot be posed."""
    skeleton = find_skeleton(build)
    export = read_export(skeleton, atlas)
    return explain(export.sound_document(), read_meta(skeleton)), export.caveats


def explain(document: Document, meta: Meta | None) -> Explanation:
    """`document` must be sound."""
    header = document.skeleton
    stage = (
        [header.x or 0, header.y or 0, header.width, header.height]
        if header.width and header.height
        else None
    )
    slots = _slots(document)
    emitted = {slot.name for slot in slots}
    return Explanation(
        _short(stage),
        _bones(document),
        slots,
        [name for name in (meta.slots if meta else ()) if name not in emitted],
        [ConstraintRow(each.name, each.type, _stated(each, "name")) for each in document.constraints],
        [_animation(name, animation, meta) for name, animation in document.animations.items()],
    )


def _bones(document: Document) -> list[BoneRow]:
    frames: dict[str | None, Frame] = {}
    rows = []
    for bone in document.bones:
        fields = to_builtins(bone) | {"inherit": mode_name(bone.inherit)}
        frames[bone.name] = frame = child_frame(frames.get(bone.parent, Frame()), fields)
        local, world = [bone.x, bone.y, bone.rotation], [frame.x, frame.y, frame.degrees]
        rows.append(BoneRow(bone.name, bone.parent, _short(bone.length), _short(local), _short(world, 2)))
    return rows


def _slots(document: Document) -> list[SlotRow]:
    rows = {
        slot.name: SlotRow(slot.name, slot.bone, slot.attachment, slot.color, mode_name(slot.blend), [])
        for slot in document.slots
    }
    for entry in entries(document, Place()).values():
        rows[entry.slot].attachments.append(_attachment(entry))
    return list(rows.values())


def _attachment(entry: Entry) -> AttachmentRow:
    shape = entry.attachment
    size = _short([shape.width, shape.height]) if shape.width and shape.height else None
    return AttachmentRow(
        entry.skin,
        entry.placeholder,
        shape.type,
        entry.region_names(),
        size,
        shape.coordinates // 2,
        shape.is_weighted,
    )


def _animation(name: str, animation: Animation, meta: Meta | None) -> AnimationRow:
    known = meta.animations.get(name) if meta else None
    rows = [_timeline(timeline) for timeline in timelines(animation, Place())]
    return AnimationRow(name, _short(duration(animation)), known.loop if known else None, rows)


def _timeline(timeline: Timeline) -> TimelineRow:
    kind, keys = timeline.kind, timeline.keys
    values: list[Any]
    if kind.fields and not timeline.name.startswith("rgb"):
        values = [_short(list(row)) for row in zip(*timeline.columns(), strict=True)]
    else:
        values = [_value(timeline.name, key) for key in keys]
    rows = [
        KeyRow(_short(key.time), value, _curve(key) if kind.channels and key is not keys[-1] else None)
        for key, value in zip(keys, values, strict=True)
    ]
    owner = f' of "{timeline.attachment}"' if timeline.attachment else ""
    return TimelineRow(timeline.label + owner, rows)


def _value(timeline: str, key: Key) -> Any:
    if timeline == "attachment":
        return key.name
    if timeline.startswith("drawOrder"):
        return {move.slot: move.offset for move in key.offsets or ()}
    if timeline == "deform":
        return {"offset": key.offset, "numbers": len(key.vertices or ())}
    if timeline == "inherit":
        return key.inherit
    return key.color or _stated(key, "time", "curve")


def _curve(key: Key) -> str:
    return "linear" if key.curve is None else "stepped" if key.curve == "stepped" else "bezier"


@cache
def _fields_of(kind: type[Struct]) -> tuple[structs.FieldInfo, ...]:
    return structs.fields(kind)


def _stated(node: Struct, *without: str) -> dict[str, Any]:
    return {
        field.encode_name: _short(to_builtins(value))
        for field in _fields_of(type(node))
        if (value := getattr(node, field.name)) not in (field.default, {}) and field.name not in without
    }


def _short(value: Any, decimals: int = _DECIMALS) -> Any:
    if isinstance(value, list):
        return [_short(item, decimals) for item in value]
    if isinstance(value, dict):
        return {key: _short(item, decimals) for key, item in value.items()}
    return plain(round(value, decimals)) if isinstance(value, float) else value
