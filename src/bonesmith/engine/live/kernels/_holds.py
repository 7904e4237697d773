# cython: infer_types=True
"""Works out, when the clips change, what lies beneath each of their channels and which are held.

A channel is held if the next clip overwrites the same property. The first later clip that does not
overwrite it releases the hold.
"""

import cython
from cython.cimports.bonesmith.engine.live.kernels.deck import (
    BENEATH_LOWER_TRACK,
    BENEATH_NOTHING,
    BENEATH_OWN_TRACK,
    Claim,
    Clip,
    Deck,
    chain_top,
    track_stop,
)
from cython.cimports.bonesmith.engine.pose.kernels.tables import BLEND_DEFORM, BLEND_SWITCH, Rig
from cython.cimports.libc.string import memset


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def plan_holds(rig: cython.pointer[Rig], deck: cython.pointer[Deck]) -> cython.void:
    memset(deck.claims, -1, deck.property_count * cython.sizeof(Claim))
    first: cython.int = 0
    index: cython.int
    while first < deck.count:
        top = chain_top(deck, first)
        for index in range(first, top + 1):
            _look_beneath(deck, deck.clips + index)
        for index in range(top - 1, first - 1, -1):
            _claim(deck, index + 1)
            _hold(rig, deck, index, top)
        first = track_stop(deck, top)
    deck.changed = False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _look_beneath(deck: cython.pointer[Deck], clip: cython.pointer[Clip]) -> cython.void:
    number: cython.int
    for number in range(clip.channel_count):
        strand, claim = clip.strands + number, deck.claims + deck.properties[clip.first_channel + number]
        if strand.muted:
            continue
        if claim.track < 0:
            claim.track, strand.beneath = clip.play.track, BENEATH_NOTHING
        else:
            strand.beneath = BENEATH_OWN_TRACK if claim.track == clip.play.track else BENEATH_LOWER_TRACK


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _overwrites(deck: cython.pointer[Deck], clip: cython.pointer[Clip], number: cython.int) -> cython.bint:
    adds: cython.bint = clip.play.additive and deck.sums[clip.first_channel + number]
    return not adds and not clip.strands[number].muted


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _claim(deck: cython.pointer[Deck], index: cython.int) -> cython.void:
    """Extends down to this clip the run of each property that it overwrites."""
    clip = deck.clips + index
    number: cython.int
    for number in range(clip.channel_count):
        claim = deck.claims + deck.properties[clip.first_channel + number]
        if claim.start != index and _overwrites(deck, clip, number):
            if claim.start != index + 1:
                claim.stop = index + 1
            claim.start = index


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _hold(
    rig: cython.pointer[Rig], deck: cython.pointer[Deck], index: cython.int, top: cython.int
) -> cython.void:
    clip = deck.clips + index
    number: cython.int
    for number in range(clip.channel_count):
        strand, claim = clip.strands + number, deck.claims + deck.properties[clip.first_channel + number]
        blend = rig.channels[clip.first_channel + number].blend
        mixes: cython.bint = blend < BLEND_SWITCH or blend == BLEND_DEFORM
        held: cython.bint = mixes and claim.start == index + 1 and _overwrites(deck, clip, number)
        if not clip.play.holds_fixed:
            strand.held = held
        released: cython.bint = held and claim.stop <= top and deck.clips[claim.stop].play.mix > 0
        strand.released_by = claim.stop if released else 0
