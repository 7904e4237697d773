# cython: infer_types=True
"""Bakes a channel's keys into straight segments, so that playing it is one lookup and one multiply.

Runtimes play a Bezier as ten chords and hold keys as float32; matching them means doing the same.
"""

import cython
from cython.cimports.bonesmith.engine.pose.kernels.maths import clamp
from cython.cimports.bonesmith.engine.pose.kernels.tables import (
    BLEND_DEFORM,
    EASE_BEZIER,
    EASE_STEPPED,
    Channel,
    Curve,
    Key,
    Segment,
    Vector,
)
from cython.cimports.libc.math import INFINITY

CHORDS = cython.declare(cython.int, 10)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _single(value: cython.double) -> cython.double:
    return cython.cast(cython.float, value)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _instant(time: cython.double) -> cython.double:
    """Finite, so that a stepped value, which may be an index, can never be NaN."""
    return _single(clamp(time, -1e38, 1e38))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bezier(
    first: cython.double,
    second: cython.double,
    third: cython.double,
    fourth: cython.double,
    along: cython.double,
) -> cython.double:
    rest = 1 - along
    return rest * rest * (rest * first + 3 * along * second) + along * along * (
        3 * rest * third + along * fourth
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _chord(
    out: cython.pointer[Segment],
    key: cython.int,
    left: Vector,
    right: Vector,
    start: cython.double,
    stop: cython.double,
) -> cython.Py_ssize_t:
    """Writes the line through two (time, value) points for the times from `start` to `stop`, if any."""
    if not start < stop:
        return 0
    out.slope = (right.y - left.y) / (right.x - left.x) if right.x > left.x else 0
    out.start, out.value, out.key = start, left.y + (start - left.x) * out.slope, key
    return 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _span(
    key: cython.pointer[Key],
    index: cython.int,
    end_value: cython.double,
    start: cython.double,
    out: cython.pointer[Segment],
) -> cython.Py_ssize_t:
    """Writes the segments from `key` to the one after it, leaving out times before `start`."""
    left = Vector(_instant(key.time), _single(key.value))
    end = Vector(_instant(key[1].time), left.y if key.ease == EASE_STEPPED else _single(end_value))
    count: cython.Py_ssize_t = 0
    chord: cython.int
    for chord in range(1, CHORDS if key.ease == EASE_BEZIER else 0):
        along = cython.cast(cython.double, chord) / CHORDS
        right = Vector(
            _instant(_bezier(key.time, key.time_1, key.time_2, key[1].time, along)),
            _single(_bezier(key.value, key.value_1, key.value_2, end_value, along)),
        )
        # Handles can send time backwards; the first chord to reach a time is the one played.
        count += _chord(out + count, index, left, right, start, min(right.x, end.x))
        start, left = max(start, right.x), right
    return count + _chord(out + count, index, left, end, start, end.x)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def most_segments(channel: cython.pointer[Channel], keys: cython.pointer[Key]) -> cython.Py_ssize_t:
    count: cython.Py_ssize_t = 1
    index: cython.int
    for index in range(channel.first_key, channel.first_key + channel.key_count):
        count += CHORDS if keys[index].ease == EASE_BEZIER else 1
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def bake(
    channel: cython.pointer[Channel],
    keys: cython.pointer[Key],
    out: cython.pointer[Segment],
    curve: cython.pointer[Curve],
) -> cython.Py_ssize_t:
    """Fills `curve`, and returns how many segments of `out` it took, with one that marks the end."""
    last: cython.int = channel.first_key + channel.key_count - 1
    start = _instant(keys[channel.first_key].time)
    count: cython.Py_ssize_t = 0
    index: cython.int
    for index in range(channel.first_key, last):
        end_value = 1.0 if channel.blend == BLEND_DEFORM else keys[index + 1].value
        count += _span(keys + index, index, end_value, start, out + count)
        start = max(start, _instant(keys[index + 1].time))
    out[count] = Segment(start, _single(keys[last].value), 0, last, 0)
    out[count + 1] = Segment(INFINITY, 0, 0, last, 0)
    _add_shortcuts(out, count + 1, curve)
    return count + 2


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _add_shortcuts(
    segments: cython.pointer[Segment], count: cython.Py_ssize_t, curve: cython.pointer[Curve]
) -> cython.void:
    curve.segments, curve.start, curve.last_share = segments, segments[0].start, count - 1
    length = segments[count - 1].start - curve.start
    curve.shares_per_second = (count - 1) / length if 0 < length < INFINITY else 0
    segment: cython.int = 0
    share: cython.Py_ssize_t
    for share in range(count):
        # The same product as the lookup's, so that rounding cannot put a shortcut past its time.
        while (
            segment + 1 < count
            and (segments[segment + 1].start - curve.start) * curve.shares_per_second < share
        ):
            segment += 1
        segments[share].shortcut = segment if curve.shares_per_second else 0
