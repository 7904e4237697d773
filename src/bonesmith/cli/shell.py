"""What every command shares: common options, printing findings, and the exit code."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import msgspec

from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, failed

EXIT_FAILED = 1
EXIT_MISUSE = 2
EXIT_CHECK_FAILED = 90  # A sound sprite or recording that did not pass.
SHOWN_PER_CODE = 10
_COLOURS = {"fail": "red", "warn": "yellow", "note": "cyan"}


class _Text(click.ParamType[str]):
    """An argument that names something inside a file, read as UTF-8 whatever the locale."""

    name = "name"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return shown(value)


NAME = _Text()
PATH = click.Path(path_type=Path, readable=False)

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object: ok, findings, result."
)
atlas_option = click.option("--atlas", type=PATH, help="The atlas, if it is not the one beside the skeleton.")
force_option = click.option("--force", is_flag=True, help="Replace files that have been edited.")
skin_option = click.option("--skin", type=NAME, help="The skin to wear over the default one.")


def report(
    findings: Sequence[Finding], result: Any, text: str, *, as_json: bool, failure: int = EXIT_FAILED
) -> int:
    """Prints a command's outcome and returns its exit code, 0 or `failure`. `text` follows the findings."""
    ok = not failed(findings)
    if as_json:
        outcome = {"ok": ok, "findings": findings, "result": result}
        click.echo(msgspec.json.encode(outcome, enc_hook=shown).decode())
    elif lines := "\n".join([*finding_lines(findings), *([text] if text else [])]):
        click.echo(lines)
    return 0 if ok else failure


def finding_lines(findings: Sequence[Finding]) -> list[str]:
    """Findings as text. A long run of one code is cut, with a count."""
    seen: Counter[str] = Counter()
    lines = []
    for finding in findings:
        seen[finding.code] += 1
        if seen[finding.code] <= SHOWN_PER_CODE:
            lines += _described(finding)
    cut = {code: count - SHOWN_PER_CODE for code, count in seen.items() if count > SHOWN_PER_CODE}
    return lines + [f"... and {count} more {code} (--json lists them all)" for code, count in cut.items()]


def _described(finding: Finding) -> list[str]:
    label = finding.severity.upper()
    if sys.stdout.isatty():
        label = click.style(label, fg=_COLOURS[finding.severity], bold=True)
    lines = [f"{label}  {finding.code}: {printable(finding.message)}"]
    if finding.file:
        line = f":{finding.line}" if finding.line else ""
        lines.append(printable(f"      at: {finding.file}{line} {finding.pointer or ''}".rstrip()))
    if finding.fix:
        lines.append(printable(f"     fix: {finding.fix}"))
    return lines


def printable(text: str) -> str:
    """Text from a file, with control characters spelt out so that it cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
