"""Importing an export: decompile it, prove that the specs build and play the same, then write them."""

import os
import shutil
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base.files import native, shown
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.progress import Progress
from bonesmith.compiler.decompile.codes import IMPORT_DOES_NOT_BUILD, IMPORT_DRIFT
from bonesmith.compiler.decompile.decompile import Decompiled, decompile, stricter_motion
from bonesmith.compiler.decompile.drift import drift
from bonesmith.compiler.decompile.rig import IMAGES_FOLDER
from bonesmith.engine.freeze.skeleton import freeze
from bonesmith.engine.model import Model
from bonesmith.formats.meta import read_meta
from bonesmith.formats.spec.read import read_specs
from bonesmith.formats.spec.write import encode_spec
from bonesmith.formats.spine.document import Document
from bonesmith.formats.spine.export import Export, read_export
from bonesmith.formats.spine.locating import find_skeleton, skeleton_stem
from bonesmith.pipeline.build import build
from bonesmith.pipeline.drafts import drafted

RIG_FILE = "rig.json"
MOTION_FILE = "motion.json"
TOLERANCE = 0.01
# Past this, named easings give way to the original curves. It leaves room for the frames not sampled.
_EASING_DRIFT = TOLERANCE / 5


class Imported(Struct):
    """`version` is the export's. `drift` is the most that a rebuilt pose differs by, in skeleton units.

    It is None if the specs do not build.
    """

    rig: Path
    motion: Path
    images: list[Path]
    version: str | None
    document: Document
    drift: float | None
    findings: list[Finding]


class _Trial(Struct):
    """A build of the specs: why it failed, or else the `drift` of each animation."""

    faults: list[Finding]
    drift: dict[str | None, float]


def import_export(
    source: Path,
    out: Path,
    atlas: Path | None = None,
    *,
    force: bool = False,
    progress: Progress | None = None,
) -> Imported:
    """Writes rig.json, motion.json and images/ into `out`. `source` is a skeleton file or its folder.

    Specs that do not build are written too, to be corrected, but replace earlier ones only with `force`.
    Raises `Refused`, having written nothing, if the export cannot be posed or a file is in the way.
    """
    skeleton = find_skeleton(source)
    export, meta, name = read_export(skeleton, atlas), read_meta(skeleton), _rig_name(skeleton)
    specs = decompile(export, meta, name, progress)
    original = freeze(export)
    findings = export.source.with_lines([*_remarks(export), *specs.findings])
    with drafted(out, force=force) as stage:
        _write(specs, stage)
        trial = _try(stage, out, original)
        if loose := [each for each, gap in trial.drift.items() if each and gap > _EASING_DRIFT]:
            (stage / MOTION_FILE).write_bytes(encode_spec(stricter_motion(export, meta, name, loose)))
            trial = _try(stage, out, original)
        is_written = force or not trial.faults or not os.path.lexists(out / RIG_FILE)
        findings += _verdict(trial, export, out, is_written=is_written)
        if not is_written:
            raise Refused(*findings)
    images = [out / IMAGES_FOLDER / native(file) for file in specs.images]
    worst = max(trial.drift.values(), default=None)
    return Imported(
        out / RIG_FILE, out / MOTION_FILE, images, export.version, export.sound_document(), worst, findings
    )


def _rig_name(skeleton: Path) -> str:
    """The file's, unless that is the name that every build has."""
    folders = [folder.name for folder in skeleton.resolve().parents if folder.name not in ("", "build")]
    stem = skeleton_stem(skeleton)
    return shown(folders[0] if stem == "skeleton" and folders else stem)


def _remarks(export: Export) -> list[Finding]:
    """What reading found. Nothing in it stops an import, since the export can be posed."""
    return [replace(each, severity="note") if each.severity == "fail" else each for each in export.findings]


def _write(specs: Decompiled, folder: Path) -> None:
    (folder / RIG_FILE).write_bytes(encode_spec(specs.rig))
    (folder / MOTION_FILE).write_bytes(encode_spec(specs.motion))
    for name, data in specs.images.items():
        path = folder / IMAGES_FOLDER / native(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def _try(stage: Path, out: Path, original: Model) -> _Trial:
    """Findings name the specs as they will be in `out`."""
    built = stage / "build"
    try:
        outcome = build(read_specs(stage / RIG_FILE, stage / MOTION_FILE), built)
        if outcome.ok:
            return _Trial([], drift(original, freeze(read_export(built))))
        faults = [finding for finding in outcome.findings if finding.severity == "fail"]
    except Refused as refusal:
        faults = refusal.findings
    finally:
        shutil.rmtree(built, ignore_errors=True)
    here, there = shown(stage), shown(out)
    moved = [
        replace(
            each, file=each.file and each.file.replace(here, there), message=each.message.replace(here, there)
        )
        for each in faults
    ]
    return _Trial(moved, {})


def _verdict(trial: _Trial, export: Export, out: Path, *, is_written: bool) -> list[Finding]:
    if trial.faults:
        kept = "they are written" if is_written else "the earlier ones are kept"
        fix = "correct the specs, then build" if is_written else "import into another folder, or use --force"
        message = f"the imported specs do not build; {kept}"
        return [*trial.faults, IMPORT_DOES_NOT_BUILD.fail(message, Place(shown(out)), fix=fix)]
    return [
        IMPORT_DRIFT.warn(
            ("the setup pose" if name is None else f'animation "{name}"')
            + f" is up to {gap:.3g} units from the export's when it is built again",
            Place(export.source.name) if name is None else export.source.root / "animations" / name,
            found=gap,
            required=f"at most {TOLERANCE}",
            fix="see the other findings for the cause, and compare renders of the two",
        )
        for name, gap in trial.drift.items()
        if gap > TOLERANCE
    ]
