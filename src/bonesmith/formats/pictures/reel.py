"""What every writer of an animated file is given."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from msgspec import Struct

from bonesmith.base.pixels import Pixels
from bonesmith.base.signals import stops_delayed
from bonesmith.formats.pictures.pixels import Colour

T = TypeVar("T")
U = TypeVar("U")


class Reel(Struct, frozen=True, kw_only=True):
    """`count` frames that share `seconds` evenly.

    Each call of `frames` draws them again, as arrays that the caller may keep. `origin` is where the
    skeleton's origin falls, in pixels. `threads` is how many may encode.
    """

    name: str
    frames: Callable[[], Iterable[Pixels]]
    count: int
    seconds: float
    loop: bool
    width: int
    height: int
    background: Colour
    origin: tuple[float, float] = (0.0, 0.0)
    threads: int = 1

    def delays(self, ticks_a_second: int, shortest: int = 1) -> Iterator[int]:
        """Each frame's length in whole ticks. Rounding is carried forward, so the total is exact."""
        total = max(round(self.seconds * ticks_a_second), shortest * self.count)
        for index in range(self.count):
            yield total * (index + 1) // self.count - total * index // self.count


def in_order(work: Callable[[T], U], items: Iterable[T], threads: int) -> Iterator[U]:
    """`map` on threads. Unlike an executor's, it takes only a few items ahead, so memory stays flat."""
    if threads <= 1:
        yield from map(work, items)
        return
    pending: deque[Future[U]] = deque()

    # A stop is raised wherever the main thread is. Inside the pool, that can leave one of its locks held,
    # and the workers would then never end.
    def oldest() -> U:
        with stops_delayed():
            return pending.popleft().result()

    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            with stops_delayed():
                pending.append(pool.submit(work, item))
            if len(pending) > threads:
                yield oldest()
        while pending:
            yield oldest()
