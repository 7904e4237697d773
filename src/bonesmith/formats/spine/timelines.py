"""One flat view of an animation's timelines, whatever they key."""

import struct
from collections.abc import Iterator

from msgspec import Struct

from bonesmith.base.findings import Place
from bonesmith.formats.spine.document import Animation, Key, Offset, colour

PHYSICS_VALUES = ("inertia", "strength", "damping", "mass", "wind", "gravity", "mix")
BONE_CHANNELS = {
    "rotate": ("rotate",),
    "translate": ("x", "y"),
    "translatex": ("x",),
    "translatey": ("y",),
    "scale": ("scaleX", "scaleY"),
    "scalex": ("scaleX",),
    "scaley": ("scaleY",),
    "shear": ("shearX", "shearY"),
    "shearx": ("shearX",),
    "sheary": ("shearY",),
}
"""The properties that each of a bone's timelines eases."""
_FLOAT32 = struct.Struct("f")
FLOAT32_MAX = 3.4028234e38


class Kind(Struct, frozen=True):
    """How a timeline's keys hold their values.

    `channels` is how many values a curve eases (four numbers each); 0 means that it takes no curve.
    `fields` are the `Key` fields that hold them, with `default` where one is absent.
    """

    channels: int
    fields: tuple[str, ...] = ()
    default: float = 0


_STEPPED = Kind(0)
_VALUE = Kind(1, ("value",))
_FACTOR = Kind(1, ("value",), 1)
_PAIR = Kind(2, ("x", "y"))

KINDS: dict[str, dict[str, Kind]] = {
    "slots": {
        "attachment": _STEPPED,
        "rgba": Kind(4, ("color",)),
        "rgb": Kind(3, ("color",)),
        "alpha": _VALUE,
        "rgba2": Kind(7, ("light", "dark")),
        "rgb2": Kind(6, ("light", "dark")),
    },
    "bones": {
        "rotate": _VALUE,
        "translate": _PAIR,
        "translatex": _VALUE,
        "translatey": _VALUE,
        "scale": Kind(2, ("x", "y"), 1),
        "scalex": _FACTOR,
        "scaley": _FACTOR,
        "shear": _PAIR,
        "shearx": _VALUE,
        "sheary": _VALUE,
        "inherit": _STEPPED,
    },
    "ik": {"ik": Kind(2, ("mix", "softness"), 1)},
    "transform": {
        "transform": Kind(6, ("mix_rotate", "mix_x", "mix_y", "mix_scale_x", "mix_scale_y", "mix_shear_y"), 1)
    },
    "path": {"position": _VALUE, "spacing": _VALUE, "mix": Kind(3, ("mix_rotate", "mix_x", "mix_y"), 1)},
    "physics": dict.fromkeys(PHYSICS_VALUES, _VALUE) | {"mix": _FACTOR, "reset": _STEPPED},
    "slider": {"time": _FACTOR, "mix": _FACTOR},
    "attachments": {"deform": Kind(1), "sequence": _STEPPED},
    "drawOrder": {"drawOrder": _STEPPED},
    "drawOrderFolder": {"drawOrderFolder": _STEPPED},
    "events": {"events": _STEPPED},
}


class Timeline(Struct, frozen=True):
    """`group` and `name` index KINDS. `target` is the bone, slot or constraint, or "" for none.

    `place` is the array of keys. `skin` and `attachment` are set in the group "attachments", and
    `folder` (slot names) in "drawOrderFolder".
    """

    group: str
    target: str
    name: str
    keys: list[Key]
    place: Place
    skin: str = ""
    attachment: str = ""
    folder: tuple[str, ...] = ()

    @property
    def kind(self) -> Kind:
        return KINDS[self.group][self.name]

    @property
    def label(self) -> str:
        """How a message names it, such as `bone "arm" rotate`."""
        if not self.target:
            return self.name if self.name == self.group else f"{self.group} {self.name}"
        noun = {"bones": "bone", "slots": "slot", "attachments": "slot"}.get(self.group, self.group)
        return f'{noun} "{self.target}"' + ("" if self.name == self.group else f" {self.name}")

    def columns(self) -> list[list[float]]:
        """For each curve channel, its value at every key, with defaults filled in."""
        kind = self.kind
        if kind.fields[:1] in (("color",), ("light",)):
            light = kind.channels - 3 * (len(kind.fields) - 1)
            rows = [colour(getattr(key, kind.fields[0]))[:light] + colour(key.dark)[:3] for key in self.keys]
            return [[row[channel] for row in rows] for channel in range(kind.channels)]
        columns: list[list[float]] = []
        for name in kind.fields:
            stated = [getattr(key, name) for key in self.keys]
            if name == "mix_y":  # It follows mixX, the column before.
                columns.append([x if y is None else y for x, y in zip(columns[-1], stated, strict=True)])
            else:
                default = 0 if name == "softness" else kind.default
                columns.append([default if value is None else value for value in stated])
        return columns


def timelines(animation: Animation, at: Place) -> Iterator[Timeline]:
    """Every timeline, in the order that runtimes apply them. `at` is the animation's place."""
    yield from _named("slots", animation.slots, at)
    yield from _named("bones", animation.bones, at)
    for group, constraints in (("ik", animation.ik), ("transform", animation.transform)):
        for target, keys in constraints.items():
            yield Timeline(group, target, group, keys, at / group / target)
    yield from _named("path", animation.path, at)
    yield from _named("physics", animation.physics, at)
    yield from _named("slider", animation.slider, at)
    for skin, slots in animation.attachments.items():
        for slot, attachments in slots.items():
            for attachment, named in attachments.items():
                place = at / "attachments" / skin / slot / attachment
                for name, keys in named.items():
                    yield Timeline("attachments", slot, name, keys, place / name, skin, attachment)
    if animation.draw_order:
        yield Timeline("drawOrder", "", "drawOrder", animation.draw_order, at / "drawOrder")
    for index, folder in enumerate(animation.draw_order_folder):
        place = at / "drawOrderFolder" / index / "keys"
        yield Timeline(
            "drawOrderFolder", "", "drawOrderFolder", folder.keys, place, folder=tuple(folder.slots)
        )
    if animation.events:
        yield Timeline("events", "", "events", animation.events, at / "events")


def _named(group: str, targets: dict[str, dict[str, list[Key]]], at: Place) -> Iterator[Timeline]:
    for target, named in targets.items():
        place = at / group / target
        for name, keys in named.items():
            yield Timeline(group, target, name, keys, place / name)


def float32(value: float) -> float:
    """The value as runtimes hold key times and values."""
    rounded: float = _FLOAT32.unpack(_FLOAT32.pack(max(-FLOAT32_MAX, min(value, FLOAT32_MAX))))[0]
    return rounded


def duration(animation: Animation) -> float:
    """Seconds, as loaded: the format has no duration, so it is the latest of the last keys."""
    ends = (timeline.keys[-1].time for timeline in timelines(animation, Place()) if timeline.keys)
    return float32(max([0.0, *ends]))


def reordered(slots: dict[str, int], offsets: list[Offset]) -> list[int]:
    """The order that a sound draw-order key states, back to front, given each slot's setup position."""
    moved = {slots[move.slot] + move.offset: slots[move.slot] for move in offsets}
    placed = set(moved.values())
    others = (slot for slot in range(len(slots)) if slot not in placed)
    return [moved[position] if position in moved else next(others) for position in range(len(slots))]
