"""Checks on what a game passes in. The kernels see only finite numbers and real indices."""

import math
from collections.abc import Mapping
from typing import Any, TypeVar

from bonesmith.base.names import suggest
from bonesmith.base.usage import misuse

_T = TypeVar("_T")


def number(value: Any, what: str, least: float = -math.inf, most: float = math.inf) -> float:
    """`value` as a finite float in the range."""
    try:
        if math.isfinite(value) and least <= value <= most:
            return float(value)
    except (TypeError, OverflowError):
        pass
    bounds = [f"at {word} {end:g}" for word, end in (("least", least), ("most", most)) if math.isfinite(end)]
    raise misuse(f"{what} is {value!r:.60}", ", ".join(["pass a finite number", *bounds]))


def optional(value: Any, what: str, least: float = -math.inf) -> float | None:
    return None if value is None else number(value, what, least)


def pair(value: Any, what: str) -> tuple[float, float]:
    try:
        first, second = value
    except (TypeError, ValueError):
        raise misuse(f"{what} is {value!r:.60}", "pass two numbers, such as (1, 0)") from None
    return number(first, what), number(second, what)


def text(value: Any, what: str) -> str:
    if not isinstance(value, str):
        raise misuse(f"{what} is {value!r:.60}", "pass a name, as a string")
    return value


def named(known: Mapping[str, _T], name: Any, noun: str) -> _T:
    """Refuses a name that the rig lacks, with the nearest real one."""
    if text(name, f"the {noun}") not in known:
        raise misuse(f'the rig has no {noun} "{name}"', suggest(name, known, noun))
    return known[name]
