"""Checking that a scene plays: its traps, and whether it can be won. A fault is told once, as its cause."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base import limits
from bonesmith.base.findings import Finding, Place, Severity
from bonesmith.base.text import counted
from bonesmith.formats.stage.scene import SOLID, Scene
from bonesmith.formats.stage.script import write_script
from bonesmith.play.stage.checks import targets as wanted
from bonesmith.play.stage.checks import traps
from bonesmith.play.stage.checks.causes import Cause, Fire, Narrow, find_causes
from bonesmith.play.stage.checks.codes import SCENE_UNCHECKED, SCENE_UNREACHABLE
from bonesmith.play.stage.checks.reach import Cell, cell_of
from bonesmith.play.stage.checks.search import Search
from bonesmith.play.stage.checks.traps import BadLadder, Corridor, entity_place, named
from bonesmith.play.stage.sim.game import Game
from bonesmith.play.stage.sim.state import ONE, Entity
from bonesmith.play.stage.sim.terrain import FLOORS
from bonesmith.play.stage.sim.world import World

Status = Literal["pass", "fail", "skip"]
_LONGEST_NOOK = 2  # Cells. A low dead end no longer than this is scenery.


class Route(Struct, frozen=True):
    """`inputs` take the player from its start to an entity, if no enemy interferes. None with no route."""

    id: int
    name: str
    cell: Cell
    inputs: str | None


class SceneCheck(Struct, frozen=True):
    """What `check_scene` found, with the routes that show what can be reached."""

    findings: list[Finding]
    reach: Status  # Whether the player can get to what wins the game.
    why: str  # For "skip".
    routes: list[Route]


def check_scene(scene: Scene, game: Game | None = None) -> SceneCheck:
    """Looks for bad ladders, low corridors, entities in walls, and goals or rescues out of reach."""
    return _Checker(World(scene, game)).check()


class _Checker:
    def __init__(self, world: World) -> None:
        self.world, self.scene, self.size = world, world.scene, world.terrain.size
        self.frames_left = limits.STAGE_SEARCH_FRAMES.most
        self.findings: list[Finding] = []
        self.ladders = list(traps.bad_ladders(world.terrain))
        self.blamed: dict[Cause | None, list[Entity]] = {}
        self.routes: dict[int, bytes] = {}
        self.targets = [each for each in world.entities if wanted.is_target(each)]
        self.goals = {each.id for each in self.targets if "goal" in each.beh}
        self.rescues = {each.id for each in self.targets if "rescue" in each.beh}

    def check(self) -> SceneCheck:
        walled = {
            each.id: found for each in self.world.entities if (found := traps.in_wall(self.world, each))
        }
        self.findings += walled.values()
        status, why = self._reach(set(walled))
        self.findings += [
            each.finding(self.scene) for each in self.ladders if each.severity and each not in self.blamed
        ]
        routes = [
            Route(each.id, each.name, cell_of(each, self.size), write_script(keys) if keys else None)
            for each in self.targets
            for keys in [self.routes.get(each.id)]
        ]
        return SceneCheck(sorted(self.findings, key=lambda each: each.line or 0), status, why, routes)

    def _search(
        self, scene: Scene, actor: Entity, targets: Sequence[Entity], *, all_over: bool = False
    ) -> Search:
        # Half of what is left, so that a search that is cut short leaves some for the next.
        search = Search(scene, actor, targets).run(self.frames_left // 2, everywhere=all_over)
        self.frames_left -= search.frames
        return search

    def _unsure(self, why: str) -> tuple[Status, str]:
        fix = "prove it by playing: `stage sim` with --inputs or --bot"
        message = f"no verdict on whether the stage can be won: {why}"
        self.findings.append(SCENE_UNCHECKED.note(message, Place(self.scene.file), fix=fix))
        return "skip", why

    def _reach(self, walled: set[int]) -> tuple[Status, str]:
        world, player = self.world, self.world.player
        if player is None:
            if self.targets:
                fix = "add a line such as `entity kind=player at=COLUMN,ROW`"
                at = entity_place(self.scene, self.targets[0])
                self.findings.append(SCENE_UNREACHABLE.warn("the scene has no player", at, fix=fix))
            return "skip", "the scene has no player"
        if player.id in walled:
            return "skip", "the player starts in a wall"
        if own := wanted.own_behaviours(world.game, player):
            return self._unsure(f"the player has the game's own behaviours ({', '.join(own)})")

        empty = World(replace(self.scene, entities=(), rules={}))
        resting = {
            each.id: wanted.settled(world, empty, each) for each in self.targets if each.id not in walled
        }
        sought = [each for each in resting.values() if each]
        corridors = list(traps.low_corridors(world.terrain, player))
        search = self._search(self.scene, player, sought, all_over=bool(corridors))
        self.routes = search.routes
        missed = [each for each in sought if each.id not in self.routes]
        doubt = wanted.doubt(world) or self._doubt_of(search, missed)
        is_won = self._wins(set(self.routes))
        if not doubt:
            # What is in a wall has been reported, and must not make a spare target look needed.
            self._explain(
                search, missed, corridors, "warn" if self._wins({*self.routes, *walled}) else "fail"
            )
            for each in (each for each in self.targets if resting.get(each.id, each) is None):
                message = f"{named(each, self.size)} falls out of the stage"
                self._unreachable("warn" if is_won else "fail", each, message, "put a floor under it")
        self._tell_corridors(search, corridors, is_sure=not doubt)

        if not (self.targets or world.rescues):
            return "skip", "the scene has no goal or rescue"
        if is_won:
            if not doubt:
                by_id = {each.id: each for each in sought}
                self._check_one_life(player, [by_id[each] for each in self.routes])
            return "pass", ""
        if doubt:
            return self._unsure(doubt)
        if len(self.rescues) < world.rescues:
            message = f"rescues={world.rescues}, but the scene has {counted(len(self.rescues), 'rescue')}"
            fix = f"write `set rescues={len(self.rescues)}`, or add entities of kind=hostage"
            self.findings.append(SCENE_UNREACHABLE.fail(message, self._set_place("rescues"), fix=fix))
        return "fail", ""

    def _wins(self, reached: set[int]) -> bool:
        has_end = bool(reached & (self.goals or self.rescues))
        return has_end and len(reached & self.rescues) >= self.world.rescues

    def _doubt_of(self, search: Search, missed: Sequence[Entity]) -> str | None:
        if search.is_cut_short:
            return "the search reached its limit"
        if moving := [each for each in missed if wanted.wanders(each)]:
            return f"{named(moving[0], self.size)} moves, and may come within reach"
        if wanted.drops_target(self.world):
            return "a goal or a rescue appears only when something dies"
        return None

    def _set_place(self, key: str) -> Place:
        lines = enumerate(self.scene.text.split("\n"), 1)
        setting = [line for line, text in lines if f"{key}=" in text.partition("#")[0].lower()]
        return Place(self.scene.file, line=setting[-1] if setting else None)

    def _unreachable(self, severity: Severity, target: Entity, message: str, fix: str) -> None:
        at, cell = entity_place(self.scene, target), list(cell_of(target, self.size))
        self.findings.append(SCENE_UNREACHABLE.finding(severity, message, at, fix=fix, found=cell))

    def _listed(self, targets: Sequence[Entity]) -> str:
        more = f" and {len(targets) - 3} more" if len(targets) > 3 else ""
        return ", ".join(named(each, self.size) for each in targets[:3]) + more

    def _explain(
        self, search: Search, missed: list[Entity], corridors: list[Corridor], severity: Severity
    ) -> None:
        scene, player = self.scene, search.player
        causes = find_causes(self._search, scene, player, missed, self.ladders, corridors) if missed else {}
        for target in missed:
            culprits: Sequence[Cause | None] = causes.get(target.id) or (None,)
            for each in culprits:
                self.blamed.setdefault(each, []).append(target)
        for cause, targets in self.blamed.items():
            cuts = f"; that cuts off {self._listed(targets)}"
            if isinstance(cause, BadLadder):
                self.findings.append(cause.finding(scene, cuts))
            elif isinstance(cause, Corridor):
                self.findings.append(traps.too_low(scene, player, cause, "fail", cuts))
            elif isinstance(cause, Narrow):
                self.findings.append(traps.too_narrow(scene, player, cause.cell, cuts))
            elif isinstance(cause, Fire):
                # Health picked up on the way is not searched, so with any about this is only a likelihood.
                heals = any(each.heal or "checkpoint" in each.beh for each in self.world.entities)
                message = "the fire from {},{} kills the player before it is through".format(*cause.cell)
                fix = f"shorten the ^, bridge it with =, or raise hp={player.hp}"
                self._unreachable("warn" if heals else severity, targets[0], message + cuts, fix)
            else:
                self._tell_out_of_reach(search, targets, severity)

    def _tell_out_of_reach(self, search: Search, targets: list[Entity], severity: Severity) -> None:
        player, tile = search.player, self.scene.tile
        if not search.stood:
            message = f"{named(player, self.size)} falls out of the stage before it can land"
            self._unreachable(severity, player, message, "put a floor under it, or move its at=")
            return
        column, row = cell_of(targets[0], self.size)
        near = min(search.stood, key=lambda at: (abs(at[0] - column) + abs(at[1] - row), at))
        message = f"the player cannot reach {self._listed(targets)}; "
        message += f"the nearest that it can stand to {column},{row} is {near[0]},{near[1]}"
        jump = player.jump / ONE
        fix = (
            "open a way through any # between them, or join them with ledges (=) or a ladder (T over H); "
            f"jump={jump:g} climbs {counted(int(jump // tile), 'row')}"
        )
        self._unreachable(severity, targets[0], message, fix)

    def _tell_corridors(self, search: Search, corridors: list[Corridor], *, is_sure: bool) -> None:
        """Those that the player walks up to, and that lead somewhere."""
        terrain = self.world.terrain
        for gap in (each for each in corridors if each not in self.blamed):
            mouths = [(column, gap.row) for column in (gap.first - 1, gap.last + 1)]
            reached = [mouth in search.stood for mouth in mouths]
            if not any(reached):
                continue
            if all(terrain.at(*mouth) != SOLID for mouth in mouths):
                beyond = mouths[reached[0]]
                cuts = is_sure and not all(reached) and terrain.at(beyond[0], gap.row + 1) in FLOORS
                tail = "; that cuts off {},{}".format(*beyond) if cuts else ""
                self.findings.append(
                    traps.too_low(self.scene, search.player, gap, "fail" if cuts else "warn", tail)
                )
            elif gap.last - gap.first >= _LONGEST_NOOK:
                self.findings.append(traps.too_low(self.scene, search.player, gap, "warn"))

    def _check_one_life(self, player: Entity, reached: list[Entity]) -> None:
        """Each can be reached from the start, but a drop or a cable may leave no way on to the rest."""
        rescues = [each for each in reached if each.id in self.rescues]
        if not (self.world.rescues and rescues) or len(reached) < 2:
            return
        places = [replace(player, x=each.x, y=each.y, vx=0, vy=0, grounded=True) for each in rescues]
        if any(not self.world.terrain.stands(each) or self.world.terrain.in_wall(each) for each in places):
            return
        # The order in which they were first found nearly always works, and each of its legs is short.
        legs = [*([each] for each in rescues[1:]), [each for each in reached if each.id in self.goals]]
        if all(
            not to or self._search(self.scene, at, to).routes for at, to in zip(places, legs, strict=True)
        ):
            return
        onward: dict[int, set[int]] = {}
        for rescue, there in zip(rescues, places, strict=True):
            search = self._search(self.scene, there, reached)
            if search.is_cut_short:
                return
            onward[rescue.id] = {rescue.id, *search.routes}
        # Whatever leads to a rescue also leads to all that it does, so the later ones have the smaller sets.
        tour: dict[int, set[int]] = {}
        for start in sorted(onward, key=lambda each: len(onward[each])):
            if not self.goals or onward[start] & self.goals:
                peers = {each for each in onward[start] if start in onward.get(each, ())}
                later = (tour[each] for each in onward[start] - peers if each in tour)
                tour[start] = peers | max(later, key=len, default=set())
        best = max(tour.values(), key=len, default=set())
        if len(best) < self.world.rescues:
            stray = next(each for each in rescues if each.id not in best)
            rest = [each for each in reached if each.id not in onward[stray.id]]
            message = f"after {named(stray, self.size)} there is no way on to {self._listed(rest)}, "
            message += "so the stage cannot be won in one life"
            self._unreachable("warn", stray, message, "add a way back: a ladder (T over H), or ledges (=)")
