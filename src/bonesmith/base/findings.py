"""The one way that every tool reports a problem."""

from collections.abc import Container, Iterable
from typing import Any, Literal

from msgspec import Struct

Severity = Literal["fail", "warn", "note"]


class Place(Struct, frozen=True):
    """A spot in a file: a JSON Pointer, a line counted from 1, or both.

    `place / "bones" / 3` is the place of that child.
    """

    file: str | None = None
    pointer: str | None = None
    line: int | None = None

    def __truediv__(self, token: str | int) -> "Place":
        return Place(self.file, f"{self.pointer or ''}/{escape(token)}")


def escape(token: str | int) -> str:
    """One step of a JSON Pointer (RFC 6901)."""
    return str(token).replace("~", "~0").replace("/", "~1")


def is_within(pointer: str, ancestor: str) -> bool:
    """Whether a JSON Pointer names `ancestor` or something inside it."""
    return pointer == ancestor or pointer.startswith(ancestor + "/")


def is_within_any(pointer: str, ancestors: Container[str]) -> bool:
    while pointer and pointer not in ancestors:
        pointer = pointer.rpartition("/")[0]
    return pointer in ancestors


class Finding(Struct, frozen=True):
    """One problem: where the author wrote it, what was there, what must be, and what to change."""

    code: str
    severity: Severity
    message: str
    file: str | None = None
    pointer: str | None = None
    line: int | None = None
    found: Any = None
    required: Any = None
    fix: str | None = None


class Code(Struct, frozen=True):
    """A kind of finding, declared once in a `codes` module. The catalogue prints `reason`."""

    name: str
    reason: str

    def finding(
        self,
        severity: Severity,
        message: str,
        at: Place,
        *,
        fix: str,
        found: Any = None,
        required: Any = None,
    ) -> Finding:
        return Finding(self.name, severity, message, at.file, at.pointer, at.line, found, required, fix)

    def fail(self, message: str, at: Place, *, fix: str, found: Any = None, required: Any = None) -> Finding:
        return self.finding("fail", message, at, fix=fix, found=found, required=required)

    def warn(self, message: str, at: Place, *, fix: str, found: Any = None, required: Any = None) -> Finding:
        return self.finding("warn", message, at, fix=fix, found=found, required=required)

    def note(self, message: str, at: Place, *, fix: str, found: Any = None, required: Any = None) -> Finding:
        return self.finding("note", message, at, fix=fix, found=found, required=required)


class Refused(Exception):
    """The input cannot be used; `findings` says why."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(*findings)
        self.findings = list(findings)

    def __str__(self) -> str:
        return "\n".join(map(_spelt, self.findings))


def _spelt(finding: Finding) -> str:
    """For a traceback, which is all that a library's caller may see."""
    line = f":{finding.line}" if finding.line else ""
    at = f"{finding.file or ''}{line} {finding.pointer or ''}".strip()
    details = [f"\n  {label}: {text}" for label, text in (("at", at), ("fix", finding.fix)) if text]
    return f"{finding.code}: {finding.message}{''.join(details)}"


class Misuse(Refused):
    """The call was wrong rather than the input: a missing path, or a name that the rig lacks."""


def failed(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "fail" for finding in findings)
