"""The gate's report as `build` and `validate` print it."""

from typing import Any

import click

from bonesmith.cli.shell import printable
from bonesmith.compiler.gate.profiles import DEFAULT_PROFILE, PROFILES
from bonesmith.compiler.gate.report import GateReport, Verdict

profile_option = click.option(
    "--profile",
    type=click.Choice(list(PROFILES)),
    default=DEFAULT_PROFILE,
    show_default=True,
    help="The rules to hold it to. "
    + " ".join(f"{each.name}: {each.purpose}." for each in PROFILES.values()),
)
verbose_option = click.option("-v", "--verbose", is_flag=True, help="List every rule with its status.")


def gate_text(gate: GateReport, *, verbose: bool) -> str:
    """What follows the findings: with `verbose` a line for each rule, then the count of each status."""
    lines = [_verdict_line(verdict) for verdict in gate.verdicts] if verbose else []
    counts = ", ".join(
        f"{count} {status}" for status, count in gate.counts().items() if count or status == "FAIL"
    )
    hint = "" if verbose else " (-v lists each rule)"
    lines.append(f'gate {"green" if gate.ok else "red"} under profile "{gate.profile}": {counts}{hint}')
    return "\n".join(lines)


def _verdict_line(verdict: Verdict) -> str:
    detail = f": {printable(verdict.detail)}" if verdict.detail else ""
    return f"  {verdict.status}  {verdict.code}{detail}"


def gate_result(gate: GateReport) -> dict[str, Any]:
    """The gate's keys of a `--json` result: `profile`, `counts` and `rules` (code, status, detail)."""
    return {"profile": gate.profile, "counts": gate.counts(), "rules": gate.verdicts}
