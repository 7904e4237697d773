"""The goals and rescues of a scene, and what would make a search for them unsure."""

from copy import copy

from bonesmith.play.stage.sim.game import Game
from bonesmith.play.stage.sim.state import FPS, Entity
from bonesmith.play.stage.sim.stepping import advance
from bonesmith.play.stage.sim.world import World

_SETTLE_FRAMES = 10 * FPS
_MOVES = frozenset(("patrol", "chase", "projectile"))


def is_target(entity: Entity) -> bool:
    return "goal" in entity.beh or "rescue" in entity.beh


def wanders(entity: Entity) -> bool:
    return bool(entity.vx or entity.vy or not _MOVES.isdisjoint(entity.beh))


def settled(world: World, empty: World, target: Entity) -> Entity | None:
    """Where a target comes to rest, or none if it falls out of the stage. `empty` has no entities."""
    if wanders(target) or target.grounded or not world.plans[target.beh].falls:
        return target
    target = copy(target)
    target.beh, target.hp, target.expires = ("gravity",), 0, 0
    empty.entities = [target]
    for _ in range(_SETTLE_FRAMES):
        advance(empty)
        if target.grounded or target.gone:
            break
    return None if target.gone else target


def own_behaviours(game: Game, entity: Entity) -> list[str]:
    """Those of an entity that the game has added or replaced."""
    stock = Game()
    return [
        name
        for name in entity.beh
        if game.thinks.get(name) is not stock.thinks.get(name)
        or game.touches.get(name) is not stock.touches.get(name)
    ]


def doubt(world: World) -> str | None:
    """Why there may be a way that the player's own movement does not show."""
    game = world.game
    kinds = {each.beh: each for each in world.entities}.values()
    if own := sorted({name for each in kinds for name in own_behaviours(game, each)}):
        return f"the game's own behaviours ({', '.join(own)}) may open a way"
    if game.systems:
        return "the game's own systems may open a way"
    if sum("control" in each.beh for each in world.entities) > 1:
        return "the keys drive more than one entity, and only the first was followed"
    return None


def drops_target(world: World) -> bool:
    """Whether something leaves a goal or a rescue behind when it dies."""
    scratch = World(world.scene, world.game)
    left, tried = {each.drop for each in world.entities}, {""}
    while left := left - tried:
        tried.add(name := min(left))
        if is_target(dropped := scratch.spawn(name, 0, 0)):
            return True
        left.add(dropped.drop)
    return False
