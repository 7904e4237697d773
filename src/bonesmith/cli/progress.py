"""A progress bar on stderr for work that turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

QUIET_SECONDS = 2.0
# A log cannot be drawn over, so each report there is a line that someone has to read.
_LOG_SECONDS = 5.0
_BAR = "{desc} {percentage:3.0f}% |{bar:30}|"


@contextmanager
def progress(doing: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with the work done and the total. Short work never imports tqdm."""
    started = logged = time.monotonic()
    bars: list[Any] = []

    def draw(done: int, total: int) -> None:
        if not bars and time.monotonic() - started >= QUIET_SECONDS:
            from tqdm import tqdm

            bar = tqdm(total=total, initial=done, desc=doing, bar_format=_BAR, leave=False)
            bars.append(stack.enter_context(bar))
        for bar in bars:
            bar.total = total
            bar.update(done - bar.n)

    def log(done: int, total: int) -> None:
        nonlocal logged
        if time.monotonic() - logged >= (QUIET_SECONDS if logged == started else _LOG_SECONDS):
            logged = time.monotonic()
            sys.stderr.write(f"{doing} {done / max(total, 1):.0%}\n")

    with ExitStack() as stack:
        yield draw if sys.stderr.isatty() else log
