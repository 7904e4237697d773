"""A skeleton with its atlas: finding the pair on disk, and reading it."""

import os
import posixpath
from pathlib import Path

import msgspec
from msgspec import Struct

from bonesmith.base.codes import LIMIT_EXCEEDED, PATH_MISSING, USAGE
from bonesmith.base.files import locate, missing, read_text, shown
from bonesmith.base.findings import Finding, Misuse, Place, Refused, failed
from bonesmith.base.jsonfile import JsonFile, parse_json
from bonesmith.base.names import listed
from bonesmith.base.shapes import shape
from bonesmith.formats.spine.atlas import Atlas, parse_atlas
from bonesmith.formats.spine.codes import (
    A00_ROUNDTRIP_PARSE,
    A07_ATLAS_TEXT_SHAPE,
    A16_SKELETON_VERSION_4_3,
)
from bonesmith.formats.spine.document import Document
from bonesmith.formats.spine.soundness.skeleton import soundness
from bonesmith.formats.spine.versions import old_keys, version_label

SKELETON_SUFFIXES = (".json", ".spinejson", ".skel")
ATLAS_SUFFIXES = (".atlas", ".atlas.txt")
_HEAD_BYTES = 4096


class Export(Struct):
    """What reading found.

    `document` is None if the file's shape is wrong. `findings` hold every reason why it cannot be
    posed, each under its assertion's code; the atlas's own findings are among them. `folder` is
    what page names are relative to.
    """

    source: JsonFile
    document: Document | None
    atlas: Atlas
    folder: Path
    findings: list[Finding]

    @property
    def obstacles(self) -> list[Finding]:
        """The findings that stop a command that only reads. We understand untidy atlas text."""
        return [finding for finding in self.findings if finding.code != A07_ATLAS_TEXT_SHAPE.name]

    def sound_document(self) -> Document:
        """The document, proved fit to pose. Raises `Refused` otherwise."""
        if self.document is None or failed(self.obstacles):
            raise Refused(*self.source.with_lines(self.obstacles))
        return self.document

    def page_path(self, index: int) -> Path | None:
        """The page's image file, if there is one. `folder` need not exist yet."""
        name = self.atlas.pages[index].name
        path = locate(self.folder, name)
        if path is None and not os.path.isdir(self.folder):  # noqa: PTH112
            # The system cannot follow ".." out of a folder that a build has yet to make.
            path = locate(
                Path(), posixpath.normpath(posixpath.join(shown(self.folder.resolve().as_posix()), name))
            )
        return path if path is not None and path.is_file() else None


def read_export(build: Path, atlas: Path | None = None) -> Export:
    """Reads BUILD, a skeleton file or its folder. Raises `Misuse` if the files cannot be found."""
    skeleton = find_skeleton(build)
    if skeleton.suffix.lower() == ".skel":
        message = "binary skeletons cannot be read"
        raise Refused(A00_ROUNDTRIP_PARSE.fail(message, Place(shown(skeleton)), fix="export it as JSON"))
    atlas = atlas or find_atlas(skeleton)
    return parse_export(
        read_text(skeleton), shown(skeleton), parse_atlas(read_text(atlas), shown(atlas)), atlas.parent
    )


def parse_export(text: str, file: str, atlas: Atlas, folder: Path) -> Export:
    try:
        source = parse_json(text, file)
    except Refused as refusal:
        return Export(JsonFile(file, "null", None), None, atlas, folder, _as_parse_faults(refusal.findings))
    findings = [*version_label(source), *old_keys(source)]
    # In a file of another version, a misfit is an echo of the version.
    is_foreign = any(finding.code == A16_SKELETON_VERSION_4_3.name for finding in findings)
    shaped = shape(source, Document)
    faults = _as_parse_faults(shaped.findings) or list(soundness(shaped.value, atlas, source.root))
    if is_foreign and faults:
        return Export(source, None, atlas, folder, findings + atlas.findings)
    said = {finding.pointer for finding in findings}
    findings += [fault for fault in faults if fault.pointer not in said] + atlas.findings
    return Export(source, None if shaped.findings else shaped.value, atlas, folder, findings)


def _as_parse_faults(findings: list[Finding]) -> list[Finding]:
    return [
        finding
        if finding.code == LIMIT_EXCEEDED.name
        else msgspec.structs.replace(finding, code=A00_ROUNDTRIP_PARSE.name)
        for finding in findings
    ]


def find_skeleton(build: Path) -> Path:
    """BUILD itself if it is a file; else the folder's `skeleton.json`, else its only skeleton."""
    if not build.is_dir():
        if not build.exists():
            raise missing(build, "file or folder")
        return build
    if (build / "skeleton.json").is_file():
        return build / "skeleton.json"
    files = [path for path in sorted(build.iterdir()) if _is_skeleton(path)]
    # A binary twin of a JSON export is the same skeleton.
    texts = {path.stem for path in files if path.suffix.lower() != ".skel"}
    files = [path for path in files if path.suffix.lower() != ".skel" or path.stem not in texts]
    return _only(
        files, build, "skeleton", "give the skeleton's own path", "give the folder that `build` wrote"
    )


def _is_skeleton(path: Path) -> bool:
    if path.suffix.lower() not in SKELETON_SUFFIXES or not path.is_file():
        return False
    if path.suffix.lower() != ".json":
        return True
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).replace(b"\0", b"")
    return (b'"skeleton"' in head or b'"bones"' in head or b'"animations"' in head) and b'"spec"' not in head


def find_atlas(skeleton: Path) -> Path:
    """The atlas named like the skeleton (less `-pro` or `-ess`), else its folder's only one."""
    for stem in (skeleton.stem, skeleton.stem.removesuffix("-pro").removesuffix("-ess")):
        for suffix in ATLAS_SUFFIXES:
            if (named := skeleton.with_name(stem + suffix)).is_file():
                return named
    files = [path for path in sorted(skeleton.parent.iterdir()) if path.name.lower().endswith(ATLAS_SUFFIXES)]
    return _only(files, skeleton.parent, "atlas", "choose one with --atlas", "give its path with --atlas")


def _only(files: list[Path], folder: Path, noun: str, choose: str, supply: str) -> Path:
    if len(files) == 1:
        return files[0]
    place = Place(shown(folder))
    if not files:
        raise Misuse(PATH_MISSING.fail(f'folder "{shown(folder)}" holds no {noun}', place, fix=supply))
    names = [shown(path.name) for path in files]
    raise Misuse(USAGE.fail(f"more than one {noun} fits: {listed(names)}", place, found=names, fix=choose))
