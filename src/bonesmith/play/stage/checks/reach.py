"""Generous bounds on where one leap can take an actor.

They only tell the search what is not worth trying, so each may promise too much and never too little.
A set of cells is an integer for each row, with a bit for each column.
"""

from collections.abc import Iterable, Iterator
from math import inf, sqrt

from bonesmith.formats.stage.scene import CABLE, FIRE, SOLID
from bonesmith.play.stage.sim.climbing import RUNGS
from bonesmith.play.stage.sim.control import COYOTE_FRAMES
from bonesmith.play.stage.sim.state import Entity
from bonesmith.play.stage.sim.terrain import FLOORS
from bonesmith.play.stage.sim.world import World

Cell = tuple[int, int]  # Column, row.
Cells = dict[int, int]
_SKY = 64  # Rows above the tiles in which anything is looked for.


class Reach:
    """The places that can hold one actor, and which of them a leap from a cell might come to."""

    def __init__(self, world: World, actor: Entity) -> None:
        terrain = self.terrain = world.terrain
        self.size, self.gravity, self.fastest_fall = terrain.size, world.gravity, world.fastest_fall
        self.speed, self.hw = actor.speed, actor.hw
        self.take_off = sqrt(2 * world.gravity * actor.jump) + world.gravity / 2
        self.tall = 2 * actor.hh // self.size + 1  # The fewest rows that it fits in.
        self.everywhere = (1 << terrain.width) - 1
        self.solid, self.floors, self.fire = map(self._cells, (SOLID, FLOORS, FIRE))
        self.holds, self.cables = self._cells((*RUNGS, CABLE)), self._cells(CABLE)
        self._room: Cells = {}
        self._leaps: dict[tuple[Cell, int], tuple[Cells, Cells]] = {}

    def room(self, row: int) -> int:
        """The columns in which it fits with its feet in `row`."""
        if row not in self._room:
            free = self.everywhere
            for above in range(row - self.tall + 1, row + 1):
                free &= ~self.solid.get(above, 0)
            self._room[row] = free
        return self._room[row]

    def is_near_hold(self, actor: Entity) -> bool:
        """Whether up or down might take a ladder or a cable in the next few frames."""
        margin = self.hw // self.size + 1
        columns, row = self._around(actor.x // self.size, margin), actor.y // self.size
        return any(self.holds.get(each, 0) & columns for each in range(row - self.tall - 1, row + 2))

    def flight(self, vy: float, drop: float) -> float:
        """Frames until feet that move at `vy` pass, going down, a level `drop` below them; -1 if never."""
        if not self.gravity:
            return inf
        vy += self.gravity / 2  # A frame adds gravity before it moves.
        drop += self.gravity / 4  # For rounding.
        arrival = vy * vy + 2 * self.gravity * drop  # The square of its speed there.
        if arrival < 0 or (drop < 0 <= vy):
            return -1
        most = max(self.fastest_fall, vy)
        if arrival <= most * most:
            return (sqrt(arrival) - vy) / self.gravity
        return (most - vy) / self.gravity + (arrival - most * most) / (2 * self.gravity * most)

    def apex(self, y: int, vy: float) -> int:
        """The highest row that feet at `y`, moving at `vy`, come to."""
        rise = min(vy + self.gravity / 2, 0) ** 2 / (2 * self.gravity or 1)
        return (y - 1 - int(rise + self.gravity / 4)) // self.size

    def leap(self, cell: Cell, apex: int) -> tuple[Cells, Cells]:
        """The cells that its feet, and those that any of it, might enter before it is next held."""
        if (cell, apex) not in self._leaps:
            feet = self._flood(*cell, max(apex, min(cell[1], -self.tall) - _SKY))
            body = dict(feet)
            for _ in range(self.tall + 1):
                for row, columns in list(body.items()):
                    body[row - 1] = body.get(row - 1, 0) | columns & ~self.solid.get(row - 1, 0)
            self._leaps[cell, apex] = feet, body
        return self._leaps[cell, apex]

    def _flood(self, column: int, start: int, top: int) -> Cells:
        """Up and then down, spreading along each row as far as the time in the air allows."""
        feet: Cells = {}
        columns = 1 << column
        for row in range(start, top - 1, -1):
            columns = feet[row] = self._spread(columns, row, column, start)
        columns = 0
        for row in range(top, self.terrain.height):
            falling = columns & ~self.floors.get(row, 0) if row != start + 1 else columns
            columns = feet[row] = self._spread(falling | feet.get(row, 0), row, column, start)
            if not columns and row > start:
                break
        return feet

    def _spread(self, columns: int, row: int, column: int, start: int) -> int:
        frames = max(self.flight(-self.take_off, (row - start + 1) * self.size), 0) + COYOTE_FRAMES
        far = min(frames * (self.speed or 1) * 1.5 + self.hw, self.terrain.width * self.size)
        free = self.room(row) & self._around(column, int(far) // self.size + 2)
        columns &= free
        while (wider := (columns << 1 | columns >> 1 | columns) & free) != columns:
            columns = wider
        return columns

    @staticmethod
    def _around(column: int, margin: int) -> int:
        return (1 << column + margin + 1) - (1 << max(column - margin, 0))

    def _cells(self, tiles: Iterable[str]) -> Cells:
        digits = {code: "1" if chr(code) in tiles else "0" for code in range(128)}
        return {index: int(row.translate(digits)[::-1], 2) for index, row in enumerate(self.terrain.rows)}


def columns_of(columns: int) -> Iterator[int]:
    while columns:
        yield (columns & -columns).bit_length() - 1
        columns &= columns - 1


def cell_of(entity: Entity, size: int) -> Cell:
    """The cell that `at=` would name."""
    return entity.x // size, (entity.y - 1) // size
