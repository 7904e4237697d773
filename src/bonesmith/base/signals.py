"""The signals that ask a process to stop: Ctrl-C, a polite kill and a closed terminal."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_STOPS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def on_stop(handle: Callable[[signal.Signals], None]) -> Iterator[None]:
    """Calls `handle` for each, but for one that is ignored, as under `nohup`."""
    with ExitStack() as stack:
        # Python runs handlers in the main thread alone, and lets no other set them.
        for stop in _STOPS if threading.current_thread() is threading.main_thread() else ():
            if (before := signal.getsignal(stop)) not in (signal.SIG_IGN, None):
                stack.callback(signal.signal, stop, before)
                signal.signal(stop, lambda number, _: handle(signal.Signals(number)))
        yield


@contextmanager
def stops_delayed() -> Iterator[None]:
    """Delays them until the block ends. A signal mask would not: any other thread would take them."""
    delayed: list[signal.Signals] = []
    try:
        with on_stop(delayed.append):
            yield
    finally:
        for stop in delayed:
            signal.raise_signal(stop)
