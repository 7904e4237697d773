"""The kinds of value that specs hold.

An optional field defaults to UNSET rather than to Spine's default, because a field is written to the
skeleton exactly when the spec declares it.
"""

from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType, field

from bonesmith.base import limits

LARGEST = 1e9
"""Far beyond any rig, and small enough that sums and products of a few stay finite in float32."""


def doc(text: str) -> Meta:
    """A field's line in the JSON Schema and the reference tables."""
    return Meta(description=text)


Name = Annotated[str, Meta(min_length=1)]
Number = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
Positive = Annotated[float, Meta(gt=0, le=LARGEST)]
Fraction = Annotated[float, Meta(ge=0, le=1)]
Seconds = Annotated[float, Meta(ge=0, le=limits.DURATION.most)]
Whole = Annotated[int, Meta(ge=-int(LARGEST), le=int(LARGEST))]
Int32 = Annotated[int, Meta(ge=-(2**31), le=2**31 - 1)]
Count = Annotated[int, Meta(ge=0, le=int(LARGEST))]
Colour = Annotated[
    str, Meta(pattern=r"^#?(?:[0-9a-fA-F]{2}){3,4}$(?!\n)", title="hex digits as rrggbb or rrggbbaa")
]
Point = tuple[Number, Number]
Size = tuple[Positive, Positive]
Names = Annotated[list[Name], Meta(min_length=1)]
Rows = Annotated[int, Meta(ge=3, le=limits.MESH_VERTICES.most // 2)]
Inner = Annotated[float, Meta(gt=0, lt=1)]
Outline = Annotated[list[Point], Meta(max_length=limits.MESH_VERTICES.most // 3 - 1)]

MaybeName = Name | UnsetType
MaybeText = str | UnsetType
MaybeNumber = Number | UnsetType
MaybeNumbers = list[Number] | UnsetType
MaybeCount = Count | UnsetType
MaybeFlag = bool | UnsetType
MaybeColour = Colour | UnsetType


class Node(Struct, forbid_unknown_fields=True, kw_only=True, gc=False):
    """Any object of a spec."""

    note: Annotated[Any, doc("Free text for readers; never emitted.")] = UNSET
    schema: Annotated[Any, doc("A JSON Schema for editors; ignored.")] = field(name="$schema", default=UNSET)


class SpineNode(Node, rename="camel", kw_only=True):
    """An object whose keys are spelt as Spine spells them."""
