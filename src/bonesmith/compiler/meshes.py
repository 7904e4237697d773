"""The geometry of authored meshes, and the vertices of anything else that has some."""

from msgspec import UNSET

from bonesmith.base.findings import Code
from bonesmith.compiler.codes import CE_MESH_GEOMETRY, CE_RAW_BONE_INDICES
from bonesmith.compiler.context import Context, Json, Site
from bonesmith.compiler.editor import in_one_bone_order, outline
from bonesmith.formats.spec.attachments import Mesh, Weight
from bonesmith.formats.spine.attachments import influences

GEOMETRY_KEYS = ("uvs", "triangles", "vertices", "weights", "boneIndexing", "hull", "edges")


def authored_geometry(context: Context, mesh: Mesh, site: Site) -> Json | None:
    """Its emitted fields, or None after a fault. Triangles, uvs and sums of weights are for the gate."""
    report, user, at = context.report, site.user, site.at
    # An unknown bone leaves the geometry whole, so the gate can still judge the rest of it.
    are_weights_whole = report.is_sound(at / "weights") and all(mesh.weights or ())
    run = mesh.vertices if mesh.weights is UNSET else weighted_run(context, mesh.weights, site)
    if mesh.uvs is UNSET or mesh.triangles is UNSET or run is UNSET:
        present = {'"uvs"': mesh.uvs, '"triangles"': mesh.triangles, '"weights" or "vertices"': run}
        absent = ", ".join(name for name, value in present.items() if value is UNSET)
        if report.is_omitted(at, *GEOMETRY_KEYS, "generator", "source"):
            fix = f'add {absent}, or use a "generator"'
            report.add(CE_MESH_GEOMETRY.fail(f"{user} has no {absent}", at, required=absent, fix=fix))
        return None
    if mesh.weights is not UNSET and (mesh.vertices is not UNSET or mesh.bone_indexing == "raw"):
        other = "boneIndexing" if mesh.vertices is UNSET else "vertices"
        message = f'{user} has both "weights" and "{other}"'
        report.add(CE_MESH_GEOMETRY.fail(message, at / other, fix=f'remove "{other}"'))
    elif all(report.is_readable(at / key) for key in GEOMETRY_KEYS):
        _check_counts(context, mesh, len(mesh.uvs), site)
    if not are_weights_whole or report.is_faulty(at / "weights"):
        return None
    if not all(report.is_sound(at / key) for key in GEOMETRY_KEYS if key != "weights"):
        return None
    fields = {"uvs": mesh.uvs, "triangles": mesh.triangles, "vertices": run}
    return fields | outline(context, mesh.triangles, mesh.hull, mesh.edges, site)


def weighted_run(context: Context, weights: list[list[Weight]], site: Site) -> list[float]:
    """Weights by name as Spine's run: for each vertex a count, then bone index, x, y and weight."""
    user, at = site.user, site.at / "weights"
    context.trace(site.output / "vertices", at, "weights")
    indices: dict[str, int] = {}
    for index, vertex in enumerate(weights):
        if not vertex:
            message = f"vertex {index} of {user} has no bone"
            context.report.add(CE_MESH_GEOMETRY.fail(message, at / index, fix="bind it to at least one"))
        for rank, weight in enumerate(vertex):
            if (bone := weight.bone) not in indices:
                is_known = context.bones.resolve(
                    bone, f"vertex {index} of {user}", at / index / rank / "bone"
                )
                placed = context.placed.get(bone if is_known else context.slot_bones.get(site.slot, ""))
                indices[bone] = placed.index if placed else 0
    run: list[float] = []
    for vertex in in_one_bone_order(context, weights, indices, site):
        run.append(len(vertex))
        for weight in vertex:
            run += (indices[weight.bone], weight.x, weight.y, weight.weight)
    return run


def check_run(context: Context, run: list[float], count: int, site: Site, code: Code) -> bool:
    """Whether `vertices`, which is not declared raw, holds `count` vertices in some form."""
    if len(run) == 2 * count:
        return True
    at = site.at / "vertices"
    if _is_weighted_run(run, count):
        message = f'{site.user} binds bones by index in "vertices"'
        fix = 'use "weights", which binds by name; or add "boneIndexing": "raw"'
        context.report.add(CE_RAW_BONE_INDICES.fail(message, at, fix=fix))
        return True
    message = f"{site.user} has {count} vertices, and {len(run)} vertex numbers"
    fix = "give an x and a y for each vertex"
    context.report.add(code.fail(message, at, found=len(run), required=2 * count, fix=fix))
    return False


def _check_counts(context: Context, mesh: Mesh, uvs: int, site: Site) -> None:
    def fail(trouble: str, key: str, found: int, required: object, fix: str) -> None:
        finding = CE_MESH_GEOMETRY.fail(
            f"{site.user} {trouble}", site.at / key, found=found, required=required, fix=fix
        )
        context.report.add(finding)

    count = uvs // 2
    if uvs % 2 or not uvs:
        fail(f"has {uvs} uv numbers", "uvs", uvs, "an even count", "give a u and a v for each vertex")
        return
    if mesh.weights is not UNSET:
        if len(mesh.weights) != count:
            trouble = f"has uvs for {count} vertices and weights for {len(mesh.weights)}"
            fail(trouble, "weights", len(mesh.weights), count, "give one list of bones for each vertex")
            return
    elif mesh.bone_indexing != "raw" and not check_run(
        context, mesh.vertices or [], count, site, CE_MESH_GEOMETRY
    ):
        return
    if mesh.hull and mesh.hull > count:
        trouble = f"has a hull of {mesh.hull} and {count} vertices"
        fail(
            trouble, "hull", mesh.hull, f"at most {count}", "count the outline's vertices, not their numbers"
        )


def _is_weighted_run(run: list[float], count: int) -> bool:
    try:
        vertices = list(influences(run))
    except ValueError:
        return False
    return len(vertices) == count and all(vertices)
