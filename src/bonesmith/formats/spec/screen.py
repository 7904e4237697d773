"""Misfits that deserve more than "unknown key": features that we do not compile, and older spellings."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from bonesmith.base.codes import FIELD_UNKNOWN
from bonesmith.base.findings import Finding, Place
from bonesmith.base.jsonfile import JsonFile
from bonesmith.formats.spec.codes import CE_NOT_SUPPORTED
from bonesmith.formats.spec.paths import ANIMATIONS, ATTACHMENTS, KEYS, TRACKS, objects
from bonesmith.formats.spine.document import CONSTRAINT_TYPES

Explained = Iterator[tuple[Finding, str]]


class Variants(Struct, frozen=True):
    """Values of `key` that make the object at `where` something that we do not compile."""

    where: str
    key: str
    values: tuple[str, ...]
    noun: str
    fix: str


class Keys(Struct, frozen=True):
    """Keys that we do not compile. With `is_whole`, the rest of the object means nothing without them."""

    where: str
    keys: tuple[str, ...]
    fix: str
    is_whole: bool = False


_OTHER_ATTACHMENTS = ("boundingbox", "point", "clipping", "path", "linkedmesh")
_OTHER_PROPERTIES = (
    *("inherit", "rgb", "alpha", "rgba2", "rgb2", "deform", "sequence"),
    *("inertia", "strength", "damping", "mass", "wind", "gravity"),
)
_OTHER_INVARIANTS = (
    *("deformMayFold", "consumerDrivenMix", "idleDrivesMeshes", "axes", "deformSliderCombinations"),
)
_OTHER_TIMELINES = ("events", "ik", "transform", "deform", "sequence", "drawOrderFolder")
_GENERATOR = f"{ATTACHMENTS}/generator"

_RIG: tuple[Variants | Keys, ...] = (
    Variants(ATTACHMENTS, "type", _OTHER_ATTACHMENTS, "attachment type", 'use "region" or "mesh"'),
    Variants("constraints/*", "type", ("path", "slider"), "constraint type", "use ik, transform or physics"),
    Variants(
        _GENERATOR,
        "kind",
        ("contour", "grid", "segments"),
        "generator",
        'use "ring" or "ribbon", or write the mesh\'s uvs, triangles and weights',
    ),
    Keys(ATTACHMENTS, ("source",), "give the mesh its own geometry", is_whole=True),
    Keys(ATTACHMENTS, ("sequence",), "use an attachment for each frame, and key them", is_whole=True),
    Keys(ATTACHMENTS, ("name",), "remove it; the placeholder is the attachment's name"),
    Keys(ATTACHMENTS, ("depth", "alphaClip"), "remove it"),
    Keys(_GENERATOR, ("depth", "soft"), "remove it"),
    Keys("", ("events", "stops"), "remove it"),
    Keys("skeleton", ("stageBox",), "remove it"),
    Keys("invariants", _OTHER_INVARIANTS, "remove it"),
)
_MOTION: tuple[Variants | Keys, ...] = (
    Keys(TRACKS, ("path", "slider"), "key a bone, a slot or a physics constraint", is_whole=True),
    Variants(TRACKS, "physics", ("*",), "physics target", "name the constraints in a group, and key that"),
    Variants(
        TRACKS,
        "property",
        _OTHER_PROPERTIES,
        "timeline",
        "key a bone's transform, a slot's rgba or attachment, or a physics constraint's mix or reset",
    ),
    Keys(ANIMATIONS, _OTHER_TIMELINES, 'remove it; an animation holds "tracks" and "drawOrder"'),
    Keys(KEYS, ("derive",), 'give the values in "v"', is_whole=True),
)


def screen_rig(file: JsonFile) -> Explained:
    yield from _long_skins(file)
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
    fix = "remove it; a draw-order key takes effect at once"
    yield from _misplaced(file, f"{ANIMATIONS}/drawOrder/*", ("ease", "curve"), fix)
    for key, at in objects(file.data, file.root, KEYS):
        if isinstance(key.get("v"), dict):
            yield _refusal("a value for each member", "v", at / "v", "use a track for each member"), _of(at)


def _unsupported(file: JsonFile, table: tuple[Variants | Keys, ...]) -> Explained:
    for row in table:
        for value, at in objects(file.data, file.root, row.where):
            if isinstance(row, Keys):
                for key in (key for key in row.keys if key in value):
                    yield _refusal(f'"{key}"', key, at / key, row.fix), _of(at if row.is_whole else at / key)
            elif (found := value.get(row.key)) in row.values:
                yield _refusal(f'{row.noun} "{found}"', found, at / row.key, row.fix), _of(at)


def _long_skins(file: JsonFile) -> Explained:
    for skin, at in objects(file.data, file.root, "skins/*"):
        has_members = any(isinstance(skin.get(key), list) for key in ("bones", *CONSTRAINT_TYPES))
        # A slot may be called "attachments", but what it holds is one level shallower.
        nested = objects(skin, at, "attachments/*/*")
        if has_members or any("kind" not in inner for inner, _ in nested):
            fix = "write the skin as slot, then placeholder, then attachment"
            yield _refusal("a skin with its own bones and constraints", list(skin), at, fix), _of(at)


def _misplaced(file: JsonFile, where: str, keys: tuple[str, ...], fix: str) -> Explained:
    for value, at in objects(file.data, file.root, where):
        for key in (key for key in keys if key in value):
            yield FIELD_UNKNOWN.fail(f'unknown key "{key}"', at / key, found=key, fix=fix), _of(at / key)


def _refusal(feature: str, found: Any, at: Place, fix: str) -> Finding:
    return CE_NOT_SUPPORTED.fail(f"{feature} is not supported", at, found=found, fix=fix)


def _of(at: Place) -> str:
    return at.pointer or ""
