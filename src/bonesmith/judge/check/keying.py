"""The keys that an animation has for one property of one bone."""

import math
from bisect import bisect_right

from bonesmith.base.findings import Place
from bonesmith.engine.layout import BLOCK, BoneField
from bonesmith.engine.model import Model
from bonesmith.formats.spine.timelines import Timeline
from bonesmith.judge.diff.curves import Span
from bonesmith.judge.diff.tracks import curve_of

_COLUMNS = {"rotate": [0], "translate": [0, 1], "translatex": [0], "translatey": [1]}
_ON_THE_TIP = 0.02  # of the parent's length


class Keying:
    """`name` is "rotate" or "translate". The latter takes in the timelines for one axis."""

    def __init__(self, timelines: list[Timeline], bone: str, name: str) -> None:
        self._name = name
        self._timelines = [
            each
            for each in timelines
            if (each.group, each.target) == ("bones", bone) and each.name.startswith(name) and each.keys
        ]
        self._times = sorted({key.time for each in self._timelines for key in each.keys})

    def key_near(self, time: float, within: float) -> float | None:
        """That key's time."""
        nearest = min(self._times, key=lambda each: abs(each - time), default=None)
        return nearest if nearest is not None and abs(nearest - time) <= within else None

    def keys_around(self, time: float) -> list[float]:
        """The times of the key before and the key after, as far as there are any."""
        after = bisect_right(self._times, time)
        return self._times[max(after - 1, 0) : after + 1]

    def place(self, time: float) -> Place | None:
        """Of the last key that is no later than the time, or else of the first."""
        keys = [(key.time, each.place / at) for each in self._timelines for at, key in enumerate(each.keys)]
        keys.sort(key=lambda pair: pair[0])
        return (
            next((place for at, place in reversed(keys) if at <= time + 1e-3), keys[0][1]) if keys else None
        )

    def value_at(self, time: float) -> list[float]:
        """What the keys add to the setup pose."""
        value = [0.0] * len(_COLUMNS[self._name])
        for timeline in self._timelines:
            keys = timeline.keys
            at = bisect_right([key.time for key in keys], time) - 1
            for column, (axis, values) in enumerate(
                zip(_COLUMNS[timeline.name], timeline.columns(), strict=True)
            ):
                if at == len(keys) - 1:
                    value[axis] = values[at]
                elif at >= 0:
                    span = Span(
                        keys[at].time,
                        keys[at + 1].time,
                        values[at],
                        values[at + 1],
                        curve_of(keys[at], column),
                    )
                    value[axis] = span.value_at(time)
        return value


def is_on_the_tip(model: Model, timelines: list[Timeline], bone: int, time: float) -> bool:
    """Whether the setup pose and the keys put a bone on its parent's tip, which is most likely its joint."""
    if (parent := model.bones[bone].parent) < 0:
        return False
    x, y = (model.setup[bone * BLOCK + each] for each in (BoneField.X, BoneField.Y))
    dx, dy = Keying(timelines, model.bones[bone].name, "translate").value_at(time)
    length = model.bones[parent].length
    return math.hypot(x + dx - length, y + dy) < _ON_THE_TIP * length
