"""Giving effects to a drafted rig: a slot for each, on a bone of its own under the root."""

import math
from pathlib import Path, PurePosixPath

import msgspec
import numpy as np

from bonesmith.author.fit.posing import choices, setup_stance, visibility
from bonesmith.author.fit.shot import Shot, Stance, Subject, Tracked
from bonesmith.author.fit.zero.art import Art
from bonesmith.author.fit.zero.effects.finding import Streak, streaks_of
from bonesmith.author.fit.zero.effects.fitting import ALPHA, ANGLE, SIZE, TINT, Kind, Scene, Spark
from bonesmith.author.trial import Json, trial_of
from bonesmith.engine.layout import BLOCK, BoneField, SlotField
from bonesmith.formats.viewport import Viewport
from bonesmith.geometry.arrays import Floats

# The frames for which a slot stays empty between two effects, so that neither is seen to fly to the other.
_REST = 2
_FIELDS = [BoneField.ROTATION, BoneField.X, BoneField.Y, BoneField.SCALE_X, BoneField.SCALE_Y]


def with_effects(
    rig: Json, subject: Subject, tracked: list[Tracked], arts: list[Art], shots: list[Shot], scratch: Path
) -> tuple[Json, Subject, list[Tracked]]:
    """The first three, with whatever effects explain more of the shots; or as they were, if none does."""
    scenes = [
        [
            Scene(subject, stance, picture, shot.background, track.viewport)
            for stance, picture in zip(track.stances, shot.pictures, strict=True)
        ]
        for shot, track in zip(shots, tracked, strict=True)
    ]
    kinds, casts = _cast(rig, streaks_of(arts, scenes))
    if not kinds:
        return rig, subject, tracked
    rig, path = _spec(rig, kinds), scratch / "drafted-effects.json"
    path.write_bytes(msgspec.json.encode(rig))
    with trial_of(path) as trial:
        compiled = trial.rig({"rest": {"duration": 0}})
    grown, tracks = Subject(compiled.model, compiled.export, None), []
    for track, cast in zip(tracked, casts, strict=True):
        stances = [_carried(stance, subject, grown, kinds) for stance in track.stances]
        for name, streak in cast.items():
            _pose(grown, stances, name, streak, track.viewport)
        shares = np.array([visibility(grown, stance, track.viewport) for stance in stances])
        shares[:, _slots(subject, grown)] = track.visibility
        tracks.append(Tracked(stances, shares, track.viewport))
    return rig, grown, tracks


def _cast(rig: Json, shots: list[list[Streak]]) -> tuple[dict[str, Kind], list[dict[str, Streak]]]:
    """Each new slot's kind by name, and what each shot shows in them. Effects take turns in a slot."""
    taken = {each["name"] for each in (*rig["bones"], *rig["slots"])}
    kinds: dict[str, Kind] = {}
    casts: list[dict[str, Streak]] = [{} for _ in shots]
    for cast, streaks in zip(casts, shots, strict=True):
        for streak in streaks:
            kind = streak[min(streak)].kind
            near = {frame + step for frame in streak for step in range(-_REST, _REST + 1)}
            free = [name for name in kinds if near.isdisjoint(cast.get(name, {}))]
            name = next((name for name in free if kinds[name] == kind), None)
            if name is None:
                stem = PurePosixPath(kind.stamp.art.file).stem
                names = [stem, *(f"{stem}{number + 2}" for number in range(len(taken)))]
                name = next(each for each in names if each not in taken)
                taken.add(name)
            kinds[name], cast[name] = kind, cast.get(name, {}) | streak
    return kinds, casts


def _spec(rig: Json, kinds: dict[str, Kind]) -> Json:
    slots, skin = list(rig["slots"]), dict(rig["skins"]["default"])
    for name, kind in sorted(kinds.items(), key=lambda item: item[1].depth)[::-1]:
        blend = {"blend": "additive"} if kind.additive else {}
        slots.insert(kind.depth, {"name": name, "bone": name, "attachment": None, **blend})
    for name, kind in kinds.items():
        skin[name] = {kind.stamp.art.file.rsplit(".", 1)[0]: {"image": kind.stamp.art.file}}
    bones = [*rig["bones"], *({"name": name, "parent": "root"} for name in kinds)]
    return rig | {"bones": bones, "slots": slots, "skins": {"default": skin}}


def _slots(old: Subject, new: Subject) -> list[int]:
    names = [slot.name for slot in new.model.slots]
    return [names.index(slot.name) for slot in old.model.slots]


def _carried(stance: Stance, old: Subject, new: Subject, kinds: dict[str, Kind]) -> Stance:
    """The same pose in the grown rig, whose new bones come last."""
    found, slots, bones = setup_stance(new), np.array(_slots(old, new)), len(old.model.bones)
    blocks, given = found.values.reshape(-1, BLOCK), stance.values.reshape(-1, BLOCK)
    blocks[:bones] = given[:bones]
    blocks[len(new.model.bones) + slots] = given[bones : bones + len(slots)]
    for slot, shown, before, after in zip(
        slots, stance.attachments, choices(old), map(choices(new).__getitem__, slots), strict=True
    ):
        found.attachments[slot] = after[before.index(shown)] if shown >= 0 else -1
    found.order[[slot.name not in kinds for slot in new.model.slots]] = slots[stance.order]
    return found


def _pose(subject: Subject, stances: list[Stance], name: str, streak: Streak, viewport: Viewport) -> None:
    """While it does not show, it waits where it will appear, or stays where it was last."""
    model = subject.model
    bone, slot = ([each.name for each in named].index(name) for named in (model.bones, model.slots))
    for frame, stance in enumerate(stances):
        spark, blocks = streak[min(streak, key=lambda at: abs(at - frame))], stance.values.reshape(-1, BLOCK)
        blocks[bone, _FIELDS] = _in_world(spark, viewport)
        blocks[len(model.bones) + slot, : SlotField.ALPHA + 1] = *spark.state[TINT], spark.state[ALPHA]
        stance.attachments[slot] = choices(subject)[slot][0] if frame in streak else -1


def _in_world(spark: Spark, viewport: Viewport) -> Floats:
    size = math.exp(spark.state[SIZE]) / viewport.scale
    x, y = viewport.to_world(*spark.kind.stamp.matrix(spark.state)[:2, 2])
    return np.array([-math.degrees(spark.state[ANGLE]), x, y, size, size])
