"""The sprite verbs, as one tool that takes a command line."""

import io
import json
import runpy
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from bonesmith.base.findings import Finding
from bonesmith.base.progress import Progress
from bonesmith.base.usage import misuse
from bonesmith.jobs.report import Report
from bonesmith.mcp.tools.tool import Tool, about

Verb = Literal[
    "init", "ask", "check", "status", "list", "show", "compare", "critique", "sheet", "mats",
    "shade", "reshade", "variant", "import", "brief", "rig", "anim", "verify", "export",
]  # fmt: skip


class _Printed(msgspec.Struct):
    findings: list[Finding]
    result: Any


class Sprite(Tool, kw_only=True):
    """Make pixel sprites, which are stored as text: runs `bonesmith sprite VERB ARGUMENTS`. From a
    sentence: init, ask, `write` the drawing and rig, then check; status says what is next. Look: list,
    show, compare, critique, sheet. Make: mats, shade, reshade, variant, import. Move: brief, rig, anim,
    verify, export (to Spine). Pictures that it writes are shown, so add --sheet FILE.png to look.
    """

    verb: Annotated[Verb, about("What to do.")]
    arguments: Annotated[
        list[str] | None,
        about('One word each: ["ranger", "--kind", "walk", "--sheet", "walk.png"]. ["--help"] lists them.'),
    ] = None

    def run(self, progress: Progress) -> Report:
        words = self.arguments or []
        if any("\0" in word for word in words):
            raise misuse("an argument holds a NUL character", "take it out")
        named = [Path(word.partition("=")[2] if word.startswith("--") else word) for word in words]
        before = {path: _stamp(path) for path in named if path.suffix.lower() in (".png", ".gif")}
        text = _command_line(["sprite", self.verb, "--json", *words])
        if text.startswith("Usage:"):
            return Report([], None, text.splitlines())
        printed = msgspec.json.decode(text, type=_Printed)
        written = [path for path, stamp in before.items() if _stamp(path) != stamp]
        return Report(printed.findings, printed.result, _lines(printed.result or {}), written)


def _command_line(words: list[str]) -> str:
    """What the command prints. It runs in this process, so the fence holds it."""
    sys.argv = ["bonesmith", *words]
    with redirect_stdout(io.StringIO()) as printed, suppress(SystemExit):
        runpy.run_module("bonesmith", run_name="__main__")
    return printed.getvalue()


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_mtime_ns


def _lines(result: dict[str, Any]) -> Iterator[str]:
    """Briefs and rows of pixels keep their lines, as a model must count their columns."""
    for key, value in result.items():
        if isinstance(value, str) and "\n" in value:
            yield from (f"{key}:", *value.splitlines())
        elif key in ("rows", "tone") and isinstance(value, list):
            yield from (f"{key}:", *map(str, value))
        elif value is not None:
            yield f"{key}: {json.dumps(value, ensure_ascii=False)}"
