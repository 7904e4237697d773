"""Whether an animation is meant to repeat, even if it fails to."""

from bonesmith.engine.take import ends_meet
from bonesmith.formats.roles import words_in
from bonesmith.formats.spine.timelines import Timeline
from bonesmith.geometry.angles import shortest
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.rig import Rig

_REPEATS = frozenset(
    "walk walking run running jog sprint sneak crawl march trot gallop idle breathe breathing loop cycle "
    "fly flying flap hover swim swimming sway".split()
)
_LEADS_ELSEWHERE = frozenset(
    "to into from start begin end stop in out enter exit intro outro turn transition death die land".split()
)
# Of its own range: a track whose ends are closer than this returns to its start.
_RETURNS = 0.05
# An animation that no name explains is a cycle if this share of its tracks return, and at least so many.
_MOSTLY, _FEWEST = 0.9, 3


def is_cycle(rig: Rig, animation: str) -> bool:
    """By the build's word; else by its ends, its name, or nearly all of its tracks returning."""
    stated = rig.meta.animations.get(animation) if rig.meta else None
    if stated is not None and stated.expect is not None and stated.expect.loops:
        return True
    if stated is not None and stated.loop is not None:
        return stated.loop
    if ends_meet(rig.keyed, animation):
        return True
    words = words_in(animation)
    if words & _LEADS_ELSEWHERE:
        return False
    moving = [each for each in Clip(rig, animation).timelines if each.group == "bones" and _moves(each)]
    closed = sum(not is_open(each) for each in moving)
    return bool(words & _REPEATS) or closed >= max(_FEWEST, min(_MOSTLY * len(moving), len(moving) - 1))


def is_open(timeline: Timeline) -> bool:
    """Whether it ends on another value than it starts with. Before its first key, it has the setup value."""
    for column in timeline.columns():
        first = column[0] if timeline.keys[0].time < 1e-6 else timeline.kind.default
        gap = column[-1] - first
        gap = shortest(gap) if timeline.name == "rotate" else gap
        if abs(gap) > _RETURNS * (max(*column, first) - min(*column, first)) + 1e-3:
            return True
    return False


def _moves(timeline: Timeline) -> bool:
    return is_open(timeline) or any(max(column) - min(column) > 1e-3 for column in timeline.columns())
