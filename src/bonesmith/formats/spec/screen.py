"""Misfits that deserve more than "unknown key": features that we do not compile, and older spellings."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from bonesmith.base.codes import FIELD_UNKNOWN
from bonesmith.base.findings import Finding, Place
from bonesmith.base.jsonfile import JsonFile
from bonesmith.formats.spec.codes import CE_NOT_SUPPORTED
from bonesmith.formats.spec.paths import ANIMATIONS, ATTACHMENTS, KEYS, objects
from bonesmith.formats.spine.document import CONSTRAINT_TYPES

Explained = Iterator[tuple[Finding, str]]


class Keys(Struct, frozen=True):
    """Keys that we do not compile. With `is_whole`, the rest of the object means nothing without them."""

    where: str
    keys: tuple[str, ...]
    fix: str
    is_whole: bool = False


_GENERATOR = f"{ATTACHMENTS}/generator"
_RIG = (
    Keys(ATTACHMENTS, ("depth",), "remove it"),
    Keys(ATTACHMENTS, ("alphaClip",), 'give the outline in "vertexCount" and "vertices"', is_whole=True),
    Keys(_GENERATOR, ("depth",), "remove it"),
    Keys("", ("stops",), "remove it, and keep the keys within the angle"),
)
_MOTION = (
    Keys(KEYS, ("derive",), 'give the values in "v"', is_whole=True),
    Keys(f"{ANIMATIONS}/deform/*/keys/*", ("transform",), 'give the moves in "vertices"', is_whole=True),
)


def screen_rig(file: JsonFile) -> Explained:
    yield from _unsupported(file, _RIG)
    yield from _misplaced(file, "bones/*", ("transform",), 'rename it "inherit", as Spine 4.3 does')
    yield from _misplaced(file, "constraints/*", ("uniform",), 'write "scaleY": "uniform", as Spine 4.3 does')
    yield from _misplaced(file, "skeleton", ("spine", "hash"), "remove it; the compiler labels its output")
    yield from _misplaced(file, "", CONSTRAINT_TYPES, 'move its entries to "constraints", each with a "type"')
    yield from _misplaced(file, "", ("animations", "easings"), "move it to the motion spec")


def screen_motion(file: JsonFile) -> Explained:
    yield from _unsupported(file, _MOTION)
    yield from _misplaced(file, ANIMATIONS, ("groups", "easings"), "move it to the top level of the file")
    yield from _misplaced(file, ANIMATIONS, ("lag", "stagger"), "move it to a track")
    fix = "remove it; such a key takes effect at once"
    for keys in ("drawOrder/*", "drawOrderFolder/*/keys/*", "sequence/*/keys/*", "events/*"):
        yield from _misplaced(file, f"{ANIMATIONS}/{keys}", ("ease", "curve"), fix)


def _unsupported(file: JsonFile, table: tuple[Keys, ...]) -> Explained:
    for row in table:
        for value, at in objects(file.data, file.root, row.where):
            for key in (key for key in row.keys if key in value):
                yield _refusal(f'"{key}"', key, at / key, row.fix), _of(at if row.is_whole else at / key)


def _misplaced(file: JsonFile, where: str, keys: tuple[str, ...], fix: str) -> Explained:
    for value, at in objects(file.data, file.root, where):
        for key in (key for key in keys if key in value):
            yield FIELD_UNKNOWN.fail(f'unknown key "{key}"', at / key, found=key, fix=fix), _of(at / key)


def _refusal(feature: str, found: Any, at: Place, fix: str) -> Finding:
    return CE_NOT_SUPPORTED.fail(f"{feature} is not supported", at, found=found, fix=fix)


def _of(at: Place) -> str:
    return at.pointer or ""
