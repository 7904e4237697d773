"""The rules of a game: the built-in ones, and those that it adds."""

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from bonesmith.base.names import suggest
from bonesmith.base.usage import misuse
from bonesmith.formats.stage.scene import Vocabulary
from bonesmith.play.stage.sim import enemies, touches
from bonesmith.play.stage.sim.control import control
from bonesmith.play.stage.sim.kinds import BEHAVIOUR_SPELLINGS, KIND_SPELLINGS, KINDS, Kind, Number
from bonesmith.play.stage.sim.state import Entity

if TYPE_CHECKING:
    from bonesmith.play.stage.sim.world import World

Think = Callable[["World", Entity], None]
Touch = Callable[["World", Entity, Entity], None]
System = Callable[["World"], None]
_Think = TypeVar("_Think", bound=Think)
_Touch = TypeVar("_Touch", bound=Touch)
_System = TypeVar("_System", bound=System)

RULES = ("lives", "rescues", "time_limit")
_FLAGS = ("gravity", "solid", "fly", "health", "lifetime", "projectile", "fireproof")
_WALKS = frozenset(("control", "patrol", "chase", "gravity", "solid", "fly"))
_NUMBERS = "hw hh hp speed jump range sight damage heal score reload life vx vy facing".split()
_WORDS = ("team", "shot", "drop")
_TAKEN = (*_NUMBERS, *_WORDS, *"kind name at px beh art skin scale tint z".split())
_NAME = re.compile(r"[^\W\d][\w-]*")


class Plan(Struct, frozen=True):
    """What a list of behaviours comes to, worked out once."""

    thinks: tuple[Think, ...]
    touches: tuple[Touch, ...]
    falls: bool
    solid: bool
    walks: bool  # It falls, and stands on floors.
    burns: bool
    is_shot: bool
    is_player: bool
    is_still: bool  # It does nothing by itself.


class Game:
    """A registry of kinds, behaviours, systems and state. Declaring a built-in name replaces it.

    The functions are synced code: they keep their state in `entity.vars` and `world.vars`, and take
    chance from `world.rand`. Declare everything before loading a scene.
    """

    def __init__(self, name: str = "custom") -> None:
        self.name = name
        self.is_stock = True
        self.kinds = dict(KINDS)
        self.thinks: dict[str, Think] = {
            "control": control,
            "patrol": enemies.patrol,
            "chase": enemies.chase,
            "shoot": enemies.shoot,
        }
        self.touches: dict[str, Touch] = {
            "harm": touches.harm,
            "pickup": touches.pickup,
            "rescue": touches.rescue,
            "checkpoint": touches.checkpoint,
            "goal": touches.goal,
        }
        self.systems: list[System] = []
        self.entity_vars: dict[str, dict[str, int]] = {}
        self.world_vars: dict[str, int] = {}

    def behaviour(self, name: str, /, **state: int) -> Callable[[_Think], _Think]:
        """Decorates `f(world, entity)`, which runs each frame before the entity moves.

        Each keyword is a key that a scene may give the entity, with its default; it lives in `entity.vars`.
        """
        self._declare(name, state)

        def register(function: _Think) -> _Think:
            self.thinks[name] = function
            return function

        return register

    def on_touch(self, name: str, /, **state: int) -> Callable[[_Touch], _Touch]:
        """As `behaviour`, for `f(world, entity, player)`, which runs while a living player overlaps it."""
        self._declare(name, state)

        def register(function: _Touch) -> _Touch:
            self.touches[name] = function
            return function

        return register

    def system(self, function: _System) -> _System:
        """Decorates `f(world)`, which runs once a frame after the built-in systems."""
        self.is_stock = False
        self.systems.append(function)
        return function

    def state(self, **state: int) -> None:
        """Declares entries of `world.vars` with their first values, which a scene's `set` may change."""
        self._check(state, state.values())
        self.world_vars.update(state)

    def kind(
        self, name: str, /, *, like: str = "prop", beh: Iterable[str] | str = (), **keys: float | str
    ) -> None:
        """Declares a kind: `like`, with more behaviours, and other defaults in a scene's keys and units."""
        self._check([name])
        base = self.kinds[_known(KIND_SPELLINGS.get(like, like), self.kinds, "kind")]
        names = beh.split(",") if isinstance(beh, str) else list(beh)
        vocabulary = self.vocabulary()
        added = [vocabulary.behaviours[_known(each, vocabulary.behaviours, "behaviour")] for each in names]
        numbers: dict[str, Number] = dict(base.numbers)
        words = dict(base.words)
        for key, value in keys.items():
            if _known(key, (*_NUMBERS, *_WORDS, *vocabulary.keys), "key") in _WORDS:
                words[key] = str(value)
            else:
                numbers[key] = Fraction(str(value))  # 0.1 as written, not as a float holds it.
        self.kinds[name] = Kind((*base.always, *added), base.usually, base.scaled, numbers, words)

    def vocabulary(self) -> Vocabulary:
        behaviours = (*self.thinks, *self.touches, *_FLAGS)
        return Vocabulary(
            kinds=_spellings(self.kinds, KIND_SPELLINGS),
            behaviours=_spellings(behaviours, BEHAVIOUR_SPELLINGS),
            keys=tuple(dict.fromkeys(key for state in self.entity_vars.values() for key in state)),
            rules=(*RULES, *self.world_vars),
        )

    def plan(self, beh: tuple[str, ...]) -> Plan:
        """Behaviours run in the order in which they were declared, whatever their order in `beh`."""
        for name in beh:
            _known(name, (*self.thinks, *self.touches, *_FLAGS), "behaviour")
        thinks = tuple(function for name, function in self.thinks.items() if name in beh)
        falls = ("gravity" in beh or "control" in beh) and "fly" not in beh
        return Plan(
            thinks=thinks,
            touches=tuple(function for name, function in self.touches.items() if name in beh),
            falls=falls,
            solid=not _WALKS.isdisjoint(beh),
            walks=falls and "projectile" not in beh,
            burns="fireproof" not in beh,
            is_shot="projectile" in beh,
            is_player="control" in beh,
            is_still=not (thinks or falls),
        )

    def _declare(self, name: str, state: dict[str, int]) -> None:
        self._check([name, *state], state.values())
        if taken := [key for key in state if key in _TAKEN]:
            raise misuse(f'every entity has a key "{taken[0]}" already', "give the state another name")
        self.entity_vars.setdefault(name, {}).update(state)

    def _check(self, names: Iterable[object], values: Iterable[object] = ()) -> None:
        self.is_stock = False
        for name in names:
            if not (isinstance(name, str) and _NAME.fullmatch(name) and name == name.lower()):
                fix = 'give one lower-case word, as in @game.behaviour("hop")'
                raise misuse(f"a scene could not spell the name {name!r:.60}", fix)
        for value in values:
            if not isinstance(value, int):
                raise misuse(f"state cannot start as {value!r:.60}", "give a whole number")


def _spellings(names: Iterable[str], others: dict[str, str]) -> dict[str, str]:
    proper = {name: name for name in names}
    return proper | {other: name for other, name in others.items() if other not in proper}


def _known(name: str, real: Iterable[str], what: str) -> str:
    if name not in (names := list(real)):
        raise misuse(f'the game has declared no {what} "{name}"', suggest(name, names, what))
    return name
