"""`bonesmith lint`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bonesmith.base.files import shown
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import NAME, PATH, atlas_option, json_option, printable, report, skin_option

if TYPE_CHECKING:
    from bonesmith.pipeline.lint import Linted


@click.command("lint", epilog="Example: bonesmith lint build --animation walk --out marked")
@click.argument("build", type=PATH)
@click.option("--animation", type=NAME, help="One animation.  [default: all]")
@skin_option
@click.option(
    "--loop/--no-loop",
    default=None,
    help="Whether it is a cycle.  [default: as the build says, else worked out]",
)
@click.option("--out", type=PATH, metavar="DIR", help="Write a marked picture of each finding's worst frame.")
@click.option("-v", "--verbose", is_flag=True, help="List every rule's outcome on every animation.")
@atlas_option
@json_option
def command(build: Path, verbose: bool, as_json: bool, **flags: Any) -> int:
    """Play every animation and warn of what looks wrong, with no reference.

    It sees detached parts, open seams, folded meshes, loops that pop, feet that slide or walk
    backward, stretched art, joints that snap, and physics that never settles.
    """
    from bonesmith.pipeline.lint import lint

    with progress("linting") as advance:
        linted, findings = lint(build, progress=advance, **flags)
    return report(findings, linted, summary(linted, verbose), as_json=as_json)


def summary(linted: "Linted", verbose: bool) -> str:
    lines = _every_verdict(linted) if verbose else _never_run(linted)
    lines += dict.fromkeys(f"Open: {shown(each.picture)}" for each in linted.seen if each.picture)
    animations = [each for each in linted.animations if each.animation is not None]
    statuses = Counter(verdict.status for each in linted.animations for verdict in each.rules)
    cycles = sum(each.loop for each in animations)
    lines.append(
        f"Linted {_counted(len(animations), 'animation')} ({_counted(cycles, 'cycle')}): "
        f"{_counted(len(linted.seen), 'finding')}; "
        f"{statuses['PASS']} checks passed, {statuses['SKIP']} skipped"
        + (" (-v says why)." if statuses["SKIP"] and not verbose else ".")
    )
    return "\n".join(map(printable, lines))


def _every_verdict(linted: "Linted") -> list[str]:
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


def _never_run(linted: "Linted") -> list[str]:
    """The rules that were skipped on every animation, each with its commonest reason."""
    reasons: dict[str, Counter[str | None]] = {}
    for each in linted.animations:
        for verdict in each.rules:
            reasons.setdefault(verdict.code, Counter())[verdict.detail] += 1
    return [f"SKIP  {code}: {why.most_common(1)[0][0]}" for code, why in reasons.items() if None not in why]


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
