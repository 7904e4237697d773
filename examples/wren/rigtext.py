"""Lay a rig spec out for reading: a bone, a slot, a constraint or a vertex's weights a line."""

import json
import textwrap
from typing import Any

WIDTH = 110


def dumps(value: Any, indent: str = "") -> str:
    """JSON text for `value`, whose first line continues a line indented by `indent`."""
    inner = indent + "  "
    if isinstance(value, dict) and not _is_flat(value):
        rows = [f"{inner}{json.dumps(key)}: {dumps(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
    if isinstance(value, list) and isinstance(value[0], dict | list):
        return "[\n" + ",\n".join(inner + _line(item) for item in value) + f"\n{indent}]"
    if isinstance(value, list) and len(_line(value)) > WIDTH:
        numbers = textwrap.fill(_line(value)[1:-1], WIDTH, initial_indent=inner, subsequent_indent=inner)
        return f"[\n{numbers}\n{indent}]"
    return _line(value)


def _is_flat(value: dict[str, Any]) -> bool:
    return not any(isinstance(item, dict | list) for item in value.values())


def _line(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(key)}: {_line(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_line, value)) + "]"
    return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value)
