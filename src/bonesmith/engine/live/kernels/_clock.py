# cython: infer_types=True
"""The clock of playing animations: how far in each clip is, and which events have passed.

A track is a chain of clips, oldest first. The last is the one playing; each clip fades in over those
before it, in its own `mix` seconds, so an interrupted fade simply makes the chain longer. To stop is to
play a clip that keys nothing. The timing is Spine's: a queued clip starts, and a faded one is dropped,
on the step after the one that reached its moment. The web player's `tracks.js` does the same.
"""

import cython
from cython.cimports.bonesmith.engine.live.kernels.deck import (
    Clip,
    Deck,
    Firing,
    chain_top,
    is_first,
    is_leaving,
    is_running,
    track_stop,
)
from cython.cimports.libc.math import floor, fmod
from cython.cimports.libc.stdlib import free, realloc
from cython.cimports.libc.string import memmove

# Seconds that a clip plays in one step at most; a double still holds a microsecond after it.
LONGEST_STEP = cython.declare(cython.double, 1e9)
# Clips in a chain. Only a `play` on nearly every frame of a fade gets here.
LONGEST_CHAIN = cython.declare(cython.int, 32)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def remove_clips(deck: cython.pointer[Deck], start: cython.int, stop: cython.int) -> cython.void:
    if start >= stop:
        return
    index: cython.int
    for index in range(start, stop):
        free(deck.clips[index].strands)
    memmove(deck.clips + start, deck.clips + stop, (deck.count - stop) * cython.sizeof(Clip))
    deck.count -= stop - start
    deck.changed = True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def start_clip(deck: cython.pointer[Deck], index: cython.int) -> cython.void:
    """Makes the clip after the top of a chain the playing one. An earlier one may be dropped for it."""
    deck.clips[index].play.waiting = False
    deck.changed = True
    if is_first(deck, index):
        return
    before = deck.clips + index - 1
    number: cython.int
    for number in range(before.channel_count):
        before.strands[number].turn = before.strands[number].short_turn = 0
    first: cython.int = index
    while not is_first(deck, first):
        first -= 1
    if index - first >= LONGEST_CHAIN:
        faintest = _faintest(deck, first, index)
        if faintest > first:  # The next takes over its share, so that those below stay as covered.
            heir = cython.address(deck.clips[faintest + 1].play)
            heir.mixed += max(heir.mix - heir.mixed, 0.0) * _fade(deck, faintest)
        remove_clips(deck, faintest, faintest + 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _faintest(deck: cython.pointer[Deck], first: cython.int, stop: cython.int) -> cython.int:
    """The clip with the least share in the pose. The oldest can have the most, in a long fade."""
    faintest: cython.int = first
    least: cython.double = 1
    uncovered: cython.double = 1
    index: cython.int
    for index in range(stop - 1, first - 1, -1):
        fade = _fade(deck, index)
        if fade * uncovered <= least:
            faintest, least = index, fade * uncovered
        uncovered *= 1 - fade
    return faintest


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fade(deck: cython.pointer[Deck], index: cython.int) -> cython.double:
    play = cython.address(deck.clips[index].play)
    return play.mixed / play.mix if play.mixed < play.mix and not is_first(deck, index) else 1.0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _capped(seconds: cython.double) -> cython.double:
    return seconds if seconds < LONGEST_STEP else LONGEST_STEP


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def step_clips(deck: cython.pointer[Deck], seconds: cython.double) -> cython.void:
    """Moves every clip on, and sets its `time` and `fade`."""
    index: cython.int = 0
    while index < deck.count:
        if _step_track(deck, index, seconds):
            index = track_stop(deck, index)
        else:
            remove_clips(deck, index, index + 1)
    for index in range(deck.count):
        play, duration = cython.address(deck.clips[index].play), deck.clips[index].duration
        time = fmod(play.elapsed, duration) if play.loop and duration > 0 else min(play.elapsed, duration)
        play.time = time if 0 <= time <= 1e38 else 0.0
        play.fade = _fade(deck, index)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _step_track(deck: cython.pointer[Deck], first: cython.int, seconds: cython.double) -> cython.bint:
    """Returns whether the track is still in use."""
    top = chain_top(deck, first)
    playing = cython.address(deck.clips[top].play)
    played = _capped(seconds * playing.speed)
    if playing.delay > 0:
        playing.delay -= played
        if playing.delay > 0:
            return True
        played, playing.delay = -playing.delay, 0
    playing.elapsed += played
    if top + 1 < deck.count and deck.clips[top + 1].play.waiting:
        if playing.stepped >= deck.clips[top + 1].play.delay:
            _take_next(deck, first, top, seconds)
            return True
    elif playing.animation < 0 and top == first and playing.stepped >= playing.mix:
        return False
    if top > first:
        _step_fades(deck, first, top, seconds)
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _take_next(
    deck: cython.pointer[Deck], first: cython.int, top: cython.int, seconds: cython.double
) -> cython.void:
    playing, queued = cython.address(deck.clips[top].play), cython.address(deck.clips[top + 1].play)
    if playing.speed > 0:
        queued.elapsed = _capped(((playing.stepped - queued.delay) / playing.speed + seconds) * queued.speed)
    queued.delay = 0
    index: cython.int
    for index in range(first + 1, top + 2):
        deck.clips[index].play.mixed += seconds
    start_clip(deck, top + 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _step_fades(
    deck: cython.pointer[Deck], first: cython.int, top: cython.int, seconds: cython.double
) -> cython.void:
    fading: cython.bint = False
    index: cython.int = first
    while index < top:
        before, after = cython.address(deck.clips[index].play), cython.address(deck.clips[index + 1].play)
        if after.stepped < 0 or after.mixed < after.mix:
            before.elapsed += _capped(seconds * before.speed)
            after.mixed += seconds
            fading = True
        elif not before.weighs or after.mix == 0:
            if not before.weighs:
                _fix_holds(deck, index + 1, top)
            remove_clips(deck, index, index + 1)
            top -= 1
            continue
        index += 1
    if not fading:
        remove_clips(deck, first, top)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _fix_holds(deck: cython.pointer[Deck], start: cython.int, stop: cython.int) -> cython.void:
    """The clips above a dropped one keep the holds that they had, or the pose would jump."""
    index: cython.int
    number: cython.int
    for index in range(start, stop):
        clip = deck.clips + index
        clip.play.holds_fixed = True
        if not clip.play.was_leaving:
            for number in range(clip.channel_count):
                clip.strands[number].held = False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def finish_step(deck: cython.pointer[Deck]) -> cython.void:
    """Notes the events and completions since the last step, in place of that step's."""
    deck.fired_count = 0
    index: cython.int
    for index in range(deck.count):
        if not is_running(deck, index):
            continue
        clip, leaving = deck.clips + index, is_leaving(deck, index)
        if clip.play.animation >= 0 and (not leaving or clip[1].play.mix > 0):
            _fire(deck, clip, 0 if leaving else clip.event_count)
        clip.play.was_leaving = leaving
        clip.play.stepped, clip.play.since = clip.play.elapsed, clip.play.time


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _fire(deck: cython.pointer[Deck], clip: cython.pointer[Clip], event_count: cython.int) -> cython.void:
    """However many loops a step spans, nothing fires twice: whole loops count for one completion."""
    play, duration, times = cython.address(clip.play), clip.duration, deck.event_times + clip.first_event
    wrapped: cython.bint = play.time < play.since
    event: cython.int
    for event in range(event_count):
        if times[event] > play.since and (wrapped or times[event] <= play.time):
            _note(deck, clip, event)
    if not play.loop:
        if play.since < duration <= play.time:
            _note(deck, clip, -1)
    elif duration == 0 or floor(play.elapsed / duration) > floor(max(play.stepped, 0.0) / duration):
        _note(deck, clip, -1)
    for event in range(event_count if wrapped else 0):
        if times[event] <= play.time:
            _note(deck, clip, event)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _note(deck: cython.pointer[Deck], clip: cython.pointer[Clip], event: cython.int) -> cython.void:
    if deck.fired_count == deck.fired_room:
        room: cython.int = 2 * deck.fired_room + 4
        larger = cython.cast(cython.pointer[Firing], realloc(deck.fired, room * cython.sizeof(Firing)))
        if not larger:
            return
        deck.fired, deck.fired_room = larger, room
    deck.fired[deck.fired_count] = Firing(clip.play.track, clip.play.animation, event)
    deck.fired_count += 1
