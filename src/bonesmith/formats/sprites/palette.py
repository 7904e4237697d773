"""Colours as text, and the palette of a sprite that declares none."""

import re

from bonesmith.base.codes import FIELD_VALUE
from bonesmith.base.statements import Statement
from bonesmith.formats.sprites.sprite import Colour

_HEX = re.compile(r"#?([0-9a-fA-F]{6})")


def colour_of(text: str) -> Colour | None:
    """Reads `rrggbb` or `#rrggbb`."""
    if not (match := _HEX.fullmatch(text)):
        return None
    red, green, blue = bytes.fromhex(match[1])
    return red, green, blue


def colours_of(text: str) -> tuple[Colour, ...]:
    """For tables in our own source."""
    return tuple(filter(None, map(colour_of, text.split())))


def hex_of(colour: Colour) -> str:
    return bytes(map(int, colour)).hex()


def luma(colour: Colour) -> int:
    """Brightness from 0 to 255, by the weights of Rec. 601."""
    return (299 * int(colour[0]) + 587 * int(colour[1]) + 114 * int(colour[2])) // 1000


def read_colours(statement: Statement, start: int = 0) -> list[Colour]:
    """The words from `start` on, between spaces or commas. A bad one is recorded, and stands as black."""
    colours = []
    for word in " ".join(statement.words[start:]).replace(",", " ").split():
        if (colour := colour_of(word)) is None:
            fix = "write six hex digits, such as 3a5a9c"
            statement.fail(FIELD_VALUE, f'"{word[:40]}" is not a colour', fix=fix, found=word[:40])
        colours.append(colour or (0, 0, 0))
    return colours


# Files that give no palette are read with this one, so it can never change. Each run is brightest first.
_RUNS = {
    "ink": "16121f",
    "grey": "f8f6ee c5cbd6 8b93a8 575d78 31324a",
    "skin": "ffd9ae eba77c b96b55",
    "red": "ff8f70 e0443e 962640",
    "yellow": "fff3a1 fbc64a e58a2b",
    "blue": "a5e4ff 52a8ec 3368c0 263b7d",
    "green": "b9e56e 5fb34d 2f7a4a 1d4a3f",
    "brown": "c8935a 8f5a3a 56332c",
    "purple": "e09af0 9a55c8 582f86",
    "cyan": "7ff5dc 27a8a5",
    "pink": "ff9ec0",
}
DEFAULT_PALETTE = colours_of(" ".join(_RUNS.values()))
DEFAULT_HUES = tuple(hue for hue, run in _RUNS.items() for _ in run.split())
