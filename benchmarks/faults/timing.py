"""Loops that pop, joints that snap, and springs that ring."""

import copy
from collections.abc import Iterator

from faults.subject import Fault, Subject


def popped(rig: Subject, animation: str) -> Iterator[Fault]:
    duration = rig.poser.duration(animation)
    for bone in rig.shuffled(rig.data["animations"][animation].get("bones", {})):
        data = copy.deepcopy(rig.data)
        named = data["animations"][animation]["bones"][bone]
        name = rig.random.choice([each for each in ("rotate", "translate") if each in named] or [None])
        if name and len(named[name]) > 1:
            field, amount = ("value", 20) if name == "rotate" else ("y", 0.05 * rig.size)
            named[name][-1][field] = named[name][-1].get(field, 0) + amount * rig.random.choice((1, -1))
            if rig.changed(rig.pose(animation, duration), rig.pose(animation, duration, data)) > 0.04:
                yield Fault("M04", f"last {name} key of {bone} changed", data, animation, rig.names(bone))


def stray_key(rig: Subject, animation: str) -> Iterator[Fault]:
    """One frame at 30 a second is a quarter turn or more out."""
    time = round(rig.poser.duration(animation) * rig.random.uniform(0.3, 0.7) * 60) / 60
    for bone in rig.shuffled(rig.free):
        turn = rig.random.uniform(90, 170) * rig.random.choice((1, -1))
        data = rig.with_offset(
            animation, bone, "rotate", lambda at, turn=turn: turn * max(0, 1 - 30 * abs(at - time))
        )
        if rig.changed(rig.pose(animation, time), rig.pose(animation, time, data)) > 0.06:
            yield Fault("M08", f"stray key on {bone}", data, animation, rig.names(bone))


def flipped_ik(rig: Subject, animation: str) -> Iterator[Fault]:
    duration = rig.poser.duration(animation)
    for ik in rig.shuffled(rig.data.get("constraints", [])):
        if ik["type"] == "ik" and len(ik["bones"]) == 2:
            data = copy.deepcopy(rig.data)
            named = data["animations"][animation].setdefault("ik", {})
            first = named.get(
                ik["name"],
                [{key: ik[key] for key in ("mix", "softness", "bendPositive", "stretch") if key in ik}],
            )[0]
            first = {key: value for key, value in first.items() if key not in ("time", "curve")}
            flip = first | {"time": duration * 0.4, "bendPositive": not first.get("bendPositive", True)}
            named[ik["name"]] = [first, flip, first | {"time": duration * 0.7}]
            time = duration * 0.4 + 0.01
            if rig.changed(rig.pose(animation, time), rig.pose(animation, time, data)) > 0.1:
                names = {name for bone in (*ik["bones"], ik["target"]) for name in rig.names(bone)}
                yield Fault("M08", f"IK {ik['name']} flipped", data, animation, names)


def undamped(rig: Subject, animation: str) -> Iterator[Fault]:
    """A spring with no damping, on a long bone with art of its own. The rig's own is used if it has one."""
    poses = rig.pose(animation, 0)
    for bone in rig.shuffled(rig.free):
        has_art = any(poses.pictures[slot] >= 0 for slot in rig.slots_on({bone}))
        data = copy.deepcopy(rig.data)
        own = [
            each
            for each in data.setdefault("constraints", [])
            if each["type"] == "physics" and each["bone"] == bone
        ]
        moves = (
            poses.bone(0, rig.bones[bone])[4]
            - rig.pose(animation, rig.poser.duration(animation) / 3).bone(0, rig.bones[bone])[4]
        )
        if (
            (own or has_art)
            and rig.model.bones[rig.bones[bone]].length > 0.04 * rig.size
            and abs(moves) > 0.01 * rig.size
        ):
            spring = {
                "type": "physics",
                "name": "seeded",
                "bone": bone,
                "rotate": 1,
                "inertia": 0.5,
                "strength": 100,
            }
            data["constraints"] += [] if own else [spring]
            (own or [spring])[0]["damping"] = 1
            yield Fault("M09", f"undamped spring on {bone}", data, animation, rig.names(bone))
