"""A Spine 4.3 skeleton as typed data, with the format's own names and defaults.

The types accept whatever has the right JSON shape. Whether names resolve and arrays fit is for
`soundness` to say, so that each fault is reported under its own assertion.
Lengths are skeleton units, y up; angles are degrees, counter-clockwise; times are seconds.
"""

from typing import Any, Literal

from msgspec import Struct, field

INHERIT_MODES = ("normal", "onlyTranslation", "noRotationOrReflection", "noScale", "noScaleOrReflection")
BLEND_MODES = ("normal", "additive", "multiply", "screen")
SCALE_Y_MODES = ("none", "uniform", "volume")
POSITION_MODES = ("fixed", "percent")
SPACING_MODES = ("length", "fixed", "percent", "proportional")
ROTATE_MODES = ("tangent", "chain", "chainScale")
SEQUENCE_MODES = ("hold", "once", "loop", "pingpong", "onceReverse", "loopReverse", "pingpongReverse")
PROPERTIES = ("rotate", "x", "y", "scaleX", "scaleY", "shearY")
MIXES = ("mixRotate", "mixX", "mixY", "mixScaleX", "mixScaleY", "mixShearY")
"""A transform constraint's keys, in the order of PROPERTIES and of a key's curves."""
MIX_OF = dict(zip(PROPERTIES, MIXES, strict=True))
MIX_LEADERS = {"mixY": "mixX", "mixScaleY": "mixScaleX"}
"""A mix that is left out takes its leader's value."""
CONSTRAINT_TYPES = ("ik", "transform", "path", "physics", "slider")
DEFAULT_SKIN = "default"


def mode_name(value: str) -> str:
    """An enum value as the tuples above spell it: the format leaves the first letter's case free."""
    return value[:1].lower() + value[1:]


def colour(text: str | None) -> tuple[float, float, float, float]:
    """`rrggbb` or `rrggbbaa` as channels in 0..1. No colour is opaque white."""
    red, green, blue, alpha = (bytes.fromhex((text or "ffffff").removeprefix("#")) + b"\xff")[:4]
    return red / 255, green / 255, blue / 255, alpha / 255


class Node(Struct, rename="camel", gc=False):
    """Unknown keys are ignored, as runtimes do: editors add data of their own."""


class Header(Node):
    spine: str | None = None
    hash: str | None = None
    x: float | None = None
    y: float | None = None
    width: float | None = None
    height: float | None = None
    reference_scale: float = 100
    fps: float | None = None
    images: str | None = None
    audio: str | None = None


class Bone(Node):
    name: str
    parent: str | None = None
    length: float = 0
    x: float = 0
    y: float = 0
    rotation: float = 0
    scale_x: float = 1
    scale_y: float = 1
    shear_x: float = 0
    shear_y: float = 0
    inherit: str = "normal"
    skin: bool = False
    color: str | None = None


class Slot(Node):
    name: str
    bone: str
    attachment: str | None = None
    color: str | None = None
    dark: str | None = None
    blend: str = "normal"


class BaseConstraint(Node, tag_field="type", kw_only=True):
    name: str
    skin: bool = False

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class IkConstraint(BaseConstraint, tag="ik", kw_only=True):
    bones: list[str]
    target: str
    mix: float = 1
    softness: float = 0
    bend_positive: bool = True
    compress: bool = False
    stretch: bool = False
    scale_y: str | None = None


class ToProperty(Node):
    offset: float = 0
    max: float = 1
    scale: float = 1


class FromProperty(Node):
    offset: float = 0
    to: dict[str, ToProperty] = {}


class TransformConstraint(BaseConstraint, tag="transform", kw_only=True):
    bones: list[str]
    source: str
    local_source: bool = False
    local_target: bool = False
    additive: bool = False
    clamp: bool = False
    properties: dict[str, FromProperty] = {}
    rotation: float = 0
    x: float = 0
    y: float = 0
    scale_x: float = 0
    scale_y: float = 0
    shear_y: float = 0
    mix_rotate: float = 1
    mix_x: float = 1
    mix_y: float | None = None
    mix_scale_x: float = 1
    mix_scale_y: float | None = None
    mix_shear_y: float = 1

    def mixes(self) -> tuple[float, ...]:
        """The setup mixes in the order of PROPERTIES. One that nothing maps to is never read, and is 0."""
        driven = {name for source in self.properties.values() for name in source.to}
        x = self.mix_x if "x" in driven else 0.0
        scale_x = self.mix_scale_x if "scaleX" in driven else 0.0
        y = x if self.mix_y is None else self.mix_y
        scale_y = scale_x if self.mix_scale_y is None else self.mix_scale_y
        stated = (self.mix_rotate, x, y, scale_x, scale_y, self.mix_shear_y)
        return tuple(mix if name in driven else 0.0 for name, mix in zip(PROPERTIES, stated, strict=True))


class PathConstraint(BaseConstraint, tag="path", kw_only=True):
    bones: list[str]
    slot: str
    position_mode: str = "percent"
    spacing_mode: str = "length"
    rotate_mode: str = "tangent"
    rotation: float = 0
    position: float = 0
    spacing: float = 0
    mix_rotate: float = 1
    mix_x: float = 1
    mix_y: float | None = None


class PhysicsConstraint(BaseConstraint, tag="physics", kw_only=True):
    bone: str
    x: float = 0
    y: float = 0
    rotate: float = 0
    scale_x: float = 0
    shear_x: float = 0
    scale_y: str | None = None
    limit: float = 5000
    fps: float = 60
    inertia: float = 0.5
    strength: float = 100
    damping: float = 0.85
    mass: float = 1
    wind: float = 0
    gravity: float = 0
    mix: float = 1
    inertia_global: bool = False
    strength_global: bool = False
    damping_global: bool = False
    mass_global: bool = False
    wind_global: bool = False
    gravity_global: bool = False
    mix_global: bool = False


class SliderConstraint(BaseConstraint, tag="slider", kw_only=True):
    animation: str
    mix: float = 1
    additive: bool = False
    loop: bool = False
    time: float = 0
    bone: str | None = None
    bone_property: str | None = field(name="property", default=None)
    from_value: float = field(name="from", default=0)
    to: float = 0
    scale: float = 1
    local: bool = False


Constraint = IkConstraint | TransformConstraint | PathConstraint | PhysicsConstraint | SliderConstraint


class Sequence(Node):
    count: int = 0
    start: int = 1
    digits: int = 0
    setup: int = 0


class Attachment(Node):
    """Every type of attachment; each reads the fields that it has in the format."""

    type: Literal["region", "mesh", "linkedmesh", "boundingbox", "path", "point", "clipping"] = "region"
    name: str | None = None
    path: str | None = None
    color: str | None = None
    sequence: Sequence | None = None
    x: float = 0
    y: float = 0
    rotation: float = 0
    scale_x: float = 1
    scale_y: float = 1
    width: float | None = None
    height: float | None = None
    uvs: list[float] | None = None
    triangles: list[int] | None = None
    vertices: list[float] | None = None
    vertex_count: int | None = None
    hull: int = 0
    edges: list[int] | None = None
    source: str | None = None
    slot: str | None = None
    skin: str | None = None
    timelines: bool = True
    closed: bool = False
    constant_speed: bool = True
    lengths: list[float] | None = None
    end: str | None = None
    convex: bool = False
    inverse: bool = False

    @property
    def is_mesh(self) -> bool:
        return self.type in ("mesh", "linkedmesh")

    @property
    def is_linked(self) -> bool:
        return self.is_mesh and bool(self.source)

    @property
    def is_drawn(self) -> bool:
        return self.is_mesh or self.type == "region"

    @property
    def has_vertices(self) -> bool:
        """Whether it states vertices of its own."""
        return self.type not in ("region", "point") and not self.is_linked

    @property
    def coordinates(self) -> int:
        """Twice its number of vertices."""
        return len(self.uvs or ()) if self.is_mesh else 2 * (self.vertex_count or 0)

    @property
    def is_weighted(self) -> bool:
        """The format has no flag for this: a run of any other length than the coordinates is weighted."""
        return self.has_vertices and len(self.vertices or ()) != self.coordinates


class Skin(Node):
    name: str
    attachments: dict[str, dict[str, Attachment]] = {}
    bones: list[str] = []
    ik: list[str] = []
    transform: list[str] = []
    path: list[str] = []
    physics: list[str] = []
    slider: list[str] = []


class Event(Node):
    int_value: int = field(name="int", default=0)
    float_value: float = field(name="float", default=0)
    string: str | None = ""
    audio: str | None = None
    volume: float | None = None
    balance: float | None = None


class Offset(Node):
    slot: str
    offset: int


class Key(Node):
    """A key of any timeline. `timelines.KINDS` says which fields each reads, and their defaults."""

    time: float = 0
    curve: list[Any] | str | None = None
    value: float | None = None
    x: float | None = None
    y: float | None = None
    name: str | None = None
    color: str | None = None
    light: str | None = None
    dark: str | None = None
    inherit: str = "normal"
    mix: float | None = None
    softness: float | None = None
    bend_positive: bool = True
    compress: bool = False
    stretch: bool = False
    mix_rotate: float | None = None
    mix_x: float | None = None
    mix_y: float | None = None
    mix_scale_x: float | None = None
    mix_scale_y: float | None = None
    mix_shear_y: float | None = None
    offset: int = 0
    vertices: list[float] | None = None
    mode: str = "hold"
    index: int = 0
    delay: float | None = None
    offsets: list[Offset] | None = None
    int_value: int | None = field(name="int", default=None)
    float_value: float | None = field(name="float", default=None)
    string: str | None = None
    volume: float | None = None
    balance: float | None = None


class Folder(Node):
    slots: list[str] = []
    keys: list[Key] = []


class Animation(Node):
    slots: dict[str, dict[str, list[Key]]] = {}
    bones: dict[str, dict[str, list[Key]]] = {}
    ik: dict[str, list[Key]] = {}
    transform: dict[str, list[Key]] = {}
    path: dict[str, dict[str, list[Key]]] = {}
    physics: dict[str, dict[str, list[Key]]] = {}
    slider: dict[str, dict[str, list[Key]]] = {}
    attachments: dict[str, dict[str, dict[str, dict[str, list[Key]]]]] = {}
    draw_order: list[Key] = []
    draw_order_folder: list[Folder] = []
    events: list[Key] = []


class Document(Node):
    skeleton: Header = field(default_factory=Header)
    bones: list[Bone] = []
    slots: list[Slot] = []
    constraints: list[Constraint] = []
    skins: list[Skin] = []
    events: dict[str, Event] = {}
    animations: dict[str, Animation] = {}
