"""The protocol's side: listing the tools, and turning a call's answer into content."""

import base64
import itertools
import os
import signal
from pathlib import Path
from typing import Any

import anyio
import msgspec
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from bonesmith import __version__
from bonesmith.base.files import shown
from bonesmith.base.findings import Refused
from bonesmith.base.names import suggest
from bonesmith.base.signals import on_stop
from bonesmith.jobs.report import Report
from bonesmith.mcp.answer import Answer, answer_of
from bonesmith.mcp.calls import Workers
from bonesmith.mcp.tools.listing import TOOLS

INSTRUCTIONS = """\
bonesmith makes, checks and draws 2D character rigs, and writes Spine 4.3. A character is two JSON specs, \
rig.json and motion.json, and its images. Call `guide` before you write a spec.

Get specs from `parts` (layered art), `import` (a Spine export), `demo` or `write`. Add motion with \
`animate`, `pose`, `fit` or `write`. Then loop: `build`, `render` and look, `lint`, and edit.

Each finding has a code, a place and a fix; `guide` explains a code. Fixes and the guide speak of the \
command line: `bonesmith render --lead-in 1` is the tool `render` with `lead_in`. A command or flag that is \
not here needs a shell. Paths are relative to {folder}, and nothing outside it is read or written."""
_SECONDS_BETWEEN_REPORTS = 0.5


def serve(folder: Path) -> None:
    """Answers on stdin and stdout until the client closes them, or a signal ends the process."""
    anyio.run(_serve, folder.resolve())


async def _serve(folder: Path) -> None:
    workers = Workers(folder)

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        return _content(await _call(workers, context, params.name, params.arguments or {}))

    def leave(cause: signal.Signals) -> None:
        # Unwinding would wait for the thread that is blocked on stdin.
        workers.stop()
        os._exit(128 + cause)

    server = Server(
        "bonesmith",
        version=__version__,
        instructions=INSTRUCTIONS.format(folder=shown(folder)),
        on_list_tools=_list_tools,
        on_call_tool=call_tool,
    )
    with on_stop(leave):
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())


async def _list_tools(
    context: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
) -> types.ListToolsResult:
    tools = [
        types.Tool(
            name=name,
            description=tool.description(),
            input_schema=tool.schema(),
            annotations=types.ToolAnnotations(read_only_hint=not tool.writes, open_world_hint=False),
        )
        for name, tool in TOOLS.items()
    ]
    return types.ListToolsResult(tools=tools)


async def _call(
    workers: Workers, context: ServerRequestContext[Any], name: str, arguments: dict[str, Any]
) -> Answer:
    if name not in TOOLS:
        raise MCPError(types.INVALID_PARAMS, f'there is no tool "{name}": {suggest(name, TOOLS, "tool")}')
    share = 0.0

    def advance(done: float) -> None:
        nonlocal share
        share = max(share, done)

    async def report() -> None:
        # Also while a job is silent or waits its turn, since progress is what holds off a client's
        # timeout. The protocol wants each number larger than the last, hence the creep.
        for beat in itertools.count(1):
            await anyio.sleep(_SECONDS_BETWEEN_REPORTS)
            percent = 99 * min(share, 1) + beat / (beat + 100)
            await context.session.report_progress(percent, 100, name)

    async with anyio.create_task_group() as group:
        group.start_soon(report)
        try:
            TOOLS[name].parse(arguments)
            answer = await workers.call(name, arguments, advance)
        except Refused as refusal:
            answer = answer_of(Report(refusal.findings))
        group.cancel_scope.cancel()
    return answer


def _content(answer: Answer) -> types.CallToolResult:
    outcome = answer.outcome
    content: list[types.ContentBlock] = []
    if text := outcome.text():
        content.append(types.TextContent(text=text))
    for picture in answer.pictures:
        data = base64.b64encode(picture.data).decode()
        content.append(types.TextContent(text=f"{picture.path}:"))
        content.append(types.ImageContent(data=data, mime_type=picture.media_type))
    structured = msgspec.to_builtins(outcome)
    return types.CallToolResult(content=content, structured_content=structured, is_error=not outcome.ok)
