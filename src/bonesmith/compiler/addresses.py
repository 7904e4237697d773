"""References to an attachment by skin, slot and placeholder, such as a linked mesh's to its source."""

from bonesmith.base.findings import Place
from bonesmith.base.names import listed
from bonesmith.compiler.codes import CE_LINK, CE_UNKNOWN_NAME
from bonesmith.compiler.context import Context, Json, Site
from bonesmith.compiler.slots import resolve_attachment
from bonesmith.formats.spine.attachments import Address
from bonesmith.formats.spine.document import DEFAULT_SKIN


def resolve_address(context: Context, address: Address, user: str, at: Place, key: str) -> Json | None:
    """The attachment's emitted fields; None if it is not there, or a fault leaves it out.

    The object at `at` names it with "skin", "slot" and `key`.
    """
    (skin, slot, name), report = address, context.report
    has_skin = context.skins.resolve(skin, user, at / "skin")
    has_slot = context.slots.resolve(slot, user, at / "slot")
    if not (has_skin and has_slot and report.is_omitted(at, "skin", "slot")):
        return None
    if not resolve_attachment(context, slot, name, user, at / key):
        return None
    is_skin_whole = context.are_slots_certain and report.is_sound(context.rig_at / "skins" / skin)
    if address not in context.attachments and is_skin_whole:
        holders = [each for each in context.skins.places if (each, slot, name) in context.attachments]
        message = f'{user} names attachment "{name}" of slot "{slot}", which skin "{skin}" does not have'
        fix = f'set "skin" to one that has it: {listed(holders)}' if holders else "add it to the skin"
        report.add(CE_UNKNOWN_NAME.fail(message, at / key, found=name, fix=fix))
    return context.attachments.get(address)


def source_of(address: Address, link: Json) -> Address:
    return link.get("skin", DEFAULT_SKIN), link.get("slot", address[1]), link["source"]


def geometry_at(context: Context, address: Address) -> Json:
    """The emitted attachment there, or the mesh at the end of its links."""
    fields = context.attachments[address] or {}
    while "source" in fields:
        address = source_of(address, fields)
        fields = context.attachments[address] or {}
    return fields


def resolve_links(context: Context, links: list[Site]) -> None:
    """Leaves out each linked mesh that does not lead to geometry. `links` are in the skeleton's order."""
    waiting = {site.address for site in links}
    for site in links:
        address = source_of(site.address, context.attachments[site.address] or {})
        source = resolve_address(context, address, site.user, site.at, "source")
        trouble = fix = ""
        if source is not None and source.get("type") not in ("mesh", "linkedmesh"):
            trouble, fix = f"is a {source.get('type', 'region')}, not a mesh", "name a mesh"
        elif address == site.address and source is not None:
            trouble, fix = "is itself", 'name the mesh\'s "skin" or "slot", if it has the same placeholder'
        elif address in waiting and source is not None:
            # Runtimes copy geometry in one pass, in this order.
            trouble, fix = "is a link that has no geometry yet", "name the mesh that holds the vertices"
        if trouble:
            message = f'{site.user} links to "{address[2]}", which {trouble}'
            context.report.add(CE_LINK.fail(message, site.at / "source", found=address[2], fix=fix))
        if trouble or source is None:
            context.attachments[site.address] = None
        waiting.remove(site.address)
