# cython: infer_types=True
"""Path constraints: bones laid out along a chain of Bezier curves.

Nothing is kept between frames, so one degenerate frame cannot spoil the next.
"""

import cython
from cython.cimports.bonesmith.engine.pose.kernels._bones import edit_world
from cython.cimports.bonesmith.engine.pose.kernels._skinning import skin_slot
from cython.cimports.bonesmith.engine.pose.kernels.maths import (
    EPSILON,
    RADIANS,
    angle_of,
    determinant,
    is_sound,
    length_of,
    turn_axes,
    turn_by,
    wrap_radians,
)
from cython.cimports.bonesmith.engine.pose.kernels.tables import (
    KIND_PATH,
    POSITION_PERCENT,
    ROTATE_CHAIN,
    ROTATE_CHAIN_SCALE,
    ROTATE_TANGENT,
    SPACING_LENGTH,
    SPACING_PERCENT,
    SPACING_PROPORTIONAL,
    Affine,
    Constraint,
    PathValues,
    Pose,
    Vector,
    constraint_values,
    note_fault,
)
from cython.cimports.libc.math import fmod

# Runtimes measure a curve by this many chords, and pace along it by that many.
MEASURING_CHORDS = cython.declare(cython.int, 4)
PACING_CHORDS = cython.declare(cython.int, 10)

# A place on the path: `gap` is its spacing from the one before, `length` the world length of the
# bone that starts there, and `heading` the path's direction in radians.
Stop = cython.struct(gap=cython.double, length=cython.double, at=Vector, heading=cython.double)

# A walk along a path in world space. `ends` is the distance at the end of each curve, and `paces`
# at the end of each chord of the current one. The cursors never go back along an open path.
Walk = cython.struct(
    points=cython.pointer[Vector],
    point_count=cython.int,
    ends=cython.pointer[cython.double],
    curve_count=cython.int,
    closed=cython.bint,
    even=cython.bint,
    curve=cython.int,
    paced_curve=cython.int,
    chord=cython.int,
    paces=cython.double[10],
)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def solve_path(pose: cython.pointer[Pose], index: cython.int) -> cython.void:
    constraint = pose.rig.constraints + index
    values = cython.cast(cython.pointer[PathValues], constraint_values(pose, index))
    shown = pose.attachments[constraint.source]
    if shown < 0 or pose.rig.attachments[shown].kind != KIND_PATH or constraint.bone_count == 0:
        return
    if values.mix_rotate == 0 and values.mix_x == 0 and values.mix_y == 0:
        return
    walk = cython.declare(Walk)
    _start_walk(pose, constraint.source, cython.address(walk))
    stops = cython.cast(cython.pointer[Stop], pose.spare + 3 * walk.point_count)
    # A chain needs a stop for its last tip too.
    count: cython.int = constraint.bone_count + (constraint.rotate_mode != ROTATE_TANGENT)
    _space_out(pose, constraint, values.spacing, stops, count)

    total = walk.ends[walk.curve_count - 1]
    distance = values.position * (total if constraint.position_mode == POSITION_PERCENT else 1.0)
    unit = total if constraint.spacing_mode == SPACING_PERCENT else 1.0
    if constraint.spacing_mode == SPACING_PROPORTIONAL:
        unit = total / count
    number: cython.int
    for number in range(count):
        distance += stops[number].gap * unit
        _locate(cython.address(walk), distance, stops + number)
    stops[constraint.bone_count].at = stops[count - 1].at
    _follow(pose, constraint, values, stops)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _start_walk(pose: cython.pointer[Pose], slot: cython.int, walk: cython.pointer[Walk]) -> cython.void:
    path = pose.rig.attachments + pose.attachments[slot]
    walk.points, walk.point_count = cython.cast(cython.pointer[Vector], pose.spare), path.vertex_count
    walk.closed, walk.even = path.closed, path.constant_speed
    walk.curve_count = path.vertex_count // 3 - (0 if path.closed else 1)
    walk.curve, walk.chord, walk.paced_curve = 0, 0, -1
    skin_slot(pose, slot, walk.points)
    if not walk.even:
        walk.ends = pose.rig.lengths + path.first_length
        return
    walk.ends = pose.spare + 2 * walk.point_count
    total = 0.0
    curve: cython.int
    for curve in range(walk.curve_count):
        _measure(walk, curve, MEASURING_CHORDS)
        total += walk.paces[MEASURING_CHORDS - 1]
        walk.ends[curve] = total


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _space_out(
    pose: cython.pointer[Pose],
    constraint: cython.pointer[Constraint],
    spacing: cython.double,
    stops: cython.pointer[Stop],
    count: cython.int,
) -> cython.void:
    mode, total = constraint.spacing_mode, 0.0
    stops[0].gap = 0
    number: cython.int
    for number in range(count - 1):
        bone = pose.rig.members[constraint.first_bone + number]
        rest = pose.rig.bones[bone].length
        length, gap = length_of(rest * pose.world[bone].a, rest * pose.world[bone].c), spacing
        if mode != SPACING_PERCENT and rest < EPSILON:
            length = 0
        elif mode == SPACING_PROPORTIONAL:
            gap = length
            total += length
        elif mode != SPACING_PERCENT:
            gap = (max(0.0, rest + spacing) if mode == SPACING_LENGTH else spacing) * length / rest
        stops[number].length, stops[number + 1].gap = length, gap
    if total > 0:
        for number in range(1, count):
            stops[number].gap *= count / total * spacing


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _control(walk: cython.pointer[Walk], curve: cython.int, which: cython.int) -> Vector:
    """Points come as handle, knot, handle; a closed path's last curve wraps round to its first knot."""
    index: cython.int = 3 * curve + 1 + which
    return walk.points[index if index < walk.point_count else index - walk.point_count]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _point_on(walk: cython.pointer[Walk], curve: cython.int, along: cython.double) -> Vector:
    p0, p1, p2, p3 = (
        _control(walk, curve, 0),
        _control(walk, curve, 1),
        _control(walk, curve, 2),
        _control(walk, curve, 3),
    )
    rest = 1 - along
    # Relative to the first knot, so that a curve collapsed to a point has no length at all.
    w1, w2, w3 = 3 * rest * rest * along, 3 * rest * along * along, along * along * along
    return Vector(
        p0.x + ((p1.x - p0.x) * w1 + (p2.x - p0.x) * w2 + (p3.x - p0.x) * w3),
        p0.y + ((p1.y - p0.y) * w1 + (p2.y - p0.y) * w2 + (p3.y - p0.y) * w3),
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _measure(walk: cython.pointer[Walk], curve: cython.int, chords: cython.int) -> cython.void:
    before, total = _control(walk, curve, 0), 0.0
    chord: cython.int
    for chord in range(chords):
        point = _point_on(walk, curve, (chord + 1.0) / chords)
        total += length_of(point.x - before.x, point.y - before.y)
        walk.paces[chord], before = total, point


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _advance(
    ends: cython.pointer[cython.double],
    count: cython.int,
    cursor: cython.pointer[cython.int],
    distance: cython.double,
) -> cython.double:
    """Moves the cursor on to the piece that holds `distance`, and returns how far through it that is."""
    while cursor[0] < count - 1 and distance > ends[cursor[0]]:
        cursor[0] += 1
    start = ends[cursor[0] - 1] if cursor[0] > 0 else 0.0
    return (distance - start) / (ends[cursor[0]] - start)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _locate(walk: cython.pointer[Walk], distance: cython.double, stop: cython.pointer[Stop]) -> cython.void:
    last: cython.int = walk.curve_count - 1
    total = walk.ends[last]
    if walk.closed:
        distance = fmod(distance, total)
        distance += total if distance < 0 else 0.0
        walk.curve = walk.chord = 0
    elif distance < 0:
        _run_on(_control(walk, 0, 0), _control(walk, 0, 0), _control(walk, 0, 1), distance, stop)
        return
    elif distance > total:
        _run_on(
            _control(walk, last, 3), _control(walk, last, 2), _control(walk, last, 3), distance - total, stop
        )
        return
    along = _advance(walk.ends, walk.curve_count, cython.address(walk.curve), distance)
    if walk.even:
        if walk.paced_curve != walk.curve:
            _measure(walk, walk.curve, PACING_CHORDS)
            walk.paced_curve, walk.chord = walk.curve, 0
        along = _advance(
            walk.paces, PACING_CHORDS, cython.address(walk.chord), along * walk.paces[PACING_CHORDS - 1]
        )
        along = (walk.chord + along) / PACING_CHORDS
    _stop_on_curve(walk, along if along == along else 0.0, stop)  # NaN on a curve of no length.


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _run_on(
    end: Vector, behind: Vector, ahead: Vector, distance: cython.double, stop: cython.pointer[Stop]
) -> cython.void:
    """Past either end, an open path carries straight on."""
    stop.heading = angle_of(ahead.y - behind.y, ahead.x - behind.x)
    turn = turn_by(stop.heading)
    stop.at = Vector(end.x + distance * turn.cos, end.y + distance * turn.sin)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _stop_on_curve(
    walk: cython.pointer[Walk], along: cython.double, stop: cython.pointer[Stop]
) -> cython.void:
    p0, p1, p2 = _control(walk, walk.curve, 0), _control(walk, walk.curve, 1), _control(walk, walk.curve, 2)
    stop.at = _point_on(walk, walk.curve, along)
    if along < 1e-3:
        stop.heading = angle_of(p1.y - p0.y, p1.x - p0.x)
        return
    # The tangent runs from the same place on the quadratic through the first three controls.
    w1, w2 = 2 * (1 - along) * along, along * along
    x = p0.x + ((p1.x - p0.x) * w1 + (p2.x - p0.x) * w2)
    y = p0.y + ((p1.y - p0.y) * w1 + (p2.y - p0.y) * w2)
    stop.heading = angle_of(stop.at.y - y, stop.at.x - x)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _follow(
    pose: cython.pointer[Pose],
    constraint: cython.pointer[Constraint],
    values: cython.pointer[PathValues],
    stops: cython.pointer[Stop],
) -> cython.void:
    rig, mode = pose.rig, constraint.rotate_mode
    offset = constraint.offsets[0] * RADIANS
    if not determinant(pose.world + rig.slots[constraint.source].bone) > 0:
        offset = -offset
    origin = stops[0].at
    number: cython.int
    for number in range(constraint.bone_count):
        bone, stop = rig.members[constraint.first_bone + number], stops + number
        edit_world(pose, bone)
        world: Affine = pose.world[bone]
        world.x += (origin.x - world.x) * values.mix_x
        world.y += (origin.y - world.y) * values.mix_y
        reach = Vector(stop[1].at.x - origin.x, stop[1].at.y - origin.y)
        origin = stop[1].at
        if mode == ROTATE_CHAIN_SCALE and stop.length != 0:
            factor = (length_of(reach.x, reach.y) / stop.length - 1) * values.mix_rotate + 1
            world.a, world.c = world.a * factor, world.c * factor
        if values.mix_rotate > 0:
            if mode == ROTATE_TANGENT:
                heading = stop.heading
            else:
                heading = stop[1].heading if stop[1].gap == 0 else angle_of(reach.y, reach.x)
            angle = heading - angle_of(world.c, world.a)
            if mode == ROTATE_CHAIN and offset == 0:
                # A rigid chain starts each bone at the tip of the one before, even off the path.
                turn, length = turn_by(angle), rig.bones[bone].length
                origin.x += (length * (turn.cos * world.a - turn.sin * world.c) - reach.x) * values.mix_rotate
                origin.y += (length * (turn.sin * world.a + turn.cos * world.c) - reach.y) * values.mix_rotate
            turn_axes(cython.address(world), wrap_radians(angle + offset) * values.mix_rotate)
        if is_sound(cython.address(world)):
            pose.world[bone] = world
        else:
            note_fault(pose, bone)
