"""`bonesmith build --cuts`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bonesmith.base.files import shown
from bonesmith.base.text import printable
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import EXIT_FAILED, finding_lines, report
from bonesmith.compiler.emit import Output
from bonesmith.formats.cuts import read_cuts
from bonesmith.jobs.gate_report import gate_lines, gate_result
from bonesmith.pipeline.build_cuts import CutOutcome, build_cuts, chosen_cuts


def run_cuts(
    file: Path, names: Sequence[str], profile: str, output: Output, *, verbose: bool, as_json: bool
) -> int:
    """Reports in the file's order, whichever build ends first."""
    cuts = chosen_cuts(read_cuts(file), names)
    ended: dict[str, CutOutcome] = {}
    with progress("building") as advance:
        for outcome in build_cuts(cuts, profile, output):
            ended[outcome.cut.name] = outcome
            advance(len(ended), len(cuts))
    outcomes = [ended[cut.name] for cut in cuts]
    if as_json:
        findings = [finding for outcome in outcomes for finding in outcome.findings]
        return report(findings, {"cuts": list(map(_result, outcomes))}, "", as_json=True)
    lines = [line for outcome in outcomes for line in _lines(outcome, verbose=verbose)]
    built = sum(outcome.ok for outcome in outcomes)
    report([], None, "\n".join([*lines, f"built {built} of {len(cuts)}"]), as_json=False)
    return 0 if built == len(cuts) else EXIT_FAILED


def _result(outcome: CutOutcome) -> dict[str, Any]:
    cut, gate = outcome.cut, gate_result(outcome.gate) if outcome.gate else {}
    found = {"ok": outcome.ok, "findings": outcome.findings, "files": outcome.files}
    return {"name": cut.name, "out": cut.out} | found | gate


def _lines(outcome: CutOutcome, *, verbose: bool) -> list[str]:
    said = f"wrote {shown(outcome.cut.out)}" if outcome.ok else "nothing was written"
    details = finding_lines(outcome.findings)
    if verbose and outcome.gate:
        details += map(printable, gate_lines(outcome.gate, verbose=True))
    head = f"{'built ' if outcome.ok else 'failed'}  {outcome.cut.name}: {said}"
    return [printable(head), *(f"  {line}" for line in details)]
