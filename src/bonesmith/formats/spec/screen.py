"""Misfits that deserve more than "unknown key": features that we do not compile, and older spellings."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from bonesmith.base.codes import FIELD_UNKNOWN, FIELD_VALUE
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
_ANCHOR = "place the image with the generator's \"anchor\": its pixel, y down, that lies on the slot's bone"
_GENERATOR_SPELLINGS = (
    (("budget", "maxTriangles", "triangleBudget"), 'an "auto" mesh takes its budget as "triangles"'),
    (("threshold", "alphaThreshold"), 'rename it "alpha", from 1 to 255'),
    (("image", "path", "width", "height"), 'move it to the attachment, beside "generator"'),
    (("x", "y", "offset", "origin", "pivot"), _ANCHOR),
)
_BESIDE_GENERATOR = dict.fromkeys(("x", "y", "rotation"), f"{_ANCHOR}; it is always upright")
_BESIDE_GENERATOR |= dict.fromkeys(("bones", "anchor", "alpha"), 'move it into "generator"')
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
    yield from _generator_spellings(file)
    yield from _transform_targets(file)
    yield from _shallow_skins(file)


def screen_motion(file: JsonFile) -> Explained:
    yield from _unsupported(file, _MOTION)
    yield from _misplaced(file, ANIMATIONS, ("groups", "easings"), "move it to the top level of the file")
    yield from _misplaced(file, ANIMATIONS, ("lag", "stagger"), "move it to a track")
    fix = "remove it; such a key takes effect at once"
    for keys in ("drawOrder/*", "drawOrderFolder/*/keys/*", "sequence/*/keys/*", "events/*"):
        yield from _misplaced(file, f"{ANIMATIONS}/{keys}", ("ease", "curve"), fix)


def _transform_targets(file: JsonFile) -> Explained:
    for constraint, at in objects(file.data, file.root, "constraints/*"):
        if constraint.get("type") == "transform" and "target" in constraint and "source" not in constraint:
            fix = 'rename it "source", as Spine 4.3 does, and list what it drives in "properties"'
            yield FIELD_UNKNOWN.fail('unknown key "target"', at / "target", found="target", fix=fix), _of(at)


def _shallow_skins(file: JsonFile) -> Explained:
    """An attachment that sits where its slot's table of placeholders should."""
    for table, at in objects(file.data, file.root, "skins/*/attachments/*"):
        if isinstance(image := table.get("image"), str):
            message = "this attachment is one level too high"
            fix = f'nest it as "skins": {{SKIN: {{SLOT: {{PLACEHOLDER: {{"image": "{image}"}}}}}}}}'
            yield FIELD_VALUE.fail(message, at, required="skin, slot, placeholder", fix=fix), _of(at)


def _generator_spellings(file: JsonFile) -> Explained:
    for keys, fix in _GENERATOR_SPELLINGS:
        yield from _misplaced(file, _GENERATOR, keys, fix)
    for attachment, at in objects(file.data, file.root, ATTACHMENTS):
        generator = attachment.get("generator")
        if isinstance(generator, str):
            fix = f'write "generator": {{"kind": "{generator}", ...}}, with its settings inside'
            message = '"generator" must be an object'
            yield FIELD_VALUE.fail(message, at / "generator", found=generator, fix=fix), _of(at)
        elif isinstance(generator, dict) and generator.get("kind") in ("auto", "segments"):
            for key in (key for key in _BESIDE_GENERATOR if key in attachment):
                fault = FIELD_UNKNOWN.fail(
                    f'unknown key "{key}"', at / key, found=key, fix=_BESIDE_GENERATOR[key]
                )
                yield fault, _of(at if key == "bones" else at / key)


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
