"""`bonesmith mcp`."""

import sys
from contextlib import redirect_stdout
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import click

from bonesmith.base.files import missing, shown
from bonesmith.base.findings import Misuse
from bonesmith.base.usage import misuse
from bonesmith.cli.shell import EXIT_MISUSE, PATH, report

_SDK_MAJOR = "2"


@click.command("mcp", epilog="Example: bonesmith mcp .")
@click.argument("folder", type=PATH, required=False, metavar="[DIR]")
@click.option("--json", "as_json", is_flag=True, help="If it cannot start, say why as one JSON object.")
def command(folder: Path | None, as_json: bool) -> int:
    """Serve bonesmith to an AI agent, by the Model Context Protocol on stdin and stdout.

    It reads and writes only under DIR (default: the working folder). A client starts it, and it needs
    the `mcp` extra. To add it to Claude Code:

    \b
      claude mcp add bonesmith -- bonesmith mcp
    """
    try:
        _check_sdk()
        folder = _served(folder)
    except Misuse as refusal:
        # A client reads stdout as protocol, and shows stderr in its log.
        with redirect_stdout(sys.stdout if as_json else sys.stderr):
            return report(refusal.findings, None, "", as_json=as_json, failure=EXIT_MISUSE)
    try:
        from bonesmith.mcp.server import serve

        serve(folder)
    except Exception:
        sys.stdout = sys.stderr  # The finding that this becomes is not protocol either.
        raise
    return 0


def _check_sdk() -> None:
    fix = 'run `pip install ".[mcp]"` in a clone of bonesmith, or `pip install "mcp>=2.4,<3"`'
    try:
        found = version("mcp")
    except PackageNotFoundError:
        raise misuse("the server needs the `mcp` package", fix) from None
    if found.partition(".")[0] != _SDK_MAJOR:
        raise misuse(f"the server needs version {_SDK_MAJOR} of the `mcp` package, not {found}", fix)


def _served(folder: Path | None) -> Path:
    if folder is None:
        # Desktop clients start their servers in one of these, which nobody means to hand over.
        here = Path.cwd()
        if here in (here.parent, Path.home().resolve()):
            message = f'the working folder is "{shown(here)}", which holds far more than a project'
            raise misuse(message, "name the folder to serve: `bonesmith mcp DIR`")
        return here
    # A client's settings pass through no shell.
    folder = folder.expanduser()
    if not folder.is_dir():
        raise missing(folder, "folder")
    return folder
