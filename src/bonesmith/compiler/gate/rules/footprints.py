"""Regions that share texels. The default profile leaves this out, and never pays for its imports."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from bonesmith.base.findings import Finding
from bonesmith.compiler.gate.codes import A49_PACKED_FOOTPRINTS_DO_NOT_OVERLAP
from bonesmith.compiler.gate.subject import Subject
from bonesmith.engine.model import Attachment, Model, Picture
from bonesmith.formats.spine.atlas import Region

if TYPE_CHECKING:
    from shapely import Geometry

# Square texels. Outlines that only touch overlap by the rounding of their UVs.
_TOUCHING = 0.5
Box = tuple[int, int, int, int]


def do_not_overlap(subject: Subject) -> Iterator[Finding]:
    # A packer stores identical images once, under all of their names.
    pages: defaultdict[int, dict[Box, list[Region]]] = defaultdict(dict)
    for region in subject.atlas.regions:
        width, height = region.packed_size
        if width > 0 and height > 0:
            box = region.x, region.y, region.x + width, region.y + height
            pages[region.page].setdefault(box, []).append(region)
    if shared := [boxes for boxes in pages.values() if len(boxes) > 1]:
        model = subject.poser.model
        users: defaultdict[str, list[tuple[Attachment, Picture]]] = defaultdict(list)
        for each in model.attachments:
            for picture in model.pictures[each.first_picture : each.first_picture + each.picture_count]:
                users[picture.region].append((each, picture))
        for boxes in shared:
            yield from _overlaps(subject, boxes, users)


def _overlaps(
    subject: Subject, boxes: dict[Box, list[Region]], users: dict[str, list[tuple[Attachment, Picture]]]
) -> Iterator[Finding]:
    import shapely

    model, regions, shapes = subject.poser.model, [], []
    for box, aliases in boxes.items():
        # Nothing samples a region that this skeleton does not use, and its outline is unknown.
        if shown := [user for region in aliases for user in users.get(region.name, ())]:
            regions.append(aliases[0])
            shapes.append(shapely.union_all([_sampled(model, *user) for user in shown]) & shapely.box(*box))
    tree = shapely.STRtree(shapes)
    for index, (region, shape) in enumerate(zip(regions, shapes, strict=True)):
        for other in sorted(tree.query(shape)):
            if other < index and (area := (shape & shapes[other]).area) > _TOUCHING:
                yield A49_PACKED_FOOTPRINTS_DO_NOT_OVERLAP.fail(
                    f'region "{region.name}" shares {area:.0f} texels with "{regions[other].name}" '
                    f'on page "{subject.atlas.pages[region.page].name}", so each shows some of the other',
                    subject.atlas_line(region.line),
                    found=round(area),
                    required=0,
                    fix='correct its "bounds", or pack the atlas again',
                )
                break


def _sampled(model: Model, attachment: Attachment, picture: Picture) -> "Geometry":
    """The triangles that an attachment draws from, in page pixels."""
    import numpy as np
    import shapely

    from bonesmith.engine.arrays import mesh_triangles

    page = model.pages[picture.page]
    uvs = np.asarray(model.uvs[picture.first_uv : picture.first_uv + 2 * attachment.vertex_count], float)
    corners = mesh_triangles(model, attachment)
    triangles = np.atleast_1d(shapely.polygons((uvs.reshape(-1, 2) * (page.width, page.height))[corners]))
    return shapely.union_all(triangles[shapely.is_valid(triangles)])
