"""Working on several frames at once."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bonesmith.base.cores import usable_cores

Result = TypeVar("Result")


def in_threads(
    work: Callable[[int], Result], indices: Iterable[int], tick: Callable[[], None]
) -> list[Result]:
    """The results in order. `tick` is called after each, on the caller's thread."""
    results, pool = [], ThreadPoolExecutor(usable_cores())
    try:
        for result in pool.map(work, indices):
            results.append(result)
            tick()
    finally:
        pool.shutdown(cancel_futures=True)
    return results
