"""The rig spec of an export."""

from collections import defaultdict
from itertools import groupby

import msgspec
from msgspec import Struct

from bonesmith.base.findings import Place
from bonesmith.base.names import listed
from bonesmith.compiler.context import Json
from bonesmith.compiler.decompile.codes import IMPORT_WAIVED
from bonesmith.compiler.decompile.images import Images
from bonesmith.compiler.decompile.skins import decompile_skins
from bonesmith.compiler.decompile.source import Source
from bonesmith.compiler.gate.profiles import short_code
from bonesmith.compiler.gate.waivers import needed_waivers
from bonesmith.formats.meta import Waiver
from bonesmith.formats.spec import constraints as spec_constraints
from bonesmith.formats.spec import rig as spec
from bonesmith.formats.spec.constraints import SLIDER_BONE_KEYS
from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.document import MIX_OF

IMAGES_FOLDER = "images"

_CONSTRAINTS: dict[str, type[Struct]] = {
    "ik": spec_constraints.Ik,
    "transform": spec_constraints.Transform,
    "path": spec_constraints.PathConstraint,
    "physics": spec_constraints.Physics,
    "slider": spec_constraints.Slider,
}


def decompile_rig(source: Source, name: str, images: Images) -> Json:
    source.drop_all_but(source.data, spine.Document.__struct_encode_fields__, source.root)
    rig: Json = {"spec": "rigc-rig/1", "name": name}
    rig |= {"images": IMAGES_FOLDER} if images.files else {}
    rig |= {"skeleton": _header(source), "bones": _bones(source), "slots": _slots(source)}
    optional = {
        "constraints": [_constraint(source, index) for index in range(len(source.document.constraints))],
        "events": _events(source),
        "invariants": _invariants(source),
        "looks": msgspec.to_builtins(source.meta.looks) if source.meta else [],
        "skins": decompile_skins(source, images),
    }
    rig |= {key: value for key, value in optional.items() if value}
    return rig | ({"trim": images.trim} if images.files and images.trim is not True else {})


def _header(source: Source) -> Json:
    """`spine` and `hash` describe the old file, and an editor's `images` the old folder."""
    stated, at = source.data.get("skeleton") or {}, source.root / "skeleton"
    fields = source.copied(stated, spine.Header, spec.Header, at, but=("spine", "hash", "images"))
    if not all(fields.get(key, 0) > 0 for key in ("width", "height")):
        fields |= {"width": None, "height": None}
    if source.is_ours:
        fields |= {"images": stated.get("images")} | ({"audio": stated["audio"]} if "audio" in stated else {})
    elif not fields.get("audio"):
        fields.pop("audio", None)
    return fields


def _bones(source: Source) -> list[Json]:
    return [
        source.copied(stated, spine.Bone, spec.Bone, source.root / "bones" / index, but=("from",))
        for index, stated in enumerate(source.data.get("bones") or ())
    ]


def _slots(source: Source) -> list[Json]:
    keyed: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for animation in source.document.animations.values():
        for name, timelines in animation.slots.items():
            keyed[name] |= dict.fromkeys(key.name for key in timelines.get("attachment", ()) if key.name)
    slots = []
    for index, stated in enumerate(source.data.get("slots") or ()):
        fields = source.copied(
            stated, spine.Slot, spec.Slot, source.root / "slots" / index, but=("external",)
        )
        name, shown = fields["name"], fields.pop("attachment", None) or None
        filled = source.placeholders[name]
        head = {"name": name, "bone": fields["bone"]} | ({"attachment": shown} if filled or shown else {})
        external = [each for each in dict.fromkeys([shown, *keyed[name]]) if each and each not in filled]
        slots.append(
            head | fields | ({} if filled else {"keep": True}) | ({"external": external} if external else {})
        )
    return slots


def _constraint(source: Source, index: int) -> Json:
    stated, at = source.data["constraints"][index], source.root / "constraints" / index
    loaded = source.document.constraints[index]
    fields = source.copied(stated, type(loaded), _CONSTRAINTS[loaded.type], at, but=("type",))
    if isinstance(loaded, spine.TransformConstraint):
        if "properties" in fields:
            fields["properties"] = _properties(source, stated["properties"], at / "properties")
        if not source.is_ours:
            _drop_unread_mixes(source, loaded, fields, at)
    elif isinstance(loaded, spine.SliderConstraint):
        for key in ("time",) if loaded.bone else SLIDER_BONE_KEYS:
            if not source.is_ours and fields.pop(key, None) is not None:
                why = f"a slider {'with' if loaded.bone else 'without'} a bone never reads it"
                source.drop(f'"{key}"', why, at / key)
    return {"name": loaded.name, "type": loaded.type} | fields


def _properties(source: Source, stated: Json, at: Place) -> Json:
    properties = {}
    for name, read in stated.items():
        fields = source.copied(
            read, spine.FromProperty, spec_constraints.FromProperty, at / name, but=("to",)
        )
        fields["to"] = {
            driven: source.copied(
                each, spine.ToProperty, spec_constraints.ToProperty, at / name / "to" / driven
            )
            for driven, each in (read.get("to") or {}).items()
        }
        properties[name] = fields
    return properties


def _drop_unread_mixes(source: Source, loaded: spine.TransformConstraint, fields: Json, at: Place) -> None:
    driven = {name for read in loaded.properties.values() for name in read.to}
    for name, key in MIX_OF.items():
        if name not in driven and fields.pop(key, 0):
            source.drop(f'"{key}"', f'the constraint does not drive "{name}", so it is never read', at / key)


def _events(source: Source) -> Json:
    events = {}
    for name, stated in (source.data.get("events") or {}).items():
        at = source.root / "events" / name
        events[name] = fields = source.copied(stated, spine.Event, spec.Event, at)
        for key in () if fields.get("audio") else ("volume", "balance"):
            if fields.pop(key, None) is not None:
                source.drop(f'"{key}"', "the event has no audio", at / key)
    return events


def _invariants(source: Source) -> Json:
    invariants: Json = msgspec.to_builtins(source.meta.invariants) if source.meta else {}
    waive = invariants.pop("waive", [])
    excused = {(short_code(each["code"]), each["target"]) for each in waive}
    for each in invariants.get("consumerDrivenMix", ()):
        excused.add(("A47" if each["type"] == "ik" else "A48", each["constraint"]))
    needed = [each for each in needed_waivers(source.export) if (each.code, each.target) not in excused]
    _report_waivers(source, needed)
    waive += msgspec.to_builtins(needed)
    return invariants | ({"waive": waive} if waive else {})


def _report_waivers(source: Source, waivers: list[Waiver]) -> None:
    """One note for each rule, with the first target's reason."""
    for code, group in groupby(waivers, key=lambda waiver: waiver.code):
        alike = list(group)
        targets = [waiver.target for waiver in alike]
        message = f"{code} is waived for {listed(targets)}, {alike[0].why}"
        fix = "nothing if it is meant; otherwise correct it, and remove the entry from invariants.waive"
        source.add(IMPORT_WAIVED.note(message, Place(source.root.file), found=targets, fix=fix))
