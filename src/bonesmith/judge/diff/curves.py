"""The curve from one key to the next: its value along the way, and how far two of them part."""

from bisect import bisect_right

from msgspec import Struct

from bonesmith.judge.diff.differences import same
from bonesmith.judge.diff.tracks import Curve

# Runtimes play a Bezier as this many straight pieces.
_PIECES = 10
# Of a span. Dividing by a short or shallow span magnifies the rounding of its handles.
_SAME_HANDLE = 1e-4
# A span whose ends are closer than this is flat, and its handles cannot be given as fractions of it.
_FLAT = 1e-9


class Span(Struct, frozen=True, gc=False):
    """From `first` at the time `start` to `last` at `end`, which is later."""

    start: float
    end: float
    first: float
    last: float
    curve: Curve

    @property
    def rise(self) -> float:
        return self.last - self.first

    @property
    def easing(self) -> Curve:
        """The handles as fractions of the span, as a motion spec has them. A flat span keeps its offsets."""
        if isinstance(self.curve, str):
            return self.curve
        origin = self.start, self.first
        scale = self.end - self.start, self.rise if abs(self.rise) > _FLAT else 1
        return [(number - origin[at % 2]) / scale[at % 2] for at, number in enumerate(self.curve)]

    def corners(self) -> tuple[list[float], list[float]]:
        """The line that is played: fractions of the span's time, and the change from `first` at each."""
        if isinstance(self.curve, str):
            return [0, 1], [0, self.rise if self.curve == "linear" else 0]
        times = [(time - self.start) / (self.end - self.start) for time in self.curve[::2]]
        changes = [value - self.first for value in self.curve[1::2]]
        return _bezier(times[0], times[1], 1), _bezier(changes[0], changes[1], self.rise)

    def value_at(self, time: float) -> float:
        return self.first + _along(*self.corners(), (time - self.start) / (self.end - self.start))


def same_curve(a: Span, b: Span) -> bool:
    """Either way of following a moved key counts: handles that stay put, or that keep their fractions."""
    if isinstance(a.curve, str) or isinstance(b.curve, str):
        return a.curve == b.curve
    return all(map(same, a.curve, b.curve)) or _close(a.easing, b.easing)


def is_reversed(a: Span, b: Span) -> bool:
    """Whether one easing is the other played backwards, as ease-in is to ease-out."""
    easing = a.easing
    if isinstance(easing, str):
        return False
    x1, y1, x2, y2 = easing
    return _close([1 - x2, 1 - y2, 1 - x1, 1 - y1], b.easing)


def parting(a: Span, b: Span) -> float:
    """The furthest apart that the two shapes get, with A's laid between B's keys."""
    (times, changes), other = a.corners(), b.corners()
    if abs(a.rise) > _FLAT:
        changes = [change * b.rise / a.rise for change in changes]
    return max(abs(_along(times, changes, at) - _along(*other, at)) for at in {*times, *other[0]})


def _close(a: Curve, b: Curve) -> bool:
    if isinstance(a, str) or isinstance(b, str):
        return False
    return all(abs(x - y) <= _SAME_HANDLE for x, y in zip(a, b, strict=True))


def _bezier(first: float, second: float, end: float) -> list[float]:
    """One coordinate of a cubic that starts at 0."""
    steps = (piece / _PIECES for piece in range(_PIECES + 1))
    return [3 * t * (1 - t) * ((1 - t) * first + t * second) + t**3 * end for t in steps]


def _along(times: list[float], values: list[float], at: float) -> float:
    after = min(max(bisect_right(times, at), 1), len(times) - 1)
    width = times[after] - times[after - 1]
    share = min(max((at - times[after - 1]) / width, 0), 1) if width > 0 else 1
    return values[after - 1] + share * (values[after] - values[after - 1])
