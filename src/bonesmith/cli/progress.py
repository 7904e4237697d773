"""A progress bar on stderr for work that turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

QUIET_SECONDS = 2.0
_BAR = "{desc} {percentage:3.0f}% |{bar:30}|"


@contextmanager
def progress(doing: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with the work done and the total. Short work never imports tqdm."""
    started = time.monotonic()
    bars: list[Any] = []

    def advance(done: int, total: int) -> None:
        if not bars and time.monotonic() - started >= QUIET_SECONDS:
            from tqdm import tqdm

            # In a log, each refresh is a line that someone has to read.
            interval = 0.1 if sys.stderr.isatty() else 5
            bar = tqdm(
                total=total, initial=done, desc=doing, mininterval=interval, bar_format=_BAR, leave=False
            )
            bars.append(stack.enter_context(bar))
        for bar in bars:
            bar.total = total
            bar.update(done - bar.n)

    with ExitStack() as stack:
        yield advance
