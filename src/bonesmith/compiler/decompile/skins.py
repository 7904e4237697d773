"""The skins of a rig spec, from an export's."""

from msgspec import Struct

from bonesmith.compiler.art import region_name
from bonesmith.compiler.context import Json
from bonesmith.compiler.decompile.images import Images, region_path
from bonesmith.compiler.decompile.source import Source
from bonesmith.formats.spec import attachments as spec
from bonesmith.formats.spec.attachments import LINK_KEYS
from bonesmith.formats.spec.rig import Skin
from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.attachments import Entry, influences

_TYPES: dict[str, type[Struct]] = {
    "region": spec.Region,
    "mesh": spec.Mesh,
    "linkedmesh": spec.LinkedMesh,
    "boundingbox": spec.BoundingBox,
    "clipping": spec.Clipping,
    "path": spec.PathAttachment,
    "point": spec.PointAttachment,
}
# A skin in the short form cannot have a slot with one of these names.
_SKIN_KEYS = set(Skin.__struct_encode_fields__) - {"note", "$schema"}
_BULKY_KEYS = ("uvs", "triangles", "edges", "vertices", "weights")


def decompile_skins(source: Source, images: Images) -> Json:
    borrowers = _borrowers(source, images)
    skins = {}
    for index, stated in enumerate(source.data.get("skins") or ()):
        at, name = source.root / "skins" / index, stated["name"]
        members = source.copied(stated, spine.Skin, Skin, at, but=("name", "attachments"))
        slots: Json = {}
        for slot, named in (stated.get("attachments") or {}).items():
            for placeholder, fields in named.items():
                entry = source.entries[name, slot, placeholder]
                attachment = _attachment(source, entry, fields, images, borrows=entry.address in borrowers)
                slots.setdefault(slot, {})[placeholder] = attachment
        members = {key: value for key, value in members.items() if value or source.is_ours}
        skins[name] = members | {"attachments": slots} if members or _SKIN_KEYS & slots.keys() else slots
    return skins


def _attachment(source: Source, entry: Entry, stated: Json, images: Images, *, borrows: bool) -> Json:
    loaded = entry.attachment
    # Runtimes tell a link from a mesh by its `source` alone.
    kind = "mesh" if loaded.is_mesh and not loaded.is_linked else loaded.type
    shape = spec.LinkedMesh if loaded.is_linked else _TYPES[kind]
    if kind == "mesh" and not loaded.is_linked:
        for key in (key for key in LINK_KEYS if key in stated):
            source.drop(f'"{key}"', 'only a mesh with a "source" reads it', entry.place / key)
        stated = {key: value for key, value in stated.items() if key not in (*LINK_KEYS, "source")}
    fields = source.copied(stated, spine.Attachment, shape, entry.place, but=("type",))
    if "sequence" in fields:
        at = entry.place / "sequence"
        fields["sequence"] = source.copied(stated["sequence"], spine.Sequence, spec.Sequence, at)
    if not source.is_ours and fields.get("name") == entry.placeholder:
        del fields["name"]
    if fields.get("hull", 0) > loaded.coordinates // 2:
        del fields["hull"]
        source.drop('"hull"', "it is only for the editor, and counts too many vertices", entry.place / "hull")
    if loaded.is_weighted:
        fields["weights"] = _weights(source, fields.pop("vertices"))
    head = {"type": kind} if kind != "region" or (source.is_ours and "type" in stated) else {}
    head |= {"name": fields.pop("name")} if "name" in fields else {}
    if loaded.is_drawn and not borrows:
        head |= _picture(source, entry, fields, images)
    bulk = {key: fields.pop(key) for key in _BULKY_KEYS if key in fields}
    return head | fields | bulk


def _picture(source: Source, entry: Entry, fields: Json, images: Images) -> Json:
    """Its `image` and `path`. Takes out of `fields` whatever the compiler will find from those."""
    is_stated = fields.pop("path", None) is not None
    is_redundant = source.is_ours and is_stated and region_path(entry) == entry.name
    if entry.attachment.sequence is not None:
        path = images.sequences[region_path(entry)]
        return {"path": path} if path != entry.name or is_redundant else {}
    image = images.plain[region_path(entry)]
    if (fields.get("width"), fields.get("height")) == (image.width, image.height):
        del fields["width"], fields["height"]
    is_implied = region_name(image.file) == image.region and not is_redundant
    return {"image": image.file} | ({} if is_implied else {"path": image.region})


def _borrowers(source: Source, images: Images) -> set[tuple[str, str, str]]:
    """The attachments of our own build that had no `image`, where one would add a field to the skeleton."""
    if not source.is_ours:
        return set()
    borrowers, supplied = {}, set()
    for entry in source.entries.values():
        loaded = entry.attachment
        image = images.plain.get(region_path(entry)) if loaded.is_drawn and not loaded.sequence else None
        if image is None or image.region != region_path(entry):
            continue
        needs_path = loaded.path is None and region_name(image.file) != image.region
        if needs_path or loaded.width is None or loaded.height is None:
            borrowers[entry.address] = image.region
        else:
            supplied.add(image.region)
    return {address for address, region in borrowers.items() if region in supplied}


def _weights(source: Source, run: list[float]) -> list[list[Json]]:
    bones = source.document.bones
    return [
        [{"bone": bones[bone].name, "x": x, "y": y, "weight": weight} for bone, x, y, weight in vertex]
        for vertex in influences(run)
    ]
