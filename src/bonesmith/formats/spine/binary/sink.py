"""Writing the binary format's primitives."""

import struct
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from bonesmith.base.findings import Finding, Place, escape
from bonesmith.formats.spine.binary.codes import BINARY_CANNOT_HOLD
from bonesmith.formats.spine.timelines import FLOAT32_MAX

_INT32 = range(-(2**31), 2**31)


class Sink:
    """The bytes so far, and what would not go into them.

    A value that does not fit becomes a finding at `trail`, the steps of its JSON Pointer. Writing goes
    on so that one run finds them all, but the bytes are then of no use.
    """

    def __init__(self, root: Place) -> None:
        self.data = bytearray()
        self.findings: list[Finding] = []
        self.trail: list[str | int | None] = []
        self.indices: dict[str, dict[str, int]] = defaultdict(dict)
        """For each kind of thing, its indices by name."""
        self.events: dict[str, dict[str, Any]] = {}
        self.previous: dict[str, Any] | None = None
        """The key before the one being written."""
        self._root = root
        self._flags_at = 0

    def refuse(self, problem: str, fix: str, *, found: Any = None, required: Any = None) -> None:
        steps = "".join(f"/{escape(step)}" for step in self.trail if step is not None)
        place = Place(self._root.file, (self._root.pointer or "") + steps)
        message, fix = f"a binary skeleton cannot hold {problem}", f"{fix}; or keep the skeleton as JSON"
        self.findings.append(BINARY_CANNOT_HOLD.fail(message, place, found=found, required=required, fix=fix))

    def misfit(self, value: Any, required: str) -> None:
        shown = repr(value)[:60]
        self.refuse(f"{shown} here", f"write {required}", found=shown, required=required)

    def byte(self, value: int) -> None:
        self.data.append(value)

    def boolean(self, value: Any) -> None:
        self.data.append(bool(value))

    def start_flags(self) -> None:
        """Leaves a byte for `flag` to fill in."""
        self._flags_at = len(self.data)
        self.data.append(0)

    def flag(self, bits: int) -> None:
        self.data[self._flags_at] |= bits

    def code(self, options: Sequence[str | None], value: Any) -> int:
        """Where an enum value is among its options. JSON leaves the case of its first letter free."""
        spelt = value[:1].lower() + value[1:] if isinstance(value, str) else ""
        if spelt in options:
            return options.index(spelt)
        self.misfit(value, "one of " + ", ".join(filter(None, options)))
        return 0

    def unsigned(self, value: int) -> None:
        while value > 0x7F:
            self.data.append(value & 0x7F | 0x80)
            value >>= 7
        self.data.append(value)

    def signed(self, value: Any) -> None:
        self.unsigned(self.whole(value, _INT32) & 0xFFFFFFFF)

    def zigzag(self, value: Any) -> None:
        whole = self.whole(value, _INT32)
        self.unsigned((whole << 1) ^ (whole >> 31))

    def whole(self, value: Any, span: range) -> int:
        if isinstance(value, int | float) and value % 1 == 0 and int(value) in span:
            return int(value)
        self.misfit(value, f"a whole number from {span[0]} to {span[-1]}")
        return span[0]

    def number(self, value: Any) -> None:
        if isinstance(value, int | float) and abs(value) <= FLOAT32_MAX:
            # Adding 0.0 drops the sign of a negative zero, as JSON does.
            self.data += struct.pack(">f", value + 0.0)
        else:
            self.misfit(value, f"a number within ±{FLOAT32_MAX:.1e}")

    def numbers(self, values: Iterable[Any]) -> None:
        for value in values:
            self.number(value)

    def text(self, value: Any) -> None:
        if value is None:
            self.data.append(0)
        elif isinstance(value, str):
            raw = value.encode() if value.isascii() else _three_byte_utf8(value)
            self.unsigned(len(raw) + 1)
            self.data += raw
        else:
            self.misfit(value, "a string")

    def name(self, value: str) -> None:
        self._require_name(value)
        self.text(value)

    def reference(self, kind: str, name: str) -> None:
        self.unsigned(self.indices[kind][name])

    def shared_text(self, value: str | None) -> None:
        strings = self.indices["string"]
        self.unsigned(strings.setdefault(value, len(strings)) + 1 if value else 0)

    def shared_name(self, value: str) -> None:
        self._require_name(value)
        self.shared_text(value)

    def _require_name(self, value: str) -> None:
        if not value:
            self.refuse("an empty name", "give it a name", found="")


def _three_byte_utf8(text: str) -> bytes:
    """UTF-8, but with letters past U+FFFF as surrogate pairs: the official reader knows no longer form."""
    units = text.encode("utf-16-be", "surrogatepass")
    return "".join(chr(unit) for (unit,) in struct.iter_unpack(">H", units)).encode("utf-8", "surrogatepass")
