"""Carrying a rig's idle along: its blinks, breath and breeze, on whatever a clip does not drive."""

from collections.abc import Iterator

from bonesmith.author.mocap.mapping import PoseMap
from bonesmith.author.trial import Json
from bonesmith.engine.layout import Step
from bonesmith.judge.lint.rig import Rig

IDLE = "idle"
_TICK = 1e-4  # seconds: key times are written to this, and keys that are nearer are one


def with_idle(animation: Json, motion: Json, rig: Rig, mapping: PoseMap) -> Json | None:
    """The idle is stretched to play a whole number of times. None if nothing of it can be carried."""
    idle = motion["animations"].get(IDLE)
    if not idle or not idle["duration"]:
        return None
    seconds = idle["duration"] * (60 / idle["bpm"] if "bpm" in idle else 1)
    laps = max(1, round(animation["duration"] / seconds))
    lap = animation["duration"] / laps
    stretch = lap / idle["duration"]
    free = _Free(animation, motion.get("groups", {}), rig, mapping)
    tracks = [
        track | {"keys": keys}
        for each in idle.get("tracks", [])
        for track in _by_member(each, free.groups)
        if free.allows(track)
        for keys in [_tiled(track, stretch, lap, laps)]
    ]
    tracks = [{name: v for name, v in each.items() if name not in ("lag", "repeat")} for each in tracks]
    waves = [
        each | {"period": each.get("period", idle["duration"]) * stretch}
        for each in idle.get("oscillate", [])
        if free.allows(each)
    ]
    if not tracks and not waves:
        return None
    return (
        animation
        | {"tracks": [*animation.get("tracks", []), *tracks]}
        | ({"oscillate": waves} if waves else {})
    )


class _Free:
    """What can be keyed without moving a mapped bone from its aim, or a foot from its place."""

    def __init__(self, animation: Json, groups: dict[str, list[str]], rig: Rig, mapping: PoseMap) -> None:
        model, self.groups = rig.model, groups
        names = [each.name for each in model.bones]
        driven = {
            *mapping.segments(),
            *(each["bone"] for each in animation.get("tracks", []) if "bone" in each),
        }
        bones = {names.index(each) for each in driven}
        sources = {
            each.source
            for at, each in enumerate(model.constraints)
            if each.kind in (Step.IK, Step.TRANSFORM) and bones & set(model.moved_by(at))
        }
        legs = {names.index(bone) for bone, ends in mapping.segments().items() if ends[1].endswith("ankle")}

        def above(some: set[int]) -> set[str]:
            return {names[each] for bone in some for each in rig.lineage(bone)}

        self._posed, self._sized = above(bones | sources), driven | above(legs | sources)

    def allows(self, track: Json) -> bool:
        if "slot" in track:
            return True
        bones = [track["bone"]] if "bone" in track else self.groups.get(track.get("group", ""), [])
        # A breath swells the chest, but turns nothing.
        taken = self._sized if track["property"].startswith("scale") else self._posed
        return bool(bones) and not taken.intersection(bones) and "mirror" not in track


def _by_member(track: Json, groups: dict[str, list[str]]) -> Iterator[Json]:
    """A group's track as one for each member. Groups of constraints are left out."""
    if "group" not in track:
        yield track
        return
    name = track["property"]
    is_bone = name.startswith(("rotate", "translate", "scale", "shear", "inherit"))
    kind = "bone" if is_bone else "slot" if name.startswith(("attachment", "rgb", "alpha")) else None
    for index, member in enumerate(groups[track["group"]] if kind else []):
        keys = [
            key | {"v": key["v"][member]} if isinstance(key.get("v"), dict) else key for key in track["keys"]
        ]
        lag = track.get("lag", 0) + index * track.get("stagger", 0)
        yield {
            kind or "": member,
            "property": name,
            "lag": lag,
            "repeat": track.get("repeat", 1),
            "keys": keys,
        }


def _tiled(track: Json, stretch: float, lap: float, laps: int) -> list[Json]:
    """Its keys, with lag and repeats spelt out, once for each lap. Where two meet, the later one stays."""
    own, keys = track["keys"], list[Json]()
    starts = [
        track.get("lag", 0) + each * (own[-1]["t"] - own[0]["t"]) for each in range(track.get("repeat", 1))
    ]
    for shift in (count * lap + start * stretch for count in range(laps) for start in starts):
        for key in own:
            time = min(round(shift + key["t"] * stretch, 4), lap * laps)
            moved = key | {"t": time}
            if isinstance(key.get("curve"), list):
                moved["curve"] = [
                    each if at % 2 else round(shift + each * stretch, 4)
                    for at, each in enumerate(key["curve"])
                ]
            while keys and keys[-1]["t"] > time - _TICK * 1.5:
                keys.pop()
            keys.append(moved)
    return keys
