"""The `bonesmith` command: finds the subcommand, and turns every failure into findings."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from bonesmith import __version__
from bonesmith.base.codes import INTERNAL_ERROR, USAGE
from bonesmith.base.findings import Finding, Misuse, Place, Refused
from bonesmith.base.names import suggest
from bonesmith.cli.shell import EXIT_FAILED, EXIT_MISUSE, report

# Each is the `command` of the module with its name. The summary is here so that `--help` imports none.
COMMANDS = {
    "demo": "Write, build and render an example character.",
    "build": "Compile a rig and a motion spec to Spine 4.3, if the gate is green.",
    "validate": "Run the gate on a Spine 4.3 export.",
    "explain": "Print a rig's bones, slots and keys as tables.",
    "sample": "Print posed bones and vertices, frame by frame, as JSON.",
    "render": "Draw animations as frames, an animated file or a sprite sheet.",
    "import": "Turn a Spine export into specs and loose images.",
    "schema": "Print the JSON Schema of a spec, for editors.",
    "guide": "Say what a finding's code means.",
}
EXIT_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            message = f'there is no command "{cmd_name}"'
            raise Misuse(
                USAGE.fail(message, Place(), found=cmd_name, fix=suggest(cmd_name, COMMANDS, "command"))
            )
        command: click.Command = import_module(f"bonesmith.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(
    cls=LazyGroup,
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
        return bonesmith.main(list(arguments), "bonesmith", standalone_mode=False) or 0
    except click.Abort:
        return EXIT_INTERRUPTED
    except Exception as error:
        findings, code = _explained(error)
        report(findings, None, "", as_json="--json" in arguments)
        return code


def _explained(error: Exception) -> tuple[list[Finding], int]:
    if isinstance(error, Refused):
        return error.findings, EXIT_MISUSE if isinstance(error, Misuse) else EXIT_FAILED
    if isinstance(error, click.UsageError):
        fix = f"see `{error.ctx.command_path if error.ctx else 'bonesmith'} --help`"
        return [USAGE.fail(error.format_message(), Place(), fix=fix)], EXIT_MISUSE
    if os.environ.get("BONESMITH_DEBUG"):
        raise error
    fix = "run again with BONESMITH_DEBUG=1, and report the traceback with your input"
    return [INTERNAL_ERROR.fail(f"{type(error).__name__}: {error}", Place(), fix=fix)], EXIT_FAILED


def main() -> None:
    # Specs and skeletons are large trees with no cycles, which the default would scan again and again.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Names are Unicode, and an agent's pipe often has no locale.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))
