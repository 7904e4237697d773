"""Freezes attachments: every type becomes vertices, and the drawn ones get pictures."""

import math
from array import array
from itertools import chain

import msgspec

from bonesmith.base import limits
from bonesmith.engine.freeze.index import Index
from bonesmith.engine.layout import RADIANS, Kind
from bonesmith.engine.model import Attachment, Model, Picture
from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.atlas import Atlas, Region
from bonesmith.formats.spine.attachments import Entry, deform_length, geometry_of, influences

_KINDS = {
    "region": Kind.REGION,
    "mesh": Kind.MESH,
    "linkedmesh": Kind.MESH,
    "clipping": Kind.CLIP,
    "path": Kind.PATH,
    "boundingbox": Kind.BOX,
    "point": Kind.POINT,
}
_QUAD = (0, 1, 2, 2, 3, 0)


def freeze_attachments(index: Index, atlas: Atlas) -> None:
    model, regions = index.model, atlas.by_name()
    owners = [geometry_of(entry, index.entries) or entry for entry in index.entries.values()]
    shapes = {
        id(entry): _shape(entry, index) for entry in index.entries.values() if not entry.attachment.is_linked
    }
    for number, (entry, owner) in enumerate(zip(index.entries.values(), owners, strict=True)):
        stated = entry.attachment
        follows = index.attachments[entry.source] if stated.is_linked and stated.timelines else number
        row = msgspec.structs.replace(
            shapes[id(owner)], name=entry.name, slot=index.slots[entry.slot], follows=follows
        )
        if stated.is_drawn:
            shown = [regions[name] for name in entry.region_names()]
            limits.MODEL_NUMBERS.check(
                len(model.uvs) + 2 * row.vertex_count * len(shown),
                entry.place,
                "use fewer frames or vertices",
            )
            row.color = spine.colour(stated.color)
            row.first_picture, row.picture_count = len(model.pictures), len(shown)
            row.setup_picture = min(stated.sequence.setup, len(shown) - 1) if stated.sequence else 0
            model.pictures += [_picture(row, owner.attachment, region, model) for region in shown]
        model.attachments.append(row)
    _make_room(index)


def _shape(entry: Entry, index: Index) -> Attachment:
    """What a linked mesh shares with its source: everything but the name, slot and pictures."""
    model, stated = index.model, entry.attachment
    row = Attachment("", _KINDS[stated.type], -1, stated.coordinates // 2, len(model.points) // 2)
    if stated.type == "region":
        row.vertex_count = 4
    elif stated.type == "point":
        row.vertex_count = 2
        angle = stated.rotation * RADIANS
        model.points.extend((stated.x, stated.y, stated.x + math.cos(angle), stated.y + math.sin(angle)))
    else:
        _vertices(row, stated, model)
    if stated.is_drawn:
        corners = _QUAD if stated.type == "region" else stated.triangles or ()
        row.first_corner, row.corner_count = len(model.triangles), len(corners)
        model.triangles.extend(corners)
    elif stated.type == "path":
        row.closed, row.constant_speed = stated.closed, stated.constant_speed
        row.first_length = len(model.lengths)
        model.lengths.extend(stated.lengths or ())
    elif stated.type == "clipping":
        row.end_slot = index.slots.get(stated.end or "", -1)
        row.convex, row.inverse = stated.convex, stated.inverse
    return row


def _vertices(row: Attachment, stated: spine.Attachment, model: Model) -> None:
    row.deform_length = deform_length(stated)
    if not stated.is_weighted:
        model.points.fromlist(array("f", stated.vertices or ()).tolist())  # As runtimes hold them.
        return
    row.first_span = len(model.spans)
    for vertex in influences(stated.vertices or []):
        model.spans.append(len(model.influences) // 4)
        model.influences.extend(chain.from_iterable(vertex))
    model.spans.append(len(model.influences) // 4)


def _picture(row: Attachment, stated: spine.Attachment, region: Region, model: Model) -> Picture:
    picture = Picture(region.name, region.page, len(model.uvs), row.first_point)
    width, height = region.original_width or 1, region.original_height or 1
    left, top = region.offset_x, region.original_height - region.offset_y - region.height
    if row.kind == Kind.REGION:
        # The quad covers only what is left after trimming.
        xs, ys = [0.0, 0, region.width, region.width], [region.height, 0.0, 0, region.height]
        picture.first_point = len(model.points) // 2
        for x, y in zip(xs, ys, strict=True):
            model.points.extend(_corner(stated, (left + x) / width - 0.5, 0.5 - (top + y) / height))
    else:
        uvs = stated.uvs or []
        xs, ys = [u * width - left for u in uvs[::2]], [v * height - top for v in uvs[1::2]]
    page = model.pages[region.page]
    xs, ys = _turned(xs, ys, region)
    # With no declared size, UVs are left in pixels for the painter to divide by the image's.
    us = [(region.x + x) / (page.width or 1) for x in xs]
    vs = [(region.y + y) / (page.height or 1) for y in ys]
    model.uvs.extend(chain.from_iterable(zip(us, vs, strict=True)))
    return picture


def _corner(stated: spine.Attachment, right: float, up: float) -> tuple[float, float]:
    """A point of a region in its bone's space, given as fractions of the image from its centre."""
    x, y = right * (stated.width or 0) * stated.scale_x, up * (stated.height or 0) * stated.scale_y
    cos, sin = math.cos(stated.rotation * RADIANS), math.sin(stated.rotation * RADIANS)
    return stated.x + x * cos - y * sin, stated.y + x * sin + y * cos


def _turned(xs: list[float], ys: list[float], region: Region) -> tuple[list[float], list[float]]:
    """Pixels of the upright trimmed image as pixels of its packed rectangle, both with y down."""
    if region.degrees == 90:
        return ys, [region.width - x for x in xs]
    if region.degrees == 180:
        return [region.width - x for x in xs], [region.height - y for y in ys]
    if region.degrees == 270:
        return [region.height - y for y in ys], xs
    return xs, ys


def _make_room(index: Index) -> None:
    """Gives each slot a run of a pose's vertices and deform numbers that fits its largest attachment."""
    model = index.model
    vertices, deforms = [0] * len(model.slots), [0] * len(model.slots)
    for attachment in model.attachments:
        vertices[attachment.slot] = max(vertices[attachment.slot], attachment.vertex_count)
        deforms[attachment.slot] = max(deforms[attachment.slot], attachment.deform_length)
    for slot, vertex_count, length in zip(model.slots, vertices, deforms, strict=True):
        slot.first_vertex, slot.first_deform = model.vertex_count, model.deform_length
        model.vertex_count += vertex_count
        model.deform_length += length
    room = max(2 * model.vertex_count, model.deform_length)
    limits.MODEL_NUMBERS.check(room, index.root / "skins", "use fewer vertices")
