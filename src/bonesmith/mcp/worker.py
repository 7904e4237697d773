"""The process that does one call, inside the fence.

It starts in the served folder, reads a `Request` from stdin, and writes lines of JSON to stdout: any
number of `Advance`, then an `Answer`. A process for each call can be stopped at any moment, gives its
memory back, and takes nothing else with it if it crashes.
"""

import os
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import msgspec

from bonesmith.base.codes import FILE_UNREADABLE, INTERNAL_ERROR, OUT_OF_MEMORY
from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.progress import Progress
from bonesmith.base.scratch import scratch_folder
from bonesmith.base.signals import on_stop
from bonesmith.base.usage import misuse
from bonesmith.jobs.report import Report
from bonesmith.mcp.answer import Advance, Answer, answer_of
from bonesmith.mcp.fence import REFUSED, Fence
from bonesmith.mcp.tools.listing import TOOLS
from bonesmith.mcp.tools.tool import Tool

_SECONDS_BETWEEN_REPORTS = 0.2


class Request(msgspec.Struct):
    tool: str
    arguments: dict[str, Any]


def main() -> None:
    request = msgspec.json.decode(sys.stdin.buffer.read(), type=Request)
    # Whatever a library or a child prints goes to the log, not among the answers.
    wire = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    reported = 0.0

    def send(message: Advance | Answer) -> None:
        try:
            wire.write(msgspec.json.encode(message, enc_hook=shown) + b"\n")
            wire.flush()
        except BrokenPipeError:
            sys.exit(1)  # The server has gone.

    def progress(done: int, total: int) -> None:
        nonlocal reported
        if time.monotonic() - reported >= _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            send(Advance(done / max(total, 1)))

    fence = _fenced()
    tool = TOOLS[request.tool].parse(request.arguments)
    # An exit unwinds the job, which removes its temporary files.
    with on_stop(lambda cause: sys.exit(128 + cause)), ExitStack() as stack:
        with suppress(OSError):  # A folder that is read-only can still be measured.
            tempfile.tempdir = str(stack.enter_context(scratch_folder(fence.folder)))
        answer = answer_of(_fenced_report(tool, fence, progress))
    send(answer)


def _fenced() -> Fence:
    official_runtime = os.environ.get("BONESMITH_SPINE_CORE")
    fence = Fence(Path.cwd(), [Path(official_runtime)] if official_runtime else [])
    fence.close()
    return fence


def _fenced_report(tool: Tool, fence: Fence, progress: Progress) -> Report:
    try:
        _check_paths(tool, fence)
        report = tool.run(progress)
    except Refused as refusal:
        report = Report(refusal.findings)
    except Exception as error:
        if os.environ.get("BONESMITH_DEBUG"):
            raise
        report = Report([_unexpected(error)])
    if not fence.refusals:
        return report
    if not report.ok:
        # The job's own words for a refusal would blame permissions.
        others = [each for each in report.findings if REFUSED not in each.message]
        return Report([*fence.refusals.values(), *others])
    report.findings += [msgspec.structs.replace(each, severity="warn") for each in fence.refusals.values()]
    return report


def _check_paths(tool: Tool, fence: Fence) -> None:
    """The fence would stop these too, but only after the work, and only if they exist."""
    if any("\0" in path for path in tool.paths()):
        raise misuse("a path holds a NUL character", "take it out")
    if outside := [fence.refusal(path) for path in tool.paths() if not fence.holds(path)]:
        raise Refused(*outside)


def _unexpected(error: Exception) -> Finding:
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY.fail("the system has no more memory to give", Place(), fix="use smaller images")
    if isinstance(error, OSError) and error.strerror:
        at = Place(shown(error.filename) if isinstance(error.filename, str | os.PathLike) else None)
        fix = "check the path and its permissions"
        return FILE_UNREADABLE.fail(f"the system refused: {error.strerror}", at, fix=fix)
    fix = "start the server with BONESMITH_DEBUG=1, and report the traceback in its log with your input"
    return INTERNAL_ERROR.fail(f"{type(error).__name__}: {ascii(str(error))[1:-1]}", Place(), fix=fix)


if __name__ == "__main__":
    main()
elif __name__ == "__mp_main__":
    # A job's own worker that is spawned, not forked, inherits no audit hook. It imports this module.
    _fenced()
