"""What a task is made of."""

from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from bonesmith.learn.exam.bars import Bar, Reading
from bonesmith.learn.exam.figure import Figure


class Task(Struct, frozen=True, kw_only=True):
    """`measure` yields a reading for each of `bars`, and stops early if the rest would mean nothing.

    It is given a figure that has `animation`. `traced` are the slots whose paths the picture draws.
    It closes in on `swinging` slots, and draws their tips' paths. `moments` are the shares of the animation
    that it shows, if not evenly spaced ones, and `beat` is the seconds in a beat.
    """

    name: str
    title: str
    story: str
    animation: str
    loop: bool
    bars: tuple[Bar, ...]
    traced: tuple[str, ...] = ()
    swinging: tuple[str, ...] = ()
    moments: tuple[float, ...] = ()
    beat: float | None = None
    write_inputs: Callable[[Path], None]
    measure: Callable[[Figure], Iterator[Reading]]
