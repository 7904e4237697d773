"""What a call gives back, cut to fit a model's context. Whatever is cut is named."""

from collections import Counter
from typing import Any

import msgspec
from msgspec import Struct

from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Refused, failed
from bonesmith.base.text import SHOWN_PER_CODE, finding_lines
from bonesmith.jobs.report import Report

MOST_PICTURES = 4
MOST_FINDINGS = 50
RESULT_BYTES = 12_000
SUMMARY_CHARACTERS = 40_000
_GRAVITY = {"fail": 0, "warn": 1, "note": 2}


class Picture(Struct):
    path: str
    media_type: str
    data: bytes


class Outcome(Struct):
    """The structured content: `--json`'s three keys, then the text, as a client may show only this."""

    ok: bool
    findings: list[Finding]
    result: Any
    summary: str
    pictures: list[str]
    omitted: list[str]

    def text(self) -> str:
        omitted = [f"Left out: {each}" for each in self.omitted]
        return "\n".join(filter(None, [*finding_lines(self.findings), self.summary, *omitted]))


class Answer(Struct, tag=True):
    outcome: Outcome
    pictures: list[Picture]


class Advance(Struct, tag=True):
    """The share of the work that is done, from 0 to 1."""

    share: float


def answer_of(report: Report) -> Answer:
    omitted: list[str] = []
    pictures, unreadable = _pictures(report, omitted)
    findings = _gravest(report.findings + unreadable, omitted)
    summary = report.text[:SUMMARY_CHARACTERS]
    if len(summary) < len(report.text):
        omitted.append(f"the last {len(report.text) - len(summary)} characters of the text; ask for less")
    result = _smallest(report.result, omitted)
    paths = [picture.path for picture in pictures]
    return Answer(Outcome(not failed(findings), findings, result, summary, paths, omitted), pictures)


def _pictures(report: Report, omitted: list[str]) -> tuple[list[Picture], list[Finding]]:
    paths = [path for path in report.pictures if path.suffix.lower() != ".mp4"]
    pictures, findings = [], []
    for path in paths[:MOST_PICTURES]:
        from bonesmith.mcp.pictures import still

        try:
            pictures.append(Picture(shown(path), *still(path)))
        except Refused as refusal:
            # A job that did its work has not failed because its picture is too large to show.
            severity = "warn" if report.text else "fail"
            findings += [msgspec.structs.replace(each, severity=severity) for each in refusal.findings]
    if rest := paths[MOST_PICTURES:]:
        names = ", ".join(map(shown, rest[:20])) + ", ..." * (len(rest) > 20)
        omitted.append(f"{len(rest)} of the pictures, which `read` shows: {names}")
    return pictures, findings


def _gravest(findings: list[Finding], omitted: list[str]) -> list[Finding]:
    kept: list[Finding] = []
    seen: Counter[str] = Counter()
    for finding in sorted(findings, key=lambda each: _GRAVITY[each.severity]):
        seen[finding.code] += 1
        if seen[finding.code] <= SHOWN_PER_CODE and len(kept) < MOST_FINDINGS:
            kept.append(finding)
    cut = seen - Counter(each.code for each in kept)
    omitted += [f"{count} more {code}" for code, count in cut.items()]
    return kept


def _smallest(result: Any, omitted: list[str]) -> Any:
    """Without its largest members, until it fits."""
    if not isinstance(result, dict):
        return result
    sizes = {key: len(msgspec.json.encode(value)) for key, value in result.items()}
    while sum(sizes.values()) > RESULT_BYTES:
        largest = max(sizes, key=sizes.__getitem__)
        omitted.append(f"result.{largest}, which is {sizes.pop(largest)} bytes of JSON")
    return {key: result[key] for key in sizes}
