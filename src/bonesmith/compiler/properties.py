"""What a track can key: for each property, its target, its value and how a key is written."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from bonesmith.formats.spine.numbers import channel_byte, hex_colour

GROUPS = {"bone": "bones", "slot": "slots", "physics": "physics"}
"""For each kind of target, the key of an emitted animation that holds its timelines."""


class Property(Struct, frozen=True):
    """`channels` name the numbers in `v`; for the form "numbers", they are also the emitted keys."""

    form: Literal["numbers", "colour", "attachment", "event"]
    channels: tuple[str, ...] = ()
    is_fraction: bool = False
    overlaps: tuple[str, ...] = ()

    @property
    def shape(self) -> str:
        """What `v` must be, in words."""
        if not self.channels:
            return "an attachment's name, or null" if self.form == "attachment" else "null"
        count = f"an array of {len(self.channels)} number(s), [{', '.join(self.channels)}]"
        return count + (", from 0 to 1" if self.is_fraction else "")

    def accepts(self, value: Any) -> bool:
        if not self.channels:
            return value is None or (self.form == "attachment" and isinstance(value, str))
        if not isinstance(value, list) or len(value) != len(self.channels):
            return False
        return not self.is_fraction or all(0 <= number <= 1 for number in value)

    def fields(self, value: Any) -> dict[str, Any]:
        if self.form == "numbers":
            return dict(zip(self.channels, value, strict=True))
        if self.form == "colour":
            return {"color": hex_colour(value)}
        return {"name": value} if self.form == "attachment" else {}

    def loaded(self, value: Any) -> Sequence[float]:
        """The channels as a runtime reads them back, which is what a curve must join."""
        return [channel_byte(number) / 255 for number in value] if self.form == "colour" else value or ()


def _with_axes(name: str) -> dict[str, Property]:
    axes = (f"{name}x", f"{name}y")
    single = Property("numbers", ("value",), overlaps=(name,))
    return {name: Property("numbers", ("x", "y"), overlaps=axes)} | dict.fromkeys(axes, single)


PROPERTIES: dict[str, dict[str, Property]] = {
    "bone": {"rotate": Property("numbers", ("value",))}
    | _with_axes("translate")
    | _with_axes("scale")
    | _with_axes("shear"),
    "slot": {
        "rgba": Property("colour", ("r", "g", "b", "a"), is_fraction=True),
        "attachment": Property("attachment"),
    },
    "physics": {"mix": Property("numbers", ("value",), is_fraction=True), "reset": Property("event")},
}
