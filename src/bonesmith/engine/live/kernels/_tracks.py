# cython: infer_types=True
"""The driver that plays animations: on tracks, with fades, queues, events, masks and pinned attachments."""

from typing import Any

import cython
from cython.cimports.bonesmith.engine.live.kernels._actor import Driver
from cython.cimports.bonesmith.engine.live.kernels._clock import (
    finish_step,
    remove_clips,
    start_clip,
    step_clips,
)
from cython.cimports.bonesmith.engine.live.kernels._mix import mix_clips
from cython.cimports.bonesmith.engine.live.kernels.deck import (
    UNPINNED,
    Claim,
    Clip,
    Deck,
    Play,
    Showing,
    Strand,
    chain_top,
    is_first,
    is_leaving,
    is_running,
    track_stop,
)
from cython.cimports.bonesmith.engine.pose.kernels._rig import Memory, Tables
from cython.cimports.bonesmith.engine.pose.kernels.cache import prefetch
from cython.cimports.bonesmith.engine.pose.kernels.tables import Pose, Rig
from cython.cimports.libc.math import INFINITY, floor
from cython.cimports.libc.stdlib import calloc, free, realloc
from cython.cimports.libc.string import memcpy, memmove, memset

from bonesmith.base import limits
from bonesmith.base.findings import Place


@cython.final
@cython.cclass
class Tracks(Driver):
    """Times are seconds. An animation is its index, or -1 for one that keys nothing.

    It plays only on an actor that wears the repertoire's tables.
    """

    deck: Deck
    rig: cython.pointer[Rig]
    repertoire: Any
    memory: Memory
    masks: list[bytes]

    def __init__(self, repertoire: Any) -> None:
        tables: Tables = repertoire.tables
        deck, memory, slots = cython.address(self.deck), Memory(), tables.rig.slot_count
        self.repertoire, self.memory, self.masks = repertoire, memory, []
        deck.property_count = repertoire.property_count
        deck.event_times = cython.cast(cython.p_double, memory.hold(repertoire.event_times, 0))
        deck.properties = cython.cast(cython.p_int, memory.hold(repertoire.properties, 0))
        deck.sums = cython.cast(cython.p_uchar, memory.hold(repertoire.sums, 0))
        deck.pinned = cython.cast(cython.p_int, memory.zeros(slots, cython.sizeof(cython.int)))
        deck.showings = cython.cast(cython.pointer[Showing], memory.zeros(slots, cython.sizeof(Showing)))
        deck.claims = cython.cast(
            cython.pointer[Claim], memory.zeros(deck.property_count, cython.sizeof(Claim))
        )
        self.rig = cython.address(tables.rig)
        self._clear()

    def __dealloc__(self) -> None:
        remove_clips(cython.address(self.deck), 0, self.deck.count)
        free(self.deck.clips)
        free(self.deck.fired)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def warm(self) -> cython.void:
        prefetch(self.deck.clips, self.deck.count * cython.sizeof(Clip))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def begin(self, pose: cython.pointer[Pose], seconds: cython.double) -> cython.bint:
        deck = cython.address(self.deck)
        if pose.rig != self.rig:
            return False
        step_clips(deck, seconds)
        mix_clips(pose, deck)
        finish_step(deck)
        return deck.fired_count > 0

    def play(
        self,
        track: cython.int,
        animation: cython.int,
        *,
        loop: cython.bint = False,
        speed: cython.double = 1,
        alpha: cython.double = 1,
        additive: cython.bint = False,
        mix: cython.double = 0,
        mask: bytes | None = None,
    ) -> None:
        """Starts a clip now, in place of any that are queued. On an empty track it fades in from nothing."""
        deck = cython.address(self.deck)
        play = _new_play(track, animation, loop, speed, alpha, additive, mix)
        self._check(animation, mask)
        index = self._open(track, mix)
        if self._find(track) >= 0:
            top = chain_top(deck, self._find(track))
            start: cython.int = top if _is_replaced(deck.clips + top, animation) else top + 1
            remove_clips(deck, start, index)
            index = start
        self._insert(index, play, mask)
        start_clip(deck, index)

    def queue(
        self,
        track: cython.int,
        animation: cython.int,
        *,
        loop: cython.bint = False,
        speed: cython.double = 1,
        alpha: cython.double = 1,
        additive: cython.bint = False,
        mix: cython.double = 0,
        mask: bytes | None = None,
        delay: cython.double = 0,
    ) -> None:
        """Starts a clip `delay` seconds into the last one on its track.

        With no delay, or a negative one, its fade ends when that one next ends, or that much sooner.
        """
        play = _new_play(track, animation, loop, speed, alpha, additive, mix)
        if not -INFINITY < delay < INFINITY:
            raise ValueError("the delay must be finite")
        self._check(animation, mask)
        limits.CLIPS.check(self.deck.count + 1, Place(), "queue the next animation when one completes")
        index = self._open(track, mix)
        play.delay, play.waiting = max(delay, 0.0), self._find(track) >= 0
        if play.waiting and delay <= 0:
            play.delay = max(delay + _next_end(self.deck.clips + index - 1) - mix, 0.0)
        self._insert(index, play, mask)

    def stop(self, track: cython.int, mix: cython.double = 0) -> None:
        """Fades a track out, and forgets its queue."""
        if self._find(track) >= 0:
            self.play(track, -1, mix=mix)

    def cut(self, track: cython.int) -> None:
        """Empties a track at once."""
        deck, first = cython.address(self.deck), self._find(track)
        if first >= 0:
            remove_clips(deck, first, track_stop(deck, first))

    def unqueue(self, animation: cython.int) -> None:
        """Forgets an animation wherever it is waiting. What follows it takes its turn."""
        deck = cython.address(self.deck)
        index: cython.int
        for index in range(deck.count - 1, -1, -1):
            play = deck.clips[index].play
            if play.animation != animation or is_running(deck, index):
                continue
            if index + 1 < deck.count and deck.clips[index + 1].play.waiting:
                deck.clips[index + 1].play.delay = play.delay
                deck.clips[index + 1].play.waiting = play.waiting
            remove_clips(deck, index, index + 1)

    def in_use(self, track: cython.int) -> bool:
        """Whether there is anything to fade from, even if it is on its way out."""
        return self._find(track) >= 0

    def current(self, track: cython.int) -> tuple[int, bool] | None:
        """The animation playing on a track, and whether it has ended and holds its last frame."""
        deck, first = cython.address(self.deck), self._find(track)
        if first < 0:
            return None
        top = chain_top(deck, first)
        if deck.clips[top].play.animation < 0 or not is_running(deck, top):
            return None
        return deck.clips[top].play.animation, _is_finished(deck.clips + top)

    def last(self, track: cython.int) -> int:
        """The animation that a clip queued now would follow, or -1."""
        first = self._find(track)
        return (
            -1
            if first < 0
            else self.deck.clips[track_stop(cython.address(self.deck), first) - 1].play.animation
        )

    def under(self, track: cython.int, animation: cython.int) -> int | None:
        """The animation that this one would fade in over if played now; None if there is no clip."""
        deck, first = cython.address(self.deck), self._find(track)
        if first < 0:
            return None
        top = chain_top(deck, first)
        top -= _is_replaced(deck.clips + top, animation)
        return deck.clips[top].play.animation if top >= first else None

    def clips(self) -> list[tuple[int, int, str, bytes | None]]:
        """The track, animation, role and mask of each clip of an animation, in the order that they apply."""
        deck, found = cython.address(self.deck), []
        index: cython.int
        for index in range(deck.count):
            clip = deck.clips + index
            if clip.play.animation >= 0:
                found.append((clip.play.track, clip.play.animation, _role(deck, index), self._mask_of(clip)))
        return found

    def drain(self) -> list[tuple[int, int, int]]:
        """The track, animation and event index (-1 for a completion) of what the last step fired, once."""
        fired, count = self.deck.fired, self.deck.fired_count
        self.deck.fired_count = 0
        return [(fired[index].track, fired[index].animation, fired[index].event) for index in range(count)]

    def pin(self, slot: cython.int, placeholder: cython.int) -> None:
        """Has a slot show one of its placeholders, or nothing for -1, whatever is keyed. -2 lets it go."""
        placeholders = self.repertoire.model.placeholders
        if not 0 <= slot < self.rig.slot_count or not UNPINNED <= placeholder < len(placeholders):
            raise ValueError("no such slot or placeholder")
        if placeholder >= 0 and placeholders[placeholder][0] != slot:
            raise ValueError("the placeholder is another slot's")
        self.deck.pin_count += (placeholder != UNPINNED) - (self.deck.pinned[slot] != UNPINNED)
        self.deck.pinned[slot] = placeholder

    def save(self) -> tuple[Any, ...]:
        deck, clips = cython.address(self.deck), []
        index: cython.int
        for index in range(deck.count):
            clip = deck.clips + index
            play = cython.cast(cython.p_char, cython.address(clip.play))[: cython.sizeof(Play)]
            strands = cython.cast(cython.p_char, clip.strands)[: clip.channel_count * cython.sizeof(Strand)]
            clips.append((play, strands, self._mask_of(clip)))
        pins = [
            (index, deck.pinned[index])
            for index in range(self.rig.slot_count)
            if deck.pinned[index] != UNPINNED
        ]
        return tuple(clips), tuple(pins)

    def load(self, data: tuple[Any, ...]) -> None:
        """Takes what `save` gave, here or when the rig had fewer animations."""
        deck = cython.address(self.deck)
        clips, pins = data
        play = cython.declare(Play)
        stated: bytes
        strands: bytes
        self._clear()
        for stated, strands, mask in clips:
            if len(stated) != cython.sizeof(Play):
                raise ValueError("not a saved clip")
            memcpy(cython.address(play), cython.cast(cython.p_char, stated), cython.sizeof(Play))
            self._check(play.animation, mask)
            self._insert(deck.count, play, mask)
            clip = deck.clips + deck.count - 1
            size: cython.Py_ssize_t = clip.channel_count * cython.sizeof(Strand)
            if len(strands) != size or not _is_in_order(deck, deck.count - 1):
                self._clear()
                raise ValueError("saved from another rig")
            memcpy(clip.strands, cython.cast(cython.p_char, strands), size)
        for slot, placeholder in pins:
            self.pin(slot, placeholder)

    @cython.cfunc
    def _clear(self) -> None:
        deck = cython.address(self.deck)
        remove_clips(deck, 0, deck.count)
        deck.pin_count = deck.fired_count = 0
        slot: cython.int
        for slot in range(self.rig.slot_count):
            deck.pinned[slot] = UNPINNED

    @cython.cfunc
    def _check(self, animation: cython.int, mask: bytes | None) -> None:
        if not -1 <= animation < len(self.repertoire.model.animations):
            raise ValueError("no such animation")
        if mask is not None and len(mask) != len(self.repertoire.sums):
            raise ValueError("the mask is another rig's")

    @cython.cfunc
    def _mask_of(self, clip: cython.pointer[Clip]) -> bytes | None:
        return None if clip.mask < 0 else self.masks[clip.mask]

    @cython.cfunc
    def _find(self, track: cython.int) -> cython.int:
        """A track's first clip, or -1."""
        index: cython.int
        for index in range(self.deck.count):
            if self.deck.clips[index].play.track == track:
                return index
        return -1

    @cython.cfunc
    def _open(self, track: cython.int, mix: cython.double) -> cython.int:
        """Returns where a track's clips stop. If it has none and there is a fade, it gets an empty one."""
        index: cython.int = self.deck.count
        while index > 0 and self.deck.clips[index - 1].play.track > track:
            index -= 1
        if mix > 0 and self._find(track) < 0:
            self._insert(index, _new_play(track, -1, False, 1, 1, False, 0), None)
            index += 1
        return index

    @cython.cfunc
    def _insert(self, index: cython.int, play: Play, mask: bytes | None) -> None:
        deck, clip = cython.address(self.deck), Clip(play, 0, 0, 0, 0, 0, -1, cython.NULL)
        if play.animation >= 0:
            animation, firsts = self.rig.animations + play.animation, self.repertoire.first_events
            clip.duration = animation.duration
            clip.first_channel, clip.channel_count = animation.first_channel, animation.channel_count
            clip.first_event = firsts[play.animation]
            clip.event_count = firsts[play.animation + 1] - clip.first_event
        if mask is not None:
            if mask not in self.masks:
                self.masks.append(mask)
            clip.mask = self.masks.index(mask)
        clips = cython.cast(cython.pointer[Clip], realloc(deck.clips, (deck.count + 1) * cython.sizeof(Clip)))
        if clips:
            deck.clips = clips
            clip.strands = cython.cast(
                cython.pointer[Strand], calloc(clip.channel_count + 1, cython.sizeof(Strand))
            )
        if not clip.strands:
            raise MemoryError
        number: cython.int
        if mask is not None:
            for number in range(clip.channel_count):
                clip.strands[number].muted = not mask[clip.first_channel + number]
        memmove(clips + index + 1, clips + index, (deck.count - index) * cython.sizeof(Clip))
        clips[index] = clip
        deck.count += 1
        deck.changed = True


@cython.cfunc
def _new_play(
    track: cython.int,
    animation: cython.int,
    loop: cython.bint,
    speed: cython.double,
    alpha: cython.double,
    additive: cython.bint,
    mix: cython.double,
) -> Play:
    if not (track >= 0 and 0 <= speed < INFINITY and 0 <= alpha <= 1 and 0 <= mix < INFINITY):
        raise ValueError("a track, speed or mix is negative or not finite, or an alpha is outside 0 to 1")
    play = cython.declare(Play)
    memset(cython.address(play), 0, cython.sizeof(Play))
    play.track, play.animation, play.loop, play.additive = track, animation, loop and animation >= 0, additive
    play.speed, play.alpha, play.mix = speed, alpha, mix
    play.stepped = play.since = -1
    return play


@cython.cfunc
def _next_end(clip: cython.pointer[Clip]) -> cython.double:
    """The `elapsed` at which it next ends."""
    if clip.play.loop and clip.duration > 0:
        return (floor(clip.play.elapsed / clip.duration) + 1) * clip.duration
    return max(clip.play.elapsed, clip.duration)


@cython.cfunc
def _is_replaced(clip: cython.pointer[Clip], animation: cython.int) -> cython.bint:
    """Playing an animation again before it has been seen is not a fade."""
    return clip.play.animation == animation and clip.play.stepped < 0


@cython.cfunc
def _is_finished(clip: cython.pointer[Clip]) -> cython.bint:
    return not clip.play.loop and clip.play.stepped >= clip.duration


@cython.cfunc
def _role(deck: cython.pointer[Deck], index: cython.int) -> str:
    if not is_running(deck, index):
        return "waiting"
    if is_leaving(deck, index):
        return "leaving"
    return "finished" if _is_finished(deck.clips + index) else "playing"


@cython.cfunc
def _is_in_order(deck: cython.pointer[Deck], index: cython.int) -> cython.bint:
    """Whether a clip may follow the one before it, as `Deck.clips` describes."""
    clip = deck.clips + index
    if is_first(deck, index):
        return not clip.play.waiting and clip.play.track > (deck.clips[index - 1].play.track if index else -1)
    return clip.play.waiting or not deck.clips[index - 1].play.waiting
