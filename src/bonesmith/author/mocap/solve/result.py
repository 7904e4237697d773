"""What retargeting is asked for, and what it gives back."""

from typing import Any

from msgspec import Struct

from bonesmith.base.findings import Finding
from bonesmith.formats.poses.clip import Clip
from bonesmith.geometry.arrays import Flags, Floats

FPS = 30
Json = dict[str, Any]
Ranges = dict[str, tuple[float, float]]
"""For a bone's name, the least and most that it may turn from its setup angle, in degrees."""


class Options(Struct, kw_only=True, frozen=True):
    """`tolerance` is how far the keys may turn a bone from where it is wanted, in degrees.

    `mirror` is None to mirror a source that faces the other way from the rig. `facing` is the rig's
    ("left", "right" or "front"), or None to tell it from its feet.
    """

    in_place: bool = False
    tolerance: float = 1.0
    mirror: bool | None = None
    facing: str | None = None


class Retargeted(Struct, kw_only=True):
    """`animation` is a motion spec's. The rest is by frame, at `times`, which are about 1 / `FPS` apart.

    `source` is the clip as it was used: in world units with y UP, scaled to the rig's legs, mirrored and
    with sides swapped if the flags say so, and always with its travel. `contacts` says, for each foot's
    bone, when it is planted. `angles` is the world angle, in degrees, that each mapped bone's aim was
    given; `leg` is a leg's length. `ground` is how far the floor has slid along x under an animation that
    is in place, so that a planted foot's x less `ground` is constant.
    """

    animation: Json
    times: Floats
    contacts: dict[str, Flags]
    angles: dict[str, Floats]
    source: Clip
    leg: float
    ground: Floats
    mirrored: bool = False
    swapped: bool = False
    findings: list[Finding] = []
