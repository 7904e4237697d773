"""Reading specs. Whatever is wrong with a file, the result is a typed value and findings."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

from msgspec import Struct

from bonesmith.base.files import shown
from bonesmith.base.findings import Misuse, Place, Refused
from bonesmith.base.jsonfile import JsonFile, read_json
from bonesmith.base.shapes import Screen, Shaped, shape
from bonesmith.base.tags import refuse_newer
from bonesmith.formats.spec.attachments import Region
from bonesmith.formats.spec.codes import CE_WRONG_SPEC
from bonesmith.formats.spec.manifest import Manifest, RingMesh
from bonesmith.formats.spec.motion import Motion
from bonesmith.formats.spec.paths import ATTACHMENTS, objects
from bonesmith.formats.spec.rig import Rig
from bonesmith.formats.spec.screen import screen_motion, screen_rig
from bonesmith.formats.spec.skins import as_written, wrap_short_skins
from bonesmith.formats.spine.document import mode_name

T = TypeVar("T")

_NOUNS = {"rigc-rig/1": "a rig spec", "rigc-motion/1": "a motion spec"}


class Spec(Struct, Generic[T]):
    """One file. `implied` points at what was left out and filled in: tags, and short skins' "attachments".

    `file.data` holds the filled-in form, and so do these pointers. All others are as the author wrote.
    """

    path: Path
    file: JsonFile
    shaped: Shaped[T]
    implied: set[str]

    @property
    def value(self) -> T:
        return self.shaped.value

    @property
    def root(self) -> Place:
        return self.file.root


class Specs(Struct):
    """Everything that one build is compiled from. `images` overrides the rig's own folder."""

    rig: Spec[Rig]
    motion: Spec[Motion]
    manifest: Spec[Manifest] | None = None
    images: Path | None = None

    @property
    def files(self) -> list[Spec[Any]]:
        return [self.rig, self.motion, *([self.manifest] if self.manifest else [])]


def read_specs(rig: Path, motion: Path, manifest: Path | None = None, images: Path | None = None) -> Specs:
    """Raises `Misuse` if a path is missing. Any other fault is in a spec's `shaped.findings`."""
    return Specs(read_rig(rig), read_motion(motion), read_manifest(manifest) if manifest else None, images)


def read_rig(path: Path) -> Spec[Rig]:
    spec = _read(path, Rig, "a rig spec", _tidy_rig, screen_rig)
    short = {pointer.removesuffix("/attachments") for pointer in spec.implied if pointer.count("/") == 3}
    spec.shaped = as_written(spec.shaped, short)
    return spec


def read_motion(path: Path) -> Spec[Motion]:
    return _read(path, Motion, "a motion spec", _tidy_motion, screen_motion)


def read_manifest(path: Path) -> Spec[Manifest]:
    return _read(path, Manifest, "a cut manifest", _tidy_manifest, None)


def _read(
    path: Path, wanted: type[T], noun: str, tidy: Callable[[JsonFile], set[str]], screen: Screen | None
) -> Spec[T]:
    try:
        file = read_json(path)
        _check_kind(file, noun)
    except Misuse:
        raise
    except Refused as refusal:
        # All of it is a stand-in, so that the other files can still be checked.
        file = JsonFile(shown(path), "{}", {})
        return Spec(path, file, Shaped(file.name, shape(file, wanted).value, refusal.findings, {""}), set())
    implied = tidy(file)
    return Spec(path, file, shape(file, wanted, screen), implied)


def _check_kind(file: JsonFile, noun: str) -> None:
    if not isinstance(file.data, dict):
        return
    for tag in _NOUNS:
        refuse_newer(file, tag)
    found = _NOUNS.get(str(file.data.get("spec")))
    header = file.data.get("skeleton")
    if "spec" not in file.data and isinstance(header, dict) and "spine" in header:
        found = "a Spine skeleton"
    elif "spec" not in file.data and "crop" in file.data and "parts" in file.data:
        found = "a cut manifest"
    if found not in (None, noun):
        fix = f"give {noun} here; check the order of the paths"
        message = f"this is {found}, and {noun} is required"
        raise Refused(
            *file.with_lines([CE_WRONG_SPEC.fail(message, file.root, found=found, required=noun, fix=fix)])
        )


def _tidy_rig(file: JsonFile) -> set[str]:
    short = wrap_short_skins(file)
    _drop_notes(file, "skins", "skins/*/attachments", "skins/*/attachments/*", "events", "trim")
    _drop_notes(file, "constraints/*/properties", "constraints/*/properties/*/to")
    _lower_modes(file, "bones/*", "inherit")
    _lower_modes(file, "slots/*", "blend")
    _lower_modes(file, "constraints/*", "scaleY", "positionMode", "spacingMode", "rotateMode")
    return _imply(file, ATTACHMENTS, Region) | {f"{skin}/attachments" for skin in short}


def _tidy_motion(file: JsonFile) -> set[str]:
    _drop_notes(file, "animations", "easings", "groups", "setup", "physics")
    _lower_modes(file, "physics/*", "scaleY")
    _lower_modes(file, "animations/*/sequence/*/keys/*", "mode")
    return set()


def _lower_modes(file: JsonFile, where: str, *keys: str) -> None:
    for value, _ in objects(file.data, file.root, where):
        for key in keys:
            if isinstance(value.get(key), str):
                value[key] = mode_name(value[key])


def _tidy_manifest(file: JsonFile) -> set[str]:
    _drop_notes(file, "anchors", "state_machine")
    return _imply(file, "parts/*/mesh", RingMesh)


def _imply(file: JsonFile, where: str, default: type[Struct]) -> set[str]:
    """Tags the objects that are plainly a `default`, since msgspec's fast path needs every tag."""
    key, tag = default.__struct_config__.tag_field or "", default.__struct_config__.tag
    fields = set(default.__struct_encode_fields__)
    implied = set()
    for value, at in objects(file.data, file.root, where):
        if value.keys() <= fields:
            value[key] = tag
            implied.add(f"{at.pointer}/{key}")
    return implied


def _drop_notes(file: JsonFile, *tables: str) -> None:
    """In a table of named things, text under "note" is a note. Anything else there is a thing so named."""
    for where in tables:
        for table, _ in objects(file.data, file.root, where):
            for key in ("note", "$schema"):
                if isinstance(table.get(key), str):
                    del table[key]
