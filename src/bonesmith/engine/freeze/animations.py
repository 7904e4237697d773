"""Freezes animations: every timeline becomes channels, each of one keyed number."""

from array import array
from collections import defaultdict
from collections.abc import Sequence

from bonesmith.base import limits
from bonesmith.engine.freeze.index import Index
from bonesmith.engine.layout import BLOCK, CONSTRAINT_FIELDS, Blend, BoneField, Ease, KeyField, SlotField
from bonesmith.engine.model import Animation, Channel, Event
from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.timelines import Timeline, float32, reordered, timelines

_KEY_LENGTH = len(KeyField)
_LINEAR = (int(Ease.LINEAR), 0, 0, 0, 0)
_STEPPED = (int(Ease.STEPPED), 0, 0, 0, 0)
_BEZIER = int(Ease.BEZIER)

BONE_CHANNELS = {
    "rotate": (Blend.ANGLE, [BoneField.ROTATION]),
    "translate": (Blend.OFFSET, [BoneField.X, BoneField.Y]),
    "translatex": (Blend.OFFSET, [BoneField.X]),
    "translatey": (Blend.OFFSET, [BoneField.Y]),
    "scale": (Blend.FACTOR, [BoneField.SCALE_X, BoneField.SCALE_Y]),
    "scalex": (Blend.FACTOR, [BoneField.SCALE_X]),
    "scaley": (Blend.FACTOR, [BoneField.SCALE_Y]),
    "shear": (Blend.OFFSET, [BoneField.SHEAR_X, BoneField.SHEAR_Y]),
    "shearx": (Blend.OFFSET, [BoneField.SHEAR_X]),
    "sheary": (Blend.OFFSET, [BoneField.SHEAR_Y]),
}
_LIGHT = [SlotField.RED, SlotField.GREEN, SlotField.BLUE]
_DARK = [SlotField.DARK_RED, SlotField.DARK_GREEN, SlotField.DARK_BLUE]
_SLOT_CHANNELS = {
    "rgba": [*_LIGHT, SlotField.ALPHA],
    "rgb": _LIGHT,
    "alpha": [SlotField.ALPHA],
    "rgba2": [*_LIGHT, SlotField.ALPHA, *_DARK],
    "rgb2": _LIGHT + _DARK,
}
# The constraint timelines that an additive layer adds to; it replaces the others.
_ADDITIVE = {
    ("transform", "transform"),
    ("path", "position"),
    ("path", "mix"),
    ("physics", "wind"),
    ("physics", "gravity"),
    ("slider", "time"),
    ("slider", "mix"),
}

Keys = tuple[int, int]
"""A channel's first key and its number of keys."""


def freeze_animations(index: Index) -> None:
    model, freezer = index.model, _Freezer(index)
    for name, stated in index.document.animations.items():
        first, end = len(model.channels), 0.0
        for timeline in timelines(stated, index.root / "animations" / name):
            if timeline.keys:
                freezer.add(timeline)
                end = max(end, timeline.keys[-1].time)
        events = [_event(key, index.document.events[key.name or ""]) for key in stated.events]
        model.animations.append(Animation(name, float32(end), first, len(model.channels) - first, events))


def _event(key: spine.Key, event: spine.Event) -> Event:
    volume = next(value for value in (key.volume, event.volume, 1.0) if value is not None)
    balance = next(value for value in (key.balance, event.balance, 0.0) if value is not None)
    return Event(
        float32(key.time),
        key.name or "",
        event.int_value if key.int_value is None else key.int_value,
        event.float_value if key.float_value is None else key.float_value,
        (event.string or "") if key.string is None else key.string,
        event.audio,
        volume,
        balance,
    )


class _Freezer:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._model = index.model
        # A linked mesh in another slot follows its source's keys there too.
        self._followers: defaultdict[int, dict[int, None]] = defaultdict(dict)
        for attachment in index.model.attachments:
            self._followers[attachment.follows][attachment.slot] = None

    def add(self, timeline: Timeline) -> None:
        if timeline.group == "bones":
            self._bone(timeline, self._index.bones[timeline.target])
        elif timeline.group == "slots":
            self._slot(timeline, self._index.slots[timeline.target])
        elif timeline.group == "attachments":
            self._attachment(timeline)
        elif timeline.group in CONSTRAINT_FIELDS:
            self._constraints(timeline)
        elif timeline.group != "events":
            self._order(timeline)

    def _channel(self, channel: Channel, timeline: Timeline) -> None:
        self._model.channels.append(channel)
        self._model.played_keys += channel.key_count
        limits.MODEL_NUMBERS.check(self._model.played_keys * _KEY_LENGTH, timeline.place, "use fewer keys")

    def _eased(
        self, timeline: Timeline, values: Sequence[float], column: int, data: Sequence[int] | None = None
    ) -> Keys:
        """Stores the keys of one curve channel."""
        rows: list[float] = []
        handles = slice(4 * column, 4 * column + 4)
        for key, value, extra in zip(timeline.keys, values, data or [0] * len(values), strict=True):
            if isinstance(key.curve, list):
                rows += (key.time, value, _BEZIER, *key.curve[handles], extra)
            else:
                rows += (key.time, value, *(_STEPPED if key.curve else _LINEAR), extra)
        return self._store(rows)

    def _stepped(
        self, timeline: Timeline, values: Sequence[float], data: Sequence[int] | None = None
    ) -> Keys:
        rows: list[float] = []
        for key, value, extra in zip(timeline.keys, values, data or [0] * len(values), strict=True):
            rows += (key.time, value, *_STEPPED, extra)
        return self._store(rows)

    def _store(self, rows: list[float]) -> Keys:
        first = len(self._model.keys) // _KEY_LENGTH
        self._model.keys.fromlist(rows)
        return first, len(rows) // _KEY_LENGTH

    def _bone(self, timeline: Timeline, bone: int) -> None:
        if timeline.name == "inherit":
            modes = [spine.INHERIT_MODES.index(spine.mode_name(key.inherit)) for key in timeline.keys]
            target = bone * BLOCK + BoneField.INHERIT
            self._channel(Channel(Blend.SWITCH, target, bone, *self._stepped(timeline, modes)), timeline)
            return
        blend, fields = BONE_CHANNELS[timeline.name]
        for column, values in enumerate(timeline.columns()):
            keys = self._eased(timeline, values, column)
            self._channel(Channel(blend, bone * BLOCK + fields[column], bone, *keys, True), timeline)

    def _slot(self, timeline: Timeline, slot: int) -> None:
        bone = self._model.slots[slot].bone
        if timeline.name == "attachment":
            keys = self._stepped(timeline, [self._index.placeholder(slot, key.name) for key in timeline.keys])
            self._channel(Channel(Blend.ATTACHMENT, slot, bone, *keys), timeline)
            return
        for column, values in enumerate(timeline.columns()):
            target = self._index.slot_block(slot) + _SLOT_CHANNELS[timeline.name][column]
            self._channel(
                Channel(Blend.COLOUR, target, bone, *self._eased(timeline, values, column)), timeline
            )

    def _constraints(self, timeline: Timeline) -> None:
        group, name = timeline.group, timeline.name
        fields = CONSTRAINT_FIELDS[group]
        first_field = (
            0 if name in (group, "reset") else fields.index(name if name in fields else "mix_rotate")
        )
        columns = [
            (Blend.ABSOLUTE, self._eased(timeline, values, column))
            for column, values in enumerate(timeline.columns())
        ]
        if group == "ik":
            switches = [(1 if key.bend_positive else -1, key.compress, key.stretch) for key in timeline.keys]
            columns += [
                (Blend.SWITCH, self._stepped(timeline, values)) for values in zip(*switches, strict=True)
            ]
        resets = self._stepped(timeline, [0] * len(timeline.keys)) if name == "reset" else None
        for constraint in self._keyed_constraints(timeline):
            owner = len(self._model.bones) + constraint
            if resets:
                spring = self._model.constraints[constraint].spring
                self._channel(Channel(Blend.RESET, spring, owner, *resets), timeline)
            for field, (blend, keys) in enumerate(
                columns, self._index.constraint_block(constraint) + first_field
            ):
                self._channel(Channel(blend, field, owner, *keys, (group, name) in _ADDITIVE), timeline)

    def _keyed_constraints(self, timeline: Timeline) -> list[int]:
        if timeline.target or timeline.group != "physics":
            return [self._index.constraints[timeline.group, timeline.target]]
        # The unnamed physics timeline keys every constraint that opts in; all of them are reset.
        return [
            number
            for number, stated in enumerate(self._index.document.constraints)
            if stated.type == "physics" and getattr(stated, f"{timeline.name}_global", True)
        ]

    def _attachment(self, timeline: Timeline) -> None:
        subject = self._index.attachments[timeline.skin, timeline.target, timeline.attachment]
        if timeline.name == "deform":
            starts = self._deforms(timeline, self._model.attachments[subject].deform_length)
            blend, keys = Blend.DEFORM, self._eased(timeline, [0] * len(starts), 0, starts)
        else:
            blend, keys = Blend.SEQUENCE, self._sequence(timeline)
        for slot in self._followers[subject]:
            self._channel(Channel(blend, slot, self._model.slots[slot].bone, *keys, True, subject), timeline)

    def _deforms(self, timeline: Timeline, length: int) -> list[int]:
        """Stores each key's offsets at full length, and returns where they start."""
        deforms = self._model.deforms
        limits.MODEL_NUMBERS.check(
            len(deforms) + length * len(timeline.keys), timeline.place, "use fewer keys"
        )
        starts = [len(deforms) + length * number for number in range(len(timeline.keys))]
        deforms += array("f", [0.0]) * (length * len(starts))
        for start, key in zip(starts, timeline.keys, strict=True):
            if key.vertices:
                deforms[start + key.offset : start + key.offset + len(key.vertices)] = array(
                    "f", key.vertices
                )
        return starts

    def _sequence(self, timeline: Timeline) -> Keys:
        rows: list[float] = []
        delay = 0.0
        for key in timeline.keys:
            delay = delay if key.delay is None else key.delay
            mode = spine.SEQUENCE_MODES.index(spine.mode_name(key.mode))
            rows += (key.time, key.index, Ease.STEPPED, float32(delay), 0, 0, 0, mode)
        return self._store(rows)

    def _order(self, timeline: Timeline) -> None:
        is_folder = timeline.group == "drawOrderFolder"
        names = timeline.folder if is_folder else tuple(self._index.slots)
        slots = [self._index.slots[name] for name in names]
        positions = {name: position for position, name in enumerate(names)}
        orders = self._model.orders
        room = len(orders) + len(slots) * (len(timeline.keys) + 1)
        limits.MODEL_NUMBERS.check(room, timeline.place, "use fewer draw-order keys")
        setup, starts = len(orders), []
        orders.extend(slots)
        for key in timeline.keys:
            starts.append(len(orders) if key.offsets else setup)
            if key.offsets:
                orders.extend(slots[position] for position in reordered(positions, key.offsets))
        keys = self._stepped(timeline, [0] * len(starts), starts)
        blend = Blend.FOLDER if is_folder else Blend.ORDER
        self._channel(Channel(blend, len(slots), -1, *keys, False, setup), timeline)
