"""How numbers are written. Every rounding that reaches a skeleton file is decided here."""

import math
import struct
from functools import lru_cache

from bonesmith.formats.spine.timelines import float32

DECIMALS = 6
_BITS = struct.Struct("I")
_FLOAT = struct.Struct("f")


def rounded(value: float) -> float:
    """A value that we computed, less the last digits, in which maths libraries differ."""
    return round(value, DECIMALS)


def plain(value: float) -> float:
    """The same number, in the form that is written: no `.0`, and so no negative zero."""
    return int(value) if value % 1 == 0 else value


@lru_cache(maxsize=4096)  # The keys of a rig share a few times, on its frames.
def key_time(seconds: float) -> float:
    """A short decimal for the latest float32 that is not after `seconds`, which is not negative.

    Runtimes hold key times as float32. 0.1 would load as 0.10000000149, and a stepped key there would
    show a frame late. The decimal is never below its float32, so writing it again changes nothing.
    """
    held = float32(seconds)
    if held == seconds and seconds * 1024 % 1 == 0:
        return seconds
    if held > seconds:
        held = _FLOAT.unpack(_BITS.pack(_BITS.unpack(_FLOAT.pack(held))[0] - 1))[0]
    for places in range(6, 16):
        short = math.ceil(held * 10**places) / 10**places
        if short >= held and float32(short) == held:
            return float(short)
    return held


def channel_byte(channel: float) -> int:
    """A colour channel in 0..1 as 0..255; halves round up."""
    return math.floor(channel * 255 + 0.5)


def hex_colour(channels: tuple[float, ...] | list[float]) -> str:
    return bytes(map(channel_byte, channels)).hex()
