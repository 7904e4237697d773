"""JSON Schemas of the specs, made from the types that read them.

msgspec describes the types. What the reader accepts beyond them is added here: a default tag left out, a
short skin, notes in tables, and a capital first letter on a mode.
"""

from typing import Any

import msgspec

from bonesmith.formats.spec.attachments import Region
from bonesmith.formats.spec.manifest import Manifest, RingMesh
from bonesmith.formats.spec.motion import Motion
from bonesmith.formats.spec.rig import Rig, Skin

Schema = dict[str, Any]

SPECS: dict[str, type] = {"rig": Rig, "motion": Motion, "manifest": Manifest}
NOTES = ("note", "$schema")
_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_MODES = ("inherit", "blend", "scaleY", "positionMode", "spacingMode", "rotateMode", "mode")


def typed_schema(kind: str) -> tuple[str, dict[str, Schema]]:
    """The name of the file's type, and the schema of every type in it, as msgspec gives them."""
    _, definitions = msgspec.json.schema_components([SPECS[kind]])
    for default in (Region, RingMesh):
        if default.__name__ in definitions:
            definitions[default.__name__]["required"].remove(default.__struct_config__.tag_field)
    return SPECS[kind].__name__, definitions


def json_schema(kind: str) -> Schema:
    """`kind` is a key of SPECS."""
    root, definitions = typed_schema(kind)
    definitions = {name: _loosened(schema) for name, schema in definitions.items()}
    for schema in definitions.values():
        for key in _MODES:
            if "enum" in schema["properties"].get(key, {}):
                schema["properties"][key] = _with_capitals(schema["properties"][key])
    if skin := definitions.get(Skin.__name__):
        definitions[Skin.__name__] = {"anyOf": [skin["properties"]["attachments"], skin]}
    top = definitions.pop(root) | {"title": f"bonesmith {kind}"}
    return {"$schema": _DIALECT, **top, "$defs": definitions}


def _loosened(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_loosened(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    # "discriminator" is OpenAPI's word, and strict validators refuse it.
    loose = {key: _loosened(value) for key, value in schema.items() if key != "discriminator"}
    if isinstance(entry := loose.get("additionalProperties"), dict):
        loose["properties"] = {key: {"anyOf": [{"type": "string"}, entry]} for key in NOTES}
        if "enum" in loose.get("propertyNames", {}):
            loose["propertyNames"] = {"enum": [*loose["propertyNames"]["enum"], *NOTES]}
    return loose


def _with_capitals(mode: Schema) -> Schema:
    """As a pattern, so that editors offer each word once."""
    capitals = "|".join(word[0].upper() + word[1:] for word in mode["enum"])
    spellings = [{"enum": mode["enum"]}, {"type": "string", "pattern": f"^(?:{capitals})$"}]
    return {"description": mode["description"], "anyOf": spellings}
