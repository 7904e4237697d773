"""One frame: behaviours and movement, then shots, touches, the game's systems, and the clock."""

from typing import TYPE_CHECKING

from bonesmith.play.stage.sim import combat
from bonesmith.play.stage.sim.control import COYOTE_FRAMES
from bonesmith.play.stage.sim.game import Plan
from bonesmith.play.stage.sim.grid import overlap
from bonesmith.play.stage.sim.state import FPS, Entity

if TYPE_CHECKING:
    from bonesmith.play.stage.sim.world import World

FIRE_DAMAGE, FIRE_FRAMES = 1, 30
_HELPLESS = frozenset(("hurt", "dead", "rescued"))
_OUT = frozenset(("dead", "rescued"))


def advance(world: "World") -> None:
    frame, plans = world.frame, world.plans
    stroll, size, fiery = world.terrain.stroll, world.terrain.size, world.terrain.fiery
    shots, players = [], []
    for entity in world.entities:
        plan = plans[entity.beh]
        if plan.is_still and not (entity.vx or entity.vy or entity.expires or entity.state_until):
            continue
        if entity.gone or 0 < entity.expires <= frame:
            world.remove(entity)
            continue
        if entity.state in _HELPLESS and (frame < entity.state_until or entity.state in _OUT):
            _reel(world, entity, plan)
        else:
            for think in plan.thinks:
                think(world, entity)
        if not (entity.grip or (plan.walks and entity.grounded and not entity.vy and stroll(entity))):
            _move(world, entity, plan)
        if entity.hp and entity.x // size in fiery and plan.burns:
            _burn(world, entity)
        if plan.is_shot:
            shots.append(entity)
        elif frame >= entity.state_until and entity.state not in _OUT:
            _choose_state(entity, frame)
        if plan.is_player:
            players.append(entity)
    world.moved()
    combat.fly_shots(world, shots)
    for player in players:
        _touch(world, player)
    for system in world.game.systems:
        system(world)
    if 0 < world.scene.rules.get("time_limit", 0) * FPS <= frame:
        world.finish("lost")


def _reel(world: "World", entity: Entity, plan: Plan) -> None:
    """An entity that cannot act slides to a stop, and a dead player comes back."""
    if entity.grounded or not plan.falls or world.frame + 1 >= entity.state_until:
        slowed = abs(entity.vx) * 3 // 4 if world.frame + 1 < entity.state_until else 0
        entity.vx = slowed if entity.vx > 0 else -slowed
    if not plan.falls:
        entity.vy = 0
    if plan.is_player and entity.state == "dead" and world.frame >= entity.state_until and world.lives > 0:
        combat.respawn(world, entity)


def _move(world: "World", entity: Entity, plan: Plan) -> None:
    terrain, stood, fall = world.terrain, entity.grounded, entity.vy
    if plan.falls:
        fall += world.gravity
        if fall > world.fastest_fall:
            fall = max(entity.vy, world.fastest_fall)
        entity.vy = fall
    if plan.is_shot:
        pass  # Moved once its targets have.
    elif plan.solid:
        terrain.move(entity)
    else:
        entity.x += entity.vx
        entity.y += fall
    if entity.grounded != stood:
        if not stood:
            world.emit("land", entity, fall)
        elif fall > 0:
            entity.coyote_until = world.frame + COYOTE_FRAMES + 1
    if entity.y > terrain.height * terrain.size:
        _sink(world, entity, plan)


def _burn(world: "World", entity: Entity) -> None:
    if world.terrain.burns(entity) and world.hurt(entity, FIRE_DAMAGE, -entity.facing):
        entity.safe_until = max(entity.safe_until, world.frame + FIRE_FRAMES)
        world.emit("burn", entity)


def _sink(world: "World", entity: Entity, plan: Plan) -> None:
    """Below the tiles is a pit."""
    bottom = (world.terrain.height + 1) * world.terrain.size + 2 * entity.hh
    if entity.y < bottom:
        return
    if plan.is_player:
        entity.y, entity.vx, entity.vy = bottom, 0, 0
        world.kill(entity)
    else:
        world.remove(entity)


def _choose_state(entity: Entity, frame: int) -> None:
    if entity.grip:
        state = "climb" if entity.grip == "ladder" else "ride"
    elif entity.vy and "fly" not in entity.beh:
        state = "jump" if entity.vy < 0 else "fall"
    elif not entity.grounded and entity.state in ("jump", "fall"):
        state = "fall"  # The top of a jump.
    elif entity.vx:
        state = "run"
    else:
        state = "shoot" if frame < entity.aim_until else "idle"
    if state != entity.state:
        entity.state, entity.since, entity.state_until = state, frame, 0


def _touch(world: "World", player: Entity) -> None:
    x, reach = player.x, player.hw
    for entity in [each for each in world.entities if -reach - each.hw < each.x - x < reach + each.hw]:
        if entity is not player and entity.state not in _OUT and overlap(entity, player):
            for touch in world.plans[entity.beh].touches:
                if world.status == "playing" and player.state != "dead" and not entity.gone:
                    touch(world, entity, player)
