"""The tiles, and moving a box through them.

A box covers x-hw up to but not including x+hw, and from one unit above y-2*hh down to just above y. That
extra unit is why an actor exactly as tall as a gap does not fit it.
"""

from collections.abc import Mapping

from bonesmith.formats.stage.scene import AIR, FIRE, LEDGE, SOLID, Scene
from bonesmith.play.stage.sim.state import ONE, Entity

# What stops a fall.
FLOORS = frozenset("#=T")
FLOORS_OF_A_CLIMB = frozenset((SOLID, LEDGE))
WALLS = frozenset(SOLID)


class Terrain:
    """Beside the tiles is wall; above and below them is air."""

    __slots__ = ("columns", "fiery", "height", "rows", "size", "width")

    def __init__(self, scene: Scene, edits: Mapping[str, str] | None = None) -> None:
        self.size = scene.tile * ONE
        self.width, self.height = scene.width, scene.height
        self.rows = list(scene.tiles)
        # Both ways round, so that testing an edge of a box is one search of a slice.
        self.columns = ["".join(column) for column in zip(*self.rows, strict=True)]
        self.fiery = {index for index, column in enumerate(self.columns) if FIRE in column}
        for cell, tile in (edits or {}).items():
            column, row = map(int, cell.split(","))
            self.put(column, row, tile)

    def at(self, column: int, row: int) -> str:
        if not 0 <= column < self.width:
            return SOLID
        return self.rows[row][column] if 0 <= row < self.height else AIR

    def put(self, column: int, row: int, tile: str) -> None:
        self.rows[row] = self.rows[row][:column] + tile + self.rows[row][column + 1 :]
        self.columns[column] = self.columns[column][:row] + tile + self.columns[column][row + 1 :]
        if tile == FIRE:
            self.fiery.add(column)

    def beside(self, entity: Entity, column: int) -> str:
        """The tiles of a column over the entity's height."""
        if not 0 <= column < self.width:
            return SOLID
        top, end = (entity.y - 2 * entity.hh - 1) // self.size, (entity.y - 1) // self.size + 1
        return self.columns[column][top if top > 0 else 0 : end] if end > 0 else ""

    def across(self, entity: Entity, row: int) -> str:
        """The tiles of a row over the entity's width."""
        if not 0 <= row < self.height:
            return ""
        left, end = (entity.x - entity.hw) // self.size, (entity.x + entity.hw - 1) // self.size + 1
        return self.rows[row][left if left > 0 else 0 : end]

    def in_wall(self, entity: Entity) -> bool:
        left, right = (entity.x - entity.hw) // self.size, (entity.x + entity.hw - 1) // self.size
        return any(SOLID in self.beside(entity, column) for column in range(left, right + 1))

    def stands(self, entity: Entity) -> bool:
        row, above = divmod(entity.y, self.size)
        return not above and not FLOORS.isdisjoint(self.across(entity, row))

    def burns(self, entity: Entity) -> bool:
        """Whether the line down its middle is in fire, so that a toe over the edge is forgiven."""
        return FIRE in self.beside(entity, entity.x // self.size)

    def is_clear(self, y: int, x: int, other_x: int) -> bool:
        """Whether no wall stands between two points at one height."""
        row, left, right = y // self.size, min(x, other_x) // self.size, max(x, other_x) // self.size
        return not 0 <= row < self.height or SOLID not in self.rows[row][max(left, 0) : right + 1]

    def move(self, entity: Entity, floors: frozenset[str] = FLOORS) -> bool:
        """Moves by one frame's speed, sideways first. Returns whether a wall or a ceiling stopped it.

        Each column and row that an edge enters is tested, so no speed passes through a tile. Only those
        are: a ledge holds what comes from above, and a box that starts in a wall can leave it.
        """
        size, vx, vy, stopped = self.size, entity.vx, entity.vy, False
        if vx:
            edge = entity.x + entity.hw - 1 if vx > 0 else entity.x - entity.hw
            entity.x += vx
            if edge // size != (edge + vx) // size:
                stopped = self._meet_wall(entity, edge // size, (edge + vx) // size)
        if vy > 0:
            y = entity.y
            row = (y - 1) // size + 1
            while row * size < y + vy and row < self.height:
                if not floors.isdisjoint(self.across(entity, row)):
                    entity.y, entity.vy, entity.grounded = row * size, 0, True
                    return stopped
                row += 1
            entity.y, entity.grounded = y + vy, False
        elif vy:
            top = entity.y - 2 * entity.hh - 1
            entity.y, entity.grounded = entity.y + vy, False
            for row in range(top // size - 1, max((top + vy) // size, 0) - 1, -1):
                if SOLID in self.across(entity, row):
                    entity.y, entity.vy = (row + 1) * size + 2 * entity.hh + 1, 0
                    return True
        elif vx:
            entity.grounded = self.stands(entity)
        return stopped

    def stroll(self, entity: Entity) -> bool:
        """The usual frame of one that stands on a floor, without gravity's round trip through `move`.

        Does nothing, and returns false, if its edge would enter a column or its middle leave the floor.
        """
        size, x, vx = self.size, entity.x, entity.vx
        edge = x + entity.hw - 1 if vx > 0 else x - entity.hw
        row, column = entity.y // size, (x + vx) // size
        if row * size != entity.y or not 0 <= edge % size + vx < size:
            return False
        if not (0 <= row < self.height and 0 <= column < self.width and self.rows[row][column] in FLOORS):
            return False
        entity.x = x + vx
        return True

    def _meet_wall(self, entity: Entity, start: int, end: int) -> bool:
        way = 1 if end > start else -1
        for column in range(start + way, end + way, way):
            if SOLID in self.beside(entity, column):
                entity.x = (column + (way < 0)) * self.size - way * entity.hw
                entity.vx = 0
                return True
        return False
