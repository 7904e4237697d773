"""Ladders and zip cables. An actor that grips one is moved here, still against the walls."""

from typing import TYPE_CHECKING

from bonesmith.formats.stage.keys import DOWN, UP
from bonesmith.formats.stage.scene import CABLE, LADDER, LADDER_TOP
from bonesmith.play.stage.sim.state import Entity
from bonesmith.play.stage.sim.terrain import FLOORS_OF_A_CLIMB, WALLS, Terrain

if TYPE_CHECKING:
    from bonesmith.play.stage.sim.world import World

RUNGS = (LADDER, LADDER_TOP)
LOOSE_FRAMES = 12  # Long enough to get clear of what was let go.


def let_go(world: "World", actor: Entity) -> None:
    if actor.grip:
        actor.grip, actor.line, actor.loose_until = "", 0, world.frame + LOOSE_FRAMES


def grab_ladder(world: "World", actor: Entity, keys: int) -> None:
    """Up takes a ladder that the box touches; down takes one underfoot."""
    terrain, size = world.terrain, world.terrain.size
    sides = ((actor.x - actor.hw) // size, (actor.x + actor.hw - 1) // size)
    for column in (actor.x // size, *sides):
        if keys & UP:
            found = any(tile in RUNGS for tile in terrain.beside(actor, column))
        else:
            found = terrain.at(column, actor.y // size) in RUNGS
        if found:
            actor.grip, actor.line, actor.jumping = "ladder", column, False
            world.emit("climb", actor)
            return


def climb(world: "World", actor: Entity, keys: int, way: int) -> None:
    """`way` is -1, 0 or 1, for the left and right keys."""
    terrain, size, column = world.terrain, world.terrain.size, actor.line
    top = _ladder_top(terrain, actor)
    off_centre = column * size + size // 2 - actor.x
    if top is None or abs(off_centre) >= size // 2 + actor.hw:
        actor.vy = 0
        let_go(world, actor)
        return
    pace = max(actor.speed * 2 // 3, 1)
    rise = bool(keys & UP) - bool(keys & DOWN)
    # Drawn to the middle, or its shoulders would catch on the floor that the ladder passes through.
    actor.vx = _clamped(off_centre, 2 * pace) if rise or not way else way * pace
    actor.vy = max(-rise * pace, min(top * size - actor.y, 0))
    terrain.move(actor, FLOORS_OF_A_CLIMB)
    arrived = rise > 0 and actor.y == top * size and terrain.stands(actor)
    if arrived or (actor.grounded and rise <= 0 and (way or actor.x == column * size + size // 2)):
        actor.grip, actor.line, actor.grounded, actor.vx, actor.vy = "", 0, True, 0, 0


def _ladder_top(terrain: Terrain, actor: Entity) -> int | None:
    """The highest row of the ladder that the actor is on, if it is still on one."""
    head = (actor.y - 2 * actor.hh - 1) // terrain.size
    for row in range(head, actor.y // terrain.size + 1):
        if terrain.at(actor.line, row) in RUNGS:
            while terrain.at(actor.line, row - 1) in RUNGS:
                row -= 1
            return row
    return None


def grab_cable(world: "World", actor: Entity, keys: int) -> None:
    """In the air the hands catch a cable by themselves. Up also takes one within half a tile of the head."""
    terrain, size = world.terrain, world.terrain.size
    column, hands = actor.x // size, actor.y - 2 * actor.hh
    reach = size // 2 if keys & UP else 0
    for row in range((hands - reach) // size, (hands + reach) // size + 1):
        if terrain.at(column, row) != CABLE:
            continue
        (left, left_row), (right, right_row) = (_cable_end(terrain, column, row, way) for way in (-1, 1))
        way = actor.facing if left_row == right_row else 1 if right_row > left_row else -1
        if left_row == right_row and keys & UP and column == (right if way > 0 else left):
            way = -way
        if column != (right if way > 0 else left):
            actor.grip, actor.line, actor.facing, actor.jumping = "cable", row, way, False
            world.emit("ride", actor)
            return


def ride(world: "World", actor: Entity) -> None:
    """Slides along the line through the middles of the cable's cells, until it ends or meets a wall."""
    terrain, size = world.terrain, world.terrain.size
    top_speed = max(actor.speed * 3 // 2, 1)
    pace = min(max(actor.vx * actor.facing, 0) + max(top_speed // 12, 1), top_speed, size)
    actor.vx = pace * actor.facing
    column, along = divmod(actor.x + actor.vx, size)
    row = actor.line if column == actor.x // size else _cable_next(terrain, column, actor.line)
    if row is None:
        let_go(world, actor)
        return
    along -= size // 2
    neighbour = _cable_next(terrain, column + (1 if along > 0 else -1), row)
    hands = row * size + size // 2 + (0 if neighbour is None else (neighbour - row) * abs(along))
    actor.line, actor.vy = row, _clamped(hands + 2 * actor.hh - actor.y, 2 * top_speed)
    terrain.move(actor, WALLS)
    if not actor.vx:
        let_go(world, actor)


def _cable_next(terrain: Terrain, column: int, row: int) -> int | None:
    """The row in `column` that joins a cable at `row` in the column beside it."""
    return next((each for each in (row, row + 1, row - 1) if terrain.at(column, each) == CABLE), None)


def _cable_end(terrain: Terrain, column: int, row: int, way: int) -> tuple[int, int]:
    while (following := _cable_next(terrain, column + way, row)) is not None:
        column, row = column + way, following
    return column, row


def _clamped(value: int, most: int) -> int:
    return max(-most, min(value, most))
