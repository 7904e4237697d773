"""The built-in kinds, and the other spellings that a scene may use."""

from collections.abc import Mapping
from fractions import Fraction

from msgspec import Struct

# The built-in figures suit this tile, and lengths and speeds are scaled to a scene's own.
USUAL_TILE = 32
LENGTHS = ("hw", "hh", "jump", "range", "sight")
SPEEDS = ("speed", "vx", "vy")

Number = int | Fraction


class Kind(Struct, frozen=True):
    """Defaults for the entities of a kind, in a scene's units."""

    always: tuple[str, ...] = ()  # Behaviours that make it what it is.
    usually: tuple[str, ...] = ()  # Those that it has unless `beh=` says otherwise.
    scaled: Mapping[str, Number] = {}
    numbers: Mapping[str, Number] = {}  # A game's own figures, which are not scaled.
    words: Mapping[str, str] = {}


EVERY_KIND: dict[str, Number] = {
    "hw": 10,
    "hh": 15,
    "speed": 60,
    "jump": 80,
    "sight": 224,
    "damage": 1,
    "reload": Fraction(3, 2),
}
# What a behaviour needs in order to do anything, whatever the kind.
BY_BEHAVIOUR: dict[str, dict[str, Number]] = {
    "health": {"hp": 3},
    "lifetime": {"life": 2},
    "projectile": {"hw": 4, "hh": 2, "speed": 480},
    "control": {"hp": 5, "speed": 180, "reload": Fraction(1, 5)},
}
_FOE = ("harm", "gravity")
KINDS = {
    "player": Kind(("control",)),
    "enemy": Kind(_FOE, ("patrol",), {"hp": 2, "score": 100}),
    "gunner": Kind((*_FOE, "shoot"), ("patrol",), {"hp": 2, "score": 200}),
    "turret": Kind(("harm", "shoot"), (), {"hp": 4, "score": 200, "speed": 0, "hw": 12, "hh": 12}),
    "flyer": Kind(("harm", "fly"), ("patrol",), {"hp": 1, "score": 150, "hh": 8, "range": 96}),
    "boss": Kind(_FOE, ("chase", "shoot"), {"hp": 12, "score": 1000, "hw": 14}),
    "hostage": Kind(("rescue",), ("gravity",), {"score": 500}, words={"team": "player"}),
    "pickup": Kind(("pickup",), (), {"score": 50, "hw": 8, "hh": 8}),
    "medkit": Kind(("pickup",), (), {"heal": 2, "hw": 8, "hh": 8}),
    "checkpoint": Kind(("checkpoint",)),
    "goal": Kind(("goal",), (), {"score": 1000, "hw": 12}),
    "bullet": Kind(("projectile",), (), {"life": 1}),
    "hazard": Kind(("harm",), (), {"hw": 12, "hh": 8}),
    "crate": Kind((), ("gravity",), {"hp": 2, "speed": 0, "hw": 14, "hh": 14}),
    "prop": Kind(),
}
KIND_SPELLINGS = {
    "hero": "player",
    "grunt": "enemy",
    "thug": "enemy",
    "guard": "enemy",
    "walker": "enemy",
    "shooter": "gunner",
    "drone": "flyer",
    "rescue": "hostage",
    "coin": "pickup",
    "item": "pickup",
    "health": "medkit",
    "exit": "goal",
    "projectile": "bullet",
    "barrel": "crate",
    "decor": "prop",
}
BEHAVIOUR_SPELLINGS = {
    "player": "control",
    "input": "control",
    "climb": "control",
    "physics": "gravity",
    "collide": "solid",
    "collision": "solid",
    "tiles": "solid",
    "tilemap": "solid",
    "hurt": "harm",
    "damage": "harm",
    "hazard": "harm",
    "enemy": "harm",
    "shooter": "shoot",
    "bullet": "projectile",
    "hostage": "rescue",
    "exit": "goal",
}
