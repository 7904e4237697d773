"""Many builds at once, each in a process that can fail alone."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct

from bonesmith.base.codes import INTERNAL_ERROR, USAGE, WORKER_DIED
from bonesmith.base.cores import usable_cores
from bonesmith.base.findings import Finding, Misuse, Place, Refused, failed
from bonesmith.base.names import suggest
from bonesmith.compiler.emit import Output, check_output
from bonesmith.compiler.gate.report import GateReport
from bonesmith.compiler.gate.run import profile_named
from bonesmith.formats.cuts import Cut
from bonesmith.formats.spec.read import read_specs
from bonesmith.pipeline.build import build
from bonesmith.pipeline.workers import Died, run_all


class CutOutcome(Struct, frozen=True):
    """As `Outcome`, for one cut."""

    cut: Cut
    findings: list[Finding]
    gate: GateReport | None = None
    files: list[Path] = []

    @property
    def ok(self) -> bool:
        return not failed(self.findings)


def chosen_cuts(cuts: Sequence[Cut], names: Sequence[str]) -> list[Cut]:
    """Those named, or all if none is. Raises `Misuse` for a name that no cut has."""
    known = dict.fromkeys(cut.name for cut in cuts)
    if faults := [
        USAGE.fail(f'there is no cut "{name}"', Place(), found=name, fix=suggest(name, known, "cut"))
        for name in dict.fromkeys(names)
        if name not in known
    ]:
        raise Misuse(*faults)
    return [cut for cut in cuts if not names or cut.name in names]


def build_cuts(cuts: Sequence[Cut], profile: str, output: Output) -> Iterator[CutOutcome]:
    """Yields each outcome as its build ends. Raises `Misuse` for choices that no cut could be built with."""
    check_output(output, profile_named(profile))
    for index, result in run_all(partial(_build_cut, profile, output), cuts, usable_cores()):
        yield _lost(cuts[index], result) if isinstance(result, Died) else result


def _build_cut(profile: str, output: Output, cut: Cut) -> CutOutcome:
    try:
        outcome = build(read_specs(cut.rig, cut.motion, cut.manifest, cut.images), cut.out, profile, output)
    except Refused as refusal:
        return CutOutcome(cut, refusal.findings)
    except Exception as error:
        if os.environ.get("BONESMITH_DEBUG"):
            raise
        fix = "build this cut with BONESMITH_DEBUG=1, and report the traceback with your input"
        return CutOutcome(cut, [INTERNAL_ERROR.fail(f"{type(error).__name__}: {error}", cut.at, fix=fix)])
    return CutOutcome(cut, outcome.findings, outcome.gate, outcome.files)


def _lost(cut: Cut, death: Died) -> CutOutcome:
    code = death.exit_code or 0
    how = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
    message = f'the process that was building cut "{cut.name}" {how}'
    fix = "it may have run out of memory: build it alone, with --cut"
    return CutOutcome(cut, [WORKER_DIED.fail(message, cut.at, found=code, fix=fix)])
