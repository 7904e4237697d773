"""Work that several rules share."""

from collections.abc import Callable
from typing import Any, Self, TypeVar

Result = TypeVar("Result")


class Remembers:
    def __init__(self) -> None:
        self._results: dict[object, Any] = {}

    def remembered(self, work: Callable[[Self], Result]) -> Result:
        """`work(self)`, done once."""
        if work not in self._results:
            self._results[work] = work(self)
        result: Result = self._results[work]
        return result
