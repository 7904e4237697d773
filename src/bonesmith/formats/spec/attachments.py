"""The attachments of a rig spec, and the generators that make meshes."""

from typing import Annotated, ClassVar, Literal

from msgspec import UNSET, UnsetType

from bonesmith.formats.spec.fields import (
    Count,
    Inner,
    MaybeColour,
    MaybeCount,
    MaybeName,
    MaybeNumber,
    MaybeNumbers,
    Name,
    Names,
    Node,
    Number,
    Outline,
    Point,
    Rows,
    Size,
    SpineNode,
    doc,
)


class Bias(Node):
    """Fades a ring's control weights across a line through its centre."""

    axis_deg: Annotated[Number, doc("The line's direction in screen degrees (clockwise).")]
    ramp: Annotated[Point, doc("Signed distances from the line, in pixels, at which weight is 0 and full.")]


class Ring(Node, tag_field="kind", tag="ring"):
    """A pinned rim around an opening that control bones move, such as a mouth."""

    hull: Annotated[Outline, doc("At least 6 points around the opening, in part pixels, y down.")]
    center: Annotated[Point, doc("A point that sees the whole hull, in part pixels.")]
    inner: Annotated[Inner, doc("The size of the moving ring, as a fraction of the hull.")]
    size: Annotated[Size, doc("The part's width and height. It is centred on the slot's bone.")]
    controls: Annotated[Names, doc("The bones that move the opening.")]
    bias: Annotated[Bias | UnsetType, doc("Lets one side move more than the other.")] = UNSET


class Ribbon(Node, tag_field="kind", tag="ribbon"):
    """A strip whose top row is pinned and whose other rows follow a chain of bones."""

    size: Annotated[Size, doc("The part's width and height. It is centred on the slot's bone.")]
    rows: Annotated[Rows, doc("Rows of two vertices, from top to bottom.")]
    chain: Annotated[Names, doc("The bones that follow the slot's bone down the strip.")]


Generator = Ring | Ribbon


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
