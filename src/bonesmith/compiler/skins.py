"""The skins: which attachments fill which slots."""

from bonesmith.base.findings import Place
from bonesmith.compiler.art import Art
from bonesmith.compiler.attachments import Site, compile_attachment
from bonesmith.compiler.codes import CE_UNSAFE_NAME
from bonesmith.compiler.context import OUTPUT, Context, Json
from bonesmith.compiler.parts import compile_parts
from bonesmith.compiler.slots import fill_slot, lose_fill
from bonesmith.formats.spine.document import DEFAULT_SKIN

# Every JavaScript object answers to these, so a skin that lacks such an attachment seems to have it.
_INHERITED_KEYS = {
    *("constructor", "toString", "toLocaleString", "valueOf", "hasOwnProperty", "isPrototypeOf"),
    *("propertyIsEnumerable", "__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__"),
}


def compile_skins(context: Context, art: Art) -> list[Json]:
    """The default skin is always there. The manifest's parts go into it."""
    home, skins = context.rig_at / "skins", context.rig.skins
    names = context.names("skin", home)
    if context.report.is_faulty(home) or not (skins or context.report.is_omitted(context.rig_at)):
        lose_fill(context)
    order = list(skins) if DEFAULT_SKIN in skins else [DEFAULT_SKIN, *skins]
    emitted: list[Json] = []
    for index, name in enumerate(order):
        output = OUTPUT / "skins" / index
        if name in skins:
            names.declare(name, home / name, is_key=True)
            context.trace(output, home / name, "whole")
            context.trace(output / "attachments", home / name)
        attachments = _skin(context, art, name, home / name, output / "attachments") if name in skins else {}
        emitted.append({"name": name, "attachments": attachments})
    default = order.index(DEFAULT_SKIN)
    emitted[default]["attachments"] |= compile_parts(context, art, OUTPUT / "skins" / default / "attachments")
    art.settle()
    return emitted


def _skin(context: Context, art: Art, skin: str, at: Place, output: Place) -> Json:
    report, emitted = context.report, {}
    if report.is_faulty(at):
        lose_fill(context)
    for slot, attachments in context.rig.skins[skin].attachments.items():
        is_readable = not report.is_faulty(at / slot)
        is_known = context.slots.resolve(slot, f'skin "{skin}"', at / slot, is_key=True)
        if not is_known:
            lose_fill(context)
        elif not is_readable:
            fill_slot(context, slot).admit_unknown()
        filled = {}
        for placeholder, attachment in attachments.items():
            site = Site(skin, slot, placeholder, at / slot / placeholder, output / slot / placeholder)
            if is_known and placeholder not in (table := fill_slot(context, slot)):
                table.declare(placeholder, site.at, is_key=True)
                _check_placeholder(context, site)
            if (fields := compile_attachment(context, art, attachment, site)) is not None:
                filled[placeholder] = fields
        if is_known and filled:
            emitted[slot] = filled
    return emitted


def _check_placeholder(context: Context, site: Site) -> None:
    if site.placeholder in _INHERITED_KEYS and set(context.rig.skins) - {DEFAULT_SKIN}:
        message = f"{site.user} has a name that JavaScript runtimes would find in every skin, and fail on"
        context.report.add(
            CE_UNSAFE_NAME.fail(message, site.at, found=site.placeholder, fix="choose another name")
        )
