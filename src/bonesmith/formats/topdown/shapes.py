"""The main form of top-down rig and animation files. `variants` rewrites the other forms into it.

Lengths are pixels, y down. Angles are degrees, clockwise on screen, and 0 faces up.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, field

from bonesmith.formats.spec.fields import (
    LARGEST,
    Colour,
    Count,
    Name,
    Node,
    Number,
    Point,
    Positive,
    Seconds,
    Size,
)

Level = Annotated[float, Meta(ge=0, le=255)]
Levels = Annotated[list[Level], Meta(min_length=3, max_length=4)]
Distance = Annotated[float, Meta(ge=0, le=LARGEST)]


class Channels(Node, kw_only=True):
    """A bone's transform in its parent's space, or a part of it."""

    rot: Number | None = None
    pos: Point | None = None
    scl: Point | None = None


class Rest(Channels, kw_only=True):
    rot_min: Number | None = None
    rot_max: Number | None = None


class Bone(Node, kw_only=True):
    id: Name
    parent: str | None = None
    rest: Rest | None = None
    virtual: bool = False
    inherit_scale: bool = True
    z_order: Number = 0
    texture: Name | None = None
    asset_pack: Name | None = None
    anchor: Point | None = None
    sprite_rot: Number = 0
    color: Colour | Levels | None = None
    size: Size | None = None
    look_at: Name | bool | None = None
    look_at_speed: Positive | None = None
    look_at_slerp: Positive | None = None


class Track(Node, kw_only=True):
    id: Name
    bones: list[Name]


class Leg(Node, kw_only=True):
    foot: Name
    joints: Annotated[int, Meta(ge=0, le=2)] | None = None
    bend: Annotated[int, Meta(ge=-1, le=1)] = 0
    group: Count | None = None


class Locomotion(Node, kw_only=True):
    legs: Annotated[list[Leg], Meta(min_length=1)]
    stride: Positive | None = None
    step_time: Positive | None = None
    lift: Distance | None = None


class Labelled(Node, kw_only=True):
    """What a file may say about itself, to no effect."""

    name: Any = None
    version: Any = None
    description: Any = None


class RigFile(Labelled, kw_only=True):
    spec: Literal["topdown-rig/1"] = "topdown-rig/1"
    id: Any = None
    asset_pack: Name | None = None
    bones: Annotated[list[Bone], Meta(min_length=1)]
    tracks: list[Track] = field(default_factory=list)
    locomotion: Locomotion | None = None


class Keyframe(Node, kw_only=True):
    t: Seconds
    bones: dict[str, Channels]


class AnimationFile(Labelled, kw_only=True):
    spec: Literal["topdown-animation/1"] = "topdown-animation/1"
    id: Name | None = None
    rig: Any = None
    track: Name | None = None
    duration: Seconds | None = None
    loop: bool = False
    keyframes: list[Keyframe]
