"""Packing rectangles onto as little of as few pages as a bounded search can find.

The search counts trials rather than seconds, so the same sizes always give the same pages.
"""

import math
from array import array
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from bonesmith.geometry.kernels._maxrects import place

Size = tuple[int, int]

_UPRIGHT, _TURNED, _EITHER = 1, 2, 3
# Largest first, by each measure.
_ORDERS: tuple[Callable[[Size], tuple[int, ...]], ...] = (
    lambda size: (max(size), min(size)),
    lambda size: (size[0] * size[1],),
    lambda size: (min(size), max(size)),
    lambda size: (size[1], size[0]),
    lambda size: (size[0] + size[1],),
)
# A trial costs about the square of the count of rectangles. This is a few tenths of a second.
_WORK = 12_000_000
_FEWEST_TRIALS, _MOST_TRIALS = 6, 4000
_CLIMBS = 4
# The page widths to try, as multiples of a square page's.
_NARROWEST, _WIDEST = 0.7, 3.0


class Rules(NamedTuple):
    """In pixels: a page's longest `side`, the `padding` between rectangles and the `margin` around all."""

    side: int
    padding: int = 0
    margin: int = 0
    may_turn: bool = True
    power_of_two: bool = False


class Spot(NamedTuple):
    """Where the rectangle with this index has its top left, y down."""

    item: int
    x: int
    y: int
    is_turned: bool


class Sheet(NamedTuple):
    width: int
    height: int
    spots: list[Spot]


class _Trial(NamedTuple):
    order: "array[int]"
    poses: "array[int]"
    width: int
    snug: bool


_Cost = tuple[int, int, int]


def pack_pages(sizes: Sequence[Size], rules: Rules) -> list[Sheet]:
    """Sizes are positive. One that is too large for a page gets a larger page to itself, after the rest."""
    if rules.power_of_two:
        rules = rules._replace(side=1 << rules.side.bit_length() - 1)
    room = rules.side - 2 * rules.margin
    waiting = [index for index, size in enumerate(sizes) if max(size) <= room]
    pages = math.ceil(sum(sizes[index][0] * sizes[index][1] for index in waiting) / rules.side**2)
    sheets: list[Sheet] = []
    while waiting:
        sheet = _Search([sizes[index] for index in waiting], rules).run(max(pages, len(sheets)))
        sheets.append(sheet._replace(spots=[spot._replace(item=waiting[spot.item]) for spot in sheet.spots]))
        placed = {spot.item for spot in sheets[-1].spots}
        waiting = [index for index in waiting if index not in placed]
    for index, (width, height) in enumerate(sizes):
        if max(width, height) > room:
            sides = (_page_side(side + 2 * rules.margin, rules) for side in (width, height))
            sheets.append(Sheet(next(sides), next(sides), [Spot(index, rules.margin, rules.margin, False)]))
    return sheets


def _page_side(used: int, rules: Rules) -> int:
    return 1 << (used - 1).bit_length() if rules.power_of_two else used


class _Search:
    """For one page: a sweep over orders and widths, then small random changes to the best of those.

    Each rectangle, and the page too, is larger by the padding, which leaves it only between them.
    """

    def __init__(self, sizes: list[Size], rules: Rules) -> None:
        self._rules = rules
        self._sizes = [(width + rules.padding, height + rules.padding) for width, height in sizes]
        self._flat = array("i", [side for size in self._sizes for side in size])
        self._spots = array("i", [0]) * (3 * len(sizes))
        self._frame = 2 * rules.margin - rules.padding
        self._room = rules.side - self._frame
        self._narrowest = max(min(size) if rules.may_turn else size[0] for size in self._sizes)
        # Of its methods, only `random` promises the same numbers in every version of Python.
        self._random = Random(0).random

    def run(self, pages: int) -> Sheet:
        """`pages` is how many share the work."""
        count = len(self._sizes)
        trials = max(_FEWEST_TRIALS, min(_WORK // count**2, _MOST_TRIALS, 30 * count**2) // pages)
        swept = sorted(((self._cost(each), each) for each in self._sweep(trials)), key=lambda pair: pair[0])
        steps = max(0, trials - len(swept))
        climbs = [self._climb(*start, steps // (2 * _CLIMBS)) for start in swept[:_CLIMBS]]
        _, best = self._climb(*min(climbs, key=lambda pair: pair[0]), steps // 2)
        _, width, height = self._place(best)
        margin, spots = self._rules.margin, self._spots
        placed = [
            Spot(item, x + margin, y + margin, pose == _TURNED)
            for item, (x, y, pose) in enumerate(zip(spots[::3], spots[1::3], spots[2::3], strict=True))
            if pose
        ]
        return Sheet(_page_side(width, self._rules), _page_side(height, self._rules), placed)

    def _sweep(self, trials: int) -> Iterator[_Trial]:
        sizes = self._sizes
        poses = array("i", [_EITHER if self._rules.may_turn else _UPRIGHT]) * len(sizes)
        measures = _ORDERS[: max(2, trials // 8)]
        widths = self._widths(max(2, min(48, trials // (3 * len(measures)))))
        for measure in measures:
            keys = list(map(measure, sizes))
            order = array("i", sorted(range(len(sizes)), key=keys.__getitem__, reverse=True))
            yield from (_Trial(order, poses, width, False) for width in widths)
            yield _Trial(order, poses, self._room, True)

    def _widths(self, count: int) -> list[int]:
        square = math.isqrt(sum(width * height for width, height in self._sizes))
        if self._rules.power_of_two:
            widths = [(1 << square.bit_length() + 2 >> shift) - self._frame for shift in range(5)]
        else:
            low = max(_NARROWEST * square, square**2 / self._room, self._narrowest)
            high = max(low, min(_WIDEST * square, self._room))
            widths = [int(low + (high - low) * step / (count - 1)) for step in range(count)]
        return sorted({self._clamped(width) for width in widths})

    def _clamped(self, width: int) -> int:
        return min(max(width, self._narrowest), self._room)

    def _climb(self, cost: _Cost, trial: _Trial, steps: int) -> tuple[_Cost, _Trial]:
        for _ in range(steps):
            changed = self._changed(trial)
            # An equal is taken too, which lets the search cross a plateau.
            if (new := self._cost(changed)) <= cost:
                cost, trial = new, changed
        return cost, trial

    def _changed(self, trial: _Trial) -> _Trial:
        order, poses, width, snug = trial
        while True:
            # Early rectangles are large, and matter most.
            choice, first = self._random(), int(self._random() ** 2 * len(order))
            if choice < 0.5:
                order = order[:]
                order.insert(int(self._random() * len(order)), order.pop(first))
            elif choice < 0.75 and self._rules.may_turn:
                poses = poses[:]
                poses[order[first]] = 1 + int(self._random() * 3)
            elif not self._rules.power_of_two:
                spread = 2 * self._random() - 1
                width = self._clamped(int(width * (1 + 0.4 * spread * spread * spread)))
            if self._random() < 0.6:
                return _Trial(order, poses, width, snug)

    def _place(self, trial: _Trial) -> tuple[int, int, int]:
        """The area left over, and the size of the page that holds the rest."""
        order, poses, width, snug = trial
        lost, right, bottom = place(self._flat, order, poses, width, self._room, snug, self._spots)
        return lost, right + self._frame, bottom + self._frame

    def _cost(self, trial: _Trial) -> _Cost:
        lost, width, height = self._place(trial)
        across, down = _page_side(width, self._rules), _page_side(height, self._rules)
        # A long, thin page has to be a percent or so smaller to beat a square one.
        length = math.isqrt(across * down) * (across + down) // 100
        return lost, across * down + length, (across + width) * height
