"""Putting one animation into the text of a motion spec, and leaving every other character as it is."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from bonesmith.base.files import encoding_of
from bonesmith.formats.spec.write import encode_member

_TOKEN = re.compile(r'//[^\r\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*"|[{}\[\]:,]|[^\s{}\[\]:,"/]+', re.DOTALL)


class _Member(NamedTuple):
    """Offsets into the text: of its key, of its value, and of that value's end."""

    key: str
    start: int
    value: int
    end: int


def with_animation(data: bytes, name: str, animation: dict[str, Any]) -> bytes:
    """`data` is a motion spec that reads without fault. An animation of that name is replaced."""
    encoding = encoding_of(data)
    text = data.decode(encoding)
    newline = "\r\n" if "\r\n" in text else "\n"
    root = next(each.start() for each in _tokens(text, 0) if each[0] == "{")
    table = next(each for each in _members(text, root) if each.key == "animations")
    members = list(_members(text, table.value))
    fresh = encode_member(name, animation, depth=2).replace("\n", newline)
    if old := next((each for each in members if each.key == name), None):
        return (text[: old.start] + fresh + text[old.end :]).encode(encoding)
    inner = text[table.value : table.end - 1].rstrip()
    last, end = members[-1].end if members else table.value + 1, table.value + len(inner)
    comma = "," if members and next(_tokens(text, last))[0] != "," else ""
    return (
        text[:last] + comma + text[last:end] + f"{newline}    {fresh}{newline}  " + text[table.end - 1 :]
    ).encode(encoding)


def _tokens(text: str, start: int) -> Iterator[re.Match[str]]:
    return (each for each in _TOKEN.finditer(text, start) if each[0][0] != "/")


def _members(text: str, start: int) -> Iterator[_Member]:
    """Of the object that opens at `start`."""
    tokens = _tokens(text, start + 1)
    for key in tokens:
        if key[0] == "}":
            return
        if key[0] == ",":
            continue
        next(tokens)
        first = last = next(tokens)
        depth = int(first[0] in "{[")
        while depth:
            last = next(tokens)
            depth += (last[0] in "{[") - (last[0] in "}]")
        yield _Member(msgspec.json.decode(key[0], type=str), key.start(), first.start(), last.end())
