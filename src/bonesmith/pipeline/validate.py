"""Holding an export that is already on disk to the gate."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base.findings import Refused
from bonesmith.base.progress import Progress
from bonesmith.compiler.gate.profiles import DEFAULT_PROFILE
from bonesmith.compiler.gate.report import GateReport
from bonesmith.compiler.gate.run import run_gate
from bonesmith.formats.meta import meta_path, read_meta
from bonesmith.formats.spine.export import read_export
from bonesmith.formats.spine.locating import find_atlas, find_skeleton
from bonesmith.pipeline.tracing import in_specs, is_as_built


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
    if findings and meta is not None and not is_targeted and is_as_built(meta, skeleton, atlas):
        findings = in_specs(findings, export, meta, skeleton.parent)
    gate = replace(gate, findings=export.source.with_lines(findings))
    return Validation(skeleton, atlas, None if meta is None else meta_path(skeleton), gate)
