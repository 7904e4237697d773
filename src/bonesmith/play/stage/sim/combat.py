"""Health, shots, and death."""

from typing import TYPE_CHECKING

from bonesmith.play.stage.sim.climbing import let_go
from bonesmith.play.stage.sim.grid import Grid
from bonesmith.play.stage.sim.state import Entity
from bonesmith.play.stage.sim.terrain import WALLS

if TYPE_CHECKING:
    from bonesmith.play.stage.sim.world import World

AIM_FRAMES = 16  # An actor keeps its `shoot` state this long.
PLAYER_STUN, PLAYER_SAFE, RESPAWN = 16, 90, 60
STUN, CORPSE = 8, 36


def hurt(world: "World", victim: Entity, damage: int, way: int) -> bool:
    frame, is_player = world.frame, "control" in victim.beh
    if damage <= 0 or victim.hp <= 0 or frame < victim.safe_until or victim.gone:
        return False
    if is_player and world.status != "playing":
        return False
    victim.hp = max(victim.hp - damage, 0)
    world.emit("hurt", victim, damage)
    let_go(world, victim)
    victim.jumping, tile = False, world.terrain.size
    if is_player:
        victim.vx, victim.vy = way * tile // 10, -5 * world.gravity * 2
        victim.safe_until = frame + PLAYER_SAFE
    elif victim.speed:
        victim.vx = way * tile // 24
    if victim.hp:
        world.set_state(victim, "hurt", PLAYER_STUN if is_player else STUN)
    else:
        kill(world, victim)
    return True


def kill(world: "World", victim: Entity) -> None:
    if victim.state == "dead" or victim.gone:
        return
    let_go(world, victim)
    victim.hp = 0
    world.set_state(victim, "dead", RESPAWN)
    world.emit("die", victim, victim.score)
    if "control" in victim.beh:
        world.lives -= world.status == "playing"
        if world.lives <= 0:
            world.finish("lost")
        return
    world.score += victim.score
    victim.expires = world.frame + CORPSE
    if victim.drop:
        world.spawn(victim.drop, victim.x, victim.y)


def respawn(world: "World", player: Entity) -> None:
    player.x, player.y, player.vx, player.vy = player.home_x, player.home_y, 0, 0
    player.hp, player.safe_until = player.max_hp, world.frame + PLAYER_SAFE
    player.grounded = world.terrain.stands(player)
    world.set_state(player, "idle")
    world.emit("respawn", player, world.lives)


def fire(world: "World", shooter: Entity) -> None:
    # From the shooter's middle, which is never in a wall, as a muzzle may be.
    shot = world.spawn(shooter.shot, shooter.x, shooter.y - shooter.hh, facing=shooter.facing)
    shot.y = min(shot.y + shot.hh, shooter.y)
    shot.team, shot.vx = shooter.team, shooter.facing * shot.speed
    if shooter.shot == "bullet" and not shot.prefab and "control" not in shooter.beh:
        shot.vx = shooter.facing * (shot.speed // 2)  # Slow enough to jump over.
    shooter.loaded_at = world.frame + shooter.reload
    world.emit("shoot", shooter, shooter.facing)


def fly_shots(world: "World", shots: list[Entity]) -> None:
    """Moves each projectile, and hurts the first entity of another team along its way."""
    terrain = world.terrain
    targets: dict[str, Grid] = {}
    for shot in shots:
        x, y, way = shot.x, shot.y, (shot.vx > 0) - (shot.vx < 0)
        stopped = terrain.move(shot, WALLS) or (shot.grounded and shot.y != y)
        if (team := shot.team) not in targets:
            others = [each for each in world.entities if each.hp and each.team != team]
            targets[team] = Grid(others, 4 * terrain.size)
        left, right = (x, shot.x) if way > 0 else (shot.x, x)
        top, bottom = (y, shot.y) if y < shot.y else (shot.y, y)
        met = targets[team].within(left - shot.hw, top - 2 * shot.hh, right + shot.hw, bottom)
        if met and (ahead := [(abs(each.x - x), each.id, each) for each in met if each.hp]):
            hurt(world, min(ahead)[2], shot.damage, way)
            stopped = True
        if stopped:
            world.emit("impact", shot, way)
            world.remove(shot)
