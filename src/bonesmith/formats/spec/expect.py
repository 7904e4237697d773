"""What a motion spec promises about an animation, and the lint findings that it accepts.

Distances are world units with y up, angles are degrees, and times are seconds.
"""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType, field

from bonesmith.formats.spec.fields import MaybeNumber, Name, Number, Point, Positive, Seconds, SpineNode, doc

_Within = Annotated[
    Positive | UnsetType, doc("The distance allowed. Default: a hundredth of the figure's size.")
]


class Planted(SpineNode):
    """A foot keeps its place on the ground from one time to another."""

    bone: Annotated[Name, doc("The bone whose origin stays put.")]
    start: Annotated[Seconds, doc("When it lands. Default 0.")] = field(name="from", default=0)
    end: Annotated[
        Seconds | UnsetType, doc("When it lifts; before `from`, in the next cycle. Default: the end.")
    ] = field(name="to", default=UNSET)
    speed: Annotated[Number, doc("Units a second at which the game moves the figure along x. Default 0.")] = 0
    within: _Within = UNSET


class Joined(SpineNode):
    """Parts touch in every frame that shows them."""

    slots: Annotated[list[Name], Meta(min_length=2), doc("Each touches the next.")]
    within: Annotated[
        Positive | UnsetType, doc("The gap allowed. Default: a two-hundredth of the figure's size.")
    ] = UNSET


class Reach(SpineNode):
    """A bone is at a point at a time."""

    bone: Annotated[Name, doc("The bone.")]
    t: Annotated[Seconds, doc("When.")]
    point: Annotated[Point, doc("World x and y.")]
    tip: Annotated[bool, doc("Measures the bone's tip, in place of its origin.")] = False
    within: _Within = UNSET


class Range(SpineNode):
    """A joint turns no further than this from its setup angle to its parent, after all constraints."""

    bone: Annotated[Name, doc("The bone below the joint.")]
    min: Annotated[MaybeNumber, doc("Degrees; anticlockwise is positive. Default: no limit.")] = UNSET
    max: Annotated[MaybeNumber, doc("Degrees. Default: no limit.")] = UNSET


class Settle(SpineNode):
    """A spring comes to rest while the last pose is held."""

    physics: Annotated[Name, doc("The physics constraint.")]
    after: Annotated[Seconds, doc("Seconds after the animation's end by which it is still.")]


class Expect(SpineNode):
    """What must be true of an animation as it plays. `build` fails if it is not."""

    loops: Annotated[bool, doc("It ends in the pose that it starts in.")] = False
    planted: Annotated[list[Planted], doc("Feet that stay planted.")] = []
    joined: Annotated[list[Joined], doc("Parts that stay joined.")] = []
    reaches: Annotated[list[Reach], doc("Bones that reach a point.")] = []
    ranges: Annotated[list[Range], doc("Joints that stay in range.")] = []
    settles: Annotated[list[Settle], doc("Springs that settle.")] = []


class LintWaiver(SpineNode):
    """Accepts a finding of `lint`. It never excuses a broken expectation."""

    code: Annotated[Name, doc("A lint rule, such as M01.")]
    target: Annotated[Name, doc("A bone or slot that the finding names.")]
    why: Annotated[Name, doc("The reason, which the report prints.")]
