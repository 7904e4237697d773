"""A small server for a page that one person opens on this machine.

It listens on the loopback address alone, under a path that is a random token. A page reaches its routes by
relative addresses, so it never handles the token. Only what the table of routes lists is served.
"""

import errno
import mimetypes
import os
import re
import secrets
import socket
import socketserver
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import parse_qsl, unquote

import msgspec

from bonesmith.base import limits
from bonesmith.base.codes import PORT_UNAVAILABLE
from bonesmith.base.findings import Place, Refused

T = TypeVar("T")

_LOOPBACK = "127.0.0.1"
# Any port, so that the page works through a forwarded one. The name is what stops DNS rebinding.
_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::[0-9]{1,5})?", re.IGNORECASE)
_RANGE = re.compile(r"bytes=([0-9]{0,18})-([0-9]{0,18})")
_IDLE_SECONDS = 30
_POLL_SECONDS = 0.02
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src 'self' blob: data:; media-src 'self' blob:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# The system's own table can be wrong (Windows may call .js plain text), and a browser then drops the module.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
}


class Rejected(Exception):
    """Raised by a handler to answer `{"error": message}`."""

    def __init__(self, message: str, status: HTTPStatus = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Request:
    query: Mapping[str, str]
    body: bytes

    def json(self, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(self.body, type=shape)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise Rejected(str(error)) from None


@dataclass(frozen=True)
class Response:
    """A `body` that is a path is streamed from disk, and honours `Range`, which video needs to seek."""

    body: bytes | Path
    content_type: str
    status: HTTPStatus = HTTPStatus.OK


Handler = Callable[[Request], Response]
Routes = Mapping[tuple[str, str], Handler]
"""From ("GET" or "POST", path) to its handler. The page itself is at the empty path."""


def json_response(value: Any, status: HTTPStatus = HTTPStatus.OK) -> Response:
    return Response(msgspec.json.encode(value), _TYPES[".json"], status)


def file_handler(path: Path) -> Handler:
    kind = _TYPES.get(path.suffix.lower()) or mimetypes.guess_type(path.name)[0]
    return lambda _: Response(path, kind or "application/octet-stream")


def folder_routes(folder: Path, prefix: str = "") -> dict[tuple[str, str], Handler]:
    """A route for each file now in `folder`. Its `index.html` is at `prefix` itself."""
    names = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {
        ("GET", prefix + ("" if name == "index.html" else name)): file_handler(path)
        for name, path in names.items()
    }


class PageServer(socketserver.ThreadingTCPServer):
    """Serves `routes` at `url` for the length of a `with` block. Port 0 takes any free one.

    Handlers run on many threads. Leaving the block waits for those under way, so no write is cut short.
    """

    # On Windows this option would let two servers share a port.
    allow_reuse_address = os.name != "nt"
    request_queue_size = 64

    def __init__(self, routes: Routes, port: int = 0) -> None:
        self.routes, self.token = routes, secrets.token_urlsafe(16)
        self._connections: set[socket.socket] = set()
        self._thread = threading.Thread(target=self.serve_forever, args=(_POLL_SECONDS,), daemon=True)
        try:
            super().__init__((_LOOPBACK, port), _Exchange)
        except OSError as error:
            why = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
            message = f"the page cannot be served on port {port}: {why}"
            fix = "choose another --port, or leave it out to take a free one"
            raise Refused(PORT_UNAVAILABLE.fail(message, Place(), fix=fix, found=port)) from None
        self.port: int = self.server_address[1]
        self.url = f"http://{_LOOPBACK}:{self.port}/{self.token}/"

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        # Browsers hold idle connections open. Ending only our reading lets answers under way go out.
        for connection in self._connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RD)
        self.server_close()

    def process_request(self, request: Any, client_address: Any) -> None:
        self._connections.add(request)
        super().process_request(request, client_address)

    def shutdown_request(self, request: Any) -> None:
        self._connections.discard(request)
        super().shutdown_request(request)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # A tab that closes midway is no error.
            super().handle_error(request, client_address)


class _Exchange(BaseHTTPRequestHandler):
    """One request and its answer."""

    server: PageServer
    timeout = _IDLE_SECONDS

    def do_GET(self) -> None:
        try:
            self._send(self._answer())
        except Rejected as error:
            self._send(json_response({"error": str(error)}, error.status))

    do_POST = do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Says nothing: every address holds the token."""

    def _answer(self) -> Response:
        path, _, query = self.path.partition("?")
        token, slash, route = path.removeprefix("/").partition("/")
        body = self._body()  # Read first: closing with it unread would reset the connection.
        self._admit(token if slash else "")
        method = "GET" if self.command == "HEAD" else self.command
        handler = self.server.routes.get((method, unquote(route)))
        if handler is None:
            raise Rejected(f"there is nothing to {method} here", HTTPStatus.NOT_FOUND)
        try:
            return handler(Request(dict(parse_qsl(query)), body))
        except Refused as error:
            message = "; ".join(f"{each.message} ({each.fix})" for each in error.findings)
            raise Rejected(message, HTTPStatus.INTERNAL_SERVER_ERROR) from None

    def _admit(self, token: str) -> None:
        host = self.headers.get("Host", "")
        if not _HOST.fullmatch(host) or self.headers.get("Origin") not in (None, f"http://{host}"):
            raise Rejected("only this machine's own page may ask", HTTPStatus.FORBIDDEN)
        if not secrets.compare_digest(token.encode(), self.server.token.encode()):
            raise Rejected("open the whole address that the command printed", HTTPStatus.FORBIDDEN)

    def _body(self) -> bytes:
        if self.command != "POST":
            return b""
        declared = self.headers.get("Content-Length", "")
        if not re.fullmatch(r"[0-9]{1,18}", declared):
            raise Rejected("a request needs its Content-Length", HTTPStatus.LENGTH_REQUIRED)
        if int(declared) > limits.REQUEST_BYTES.most:
            message = f"a request may hold {limits.REQUEST_BYTES.most:,} bytes"
            raise Rejected(message, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        body = self.rfile.read(int(declared))
        if len(body) < int(declared):
            raise Rejected("the request was cut short")
        return body

    def _send(self, response: Response) -> None:
        headers = {"Content-Type": response.content_type}
        if isinstance(response.body, Path):
            self._send_file(response.body, headers)
        elif self._start(response.status, len(response.body), headers):
            self.wfile.write(response.body)

    def _send_file(self, path: Path, headers: dict[str, str]) -> None:
        try:
            file = path.open("rb")
        except OSError as error:
            raise Rejected(f"the file cannot be read: {error.strerror}", HTTPStatus.NOT_FOUND) from None
        with file:
            size = os.fstat(file.fileno()).st_size
            wanted = _byte_range(self.headers.get("Range", ""), size)
            status, span = HTTPStatus.OK, range(size)
            if wanted:
                status, span = HTTPStatus.PARTIAL_CONTENT, wanted
                headers["Content-Range"] = f"bytes {span[0]}-{span[-1]}/{size}"
            elif wanted is not None:
                status, span = HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE, wanted
                headers["Content-Range"] = f"bytes */{size}"
            if self._start(status, len(span), headers | {"Accept-Ranges": "bytes"}):
                self.connection.sendfile(file, span.start, len(span))

    def _start(self, status: HTTPStatus, length: int, headers: Mapping[str, str]) -> bool:
        """Sends the head, and says whether a body follows."""
        self.send_response(status)
        for name, value in {**_HEADERS, **headers, "Content-Length": str(length)}.items():
            self.send_header(name, value)
        self.end_headers()
        return length > 0 and self.command != "HEAD"


def _byte_range(header: str, size: int) -> range | None:
    """Empty if it lies past the end. None for anything but one sound range: the whole file answers that."""
    match = _RANGE.fullmatch(header.strip())
    if not match or not any(match.groups()):
        return None
    first, last = match.groups()
    if not first:
        return range(max(0, size - int(last)), size)
    if last and int(last) < int(first):
        return None
    return range(int(first), min(int(last) + 1, size) if last else size)
