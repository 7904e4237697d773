# cython: infer_types=True
"""Reads from a rehearsed pose where each foot belongs, and how far its leg reaches."""

import cython
from cython.cimports.bonesmith.engine.live.kernels._reach import above
from cython.cimports.bonesmith.engine.live.kernels.feet import (
    Walker,
    origin_of,
    point,
    size,
    through,
    unit,
    within,
)
from cython.cimports.bonesmith.engine.pose.kernels.maths import determinant, is_finite, is_sound, sign
from cython.cimports.bonesmith.engine.pose.kernels.tables import (
    Affine,
    IkValues,
    Placement,
    Pose,
    constraint_values,
)
from cython.cimports.libc.math import fabs

# A knee snaps as its leg straightens, so a stride stops short of that.
STRAIGHTEST = cython.declare(cython.double, 0.99)
# The most that hips sink, as a share of the leg's length.
MOST_SINK = cython.declare(cython.double, 0.22)
# From above, a travelling foot is at most this share of its reach out, or it would have no stride.
DRAWN_IN = cython.declare(cython.double, 0.82)
# Strides from its home that a foot with no leg may be.
FREE_REACH = cython.declare(cython.double, 0.75)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _under(outer: cython.pointer[Affine], inner: Affine) -> Affine:
    x, y = through(outer, point(inner.a, inner.c)), through(outer, point(inner.b, inner.d))
    origin = through(outer, point(inner.x, inner.y)) + origin_of(outer)
    return Affine(x.real, x.imag, y.real, y.imag, origin.real, origin.imag)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _relative(outer: cython.pointer[Affine], world: Affine) -> Affine:
    x, y = within(outer, point(world.a, world.c)), within(outer, point(world.b, world.d))
    origin = within(outer, point(world.x, world.y) - origin_of(outer))
    return Affine(x.real, x.imag, y.real, y.imag, origin.real, origin.imag)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def drift_of(expected: cython.pointer[Affine], actual: Affine) -> Affine:
    """What constraints did to a bone, in its own space. All zero if nothing, or nothing usable."""
    drift = _relative(expected, actual)
    change = (
        fabs(drift.a - 1) + fabs(drift.b) + fabs(drift.c) + fabs(drift.d - 1) + fabs(drift.x) + fabs(drift.y)
    )
    return drift if change > 1e-7 and is_sound(cython.address(drift)) else Affine(0, 0, 0, 0, 0, 0)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _staged(stage: Placement, world: Affine) -> Affine:
    """From the world to the gait's space."""
    x, y = stage.scale_x, stage.scale_y
    return Affine(
        world.a / x, world.c / y, world.b / x, world.d / y, (world.x - stage.x) / x, (world.y - stage.y) / y
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _expected(walker: cython.pointer[Walker], leg: cython.int, world: Affine) -> Affine:
    """A rehearsed bone of a leg, if constraints move the leg's base as they did on the frame before."""
    base, drift = cython.address(walker.sites[leg].base), walker.feet[leg].drift
    if determinant(cython.address(drift)) != 0:
        world = _under(base, _under(cython.address(drift), _relative(base, world)))
    return _staged(walker.cycle.stage, world)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _measure(walker: cython.pointer[Walker], leg: cython.int, pose: cython.pointer[Pose]) -> cython.void:
    """Finds the hip and the leg's range, given its home."""
    limb, site, rig = walker.limbs + leg, walker.sites + leg, pose.rig
    site.hip, site.near, site.clear, site.reach = site.home, 0, 0, FREE_REACH * walker.stride
    if limb.top < 0:
        return
    top, end = _expected(walker, leg, pose.world[limb.top]), _expected(walker, leg, pose.world[limb.ankle])
    site.hip, site.top = point(top.x, top.y), pose.local[limb.top]
    if limb.knee < 0:
        site.reach = size(point(end.x, end.y) - site.hip) * limb.stretch
        return
    knee, site.knee = _expected(walker, leg, pose.world[limb.knee]), pose.local[limb.knee]
    thigh, shin = size(point(knee.x, knee.y) - site.hip), size(point(end.x - knee.x, end.y - knee.y))
    softness = 0.0
    if 0 <= limb.ik < rig.value_count // 8 - rig.bone_count - rig.slot_count:
        scale = size(point(knee.a, knee.c))
        shin = limb.shin * scale
        softness = cython.cast(cython.pointer[IkValues], constraint_values(pose, limb.ik)).softness * scale
    standing, longest = size(site.home - site.hip), max(thigh + shin - softness, (thigh + shin) / 2)
    site.reach = max(min(STRAIGHTEST * (thigh + shin), longest), min(standing, longest))
    site.near = min(fabs(thigh - shin) + 0.05 * min(thigh, shin), site.reach)
    site.clear = max(site.near, 0.45 * min(standing, site.reach))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _on_floor(
    floor: cython.pointer[Affine], over: cython.doublecomplex, height: cython.double
) -> cython.doublecomplex:
    return origin_of(floor) + through(floor, point(within(floor, over - origin_of(floor)).real, height))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _site_from_side(
    walker: cython.pointer[Walker], leg: cython.int, pose: cython.pointer[Pose], ground: cython.int
) -> cython.void:
    """A foot belongs level and at its setup height, however the body leans or bobs.

    Whatever stance the body stands in, its feet pass under its hips when it travels.
    """
    limb, site, bare = walker.limbs + leg, walker.sites + leg, pose.placement
    floor = pose.world[ground] if ground >= 0 else Affine(bare.scale_x, 0, 0, bare.scale_y, bare.x, bare.y)
    flip = site.handedness * sign(determinant(cython.address(floor))) * limb.handedness
    floor = _staged(walker.cycle.stage, floor)
    heading = point(limb.rest_heading.real * flip, limb.rest_heading.imag)
    site.heading = unit(through(cython.address(floor), heading))
    site.home = _on_floor(cython.address(floor), site.home, limb.rest.imag)
    _measure(walker, leg, pose)
    site.mark = site.track = _on_floor(cython.address(floor), site.hip, limb.rest.imag)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def site_leg(
    walker: cython.pointer[Walker],
    leg: cython.int,
    pose: cython.pointer[Pose],
    ground: cython.int,
    can_sink: cython.bint,
) -> cython.bint:
    """Fills in a leg's site, and returns whether it is usable. A foot's home is where it is animated."""
    limb, site, stage = walker.limbs + leg, walker.sites + leg, walker.cycle.stage
    site.base, site.control = above(pose, limb.base), pose.local[limb.control]
    if limb.sole >= 0:
        site.sole = pose.local[limb.sole]
    if limb.ik >= 0:  # An IK target does not hang from the leg's base.
        ankle, control = _staged(stage, pose.world[limb.ankle]), _staged(stage, pose.world[limb.control])
    else:
        ankle = control = _expected(walker, leg, pose.world[limb.ankle])
    site.home, site.heading = point(ankle.x, ankle.y), unit(point(control.a, control.c))
    site.handedness = sign(determinant(cython.address(site.base)))
    mirrored = site.handedness * sign(pose.placement.scale_x * pose.placement.scale_y) * limb.handedness
    site.facing = limb.facing * mirrored
    if walker.from_above:
        _measure(walker, leg, pose)
        out = site.home - site.hip
        site.mark, site.track = site.home, site.hip + unit(out) * min(size(out), DRAWN_IN * site.reach)
    else:
        _site_from_side(walker, leg, pose, ground)
    site.give = MOST_SINK * site.reach if can_sink and limb.top >= 0 else 0
    return site.handedness != 0 and site.reach > 0 and is_finite(size(site.home + site.hip) + site.reach)
