"""What a track can key: for each property, its target, its value and how a key is written."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import UNSET, Struct

from bonesmith.base.names import listed
from bonesmith.formats.spine.document import INHERIT_MODES, mode_name
from bonesmith.formats.spine.numbers import channel_byte, hex_colour

GROUPS = {"bone": "bones", "slot": "slots", "physics": "physics", "path": "path", "slider": "slider"}
"""For each kind of target, the key of an emitted animation that holds its timelines."""

_DARK = ("dark r", "dark g", "dark b")
_WORDS = {
    "attachment": "an attachment's name, or null",
    "inherit": f"one of {listed(INHERIT_MODES)}",
    "event": "null",
}


class Property(Struct, frozen=True):
    """`channels` name the numbers in `v`; for the form "numbers", they are also the emitted keys."""

    form: Literal["numbers", "colour", "attachment", "inherit", "event"]
    channels: tuple[str, ...] = ()
    is_fraction: bool = False
    overlaps: tuple[str, ...] = ()

    @property
    def shape(self) -> str:
        """What `v` must be, in words."""
        if not self.channels:
            return _WORDS[self.form]
        count = f"an array of {len(self.channels)} number(s), [{', '.join(self.channels)}]"
        return count + (", from 0 to 1" if self.is_fraction else "")

    def accepts(self, value: Any) -> bool:
        if self.channels:
            fits = isinstance(value, list) and len(value) == len(self.channels)
            return fits and (not self.is_fraction or all(0 <= number <= 1 for number in value))
        if self.form == "inherit":
            return isinstance(value, str) and mode_name(value) in INHERIT_MODES
        return value is None or (isinstance(value, str) if self.form == "attachment" else value is UNSET)

    def fields(self, value: Any) -> dict[str, Any]:
        if self.form == "numbers":
            return dict(zip(self.channels, value, strict=True))
        if self.form == "colour" and _DARK[0] in self.channels:
            return {"light": hex_colour(value[:-3]), "dark": hex_colour(value[-3:])}
        if self.form == "colour":
            return {"color": hex_colour(value)}
        if self.form == "inherit":
            return {"inherit": mode_name(value)}
        return {"name": value} if self.form == "attachment" else {}

    def loaded(self, value: Any) -> Sequence[float]:
        """The channels as a runtime reads them back, which is what a curve must join."""
        return [channel_byte(number) / 255 for number in value] if self.form == "colour" else value or ()


def _colour(*channels: str) -> Property:
    return Property("colour", channels, is_fraction=True)


def _with_axes(name: str) -> dict[str, Property]:
    axes = (f"{name}x", f"{name}y")
    single = Property("numbers", ("value",), overlaps=(name,))
    return {name: Property("numbers", ("x", "y"), overlaps=axes)} | dict.fromkeys(axes, single)


_VALUE = Property("numbers", ("value",))
_FRACTION = Property("numbers", ("value",), is_fraction=True)

PROPERTIES: dict[str, dict[str, Property]] = {
    "bone": {"rotate": _VALUE}
    | _with_axes("translate")
    | _with_axes("scale")
    | _with_axes("shear")
    | {"inherit": Property("inherit")},
    "slot": {
        "attachment": Property("attachment"),
        "rgba": _colour(*"rgba"),
        "rgb": _colour(*"rgb"),
        "alpha": _FRACTION,
        "rgba2": _colour(*"rgba", *_DARK),
        "rgb2": _colour(*"rgb", *_DARK),
    },
    "physics": {"mix": _FRACTION, "reset": Property("event")}
    | dict.fromkeys(("inertia", "strength", "damping", "mass", "wind", "gravity"), _VALUE),
    "path": {
        "position": _VALUE,
        "spacing": _VALUE,
        "mix": Property("numbers", ("mixRotate", "mixX", "mixY")),
    },
    "slider": {"time": _VALUE, "mix": _VALUE},
}
