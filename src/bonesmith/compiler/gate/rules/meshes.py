"""Meshes: their weights and UVs, what they cost, and the shape that a generator promised."""

from collections import defaultdict
from collections.abc import Iterator

from bonesmith.base.findings import Finding
from bonesmith.base.names import listed
from bonesmith.compiler.gate import codes
from bonesmith.compiler.gate.subject import Outcome, Skip, Subject, Waivable, target_of
from bonesmith.formats.meta import GeneratedMesh
from bonesmith.formats.spine.attachments import Entry, Influence, vertex_place
from bonesmith.formats.spine.codes import A20_MESH_WEIGHTS_COHERENT

# Editors round weights, and ship some such as -0.001. The excess lets a sum of exactly 0.99 pass.
WEIGHT_TOLERANCE = 0.01 + 1e-9
# Editors write UVs with five decimals.
UV_TOLERANCE = 1e-4
# A vertex dragged this little past the edge of its image mostly lands in the padding around it.
_UV_OVERHANG = 0.05
# Generators write six decimals.
_SAME_WEIGHT = 2e-6


def weights_coherent(subject: Subject) -> Iterator[Outcome]:
    for address, entry in subject.entries.items():
        # An author's own geometry is exempt from the policy. A bare export cannot say whose it is.
        is_held = subject.profile.plain_geometry and entry.attachment.is_mesh
        is_held = is_held and (subject.meta is None or address in subject.generated)
        if is_held and entry.attachment.has_vertices and not entry.attachment.is_weighted:
            message = f"{entry.label} is unweighted, and the target renderer takes weighted meshes only"
            fix = "bind each vertex to the slot's bone at weight 1"
            yield A20_MESH_WEIGHTS_COHERENT.fail(message, entry.place / "vertices", fix=fix)
        faults: defaultdict[tuple[str, str], list[tuple[int, str, float]]] = defaultdict(list)
        for index, vertex in enumerate(subject.weights.get(address, ())):
            if fault := _weight_fault(subject, vertex, refuse_zero=is_held):
                trouble, found, required, fix = fault
                faults[required, fix].append((index, trouble, found))
        for (required, fix), ((index, trouble, found), *others) in faults.items():
            message = f"{entry.label}: vertex {index} {trouble}{_and_others([other[0] for other in others])}"
            at = vertex_place(entry, subject.weights[address], index)
            finding = A20_MESH_WEIGHTS_COHERENT.fail(message, at, found=found, required=required, fix=fix)
            yield Waivable(target_of(entry), finding, is_harmless=False)


def _weight_fault(
    subject: Subject, vertex: list[Influence], *, refuse_zero: bool
) -> tuple[str, float, str, str] | None:
    """The trouble, the value found, what is required and the fix."""
    if not vertex:
        return "has no bone", 0, "at least one bone", "bind it to a bone at weight 1"
    total = 0.0
    for bone, _, _, weight in vertex:
        total += weight
        if weight < -WEIGHT_TOLERANCE or (refuse_zero and weight == 0):
            trouble = f'gives bone "{subject.document.bones[bone].name}" the weight {weight:g}'
            return trouble, weight, "above 0", "remove that binding, and make the other weights sum to 1"
    if abs(total - 1) > WEIGHT_TOLERANCE:
        fix = "divide each weight of the vertex by their sum"
        return f"weights sum to {total:.4f}", round(total, 6), "1, within 0.01", fix
    return None


def _and_others(vertices: list[int]) -> str:
    if not vertices:
        return ""
    more = f" and {len(vertices) - 5} more" if len(vertices) > 5 else ""
    return f" (also at fault: {', '.join(map(str, vertices[:5]))}{more})"


def uvs_in_range(subject: Subject) -> Iterator[Waivable]:
    for entry in subject.meshes:
        uvs = (entry.attachment.has_vertices and entry.attachment.uvs) or []
        if outside := [i for i, value in enumerate(uvs) if not -UV_TOLERANCE <= value <= 1 + UV_TOLERANCE]:
            first, vertices = outside[0], list(dict.fromkeys(index // 2 for index in outside))
            finding = codes.A22_MESH_UVS_IN_UNIT_RANGE.fail(
                f"{entry.label}: vertex {first // 2} has {'uv'[first % 2]} = {uvs[first]:g}, off its image"
                + _and_others(vertices[1:]),
                entry.place / "uvs" / first,
                found=uvs[first],
                required="0 to 1",
                fix="write x / width and y / height, measured from the image's top left",
            )
            is_slight = min(uvs) >= -_UV_OVERHANG and max(uvs) <= 1 + _UV_OVERHANG
            yield Waivable(target_of(entry), finding, is_harmless=is_slight)


def within_budget(subject: Subject) -> Iterator[Finding]:
    budget, code = subject.declared("a mesh budget").invariants, codes.A13_MESH_BUDGET
    if budget.mesh_slots is None and budget.mesh_triangles is None:
        raise Skip("the rig declares neither invariants.meshSlots nor invariants.meshTriangles")
    slots = {entry.slot: entry for entry in subject.meshes}
    if budget.mesh_slots is not None and len(slots) > budget.mesh_slots:
        first_over = list(slots.values())[max(0, int(budget.mesh_slots))] if slots else None
        yield code.fail(
            f"meshes fill {len(slots)} slot(s) ({listed(slots)}), and the budget is {budget.mesh_slots:g}",
            first_over.place if first_over else subject.root,
            found=len(slots),
            required=f"at most {budget.mesh_slots:g}",
            fix="make some of them regions, or raise invariants.meshSlots",
        )
    for entry in subject.meshes:
        triangles = len(entry.attachment.triangles or ()) // 3
        if budget.mesh_triangles is not None and triangles > budget.mesh_triangles:
            yield code.fail(
                f"{entry.label} has {triangles} triangles, and the budget is {budget.mesh_triangles:g}",
                entry.place / "triangles",
                found=triangles,
                required=f"at most {budget.mesh_triangles:g}",
                fix="thin the mesh, or raise invariants.meshTriangles",
            )


def none_fills_the_stage(subject: Subject) -> Iterator[Finding]:
    stage = subject.document.skeleton
    if not stage.width or not stage.height:
        raise Skip("the skeleton states no stage size")
    for entry in subject.meshes:
        if subject.fills_stage(entry):
            yield codes.A14_NO_FULL_FRAME_MESH.fail(
                f"{entry.label} spans the whole {stage.width:g}x{stage.height:g} stage",
                entry.place,
                found=list(subject.image_size(entry)),
                required="smaller than the stage",
                fix="crop the image to the part that bends, and draw the rest as a region",
            )


def idle_keys_none(subject: Subject) -> Iterator[Finding]:
    if "idle" not in subject.document.animations:
        raise Skip('there is no animation called "idle"')
    if subject.meta and (meant := subject.meta.invariants.idle_drives_meshes):
        raise Skip(f"the rig declares invariants.idleDrivesMeshes: {meant.why}")
    driven: dict[str | None, Entry] = {}
    for entry in subject.meshes:
        driven.setdefault(subject.slot_bones.get(entry.slot), entry)
        for vertex in subject.weights.get(entry.address, ()):
            for bone, _, _, _ in vertex:
                driven.setdefault(subject.document.bones[bone].name, entry)
    for timeline in subject.timelines["idle"]:
        if timeline.group == "bones" and (mesh := driven.pop(timeline.target, None)):
            yield codes.A15_IDLE_NO_MESH_BONE_KEYS.fail(
                f'animation "idle" keys bone "{timeline.target}", which drives {mesh.label}',
                timeline.place,
                found=timeline.target,
                fix='move these keys to another animation; if it is meant, add "idleDrivesMeshes": '
                '{"why": "..."} to the rig\'s invariants',
            )


def _generated(subject: Subject, *kinds: str) -> Iterator[tuple[GeneratedMesh, Entry, list[list[Influence]]]]:
    """Each generated mesh of the kinds, with its weights. Raises `Skip` if there is none."""
    subject.declared("which meshes were generated")
    meshes = {address: mesh for address, mesh in subject.generated.items() if mesh.kind in kinds}
    if not meshes:
        authored = "; authored meshes have no known rim or rows" if subject.meshes else ""
        raise Skip(f"the skeleton has no generated {' or '.join(kinds)}{authored}")
    for address, mesh in meshes.items():
        entry = subject.entries[address]
        # A run that does not decode is A04's to report.
        if address in subject.weights or not entry.attachment.is_weighted:
            yield mesh, entry, subject.weights.get(address, [])


def _shares(subject: Subject, vertices: list[list[Influence]], index: int) -> dict[str, float]:
    """A vertex's weight for each bone; empty if the mesh has no such vertex."""
    shares: defaultdict[str, float] = defaultdict(float)
    for bone, _, _, weight in vertices[index] if 0 <= index < len(vertices) else ():
        if weight:
            shares[subject.document.bones[bone].name] += weight
    return dict(shares)


def _differ(one: dict[str, float], other: dict[str, float]) -> bool:
    return any(
        abs(one.get(bone, 0) - other.get(bone, 0)) > _SAME_WEIGHT for bone in one.keys() | other.keys()
    )


def rims_pinned(subject: Subject) -> Iterator[Finding]:
    for mesh, entry, vertices in _generated(subject, "ring", "ribbon", "contour", "grid"):
        part = "first row" if mesh.kind == "ribbon" else "rim"
        pinned = (0, 2 * mesh.rows - 1) if mesh.kind == "ribbon" else range(min(mesh.rim, len(vertices) + 1))
        if loose := [i for i in pinned if _differ(_shares(subject, vertices, i), {mesh.anchor: 1})]:
            yield codes.A21_MESH_RIM_PINNED.fail(
                f'{entry.label}: vertex {loose[0]} of its {part} is not pinned to bone "{mesh.anchor}"'
                + _and_others(loose[1:]),
                entry.place / "vertices",
                found=_shares(subject, vertices, loose[0]),
                required={mesh.anchor: 1},
                fix=f'bind it to "{mesh.anchor}" alone at weight 1, or build again from the specs',
            )


def ribbon_rows_match(subject: Subject) -> Iterator[Finding]:
    for mesh, entry, vertices in _generated(subject, "ribbon"):
        for row in range(min(mesh.rows, len(vertices))):
            across = 2 * mesh.rows - 1 - row
            left, right = _shares(subject, vertices, row), _shares(subject, vertices, across)
            if _differ(left, right):
                yield codes.A28_RIBBON_ROWS_SHARE_WEIGHTS.fail(
                    f"{entry.label}: vertices {row} and {across}, the ends of row {row}, differ in weights",
                    entry.place / "vertices",
                    found=right,
                    required=left,
                    fix="give both the same weights, or build again from the specs",
                )
                break
