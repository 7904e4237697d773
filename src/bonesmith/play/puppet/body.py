"""One puppet's actor and drivers: wiring them together, reading the pose, saving and loading it all."""

import math
from array import array
from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.engine.layout import BLOCK, BoneField, Cascade
from bonesmith.engine.live.kernels._actor import Actor
from bonesmith.engine.live.kernels._looks import Looks
from bonesmith.engine.live.kernels._writes import Writes
from bonesmith.engine.live.legs import gait_for
from bonesmith.engine.live.settings import Stepping
from bonesmith.engine.pose.poses import Poses
from bonesmith.play.puppet.mould import Cue, Mould
from bonesmith.play.puppet.playback import Playback

# The order in which drivers run. A look-at leaves a written rotation alone, so writes win.
TRACKS, WRITES, LOOKS, GAIT = range(4)


class Stance(Struct, frozen=True):
    """Where a puppet stands in the world. `facing` is in radians."""

    x: float
    y: float
    scale_x: float = 1.0
    scale_y: float = 1.0
    facing: float = 0.0


class SavedBody(Struct, frozen=True, kw_only=True):
    stance: Stance
    skins: tuple[str, ...]
    stepping: Stepping | None
    feet: tuple[str, ...]
    animations: Mapping[str, Cue]
    owners: dict[str, frozenset[int]]
    drivers: tuple[Any, Any, Any, Any]
    arrays: tuple["array[Any]", ...]


class Body:
    def __init__(self, mould: Mould, x: float, y: float) -> None:
        self.mould, model = mould, mould.model
        self.skins = mould.first_skins
        self.poses = Poses(model, 1)
        self.poses.count = 1
        self.actor = Actor(mould.tables, mould.plan(self.skins), self.poses)
        self.stand(Stance(x, y))
        self.actor.rest()
        self.playback = Playback(mould)
        self.writes = Writes(len(model.bones))
        self.looks = Looks(len(model.bones), self.writes)
        for look in mould.blueprint.looks:
            self.looks.set(look)
        self.actor.drive(TRACKS, self.playback.tracks)
        self.actor.drive(WRITES, self.writes)
        self.guide_looks()
        stepping = mould.blueprint.stepping
        self.step_with(
            stepping, tuple(model.bones[leg.foot].name for leg in stepping.legs) if stepping else ()
        )

    def stand(self, stance: Stance) -> None:
        self.stance = stance
        self.actor.place(stance.x, stance.y, stance.scale_x, stance.scale_y)

    def teleport(self, x: float, y: float) -> None:
        self.stand(replace(self.stance, x=x, y=y))
        springs = self.actor.state
        springs[:] = array("d", [0.0]) * len(springs)
        if self.gait is not None:
            self.gait.replant()

    def guide_looks(self) -> None:
        self.actor.drive(LOOKS, self.looks, self.looks.bones())

    def step_with(self, stepping: Stepping | None, feet: tuple[str, ...]) -> None:
        """`feet` are the legs' names as the game knows them; a leg may move an IK target in its place."""
        self.gait = gait_for(self.mould.model, stepping) if stepping and stepping.legs else None
        self.stepping, self.feet = stepping, feet
        self.actor.drive(GAIT, self.gait, self.gait.bones() if self.gait is not None else ())

    def wear(self, skins: tuple[str, ...]) -> None:
        self.skins = skins
        self.actor.wear(self.mould.tables, self.mould.plan(skins))

    def remould(self, mould: Mould) -> None:
        """Carries on with the same rig, which has gained animations or art."""
        self.mould, self.poses.model = mould, mould.model
        self.playback.remould(mould)
        self.actor.drive(TRACKS, self.playback.tracks)
        self.wear(self.skins)

    def turn_and_scale(self, bone: int) -> tuple[float, float, float]:
        """A bone's world rotation in radians, and its world scale."""
        if not self.mould.blueprint.top_down:
            a, b, c, d, _, _ = self.poses.bone(0, bone)
            return math.atan2(c, a), math.hypot(a, c), math.copysign(math.hypot(b, d), a * d - b * c)
        # A matrix cannot tell two negative scales from half a turn, so the cascade is followed up.
        degrees, scale_x, scale_y, inherits = 0.0, self.stance.scale_x, self.stance.scale_y, True
        while bone >= 0:
            local = self.poses.values[bone * BLOCK : (bone + 1) * BLOCK]
            degrees += local[BoneField.ROTATION]
            if inherits:
                scale_x, scale_y = scale_x * local[BoneField.SCALE_X], scale_y * local[BoneField.SCALE_Y]
                inherits = local[BoneField.INHERIT] == Cascade.WHOLE
            bone = self.mould.model.bones[bone].parent
        is_mirrored = self.stance.scale_x * self.stance.scale_y < 0
        return math.radians(-degrees if is_mirrored else degrees), scale_x, scale_y

    def save(self) -> SavedBody:
        gait = None if self.gait is None else self.gait.save()
        return SavedBody(
            stance=self.stance,
            skins=self.skins,
            stepping=self.stepping,
            feet=self.feet,
            animations=self.playback.animations,
            owners=self.playback.owners,
            drivers=(self.playback.tracks.save(), self.writes.save(), self.looks.save(), gait),
            arrays=tuple(each[:] for each in self._arrays()),
        )

    def load(self, saved: SavedBody) -> None:
        self.stand(saved.stance)
        if saved.skins != self.skins:
            self.wear(saved.skins)
        if saved.stepping is not self.stepping:
            self.step_with(saved.stepping, saved.feet)
        self.playback.animations, self.playback.owners = saved.animations, saved.owners
        drivers = (self.playback.tracks, self.writes, self.looks, self.gait)
        for driver, state in zip(drivers, saved.drivers, strict=True):
            if driver is not None:
                driver.load(state)
        self.guide_looks()
        for live, kept in zip(self._arrays(), saved.arrays, strict=True):
            live[:] = kept

    def _arrays(self) -> tuple["array[Any]", ...]:
        poses = self.poses
        shown = (poses.vertices, poses.attachments, poses.pictures, poses.order)
        return (self.actor.state, poses.values, poses.world, *shown)
