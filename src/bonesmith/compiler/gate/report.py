"""What a run of the gate found."""

from typing import Literal

from msgspec import Struct

from bonesmith.base.findings import Finding, failed

Status = Literal["PASS", "WARN", "WAIVED", "SKIP", "PROF", "FAIL"]
STATUSES: tuple[Status, ...] = ("PASS", "WARN", "WAIVED", "SKIP", "PROF", "FAIL")


class Verdict(Struct, frozen=True):
    """One rule's outcome. `detail` is why it did not run, or which part of it did not."""

    code: str
    status: Status
    detail: str | None = None


class GateReport(Struct, frozen=True):
    """`findings` point into the export, without lines; a waived one is a note that says why."""

    profile: str
    verdicts: list[Verdict]
    findings: list[Finding]

    @property
    def ok(self) -> bool:
        return not failed(self.findings)

    def counts(self) -> dict[Status, int]:
        return {status: sum(each.status == status for each in self.verdicts) for status in STATUSES}
