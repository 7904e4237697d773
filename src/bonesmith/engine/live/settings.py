"""What the drivers of a live instance are told, with names resolved to indices. Angles are degrees."""

from msgspec import Struct


class Look(Struct, frozen=True, kw_only=True):
    """A bone that turns to a named target. With neither `speed` nor `slerp` it snaps."""

    bone: int
    target: str
    # What is aimed: the direction this far from the bone's x axis, towards its y axis.
    axis: float = 0.0
    # The most degrees a second, and the rate a second of an exponential approach. Both may apply.
    speed: float | None = None
    slerp: float | None = None
    # The least and most local rotation, measured from the setup rotation.
    limits: tuple[float, float] | None = None


class Leg(Struct, frozen=True, kw_only=True):
    """A foot, and how many of the bones above it reach for it.

    With 0 the foot moves alone, as an IK target does. With 1 its parent points at it and stretches.
    With 2 its parent and grandparent bend, to the side that `bend` gives: 1, -1, or 0 as at setup.
    """

    foot: int
    joints: int = 0
    bend: int = 0
    # Legs of one group step together; None lets the gait choose.
    group: int | None = None


class Stepping(Struct, frozen=True, kw_only=True):
    """How feet step. Lengths are skeleton units; None is worked out from the rig."""

    legs: list[Leg]
    # The longest step, which the legs' reach also limits; the seconds that a slow step takes; and how
    # high a foot is lifted in a full one.
    stride: float | None = None
    step_time: float | None = None
    lift: float | None = None
    # Seen from above, a lifted foot grows by lift / stride; from the side it rises along y.
    from_above: bool = False
