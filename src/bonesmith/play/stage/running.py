"""Playing a stage with no window, from a bot or a script of keys."""

from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from msgspec import Struct

from bonesmith.base import limits
from bonesmith.base.findings import Place
from bonesmith.formats.stage.keys import SPELT
from bonesmith.play.stage.plugins import Bot
from bonesmith.play.stage.recorder import rerecording
from bonesmith.play.stage.sim.state import ONE, Entity
from bonesmith.play.stage.sim.world import World


class Actor(Struct, frozen=True):
    """An entity for a report, in pixels and pixels a frame."""

    id: int
    name: str
    kind: str
    state: str
    x: float
    y: float
    vx: float
    vy: float
    cell: tuple[int, int]
    hp: int


class Traced(Struct, frozen=True):
    frame: int
    keys: str
    checksum: str
    player: Actor | None
    events: list[str]  # Each as NAME:ID.


class Outcome(Struct, frozen=True):
    scene: str
    scene_hash: str
    frames: int
    status: str
    score: int
    lives: int
    rescued: int
    rescues: int
    checksum: str
    events: dict[str, int]
    player: Actor | None
    entities: list[Actor]
    recording: Path | None
    trace: list[Traced] | None


def run(
    world: World,
    frames: int,
    inputs: Bot | bytes = b"",
    *,
    record: Path | None = None,
    force: bool = False,
    trace: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Outcome:
    """Plays a new world for `frames`, or until it is won or lost. After a script ends, no key is held."""
    limits.STAGE_FRAMES.check(frames, Place(), "lower --frames")
    counts: Counter[str] = Counter()
    traced = [_traced(world)] if trace else None
    with ExitStack() as stack:
        step = stack.enter_context(rerecording(world, record, force=force)).step if record else world.step
        while world.frame < frames and world.status == "playing":
            if isinstance(inputs, bytes):
                keys = inputs[world.frame] if world.frame < len(inputs) else 0
            else:
                keys = inputs(world.view()) or 0
            for event in step(keys):
                counts[event.name] += 1
            if traced is not None:
                traced.append(_traced(world))
            if progress:
                progress(world.frame, frames)
    return Outcome(
        scene=world.scene.name,
        scene_hash=world.scene.hash,
        frames=world.frame,
        status=world.status,
        score=world.score,
        lives=world.lives,
        rescued=world.rescued,
        rescues=world.rescues,
        checksum=world.checksum(),
        events=dict(sorted(counts.items())),
        player=actor(world, world.player) if world.player else None,
        entities=[actor(world, each) for each in world.entities],
        recording=record,
        trace=traced,
    )


def actor(world: World, entity: Entity) -> Actor:
    x, y, vx, vy = (each / ONE for each in (entity.x, entity.y, entity.vx, entity.vy))
    cell = entity.x // world.terrain.size, (entity.y - 1) // world.terrain.size
    return Actor(entity.id, entity.name, entity.kind, entity.state, x, y, vx, vy, cell, entity.hp)


def _traced(world: World) -> Traced:
    events = [f"{event.name}:{event.entity}" for event in world.events]
    player = actor(world, world.player) if world.player else None
    return Traced(world.frame, SPELT[world.keys], world.checksum(), player, events)
