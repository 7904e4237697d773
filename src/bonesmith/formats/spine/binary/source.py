"""Reading the binary format's primitives, trusting none of them."""

import math
import struct
from collections import defaultdict
from collections.abc import Container, Sequence
from typing import Any, NoReturn

from bonesmith.base import limits
from bonesmith.base.findings import Place, Refused, escape
from bonesmith.formats.spine.binary.codes import BINARY_CORRUPT
from bonesmith.formats.spine.binary.floats import shortest

_FLOAT = struct.Struct(">f")
_SHOWN_LETTERS = 60


class Source:
    """A cursor over a `.skel` file, with what earlier parts of the file said that later ones need.

    Every fault raises `Refused`. `trail` is the JSON Pointer of what is being read, as its steps.
    """

    def __init__(self, data: bytes, file: str) -> None:
        self.data, self.file = data, file
        self.at = 0
        self.trail: list[str | int | None] = []
        self.label = ""
        self.nonessential = False
        self.flags = 0
        """The latest byte of flags."""
        self.names: dict[str, list[str | None]] = defaultdict(list)
        """For each kind of thing, its names by index. None marks a constraint of another type."""
        self.events: dict[str, dict[str, Any]] = {}
        self.previous: dict[str, Any] | None = None
        """The key before the one being read."""
        self._start = 0
        self._letters = 0
        self._decimals: dict[float, float] = {}

    @property
    def left(self) -> int:
        return len(self.data) - self.at

    def fail(
        self, problem: str, *, at: int | None = None, found: Any = None, required: Any = None
    ) -> NoReturn:
        """Refuses the file for the value that was read last, or for the one at byte `at`."""
        offset = self._start if at is None else at
        pointer = "".join(f"/{escape(step)[:_SHOWN_LETTERS]}" for step in self.trail if step is not None)
        message = f"at byte {offset} of {len(self.data)}, reading {pointer or 'the file'}: {problem}"
        fix = "copy or export the file again; a transfer as text, or a change of line ends, damages a .skel"
        if "beta" in self.label:
            fix += f". It is from {self.label}, and early betas had other layouts: export from a release"
        place = Place(self.file, pointer or None)
        raise Refused(BINARY_CORRUPT.fail(message, place, found=found, required=required, fix=fix))

    def take(self, size: int) -> bytes:
        start = self._start = self.at
        if size > len(self.data) - start:
            self.fail(f"the file ends {size - self.left} bytes short of this value")
        self.at = start + size
        return self.data[start : self.at]

    def byte(self) -> int:
        at = self._start = self.at
        if at >= len(self.data):
            self.fail("the file ends here")
        self.at = at + 1
        return self.data[at]

    def boolean(self) -> bool:
        return self.choice((False, True), "true or false") is True

    def choice(self, options: Sequence[Any], noun: str, code: int | None = None) -> Any:
        """The option that a code, by default the next byte, stands for. None marks an unused code."""
        code = self.byte() if code is None else code
        if code >= len(options) or options[code] is None:
            self.fail(f"{code} is not a code for {noun}", found=code, required=f"0 to {len(options) - 1}")
        return options[code]

    def unsigned(self) -> int:
        """32 bits, seven to a byte, low bits first."""
        value = self.byte()
        if value < 0x80:
            return value
        start, value = self._start, value & 0x7F
        for shift in (7, 14, 21, 28):
            byte = self.byte()
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                break
        self._start = start
        if byte >= 0x80 or value >> 32:
            self.fail("a whole number runs past 32 bits")
        return value

    def signed(self) -> int:
        value = self.unsigned()
        return value - (value >> 31 << 32)

    def zigzag(self) -> int:
        value = self.unsigned()
        return (value >> 1) ^ -(value & 1)

    def count(self, least_bytes: int = 1) -> int:
        """How many items follow, each of at least `least_bytes`."""
        return self.fitting(self.unsigned(), least_bytes)

    def fitting(self, count: int, least_bytes: int = 1) -> int:
        if count * least_bytes > self.left:
            problem = f"{count:,} items cannot fit in the {self.left:,} bytes left: the file is cut short"
            self.fail(f"{problem} or damaged", found=count, required=f"at most {self.left // least_bytes}")
        return count

    def number(self) -> float:
        (stored,) = _FLOAT.unpack(self.take(4))
        short = self._decimals.get(stored)
        return self._decimal(stored) if short is None else short

    def numbers(self, count: int) -> list[float]:
        stored = struct.unpack(f">{count}f", self.take(4 * count))
        if not math.isfinite(sum(stored)):
            self._start += 4 * [math.isfinite(each) for each in stored].index(False)
            self._decimal(math.nan)
        known = self._decimals
        return [known[each] if each in known else self._decimal(each) for each in stored]

    def _decimal(self, stored: float) -> float:
        if not math.isfinite(stored):
            self.fail("a number is NaN or infinite", required="a finite number")
        short = self._decimals[stored] = shortest(stored)
        return short

    def text(self) -> str | None:
        size = self.unsigned()
        if size == 0:
            return None
        raw = self.take(size - 1)
        if raw.isascii():
            return raw.decode()
        try:
            # A letter past U+FFFF may be stored as UTF-8, or as two surrogates of three bytes each.
            return raw.decode("utf-8", "surrogatepass").encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeError:
            self.fail("the text is not UTF-8")

    def name(self) -> str:
        return self.text() or self.fail("a name is empty")

    def reference(self, kind: str, index: int | None = None) -> str:
        """The name of the bone, slot or the like that an index, by default the next, stands for."""
        index = self.unsigned() if index is None else index
        names = self.names[kind]
        if index >= len(names):
            problem = f"{kind} index {index} is out of range, with {len(names)} to choose from"
            self.fail(problem, found=index, required=f"below {len(names)}")
        name = names[index] or self.fail(f"constraint {index} is not of type {kind}", found=index)
        # One byte can stand for a long name, so the data could be far larger than the file.
        self._letters += len(name)
        if self._letters > limits.TEXT_BYTES.most:
            limits.TEXT_BYTES.check(self._letters, Place(self.file), "shorten the skeleton's names")
        return name

    def shared_text(self) -> str | None:
        """An entry of the file's table of strings."""
        index = self.unsigned()
        return self.reference("string", index - 1) if index else None

    def shared_name(self) -> str:
        return self.shared_text() or self.fail("a name is missing")

    def unseen(self, name: str, seen: Container[str], at: int | None = None) -> str:
        """JSON goes by names, so it cannot tell two things of one name apart."""
        if name in seen:
            self.fail(f'"{name[:_SHOWN_LETTERS]}" is there twice', at=at, found=name[:_SHOWN_LETTERS])
        return name
