"""Finding the skeleton and the atlas that BUILD names."""

import os
import re
from pathlib import Path

from bonesmith.base.codes import PATH_MISSING, USAGE
from bonesmith.base.files import (
    entry_names,
    missing,
    native,
    shown,
)
from bonesmith.base.findings import Misuse, Place
from bonesmith.base.names import listed
from bonesmith.formats.spine.atlas import ATLAS_SUFFIXES

BINARY_SUFFIXES = (".skel", ".skel.bytes")
SKELETON_SUFFIXES = (".json", ".spinejson", *BINARY_SUFFIXES)
# What lies beside a skeleton: its atlas, its pages and the editor's project.
_NOT_SKELETONS = (*ATLAS_SUFFIXES, ".png", ".spine")
_HEAD_BYTES = 4096


def find_skeleton(build: Path) -> Path:
    """BUILD itself if it is a file; else the folder's `skeleton.json`, else its only skeleton."""
    if not os.path.isdir(build):  # noqa: PTH112 (Path's tests raise on an over-long name)
        if not os.path.exists(build):  # noqa: PTH110
            raise missing(build, "file or folder")
        if build.name.lower().endswith(_NOT_SKELETONS):
            message = f'"{shown(build.name)}" is not an exported skeleton'
            fix = "give the .json or .skel file that the editor exports, or its folder"
            raise Misuse(USAGE.fail(message, Place(shown(build)), fix=fix))
        return build
    if _is_file(build / "skeleton.json"):
        return build / "skeleton.json"
    files = [path for path in _files_in(build) if _is_skeleton(path)]
    # A binary twin of a JSON export is the same skeleton.
    texts = {skeleton_stem(path) for path in files if not path.name.lower().endswith(BINARY_SUFFIXES)}
    files = [
        path
        for path in files
        if not path.name.lower().endswith(BINARY_SUFFIXES) or skeleton_stem(path) not in texts
    ]
    return _only(
        files, build, "skeleton", "give the skeleton's own path", "give the folder that `build` wrote"
    )


def skeleton_stem(skeleton: Path) -> str:
    return Path(skeleton.stem).stem if skeleton.name.lower().endswith(".skel.bytes") else skeleton.stem


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113


def _files_in(folder: Path) -> list[Path]:
    """Less hidden ones, such as the `._name` twins that macOS puts in archives."""
    paths = (folder / native(name) for name in entry_names(folder) if not name.startswith("."))
    return [path for path in paths if _is_file(path)]


def _is_skeleton(path: Path) -> bool:
    if not path.name.lower().endswith(SKELETON_SUFFIXES):
        return False
    if path.suffix.lower() != ".json":
        return True
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES).replace(b"\0", b"")
    except OSError:
        return True  # Reading it for real will say what is wrong.
    is_spec = re.search(rb'"spec"\s*:\s*"', head) is not None
    return not is_spec and re.search(rb'"(skeleton|bones|animations)"\s*:', head) is not None


def find_atlas(skeleton: Path) -> Path:
    """The atlas named like the skeleton (less `-pro` or `-ess`), else its folder's only one."""
    for stem in (skeleton_stem(skeleton), skeleton_stem(skeleton).removesuffix("-pro").removesuffix("-ess")):
        for suffix in ATLAS_SUFFIXES:
            if _is_file(named := skeleton.with_name(stem + suffix)):
                return named
    files = atlases_beside(skeleton)
    return _only(files, skeleton.parent, "atlas", "choose one with --atlas", "give its path with --atlas")


def atlases_beside(skeleton: Path) -> list[Path]:
    return [path for path in _files_in(skeleton.parent) if path.name.lower().endswith(ATLAS_SUFFIXES)]


def _only(files: list[Path], folder: Path, noun: str, choose: str, supply: str) -> Path:
    if len(files) == 1:
        return files[0]
    place = Place(shown(folder))
    if not files:
        raise Misuse(PATH_MISSING.fail(f'folder "{shown(folder)}" holds no {noun}', place, fix=supply))
    names = [shown(path.name) for path in files]
    raise Misuse(USAGE.fail(f"more than one {noun} fits: {listed(names)}", place, found=names, fix=choose))
