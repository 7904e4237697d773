"""The generators that compute a mesh's geometry and weights."""

from typing import Annotated

from msgspec import UNSET, UnsetType

from bonesmith.formats.spec.fields import Inner, Names, Node, Number, Outline, Point, Rows, Size, doc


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
