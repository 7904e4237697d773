"""Putting a build's files in its folder: replacing the last build's, and touching nobody else's."""

import os
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from bonesmith.base.files import native
from bonesmith.base.findings import Refused
from bonesmith.base.output import inside, staged
from bonesmith.compiler.compile import SKELETON_FILE, Compiled
from bonesmith.compiler.emit import Emitted
from bonesmith.formats.meta import digest, encode_meta, meta_path, read_meta


def write_build(compiled: Compiled, emitted: Emitted) -> list[Path]:
    """Returns the files of the build. Raises `Refused`, with the folder as it was, if one is in the way."""
    out = compiled.out
    meta_file = meta_path(out / SKELETON_FILE)
    earlier = _earlier_files(out)
    art = set(compiled.images.values())

    def is_ours(path: Path) -> bool:
        if earlier is None or path == meta_file:
            return earlier is not None
        # An earlier build's copy belongs to the author once the specs read it.
        return path in earlier and path.resolve() not in art and earlier[path] == digest(path.read_bytes())

    # To list an image that was already there as ours would let a later build delete it.
    theirs = {
        name
        for name in emitted.copies
        if _holds(path := out / native(name), emitted.files[name]) and not is_ours(path)
    }
    files = {name: data for name, data in emitted.files.items() if name not in theirs}
    meta = replace(compiled.meta, files={name: digest(data) for name, data in files.items()})
    files[meta_file.name] = encode_meta(meta)
    with staged(out, is_ours, stale=earlier or ()) as stage:
        put_files(stage, files)
    return [out / native(name) for name in files]


def put_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        path = folder / native(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def _holds(path: Path, data: bytes) -> bool:
    try:
        return os.path.isfile(path) and path.read_bytes() == data  # noqa: PTH113 (Path's raises on a long name)
    except OSError:
        return False


def _earlier_files(out: Path) -> dict[Path, str] | None:
    """The digest of each file of the build that is in `out`, or None if there is no build of ours."""
    try:
        meta = read_meta(out / SKELETON_FILE)
    except Refused:
        return None
    if meta is None:
        return None
    return {path: known for name, known in meta.files.items() if (path := inside(out, name))}
