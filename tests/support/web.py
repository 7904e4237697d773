"""The web player under test: model files, Node, and Chromium with a server of the test's own."""

import contextlib
import functools
import io
import json
import os
import shutil
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import numpy as np
from PIL import Image

from bonesmith.engine.load import load
from bonesmith.engine.model_file import MODEL_FILE, encode_model
from bonesmith.formats.meta import read_meta
from bonesmith.formats.spine.locating import find_skeleton
from support.needs import REPOSITORY, need, need_program

PLAYER = REPOSITORY / "src" / "bonesmith" / "play" / "web" / "js"
NODE_MODULES = REPOSITORY / "node_modules"
# Software WebGL, so that pictures do not depend on a graphics card.
CHROMIUM_FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--force-color-profile=srgb"]


def write_model(build, folder, *, images=True):
    """Writes BUILD's model file into `folder`, with copies of its pages, and returns its path."""
    model, export = load(build)
    folder.mkdir(parents=True, exist_ok=True)
    names = [f"page-{index}.png" for index in range(len(model.pages))]
    for index, name in enumerate(names if images else ()):
        shutil.copyfile(export.page_file(index), folder / name)
    meta = read_meta(find_skeleton(build))
    (folder / MODEL_FILE).write_bytes(encode_model(model, export.document.skeleton, meta, names))
    return folder / MODEL_FILE


def node(script, *arguments, flags=()):
    """Runs a script and returns the JSON that it prints."""
    need_program("node")
    command = ["node", *flags, script, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def need_packages():
    need(NODE_MODULES.is_dir(), "`npm install`")


@contextlib.contextmanager
def chromium():
    """A headless browser."""
    from playwright.sync_api import sync_playwright

    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    need(program, "Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, mounts, *arguments):
        self.mounts = mounts
        super().__init__(*arguments)

    def translate_path(self, path):
        name = unquote(urlsplit(path).path).lstrip("/")
        first, _, rest = name.partition("/")
        return str(self.mounts[first] / rest if first in self.mounts else self.mounts[""] / name)

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def served(folder):
    """Yields the address of `folder`, with the player at /player, and the repository at /repository."""
    mounts = {"": folder, "player": PLAYER, "repository": REPOSITORY, "node_modules": NODE_MODULES}
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Handler, mounts)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


class Site:
    """A served folder and a browser. An error that a page does not catch ends up in `errors`."""

    def __init__(self, browser, folder, address):
        self.browser, self.folder, self.address = browser, folder, address
        self.errors, self.contexts = [], []

    def page(self, **context):
        """A new tab. `context` is for Playwright's `new_context`: viewport, device_scale_factor and so on."""
        self.contexts.append(self.browser.new_context(**context))
        page = self.contexts[-1].new_page()
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        return page

    def open(self, body="", **context):
        """A tab that shows `body`, with no margin."""
        html = f'<!doctype html><meta charset="utf-8"><body style="margin:0">{body}'
        (self.folder / "index.html").write_text(html, encoding="utf-8")
        page = self.page(**context)
        page.goto(f"{self.address}/index.html")
        return page


def screenshot(page, **options):
    """[y, x, RGB]."""
    return np.asarray(Image.open(io.BytesIO(page.screenshot(**options))).convert("RGB"))


def drawn_error(picture, reference, background):
    """The mean difference, of 255, over the pixels where either picture differs from the background."""
    picture, reference = (np.asarray(each)[..., :3].astype(int) for each in (picture, reference))
    drawn = (picture != background).any(-1) | (reference != background).any(-1)
    assert drawn.any()
    return float(np.abs(picture - reference)[drawn].mean())
