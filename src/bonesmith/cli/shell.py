"""What every command shares: common options, printing findings, and the exit code."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import msgspec

from bonesmith.base import text as plain
from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, failed
from bonesmith.jobs.report import Report

EXIT_FAILED = 1
EXIT_MISUSE = 2
EXIT_CHECK_FAILED = 90  # A sound sprite or recording that did not pass.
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


def show(done: Report, *, as_json: bool) -> int:
    """Prints a job's report and returns its exit code."""
    return report(done.findings, done._result, "" if as_json else done.text, as_json=as_json)


def finding_lines(findings: Sequence[Finding]) -> list[str]:
    return plain.finding_lines(findings, _coloured if sys.stdout.isatty() else str.upper)


def _coloured(severity: str) -> str:
    return click.style(severity.upper(), fg=_COLOURS[severity], bold=True)
