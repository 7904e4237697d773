"""Codes for what is wrong with specs whose shape is right. The gate declares its own."""

from bonesmith.base.findings import Code

CE_UNKNOWN_NAME = Code(
    "CE_UNKNOWN_NAME",
    "A field names a bone, slot, attachment, constraint, easing, group, animation or anchor that is not "
    "declared. Names are matched exactly.",
)
CE_DUPLICATE_NAME = Code(
    "CE_DUPLICATE_NAME", "Two things of one kind share a name, or a list repeats one, so it is ambiguous."
)
CE_UNSAFE_NAME = Code(
    "CE_UNSAFE_NAME",
    "A name would not survive: an atlas cannot hold a colon, a line break or outer spaces, and JavaScript "
    "runtimes keep names as object keys, where some are taken and whole numbers are reordered.",
)
CE_LOOKALIKE_NAMES = Code(
    "CE_LOOKALIKE_NAMES",
    "Two names differ only by case, outer spaces or Unicode form. They are distinct in Spine, but not to a "
    "reader or to every file system.",
)
CE_PARENT_ORDER = Code(
    "CE_PARENT_ORDER", "A bone's parent must be declared before it. Runtimes would load it as a second root."
)
CE_SECOND_ROOT = Code(
    "CE_SECOND_ROOT", "A bone other than the first has no parent, so it does not move with the root."
)
CE_NO_STAGE = Code(
    "CE_NO_STAGE", "The stage size comes from the rig or from a manifest; it is never guessed."
)
CE_TWO_AUTHORS = Code(
    "CE_TWO_AUTHORS",
    "One fact is stated in two places, such as a setup pose in both specs. Neither takes precedence.",
)
CE_NO_SETUP_POSE = Code(
    "CE_NO_SETUP_POSE", "A slot with attachments must say which one it shows at setup, even if that is none."
)
CE_SLOT_UNFILLED = Code(
    "CE_SLOT_UNFILLED",
    'A slot that no skin or part fills is left out of the skeleton, unless it has "keep": true. One that '
    "is left out cannot be keyed.",
)
CE_IMAGE_MISSING = Code("CE_IMAGE_MISSING", "An image that a spec names is not on disk.")
CE_DUPLICATE_REGION = Code(
    "CE_DUPLICATE_REGION", "Two different images would have one name in the atlas, and one would be lost."
)
CE_TRIM = Code(
    "CE_TRIM",
    "A `trim` rectangle no longer fits its image. It is changed just enough that no art is lost.",
)
CE_REGION_SIZE = Code(
    "CE_REGION_SIZE", "A region has no default size: it needs an image to measure, or a width and a height."
)
CE_MESH_GEOMETRY = Code(
    "CE_MESH_GEOMETRY",
    "A mesh has a generator, or else uvs, triangles and one of vertices and weights, which agree on the "
    "number of vertices.",
)
CE_RAW_BONE_INDICES = Code(
    "CE_RAW_BONE_INDICES",
    "A weighted `vertices` run binds bones by position, so adding a bone would rebind it silently. It "
    'needs "boneIndexing": "raw".',
)
CE_GENERATOR = Code("CE_GENERATOR", "A generator's input describes no usable mesh.")
CE_MESH_BONE_OFF_ART = Code(
    "CE_MESH_BONE_OFF_ART",
    "A bone of an auto mesh misses the art or moves none of it, which mostly means that the image is not "
    "where its author thinks.",
)
CE_MESH_ISLAND = Code(
    "CE_MESH_ISLAND",
    "No bone of an auto mesh lies on one of its islands, so the island stays with the slot's bone.",
)
CE_MESH_BEND = Code(
    "CE_MESH_BEND", "A joint of an auto mesh folds a triangle before it has turned a right angle."
)
CE_MESH_SOFT_MASK = Code("CE_MESH_SOFT_MASK", "A soft mask gives its bone no weight at any vertex.")
CE_FLAT_BONE = Code(
    "CE_FLAT_BONE",
    "Something must be placed in the space of a bone whose setup scale is zero, which has none.",
)
CE_CONSTRAINT_SETTING = Code(
    "CE_CONSTRAINT_SETTING", "A constraint loads, but one of its settings will not do what it seems to say."
)
CE_NEEDS_MANIFEST = Code("CE_NEEDS_MANIFEST", "A bone's `from` reads a cut manifest, and none was given.")
CE_BONE_FROM = Code(
    "CE_BONE_FROM",
    "A bone's `from` has at most one source of position, and asks only what the manifest holds.",
)
CE_MANIFEST = Code("CE_MANIFEST", "The cut manifest disagrees with itself, with its images or with the rig.")
CE_STATE_MISSING = Code(
    "CE_STATE_MISSING", "The image of one of a part's states is not on disk, so that state is left out."
)
CE_WAIVER = Code(
    "CE_WAIVER",
    "A rig can waive only an assertion whose faults runtimes play through, and a motion only a rule of lint.",
)
CE_EXPECTATION = Code(
    "CE_EXPECTATION", "An expectation could never be met or never be broken, whatever the animation did."
)
CE_LOOK_LIMITS = Code(
    "CE_LOOK_LIMITS",
    "A look's limits are an arc, counter-clockwise from `min` to `max`, so it has both of them or neither.",
)
CE_ARCHETYPE = Code(
    "CE_ARCHETYPE",
    "The motion spec was written for another rig. Bones with the same names may mean something else there.",
)
CE_TRACK_TARGET = Code("CE_TRACK_TARGET", "A track names one target, of the kind that has its property.")
CE_DUPLICATE_TRACK = Code(
    "CE_DUPLICATE_TRACK", "Spine holds one timeline for each target and property, so one track would be lost."
)
CE_TRACKS_OVERLAP = Code(
    "CE_TRACKS_OVERLAP",
    "Two timelines set one value, as translate and translatex do, and the later one wins.",
)
CE_EMPTY_TRACK = Code("CE_EMPTY_TRACK", "A track with no keys does nothing, and some runtimes throw on it.")
CE_KEY_VALUE = Code("CE_KEY_VALUE", "A key's `v` has the shape and range that its property needs.")
CE_KEY_ORDER = Code(
    "CE_KEY_ORDER", "Key times start at 0 or later and strictly increase, after lag and stagger, in float32."
)
CE_KEY_PAST_DURATION = Code(
    "CE_KEY_PAST_DURATION", "A key lands after the declared duration, where nothing would ever play it."
)
CE_DURATION = Code(
    "CE_DURATION",
    "Spine stores no duration: an animation ends at its last key. That must be within 1/60 s of the "
    "declared one.",
)
CE_EASING = Code(
    "CE_EASING",
    "A key has at most one of `ease` and `curve`, and only if its value can blend into a next key. Handles "
    "stay between the two keys in time.",
)
CE_CURVE_LENGTH = Code(
    "CE_CURVE_LENGTH", "A raw curve has four numbers for each channel. A short one makes NaN in runtimes."
)
CE_DRAW_ORDER = Code(
    "CE_DRAW_ORDER", "A draw-order key moves each slot once, to its own place among the emitted slots."
)
CE_POLYGON = Code(
    "CE_POLYGON",
    "A bounding box, clipping or path has one of vertices and weights, which agrees with `vertexCount`.",
)
CE_LINK = Code(
    "CE_LINK", "A linked mesh takes all of its geometry from its `source`, which is a mesh that has some."
)
CE_SEQUENCE = Code(
    "CE_SEQUENCE",
    "A sequence finds its own images, by number, and shows them all at one size. Only an attachment that has "
    "one can have its frames keyed.",
)
CE_DEFORM = Code(
    "CE_DEFORM",
    "A deform key moves vertices that its attachment has, and says once where it starts: `offset` counts "
    "numbers, and `fromVertex` counts vertices.",
)
CE_KEY_FIELDS = Code(
    "CE_KEY_FIELDS",
    "A field that an IK or transform key omits takes its default, not the value of the key before. So every "
    "key of a timeline states the same fields.",
)
CE_STAGE_BOX = Code("CE_STAGE_BOX", "`stageBox` needs a stage, and a slot on the root bone to hold it.")
CE_EDITOR_IMPORT = Code(
    "CE_EDITOR_IMPORT",
    "Runtimes play the build, but the Spine editor needs more to import it: a mesh's outline first, one "
    "order of bones in its weights, images under one folder, and the animations of sliders in its own order.",
)
CE_SHORTHAND = Code(
    "CE_SHORTHAND",
    "A `repeat`, `mirror`, oscillator or reach cannot be turned into keys: its keys are no whole cycle, or "
    "the bones that it needs are not there.",
)
CE_OUT_OF_REACH = Code(
    "CE_OUT_OF_REACH", "A point is further away than the limb is long, so the limb only points at it."
)
