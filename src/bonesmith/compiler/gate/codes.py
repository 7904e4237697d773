"""The assertions that only the gate raises. Those that reading an export can break are in `formats`."""

from bonesmith.base.findings import Code

A06_ATLAS_PAGE_SIZE_MATCHES_PNG = Code(
    "A06_ATLAS_PAGE_SIZE_MATCHES_PNG",
    "A page's `size` is that of its image, and its regions lie inside it. UVs are fractions of the declared "
    "size, so a resized image shows the wrong pixels. `rig-play` and `spine-html` also refuse premultiplied "
    "pages and rotated regions, and `spine-html` a region that does not cover its page.",
)
A09_ANIMATION_DURATION_MATCHES_SPEC = Code(
    "A09_ANIMATION_DURATION_MATCHES_SPEC",
    "Spine has no duration field: an animation ends at its last key. That key may be up to 1/60 s before "
    "the declared `duration`, never after it, and both sides must list the same animations.",
)
A10_NO_NAN_AFTER_STEPPING = Code(
    "A10_NO_NAN_AFTER_STEPPING",
    "The setup pose and every animation stay finite in the official runtimes. The usual cause is a scale "
    "of 0 under a constraint, which divides by it; the NaN then spreads to every child and mesh.",
)
A11_NO_CLIPPING_ATTACHMENTS = Code(
    "A11_NO_CLIPPING_ATTACHMENTS", "The target renderer skips clipping attachments, and draws what they hide."
)
A12_NO_DARK_COLOR = Code(
    "A12_NO_DARK_COLOR",
    "The target renderer has no two-colour tint: it ignores `dark` colours, and `rgba2` and `rgb2` keys.",
)
A13_MESH_BUDGET = Code(
    "A13_MESH_BUDGET",
    "No more slots hold a mesh than the rig's `invariants.meshSlots`, and no mesh has more triangles than "
    "its `invariants.meshTriangles`.",
)
A14_NO_FULL_FRAME_MESH = Code(
    "A14_NO_FULL_FRAME_MESH",
    "No mesh is as large as the stage. The target renderer would redraw the whole canvas on every frame.",
)
A15_IDLE_NO_MESH_BONE_KEYS = Code(
    "A15_IDLE_NO_MESH_BONE_KEYS",
    "The `idle` animation keys no bone that carries or weights a mesh, so a character at rest redraws none.",
)
A18_DETERMINISTIC_EMIT = Code(
    "A18_DETERMINISTIC_EMIT",
    "Compiling the same specs twice gives the same bytes. A failure is a bug in bonesmith, not in the specs.",
)
A19_OVERLAY_PNGS_HAVE_ALPHA = Code(
    "A19_OVERLAY_PNGS_HAVE_ALPHA",
    "Every page can hold transparency, but for a base plate that fills the stage. An opaque overlay hides "
    "a rectangle of whatever is behind it.",
)
A21_MESH_RIM_PINNED = Code(
    "A21_MESH_RIM_PINNED",
    "A generated ring's rim, and a generated ribbon's first row, follow the slot's bone alone. Otherwise a "
    "seam opens where the part meets the art beneath it.",
)
A22_MESH_UVS_IN_UNIT_RANGE = Code(
    "A22_MESH_UVS_IN_UNIT_RANGE",
    "A mesh's `uvs` are fractions of its image, from 0 to 1. Past that, it shows its atlas neighbours.",
)
A23_PHYSICS_CONSTRAINT_EFFECTIVE = Code(
    "A23_PHYSICS_CONSTRAINT_EFFECTIVE",
    "A physics constraint drives a component, is not always muted, has `mass` and `strength` above 0, and "
    "has `damping` between 0 and 1 so that it settles. On a bare export this only warns; a rig can waive it "
    "in `invariants.waive`.",
)
A24_AXIS_SPACE_STROKE = Code(
    "A24_AXIS_SPACE_STROKE",
    "The rig's `invariants.axisBone` is never keyed, and the bones beneath it move along its x axis only.",
)
A25_DETACHED_BONE_PARENTAGE = Code(
    "A25_DETACHED_BONE_PARENTAGE",
    "A bone listed in the rig's `invariants.detached` does not descend from its `notUnder` bone.",
)
A26_SLOT_DRAW_ORDER = Code(
    "A26_SLOT_DRAW_ORDER", "The skeleton's slots all come from the rig's slot table, in that table's order."
)
A27_REGION_NAME_MATCHES_PAGE_FILENAME = Code(
    "A27_REGION_NAME_MATCHES_PAGE_FILENAME",
    "The only region of a page is named for the page's file, which is how the target renderer finds it.",
)
A28_RIBBON_ROWS_SHARE_WEIGHTS = Code(
    "A28_RIBBON_ROWS_SHARE_WEIGHTS",
    "Both vertices of a generated ribbon's row have the same weights, so the strip keeps its width.",
)
A29_STROKE_WITHIN_CONTACT_DEPTH = Code(
    "A29_STROKE_WITHIN_CONTACT_DEPTH",
    "The advance along the axis, of the bones beneath `axisBone` plus that of `massBone`, stays within the "
    "manifest's `stroke.contact_depth`.",
)
A30_STROKE_WITHIN_CAP_CONTAINMENT = Code(
    "A30_STROKE_WITHIN_CAP_CONTAINMENT",
    "The advance along the axis stays within the manifest's `stroke.cap_containment_ceiling`, and no bone "
    "beneath `axisBone` is scaled, since the ceiling was measured on unscaled art.",
)
