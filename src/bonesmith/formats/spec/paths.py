"""Finding objects in a spec's raw data by a pattern of keys."""

from typing import Any

from bonesmith.base.findings import Place

ATTACHMENTS = "skins/*/attachments/*/*"
ANIMATIONS = "animations/*"
TRACKS = "animations/*/tracks/*"
KEYS = "animations/*/tracks/*/keys/*"


def objects(data: Any, root: Place, pattern: str) -> list[tuple[dict[str, Any], Place]]:
    """The JSON objects at `pattern`: keys joined by `/`, where `*` is every member or item."""
    found = [(data, root)]
    for step in filter(None, pattern.split("/")):
        found = [(value[key], at / key) for value, at in found for key in _keys(value, step)]
    return [(value, at) for value, at in found if isinstance(value, dict)]


def _keys(value: Any, step: str) -> list[Any]:
    if isinstance(value, dict):
        return list(value) if step == "*" else [step] if step in value else []
    return list(range(len(value))) if isinstance(value, list) and step == "*" else []
