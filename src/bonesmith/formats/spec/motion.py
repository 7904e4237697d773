"""The motion spec, `rigc-motion/1`: everything about time. Times are seconds."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType, field

from bonesmith.formats.spec.constraints import Spring
from bonesmith.formats.spec.expect import Expect, LintWaiver
from bonesmith.formats.spec.fields import (
    Fraction,
    Int32,
    MaybeColour,
    MaybeCount,
    MaybeFlag,
    MaybeName,
    MaybeNumber,
    MaybeNumbers,
    MaybeText,
    Name,
    Names,
    Number,
    Seconds,
    SpineNode,
    Whole,
    doc,
)
from bonesmith.formats.spec.shorthand import MOST_LAPS, Mirror, Oscillator, Reaching

BoneProperty = Literal[
    "translate",
    "translatex",
    "translatey",
    "rotate",
    "scale",
    "scalex",
    "scaley",
    "shear",
    "shearx",
    "sheary",
    "inherit",
]
SlotProperty = Literal["attachment", "rgba", "rgb", "alpha", "rgba2", "rgb2"]
PhysicsProperty = Literal["mix", "reset", "inertia", "strength", "damping", "mass", "wind", "gravity"]
Property = Literal[BoneProperty, SlotProperty, PhysicsProperty, "position", "spacing", "time"]
SequenceMode = Literal["hold", "once", "loop", "pingpong", "onceReverse", "loopReverse", "pingpongReverse"]
Value = list[Number] | str | None
ALL_PHYSICS = "*"
Handles = tuple[Number, Number, Number, Number]
Rgba = tuple[Fraction, Fraction, Fraction, Fraction]


class EasedKey(SpineNode, kw_only=True):
    """A key with a way to reach the next one. With neither `ease` nor `curve`, the way is linear."""

    t: Annotated[Number, doc("Seconds; later than the key before.")]
    ease: Annotated[MaybeName, doc('An entry of `easings`, a built-in easing, or "stepped".')] = UNSET
    curve: Annotated[
        list[Number] | Literal["stepped"] | UnsetType,
        doc("Absolute control points: time, value, time, value for each channel."),
    ] = UNSET


class Key(EasedKey):
    v: Annotated[
        Value | dict[str, Value] | UnsetType,
        doc("A number for each channel, an attachment, an inherit mode or null. On a group, also by member."),
    ] = UNSET


class Track(SpineNode):
    """Keys for one property. It names one of `bone`, `slot`, `physics`, `path`, `slider` and `group`."""

    property: Annotated[Property, doc("What is keyed.")]
    keys: Annotated[list[Key], doc("In time order.")]
    bone: Annotated[MaybeName, doc("The bone to key.")] = UNSET
    slot: Annotated[MaybeName, doc("The slot to key.")] = UNSET
    physics: Annotated[MaybeName, doc('The physics constraint to key; "*" is the global timeline.')] = UNSET
    path: Annotated[MaybeName, doc("The path constraint to key.")] = UNSET
    slider: Annotated[MaybeName, doc("The slider to key.")] = UNSET
    group: Annotated[MaybeName, doc("An entry of `groups`: every member gets these keys.")] = UNSET
    lag: Annotated[Number, doc("Seconds added to every key.")] = 0
    stagger: Annotated[Number, doc("Seconds added again for each member of the group after the first.")] = 0
    unbounded: Annotated[bool, doc("Lets an alpha or a physics mix go outside 0 to 1.")] = False
    repeat: Annotated[int, Meta(ge=1, le=MOST_LAPS), doc("Plays the keys so many times, end to end.")] = 1
    mirror: Annotated[Mirror | UnsetType, doc("Keys the bone on the other side too.")] = UNSET


class IkKey(EasedKey):
    """A curve's channels are mix and softness."""

    mix: Annotated[MaybeNumber, doc("0 to 1. Default 1.")] = UNSET
    softness: Annotated[MaybeNumber, doc("Default 0.")] = UNSET
    bend_positive: Annotated[MaybeFlag, doc("Default: the rig's.")] = UNSET
    compress: Annotated[MaybeFlag, doc("Default: the rig's.")] = UNSET
    stretch: Annotated[MaybeFlag, doc("Default: the rig's.")] = UNSET


class IkTrack(SpineNode):
    constraint: Annotated[Name, doc("The IK constraint to key.")]
    keys: Annotated[list[IkKey], doc("In time order. All state the same fields.")]
    unbounded: Annotated[bool, doc("Lets `mix` go outside 0 to 1.")] = False


class TransformKey(EasedKey):
    """A curve's channels are the six mixes, in this order."""

    mix_rotate: Annotated[MaybeNumber, doc("Default 1.")] = UNSET
    mix_x: Annotated[MaybeNumber, doc("Default 1.")] = UNSET
    mix_y: Annotated[MaybeNumber, doc("Default: the key's mixX.")] = UNSET
    mix_scale_x: Annotated[MaybeNumber, doc("Default 1.")] = UNSET
    mix_scale_y: Annotated[MaybeNumber, doc("Default 1.")] = UNSET
    mix_shear_y: Annotated[MaybeNumber, doc("Default 1.")] = UNSET


class TransformTrack(SpineNode):
    constraint: Annotated[Name, doc("The transform constraint to key.")]
    keys: Annotated[list[TransformKey], doc("In time order. All state the same fields.")]


class DeformKey(EasedKey):
    """A curve has one channel, which runs from 0 at this key to 1 at the next."""

    offset: Annotated[MaybeCount, doc("How many numbers are skipped before `vertices`. Default 0.")] = UNSET
    from_vertex: Annotated[MaybeCount, doc("The first vertex that moves, in place of `offset`.")] = UNSET
    vertices: Annotated[
        MaybeNumbers | None,
        doc("x, y moves from setup: a pair for each vertex, or each weight. None: setup."),
    ] = UNSET


class AttachmentTrack(SpineNode, kw_only=True):
    skin: Annotated[MaybeName, doc('The skin that holds the attachment. Default: "default".')] = UNSET
    slot: Annotated[Name, doc("The slot that holds it.")]
    attachment: Annotated[Name, doc("Its placeholder.")]


class DeformTrack(AttachmentTrack, kw_only=True):
    """Moves the vertices of a mesh, bounding box, clipping or path."""

    keys: Annotated[list[DeformKey], doc("In time order.")]


class SequenceKey(SpineNode):
    t: Annotated[Number, doc("Seconds; later than the key before.")]
    mode: Annotated[SequenceMode | UnsetType, doc("How the frames advance. Default hold.")] = UNSET
    index: Annotated[MaybeCount, doc("The frame to start on, counted from 0. Default 0.")] = UNSET
    delay: Annotated[Seconds | UnsetType, doc("Seconds for each frame. Default: the last key's.")] = UNSET


class SequenceTrack(AttachmentTrack, kw_only=True):
    """Steps through the frames of an attachment's `sequence`."""

    keys: Annotated[list[SequenceKey], doc("In time order.")]


class EventKey(SpineNode):
    t: Annotated[Number, doc("Seconds; not before the key before.")]
    name: Annotated[Name, doc("One of the rig's `events`.")]
    int_value: Annotated[Int32 | UnsetType, doc("Default: the event's.")] = field(name="int", default=UNSET)
    float_value: Annotated[MaybeNumber, doc("Default: the event's.")] = field(name="float", default=UNSET)
    string: Annotated[MaybeText, doc("Default: the event's.")] = UNSET
    volume: Annotated[MaybeNumber, doc("Only for an event with `audio`.")] = UNSET
    balance: Annotated[MaybeNumber, doc("Only for an event with `audio`.")] = UNSET


class Offset(SpineNode):
    slot: Annotated[Name, doc("The slot to move.")]
    offset: Annotated[Whole, doc("Places toward the front, counted from the setup order.")]


class DrawOrderKey(SpineNode):
    t: Annotated[Number, doc("Seconds; later than the key before.")]
    offsets: Annotated[list[Offset] | UnsetType, doc("The slots that move. None: the setup order.")] = UNSET


class Folder(SpineNode):
    """Reorders some slots among the places that they hold, and leaves the others alone."""

    slots: Annotated[Names, doc("The slots, back to front.")]
    keys: Annotated[list[DrawOrderKey], doc("In time order. Offsets count places within `slots`.")]


class Animation(SpineNode):
    duration: Annotated[Seconds, doc("The last key lands on it, or at most 1/60 s before.")]
    loop: Annotated[MaybeFlag, doc("A hint for players, kept in the meta file.")] = UNSET
    key_times: Annotated[
        Literal["down", "nearest"], doc('How times round to float32. "nearest" is as the editor does it.')
    ] = "down"
    bpm: Annotated[
        Annotated[float, Meta(ge=1, le=6000)] | UnsetType,
        doc("Beats a minute. Every time in it is then in beats."),
    ] = UNSET
    tracks: Annotated[list[Track], doc("One for each target and property.")] = []
    oscillate: Annotated[list[Oscillator], doc("Sine waves on bones and chains.")] = []
    reach: Annotated[list[Reaching], doc("Hands and feet that go to points in the picture.")] = []
    ik: Annotated[list[IkTrack], doc("One for each IK constraint that is keyed.")] = []
    transform: Annotated[list[TransformTrack], doc("One for each transform constraint that is keyed.")] = []
    deform: Annotated[list[DeformTrack], doc("One for each attachment that is deformed.")] = []
    sequence: Annotated[list[SequenceTrack], doc("One for each attachment whose frames are keyed.")] = []
    draw_order: Annotated[list[DrawOrderKey], doc("Changes to the order of the slots.")] = []
    draw_order_folder: Annotated[list[Folder], doc("Changes to the order within sets of slots.")] = []
    events: Annotated[list[EventKey], doc("In time order; several may share a time.")] = []
    color: Annotated[MaybeColour, doc("Its colour in the editor.")] = UNSET
    expect: Annotated[Expect | UnsetType, doc("What must be true as it plays.")] = UNSET
    waive: Annotated[list[LintWaiver], doc("Findings of `lint` that are meant, in this animation.")] = []


class Setup(SpineNode):
    """A slot's setup pose, for a slot whose rig entry has no `attachment`."""

    attachment: Annotated[Name | UnsetType | None, doc("What it shows; null for nothing.")] = UNSET
    color: Annotated[Rgba | UnsetType, doc("Red, green, blue and alpha, each 0 to 1.")] = UNSET


class Mix(SpineNode):
    """Cross-fade times for players, kept in the meta file."""

    default: Annotated[Seconds | UnsetType, doc("Seconds between any two animations.")] = UNSET
    pairs: Annotated[list[tuple[Name, Name, Seconds]], doc("From, to and seconds.")] = []


class Motion(SpineNode):
    spec: Annotated[Literal["rigc-motion/1"], doc("The format's tag.")]
    archetype: Annotated[Name, doc("The `name` of the rig that it was written for.")]
    animations: Annotated[dict[str, Animation], doc("By name; empty for a static rig.")]
    cut: Annotated[MaybeText, doc("A label for the shot.")] = UNSET
    easings: Annotated[dict[str, Handles], doc("By name: x1, y1, x2, y2, as in CSS cubic-bezier.")] = {}
    groups: Annotated[dict[str, Names], doc("By name: bones, slots or constraints of one type.")] = {}
    setup: Annotated[dict[str, Setup], doc("Setup poses, by slot.")] = {}
    physics: Annotated[dict[str, Spring], doc("Physics constraints by name, applied after the rig's.")] = {}
    mix: Annotated[Mix | UnsetType, doc("Cross-fade times.")] = UNSET
    waive: Annotated[list[LintWaiver], doc("Findings of `lint` that are meant, at setup or anywhere.")] = []
