"""A skeleton with its atlas: reading the pair, and checking that it is sound."""

import os
import posixpath
import re
from codecs import BOM_UTF8
from pathlib import Path

import msgspec
from msgspec import Struct

from bonesmith.base import limits
from bonesmith.base.codes import LIMIT_EXCEEDED
from bonesmith.base.files import (
    decode_text,
    is_plain_utf8,
    locate,
    read_bytes,
    shown,
)
from bonesmith.base.findings import Finding, Place, Refused, failed
from bonesmith.base.jsonfile import JsonFile, parse_json
from bonesmith.base.shapes import shape
from bonesmith.formats.spine.atlas import Atlas, parse_atlas
from bonesmith.formats.spine.codes import (
    A00_ROUNDTRIP_PARSE,
    A07_ATLAS_TEXT_SHAPE,
    A08_REGION_NAMES_MATCH_ATTACHMENTS,
    A17_ATLAS_PAGE_FILES_EXIST,
)
from bonesmith.formats.spine.document import Document
from bonesmith.formats.spine.locating import (
    BINARY_SUFFIXES,
    atlases_beside,
    find_atlas,
    find_skeleton,
)
from bonesmith.formats.spine.soundness.skeleton import soundness
from bonesmith.formats.spine.versions import (
    OLDER,
    is_another_format,
    label_of,
    line_of,
    old_keys,
    version_label,
)

# A binary file opens with a hash (8 bytes; a string before 4.0), then the label after its length.
_BINARY_HEAD = re.compile(rb"(?:.{8}|[\x00-\x20][\w+/=]{0,31})[\x04-\x08\x0b-\x1f\t\n]\d\.\d+\.\d", re.DOTALL)
_JSON_HEAD = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"[\w$]+"\s*:')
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

    `version` is the file's own label. If the file was converted, `source.data` is 4.3 data, and
    `source.with_lines` turns findings about that into findings about the file.
    """

    source: JsonFile
    document: Document | None
    atlas: Atlas
    folder: Path
    findings: list[Finding]
    damaged: set[str] = set()
    version: str | None = None
    has_art: bool = True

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

    @property
    def caveats(self) -> list[Finding]:
        """The warnings of converting an older file."""
        return [finding for finding in self.findings if finding.code.startswith("VERSION_")]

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

    def page_file(self, index: int) -> Path:
        """Like `page_path`, but raises `Refused` if there is none."""
        if (path := self.page_path(index)) is not None:
            return path
        page = self.atlas.pages[index]
        raise Refused(
            A17_ATLAS_PAGE_FILES_EXIST.fail(
                f'page "{page.name}" is not a file',
                Place(self.atlas.file, line=page.line),
                found=page.name,
                required="the path of an image, relative to the atlas",
                fix="put the image there, or correct the page's name in the atlas",
            )
        )


def read_export(build: Path, atlas: Path | None = None, *, convert: bool = True) -> Export:
    """Reads BUILD, a skeleton file or its folder. Raises `Misuse` if the files cannot be found.

    With `convert`, an older version is read as 4.3 data, and loose images stand in for a missing atlas.
    """
    skeleton = find_skeleton(build)
    data = read_bytes(skeleton, limits.TEXT_BYTES)
    source, is_binary = _source(skeleton, data), _is_binary(skeleton, data)
    if atlas is None and not atlases_beside(skeleton):
        if convert:
            return _export(source, None, skeleton.parent, convert=True)
        if is_another_format(source):
            raise Refused(*source.with_lines(version_label(source)))
    atlas = atlas or find_atlas(skeleton)
    atlas_bytes = read_bytes(atlas, limits.TEXT_BYTES)
    regions = parse_atlas(decode_text(atlas_bytes, shown(atlas)), shown(atlas))
    export = _export(source, regions, atlas.parent, convert=convert)
    # Runtimes trim the first line of an atlas, and a UTF-8 mark with it.
    for path, text in ((skeleton, b"" if is_binary else data), (atlas, atlas_bytes.removeprefix(BOM_UTF8))):
        if not is_plain_utf8(text):
            message = "the file has a byte-order mark or is not UTF-8; we read it, but runtimes throw on it"
            fix = "save it as UTF-8 without a BOM"
            export.findings.append(A00_ROUNDTRIP_PARSE.warn(message, Place(shown(path), line=1), fix=fix))
    return export


def read_without_art(build: Path) -> Export:
    """Like `read_export`, but opens no atlas or image: fit to pose, untrimmed, but not to draw."""
    skeleton = find_skeleton(build)
    source = _source(skeleton, read_bytes(skeleton, limits.TEXT_BYTES))
    return _export(source, None, skeleton.parent, convert=True, has_art=False)


def parse_export(text: str, file: str, atlas: Atlas, folder: Path, *, convert: bool = False) -> Export:
    """Reads a skeleton's text. Whatever is wrong with it becomes findings, never an exception."""
    return _export(_text_source(text, file), atlas, folder, convert=convert)


def parse_binary_export(data: bytes, file: str, atlas: Atlas, folder: Path) -> Export:
    """Like `parse_export`, but raises `Refused` if the bytes are not a skeleton."""
    return _export(_binary_source(data, file), atlas, folder, convert=False)


def _is_binary(path: Path, data: bytes) -> bool:
    if _BINARY_HEAD.match(data):
        return True
    return path.name.lower().endswith(BINARY_SUFFIXES) and not _JSON_HEAD.match(data)


def _source(path: Path, data: bytes) -> JsonFile:
    file = shown(path)
    return (
        _binary_source(data, file) if _is_binary(path, data) else _text_source(decode_text(data, file), file)
    )


def _binary_source(data: bytes, file: str) -> JsonFile:
    from bonesmith.formats.spine.binary.read import read_binary

    return JsonFile(file, "", read_binary(data, file))


def _text_source(text: str, file: str) -> JsonFile:
    """Text that cannot be parsed gives a file with no text, no data, and findings."""
    try:
        return parse_json(text, file)
    except Refused as refusal:
        return JsonFile(file, "", None, refusal.findings)


def _export(
    source: JsonFile, atlas: Atlas | None, folder: Path, *, convert: bool, has_art: bool = True
) -> Export:
    """With no `atlas`, `folder` is the skeleton's, where the search for loose images starts."""
    label = label_of(source.data)
    export = Export(source, None, atlas or Atlas(shown(folder)), folder, [], version=label, has_art=has_art)
    if source.data is None and not source.text:
        export.findings = _as_parse_faults(source.findings)
    elif convert and (line := line_of(label)) in OLDER:
        from bonesmith.formats.spine.upgrade.run import reconcile, upgrade

        export.source, export.findings = upgrade(source, line)
        _check(export, is_loose=atlas is None)
        if export.document is not None and not export.obstacles:
            export.document, caveats = reconcile(export.source, export.document, line)
            export.findings += caveats
    elif convert and is_another_format(source):
        export.findings = list(version_label(source))
    else:
        _check(export, is_loose=atlas is None)
    export.findings += export.atlas.findings
    return export


def _check(export: Export, *, is_loose: bool) -> None:
    """Gives the export its document, if enough of the data makes sense, and the findings about it."""
    source = export.source
    findings = [*version_label(source), *old_keys(source)]
    shaped = shape(source, Document)
    export.damaged = {_holder(pointer) for pointer in shaped.damaged}
    faults = _as_parse_faults(shaped.findings)
    # After a failed conversion, such as of a broken array of constraints, names may be missing too.
    is_declared = not failed(export.findings) and not any(map(_DECLARATION.fullmatch, shaped.damaged))
    if is_declared:
        faults += [each for each in _unsound(export, shaped.value, is_loose) if not export.is_echo(each)]
        if all(fault.code != LIMIT_EXCEEDED.name for fault in faults):
            export.document = shaped.value
    if faults and is_another_format(source):
        # Each would only be an echo of the version.
        export.document, faults = None, []
    if not source.strict and not source.findings:
        message = "the file has comments or trailing commas; we read it, but runtimes throw on it"
        faults.append(A00_ROUNDTRIP_PARSE.warn(message, Place(source.name), fix="remove them"))
    said = {finding.pointer for finding in findings}
    export.findings += findings + [fault for fault in faults if fault.pointer not in said]


def _unsound(export: Export, document: Document, is_loose: bool) -> list[Finding]:
    root = export.source.root
    if not is_loose:
        return list(soundness(document, export.atlas, root))
    from bonesmith.formats.spine.loose import blank_atlas, loose_atlas

    if not export.has_art:
        export.atlas = blank_atlas(document, root)
        return list(soundness(document, export.atlas, root))
    export.atlas, export.folder, missing_images = loose_atlas(document, root, export.folder)
    faults = soundness(document, export.atlas, root)
    return missing_images + [each for each in faults if each.code != A08_REGION_NAMES_MATCH_ATTACHMENTS.name]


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
