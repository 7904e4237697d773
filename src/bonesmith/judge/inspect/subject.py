"""What is inspected: a rig at one moment, and the bones and slots that were chosen."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property

import numpy as np

from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Finding, Misuse, Place
from bonesmith.base.names import listed, suggest
from bonesmith.engine.arrays import mesh_triangles, vertex_weights, world_transforms
from bonesmith.engine.draw.painter import Painter
from bonesmith.engine.layout import BLOCK, SlotField
from bonesmith.engine.model import Attachment
from bonesmith.engine.pose.poser import Poser, inactive_bone
from bonesmith.engine.pose.poses import Poses
from bonesmith.geometry.arrays import Indices
from bonesmith.judge.inspect.options import MOTION_LAYERS, Options
from bonesmith.judge.overlay import Points

STEPS_A_SECOND = 60
MOST_STEPS = 3600
_SETUP = "setup"
# Seconds. A duration read from a table is rounded, and may be just past the real end.
_ROUNDING = 0.005


class Subject:
    """Raises `Misuse` for every option that does not fit the rig."""

    def __init__(self, poser: Poser, painter: Painter, options: Options) -> None:
        self.poser, self.painter, self.model, self.options = poser, painter, poser.model, options
        animations = [each.name for each in self.model.animations]
        is_setup = options.animation == _SETUP and _SETUP not in animations
        self.animation = None if is_setup else options.animation
        self.time = options.time or 0.0
        whole = self.animation is not None and options.time is None
        self.layers = options.show or (("trails",) if whole else ("bones",))
        faults = list(self._timing_faults(animations))
        self.bones = _chosen(options.bones, [bone.name for bone in self.model.bones], "bone", faults)
        self.slots = _chosen(options.slots, [slot.name for slot in self.model.slots], "slot", faults)
        if self.bones and not any(poser.plan.active[bone] for bone in self.bones):
            faults.append(inactive_bone(self.model, self.bones[0]))
        if faults:
            raise Misuse(*faults)
        self.bones = [bone for bone in self.bones if poser.plan.active[bone]]
        self.duration = poser.duration(self.animation)
        self.pose = self.pose_at(self.time)
        self.origins, self.tips = (ends[0] for ends in bone_ends(self.pose))

    def pose_at(self, time: float) -> Poses:
        """One row: the pose that playing from the start reaches, physics included."""
        steps = min(MOST_STEPS, math.ceil(time * STEPS_A_SECOND)) if self.model.spring_count else 0
        # In one batch of one row, so that the last pose is row 0.
        rate = steps / time if steps else 1.0
        if not steps or time < _ROUNDING:
            return next(self.poser.at(self.animation, [time]))
        *_, last = self.poser.play(self.animation, rate, count=steps + 1, rows=1)
        return last

    @cached_property
    def active(self) -> list[int]:
        """The bones that the skin uses."""
        finite = np.isfinite(self.origins + self.tips).all(axis=1)
        return [bone for bone in np.flatnonzero(finite).tolist() if self.poser.plan.active[bone]]

    @cached_property
    def pictured(self) -> list[int]:
        return pictured_slots(self.pose)

    @cached_property
    def featured(self) -> list[int]:
        """The slots that show something and were chosen, by name or else by a bone that holds them."""
        showing = [slot for slot in self.pose.order if self.pose.attachments[slot] >= 0]
        if self.slots:
            return [slot for slot in showing if slot in self.slots]
        return [slot for slot in showing if not self.bones or not self.holders(slot).isdisjoint(self.bones)]

    @cached_property
    def focus(self) -> set[int]:
        """The bones that were chosen, or else those that hold the chosen slots. Empty for the whole rig."""
        return set(self.bones) or {bone for slot in self.slots for bone in self.holders(slot)}

    def attachment(self, slot: int) -> Attachment:
        return self.model.attachments[self.pose.attachments[slot]]

    def vertices(self, slot: int) -> Points:
        return slot_points(self.pose, slot)

    def triangles(self, slot: int) -> Indices:
        return mesh_triangles(self.model, self.attachment(slot))

    def weights(self, slot: int) -> tuple[list[int], Points]:
        """The bones that hold a slot's attachment, and their weights as [vertex, bone]."""
        bones, table = vertex_weights(self.model, slot, self.attachment(slot))
        used = (table > 0).any(axis=0)
        return bones[used].tolist(), table[:, used]

    def holders(self, slot: int) -> set[int]:
        return (
            set(self.weights(slot)[0]) if self.pose.attachments[slot] >= 0 else {self.model.slots[slot].bone}
        )

    def _timing_faults(self, animations: list[str]) -> Iterator[Finding]:
        if self.animation is None:
            needs = [f"--show {layer}" for layer in self.layers if layer in MOTION_LAYERS]
            if needs := needs + ["--time"] * (self.time > 0):
                fix = f"add --animation with one of {listed(animations)}"
                message = f"{needs[0]} needs an animation"
                yield USAGE.fail(message, Place(), fix=fix if animations else "drop it: the rig has none")
        elif self.animation not in animations:
            message = f'the rig has no animation "{self.animation}"'
            fix = suggest(self.animation, animations, "animation")
            yield USAGE.fail(message, Place(), found=self.animation, fix=fix)
        elif self.time > (end := self.poser.duration(self.animation)) + _ROUNDING:
            message, span = f'--time {self.time:g} is past the end of "{self.animation}"', f"0 to {end:.4g}"
            yield USAGE.fail(message, Place(), found=self.time, required=span, fix=f"give {span}, in seconds")


def bone_ends(poses: Poses) -> tuple[Points, Points]:
    """World origins and tips, each [row, bone, 2]."""
    world, lengths = world_transforms(poses).copy(), np.array([bone.length for bone in poses.model.bones])
    return world[..., 4:], world[..., 4:] + world[..., :2] * lengths[:, None]


def slot_points(pose: Poses, slot: int) -> Points:
    """[vertex, 2] in the world."""
    return np.array(pose.slot_vertices(0, slot)).reshape(-1, 2)


def pictured_slots(pose: Poses, among: Collection[int] | None = None) -> list[int]:
    """The slots whose art can be seen, back to front."""
    first = len(pose.model.bones) * BLOCK + SlotField.ALPHA
    slots = [
        slot for slot in pose.order if pose.pictures[slot] >= 0 and pose.values[first + slot * BLOCK] > 0
    ]
    return slots if among is None else [slot for slot in slots if slot in among]


def _chosen(asked: Sequence[str], names: list[str], noun: str, faults: list[Finding]) -> list[int]:
    """A real name means itself, even if it holds a comma or a star."""
    indices = {name: index for index, name in enumerate(names)}
    chosen: list[int] = []
    for word in (word for text in asked for word in ([text] if text in indices else re.split(r",\s*", text))):
        matches = [word] if word in indices else [name for name in names if fnmatchcase(name, word)]
        chosen += (indices[name] for name in matches)
        if not matches:
            fix = suggest(word, names, noun)
            faults.append(USAGE.fail(f'the rig has no {noun} "{word}"', Place(), found=word, fix=fix))
    return list(dict.fromkeys(chosen))
