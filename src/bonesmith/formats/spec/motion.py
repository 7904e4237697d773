"""The motion spec, `rigc-motion/1`: everything about time. Times are seconds."""

from typing import Annotated, Literal

from msgspec import UNSET, UnsetType

from bonesmith.formats.spec.constraints import Spring
from bonesmith.formats.spec.fields import (
    Fraction,
    MaybeFlag,
    MaybeName,
    MaybeText,
    Name,
    Names,
    Number,
    Seconds,
    SpineNode,
    Whole,
    doc,
)

Property = Literal[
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
    "rgba",
    "attachment",
    "mix",
    "reset",
]
Handles = tuple[Number, Number, Number, Number]
Rgba = tuple[Fraction, Fraction, Fraction, Fraction]


class EasedKey(SpineNode, kw_only=True):
    """A key with a way to reach the next one. With neither `ease` nor `curve`, the way is linear."""

    t: Annotated[Number, doc("Seconds; later than the key before.")]
    ease: Annotated[MaybeName, doc('An entry of `easings`, or "stepped".')] = UNSET
    curve: Annotated[
        list[Number] | Literal["stepped"] | UnsetType,
        doc("Absolute control points: time, value, time, value for each channel."),
    ] = UNSET


class Key(EasedKey):
    v: Annotated[
        list[Number] | str | UnsetType | None, doc("A number for each channel; an attachment; or null.")
    ] = UNSET


class Track(SpineNode):
    """Keys for one property. It names exactly one of `bone`, `slot`, `physics` and `group`."""

    property: Annotated[Property, doc("What is keyed.")]
    keys: Annotated[list[Key], doc("In time order.")]
    bone: Annotated[MaybeName, doc("The bone to key.")] = UNSET
    slot: Annotated[MaybeName, doc("The slot to key.")] = UNSET
    physics: Annotated[MaybeName, doc("The physics constraint to key.")] = UNSET
    group: Annotated[MaybeName, doc("An entry of `groups`: every member gets these keys.")] = UNSET
    lag: Annotated[Number, doc("Seconds added to every key.")] = 0
    stagger: Annotated[Number, doc("Seconds added again for each member of the group after the first.")] = 0


class Offset(SpineNode):
    slot: Annotated[Name, doc("The slot to move.")]
    offset: Annotated[Whole, doc("Places toward the front, counted from the setup order.")]


class DrawOrderKey(SpineNode):
    t: Annotated[Number, doc("Seconds; later than the key before.")]
    offsets: Annotated[list[Offset] | UnsetType, doc("The slots that move. None: the setup order.")] = UNSET


class Animation(SpineNode):
    duration: Annotated[Seconds, doc("The last key lands on it, or at most 1/60 s before.")]
    loop: Annotated[MaybeFlag, doc("A hint for players, kept in the meta file.")] = UNSET
    tracks: Annotated[list[Track], doc("One for each target and property.")] = []
    draw_order: Annotated[list[DrawOrderKey], doc("Changes to the order of the slots.")] = []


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
    groups: Annotated[dict[str, Names], doc("By name: bones, slots or physics constraints.")] = {}
    setup: Annotated[dict[str, Setup], doc("Setup poses, by slot.")] = {}
    physics: Annotated[dict[str, Spring], doc("Physics constraints by name, applied after the rig's.")] = {}
    mix: Annotated[Mix | UnsetType, doc("Cross-fade times.")] = UNSET
