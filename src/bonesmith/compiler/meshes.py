"""The geometry of authored meshes."""

from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.compiler.codes import CE_MESH_GEOMETRY, CE_RAW_BONE_INDICES
from bonesmith.compiler.context import Context, Json
from bonesmith.formats.spec.attachments import Mesh, Weight
from bonesmith.formats.spine.attachments import influences

GEOMETRY_KEYS = ("uvs", "triangles", "vertices", "weights", "boneIndexing", "hull", "edges")


def authored_geometry(context: Context, mesh: Mesh, user: str, at: Place) -> Json | None:
    """Its emitted fields, or None after a fault. Triangles, uvs and sums of weights are for the gate."""
    report = context.report
    run = (
        mesh.vertices if mesh.weights is UNSET else weighted_run(context, mesh.weights, user, at / "weights")
    )
    if mesh.uvs is UNSET or mesh.triangles is UNSET or run is UNSET:
        present = {'"uvs"': mesh.uvs, '"triangles"': mesh.triangles, '"weights" or "vertices"': run}
        absent = ", ".join(name for name, value in present.items() if value is UNSET)
        if report.is_omitted(at, *GEOMETRY_KEYS, "generator"):
            fix = f'add {absent}, or use a "generator"'
            report.add(CE_MESH_GEOMETRY.fail(f"{user} has no {absent}", at, required=absent, fix=fix))
        return None
    if mesh.weights is not UNSET and (mesh.vertices is not UNSET or mesh.bone_indexing == "raw"):
        other = "boneIndexing" if mesh.vertices is UNSET else "vertices"
        message = f'{user} has both "weights" and "{other}"'
        report.add(CE_MESH_GEOMETRY.fail(message, at / other, fix=f'remove "{other}"'))
    elif all(report.is_readable(at / key) for key in GEOMETRY_KEYS):
        _check_counts(context, mesh, len(mesh.uvs), len(run), user, at)
    if not all(report.is_sound(at / key) for key in GEOMETRY_KEYS):
        return None
    fields = {"uvs": mesh.uvs, "triangles": mesh.triangles, "vertices": run}
    return fields | {key: value for key in ("hull", "edges") if (value := getattr(mesh, key)) is not UNSET}


def weighted_run(context: Context, weights: list[list[Weight]], user: str, at: Place) -> list[float]:
    """Weights by name as Spine's run: for each vertex a count, then bone index, x, y and weight."""
    run: list[float] = []
    known: dict[str, int] = {}
    missed: set[str] = set()
    for index, vertex in enumerate(weights):
        if not vertex:
            message = f"vertex {index} of {user} has no bone"
            context.report.add(CE_MESH_GEOMETRY.fail(message, at / index, fix="bind it to at least one"))
        run.append(len(vertex))
        for rank, weight in enumerate(vertex):
            bone = weight.bone
            if bone not in known and bone not in missed:
                if context.bones.resolve(bone, f"vertex {index} of {user}", at / index / rank / "bone"):
                    known[bone] = context.placed[bone].index
                else:
                    missed.add(bone)
            run += (known.get(bone, 0), weight.x, weight.y, weight.weight)
    return run


def _check_counts(context: Context, mesh: Mesh, uvs: int, run: int, user: str, at: Place) -> None:
    def fail(trouble: str, key: str, found: int, required: object, fix: str) -> None:
        finding = CE_MESH_GEOMETRY.fail(
            f"{user} {trouble}", at / key, found=found, required=required, fix=fix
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
    elif run != uvs and mesh.bone_indexing != "raw":
        if _is_weighted_run(mesh.vertices or [], count):
            message = f'{user} binds bones by index in "vertices"'
            fix = 'use "weights", which binds by name; or add "boneIndexing": "raw"'
            context.report.add(CE_RAW_BONE_INDICES.fail(message, at / "vertices", fix=fix))
        else:
            trouble = f"has {uvs} uv numbers and {run} vertex numbers"
            fail(trouble, "vertices", run, uvs, "give an x and a y for each vertex")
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
