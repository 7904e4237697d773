"""A skeleton with its atlas: finding the pair on disk, and reading it."""

import os
import posixpath
import re
from codecs import BOM_UTF8
from pathlib import Path

import msgspec
from msgspec import Struct

from bonesmith.base import limits
from bonesmith.base.codes import LIMIT_EXCEEDED, PATH_MISSING, USAGE
from bonesmith.base.files import (
    decode_text,
    entry_names,
    is_plain_utf8,
    locate,
    missing,
    native,
    read_bytes,
    shown,
)
from bonesmith.base.findings import Finding, Misuse, Place, Refused
from bonesmith.base.jsonfile import JsonFile, parse_json
from bonesmith.base.names import listed
from bonesmith.base.shapes import shape
from bonesmith.formats.spine.atlas import Atlas, parse_atlas
from bonesmith.formats.spine.codes import (
    A00_ROUNDTRIP_PARSE,
    A07_ATLAS_TEXT_SHAPE,
)
from bonesmith.formats.spine.document import Document
from bonesmith.formats.spine.soundness.skeleton import soundness
from bonesmith.formats.spine.versions import is_another_format, old_keys, version_label

SKELETON_SUFFIXES = (".json", ".spinejson", ".skel")
ATLAS_SUFFIXES = (".atlas", ".atlas.txt")
_HEAD_BYTES = 4096
# Pointers to what declares a name. If one is damaged, every use of the name would fail as an echo.
_DECLARATION = re.compile(
    r"|/(bones|slots|constraints|skins)(/\d+(/name|/type)?)?|/events|/animations"
    r"|/skins/\d+/attachments(/[^/]*(/[^/]*(/type|/source)?)?)?"
)
_LAST_FIELD = re.compile(r"(?<=[^/])/[^/]*[^/\d][^/]*(/\d+)*$")


class Export(Struct):
    """What reading found.

    `findings` hold every reason why it cannot be posed, each under its assertion's code; the atlas's
    own findings are among them. `folder` is what page names are relative to.

    `document` is None if too little of the file made sense. Otherwise it may still be unsound, and
    hold stand-ins inside the objects that `damaged` points to: only `sound_document` is fit to pose.
    """

    source: JsonFile
    document: Document | None
    atlas: Atlas
    folder: Path
    findings: list[Finding]
    damaged: set[str] = set()

    def is_echo(self, finding: Finding) -> bool:
        """Whether a later check's finding may be about a stand-in, rather than what the file says."""
        pointer = finding.pointer if self.damaged and finding.file == self.source.name else None
        while pointer and pointer not in self.damaged:
            pointer = pointer.rpartition("/")[0]
        return bool(pointer)

    @property
    def obstacles(self) -> list[Finding]:
        """The findings that stop a command that only reads. We understand untidy atlas text."""
        return [
            finding
            for finding in self.findings
            if finding.severity == "fail" and finding.code != A07_ATLAS_TEXT_SHAPE.name
        ]

    def sound_document(self) -> Document:
        """The document, proved fit to pose. Raises `Refused` otherwise."""
        if self.document is None or self.obstacles:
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
    skeleton_bytes, atlas_bytes = (
        read_bytes(skeleton, limits.TEXT_BYTES),
        read_bytes(atlas, limits.TEXT_BYTES),
    )
    regions = parse_atlas(decode_text(atlas_bytes, shown(atlas)), shown(atlas))
    export = parse_export(
        decode_text(skeleton_bytes, shown(skeleton)), shown(skeleton), regions, atlas.parent
    )
    # Runtimes trim the first line of an atlas, and a UTF-8 mark with it.
    for path, data in ((skeleton, skeleton_bytes), (atlas, atlas_bytes.removeprefix(BOM_UTF8))):
        if not is_plain_utf8(data):
            message = "the file has a byte-order mark or is not UTF-8; we read it, but runtimes throw on it"
            fix = "save it as UTF-8 without a BOM"
            export.findings.append(A00_ROUNDTRIP_PARSE.warn(message, Place(shown(path), line=1), fix=fix))
    return export


def parse_export(text: str, file: str, atlas: Atlas, folder: Path) -> Export:
    """Reads a skeleton's text. Whatever is wrong with it becomes findings, never an exception."""
    try:
        source = parse_json(text, file)
    except Refused as refusal:
        faults = _as_parse_faults(refusal.findings)
        return Export(JsonFile(file, "null", None), None, atlas, folder, faults + atlas.findings)
    findings = [*version_label(source), *old_keys(source)]
    shaped = shape(source, Document)
    export = Export(source, None, atlas, folder, [], {_holder(pointer) for pointer in shaped.damaged})
    faults = _as_parse_faults(shaped.findings)
    if not any(map(_DECLARATION.fullmatch, shaped.damaged)):
        faults += [each for each in soundness(shaped.value, atlas, source.root) if not export.is_echo(each)]
        if all(fault.code != LIMIT_EXCEEDED.name for fault in faults):
            export.document = shaped.value
    if faults and is_another_format(source):
        # Each would only be an echo of the version.
        export.document, faults = None, []
    if not source.strict and not source.findings:
        message = "the file has comments or trailing commas; we read it, but runtimes throw on it"
        faults.append(A00_ROUNDTRIP_PARSE.warn(message, Place(file), fix="remove them"))
    said = {finding.pointer for finding in findings}
    export.findings = findings + [fault for fault in faults if fault.pointer not in said] + atlas.findings
    return export


def _holder(pointer: str) -> str:
    """The bone, attachment, key or the like that a damaged field, or an item of its array, belongs to."""
    return _LAST_FIELD.sub("", pointer) or pointer


def _as_parse_faults(findings: list[Finding]) -> list[Finding]:
    return [
        finding
        if finding.code == LIMIT_EXCEEDED.name
        else msgspec.structs.replace(finding, code=A00_ROUNDTRIP_PARSE.name)
        for finding in findings
    ]


def find_skeleton(build: Path) -> Path:
    """BUILD itself if it is a file; else the folder's `skeleton.json`, else its only skeleton."""
    if not os.path.isdir(build):  # noqa: PTH112 (Path's tests raise on an over-long name)
        if not os.path.exists(build):  # noqa: PTH110
            raise missing(build, "file or folder")
        return build
    if _is_file(build / "skeleton.json"):
        return build / "skeleton.json"
    files = [path for path in _files_in(build) if _is_skeleton(path)]
    # A binary twin of a JSON export is the same skeleton.
    texts = {path.stem for path in files if path.suffix.lower() != ".skel"}
    files = [path for path in files if path.suffix.lower() != ".skel" or path.stem not in texts]
    return _only(
        files, build, "skeleton", "give the skeleton's own path", "give the folder that `build` wrote"
    )


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113


def _files_in(folder: Path) -> list[Path]:
    """Less hidden ones, such as the `._name` twins that macOS puts in archives."""
    paths = (folder / native(name) for name in entry_names(folder) if not name.startswith("."))
    return [path for path in paths if _is_file(path)]


def _is_skeleton(path: Path) -> bool:
    if path.suffix.lower() not in SKELETON_SUFFIXES:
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
    for stem in (skeleton.stem, skeleton.stem.removesuffix("-pro").removesuffix("-ess")):
        for suffix in ATLAS_SUFFIXES:
            if _is_file(named := skeleton.with_name(stem + suffix)):
                return named
    files = [path for path in _files_in(skeleton.parent) if path.name.lower().endswith(ATLAS_SUFFIXES)]
    return _only(files, skeleton.parent, "atlas", "choose one with --atlas", "give its path with --atlas")


def _only(files: list[Path], folder: Path, noun: str, choose: str, supply: str) -> Path:
    if len(files) == 1:
        return files[0]
    place = Place(shown(folder))
    if not files:
        raise Misuse(PATH_MISSING.fail(f'folder "{shown(folder)}" holds no {noun}', place, fix=supply))
    names = [shown(path.name) for path in files]
    raise Misuse(USAGE.fail(f"more than one {noun} fits: {listed(names)}", place, found=names, fix=choose))
