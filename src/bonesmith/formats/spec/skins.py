"""A skin's two spellings: the long one with `attachments`, and the short one that is that table alone.

The types know only the long one. A short skin is wrapped before it is shaped, and the pointers of what
shaping finds are moved back to where the author wrote.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec.structs import replace

from bonesmith.base.findings import Finding, escape
from bonesmith.base.jsonfile import JsonFile
from bonesmith.base.shapes import Shaped
from bonesmith.formats.spine.document import CONSTRAINT_TYPES

T = TypeVar("T")

MEMBER_KEYS = ("bones", *CONSTRAINT_TYPES)
_STEP = "/attachments"


def is_long(skin: dict[str, Any]) -> bool:
    """A slot may be called "bones" or "attachments", so the values decide, and not the keys."""
    if any(isinstance(skin.get(key), list) for key in MEMBER_KEYS) or isinstance(skin.get("color"), str):
        return True
    slots = skin.get("attachments")
    if not isinstance(slots, dict):
        return False
    # As a slot, it would hold attachments, and each of those has some field that is not an object.
    inner = [table for key, table in slots.items() if key not in ("note", "$schema")]
    fields = [(key, item) for table in inner if isinstance(table, dict) for key, item in table.items()]
    has_attachment = any(
        isinstance(item, dict) and key not in ("sequence", "generator") for key, item in fields
    )
    return has_attachment or not fields


def wrap_short_skins(file: JsonFile) -> set[str]:
    """Rewrites `file.data` to the long form. Returns the pointers of the skins that were short."""
    skins = file.data.get("skins") if isinstance(file.data, dict) else None
    short = set()
    for name, skin in skins.items() if isinstance(skins, dict) else ():
        if isinstance(skin, dict) and not is_long(skin):
            skins[name] = {"attachments": skin}  # type: ignore[index]
            short.add(f"/skins/{escape(name)}")
    file.findings = _moved(file.findings, lambda pointer: _long(pointer, short))
    return short


def as_written(shaped: Shaped[T], short: set[str]) -> Shaped[T]:
    def move(pointer: str) -> str:
        skin, rest = _split(pointer)
        return skin + rest.removeprefix(_STEP) if skin in short else pointer

    misspelt = {move(meant): move(written) for meant, written in shaped.misspelt.items()}
    damaged = set(map(move, shaped.damaged))
    return Shaped(shaped.file, shaped.value, _moved(shaped.findings, move), damaged, misspelt)


def _long(pointer: str, short: set[str]) -> str:
    skin, rest = _split(pointer)
    return skin + _STEP + rest if rest and skin in short else pointer


def _split(pointer: str) -> tuple[str, str]:
    head = "/".join(pointer.split("/", 3)[:3])
    return head, pointer[len(head) :]


def _moved(findings: list[Finding], move: Callable[[str], str]) -> list[Finding]:
    return [replace(each, pointer=move(each.pointer)) if each.pointer else each for each in findings]
