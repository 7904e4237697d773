"""The `control` behaviour: the keys drive an actor."""

from math import isqrt
from typing import TYPE_CHECKING

from bonesmith.formats.stage.keys import DOWN, FIRE, JUMP, LEFT, RIGHT, UP
from bonesmith.formats.stage.scene import SOLID
from bonesmith.play.stage.sim import climbing
from bonesmith.play.stage.sim.combat import AIM_FRAMES, fire
from bonesmith.play.stage.sim.state import Entity

if TYPE_CHECKING:
    from bonesmith.play.stage.sim.world import World

COYOTE_FRAMES = 6  # A jump still works this long after running off an edge.
BUFFER_FRAMES = 6  # A jump pressed this long before landing happens on landing.
# Frames between rest and full speed.
_START, _STOP, _STEER, _DRIFT = 6, 4, 9, 16


def control(world: "World", actor: Entity) -> None:
    keys, frame = (world.keys if world.status == "playing" else 0), world.frame
    way = bool(keys & RIGHT) - bool(keys & LEFT)
    if way and actor.grip != "cable":
        actor.facing = way
    if keys & world.pressed & JUMP:
        actor.jump_until = frame + BUFFER_FRAMES + 1
    if not actor.grip and frame >= actor.loose_until:
        if bool(keys & UP) != bool(keys & DOWN):
            climbing.grab_ladder(world, actor, keys)
        if not actor.grip and not keys & DOWN and (keys & UP or not actor.grounded):
            climbing.grab_cable(world, actor, keys)
    if frame < actor.jump_until and (actor.grounded or actor.grip or frame < actor.coyote_until):
        _jump(world, actor, keys)

    if actor.grip == "ladder":
        climbing.climb(world, actor, keys, way)
    elif actor.grip and keys & DOWN:
        climbing.let_go(world, actor)
    elif actor.grip:
        climbing.ride(world, actor)
    else:
        _run(actor, way)
        if actor.jumping and (actor.vy >= 0 or not keys & JUMP):
            actor.jumping, actor.vy = False, max(actor.vy, actor.vy * 2 // 5)
    if keys & FIRE and actor.shot and frame >= actor.loaded_at:
        fire(world, actor)
        actor.aim_until = frame + AIM_FRAMES


def _run(actor: Entity, way: int) -> None:
    if actor.grounded:
        frames = _START if way and way * actor.vx >= 0 else _STOP
    else:
        frames = _STEER if way else _DRIFT
    step = -(-actor.speed // frames) or abs(actor.vx)
    actor.vx += max(-step, min(way * actor.speed - actor.vx, step))


def _jump(world: "World", actor: Entity, keys: int) -> None:
    """With down held, it drops through a ledge, or off a ladder or cable, instead."""
    terrain, held = world.terrain, actor.grip
    on_ledge = actor.grounded and SOLID not in terrain.across(actor, actor.y // terrain.size)
    climbing.let_go(world, actor)
    actor.jump_until = actor.coyote_until = 0
    actor.grounded = False
    if keys & DOWN and (on_ledge or held):
        # One unit down is past a ledge's top edge, which is the only part of it that holds.
        actor.y, actor.vy = actor.y + on_ledge, 0
        return
    # Gravity is taken off before the first move, which costs the height that half of it makes up.
    actor.vy = -isqrt(2 * world.gravity * actor.jump) - world.gravity // 2
    actor.jumping = True
    world.emit("jump", actor)
