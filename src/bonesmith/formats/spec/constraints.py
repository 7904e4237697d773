"""The constraints of a rig spec. Names, meanings and defaults are Spine 4.3's."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType, field

from bonesmith.formats.spec.fields import MaybeFlag, MaybeName, MaybeNumber, Name, SpineNode, doc

SLIDER_BONE_KEYS = ("property", "from", "to", "scale", "max", "local")
"""These mean nothing on a slider that follows no bone."""
Property = Literal["rotate", "x", "y", "scaleX", "scaleY", "shearY"]
ScaleY = Literal["none", "uniform", "volume"] | UnsetType


class BaseConstraint(SpineNode, tag_field="type", kw_only=True):
    name: Annotated[Name, doc("Unique among constraints of its type.")]
    skin: Annotated[MaybeFlag, doc("Active only while a skin that lists it is worn. Default false.")] = UNSET


class Ik(BaseConstraint, tag="ik", kw_only=True):
    """Turns one or two bones so that the tip reaches a target."""

    bones: Annotated[list[Name], Meta(min_length=1, max_length=2), doc("One bone, or a parent and child.")]
    target: Annotated[Name, doc("The bone to reach.")]
    mix: Annotated[MaybeNumber, doc("0 leaves the bones alone. Default 1.")] = UNSET
    softness: Annotated[MaybeNumber, doc("Distance over which two bones slow as they straighten.")] = UNSET
    bend_positive: Annotated[MaybeFlag, doc("The child turns counter-clockwise. Default true.")] = UNSET
    compress: Annotated[MaybeFlag, doc("One bone shrinks to a near target. Default false.")] = UNSET
    stretch: Annotated[MaybeFlag, doc("The bones grow to a far target. Default false.")] = UNSET
    scale_y: Annotated[ScaleY, doc("How thickness follows compress and stretch. Default none.")] = UNSET


class ToProperty(SpineNode):
    offset: Annotated[MaybeNumber, doc("Added after scaling. Default 0.")] = UNSET
    max: Annotated[MaybeNumber, doc("The far end of the range, with `clamp`. Default 1.")] = UNSET
    scale: Annotated[MaybeNumber, doc("Multiplies the source's value. Default 1.")] = UNSET


class FromProperty(SpineNode, kw_only=True):
    offset: Annotated[MaybeNumber, doc("Subtracted from the source's value. Default 0.")] = UNSET
    to: Annotated[dict[Property, ToProperty], doc("The properties that it drives.")]


class Transform(BaseConstraint, tag="transform", kw_only=True):
    """Drives properties of some bones from those of another."""

    bones: Annotated[list[Name], doc("The driven bones.")]
    source: Annotated[Name, doc("The bone that is read.")]
    local_source: Annotated[MaybeFlag, doc("Read local values, not world ones. Default false.")] = UNSET
    local_target: Annotated[MaybeFlag, doc("Write local values, not world ones. Default false.")] = UNSET
    additive: Annotated[MaybeFlag, doc("Add to the bones' values. Default false.")] = UNSET
    clamp: Annotated[MaybeFlag, doc("Keep each result between its offset and max. Default false.")] = UNSET
    properties: Annotated[
        dict[Property, FromProperty] | UnsetType, doc("What is read, and what each drives.")
    ] = UNSET
    rotation: Annotated[MaybeNumber, doc("Offset to the source's rotation. Default 0.")] = UNSET
    x: Annotated[MaybeNumber, doc("Offset to the source's x. Default 0.")] = UNSET
    y: Annotated[MaybeNumber, doc("Offset to the source's y. Default 0.")] = UNSET
    scale_x: Annotated[MaybeNumber, doc("Offset to the source's scaleX. Default 0.")] = UNSET
    scale_y: Annotated[MaybeNumber, doc("Offset to the source's scaleY. Default 0.")] = UNSET
    shear_y: Annotated[MaybeNumber, doc("Offset to the source's shearY. Default 0.")] = UNSET
    mix_rotate: Annotated[MaybeNumber, doc("Read only if `rotate` is driven. Default 1.")] = UNSET
    mix_x: Annotated[MaybeNumber, doc("Read only if `x` is driven. Default 1.")] = UNSET
    mix_y: Annotated[MaybeNumber, doc("Read only if `y` is driven. Default: mixX.")] = UNSET
    mix_scale_x: Annotated[MaybeNumber, doc("Read only if `scaleX` is driven. Default 1.")] = UNSET
    mix_scale_y: Annotated[MaybeNumber, doc("Read only if `scaleY` is driven. Default: mixScaleX.")] = UNSET
    mix_shear_y: Annotated[MaybeNumber, doc("Read only if `shearY` is driven. Default 1.")] = UNSET


class Spring(SpineNode, kw_only=True):
    """The settings of a physics constraint, as the motion spec's `physics` table holds them."""

    bone: Annotated[Name, doc("The bone that lags and swings.")]
    x: Annotated[MaybeNumber, doc("How much physics moves x, 0 to 1. Default 0.")] = UNSET
    y: Annotated[MaybeNumber, doc("How much physics moves y, 0 to 1. Default 0.")] = UNSET
    rotate: Annotated[MaybeNumber, doc("How much physics turns the bone, 0 to 1. Default 0.")] = UNSET
    scale_x: Annotated[MaybeNumber, doc("How much physics stretches it, 0 to 1. Default 0.")] = UNSET
    shear_x: Annotated[MaybeNumber, doc("How much physics shears it, 0 to 1. Default 0.")] = UNSET
    scale_y: Annotated[ScaleY, doc("How thickness follows the stretch. Default none.")] = UNSET
    limit: Annotated[MaybeNumber, doc("The fastest movement felt, in units a second. Default 5000.")] = UNSET
    fps: Annotated[MaybeNumber, doc("Simulation steps a second. Default 60.")] = UNSET
    inertia: Annotated[MaybeNumber, doc("How much movement is felt. Default 0.5.")] = UNSET
    strength: Annotated[MaybeNumber, doc("The pull back to the pose. Default 100.")] = UNSET
    damping: Annotated[MaybeNumber, doc("Speed kept each 1/60 s; below 1. Default 0.85.")] = UNSET
    mass: Annotated[MaybeNumber, doc("Resistance to acceleration; above 0. Default 1.")] = UNSET
    wind: Annotated[MaybeNumber, doc("A constant force along world x. Default 0.")] = UNSET
    gravity: Annotated[MaybeNumber, doc("A constant force downward. Default 0.")] = UNSET
    mix: Annotated[MaybeNumber, doc("0 turns it off. Default 1.")] = UNSET
    inertia_global: Annotated[MaybeFlag, doc("Global timelines set its inertia.")] = UNSET
    strength_global: Annotated[MaybeFlag, doc("Global timelines set its strength.")] = UNSET
    damping_global: Annotated[MaybeFlag, doc("Global timelines set its damping.")] = UNSET
    mass_global: Annotated[MaybeFlag, doc("Global timelines set its mass.")] = UNSET
    wind_global: Annotated[MaybeFlag, doc("Global timelines set its wind.")] = UNSET
    gravity_global: Annotated[MaybeFlag, doc("Global timelines set its gravity.")] = UNSET
    mix_global: Annotated[MaybeFlag, doc("Global timelines set its mix.")] = UNSET


class Physics(Spring, tag_field="type", tag="physics", kw_only=True):
    """Makes a bone lag behind its movement and swing back."""

    name: Annotated[Name, doc("Unique among constraints of its type.")]
    skin: Annotated[MaybeFlag, doc("Active only while a skin that lists it is worn. Default false.")] = UNSET


class PathConstraint(BaseConstraint, tag="path", kw_only=True):
    """Lays bones along the path attachment that a slot shows."""

    bones: Annotated[list[Name], doc("The bones, in order along the path.")]
    slot: Annotated[Name, doc("The slot that holds the path.")]
    position_mode: Annotated[
        Literal["fixed", "percent"] | UnsetType, doc("`position` is units, or 0 to 1. Default percent.")
    ] = UNSET
    spacing_mode: Annotated[
        Literal["length", "fixed", "percent", "proportional"] | UnsetType,
        doc("What `spacing` measures. Default length: units added to each bone's length."),
    ] = UNSET
    rotate_mode: Annotated[
        Literal["tangent", "chain", "chainScale"] | UnsetType,
        doc("Bones point along the path, or at the next bone. Default tangent."),
    ] = UNSET
    rotation: Annotated[MaybeNumber, doc("Degrees added to each bone. Default 0.")] = UNSET
    position: Annotated[MaybeNumber, doc("Where the first bone sits. Default 0.")] = UNSET
    spacing: Annotated[MaybeNumber, doc("Between one bone and the next. Default 0.")] = UNSET
    mix_rotate: Annotated[MaybeNumber, doc("Default 1.")] = UNSET
    mix_x: Annotated[MaybeNumber, doc("Default 1.")] = UNSET
    mix_y: Annotated[MaybeNumber, doc("Default: mixX.")] = UNSET


class Slider(BaseConstraint, tag="slider", kw_only=True):
    """Applies an animation at one time: `time`, or to + (a bone's property - from) * scale."""

    animation: Annotated[Name, doc("An animation of the motion spec.")]
    mix: Annotated[MaybeNumber, doc("0 turns it off. Default 1.")] = UNSET
    additive: Annotated[MaybeFlag, doc("Add to the pose, and to earlier sliders. Default false.")] = UNSET
    loop: Annotated[MaybeFlag, doc("Times past the end wrap round. Default false.")] = UNSET
    time: Annotated[MaybeNumber, doc("Seconds, when there is no `bone`. Default 0.")] = UNSET
    bone: Annotated[MaybeName, doc("The bone that sets the time.")] = UNSET
    property: Annotated[Property | UnsetType, doc("What is read of `bone`; required with it.")] = UNSET
    from_value: Annotated[MaybeNumber, doc("The value at which the time is `to`. Default 0.")] = field(
        name="from", default=UNSET
    )
    to: Annotated[MaybeNumber, doc("Seconds, at the value `from`. Default 0.")] = UNSET
    scale: Annotated[MaybeNumber, doc("Seconds for each unit of the value. Default 1.")] = UNSET
    max: Annotated[MaybeNumber, doc("The end of its range in the editor.")] = UNSET
    local: Annotated[MaybeFlag, doc("Read the local value, not the world one. Default false.")] = UNSET


Constraint = Ik | Transform | PathConstraint | Physics | Slider
