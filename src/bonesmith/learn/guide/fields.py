"""The spec reference, one object at a time, for a reader who has no docs folder."""

import re
import textwrap

from bonesmith.learn.reference import reference

_LINK = re.compile(r"\[(\w+)\]\(#\w+\)")
_WIDTH = 100


def tables() -> dict[str, str]:
    """By the lower-case name of each object of the specs: its fields, as Markdown."""
    found = {}
    for _, objects in _specs():
        for name, body in objects.items():
            table = _LINK.sub(r"\1", body)
            found[name.lower()] = f"# {name}\n\n{table}\n\nBold fields are required."
    return found


def rows_of(field: str) -> dict[str, str]:
    """The field's row in each table that has one."""
    row = re.compile(rf"^\| \**`{re.escape(field)}`.*", re.MULTILINE | re.IGNORECASE)
    return {name: found[0] for name, table in tables().items() if (found := row.search(table))}


def contents() -> str:
    lines = ["# Fields", "", "`bonesmith guide fields.NAME` prints every field of one object."]
    for title, objects in _specs():
        lines += ["", *textwrap.wrap(f"{title}: {', '.join(objects)}", _WIDTH, subsequent_indent="  ")]
    return "\n".join(lines)


def _specs() -> list[tuple[str, dict[str, str]]]:
    specs = []
    for section in reference().split("\n## ")[1:]:
        title, *objects = section.split("\n### ")
        parts = (each.partition("\n") for each in objects)
        specs.append((title.strip(), {name: body.strip() for name, _, body in parts}))
    return specs
