"""What the unsynced half may see: an immutable copy of one frame, with no way back to the world."""

from collections.abc import Mapping
from types import MappingProxyType

import msgspec
from msgspec import Struct

from bonesmith.formats.stage.scene import AIR, SOLID, Scene
from bonesmith.play.stage.sim.state import Entity, Event, State, Value


class EntityView(Entity, frozen=True):  # type: ignore[misc]
    def __post_init__(self) -> None:
        msgspec.structs.force_setattr(self, "vars", MappingProxyType(self.vars))


class _Copy(State):
    entities: tuple[EntityView, ...]  # type: ignore[assignment]


_DECODER = msgspec.msgpack.Decoder(_Copy)


class View(Struct, frozen=True):
    """The fields are those of a `World`, in its units. `events` are those of the last step."""

    scene: Scene
    frame: int
    keys: int
    status: str
    score: int
    lives: int
    rescued: int
    rescues: int
    vars: Mapping[str, Value]
    tiles: tuple[str, ...]
    entities: tuple[EntityView, ...]
    player: EntityView | None
    events: tuple[Event, ...]

    def tile(self, column: int, row: int) -> str:
        """Beside the tiles is wall; above and below them is air."""
        if not 0 <= column < len(self.tiles[0]):
            return SOLID
        return self.tiles[row][column] if 0 <= row < len(self.tiles) else AIR

    def state_frames(self, entity: Entity) -> int:
        """How long it has been in its state: 0 on the first frame."""
        return self.frame - entity.since

    def art(self, entity: Entity) -> Mapping[str, str]:
        """Its line's art keys, over its prefab's, over `set art.KIND=` as `art`."""
        scene = self.scene
        placed = entity.id <= len(scene.entities)
        row = scene.entities[entity.id - 1] if placed else scene.prefabs.get(entity.prefab)
        of_kind = scene.settings.get(f"art.{entity.kind}")
        return {**({"art": of_kind} if of_kind else {}), **(row.art if row else {})}


def view_of(data: bytes, scene: Scene, tiles: tuple[str, ...], events: tuple[Event, ...]) -> View:
    state = _DECODER.decode(data)
    return View(
        scene=scene,
        frame=state.frame,
        keys=state.keys,
        status=state.status,
        score=state.score,
        lives=state.lives,
        rescued=state.rescued,
        rescues=state.rescues,
        vars=MappingProxyType(state.vars),
        tiles=tiles,
        entities=state.entities,
        player=next((each for each in state.entities if "control" in each.beh), None),
        events=events,
    )
