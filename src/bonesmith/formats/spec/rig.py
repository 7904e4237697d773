"""The rig spec, `rigc-rig/1`: a skeleton's structure.

Lengths are skeleton units, y up. Angles are degrees, counter-clockwise.
"""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType, field

from bonesmith.base import limits
from bonesmith.formats.spec.attachments import Attachment
from bonesmith.formats.spec.constraints import Constraint
from bonesmith.formats.spec.fields import (
    MaybeColour,
    MaybeCount,
    MaybeFlag,
    MaybeName,
    MaybeNumber,
    MaybeText,
    Name,
    Positive,
    SpineNode,
    doc,
)

Inherit = Literal["normal", "onlyTranslation", "noRotationOrReflection", "noScale", "noScaleOrReflection"]
Blend = Literal["normal", "additive", "multiply", "screen"]
Extent = Positive | UnsetType | None
Pixel = Annotated[int, Meta(ge=0, le=limits.IMAGE_SIDE.most)]
Window = tuple[Pixel, Pixel, Pixel, Pixel]


class Header(SpineNode):
    """The stage, and hints for the editor."""

    x: Annotated[MaybeNumber, doc("The stage's left edge. Default 0.")] = UNSET
    y: Annotated[MaybeNumber, doc("The stage's bottom edge. Default 0.")] = UNSET
    width: Annotated[Extent, doc("Default: the manifest's crop. Both sizes null: no stage.")] = UNSET
    height: Annotated[Extent, doc("Default: the manifest's crop. Both sizes null: no stage.")] = UNSET
    fps: Annotated[Positive | UnsetType, doc("The editor's frame rate.")] = UNSET
    reference_scale: Annotated[Positive | UnsetType, doc("Scales wind and gravity. Default 100.")] = UNSET
    images: Annotated[MaybeText, doc("The editor's images path, copied as it is.")] = UNSET
    audio: Annotated[str | UnsetType | None, doc("The editor's audio path, copied as it is.")] = UNSET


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
    keep: Annotated[bool, doc("Emit the slot even if nothing fills it.")] = False


class Detached(SpineNode):
    bone: Annotated[Name, doc("The bone that must stay free.")]
    not_under: Annotated[Name, doc("The bone that it must not descend from.")]
    why: Annotated[MaybeText, doc("Printed if the rule breaks.")] = UNSET


class Waiver(SpineNode):
    code: Annotated[Name, doc('A "does nothing" assertion, such as A23_PHYSICS_CONSTRAINT_EFFECTIVE.')]
    target: Annotated[Name, doc("The constraint that it is waived for.")]
    why: Annotated[Name, doc("The reason, which the report prints.")]


class Invariants(SpineNode):
    """What the gate should hold the rig to, and the skeleton cannot say about itself."""

    mesh_slots: Annotated[MaybeCount, doc("The most slots that may hold a mesh (A13).")] = UNSET
    mesh_triangles: Annotated[MaybeCount, doc("The most triangles in one mesh (A13).")] = UNSET
    axis_bone: Annotated[MaybeName, doc("Bones under it move only along its x axis (A24).")] = UNSET
    mass_bone: Annotated[MaybeName, doc("Its movement counts toward the stroke (A29, A30).")] = UNSET
    detached: Annotated[list[Detached], doc("Parentage that is forbidden (A25).")] = []
    waive: Annotated[list[Waiver], doc("Assertions excused for one target each.")] = []


Skin = dict[str, dict[str, Attachment]]


class Rig(SpineNode):
    spec: Annotated[Literal["rigc-rig/1"], doc("The format's tag.")]
    name: Annotated[Name, doc("A motion spec's `archetype` must equal it.")]
    bones: Annotated[list[Bone], Meta(min_length=1, max_length=limits.BONES.most), doc("Parents first.")]
    slots: Annotated[list[Slot], Meta(max_length=limits.SLOTS.most), doc("In draw order, back to front.")]
    images: Annotated[MaybeText, doc("The images folder, relative to this file. Default: its folder.")] = (
        UNSET
    )
    skeleton: Annotated[Header, doc("The stage.")] = field(default_factory=Header)
    skins: Annotated[dict[str, Skin], doc("Skin, then slot, then placeholder, then attachment.")] = {}
    constraints: Annotated[
        list[Constraint], Meta(max_length=limits.CONSTRAINTS.most), doc("Applied in this order.")
    ] = []
    trim: Annotated[
        dict[str, Window] | bool,
        doc("Region name to the [left, top, width, height] that it keeps in every build. false: never trim."),
    ] = True
    invariants: Annotated[Invariants, doc("Facts for the gate.")] = field(default_factory=Invariants)
