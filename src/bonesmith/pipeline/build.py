"""Compile, gate, check expectations, then write: the one way that a build reaches the disk."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base.files import missing
from bonesmith.base.findings import Finding, Place, Refused, failed
from bonesmith.base.progress import Progress, unwatched
from bonesmith.base.scratch import temporary_folder
from bonesmith.compiler.art import ImageCache
from bonesmith.compiler.compile import ATLAS_FILE, SKELETON_FILE, Compiled, compile_specs
from bonesmith.compiler.emit import BINARY_FILE, Emitted, Emitter, Output, check_output
from bonesmith.compiler.gate.profiles import DEFAULT_PROFILE
from bonesmith.compiler.gate.report import GateReport, Verdict
from bonesmith.compiler.gate.run import gate_subject, profile_named
from bonesmith.compiler.gate.subject import Emits, Subject
from bonesmith.compiler.gate.waivers import WAIVABLE
from bonesmith.compiler.packer.options import COPIES_FOLDER
from bonesmith.compiler.report import Report
from bonesmith.engine.model import Model
from bonesmith.engine.model_file import MODEL_FILE, encode_model
from bonesmith.formats.meta import Meta
from bonesmith.formats.origins import traced
from bonesmith.formats.spec.read import Specs
from bonesmith.formats.spine.atlas import Page, parse_atlas
from bonesmith.formats.spine.codes import A17_ATLAS_PAGE_FILES_EXIST
from bonesmith.formats.spine.document import Document
from bonesmith.formats.spine.export import Export, parse_binary_export, parse_export
from bonesmith.pipeline.build_files import put_files, write_build

PLAIN = Output()
# These compare the skeleton with the specs as a whole, so a skeleton with parts left out breaks them.
_NEED_A_WHOLE_SKELETON: tuple[str, ...] = ("A08", "A09", "A10", "A18", "A19", "A26")
# These point at one thing and also read a list of the rig, where a fault may have hidden what they seek.
_READ_ELSEWHERE = (("A38", "skins"), ("A43", "slots"), ("A47", "invariants"), ("A48", "invariants"))
_KEYED = ("mix", "animation")


class Outcome(Struct, frozen=True):
    """`gate` and `document` are None if the specs did not compile. `files` are those written, if any."""

    findings: list[Finding]
    gate: GateReport | None
    document: Document | None
    files: list[Path] = []
    pages: list[Page] = []
    """Those of the atlas that was written."""

    @property
    def ok(self) -> bool:
        return not failed(self.findings)


def build(
    specs: Specs,
    out: Path,
    profile: str = DEFAULT_PROFILE,
    output: Output = PLAIN,
    advance: Progress = unwatched,
) -> Outcome:
    """Writes the skeleton, its atlas, meta file and model, and what else `output` asks, unless any fails.

    Findings point into the specs. `advance` is told the work done and the total while packing. Raises
    `Misuse` for an unknown profile, choices that cannot go together, or a path of the wrong kind.
    """
    check_output(output, profile_named(profile))
    if os.path.lexists(out) and not out.is_dir():
        raise missing(out, "folder")
    copies = COPIES_FOLDER if output.copy_images else None
    compile_ = partial(
        compile_specs, specs, out, ImageCache(), in_place=not output.has_own_pages, copies=copies
    )
    compiled = compile_()
    report, loose = compiled.report, compiled.export()
    if report.has_faults:
        # The gate still judges what did compile, so that one run shows every mistake.
        verdict = _gate_loose(compiled, loose, profile, output)[0].findings
        report.add(*_independent(_traced(verdict, specs, compiled, loose), report, specs))
        return Outcome(report.findings(), None, None)
    emitted, emits = _emit_twice(compiled, compile_(), loose, profile, output, advance)
    gate = None
    try:
        gate, judged = _gate(compiled, loose, emitted, profile, output, emits)
        # The packer and the gate both notice a damaged image.
        said = {finding.message for finding in gate.findings}
        unsaid = [finding for finding in emitted.findings if finding.message not in said]
        report.add(*_traced(unsaid, specs, compiled, loose))
        report.add(*_traced(gate.findings, specs, compiled, judged.export))
        if not failed(report.findings()) and any(each.expect for each in compiled.meta.animations.values()):
            report.add(*_traced(_unmet(judged.model, compiled, emitted, output), specs, compiled, loose))
        if failed(findings := report.findings()):
            return Outcome(findings, gate, loose.document)
        compiled.meta.target = output.target if output.is_older else None
        emitted.files = emitted.files | {MODEL_FILE: _model_file(judged, compiled.meta)}
        return Outcome(findings, gate, loose.document, write_build(compiled, emitted), judged.atlas.pages)
    except Refused as refusal:
        return Outcome(report.findings() + refusal.findings, gate, loose.document)


def _model_file(judged: Subject, meta: Meta) -> bytes:
    images = [page.name for page in judged.atlas.pages]
    return encode_model(judged.model, judged.export.sound_document().skeleton, meta, images)


def _emit_twice(
    compiled: Compiled, again: Compiled, loose: Export, profile: str, output: Output, advance: Progress
) -> tuple[Emitted, Emits]:
    """If the gate is bound to fail, the files are left as they were compiled."""
    if output == PLAIN or loose.obstacles or compiled.files != again.files:
        return Emitted(compiled.files), (compiled.files, again.files)
    emitter = Emitter(output, profile_named(profile), advance)
    emitted = emitter.emit(compiled, loose)
    return emitted, (emitted.files, emitter.emit(again, loose).files)


def _gate(
    compiled: Compiled, loose: Export, emitted: Emitted, profile: str, output: Output, emits: Emits
) -> tuple[GateReport, Subject]:
    """The verdict on what would be written, and the subject whose export its findings point into."""
    if emitted.files == compiled.files or failed(emitted.findings):
        return _gate_loose(compiled, loose, profile, output, emits)
    if output.packing and "renderer" in profile_named(profile).kinds:
        # A packed page always has alpha, which would hide from A19 that an image has none.
        gate, subject = _gate_loose(compiled, loose, profile, output, emits)
        if not gate.ok:
            return gate, subject
    return _gate_emitted(compiled, emitted, profile, output, emits)


def _unmet(model: Model, compiled: Compiled, emitted: Emitted, output: Output) -> list[Finding]:
    # Judging motion takes NumPy, which a build with no expectations never loads.
    from bonesmith.pipeline.expecting import unmet

    with _pages_folder(compiled.out, emitted.files, output) as folder:
        return unmet(model, _as_emitted(compiled, emitted, folder), compiled.meta)


def _as_emitted(compiled: Compiled, emitted: Emitted, folder: Path) -> Export:
    """The 4.3 JSON, with the atlas that will be written."""
    atlas = parse_atlas(emitted.files[ATLAS_FILE].decode(), f"<{ATLAS_FILE}>")
    return parse_export(compiled.files[SKELETON_FILE].decode(), f"<{SKELETON_FILE}>", atlas, folder)


def _traced(findings: list[Finding], specs: Specs, compiled: Compiled, export: Export) -> list[Finding]:
    names = [spec.file.name for spec in specs.files]
    return traced(
        findings, compiled.meta.sources, names, export.source.name, export.atlas, export.source.data
    )


def _gated(export: Export, meta: Meta, profile: str, emits: Emits | None) -> tuple[GateReport, Subject]:
    subject = Subject(export, meta, profile_named(profile), emits)
    return gate_subject(subject), subject


def _gate_loose(
    compiled: Compiled, loose: Export, profile: str, output: Output, emits: Emits | None = None
) -> tuple[GateReport, Subject]:
    gate, subject = _gated(loose, compiled.meta, profile, emits)
    if not output.has_own_pages:
        return gate, subject
    # These pages were never meant to be written, and some have only a stand-in for a path.
    name = A17_ATLAS_PAGE_FILES_EXIST.name
    skipped = Verdict(name, "SKIP", "no pages were made")
    verdicts = [skipped if verdict.code == name else verdict for verdict in gate.verdicts]
    findings = [each for each in gate.findings if each.code != name]
    return replace(gate, verdicts=verdicts, findings=findings), subject


def _gate_emitted(
    compiled: Compiled, emitted: Emitted, profile: str, output: Output, emits: Emits
) -> tuple[GateReport, Subject]:
    """Gates the 4.3 JSON and then what was made from it, read back. Returns the first that is red, if any."""
    files = emitted.files
    with _pages_folder(compiled.out, files, output) as folder:
        export = _as_emitted(compiled, emitted, folder)
        atlas = export.atlas
        gate, subject = _gated(export, compiled.meta, profile, emits)
        if not gate.ok or not (output.binary or output.is_older):
            return gate, subject
        if output.binary:
            other = parse_binary_export(files[BINARY_FILE], f"<{BINARY_FILE}>", atlas, folder)
        else:
            name = f"<{output.target} {SKELETON_FILE}>"
            other = parse_export(files[SKELETON_FILE].decode(), name, atlas, folder, convert=True)
        second, read_back = _gated(other, compiled.meta, profile, emits)
        return (gate, subject) if second.ok else (second, read_back)


@contextmanager
def _pages_folder(out: Path, files: dict[str, bytes], output: Output) -> Iterator[Path]:
    """The folder that the atlas's pages are relative to: a scratch one, if they have yet to be written."""
    if not output.has_own_pages:
        yield out.resolve()
        return
    with temporary_folder() as scratch:
        put_files(scratch, files)
        yield scratch


def _independent(findings: Iterable[Finding], report: Report, specs: Specs) -> list[Finding]:
    """The gate's findings that no fault of compiling can have caused."""
    files = [spec.file.name for spec in specs.files]
    doubted = _NEED_A_WHOLE_SKELETON
    if not report.is_sound(specs.rig.root / "invariants" / "waive"):
        doubted += tuple(WAIVABLE)
    doubted += tuple(code for code, key in _READ_ELSEWHERE if not report.is_sound(specs.rig.root / key))
    # A constraint may seem muted, or a slider's animation empty, only because a track was left out.
    has_every_track = report.is_sound(specs.motion.root / "animations")
    return [
        finding
        for finding in findings
        if finding.file in files
        and not finding.code.startswith(doubted)
        and report.is_sound(Place(finding.file, finding.pointer))
        and (has_every_track or not (finding.pointer or "").rpartition("/")[2].startswith(_KEYED))
    ]
