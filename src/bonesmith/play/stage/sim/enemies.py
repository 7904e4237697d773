"""The behaviours `patrol`, `chase` and `shoot`. They run in that order, and a later one overrules."""

from typing import TYPE_CHECKING

from bonesmith.formats.stage.scene import FIRE, SOLID
from bonesmith.play.stage.sim.combat import AIM_FRAMES, fire
from bonesmith.play.stage.sim.state import Entity
from bonesmith.play.stage.sim.terrain import FLOORS, Terrain

if TYPE_CHECKING:
    from bonesmith.play.stage.sim.world import World

WARNING_FRAMES = 24  # It takes aim for this long before its first shot.


def patrol(world: "World", actor: Entity) -> None:
    """Walks to and fro, turning at a wall, an edge, fire, or `range` from home."""
    if _is_barred(world.terrain, actor) or 0 < actor.range <= (actor.x - actor.home_x) * actor.facing:
        actor.facing = -actor.facing
        if _is_barred(world.terrain, actor):
            actor.facing, actor.vx = -actor.facing, 0
            return
    actor.vx = actor.facing * actor.speed


def chase(world: "World", actor: Entity) -> None:
    """Goes for a player in sight. A walker stops at an edge; a flyer also closes the height."""
    flies = "fly" in actor.beh
    player = _seen(world, actor, actor.sight if flies else 2 * world.terrain.size)
    if flies:
        actor.vy = max(-actor.speed, min(player.y - actor.y, actor.speed)) // 2 if player else 0
    if player is None:
        if "patrol" not in actor.beh:
            actor.vx = 0
        return
    gap = player.x - actor.x
    if abs(gap) > actor.speed:
        actor.facing = 1 if gap > 0 else -1
    waits = abs(gap) <= actor.speed or _is_barred(world.terrain, actor)
    actor.vx = 0 if waits else actor.facing * actor.speed


def shoot(world: "World", actor: Entity) -> None:
    """Stands and fires at a player who is level with it and in sight."""
    if "control" in actor.beh or not actor.shot:
        return
    player, frame = _seen(world, actor, 2 * actor.hh), world.frame
    if player is not None:
        actor.facing = 1 if player.x > actor.x else -1
        if frame > actor.aim_until:
            actor.loaded_at = max(actor.loaded_at, frame + WARNING_FRAMES)
        if frame >= actor.aim_until - 1:
            actor.aim_until = frame + AIM_FRAMES
        if frame >= actor.loaded_at:
            fire(world, actor)
            actor.loaded_at += world.rand(actor.reload // 4 + 1)  # So that a squad does not fire as one.
    if frame < actor.aim_until:
        actor.vx = 0


def _seen(world: "World", actor: Entity, height: int) -> Entity | None:
    player = world.player
    if player is None or abs(player.x - actor.x) > actor.sight or abs(player.y - actor.y) > height:
        return None
    if player.state == "dead" or player.team == actor.team or world.status != "playing":
        return None
    return player if world.terrain.is_clear(actor.y - actor.hh, actor.x, player.x) else None


def _is_barred(terrain: Terrain, actor: Entity) -> bool:
    """Whether one more step would meet a wall or fire, or leave the floor."""
    size, x, reach = terrain.size, actor.x, actor.hw + actor.speed
    column = (x + reach - 1 if actor.facing > 0 else x - reach) // size
    if column == x // size:
        return False
    ahead = terrain.beside(actor, column)
    if SOLID in ahead or FIRE in ahead:
        return True
    return actor.grounded and terrain.at(column, actor.y // size) not in FLOORS and "fly" not in actor.beh
