"""Differences between two animations: timelines, keys, their times and values, and the curves between."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from bonesmith.base.text import counted
from bonesmith.judge.diff.curves import Span, is_reversed, parting, same_curve
from bonesmith.judge.diff.differences import Difference, Site, Table, is_number, rounding, same
from bonesmith.judge.diff.fields import unit_of
from bonesmith.judge.diff.structure import Outline
from bonesmith.judge.diff.tracks import Curve, Point, Subject, Track, tracks

Pair = tuple[Point | None, Point | None]

# Seconds. Keys this close are one key: older editors write times to four decimals.
SAME_MOMENT = 1e-4
_EASING_DECIMALS = 4


def key_differences(a: Outline, b: Outline, animation: str, other: str) -> Iterator[Difference]:
    """Between `animation` of A and `other` of B."""
    if a.document.animations[animation] == b.document.animations[other]:
        return
    first, second = tracks(a, animation, b), tracks(b, other, a)
    retimed = set()
    for subject in first | second:
        if subject not in first or subject not in second:
            yield _lone_track(subject, animation, first.get(subject), second.get(subject))
            continue
        for found in _Comparison(subject, animation, first[subject], second[subject]).differences():
            # A key that holds several channels has one time.
            if found.kind != "time" or (found.pointer_a, found.pointer_b) not in retimed:
                yield found
            if found.kind == "time":
                retimed.add((found.pointer_a, found.pointer_b))


def _lone_track(subject: Subject, animation: str, a: Track | None, b: Track | None) -> Difference:
    """Its size is the furthest that a key takes the bone from its setup pose."""
    track = a or b
    assert track is not None
    site = Site(subject.type, subject.name, a.place if a else None, b.place if b else None, animation)
    size = None if track.rest is None else max(abs(point.value - track.rest) for point in track.points)
    keys = counted(len(track.points), "key")
    unit = unit_of(subject.type, subject.field)
    return site.difference("timeline", subject.field, a and keys, b and keys, size, unit)


class _Comparison:
    """Two tracks of one property."""

    def __init__(self, subject: Subject, animation: str, a: Track, b: Track) -> None:
        self._subject, self._animation, self._a, self._b = subject, animation, a, b
        self._unit = unit_of(subject.type, subject.field)

    def differences(self) -> Iterator[Difference]:
        if self._a.points == self._b.points:
            return
        pairs = _aligned(self._a.points, self._b.points)
        field = self._subject.field
        for a, b in pairs:
            site = self._site(a, b)
            if a is None or b is None:
                yield self._lone_key(site, a, b)
                continue
            if not same(a.time, b.time):
                yield site.difference("time", field, a.time, b.time, abs(a.time - b.time), "seconds")
            for found in site.compare(field, a.value, b.value, self._unit):
                # A place in the draw order, or a payload, is not a quantity to rank by.
                is_quantity = is_number(a.value) or field == "deform"
                yield found if is_quantity else replace(found, size=None, unit=None)
        for (a, b), (next_a, next_b) in pairwise(pairs):
            if a and b and next_a and next_b and a.time < next_a.time and b.time < next_b.time:
                yield from self._curves(self._site(a, b), _span(a, next_a), _span(b, next_b))

    def _site(self, a: Point | None, b: Point | None) -> Site:
        point = a or b
        assert point is not None
        places = self._a.place / a.index if a else None, self._b.place / b.index if b else None
        return Site(self._subject.type, self._subject.name, *places, self._animation, point.index, point.time)

    def _lone_key(self, site: Site, a: Point | None, b: Point | None) -> Difference:
        """Its size is how far it lies from the curve of the rig that lacks it."""
        point = a or b
        assert point is not None
        size = note = None
        if is_number(point.value):
            passing = _value_at(self._b if a else self._a, point.time)
            if passing is not None:
                size, note = abs(point.value - passing), f"{'B' if a else 'A'} is at {passing:.6g} then"
        value = "a key" if isinstance(point.value, Table) else point.value
        first, second = (value, None) if a else (None, value)
        return site.difference("key", self._subject.field, first, second, size, self._unit, note)

    def _curves(self, site: Site, a: Span, b: Span) -> Iterator[Difference]:
        if same_curve(a, b) or (size := parting(a, b)) <= rounding(max(abs(b.first), abs(b.last))):
            return
        note = "the easing is reversed" if is_reversed(a, b) else None
        field = self._subject.field
        unit = "factor" if field == "deform" else self._unit
        yield site.difference("curve", field, _short(a.easing), _short(b.easing), size, unit, note)


def _aligned(a: list[Point], b: list[Point]) -> list[Pair]:
    """Keys paired by time. Between two such pairs, equal numbers of keys are taken to have been retimed."""
    if len(a) == len(b):
        return list(zip(a, b, strict=True))
    pairs: list[Pair] = []
    i = j = done_a = done_b = 0
    while i < len(a) and j < len(b):
        if abs(a[i].time - b[j].time) <= SAME_MOMENT:
            pairs += [*_between(a[done_a:i], b[done_b:j]), (a[i], b[j])]
            done_a, done_b = i, j = i + 1, j + 1
        elif a[i].time < b[j].time:
            i += 1
        else:
            j += 1
    return pairs + _between(a[done_a:], b[done_b:])


def _between(a: list[Point], b: list[Point]) -> list[Pair]:
    if len(a) == len(b):
        return list(zip(a, b, strict=True))
    return [*((point, None) for point in a), *((None, point) for point in b)]


def _span(point: Point, following: Point) -> Span:
    # The curve of a deform runs from 0 to 1 between the two keys' offsets.
    ends: tuple[Any, Any] = (point.value, following.value) if is_number(point.value) else (0, 1)
    return Span(point.time, following.time, *ends, point.curve)


def _value_at(track: Track, time: float) -> float | None:
    points = track.points
    after = bisect_right(points, time, key=lambda point: point.time)
    if after == 0:
        return track.rest
    if after == len(points):
        return float(points[-1].value)
    return _span(points[after - 1], points[after]).value_at(time)


def _short(easing: Curve) -> Curve:
    return easing if isinstance(easing, str) else [round(each, _EASING_DECIMALS) + 0.0 for each in easing]
