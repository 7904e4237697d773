# cython: infer_types=True
"""Look-ats: bones that turn to named points in the world, each just before it is placed.

Angles are degrees of local rotation, measured from the setup rotation. So a smoothed look is carried
along when its parent turns or is mirrored, and its limits are those of a joint.
"""

import math
from typing import Any

import cython
from cython.cimports.bonesmith.engine.live.kernels._actor import Driver
from cython.cimports.bonesmith.engine.live.kernels._writes import Writes
from cython.cimports.bonesmith.engine.pose.kernels._bones import place_bone
from cython.cimports.bonesmith.engine.pose.kernels._rig import Memory
from cython.cimports.bonesmith.engine.pose.kernels.cache import prefetch
from cython.cimports.bonesmith.engine.pose.kernels.maths import (
    DEGREES,
    EPSILON,
    QUARTER_EXCESS,
    angle_of,
    clamp,
    is_finite,
    sign,
)
from cython.cimports.bonesmith.engine.pose.kernels.tables import (
    BLOCK,
    INHERIT_NO_SCALE,
    INHERIT_NO_SCALE_OR_REFLECTION,
    Affine,
    Pose,
    Vector,
)
from cython.cimports.libc.math import INFINITY, NAN, expm1, fabs, remainder
from cython.cimports.libc.string import memcpy

# Axes whose area is less than this share of their squared lengths are flat: only rounding is left.
FLAT = cython.declare(cython.double, 1e-12)
# An exponential never arrives, so a bone this many degrees from its animation is handed back.
ARRIVED = cython.declare(cython.double, 1e-4)
# A target that moves further round than this in one frame has jumped, and did not pass behind the bone.
JUMP = cython.declare(cython.double, 90)

# What a look keeps from frame to frame. Unless it is `engaged`, the bone is where the animation has it.
# `bearing` is the angle that would aim it, and `side` the limit that stops it: -1, 1, or 0 for neither.
# `offset` is how far it turned the bone from the animation, `correction` from what a constraint made of that.
Gaze = cython.struct(
    engaged=cython.bint,
    side=cython.int,
    angle=cython.double,
    bearing=cython.double,
    offset=cython.double,
    correction=cython.double,
)

# One look. A rate that does not apply is infinite, as is `reach`, the half width of the limits.
# `now` is worked out from `before` each time that the bone is placed. `given` is the local rotation
# that the look started from in this frame, and `shown` the one that it left.
Looker = cython.struct(
    axis=Vector,
    speed=cython.double,
    slerp=cython.double,
    middle=cython.double,
    reach=cython.double,
    target=Vector,
    has_target=cython.bint,
    placed=cython.bint,
    constrained=cython.bint,
    given=cython.double,
    shown=cython.double,
    before=Gaze,
    now=Gaze,
)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _near(angle: cython.double, middle: cython.double) -> cython.double:
    """The same direction, within half a turn of `middle`."""
    return angle if fabs(angle - middle) <= 180 else middle + remainder(angle - middle, 360)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _cross(first: Vector, second: Vector) -> cython.double:
    return first.x * second.y - first.y * second.x


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _drawn(
    pose: cython.pointer[Pose],
    bone: cython.int,
    parent: cython.pointer[Affine],
    axis: Vector,
    rotation: cython.double,
) -> Vector:
    """Where the bone's `axis` points in the world, if it has this local rotation."""
    pose.local[bone].rotation = rotation
    place_bone(pose, bone, parent)
    world = pose.world + bone
    return Vector(world.a * axis.x + world.b * axis.y, world.c * axis.x + world.d * axis.y)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _aiming_rotation(
    pose: cython.pointer[Pose], bone: cython.int, parent: cython.pointer[Affine], axis: Vector, target: Vector
) -> cython.double:
    """The local rotation that points the axis at the target; NaN if none does, or if all do.

    However a bone inherits, rotation r draws its axis along `cos(r) * first + sin(r) * second`. Placing
    it at 0 and at 90 degrees finds those two, so nothing here repeats the rules of inheritance.
    """
    quarter = 90 - QUARTER_EXCESS * DEGREES  # A true one: a thin parent magnifies the difference.
    first, second = _drawn(pose, bone, parent, axis, 0), _drawn(pose, bone, parent, axis, quarter)
    world, area = pose.world + bone, _cross(first, second)
    way = Vector(target.x - world.x, target.y - world.y)
    size = world.a * world.a + world.b * world.b + world.c * world.c + world.d * world.d
    if not (fabs(area) > FLAT * size and fabs(way.x) + fabs(way.y) > EPSILON):
        return NAN
    cosine, sine = _cross(way, second) * sign(area), _cross(first, way) * sign(area)
    if INHERIT_NO_SCALE <= pose.local[bone].inherit <= INHERIT_NO_SCALE_OR_REFLECTION:
        # These modes even out the lengths of the two. The direction half way between gives their ratio back.
        between = _drawn(pose, bone, parent, axis, quarter / 2)
        cosine, sine = cosine * fabs(_cross(first, between)), sine * fabs(_cross(between, second))
    return angle_of(sine, cosine) * DEGREES if is_finite(cosine + sine) else NAN


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _travel(looker: cython.pointer[Looker], gap: cython.double, seconds: cython.double) -> cython.double:
    """How much of a gap closes in this time, at a rate of `slerp * gap` that never exceeds `speed`.

    It is the exact solution, so the frame rate plays no part.
    """
    speed, slerp, distance = looker.speed, looker.slerp, fabs(gap)
    if slerp == INFINITY:
        return gap if speed == INFINITY else clamp(gap, -speed * seconds, speed * seconds)
    steady = 0.0
    if slerp * distance > speed:
        steady = distance - speed / slerp
        if steady >= speed * seconds:
            return sign(gap) * speed * seconds
        seconds -= steady / speed
    return sign(gap) * (steady - (distance - steady) * expm1(-slerp * seconds))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _within_limits(looker: cython.pointer[Looker], bearing: cython.double) -> cython.double:
    """The angle to turn to. A bone stays at its limit while the target passes behind it."""
    before, now = cython.address(looker.before), cython.address(looker.now)
    now.bearing = bearing = _near(bearing, looker.middle)
    if fabs(bearing - looker.middle) <= looker.reach:
        now.side = 0
        return bearing
    if before.side and fabs(_near(bearing - before.bearing, 0)) <= JUMP:
        now.side = before.side
    else:
        now.side = 1 if bearing > looker.middle else -1
    return looker.middle + now.side * looker.reach


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _follow(
    looker: cython.pointer[Looker], given: cython.double, bearing: cython.double, seconds: cython.double
) -> cython.double:
    """This frame's angle, on the way to the target. With no bearing, the bone stays as it is."""
    start = _near(looker.before.angle if looker.before.engaged else given, looker.middle)
    if not is_finite(bearing):
        return start
    # Both are within half a turn of the middle, so the way between them avoids the forbidden arc.
    gap = _within_limits(looker, bearing) - start
    if looker.reach == INFINITY:
        gap = _near(gap, 0)
    return _near(start + _travel(looker, gap, seconds), looker.middle)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _let_go(looker: cython.pointer[Looker], given: cython.double, seconds: cython.double) -> cython.double:
    """This frame's angle, on the way back. It is the offset that shrinks, so a moving animation is caught."""
    offset = looker.before.correction if looker.constrained else looker.before.offset
    offset -= _travel(looker, offset, seconds)
    if fabs(offset) < ARRIVED:
        return given
    low, high = looker.middle - looker.reach, looker.middle + looker.reach
    last = _near(looker.before.angle, looker.middle)
    return clamp(given + offset, min(low, given, last), max(high, given, last))


@cython.cfunc
def _rate(value: object) -> cython.double:
    rate: cython.double = INFINITY if value is None else value
    if not rate >= 0:
        raise ValueError("a look's speed and slerp cannot be negative")
    return rate


@cython.cfunc
def _looker(look: Any) -> Looker:
    """A look at rest, with no target."""
    low, high = (-180, 180) if look.limits is None else look.limits
    if not is_finite(look.axis + (high - low)):
        raise ValueError("a look's axis and limits must be finite")
    width = high - low if high >= low else (high - low) % 360  # From 150 to -150 passes through 180.
    middle, reach = (low + width / 2, width / 2) if width < 360 else (0, math.inf)
    axis: Vector = Vector(math.cos(math.radians(look.axis)), math.sin(math.radians(look.axis)))
    rest: Gaze = Gaze(False, 0, 0, 0, 0, 0)
    speed, slerp = _rate(look.speed), _rate(look.slerp)
    return Looker(axis, speed, slerp, middle, reach, Vector(0, 0), False, False, False, 0, 0, rest, rest)


@cython.final
@cython.cclass
class Looks(Driver):
    """The look-ats of one actor, at most one a bone. It guides `bones()`, and runs after `writes`."""

    writes: Writes
    memory: Memory
    # The settings of each row of `lookers`; each target's point; and the rows that follow each target.
    looks: list[Any]
    targets: dict[object, Any]
    followers: dict[object, Any]
    lookers: cython.pointer[Looker]
    # By bone: its row plus one, or 0.
    row_of: cython.p_int
    count: cython.int
    room: cython.int
    bone_count: cython.int
    seconds: cython.double

    def __init__(self, bone_count: cython.int, writes: Writes) -> None:
        if bone_count < 0 or self.memory is not None:
            raise ValueError("no such bones")
        self.writes, self.memory = writes, Memory()
        self.looks, self.targets, self.followers = [], {}, {}
        self.row_of = cython.cast(cython.p_int, self.memory.zeros(bone_count, cython.sizeof(cython.int)))
        self.bone_count = bone_count

    def set(self, look: Any) -> None:
        """Adds a `settings.Look`, or replaces that of its bone, which carries on from its present angle."""
        bone: cython.int = look.bone
        if not 0 <= bone < self.bone_count:
            raise ValueError("no such bone")
        looker = _looker(look)
        followers = self.followers.setdefault(look.target, [])
        row: cython.int = self.row_of[bone] - 1
        if row < 0:
            row = self._add_row()
            self.row_of[bone] = row + 1
            self.looks.append(look)
            followers.append(row)
        else:
            old, self.looks[row] = self.looks[row], look
            looker.before = self.lookers[row].before
            if (old.target, old.limits) != (look.target, look.limits):
                looker.before.side = 0
            followers.append(row)
            self.followers[old.target].remove(row)
            if not self.followers[old.target]:
                del self.followers[old.target]
        self.lookers[row] = looker
        if look.target in self.targets:
            self.aim(look.target, *self.targets[look.target])

    def remove(self, bone: cython.int) -> None:
        """Hands the bone back to the animation at once. It need not have a look."""
        if not 0 <= bone < self.bone_count:
            raise ValueError("no such bone")
        looks, targets = self.save()
        self.load(([each for each in looks if each[0].bone != bone], targets))

    def bones(self) -> list[int]:
        return [look.bone for look in self.looks]

    def aim(self, target: object, x: cython.double, y: cython.double) -> None:
        """Puts a target at a point in the world. No look need name it yet."""
        if not (is_finite(x) and is_finite(y)):
            raise ValueError("a target must be finite")
        self.targets[target] = (x, y)
        row: cython.int
        for row in self.followers.get(target, ()):
            self.lookers[row].target, self.lookers[row].has_target = Vector(x, y), True

    def clear(self, target: object = None) -> None:
        """Takes away one target, or all. Their bones ease back to the animation."""
        row: cython.int
        for name in list(self.targets) if target is None else [target]:
            self.targets.pop(name, None)
            for row in self.followers.get(name, ()):
                self.lookers[row].has_target = False

    def save(self) -> tuple[Any, ...]:
        """Each look with its gaze, and each target with its point."""
        looks = []
        row: cython.int
        for row in range(self.count):
            gaze = self.lookers[row].before
            numbers = (gaze.engaged, gaze.side, gaze.angle, gaze.bearing, gaze.offset, gaze.correction)
            looks.append((self.looks[row], numbers))
        return tuple(looks), tuple(self.targets.items())

    def load(self, data: tuple[Any, ...]) -> None:
        looks, targets = data
        bone: cython.int
        for bone in range(self.bone_count):
            self.row_of[bone] = 0
        self.count, self.looks, self.targets, self.followers = 0, [], dict(targets), {}
        for look, (engaged, side, angle, bearing, offset, correction) in looks:
            self.set(look)
            self.lookers[self.count - 1].before = Gaze(engaged, side, angle, bearing, offset, correction)

    @cython.cfunc
    def _add_row(self) -> cython.int:
        if self.count == self.room:
            room: cython.int = 2 * self.room + 1
            lookers = cython.cast(cython.pointer[Looker], self.memory.zeros(room, cython.sizeof(Looker)))
            if self.count:
                memcpy(lookers, self.lookers, self.count * cython.sizeof(Looker))
            self.lookers, self.room = lookers, room
        self.count += 1
        return self.count - 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def warm(self) -> cython.void:
        prefetch(self.lookers, self.count * cython.sizeof(Looker))
        prefetch(self.row_of, self.bone_count * cython.sizeof(cython.int))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def begin(self, pose: cython.pointer[Pose], seconds: cython.double) -> cython.bint:
        self.seconds = seconds
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def guide(
        self, pose: cython.pointer[Pose], bone: cython.int, parent: cython.pointer[Affine]
    ) -> cython.void:
        if bone >= self.bone_count or not self.row_of[bone]:
            return
        looker, local = self.lookers + self.row_of[bone] - 1, pose.local + bone
        if not (looker.has_target or looker.before.engaged):
            return
        if not looker.placed:
            looker.given, looker.now = local.rotation, looker.before
            looker.placed, looker.constrained = True, False
        elif local.rotation != looker.shown:  # A constraint has turned this very bone since.
            looker.given, looker.constrained = local.rotation, True
        setup = pose.rig.setup[bone * BLOCK]
        given = _near(looker.given - setup, looker.middle)
        if self.writes is not None and self.writes.turns(bone):
            angle = given
        elif looker.has_target:
            bearing = _aiming_rotation(pose, bone, parent, looker.axis, looker.target) - setup
            angle = _follow(looker, given, bearing, self.seconds)
        else:
            angle = _let_go(looker, given, self.seconds)
        if not is_finite(angle):
            angle = given
        _note(looker, angle, given)
        local.rotation = looker.shown = looker.given if angle == given else setup + angle

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def finish(self, pose: cython.pointer[Pose]) -> cython.void:
        row: cython.int
        for row in range(self.count):
            looker = self.lookers + row
            # A bone that the skin leaves out was not placed, and starts afresh when it is back.
            looker.before = looker.now if looker.placed else Gaze(False, 0, 0, 0, 0, 0)
            looker.placed = False


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _note(looker: cython.pointer[Looker], angle: cython.double, given: cython.double) -> cython.void:
    """Records this frame's angle for the next."""
    now = cython.address(looker.now)
    turn = _near(angle - given, 0) if looker.reach == INFINITY else angle - given
    if looker.constrained:
        now.correction = turn
    else:
        now.offset, now.correction = turn, 0
    now.angle = angle
    now.engaged = is_finite(turn) and (looker.has_target or now.offset != 0 or now.correction != 0)
    if not looker.has_target:
        now.side = 0
