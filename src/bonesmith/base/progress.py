"""How long work tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Is called with the work done and the total."""


def unwatched(done: int, total: int) -> None:
    """The progress of work that nobody watches."""
