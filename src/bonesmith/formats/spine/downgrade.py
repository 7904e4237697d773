"""Spine 4.3 data as 4.2 JSON, for a game that has not moved on: the inverse of `upgrade.from_4_2`."""

from collections.abc import Iterator
from typing import Any

import msgspec

from bonesmith.base.findings import Finding, Place, failed
from bonesmith.base.jsonfile import JsonFile
from bonesmith.base.shapes import shape
from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.document import MIXES
from bonesmith.formats.spine.downgrade_refusals import refusals
from bonesmith.formats.spine.upgrade.conversion import Json, attachments
from bonesmith.formats.spine.upgrade.differences import differences
from bonesmith.formats.spine.upgrade.from_4_2 import KINDS

LABEL = "4.2.43"
"""The label that we write: an editor release of the 4.2 line."""
_SOUND = {"volume": 1, "balance": 0}


def to_4_2(data: Json, root: Place) -> tuple[Json, list[Finding]]:
    """Converts sound 4.3 data, which is left as it is. Findings point into it, from `root`.

    If one of them fails, 4.2 cannot say all of the data, and the result must not be written.
    """
    document = shape(JsonFile(root.file or "", "", data), spine.Document).value
    findings = list(refusals(document, root))
    if failed(findings):
        return {}, findings
    old: Json = msgspec.to_builtins(data)  # A deep copy.
    old["skeleton"] = old.get("skeleton", {}) | {"spine": LABEL}
    for skin in old.get("skins", ()):
        skin.pop("slider", None)
    for attachment in attachments(old):
        _attachment(attachment)
    transforms = {
        each.name: each for each in document.constraints if isinstance(each, spine.TransformConstraint)
    }
    events = old.get("events", {})
    for event in events.values():
        if event.get("audio"):
            _sound(event, {})
    for animation in old.get("animations", {}).values():
        _animation(animation, transforms, events)
    return dict(_with_arrays(old, document)), list(differences(document, "4.2", root))


def _with_arrays(old: Json, document: spine.Document) -> Iterator[tuple[str, Any]]:
    """The top-level fields, with an array for each kind of constraint where the one list stood."""
    for field, value in old.items():
        if field != "constraints":
            yield field, value
            continue
        arrays: dict[str, list[Json]] = {kind: [] for kind in KINDS}
        for order, (stated, constraint) in enumerate(zip(value, document.constraints, strict=True)):
            del stated["type"]
            head = {"name": constraint.name, "order": order}
            arrays[constraint.type].append(head | _constraint(stated, constraint))
        yield from ((kind, array) for kind, array in arrays.items() if array)


def _constraint(stated: Json, constraint: spine.Constraint) -> Json:
    match constraint:
        case spine.IkConstraint():
            if spine.mode_name(stated.pop("scaleY", None) or "") == "uniform":
                stated["uniform"] = True
        case spine.TransformConstraint():
            stated["target"] = stated.pop("source")
            for field in ("localSource", "localTarget", "additive", "clamp", "properties"):
                stated.pop(field, None)
            flags = {"local": constraint.local_target, "relative": constraint.additive}
            stated |= {flag: True for flag, is_set in flags.items() if is_set}
            _restate(stated, dict(zip(MIXES, constraint.mixes(), strict=True)))
        case spine.PathConstraint():
            stated["target"] = stated.pop("slot")
        case spine.PhysicsConstraint():
            stated.pop("scaleY", None)
            _restate(stated, {"inertia": constraint.inertia, "damping": constraint.damping})
    return stated


def _restate(holder: Json, fields: Json) -> None:
    """Puts the fields last, stated before or not, so that the result converts back to the same bytes."""
    for field, value in fields.items():
        holder.pop(field, None)
        holder[field] = value


def _attachment(attachment: Json) -> None:
    for field in ("slot", "convex", "inverse"):
        attachment.pop(field, None)
    if "source" in attachment:
        attachment["parent"] = attachment.pop("source")


def _animation(animation: Json, transforms: dict[str, spine.TransformConstraint], events: Json) -> None:
    for field in ("slider", "drawOrderFolder"):
        animation.pop(field, None)
    for name, keys in animation.get("transform", {}).items():
        for key in keys:
            _transform_key(key, transforms[name])
    for timelines in animation.get("physics", {}).values():
        for key in timelines.get("mix", ()):
            key.setdefault("value", 1)
    for key in animation.get("events", ()):
        # A 4.2 key does not fall back on its event for these.
        if (event := events[key["name"]]).get("audio"):
            _sound(key, event)


def _sound(holder: Json, event: Json) -> None:
    _restate(holder, {field: holder.get(field, event.get(field, usual)) for field, usual in _SOUND.items()})


def _transform_key(key: Json, constraint: spine.TransformConstraint) -> None:
    """4.2 maps every property, so one that 4.3 leaves unmapped must be mixed in by 0."""
    _restate(key, {mix: key.get(mix, key.get("mixX", 1) if mix == "mixY" else 1) for mix in MIXES})
    for index, (name, mix) in enumerate(zip(spine.PROPERTIES, MIXES, strict=True)):
        if name not in constraint.properties or not constraint.properties[name].to:
            key[mix] = 0
            if isinstance(curve := key.get("curve"), list) and len(curve) >= 4 * index + 4:
                curve[4 * index + 1] = curve[4 * index + 3] = 0
