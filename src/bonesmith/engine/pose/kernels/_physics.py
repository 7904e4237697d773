# cython: infer_types=True
"""Physics constraints: damped springs that make a bone trail its animated place.

Springs advance in fixed steps, and what is shown is interpolated back by the unspent time, so the
motion hardly depends on the display's rate. Wind blows along +x, and gravity pulls along -y.
"""

import cython
from cython.cimports.bonesmith.engine.pose.kernels._bones import edit_world
from cython.cimports.bonesmith.engine.pose.kernels.maths import (
    PI,
    angle_of,
    is_sound,
    length_of,
    turn_by,
    turn_x_axis,
    turn_y_axis,
)
from cython.cimports.bonesmith.engine.pose.kernels.tables import (
    SCALE_Y_UNIFORM,
    SCALE_Y_VOLUME,
    Affine,
    Axis,
    Constraint,
    PhysicsValues,
    Pose,
    Spring,
    Vector,
    constraint_values,
    note_fault,
)
from cython.cimports.libc.math import ceil, fabs, pow
from cython.cimports.libc.string import memset

# One update of one spring: `count` steps of `seconds`, each keeping `retained` of the velocity.
# `limit` is how far the bone's own movement may count, in world units.
Steps = cython.struct(
    count=cython.Py_ssize_t,
    seconds=cython.double,
    per_force=cython.double,
    retained=cython.double,
    limit=Vector,
    behind_before=cython.double,
    behind=cython.double,
)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def solve_physics(pose: cython.pointer[Pose], index: cython.int) -> cython.void:
    constraint = pose.rig.constraints + index
    values = cython.cast(cython.pointer[PhysicsValues], constraint_values(pose, index))
    if values.mix == 0:
        return
    bone, spring = constraint.source, pose.springs + constraint.spring
    edit_world(pose, bone)
    world, length = pose.world[bone], pose.rig.bones[bone].length
    elapsed = max(pose.clock[0] - spring.clock, 0.0)
    if spring.started:
        steps = _take_steps(pose, constraint, values, spring, elapsed)
        _slide(pose, constraint, values, spring, cython.address(steps), cython.address(world))
        if constraint.rotate > 0 or constraint.shear_x > 0 or constraint.scale_x > 0:
            _swing(pose, constraint, values, spring, cython.address(steps), cython.address(world))
            _turn_bone(constraint, _shown(spring.turn, steps.behind) * values.mix, cython.address(world))
            _stretch_bone(
                constraint, _shown(spring.stretch, steps.behind) * values.mix, cython.address(world)
            )
    else:
        spring.started, spring.anchor = 1, Vector(world.x, world.y)
        spring.unspent += elapsed
    if is_sound(cython.address(world)):
        pose.world[bone] = world
        spring.origin, spring.tip = Vector(world.x, world.y), Vector(length * world.a, length * world.c)
    else:
        note_fault(pose, bone)
        memset(spring, 0, cython.sizeof(Spring))
    spring.clock = pose.clock[0]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _take_steps(
    pose: cython.pointer[Pose],
    constraint: cython.pointer[Constraint],
    values: cython.pointer[PhysicsValues],
    spring: cython.pointer[Spring],
    elapsed: cython.double,
) -> Steps:
    steps = cython.declare(Steps)
    seconds, reach = constraint.step, constraint.limit * elapsed
    steps.count, steps.seconds, steps.per_force = 0, seconds, seconds * (1 / values.mass)
    # Damping is stated for a sixtieth of a second.
    steps.retained = values.damping if 60 * seconds == 1 else pow(values.damping, 60 * seconds)
    steps.limit = Vector(reach * fabs(pose.placement.scale_x), reach * fabs(pose.placement.scale_y))
    steps.behind_before = max(0.0, 1 - spring.unspent / seconds)
    spring.unspent += elapsed
    if (
        constraint.x > 0
        or constraint.y > 0
        or constraint.rotate > 0
        or constraint.shear_x > 0
        or constraint.scale_x > 0
    ):
        # Subtracting, not dividing: on a whole number of steps, rounding must fall as in runtimes.
        while spring.unspent >= seconds:
            spring.unspent -= seconds
            steps.count += 1
    steps.behind = max(0.0, 1 - spring.unspent / seconds)
    return steps


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _step(
    axis: cython.pointer[Axis], force: cython.double, strength: cython.double, steps: cython.pointer[Steps]
) -> cython.void:
    axis.velocity += (force - axis.offset * strength) * steps.per_force
    axis.offset += axis.velocity * steps.seconds
    axis.velocity *= steps.retained


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _shown(axis: Axis, behind: cython.double) -> cython.double:
    return axis.offset - axis.lag * behind


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _limited(value: cython.double, limit: cython.double) -> cython.double:
    return limit if value > limit else -limit if value < -limit else value


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _trail(
    axis: cython.pointer[Axis],
    left_behind: cython.double,
    force: cython.double,
    strength: cython.double,
    steps: cython.pointer[Steps],
) -> cython.double:
    axis.offset += left_behind
    start = axis.offset
    _: cython.Py_ssize_t
    for _ in range(steps.count):
        _step(axis, force, strength, steps)
    if steps.count:
        axis.lag = axis.offset - start
    return _shown(axis[0], steps.behind)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _slide(
    pose: cython.pointer[Pose],
    constraint: cython.pointer[Constraint],
    values: cython.pointer[PhysicsValues],
    spring: cython.pointer[Spring],
    steps: cython.pointer[Steps],
    world: cython.pointer[Affine],
) -> cython.void:
    scale = pose.rig.reference_scale
    if constraint.x > 0:
        left_behind = _limited((spring.anchor.x - world.x) * values.inertia, steps.limit.x)
        force = scale * values.wind * pose.placement.scale_x
        spring.anchor.x = world.x
        world.x += (
            _trail(cython.address(spring.x), left_behind, force, values.strength, steps)
            * values.mix
            * constraint.x
        )
    if constraint.y > 0:
        left_behind = _limited((spring.anchor.y - world.y) * values.inertia, steps.limit.y)
        force = -scale * values.gravity * pose.placement.scale_y
        spring.anchor.y = world.y
        world.y += (
            _trail(cython.address(spring.y), left_behind, force, values.strength, steps)
            * values.mix
            * constraint.y
        )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _swing(
    pose: cython.pointer[Pose],
    constraint: cython.pointer[Constraint],
    values: cython.pointer[PhysicsValues],
    spring: cython.pointer[Spring],
    steps: cython.pointer[Steps],
    world: cython.pointer[Affine],
) -> cython.void:
    turns: cython.bint = constraint.rotate > 0 or constraint.shear_x > 0
    length = pose.rig.bones[constraint.source].length
    rest_angle, share = angle_of(world.c, world.a), (constraint.rotate + constraint.shear_x) * values.mix
    drag = Vector(
        _limited(spring.origin.x - world.x, steps.limit.x), _limited(spring.origin.y - world.y, steps.limit.y)
    )
    reach = length * length_of(world.a, world.c)
    # Inertia keeps the tip where it was while the origin moves.
    if turns:
        angle = angle_of(drag.y + spring.tip.y, drag.x + spring.tip.x) - rest_angle
        angle -= _shown(spring.turn, steps.behind_before) * share
        spring.turn.offset += (angle - ceil(angle / (2 * PI) - 0.5) * (2 * PI)) * values.inertia
        heading = turn_by(_shown(spring.turn, steps.behind_before) * share + rest_angle)
    else:
        heading = turn_by(rest_angle)
        reach -= spring.stretch.lag * steps.behind_before
    if constraint.scale_x > 0 and reach > 0:
        spring.stretch.offset += (drag.x * heading.cos + drag.y * heading.sin) * values.inertia / reach
    if steps.count == 0:
        return

    turn_start, stretch_start = spring.turn.offset, spring.stretch.offset
    lever = length / pose.rig.reference_scale
    number: cython.Py_ssize_t
    for number in range(steps.count):
        if turns and number > 0:
            heading = turn_by(spring.turn.offset * share + rest_angle)
        if constraint.scale_x > 0:
            pull = values.wind * heading.cos - values.gravity * heading.sin
            _step(cython.address(spring.stretch), pull, values.strength, steps)
        if turns:
            torque = -(values.wind * heading.sin + values.gravity * heading.cos) * lever
            _step(cython.address(spring.turn), torque, values.strength, steps)
    spring.turn.lag, spring.stretch.lag = (
        spring.turn.offset - turn_start,
        spring.stretch.offset - stretch_start,
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _turn_bone(
    constraint: cython.pointer[Constraint], angle: cython.double, world: cython.pointer[Affine]
) -> cython.void:
    """Rotation turns both axes; shear turns only the x axis."""
    rotation = angle * constraint.rotate if constraint.rotate > 0 else 0.0
    turn = turn_by(rotation)
    turn_y_axis(world, turn)
    turn_x_axis(world, turn_by(rotation + angle * constraint.shear_x) if constraint.shear_x > 0 else turn)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _stretch_bone(
    constraint: cython.pointer[Constraint], stretch: cython.double, world: cython.pointer[Affine]
) -> cython.void:
    if not constraint.scale_x > 0:
        return
    along, across = 1 + stretch * constraint.scale_x, 1.0
    if constraint.scale_y_mode == SCALE_Y_UNIFORM:
        across = along
    elif constraint.scale_y_mode == SCALE_Y_VOLUME:
        # Below 0.7 a line takes over, so that a bone squashed flat is four times as wide, not infinite.
        across = 1 / fabs(along) if fabs(along) >= 0.7 else 4 - 3.67347 * fabs(along)
    world.a, world.c, world.b, world.d = world.a * along, world.c * along, world.b * across, world.d * across
