"""A professional rig to put faults into, and pictures that show whether a fault took.

Nothing here uses lint's own idea of parts, feet or cycles.
"""

import copy
import json
import random
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bonesmith.engine.draw.painter import Painter, drawn_bounds
from bonesmith.engine.load import load
from bonesmith.engine.model import fullest_skin
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.pose.poses import Poses
from bonesmith.engine.take import without_physics
from bonesmith.formats.spine.locating import find_atlas
from bonesmith.formats.spine.timelines import timelines
from bonesmith.formats.viewport import Box, framing
from bonesmith.judge.check.keying import Keying

CYCLE = re.compile(r"walk|run|sneak|(\w+-)?idle|run-(linear|rough)")
PIXELS = 400


class Fault(NamedTuple):
    """Lint must raise `code` on the animation, naming one of `names`."""

    code: str
    what: str
    data: Any
    animation: str
    names: set[str]


class Subject:
    def __init__(self, path: Path, scratch: Path, seed: int) -> None:
        self.path, self.scratch, self.atlas = path, scratch, find_atlas(path)
        self.data = json.loads(path.read_text())
        self.random = random.Random(f"{seed} {path.stem}")
        self.model, self.export = load(path)
        self.painter = Painter(self.model, self.export)
        self.skin = fullest_skin(self.model)
        self.poser = without_physics(Poser(self.model, self.skin))
        self.bones = {bone.name: index for index, bone in enumerate(self.model.bones)}
        self.cycles = [each.name for each in self.model.animations if CYCLE.fullmatch(each.name)]
        box = drawn_bounds(self.pose(None, 0))
        self.size = max(box.right - box.left, box.top - box.bottom) if box else 1.0
        constrained = {name for each in self.data.get("constraints", []) for name in each.get("bones", [])}
        self.free = [name for name in list(self.bones)[1:] if name not in constrained]

    def save(self, data: Any) -> Path:
        (self.scratch / "faulty.json").write_text(json.dumps(data))
        return self.scratch / "faulty.json"

    def pose(self, animation: str | None, time: float, data: Any = None) -> Poses:
        poser = (
            self.poser
            if data is None
            else without_physics(Poser(load(self.save(data), self.atlas)[0], self.skin))
        )
        return next(poser.at(animation, [time]))

    def picture(self, poses: Poses, slots: Iterable[int] | None = None, like: Poses | None = None) -> Any:
        """Three sizes of the figure square around `like`, with PIXELS to its size."""
        box = drawn_bounds(like or poses) or Box(0, 0, 0, 0)
        x, y, half = (box.left + box.right) / 2, (box.bottom + box.top) / 2, self.size
        view = framing(Box(x - half, y - half, x + half, y + half), 2 * PIXELS, 0)
        painter = self.painter.for_variant(poses.model)
        return painter.draw(poses, view, slots=None if slots is None else list(slots))[0]

    def changed(self, before: Poses, after: Poses) -> float:
        """The side of a square with the area that differs, as a share of the figure's size."""
        one, other = (self.picture(each, like=before).astype(int) for each in (before, after))
        return float(np.sqrt((np.abs(one - other).max(axis=2) > 48).sum())) / PIXELS

    def below(self, bone: str) -> set[str]:
        found = {bone}
        for each in self.data["bones"]:
            found |= {each["name"]} if each.get("parent") in found else set()
        return found

    def slots_on(self, bones: set[str]) -> list[int]:
        return [at for at, each in enumerate(self.data["slots"]) if each["bone"] in bones]

    def names(self, bone: str) -> set[str]:
        """The bone and its own slots."""
        return {bone, *(self.model.slots[at].name for at in self.slots_on({bone}))}

    def shuffled(self, items: Iterable[Any]) -> list[Any]:
        items = list(items)
        return self.random.sample(items, len(items))

    def in_parent(self, poses: Poses, bone: str, move: Any) -> Any:
        """A move in the world, as a bone's translation."""
        a, b, c, d, _, _ = poses.bone(0, self.model.bones[self.bones[bone]].parent)
        return np.linalg.solve([[a, b], [c, d]], move)

    def with_offset(self, animation: str, bone: str, name: str, offset: Callable[[float], Any]) -> Any:
        """The rig, with `offset(time)` added to a bone's "rotate" or "translate" at 60 keys a second."""
        data, duration = copy.deepcopy(self.data), self.poser.duration(animation)
        stated = self.export.sound_document().animations[animation]
        keying = Keying(list(timelines(stated, self.export.source.root)), bone, name)
        fields = ["value"] if name == "rotate" else ["x", "y"]
        keys = [
            {"time": time}
            | dict(zip(fields, np.add(keying.value_at(time), offset(time)).tolist(), strict=True))
            for time in np.linspace(0, duration, round(duration * 60) + 1).tolist()
        ]
        named = data["animations"][animation].setdefault("bones", {}).setdefault(bone, {})
        for each in [each for each in named if each.startswith(name)]:
            del named[each]
        named[name] = keys
        return data


def bump(middle: float, half: float) -> Callable[[float], float]:
    """Eases from 0 to 1 at `middle`, and back, within `half` on either side."""
    return lambda time: 0.5 + 0.5 * float(np.cos(np.pi * min(abs(time - middle) / half, 1)))
