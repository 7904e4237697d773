"""JSON-like data in which each value remembers where it was written, however it is moved afterwards."""

import math
from collections.abc import Mapping
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

from msgspec import Struct

from bonesmith.base import limits
from bonesmith.base.codes import FIELD_VALUE
from bonesmith.base.findings import Finding, Place, escape


class Spot(Struct):
    """`value` is a scalar, a list of spots or a dict of spots."""

    value: Any
    pointer: str

    def get(self, key: str) -> "Spot | None":
        return self.value.get(key) if isinstance(self.value, dict) else None

    def items(self) -> list["Spot"]:
        """Those of an array; none for anything else."""
        return self.value if isinstance(self.value, list) else []

    def members(self) -> dict[str, "Spot"]:
        """Those of an object, to read or change; none for anything else."""
        return self.value if isinstance(self.value, dict) else {}

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: member.plain() for key, member in self.value.items()}
        return [item.plain() for item in self.value] if isinstance(self.value, list) else self.value

    def written(self, pointer: str) -> str:
        """A pointer into `plain()` as a pointer into the file. It may name a key that is absent."""
        spot, steps = self, pointer.split("/")[1:]
        for depth, step in enumerate(steps):
            if isinstance(spot.value, list) and step.isdigit() and int(step) < len(spot.value):
                spot = spot.value[int(step)]
            elif member := spot.get(step.replace("~1", "/").replace("~0", "~")):
                spot = member
            else:
                return "/".join([spot.pointer, *steps[depth:]])
        return spot.pointer


class Copier:
    """Copies parsed JSON or Python data into spots. What JSON could not hold is reported and read as null."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._count = 0
        self.findings: list[Finding] = []

    def copy(self, value: Any, pointer: str = "", depth: int = 0) -> Spot:
        self._count += 1
        if depth > limits.JSON_DEPTH.most or self._count > limits.TOPDOWN_VALUES.most:
            whole = Place(self._file, "")
            limits.JSON_DEPTH.check(depth, whole, "flatten it; a table must not contain itself")
            limits.TOPDOWN_VALUES.check(self._count, whole, "use fewer keys")
        if hasattr(value, "__array__") and hasattr(value, "tolist"):  # NumPy, which need not be loaded.
            value = value.tolist()
        if isinstance(value, list | tuple):
            items = [self.copy(item, f"{pointer}/{index}", depth + 1) for index, item in enumerate(value)]
            return Spot(items, pointer)
        if isinstance(value, Mapping):
            return Spot(self._members(value, pointer, depth), pointer)
        return Spot(self._scalar(value, pointer), pointer)

    def _members(self, table: Mapping[Any, Any], pointer: str, depth: int) -> dict[str, Spot]:
        members = {}
        for key, value in table.items():
            inner = f"{pointer}/{escape(key)}"
            if isinstance(key, str):
                members[_text(key)] = self.copy(value, inner, depth + 1)
            else:
                self._refuse(f"the key {key!r} is not a string", inner, "put it in quotes")
        return members

    def _scalar(self, value: Any, pointer: str) -> Any:
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            return _text(value)
        if isinstance(value, Integral) and abs(int(value)) < 2**63:
            return int(value)
        if not isinstance(value, Real | Decimal):
            fix = "write a number, a string, a boolean, a list or a mapping"
            self._refuse(f"a {type(value).__name__} cannot be used here", pointer, fix)
        elif math.isfinite(number := _float(value)):
            return number
        else:
            self._refuse(f"a number must be finite, not {number}", pointer, "write a finite number")
        return None

    def _refuse(self, message: str, pointer: str, fix: str) -> None:
        self.findings.append(FIELD_VALUE.fail(message, Place(self._file, pointer), fix=fix))


def _text(value: str) -> str:
    """Exactly a `str`, whatever its subclass, with no lone surrogate."""
    return value.encode(errors="replace").decode()


def _float(value: Real | Decimal) -> float:
    try:
        return float(value)
    except (OverflowError, ValueError):
        return math.inf
