"""The generators that compute a mesh's geometry and weights."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType, field

from bonesmith.base import limits
from bonesmith.formats.spec.fields import (
    LARGEST,
    Fraction,
    Inner,
    Name,
    Names,
    Node,
    Number,
    Outline,
    Point,
    Positive,
    Rows,
    Size,
    SpineNode,
    doc,
)

_SIDE = limits.MESH_VERTICES.most // 2
_Lines = Annotated[list[Fraction], Meta(min_length=2, max_length=_SIDE)]
_LineCount = Annotated[int, Meta(ge=2, le=_SIDE)]
_Pixels = Annotated[float, Meta(ge=0, le=limits.IMAGE_SIDE.most)]
_BoneCount = Annotated[int, Meta(ge=1, le=int(LARGEST))]
_Alpha = Annotated[
    int, Meta(ge=1, le=255), doc("Pixels at least this opaque, from 1 to 255, are art. Default 1.")
]
_Anchor = Annotated[
    Point | UnsetType, doc("The image's pixel, y down, that lies on the slot's bone. Default: its centre.")
]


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


class Soft(Node):
    """Lets one bone move a painted part of a mesh that is otherwise pinned."""

    bone: Annotated[Name, doc("The bone that moves it.")]
    mask: Annotated[Name, doc("An image of the same size, whose grey level is that bone's weight.")]


_MaybeSoft = Annotated[Soft | UnsetType, doc("Gives a painted part to another bone.")]


class Contour(SpineNode, tag_field="kind", tag="contour"):
    """The outline of one island of art, pinned to the slot's bone."""

    tolerance: Annotated[_Pixels, doc("How many pixels the outline may stray from the art's edge.")]
    margin: Annotated[_Pixels, doc("Pixels by which it is then moved outwards. Default 1.")] = 1
    max_vertices: Annotated[
        int, Meta(ge=3, le=limits.MESH_VERTICES.most), doc("A longer outline is refused. Default 64.")
    ] = 64
    alpha: _Alpha = 1
    soft: _MaybeSoft = UNSET


class Grid(SpineNode, tag_field="kind", tag="grid"):
    """A lattice over the whole image, pinned to the slot's bone: `us` and `vs`, or `cols` and `rows`."""

    us: Annotated[_Lines | UnsetType, doc("Where the columns of vertices are: ascending, 0 to 1.")] = UNSET
    vs: Annotated[_Lines | UnsetType, doc("Where the rows of vertices are: ascending, 0 to 1.")] = UNSET
    cols: Annotated[_LineCount | UnsetType, doc("So many columns of vertices, evenly spaced.")] = UNSET
    rows: Annotated[_LineCount | UnsetType, doc("So many rows of vertices, evenly spaced.")] = UNSET
    soft: _MaybeSoft = UNSET

    def lines(self) -> tuple[list[float], list[float]]:
        """`us` and `vs`, however they were given."""
        cols, rows = self.cols or 2, self.rows or 2
        return self.us or [i / (cols - 1) for i in range(cols)], self.vs or [
            i / (rows - 1) for i in range(rows)
        ]


class Span(Node):
    """A bone that holds the art along a line of your choice."""

    bone: Annotated[Name, doc("The bone's name.")]
    start: Annotated[Point, doc("One end, in the image's pixels, y down.")] = field(name="from")
    end: Annotated[Point, doc("The other end.")] = field(name="to")


_Bones = Annotated[
    list[Name | Names | Span],
    Meta(min_length=1),
    doc("Each is a bone, from its origin to its tip; a chain of bones, joint to joint; or a span."),
]


class Falloff(SpineNode):
    """Every bone pulls, by (distance + radius) to the power of minus `power`."""

    radius: Annotated[Positive, doc("Pixels. The larger, the softer the blend.")]
    power: Annotated[Positive, doc("Default 2.")] = 2
    max_bones: Annotated[_BoneCount, doc("The most bones for a vertex. Default 4.")] = 4
    min_weight: Annotated[float, Meta(ge=0, lt=1), doc("Smaller weights are dropped. Default 0.03.")] = 0.03


class Influence(SpineNode):
    """A bone's pull fades to nothing at a distance."""

    radius: Annotated[Positive, doc("That distance, in pixels.")]
    across: Annotated[bool, doc("If false, only the nearest entry of `bones` pulls a vertex.")]
    max: Annotated[_BoneCount, doc("The most bones for a vertex.")]
    shape: Annotated[Literal["linear", "smooth"], doc("How the pull fades.")]


class Segments(SpineNode, tag_field="kind", tag="segments"):
    """Square cells over the art, weighted by distance to bones: by `falloff` or by `influence`."""

    cell: Annotated[float, Meta(ge=1, le=LARGEST), doc("The side of a cell, in pixels.")]
    bones: _Bones
    alpha: _Alpha = 1
    anchor: _Anchor = UNSET
    falloff: Annotated[Falloff | UnsetType, doc("Weights that fall with distance.")] = UNSET
    influence: Annotated[Influence | UnsetType, doc("Weights that end at a radius.")] = UNSET


class Auto(SpineNode, tag_field="kind", tag="auto"):
    """Follows the art's outline, islands and holes too, and weights it so that its joints bend."""

    bones: _Bones
    triangles: Annotated[
        Annotated[int, Meta(ge=1, le=limits.AUTO_TRIANGLES.most)] | UnsetType,
        doc("The most triangles. Default: 60, and 70 for each bone, within invariants.meshTriangles."),
    ] = UNSET
    alpha: _Alpha = 1
    anchor: _Anchor = UNSET


Generator = Ring | Ribbon | Contour | Grid | Segments | Auto
