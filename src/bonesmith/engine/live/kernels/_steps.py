# cython: infer_types=True
"""When feet lift, and how they swing and land.

One clock gives each group of legs its turn. It runs while any foot has somewhere to go, and hurries
when a planted foot would run out of room before its turn. Lifts and landings fall between frames.
"""

import cython
from cython.cimports.bonesmith.engine.live.kernels._pace import (
    Pace,
    landing,
    landing_heading,
    pace_of,
    seconds_left,
    twist_limit,
)
from cython.cimports.bonesmith.engine.live.kernels.feet import (
    Walker,
    point,
    size,
    turn_between,
    turned,
    unit,
)
from cython.cimports.bonesmith.engine.pose.kernels.maths import clamp, turn_by
from cython.cimports.libc.math import M_PI, exp, fabs, floor, sqrt

# Seconds over which the body's velocity, and the height of its hips, are smoothed.
SMOOTHING = cython.declare(cython.double, 0.04)
# Leg lengths a second. Hips that a trailing foot has held down would otherwise pop up as it lifts.
QUICKEST_RISE = cython.declare(cython.double, 1.0)
# Strides from its home at which a standing foot steps; the second, just after travelling.
LOOSE = cython.declare(cython.double, 0.12)
TIDY = cython.declare(cython.double, 0.02)
# Strides in a `step_time`. Below this the body only sways, as in an idle animation.
SWAY = cython.declare(cython.double, 0.08)
# An unforeseen move of this many strides, or a turn of this many radians, is a jump and not travel.
JUMP = cython.declare(cython.double, 2.5)
SNAP = cython.declare(cython.double, 1.75)
MOST_HURRY = cython.declare(cython.double, 2.5)
# Rounding must not lift the foot of a leg that is exactly straight.
ROUNDING = cython.declare(cython.double, 1 + 1e-9)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def stand(walker: cython.pointer[Walker], leg: cython.int) -> cython.void:
    """Puts a foot at its home, at rest."""
    foot, site = walker.feet + leg, walker.sites + leg
    foot.place, foot.heading, foot.handedness = site.home, site.heading, site.handedness
    foot.mark, foot.mark_heading, foot.velocity, foot.spin = site.mark, site.heading, 0, 0
    foot.progress, foot.height, foot.untidy, foot.jumped = -1, 0, False, False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _feel(walker: cython.pointer[Walker], leg: cython.int, seconds: cython.double) -> cython.void:
    """Measures how the body moves over a foot, and deals with moves that no step could follow."""
    foot, site = walker.feet + leg, walker.sites + leg
    if seconds > 0:
        foot.jumped = False
    if site.handedness != foot.handedness and not walker.from_above:  # It turns round on the spot.
        foot.handedness, foot.heading, foot.jumped = site.handedness, site.heading, True
        foot.mark, foot.mark_heading = site.mark - foot.velocity * seconds, site.heading
    moved, turn = site.mark - foot.mark, turn_between(foot.mark_heading, site.heading)
    surprise = min(size(moved), size(moved - foot.velocity * seconds))
    if site.handedness != foot.handedness or not (surprise < JUMP * walker.stride and fabs(turn) < SNAP):
        stand(walker, leg)
        foot.jumped = True
    elif seconds > 1e-9:
        share = 1 - exp(-seconds / SMOOTHING)
        foot.velocity += (moved * (1 / seconds) - foot.velocity) * share
        foot.spin += (turn / seconds - foot.spin) * share
        foot.mark, foot.mark_heading = site.mark, site.heading


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _urge(walker: cython.pointer[Walker], leg: cython.int, pace: cython.pointer[Pace]) -> cython.double:
    """How much a planted foot wants to step: above 1, it does."""
    foot = walker.feet + leg
    ahead = pace.swing if pace.strides * walker.step_time > SWAY else -pace.stance / 2
    distance = size(landing(walker, leg, pace, ahead) - foot.place) / walker.stride
    twist = fabs(turn_between(foot.heading, landing_heading(walker, leg, pace, ahead))) / 2
    return max(distance, twist) / (TIDY if foot.untidy else LOOSE)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _wait(walker: cython.pointer[Walker], leg: cython.int) -> cython.double:
    """The phase until a leg's turn."""
    wait = walker.limbs[leg].phase - walker.cycle.phase
    return wait - floor(wait)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _wind(walker: cython.pointer[Walker], pace: cython.pointer[Pace]) -> cython.void:
    """Stops the clock if every foot is content, or starts it at the turn of the least content."""
    neediest: cython.int = -1
    leg: cython.int
    most = 1.0
    for leg in range(walker.count):
        if walker.feet[leg].progress >= 0:
            walker.cycle.running = True
            return
        urge = _urge(walker, leg, pace)
        if urge > most * 1.001:  # Rounding does not choose between equals.
            neediest, most = leg, urge
    if neediest >= 0 and not walker.cycle.running:
        walker.cycle.phase = walker.limbs[neediest].phase
    walker.cycle.running = neediest >= 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _rate(
    walker: cython.pointer[Walker], pace: cython.pointer[Pace], seconds: cython.double
) -> cython.double:
    """Cycles a second."""
    steady = rate = 1 / (pace.stance + pace.swing)
    leg: cython.int
    for leg in range(walker.count):
        if walker.feet[leg].progress < 0 and pace.strides * walker.step_time > SWAY:
            rate = max(rate, _wait(walker, leg) / max(seconds_left(walker, leg) + seconds, 1e-9))
    return min(rate, MOST_HURRY * steady)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _lift(
    walker: cython.pointer[Walker], leg: cython.int, pace: cython.pointer[Pace], span: cython.double
) -> cython.void:
    foot = walker.feet + leg
    foot.progress, foot.span, foot.peak = 0, span, 0
    foot.untidy = pace.strides * walker.step_time > SWAY


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _eased(progress: cython.double) -> cython.double:
    return progress * progress * (3 - 2 * progress)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _swing(
    walker: cython.pointer[Walker],
    leg: cython.int,
    pace: cython.pointer[Pace],
    phase: cython.double,
    rate: cython.double,
) -> cython.void:
    """Moves a foot on by `phase`. It covers a share of the way that is left, so its goal may move."""
    foot = walker.feet + leg
    before, after = foot.progress, foot.progress + phase / foot.span
    seconds = (1 - after) * foot.span / rate
    goal, left = landing(walker, leg, pace, seconds), 1 - _eased(before)
    share = (_eased(after) - _eased(before)) / left if after < 1 and left > 0 else 1.0
    if before < 0.5:  # Short steps are low, and a run kicks high.
        length = size(goal - foot.place) / left / walker.stride
        foot.peak = max(foot.peak, walker.lift * clamp(0.3 + 0.45 * length, 0, 1.6))
    foot.place += (goal - foot.place) * share
    turn = turn_between(foot.heading, landing_heading(walker, leg, pace, seconds))
    foot.heading = unit(turned(foot.heading, turn * share))
    foot.progress = after if after < 1 else -1
    # The arc peaks early, at 0.4, where the factor makes it 1, and meets the ground gently.
    foot.height = foot.peak * 5.38 * after * (1 - after) * sqrt(1 - after) if after < 1 else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _tick(walker: cython.pointer[Walker], pace: cython.pointer[Pace], seconds: cython.double) -> cython.void:
    rate = _rate(walker, pace, seconds)
    phase, span = rate * seconds, pace.swing / (pace.stance + pace.swing)
    leg: cython.int
    for leg in range(walker.count):
        foot, wait = walker.feet + leg, _wait(walker, leg)
        is_free: cython.bint = foot.progress < 0 or (1 - foot.progress) * foot.span <= wait
        if foot.progress >= 0:
            _swing(walker, leg, pace, phase, rate)
        if is_free and wait < phase and _urge(walker, leg, pace) > 1:
            foot.jumped = foot.jumped or phase - wait >= span  # The whole step fell between two frames.
            _lift(walker, leg, pace, span)
            _swing(walker, leg, pace, phase - wait - floor(phase - wait), rate)
    walker.cycle.phase += phase - floor(walker.cycle.phase + phase)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sink_for(walker: cython.pointer[Walker], leg: cython.int, place: cython.doublecomplex) -> cython.double:
    """How far the hip must come down to reach a place, as far as it may."""
    site = walker.sites + leg
    offset = site.hip - place
    return clamp(offset.imag - sqrt(max(0.0, site.reach**2 - offset.real**2)), 0, site.give)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sink(walker: cython.pointer[Walker], pace: cython.pointer[Pace], seconds: cython.double) -> cython.void:
    """Lowers the hips for the stride. A walk is highest over the standing foot, and a run is lowest there."""
    cycle, duty = walker.cycle, pace.stance / (pace.stance + pace.swing)
    needed = planned = 0.0
    leg: cython.int
    for leg in range(walker.count):
        foot, home = walker.feet + leg, walker.sites[leg].home
        half = point(foot.velocity.real * pace.stance / 2, 0)
        if pace.strides * walker.step_time > SWAY:
            planned = max(planned, _sink_for(walker, leg, home + half), _sink_for(walker, leg, home - half))
        weight = 1.0 if foot.progress < 0 else _eased(max(0.0, 2 * foot.progress - 1))
        needed = max(needed, weight * _sink_for(walker, leg, foot.place + point(0, foot.height)))
    early = cycle.phase + SMOOTHING / (pace.stance + pace.swing)
    midstance = (1 + turn_by(2 * M_PI * walker.groups * (early + duty / 2)).cos) / 2
    planned *= 1 - midstance * clamp(8 * (duty - 0.46), -0.3, 0.95)
    change = (planned - cycle.sink) * (1 - exp(-seconds / SMOOTHING))
    cycle.sink = max(needed, cycle.sink + max(change, -QUICKEST_RISE * walker.sites[0].reach * seconds))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _tether(walker: cython.pointer[Walker], leg: cython.int, pace: cython.pointer[Pace]) -> cython.void:
    """Keeps a foot where its leg can hold it. A planted one that is not there lifts before its turn."""
    foot, site = walker.feet + leg, walker.sites + leg
    hip = site.hip - point(0, walker.cycle.sink if site.give else 0)
    raised = point(0, 0 if walker.from_above else foot.height)
    offset, twist = foot.place + raised - hip, turn_between(site.heading, foot.heading)
    distance, limit = size(offset), twist_limit(walker)
    is_astray: cython.bint = distance > site.reach * ROUNDING or distance * ROUNDING < site.near
    is_twisted: cython.bint = fabs(twist) > limit * ROUNDING
    if (is_astray or is_twisted) and foot.progress < 0:
        wait = _wait(walker, leg) if walker.cycle.running else 0.0
        _lift(walker, leg, pace, pace.swing / (pace.stance + pace.swing) + (wait if wait < 0.25 else 0))
        if not walker.cycle.running:
            walker.cycle.phase, walker.cycle.running = walker.limbs[leg].phase, True
    if is_twisted:
        foot.heading = turned(site.heading, clamp(twist, -limit, limit))
    if is_astray:
        held = unit(offset) * clamp(distance, site.near, site.reach)
        if not walker.from_above and distance > site.reach > fabs(offset.imag):  # It keeps its height.
            across = sqrt(site.reach**2 - offset.imag**2)
            held = point(clamp(offset.real, -across, across), offset.imag) if foot.progress > 0.5 else held
        foot.place = hip + held - raised
    foot.shown = foot.place + raised


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def walk(walker: cython.pointer[Walker], seconds: cython.double) -> cython.void:
    """Moves the feet on, given this frame's sites."""
    leg: cython.int
    for leg in range(walker.count):
        _feel(walker, leg, seconds)
    pace = pace_of(walker)
    travel = clamp((pace.strides * walker.step_time - SWAY) / (2 * SWAY), 0, 1)
    if travel > 0:
        for leg in range(walker.count):
            site = walker.sites + leg
            site.home += (site.track - site.home) * travel
        pace = pace_of(walker)
    if seconds > 0:
        _wind(walker, cython.address(pace))
        if walker.cycle.running:
            _tick(walker, cython.address(pace), seconds)
    if not walker.from_above:
        _sink(walker, cython.address(pace), seconds)
    for leg in range(walker.count):
        _tether(walker, leg, cython.address(pace))
