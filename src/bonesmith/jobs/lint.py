"""Judging motion with no reference."""

from collections import Counter
from pathlib import Path

from bonesmith.base.files import shown
from bonesmith.base.progress import Progress
from bonesmith.base.text import counted
from bonesmith.jobs.arguments import FilePath, optional_path
from bonesmith.jobs.report import Report, job
from bonesmith.pipeline import lint as pipeline
from bonesmith.pipeline.lint import Linted


@job
def lint(
    build: FilePath,
    *,
    animation: str | None = None,
    skin: str | None = None,
    loop: bool | None = None,
    out: FilePath | None = None,
    atlas: FilePath | None = None,
    verbose: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Plays one animation, or all, and warns of what looks wrong. Only a broken expectation fails.

    The folder `out` gets a marked picture of each finding's worst frame.
    """
    linted, findings = pipeline.lint(
        Path(build),
        animation=animation,
        skin=skin,
        loop=loop,
        out=optional_path(out),
        atlas=optional_path(atlas),
        progress=progress,
    )
    return Report(
        findings, linted, _summary(linted, verbose), (optional_path(each.picture) for each in linted.seen)
    )


def _summary(linted: Linted, verbose: bool) -> list[str]:
    lines = _every_verdict(linted) if verbose else _never_run(linted)
    lines += dict.fromkeys(f"Open: {shown(each.picture)}" for each in linted.seen if each.picture)
    animations = [each for each in linted.animations if each.animation is not None]
    statuses = Counter(verdict.status for each in linted.animations for verdict in each.rules)
    cycles = sum(each.loop for each in animations)
    lines.append(
        f"Linted {counted(len(animations), 'animation')} ({counted(cycles, 'cycle')}): "
        f"{counted(len(linted.seen), 'finding')}; "
        f"{statuses['PASS']} checks passed, {statuses['SKIP']} skipped"
        + (" (-v says why)." if statuses["SKIP"] and not verbose else ".")
    )
    return lines


def _every_verdict(linted: Linted) -> list[str]:
    lines = []
    for each in linted.animations:
        manner = "a cycle" if each.loop else "plays once"
        lines.append(
            "setup pose" if each.animation is None else f"{each.animation}: {each.duration:.4g} s, {manner}"
        )
        for verdict in each.rules:
            lines.append(
                f"  {verdict.status}  {verdict.code}" + (f": {verdict.detail}" if verdict.detail else "")
            )
    return lines


def _never_run(linted: Linted) -> list[str]:
    """The rules that were skipped on every animation, each with its commonest reason."""
    reasons: dict[str, Counter[str | None]] = {}
    for each in linted.animations:
        for verdict in each.rules:
            reasons.setdefault(verdict.code, Counter())[verdict.detail] += 1
    return [f"SKIP  {code}: {why.most_common(1)[0][0]}" for code, why in reasons.items() if None not in why]
