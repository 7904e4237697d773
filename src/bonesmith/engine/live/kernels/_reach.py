# cython: infer_types=True
"""Puts a foot at a place in the world by editing local transforms, in any inherit mode.

A bone is tried at two rotations a quarter turn apart. What it does to an offset at every other
rotation is a mix of those two, whatever mirroring, scale or shear lies above it.
"""

import cython
from cython.cimports.bonesmith.engine.live.kernels._reach import Goal
from cython.cimports.bonesmith.engine.live.kernels.feet import (
    Limb,
    origin_of,
    point,
    size,
    through,
    unit,
    within,
)
from cython.cimports.bonesmith.engine.pose.kernels._bones import place_bone
from cython.cimports.bonesmith.engine.pose.kernels.maths import RADIANS, angle_of, clamp, is_finite
from cython.cimports.bonesmith.engine.pose.kernels.tables import (
    INHERIT_CASCADE,
    INHERIT_NORMAL,
    Affine,
    Local,
    Pose,
)
from cython.cimports.libc.math import M_PI, fabs, sqrt

# A leg is never squashed flat, so that its foot can still undo the squash.
LEAST_STRETCH = cython.declare(cython.double, 0.02)
# A foot this share of its shin from where the rig's IK put it is moved the rest of the way.
SOLE_SLACK = cython.declare(cython.double, 0.04)
# Uneven scale makes a shin's length depend on its direction, so the knee is found again.
KNEE_ROUNDS = cython.declare(cython.int, 8)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def above(pose: cython.pointer[Pose], bone: cython.int) -> Affine:
    """The world transform that a bone is placed under."""
    parent, stage = pose.rig.bones[bone].parent, pose.placement
    return pose.world[parent] if parent >= 0 else Affine(stage.scale_x, 0, 0, stage.scale_y, stage.x, stage.y)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _place(pose: cython.pointer[Pose], bone: cython.int) -> cython.void:
    parent = above(pose, bone)
    place_bone(pose, bone, cython.address(parent))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _offset(pose: cython.pointer[Pose], bone: cython.int) -> cython.doublecomplex:
    return point(pose.local[bone].x, pose.local[bone].y)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _dial(pose: cython.pointer[Pose], bone: cython.int, offset: cython.doublecomplex) -> Affine:
    """Axes in which `offset` has length 1, and the bone's rotation for its angle."""
    local = pose.local + bone
    rotation, local.rotation = local.rotation, 0
    _place(pose, bone)
    first = through(pose.world + bone, offset)
    local.rotation = M_PI / 2 / RADIANS
    _place(pose, bone)
    second = through(pose.world + bone, offset)
    local.rotation = rotation
    return Affine(first.real, first.imag, second.real, second.imag, 0, 0)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _rotate(pose: cython.pointer[Pose], bone: cython.int, direction: cython.doublecomplex) -> cython.void:
    if is_finite(direction.real + direction.imag) and size(direction) > 0:
        pose.local[bone].rotation = angle_of(direction.imag, direction.real) / RADIANS
    _place(pose, bone)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _aim(
    pose: cython.pointer[Pose], bone: cython.int, offset: cython.doublecomplex, wanted: cython.doublecomplex
) -> cython.double:
    """Turns a bone until `offset` lies along the world's `wanted`. Returns the stretch to match it."""
    dial = _dial(pose, bone, offset)
    direction = within(cython.address(dial), wanted)
    _rotate(pose, bone, direction)
    return size(direction)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _move(pose: cython.pointer[Pose], bone: cython.int, place: cython.doublecomplex) -> cython.void:
    parent = above(pose, bone)
    offset = within(cython.address(parent), place - origin_of(cython.address(parent)))
    if is_finite(offset.real + offset.imag):
        pose.local[bone].x, pose.local[bone].y = offset.real, offset.imag


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _set_axes(pose: cython.pointer[Pose], bone: cython.int, axes: Affine) -> cython.void:
    """Gives world axes to a bone that inherits normally."""
    parent, local = above(pose, bone), pose.local + bone
    x = within(cython.address(parent), point(axes.a, axes.c))
    y = within(cython.address(parent), point(axes.b, axes.d))
    if not is_finite(size(x) + size(y)):
        return
    local.scale_x, local.scale_y = size(x), size(y)
    if x.real * y.imag < x.imag * y.real:
        y, local.scale_y = -y, -local.scale_y
    local.rotation, local.shear_x = angle_of(x.imag, x.real) / RADIANS, 0
    local.shear_y = angle_of(y.imag, y.real) / RADIANS - 90 - local.rotation


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _scale(local: cython.pointer[Local], x: cython.double, y: cython.double) -> cython.void:
    local.scale_x *= x
    local.scale_y *= y


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _bend(pose: cython.pointer[Pose], limb: cython.pointer[Limb], place: cython.doublecomplex) -> cython.bint:
    """Turns thigh and shin towards a place. Returns whether they reach it."""
    shin = _offset(pose, limb.control)
    dial = _dial(pose, limb.top, _offset(pose, limb.knee))
    goal = within(cython.address(dial), place - origin_of(pose.world + limb.top))
    distance, stretch = size(goal), 0.0
    _place(pose, limb.top)
    _place(pose, limb.knee)
    _round: cython.int
    for _round in range(KNEE_ROUNDS):
        length = size(within(cython.address(dial), through(pose.world + limb.knee, shin)))
        cosine = clamp((1 + distance * distance - length * length) / (2 * distance), -1, 1)
        _rotate(pose, limb.top, goal * point(cosine, -limb.bend * sqrt(1 - cosine * cosine)))
        _place(pose, limb.knee)
        stretch = _aim(pose, limb.knee, shin, place - origin_of(pose.world + limb.knee))
        if fabs(stretch - 1) < 1e-9:
            break
    return fabs(stretch - 1) < SOLE_SLACK


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _stretch_factors(offset: cython.doublecomplex, stretch: cython.double) -> cython.doublecomplex:
    """Scales along x and y that lengthen an offset: along one axis, if it nearly lies on one."""
    along = unit(offset)
    minor = min(fabs(along.real), fabs(along.imag))
    if minor > 0.5:
        return point(stretch, stretch)
    narrow = min(1.0, stretch / (2 * minor)) if minor > 0 else 1.0
    long = sqrt((stretch * stretch - (minor * narrow) ** 2) / (1 - minor * minor))
    return point(long, narrow) if fabs(along.real) > minor else point(narrow, long)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _stretch(
    pose: cython.pointer[Pose], limb: cython.pointer[Limb], goal: cython.pointer[Goal]
) -> cython.bint:
    """Points a leg at a place, and lengthens it but not its foot. Returns whether it reaches."""
    leg, foot, offset = limb.top, limb.control, _offset(pose, limb.control)
    _place(pose, leg)
    wanted = goal.place - origin_of(pose.world + leg)
    needed = _aim(pose, leg, offset, wanted)
    if not is_finite(needed):
        return False
    stretch = clamp(needed, LEAST_STRETCH, limb.stretch * (1 + SOLE_SLACK))
    _aim(pose, foot, 1, goal.heading)
    unstretched = pose.world[foot]
    if pose.local[leg].inherit == INHERIT_NORMAL:
        axes, along = pose.world[leg], unit(offset)
        extra = through(pose.world + leg, along) * (stretch - 1)
        axes.a, axes.c = axes.a + extra.real * along.real, axes.c + extra.imag * along.real
        axes.b, axes.d = axes.b + extra.real * along.imag, axes.d + extra.imag * along.imag
        _set_axes(pose, leg, axes)
    else:
        factors = _stretch_factors(offset, stretch)
        _scale(pose.local + leg, factors.real, factors.imag)
        if pose.local[foot].inherit == INHERIT_CASCADE:
            _scale(pose.local + foot, 1 / factors.real, 1 / factors.imag)
    _aim(pose, leg, offset, wanted)
    if pose.local[foot].inherit == INHERIT_NORMAL:
        _set_axes(pose, foot, unstretched)
    else:
        _aim(pose, foot, 1, goal.heading)
    return needed <= stretch


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _place_down(pose: cython.pointer[Pose], top: cython.int, bone: cython.int) -> cython.void:
    """Places the bones below `top`, as far as `bone`."""
    while top != bone:
        child = bone
        while child >= 0 and pose.rig.bones[child].parent != top:
            child = pose.rig.bones[child].parent
        if child < 0:
            return
        _place(pose, child)
        top = child


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def reach(pose: cython.pointer[Pose], limb: cython.pointer[Limb], goal: cython.pointer[Goal]) -> cython.void:
    """Poses a leg whose parent is placed. A foot that cannot get there stays on the end of its leg."""
    foot = limb.control
    if limb.sole == foot or limb.sole < 0:
        _scale(pose.local + foot, goal.growth, goal.growth)
    if limb.joints == 0:
        _aim(pose, foot, 1, goal.heading)
        _place_down(pose, foot, limb.ankle)
        _move(pose, foot, goal.place + origin_of(pose.world + foot) - origin_of(pose.world + limb.ankle))
    elif limb.joints == 1:
        if _stretch(pose, limb, goal):
            _move(pose, foot, goal.place)
    else:
        if _bend(pose, limb, goal.place):
            _move(pose, foot, goal.place)
        _aim(pose, foot, 1, goal.heading)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def seat_sole(
    pose: cython.pointer[Pose], limb: cython.pointer[Limb], goal: cython.pointer[Goal]
) -> cython.void:
    """Poses the foot on the end of the rig's own IK chain. It is seldom exactly at the shin's tip."""
    shin = above(pose, limb.sole)
    gap = within(cython.address(shin), goal.place - origin_of(cython.address(shin))) - limb.shin
    if size(gap) < SOLE_SLACK * limb.shin:
        _move(pose, limb.sole, goal.place)
    if limb.levels_sole:
        _aim(pose, limb.sole, 1, goal.heading)
