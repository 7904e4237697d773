"""The skins: which attachments fill which slots, and which bones and constraints each turns on."""

from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.compiler.addresses import resolve_links
from bonesmith.compiler.art import Art
from bonesmith.compiler.attachments import compile_attachment
from bonesmith.compiler.codes import CE_UNSAFE_NAME
from bonesmith.compiler.context import OUTPUT, Context, Json, Site, ordered
from bonesmith.compiler.header import stage_box
from bonesmith.compiler.parts import compile_parts
from bonesmith.compiler.slots import fill_slot, lose_fill, resolve_emitted
from bonesmith.formats.spec.rig import Skin
from bonesmith.formats.spec.skins import MEMBER_KEYS
from bonesmith.formats.spine.document import DEFAULT_SKIN

_FIELD_ORDER = (
    *("type", "name", "path", "width", "height", "color", "sequence"),
    *("x", "y", "rotation", "scaleX", "scaleY", "source", "slot", "skin", "timelines"),
    *("end", "convex", "inverse", "closed", "constantSpeed", "lengths", "vertexCount"),
    *("uvs", "triangles", "vertices", "hull", "edges"),
)
# Every JavaScript object answers to these, so a skin that lacks such an attachment seems to have it.
_INHERITED_KEYS = {
    *("constructor", "toString", "toLocaleString", "valueOf", "hasOwnProperty", "isPrototypeOf"),
    *("propertyIsEnumerable", "__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__"),
}


def compile_attachments(context: Context, art: Art, header: Json) -> list[Site]:
    """Fills `context.attachments`, and returns those that the rig states.

    The default skin is always there. The manifest's parts and the stage's box go into it.
    """
    home, skins = context.rig_at / "skins", context.rig.skins
    if context.report.is_faulty(home) or not (skins or context.report.is_omitted(context.rig_at)):
        lose_fill(context)
    order = list(skins) if DEFAULT_SKIN in skins else [DEFAULT_SKIN, *skins]
    sites = []
    for index, name in enumerate(order):
        context.skins.declare(name, home / name, is_key=True)
        if name in skins:
            sites += _skin(context, art, name, home / name, OUTPUT / "skins" / index)
    output = OUTPUT / "skins" / order.index(DEFAULT_SKIN) / "attachments"
    for slot, parts in compile_parts(context, art, output).items():
        context.attachments |= {(DEFAULT_SKIN, slot, name): fields for name, fields in parts.items()}
    stage_box(context, header, output)
    art.settle()
    resolve_links(context, [site for site in sites if "source" in (context.attachments[site.address] or ())])
    _size_meshes(context, art)
    return sites


def compile_skins(context: Context, sites: list[Site]) -> list[Json]:
    """The emitted skins. They refer to slots and constraints, so those must be compiled first."""
    for site in sites:
        fields = context.attachments[site.address] or {}
        if "end" in fields and not resolve_emitted(context, fields["end"], site.user, site.at / "end"):
            del fields["end"]
    emitted: dict[str, Json] = {}
    for name, at in context.skins.places.items():
        skin = context.rig.skins.get(name, Skin())
        emitted[name] = {"name": name} | _members(context, skin, f'skin "{name}"', at) | {"attachments": {}}
    for (name, slot, placeholder), attachment in context.attachments.items():
        if attachment is not None and slot in context.slots:
            emitted[name]["attachments"].setdefault(slot, {})[placeholder] = ordered(attachment, _FIELD_ORDER)
    return list(emitted.values())


def _skin(context: Context, art: Art, skin: str, at: Place, output: Place) -> list[Site]:
    report, sites = context.report, []
    is_short = f"{at.pointer}/attachments" in context.specs.rig.implied
    context.trace(output, at, "whole" if is_short else "same")
    table = context.rig.skins[skin].attachments
    if report.is_faulty(at) or not (is_short or table or report.is_omitted(at, "attachments")):
        lose_fill(context)
    at, output = at if is_short else at / "attachments", output / "attachments"
    context.trace(output, at)
    for slot, attachments in table.items():
        is_readable = not report.is_faulty(at / slot)
        is_known = context.slots.resolve(slot, f'skin "{skin}"', at / slot, is_key=True)
        if not is_known:
            lose_fill(context)
        elif not is_readable:
            fill_slot(context, slot).admit_unknown()
        for placeholder, attachment in attachments.items():
            site = Site(skin, slot, placeholder, at / slot / placeholder, output / slot / placeholder)
            if is_known and placeholder not in (names := fill_slot(context, slot)):
                names.declare(placeholder, site.at, is_key=True)
                _check_placeholder(context, site)
            fields = compile_attachment(context, art, attachment, site)
            context.attachments[site.address] = fields if is_known else None
            sites.append(site)
    return sites


def _members(context: Context, skin: Skin, user: str, at: Place) -> Json:
    fields: Json = {"color": skin.color} if skin.color else {}
    for key in MEMBER_KEYS:
        if (names := getattr(skin, key)) is UNSET:
            continue
        table = context.bones if key == "bones" else context.constraints[key]
        known = [name for index, name in enumerate(names) if table.resolve(name, user, at / key / index)]
        fields[key] = [name for name in known if key == "bones" or (key, name) in context.emitted_constraints]
    return fields


def _size_meshes(context: Context, art: Art) -> None:
    """The editor needs a mesh's size, also when another attachment supplies its region."""
    regions = {region.name: region for region in art.regions}
    for (_, _, placeholder), fields in context.attachments.items():
        if fields is None or fields.get("type") not in ("mesh", "linkedmesh"):
            continue
        if region := regions.get(fields.get("path") or fields.get("name") or placeholder):
            fields.setdefault("width", region.original_width)
            fields.setdefault("height", region.original_height)


def _check_placeholder(context: Context, site: Site) -> None:
    if site.placeholder in _INHERITED_KEYS and set(context.rig.skins) - {DEFAULT_SKIN}:
        message = f"{site.user} has a name that JavaScript runtimes would find in every skin, and fail on"
        context.report.add(
            CE_UNSAFE_NAME.warn(message, site.at, found=site.placeholder, fix="choose another name")
        )
