"""A small rig to review, and a client for the page's server."""

import contextlib
import http.client
import json
import subprocess
import sys
from urllib.parse import urlsplit

from bonesmith.base.server import PageServer
from bonesmith.jobs.build import build
from bonesmith.jobs.review import store_for
from bonesmith.play.review.desk import Desk, Options
from support.specs import write_png

BODY, ARM = (200, 60, 40, 255), (40, 90, 220, 255)


def build_signal(folder, *, end=0, arm="arm", out="build"):
    """A post 40 by 200 with an arm 100 by 20 at its top, which swings up for a second and back to `end`."""
    write_png(folder / "images" / "post.png", 40, 200, BODY)
    write_png(folder / "images" / "arm.png", 100, 20, ARM)
    rig = {
        "spec": "rigc-rig/1",
        "name": "signal",
        "images": "images",
        "skeleton": {"width": 240, "height": 300},
        "bones": [{"name": "root"}, {"name": "hinge", "parent": "root", "y": 180, "length": 100}],
        "slots": [
            {"name": "post", "bone": "root", "attachment": "post"},
            {"name": arm, "bone": "hinge", "attachment": "arm"},
        ],
        "skins": {
            "default": {
                "post": {"post": {"image": "post.png", "y": 100}},
                arm: {"arm": {"image": "arm.png", "x": 50}},
            }
        },
    }
    keys = [{"t": 0, "v": [0]}, {"t": 0.5, "v": [60]}, {"t": 1, "v": [end]}]
    swing = {"duration": 1, "loop": True, "tracks": [{"bone": "hinge", "property": "rotate", "keys": keys}]}
    motion = {
        "spec": "rigc-motion/1",
        "archetype": "signal",
        "cut": "signal",
        "easings": {},
        "animations": {"swing": swing},
    }
    for name, spec in {"rig": rig, "motion": motion}.items():
        (folder / f"{name}.json").write_text(json.dumps(spec))
    build(folder / "rig.json", folder / "motion.json", folder / out).raise_if_failed()
    return folder / out


class Client:
    def __init__(self, url):
        self.url, self.address = url, urlsplit(url)

    def ask(self, route, body=None, *, prefix=None, **headers):
        """The status, and the body: parsed, if it is JSON. Posts `body`, if there is one."""
        path = (self.address.path if prefix is None else prefix) + route
        with contextlib.closing(http.client.HTTPConnection(self.address.netloc, timeout=60)) as connection:
            connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
            response = connection.getresponse()
            data = response.read()
        return response.status, json.loads(data) if "json" in response.headers["Content-Type"] else data

    @property
    def state(self):
        return self.ask("state")[1]

    def remark(self, summary="too stiff", **fields):
        return {
            "sourceHash": self.state["build"]["hash"],
            "frameStart": 10,
            "frameEnd": 20,
            "target": {"kind": "slot", "name": "arm"},
            "category": "defect",
            "summary": summary,
            "context": {"animation": "swing", "fps": 30, "frame": 15, "point": [25, 223]},
        } | fields

    def comment(self, summary="too stiff", **fields):
        return self.ask("comment", self.remark(summary, **fields))


@contextlib.contextmanager
def reviewing(build, **options):
    with PageServer(Desk(build, store_for(build, None), Options(**options)).routes()) as server:
        yield Client(server.url)


@contextlib.contextmanager
def command_serving(build):
    """The command in a process of its own, which is killed outright at the end unless it has stopped."""
    command = [sys.executable, "-m", "bonesmith", "review", str(build)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            word, url = process.stdout.readline().split(maxsplit=1)
            assert word == "open", url
            yield Client(url.strip()), process
        finally:
            process.kill()


def exported_items(folder):
    document = json.loads((folder / "review.json").read_text(encoding="utf-8"))
    return [item for group in document["categories"] for each in group["targets"] for item in each["items"]]
