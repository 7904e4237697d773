"""Whether an animation ends as it began, which is all that an export can say about looping."""

from collections.abc import Sequence

from bonesmith.formats.spine.document import Key
from bonesmith.formats.spine.timelines import Timeline

# Editors round to a hundredth.
_SAME = 0.011
# Cycles keyed by eye often close a unit or a degree short, which nobody sees.
_SLIP = 2.0
_SPATIAL = ("rotate", "translate", "shear", "deform")
_MOMENTARY = ("events", "reset", "sequence")
_TURN = 360


def ends_meet(timelines: list[Timeline]) -> bool:
    """False for an animation in which nothing moves away and back."""
    posing = [timeline for timeline in timelines if timeline.name not in _MOMENTARY]
    gaps = [(_gap(timeline), timeline) for timeline in posing]
    slips = [timeline for gap, timeline in gaps if gap >= _SAME]
    is_near = all(gap < (_SLIP if timeline.name.startswith(_SPATIAL) else _SAME) for gap, timeline in gaps)
    # A slip is the exception; where most timelines end elsewhere, that is the point of the animation.
    return is_near and 2 * len(slips) < sum(len(timeline.keys) > 1 for timeline in posing)


def _gap(timeline: Timeline) -> float:
    """Between its start and end, in its own units. 1 if they differ and are not numbers."""
    first, last = timeline.keys[0], timeline.keys[-1]
    # Until its first key a timeline leaves the setup pose, which for some is a key with no fields.
    is_late = first.time > 0
    if timeline.name == "deform":
        start, end = _moves(Key() if is_late else first), _moves(last)
        return _largest([start.get(each, 0) - end.get(each, 0) for each in start | end])
    if timeline.name.startswith("drawOrder"):
        return float(([] if is_late else first.offsets or []) != (last.offsets or []))
    if is_late and timeline.group != "bones":
        return 0
    if not timeline.kind.fields:
        return float((first.name, first.inherit) != (last.name, last.inherit))
    gaps = [column[-1] - (timeline.kind.default if is_late else column[0]) for column in timeline.columns()]
    return _largest([gap - _TURN * round(gap / _TURN) for gap in gaps] if timeline.name == "rotate" else gaps)


def _moves(key: Key) -> dict[int, float]:
    return dict(enumerate(key.vertices or (), key.offset))


def _largest(gaps: Sequence[float]) -> float:
    return max(map(abs, gaps), default=0)
