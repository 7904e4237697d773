"""The `.sil` file: a flat drawing, and directives that say how to shade it.

Every line that is not a directive or a comment is a row of art. `#` is the commonest pixel, so a comment
needs a space and words after it.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from bonesmith.base import limits
from bonesmith.base.codes import FIELD_VALUE
from bonesmith.base.findings import Refused
from bonesmith.base.names import nearest
from bonesmith.base.statements import Source, Statement
from bonesmith.formats.sprites.codes import SPRITE_CHARACTER, SPRITE_ROWS
from bonesmith.formats.sprites.palette import read_colours
from bonesmith.formats.sprites.rows import Row, report_strays, squared
from bonesmith.formats.sprites.spr_file import read_anchor
from bonesmith.formats.sprites.sprite import DIGITS, Colour

ZONE_CHARACTERS = "#%@&+"
LONGEST_RAMP = 5
_ONCE = ("format", "name", "anchor", "light", "mirror", "outline")
_KEYWORDS = (*_ONCE, "zone", "ramp", "colour", "color")
_COMMENT = re.compile(r"#\s(?:.*[^\W\d_]{3}|(?=[^#]*$).*[^\W\d_])")
_WORDS = re.compile(r"([^\W\d_]{3,})(?:\s*[=:]\s*|\s+)(?=\S)")
_ZONE = re.compile(r"""(?:"(\S)"|'(\S)'|(\S))(?:\s*=\s*|\s+|$)(.*)""")


@dataclass(frozen=True)
class Zone:
    """`dim` darkens it by that many tones, as for a far limb.

    An `edge` of 1 outlines it against other zones, and -1 outlines them against it. A `flat` zone is not
    rounded: it has only a rim and occlusion.
    """

    material: str
    dim: int = 0
    edge: int = 0
    flat: bool = False
    line: int | None = None


@dataclass(frozen=True)
class Drawing:
    """`rows` are of one length and already mirrored, with `.` for transparency.

    `light` is -1 from the left and 1 from the right. It and `outline` are None where the file is silent.
    `colours` overrides the default palette for digits, and `lines` has each row's line in `file`.
    """

    name: str
    rows: tuple[str, ...]
    anchor: tuple[int, int]
    zones: Mapping[str, Zone] = field(default_factory=dict)
    light: int | None = None
    outline: bool | None = None
    ramps: Mapping[str, tuple[Colour, ...]] = field(default_factory=dict)
    colours: Mapping[str, Colour] = field(default_factory=dict)
    file: str | None = None
    lines: tuple[int, ...] = ()


def read_sil(path: Path) -> Drawing:
    return _Reader(Source.read(path)).drawing()


def parse_sil(text: str, file: str) -> Drawing:
    return _Reader(Source(text, file)).drawing()


def mirrored(row: str, overlap: int) -> str:
    """A row and its reflection, which share `overlap` columns. Square ragged rows first."""
    return row + row[::-1][overlap:]


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.name = PurePath(source.file).stem
        self.anchor: tuple[int, int] | None = None
        self.light: int | None = None
        self.outline: bool | None = None
        self.mirror: Statement | None = None
        self.zones: dict[str, Zone] = {}
        self.ramps: dict[str, tuple[Colour, ...]] = {}
        self.colours: dict[str, Colour] = {}
        self.declared: dict[str, int] = {}

    def drawing(self) -> Drawing:
        source = self.source
        if line := next((line for line, text in enumerate(source.lines, 1) if "\x1b[" in text), None):
            message, fix = "the file holds a terminal's colour codes", "save it again as plain text"
            raise Refused(SPRITE_CHARACTER.fail(message, source.at(line), fix=fix))
        rows = squared(source, [row for row in enumerate(source.lines, 1) if self._is_art(row)])
        fix = "declare it with `zone {} MATERIAL`, or write `.`, a zone (#%@&+) or a colour (0-9, a-v)"
        report_strays(source, rows, {*DIGITS, *ZONE_CHARACTERS, *self.zones}, fix)
        art = [text for _, text in rows]
        if not any(text.strip(".") for text in art):
            fix = "draw rows of `#`, with `.` for empty pixels"
            source.findings.append(SPRITE_ROWS.fail("nothing is drawn", source.at(1), fix=fix))
        elif self.mirror:
            overlap = self.mirror.integer(0, 0, least=0, most=len(art[0]))
            limits.SPRITE_SIDE.check(2 * len(art[0]) - overlap, self.mirror.at, "make the sprite smaller")
            art = [mirrored(text, overlap) for text in art]
        source.finish()
        anchor = self.anchor or (len(art[0]) // 2, len(art))
        lines = tuple(line for line, _ in rows)
        style = (self.zones, self.light, self.outline, self.ramps, self.colours)
        return Drawing(self.name, tuple(art), anchor, *style, source.file, lines)

    def _is_art(self, row: Row) -> bool:
        """Reads the line, if it is a directive."""
        line, text = row[0], row[1].strip()
        if _COMMENT.match(text) or text.startswith("//"):
            return False
        words = _WORDS.match(text)
        keyword, rest = (words[1].lower(), text[words.end() :]) if words else (text.lower(), "")
        if keyword == "zone":
            self._zone(line, rest)
        elif keyword in _KEYWORDS:
            self._declare(Statement(self.source, line, f"{keyword} {rest}"))
        elif words and (nearest(keyword, _KEYWORDS) or len(set(keyword)) > 3):
            # Drawn as pixels, a misspelt directive or a title would spoil the sprite without a word.
            Statement(self.source, line, keyword).unknown(_KEYWORDS)
        else:
            return True
        return False

    def _once(self, statement: Statement, what: str) -> None:
        if (first := self.declared.setdefault(what, statement.line)) != statement.line:
            statement.fail(FIELD_VALUE, f"`{what}` is already given on line {first}", fix="keep one of them")

    def _declare(self, statement: Statement) -> None:
        if statement.keyword in _ONCE:
            self._once(statement, statement.keyword)
        match statement.keyword:
            case "format":
                statement.version("sil")
            case "name":
                statement.takes(len(statement.words))
                self.name = " ".join([statement.text(0), *statement.words[1:]])
            case "anchor":
                self.anchor = read_anchor(statement)
            case "light":
                statement.takes(1)
                self.light = statement.integer(0)
                if statement.sound and self.light not in (-1, 1):
                    fix = "write `light -1` for light from the left, or `light 1` from the right"
                    statement.fail(FIELD_VALUE, f"`light` cannot be {self.light}", fix=fix)
            case "outline":
                statement.takes(1)
                self.outline = bool(statement.integer(0, 1, least=0, most=1))
            case "mirror":
                statement.takes(1)
                self.mirror = statement
            case "ramp":
                self._ramp(statement)
            case _:
                self._colour(statement)

    def _zone(self, line: int, rest: str) -> None:
        # The character is taken off first: to a statement, "#" would start a comment.
        match = _ZONE.fullmatch(rest)
        statement = Statement(self.source, line, f"zone {match[4] if match else ''}")
        character = (match[1] or match[2] or match[3]) if match else "."
        if character == "." or not (statement.words or statement.fields):
            message = "`zone` needs one character other than `.`, then a material"
            statement.fail(FIELD_VALUE, message, fix="write it like `zone # navy`", found=rest[:40])
            self.zones[character] = Zone("")
            return
        self._once(statement, f"zone {character}")
        statement.takes(1, ("dim", "edge", "flat"))
        dim = statement.integer("dim", 0, least=-2, most=2)
        edge = statement.integer("edge", 0, least=-1, most=1)
        flat = bool(statement.integer("flat", 0, least=0, most=1))
        self.zones[character] = Zone(statement.text(0), dim, edge, flat, line)

    def _ramp(self, statement: Statement) -> None:
        statement.takes(len(statement.words))
        name, colours = statement.text(0).lower(), read_colours(statement, 1)
        self._once(statement, f"ramp {name[:40]}")
        if statement.sound and not 1 <= len(colours) <= LONGEST_RAMP:
            fix = f"give 1 to {LONGEST_RAMP} colours, brightest first: `ramp moss 8fb060 5a8048 34503a`"
            statement.fail(FIELD_VALUE, f"the ramp has {len(colours)} colours", fix=fix)
        self.ramps[name] = tuple(colours)

    def _colour(self, statement: Statement) -> None:
        statement.takes(2)
        digit, colours = statement.text(0), read_colours(statement, 1)
        if len(digit) == 1 and digit in DIGITS and len(colours) == 1:
            self._once(statement, f"colour {digit}")
            self.colours[digit] = colours[0]
        elif statement.sound:
            message = "`colour` needs one digit (0-9, a-v), then one colour"
            statement.fail(FIELD_VALUE, message, fix="write it like `colour e 40e0ff`")
