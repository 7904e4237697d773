"""One difference between two rigs, and how any two values are compared."""

import sys
from collections.abc import Iterator, Mapping
from typing import Any, Literal

from msgspec import Struct

from bonesmith.base.findings import Place
from bonesmith.formats.spine.document import colour

Kind = Literal["value", "time", "curve", "key", "timeline", "order"]
Unit = Literal["units", "degrees", "seconds", "factor"]

# Two steps of a float32: one for storing a number, and one since a key's time is written early.
_RELATIVE = 2.0**-22
# Computed values are written to six decimals.
_ABSOLUTE = 1e-6
_COLOURS = ("color", "dark")


class Difference(Struct, frozen=True, kw_only=True, rename="camel"):
    """`a` and `b` are the two values; None where a rig has no such field, key or timeline.

    `type` and `name` say whose it is: a bone, slot, attachment, skin, event or type of constraint.
    `size` is how far apart they are in `unit`, or None for what is not a number. `key` counts in A's
    timeline, or in B's if A lacks the key. The pointers lead to the object or key in each file.
    """

    kind: Kind = "value"
    type: str
    name: str
    field: str
    animation: str | None = None
    key: int | None = None
    time: float | None = None
    a: Any
    b: Any
    size: float | None = None
    unit: Unit | None = None
    note: str | None = None
    pointer_a: str | None = None
    pointer_b: str | None = None


class Table(Struct, frozen=True):
    """Many values under one field, such as a mesh's vertices. A cell that is not listed holds `absent`."""

    cells: Mapping[Any, Any]
    absent: float | None = None


class Site(Struct, frozen=True):
    """Where two values are being compared."""

    type: str
    name: str
    in_a: Place | None
    in_b: Place | None
    animation: str | None = None
    key: int | None = None
    time: float | None = None

    def difference(
        self,
        kind: Kind,
        field: str,
        a: Any,
        b: Any,
        size: float | None = None,
        unit: Unit | None = None,
        note: str | None = None,
    ) -> Difference:
        return Difference(
            kind=kind,
            type=self.type,
            name=self.name,
            field=field,
            animation=self.animation,
            key=self.key,
            time=self.time,
            a=a,
            b=b,
            size=size,
            unit=None if size is None else unit,
            note=note,
            pointer_a=self.in_a.pointer if self.in_a else None,
            pointer_b=self.in_b.pointer if self.in_b else None,
        )

    def compare(self, field: str, a: Any, b: Any, unit: Unit) -> Iterator[Difference]:
        """Nothing if the values are the same. Two tables give their worst cell, with a count of the rest."""
        if isinstance(a, Table) and isinstance(b, Table):
            yield from self._worst_cell(field, a, b, unit)
        elif not same(a, b):
            size = _colour_gap(a, b) if field in _COLOURS else gap(a, b)
            yield self.difference("value", field, plain(a), plain(b), size, unit)

    def _worst_cell(self, field: str, a: Table, b: Table, unit: Unit) -> Iterator[Difference]:
        if a == b:
            return
        cells = ((at, a.cells.get(at, a.absent), b.cells.get(at, b.absent)) for at in {**a.cells, **b.cells})
        if changed := [cell for cell in cells if not same(*cell[1:])]:
            at, first, second = max(changed, key=lambda cell: gap(*cell[1:]) or 0)
            note = f"and {len(changed) - 1} more of its values" if len(changed) > 1 else None
            yield self.difference("value", f"{field}[{at}]", first, second, gap(first, second), unit, note)


def is_number(value: Any) -> bool:
    """A whole number that no float can hold is compared as a word is."""
    return isinstance(value, float) or (type(value) is int and abs(value) <= sys.float_info.max)


def gap(a: Any, b: Any) -> float | None:
    return abs(a - b) if is_number(a) and is_number(b) else None


def rounding(size: float) -> float:
    """How much storing can change a number of this size."""
    return _ABSOLUTE + _RELATIVE * abs(size)


def same(a: Any, b: Any) -> bool:
    """Equal, but for rounding."""
    return bool(a == b) or (is_number(a) and is_number(b) and abs(a - b) <= rounding(max(abs(a), abs(b))))


def plain(value: Any) -> Any:
    """A value as a report holds it."""
    return f"{len(value.cells)} values" if isinstance(value, Table) else value


def _colour_gap(a: str | None, b: str | None) -> float | None:
    return max(abs(x - y) for x, y in zip(colour(a), colour(b), strict=True)) if a and b else None
