"""Rows of art, as `.spr` and `.sil` files both hold them."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from bonesmith.base import limits
from bonesmith.base.statements import Source
from bonesmith.formats.sprites.codes import SPRITE_CHARACTER
from bonesmith.formats.sprites.sprite import CLEAR, DIGITS, Indices, Sprite

Row = tuple[int, str]  # The line, counted from 1, and its text.

_INDEX_OF = bytes(DIGITS.index(chr(code)) if chr(code) in DIGITS else CLEAR for code in range(256))
_DIGIT_OF = DIGITS.ljust(256, ".").encode()
_SPACES = re.compile(r"[^\S\t]")
_STRAYS_NAMED = 20


def squared(source: Source, rows: Sequence[Row]) -> list[Row]:
    """Rows of one length, with `.` for every transparent pixel.

    In art that uses dots, an empty line and a shared indent are layout. In art that uses only spaces
    they are pixels, but for the empty lines above and below it.
    """
    drawn = [(line, text.rstrip()) for line, text in rows if text.strip()]
    if not drawn:
        return []
    if any("." in text for _, text in drawn):
        indent = _shared_indent([text for _, text in drawn])
        drawn = [(line, text.removeprefix(indent)) for line, text in drawn]
    else:
        drawn = [(line, text.rstrip()) for line, text in rows if drawn[0][0] <= line <= drawn[-1][0]]
    line, widest = max(drawn, key=lambda row: len(row[1]))
    limits.SPRITE_SIDE.check(max(len(widest), len(drawn)), source.at(line), "make the sprite smaller")
    return [(line, _SPACES.sub(".", text).ljust(len(widest), ".")) for line, text in drawn]


def _shared_indent(texts: Sequence[str]) -> str:
    """`os.path.commonprefix` would do, but is deprecated from Python 3.15."""
    indent = texts[0].removesuffix(texts[0].lstrip())
    for at, character in enumerate(indent):
        if not all(text.startswith(character, at) for text in texts):
            return indent[:at]
    return indent


def report_strays(source: Source, rows: Sequence[Row], known: Collection[str], fix: str) -> None:
    """Records the first use of each character that is not `known`. `{}` in `fix` stands for it."""
    seen, count = {".", *known}, 0
    for line, text in rows:
        if strays := sorted(set(text) - seen, key=text.index):
            seen.update(strays)
            for stray in strays[: max(0, _STRAYS_NAMED - count)]:
                message = f"{stray!r} at x={text.index(stray)} has no meaning in a row of art"
                advice = fix.replace("{}", stray) if stray.isprintable() else "write `.` for an empty pixel"
                finding = SPRITE_CHARACTER.fail(message, source.at(line), fix=advice, found=stray)
                source.findings.append(finding)
            count += len(strays)


def indices_of(rows: Sequence[str]) -> Indices:
    """The palette indices in rows of one length. Anything but a digit is `CLEAR`."""
    data = "".join(rows).encode("ascii", "replace").translate(_INDEX_OF)
    return np.frombuffer(data, np.uint8).reshape(len(rows), -1).copy()


def rows_of(sprite: Sprite) -> list[str]:
    return [row.tobytes().translate(_DIGIT_OF).decode() for row in sprite.pixels]
