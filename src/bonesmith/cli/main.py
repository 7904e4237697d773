"""The `bonesmith` command: finds the subcommand, and turns every failure into findings."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

import click

from bonesmith import __version__
from bonesmith.base.codes import (
    FILE_UNREADABLE,
    INTERNAL_ERROR,
    INTERRUPTED,
    OUT_OF_MEMORY,
    OUTPUT_UNWRITABLE,
    USAGE,
)
from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Misuse, Place, Refused
from bonesmith.base.signals import on_stop
from bonesmith.cli.groups import LazyGroup
from bonesmith.cli.shell import EXIT_FAILED, EXIT_MISUSE, finding_lines, report

SECTIONS = {
    "Learn": {
        "demo": "Write, build and render an example character.",
        "guide": "Print the authoring guide, or say what a finding's code means.",
        "skills": "Teach an agent tool when and how to use bonesmith.",
        "schema": "Print the JSON Schema of a spec, for editors.",
        "exam": "Sit five graded tasks, from rigging a figure to making it dance.",
        "mcp": "Serve these tools to an AI agent, confined to one folder.",
    },
    "Make a rig": {
        "build": "Compile a rig and a motion spec to Spine, if the gate is green.",
        "parts": "Turn layered art into a rigged, moving character.",
        "import": "Turn a Spine export into specs and loose images.",
    },
    "Make it move": {
        "animate": "Write a walk, run, jump, wave, dance, hit or idle for a figure.",
        "pose": "Put a real person's motion on a rig, from detected joints or BVH.",
        "fit": "Recover an animation, and even the rig, from pictures.",
    },
    "Look": {
        "render": "Draw animations as frames, an animated file or a sprite sheet.",
        "inspect": "Draw a labelled picture of bones, weights, constraints or motion.",
        "explain": "Print a rig's bones, slots and keys as tables.",
        "measure": "Print positions, distances and travel, and what a rig holds.",
        "sample": "Print posed bones and vertices, frame by frame, as JSON.",
    },
    "Check": {
        "validate": "Run the gate on a Spine 4.3 export.",
        "lint": "Play every animation and warn of what looks wrong.",
        "check": "Compare a build with reference frames, and say what to change.",
        "diff": "Compare two rigs: structure, values and curves, and posed bones.",
        "review": "Let a person comment on a build and approve it, on a local page.",
        "bench": "Grade a build against a rung, or make a rung from an export.",
    },
    "Pixel sprites": {
        "sprite": "Forge, import, rig and animate pixel sprites.",
        "evolve": "Search for a sprite's walk, or fit a person's taste in walks.",
        "taste": "Ask a person which of two motions is better.",
    },
    "Play": {
        "web": "Write a page that plays a rig, or a folder to put on a site.",
        "stage": "Try characters in a deterministic game that records and replays.",
    },
}
COMMANDS = [name for section in SECTIONS.values() for name in section]
_EXIT_SIGNALLED = 128
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class _Stopped(SystemExit):
    """Unwinds the command, so that it removes its temporary files. A forked worker just exits."""

    def __init__(self, cause: signal.Signals) -> None:
        self.cause = cause
        self.status = _EXIT_SIGNALLED + cause
        super().__init__(self.status)


@click.group(
    cls=LazyGroup,
    package="bonesmith.cli",
    sections=SECTIONS,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Example: bonesmith demo",
)
@click.version_option(__version__, message="bonesmith %(version)s")
@click.pass_context
def bonesmith(context: click.Context) -> None:
    """Make, check and play 2D character rigs without an editor."""
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def run(arguments: Sequence[str]) -> int:
    """Runs one command line and returns its exit code."""
    try:
        with on_stop(_stop):
            return bonesmith.main(list(arguments), "bonesmith", standalone_mode=False) or 0
    except _Stopped as stop:
        message = f"the command was stopped by {stop.cause.name}"
        findings, code = [INTERRUPTED.fail(message, Place(), fix="run it again")], stop.status
    except Exception as error:
        findings, code = _explained(error)
    try:
        report(findings, None, "", as_json="--json" in arguments)
    except OSError as error:
        _abandon_stdout(error)
    return code


def _stop(cause: signal.Signals) -> NoReturn:
    raise _Stopped(cause)


def _explained(error: Exception) -> tuple[list[Finding], int]:
    if isinstance(error, Refused):
        return error.findings, EXIT_MISUSE if isinstance(error, Misuse) else EXIT_FAILED
    if isinstance(error, click.UsageError):
        return [_usage(error)], EXIT_MISUSE
    if os.environ.get("BONESMITH_DEBUG"):
        raise error
    return [_unexpected(error)], EXIT_FAILED


def _usage(error: click.UsageError) -> Finding:
    if isinstance(error, click.NoSuchOption) and error.option_name == "--json":
        return USAGE.fail("--json belongs to a command", Place(), fix="put it after the command's name")
    fix = f"see `{error.ctx.command_path if error.ctx else 'bonesmith'} --help`"
    return USAGE.fail(_as_text(error.format_message()), Place(), fix=fix)


def _unexpected(error: Exception) -> Finding:
    """The system's refusals can come from anywhere. Anything else is our bug."""
    if isinstance(error, MemoryError):
        fix = "free some memory, or use smaller images; for `render`, lower --size or --threads"
        return OUT_OF_MEMORY.fail("the system has no more memory to give", Place(), fix=fix)
    if isinstance(error, OSError) and error.strerror:
        path = shown(error.filename) if isinstance(error.filename, str | os.PathLike) else None
        fix = "check the path and its permissions, and that the working folder still exists"
        return FILE_UNREADABLE.fail(f"the system refused: {error.strerror}", Place(path), fix=fix)
    fix = "run again with BONESMITH_DEBUG=1, and report the traceback with your input"
    return INTERNAL_ERROR.fail(_as_text(f"{type(error).__name__}: {error}"), Place(), fix=fix)


def _as_text(message: str) -> str:
    """A message that may quote an argument which the locale could not decode."""
    with suppress(UnicodeEncodeError):
        return message.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    return message.encode("utf-8", "replace").decode()


def _abandon_stdout(error: OSError) -> None:
    """Says on stderr why nothing can be printed, unless the reader has only stopped listening."""
    # Python flushes once more as it exits, and would complain.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if not isinstance(error, BrokenPipeError):
        message = f"standard output cannot be written: {error.strerror}"
        finding = OUTPUT_UNWRITABLE.fail(message, Place(), fix="free some space, or send it elsewhere")
        with suppress(OSError):
            click.echo("\n".join(finding_lines([finding])), err=True)


def main() -> None:
    # Specs and skeletons are large trees with no cycles, which the default would scan again and again.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # The caller closed it.
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", encoding="utf-8"))
        elif isinstance(stream, io.TextIOWrapper):
            # Names are Unicode, and an agent's pipe often has no locale.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))
