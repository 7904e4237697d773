"""The text of a spec, laid out as a person would: one bone, slot, key or weighted vertex a line."""

from collections.abc import Iterator
from typing import Any

import msgspec

from bonesmith.formats.spine.numbers import plain

_WIDTH = 120
_INDENT = "  "
# How many numbers belong together, so that a long array breaks only between vertices or triangles.
_STRIDES = {"uvs": 2, "vertices": 2, "edges": 2, "triangles": 3}
_TABLES = ("easings", "trim", "events", "animations", "skins")


def encode_spec(spec: dict[str, Any]) -> bytes:
    """`spec` is plain JSON data."""
    members = [_member(key, value, _INDENT, is_table=key in _TABLES) for key, value in _plain(spec).items()]
    return (_enclosed("{", members, "}", "") + "\n").encode()


def encode_member(key: str, value: Any, depth: int) -> str:
    """One key and its value, to go so many levels into a spec."""
    return _member(key, _plain(value), _INDENT * depth)


def _member(key: str, value: Any, indent: str, *, is_table: bool = False) -> str:
    head = f"{_inline(key)}: "
    if is_table and isinstance(value, dict) and value:
        return head + _object(value, indent)
    return head + _value(value, key, indent, _WIDTH - len(indent) - len(head))


def _value(value: Any, key: str, indent: str, room: int) -> str:
    if not value or not isinstance(value, dict | list):
        return _inline(value)
    inner = indent + _INDENT
    if isinstance(value, list):
        if any(isinstance(item, dict) for item in value):
            return _enclosed("[", [_record(item, inner) for item in value], "]", indent)
        if isinstance(value[0], list):
            return _enclosed("[", [_inline(item) for item in value], "]", indent)
        if len(line := _inline(value)) < room:
            return line
        return _enclosed("[", list(_wrapped(value, _STRIDES.get(key, 1), _WIDTH - len(inner))), "]", indent)
    if not _has_rows(value) and (len(line := _inline(value)) < room or _is_flat(value)):
        return line
    return _object(value, indent)


def _object(value: dict[str, Any], indent: str) -> str:
    return _enclosed("{", [_member(key, item, indent + _INDENT) for key, item in value.items()], "}", indent)


def _record(value: Any, indent: str) -> str:
    """An item of an array: one line, or for a track a heading and then its keys."""
    if not (isinstance(value, dict) and value.get("keys")):
        return _inline(value)
    heading = _inline({key: item for key, item in value.items() if key != "keys"} | {"keys": []})
    return _enclosed(heading.removesuffix("]}"), [_inline(key) for key in value["keys"]], "]}", indent)


def _enclosed(opening: str, lines: list[str], closing: str, indent: str) -> str:
    newline = "\n" + indent + _INDENT
    return f"{opening}{newline}{(',' + newline).join(lines)}\n{indent}{closing}"


def _wrapped(items: list[Any], stride: int, width: int) -> Iterator[str]:
    line = ""
    for start in range(0, len(items), stride):
        group = _inline(items[start : start + stride])[1:-1]
        if line and len(line) + len(group) + 3 > width:
            yield line
            line = ""
        line += f", {group}" if line else group
    yield line


def _has_rows(value: Any) -> bool:
    """Whether it holds, at any depth, an array whose items each take a line."""
    if isinstance(value, dict):
        return any(map(_has_rows, value.values()))
    return isinstance(value, list) and any(isinstance(item, dict | list) for item in value)


def _is_flat(value: dict[str, Any]) -> bool:
    return not any(isinstance(item, dict | list) for item in value.values())


def _inline(value: Any) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return plain(value)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value
