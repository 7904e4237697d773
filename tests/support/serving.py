"""Talking to `bonesmith mcp` with the SDK's own client, over stdio."""

import base64
import io
import sys
from contextlib import contextmanager
from functools import partial

from PIL import Image

from support.needs import need_module


class Session:
    """A client that blocks. Its event loop runs in the thread of `portal`."""

    def __init__(self, portal, client, folder):
        self.portal, self.client, self.folder = portal, client, folder

    def call(self, tool, /, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def start(self, tool, arguments, **options):
        """Returns a future. Cancelling it cancels the request."""
        return self.portal.start_task_soon(partial(self.client.call_tool, tool, arguments, **options))

    def done(self, tool, /, **arguments):
        """A call that must succeed, without meeting the fence."""
        reply = self.call(tool, **arguments)
        assert not reply.is_error and "OUTSIDE_FOLDER" not in codes(reply), reply.structured_content
        return reply


@contextmanager
def serving(folder, **options):
    mcp, threads = need_module("mcp"), need_module("anyio.from_thread")
    command = mcp.StdioServerParameters(
        command=sys.executable,
        args=["-m", "bonesmith", "mcp", str(folder)],
        env={"OPENBLAS_NUM_THREADS": "1"},
    )
    with (
        threads.start_blocking_portal() as portal,
        portal.wrap_async_context_manager(mcp.Client(command, **options)) as client,
    ):
        yield Session(portal, client, folder)


def codes(reply):
    return [finding["code"] for finding in reply.structured_content["findings"]]


def images(reply):
    blocks = [block for block in reply.content if block.type == "image"]
    return [Image.open(io.BytesIO(base64.b64decode(block.data))) for block in blocks]
