"""Saying that a command line or a call is wrong."""

from collections.abc import Iterator
from typing import Any

from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Finding, Misuse, Place

SLOWEST_FPS, FASTEST_FPS = 0.1, 1000
"""The rates at which a rig can be drawn."""


def misuse(message: str, fix: str, *, found: Any = None) -> Misuse:
    """For a fault that lies in no file."""
    return Misuse(USAGE.fail(message, Place(), fix=fix, found=found))


def out_of_range(*flags: tuple[str, float | None, float, float]) -> Iterator[Finding]:
    """Each of `flags` is a name, its value or None, and the least and the most that it may be."""
    for flag, value, least, most in flags:
        if value is not None and not least <= value <= most:
            span = f"{least} to {most}"
            yield USAGE.fail(
                f"{flag} is {value}", Place(), found=str(value), required=span, fix=f"give {span}"
            )
