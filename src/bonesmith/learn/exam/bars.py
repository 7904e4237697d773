"""What a task asks, and what was measured. A brief and its grader read the same bars."""

import math
from typing import Literal

from msgspec import Struct

from bonesmith.base.findings import Finding
from bonesmith.base.text import number


class Bar(Struct, frozen=True):
    """`what` is measured in `unit`, and passes from `least` to `most`. `fix` is for a miss."""

    name: str
    what: str
    fix: str
    least: float | None = None
    most: float | None = None
    unit: str = ""

    def __str__(self) -> str:
        least, most = number(self.least), number(self.most) + self.unit
        if self.most is None:
            return f"at least {least}{self.unit}"
        if self.least is None:
            return f"at most {most}" if self.most else "0"
        return most if self.least == self.most else f"{least} to {most}"


class Reading(Struct, frozen=True):
    """`detail` says where the value was found. `causes` are other tools' findings, which explain a miss."""

    bar: Bar
    value: float
    detail: str = ""
    causes: list[Finding] = []


class Line(Struct, frozen=True):
    """A bar's outcome. `value` is None if it was skipped, or is no number. `fix` is given for a miss."""

    name: str
    status: Literal["PASS", "FAIL", "SKIP"]
    value: float | None
    unit: str
    least: float | None
    most: float | None
    bar: str
    detail: str = ""
    fix: str | None = None


def marked(bar: Bar, reading: Reading | None) -> Line:
    """The value is judged as it is printed, so that no line fails with a number that meets its bar."""
    stated = bar.unit, bar.least, bar.most, str(bar)
    if reading is None:
        return Line(bar.name, "SKIP", None, *stated, "not measured")
    value = round(float(reading.value), 2) if math.isfinite(reading.value) else None
    least = -math.inf if bar.least is None else bar.least
    most = math.inf if bar.most is None else bar.most
    if value is not None and least <= value <= most:
        return Line(bar.name, "PASS", value, *stated, reading.detail)
    return Line(bar.name, "FAIL", value, *stated, reading.detail, bar.fix)
