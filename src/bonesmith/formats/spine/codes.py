"""The assertions that reading an export can break. The gate declares the rest."""

from bonesmith.base.findings import Code

A00_ROUNDTRIP_PARSE = Code(
    "A00_ROUNDTRIP_PARSE",
    "The skeleton and atlas load whole: every field has its type, every name resolves, and nothing would "
    "be dropped silently. Other assertions need this one, so fix it first.",
)
A01_NO_LEGACY_TOPLEVEL_CONSTRAINT_ARRAYS = Code(
    "A01_NO_LEGACY_TOPLEVEL_CONSTRAINT_ARRAYS",
    "Spine 4.3 reads one `constraints` array. The top-level `ik`, `transform`, `path` and `physics` arrays "
    "of earlier versions load without an error, and their constraints vanish.",
)
A02_NO_BONE_TRANSFORM_KEY = Code(
    "A02_NO_BONE_TRANSFORM_KEY",
    "Earlier versions called a bone's `inherit` `transform`. Spine 4.3 ignores the old key, so the bone "
    "would inherit normally.",
)
A03_REGION_WIDTH_HEIGHT_FINITE = Code(
    "A03_REGION_WIDTH_HEIGHT_FINITE",
    "A region attachment's `width` and `height` have no default. Without both, above zero, it collapses "
    "and nothing reports it.",
)
A04_MESH_TRIANGLES_AND_ENCODING = Code(
    "A04_MESH_TRIANGLES_AND_ENCODING",
    "A mesh's triangles index its vertices in threes, and its `vertices` run holds one vertex for each UV "
    "pair. The run's length alone decides whether it is read as weighted.",
)
A05_CURVE_ARRAY_LENGTH = Code(
    "A05_CURVE_ARRAY_LENGTH",
    'A `curve` is "stepped" or four finite numbers for each value channel, on a timeline that can ease. '
    "A short one makes NaN in runtimes.",
)
A07_ATLAS_TEXT_SHAPE = Code(
    "A07_ATLAS_TEXT_SHAPE",
    "White space means something in an atlas: a blank line starts a page, and spaces around a region's "
    "name are part of it.",
)
A08_REGION_NAMES_MATCH_ATTACHMENTS = Code(
    "A08_REGION_NAMES_MATCH_ATTACHMENTS",
    "Every region and mesh attachment finds its atlas region. `spine-html` also requires the "
    "placeholder and the region to have the same name.",
)
A16_SKELETON_VERSION_4_3 = Code(
    "A16_SKELETON_VERSION_4_3",
    "`skeleton.spine` is on the 4.3 line. Runtimes do not check it, and misread other versions silently.",
)
A17_ATLAS_PAGE_FILES_EXIST = Code("A17_ATLAS_PAGE_FILES_EXIST", "Every page that the atlas names is a file.")
A20_MESH_WEIGHTS_COHERENT = Code(
    "A20_MESH_WEIGHTS_COHERENT",
    "Every weighted vertex has a bone, its bones exist, and its weights are not negative and sum to 1, "
    "within 0.01. `rig-play` and `spine-html` also refuse a mesh that is unweighted or binds a bone at 0, "
    "unless a rig spec gives its geometry.",
)
A31_DRAW_ORDER_OFFSETS_RESOLVE = Code(
    "A31_DRAW_ORDER_OFFSETS_RESOLVE",
    "A draw-order key moves known slots, once each, to distinct places inside the list, and lists them in "
    "slot order. Runtimes never finish loading a key that is out of order.",
)
A33_VERTEX_ATTACHMENT_GEOMETRY = Code(
    "A33_VERTEX_ATTACHMENT_GEOMETRY",
    "A bounding box, clip or path has the vertices that its `vertexCount` states. A path has its `lengths`. "
    "A clip's `end` is a slot, and its outline does not cross itself, which runtimes would clip wrongly.",
)
A32_EVENT_KEYS_RESOLVE = Code(
    "A32_EVENT_KEYS_RESOLVE",
    "An event key names a declared event, and the keys are in order of time. `volume` and `balance` need "
    "the event to have `audio`, or runtimes ignore them.",
)
A34_CONSTRAINT_TIMELINE_TARGETS = Code(
    "A34_CONSTRAINT_TIMELINE_TARGETS",
    "A constraint's timeline names a constraint of that type, and has keys. Runtimes throw on the first "
    "fault, and drop the timeline on the second.",
)
A35_DEFORM_KEYS_FIT_THE_ATTACHMENT = Code(
    "A35_DEFORM_KEYS_FIT_THE_ATTACHMENT",
    "A deform timeline names an attachment with vertices, and each key's run fits inside them: one x, y "
    "pair for each vertex, or for each influence of a weighted one.",
)
A43_TWO_COLOR_TINT_LOADS_AND_POSES_AS_WRITTEN = Code(
    "A43_TWO_COLOR_TINT_LOADS_AND_POSES_AS_WRITTEN",
    "A `dark` colour and the colours of `rgba2` and `rgb2` keys are hex. A slot with such keys has a setup "
    "`dark`, or runtimes throw when they play them.",
)
A45_SEPARABLE_COLOR_TIMELINES_OWN_THEIR_CHANNELS_AND_POSE_AS_WRITTEN = Code(
    "A45_SEPARABLE_COLOR_TIMELINES_OWN_THEIR_CHANNELS_AND_POSE_AS_WRITTEN",
    "In one animation, each of a slot's light colour, alpha and dark colour has one timeline: of two, the "
    "later hides the earlier. `rgb` keys are hex, and `alpha` keys are from 0 to 1.",
)
A46_SEQUENCE_ATTACHMENTS_SHOW_THE_FRAME_THE_FILE_STATES = Code(
    "A46_SEQUENCE_ATTACHMENTS_SHOW_THE_FRAME_THE_FILE_STATES",
    "A sequence has frames, and its `setup` and each key's `index` are among them. A key's `mode` is known, "
    "and one that advances has a `delay` above 0. Otherwise runtimes show some other frame, silently.",
)
