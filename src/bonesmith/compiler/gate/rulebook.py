"""Every assertion: its code, its kind and the function that checks it."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from bonesmith.base.findings import Code
from bonesmith.compiler.gate import codes
from bonesmith.compiler.gate.profiles import Kind, Profile, short_code
from bonesmith.compiler.gate.rules import (
    archetype,
    attachments,
    bindings,
    clips,
    colours,
    constraints,
    durations,
    events,
    folds,
    footprints,
    loading,
    meshes,
    pages,
    physics,
    placement,
    sequences,
    skins,
    sliders,
    stepping,
)
from bonesmith.compiler.gate.subject import Outcome, Subject
from bonesmith.formats.spine import codes as reading


class Rule(Struct, frozen=True):
    """`check` adds to what reading the export has found under `code`, and may raise `Skip`."""

    code: Code
    kind: Kind
    check: Callable[[Subject], Iterable[Outcome]]

    def is_in(self, profile: Profile) -> bool:
        return self.kind in profile.kinds and short_code(self.code.name) not in profile.without


RULES = (
    Rule(reading.A00_ROUNDTRIP_PARSE, "validity", loading.parses),
    Rule(reading.A01_NO_LEGACY_TOPLEVEL_CONSTRAINT_ARRAYS, "validity", loading.checked_in_the_text),
    Rule(reading.A02_NO_BONE_TRANSFORM_KEY, "validity", loading.checked_in_the_text),
    Rule(reading.A03_REGION_WIDTH_HEIGHT_FINITE, "validity", attachments.region_sizes),
    Rule(reading.A04_MESH_TRIANGLES_AND_ENCODING, "validity", loading.checked_in_the_document),
    Rule(reading.A05_CURVE_ARRAY_LENGTH, "validity", loading.curves_are_read),
    Rule(codes.A06_ATLAS_PAGE_SIZE_MATCHES_PNG, "validity", pages.sizes_match),
    Rule(reading.A07_ATLAS_TEXT_SHAPE, "validity", loading.checked_in_the_atlas),
    Rule(reading.A08_REGION_NAMES_MATCH_ATTACHMENTS, "validity", attachments.region_names),
    Rule(codes.A09_ANIMATION_DURATION_MATCHES_SPEC, "validity", durations.match_the_spec),
    Rule(codes.A10_NO_NAN_AFTER_STEPPING, "validity", stepping.stays_finite),
    Rule(codes.A11_NO_CLIPPING_ATTACHMENTS, "renderer", attachments.no_clipping),
    Rule(codes.A12_NO_DARK_COLOR, "renderer", attachments.no_dark_colour),
    Rule(codes.A13_MESH_BUDGET, "renderer", meshes.within_budget),
    Rule(codes.A14_NO_FULL_FRAME_MESH, "renderer", meshes.none_fills_the_stage),
    Rule(codes.A15_IDLE_NO_MESH_BONE_KEYS, "renderer", meshes.idle_keys_none),
    Rule(reading.A16_SKELETON_VERSION_4_3, "validity", loading.checked_in_the_text),
    Rule(reading.A17_ATLAS_PAGE_FILES_EXIST, "validity", pages.files_exist),
    Rule(codes.A18_DETERMINISTIC_EMIT, "validity", loading.deterministic),
    Rule(codes.A19_OVERLAY_PNGS_HAVE_ALPHA, "renderer", pages.overlays_have_alpha),
    Rule(reading.A20_MESH_WEIGHTS_COHERENT, "validity", meshes.weights_coherent),
    Rule(codes.A21_MESH_RIM_PINNED, "archetype", meshes.rims_pinned),
    Rule(codes.A22_MESH_UVS_IN_UNIT_RANGE, "validity", meshes.uvs_in_range),
    Rule(codes.A23_PHYSICS_CONSTRAINT_EFFECTIVE, "validity", physics.effective),
    Rule(codes.A24_AXIS_SPACE_STROKE, "archetype", archetype.stroke_on_axis),
    Rule(codes.A25_DETACHED_BONE_PARENTAGE, "archetype", archetype.detached_bones),
    Rule(codes.A26_SLOT_DRAW_ORDER, "archetype", archetype.slots_in_order),
    Rule(codes.A27_REGION_NAME_MATCHES_PAGE_FILENAME, "renderer", pages.named_for_files),
    Rule(codes.A28_RIBBON_ROWS_SHARE_WEIGHTS, "archetype", meshes.ribbon_rows_match),
    Rule(codes.A29_STROKE_WITHIN_CONTACT_DEPTH, "archetype", archetype.within_contact_depth),
    Rule(codes.A30_STROKE_WITHIN_CAP_CONTAINMENT, "archetype", archetype.within_cap),
    Rule(reading.A31_DRAW_ORDER_OFFSETS_RESOLVE, "validity", loading.checked_in_the_document),
    Rule(reading.A32_EVENT_KEYS_RESOLVE, "validity", events.fire_as_written),
    Rule(reading.A33_VERTEX_ATTACHMENT_GEOMETRY, "validity", clips.outlines_are_simple),
    Rule(reading.A34_CONSTRAINT_TIMELINE_TARGETS, "validity", constraints.timelines_have_keys),
    Rule(reading.A35_DEFORM_KEYS_FIT_THE_ATTACHMENT, "validity", loading.checked_in_the_document),
    Rule(codes.A36_PATH_CONSTRAINT_EFFECTIVE, "validity", constraints.path_is_followed),
    Rule(codes.A37_SLIDER_CONSTRAINT_EFFECTIVE, "validity", sliders.effective),
    Rule(codes.A38_SKIN_MEMBERS_ARE_SKIN_REQUIRED, "validity", skins.flags_match_lists),
    Rule(codes.A39_DEFORM_KEEPS_TRIANGLE_WINDING, "archetype", folds.deforms_keep_winding),
    Rule(codes.A40_SLIDERS_COMPOSE_ON_A_SHARED_TARGET, "validity", sliders.compose),
    Rule(codes.A42_DRIVEN_CONSTRAINTS_UPDATE_AFTER_THEIR_DRIVER, "validity", sliders.precede_what_they_key),
    Rule(reading.A43_TWO_COLOR_TINT_LOADS_AND_POSES_AS_WRITTEN, "validity", colours.dark_is_there_to_key),
    Rule(codes.A44_LINKED_MESH_STATES_NO_GEOMETRY_OF_ITS_OWN, "validity", attachments.links_have_no_geometry),
    Rule(
        reading.A45_SEPARABLE_COLOR_TIMELINES_OWN_THEIR_CHANNELS_AND_POSE_AS_WRITTEN,
        "validity",
        colours.channels_have_one_owner,
    ),
    Rule(
        reading.A46_SEQUENCE_ATTACHMENTS_SHOW_THE_FRAME_THE_FILE_STATES,
        "validity",
        sequences.show_the_stated_frame,
    ),
    Rule(codes.A47_IK_CONSTRAINT_NOT_MUTED_THROUGHOUT, "validity", constraints.ik_is_heard),
    Rule(codes.A48_TRANSFORM_CONSTRAINT_NOT_MUTED_THROUGHOUT, "validity", constraints.transform_is_heard),
    Rule(codes.A49_PACKED_FOOTPRINTS_DO_NOT_OVERLAP, "renderer", footprints.do_not_overlap),
    Rule(codes.A50_STAGE_BOX_IS_THE_STAGE, "validity", placement.box_is_the_stage),
    Rule(codes.A51_BONES_LIE_ALONG_THEIR_DECLARED_AXIS, "validity", placement.bones_lie_along_axes),
    Rule(codes.A52_WEIGHTED_VERTICES_SHARE_ONE_BONE_ORDER, "validity", bindings.share_one_order),
    Rule(codes.A53_DECLARED_SLIDER_COMBINATIONS_KEEP_WINDING, "archetype", folds.combinations_keep_winding),
)
