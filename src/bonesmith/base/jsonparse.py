"""A JSON parser that keeps lines, accepts comments and trailing commas, and says what is wrong.

It is the slow path: `jsonfile` calls it for text that a strict parser rejects, and to find lines.
"""

import math
import re
from json import JSONDecodeError, loads
from typing import Any, NoReturn

from bonesmith.base import limits
from bonesmith.base.codes import JSON_DUPLICATE_KEY, JSON_SYNTAX
from bonesmith.base.findings import Finding, Place, Refused, escape

_SPACE = re.compile(r"(?:[ \t\n]+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"')
_WORD = re.compile(r"[^\s,:\[\]{}\"/]+")
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_WORDS = {"true": True, "false": False, "null": None}
_HINTS = {
    "'": 'use straight double quotes (") around strings',
    "“": 'use straight double quotes ("), not typographic ones',
    "”": 'use straight double quotes ("), not typographic ones',
    "#": "start a comment with //",
    "`": "remove the Markdown fence around the JSON",
    "\xa0": "replace the no-break space with a plain space",
}


class Parser:
    """Parses one text. Faults that it can step over collect in `findings`; others raise `Refused`."""

    def __init__(self, text: str, file: str) -> None:
        self.findings: list[Finding] = []
        self.lines: dict[str, int] = {}
        self._text = text
        self._file = file
        self._at = 0
        self._line = 1

    def parse(self) -> Any:
        value = self._value("", 0)
        if self._peek():
            self._stop(
                "", "the end of the file", "keep one JSON value in the file; check for an extra bracket"
            )
        return value

    def _peek(self) -> str:
        """Skips space and comments, and returns the next character, or "" at the end."""
        space = _SPACE.match(self._text, self._at)
        assert space is not None
        self._line += self._text.count("\n", self._at, space.end())
        self._at = space.end()
        return self._text[self._at : self._at + 1]

    def _place(self, pointer: str) -> Place:
        return Place(self._file, pointer, self._line)

    def _stop(self, pointer: str, expected: str, fix: str) -> NoReturn:
        found = self._text[self._at : self._at + 20].partition("\n")[0]
        column = self._at - self._text.rfind("\n", 0, self._at)
        seen = f"{found!r} at column {column}" if found else "the end of the file"
        fix = _HINTS.get(found[:1], fix) if found else "the file is empty or cut short; complete it"
        finding = JSON_SYNTAX.fail(
            f"expected {expected}, found {seen}",
            self._place(pointer),
            found=found,
            required=expected,
            fix=fix,
        )
        raise Refused(*self.findings, finding)

    def _value(self, pointer: str, depth: int) -> Any:
        first = self._peek()
        self.lines.setdefault(pointer, self._line)
        if first in ("{", "["):
            limits.JSON_DEPTH.check(depth + 1, self._place(pointer), "flatten the data")
            self._at += 1
            return self._object(pointer, depth + 1) if first == "{" else self._array(pointer, depth + 1)
        return self._string(pointer) if first == '"' else self._word(pointer)

    def _object(self, pointer: str, depth: int) -> dict[str, Any]:
        members: dict[str, Any] = {}
        while self._peek() != "}":
            if self._peek() != '"':
                fix = "put the key in double quotes; write decimals with a point, not a comma"
                self._stop(pointer, "a key or }", fix)
            key = self._string(pointer)
            child = f"{pointer}/{escape(key)}"
            if key in members:
                message = f'key "{key}" appears twice in one object (first on line {self.lines[child]})'
                fix = "merge the two entries, or rename one"
                self.findings.append(JSON_DUPLICATE_KEY.fail(message, self._place(child), found=key, fix=fix))
            self.lines.setdefault(child, self._line)
            if self._peek() != ":":
                self._stop(child, "a colon", "put a colon between the key and its value")
            self._at += 1
            members.setdefault(key, self._value(child, depth))
            self._separator(pointer, "}")
        self._at += 1
        return members

    def _array(self, pointer: str, depth: int) -> list[Any]:
        items: list[Any] = []
        while self._peek() != "]":
            items.append(self._value(f"{pointer}/{len(items)}", depth))
            self._separator(pointer, "]")
        self._at += 1
        return items

    def _separator(self, pointer: str, close: str) -> None:
        following = self._peek()
        if following == ",":
            self._at += 1
        elif following != close:
            self._stop(pointer, f"a comma or {close}", f"add a comma before this, or close with {close}")

    def _string(self, pointer: str) -> str:
        match = _STRING.match(self._text, self._at)
        if match is None:
            self._stop(pointer, "a string that ends on its line", "add the closing quote")
        try:
            text: str = loads(match.group())
            text.encode()  # Rejects half of a surrogate pair, which no file or terminal can hold.
        except (JSONDecodeError, UnicodeEncodeError):
            fix = "write a backslash as \\\\ (or use / in a path) and a tab as \\t"
            self._stop(pointer, "a string with valid escapes", fix)
        self._at = match.end()
        return text

    def _word(self, pointer: str) -> Any:
        match = _WORD.match(self._text, self._at)
        if match is None or match.group()[0] in _HINTS:
            self._stop(pointer, "a value", "write a value here, or remove the extra comma")
        word = match.group()
        self._at = match.end()
        if word in _WORDS:
            return _WORDS[word]
        number = _NUMBER.fullmatch(word)
        if number and math.isfinite(float(word)):
            return float(word) if number.group(1) or number.group(2) else int(word)
        self.findings.append(
            JSON_SYNTAX.fail(
                f"{word[:40]} is not a JSON value",
                self._place(pointer),
                found=word[:40],
                fix="write a finite number such as 0.5, a string in double quotes, true, false or null",
            )
        )
        return None
