"""The `.spr` file: a block of text for a sprite, or for each frame of an animation.

format spr/1
name spark
size 3 2
anchor 1 2
palette fff3a1 e58a2b
rows
.0.
010
end
"""

from collections.abc import Iterator
from pathlib import Path, PurePath

from bonesmith.base import limits
from bonesmith.base.codes import FIELD_VALUE
from bonesmith.base.findings import Refused
from bonesmith.base.statements import Source, Statement, quoted
from bonesmith.formats.sprites.codes import SPRITE_ROWS
from bonesmith.formats.sprites.palette import DEFAULT_PALETTE, hex_of, read_colours
from bonesmith.formats.sprites.rows import Row, indices_of, report_strays, rows_of, squared
from bonesmith.formats.sprites.sprite import DIGITS, MOST_COLOURS, Colour, Sprite

_KEYWORDS = ("format", "name", "size", "anchor", "palette", "rows", "end")
_COLOURS_A_LINE = 8


def read_spr(path: Path) -> Sprite:
    """The first block. What follows its `end` is not read."""
    return next(_sprites(Source.read(path), only_first=True))


def parse_spr(text: str, file: str) -> Sprite:
    return next(_sprites(Source(text, file), only_first=True))


def read_frames(path: Path) -> tuple[Sprite, ...]:
    return tuple(_sprites(Source.read(path), only_first=False))


def parse_frames(text: str, file: str) -> tuple[Sprite, ...]:
    return tuple(_sprites(Source(text, file), only_first=False))


def spr_text(*sprites: Sprite) -> str:
    lines = ["format spr/1"]
    for sprite in sprites:
        colours = [hex_of(colour) for colour in sprite.palette]
        lines += [
            f"name {quoted(sprite.name)}",
            f"size {sprite.width} {sprite.height}",
            f"anchor {sprite.anchor[0]} {sprite.anchor[1]}",
            *(
                "palette " + " ".join(colours[start : start + _COLOURS_A_LINE])
                for start in range(0, len(colours), _COLOURS_A_LINE)
            ),
            "rows",
            *rows_of(sprite),
            "end",
        ]
    return "\n".join(lines) + "\n"


def read_pair(statement: Statement, least: int, most: int) -> tuple[int, int]:
    """Two whole numbers, as `4 8` or `4,8`."""
    statement.words = " ".join(statement.words).replace(",", " ").split()
    statement.takes(2)
    return statement.integer(0, least=least, most=most), statement.integer(1, least=least, most=most)


def read_anchor(statement: Statement) -> tuple[int, int]:
    return read_pair(statement, -limits.SPRITE_SIDE.most, 2 * limits.SPRITE_SIDE.most)


def _sprites(source: Source, *, only_first: bool) -> Iterator[Sprite]:
    lines = iter(enumerate(source.lines, 1))
    sprites, pixels = [], 0
    while (block := _Block(source)).read(lines):
        if sprite := block.sprite():
            sprites.append(sprite)
            pixels += sprite.pixels.size
            limits.IMAGE_PIXELS.check(pixels, source.at(block.last), "split the file")
        if only_first:
            break
    source.finish()
    if not sprites:
        fix = "write a line `rows`, the rows of art, and a line `end`"
        raise Refused(SPRITE_ROWS.fail("the file holds no sprite", source.at(1), fix=fix))
    return iter(sprites)


class _Block:
    """The lines up to one `end`."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.name = PurePath(source.file).stem
        self.size: tuple[int, int] | None = None
        self.anchor: tuple[int, int] | None = None
        self.palette: list[Colour] = []
        self.rows: list[Row] = []
        self.last = 0
        self.ended = False

    def read(self, lines: Iterator[Row]) -> bool:
        """Whether there was anything left to read."""
        in_art = False
        for line, text in lines:
            word = text.strip().lower()
            # "end" is also three colours, so a declared size has the last word.
            is_pixels = (
                in_art and self.size is not None and self.size[0] == 3 and len(self.rows) < self.size[1]
            )
            if word == "end" and not is_pixels:
                self.last, self.ended = line, True
                break
            if in_art:
                if word[:1] != "#":
                    self.rows.append((line, text))
            elif statement := self.source.statement(line):
                self.last = line
                if len(word.split()) == 1 and not set(word) - {".", *DIGITS}:
                    in_art = True
                    self.rows.append((line, text))
                elif statement.keyword == "rows":
                    in_art = True
                    statement.takes(0)
                else:
                    self._declare(statement)
        return self.last > 0

    def _declare(self, statement: Statement) -> None:
        match statement.keyword:
            case "format":
                statement.version("spr")
            case "name":
                statement.takes(1)
                self.name = statement.text(0)
            case "size":
                size = read_pair(statement, 1, limits.SPRITE_SIDE.most)
                self.size = size if statement.sound else None
            case "anchor":
                self.anchor = read_anchor(statement)
            case "palette":
                statement.takes(len(statement.words))
                self.palette += read_colours(statement)
                if len(self.palette) > MOST_COLOURS:
                    message = f"the palette has {len(self.palette)} colours"
                    statement.fail(FIELD_VALUE, message, fix=f"keep at most {MOST_COLOURS}: 0-9, then a-v")
            case _:
                statement.unknown(_KEYWORDS)

    def sprite(self) -> Sprite | None:
        rows = squared(self.source, self.rows)
        if not rows:
            self._fail("the sprite has no rows of art", self.last, "write `rows`, the art, then `end`")
            return None
        if not self.ended:
            self._fail("the rows have no `end`", rows[-1][0], "if no row is lost, add a line `end`")
            return None
        width, height = len(rows[0][1]), len(rows)
        if self.size and (height != self.size[1] or width > self.size[0]):
            message = f"the rows are {width}x{height}, and `size` says {self.size[0]}x{self.size[1]}"
            self._fail(message, self.last, f"correct the rows, or write `size {width} {height}`")
        elif self.size:
            width = self.size[0]
        palette = tuple(self.palette) or DEFAULT_PALETTE
        digits = DIGITS[: len(palette)]
        fix = f"write `.` or a digit from 0 to {digits[-1]}; `palette` lines give the digits their colours"
        report_strays(self.source, rows, digits, fix)
        pixels = indices_of([text.ljust(width, ".") for _, text in rows])
        return Sprite(self.name, pixels, palette, self.anchor or (width // 2, height))

    def _fail(self, message: str, line: int, fix: str) -> None:
        self.source.findings.append(SPRITE_ROWS.fail(message, self.source.at(line), fix=fix))
