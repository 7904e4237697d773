"""The assertions that only the gate raises. Those that reading an export can break are in `formats`."""

from bonesmith.base.findings import Code

A06_ATLAS_PAGE_SIZE_MATCHES_PNG = Code(
    "A06_ATLAS_PAGE_SIZE_MATCHES_PNG",
    "A page's image is whole and has its `size`, and its regions lie inside. UVs are fractions of that "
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
    "The `idle` animation keys no bone that carries or weights a mesh, so a character at rest redraws none. "
    "A rig that means it to says so in `invariants.idleDrivesMeshes`.",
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
A36_PATH_CONSTRAINT_EFFECTIVE = Code(
    "A36_PATH_CONSTRAINT_EFFECTIVE",
    "A path constraint has bones, its slot holds a path in some skin, and it is not always muted.",
)
A37_SLIDER_CONSTRAINT_EFFECTIVE = Code(
    "A37_SLIDER_CONSTRAINT_EFFECTIVE",
    "A slider's animation has keys, and a length if it loops. Its bone moves it, so `scale` is not 0, and "
    "it is not always muted.",
)
A38_SKIN_MEMBERS_ARE_SKIN_REQUIRED = Code(
    "A38_SKIN_MEMBERS_ARE_SKIN_REQUIRED",
    "A bone or constraint that a skin lists has `skin: true`, or it is active in every skin. One with "
    "`skin: true` is listed by some skin, or it is never active; that only warns.",
)
A39_DEFORM_KEEPS_TRIANGLE_WINDING = Code(
    "A39_DEFORM_KEEPS_TRIANGLE_WINDING",
    "No deform turns a visible triangle over, at its keys or between them: the art there would show "
    "mirrored. A rig exempts a slot in `invariants.deformMayFold`.",
)
A40_SLIDERS_COMPOSE_ON_A_SHARED_TARGET = Code(
    "A40_SLIDERS_COMPOSE_ON_A_SHARED_TARGET",
    "Sliders apply in order. One at full mix replaces what an earlier slider did to the same property, "
    "unless it is `additive` and that kind of timeline can add.",
)
A42_DRIVEN_CONSTRAINTS_UPDATE_AFTER_THEIR_DRIVER = Code(
    "A42_DRIVEN_CONSTRAINTS_UPDATE_AFTER_THEIR_DRIVER",
    "A slider comes before each constraint that its animation keys. Constraints run in order, and what a "
    "slider sets is reset every frame, so an earlier one never sees it.",
)
A44_LINKED_MESH_STATES_NO_GEOMETRY_OF_ITS_OWN = Code(
    "A44_LINKED_MESH_STATES_NO_GEOMETRY_OF_ITS_OWN",
    "A mesh with a `source` takes its geometry from there. Runtimes ignore any that it states itself.",
)
A47_IK_CONSTRAINT_NOT_MUTED_THROUGHOUT = Code(
    "A47_IK_CONSTRAINT_NOT_MUTED_THROUGHOUT",
    "An ik constraint's `mix` is not 0 both at setup and in every key. With no keys this only warns. If the "
    "game raises the mix, say so in `invariants.consumerDrivenMix`.",
)
A48_TRANSFORM_CONSTRAINT_NOT_MUTED_THROUGHOUT = Code(
    "A48_TRANSFORM_CONSTRAINT_NOT_MUTED_THROUGHOUT",
    "A transform constraint has bones, and maps some property whose mix is not 0 both at setup and in every "
    "key. With no keys the mix only warns. If the game raises it, say so in `invariants.consumerDrivenMix`.",
)
A49_PACKED_FOOTPRINTS_DO_NOT_OVERLAP = Code(
    "A49_PACKED_FOOTPRINTS_DO_NOT_OVERLAP",
    "No two regions sample the same part of a page, unless they are one rectangle under two names. A region "
    "that only meshes show takes up their triangles, not its whole rectangle.",
)
A50_STAGE_BOX_IS_THE_STAGE = Code(
    "A50_STAGE_BOX_IS_THE_STAGE",
    "The attachment that the rig's `skeleton.stageBox` names is a bounding box whose corners, in the setup "
    "pose, are those of the stage. A game reads the stage from it.",
)
A51_BONES_LIE_ALONG_THEIR_DECLARED_AXIS = Code(
    "A51_BONES_LIE_ALONG_THEIR_DECLARED_AXIS",
    "In the setup pose, the x axis of each bone in one of the rig's `invariants.axes` is parallel, within "
    "`tolerance` degrees, to the line through that entry's two bones.",
)
A52_WEIGHTED_VERTICES_SHARE_ONE_BONE_ORDER = Code(
    "A52_WEIGHTED_VERTICES_SHARE_ONE_BONE_ORDER",
    "The vertices of one attachment list their bones in one order, and none twice. Runtimes do not mind, "
    "so this only warns, but the Spine editor may refuse to import the attachment.",
)
A53_DECLARED_SLIDER_COMBINATIONS_KEEP_WINDING = Code(
    "A53_DECLARED_SLIDER_COMBINATIONS_KEEP_WINDING",
    "No visible triangle is turned over by deforms at the slider values in the rig's "
    "`invariants.deformSliderCombinations`. Deforms that are sound alone can fold when they add up.",
)
