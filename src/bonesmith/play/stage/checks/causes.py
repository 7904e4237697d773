"""Why a target cannot be reached: the search runs again with the suspects put right."""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.formats.stage.scene import FIRE, Scene
from bonesmith.play.stage.checks.reach import Cell, cell_of
from bonesmith.play.stage.checks.search import Search
from bonesmith.play.stage.checks.traps import BadLadder, Corridor, headroom, repaired
from bonesmith.play.stage.sim.state import ONE, Entity
from bonesmith.play.stage.sim.terrain import Terrain

Searcher = Callable[[Scene, Entity, Sequence[Entity]], Search]


class Narrow(Struct, frozen=True):
    cell: Cell


class Fire(Struct, frozen=True):
    cell: Cell


Cause = BadLadder | Corridor | Narrow | Fire


def find_causes(
    search: Searcher,
    scene: Scene,
    player: Entity,
    missed: Sequence[Entity],
    ladders: Sequence[BadLadder],
    corridors: Sequence[Corridor],
) -> dict[int, list[Cause]]:
    """What stands in the way of each target, by id. One that no single remedy or all together help is absent.

    One remedy is tried at a time first, so that a route does not blame a trap that it had no need of.
    """
    size = scene.tile * ONE
    fits = (scene.tile - 1) // 2 * ONE
    # The least loss of height comes first, as a shorter actor may also use gaps that were never meant for it.
    heights = sorted({(each.rows * scene.tile - 1) // 2 * ONE for each in corridors} | {fits}, reverse=True)
    actors = [replace(player, hh=hh) for hh in heights if 2 * player.hh >= size]
    hw = fits if 2 * player.hw > size else player.hw
    actors += [replace(player, hw=hw)] if hw != player.hw else []
    plain = [each for each in ladders if each.severity]
    trials: list[tuple[Entity, Sequence[BadLadder]]] = [(player, plain)] if plain else []
    trials += [(actor, ()) for actor in actors]
    trials += [(player, ladders)] if len(ladders) > len(plain) else []
    if actors and len(trials) > 1:
        trials.append((replace(player, hw=hw, hh=fits if 2 * player.hh >= size else player.hh), ladders))
    if any(FIRE in row for row in scene.tiles) and player.hp:
        trials.append((replace(player, hp=0, max_hp=0), ()))

    causes: dict[int, list[Cause]] = {}
    for actor, mended in trials:
        if not (left := [each for each in missed if each.id not in causes]):
            break
        # A smaller box must not lose a target that the real one would touch.
        grown = [
            replace(each, hw=each.hw + player.hw - actor.hw, hh=each.hh + less, y=each.y + 2 * less)
            for each in left
            for less in [player.hh - actor.hh]
        ]
        again = search(repaired(scene, mended), actor, grown)
        for target, route in again.routes.items():
            if met := _met(again.world.terrain, list(again.trail(route)), player, mended, corridors):
                causes[target] = met
    return causes


def _met(
    terrain: Terrain,
    trail: list[Entity],
    player: Entity,
    ladders: Sequence[BadLadder],
    corridors: Sequence[Corridor],
) -> list[Cause]:
    """The traps along a route that the real player could not have taken."""
    met: list[Cause] = []
    squeezes: list[Cause] = []
    pinches: list[Cause] = []
    cells = {cell_of(each, terrain.size) for each in trail}
    for ladder in ladders:
        if any((ladder.column, row) in cells for row, _ in ladder.repair):
            met.append(ladder)
    for actor in trail:
        column, row = cell = cell_of(actor, terrain.size)
        if player.hp and not actor.hp and terrain.burns(actor):
            return [Fire(cell)]
        if actor.hh < player.hh and terrain.in_wall(replace(actor, hh=player.hh)):
            gap = next((at for at in corridors if at.row == row and at.first <= column <= at.last), None)
            if gap and gap not in met:
                met.append(gap)
            rows = headroom(terrain, column, row) or 1
            squeezes.append(Corridor(column, column, row, min(rows, 2 * player.hh // terrain.size)))
        elif actor.hw < player.hw and _is_pinched(terrain, actor, player.hw):
            pinches.append(Narrow(cell))
    # A step under a ceiling can be too low although each cell beside it has room.
    return met + pinches[:1] or squeezes[:1]


def _is_pinched(terrain: Terrain, actor: Entity, hw: int) -> bool:
    """Whether a wider box would be in a wall wherever it stood around this one."""
    shifts = (actor.hw - hw, 0, hw - actor.hw)
    return all(terrain.in_wall(replace(actor, x=actor.x + shift, hw=hw)) for shift in shifts)
