"""From layered art to a rigged, moving character."""

from collections import Counter
from pathlib import Path
from typing import Any

import msgspec

from bonesmith.author.parts import run
from bonesmith.author.parts.run import Assembled, Checked, Proposed, Wishes
from bonesmith.base.files import shown
from bonesmith.base.progress import Progress
from bonesmith.formats.roles import Facing
from bonesmith.jobs.arguments import FilePath, optional_path, typed, within
from bonesmith.jobs.hints import next_command
from bonesmith.jobs.report import Report, job

LISTED_LAYERS = 6


@job
def build_parts(
    source: FilePath,
    out: FilePath,
    *,
    painting: FilePath | None = None,
    head: FilePath | None = None,
    keypoints: FilePath | None = None,
    scale: float | None = None,
    triangles: int | None = None,
    facing: Facing | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Rigs a figure in the folder `out`, gives it an idle, builds it and draws it.

    `source` is a PSD, See-through's output, a folder of PNGs, or one flat picture with `keypoints`.
    `scale` is units in a source pixel, and `triangles` the most in all meshes together.
    """
    wishes = typed(Wishes, keypoints=keypoints, scale=scale, triangles=triangles, facing=facing, force=force)
    within("scale", scale, 0.01, 8)
    within("triangles", triangles, 0, 100_000)
    out = Path(out)
    assembled, proposed, findings = run.build_parts(
        Path(source), out, optional_path(painting), optional_path(head), wishes
    )
    if progress:
        progress(2, 3)
    checked, more = run.check_parts(out)
    lines = [*_assembled(assembled, out), *_proposed(proposed), *_checked(checked, out)]
    return Report(
        findings + more, _merged(assembled, proposed, checked), lines, checked.pictures if checked else ()
    )


@job
def check_parts(folder: FilePath) -> Report:
    """Builds a `build_parts` folder's specs as they stand, holds them to the bars and to lint, and draws."""
    checked, findings = run.check_parts(Path(folder))
    return Report(
        findings, _merged(checked), _checked(checked, Path(folder)), checked.pictures if checked else ()
    )


@job
def assemble(source: Path, out: Path, painting: Path | None, head: Path | None, force: bool) -> Report:
    assembled, findings = run.assemble_into(source, out, painting, head, force=force)
    return Report(findings, assembled, _assembled(assembled, out))


@job
def propose(folder: Path, **wishes: Any) -> Report:
    proposed, findings = run.propose(folder, Wishes(**wishes))
    return Report(findings, proposed, _proposed(proposed))


def _merged(*stages: object) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for stage in filter(None, stages):
        fields |= msgspec.to_builtins(stage, enc_hook=shown)
    return fields


def _assembled(assembled: Assembled, out: Path) -> list[str]:
    counts = Counter(each.fate for each in assembled.layers)
    lines = [
        f"Layers: {counts['used']} used, {counts['merged']} merged, {counts['dropped']} dropped, making "
        f"{len(assembled.parts)} parts; they differ from the source by {assembled.recomposite:g} of 255. "
        f"All are in {shown(out / 'layers/layers.json')}."
    ]
    reasons: dict[str | None, list[str]] = {}
    for each in assembled.layers:
        if each.fate == "dropped":
            reasons.setdefault(each.why, []).append(each.layer.rpartition("/")[2])
    for why, names in list(reasons.items())[:LISTED_LAYERS]:
        more = f" and {len(names) - 3} more" * (len(names) > 3)
        lines.append(f"  dropped, as {why}: {', '.join(names[:3])}{more}")
    return lines


def _proposed(proposed: Proposed) -> list[str]:
    slack = ", ".join(f"{name} {each:g}" for name, each in proposed.slack.items())
    reach = f" Units of slack in the legs: {slack}." if slack else ""
    return [
        f"Figure: faces {proposed.facing}, {len(proposed.joints)} joints, "
        f"{len(proposed.repairs)} repairs.{reach}"
    ]


def _checked(checked: Checked | None, out: Path) -> list[str]:
    if checked is None:
        return []
    counts = Counter(each.status for each in checked.bars)
    has_feet = any(each.name == "FEET_STAY_LEVEL" and each.status != "SKIP" for each in checked.bars)
    preset = "walk" if has_feet else "dance"
    return [
        f"Built {shown(out / 'build')}: {checked.bones} bones, {checked.triangles} "
        f"triangles, {checked.springs} springs. "
        f"Bars: {counts['PASS']} passed, {counts['FAIL']} failed, {counts['SKIP']} skipped.",
        *(f"  SKIP  {each.name}: {each.detail}" for each in checked.bars if each.status == "SKIP"),
        *(f"Open: {shown(each)}" for each in checked.pictures),
        next_command("animate", preset, "--rig", out / "rig.json", "--out", out / "motion.json"),
    ]
