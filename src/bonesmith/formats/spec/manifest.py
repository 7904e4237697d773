"""The cut manifest: art that was measured in one picture, the crop.

Points are crop pixels with y down, angles are screen degrees (clockwise), and paths are relative to
the manifest.
"""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import UNSET, Meta, UnsetType, field

from bonesmith.formats.spec.fields import (
    Inner,
    MaybeName,
    MaybeNumber,
    MaybeText,
    Name,
    Names,
    Node,
    Number,
    Outline,
    Point,
    Positive,
    Rows,
    Size,
    doc,
)
from bonesmith.formats.spec.generators import Bias


class Box(Node, kw_only=True):
    x: Annotated[Number, doc("The left edge in the source picture.")] = 0
    y: Annotated[Number, doc("The top edge in the source picture.")] = 0
    w: Annotated[Positive, doc("The width in pixels.")]
    h: Annotated[Positive, doc("The height in pixels.")]


class Crop(Box):
    resample: Annotated[Any, doc("How the crop was scaled; a record only.")] = UNSET


class Axis(Node):
    deg: Annotated[Number, doc("The direction of travel.")]
    unit: Annotated[Point | UnsetType, doc("The same as cosine and sine, as a check.")] = UNSET


class Stroke(Node):
    amplitude: Annotated[Number | None, doc("A record only.")] = None
    extension: Annotated[Number | None, doc("A record only.")] = None
    contact_depth: Annotated[Positive | None, doc("The furthest advance along the axis (A29).")] = None
    cap_containment_ceiling: Annotated[Positive | None, doc("The furthest that stays covered (A30).")] = None


class RingMesh(Node, tag_field="kind", tag="ring"):
    """The ring generator on the part's `polygon`. A mesh with no `kind` is one."""

    is_default: ClassVar[bool] = True

    center: Annotated[Point, doc("A point that sees the whole polygon.")]
    inner: Annotated[Inner, doc("The size of the moving ring, as a fraction of the polygon.")]
    hull: Annotated[Literal["polygon"], doc("Where the hull comes from.")] = "polygon"
    control_bone: Annotated[MaybeName, doc("The bone that moves the opening.")] = UNSET
    control_bones: Annotated[Names | UnsetType, doc("Several such bones, in place of one.")] = UNSET
    bias: Annotated[Bias | UnsetType, doc("Lets one side move more than the other.")] = UNSET


class RibbonMesh(Node, tag_field="kind", tag="ribbon"):
    """The ribbon generator on the part's window."""

    rows: Annotated[Rows, doc("Rows of two vertices, from top to bottom.")]
    chain: Annotated[Names, doc("The bones that follow the slot's bone down the strip.")]


class Part(Node):
    """A window of the crop, and the images that fill it."""

    slot: Annotated[Name, doc("The part's name, and the slot that it fills.")]
    offset: Annotated[Point, doc("The window's top left corner.")]
    rig_slot: Annotated[MaybeName, doc("The slot that it fills, if the rig names it otherwise.")] = UNSET
    draw_order: Annotated[MaybeNumber, doc("Its rank, back to front; must agree with the rig.")] = UNSET
    size: Annotated[Size | UnsetType, doc("The window's size, and each image's. Default: the crop.")] = UNSET
    image: Annotated[Name | None, doc("Its image. With no image and no states, it is skipped.")] = None
    states: Annotated[dict[str, Name | None], doc("Alternative images by state; null for none.")] = {}
    state_key: Annotated[str | None, doc("Its entry in `state_machine`; a record only.")] = None
    polygon: Annotated[Outline | None, doc("Its outline; a ring's hull.")] = None
    mesh: Annotated[RingMesh | RibbonMesh | None, doc("Makes its images meshes.")] = None


Anchor = Annotated[list[Number], Meta(min_length=2, max_length=3)]


class Manifest(Node):
    crop: Annotated[Crop, doc("The picture. Its bottom left corner is the world's origin.")]
    parts: Annotated[list[Part], doc("The art.")]
    tag: Annotated[MaybeText, doc("The tag of the tool that measured it.")] = field(
        name="schema", default=UNSET
    )
    base: Annotated[MaybeText, doc("The source picture; a record only.")] = UNSET
    anchors: Annotated[dict[str, Anchor], doc("Points by name: x, y and perhaps a facing.")] = {}
    axis: Annotated[Axis | UnsetType, doc("The line that the motion follows.")] = UNSET
    stroke: Annotated[Stroke, doc("Limits on movement along the axis.")] = field(default_factory=Stroke)
    insertion: Annotated[Point | UnsetType, doc("Where the axis enters; a record only.")] = UNSET
    roi: Annotated[Box | UnsetType, doc("The region of interest; a record only.")] = UNSET
    state_machine: Annotated[dict[str, list[str]], doc("States by key; a record only.")] = {}
