# cython: infer_types=True
"""One whole pose: animations, then bones and constraints in the plan's order, then vertices."""

import cython
from cython.cimports.bonesmith.engine.pose.kernels._animate import apply_layer, apply_swaps, start_from_setup
from cython.cimports.bonesmith.engine.pose.kernels._bones import edit_local, place_bones, read_local
from cython.cimports.bonesmith.engine.pose.kernels._ik import solve_ik
from cython.cimports.bonesmith.engine.pose.kernels._path import solve_path
from cython.cimports.bonesmith.engine.pose.kernels._physics import solve_physics
from cython.cimports.bonesmith.engine.pose.kernels._skinning import skin_slots
from cython.cimports.bonesmith.engine.pose.kernels._transform import mapped_value, solve_transform
from cython.cimports.bonesmith.engine.pose.kernels.maths import is_finite
from cython.cimports.bonesmith.engine.pose.kernels.tables import (
    LOCAL_ONLY,
    STEP_BONE,
    STEP_IK,
    STEP_PATH,
    STEP_PHYSICS,
    STEP_TRANSFORM,
    Layer,
    Pose,
    SliderValues,
    constraint_values,
    note_fault,
)
from cython.cimports.libc.math import fmod
from cython.cimports.libc.string import memset


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def solve(
    pose: cython.pointer[Pose], layers: cython.pointer[Layer], layer_count: cython.int, seconds: cython.double
) -> cython.void:
    """Poses one row, `seconds` after the instance's last pose. Its world transforms are that pose's."""
    start_from_setup(pose)
    number: cython.int
    # A lower layer can deform an attachment that a higher one shows.
    for number in range(1, layer_count):
        apply_swaps(pose, layers + number)
    for number in range(layer_count):
        apply_layer(pose, layers + number)
    pose.clock[0] += seconds
    settle(pose)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def settle(pose: cython.pointer[Pose]) -> cython.void:
    """Places the bones, runs the constraints and skins the vertices, from the row's values."""
    pose.fault = -1
    memset(pose.trusted, LOCAL_ONLY, pose.rig.bone_count)
    step: cython.int = 0
    while step < pose.step_count:
        kind, index = pose.steps[2 * step], pose.steps[2 * step + 1]
        if kind == STEP_BONE:
            step = place_bones(pose, step)
            continue
        if kind == STEP_IK:
            solve_ik(pose, index)
        elif kind == STEP_TRANSFORM:
            solve_transform(pose, index)
        elif kind == STEP_PATH:
            solve_path(pose, index)
        elif kind == STEP_PHYSICS:
            solve_physics(pose, index)
        else:
            _solve_slider(pose, index)
        step += 1
    skin_slots(pose)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _solve_slider(pose: cython.pointer[Pose], index: cython.int) -> cython.void:
    """A slider applies an animation at a time that is keyed, or read from a bone."""
    rig = pose.rig
    slider = rig.constraints + index
    values = cython.cast(cython.pointer[SliderValues], constraint_values(pose, index))
    if values.mix == 0 or (slider.source >= 0 and not pose.active[slider.source]):
        return
    time, duration = values.time, rig.animations[slider.animation].duration
    if slider.source >= 0:
        if slider.local_source:
            read_local(pose, slider.source)
        time = mapped_value(pose, slider, rig.mappings + slider.first_mapping)
        if slider.loop:
            time = duration + fmod(time, duration) if duration else 0.0
    if slider.loop and duration:
        time = fmod(time, duration)
    if not is_finite(time):
        note_fault(pose, max(slider.source, 0))
        return
    values.time = time
    member: cython.int
    for member in range(slider.first_bone, slider.first_bone + slider.bone_count):
        edit_local(pose, rig.members[member])
    layer = Layer(slider.animation, time, time, values.mix, slider.additive, False, False)
    apply_layer(pose, cython.address(layer))
