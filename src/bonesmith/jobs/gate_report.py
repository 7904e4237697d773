"""The gate's report as `build` and `validate` give it."""

from typing import Any

from bonesmith.compiler.gate.report import GateReport, Verdict


def gate_lines(gate: GateReport, *, verbose: bool) -> list[str]:
    """What follows the findings: with `verbose` a line for each rule, then the count of each status."""
    lines = [_verdict_line(verdict) for verdict in gate.verdicts] if verbose else []
    counts = ", ".join(
        f"{count} {status}" for status, count in gate.counts().items() if count or status == "FAIL"
    )
    hint = "" if verbose else " (-v lists each rule)"
    lines.append(f'gate {"green" if gate.ok else "red"} under profile "{gate.profile}": {counts}{hint}')
    return lines


def _verdict_line(verdict: Verdict) -> str:
    detail = f": {verdict.detail}" if verdict.detail else ""
    return f"  {verdict.status}  {verdict.code}{detail}"


def gate_result(gate: GateReport) -> dict[str, Any]:
    """The gate's keys of a `--json` result: `profile`, `counts` and `rules` (code, status, detail)."""
    return {"profile": gate.profile, "counts": gate.counts(), "rules": gate.verdicts}
