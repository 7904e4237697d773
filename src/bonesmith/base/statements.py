"""Reading the formats that have one statement a line: `keyword word key=value ...`.

A `Source` collects findings as its statements are read, so that one run reports every problem.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from decimal import Decimal
from pathlib import Path

from bonesmith.base import limits
from bonesmith.base.codes import FIELD_MISSING, FIELD_UNKNOWN, FIELD_VALUE, FORMAT_NEWER, LINE_UNKNOWN
from bonesmith.base.files import decode_text, read_bytes, shown
from bonesmith.base.findings import Code, Finding, Place, Refused, failed
from bonesmith.base.names import suggest

_NEWLINE = re.compile(r"\r\n|\r|\n")
_QUOTES = '"“”'
# Spaces round "=" and after a comma are how people type, and cannot mean anything else.
_TOKEN = re.compile(
    rf"(?P<comment>#(?=\s|$).*)|(?:(?P<key>[^\s={_QUOTES}]+)\s*=(?:\s*(?![^\s=]+\s*=)|(?=\S)))?"
    rf"(?:[{_QUOTES}](?P<quoted>(?:[^{_QUOTES}\\]|\\.)*)[{_QUOTES}]|(?P<bare>(?:,\s+(?=[-+−]?\d)|\S)+))"
)
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]{1,18}(?:\.[0-9]{0,18})?|\.[0-9]{1,18})")
_PLAIN = re.compile(rf"[^\s={_QUOTES}\\#][^\s={_QUOTES}\\]*(?<!,)")
LARGEST = 10**9


class Source:
    """The lines of one file, and what has been found wrong with them."""

    def __init__(self, text: str, file: str) -> None:
        self.file = file
        self.lines = _NEWLINE.split(text.removeprefix("\ufeff").rstrip("\x1a"))
        self.findings: list[Finding] = []

    @classmethod
    def read(cls, path: Path) -> "Source":
        return cls(decode_text(read_bytes(path, limits.STATEMENT_BYTES), shown(path)), shown(path))

    def at(self, line: int | None = None) -> Place:
        return Place(self.file, line=line)

    def statement(self, line: int) -> "Statement | None":
        """The statement on a line counted from 1; none if it is blank or starts with `#`."""
        text = self.lines[line - 1].strip()
        return Statement(self, line, text) if text and text[0] != "#" else None

    def statements(self) -> Iterator["Statement"]:
        """For a format that has no rows of art."""
        return filter(None, map(self.statement, range(1, len(self.lines) + 1)))

    def finish(self) -> list[Finding]:
        """The warnings, in the order of their lines. Raises `Refused` if anything failed."""
        self.findings.sort(key=lambda finding: finding.line or 0)
        if failed(self.findings):
            raise Refused(*self.findings)
        return self.findings


class Statement:
    """One line. A method that meets a bad value records a finding and returns a stand-in.

    A value is asked for by its `key`: the name before `=`, or the position of a plain word after the
    keyword. Without a `default` it is required.
    """

    def __init__(self, source: Source, line: int, text: str) -> None:
        self.source, self.line, self.at = source, line, source.at(line)
        self.sound = True
        self.keyword, *rest = text.split(None, 1)
        self.keyword = self.keyword.lower()
        self.words: list[str] = []
        self.fields: dict[str, str] = {}
        for token in _TOKEN.finditer(unicodedata.normalize("NFC", "".join(rest))):
            if token["comment"]:
                break
            value = token["bare"] or re.sub(r"\\(.)", r"\1", token["quoted"])
            if not token["key"]:
                self.words.append(value)
            elif (key := token["key"].lower()) in self.fields:
                self.fail(FIELD_VALUE, f"{key}= is given twice", fix="keep one of them")
            else:
                self.fields[key] = value

    def fail(self, code: Code, message: str, *, fix: str, found: str | None = None) -> None:
        self.sound = False
        self.source.findings.append(code.fail(message, self.at, fix=fix, found=found))

    def unknown(self, keywords: Collection[str]) -> None:
        """Records that the format has no such statement."""
        word = self.keyword[:40]
        fix = suggest(word, keywords, "statement")
        self.fail(LINE_UNKNOWN, f'a line cannot start with "{word}"', fix=fix, found=word)

    def takes(self, words: int, keys: Collection[str] = ()) -> None:
        """Records each word past the first `words`, and each field that is not one of `keys`."""
        if extra := self.words[words:]:
            hint = "a field is written key=value, and a value with spaces goes in double quotes"
            message = f'`{self.keyword}` has a word too many: "{extra[0][:40]}"'
            self.fail(FIELD_UNKNOWN, message, fix=f"remove it; {hint}", found=extra[0][:40])
        for key in (key for key in self.fields if key not in keys):
            fix = suggest(key, keys, "field") if keys else "remove it"
            self.fail(FIELD_UNKNOWN, f'`{self.keyword}` has no field "{key[:40]}"', fix=fix, found=key[:40])

    def version(self, name: str, newest: int = 1) -> int:
        """Reads `format NAME/N`. A newer version ends the reading, as nothing after it can be trusted."""
        self.takes(1)
        found = self.text(0)
        kind, _, number = found.lower().partition("/")
        if kind != name or not _INTEGER.fullmatch(number) or int(number) < 1:
            if found:
                message = f'this is a "{found[:40]}" file, where a {name} file is wanted'
                self.fail(FIELD_VALUE, message, fix=f"check the path, or write `format {name}/{newest}`")
            return newest
        if int(number) > newest:
            message = f"the file is {found}, and this bonesmith reads up to {name}/{newest}"
            raise Refused(FORMAT_NEWER.fail(message, self.at, fix="upgrade bonesmith", found=found))
        return int(number)

    def has(self, key: str | int) -> bool:
        return key in self.fields if isinstance(key, str) else key < len(self.words)

    def text(self, key: str | int, default: str | None = None) -> str:
        if self.has(key):
            return self.fields[key] if isinstance(key, str) else self.words[key]
        if default is None and self.sound:  # A misspelt key has been reported already.
            what = f"{key}=" if isinstance(key, str) else f"its word {key + 1}"
            self.fail(FIELD_MISSING, f"`{self.keyword}` lacks {what}", fix=f"add {what}")
        return default or ""

    def choice(self, key: str | int, options: Collection[str], kind: str, default: str | None = None) -> str:
        """One of `options`, which are names of a `kind` of thing. Case is ignored where it is no clue."""
        text = self.text(key, default)
        if match := next((each for each in (text, text.lower()) if each in options), None):
            return match
        if self.has(key):
            message = f'there is no {kind} "{text[:40]}"'
            self.fail(FIELD_VALUE, message, fix=suggest(text, options, kind), found=text[:40])
        return default or next(iter(options), "")

    def integer(
        self, key: str | int, default: int | None = None, *, least: int = -LARGEST, most: int = LARGEST
    ) -> int:
        return self.integers(key, 1, None if default is None else (default,), least=least, most=most)[0]

    def integers(
        self,
        key: str | int,
        count: int,
        default: tuple[int, ...] | None = None,
        *,
        least: int = -LARGEST,
        most: int = LARGEST,
    ) -> tuple[int, ...]:
        """`count` whole numbers, joined by commas."""
        numbers = self._numbers(key, count, default is None, _INTEGER, (least, most))
        return tuple(map(int, numbers)) or default or (min(max(0, least), most),) * count

    def decimal(
        self, key: str | int, default: Decimal | None = None, *, least: int = -LARGEST, most: int = LARGEST
    ) -> Decimal:
        """A number exactly as written, so that it can become fixed point without a float between."""
        numbers = self._numbers(key, 1, default is None, _DECIMAL, (least, most))
        return numbers[0] if numbers else default or Decimal(min(max(0, least), most))

    def _numbers(
        self, key: str | int, count: int, required: bool, form: re.Pattern[str], span: tuple[int, int]
    ) -> list[Decimal]:
        text = self.text(key, None if required else "")
        if not self.has(key):
            return []
        pieces = [piece.strip() for piece in unicodedata.normalize("NFKC", text).replace("−", "-").split(",")]
        numbers = [Decimal(piece) for piece in pieces if form.fullmatch(piece)]
        if len(numbers) == len(pieces) == count and all(span[0] <= each <= span[1] for each in numbers):
            return numbers
        kind = "whole number" if form is _INTEGER else "number"
        wanted = f"a {kind}" if count == 1 else f"{count} {kind}s joined by commas"
        if span != (-LARGEST, LARGEST) or len(numbers) == len(pieces) == count:
            wanted += f", from {span[0]} to {span[1]}"
        what = f"{key}=" if isinstance(key, str) else f"word {key + 1} of `{self.keyword}`"
        self.fail(FIELD_VALUE, f'{what} cannot be "{text[:40]}"', fix=f"write {wanted}", found=text[:40])
        return []


def quoted(text: str) -> str:
    """`text` as one word of a statement. A line break cannot be stored, and becomes a space."""
    if _PLAIN.fullmatch(text):
        return text
    return '"' + re.sub(rf"([{_QUOTES}\\])", r"\\\1", _NEWLINE.sub(" ", text)) + '"'
