# cython: infer_types=True
"""Mixes the clips of every track into a pose, as Spine 4.3's AnimationState would.

Each frame starts from setup. Clips apply lowest track first and oldest first, and each channel moves a
value towards its own by a weight: value += (keyed - value) * weight.

    With f for a clip's fade (1 if nothing is before it), and f' and alpha' for the next clip's:
    the playing clip    alpha * f
    a leaving clip      w = alpha * f * (1 - f')
    its held channels   w / (1 - alpha' * f'), times (1 - the fade of the clip that releases the hold)

The division leaves a held channel the share w once the next clip is mixed over it, so that a crossfade
never dips towards setup. What cannot be mixed (attachments, draw order, sequences, switches) comes from
playing clips alone. The web player's `tracks-mix.js` does the same.
"""

import cython
from cython.cimports.bonesmith.engine.live.kernels._holds import plan_holds
from cython.cimports.bonesmith.engine.live.kernels.deck import (
    BENEATH_LOWER_TRACK,
    BENEATH_NOTHING,
    BENEATH_OWN_TRACK,
    UNPINNED,
    Deck,
    Showing,
    Strand,
    is_leaving,
    is_running,
)
from cython.cimports.bonesmith.engine.pose.kernels._animate import (
    apply_layer,
    apply_to_slots,
    reorder_folder,
    reset_if_passed,
    show_attachment,
)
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
    BLEND_SWITCH,
    Channel,
    Layer,
    Pose,
)
from cython.cimports.libc.math import ceil, fabs


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def mix_clips(pose: cython.pointer[Pose], deck: cython.pointer[Deck]) -> cython.void:
    """`pose` is fresh from setup."""
    if not deck.pin_count and _is_plain(deck):
        play = cython.address(deck.clips.play)
        layer = Layer(play.animation, play.time, play.since, 1, False, True, True)
        apply_layer(pose, cython.address(layer))
        return
    if deck.changed:
        plan_holds(pose.rig, deck)
    _settle_attachments(pose, deck)
    index: cython.int
    for index in range(deck.count):
        if is_running(deck, index):
            _apply_clip(pose, deck, index)
    for index in range(pose.rig.slot_count):
        if pose.attachments[index] != deck.showings[index].attachment:
            show_attachment(pose, index, deck.showings[index].attachment)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_plain(deck: cython.pointer[Deck]) -> cython.bint:
    """Whether one whole animation is the pose."""
    if deck.count == 0 or deck.clips[deck.count - 1].play.track != deck.clips.play.track:
        return False
    play = cython.address(deck.clips.play)
    whole: cython.bint = play.animation >= 0 and play.alpha == 1 and not play.additive and deck.clips.mask < 0
    return whole and is_running(deck, 0) and not is_leaving(deck, 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _filled(pose: cython.pointer[Pose], placeholder: cython.int) -> cython.int:
    return pose.filled[placeholder] if placeholder >= 0 else -1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _settle_attachments(pose: cython.pointer[Pose], deck: cython.pointer[Deck]) -> cython.void:
    """A clip can deform an attachment that a later one shows, so those are settled first."""
    rig = pose.rig
    index: cython.int
    number: cython.int
    for index in range(deck.count):
        if is_leaving(deck, index) or not is_running(deck, index):
            continue
        clip = deck.clips + index
        for number in range(clip.channel_count):
            channel = rig.channels + clip.first_channel + number
            curve = rig.curves + clip.first_channel + number
            if (
                channel.blend != BLEND_ATTACHMENT
                or clip.strands[number].muted
                or clip.play.time < curve.start
            ):
                continue
            placeholder = cython.cast(cython.int, segment_at(curve, clip.play.time).value)
            pose.attachments[channel.target] = _filled(pose, placeholder)
    for index in range(rig.slot_count):
        if deck.pinned[index] != UNPINNED:
            pose.attachments[index] = _filled(pose, deck.pinned[index])
        deck.showings[index] = Showing(pose.attachments[index], False)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _apply_clip(pose: cython.pointer[Pose], deck: cython.pointer[Deck], index: cython.int) -> cython.void:
    rig, clip, leaving = pose.rig, deck.clips + index, is_leaving(deck, index)
    play = cython.address(clip.play)
    weight = play.alpha * play.fade
    # At full weight, the clip playing on track 0 is the pose itself: there is nothing to add to.
    adds: cython.bint = play.additive and (play.track > 0 or leaving or weight != 1)
    layer = Layer(play.animation, play.time, play.since, weight, adds, not play.additive, False)
    share, held_share = weight, weight
    if leaving:
        cover = clip[1].play.alpha * clip[1].play.fade
        share = weight * (1 - clip[1].play.fade)
        held_share = share / (1 - cover) if cover < 1 else weight
        play.weighs = False
    number: cython.int
    for number in range(clip.channel_count):
        strand, channel = clip.strands + number, rig.channels + clip.first_channel + number
        if strand.muted:
            continue
        if leaving:
            layer.alpha = held_share if strand.held else share
            if strand.held and strand.released_by:
                layer.alpha *= 1 - deck.clips[strand.released_by].play.fade
            play.weighs |= layer.alpha > 0
        if channel.owner >= 0 and not pose.active[channel.owner]:
            continue
        if channel.blend <= BLEND_SWITCH:
            _mix_value(pose, channel, strand, cython.address(layer), leaving)
        elif channel.blend == BLEND_ATTACHMENT:
            _swap(pose, deck, channel, strand, play.time, leaving)
        elif channel.blend == BLEND_RESET:
            reset_if_passed(pose, channel, cython.address(layer))
        elif channel.blend == BLEND_DEFORM or not leaving:
            _mix_slots(pose, channel, strand, cython.address(layer))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _mix_value(
    pose: cython.pointer[Pose],
    channel: cython.pointer[Channel],
    strand: cython.pointer[Strand],
    layer: cython.pointer[Layer],
    leaving: cython.bint,
) -> cython.void:
    curve = pose.rig.curves + (channel - pose.rig.channels)
    blend, alpha, out = channel.blend, layer.alpha, pose.values + channel.target
    setup, current = pose.rig.setup[channel.target], out[0]
    value = setup
    if layer.time >= curve.start:
        segment = segment_at(curve, layer.time)
        value = segment.value + (layer.time - segment.start) * segment.slope
        if layer.additive and channel.can_add and blend != BLEND_SWITCH:
            out[0] = current + (value * setup - setup if blend == BLEND_FACTOR else value) * alpha
            return
        if blend == BLEND_FACTOR:
            value *= setup
            # A flip happens at once, not through zero, and the incoming side decides it.
            if not leaving:
                current = fabs(current) * sign(value)
            elif alpha != 1:
                value = fabs(value) * sign(current)
        elif blend < BLEND_ABSOLUTE:
            value += setup
    elif strand.beneath != BENEATH_OWN_TRACK:
        return
    if blend == BLEND_SWITCH:
        value = current if leaving else value
    elif alpha != 1:
        turns: cython.bint = blend == BLEND_ANGLE and layer.short_turns
        value = current + (_turn(strand, value - current) if turns else value - current) * alpha
    elif blend == BLEND_ANGLE and strand.beneath != BENEATH_NOTHING:
        # Rounded as in runtimes, since that decides whether the next clip's angle agrees exactly.
        value = current + (value - current)
    out[0] = clamp(value, 0, 1) if blend == BLEND_COLOUR else value


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _turn(strand: cython.pointer[Strand], gap: cython.double) -> cython.double:
    """Degrees to turn across `gap`: the short way round at first, and from then on the same way."""
    shortest = gap - ceil(gap / 360 - 0.5) * 360
    before = strand.short_turn
    if shortest != 0:  # Where the two angles agree exactly, runtimes keep the last turn.
        # A gap that changes sign while it is wide went past the half turn, not through zero.
        passed = sign(before) if fabs(before) > 90 and before * shortest < 0 else 0.0
        strand.turn = shortest + 360 * (ceil(strand.turn / 360 - 0.5) + passed)
    strand.short_turn = shortest
    return strand.turn


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _swap(
    pose: cython.pointer[Pose],
    deck: cython.pointer[Deck],
    channel: cython.pointer[Channel],
    strand: cython.pointer[Strand],
    time: cython.double,
    leaving: cython.bint,
) -> cython.void:
    """Shows a clip's attachment only for its deforms to find: `showings` has the last word."""
    slot, curve = channel.target, pose.rig.curves + (channel - pose.rig.channels)
    keyed: cython.bint = time >= curve.start
    placeholder: cython.int = cython.cast(cython.int, segment_at(curve, time).value) if keyed else -1
    keyed = keyed and (placeholder >= 0 or not leaving)
    if (leaving and deck.showings[slot].chosen) or (not keyed and strand.beneath == BENEATH_LOWER_TRACK):
        return
    show_attachment(pose, slot, _filled(pose, placeholder if keyed else pose.rig.slots[slot].placeholder))
    deck.showings[slot].chosen |= not leaving


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _mix_slots(
    pose: cython.pointer[Pose],
    channel: cython.pointer[Channel],
    strand: cython.pointer[Strand],
    layer: cython.pointer[Layer],
) -> cython.void:
    """A deform, a sequence or a draw order."""
    rig = pose.rig
    curve = rig.curves + (channel - rig.channels)
    if layer.time >= curve.start:
        segment = segment_at(curve, layer.time)
        value = segment.value + (layer.time - segment.start) * segment.slope
        apply_to_slots(pose, channel, layer, rig.keys + segment.key, value)
    elif strand.beneath != BENEATH_OWN_TRACK:
        return
    elif channel.blend == BLEND_DEFORM:
        _relax(pose, channel, layer.alpha)
    elif channel.blend in (BLEND_ORDER, BLEND_FOLDER):
        reorder_folder(pose, rig.orders + channel.subject, channel.target)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _relax(pose: cython.pointer[Pose], channel: cython.pointer[Channel], alpha: cython.double) -> cython.void:
    """Before its first key, a deform mixes towards no offsets."""
    rig, shown = pose.rig, pose.attachments[channel.target]
    if shown < 0 or rig.attachments[shown].follows != channel.subject:
        return
    offsets = pose.deform + rig.slots[channel.target].first_deform
    index: cython.int
    for index in range(rig.attachments[channel.subject].deform_length):
        offsets[index] *= 1 - alpha
