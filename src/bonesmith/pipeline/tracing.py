"""Pointing findings about a build on disk back into the specs that it came from."""

import os
from pathlib import Path

from bonesmith.base import limits
from bonesmith.base.files import read_bytes, shown
from bonesmith.base.findings import Finding, Refused
from bonesmith.base.jsonfile import read_json
from bonesmith.formats.meta import Meta, digest, read_meta, spec_paths
from bonesmith.formats.origins import traced
from bonesmith.formats.spine.export import Export
from bonesmith.formats.spine.locating import find_atlas


def is_as_built(meta: Meta, *paths: Path) -> bool:
    """In a file that was edited, the fault is in the edit, and the source map may be out of step."""
    return all(
        meta.files.get(shown(path.name)) == digest(read_bytes(path, limits.TEXT_BYTES)) for path in paths
    )


def in_specs(findings: list[Finding], export: Export, meta: Meta, folder: Path) -> list[Finding]:
    """The findings, moved into the specs of the build in `folder` if they are still there."""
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


def at_source(findings: list[Finding], export: Export, skeleton: Path, atlas: Path | None) -> list[Finding]:
    """Findings about a skeleton, with their lines: in its specs, if it is an unedited build."""
    meta = read_meta(skeleton) if findings else None
    if meta and not meta.target and is_as_built(meta, skeleton, atlas or find_atlas(skeleton)):
        findings = in_specs(findings, export, meta, skeleton.parent)
    return export.source.with_lines(findings)
