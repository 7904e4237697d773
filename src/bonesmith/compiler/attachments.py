"""The attachments of the rig's skins: one function for each type."""

from msgspec import UNSET
from msgspec.structs import replace

from bonesmith.base.findings import Place
from bonesmith.base.images import ImageInfo
from bonesmith.compiler.art import Art, Picture, region_name
from bonesmith.compiler.codes import CE_IMAGE_MISSING, CE_LINK, CE_MESH_GEOMETRY, CE_REGION_SIZE, CE_SEQUENCE
from bonesmith.compiler.context import Context, Json, Site, declared
from bonesmith.compiler.generators import Built, generate
from bonesmith.compiler.generators_request import Request, canvas_of
from bonesmith.compiler.meshes import GEOMETRY_KEYS, authored_geometry
from bonesmith.compiler.polygons import compile_polygon
from bonesmith.formats.spec.attachments import (
    LINK_KEYS,
    Attachment,
    Drawn,
    LinkedMesh,
    Mesh,
    PointAttachment,
    Polygon,
    Region,
    Sequence,
)


def compile_attachment(context: Context, art: Art, attachment: Attachment, site: Site) -> Json | None:
    """None if a fault leaves nothing that the gate could judge."""
    if not context.report.is_readable(site.at):
        art.lost(site.placeholder)
        return None
    context.trace(site.output, site.at)
    fields = _fields(context, art, attachment, site)
    if fields is None:
        return None
    if attachment.name:
        fields["name"] = attachment.name
    long_form = Place() / "skins" / site.skin / "attachments" / site.slot / site.placeholder
    if f"{long_form.pointer}/type" not in context.specs.rig.implied:
        fields["type"] = attachment.__struct_config__.tag
    return fields


def _fields(context: Context, art: Art, attachment: Attachment, site: Site) -> Json | None:
    if isinstance(attachment, Region):
        return _region(context, art, attachment, site)
    if isinstance(attachment, Polygon):
        return compile_polygon(context, attachment, site)
    if isinstance(attachment, PointAttachment):
        return declared(attachment)
    if isinstance(attachment, LinkedMesh) or attachment.source is not UNSET:
        return _link(context, art, attachment, site)
    if strays := [key for key in LINK_KEYS if getattr(attachment, key) is not UNSET]:
        if context.report.is_omitted(site.at, "source"):
            message, fix = f'{site.user} has "{strays[0]}" but no "source"', 'add "source", or remove it'
            context.report.add(CE_LINK.fail(message, site.at / strays[0], fix=fix))
        art.lost(site.placeholder)
        return None
    return _mesh(context, art, attachment, site)


def _link(context: Context, art: Art, link: LinkedMesh | Mesh, site: Site) -> Json | None:
    fields, stated = _picture(context, art, link, site), declared(link)
    if own := [key for key in stated if key in (*GEOMETRY_KEYS, "generator")]:
        message = f'{site.user} has both a "source" and its own {", ".join(own)}, which runtimes would ignore'
        context.report.add(CE_LINK.fail(message, site.at / own[0], fix="keep one or the other"))
        return None
    return fields | {key: stated[key] for key in ("color", "source", *LINK_KEYS) if key in stated}


def record_generated(context: Context, built: Built, site: Site, source: Place) -> None:
    record = replace(built.record, skin=site.skin, slot=site.slot, placeholder=site.placeholder)
    context.meta.meshes.append(record)
    for key in built.fields:
        context.trace(site.output / key, source, "whole")


def _region(context: Context, art: Art, region: Region, site: Site) -> Json | None:
    has_size = region.width is not UNSET and region.height is not UNSET
    if region.image is UNSET and region.sequence is UNSET and not has_size:
        if context.report.is_omitted(site.at, "image", "sequence", "width", "height"):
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
        geometry = authored_geometry(context, mesh, site)
        return None if geometry is None else fields | geometry
    if authored := [key for key in declared(mesh) if key in GEOMETRY_KEYS]:
        message = f"{site.user} has both a generator and its own {', '.join(authored)}"
        context.report.add(CE_MESH_GEOMETRY.fail(message, site.at / authored[0], fix="keep one or the other"))
    canvas, anchor = canvas_of(context, art, mesh, fields, site), context.slot_bones.get(site.slot)
    request = Request(mesh.generator, canvas, anchor, site.user, site.at / "generator")
    built = generate(context, request)
    if built is None:
        return None
    record_generated(context, built, site, request.at)
    fields.setdefault("width", built.size[0])
    fields.setdefault("height", built.size[1])
    return fields | built.fields


def _picture(context: Context, art: Art, drawn: Drawn, site: Site) -> Json:
    """The `path`, `width` and `height` that join an attachment to its region."""
    at, name = site.at, drawn.name or site.placeholder
    named_at = at / "path" if drawn.path else at / "image" if drawn.image else at
    if drawn.sequence:
        picture = _frames(context, art, drawn, drawn.sequence, site)
    elif drawn.image:
        region = drawn.path or region_name(drawn.image)
        picture = art.rig_image(drawn.image, region, site.user, at / "image", named_at)
    elif context.report.is_omitted(at, "image", "path", "name", "sequence"):
        picture = art.borrow(drawn.path or name, site.user, named_at)
    else:
        picture = art.lost(name)
    fields: Json = {"path": picture.region} if drawn.path or picture.region != name else {}
    if fields and not drawn.path:
        context.trace(site.output / "path", named_at)
    if drawn.sequence:
        fields["sequence"] = declared(drawn.sequence)
    for key in ("width", "height"):
        if (size := getattr(drawn, key)) is not UNSET:
            fields[key] = size
        elif picture.info:
            fields[key] = getattr(picture.info, key)
    return fields


def _frames(context: Context, art: Art, drawn: Drawn, sequence: Sequence, site: Site) -> Picture:
    """Adds the image of every frame. The result has the name that they share, and the setup frame's size."""
    report, at, stem = context.report, site.at / "sequence", drawn.path or drawn.name or site.placeholder
    if other := next((key for key in ("image", "generator") if getattr(drawn, key, UNSET)), None):
        message, fix = f'{site.user} has both "sequence" and "{other}"', f'remove "{other}"'
        report.add(CE_SEQUENCE.fail(message, site.at / other, fix=f'{fix}; frames are "path" plus a number'))
        return art.lost(stem)
    if not (report.is_sound(at) and report.is_omitted(site.at, "path", "name")):
        return art.lost(stem)
    start = 1 if sequence.start is UNSET else sequence.start
    infos: list[ImageInfo] = []
    for number in range(start, start + sequence.count):
        region = stem + str(number).zfill(sequence.digits or 0)
        image = art.image_named(region)
        if image is None and infos:
            message = f'{site.user} has {sequence.count} frames, and there is no image "{region}.png"'
            fix = f'add the file, or write "count": {len(infos)}'
            report.add(CE_IMAGE_MISSING.fail(message, at / "count", found=sequence.count, fix=fix))
            return art.lost(stem)
        info = art.rig_image(image or f"{region}.png", region, site.user, at, at).info
        if info is None:
            return art.lost(stem)
        infos.append(info)
    if len({(info.width, info.height) for info in infos}) > 1 and not (drawn.width and drawn.height):
        message = (
            f"the frames of {site.user} differ in size, so they are stretched to that of the setup frame"
        )
        report.add(CE_SEQUENCE.warn(message, at, fix='pad them to one size, or give "width" and "height"'))
    return Picture(stem, infos[min(sequence.setup or 0, len(infos) - 1)])
