"""One character in a world. Angles are radians, and points are in the rig's own coordinates."""

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, get_args, overload

from msgspec.structs import replace

from bonesmith.base.findings import Misuse, Place
from bonesmith.base.usage import misuse
from bonesmith.engine.live.legs import leg_of
from bonesmith.engine.live.settings import Look, Stepping
from bonesmith.engine.pose.poses import Poses
from bonesmith.play.puppet.arguments import named, number, optional, pair, text
from bonesmith.play.puppet.blueprint import Blueprint
from bonesmith.play.puppet.body import Body, Stance
from bonesmith.play.puppet.codes import PUPPET_DESPAWNED
from bonesmith.play.puppet.events import Event, EventKind, conflict
from bonesmith.play.puppet.hits import hit_test
from bonesmith.play.puppet.rig import Rig
from bonesmith.play.puppet.topdown import Animation
from bonesmith.play.puppet.triangles import Triangles, triangles

if TYPE_CHECKING:
    from bonesmith.play.puppet.canvas import Canvas
    from bonesmith.play.puppet.pygame_canvas import PygameCanvas
    from bonesmith.play.puppet.world import World

Procedural = Callable[["Puppet", float], object]
Listener = Callable[[Event], object]

DEFAULT_TARGET = "default"
_NOTHING, _UNPINNED = -1, -2
# From a top-down bone's x axis to the way that it faces, in degrees.
_UP = -90.0


class Puppet:
    """What `World.spawn` returns. What it is told shows at the next `World.update`."""

    def __init__(self, world: "World", rig: Rig, x: float, y: float) -> None:
        self._world, self._rig = world, rig
        self._kept = Body(rig._mould, x, y)
        self._alive = True
        # These are replaced, never edited, so that a callback may change them as they run.
        self._procedurals: dict[str, Procedural] = {}
        self._listeners: tuple[tuple[EventKind, Listener], ...] = ()

    def __repr__(self) -> str:
        stance = self._kept.stance
        return f"<Puppet at ({stance.x:g}, {stance.y:g})>" if self._alive else "<Puppet, despawned>"

    def _repr_png_(self) -> bytes | None:
        from bonesmith.play.puppet.portrait import portrait

        return portrait(self) if self._alive else None

    def _check(self) -> None:
        if not self._alive:
            fix = "check `puppet.alive` first, or spawn another"
            raise Misuse(PUPPET_DESPAWNED.fail("the puppet has been despawned", Place(), fix=fix))
        self._world._wait()

    @property
    def _body(self) -> Body:
        """The way in for every method."""
        self._check()
        if self._kept.mould is not self._rig._mould:
            self._kept.remould(self._rig._mould)
        return self._kept

    @property
    def rig(self) -> Rig:
        return self._rig

    @property
    def alive(self) -> bool:
        """False once it is despawned, when every method raises."""
        return self._alive

    def despawn(self) -> None:
        self._world.despawn(self)

    # Animations

    def register_animation(self, anim: Animation) -> None:
        """Lets a top-down puppet play an animation, in place of any that has its name."""
        self._check()
        index = self._rig._adopt(anim)
        self._body.playback.register(anim, index)

    def add_track(self, name: str, bones: Iterable[str], *, children: bool = True) -> None:
        """Names a track that owns these bones: what plays on it moves nothing else."""
        self._body.playback.add_track(name, bones, children)

    def play(
        self,
        name: str,
        *,
        loop: bool | None = None,
        speed: float = 1.0,
        track: int | str | None = None,
        mix: float | None = None,
        alpha: float = 1.0,
        additive: bool = False,
    ) -> None:
        """Fades to an animation, from its start, in place of whatever plays or waits on its track.

        `loop`, `track` and `mix` (the fade's seconds) default to what the rig's files say. Higher
        tracks, then named ones, are mixed over lower ones by `alpha`, or added to them.
        """
        self._body.playback.start(
            name, track, None, loop=loop, speed=speed, mix=mix, alpha=alpha, additive=additive
        )

    def queue(
        self,
        name: str | None,
        *,
        delay: float = 0.0,
        loop: bool | None = None,
        speed: float = 1.0,
        track: int | str | None = None,
        mix: float | None = None,
        alpha: float = 1.0,
        additive: bool = False,
    ) -> None:
        """Plays an animation after the last on its track, so that the fade ends as that one next does.

        A positive `delay` starts it that many seconds into that one instead, and a negative one that much
        sooner. A `name` of None fades the track out.
        """
        delay = number(delay, "delay")
        self._body.playback.start(
            name, track, delay, loop=loop, speed=speed, mix=mix, alpha=alpha, additive=additive
        )

    def stop(self, name: str, *, mix: float | None = None) -> None:
        """Fades an animation out, wherever it plays or waits."""
        self._body.playback.stop(text(name, "the animation"), mix)

    def stop_all(self, *, mix: float | None = None) -> None:
        self._body.playback.stop(None, mix)

    def is_playing(self, name: str) -> bool:
        """False while it waits or fades out, and once it has ended and only holds its last pose."""
        return self._body.playback.is_playing(name)

    def on(self, kind: EventKind, listener: Listener) -> None:
        """Calls `listener(event)` after an update, for each "event" key or each "complete"."""
        self._check_callback(listener)
        if kind not in get_args(EventKind):
            fix = 'listen for "event" and look at its `name`, or for "complete"'
            raise misuse(f"the kind of event is {kind!r:.60}", fix)
        self._listeners += ((kind, listener),)

    def off(self, kind: EventKind, listener: Listener) -> None:
        self._check_callback(listener)
        self._listeners = tuple(each for each in self._listeners if each != (kind, listener))

    # Place

    def position(self) -> tuple[float, float]:
        stance = self._body.stance
        return stance.x, stance.y

    def facing(self) -> float:
        """The way that it last moved, as the rotation of a bone that faces so. It starts at 0."""
        return self._body.stance.facing

    def move_to(self, x: float, y: float) -> None:
        """Moves it at once. Its physics feels the move, and its feet step after it."""
        body, x, y = self._body, number(x, "x"), number(y, "y")
        old = body.stance
        dx, dy = x - old.x, y - old.y
        facing = math.atan2(dx, -dy) if body.mould.blueprint.top_down else math.atan2(dy, dx)
        body.stand(Stance(x, y, old.scale_x, old.scale_y, facing if dx or dy else old.facing))

    def teleport(self, x: float, y: float) -> None:
        """Moves it unfelt: its physics starts from rest, its feet come along, and `facing` stays."""
        self._body.teleport(number(x, "x"), number(y, "y"))

    def set_scale(self, x: float, y: float | None = None) -> None:
        """Scales it about its position. `y` defaults to the size of `x`, so -1 mirrors left for right."""
        body, x = self._body, number(x, "x")
        body.stand(replace(body.stance, scale_x=x, scale_y=abs(x) if y is None else number(y, "y")))

    def bone_world_transform(self, bone: str) -> tuple[float, float, float]:
        """x, y and rotation, as of the last update."""
        body = self._body
        index = named(body.mould.bones, bone, "bone")
        x, y = body.poses.bone(0, index)[4:]
        return x, y, body.turn_and_scale(index)[0]

    def bone_world_scale(self, bone: str) -> tuple[float, float]:
        """As of the last update. In a build, x is never negative, and a mirrored bone's y is."""
        body = self._body
        return body.turn_and_scale(named(body.mould.bones, bone, "bone"))[1:]

    # Look-ats

    def look_at(
        self,
        bone: str,
        target: str | None = DEFAULT_TARGET,
        *,
        speed: float | None = None,
        slerp: float | None = None,
        limits: tuple[float, float] | None = None,
        axis: float = 0.0,
    ) -> None:
        """Turns a bone to a named target whenever that is set. A `target` of None frees the bone.

        It snaps, unless it has a `speed` (radians a second at most) or a `slerp` (the rate a second of
        an exponential approach). `limits` are the least and most that it turns from its rest rotation.
        `axis` is the direction to aim, measured from the way that the bone faces.
        """
        body = self._body
        index = named(body.mould.bones, bone, "bone")
        if target is None:
            body.looks.remove(index)
        else:
            low, high = (0.0, 0.0) if limits is None else pair(limits, "limits")
            if low > high:
                raise misuse(f"limits are {limits}", "put the lesser angle first")
            look = Look(
                bone=index,
                target=text(target, "the target"),
                axis=math.degrees(number(axis, "axis")) + (_UP if body.mould.blueprint.top_down else 0.0),
                speed=None if speed is None else math.degrees(number(speed, "speed", 0)),
                slerp=optional(slerp, "slerp", 0),
                limits=None if limits is None else (math.degrees(low), math.degrees(high)),
            )
            body.looks.set(look)
        body.guide_looks()

    @overload
    def set_look_target(self, target: str, x: float, y: float) -> None: ...
    @overload
    def set_look_target(self, target: float, x: float, /) -> None: ...
    def set_look_target(self, target: str | float, x: float, y: float | None = None) -> None:
        """Puts a named target at a world point. With only x and y, it is the one named "default"."""
        if y is None and not isinstance(target, str):
            self._body.looks.aim(DEFAULT_TARGET, number(target, "x"), number(x, "y"))
        else:
            self._body.looks.aim(text(target, "the target"), number(x, "x"), number(y, "y"))

    def clear_look_target(self, target: str | None = None) -> None:
        """Gives the bones that follow a target, or any target, back to the animations."""
        self._body.looks.clear(None if target is None else text(target, "the target"))

    # Procedural motion

    def set_procedural(self, name: str, callback: Procedural) -> None:
        """Calls `callback(puppet, dt)` in every update, in place of any with this name."""
        self._check_callback(callback)
        self._procedurals = {**self._procedurals, text(name, "the name"): callback}
        self._world._regroup()

    def clear_procedural(self, name: str) -> None:
        self._check()
        self._procedurals = {key: each for key, each in self._procedurals.items() if key != name}
        self._world._regroup()

    def write_bone(
        self,
        bone: str,
        *,
        rot: float | None = None,
        pos: tuple[float, float] | None = None,
        scl: tuple[float, float] | None = None,
    ) -> None:
        """Sets channels of a bone's local transform for one update: this one, in a callback.

        Raises `ChannelConflict`, and writes nothing, if a playing animation keys one of them.
        """
        body = self._body
        index = named(body.mould.bones, bone, "bone")
        channels = [name for name, value in (("rot", rot), ("pos", pos), ("scl", scl)) if value is not None]
        if keyed := body.playback.keying(index, channels):
            raise conflict(bone, *keyed)
        body.writes.write(
            index,
            None if rot is None else math.degrees(number(rot, "rot")),
            None if pos is None else pair(pos, "pos"),
            None if scl is None else pair(scl, "scl"),
        )

    # Feet

    def plant_feet(
        self,
        feet: Iterable[str],
        *,
        joints: int | None = None,
        stride: float | None = None,
        step_time: float | None = None,
        lift: float | None = None,
        from_above: bool | None = None,
    ) -> None:
        """Has these bones stay on the ground and step as the puppet moves. No feet turns that off.

        `joints` is how many bones above each foot reach for it: 0, 1 or 2. `stride` and `lift` are in
        the rig's units, and `step_time` in seconds. What is left out is worked out from the rig.
        """
        body = self._body
        if joints not in (None, 0, 1, 2):
            raise misuse(f"joints is {joints!r:.60}", "pass 0, 1 or 2")
        names = (feet,) if isinstance(feet, str) else tuple(feet)
        stepping = Stepping(
            legs=[leg_of(body.mould.model, named(body.mould.bones, foot, "bone"), joints) for foot in names],
            stride=optional(stride, "stride", 0),
            step_time=optional(step_time, "step_time", 0),
            lift=optional(lift, "lift", 0),
            from_above=body.mould.blueprint.top_down if from_above is None else bool(from_above),
        )
        body.step_with(stepping, names)

    def planted_feet(self) -> list[str]:
        """The feet that were on the ground at the last update."""
        body = self._body
        planted = [] if body.gait is None else body.gait.planted()
        return [foot for foot, is_down in zip(body.feet, planted, strict=True) if is_down]

    # Skins, shapes and pictures

    def set_skin(self, *skins: str | None) -> None:
        """Wears these skins over the default one, in place of those that it wore. Later ones win."""
        body = self._body
        body.wear(tuple(named(body.mould.skins, skin, "skin").name for skin in skins if skin is not None))

    def set_attachment(self, slot: str, attachment: str | None) -> None:
        """Shows an attachment, or with None nothing, whatever animations key, until `clear_attachment`."""
        body = self._body
        index = named(body.mould.slots, slot, "slot")
        names = {name: n for n, (owner, name) in enumerate(body.mould.model.placeholders) if owner == index}
        shown = _NOTHING if attachment is None else named(names, attachment, f'attachment in "{slot}" named')
        body.playback.tracks.pin(index, shown)

    def clear_attachment(self, slot: str) -> None:
        """Gives a slot back to the animations."""
        body = self._body
        body.playback.tracks.pin(named(body.mould.slots, slot, "slot"), _UNPINNED)

    def hit_test(self, x: float, y: float) -> list[str]:
        """The slots whose bounding boxes hold a world point, front first; in a top-down rig, the bones."""
        blueprint, poses = self._figure()
        return hit_test(blueprint.model, poses, number(x, "x"), number(y, "y"), drawn=blueprint.top_down)

    def triangles(self) -> Triangles:
        """The last update's picture as arrays, for any engine to draw."""
        return triangles(*self._figure())

    def render(self, canvas: "Canvas | PygameCanvas") -> None:
        """Draws it over what is on the canvas."""
        self._world._draw(canvas, [self])

    def _figure(self) -> tuple[Blueprint, Poses]:
        body = self._body
        return body.mould.blueprint, body.poses

    def _check_callback(self, callback: object) -> None:
        self._check()
        if not callable(callback):
            raise misuse(f"the callback is {callback!r:.60}", "pass a function")
