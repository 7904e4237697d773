"""Running the rules of a profile over an export."""

from collections import defaultdict
from functools import partial

from msgspec.structs import replace

from bonesmith.base.findings import Finding, Refused, failed
from bonesmith.base.names import suggest
from bonesmith.base.progress import Progress
from bonesmith.base.usage import misuse
from bonesmith.compiler.gate.profiles import DEFAULT_PROFILE, PROFILES, Profile, short_code
from bonesmith.compiler.gate.report import GateReport, Verdict
from bonesmith.compiler.gate.rulebook import RULES, Rule
from bonesmith.compiler.gate.subject import Emits, Remark, Skip, Subject, Waivable
from bonesmith.formats.meta import Meta
from bonesmith.formats.spine.export import Export


def run_gate(
    export: Export,
    meta: Meta | None,
    profile: str = DEFAULT_PROFILE,
    *,
    emits: Emits | None = None,
    progress: Progress | None = None,
) -> GateReport:
    """Holds an export to every rule of a profile that can run on it. Writes nothing.

    `export.folder` need not exist yet. `meta` is None for a bare export. `emits` holds the files of
    this compile and of a second one, for A18. `progress` is called with the work done and the total.
    Raises `Misuse` for an unknown profile.
    """
    return gate_subject(Subject(export, meta, profile_named(profile), emits), progress)


def gate_subject(subject: Subject, progress: Progress | None = None) -> GateReport:
    """`run_gate`, for a caller that goes on to use what the subject has worked out, such as its model."""
    from_reading: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in subject.export.findings:
        from_reading[finding.code].append(finding)
    verdicts, findings = [], []
    for index, rule in enumerate(RULES):
        if progress:
            subject.progress = partial(_advance, progress, index)
            subject.progress(0, 1)
        verdict, found = _judge(rule, subject, from_reading.pop(rule.code.name, []))
        verdicts.append(verdict)
        findings += found
    # What is left belongs to no rule, such as a limit that was exceeded.
    unclaimed = [each for rest in from_reading.values() for each in rest]
    return GateReport(subject.profile.name, verdicts, unclaimed + findings)


def _advance(progress: Progress, rule: int, done: int, total: int) -> None:
    """Each rule is a hundred steps of the whole."""
    progress(100 * rule + 100 * done // total, 100 * len(RULES))


def profile_named(name: str) -> Profile:
    if name not in PROFILES:
        fix = suggest(name, PROFILES, "profile")
        raise misuse(f'there is no profile "{name}"', fix, found=name)
    return PROFILES[name]


def _judge(rule: Rule, subject: Subject, findings: list[Finding]) -> tuple[Verdict, list[Finding]]:
    """`findings` are those that reading the export has already raised under the rule's code."""
    name, profile = rule.code.name, subject.profile
    if not rule.is_in(profile):
        return Verdict(name, "PROF", f'{rule.kind} rule, not in profile "{profile.name}"'), findings
    detail, skipped = None, False
    try:
        for outcome in rule.check(subject):
            if isinstance(outcome, Remark):
                detail = outcome.text
                continue
            finding = _weighed(outcome, subject) if isinstance(outcome, Waivable) else outcome
            if subject.export.is_echo(finding):
                detail, skipped = "a field that it reads has the wrong type", True
            else:
                findings.append(finding)
    except Skip as skip:
        detail, skipped = str(skip), True
    except Refused as refusal:
        findings += refusal.findings
    if not findings:
        return Verdict(name, "SKIP" if skipped else "PASS", detail), findings
    detail = None if skipped else detail
    if failed(findings):
        return Verdict(name, "FAIL", detail), findings
    warned = any(finding.severity == "warn" for finding in findings)
    return Verdict(name, "WARN" if warned else "WAIVED", detail), findings


def _weighed(waivable: Waivable, subject: Subject) -> Finding:
    """Editors ship harmless faults, so one fails only in a spec that has not waived it."""
    finding, target = waivable.finding, waivable.target
    if subject.meta is None:
        return replace(finding, severity="warn") if waivable.is_harmless else finding
    if waiver := subject.waiver(finding.code, target):
        # The reason that `import` writes ends with the message itself.
        message = f"{finding.message}; waived: {waiver.why.removesuffix(f': {finding.message}')}"
        return replace(finding, severity="note", message=message, fix="nothing, while that reason holds")
    entry = f'{{"code": "{short_code(finding.code)}", "target": "{target}", "why": "..."}}'
    return replace(finding, fix=f"{finding.fix}; if it is meant, add {entry} to the rig's invariants.waive")
