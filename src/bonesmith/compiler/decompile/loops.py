"""Whether an animation ends as it began, which is all that an export can say about looping."""

from bonesmith.formats.spine.document import Key
from bonesmith.formats.spine.timelines import Timeline

# Editors round to a hundredth.
_SAME = 0.011
_MOMENTARY = ("events", "reset", "sequence")
_TURN = 360


def ends_meet(timelines: list[Timeline]) -> bool:
    """False for an animation in which nothing changes."""
    posing = [timeline for timeline in timelines if timeline.name not in _MOMENTARY]
    return any(len(timeline.keys) > 1 for timeline in posing) and all(map(_returns, posing))


def _returns(timeline: Timeline) -> bool:
    first, last = timeline.keys[0], timeline.keys[-1]
    # Until its first key a timeline leaves the setup pose, which for these is a key with no fields.
    is_late = first.time > 0
    if timeline.name == "deform":
        start, end = _moves(Key() if is_late else first), _moves(last)
        return all(abs(start.get(each, 0) - end.get(each, 0)) < _SAME for each in start | end)
    if timeline.name.startswith("drawOrder"):
        return ([] if is_late else first.offsets or []) == (last.offsets or [])
    if is_late and timeline.group != "bones":
        return True
    if not timeline.kind.fields:
        return (first.name, first.inherit) == (last.name, last.inherit)
    gaps = [column[-1] - (timeline.kind.default if is_late else column[0]) for column in timeline.columns()]
    if timeline.name == "rotate":
        gaps = [gap - _TURN * round(gap / _TURN) for gap in gaps]
    return max(map(abs, gaps)) < _SAME


def _moves(key: Key) -> dict[int, float]:
    return dict(enumerate(key.vertices or (), key.offset))
