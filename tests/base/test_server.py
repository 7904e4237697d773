import http.client
import json
import socket
import threading

import pytest

from bonesmith.base import limits
from bonesmith.base.codes import OUTPUT_UNWRITABLE
from bonesmith.base.findings import Place, Refused
from bonesmith.base.server import PageServer, folder_routes, json_response


def refuse(_):
    raise Refused(OUTPUT_UNWRITABLE.fail("the disk is full", Place(), fix="free some space"))


@pytest.fixture
def server(tmp_path):
    page = tmp_path / "page"
    page.mkdir()
    for name, text in {"index.html": "<p>hello", "a b.js": "1", "clip.mp4": "0123456789"}.items():
        (page / name).write_text(text)
    (tmp_path / "outside.txt").write_text("not listed")
    routes = folder_routes(page) | {
        ("POST", "sum"): lambda request: json_response(sum(request.json(list[int]))),
        ("GET", "query"): lambda request: json_response(request.query),
        ("POST", "refuse"): refuse,
    }
    with PageServer(routes) as running:
        yield running


def ask(server, route, method="GET", body=None, token=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=10)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request(method, f"/{server.token if token is None else token}/{route}", body, headers)
    with connection.getresponse() as response:
        return response.status, response.read(), response.headers


def test_routes_answer_on_loopback_under_a_strict_policy(server):
    status, body, headers = ask(server, "")
    assert (server.server_address[0], status, body) == ("127.0.0.1", 200, b"<p>hello")
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert ask(server, "a%20b.js")[2]["Content-Type"].startswith("text/javascript")
    assert ask(server, "sum", "POST", "[1, 2]", Origin=f"http://127.0.0.1:{server.port}")[:2] == (200, b"3")
    assert json.loads(ask(server, "query?a=%C3%A9")[1]) == {"a": "é"}
    assert ask(server, "", "HEAD")[:2] == (200, b"")


def test_a_forwarded_port_is_admitted(server):
    assert ask(server, "", Host="localhost:9000", Origin="http://localhost:9000")[0] == 200


@pytest.mark.parametrize(
    "wrong",
    [
        {"token": ""},
        {"token": "guess"},
        {"Host": "other.test"},
        {"Origin": "http://other.test"},
        {"Origin": "null"},
    ],
)
def test_a_stranger_is_turned_away(server, wrong):
    assert ask(server, "sum", "POST", "[1]", **wrong)[0] == 403


@pytest.mark.parametrize("route", ["../outside.txt", "%2e%2e/outside.txt", "sum", "absent"])
def test_only_the_table_is_served(server, route):
    assert ask(server, route)[0] == 404


def test_bad_bodies_are_explained(server):
    for body in (b"", b"[1,", b'["a"]', b"\xff"):
        status, answer, _ = ask(server, "sum", "POST", body)
        assert status == 400
        assert json.loads(answer)["error"]
    assert ask(server, "sum", "POST", Content_Length=str(limits.REQUEST_BYTES.most + 1))[0] == 413
    assert ask(server, "sum", "POST", Content_Length="-1")[0] == 411
    assert ask(server, "refuse", "POST")[:2] == (500, b'{"error":"the disk is full (free some space)"}')


@pytest.mark.parametrize(
    ("asked", "status", "body", "said"),
    [
        ("bytes=2-4", 206, b"234", "bytes 2-4/10"),
        ("bytes=7-", 206, b"789", "bytes 7-9/10"),
        ("bytes=8-99", 206, b"89", "bytes 8-9/10"),
        ("bytes=-2", 206, b"89", "bytes 8-9/10"),
        ("bytes=10-", 416, b"", "bytes */10"),
        ("bytes=4-2", 200, b"0123456789", None),
        ("bytes=0-1,4-5", 200, b"0123456789", None),
    ],
)
def test_ranges(server, asked, status, body, said):
    got = ask(server, "clip.mp4", Range=asked)
    assert (*got[:2], got[2]["Content-Range"]) == (status, body, said)


def test_a_taken_port_is_a_finding(server):
    with pytest.raises(Refused, match="PORT_UNAVAILABLE"):
        PageServer({}, server.port)


def test_stopping_finishes_the_answer_under_way_and_drops_idle_connections():
    entered, answers = threading.Event(), []

    def slow(_):
        entered.set()
        idle.recv(1)  # Returns once the stop has closed it.
        return json_response("kept")

    with PageServer({("GET", "slow"): slow}) as server:
        idle = socket.create_connection(("127.0.0.1", server.port), timeout=10)
        client = threading.Thread(target=lambda: answers.append(ask(server, "slow")[1]))
        client.start()
        assert entered.wait(10)
    client.join()
    idle.close()
    assert answers == [b'"kept"']
