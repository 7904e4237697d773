"""Findings, numbers and columns as lines of text."""

from collections import Counter
from collections.abc import Callable, Sequence

from bonesmith.base.findings import Finding

SHOWN_PER_CODE = 10


def finding_lines(findings: Sequence[Finding], label: Callable[[str], str] = str.upper) -> list[str]:
    """`label` writes a severity. A long run of one code is cut, with a count."""
    seen: Counter[str] = Counter()
    lines = []
    for finding in findings:
        seen[finding.code] += 1
        if seen[finding.code] <= SHOWN_PER_CODE:
            lines.append(f"{label(finding.severity)}  {finding.code}: {printable(finding.message)}")
            lines += map(printable, _details(finding))
    cut = {code: count - SHOWN_PER_CODE for code, count in seen.items() if count > SHOWN_PER_CODE}
    return lines + [f"... and {count} more {code} (--json lists them all)" for code, count in cut.items()]


def _details(finding: Finding) -> list[str]:
    lines = []
    if finding.file:
        line = f":{finding.line}" if finding.line else ""
        lines.append(f"      at: {finding.file}{line} {finding.pointer or ''}".rstrip())
    if finding.fix:
        lines.append(f"     fix: {finding.fix}")
    return lines


def printable(text: str) -> str:
    """Text from a file, with control characters spelt out so that it cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def number(value: float | None, decimals: int = 2) -> str:
    """Rounded, with no trailing zeros and no negative zero."""
    return "-" if value is None else f"{round(value, decimals) + 0.0:.12g}"


def aligned(rows: Sequence[Sequence[str]], indent: int = 2) -> list[str]:
    """Rows of equal length as lines, in columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [(" " * indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in rows]
