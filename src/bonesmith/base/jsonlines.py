"""Finding the lines of a few places in strict JSON, without walking all of it in Python."""

import json
import re
from bisect import bisect_left

from bonesmith.base.findings import escape

_SPACE = re.compile(r"[ \t\n\r]*")
# The gaps around a key's colon, and around the comma after a value.
_GAP = re.compile(r"[ \t\n\r]*[:,]?[ \t\n\r]*")
_skip = json.JSONDecoder(parse_float=len, parse_int=len).raw_decode


class Lines:
    """Each object or array on the way to a place is listed once, with its values skipped in C."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._breaks = [match.start() for match in re.finditer("\n", text)]
        self._listed: dict[int, dict[str, tuple[int, int]]] = {}

    def line(self, pointer: str) -> int:
        """Counted from 1. A missing field has no line of its own, so it takes its object's."""
        named = value = _end(_SPACE, self._text, 0)
        for step in pointer.split("/")[1:]:
            if value not in self._listed:
                self._listed[value] = self._children(value)
            if step not in self._listed[value]:
                break
            named, value = self._listed[value][step]
        return bisect_left(self._breaks, named) + 1

    def _children(self, start: int) -> dict[str, tuple[int, int]]:
        """By pointer step: where each member's key starts, and where its value does."""
        text = self._text
        children: dict[str, tuple[int, int]] = {}
        at = _end(_SPACE, text, start + 1)
        while text[start] in "{[" and text[at] not in "}]":
            key, value = len(children), at
            if text[start] == "{":
                key, after = _skip(text, at)
                value = _end(_GAP, text, after)
            children[escape(key)] = at, value
            at = _end(_GAP, text, _skip(text, value)[1])
        return children


def _end(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at
