# cython: infer_types=True
"""Applies animations to a pose's values, attachments, deforms and draw order."""

import cython
from cython.cimports.bonesmith.engine.pose.kernels.maths import clamp, sign
from cython.cimports.bonesmith.engine.pose.kernels.segments import segment_at
from cython.cimports.bonesmith.engine.pose.kernels.tables import (
    BLEND_ABSOLUTE,
    BLEND_ANGLE,
    BLEND_ATTACHMENT,
    BLEND_COLOUR,
    BLEND_DEFORM,
    BLEND_FACTOR,
    BLEND_FOLDER,
    BLEND_ORDER,
    BLEND_RESET,
    BLEND_SEQUENCE,
    BLEND_SWITCH,
    SEQUENCE_HOLD,
    SEQUENCE_LOOP,
    SEQUENCE_LOOP_REVERSE,
    SEQUENCE_ONCE,
    SEQUENCE_ONCE_REVERSE,
    SEQUENCE_PINGPONG_REVERSE,
    Channel,
    Key,
    Layer,
    Pose,
    Spring,
)
from cython.cimports.libc.math import ceil, fabs
from cython.cimports.libc.string import memcpy, memset

# Lets a time that is a whole number of delays, but for rounding, show the later frame.
FRAME_SLACK = cython.declare(cython.double, 1e-5)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def start_from_setup(pose: cython.pointer[Pose]) -> cython.void:
    rig = pose.rig
    memcpy(pose.values, rig.setup, rig.value_count * cython.sizeof(cython.double))
    memset(pose.deformed, 0, rig.slot_count)
    slot: cython.int
    for slot in range(rig.slot_count):
        placeholder = rig.slots[slot].placeholder
        pose.attachments[slot] = pose.filled[placeholder] if placeholder >= 0 else -1
        pose.pictures[slot] = -1
        pose.order[slot] = slot


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def apply_swaps(pose: cython.pointer[Pose], layer: cython.pointer[Layer]) -> cython.void:
    """Applies a layer's attachment keys alone."""
    rig = pose.rig
    animation = rig.animations + layer.animation
    index: cython.int
    for index in range(animation.first_channel, animation.first_channel + animation.channel_count):
        channel, curve = rig.channels + index, rig.curves + index
        if channel.blend == BLEND_ATTACHMENT and layer.time >= curve.start:
            _show(pose, channel.target, cython.cast(cython.int, segment_at(curve, layer.time).value))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def apply_layer(pose: cython.pointer[Pose], layer: cython.pointer[Layer]) -> cython.void:
    rig = pose.rig
    animation = rig.animations + layer.animation
    time = layer.time
    replaces: cython.bint = layer.alpha == 1 and not layer.additive
    index: cython.int
    for index in range(animation.first_channel, animation.first_channel + animation.channel_count):
        channel, curve = rig.channels + index, rig.curves + index
        if channel.owner >= 0 and not pose.active[channel.owner]:
            continue
        if channel.blend == BLEND_RESET:
            reset_if_passed(pose, channel, layer)
        elif time < curve.start:
            if layer.is_base:
                _restore(pose, channel)
        else:
            segment = segment_at(curve, time)
            value = segment.value + (time - segment.start) * segment.slope
            if replaces and channel.blend <= BLEND_ANGLE:  # Most channels of most frames.
                pose.values[channel.target] = rig.setup[channel.target] + value
            elif channel.blend <= BLEND_SWITCH:
                current, setup = pose.values[channel.target], rig.setup[channel.target]
                pose.values[channel.target] = _mixed(channel, layer, value, current, setup)
            else:
                apply_to_slots(pose, channel, layer, rig.keys + segment.key, value)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _mixed(
    channel: cython.pointer[Channel],
    layer: cython.pointer[Layer],
    value: cython.double,
    current: cython.double,
    setup: cython.double,
) -> cython.double:
    alpha = layer.alpha
    if channel.blend == BLEND_SWITCH:
        return value
    if layer.additive and channel.can_add:
        return current + (value * setup - setup if channel.blend == BLEND_FACTOR else value) * alpha
    if channel.blend == BLEND_FACTOR:
        value *= setup
        current = fabs(current) * sign(value)  # A flip happens at once, not through zero.
    elif channel.blend < BLEND_ABSOLUTE:
        value += setup
    if alpha != 1:
        change = value - current
        if channel.blend == BLEND_ANGLE and layer.short_turns:
            change -= ceil(change / 360 - 0.5) * 360
        value = current + change * alpha
    return clamp(value, 0, 1) if channel.blend == BLEND_COLOUR else value


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _restore(pose: cython.pointer[Pose], channel: cython.pointer[Channel]) -> cython.void:
    """Before its first key, a channel of the base layer undoes any earlier one on the same target."""
    if channel.blend <= BLEND_SWITCH:
        pose.values[channel.target] = pose.rig.setup[channel.target]
    elif channel.blend == BLEND_ATTACHMENT:
        _show(pose, channel.target, pose.rig.slots[channel.target].placeholder)
    elif channel.blend == BLEND_FOLDER:
        reorder_folder(pose, pose.rig.orders + channel.subject, channel.target)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def apply_to_slots(
    pose: cython.pointer[Pose],
    channel: cython.pointer[Channel],
    layer: cython.pointer[Layer],
    key: cython.pointer[Key],
    value: cython.double,
) -> cython.void:
    rig, slot = pose.rig, channel.target
    if channel.blend == BLEND_ATTACHMENT:
        _show(pose, slot, cython.cast(cython.int, value))
    elif channel.blend == BLEND_ORDER:
        memcpy(
            pose.order,
            rig.orders + cython.cast(cython.int, key.data),
            channel.target * cython.sizeof(cython.int),
        )
    elif channel.blend == BLEND_FOLDER:
        reorder_folder(pose, rig.orders + cython.cast(cython.int, key.data), channel.target)
    elif pose.attachments[slot] >= 0 and rig.attachments[pose.attachments[slot]].follows == channel.subject:
        if channel.blend == BLEND_DEFORM:
            _deform(pose, channel, layer, key, value)
        elif channel.blend == BLEND_SEQUENCE:
            pose.pictures[slot] = _frame(
                key, layer.time, rig.attachments[pose.attachments[slot]].picture_count
            )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _show(pose: cython.pointer[Pose], slot: cython.int, placeholder: cython.int) -> cython.void:
    show_attachment(pose, slot, pose.filled[placeholder] if placeholder >= 0 else -1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def show_attachment(pose: cython.pointer[Pose], slot: cython.int, attachment: cython.int) -> cython.void:
    before, rows = pose.attachments[slot], pose.rig.attachments
    if before == attachment:
        return
    if before < 0 or attachment < 0 or rows[before].follows != rows[attachment].follows:
        pose.deformed[slot] = False
    pose.attachments[slot] = attachment
    pose.pictures[slot] = -1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def reorder_folder(
    pose: cython.pointer[Pose], slots: cython.pointer[cython.int], count: cython.int
) -> cython.void:
    """Deals `slots` into the places that the same slots hold now."""
    index: cython.int
    for index in range(count):
        pose.marked[slots[index]] = True
    dealt: cython.int = 0
    for index in range(pose.rig.slot_count):
        if pose.marked[pose.order[index]]:
            pose.marked[pose.order[index]] = False
            pose.order[index] = slots[dealt]
            dealt += 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _deform(
    pose: cython.pointer[Pose],
    channel: cython.pointer[Channel],
    layer: cython.pointer[Layer],
    key: cython.pointer[Key],
    along: cython.double,
) -> cython.void:
    rig, slot, alpha = pose.rig, channel.target, layer.alpha
    length = rig.attachments[channel.subject].deform_length
    out = pose.deform + rig.slots[slot].first_deform
    first = rig.deforms + cython.cast(cython.int, key.data)
    second = first if along == 0 else rig.deforms + cython.cast(cython.int, key[1].data)
    kept = 1.0 if layer.additive else 1 - alpha
    index: cython.int
    if pose.deformed[slot] and kept != 0:
        for index in range(length):
            start: cython.double = first[index]
            out[index] = out[index] * kept + (start + (second[index] - start) * along) * alpha
    else:
        for index in range(length):
            start = first[index]
            out[index] = (start + (second[index] - start) * along) * alpha
    pose.deformed[slot] = True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _frame(key: cython.pointer[Key], time: cython.double, count: cython.int) -> cython.int:
    mode, frame = cython.cast(cython.int, key.data), cython.cast(cython.int, key.value)
    if mode == SEQUENCE_HOLD:
        return frame
    elapsed = (time - cython.cast(cython.float, key.time)) / key.time_1 + FRAME_SLACK
    if 0 <= elapsed < 1e9:  # Not so with no delay, when the frame stays.
        frame += cython.cast(cython.int, elapsed)
    if mode == SEQUENCE_ONCE:
        return min(frame, count - 1)
    if mode == SEQUENCE_ONCE_REVERSE:
        return max(count - 1 - frame, 0)
    if mode == SEQUENCE_LOOP:
        return frame % count
    if mode == SEQUENCE_LOOP_REVERSE:
        return count - 1 - frame % count
    round_trip: cython.int = max(2 * count - 2, 1)
    frame = (frame + (count - 1 if mode == SEQUENCE_PINGPONG_REVERSE else 0)) % round_trip
    return frame if frame < count else round_trip - frame


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def reset_if_passed(
    pose: cython.pointer[Pose], channel: cython.pointer[Channel], layer: cython.pointer[Layer]
) -> cython.void:
    """Puts a spring at rest if a key lies after the frame before and up to this one, round a loop too."""
    index: cython.int
    for index in range(channel.first_key, channel.first_key + channel.key_count):
        time: cython.double = cython.cast(cython.float, pose.rig.keys[index].time)
        after: cython.bint = time > layer.since
        until: cython.bint = time <= layer.time
        if (after or until) if layer.time < layer.since else (after and until):
            memset(pose.springs + channel.target, 0, cython.sizeof(Spring))
            pose.springs[channel.target].clock = pose.clock[0]
