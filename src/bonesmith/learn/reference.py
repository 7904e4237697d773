"""The tables of docs/spec-reference.md, made from the types that read the specs."""

from bonesmith.formats.spec.schema import NOTES, SPECS, Schema, typed_schema

_HEAD = """# Spec reference

Every field of the three files. [Writing specs](specs.md) explains how they fit together.
Bold fields are required. Any object also takes `note` and `$schema`.

Generated from the types that read the specs; `bonesmith schema` prints the same as JSON Schema.
"""
_TITLES = {"rig": "Rig spec", "motion": "Motion spec", "manifest": "Cut manifest"}
_SCALARS = {"integer": "whole number", "boolean": "true or false", "string": "text", "null": "`null`"}


def reference() -> str:
    sections, seen = [_HEAD], set()
    for kind in SPECS:
        sections.append(f"## {_TITLES[kind]}\n")
        for name, schema in typed_schema(kind)[1].items():
            if name not in seen:
                seen.add(name)
                sections.append(_table(name, schema))
    return "\n".join(sections)


def _table(name: str, schema: Schema) -> str:
    lines = [f"### {name}", ""]
    if "description" in schema:
        lines += [" ".join(schema["description"].split()), ""]
    lines += ["| Field | Value | Meaning |", "|---|---|---|"]
    for key, field in schema["properties"].items():
        if key not in NOTES:
            label = f"**`{key}`**" if key in schema["required"] else f"`{key}`"
            lines.append(f"| {label} | {_value(field)} | {field.get('description', '')} |")
    return "\n".join(lines) + "\n"


def _value(schema: Schema) -> str:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return f"[{name}](#{name.lower()})"
    if "anyOf" in schema:
        return " or ".join(map(_value, schema["anyOf"]))
    if "enum" in schema:
        return ", ".join(f"`{word}`" for word in schema["enum"])
    if "prefixItems" in schema:
        return f"[{', '.join(map(_value, schema['prefixItems']))}]"
    if "items" in schema:
        return f"list of {_value(schema['items'])}"
    if "additionalProperties" in schema:
        return f"table of {_value(schema['additionalProperties'])}"
    if "pattern" in schema:
        return "colour"
    kind: str = schema.get("type", "anything")
    return _SCALARS.get(kind, kind)
