# cython: infer_types=True
"""Inverse kinematics for one bone or two. It works in the space of the chain's parent."""

import cython
from cython.cimports.bonesmith.engine.pose.kernels._bones import edit_local
from cython.cimports.bonesmith.engine.pose.kernels.maths import (
    DEGREES,
    EPSILON,
    PI,
    angle_of,
    determinant,
    is_finite,
    length_of,
    sign,
    transformed,
    turn_by,
    wrap_degrees,
)
from cython.cimports.bonesmith.engine.pose.kernels.tables import (
    INHERIT_NO_ROTATION_OR_REFLECTION,
    INHERIT_NO_SCALE,
    INHERIT_NORMAL,
    INHERIT_ONLY_TRANSLATION,
    SCALE_Y_NONE,
    SCALE_Y_UNIFORM,
    SCALE_Y_VOLUME,
    Affine,
    IkValues,
    Local,
    Pose,
    Vector,
    constraint_values,
    note_fault,
)
from cython.cimports.libc.math import acos, fabs, sqrt

# Radians: the upper bone from the x axis, and the lower bone from the upper.
Angles = cython.struct(upper=cython.double, lower=cython.double)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def solve_ik(pose: cython.pointer[Pose], index: cython.int) -> cython.void:
    constraint = pose.rig.constraints + index
    values = cython.cast(cython.pointer[IkValues], constraint_values(pose, index))
    if values.mix == 0:
        return
    first = pose.rig.members[constraint.first_bone]
    last = pose.rig.members[constraint.first_bone + constraint.bone_count - 1]
    target = Vector(pose.world[constraint.source].x, pose.world[constraint.source].y)
    upper, lower = pose.local + first, pose.local + last
    if constraint.bone_count == 2 and (upper.inherit != INHERIT_NORMAL or lower.inherit != INHERIT_NORMAL):
        return
    edit_local(pose, first)
    edit_local(pose, last)
    upper_before, lower_before = upper[0], lower[0]
    if constraint.bone_count == 1:
        _aim(pose, first, target, values[0], constraint.scale_y_mode)
    else:
        _bend(pose, first, last, target, values[0], constraint.scale_y_mode)
    if not is_finite(upper.rotation + upper.scale_x + upper.scale_y + lower.rotation):
        upper[0], lower[0] = upper_before, lower_before
        note_fault(pose, first)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _into(space: cython.pointer[Affine], point: Vector) -> Vector:
    """A world point in `space`; its origin if the space is flat."""
    area = determinant(space)
    factor = 0.0 if fabs(area) <= EPSILON else 1 / area
    x, y = point.x - space.x, point.y - space.y
    return Vector((x * space.d - y * space.b) * factor, (y * space.a - x * space.c) * factor)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _lengthen(
    local: cython.pointer[Local], ratio: cython.double, mix: cython.double, scale_y_mode: cython.int
) -> cython.void:
    factor = (ratio - 1) * mix + 1
    local.scale_x *= factor
    if scale_y_mode == SCALE_Y_UNIFORM:
        local.scale_y *= factor
    elif scale_y_mode == SCALE_Y_VOLUME:
        # Below 0.7 a line takes over, so that a bone squashed flat is four times as wide, not infinite.
        local.scale_y /= factor if factor >= 0.7 else 0.25 + 0.642857 * factor


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _aim(
    pose: cython.pointer[Pose], bone: cython.int, target: Vector, values: IkValues, scale_y_mode: cython.int
) -> cython.void:
    local, stage = pose.local + bone, pose.placement
    space = pose.world[pose.rig.bones[bone].parent]
    in_world = Vector(target.x - pose.world[bone].x, target.y - pose.world[bone].y)
    turn = -local.shear_x - local.rotation
    if local.inherit == INHERIT_NO_ROTATION_OR_REFLECTION:
        ratio = fabs(determinant(cython.address(space))) / max(EPSILON, space.a * space.a + space.c * space.c)
        x, y = space.a / stage.scale_x, space.c / stage.scale_y
        space.b, space.d = -y * ratio * stage.scale_x, x * ratio * stage.scale_y
        turn += angle_of(y, x) * DEGREES
    if local.inherit == INHERIT_ONLY_TRANSLATION:
        reach = Vector(in_world.x * sign(stage.scale_x), in_world.y * sign(stage.scale_y))
    elif fabs(determinant(cython.address(space))) <= EPSILON:
        reach = Vector(0, 0)
    else:
        reach = _into(cython.address(space), target)
        reach = Vector(reach.x - local.x, reach.y - local.y)
    turn += angle_of(reach.y, reach.x) * DEGREES + (180 if local.scale_x < 0 else 0)
    local.rotation += wrap_degrees(turn) * values.mix

    length = pose.rig.bones[bone].length * local.scale_x
    if (values.compress or values.stretch) and length > EPSILON:
        reach = in_world if local.inherit >= INHERIT_NO_SCALE else reach
        ratio = length_of(reach.x, reach.y) / length
        if (values.compress and ratio < 1) or (values.stretch and ratio > 1):
            _lengthen(local, ratio, values.mix, scale_y_mode)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _bend(
    pose: cython.pointer[Pose],
    first: cython.int,
    second: cython.int,
    target: Vector,
    values: IkValues,
    scale_y_mode: cython.int,
) -> cython.void:
    upper, lower = pose.local + first, pose.local + second
    space = pose.world + pose.rig.bones[first].parent
    scale = Vector(fabs(upper.scale_x), fabs(upper.scale_y))
    is_uniform: cython.bint = fabs(scale.x - scale.y) <= EPSILON
    if values.stretch or not is_uniform:
        lower.y = 0
    joint = _into(space, transformed(pose.world + first, lower.x, lower.y))
    upper_length = length_of(joint.x - upper.x, joint.y - upper.y)
    lower_length = pose.rig.bones[second].length * fabs(lower.scale_x)
    if upper_length < EPSILON:
        values.compress = 0
        _aim(pose, first, target, values, SCALE_Y_NONE)
        lower.rotation = 0
        return

    reach = _into(space, target)
    reach = Vector(reach.x - upper.x, reach.y - upper.y)
    full_length = upper_length + lower_length * scale.x
    if values.softness != 0:
        reach = _softened(reach, full_length, values.softness * scale.x * (fabs(lower.scale_x) + 1) * 0.5)
    if is_uniform:
        lower_length *= scale.x
        squared = reach.x * reach.x + reach.y * reach.y
        cosine = (squared - upper_length * upper_length - lower_length * lower_length) / (
            2 * upper_length * lower_length
        )
        if cosine > 1 and values.stretch:
            _lengthen(upper, sqrt(squared) / full_length, values.mix, scale_y_mode)
        angles = _on_circle(reach, upper_length, lower_length, cosine, values.bend)
    else:
        angles = _on_ellipse(reach, upper_length, lower_length, scale, values.bend)

    handedness = -1.0 if (upper.scale_x < 0) != (upper.scale_y < 0) else 1.0
    joint_angle = angle_of(lower.y, lower.x) * handedness
    upper_angle = (angles.upper - joint_angle) * DEGREES + (180 if upper.scale_x < 0 else 0)
    lower_angle = ((angles.lower + joint_angle) * DEGREES - lower.shear_x) * handedness
    lower_angle += 180 if lower.scale_x < 0 else 0
    upper.rotation += wrap_degrees(upper_angle - upper.rotation) * values.mix
    lower.rotation += wrap_degrees(lower_angle - lower.rotation) * values.mix


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _softened(reach: Vector, full_length: cython.double, softness: cython.double) -> Vector:
    """Pulls a target in as it nears full reach, so that the limb straightens gradually."""
    distance = length_of(reach.x, reach.y)
    into_zone = distance - full_length + softness
    if not into_zone > 0:
        return reach
    remaining = min(1.0, into_zone / (softness * 2)) - 1
    pull = (into_zone - softness * (1 - remaining * remaining)) / distance
    return Vector(reach.x - pull * reach.x, reach.y - pull * reach.y)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _on_circle(
    reach: Vector, upper: cython.double, lower: cython.double, cosine: cython.double, bend: cython.double
) -> Angles:
    """With uniform scale the tip circles the joint; `cosine` is that of the bend which reaches."""
    if cosine < -1:
        cosine, angle = -1.0, PI * bend
        sine = turn_by(angle).sin
    elif cosine > 1:
        cosine, sine, angle = 1.0, 0.0, 0.0
    else:
        sine = sqrt((1 - cosine) * (1 + cosine)) * bend
        angle = angle_of(sine, cosine)
    tip = Vector(upper + lower * cosine, lower * sine)
    return Angles(angle_of(reach.y * tip.x - reach.x * tip.y, reach.x * tip.x + reach.y * tip.y), angle)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _on_ellipse(
    reach: Vector, upper: cython.double, lower: cython.double, scale: Vector, bend: cython.double
) -> Angles:
    """With unequal scales the tip runs on an ellipse. Finds where that is as far away as the target."""
    wide, tall = scale.x * lower, scale.y * lower
    squared, heading = reach.x * reach.x + reach.y * reach.y, angle_of(reach.y, reach.x)
    # The tip's x, along the upper bone, is a root of a quadratic.
    second = tall * tall - wide * wide
    first = -2 * tall * tall * upper
    constant = tall * tall * upper * upper + wide * wide * squared - wide * wide * (tall * tall)
    discriminant = first * first - 4 * second * constant
    if discriminant >= 0:
        pivot = -0.5 * (first + (-sqrt(discriminant) if first < 0 else sqrt(discriminant)))
        x = pivot / second if fabs(pivot / second) < fabs(constant / pivot) else constant / pivot
        if squared >= x * x:
            y = sqrt(squared - x * x) * bend
            return Angles(heading - angle_of(y, x), angle_of(y / scale.y, (x - upper) / scale.x))

    # Out of reach: take the ellipse's nearest or farthest point, whichever the target is closer to.
    near, near_angle, far, far_angle = Vector(upper - wide, 0), PI, Vector(upper + wide, 0), 0.0
    cosine = wide * upper / second
    if -1 <= cosine <= 1:
        side = Vector(upper + wide * cosine, tall * sqrt((1 - cosine) * (1 + cosine)))
        if _squared(side) < _squared(near):
            near, near_angle = side, acos(cosine)
        if _squared(side) > _squared(far):
            far, far_angle = side, acos(cosine)
    if squared <= (_squared(near) + _squared(far)) * 0.5:
        return Angles(heading - angle_of(near.y * bend, near.x), near_angle * bend)
    return Angles(heading - angle_of(far.y * bend, far.x), far_angle * bend)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _squared(vector: Vector) -> cython.double:
    return vector.x * vector.x + vector.y * vector.y
