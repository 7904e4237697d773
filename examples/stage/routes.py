"""The ways across a stage's tiles. A cell is (column, row), and an actor in it stands on the row below."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from bonesmith.stage import View

Cell = tuple[int, int]
FLOORS, RUNGS = "#=T", "HT"
# The columns that a default jump crosses from a standstill, by the rows that it descends.
REACH = {-2: 2, -1: 3, 0: 3, 1: 3, 2: 3, 3: 3}
BURN = 50  # A step into fire costs as much as this many others.


class Move(NamedTuple):
    how: str  # "walk", "jump", "climb" or "ride"
    start: Cell
    end: Cell
    cost: int


class Routes:
    def __init__(self, view: View) -> None:
        self._tile, self._height = view.tile, view.scene.height
        cells = ((column, row) for row in range(self._height) for column in range(view.scene.width))
        self.footholds = {cell for cell in cells if self._holds(*cell)}
        self._into: dict[Cell, list[Move]] = defaultdict(list)
        for cell in sorted(self.footholds):
            for move in self._moves(*cell):
                self._into[move.end].append(move)
        self._plans: dict[Cell, dict[Cell, Move]] = {}

    def towards(self, goal: Cell) -> dict[Cell, Move]:
        """The best move from every cell that has a way to `goal`, so that a fall needs no new search."""
        if goal not in self._plans:
            plan = self._plans[goal] = {}
            queue = [(0, Move("walk", goal, goal, 0))]
            while queue:
                cost, move = heapq.heappop(queue)
                if move.start not in plan:
                    plan[move.start] = move
                    burn = BURN * (self._tile(*move.start) == "^")
                    for before in self._into[move.start]:
                        heapq.heappush(queue, (cost + burn + before.cost, before))
        return self._plans[goal]

    def _holds(self, column: int, row: int) -> bool:
        return self._tile(column, row + 1) in FLOORS and self._is_free(column, row - 1, row)

    def _is_free(self, column: int, top: int, bottom: int, of: str = "#") -> bool:
        return all(self._tile(column, row) not in of for row in range(top, bottom + 1))

    def _moves(self, column: int, row: int) -> Iterator[Move]:
        start = column, row
        for end in ((column - 1, row), (column + 1, row)):
            yield Move("walk", start, end, 1)
        for drop, reach in REACH.items():
            for across in range(-reach, reach + 1):
                end = column + across, row + drop
                if end in self.footholds and self._can_jump(start, end):
                    yield Move("jump", start, end, 4 + abs(across) // 3)
        for way in (-1, 1):
            last = row
            while self._tile(column, last + (way > 0)) in RUNGS:
                last += way
                if (column, last) in self.footholds:
                    yield Move("climb", start, (column, last), 2 * abs(last - row))
        for above in (row - 2, row - 3):
            if self._tile(column, above) == "-":
                end = self._landing(column, above)
                yield Move("ride", start, end, 2 + abs(end[0] - column))

    def _can_jump(self, start: Cell, end: Cell) -> bool:
        (left, _), (right, _) = sorted((start, end))
        higher = min(start[1], end[1])
        # A long jump needs its full height; a hop to the next column can afford to hit the ceiling.
        top = start[1] - 3 if right - left > 1 else higher - 1
        return (
            all(self._is_free(column, top, higher) for column in range(left, right + 1))
            and self._is_free(start[0], higher, start[1])
            and self._is_free(end[0], start[1] - 1, end[1], FLOORS)  # Or it would land too soon.
        )

    def _landing(self, column: int, row: int) -> Cell:
        """Under the lower end of the cable that passes through this cell."""
        column, row = max((self._cable_end(column, row, way) for way in (-1, 1)), key=lambda end: end[1])
        while row < self._height and (column, row) not in self.footholds:
            row += 1
        return column, row

    def _cable_end(self, column: int, row: int, way: int) -> Cell:
        while joined := [each for each in (row, row + 1, row - 1) if self._tile(column + way, each) == "-"]:
            column, row = column + way, joined[0]
        return column, row
