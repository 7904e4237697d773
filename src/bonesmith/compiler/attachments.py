"""The attachments of the rig's skins: one function for each type."""

from collections.abc import Callable
from typing import Any

from msgspec import UNSET, Struct
from msgspec.structs import replace

from bonesmith.base.findings import Place
from bonesmith.compiler.art import Art, region_name
from bonesmith.compiler.codes import CE_MESH_GEOMETRY, CE_REGION_SIZE
from bonesmith.compiler.context import Context, Json, declared
from bonesmith.compiler.generators import Built, Request, generate
from bonesmith.compiler.meshes import GEOMETRY_KEYS, authored_geometry
from bonesmith.formats.spec.attachments import Attachment, Drawn, Mesh, Region


class Site(Struct, frozen=True):
    """Where an attachment goes: `at` in a spec, and `output` in the skeleton."""

    skin: str
    slot: str
    placeholder: str
    at: Place
    output: Place

    @property
    def user(self) -> str:
        return f'attachment "{self.placeholder}" of slot "{self.slot}"'


def compile_attachment(context: Context, art: Art, attachment: Attachment, site: Site) -> Json | None:
    """None if a fault leaves nothing that the gate could judge."""
    if not context.report.is_readable(site.at):
        art.lost(site.placeholder)
        return None
    context.trace(site.output, site.at)
    fields = _COMPILERS[type(attachment)](context, art, attachment, site)
    if (
        fields is None
        or f"{(Place() / 'skins' / site.skin / 'attachments' / site.slot / site.placeholder).pointer}/type"
        in context.specs.rig.implied
    ):
        return fields
    return {"type": attachment.__struct_config__.tag} | fields


def record_generated(context: Context, built: Built, site: Site, source: Place) -> None:
    record = replace(built.record, skin=site.skin, slot=site.slot, placeholder=site.placeholder)
    context.meta.meshes.append(record)
    for key in built.fields:
        context.trace(site.output / key, source, "whole")


def _region(context: Context, art: Art, region: Region, site: Site) -> Json | None:
    has_size = region.width is not UNSET and region.height is not UNSET
    if region.image is UNSET and not has_size:
        if context.report.is_omitted(site.at, "image", "width", "height"):
            fix = f'add "image": "{site.placeholder}.png", which is measured; or give "width" and "height"'
            message = f"{site.user} is a region with no image and no size"
            context.report.add(CE_REGION_SIZE.fail(message, site.at, required="width and height", fix=fix))
        art.lost(site.placeholder)
        return None
    picture = _picture(context, art, region, site)
    placing = declared(region, "image", "path", "width", "height")
    return picture | placing if "width" in picture and "height" in picture else None


def _mesh(context: Context, art: Art, mesh: Mesh, site: Site) -> Json | None:
    fields = _picture(context, art, mesh, site) | ({"color": mesh.color} if mesh.color else {})
    if mesh.generator is UNSET:
        if mesh.weights is not UNSET:
            context.trace(site.output / "vertices", site.at / "weights", "whole")
        geometry = authored_geometry(context, mesh, site.user, site.at)
        return None if geometry is None else fields | geometry
    if authored := [key for key in declared(mesh) if key in GEOMETRY_KEYS]:
        message = f"{site.user} has both a generator and its own {', '.join(authored)}"
        context.report.add(CE_MESH_GEOMETRY.fail(message, site.at / authored[0], fix="keep one or the other"))
    request = Request(mesh.generator, context.slot_bones.get(site.slot), site.user, site.at / "generator")
    built = generate(context, request)
    if built is None:
        return None
    record_generated(context, built, site, request.at)
    fields.setdefault("width", mesh.generator.size[0])
    fields.setdefault("height", mesh.generator.size[1])
    return fields | built.fields


def _picture(context: Context, art: Art, drawn: Drawn, site: Site) -> Json:
    """The `path`, `width` and `height` that join an attachment to its region."""
    at = site.at
    named_at = at / "path" if drawn.path else at / "image" if drawn.image else at
    if drawn.image:
        region = drawn.path or region_name(drawn.image)
        picture = art.rig_image(drawn.image, region, site.user, at / "image", named_at)
    elif context.report.is_omitted(at, "image", "path"):
        picture = art.borrow(drawn.path or site.placeholder, site.user, named_at)
    else:
        picture = art.lost(site.placeholder)
    fields: Json = {"path": picture.region} if drawn.path or picture.region != site.placeholder else {}
    if fields and not drawn.path:
        context.trace(site.output / "path", named_at)
    for key in ("width", "height"):
        if (size := getattr(drawn, key)) is not UNSET:
            fields[key] = size
        elif picture.info:
            fields[key] = getattr(picture.info, key)
    return fields


_COMPILERS: dict[type, Callable[[Context, Art, Any, Site], Json | None]] = {Region: _region, Mesh: _mesh}
