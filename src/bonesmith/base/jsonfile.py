"""JSON files as people save them, with a line for every finding that points into one."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from bonesmith.base import limits
from bonesmith.base.files import read_text, shown
from bonesmith.base.findings import Finding, Place

_CONTAINERS = {dict, list}


class JsonFile(Struct):
    """Parsed JSON.

    `findings` are the faults that parsing stepped over: a duplicate key keeps its first value, and
    a word such as NaN reads as null. `strict` is false if an ordinary parser would not read the same.
    `text` is empty if the data did not come from text, and then nothing has a line.
    """

    name: str
    text: str
    data: Any
    findings: list[Finding] = []
    strict: bool = True

    @property
    def root(self) -> Place:
        return Place(self.name, "")

    def with_lines(self, findings: Iterable[Finding]) -> list[Finding]:
        """The findings, with the line filled in on those that point into this file."""
        line_of = None
        placed = []
        for finding in findings:
            pointer = finding.pointer
            if self.text and finding.file == self.name and pointer is not None and finding.line is None:
                line_of = line_of or self._line_finder()
                finding = msgspec.structs.replace(finding, line=line_of(pointer))
            placed.append(finding)
        return placed

    def _line_finder(self) -> Callable[[str], int]:
        if self.strict:
            from bonesmith.base.jsonlines import Lines

            return Lines(self.text).line
        from bonesmith.base.jsonparse import Parser

        parser = Parser(self.text, self.name)
        parser.parse()

        def line(pointer: str) -> int:
            # A missing field has no line of its own, so it takes its object's.
            while pointer and pointer not in parser.lines:
                pointer = pointer.rpartition("/")[0]
            return parser.lines[pointer]

        return line


def read_json(path: Path) -> JsonFile:
    """Raises `Misuse` if there is no such file, and `Refused` if it cannot be parsed at all."""
    return parse_json(read_text(path), shown(path))


def parse_json(text: str, name: str) -> JsonFile:
    try:
        # msgspec rejects NaN, overflow and broken escapes; only the standard parser shows duplicates.
        data = msgspec.json.decode(text)
        json.loads(text, object_pairs_hook=_reject_duplicates, parse_float=len)
        _reject_deep_nesting(data)
    except (msgspec.MsgspecError, ValueError, RecursionError):
        from bonesmith.base.jsonparse import Parser

        parser = Parser(text, name)
        return JsonFile(name, text, parser.parse(), parser.findings, strict=False)
    return JsonFile(name, text, data)


def _reject_deep_nesting(data: Any) -> None:
    level = [[data]]
    for _ in range(limits.JSON_DEPTH.most + 1):
        members = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in members for item in items if type(item) in _CONTAINERS]
        if not level:
            return
    raise ValueError("nested too deeply")


def _reject_duplicates(pairs: list[tuple[str, Any]]) -> None:
    if len(dict(pairs)) != len(pairs):
        raise ValueError("duplicate key")


def value_at(data: Any, pointer: str) -> Any:
    """What a JSON Pointer names, or None if an object on the way lacks the key."""
    for step in pointer.split("/")[1:]:
        if isinstance(data, list):
            data = data[int(step)]
        elif isinstance(data, dict):
            data = data.get(step.replace("~1", "/").replace("~0", "~"))
    return data
