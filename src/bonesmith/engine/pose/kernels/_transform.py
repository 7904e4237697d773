# cython: infer_types=True
"""Transform constraints: properties of one bone drive properties of others.

World properties are measured in skeleton space, so that mirroring an instance mirrors the result.
"""

import cython
from cython.cimports.bonesmith.engine.pose.kernels._bones import edit_local, edit_world, read_local
from cython.cimports.bonesmith.engine.pose.kernels.maths import (
    DEGREES,
    PI,
    RADIANS,
    angle_of,
    clamp,
    determinant,
    is_finite,
    is_sound,
    length_of,
    stretch_axes,
    transformed,
    turn_axes,
    turn_by,
    wrap_radians,
)
from cython.cimports.bonesmith.engine.pose.kernels.tables import (
    BLOCK,
    PROPERTY_ROTATE,
    PROPERTY_SCALE_X,
    PROPERTY_SCALE_Y,
    PROPERTY_SHEAR_Y,
    PROPERTY_X,
    PROPERTY_Y,
    Affine,
    Constraint,
    Mapping,
    Pose,
    constraint_values,
    note_fault,
)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def solve_transform(pose: cython.pointer[Pose], index: cython.int) -> cython.void:
    rig = pose.rig
    constraint, mixes = rig.constraints + index, constraint_values(pose, index)
    if not (mixes[0] or mixes[1] or mixes[2] or mixes[3] or mixes[4] or mixes[5]):
        return
    if constraint.local_source:
        read_local(pose, constraint.source)
    member: cython.int
    number: cython.int
    for member in range(constraint.first_bone, constraint.first_bone + constraint.bone_count):
        bone = rig.members[member]
        if constraint.local_target:
            edit_local(pose, bone)
        else:
            edit_world(pose, bone)
        for number in range(constraint.first_mapping, constraint.first_mapping + constraint.mapping_count):
            mapping = rig.mappings + number
            if mixes[mapping.target] == 0:
                continue
            value = mapped_value(pose, constraint, mapping)
            if constraint.local_target:
                _drive_local(pose, bone, mapping.target, value, mixes[mapping.target], constraint.additive)
            else:
                _drive_world(pose, bone, mapping.target, value, mixes[mapping.target], constraint.additive)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def mapped_value(
    pose: cython.pointer[Pose], constraint: cython.pointer[Constraint], mapping: cython.pointer[Mapping]
) -> cython.double:
    if constraint.local_source:
        value = pose.values[constraint.source * BLOCK + mapping.source] + constraint.offsets[mapping.source]
    else:
        value = _world_property(pose, pose.world[constraint.source], mapping.source, constraint.offsets)
    return clamp(mapping.to_offset + (value - mapping.from_offset) * mapping.scale, mapping.low, mapping.high)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _world_property(
    pose: cython.pointer[Pose], world: Affine, name: cython.int, offsets: cython.pointer[cython.double]
) -> cython.double:
    stage = pose.placement
    if name in (PROPERTY_X, PROPERTY_Y):
        point = transformed(cython.address(world), offsets[PROPERTY_X], offsets[PROPERTY_Y])
        return point.x / stage.scale_x if name == PROPERTY_X else point.y / stage.scale_y
    stretch_axes(cython.address(world), 1 / stage.scale_x, 1 / stage.scale_y)
    offset = offsets[name]
    if name == PROPERTY_SCALE_X:
        return length_of(world.a, world.c) + offset
    if name == PROPERTY_SCALE_Y:
        return length_of(world.b, world.d) + offset
    if name == PROPERTY_SHEAR_Y:
        return (angle_of(world.d, world.b) - angle_of(world.c, world.a)) * DEGREES - 90 + offset
    rotation = angle_of(world.c, world.a) * DEGREES + (
        offset if determinant(cython.address(world)) > 0 else -offset
    )
    return rotation + 360 if rotation < 0 else rotation


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _drive_local(
    pose: cython.pointer[Pose],
    bone: cython.int,
    name: cython.int,
    value: cython.double,
    mix: cython.double,
    additive: cython.bint,
) -> cython.void:
    current = pose.values[bone * BLOCK + name]
    if name != PROPERTY_SCALE_X and name != PROPERTY_SCALE_Y:
        current += (value if additive else value - current) * mix
    elif additive:
        current *= 1 + (value - 1) * mix
    elif current != 0:
        current += (value - current) * mix
    if is_finite(current):
        pose.values[bone * BLOCK + name] = current
    else:
        note_fault(pose, bone)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _drive_world(
    pose: cython.pointer[Pose],
    bone: cython.int,
    name: cython.int,
    value: cython.double,
    mix: cython.double,
    additive: cython.bint,
) -> cython.void:
    world, stage = pose.world[bone], pose.placement
    if name == PROPERTY_X:
        world.x += (value if additive else value - world.x / stage.scale_x) * mix * stage.scale_x
    elif name == PROPERTY_Y:
        world.y += (value if additive else value - world.y / stage.scale_y) * mix * stage.scale_y
    else:
        stretch_axes(cython.address(world), 1 / stage.scale_x, 1 / stage.scale_y)
        _drive_axes(cython.address(world), name, value, mix, additive)
        stretch_axes(cython.address(world), stage.scale_x, stage.scale_y)
    if is_sound(cython.address(world)):
        pose.world[bone] = world
    else:
        note_fault(pose, bone)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _drive_axes(
    axes: cython.pointer[Affine],
    name: cython.int,
    value: cython.double,
    mix: cython.double,
    additive: cython.bint,
) -> cython.void:
    if name == PROPERTY_ROTATE:
        turn_axes(axes, wrap_radians(value * RADIANS - (0.0 if additive else angle_of(axes.c, axes.a))) * mix)
    elif name == PROPERTY_SCALE_X:
        factor = _growth(1.0 if additive else length_of(axes.a, axes.c), value, mix)
        axes.a, axes.c = axes.a * factor, axes.c * factor
    elif name == PROPERTY_SCALE_Y:
        factor = _growth(1.0 if additive else length_of(axes.b, axes.d), value, mix)
        axes.b, axes.d = axes.b * factor, axes.d * factor
    else:
        y_angle, length, wanted = angle_of(axes.d, axes.b), length_of(axes.b, axes.d), (value + 90) * RADIANS
        change = wanted - PI / 2 if additive else wrap_radians(wanted - (y_angle - angle_of(axes.c, axes.a)))
        turn = turn_by(y_angle + change * mix)
        axes.b, axes.d = turn.cos * length, turn.sin * length


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _growth(length: cython.double, wanted: cython.double, mix: cython.double) -> cython.double:
    return 1 + (wanted - length) * mix / length if length != 0 else 1.0
