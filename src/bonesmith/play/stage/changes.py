"""What changed from one frame to the next, which is how a recording can say what a replay got wrong.

A frame's changes are a JSON object: under "world" or an entity's id, the fields that are not as expected;
null for an entity that has gone. A field is expected to stay, but for x and y, which move by the new vx
and vy. So an entity at rest or at a steady walk costs nothing.
"""

from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from bonesmith.play.stage.sim.state import Entity, State

Fields = dict[str, Any]
Table = dict[str, Fields]  # By "world" or id.

_WORLD = tuple(name for name in State.__struct_fields__ if name not in ("frame", "entities"))
_ENTITY = Entity.__struct_fields__
_ENCODER = msgspec.json.Encoder(order="deterministic")
_DECODER = msgspec.json.Decoder(dict[str, Fields | None])


class Difference(Struct, frozen=True):
    """One field, in the simulation's units. `exists` is the field of an entity that only one side has."""

    entity: int | None  # None for the world's own fields.
    name: str
    field: str
    recorded: Any
    replayed: Any


class ChangeWriter:
    def __init__(self) -> None:
        self._world: Fields = {}
        self._entities: dict[int, Entity] = {}

    def changes(self, state: State) -> str:
        """Since the last call; empty if all is as expected."""
        world, before = _world_fields(state), self._entities
        changes: dict[str, Fields | None] = {}
        if world != self._world:
            changes["world"] = {key: value for key, value in world.items() if self._world.get(key) != value}
        self._world, self._entities = world, {}
        for entity in state.entities:
            if (expected := before.pop(entity.id, None)) is None:
                expected = Entity()
            expected.x += entity.vx
            expected.y += entity.vy
            if expected != entity:
                pairs = zip(_ENTITY, astuple(expected), astuple(entity), strict=True)
                changes[str(entity.id)] = {name: new for name, old, new in pairs if old != new}
                expected = replace(entity, vars=dict(entity.vars))
            self._entities[entity.id] = expected
        changes |= dict.fromkeys(map(str, before))
        return _ENCODER.encode(changes).decode() if changes else ""


def apply_changes(table: Table, changes: str) -> None:
    """Takes a table on by one frame. Raises `ValueError` or `TypeError` if the text is damaged."""
    read = _DECODER.decode(changes or "{}")
    for key, fields in read.items():
        if fields is None:
            table.pop(key, None)
        elif key not in table:
            table[key] = {} if key == "world" else _entity_fields(Entity(id=int(key)))
    for key, fields in table.items():
        given = read.get(key) or {}
        fields.update(given)
        if key != "world":
            fields["x"] += 0 if "x" in given else fields["vx"]
            fields["y"] += 0 if "y" in given else fields["vy"]


def differences(recorded: Table, state: State) -> list[Difference]:
    replayed = {"world": _world_fields(state)} | {str(e.id): _entity_fields(e) for e in state.entities}
    found = []
    for key in {**replayed, **recorded}:
        old, new = recorded.get(key), replayed.get(key)
        number, name = (None, key) if key == "world" else (int(key), str((new or old or {})["name"]))
        if old is None or new is None:
            found.append(Difference(number, name, "exists", old is not None, new is not None))
            continue
        old, new = _flat(old), _flat(new)
        unlike = (field for field in {**new, **old} if old.get(field) != new.get(field))
        found += [Difference(number, name, field, old.get(field), new.get(field)) for field in unlike]
    return found


def _world_fields(state: State) -> Fields:
    fields = {name: getattr(state, name) for name in _WORLD}
    return fields | {"vars": dict(state.vars), "edits": dict(state.edits)}


def _entity_fields(entity: Entity) -> Fields:
    return dict(zip(_ENTITY, astuple(entity), strict=True)) | {"beh": list(entity.beh)}


def _flat(fields: Fields) -> Fields:
    flat: Fields = {}
    for name, value in fields.items():
        inner = value if isinstance(value, dict) else None
        flat |= {name: value} if inner is None else {f"{name}.{key}": each for key, each in inner.items()}
    return flat
