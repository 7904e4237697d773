"""Running each call in a worker, and watching it."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import anyio
import msgspec
from anyio.abc import Process
from anyio.streams.buffered import BufferedByteReceiveStream

from bonesmith.base.codes import PATH_MISSING, WORKER_DIED
from bonesmith.base.files import shown
from bonesmith.base.findings import Place, Refused
from bonesmith.mcp.answer import Advance, Answer
from bonesmith.mcp.worker import Request

# -P keeps the served folder off the import path, so that no file in it is ever run.
_WORKER = (sys.executable, "-P", "-m", "bonesmith.mcp.worker")
_LONGEST_LINE = 1 << 30
_SECONDS_TO_TIDY = 5


class Workers:
    """Calls run one at a time, in the order given: two that added to one spec at once would lose keys."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._turn = anyio.Lock()
        self._running: Process | None = None

    async def call(self, tool: str, arguments: dict[str, Any], advance: Callable[[float], None]) -> Answer:
        """Raises `Refused` if the worker dies. Cancelling this stops the worker."""
        async with self._turn:
            self._running = process = await self._start()
            try:
                return await _converse(process, Request(tool, arguments), advance)
            except BaseException:
                self.stop()
                raise
            finally:
                with anyio.move_on_after(_SECONDS_TO_TIDY, shield=True):
                    await process.aclose()  # Waits for it, and kills it if the time runs out.
                self._running = None

    def stop(self) -> None:
        """Asks the running worker to end. It leaves its old output whole."""
        if self._running and self._running.returncode is None:
            with suppress(ProcessLookupError):
                self._running.terminate()

    async def _start(self) -> Process:
        environment = os.environ | {"PYTHONUTF8": "1"}
        if paths := environment.get("PYTHONPATH"):
            # The worker starts in another folder, which a relative entry would then name.
            absolute = (str(Path(each).absolute()) for each in paths.split(os.pathsep))
            environment["PYTHONPATH"] = os.pathsep.join(absolute)
        try:
            return await anyio.open_process(_WORKER, cwd=self._folder, env=environment, stderr=None)
        except OSError as error:
            message = f"no work can start in the server's folder: {error.strerror}"
            fix = "check that the folder is still there"
            raise Refused(PATH_MISSING.fail(message, Place(shown(self._folder)), fix=fix)) from None


async def _converse(process: Process, request: Request, advance: Callable[[float], None]) -> Answer:
    assert process.stdin and process.stdout
    lines = BufferedByteReceiveStream(process.stdout)
    with suppress(anyio.IncompleteRead, anyio.BrokenResourceError, ConnectionError):
        await process.stdin.send(msgspec.json.encode(request))
        await process.stdin.aclose()
        while True:
            line = await lines.receive_until(b"\n", _LONGEST_LINE)
            message: Advance | Answer = msgspec.json.decode(line, type=Advance | Answer)
            if isinstance(message, Answer):
                return message
            advance(message.share)
    code = await process.wait()
    how = f"signal {-code}" if code < 0 else f"exit code {code}"
    fix = "call it again, with smaller images if memory is short; the server's log may say more"
    raise Refused(
        WORKER_DIED.fail(f"the process that ran `{request.tool}` ended with {how}", Place(), fix=fix)
    )
