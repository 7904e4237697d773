"""Add soft motion."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bonesmith.geometry.arrays import Floats
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.timing.springs import swings
from bonesmith.learn.exam.bars import Bar, Reading
from bonesmith.learn.exam.figure import Figure, lengths, span
from bonesmith.learn.exam.likeness import LIKENESS, likeness
from bonesmith.learn.exam.soundness import SOUNDNESS, soundness
from bonesmith.learn.exam.task import Task
from bonesmith.learn.exam.wren import motion_spec, named, original, rig_spec, tip_of, write_project

_STORY = """\
Wren has a looping `walk`, but her ponytail and the tail of her scarf (slots `ponytail` and `scarf_tail`)
are as stiff as boards.

Make both bend, and swing by physics, so that they will follow any animation. Keys on them are allowed, but
earn nothing. Leave the rest of her as it is. A part's root is where it is tied on, at world (-68, 714) and
(-26, 528), and its tip is the tenth of its art that is furthest from there.
"""
BODY = Bar(
    "body",
    "how far her head, trunk, hands or boots are from where the given walk puts them",
    "restore the given walk, and put springs only on the new bones",
    most=0.5,
    unit="%",
)
ROOTS = Bar(
    "roots",
    "how far either part's root strays from its place on the head or the chest",
    "start the chain at the root, and let its springs `rotate`, with no `x` or `y`",
    most=1,
    unit="%",
)
SETTLES = Bar(
    "settles",
    "how wide any spring still swings, 2 s after she stops",
    "lower that spring's `damping`, which is the share of its speed that it keeps",
    most=0.2,
    unit="%",
)
TRIANGLES = Bar(
    "triangles", "in the two parts together", "lower `triangles` in each mesh's generator", most=200
)
# By slot: the bone that it hangs from, and its image's centre there.
_PARTS = {"ponytail": ("head", 63, 136.5), "scarf_tail": ("chest", 64.5, 87.5)}
_SWING = {
    slot: Bar(
        f"{slot} swing",
        "how wide physics swings its tip, to and fro",
        "give each bone of its chain a physics constraint with `rotate`; more `inertia` swings wider",
        least,
        15,
        "%",
    )
    for slot, least in (("ponytail", 2), ("scarf_tail", 1))
}
_BEND = {
    slot: Bar(
        f"{slot} bend",
        "how far physics bends its art out of any rigid placing",
        "it must be a mesh that is weighted to a chain of two or more bones, each with a spring; if it is, "
        "raise their `inertia`, such as to 0.6, or add a bone",
        least=least,
        unit="%",
    )
    for slot, least in (("ponytail", 0.3), ("scarf_tail", 0.15))
}
_BODY = ("head", "torso", "hand_l", "hand_r", "boot_l", "boot_r")
_PATIENCE = 2.0  # seconds


def _write_inputs(folder: Path) -> None:
    rig, motion = rig_spec(), motion_spec("walk")
    chains = tuple(f"{slot}_" for slot in _PARTS)
    for section in ("bones", "constraints"):
        rig[section] = [each for each in rig[section] if not each["name"].startswith(chains)]
    for slot, (bone, x, y) in _PARTS.items():
        named(rig["slots"], slot)["bone"] = bone
        rig["skins"]["default"][slot] = {slot: {"image": f"{slot}.png", "x": x, "y": y, "rotation": -90}}
    walk = motion["animations"]["walk"]
    walk["tracks"] = [each for each in walk["tracks"] if not each.get("bone", "").startswith(chains)]
    write_project(folder, rig, motion)


def _measure(figure: Figure) -> Iterator[Reading]:
    if not (yield from likeness(figure)):
        return
    clip, given = figure.clip("walk", loop=True), original().clip("walk", loop=True)
    if (len(clip.played), clip.duration) != (len(given.played), given.duration):
        yield Reading(BODY, np.inf, f"the walk lasts {clip.duration:g} s, not {given.duration:g} s")
        return
    apart = {slot: _moves(figure, slot, clip) - _moves(original(), slot, given) for slot in _BODY}
    distance, slot = max((lengths(each).max(), slot) for slot, each in apart.items())
    yield Reading(BODY, float(figure.percent(distance)), f'slot "{slot}"' if distance >= 1 else "")
    strays = {}
    for slot in _PARTS:
        root = original().joint(f"{slot}_1")
        played, keyed = figure.paint(slot, clip.played), figure.paint(slot, clip.keyed)[: len(clip.played)]
        tip = (played - keyed)[:, tip_of(figure, slot)].mean(axis=1)
        yield Reading(_SWING[slot], float(figure.percent(span(tip))))
        yield Reading(_BEND[slot], float(figure.percent(_bend(played, keyed))))
        tied = given.played.origins[:, original().bones[f"{slot}_1"]]
        strays[slot] = lengths(figure.follow(slot, root, clip.played) - tied).max()
    slot = max(strays, key=strays.__getitem__)
    yield Reading(ROOTS, float(figure.percent(strays[slot])), f'slot "{slot}"')
    widths = [
        (each.width, figure.model.constraints[each.constraint].name) for each in swings(clip, _PATIENCE)
    ]
    width, spring = max(widths, default=(0.0, ""))
    yield Reading(SETTLES, float(figure.percent(width)), f'"{spring}"' if width >= 0.1 else "")
    yield Reading(TRIANGLES, sum(len(figure.surfaces[slot].triangles) for slot in _PARTS))
    yield from soundness(figure, clip)


def _moves(figure: Figure, slot: str, clip: Clip) -> Floats:
    return figure.middle(slot, clip.played) - figure.middle(slot)


def _bend(played: Floats, keyed: Floats) -> float:
    """The furthest that a speck lies from the keyed pose, once that is turned and moved to fit best."""
    bent, stiff = ((each - each.mean(axis=1, keepdims=True)) @ np.array([1, 1j]) for each in (played, keyed))
    turn = np.exp(1j * np.angle((bent * stiff.conj()).sum(axis=1, keepdims=True)))
    return float(np.abs(bent - stiff * turn).max())


TASK = Task(
    name="soft",
    title="Add soft motion",
    story=_STORY,
    animation="walk",
    loop=True,
    bars=(*LIKENESS, BODY, *_SWING.values(), *_BEND.values(), ROOTS, SETTLES, TRIANGLES, *SOUNDNESS),
    swinging=tuple(_PARTS),
    write_inputs=_write_inputs,
    measure=_measure,
)
