"""The search for one layer, and whether to believe what it finds."""

import math
from typing import NamedTuple

import numpy as np

from bonesmith.judge.check.kernels._stack import Layer, Stack
from bonesmith.judge.check.report import Blank

Move = tuple[float, float, float]
"""Pixels right and down, then radians clockwise."""
NO_MOVE: Move = (0.0, 0.0, 0.0)

# Shares of a layer's pixels that a match explains. Above the first, nothing elsewhere can do better.
_EXACT = 0.97
_GOOD = 0.85
# The bar rises with the distance claimed, from the first at no move to the second at the full reach.
_BAR = (0.3, 0.7)
# A rival this close to the best, in share of the pixels, makes the match a guess.
_TIE = 0.04
# Pixels looked at for one try, while scanning and while climbing.
_SCAN_PIXELS, _CLIMB_PIXELS = 40, 250
_SCAN_STEPS = 10
_SCAN_TURNS = (0.0, -0.45, 0.45)
_SEEDS = 3
# A move shorter than this, in pixels, is checked against every shorter one; the best few are refined.
_COMBED, _COMB_TRIES = 6, 4


class Found(NamedTuple):
    move: Move
    confidence: float
    blank: Blank | None


class _Peak(NamedTuple):
    gain: float
    most: float
    move: Move

    @property
    def share(self) -> float:
        return max(0.0, self.gain) / max(self.most, 1.0)


class Search:
    """For a layer that shows `area` pixels at an RMS `radius`, drawn `fine` texels to a pixel."""

    def __init__(self, stack: Stack, layer: Layer, area: int, radius: float, fine: int) -> None:
        self._stack, self._layer = stack, layer
        self._area, self._radius = area, max(radius, 1.0)
        self._finest = 1 / fine
        self._reach = self.reach_of(radius)
        self._stride = _stride(area, _CLIMB_PIXELS)
        self._seen: list[Move] = []
        self._scanned = False

    @staticmethod
    def reach_of(radius: float) -> float:
        """About the part's own length. Further away, a match is another thing that looks like it."""
        return max(8.0, 3.5 * radius)

    def run(self, hints: list[Move]) -> Found:
        """Call with the layer lifted. A second run starts from what the first one found."""
        home = self._peak(NO_MOVE)
        if home.share >= _EXACT and home.most - home.gain < 2:
            return Found(NO_MOVE, home.share, None)
        starts = sorted(map(self._peak, dict.fromkeys(hints)), reverse=True)[:1]
        peaks = [self._climb(start, 1) for start in self._seen or [NO_MOVE]]
        peaks += [self._climb(start.move, 1) for start in starts if start.gain > 0.8 * max(peaks).gain]
        best = self._polished(max(peaks, key=self._merit))
        if best.share < _GOOD and not self._scanned:
            peaks += self._scan()
            best = max(best, self._polished(max(peaks, key=self._merit)), key=self._merit)
        if self._seen and best.share < _EXACT and 1 < (far := math.hypot(*best.move[:2])) < _COMBED:
            best = self._shortened(best, far)
        rivals = [peak for peak in peaks if self._apart(peak.move, best.move) > max(3, self._radius / 2)]
        self._seen = [best.move, *(peak.move for peak in sorted(rivals, reverse=True)[:1])]
        return self._judged(best, home, max((peak.gain for peak in rivals), default=-math.inf))

    def _judged(self, best: _Peak, home: _Peak, rival: float) -> Found:
        if not _beats(best, home):
            best, rival = home, -math.inf
        distance = math.hypot(best.move[0], best.move[1]) / self._reach
        if distance > 1 or best.share < _BAR[0] + (_BAR[1] - _BAR[0]) * distance:
            return Found(best.move, best.share, "lost")
        # A layer that slips behind others explains its last few pixels all too easily.
        if best.move != NO_MOVE and (
            best.most < max(4, home.most / 4) or best.gain - rival < _TIE * best.most
        ):
            return Found(best.move, best.share, "ambiguous")
        return Found(best.move, best.share, None)

    def _peak(self, move: Move) -> _Peak:
        gain, most = self._stack.score(self._layer, *move)
        return _Peak(gain, most, move)

    def _merit(self, peak: _Peak) -> float:
        """Of two places that fit alike, the nearer is the likelier."""
        return peak.gain - 0.1 * peak.most * self._apart(peak.move, NO_MOVE) / self._reach

    def _apart(self, a: Move, b: Move) -> float:
        return math.hypot(a[0] - b[0], a[1] - b[1], (a[2] - b[2]) * self._radius)

    def _climb(self, start: Move, step: float) -> _Peak:
        return self._peak(self._stack.climb(self._layer, start, step, 0.5, self._radius, self._stride)[1])

    def _polished(self, rough: _Peak) -> _Peak:
        """To the finest step. It keeps a turn, or a move along an axis, only if that earns its place."""
        stride = _stride(self._area, 8 * _CLIMB_PIXELS)
        step = max(0.5, self._finest)
        best = self._peak(
            self._stack.climb(self._layer, rough.move, step, self._finest, self._radius, stride)[1]
        )
        if best.move[2]:
            start = (round(best.move[0]), round(best.move[1]), 0.0)
            level = self._peak(self._stack.climb(self._layer, start, step, self._finest, 0, stride)[1])
            best = best if _beats(best, level) else level
        x, y, turn = best.move
        for plainer in ((0.0, y, turn), (x, 0.0, turn)):
            if plainer != best.move and (peak := self._peak(plainer)).gain >= best.gain:
                best = peak
        return best

    def _shortened(self, best: _Peak, far: float) -> _Peak:
        """The shortest move that fits as well. A thin or half-hidden part fits all along its length."""
        combed = sorted(self._stack.comb(self._layer, far + 0.5, 0.5, self._stride), reverse=True)[
            :_COMB_TRIES
        ]
        climbs = (
            self._stack.climb(self._layer, (x, y, 0), 0.25, self._finest, 0, self._stride)
            for _, x, y in combed
        )
        peaks = [best, *(self._peak(move) for _, move in climbs)]
        top = max(peaks)
        ties = [each for each in peaks if top.gain - each.gain <= 0.1 * (top.most - top.gain)]
        return min(ties, key=lambda each: self._apart(each.move, NO_MOVE))

    def _scan(self) -> list[_Peak]:
        """Climbs from the best few places on a coarse grid over the whole reach."""
        self._scanned = True
        step = max(1, round(self._reach / _SCAN_STEPS))
        half = math.ceil(self._reach / step)
        gains = np.zeros((len(_SCAN_TURNS), 2 * half + 1, 2 * half + 1))
        for turn, square in zip(_SCAN_TURNS, gains, strict=True):
            self._stack.scan(self._layer, turn, step, _stride(self._area, _SCAN_PIXELS), square)
        peaks = []
        for _ in range(_SEEDS):
            angle, row, column = map(int, np.unravel_index(gains.argmax(), gains.shape))
            gains[:, max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2] = -math.inf
            start = ((column - half) * step, (row - half) * step, _SCAN_TURNS[angle])
            peaks.append(self._climb(start, 2 ** math.floor(math.log2(step))))
        return peaks


def _beats(better: _Peak, plainer: _Peak) -> bool:
    """Whether it gains more than chance would, given how many pixels it still leaves unexplained."""
    return better.gain - plainer.gain > 0.75 + 0.75 * math.sqrt(max(0.0, better.most - better.gain))


def _stride(area: int, pixels: int) -> int:
    """One pixel in how many leaves about `pixels`. With a square plus one, the lattice meets every column."""
    side = math.isqrt(area // pixels)
    return side * side + 1 if area >= 2 * pixels else 1
