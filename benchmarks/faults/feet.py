"""Feet that skate, sink and walk backward."""

import copy
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from faults.subject import Fault, Subject, bump

# The bones that lead the feet: IK targets, or feet that hang from nothing else.
_LEADS = re.compile(
    r"(front|rear)-(foot|leg)-target|foot-(front|back)-IK|(front|back)-leg-ik-target|(left|right)[- ]foot"
)


def _leads(rig: Subject) -> list[str]:
    found = [name for name in rig.free if _LEADS.fullmatch(name)]
    return [name for name in found if not any(name in rig.below(other) - {other} for other in found)]


def _feet(rig: Subject) -> set[str]:
    names = [*rig.bones, *(each.name for each in rig.model.slots)]
    return {name for name in names if re.search("foot|leg|shin", name)}


def _stance(rig: Subject, animation: str, bone: str) -> tuple[float, float]:
    """The middle and half the length of the longest stretch in which the bone goes backward, or is still."""
    duration = rig.poser.duration(animation)
    poses = next(rig.poser.play(animation, 60, rows=10_000))
    places = np.array([poses.bone(row, rig.bones[bone])[4:] for row in range(poses.count)])
    is_low = places[1:, 1] < np.quantile(places[:, 1], 0.1) + 0.015 * rig.size
    down = is_low & (np.diff(places[:, 0]) < 0.001 * rig.size)
    edges = np.flatnonzero(np.diff(down, prepend=False, append=False)).reshape(-1, 2) / 60
    start, end = max(edges.tolist(), key=lambda run: run[1] - run[0], default=(0, duration))
    return (start + end) / 2, (end - start) / 2


def _moved(rig: Subject, animation: str, way: tuple[float, float], what: str) -> Iterator[Fault]:
    for bone in rig.shuffled(_leads(rig)):
        middle, half = _stance(rig, animation, bone)
        move = rig.in_parent(rig.pose(animation, middle), bone, np.multiply(way, rig.size))
        ease = bump(middle, half)
        data = rig.with_offset(
            animation, bone, "translate", lambda time, move=move, ease=ease: move * ease(time)
        )
        side = re.findall("front|rear|back|left|right", bone)[0]
        foot = {each for each in _feet(rig) if side in each}
        # An IK target that goes out of reach moves the foot less, or lifts it.
        ankle = next(
            at
            for name, at in rig.bones.items()
            if name in foot and re.search("foot[0-9]?$|foot-[a-z]+$", name)
        )
        before, after = (rig.pose(animation, middle, each).bone(0, ankle)[4:] for each in (None, data))
        if np.abs(np.subtract(after, before) / rig.size - way).max() < 0.015:
            yield Fault("M05", f"{bone} {what}", data, animation, foot)


def skating(rig: Subject, animation: str) -> Iterator[Fault]:
    return _moved(rig, animation, (rig.random.choice((1, -1)) * rig.random.uniform(0.08, 0.12), 0), "skates")


def sinking(rig: Subject, animation: str) -> Iterator[Fault]:
    return _moved(rig, animation, (0, -rig.random.uniform(0.06, 0.1)), "sinks")


def backward(rig: Subject, animation: str) -> Iterator[Fault]:
    if "idle" not in animation:
        data = copy.deepcopy(rig.data)
        _reverse(data["animations"][animation], rig.poser.duration(animation))
        yield Fault("M06", "played backward", data, animation, _feet(rig))


def _reverse(holder: Any, duration: float) -> None:
    """Turns every list of eased keys round in time."""
    for name, keys in holder.items():
        if isinstance(keys, dict):
            _reverse(keys, duration)
        elif name not in ("attachment", "events", "drawOrder", "sequence"):
            curves = [key.pop("curve", None) for key in keys]
            for key, curve in zip(keys, [None, *curves], strict=False):
                key["time"] = max(0, duration - key.get("time", 0))
                if isinstance(curve, list):
                    quads = np.reshape(curve, (-1, 2, 2))[:, ::-1] * (-1, 1) + (duration, 0)
                    key["curve"] = quads.ravel().tolist()
            keys.reverse()
