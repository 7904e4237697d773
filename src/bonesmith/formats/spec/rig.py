"""The rig spec, `rigc-rig/1`: a skeleton's structure.

Lengths are skeleton units, y up. Angles are degrees, counter-clockwise.
"""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType, field

from bonesmith.base import limits
from bonesmith.formats.roles import Facing
from bonesmith.formats.spec.attachments import Attachment
from bonesmith.formats.spec.constraints import Constraint
from bonesmith.formats.spec.fields import (
    Int32,
    MaybeColour,
    MaybeCount,
    MaybeFlag,
    MaybeName,
    MaybeNumber,
    MaybeText,
    Name,
    Names,
    Number,
    Point,
    Positive,
    SpineNode,
    doc,
)

Inherit = Literal["normal", "onlyTranslation", "noRotationOrReflection", "noScale", "noScaleOrReflection"]
Blend = Literal["normal", "additive", "multiply", "screen"]
Members = list[Name] | UnsetType
Extent = Positive | UnsetType | None
Pixel = Annotated[int, Meta(ge=0, le=limits.IMAGE_SIDE.most)]
Window = tuple[Pixel, Pixel, Pixel, Pixel]


class StageBox(SpineNode):
    """Puts the stage's corners in the default skin, as a bounding box that a game can read."""

    slot: Annotated[Name, doc("A slot on the root bone.")]
    attachment: Annotated[Name, doc("The box's placeholder.")]


class Header(SpineNode):
    """The stage, and hints for the editor."""

    x: Annotated[MaybeNumber, doc("The stage's left edge. Default 0.")] = UNSET
    y: Annotated[MaybeNumber, doc("The stage's bottom edge. Default 0.")] = UNSET
    width: Annotated[Extent, doc("Default: the manifest's crop. Both sizes null: no stage.")] = UNSET
    height: Annotated[Extent, doc("Default: the manifest's crop. Both sizes null: no stage.")] = UNSET
    fps: Annotated[Positive | UnsetType, doc("The editor's frame rate.")] = UNSET
    reference_scale: Annotated[Positive | UnsetType, doc("Scales wind and gravity. Default 100.")] = UNSET
    images: Annotated[
        str | UnsetType | None, doc("The editor's images path. Default: the images folder, from the output.")
    ] = UNSET
    audio: Annotated[str | UnsetType | None, doc("The editor's audio path, copied as it is.")] = UNSET
    stage_box: Annotated[StageBox | UnsetType, doc("Also emits the stage as a bounding box (A50).")] = UNSET


class Measured(SpineNode):
    """Where in the cut manifest a bone's position and rotation are read."""

    anchor: Annotated[MaybeName, doc("Sit on this entry of `anchors`.")] = UNSET
    slot_window: Annotated[MaybeName, doc("Sit on the centre of this slot's part.")] = UNSET
    mesh_center: Annotated[MaybeName, doc("Sit on the `mesh.center` of this slot's part.")] = UNSET
    rotation: Annotated[
        Literal["axis", "anchor"] | UnsetType, doc("Turn by the manifest's axis, or the anchor's facing.")
    ] = UNSET


class Bone(SpineNode):
    name: Annotated[Name, doc("Unique among bones.")]
    parent: Annotated[Name | UnsetType | None, doc("An earlier bone. Only the root has none.")] = UNSET
    length: Annotated[MaybeNumber, doc("Along its x axis; IK and physics use it. Default 0.")] = UNSET
    x: Annotated[MaybeNumber, doc("In the parent's space. Default 0.")] = UNSET
    y: Annotated[MaybeNumber, doc("In the parent's space. Default 0.")] = UNSET
    rotation: Annotated[MaybeNumber, doc("Degrees counter-clockwise from the parent. Default 0.")] = UNSET
    scale_x: Annotated[MaybeNumber, doc("Default 1.")] = UNSET
    scale_y: Annotated[MaybeNumber, doc("Default 1.")] = UNSET
    shear_x: Annotated[MaybeNumber, doc("Degrees. Default 0.")] = UNSET
    shear_y: Annotated[MaybeNumber, doc("Degrees. Default 0.")] = UNSET
    inherit: Annotated[Inherit | UnsetType, doc("What it takes from its parent. Default normal.")] = UNSET
    skin: Annotated[MaybeFlag, doc("Active only while a skin that lists it is worn. Default false.")] = UNSET
    color: Annotated[MaybeColour, doc("Its colour in the editor.")] = UNSET
    icon: Annotated[MaybeText, doc("Its icon in the editor.")] = UNSET
    icon_size: Annotated[MaybeNumber, doc("Scales its icon. Default 1.")] = UNSET
    icon_rotation: Annotated[MaybeNumber, doc("Turns its icon, in degrees. Default 0.")] = UNSET
    visible: Annotated[MaybeFlag, doc("Whether the editor shows it. Default true.")] = UNSET
    measured: Annotated[Measured | UnsetType, doc("Takes x, y or rotation from the cut manifest.")] = field(
        name="from", default=UNSET
    )


class Slot(SpineNode):
    name: Annotated[Name, doc("Unique among slots.")]
    bone: Annotated[Name, doc("The bone that carries it.")]
    attachment: Annotated[
        Name | UnsetType | None, doc("What it shows at setup; null for nothing. Or use the motion's `setup`.")
    ] = UNSET
    color: Annotated[MaybeColour, doc("A tint. Default: white.")] = UNSET
    dark: Annotated[MaybeColour, doc("The colour that black becomes (two-colour tint).")] = UNSET
    blend: Annotated[Blend | UnsetType, doc("Default normal.")] = UNSET
    visible: Annotated[MaybeFlag, doc("Whether the editor shows it. Default true.")] = UNSET
    keep: Annotated[bool, doc("Emit the slot even if nothing fills it.")] = False
    external: Annotated[
        list[Name], doc("Placeholders that no skin here has, because the game supplies them.")
    ] = []


class Detached(SpineNode):
    bone: Annotated[Name, doc("The bone that must stay free.")]
    not_under: Annotated[Name, doc("The bone that it must not descend from.")]
    why: Annotated[MaybeText, doc("Printed if the rule breaks.")] = UNSET


class Waiver(SpineNode):
    code: Annotated[Name, doc("An assertion that can be waived, such as A23.")]
    target: Annotated[Name, doc("A constraint, bone or event, or an attachment as skin/slot/name.")]
    why: Annotated[Name, doc("The reason, which the report prints.")]


class MayFold(SpineNode):
    slot: Annotated[Name, doc("The slot whose meshes may turn triangles over.")]
    why: Annotated[Name, doc("The reason, which the report prints.")]


class DrivenMix(SpineNode):
    constraint: Annotated[Name, doc("A muted constraint that the game turns on.")]
    type: Annotated[Literal["ik", "transform"], doc("Its type.")]
    why: Annotated[Name, doc("The reason, which the report prints.")]


class Reason(SpineNode):
    why: Annotated[Name, doc("The reason, which the report prints.")]


class BoneAxis(SpineNode):
    name: Annotated[Name, doc("What findings call it.")]
    through: Annotated[tuple[Name, Name], doc("The line runs through the origins of these two bones.")]
    bones: Annotated[Names, doc("The bones whose x axes follow the line at setup.")]
    tolerance: Annotated[float, Meta(gt=0, lt=90), doc("In degrees.")]


class SliderInput(SpineNode):
    slider: Annotated[Name, doc("A slider constraint.")]
    value: Annotated[Number, doc("The value of its bone's property; its time, if it has no bone.")]


class SliderCombination(SpineNode):
    inputs: Annotated[list[SliderInput], Meta(min_length=1), doc("The sliders that are set together.")]


class Invariants(SpineNode):
    """What the gate should hold the rig to, and the skeleton cannot say about itself."""

    mesh_slots: Annotated[MaybeCount, doc("The most slots that may hold a mesh (A13).")] = UNSET
    mesh_triangles: Annotated[MaybeCount, doc("The most triangles in one mesh (A13).")] = UNSET
    axis_bone: Annotated[MaybeName, doc("Bones under it move only along its x axis (A24).")] = UNSET
    mass_bone: Annotated[MaybeName, doc("Its movement counts toward the stroke (A29, A30).")] = UNSET
    detached: Annotated[list[Detached], doc("Parentage that is forbidden (A25).")] = []
    deform_may_fold: Annotated[list[MayFold], doc("Slots whose meshes may fold (A39, A53).")] = []
    consumer_driven_mix: Annotated[list[DrivenMix], doc("Constraints that may stay muted (A47, A48).")] = []
    idle_drives_meshes: Annotated[Reason | UnsetType, doc('Lets "idle" key the bones of meshes (A15).')] = (
        UNSET
    )
    axes: Annotated[list[BoneAxis], doc("Lines that bones lie along (A51).")] = []
    deform_slider_combinations: Annotated[
        list[SliderCombination], doc("Slider settings at which no mesh may fold (A53).")
    ] = []
    waive: Annotated[list[Waiver], doc("Assertions excused for one target each.")] = []


class Skin(SpineNode):
    """A set of attachments. One with no other field may be written as its `attachments` alone."""

    attachments: Annotated[dict[str, dict[str, Attachment]], doc("By slot, then placeholder.")] = {}
    bones: Annotated[Members, doc('The bones that it turns on. Each has "skin": true.')] = UNSET
    ik: Annotated[Members, doc("The IK constraints that it turns on.")] = UNSET
    transform: Annotated[Members, doc("The transform constraints that it turns on.")] = UNSET
    path: Annotated[Members, doc("The path constraints that it turns on.")] = UNSET
    physics: Annotated[Members, doc("The physics constraints that it turns on.")] = UNSET
    slider: Annotated[Members, doc("The sliders that it turns on.")] = UNSET
    color: Annotated[MaybeColour, doc("Its colour in the editor.")] = UNSET


class Event(SpineNode):
    """Something that a game is told of during an animation. Its values are the defaults of its keys."""

    int_value: Annotated[Int32 | UnsetType, doc("Default 0.")] = field(name="int", default=UNSET)
    float_value: Annotated[MaybeNumber, doc("Default 0.")] = field(name="float", default=UNSET)
    string: Annotated[MaybeText, doc("Default: empty.")] = UNSET
    audio: Annotated[MaybeText, doc("A sound file, under the editor's audio path.")] = UNSET
    volume: Annotated[MaybeNumber, doc("0 to 1. Needs `audio`.")] = UNSET
    balance: Annotated[MaybeNumber, doc("-1 (left) to 1 (right). Needs `audio`.")] = UNSET


class Figure(SpineNode):
    """What the rig is a picture of. It changes nothing in the skeleton."""

    facing: Annotated[
        Facing | UnsetType,
        doc("For `animate` and `lint`. Default: as its toes point."),
    ] = UNSET
    origin: Annotated[
        Point | UnsetType, doc("The picture's pixel at world 0, 0. Default: the picture is the stage.")
    ] = UNSET
    scale: Annotated[Positive, doc("Units in one of the picture's pixels.")] = 1
    ranges: Annotated[
        dict[str, tuple[Number, Number]],
        doc("By bone: the least and most degrees that it turns without a flaw."),
    ] = {}


class Look(SpineNode):
    """A bone that a puppet turns to a point that the game sets. It changes nothing in the skeleton."""

    bone: Annotated[Name, doc("The bone that turns. It has at most one look.")]
    target: Annotated[
        MaybeName, doc('The name of a point in the game, not of a bone. Default "default".')
    ] = UNSET
    axis: Annotated[MaybeNumber, doc("What is aimed: degrees from the bone's x axis. Default 0.")] = UNSET
    speed: Annotated[Positive | UnsetType, doc("The most degrees a second. Default: no limit.")] = UNSET
    slerp: Annotated[
        Positive | UnsetType, doc("Eases in: after t seconds, e^(-slerp * t) of the turn is left.")
    ] = UNSET
    min: Annotated[MaybeNumber, doc("The least degrees from its setup rotation. Needs `max`.")] = UNSET
    max: Annotated[MaybeNumber, doc("The most degrees from its setup rotation. Needs `min`.")] = UNSET


class Rig(SpineNode):
    spec: Annotated[Literal["rigc-rig/1"], doc("The format's tag.")]
    name: Annotated[Name, doc("A motion spec's `archetype` must equal it.")]
    bones: Annotated[list[Bone], Meta(min_length=1, max_length=limits.BONES.most), doc("Parents first.")]
    slots: Annotated[list[Slot], Meta(max_length=limits.SLOTS.most), doc("In draw order, back to front.")]
    images: Annotated[MaybeText, doc("The images folder, relative to this file. Default: its folder.")] = (
        UNSET
    )
    skeleton: Annotated[Header, doc("The stage.")] = field(default_factory=Header)
    skins: Annotated[dict[str, Skin], doc("By name.")] = {}
    constraints: Annotated[
        list[Constraint], Meta(max_length=limits.CONSTRAINTS.most), doc("Applied in this order.")
    ] = []
    trim: Annotated[
        dict[str, Window] | bool,
        doc("Region name to the [left, top, width, height] that it keeps in every build. false: never trim."),
    ] = True
    events: Annotated[dict[str, Event], doc("By name.")] = {}
    figure: Annotated[Figure, doc("Facts for the tools that write motion.")] = field(default_factory=Figure)
    invariants: Annotated[Invariants, doc("Facts for the gate.")] = field(default_factory=Invariants)
    looks: Annotated[list[Look], Meta(max_length=limits.BONES.most), doc("Look-ats, for a puppet.")] = []
