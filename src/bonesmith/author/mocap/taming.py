"""What to give up when a person's motion folds a rig or pulls it apart: springs first, then joint range."""

import numpy as np
from msgspec import Struct

from bonesmith.author.mocap.mapping import PoseMap
from bonesmith.author.mocap.solve.result import Ranges
from bonesmith.geometry.arrays import Floats, Points
from bonesmith.judge.lint import codes
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.rules import RULES
from bonesmith.judge.lint.run import judge
from bonesmith.judge.lint.sighting import Sighting

_BREAKAGE = [each for each in RULES if each.code in (codes.M01_PART_DETACHED, codes.M03_MESH_FOLDS)]
_NARROWER, _CALMER = 0.75, 0.4
_SLIGHT = 5  # degrees: a joint that is turned less than this is not the cause


class Restraint(Struct, frozen=True):
    """`narrowed` limit bones' turns, beyond the rig's own ranges. `springs` is the mix of its physics."""

    narrowed: Ranges = {}
    springs: float = 1.0

    def __str__(self) -> str:
        parts = [
            f'"{bone}" turns only from {low:.0f} to {high:.0f} degrees'
            for bone, (low, high) in self.narrowed.items()
        ]
        return ", ".join(parts + [f"the springs are at {self.springs:.0%}"] * (self.springs < 1))

    def within(self, ranges: Ranges) -> Ranges:
        both = dict(ranges)
        for bone, (low, high) in self.narrowed.items():
            least, most = ranges.get(bone, (-360, 360))
            both[bone] = max(low, least), min(high, most)
        return both


def breakage(clip: Clip) -> list[Sighting]:
    """The folds and detached parts that `lint` would report."""
    return judge(clip, _BREAKAGE).sightings


def tightened(restraint: Restraint, clip: Clip, sightings: list[Sighting], mapping: PoseMap) -> Restraint:
    """The same restraint if there is nothing more to try."""
    model, narrowed, springs = clip.model, dict(restraint.narrowed), restraint.springs
    sprung = {model.bones[each.source].name for each in model.constraints if each.spring >= 0}
    for sighting in sightings:
        turns = {bone: _turns(clip, bone) for bone in _movers(clip, sighting)}
        sizes = {bone: abs(turns[bone][sighting.frame]) for bone in mapping.segments() if bone in turns}
        suspects = [bone for bone in sorted(sizes, key=lambda each: -sizes[each]) if sizes[bone] > _SLIGHT]
        if sighting.bone in sprung or (not suspects and sprung & turns.keys()):
            springs = restraint.springs * _CALMER
        elif suspects:
            bone = sighting.bone if sighting.bone in suspects else suspects[0]
            # The other end is where the bone gets to anyway, so that the range is less than a full circle.
            reached = float(min(turns[bone].min(), 0)) - _SLIGHT, float(max(turns[bone].max(), 0)) + _SLIGHT
            low, high = narrowed.get(bone, reached)
            limit = float(turns[bone][sighting.frame]) * _NARROWER
            narrowed[bone] = (low, min(high, limit)) if limit > 0 else (max(low, limit), high)
    return Restraint(narrowed, springs)


def _movers(clip: Clip, sighting: Sighting) -> list[str]:
    """The bones that the sighting names, and those that carry its art."""
    model = clip.model
    carriers = [
        model.bones[bone].name
        for slot, attachment, _ in clip.played.shown()
        if model.slots[slot].name in sighting.slots
        for bone in model.bones_of(slot, attachment)
    ]
    return sorted({*carriers, *sighting.bones, *([sighting.bone] if sighting.bone else [])})


def _turns(clip: Clip, name: str) -> Floats:
    """By frame: from its setup angle to its parent, in degrees, after all constraints."""
    bone = next(at for at, each in enumerate(clip.model.bones) if each.name == name)
    now, drawn = _local_axis(clip.played, bone), _local_axis(clip.rig.setup, bone)[0]
    return np.asarray(np.angle(now * np.conj(drawn), deg=True))


def _local_axis(frames: Frames, bone: int) -> Points:
    origin = frames.origins[:, bone]
    axis = frames.in_parent(bone, origin + frames.world[:, bone, :2]) - frames.in_parent(bone, origin)
    return np.asarray(axis @ (1, 1j))
