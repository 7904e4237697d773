# cython: infer_types=True
"""The driver that plants feet and steps them as the body moves.

Steps are planned in `begin`, on a rehearsal of the bones above the feet, because an IK target can be
placed before the hips are. Each leg is then solved under its real parent, in `guide`.
"""

from typing import Any

import cython
from cython.cimports.bonesmith.engine.live.kernels._actor import Driver
from cython.cimports.bonesmith.engine.live.kernels._reach import Goal, above, reach, seat_sole
from cython.cimports.bonesmith.engine.live.kernels._sites import drift_of, site_leg
from cython.cimports.bonesmith.engine.live.kernels._steps import stand, walk
from cython.cimports.bonesmith.engine.live.kernels.feet import (
    Cycle,
    Foot,
    Limb,
    Site,
    Walker,
    origin_of,
    point,
    scaled,
    size,
    turned,
    unit,
    within,
)
from cython.cimports.bonesmith.engine.pose.kernels._bones import place_bone
from cython.cimports.bonesmith.engine.pose.kernels._rig import Memory
from cython.cimports.bonesmith.engine.pose.kernels.maths import clamp, is_finite
from cython.cimports.bonesmith.engine.pose.kernels.tables import Affine, Placement, Pose
from cython.cimports.libc.string import memset

# World units from its place beyond which a foot does not count as planted.
MISS = cython.declare(cython.double, 0.05)


@cython.final
@cython.cclass
class Gait(Driver):
    """One actor's feet. `legs.gait_for` makes it, from a `legs.Build`."""

    walker: Walker
    memory: Memory
    state: bytearray
    guided: list[int]
    bone_count: cython.int
    pelvis: cython.int
    ground: cython.int
    up: cython.double
    # The bones to rehearse, parents first, and their world transforms from before the rehearsal.
    cast: cython.p_int
    cast_count: cython.int
    worlds: cython.pointer[Affine]
    # Whether this frame's steps have been planned.
    is_ready: cython.bint

    def __init__(self, build: Any) -> None:
        if self.memory is not None:
            raise ValueError("a gait is set up once")
        self.memory, count = Memory(), len(build.limbs)
        self.state = bytearray(cython.sizeof(Cycle) + count * cython.sizeof(Foot))
        walker = cython.address(self.walker)
        walker.cycle = cython.cast(cython.pointer[Cycle], self.memory.hold(self.state, 0))
        walker.feet = cython.cast(cython.pointer[Foot], walker.cycle + 1)
        walker.limbs = cython.cast(cython.pointer[Limb], self.memory.zeros(count, cython.sizeof(Limb)))
        walker.sites = cython.cast(cython.pointer[Site], self.memory.zeros(count, cython.sizeof(Site)))
        walker.stride, walker.step_time, walker.lift = build.stride, build.step_time, build.lift
        walker.from_above, walker.groups, self.up = build.from_above, build.groups, build.up
        bones = range(build.bone_count)
        self.pelvis, self.ground = _optional(bones, build.pelvis), _optional(bones, build.ground)
        self.guided = []
        for leg in range(count):
            self._add(leg, build.limbs[leg], bones)
        cast = [bones.index(each) for each in build.rehearsed]
        self.cast = cython.cast(cython.p_int, self.memory.zeros(len(cast), 4))
        self.worlds = cython.cast(cython.pointer[Affine], self.memory.zeros(len(cast), cython.sizeof(Affine)))
        for index, bone in enumerate(cast):
            self.cast[index] = bone
        walker.count, self.cast_count, self.bone_count = count, len(cast), len(bones)

    @cython.cfunc
    def _add(self, leg: cython.int, given: Any, bones: Any) -> object:
        limb = self.walker.limbs + leg
        limb.joints, limb.bend, limb.ik = range(3).index(given.joints), given.bend, given.ik
        limb.control, limb.ankle = bones.index(given.control), bones.index(given.ankle)
        limb.sole, limb.base = _optional(bones, given.sole), bones.index(given.base)
        limb.top = bones.index(given.top) if limb.joints or limb.ik >= 0 else -1
        limb.knee = bones.index(given.knee) if limb.joints == 2 or limb.ik >= 0 else -1
        limb.levels_sole, limb.sole_turn, limb.shin = given.levels_sole, given.sole_turn, given.shin
        limb.phase, limb.stretch = given.phase, given.stretch
        limb.handedness, limb.facing = given.handedness, given.facing
        limb.rest, limb.rest_heading = given.rest, given.rest_heading
        self.walker.feet[leg].progress = -1
        self.guided.append(limb.top if limb.joints else limb.control)
        if limb.ik >= 0 and limb.sole >= 0:
            self.guided.append(limb.sole)
        return None

    def bones(self) -> list[int]:
        """The bones to guide."""
        return list(self.guided)

    def planted(self) -> list[bool]:
        """For each leg, whether its foot is on the ground. If so on two frames running, it has not moved."""
        feet = self.walker.feet
        return [
            feet[leg].progress < 0 and feet[leg].jumped == 0 and feet[leg].missed == 0
            for leg in range(self.walker.count)
        ]

    def replant(self) -> None:
        """Has the next frame start afresh, with every foot at its home."""
        if self.walker.cycle:
            self.walker.cycle.started = False

    def save(self) -> bytes:
        return bytes(self.state)

    def load(self, data: bytes) -> None:
        if len(data) != len(self.state):
            raise ValueError("the state is that of another gait")
        self.state[:] = data

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def begin(self, pose: cython.pointer[Pose], seconds: cython.double) -> cython.bint:
        self.is_ready = False
        if pose.rig.bone_count != self.bone_count or not self.walker.count:
            return False
        walker, cycle = cython.address(self.walker), self.walker.cycle
        leg: cython.int
        if not cycle.started:
            memset(cycle, 0, cython.sizeof(Cycle) + walker.count * cython.sizeof(Foot))
        for leg in range(walker.count if seconds > 0 else 0):
            walker.feet[leg].drift = walker.feet[leg].seen
        self._rebase(pose.placement)
        if self._rehearse(pose):
            for leg in range(0 if cycle.started else walker.count):
                stand(walker, leg)
            walk(walker, seconds)
            total = cycle.sink + cycle.phase
            for leg in range(walker.count):
                total += size(walker.feet[leg].shown + walker.feet[leg].heading)
            self.is_ready = is_finite(total)
        # With no size, or no finite place, the legs are left as animated until that passes.
        cycle.started = self.is_ready
        for leg in range(walker.count):
            walker.feet[leg].missed = not self.is_ready
        if self.is_ready and self.pelvis >= 0:
            self._lower_pelvis(pose)
        self._end_rehearsal(pose)
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _rebase(self, stage: Placement) -> cython.void:
        """Leaves the feet where they are in the world, as the gait's space moves with the skeleton."""
        cycle = self.walker.cycle
        old, stage.scale_y = cycle.stage, stage.scale_y * self.up
        cycle.stage = stage
        x, y = old.scale_x / stage.scale_x, old.scale_y / stage.scale_y
        shift = point((old.x - stage.x) / stage.scale_x, (old.y - stage.y) / stage.scale_y)
        leg: cython.int
        for leg in range(self.walker.count if cycle.started else 0):
            foot = self.walker.feet + leg
            foot.place, foot.mark = scaled(foot.place, x, y) + shift, scaled(foot.mark, x, y) + shift
            foot.heading, foot.mark_heading = scaled(foot.heading, x, y), scaled(foot.mark_heading, x, y)
            foot.velocity = scaled(foot.velocity, x, y)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _rehearse(self, pose: cython.pointer[Pose]) -> cython.bint:
        """Places the legs as the other drivers have them. Returns whether every site is usable."""
        index: cython.int
        for index in range(self.cast_count):
            bone = self.cast[index]
            self.worlds[index] = pose.world[bone]
            parent = above(pose, bone)
            if pose.guided and pose.guided[bone]:
                pose.guide(pose, bone, cython.address(parent))
            place_bone(pose, bone, cython.address(parent))
        is_sound: cython.bint = True
        for index in range(self.walker.count):
            is_sound &= site_leg(cython.address(self.walker), index, pose, self.ground, self.pelvis >= 0)
        return is_sound

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _lower_pelvis(self, pose: cython.pointer[Pose]) -> cython.void:
        cycle, parent = self.walker.cycle, above(pose, self.pelvis)
        down = point(0, -cycle.sink * cycle.stage.scale_y)
        offset = within(cython.address(parent), down)
        if not is_finite(size(offset)):
            return
        pose.local[self.pelvis].x += offset.real
        pose.local[self.pelvis].y += offset.imag
        index: cython.int
        for index in range(self.walker.count):
            if self.walker.sites[index].give:
                self.walker.sites[index].base.y += down.imag

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _end_rehearsal(self, pose: cython.pointer[Pose]) -> cython.void:
        index: cython.int
        for index in range(self.cast_count):
            pose.world[self.cast[index]] = self.worlds[index]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _goal(self, leg: cython.int, turn: cython.double) -> Goal:
        """A foot in the world, turned by a further `turn` radians."""
        walker, foot, stage = cython.address(self.walker), self.walker.feet + leg, self.walker.cycle.stage
        site, raised = walker.sites + leg, foot.height / walker.stride
        if not walker.from_above:
            # The toes trail as it leaves the ground and rise to land, never by more than its height allows.
            pitch = foot.height / site.reach * 2.4 * clamp(3.2 * foot.progress - 2.2, -1, 1)
            turn += site.facing * clamp(pitch, -0.9, 0.9)
        place = scaled(foot.shown, stage.scale_x, stage.scale_y) + point(stage.x, stage.y)
        heading = scaled(turned(unit(foot.heading), turn), stage.scale_x, stage.scale_y)
        return Goal(place, heading, 1 + raised if walker.from_above else 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def guide(
        self, pose: cython.pointer[Pose], bone: cython.int, parent: cython.pointer[Affine]
    ) -> cython.void:
        leg: cython.int
        for leg in range(self.walker.count if self.is_ready else 0):
            limb, site = self.walker.limbs + leg, self.walker.sites + leg
            if bone == (limb.top if limb.joints else limb.control):
                if not pose.active[limb.ankle]:
                    continue
                # It may have been placed before in this frame.
                pose.local[limb.control] = site.control
                if limb.joints:
                    pose.local[limb.top] = site.top
                if limb.joints == 2:
                    pose.local[limb.knee] = site.knee
                goal = self._goal(leg, 0)
                reach(pose, limb, cython.address(goal))
            elif bone == limb.sole and limb.ik >= 0:
                goal = self._goal(leg, limb.sole_turn * site.facing * limb.facing)
                pose.local[bone].scale_x = site.sole.scale_x * goal.growth
                pose.local[bone].scale_y = site.sole.scale_y * goal.growth
                pose.local[bone].x, pose.local[bone].y = site.sole.x, site.sole.y
                seat_sole(pose, limb, cython.address(goal))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def finish(self, pose: cython.pointer[Pose]) -> cython.void:
        leg: cython.int
        for leg in range(self.walker.count if self.is_ready else 0):
            limb, foot = self.walker.limbs + leg, self.walker.feet + leg
            shown = origin_of(pose.world + (limb.sole if limb.sole >= 0 else limb.ankle))
            foot.missed = not size(shown - self._goal(leg, 0).place) < MISS
            foot.seen = drift_of(cython.address(self.walker.sites[leg].base), above(pose, limb.base))
        self.is_ready = False


def _optional(bones: range, bone: int) -> int:
    return -1 if bone == -1 else bones.index(bone)
