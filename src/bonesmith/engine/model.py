"""A skeleton frozen for playing: names resolved to indices, defaults filled in, bulk data in flat arrays.

Nothing here imports NumPy, so that `build` can step animations without paying for it. The arrays
support the buffer protocol: `numpy.asarray` views one without a copy.

Everything that can be keyed lives in one vector of doubles, the pose's *values*: a block for each
bone, then each slot, then each constraint. `layout` names the fields of each block.
"""

from array import array

from msgspec import Struct, field


def _doubles() -> "array[float]":
    return array("d")


def _floats() -> "array[float]":
    return array("f")


def _ints() -> "array[int]":
    return array("i")


class Bone(Struct, gc=False):
    """`parent` is -1 for a root. A `skin_only` bone is active only in skins that list it."""

    name: str
    parent: int
    length: float
    skin_only: bool


class Slot(Struct, gc=False):
    """`blend` indexes `document.BLEND_MODES`; `placeholder` is the setup one, or -1.

    Its posed vertices start at vertex `first_vertex` of a pose, with room for its largest attachment.
    """

    name: str
    bone: int
    blend: int
    has_dark: bool
    placeholder: int
    first_vertex: int = 0
    first_deform: int = 0


class Page(Struct, gc=False):
    """An atlas page. The size is the declared one, which UVs are fractions of."""

    name: str
    width: int
    height: int
    pma: bool


class Picture(Struct, gc=False):
    """How an attachment shows one atlas region: its only one, or one frame of its sequence.

    Its u, v pairs start at number `first_uv` of `Model.uvs`, as fractions of the page, v down.
    `first_point` is where its vertices start; it differs between a region's frames, which are
    trimmed differently.
    """

    region: str
    page: int
    first_uv: int
    first_point: int


class Attachment(Struct, gc=False):
    """Any attachment, as vertices. `kind` is a `layout.Kind`.

    A region is four corners: bottom left, top left, top right, bottom right. A point is two
    vertices: its position, and one unit further along its direction.
    Unweighted vertices are x, y pairs in the slot's bone, from pair `first_point` of `Model.points`.
    Weighted ones have `first_span` >= 0: vertex i owns the influences from `spans[first_span + i]`
    up to the next span.
    """

    name: str
    kind: int
    slot: int
    vertex_count: int
    first_point: int = 0
    first_span: int = -1
    deform_length: int = 0
    # The attachment whose deform and sequence keys it follows: itself, unless it is a linked mesh.
    follows: int = -1
    color: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)
    first_picture: int = 0
    picture_count: int = 0
    setup_picture: int = 0
    # Its corner indices, three a triangle, in `Model.triangles`.
    first_corner: int = 0
    corner_count: int = 0
    # Paths; `first_length` indexes `Model.lengths`.
    closed: bool = False
    constant_speed: bool = True
    first_length: int = 0
    # Clips; `end_slot` is the last slot clipped, or -1 for all that follow.
    end_slot: int = -1
    convex: bool = False
    inverse: bool = False


class Mapping(Struct, gc=False):
    """One arrow of a transform constraint: `to = to_offset + (from - from_offset) * scale`.

    `source` and `target` are `layout.Property` values. The result is kept between `low` and `high`.
    """

    source: int
    target: int
    from_offset: float
    to_offset: float
    scale: float
    low: float
    high: float


class Constraint(Struct, gc=False, kw_only=True):
    """Any constraint; `kind` is a `layout.Step`. What can be keyed is in the values, not here.

    Its bones are `bone_count` entries of `Model.members` from `first_bone`. `source` is the IK
    target, the transform's or slider's source bone (-1 for none), the physics bone, or the path's slot.
    """

    name: str
    kind: int
    skin_only: bool
    source: int
    first_bone: int = 0
    bone_count: int = 0
    scale_y_mode: int = 0
    # Transform and slider; `offsets` are in the order of `layout.Property`.
    local_source: bool = False
    local_target: bool = False
    additive: bool = False
    offsets: tuple[float, ...] = (0.0,) * 6
    first_mapping: int = 0
    mapping_count: int = 0
    # Slider
    animation: int = -1
    loop: bool = False
    # Path
    position_mode: int = 0
    spacing_mode: int = 0
    rotate_mode: int = 0
    # Physics: how much of each component it drives, and which of an instance's springs is its own.
    x: float = 0.0
    y: float = 0.0
    rotate: float = 0.0
    scale_x: float = 0.0
    shear_x: float = 0.0
    limit: float = 0.0
    step: float = 0.0
    spring: int = -1


class Skin(Struct):
    """`attachments` maps a placeholder's index to an attachment's."""

    name: str
    attachments: dict[int, int]
    bones: list[int]
    constraints: list[int]


class Channel(Struct, gc=False):
    """One keyed number. `blend` is a `layout.Blend`, and says what `target` indexes.

    It is skipped while `owner` (a bone, or the bone count plus a constraint; -1 for none) is
    inactive. Its keys are `key_count` rows of `Model.keys` from `first_key`. `subject` is the
    attachment of a deform or sequence, or where the setup order of the slots starts in `Model.orders`.
    """

    blend: int
    target: int
    owner: int
    first_key: int
    key_count: int
    can_add: bool = False
    subject: int = -1


class Event(Struct, frozen=True):
    """An event key, with the event's defaults filled in."""

    time: float
    name: str
    int_value: int
    float_value: float
    string: str
    audio: str | None
    volume: float
    balance: float


class Animation(Struct):
    name: str
    duration: float
    first_channel: int
    channel_count: int
    events: list[Event]


class Model(Struct, kw_only=True):
    reference_scale: float = 100.0
    bones: list[Bone] = []
    slots: list[Slot] = []
    constraints: list[Constraint] = []
    mappings: list[Mapping] = []
    attachments: list[Attachment] = []
    pictures: list[Picture] = []
    pages: list[Page] = []
    skins: list[Skin] = []
    animations: list[Animation] = []
    channels: list[Channel] = []
    # Each is a slot's index and a name that a skin can fill.
    placeholders: list[tuple[int, str]] = []
    # The room that one pose needs: vertices for all slots, deform numbers, and springs.
    vertex_count: int = 0
    deform_length: int = 0
    spring_count: int = 0
    # Keys over all channels; some channels share theirs.
    played_keys: int = 0

    setup: "array[float]" = field(default_factory=_doubles)
    members: "array[int]" = field(default_factory=_ints)
    points: "array[float]" = field(default_factory=_doubles)
    spans: "array[int]" = field(default_factory=_ints)
    # Four numbers an influence: bone, x, y, weight.
    influences: "array[float]" = field(default_factory=_floats)
    uvs: "array[float]" = field(default_factory=_floats)
    triangles: "array[int]" = field(default_factory=_ints)
    lengths: "array[float]" = field(default_factory=_doubles)
    # Rows of `layout.KeyField`.
    keys: "array[float]" = field(default_factory=_doubles)
    # The data that keys point into: whole deform offsets, and slot orders.
    deforms: "array[float]" = field(default_factory=_floats)
    orders: "array[int]" = field(default_factory=_ints)

    def bones_of(self, slot: int, attachment: int) -> list[int]:
        """The bones that move an attachment in a slot."""
        mesh = self.attachments[attachment]
        if mesh.first_span < 0:
            return [self.slots[slot].bone]
        first, last = self.spans[mesh.first_span], self.spans[mesh.first_span + mesh.vertex_count]
        return list(dict.fromkeys(map(int, self.influences[4 * first : 4 * last : 4])))

    def moved_by(self, constraint: int) -> list[int]:
        """The bones that a constraint moves."""
        each = self.constraints[constraint]
        return list(self.members[each.first_bone : each.first_bone + each.bone_count])


def fullest_skin(model: Model) -> str | None:
    """The skin to wear when none is asked for; None if the default one holds the figure."""
    at_setup = {slot.placeholder for slot in model.slots}

    def filled(placeholders: dict[int, int]) -> tuple[int, int]:
        pictured = [each for each, index in placeholders.items() if model.attachments[index].picture_count]
        return len(at_setup.intersection(pictured)), len(pictured)

    counts = {skin.name: filled(skin.attachments) for skin in model.skins}
    default = counts.pop("default", (0, 0))
    best = max(counts, key=counts.__getitem__, default=None)
    return best if best is not None and counts[best] > default else None
