"""Short ways to write motion, which the compiler expands into keys."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from bonesmith.formats.spec.fields import MaybeName, Name, Number, Point, Positive, SpineNode, doc

EASINGS: dict[str, tuple[float, float, float, float]] = {
    "linear": (1 / 3, 1 / 3, 2 / 3, 2 / 3),
    "ease": (0.25, 0.1, 0.25, 1),
    "ease-in": (0.42, 0, 1, 1),
    "ease-out": (0, 0, 0.58, 1),
    "ease-in-out": (0.42, 0, 0.58, 1),
    "sine": (0.364, 0, 0.636, 1),
    "sine-in": (0.362, 0, 0.674, 0.488),
    "sine-out": (0.326, 0.512, 0.638, 1),
    "gravity-in": (1 / 3, 0, 2 / 3, 1 / 3),
    "gravity-out": (1 / 3, 2 / 3, 2 / 3, 1),
    "snap": (0.1, 0.8, 0.3, 1),
    "anticipate": (0.5, -0.45, 0.7, 1),
    "overshoot": (0.3, 0, 0.45, 1.45),
}
"""Those that need no declaring. A spec's own easing of the same name comes first."""
MOST_LAPS = 1000

_Cycles = Annotated[float, Meta(ge=-MOST_LAPS, le=MOST_LAPS)]


class Mirror(SpineNode):
    """Gives the same motion to the bone on the other side."""

    bone: Annotated[
        MaybeName, doc("Default: the name with l and r, left and right, or front and rear swapped.")
    ] = UNSET
    phase: Annotated[_Cycles, doc("Cycles by which it is later; 0.5 alternates, as legs do.")] = 0
    flip: Annotated[bool, doc("Reflects it left to right, for a figure seen from the front.")] = False


class Oscillator(SpineNode):
    """A sine wave through the whole animation. It names one of `bone` and `group`."""

    property: Annotated[
        Literal["rotate", "translatex", "translatey", "scalex", "scaley", "shearx", "sheary"],
        doc("What swings."),
    ]
    amplitude: Annotated[Number, doc("How far it goes either way.")]
    bone: Annotated[MaybeName, doc("The bone that swings.")] = UNSET
    group: Annotated[MaybeName, doc("An entry of `groups`: a chain, root first.")] = UNSET
    period: Annotated[Positive | UnsetType, doc("The time of one cycle. Default: the duration.")] = UNSET
    center: Annotated[Number | UnsetType, doc("The value that it swings about. Default: the setup pose.")] = (
        UNSET
    )
    phase: Annotated[_Cycles, doc("Cycles by which it is late. At 0 it starts at the center, rising.")] = 0
    lag: Annotated[_Cycles, doc("Cycles by which each member trails the one before.")] = 0
    growth: Annotated[float, Meta(ge=0, le=10), doc("Each member's amplitude, over the one before's.")] = 1
    mirror: Annotated[Mirror | UnsetType, doc("The other side swings too.")] = UNSET


class ReachKey(SpineNode):
    t: Annotated[Number, doc("Later than the key before.")]
    at: Annotated[
        Point | None, doc("x and y in the rig's picture, y down; null is where it would be anyway.")
    ]
    ease: Annotated[
        MaybeName, doc('An easing, or "stepped". It shapes the joints\' turns, so paths are arcs.')
    ] = UNSET


class Reaching(SpineNode):
    """Puts a bone's origin on points, by turning the two bones above it, or by moving their IK target."""

    bone: Annotated[Name, doc("Such as a hand or a foot.")]
    keys: Annotated[list[ReachKey], doc("In time order.")]
    bend: Annotated[
        Literal["clockwise", "anticlockwise"] | UnsetType,
        doc("The way that the elbow or knee turns. Default: as it is drawn."),
    ] = UNSET
