"""What must hold of attachments before they can be posed."""

from collections.abc import Iterator

from bonesmith.base import limits
from bonesmith.base.findings import Code, Finding, Place
from bonesmith.base.names import suggest
from bonesmith.formats.spine.atlas import Atlas, Region
from bonesmith.formats.spine.attachments import MOST_DIGITS, Entry, geometry_of, influences, vertex_place
from bonesmith.formats.spine.codes import (
    A00_ROUNDTRIP_PARSE,
    A03_REGION_WIDTH_HEIGHT_FINITE,
    A04_MESH_TRIANGLES_AND_ENCODING,
    A08_REGION_NAMES_MATCH_ATTACHMENTS,
    A20_MESH_WEIGHTS_COHERENT,
    A33_VERTEX_ATTACHMENT_GEOMETRY,
    A46_SEQUENCE_ATTACHMENTS_SHOW_THE_FRAME_THE_FILE_STATES,
)
from bonesmith.formats.spine.soundness.scope import Scope, is_colour, resolves


def check_attachments(scope: Scope, atlas: Atlas) -> Iterator[Finding]:
    regions = atlas.by_name()
    if not regions and any(entry.attachment.is_drawn for entry in scope.entries.values()):
        message = "the atlas has no regions, and the skeleton has attachments that need them"
        fix = "export the atlas again, or choose another with --atlas"
        yield A08_REGION_NAMES_MATCH_ATTACHMENTS.fail(message, Place(atlas.file, line=1), fix=fix)
    for entry in scope.entries.values():
        attachment = entry.attachment
        if attachment.is_drawn:
            yield from is_colour(attachment.color, entry.label, entry.place / "color")
            yield from list(_sequence(entry)) or (_regions(entry, regions) if regions else ())
        if attachment.type == "region":
            yield from _region_size(entry)
        elif attachment.is_linked:
            yield from _link(entry, scope)
        elif attachment.has_vertices:
            for finding in _mesh(entry, scope) if attachment.is_mesh else _outline(entry, scope):
                scope.broken.add(entry.address)
                yield finding


def _sequence(entry: Entry) -> Iterator[Finding]:
    frames, at = entry.attachment.sequence, entry.place / "sequence"
    if frames is None:
        return
    limits.SEQUENCE_FRAMES.check(frames.count, at / "count", "split the sequence")
    in_range = 0 <= frames.setup <= limits.SEQUENCE_FRAMES.most and 0 <= frames.digits <= MOST_DIGITS
    if frames.count < 1 or not in_range:
        required = f"count at least 1, setup the index of a frame, digits from 0 to {MOST_DIGITS}"
        message = f"{entry.label} has a sequence that names no frame"
        yield A46_SEQUENCE_ATTACHMENTS_SHOW_THE_FRAME_THE_FILE_STATES.fail(
            message, at, required=required, fix=f"write {required}"
        )


def _regions(entry: Entry, regions: dict[str, Region]) -> Iterator[Finding]:
    for name in entry.region_names():
        if name not in regions:
            yield A08_REGION_NAMES_MATCH_ATTACHMENTS.fail(
                f'{entry.label} needs region "{name}", which the atlas does not have',
                entry.place if entry.attachment.path is None else entry.place / "path",
                found=name,
                fix=suggest(name, regions, "region"),
            )
            return


def _region_size(entry: Entry) -> Iterator[Finding]:
    for name, size in (("width", entry.attachment.width), ("height", entry.attachment.height)):
        if size is None:
            yield A03_REGION_WIDTH_HEIGHT_FINITE.fail(
                f"{entry.label} has no {name}",
                entry.place / name,
                required="above 0",
                fix=f'set "{name}" to that of its image',
            )


def _link(entry: Entry, scope: Scope) -> Iterator[Finding]:
    if geometry_of(entry, scope.entries) is None:
        skin, slot, source = entry.source
        meshes = scope.meshes.get((skin, slot), [])
        message = (
            f'{entry.label} links to "{source}" in slot "{slot}" of skin "{skin}", which leads to no mesh'
        )
        fix = suggest(source, meshes, "mesh")
        yield A00_ROUNDTRIP_PARSE.fail(message, entry.place / "source", found=source, fix=fix)


def _mesh(entry: Entry, scope: Scope) -> Iterator[Finding]:
    mesh, code = entry.attachment, A04_MESH_TRIANGLES_AND_ENCODING
    if not mesh.uvs or len(mesh.uvs) % 2:
        fix = 'a linked mesh names its "source"' if mesh.type == "linkedmesh" else "give a u, v pair a vertex"
        count = len(mesh.uvs or ())
        yield code.fail(f"{entry.label} has {count} uv numbers", entry.place / "uvs", found=count, fix=fix)
        return
    count, triangles = len(mesh.uvs) // 2, mesh.triangles or []
    if not triangles or len(triangles) % 3:
        yield code.fail(
            f"{entry.label} has {len(triangles)} triangle indices",
            entry.place / "triangles",
            found=len(triangles),
            required="a multiple of 3, above 0",
            fix="give three vertex indices a triangle",
        )
    elif min(triangles) < 0 or max(triangles) >= count:
        index = next(i for i, corner in enumerate(triangles) if not 0 <= corner < count)
        yield code.fail(
            f"{entry.label} has {count} vertices, and triangle {index // 3} uses vertex {triangles[index]}",
            entry.place / "triangles" / index,
            found=triangles[index],
            required=f"0 to {count - 1}",
            fix="count vertices from 0, in the order of the uvs",
        )
    yield from _vertices(entry, scope, code)


def _outline(entry: Entry, scope: Scope) -> Iterator[Finding]:
    outline, code = entry.attachment, A33_VERTEX_ATTACHMENT_GEOMETRY
    count = outline.vertex_count or 0
    if outline.type == "clipping" and outline.end:
        yield from resolves(outline.end, scope.slots, "slot", entry.label, entry.place / "end", code)
    least = 0 if outline.type != "path" else 3 if outline.closed else 6
    if outline.vertex_count is None or count < least or (outline.type == "path" and count % 3):
        required = f"a multiple of 3, at least {least}" if least else "its number of vertices"
        yield code.fail(
            f"{entry.label} has vertexCount {outline.vertex_count}",
            entry.place / "vertexCount",
            found=outline.vertex_count,
            required=required,
            fix=f"write {required}",
        )
        return
    if outline.type == "path":
        curves = count // 3 - (not outline.closed)
        if outline.lengths is None or (not outline.constant_speed and len(outline.lengths) < curves):
            message = f"{entry.label} has {curves} curves and {len(outline.lengths or ())} lengths"
            yield code.fail(
                message, entry.place / "lengths", fix="give the length up to the end of each curve"
            )
    yield from _vertices(entry, scope, code)


def _vertices(entry: Entry, scope: Scope, code: Code) -> Iterator[Finding]:
    attachment, at = entry.attachment, entry.place / "vertices"
    count, run = attachment.coordinates // 2, attachment.vertices or []
    limits.MESH_VERTICES.check(count, at, "split the attachment")
    if attachment.vertices is None:
        yield code.fail(f"{entry.label} has no vertices", at, fix='add "vertices": x, y for each vertex')
        return
    if not attachment.is_weighted:
        return
    try:
        vertices = list(influences(run))
        trouble = "" if len(vertices) == count else f"it holds {len(vertices)} vertices"
    except ValueError as error:
        vertices, trouble = [], str(error)
    if trouble:
        yield code.fail(
            f"{entry.label} has {count} vertices but {len(run)} numbers; read as weighted, {trouble}",
            at,
            found=len(run),
            required=f"{2 * count} numbers, or a weighted run of {count} vertices",
            fix="give each vertex as x, y, or as a bone count and then bone, x, y, weight for each bone",
        )
        return
    bones = len(scope.document.bones)
    for index, vertex in enumerate(vertices):
        for bone, _, _, _ in vertex:
            if not 0 <= bone < bones:
                yield A20_MESH_WEIGHTS_COHERENT.fail(
                    f"{entry.label} binds vertex {index} to bone index {bone}, and there are {bones} bones",
                    vertex_place(entry, vertices, index),
                    found=bone,
                    required=f"0 to {bones - 1}",
                    fix='count bones from 0, in the order of "bones"',
                )
                return
