"""A cuts file: the specs and the output folder of each of many builds, by name."""

import os
from pathlib import Path

from msgspec import UNSET, Struct

from bonesmith.base.codes import FIELD_MISSING, FIELD_VALUE
from bonesmith.base.files import locate, native
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.jsonfile import JsonFile, read_json
from bonesmith.base.names import folded
from bonesmith.base.shapes import shape
from bonesmith.formats.spec.fields import MaybeName, Name, Node

_FREE_KEYS = ("note", "$schema")


class _Entry(Node):
    rig: Name
    motion: Name
    out: Name
    manifest: MaybeName = UNSET
    images: MaybeName = UNSET


class Cut(Struct, frozen=True):
    """`at` is its entry in the cuts file."""

    name: str
    at: Place
    rig: Path
    motion: Path
    out: Path
    manifest: Path | None = None
    images: Path | None = None


def read_cuts(path: Path) -> list[Cut]:
    """Paths in the file are relative to it. Raises `Refused` with every fault of the file itself."""
    file = read_json(path)
    if isinstance(file.data, dict):
        # A cut may be called "note", but then it is an object.
        file.data = {
            key: each for key, each in file.data.items() if key not in _FREE_KEYS or isinstance(each, dict)
        }
    shaped = shape(file, dict[str, _Entry])
    if not shaped.value and not shaped.findings:
        fix = 'add one, as {"hero": {"rig": "rig.json", "motion": "motion.json", "out": "build"}}'
        raise Refused(FIELD_MISSING.fail("the file lists no cuts", file.root, fix=fix))
    cuts = [_cut(name, entry, file, path.parent) for name, entry in shaped.value.items()]
    if faults := shaped.findings + shaped.without_echoes(_shared_outs(cuts)):
        raise Refused(*file.with_lines(faults))
    return cuts


def _cut(name: str, entry: _Entry, file: JsonFile, folder: Path) -> Cut:
    def path(text: str) -> Path:
        return locate(folder, text) or folder / native(text.replace("\\", "/"))

    manifest, images = (path(each) if each else None for each in (entry.manifest, entry.images))
    return Cut(name, file.root / name, path(entry.rig), path(entry.motion), path(entry.out), manifest, images)


def _shared_outs(cuts: list[Cut]) -> list[Finding]:
    """Folders that differ only by case are one folder on some systems."""
    first: dict[str, str] = {}
    faults = []
    for cut in cuts:
        at = cut.at / "out"
        if "\0" in str(cut.out):
            faults.append(FIELD_VALUE.fail("a path cannot hold a NUL character", at, fix="remove it"))
        elif (other := first.setdefault(folded(os.path.realpath(cut.out)), cut.name)) != cut.name:
            message = (
                f'cuts "{other}" and "{cut.name}" have the same "out", and one would overwrite the other'
            )
            faults.append(FIELD_VALUE.fail(message, at, fix="give each cut a folder of its own"))
    return faults
