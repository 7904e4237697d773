"""The attachments of a rig spec."""

from typing import Annotated, ClassVar, Literal

from msgspec import UNSET, Meta, UnsetType

from bonesmith.base import limits
from bonesmith.formats.spec.fields import (
    Count,
    MaybeColour,
    MaybeCount,
    MaybeFlag,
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
from bonesmith.formats.spine.attachments import MOST_DIGITS

LINK_KEYS = ("slot", "skin", "timelines")
"""These mean nothing on a mesh that has no `source`."""
Indexing = Literal["name", "raw"] | UnsetType


class Weight(Node):
    """One bone's hold on a vertex."""

    bone: Annotated[Name, doc("The bone's name.")]
    x: Annotated[Number, doc("The vertex in that bone's space.")]
    y: Annotated[Number, doc("The vertex in that bone's space.")]
    weight: Annotated[Number, doc("The bone's share; a vertex's shares sum to 1.")]


Weights = list[list[Weight]] | UnsetType


class Sequence(SpineNode, kw_only=True):
    """Numbered images that an attachment steps through. Each is `path`, then its number, under `images`."""

    count: Annotated[int, Meta(ge=1, le=limits.SEQUENCE_FRAMES.most), doc("How many frames there are.")]
    start: Annotated[MaybeCount, doc("The first frame's number. Default 1.")] = UNSET
    digits: Annotated[
        Annotated[int, Meta(ge=0, le=MOST_DIGITS)] | UnsetType, doc("Zeros pad a number to this. Default 0.")
    ] = UNSET
    setup: Annotated[MaybeCount, doc("The frame shown at setup, counted from 0. Default 0.")] = UNSET


class BaseAttachment(SpineNode, tag_field="type", kw_only=True):
    name: Annotated[MaybeName, doc("What runtimes call it. Default: its placeholder.")] = UNSET


class Drawn(BaseAttachment, kw_only=True):
    """An attachment that shows an image."""

    image: Annotated[MaybeName, doc("A file under the images folder; it is measured for the size.")] = UNSET
    path: Annotated[MaybeName, doc("The region's name. Default: the image's, less folder and suffix.")] = (
        UNSET
    )
    width: Annotated[MaybeNumber, doc("Overrides the image's width.")] = UNSET
    height: Annotated[MaybeNumber, doc("Overrides the image's height.")] = UNSET
    color: Annotated[MaybeColour, doc("A tint. Default: white.")] = UNSET
    sequence: Annotated[Sequence | UnsetType, doc("Numbered images, in place of `image`.")] = UNSET


class Region(Drawn, tag="region"):
    """A rectangle centred on x, y. An attachment with no `type` is one."""

    is_default: ClassVar[bool] = True

    x: Annotated[MaybeNumber, doc("The centre, in the bone's space. Default 0.")] = UNSET
    y: Annotated[MaybeNumber, doc("The centre, in the bone's space. Default 0.")] = UNSET
    rotation: Annotated[MaybeNumber, doc("Degrees counter-clockwise from the bone. Default 0.")] = UNSET
    scale_x: Annotated[MaybeNumber, doc("Default 1.")] = UNSET
    scale_y: Annotated[MaybeNumber, doc("Default 1.")] = UNSET


class Linkable(Drawn, kw_only=True):
    """A mesh that may take its geometry from another."""

    slot: Annotated[MaybeName, doc("The slot that holds `source`. Default: its own.")] = UNSET
    skin: Annotated[MaybeName, doc('The skin that holds `source`. Default: "default".')] = UNSET
    timelines: Annotated[MaybeFlag, doc("Play the deform and sequence keys of `source`. Default true.")] = (
        UNSET
    )


class LinkedMesh(Linkable, tag="linkedmesh", kw_only=True):
    """Another mesh's vertices, weights and triangles, with an image of its own."""

    source: Annotated[Name, doc("The placeholder of that mesh.")]


class Mesh(Linkable, tag="mesh"):
    """Triangles: a `generator`, a `source`, or `uvs` and `triangles` with `vertices` or `weights`."""

    source: Annotated[MaybeName, doc("Makes it a linked mesh of this placeholder.")] = UNSET
    uvs: Annotated[MaybeNumbers, doc("u, v for each vertex: 0 to 1 across the image, v down.")] = UNSET
    triangles: Annotated[list[Count] | UnsetType, doc("Three vertex indices for each triangle.")] = UNSET
    vertices: Annotated[MaybeNumbers, doc("x, y for each vertex, in the slot bone's space.")] = UNSET
    weights: Annotated[Weights, doc("For each vertex, the bones that hold it.")] = UNSET
    bone_indexing: Annotated[Indexing, doc('"raw" lets `vertices` be a weighted run of bone indices.')] = (
        UNSET
    )
    hull: Annotated[MaybeCount, doc("How many of the first vertices form the outline. Default: found.")] = (
        UNSET
    )
    edges: Annotated[
        list[Count] | UnsetType, doc("Pairs of vertex index times 2, for the editor. Default: found.")
    ] = UNSET
    generator: Annotated[Generator | UnsetType, doc("Computes the geometry and weights.")] = UNSET


class Polygon(BaseAttachment, kw_only=True):
    """Vertices that are not drawn: `vertices` or `weights`."""

    vertex_count: Annotated[int, Meta(ge=0, le=limits.MESH_VERTICES.most), doc("How many vertices it has.")]
    vertices: Annotated[MaybeNumbers, doc("x, y for each vertex, in the slot bone's space.")] = UNSET
    weights: Annotated[Weights, doc("For each vertex, the bones that hold it.")] = UNSET
    bone_indexing: Annotated[Indexing, doc('"raw" lets `vertices` be a weighted run of bone indices.')] = (
        UNSET
    )
    color: Annotated[MaybeColour, doc("Its colour in the editor.")] = UNSET


class BoundingBox(Polygon, tag="boundingbox", kw_only=True):
    """A polygon that a game tests for hits."""


class Clipping(Polygon, tag="clipping", kw_only=True):
    """A polygon that hides what lies outside it, in the slots drawn after its own."""

    end: Annotated[MaybeName, doc("The last slot that it clips. Default: all that follow.")] = UNSET
    convex: Annotated[MaybeFlag, doc("Clip by its convex hull, which is faster. Default false.")] = UNSET
    inverse: Annotated[MaybeFlag, doc("Hide what lies inside instead. Default false.")] = UNSET


class PathAttachment(Polygon, tag="path", kw_only=True):
    """Bezier curves for a path constraint. Each knot is three vertices: handle in, point, handle out."""

    closed: Annotated[MaybeFlag, doc("The last knot joins the first. Default false.")] = UNSET
    constant_speed: Annotated[MaybeFlag, doc("Measure it afresh in every pose. Default true.")] = UNSET
    lengths: Annotated[MaybeNumbers, doc("The length so far after each curve. Default: measured.")] = UNSET


class PointAttachment(BaseAttachment, tag="point"):
    """A position and direction that a game reads, such as a gun's muzzle."""

    x: Annotated[MaybeNumber, doc("In the bone's space. Default 0.")] = UNSET
    y: Annotated[MaybeNumber, doc("In the bone's space. Default 0.")] = UNSET
    rotation: Annotated[MaybeNumber, doc("Degrees counter-clockwise from the bone. Default 0.")] = UNSET
    color: Annotated[MaybeColour, doc("Its colour in the editor.")] = UNSET


Attachment = Region | Mesh | LinkedMesh | BoundingBox | Clipping | PathAttachment | PointAttachment
