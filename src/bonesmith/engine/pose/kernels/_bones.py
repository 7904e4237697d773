# cython: infer_types=True
"""Between a bone's local and world transforms, in both directions.

A constraint edits one of the two. The other is worked out again only if something then reads it.
"""

import cython
from cython.cimports.bonesmith.engine.pose.kernels.cache import prefetch
from cython.cimports.bonesmith.engine.pose.kernels.maths import (
    DEGREES,
    EPSILON,
    QUARTER_EXCESS,
    RADIANS,
    Turn,
    angle_of,
    determinant,
    is_finite,
    is_sound,
    length_of,
    multiply_axes,
    stretch_axes,
    transformed,
    turn_by,
    wrap_degrees,
)
from cython.cimports.bonesmith.engine.pose.kernels.tables import (
    BOTH,
    INHERIT_CASCADE,
    INHERIT_NO_ROTATION_OR_REFLECTION,
    INHERIT_NO_SCALE,
    INHERIT_NORMAL,
    INHERIT_ONLY_TRANSLATION,
    LOCAL_ONLY,
    STEP_BONE,
    WORLD_ONLY,
    Affine,
    Cascade,
    Heading,
    Local,
    Pose,
    note_fault,
)
from cython.cimports.libc.math import fabs


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _axes(local: cython.pointer[Local], rotation: cython.double, setup: cython.pointer[Heading]) -> Affine:
    """The bone's own axes, with `rotation` degrees in place of its rotation."""
    degrees = rotation + local.shear_x
    x_axis = Turn(setup.cos, setup.sin) if degrees == setup.degrees else turn_by(degrees * RADIANS)
    if local.shear_x == local.shear_y:  # The usual case needs only one sine and cosine.
        y_cos = -x_axis.sin - QUARTER_EXCESS * x_axis.cos
        y_sin = x_axis.cos - QUARTER_EXCESS * x_axis.sin
    else:
        y_axis = turn_by((rotation + 90 + local.shear_y) * RADIANS)
        y_cos, y_sin = y_axis.cos, y_axis.sin
    along, across = local.scale_x, local.scale_y
    return Affine(x_axis.cos * along, x_axis.sin * along, y_cos * across, y_sin * across, 0, 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _stage(pose: cython.pointer[Pose]) -> Affine:
    """What a root bone has in place of a parent."""
    return Affine(pose.placement.scale_x, 0, 0, pose.placement.scale_y, pose.placement.x, pose.placement.y)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def place_bones(pose: cython.pointer[Pose], step: cython.int) -> cython.int:
    """Runs the plan's steps from `step` for as long as they place bones, and returns the next."""
    stage = _stage(pose)
    steps, count, bones, trusted = pose.steps, pose.step_count, pose.rig.bones, pose.trusted
    while step < count and steps[2 * step] == STEP_BONE:
        bone = steps[2 * step + 1]
        step += 1
        if pose.upcoming:
            prefetch(pose.upcoming.local + bone, cython.sizeof(Local))
            prefetch(pose.upcoming.world + bone, cython.sizeof(Affine))
        if trusted[bone] != LOCAL_ONLY:
            continue
        parent_index = bones[bone].parent
        parent = pose.world + parent_index if parent_index >= 0 else cython.address(stage)
        if pose.guided and pose.guided[bone]:
            pose.guide(pose, bone, parent)
        _place(pose, bone, parent)
        trusted[bone] = BOTH
    return step


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def place_bone(pose: cython.pointer[Pose], bone: cython.int, parent: cython.pointer[Affine]) -> cython.void:
    """Works out one world transform ahead of the plan, for a guide to look at. The plan still places it."""
    _place(pose, bone, parent)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _place(pose: cython.pointer[Pose], bone: cython.int, parent: cython.pointer[Affine]) -> cython.void:
    local, world = pose.local + bone, pose.world + bone
    origin = transformed(parent, local.x, local.y)
    if local.inherit == INHERIT_NORMAL or (
        local.inherit < INHERIT_CASCADE and pose.rig.bones[bone].parent < 0
    ):
        axes = _axes(local, local.rotation, pose.rig.headings + bone)
        multiply_axes(parent, cython.address(axes), world)
    elif local.inherit < INHERIT_CASCADE:
        _inherit_partly(pose, bone, parent)
    else:
        _cascade(pose, bone)
    world.x, world.y = origin.x, origin.y


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _cascade(pose: cython.pointer[Pose], bone: cython.int) -> cython.void:
    """Rotations add and scales multiply, each by itself, so that no axis is ever sheared."""
    local, parent_index = pose.local + bone, pose.rig.bones[bone].parent
    above = pose.cascades[parent_index] if parent_index >= 0 else Cascade(0, 1, 1)
    if local.inherit != INHERIT_CASCADE:
        above.scale_x = above.scale_y = 1
    own = Cascade(
        above.rotation + local.rotation, above.scale_x * local.scale_x, above.scale_y * local.scale_y
    )
    pose.cascades[bone] = own
    turn = turn_by(own.rotation * RADIANS)
    along, across = own.scale_x, own.scale_y
    pose.world[bone] = Affine(turn.cos * along, turn.sin * along, -turn.sin * across, turn.cos * across, 0, 0)
    stretch_axes(pose.world + bone, pose.placement.scale_x, pose.placement.scale_y)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _inherit_partly(
    pose: cython.pointer[Pose], bone: cython.int, parent: cython.pointer[Affine]
) -> cython.void:
    local, world = pose.local + bone, pose.world + bone
    basis, rotation = Affine(1, 0, 0, 1, 0, 0), local.rotation
    if local.inherit == INHERIT_NO_ROTATION_OR_REFLECTION:
        basis = _squared_up(pose, parent)
        if basis.a != 0 or basis.c != 0:
            rotation -= angle_of(basis.c, basis.a) * DEGREES
        else:
            rotation += angle_of(parent.d, parent.b) * DEGREES - 90
    elif local.inherit != INHERIT_ONLY_TRANSLATION:
        basis, rotation = _unit_basis(pose, parent, local), 0
    axes = _axes(local, rotation, pose.rig.headings + bone)
    multiply_axes(cython.address(basis), cython.address(axes), cython.address(axes))
    stretch_axes(cython.address(axes), pose.placement.scale_x, pose.placement.scale_y)
    if not is_sound(cython.address(axes)):
        note_fault(pose, bone)
        axes = _axes(local, local.rotation, pose.rig.headings + bone)
        stretch_axes(cython.address(axes), pose.placement.scale_x, pose.placement.scale_y)
    world[0] = axes


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _squared_up(pose: cython.pointer[Pose], parent: cython.pointer[Affine]) -> Affine:
    """The parent's x axis, with a y axis at right angles that keeps its area, in skeleton space."""
    axes = parent[0]
    stretch_axes(cython.address(axes), 1 / pose.placement.scale_x, 1 / pose.placement.scale_y)
    squared = axes.a * axes.a + axes.c * axes.c
    if not squared > EPSILON * EPSILON:
        return Affine(0, 0, -parent.b, parent.d, 0, 0)
    ratio = fabs(determinant(cython.address(axes))) / squared
    return Affine(axes.a, axes.c, -axes.c * ratio, axes.a * ratio, 0, 0)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _unit_basis(
    pose: cython.pointer[Pose], parent: cython.pointer[Affine], local: cython.pointer[Local]
) -> Affine:
    """Unit axes in skeleton space, pointing where the bone's rotation points in its parent."""
    turn = turn_by(local.rotation * RADIANS)
    x = (parent.a * turn.cos + parent.b * turn.sin) / pose.placement.scale_x
    y = (parent.c * turn.cos + parent.d * turn.sin) / pose.placement.scale_y
    length = length_of(x, y)
    x, y = x / length, y / length
    stage_mirrored: cython.bint = (pose.placement.scale_x < 0) != (pose.placement.scale_y < 0)
    if local.inherit == INHERIT_NO_SCALE and (determinant(parent) < 0) != stage_mirrored:
        return Affine(x, y, y, -x, 0, 0)
    return Affine(x, y, -y, x, 0, 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _inverse(m: cython.pointer[Affine]) -> Affine:
    """Of the axes alone."""
    factor = 1 / determinant(m)
    return Affine(m.d * factor, -m.c * factor, -m.b * factor, m.a * factor, 0, 0)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _recover_local(pose: cython.pointer[Pose], bone: cython.int) -> cython.void:
    """Finds the local transform that gives the bone's world transform."""
    parent_index, world, local = pose.rig.bones[bone].parent, pose.world + bone, pose.local[bone]
    parent = pose.world[parent_index] if parent_index >= 0 else _stage(pose)
    into_parent = _inverse(cython.address(parent))
    origin = transformed(cython.address(into_parent), world.x - parent.x, world.y - parent.y)
    local.x, local.y = origin.x, origin.y
    axes = world[0]
    if local.inherit == INHERIT_NORMAL or parent_index < 0:
        multiply_axes(cython.address(into_parent), world, cython.address(axes))
        _decompose(cython.address(axes), cython.address(local))
    else:
        stretch_axes(cython.address(axes), 1 / pose.placement.scale_x, 1 / pose.placement.scale_y)
        if local.inherit == INHERIT_ONLY_TRANSLATION:
            _decompose(cython.address(axes), cython.address(local))
        elif local.inherit == INHERIT_NO_ROTATION_OR_REFLECTION:
            basis = _squared_up(pose, cython.address(parent))
            _decompose_in(cython.address(basis), cython.address(axes), cython.address(local))
            local.rotation += angle_of(basis.c, basis.a) * DEGREES
        else:
            heading = transformed(cython.address(into_parent), world.a, world.c)
            rotation = local.rotation = angle_of(heading.y, heading.x) * DEGREES
            basis = _unit_basis(pose, cython.address(parent), cython.address(local))
            _decompose_in(cython.address(basis), cython.address(axes), cython.address(local))
            # The basis already turns with the bone, so any turn that is left is shear.
            local.shear_x, local.shear_y = local.rotation, wrap_degrees(local.shear_y + local.rotation)
            local.rotation = rotation
    if is_finite(local.x + local.y + local.rotation + local.scale_x + local.scale_y + local.shear_y):
        pose.local[bone] = local
    else:
        note_fault(pose, bone)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _decompose_in(
    basis: cython.pointer[Affine], axes: cython.pointer[Affine], local: cython.pointer[Local]
) -> cython.void:
    within = _inverse(basis)
    multiply_axes(cython.address(within), axes, cython.address(within))
    _decompose(cython.address(within), local)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _decompose(axes: cython.pointer[Affine], local: cython.pointer[Local]) -> cython.void:
    """Axes as rotation, scale and y shear. A reflection becomes a negative y scale."""
    local.scale_x, local.scale_y = length_of(axes.a, axes.c), length_of(axes.b, axes.d)
    local.shear_x = local.shear_y = 0
    has_y: cython.bint = local.scale_y > EPSILON
    y_angle = angle_of(axes.d, axes.b) * DEGREES if has_y else 90.0
    if not local.scale_x > EPSILON:
        local.scale_x, local.rotation = 0, y_angle - 90
        return
    local.rotation = angle_of(axes.c, axes.a) * DEGREES
    if has_y and determinant(axes) < 0:
        local.scale_y, local.shear_y = -local.scale_y, wrap_degrees(y_angle + 90 - local.rotation)
    elif has_y:
        local.shear_y = wrap_degrees(y_angle - 90 - local.rotation)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read_local(pose: cython.pointer[Pose], bone: cython.int) -> cython.void:
    """Call before reading a bone's local transform."""
    if pose.trusted[bone] == WORLD_ONLY:
        _recover_local(pose, bone)
        pose.trusted[bone] = BOTH


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def edit_local(pose: cython.pointer[Pose], bone: cython.int) -> cython.void:
    """Call before changing a bone's local transform."""
    read_local(pose, bone)
    pose.trusted[bone] = LOCAL_ONLY
    _unplace_below(pose, bone)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def edit_world(pose: cython.pointer[Pose], bone: cython.int) -> cython.void:
    """Call before changing a bone's world transform."""
    pose.trusted[bone] = WORLD_ONLY
    _unplace_below(pose, bone)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _unplace_below(pose: cython.pointer[Pose], top: cython.int) -> cython.void:
    rig = pose.rig
    position = rig.tree_starts[top]
    while position < rig.tree_stops[top]:
        bone = rig.tree[position]
        if pose.trusted[bone] == LOCAL_ONLY:
            position = rig.tree_stops[bone]
        else:
            read_local(pose, bone)  # While its parent is still where it was.
            pose.trusted[bone] = LOCAL_ONLY
            position += 1
