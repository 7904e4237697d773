"""What the tracks of every instance of one model share."""

from array import array
from collections.abc import Collection
from itertools import accumulate

from bonesmith.engine.layout import BLOCK, Blend, Step
from bonesmith.engine.model import Channel, Model
from bonesmith.engine.pose.kernels._rig import Tables


class Repertoire:
    """A model's animations as tracks need them. It never changes.

    properties    [channel]        a number for what it keys, the same in every animation
    sums          [channel]        whether additive clips need no hold on it
    event_times   [event]          seconds, one animation after another
    first_events  [animation + 1]  where each animation's start
    """

    def __init__(self, model: Model, tables: Tables) -> None:
        self.model, self.tables = model, tables
        numbers: dict[object, int] = {}
        self.properties = array(
            "i", [numbers.setdefault(_property(each), len(numbers)) for each in model.channels]
        )
        self.property_count = len(numbers)
        self.sums = bytes(_sums(model, each) for each in model.channels)
        self.event_times = array("d", [event.time for each in model.animations for event in each.events])
        self.first_events = array("i", accumulate((len(each.events) for each in model.animations), initial=0))

    def mask(self, bones: Collection[int]) -> bytes:
        """By channel: whether it keys one of these bones, a slot on one, or a constraint that moves one."""
        model, chosen = self.model, set(bones).intersection(range(len(self.model.bones)))
        owners = chosen | {
            len(model.bones) + index
            for index, each in enumerate(model.constraints)
            if chosen.intersection([each.source] if each.kind == Step.PHYSICS else model.moved_by(index))
        }
        return bytes(each.owner in owners for each in model.channels)


def _property(channel: Channel) -> object:
    if channel.blend in (Blend.ORDER, Blend.FOLDER):
        return Blend.ORDER
    return channel.blend, channel.target, channel.subject


def _sums(model: Model, channel: Channel) -> bool:
    """Runtimes add to a path's mixes and a slider's time, yet hold them."""
    if not channel.can_add or channel.owner < len(model.bones):
        return channel.can_add
    kind = model.constraints[channel.owner - len(model.bones)].kind
    return kind != (Step.SLIDER if channel.target % BLOCK == 0 else Step.PATH)
