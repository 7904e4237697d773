"""An actor with look-ats and writes, on a skeleton that a test describes."""

import math

from bonesmith.engine.layout import BLOCK, BoneField
from bonesmith.engine.live.kernels._actor import Actor, Cast
from bonesmith.engine.live.kernels._looks import Looks
from bonesmith.engine.live.kernels._writes import Writes
from bonesmith.engine.live.settings import Look
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.pose.poses import Poses
from support.models import poser_of


class Steered:
    """`animation` is a second `Writes` in the place of the tracks, so a test can move any bone."""

    def __init__(self, poser):
        self.model, count = poser.model, len(poser.model.bones)
        self.poses = Poses(poser.model, 1)
        self.actor = Actor(poser.tables, poser.plan, self.poses)
        self.animation, self.writes = Writes(count), Writes(count)
        self.looks = Looks(count, self.writes)
        self.actor.drive(0, self.animation)
        self.actor.drive(1, self.writes)
        self._cast = Cast([self.actor])

    def look(self, bone, target="it", **settings):
        self.looks.set(Look(bone=bone, target=target, **settings))
        self.actor.drive(2, self.looks, self.looks.bones())

    def aim_at(self, degrees, target="it"):
        """Puts the target in this direction from the world's origin."""
        self.looks.aim(target, 100 * math.cos(math.radians(degrees)), 100 * math.sin(math.radians(degrees)))

    def step(self, seconds=1 / 60, frames=1):
        for _ in range(frames):
            self._cast.advance(seconds)

    def local(self, bone):
        """Rotation, x, y and the two scales."""
        return tuple(self.poses.values[bone * BLOCK : bone * BLOCK + 5])

    def heading(self, bone, axis=0):
        """The degrees in the world at which the bone's `axis` is drawn."""
        a, b, c, d, _, _ = self.poses.bone(0, bone)
        x, y = math.cos(math.radians(axis)), math.sin(math.radians(axis))
        return math.degrees(math.atan2(c * x + d * y, a * x + b * y))

    def miss(self, bone, x, y, axis=0):
        """The degrees by which the bone's `axis` points past a point."""
        *_, origin_x, origin_y = self.poses.bone(0, bone)
        return apart(self.heading(bone, axis), math.degrees(math.atan2(y - origin_y, x - origin_x)))


def apart(first, second):
    return abs(math.remainder(first - second, 360))


def chain(*bones, cascades=(), **document):
    """Bones b0, b1 and so on, each the child of the one before unless it says. `cascades` is their modes."""
    named = [
        {"name": f"b{index}"} | ({"parent": f"b{index - 1}"} if index else {}) | bone
        for index, bone in enumerate(bones)
    ]
    model = poser_of(bones=named, **document).model
    for bone, mode in enumerate(cascades):
        model.setup[bone * BLOCK + BoneField.INHERIT] = mode
    return Steered(Poser(model))
