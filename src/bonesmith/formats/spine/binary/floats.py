"""Turning a stored float32 back into the number that a person would have typed."""

from collections.abc import Callable
from struct import Struct

from bonesmith.formats.spine.timelines import FLOAT32_MAX, float32

_FLOAT = Struct("f")
# A decimal of up to six digits survives float32, so the first of these also finds every shorter one.
_FORMATS = ("%.6g", "%.7g", "%.8g")
_EXACT_INTEGERS = 2**53


def shortest(stored: float) -> float:
    """The shortest decimal that names this finite float32; an `int` if it is whole."""
    for text in _FORMATS:
        short = float(text % stored)
        if abs(short) <= FLOAT32_MAX and _FLOAT.unpack(_FLOAT.pack(short))[0] == stored:
            return _plain(short)
    return _plain(float(f"{stored:.9g}"))


def shortest_source(stored: float, estimate: float, encode: Callable[[float], float]) -> float:
    """For a value that is stored transformed: the shortest decimal near `estimate` that encodes to it."""
    for digits in range(1, 10):
        short = float(f"{estimate:.{digits}g}")
        if float32(encode(short)) == float32(stored):
            break
    return _plain(short)


def _plain(value: float) -> float:
    return int(value) if value.is_integer() and abs(value) < _EXACT_INTEGERS else value
