"""The puppets of a game, and the update that moves them all."""

import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from bonesmith.base import limits
from bonesmith.base.usage import misuse
from bonesmith.engine.live.kernels._actor import Cast
from bonesmith.play.puppet.arguments import number
from bonesmith.play.puppet.body import SavedBody
from bonesmith.play.puppet.events import Event, EventKind
from bonesmith.play.puppet.puppet import Listener, Procedural, Puppet
from bonesmith.play.puppet.rig import FilePath, Rig, load_build

if TYPE_CHECKING:
    from bonesmith.play.puppet.canvas import Canvas
    from bonesmith.play.puppet.pygame_canvas import PygameCanvas

_Saved = tuple[Puppet, SavedBody, dict[str, Procedural], tuple[tuple[EventKind, Listener], ...]]


class Snapshot:
    """A world at one moment, for `World.restore`. It lives in memory, and may be restored many times."""

    def __init__(self, world: "World", saved: list[_Saved]) -> None:
        self._world, self._saved, self._events = world, saved, world.events


class World:
    """Puppets of any rigs, posed together. Use a world from one thread; each may have its own."""

    def __init__(self) -> None:
        self._puppets: dict[Puppet, None] = {}
        self._events: tuple[Event, ...] = ()
        # The batch, its puppets, and those of them with procedural callbacks; None when out of date.
        self._lineup: tuple[Cast, list[Puppet], list[Puppet]] | None = None
        self._updating = False
        self._posing = threading.Lock()

    @property
    def puppets(self) -> tuple[Puppet, ...]:
        """In the order that they were spawned."""
        return tuple(self._puppets)

    @property
    def events(self) -> tuple[Event, ...]:
        """What fired in the last update."""
        return self._events

    def load(self, build: FilePath, *, atlas: FilePath | None = None) -> Rig:
        """Reads a build's folder or any Spine export. Raises `Refused` if it cannot be posed."""
        return load_build(build, atlas)

    def spawn(self, rig: Rig, x: float = 0.0, y: float = 0.0) -> Puppet:
        """A new puppet in its rest pose."""
        if not isinstance(rig, Rig):
            raise misuse(f"the rig is {rig!r:.60}", "pass what World.load, load_rig or build_rig returns")
        puppet = Puppet(self, rig, number(x, "x"), number(y, "y"))
        self._puppets[puppet] = None
        self._regroup()
        return puppet

    def despawn(self, puppet: Puppet) -> None:
        if not isinstance(puppet, Puppet) or puppet._world is not self:
            raise misuse(f"{puppet!r:.60} is not of this world", "pass a puppet that this world spawned")
        puppet._check()
        puppet._alive = False
        del self._puppets[puppet]
        self._regroup()

    def update(self, dt: float) -> None:
        """Moves every puppet on by `dt` seconds.

        Each pose is the rest pose, then keyframes, look-ats, procedural writes, world transforms and
        feet. If a callback or listener raises, the update is finished first, without that callback's writes.
        """
        dt = number(dt, "dt", 0, limits.DURATION.most)
        self._refuse_in_update("update")
        errors: list[Exception] = []
        self._updating = True
        try:
            for puppet in self._lined_up()[2]:
                _run_procedurals(puppet, dt, errors)
            cast, puppets, _ = self._lined_up()
            with self._posing:
                newsy = cast.advance(dt)
            self._events = tuple(event for index in newsy for event in _drained(puppets[index]))
            for event in self._events:
                _tell_listeners(event, errors)
        finally:
            self._updating = False
        if errors:
            if len(errors) > 1:
                errors[0].add_note(f"{len(errors) - 1} more callbacks raised in this update")
            raise errors[0]

    def render(self, canvas: "Canvas | PygameCanvas") -> None:
        """Draws every puppet, the first spawned at the back."""
        self._draw(canvas, list(self._puppets))

    def snapshot(self) -> Snapshot:
        """Everything about every puppet, but for what its callbacks keep for themselves."""
        self._refuse_in_update("snapshot")
        saved = [(each, each._body.save(), each._procedurals, each._listeners) for each in self._puppets]
        return Snapshot(self, saved)

    def restore(self, snapshot: Snapshot) -> None:
        """Goes back: puppets despawned since then live again, and those spawned since are despawned."""
        self._refuse_in_update("restore")
        if not isinstance(snapshot, Snapshot) or snapshot._world is not self:
            raise misuse("the snapshot is not of this world", "pass what this world's snapshot() returned")
        for puppet in self._puppets:
            puppet._alive = False
        self._puppets = {}
        for puppet, body, procedurals, listeners in snapshot._saved:
            puppet._alive, puppet._procedurals, puppet._listeners = True, procedurals, listeners
            puppet._body.load(body)
            self._puppets[puppet] = None
        self._events = snapshot._events
        self._regroup()

    def _draw(self, canvas: "Canvas | PygameCanvas", puppets: list[Puppet]) -> None:
        if not hasattr(canvas, "_draw"):
            raise misuse(f"the canvas is {canvas!r:.60}", "pass a Canvas, or a PygameCanvas(surface)")
        canvas._draw([puppet._figure() for puppet in puppets])

    def _regroup(self) -> None:
        self._lineup = None

    def _lined_up(self) -> tuple[Cast, list[Puppet], list[Puppet]]:
        if self._lineup is None:
            puppets = list(self._puppets)
            cast = Cast([puppet._kept.actor for puppet in puppets])
            self._lineup = cast, puppets, [puppet for puppet in puppets if puppet._procedurals]
        return self._lineup

    def _wait(self) -> None:
        """Holds another thread back while the batch, which runs without the GIL, has the puppets."""
        if self._posing.locked():
            with self._posing:
                pass

    def _refuse_in_update(self, call: str) -> None:
        if self._updating:
            raise misuse(f"{call} was called during an update", "call it after update returns")


def _run_procedurals(puppet: Puppet, dt: float, errors: list[Exception]) -> None:
    writes = puppet._kept.writes
    for name, callback in puppet._procedurals.items():
        # An earlier callback may have cleared this one, or despawned the puppet.
        if puppet._alive and puppet._procedurals.get(name) is callback:
            before = writes.save()
            if not _call(callback, (puppet, dt), f'the procedural callback "{name}"', errors):
                writes.load(before)


def _tell_listeners(event: Event, errors: list[Exception]) -> None:
    for kind, listener in event.puppet._listeners:
        if kind == event.kind and event.puppet._alive:
            _call(listener, (event,), f'a listener for "{event.name}"', errors)


def _call(
    callback: Callable[..., object], given: tuple[object, ...], who: str, errors: list[Exception]
) -> bool:
    """Whether it returned. One puppet's fault must not leave the others a frame behind."""
    try:
        callback(*given)
    except Exception as error:
        error.add_note(f"raised by {who}")
        errors.append(error)
        return False
    return True


def _drained(puppet: Puppet) -> Iterator[Event]:
    body = puppet._kept
    for _, index, key in body.playback.tracks.drain():
        animation = body.mould.model.animations[index]
        if key < 0:
            yield Event("complete", puppet, animation.name, animation.duration, animation.name)
        else:
            yield Event("event", puppet, animation.name, **asdict(animation.events[key]))
