"""Faults that can be read off the tiles: bad ladders, low corridors, and entities in walls."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base.findings import Finding, Place, Severity
from bonesmith.formats.stage.scene import LADDER, LADDER_TOP, LEDGE, SOLID, Scene
from bonesmith.play.stage.checks.codes import SCENE_CLEARANCE, SCENE_IN_WALL, SCENE_LADDER
from bonesmith.play.stage.checks.reach import Cell, cell_of
from bonesmith.play.stage.sim.state import ONE, Entity
from bonesmith.play.stage.sim.terrain import FLOORS, Terrain
from bonesmith.play.stage.sim.world import World

_THICKEST_FLOOR = 4  # Rows. More than this over a ladder is rock, not a floor that it was meant to pass.
_FARTHEST_MOVE = 4  # Cells that a fix may move an entity by.
_MAY_BE_MOUNTED = ("turret", "hazard")


class BadLadder(Struct, frozen=True):
    """`severity` is what it is worth if it cuts no route; with None it is then no fault."""

    column: int
    row: int  # Where the fault is.
    fault: str
    fix: str
    severity: Severity | None
    repair: tuple[tuple[int, str], ...]  # Rows and their tiles.

    def finding(self, scene: Scene, cuts: str = "") -> Finding:
        message = f"the ladder at {self.column},{self.row} {self.fault}{cuts}"
        severity = "fail" if cuts else self.severity or "note"
        at = row_place(scene, self.row)
        return SCENE_LADDER.finding(severity, message, at, fix=self.fix, found=[self.column, self.row])


class Corridor(Struct, frozen=True):
    """Floor from one column to another, with too little room over it."""

    first: int
    last: int
    row: int  # Of the feet.
    rows: int  # Its height where it is lowest.


def row_place(scene: Scene, row: int) -> Place:
    return Place(scene.file, line=scene.tiles_line + min(max(row, 0), scene.height - 1))


def entity_place(scene: Scene, entity: Entity) -> Place:
    return Place(scene.file, line=scene.entities[entity.id - 1].line)


def named(entity: Entity, size: int) -> str:
    return '"{}" at {},{}'.format(entity.name[:40], *cell_of(entity, size))


def bad_ladders(terrain: Terrain) -> Iterator[BadLadder]:
    for column, tiles in enumerate(terrain.columns):
        for run in re.finditer(f"[{LADDER}{LADDER_TOP}]+", tiles):
            if ladder := _judge_ladder(terrain, column, run.start(), run.end() - 1):
                yield ladder


def _judge_ladder(terrain: Terrain, column: int, top: int, bottom: int) -> BadLadder | None:
    tiles = terrain.columns[column]
    upper = len(tiles[:top].rstrip(SOLID))  # The top row of the slab over it, if there is one.
    is_capped = upper < top
    has_floor_over = is_capped and upper > 0 and top - upper <= _THICKEST_FLOOR
    # From a floor beside its last rungs it can be left sideways, so it need not pass through.
    landings = [row for row in range(top, min(top + 3, bottom)) if _has_floor_beside(terrain, column, row)]

    def bad(row: int, fault: str, severity: Severity | None, head: int, foot: int = bottom) -> BadLadder:
        repair = {head: LADDER_TOP, **dict.fromkeys(range(head + 1, foot + 1), LADDER)}
        if foot < bottom:
            repair[bottom] = SOLID
        fix = f"write T at {column},{head}"
        fix += f" and H from {column},{head + 1} down to {column},{foot}" if foot > head else ""
        fix += f", with # at {column},{bottom}" if foot < bottom else ""
        return BadLadder(column, row, fault, fix, severity, tuple(repair.items()))

    if tiles[top] == LADDER and tiles[bottom] == LADDER_TOP:
        is_in_floor = _has_floor_beside(terrain, column, bottom) or bottom == terrain.height - 1
        head = upper if has_floor_over else top - (terrain.at(column, top - 1) == LEDGE)
        return bad(bottom, "is upside down: its T is at the bottom", "fail", head, bottom - is_in_floor)
    if has_floor_over:
        fault = f"dead-ends under the solid tile at {column},{top - 1}"
        return bad(top, fault, None if landings else "fail", upper)
    if tiles[top] == LADDER and terrain.at(column, top - 1) == LEDGE:
        return bad(top, "ends under a ledge, so it cannot be taken from above", "warn", top - 1)
    if tiles[top] == LADDER and top in landings:
        return bad(top, "has no T, so it leaves a hole in the floor that it joins", "warn", top)
    if tiles[top] == LADDER and not landings and not is_capped:
        over = next((row for row in range(top - 1, 0, -1) if tiles[row] in FLOORS), None)
        if over is not None and tiles[over - 1] != SOLID:
            return bad(top, f"stops short of the floor at row {over}", None, over)
    under = next((row for row in range(bottom + 1, terrain.height) if tiles[row] in FLOORS), 0)
    if under > bottom + 1:
        return bad(bottom, f"stops short of the floor at row {under}", None, top, under - 1)
    return None


def _has_floor_beside(terrain: Terrain, column: int, row: int) -> bool:
    sides = (column - 1, column + 1)
    return any(terrain.at(each, row) in FLOORS and terrain.at(each, row - 1) != SOLID for each in sides)


def repaired(scene: Scene, ladders: Sequence[BadLadder]) -> Scene:
    rows = [list(row) for row in scene.tiles]
    for ladder in ladders:
        for row, tile in ladder.repair:
            rows[row][ladder.column] = tile
    return replace(scene, tiles=tuple(map("".join, rows)))


def headroom(terrain: Terrain, column: int, row: int) -> int | None:
    """How many rows are clear from a cell up. None under the open sky."""
    ceiling = terrain.columns[column].rfind(SOLID, 0, max(row + 1, 0))
    return None if ceiling < 0 else row - ceiling


def low_corridors(terrain: Terrain, actor: Entity) -> Iterator[Corridor]:
    if 2 * actor.hh < terrain.size:
        return
    for row in range(terrain.height - 1):
        heights = [
            (headroom(terrain, column, row) or 0) if tile in FLOORS else 0
            for column, tile in enumerate(terrain.rows[row + 1])
        ]
        for is_low, run in groupby(enumerate(heights), lambda at: 0 < at[1] * terrain.size <= 2 * actor.hh):
            if is_low:
                columns, rows = zip(*run, strict=True)
                yield Corridor(columns[0], columns[-1], row, min(rows))


def too_low(scene: Scene, actor: Entity, gap: Corridor, severity: Severity, cuts: str = "") -> Finding:
    where = f"at {gap.first},{gap.row}"
    if gap.last > gap.first:
        where = f"from {gap.first},{gap.row} to {gap.last},{gap.row}"
    height, tall = gap.rows * scene.tile, 2 * actor.hh / ONE
    message = (
        f'the corridor {where} is {height} px high, too low for "{actor.name[:40]}", '
        f"which is {tall:g} px tall (2*hh must be less than the gap){cuts}"
    )
    highest, lowest = gap.row - int(tall // scene.tile), gap.row - gap.rows
    rows = f"rows {highest} to {lowest}" if highest < lowest else f"row {lowest}"
    line = entity_place(scene, actor).line
    fix = f"write hh={(height - 1) // 2} on line {line}, or change the # of {rows} over it to ."
    at = row_place(scene, gap.row)
    return SCENE_CLEARANCE.finding(severity, message, at, fix=fix, found=[gap.first, gap.row])


def too_narrow(scene: Scene, actor: Entity, cell: Cell, cuts: str) -> Finding:
    message = f'the gap at {cell[0]},{cell[1]} is too narrow for "{actor.name[:40]}", '
    message += f"which is {2 * actor.hw / ONE:g} px wide{cuts}"
    fix = f"write hw={(scene.tile - 1) // 2} on line {entity_place(scene, actor).line}, or widen the gap"
    return SCENE_CLEARANCE.fail(message, row_place(scene, cell[1]), fix=fix, found=list(cell))


def in_wall(world: World, entity: Entity) -> Finding | None:
    """One that tiles do not stop may overlap them, so long as its own cell is open."""
    scene, terrain, size = world.scene, world.terrain, world.terrain.size
    column, row = cell_of(entity, size)
    is_buried = terrain.at(column, row) == SOLID
    if world.plans[entity.beh].solid:
        if not terrain.in_wall(entity):
            return None
    elif not is_buried or (entity.kind == "prop" and not entity.beh):
        return None
    rows = None if is_buried else headroom(terrain, column, row)
    if rows and rows * size <= 2 * entity.hh:
        found = too_low(scene, entity, Corridor(column, column, row, rows), "fail", ", and starts in it")
        return replace(found, line=entity_place(scene, entity).line)
    message = f"{named(entity, size)} " + ("is inside a wall" if is_buried else "overlaps a wall")
    message += "" if is_buried else f": its box is {2 * entity.hw / ONE:g} by {2 * entity.hh / ONE:g} px"
    free = _free_cell(terrain, entity)
    fix = "write at={},{}".format(*free) if free else "move it to open cells, or change the # around it to ."
    if free == (column, row - 1):
        fix += ": to stand on a floor at row R, the row is R-1"
    severity: Severity = "warn" if entity.kind in _MAY_BE_MOUNTED else "fail"
    return SCENE_IN_WALL.finding(severity, message, entity_place(scene, entity), fix=fix, found=[column, row])


def _free_cell(terrain: Terrain, entity: Entity) -> Cell | None:
    """The nearest in which it fits: one with a floor if there is any, and above rather than below."""
    size, steps = terrain.size, range(-_FARTHEST_MOVE, _FARTHEST_MOVE + 1)
    column, row = cell_of(entity, size)
    free = []
    for across, down in ((across, down) for across in steps for down in steps):
        moved = replace(entity, x=(column + across) * size + size // 2, y=(row + down + 1) * size)
        if 0 <= row + down < terrain.height and not terrain.in_wall(moved):
            free.append((not terrain.stands(moved), abs(across) + abs(down), down, cell_of(moved, size)))
    return min(free)[-1] if free else None
