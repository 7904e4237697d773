"""Running the rules over a rig's animations."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from bonesmith.base.findings import Refused
from bonesmith.base.progress import Progress
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.cycles import is_cycle
from bonesmith.judge.lint.rig import Rig
from bonesmith.judge.lint.rule import Rule
from bonesmith.judge.lint.rules import RULES
from bonesmith.judge.lint.sighting import Sighting, Skip


class Verdict(Struct, frozen=True):
    """One rule's outcome on one clip. `detail` is why it did not run."""

    code: str
    status: Literal["PASS", "WARN", "SKIP"]
    detail: str | None = None


class Judged(Struct, frozen=True):
    """What the rules made of one clip."""

    clip: Clip
    verdicts: list[Verdict]
    sightings: list[Sighting]


def clip_of(rig: Rig, animation: str, loop: bool | None = None) -> Clip:
    """Raises `Misuse` for an animation that the rig lacks. `loop` overrules what `is_cycle` makes of it."""
    rig.poser.animation_index(animation)
    return Clip(rig, animation, is_cycle(rig, animation) if loop is None else loop)


def judge(clip: Clip, rules: Sequence[Rule] = RULES) -> Judged:
    verdicts, sightings = [], []
    for rule in rules:
        if clip.animation is None and not rule.at_setup:
            continue
        try:
            seen = _look(rule, clip)
        except Skip as skip:
            verdicts.append(Verdict(rule.code.name, "SKIP", str(skip)))
        else:
            verdicts.append(Verdict(rule.code.name, "WARN" if seen else "PASS"))
            sightings += seen
    return Judged(clip, verdicts, sightings)


def _look(rule: Rule, clip: Clip) -> list[Sighting]:
    if not clip.size:
        raise Skip("the rig shows no art")
    try:
        # A collapsed part divides by zero, and compares as false from then on.
        with np.errstate(all="ignore"):
            return list(rule.look(clip))
    except Refused as refusal:
        raise Skip(refusal.findings[0].message) from None


def judge_all(
    rig: Rig, animation: str | None = None, loop: bool | None = None, progress: Progress | None = None
) -> Iterator[Judged]:
    """The setup pose, then `animation` or every one. One at a time, as each holds all of its frames."""
    names = [each.name for each in rig.model.animations] if animation is None else [animation]
    rig.poser.animation_index(animation)
    yield judge(Clip(rig, None))
    for done, name in enumerate(names):
        if progress:
            progress(done, len(names))
        yield judge(clip_of(rig, name, loop))
