"""What each thing in a skeleton means, field by field, however the file spells it.

Defaults are filled in and indices become names. What only an editor reads is left out: the colour of
a bone, and the edges and image size of a mesh.
"""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.attachments import Entry, influences
from bonesmith.formats.spine.document import MIXES
from bonesmith.formats.spine.numbers import hex_colour
from bonesmith.judge.diff.differences import Table, Unit

Fields = dict[str, Any]

_MODES = ("inherit", "blend", "positionMode", "spacingMode", "rotateMode")
_ANGLES = ("rotation", "rotate", "shearX", "shearY")
_LENGTHS = ("x", "y", "length", "width", "height", "softness", "vertices", "lengths", "deform", "limit")
_BY_TYPE = {
    "region": ("x", "y", "rotation", "scaleX", "scaleY", "width", "height"),
    "mesh": ("hull",),
    "linkedmesh": ("timelines",),
    "point": ("x", "y", "rotation"),
    "path": ("closed", "constantSpeed"),
    "clipping": ("end", "convex", "inverse"),
    "boundingbox": (),
}


def unit_of(kind: str, field: str) -> Unit:
    if kind == "physics" and field != "limit":  # Its x, y and rotate are how much of each it drives.
        return "factor"
    if field == "time":
        return "seconds"
    return "degrees" if field in _ANGLES else "units" if field in _LENGTHS else "factor"


def type_of(attachment: spine.Attachment) -> str:
    """A linked mesh can be spelt as either type."""
    return "linkedmesh" if attachment.is_linked else "mesh" if attachment.is_mesh else attachment.type


def _stated(node: Struct, *but: str) -> Fields:
    names = zip(node.__struct_fields__, node.__struct_encode_fields__, strict=True)
    fields = {spelt: getattr(node, name) for name, spelt in names if spelt not in but}
    return fields | {name: spine.mode_name(fields[name]) for name in _MODES if name in fields}


def bone_fields(bone: spine.Bone) -> Fields:
    return _stated(bone, "name", "color") | {"parent": bone.parent or None}


def slot_fields(slot: spine.Slot) -> Fields:
    return _stated(slot, "name") | {
        "attachment": slot.attachment or None,
        "color": hex_colour(spine.colour(slot.color)),
        "dark": hex_colour(spine.colour(slot.dark)[:3]) if slot.dark else None,
    }


def skin_fields(skin: spine.Skin) -> Fields:
    return {
        kind: Table(dict.fromkeys(getattr(skin, kind), True), False)
        for kind in ("bones", *spine.CONSTRAINT_TYPES)
    }


def event_fields(event: spine.Event) -> Fields:
    # Without audio, a binary file stores neither volume nor balance, and runtimes read neither.
    return _stated(event) | {
        "string": event.string or "",
        "audio": event.audio or None,
        "volume": event.volume if event.audio and event.volume is not None else 1,
        "balance": (event.balance or 0) if event.audio else 0,
    }


def constraint_fields(constraint: spine.Constraint) -> Fields:
    fields = {"type": constraint.type} | _stated(constraint, "name", "properties")
    match constraint:
        case spine.IkConstraint() | spine.PhysicsConstraint():
            fields["scaleY"] = spine.mode_name(constraint.scale_y or "none")
        case spine.PathConstraint():
            fields["mixY"] = constraint.mix_x if constraint.mix_y is None else constraint.mix_y
        case spine.TransformConstraint():
            fields |= zip(MIXES, constraint.mixes(), strict=True)
            fields["properties"] = Table(_mappings(constraint))
    return fields | dict.fromkeys(unread(constraint))


def unread(constraint: spine.Constraint | None) -> set[str]:
    """The fields that do nothing in this constraint. The editor's JSON and binary disagree on them."""
    if isinstance(constraint, spine.IkConstraint) and len(constraint.bones) == 1:
        return {"bendPositive"}
    if isinstance(constraint, spine.TransformConstraint):
        driven = {name for source in constraint.properties.values() for name in source.to}
        return {mix for mix, name in zip(MIXES, spine.PROPERTIES, strict=True) if name not in driven}
    return set()


def _mappings(constraint: spine.TransformConstraint) -> dict[str, float]:
    cells: dict[str, float] = {}
    for name, source in constraint.properties.items():
        for other, target in source.to.items():
            stated = {"from": source.offset} | _stated(target, "" if constraint.clamp else "max")
            cells |= {f"{name} to {other} {field}": value for field, value in stated.items()}
    return cells


def attachment_fields(entry: Entry, bones: Sequence[str]) -> Fields:
    """`bones` are the skeleton's, which weights index."""
    attachment, kind = entry.attachment, type_of(entry.attachment)
    stated = _stated(attachment)
    fields = {"type": kind, "name": entry.name} | {name: stated[name] for name in _BY_TYPE[kind]}
    if attachment.is_drawn:
        fields["path"] = attachment.path or entry.name
        fields["color"] = hex_colour(spine.colour(attachment.color))
        fields["sequence"] = Table(_stated(attachment.sequence) if attachment.sequence else {})
    if attachment.is_linked:
        fields["source"] = "/".join(entry.source)
    if attachment.has_vertices:
        fields |= {"vertexCount": attachment.coordinates // 2, "weighted": attachment.is_weighted}
        fields |= _geometry(attachment, bones)
    return fields


def _geometry(attachment: spine.Attachment, bones: Sequence[str]) -> Fields:
    run = attachment.vertices or []
    fields = {
        "uvs": _pairs(attachment.uvs or [], "uv"),
        "triangles": Table(dict(enumerate(attachment.triangles or ()))),
        "lengths": Table(dict(enumerate(attachment.lengths or ()))),
    }
    if not attachment.is_weighted:
        return fields | {"vertices": _pairs(run, "xy")}
    weights: dict[str, float] = {}
    places: dict[str, float] = {}
    for vertex, bound in enumerate(influences(run)):
        for bone, x, y, weight in bound:
            cell = f"{vertex} in {bones[bone]}"
            weights[cell] = weights.get(cell, 0) + weight
            places[f"{cell} x"], places[f"{cell} y"] = x, y
    return fields | {"vertices": Table(places), "weights": Table(weights, 0)}


def _pairs(numbers: Sequence[float], axes: str) -> Table:
    return Table({f"{index // 2} {axes[index % 2]}": number for index, number in enumerate(numbers)})
