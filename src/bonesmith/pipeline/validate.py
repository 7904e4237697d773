"""Holding an export that is already on disk to the gate."""

import os
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base import limits
from bonesmith.base.files import read_bytes, shown
from bonesmith.base.findings import Finding, Refused
from bonesmith.base.jsonfile import read_json
from bonesmith.compiler.gate.profiles import DEFAULT_PROFILE
from bonesmith.compiler.gate.report import GateReport
from bonesmith.compiler.gate.run import run_gate
from bonesmith.compiler.gate.subject import Progress
from bonesmith.formats.meta import Meta, digest, meta_path, read_meta, spec_paths, traced
from bonesmith.formats.spine.export import Export, find_atlas, find_skeleton, read_export


class Validation(Struct, frozen=True):
    """The files that were read, and the report, whose findings have their lines. `meta` is None if bare."""

    skeleton: Path
    atlas: Path
    meta: Path | None
    gate: GateReport


def validate(
    build: Path, profile: str = DEFAULT_PROFILE, atlas: Path | None = None, progress: Progress | None = None
) -> Validation:
    """Gates BUILD. Raises `Misuse` if its files cannot be found, and `Refused` if they cannot be read.

    Findings point into the specs if the files are as `build` wrote them and the specs are still there.
    """
    skeleton = find_skeleton(build)
    try:
        meta, findings = read_meta(skeleton), []
    except Refused as refusal:
        meta, findings = None, refusal.findings
    # A file that was built for an older version is old on purpose, and is meant for that version's runtime.
    is_targeted = meta is not None and meta.target is not None
    export = read_export(
        skeleton, atlas or (find_atlas(skeleton) if is_targeted else None), convert=is_targeted
    )
    caveats = export.caveats
    export.findings = [each for each in export.findings if each.severity == "fail" or each not in caveats]
    atlas = atlas or find_atlas(skeleton)
    gate = run_gate(export, meta, profile, progress=progress)
    findings += gate.findings
    if findings and meta is not None and not is_targeted and _is_as_built(meta, skeleton, atlas):
        findings = _in_specs(findings, export, meta, skeleton.parent)
    gate = replace(gate, findings=export.source.with_lines(findings))
    return Validation(skeleton, atlas, None if meta is None else meta_path(skeleton), gate)


def _is_as_built(meta: Meta, *paths: Path) -> bool:
    """In a file that was edited, the fault is in the edit, and the source map may be out of step."""
    return all(
        meta.files.get(shown(path.name)) == digest(read_bytes(path, limits.TEXT_BYTES)) for path in paths
    )


def _in_specs(findings: list[Finding], export: Export, meta: Meta, folder: Path) -> list[Finding]:
    paths = spec_paths(meta, folder)
    if not all(map(os.path.isfile, paths)):
        return findings
    try:
        specs = [read_json(path) for path in paths]
    except Refused:
        return findings
    findings = traced(
        findings,
        meta.sources,
        [spec.name for spec in specs],
        export.source.name,
        export.atlas,
        export.source.data,
    )
    for spec in specs:
        findings = spec.with_lines(findings)
    return findings
