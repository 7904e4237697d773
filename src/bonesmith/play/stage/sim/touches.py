"""What the built-in behaviours do on each frame that a living player overlaps their entity."""

from typing import TYPE_CHECKING

from bonesmith.play.stage.sim.state import FPS, Entity

if TYPE_CHECKING:
    from bonesmith.play.stage.sim.world import World

_CHEER = 45


def harm(world: "World", entity: Entity, player: Entity) -> None:
    if entity.team != player.team:
        world.hurt(player, entity.damage, 1 if player.x > entity.x else -1)


def pickup(world: "World", entity: Entity, player: Entity) -> None:
    world.score += entity.score
    player.hp = min(player.hp + entity.heal, player.max_hp)
    world.emit("pickup", entity, entity.score)
    world.remove(entity)


def rescue(world: "World", entity: Entity, player: Entity) -> None:
    world.rescued += 1
    world.score += entity.score
    entity.expires, entity.vx, entity.safe_until = world.frame + _CHEER, 0, world.frame + _CHEER
    world.set_state(entity, "rescued", _CHEER)
    world.emit("rescue", entity, entity.score)
    if world.rescued >= world.rescues and not any("goal" in each.beh for each in world.entities):
        world.finish("won")


def checkpoint(world: "World", entity: Entity, player: Entity) -> None:
    # Where the player stood rather than where the flag is: only that is known to fit it.
    if entity.state != "active" and player.grounded and not world.terrain.burns(player):
        player.home_x, player.home_y = player.x, player.y
        world.set_state(entity, "active", None)
        world.emit("checkpoint", entity)


def goal(world: "World", entity: Entity, player: Entity) -> None:
    if world.rescued >= world.rescues:
        world.score += entity.score
        world.finish("won")
    elif world.frame >= entity.loaded_at:
        entity.loaded_at = world.frame + 2 * FPS
        world.emit("locked", entity, world.rescues - world.rescued)
