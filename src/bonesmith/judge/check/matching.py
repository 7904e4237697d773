"""Finding each of the candidate's slots in a reference frame.

The candidate is taken apart into layers, which are slid and turned, front to back, until they add up to
the reference. A slot is thus judged only where it shows, behind the slots in front as they were found.
Everything is in pixels, y down.
"""

import math
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures.pixels import Colour, word, words
from bonesmith.formats.viewport import Viewport
from bonesmith.judge.check.kernels._stack import Layer, Stack
from bonesmith.judge.check.layers import Cutter, Still
from bonesmith.judge.check.pixels import Island, islands
from bonesmith.judge.check.report import Blank, How
from bonesmith.judge.check.search import NO_MOVE, Found, Move, Search

FEWEST_PIXELS = 12
"""A slot that shows fewer has no position to speak of."""
# Two renderers give a pixel on a triangle's edge to different sides now and then.
_STRAY_SHARE = 0.002
_SAME_AREA = 0.15
# Texels in a finely drawn layer, at most.
_FINE_TEXELS = 1 << 20
_WHITE = 0xFFFFFF


class Match(Struct):
    """A slot that shows `area` pixels about `x`, `y`, at an RMS distance of `radius`.

    The pictures disagree on `wrong` of them. It is in the reference after `move`, unless `blank`.
    """

    slot: int
    area: int
    x: float
    y: float
    radius: float
    wrong: int
    move: Move = NO_MOVE
    confidence: float = 1.0
    how: How = "template"
    blank: Blank | None = None

    @property
    def drift(self) -> float:
        return math.hypot(self.move[0], self.move[1])

    @property
    def displacement(self) -> float:
        """How far its pixels move, RMS. Unlike `drift`, this counts a turn on the spot."""
        return math.hypot(self.drift, self.move[2] * self.radius)


class Matched(NamedTuple):
    """The slots, back to front, and the reference's islands that none of them touches."""

    matches: list[Match]
    unreached: list[Island]


class Frame:
    """One candidate frame in layers, beside its reference."""

    def __init__(
        self, still: Still, viewport: Viewport, reference: Pixels, candidate: Pixels, background: Colour
    ) -> None:
        self._pictures = reference, candidate
        self._background = background
        self._cutter = Cutter(still, viewport)
        blends = still.scene.batches["blend"].tolist()
        self._layers = [
            Layer(texels, box[0], box[1], blend)
            for texels, box, blend in zip(
                self._cutter.all(), self._cutter.boxes.tolist(), blends, strict=True
            )
        ]
        self._room = np.empty((3, *reference.shape[:2]), np.uint32)
        self._stack = Stack(words(reference), words(candidate), *self._room)
        self._doubted: set[int] = set()
        self._alone: list[Match] = []
        self.matches = self._survey(still.slots)

    def match(self) -> Matched:
        if self._doubted:
            self._by_template()
        theirs = islands(*self._pictures, self._background)
        if self._alone:
            ours = islands(self._pictures[1], self._pictures[0], self._background)
            for match in self._alone:
                _by_component(match, ours, theirs)
        return Matched(self.matches, [island for island in theirs if not island.reached])

    def _restack(self) -> range:
        """Lays every layer where it now stands. Returns their indices from front to back."""
        for picture, value in zip(self._room, (word(self._background), 0, _WHITE), strict=True):
            picture.fill(value)
        for layer in self._layers:
            self._stack.lay(layer)
        return range(len(self._layers) - 1, -1, -1)

    def _survey(self, slots: list[int]) -> list[Match]:
        """Where each slot shows. One with nothing amiss around it is in place, and needs no search."""
        matches = []
        for at in self._restack():
            layer = self._layers[at]
            self._stack.lift(layer)
            area, x, y, radius, wrong, nearby, shared = self._stack.survey(layer, word(self._background))
            self._stack.cover(layer)
            layer.x, layer.y = x, y
            matches.append(match := Match(slots[at], area, x, y, radius, wrong))
            if area < FEWEST_PIXELS:
                match.blank = "hidden"
                continue
            if nearby > 1 + _STRAY_SHARE * area:
                self._doubted.add(at)
            if not shared:
                self._alone.append(match)
        return matches[::-1]

    def _by_template(self) -> None:
        """Two sweeps: in the first, the layers behind the one in hand are not yet in their places."""
        searches = {at: self._search(at) for at in self._doubted}
        found: dict[int, Found] = {}
        for _ in range(2):
            for at in self._restack():
                layer = self._layers[at]
                self._stack.lift(layer)
                if at in searches:
                    found[at] = searches[at].run(self._hints(at, found))
                    layer.place(*(NO_MOVE if found[at].blank else found[at].move))
                self._stack.cover(layer)
            if all(each.move == NO_MOVE for each in found.values()):
                break
        for at, each in found.items():
            match = self.matches[at]
            match.move, match.confidence, match.blank = each

    def _search(self, at: int) -> Search:
        width, height = self._cutter.boxes[at, 2:].tolist()
        layer, match = self._layers[at], self.matches[at]
        fine = next((each for each in (4, 2) if width * height * each**2 <= _FINE_TEXELS), 1)
        if fine > 1:
            layer.redraw(self._cutter.finely(at, fine), fine)
        return Search(self._stack, layer, match.area, match.radius, fine)

    def _hints(self, at: int, found: dict[int, Found]) -> list[Move]:
        """How the slot would move if it were fixed to each of the nearest that have moved."""
        here = self.matches[at]
        moved = [
            (self.matches[other], each.move)
            for other, each in found.items()
            if other != at and not each.blank and each.move != NO_MOVE
        ]
        moved.sort(key=lambda pair: math.hypot(pair[0].x - here.x, pair[0].y - here.y))
        hints = []
        for other, (dx, dy, turn) in moved[:4]:
            arm = complex(here.x - other.x, here.y - other.y)
            swing = arm * complex(math.cos(turn), math.sin(turn)) - arm
            hints += [(dx + swing.real, dy + swing.imag, turn), (dx, dy, 0.0)]
        return hints


def _by_component(match: Match, ours: list[Island], theirs: list[Island]) -> None:
    """For a slot that is an island: the centroid of the reference's one island of that size within reach.

    This needs neither the same art nor the same angle. A template that clearly says otherwise stands,
    since the island may hold a second part.
    """

    def near(pool: list[Island], area: int, reach: float) -> list[Island]:
        return [
            each
            for each in pool
            if abs(each.area - area) <= _SAME_AREA * area + 2
            and math.hypot(each.x - match.x, each.y - match.y) <= reach
        ]

    if len(own := near(ours, match.area, 1 + 0.1 * match.radius)) != 1:
        return
    if len(rivals := near(theirs, own[0].area, Search.reach_of(match.radius))) != 1:
        return
    dx, dy = rivals[0].x - own[0].x, rivals[0].y - own[0].y
    if match.blank:
        match.move, match.how, match.blank = (dx, dy, 0.0), "component", None
    elif math.hypot(dx - match.move[0], dy - match.move[1]) <= 0.3 or match.confidence < 0.8:
        match.move, match.how = (dx, dy, match.move[2]), "component"
