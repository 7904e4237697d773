"""The attachments of a rig spec."""

from typing import Annotated, ClassVar, Literal

from msgspec import UNSET, UnsetType

from bonesmith.formats.spec.fields import (
    Count,
    MaybeColour,
    MaybeCount,
    MaybeName,
    MaybeNumber,
    MaybeNumbers,
    Name,
    Node,
    Number,
    SpineNode,
    doc,
)
from bonesmith.formats.spec.generators import Generator


class Weight(Node):
    """One bone's hold on a vertex."""

    bone: Annotated[Name, doc("The bone's name.")]
    x: Annotated[Number, doc("The vertex in that bone's space.")]
    y: Annotated[Number, doc("The vertex in that bone's space.")]
    weight: Annotated[Number, doc("The bone's share; a vertex's shares sum to 1.")]


class Drawn(SpineNode, tag_field="type", kw_only=True):
    """An attachment that shows an image."""

    image: Annotated[MaybeName, doc("A file under the images folder; it is measured for the size.")] = UNSET
    path: Annotated[MaybeName, doc("The region's name. Default: the image's, less folder and suffix.")] = (
        UNSET
    )
    width: Annotated[MaybeNumber, doc("Overrides the image's width.")] = UNSET
    height: Annotated[MaybeNumber, doc("Overrides the image's height.")] = UNSET
    color: Annotated[MaybeColour, doc("A tint. Default: white.")] = UNSET


class Region(Drawn, tag="region"):
    """A rectangle centred on x, y. An attachment with no `type` is one."""

    is_default: ClassVar[bool] = True

    x: Annotated[MaybeNumber, doc("The centre, in the bone's space. Default 0.")] = UNSET
    y: Annotated[MaybeNumber, doc("The centre, in the bone's space. Default 0.")] = UNSET
    rotation: Annotated[MaybeNumber, doc("Degrees counter-clockwise from the bone. Default 0.")] = UNSET
    scale_x: Annotated[MaybeNumber, doc("Default 1.")] = UNSET
    scale_y: Annotated[MaybeNumber, doc("Default 1.")] = UNSET


class Mesh(Drawn, tag="mesh"):
    """Triangles: either a `generator`, or `uvs` and `triangles` with `vertices` or `weights`."""

    uvs: Annotated[MaybeNumbers, doc("u, v for each vertex: 0 to 1 across the image, v down.")] = UNSET
    triangles: Annotated[list[Count] | UnsetType, doc("Three vertex indices for each triangle.")] = UNSET
    vertices: Annotated[MaybeNumbers, doc("x, y for each vertex, in the slot bone's space.")] = UNSET
    weights: Annotated[list[list[Weight]] | UnsetType, doc("For each vertex, the bones that hold it.")] = (
        UNSET
    )
    bone_indexing: Annotated[
        Literal["name", "raw"] | UnsetType, doc('"raw" lets `vertices` be a weighted run of bone indices.')
    ] = UNSET
    hull: Annotated[MaybeCount, doc("How many of the first vertices form the outline.")] = UNSET
    edges: Annotated[list[Count] | UnsetType, doc("Pairs of vertex index times 2, for the editor.")] = UNSET
    generator: Annotated[Generator | UnsetType, doc("Computes the geometry and weights.")] = UNSET


Attachment = Region | Mesh
