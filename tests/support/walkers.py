"""Small creatures with legs, and a way to walk them about and record their feet."""

import cmath
import math

from bonesmith.engine.layout import BLOCK, BoneField, Cascade
from bonesmith.engine.live.kernels._actor import Actor, Cast
from bonesmith.engine.live.kernels._writes import Writes
from bonesmith.engine.live.legs import gait_for, leg_of
from bonesmith.engine.live.settings import Stepping
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.pose.poses import Poses
from support.models import poser_of


def creature(count, joints, inherit=Cascade.WHOLE):
    """Seen from above and facing -y. Legs are in pairs from the front; an odd number stand in a ring."""
    bones = [{"name": "root"}, {"name": "body", "parent": "root"}]
    for leg in range(count):
        side, row = (-1, 1)[leg % 2], leg // 2 - (count / 2 - 1) / 2
        hip, out = complex(10 * side, (40 if count == 4 else 12) * row), complex(side, 0.6 * row)
        if count % 2:
            out = cmath.rect(1, math.tau * leg / count)
            hip = 10 * out
        if count == 2:
            hip, out = hip * 0.8, complex(0.3 * side, -1)
        angle, parent = math.degrees(cmath.phase(out)), "body"
        parts = {
            0: [("foot", hip + (4 if count == 2 else 30) * out / abs(out), 0)],
            1: [("thigh", hip, angle), ("foot", 14 if count == 2 else 24, -angle)],
            2: [("thigh", hip, angle - 45 * side), ("shin", 24, 90 * side), ("foot", 24, -angle - 45 * side)],
        }[joints]
        for name, at, rotation in parts:
            bones.append(
                {"name": f"{name}{leg}", "parent": parent, "x": at.real, "y": at.imag, "rotation": rotation}
            )
            parent = f"{name}{leg}"
    model = poser_of(bones=bones).model
    for bone in range(len(bones)):
        model.setup[bone * BLOCK + BoneField.INHERIT] = inherit
    return Poser(model)


def sidelong(count=2, joints=2, ik=False):
    return poser_of(**sidelong_document(count, joints, ik))


def sidelong_document(count, joints, ik):
    """Seen from the side and facing +x, on legs 100 long that are dead straight."""
    bones = [{"name": "root"}, {"name": "body", "parent": "root", "y": 105}]
    constraints = []
    for leg in range(count):
        x = 110 * (leg // 2) + 4 * (leg % 2)
        length = 100 / joints
        bones.append({"name": f"thigh{leg}", "parent": "body", "x": x, "rotation": -90, "length": length})
        if joints == 2:
            bones.append({"name": f"shin{leg}", "parent": f"thigh{leg}", "x": length, "length": length})
        bones.append({"name": f"foot{leg}", "parent": bones[-1]["name"], "x": length, "rotation": 90})
        if ik:
            bones.append({"name": f"target{leg}", "parent": "root", "x": x, "y": 5})
            chain = {"bones": [f"thigh{leg}", f"shin{leg}"], "target": f"target{leg}", "bendPositive": False}
            constraints.append({"type": "ik", "name": f"leg{leg}"} | chain)
    return {"bones": bones, "constraints": constraints}


class Walker:
    """An actor with a gait. `frames` has, for each frame, each foot's (planted, place, radians)."""

    def __init__(self, poser, from_above=True, feet=None, joints=None, body="body", **settings):
        self.model = model = poser.model
        self.index = {bone.name: at for at, bone in enumerate(model.bones)}
        self.feet = feet or [name for name in self.index if name.startswith("foot")]
        self.body = self.index[body]
        self.poses = Poses(model, 1)
        self.poses.count = 1
        self.actor = Actor(poser.tables, poser.plan, self.poses)
        legs = [leg_of(model, self.index[name], joints) for name in self.feet]
        self.gait = gait_for(model, Stepping(legs=legs, from_above=from_above, **settings))
        self.writes = Writes(len(model.bones))
        self.actor.drive(1, self.writes)
        self.actor.drive(3, self.gait, self.gait.bones())
        self.cast, self.frames, self.time = Cast([self.actor]), [], 0.0

    def place(self, name):
        return complex(*self.poses.bone(0, self.index[name])[4:])

    def axes(self, name):
        a, b, c, d, *_ = self.poses.bone(0, self.index[name])
        return complex(a, c), complex(b, d)

    def step(self, seconds, at=0j, turn=None, scale=(1, 1)):
        """One frame, with the skeleton at a place and the body written to `turn` degrees."""
        self.actor.place(at.real, at.imag, *scale)
        if turn is not None:
            self.writes.write(self.body, turn, None, None)
        self.cast.advance(seconds)
        self.time += seconds
        feet = zip(self.gait.planted(), self.feet, strict=True)
        self.frames.append([(down, self.place(name), cmath.phase(self.axes(name)[0])) for down, name in feet])

    def follow(self, route, seconds, fps=60, watch=None):
        """`route` gives the arguments of `step` for a time."""
        for _ in range(round(seconds * fps)):
            self.step(1 / fps, *route(self.time + 1 / fps))
            if watch:
                watch(self)
        return self

    def slip(self):
        """The most that any foot moved, and turned, from where it landed."""
        moved = turned = 0.0
        for track in zip(*self.frames, strict=True):
            landed = None
            for down, place, angle in track:
                landed = (landed or (place, angle)) if down else None
                if landed:
                    moved = max(moved, abs(place - landed[0]))
                    turned = max(turned, abs(math.remainder(angle - landed[1], math.tau)))
        return moved, turned

    def duties(self, since=0):
        """Each foot's share of frames on the ground."""
        tracks = zip(*self.frames[since:], strict=True)
        return [sum(each[0] for each in track) / len(track) for track in tracks]

    def landings(self, leg):
        """The frames on which a foot came down."""
        down = [frame[leg][0] for frame in self.frames]
        return [at for at in range(1, len(down)) if down[at] and not down[at - 1]]
