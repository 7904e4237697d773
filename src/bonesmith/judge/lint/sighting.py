"""What a rule sees."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from bonesmith.base.findings import Code, Finding, Place, Severity
from bonesmith.base.names import listed

Point = tuple[float, float]


class Skip(Exception):
    """Raised by a rule that has nothing to judge in a clip; its text says why."""


class Sighting(Struct, frozen=True, kw_only=True):
    """One cause, at its worst moment.

    `message` is whole: it opens with `Clip.when`, and names the slots and the bone or key at fault.
    `at` is that key, timeline or bone in the skeleton. `frame` is a frame of `Clip.played`, and
    `marks` are the world points to mark in its picture. `bone` is the one to change, and `bones`
    are any others that show the fault, such as the foot that an IK target leads.
    """

    code: Code
    animation: str | None
    time: float
    frame: int
    slots: tuple[str, ...]
    bone: str | None
    bones: tuple[str, ...] = ()
    message: str
    at: Place
    fix: str
    found: Any = None
    required: Any = None
    marks: tuple[Point, ...] = ()

    def finding(self, severity: Severity = "warn") -> Finding:
        return self.code.finding(
            severity, self.message, self.at, fix=self.fix, found=self.found, required=self.required
        )


def points_of(points: NDArray[np.float64]) -> tuple[Point, ...]:
    """[point, 2] as marks."""
    return tuple((x, y) for x, y in points.reshape(-1, 2).tolist())


def units(length: float, size: float) -> str:
    """A length in a message."""
    return (
        f"{length:.3g} units ({length / size:.1%} of the figure)"
        if size and length < 1000
        else f"{length:.0f} units"
    )


def slots_named(slots: Iterable[str]) -> str:
    """`slot "a"`, or `slots "a", "b"`, cut short if there are many."""
    names = list(slots)
    return f"slot{'s' * (len(names) != 1)} {listed(names)}"
