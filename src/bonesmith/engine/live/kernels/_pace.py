# cython: infer_types=True
"""How fast legs must cycle for the body's motion, and where each step should land."""

import cython
from cython.cimports.bonesmith.engine.live.kernels._pace import Pace
from cython.cimports.bonesmith.engine.live.kernels.feet import (
    Walker,
    cross,
    dot,
    point,
    size,
    turn_between,
    turned,
    unit,
)
from cython.cimports.bonesmith.engine.pose.kernels.maths import clamp, sign
from cython.cimports.libc.math import INFINITY, M_PI, cbrt, fabs, sqrt

# Of the room that a leg has, the share that steady walking uses. The rest absorbs changes of speed.
USED_ROOM = cython.declare(cython.double, 0.85)
# The time on the ground over the time in the air, in a stroll and in a brisk walk.
STROLL = cython.declare(cython.double, 1.7)
BRISK = cython.declare(cython.double, 1.15)
# The quickest swing, as a share of `step_time`. A body too fast for that runs: all feet leave the ground.
QUICKEST_SWING = cython.declare(cython.double, 0.4)
QUICKEST_SIDE_SWING = cython.declare(cython.double, 0.7)
# Radians that the body turns over a planted foot in a steady turn, and at most to either side.
TURN_STRIDE = cython.declare(cython.double, 1.1)
MOST_TWIST = cython.declare(cython.double, 1.2)
# Strides that a planted foot may trail behind its home. From the side, more would drag the hips down.
MOST_TRAIL = cython.declare(cython.double, 0.75)
MOST_SIDE_TRAIL = cython.declare(cython.double, 0.52)
# A foot sweeps only this share of the gap to the next in line, so that they do not cross; unless that
# would cut its stance below a share of `step_time`.
USED_GAP = cython.declare(cython.double, 0.75)
LEAST_SHUFFLE = cython.declare(cython.double, 0.6)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def twist_limit(walker: cython.pointer[Walker]) -> cython.double:
    """Radians that a foot may point away from where the body would have it."""
    return MOST_TWIST if walker.from_above else M_PI / 4


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def room(
    walker: cython.pointer[Walker], leg: cython.int, start: cython.doublecomplex, way: cython.doublecomplex
) -> cython.double:
    """How far a foot can go from `start` along the unit `way`, with the hip as low as it goes."""
    site = walker.sites + leg
    offset = start - site.hip + point(0, site.give)
    along, aside = dot(offset, way), cross(offset, way)
    if along < 0 and fabs(aside) < site.clear:
        return max(0.0, -along - sqrt(site.clear * site.clear - aside * aside))
    return max(0.0, sqrt(max(0.0, site.reach * site.reach - aside * aside)) - along)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _longest_sweep(walker: cython.pointer[Walker], leg: cython.int) -> cython.double:
    """How far the body can pass over this foot, the way that it is going."""
    home, way = walker.sites[leg].home, unit(walker.feet[leg].velocity)
    sweep = min(walker.stride, USED_ROOM * (room(walker, leg, home, way) + room(walker, leg, home, -way)))
    shuffle = size(walker.feet[leg].velocity) * walker.step_time * LEAST_SHUFFLE
    other: cython.int
    for other in range(walker.count if walker.from_above else 0):
        gap = walker.sites[other].home - home
        in_line = dot(unit(gap), way) ** 4
        if walker.limbs[other].phase != walker.limbs[leg].phase and in_line > 0:
            sweep = min(sweep, max(USED_GAP * size(gap) / in_line, shuffle, walker.stride / 3))
    return max(sweep, 0.2 * min(walker.stride, walker.sites[leg].reach))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def pace_of(walker: cython.pointer[Walker]) -> Pace:
    """As the body speeds up, steps first grow longer, and then more frequent."""
    strides = 0.0
    leg: cython.int
    for leg in range(walker.count):
        foot = walker.feet + leg
        strides = max(
            strides, size(foot.velocity) / _longest_sweep(walker, leg), fabs(foot.spin) / TURN_STRIDE
        )
    slowest = STROLL * walker.step_time
    stance = slowest / cbrt(1 + (strides * slowest) ** 3)
    quickest = walker.step_time * (QUICKEST_SWING if walker.from_above else QUICKEST_SIDE_SWING)
    return Pace(stance, max(quickest, stance / (STROLL + (BRISK - STROLL) * (1 - stance / slowest))), strides)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def landing(
    walker: cython.pointer[Walker], leg: cython.int, pace: cython.pointer[Pace], seconds: cython.double
) -> cython.doublecomplex:
    """Where to land in `seconds`, so that the foot's home passes over it half-way through its stance."""
    foot, home = walker.feet + leg, walker.sites[leg].home
    speed, way = size(foot.velocity), unit(foot.velocity)
    sweep = speed * pace.stance
    lead = max(sweep / 2, sweep - USED_ROOM * room(walker, leg, home, -way))
    lead = min(lead, USED_ROOM * room(walker, leg, home, way))
    # In a turn the home moves along an arc, whose chord points half-way round it.
    veer = clamp(foot.spin * (seconds + pace.stance / 2) / 2, -1, 1)
    return home + turned(way, veer) * (speed * seconds + lead) * (1 - veer * veer / 6)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def landing_heading(
    walker: cython.pointer[Walker], leg: cython.int, pace: cython.pointer[Pace], seconds: cython.double
) -> cython.doublecomplex:
    ahead = walker.feet[leg].spin * (seconds + pace.stance / 2)
    return turned(walker.sites[leg].heading, clamp(ahead, -1.5, 1.5))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def seconds_left(walker: cython.pointer[Walker], leg: cython.int) -> cython.double:
    """Until a planted foot runs out of room, if the body goes on as it is."""
    foot, site = walker.feet + leg, walker.sites + leg
    speed, way, left = size(foot.velocity), unit(foot.velocity), INFINITY
    if speed > 0:
        behind = dot(site.home - foot.place, way)
        most = walker.stride * (MOST_TRAIL if walker.from_above else MOST_SIDE_TRAIL)
        left = min(room(walker, leg, foot.place, -way), most - behind) / speed
    if foot.spin != 0:
        twist = sign(foot.spin) * turn_between(foot.heading, site.heading)
        left = min(left, (twist_limit(walker) - twist) / fabs(foot.spin))
    return left
