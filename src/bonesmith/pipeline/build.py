"""Compile, gate, then write: the one way that a build reaches the disk."""

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base.files import missing
from bonesmith.base.findings import Finding, Place, Refused, failed
from bonesmith.base.output import inside, staged
from bonesmith.compiler.art import ImageCache
from bonesmith.compiler.compile import SKELETON_FILE, Compiled, compile_specs
from bonesmith.compiler.gate.profiles import DEFAULT_PROFILE
from bonesmith.compiler.gate.report import GateReport
from bonesmith.compiler.gate.run import profile_named, run_gate
from bonesmith.compiler.invariants import WAIVABLE
from bonesmith.compiler.report import Report
from bonesmith.formats.meta import digest, encode_meta, meta_path, read_meta, traced
from bonesmith.formats.spec.read import Specs
from bonesmith.formats.spine.document import Document

# These compare the skeleton with the specs as a whole, so a skeleton with parts left out breaks them.
_NEED_A_WHOLE_SKELETON: tuple[str, ...] = ("A08", "A09", "A10", "A18", "A19", "A26")


class Outcome(Struct, frozen=True):
    """`gate` and `document` are None if the specs did not compile. `files` are those written, if any."""

    findings: list[Finding]
    gate: GateReport | None
    document: Document | None
    files: list[Path] = []

    @property
    def ok(self) -> bool:
        return not failed(self.findings)


def build(specs: Specs, out: Path, profile: str = DEFAULT_PROFILE) -> Outcome:
    """Writes the skeleton, its atlas and its meta file into `out`, unless any finding fails.

    Findings point into the specs. Raises `Misuse` for an unknown profile or a path of the wrong kind.
    """
    profile_named(profile)
    if os.path.lexists(out) and not out.is_dir():
        raise missing(out, "folder")
    images = ImageCache()
    compiled = compile_specs(specs, out, images)
    report, export = compiled.report, compiled.export()
    is_whole = not report.has_faults
    emits = (compiled.files, compile_specs(specs, out, images).files) if is_whole else None
    gate = run_gate(export, compiled.meta, profile, emits=emits)
    names = [spec.file.name for spec in specs.files]
    verdict = traced(gate.findings, compiled.meta.sources, names, export.source.name, export.atlas)
    if not is_whole:
        # The gate still judges what did compile, so that one run shows every mistake.
        report.add(*_independent(verdict, report, specs))
        return Outcome(report.findings(), None, None)
    report.add(*verdict)
    findings = report.findings()
    if failed(findings):
        return Outcome(findings, gate, export.document)
    try:
        return Outcome(findings, gate, export.document, _write(compiled))
    except Refused as refusal:
        return Outcome(findings + refusal.findings, gate, export.document)


def _independent(findings: Iterable[Finding], report: Report, specs: Specs) -> list[Finding]:
    """The gate's findings that no fault of compiling can have caused."""
    files = [spec.file.name for spec in specs.files]
    doubted = _NEED_A_WHOLE_SKELETON
    if not report.is_sound(specs.rig.root / "invariants" / "waive"):
        doubted += tuple(WAIVABLE)
    # A constraint may seem muted throughout only because the track that raises its mix was left out.
    has_every_track = report.is_sound(specs.motion.root / "animations")
    return [
        finding
        for finding in findings
        if finding.file in files
        and not finding.code.startswith(doubted)
        and report.is_sound(Place(finding.file, finding.pointer))
        and (has_every_track or not (finding.pointer or "").endswith("/mix"))
    ]


def _write(compiled: Compiled) -> list[Path]:
    out = compiled.out
    meta_file = meta_path(out / SKELETON_FILE)
    meta = replace(compiled.meta, files={name: digest(data) for name, data in compiled.files.items()})
    files = compiled.files | {meta_file.name: encode_meta(meta)}
    earlier = _earlier_files(out)

    def is_ours(path: Path) -> bool:
        if earlier is None:
            return False
        return path == meta_file or (path in earlier and earlier[path] == digest(path.read_bytes()))

    with staged(out, is_ours, stale=earlier or ()) as stage:
        for name, data in files.items():
            (stage / name).write_bytes(data)
    return [out / name for name in files]


def _earlier_files(out: Path) -> dict[Path, str] | None:
    """The digest of each file of the build that is in `out`, or None if there is no build of ours."""
    try:
        meta = read_meta(out / SKELETON_FILE)
    except Refused:
        return None
    if meta is None:
        return None
    return {path: known for name, known in meta.files.items() if (path := inside(out, name))}
