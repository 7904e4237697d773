"""Finding keys that take the player to each target, by playing the simulation with the player alone.

Every state is one that the real rules gave, so a route that is found replays. Keys are held for as long as
they lead somewhere, and routes with fewer changes of keys come first. A change is tried only where a leap
might still come to a floor, ladder, cable or target that has not been reached, which keeps the work at the
edge of what is known. States within a fraction of a tile of each other count as one.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from heapq import heappop, heappush
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.formats.stage.keys import DOWN, JUMP, LEFT, RIGHT, UP
from bonesmith.formats.stage.scene import Scene
from bonesmith.play.stage.checks.reach import Cell, Cells, Reach, cell_of, columns_of
from bonesmith.play.stage.sim.control import COYOTE_FRAMES
from bonesmith.play.stage.sim.grid import overlap
from bonesmith.play.stage.sim.state import Entity
from bonesmith.play.stage.sim.stepping import advance
from bonesmith.play.stage.sim.world import World

_STRIDE = 3  # Frames between chances to change keys.
_LONGEST_STRIDE = 600
_MOST_TURNS = 4  # Changes of keys that go into one leap.
_BURNS_TOLD_APART = 8
_WAYS = (RIGHT, LEFT, 0)
_JUMPS = tuple(way | JUMP for way in _WAYS)


class _Aim(Struct, frozen=True, gc=False):
    """Something not yet reached. To get it, the feet must come between two x, no lower than a y."""

    cells: Cells  # It has been reached once `bit` is cleared in `cells[row]`.
    row: int
    bit: int
    left: int
    right: int
    lowest: int


class _Node(Struct):
    actor: Entity
    frame: int
    keys: int  # Held since the parent.
    parent: "_Node | None"
    turns: int = 0  # Changes of keys since the last new place.
    aims: list[_Aim] | None = None  # Those of this leap, to be worked out when first wanted.
    passed: int = 0  # So many of them are reached or out of reach.
    is_new: bool = False


class Search:
    """One search from the player's place. `routes` holds the keys of each frame, by target's id."""

    def __init__(self, scene: Scene, player: Entity, targets: Sequence[Entity]) -> None:
        self.world = World(replace(scene, entities=(), rules={}))
        self.player, self.targets = replace(player, expires=0), targets
        self.reach = reach = Reach(self.world, player)
        self.size = reach.size
        self.routes: dict[int, bytes] = {}
        self.frames = 0  # How many have been simulated.
        self.is_cut_short = False
        self.stood: set[Cell] = set()
        # What is yet to be reached. A floor is filed under the row of the feet that stand on it.
        self._floors = {row - 1: columns & reach.room(row - 1) for row, columns in reach.floors.items()}
        self._holds, self._wanted = dict(reach.holds), dict.fromkeys(range(len(targets)), 1)
        self._near: dict[int, list[int]] = {}
        for index, target in enumerate(targets):
            for column in self._columns(target.x, target.hw + player.hw):
                self._near.setdefault(column, []).append(index)
        self._fires: Cells = {}
        self._held: list[_Node] = []
        for row, cables in reach.cables.items():  # No use is a cable of one cell, or with no room to hang.
            joined = reach.cables.get(row - 1, 0) | cables | reach.cables.get(row + 1, 0)
            room = reach.room(row + (self.size // 2 + 2 * player.hh - 1) // self.size)
            self._holds[row] &= ~cables | (joined << 1 | joined >> 1) & room
        self._aims: dict[tuple[Cell, int, bool], list[_Aim]] = {}
        self._seen: set[tuple[object, ...]] = set()
        self._queue: list[tuple[int, int, int, _Node, bool]] = []
        self._order = count()

    def run(self, most_frames: int, *, everywhere: bool = False) -> "Search":
        """Until every target is reached, or with `everywhere` until no place is left."""
        start = _Node(self.player, 0, 0, None, is_new=True)
        self._push(start)
        self._push(start, resume=True)
        self._drain(most_frames, everywhere)
        if (
            self.player.hp
            and any(self.reach.fire.values())
            and len(self.routes) < len(self.targets) + everywhere
        ):
            # Only now is it worth leaping into fire, as the way on may be at the bottom of it.
            self._fires = {row: fire & self._floors.get(row, 0) for row, fire in self.reach.fire.items()}
            self._aims = {}
            for node in self._held:
                feet, _ = self.reach.leap(cell := cell_of(node.actor, self.size), cell[1])
                if any(columns & self._fires.get(row, 0) for row, columns in feet.items()):
                    self._push(replace(node, aims=None, is_new=False))
            self._drain(most_frames, everywhere)
        return self

    def _drain(self, most_frames: int, everywhere: bool) -> None:
        while self._queue and (everywhere or len(self.routes) < len(self.targets)):
            if self.frames > most_frames:
                self.is_cut_short = True
                break
            *_, node, resume = heappop(self._queue)
            if resume:
                self._mark(node)
                for way in _WAYS:
                    self._hold(node, way, most_frames, must_land=True)
                continue
            for keys in self._choices(node):
                self._hold(node, keys, most_frames)

    def trail(self, route: bytes) -> Iterator[Entity]:
        """The player on each frame of a route."""
        self._place(_Node(self.player, 0, 0, None))
        for keys in route:
            self.world.step(keys)
            yield copy(self.world.entities[0])

    def _push(self, node: _Node, *, resume: bool = False) -> None:
        turns = -1 if resume else node.turns
        heappush(self._queue, (-node.actor.hp, turns, -next(self._order), node, resume))

    def _choices(self, node: _Node) -> list[int]:
        actor = node.actor
        if not (actor.grounded or actor.grip) and self._has_aim(node):
            node.aims = None  # Walls may have ruled out, from here, what could be reached at take-off.
        if not self._has_aim(node):
            # The far side of a new place may have something in reach, though this side has not.
            moves = (UP, DOWN) if actor.grip == "ladder" else (RIGHT, LEFT) if actor.grounded else ()
            return [keys for keys in moves if node.is_new and keys != node.keys]
        if actor.grip or actor.grounded:
            choices = [*_WAYS, UP, DOWN, *(() if node.keys & JUMP else (*_JUMPS, DOWN | JUMP))]
        else:
            can_jump = actor.jumping or node.frame + 1 < actor.coyote_until
            choices = [*(_JUMPS if can_jump else ()), *_WAYS]
            if self.reach.is_near_hold(actor):
                choices += [keys | extra for extra in (UP, DOWN) for keys in choices]
        return [keys for keys in choices if keys != node.keys]

    def _hold(self, node: _Node, keys: int, most_frames: int, *, must_land: bool = False) -> None:
        """Holds keys for as long as they lead somewhere, queueing each place where they might change."""
        turns, hp = node.turns + 1, node.actor.hp
        # A leap is flown to its end, or the longest jump could be lost to a neighbour that falls just short.
        is_leap = must_land or _can_leap(node.actor, node.frame)
        while self.frames <= most_frames and (following := self._stride(node, keys)):
            node, actor = following, following.actor
            is_held = bool(actor.grip or actor.grounded)
            if (key := self._key(actor, node.frame, keys)) in self._seen and (is_held or not is_leap):
                return
            is_unseen = key not in self._seen
            self._seen.add(key)
            if actor.hp < hp:  # It waits until every way without a burn has been tried.
                node.aims, node.is_new = None, True
                self._push(node, resume=True)
                self._push(node)
                return
            if is_held:
                node.aims, keys, must_land = None, keys & ~JUMP, False
                turns = 0 if self._mark(node) else 1
                self._held.append(node)
            elif not (self._has_aim(node) or must_land):
                return
            node.turns = turns
            if is_unseen and (is_held or turns <= _MOST_TURNS):
                self._push(node)

    def _place(self, node: _Node) -> Entity:
        world, actor = self.world, copy(node.actor)
        world.entities, world.frame, world.keys = [actor], node.frame, node.keys
        world.lives, world.status, world.events = 1, "playing", []
        return actor

    def _stride(self, node: _Node, keys: int) -> _Node | None:
        """The next state that differs, unless the actor dies or is stuck."""
        world, before, actor = self.world, node.actor, self._place(node)
        world.pressed, world.keys = keys & ~node.keys, keys
        start = self._key(before, node.frame, keys)
        for frames in range(1, _LONGEST_STRIDE):
            world.frame += 1
            self.frames += 1
            x, y = actor.x, actor.y
            advance(world)
            world.pressed = 0
            if actor.state == "dead":
                return None
            for index in self._near.get(actor.x // self.size, ()):
                if self._wanted[index] and overlap(actor, self.targets[index]):
                    self._wanted[index] = 0
                    self.routes[self.targets[index].id] = _route(_Node(actor, world.frame, keys, node))
            if actor.hp < before.hp and actor.since == world.frame and actor.state == "hurt":
                column, row = cell_of(actor, self.size)
                for each in self._fires.keys() & range(row - self.reach.tall, row + 1):
                    self._fires[each] &= ~(31 << column >> 2)  # And two cells to each side.
            if actor.state == "hurt":
                continue
            has_changed = actor.grounded != before.grounded or actor.grip != before.grip
            if has_changed or (world.frame < actor.coyote_until and not actor.grounded):
                break
            if frames >= _STRIDE and self._key(actor, world.frame, keys) != start:
                break
            if frames >= _STRIDE and (x, y) == (actor.x, actor.y) and (actor.grounded or actor.grip):
                return None
        else:
            self.is_cut_short = True  # Too slow to follow.
            return None
        if node.aims is None and not (actor.grounded or actor.grip):
            self._has_aim(node)
        return _Node(actor, world.frame, keys, node, 0, node.aims, node.passed)

    def _key(self, actor: Entity, frame: int, keys: int) -> tuple[object, ...]:
        grain = self.size // 8
        pace = round(2 * actor.vx / (actor.speed or 1))
        burns = frame < actor.safe_until and min(actor.max_hp - actor.hp, _BURNS_TOLD_APART)
        if actor.grounded or actor.grip:
            return actor.x // grain, actor.y // grain, pace, burns, actor.grip, keys & JUMP
        if frame < actor.coyote_until:
            return actor.x // grain, actor.y // grain, pace, burns, actor.coyote_until - frame
        fall = actor.vy // (6 * self.world.gravity or 1)
        return actor.x // (2 * grain), actor.y // (3 * grain), pace, bool(burns), fall, actor.jumping, None

    def _mark(self, node: _Node) -> bool:
        """Notes what holds the actor as reached, and returns whether that is news."""
        actor, size = node.actor, self.size
        column, row = cell_of(actor, size)
        if actor.grip == "cable":
            cells, rows, columns = self._holds, range(actor.line, actor.line + 1), 1 << column
        elif actor.grip:
            rows = range((actor.y - 2 * actor.hh) // size, row + 1)
            cells, columns = self._holds, 1 << actor.line
        elif actor.grounded:
            cells, rows = self._floors, range(row, row + 1)
            columns = sum(1 << each for each in self._columns(actor.x, actor.hw))
        else:
            return False
        for each in rows:
            if news := cells.get(each, 0) & columns:
                cells[each] &= ~columns
                node.is_new = True
                if cells is self._floors:
                    self.stood.update((column, each) for column in columns_of(news))
        return node.is_new

    def _has_aim(self, node: _Node) -> bool:
        """Whether this leap, or one from here, might come to something new, were no wall in the way."""
        actor, reach = node.actor, self.reach
        vy: float = actor.vy
        spare, slack = 2, 0
        if _can_leap(actor, node.frame):
            vy, spare = min(vy, -reach.take_off), COYOTE_FRAMES + 2
            slack = self.size if actor.grounded or actor.grip else 0  # Room for a run-up.
        if node.aims is None:
            apex = reach.apex(actor.y - (slack // 4 if actor.grip else 0), vy)
            node.aims, node.passed = self._aims_from(actor, apex, node.frame < actor.safe_until), 0
        x, pace, aims = actor.x, max(actor.speed, abs(actor.vx)), node.aims
        for index in range(node.passed, len(aims)):
            aim = aims[index]
            if aim.cells[aim.row] & aim.bit:
                frames = reach.flight(vy, aim.lowest - actor.y + (slack // 4 if actor.grip else 0))
                if frames >= 0 and max(aim.left - x, x - aim.right) <= (frames + spare) * (pace or 1) + slack:
                    node.passed = index
                    return True
        node.passed = len(aims)
        return False

    def _aims_from(self, actor: Entity, apex: int, is_fireproof: bool) -> list[_Aim]:
        size, hw, tall = self.size, actor.hw, 2 * actor.hh
        if (key := (cell_of(actor, size), apex, is_fireproof)) in self._aims:
            return self._aims[key]
        feet, body = self.reach.leap(key[0], apex)
        aims = self._aims[key] = []

        def add(cells: Cells, row: int, columns: int, lowest: int) -> None:
            for each in columns_of(columns & cells.get(row, 0)):
                aims.append(_Aim(cells, row, 1 << each, each * size - hw, (each + 1) * size + hw, lowest))

        for row, columns in feet.items():
            fire = 0 if is_fireproof or not actor.hp else self.reach.fire.get(row, 0)
            add(self._floors, row, columns & ~fire, (row + 1) * size)
            add(self._fires, row, columns & fire, (row + 1) * size)  # One burn will do, to go on from.
        for row, columns in body.items():
            cables = self.reach.cables.get(row, 0)
            add(self._holds, row, columns & ~cables, (row + 1) * size + tall)
            add(self._holds, row, columns & cables, (row + 1) * size + tall + size // 2)
        for index, target in enumerate(self.targets):
            span = target.hw + hw
            columns = sum(1 << each for each in self._columns(target.x, span))
            rows = range((target.y - 2 * target.hh) // size, (target.y + tall - 1) // size + 1)
            if any(feet.get(row, 0) & columns for row in rows):
                aims.append(_Aim(self._wanted, index, 1, target.x - span, target.x + span, target.y + tall))
        return aims

    def _columns(self, x: int, half: int) -> range:
        return range(max((x - half) // self.size, 0), (x + half - 1) // self.size + 1)


def _can_leap(actor: Entity, frame: int) -> bool:
    return bool(actor.grounded or actor.grip) or frame < actor.coyote_until


def _route(node: _Node) -> bytes:
    steps = []
    while node.parent:
        steps.append(bytes([node.keys]) * (node.frame - node.parent.frame))
        node = node.parent
    return b"".join(reversed(steps))
