"""A stage in play. The same scene, game and keys give the same world, on any machine."""

from copy import copy
from hashlib import blake2b
from operator import attrgetter
from typing import Any

import msgspec
from msgspec import Struct

from bonesmith.base import limits
from bonesmith.base.findings import Place
from bonesmith.base.names import suggest
from bonesmith.base.usage import misuse
from bonesmith.formats.stage.keys import ALL
from bonesmith.formats.stage.scene import LEGEND, Row, Scene
from bonesmith.play.stage.sim import combat
from bonesmith.play.stage.sim.casting import cast
from bonesmith.play.stage.sim.game import Game, Plan
from bonesmith.play.stage.sim.grid import Grid
from bonesmith.play.stage.sim.state import FPS, ONE, Entity, Event, State, Value, pack, pack_checked, unpack
from bonesmith.play.stage.sim.stepping import advance
from bonesmith.play.stage.sim.terrain import Terrain
from bonesmith.play.stage.sim.view import View, view_of

_FIELDS = State.__struct_fields__
_fields_of = attrgetter(*_FIELDS)
_MASK = (1 << 64) - 1
_FOR_EVER = 1 << 40


class Snapshot(Struct, frozen=True):
    """The whole state at one frame. `data` can be stored, and restored in another process."""

    frame: int
    data: bytes


class _Plans(dict[tuple[str, ...], Plan]):
    def __init__(self, game: Game) -> None:
        self.game = game

    def __missing__(self, beh: tuple[str, ...]) -> Plan:
        return self.setdefault(beh, self.game.plan(beh))


class World:
    """The fields of `State`, and what follows from them. Lengths are 1/256 pixel, and times are frames.

    It has slots so that a game cannot keep state on it that the checksum would miss: that goes in `vars`.
    """

    __slots__ = (
        *_FIELDS,
        *("scene", "game", "terrain", "gravity", "fastest_fall", "plans", "player", "pressed", "events"),
        *("_moulds", "_born", "_stepping", "_has_gone", "_grid"),
    )

    def __init__(self, scene: Scene, game: Game | None = None) -> None:
        self.scene, self.game = scene, game or Game()
        self.terrain, self.plans = Terrain(scene), _Plans(self.game)
        self.gravity = max(round(scene.gravity * ONE / FPS**2), int(scene.gravity > 0))
        self.fastest_fall = self.terrain.size * 3 // 8
        self._moulds: dict[str, Entity] = {}
        self._born: list[Entity] = []
        self._grid: Grid | None = None
        self._stepping = self._has_gone = False
        self.events: list[Event] = []
        self.player: Entity | None = None

        self.frame = self.keys = self.pressed = self.score = self.rescued = 0
        self.rng, self.next_id, self.status = scene.seed & _MASK, 1, "playing"
        self.lives = scene.rules.get("lives", 3)
        self.vars: dict[str, Value] = {
            key: scene.rules.get(key, value) for key, value in self.game.world_vars.items()
        }
        self.edits: dict[str, str] = {}
        self.entities: list[Entity] = []
        for row in scene.entities:
            self._admit(cast(row, scene, self.game))
        self._settle()
        self.rescues = scene.rules.get("rescues", sum("rescue" in each.beh for each in self.entities))

    def step(self, keys: int = 0) -> list[Event]:
        """Plays one frame with `keys` held, and returns its events."""
        if not isinstance(keys, int) or not 0 <= keys <= ALL:
            raise misuse(f"{keys!r:.60} is not a set of keys", "give 0, or keys joined by |: RIGHT | JUMP")
        self.pressed, self.keys = keys & ~self.keys, int(keys)
        self.frame += 1
        self.events, self._grid, self._stepping = [], None, True
        try:
            advance(self)
        finally:
            self._stepping = False
        if self._born or self._has_gone or not self.game.is_stock:
            self._settle()
        if not self.game.is_stock:
            pack_checked(self.state())
        return self.events

    def state(self) -> State:
        """The checksummed fields. The entities are the live ones, not copies."""
        return State(*_fields_of(self))

    def checksum(self) -> str:
        return blake2b(pack(self.state()), digest_size=8).hexdigest()

    def snapshot(self) -> Snapshot:
        return Snapshot(self.frame, pack_checked(self.state()))

    def restore(self, snapshot: Snapshot) -> None:
        """Goes to a snapshot of this scene and game. Entities that were fetched before are left behind."""
        try:
            state = unpack(snapshot.data)
        except msgspec.DecodeError:
            raise misuse("this is not a snapshot of a stage", "pass what `World.snapshot` gave") from None
        if state.edits != self.edits:
            self.terrain = Terrain(self.scene, state.edits)
        for name in _FIELDS:
            setattr(self, name, getattr(state, name))
        self.events, self._born, self.pressed = [], [], 0
        self._settle()

    def view(self) -> View:
        """An immutable copy of this frame, for whatever draws it or plays it."""
        return view_of(pack(self.state()), self.scene, tuple(self.terrain.rows), tuple(self.events))

    def rand(self, count: int) -> int:
        """One of 0 to `count` - 1, from the generator in the state (SplitMix64)."""
        self.rng = mixed = (self.rng + 0x9E3779B97F4A7C15) & _MASK
        mixed = ((mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9) & _MASK
        mixed = ((mixed ^ mixed >> 27) * 0x94D049BB133111EB) & _MASK
        return (mixed ^ mixed >> 31) * count >> 64

    def chance(self, percent: int) -> bool:
        return self.rand(100) < percent

    def emit(self, name: str, entity: Entity | None = None, value: int = 0) -> None:
        """Tells the view of something, at the entity's feet. Any name will do."""
        source = (entity.id, entity.x, entity.y) if entity else (0, 0, 0)
        self.events.append(Event(name, self.frame, *source, value))

    def spawn(self, what: str, x: int, y: int, **fields: Any) -> Entity:
        """A new entity of a prefab, or else a kind, with its feet at (x, y) and other `fields` of `Entity`.

        During a step it joins `entities` when the step ends, so it first acts on the next frame.
        """
        entity = copy(self._mould(what))
        entity.x, entity.y, entity.home_x, entity.home_y = x, y, x, y
        entity.vars = entity.vars | fields.pop("vars", {})
        entity.vx *= fields.get("facing", entity.facing) * entity.facing
        for name, value in fields.items():
            setattr(entity, name, value)
        entity.max_hp = max(entity.max_hp, entity.hp)
        self._admit(entity, self.frame if "expires" not in fields else 0)
        if not self._stepping:
            self._settle()
        return entity

    def remove(self, entity: Entity) -> None:
        """During a step it is marked `gone`, and leaves `entities` when the step ends."""
        entity.gone = self._has_gone = True
        if not self._stepping:
            self._settle()

    def find(self, name: str) -> Entity | None:
        """The first entity with a name."""
        return next((each for each in self.entities if each.name == name and not each.gone), None)

    def touching(self, entity: Entity) -> list[Entity]:
        """The others that overlap it, in order of id."""
        if self._grid is None or not self._stepping:
            self._grid = Grid(self.entities, 4 * self.terrain.size)
        left, right, top = entity.x - entity.hw, entity.x + entity.hw, entity.y - 2 * entity.hh
        # The grid may be a move out of date, so it is asked for a tile more on each side.
        near = self._grid.within(left - self.terrain.size, top, right + self.terrain.size, entity.y)
        found = (each for each in near if each is not entity and left - each.hw < each.x < right + each.hw)
        return sorted(found, key=attrgetter("id"))

    def moved(self) -> None:
        """Call after moving an entity by more than a tile, so that `touching` finds it in this step."""
        self._grid = None

    def hurt(self, entity: Entity, damage: int = 1, way: int = 0) -> bool:
        """Takes health, and knocks it left (-1) or right (1). Returns false if it could not be hurt."""
        return combat.hurt(self, entity, damage, way)

    def kill(self, entity: Entity) -> None:
        combat.kill(self, entity)

    def set_state(self, entity: Entity, state: str, frames: int | None = 0) -> None:
        """Keeps it in a state for `frames`, or for good with None; then its movement chooses again."""
        if state != entity.state:
            entity.state, entity.since = state, self.frame
        entity.state_until = _FOR_EVER if frames is None else self.frame + frames

    def tile(self, column: int, row: int) -> str:
        return self.terrain.at(column, row)

    def set_tile(self, column: int, row: int, tile: str) -> None:
        if tile not in LEGEND or not (0 <= column < self.terrain.width and 0 <= row < self.terrain.height):
            fix = f"give a cell inside the tiles, and one of {''.join(LEGEND)}"
            raise misuse(f"cell {column},{row} cannot become {tile!r:.20}", fix)
        self.terrain.put(column, row, tile)
        self.edits[f"{column},{row}"] = tile

    def finish(self, status: str) -> None:
        """Ends the game as "won" or "lost", unless it has ended. The world can still step, without keys."""
        if self.status == "playing":
            self.status = status
            self.emit(status, self.player, self.score)

    def _mould(self, what: str) -> Entity:
        if what not in self._moulds:
            kinds = self.game.vocabulary().kinds
            if what not in self.scene.prefabs and what not in kinds:
                fix = suggest(what, [*self.scene.prefabs, *self.game.kinds], "prefab")
                raise misuse(f'there is no prefab or kind "{what}" to spawn', fix)
            row = self.scene.prefabs.get(what) or Row(kinds[what], "", "", None, None, {}, {}, {}, 0)
            self._moulds[what] = cast(row, self.scene, self.game)
        return self._moulds[what]

    def _admit(self, entity: Entity, born: int = 0) -> None:
        count = len(self.entities) + len(self._born) + 1
        if count > limits.STAGE_ENTITIES.most:
            limits.STAGE_ENTITIES.check(count, Place(self.scene.file), "give what is spawned a life=")
        entity.id, entity.since, entity.grounded = self.next_id, self.frame, self.terrain.stands(entity)
        entity.expires += born if entity.expires else 0
        self.next_id += 1
        self._born.append(entity)

    def _settle(self) -> None:
        self.entities = [each for each in (*self.entities, *self._born) if not each.gone]
        self._born, self._has_gone, self._grid = [], False, None
        self.player = next((each for each in self.entities if "control" in each.beh), None)
