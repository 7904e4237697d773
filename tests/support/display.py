"""A real window on an X server of the test's own: real key and mouse events in, screenshots out.

Import the `display` fixture into a test module or a conftest to use it.
"""

import os
import select
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest
from PIL import ImageColor, ImageGrab, features

from support.needs import need, need_program

SCREEN = "1280x800x24"
# Only a failing test waits this long, so it allows for a very busy machine.
PATIENCE = 60


@pytest.fixture
def display(tmp_path):
    need_program("Xvfb")
    need_program("xdotool")
    need(features.check("xcb"), "a Pillow that can take X11 screenshots")
    with ExitStack() as cleanup:
        yield Display(cleanup, tmp_path)


class Display:
    """One Xvfb with no window manager. Whatever it starts ends with the test."""

    def __init__(self, cleanup, folder):
        self.cleanup, self.folder = cleanup, folder
        # With -displayfd, Xvfb takes a free display and prints its number once it is ready.
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", SCREEN, "-nolisten", "tcp", "-noreset"]
        log = folder / "xvfb.log"
        server = cleanup.enter_context(_running(command, log, stdout=subprocess.PIPE))
        ready, _, _ = select.select([server.stdout], [], [], PATIENCE)
        number = server.stdout.readline().strip() if ready else ""
        assert number.isdigit(), f"Xvfb did not start:\n{log.read_text()}"
        self.name = f":{number}"
        self.env = os.environ | {"DISPLAY": self.name, "SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy"}

    def open(self, *arguments):
        """Runs Python with these arguments, and waits for its window."""
        log = self.folder / "window.log"
        process = _running([sys.executable, *map(str, arguments)], log, env=self.env, cwd=self.folder)
        return Window(self, self.cleanup.enter_context(process), log)

    def xdotool(self, *arguments, check=True):
        command = ["xdotool", *map(str, arguments)]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=PATIENCE)
        assert not (check and done.returncode), done.stderr
        return done.stdout


class Window:
    """Places are pixels from its top left corner. Keys have X's names, such as "d", "Up" and "Escape"."""

    def __init__(self, display, process, log):
        self.display, self.process, self.log = display, process, log
        # In some locales SDL sets no title that xdotool can read, but only its window has a class.
        search = ("search", "--onlyvisible", "--class", ".")
        # SDL may replace its first window, so one that vanishes is searched for again.
        self.id = self._poll(lambda: self._focused(display.xdotool(*search, check=False).split()), "a window")

    def _focused(self, found):
        if not found:
            return None
        said = self.display.xdotool(
            "windowfocus", found[0], "getwindowgeometry", "--shell", found[0], check=False
        )
        if not said:
            return None
        place = dict(line.split("=") for line in said.split())
        x, y, width, height = (int(place[key]) for key in ("X", "Y", "WIDTH", "HEIGHT"))
        self.box = (x, y, x + width, y + height)
        return found[0]

    def screenshot(self):
        """[y, x, RGB]."""
        return np.asarray(ImageGrab.grab(self.box, xdisplay=self.display.name).convert("RGB"))

    def until(self, what, holds):
        """The first screenshot of which `holds` is true."""
        return self._poll(lambda: [shot] if holds(shot := self.screenshot()) else None, what)[0]

    def point(self, x, y):
        self.display.xdotool("mousemove", self.box[0] + round(x), self.box[1] + round(y))

    def click(self):
        self.display.xdotool("click", 1)

    def tap(self, key):
        self.display.xdotool("key", key)

    @contextmanager
    def holding(self, *keys):
        self.display.xdotool("keydown", *keys)
        try:
            yield
        finally:
            self.display.xdotool("keyup", *keys)

    def exit_code(self):
        return self.process.wait(PATIENCE)

    def _poll(self, attempt, what):
        deadline = time.monotonic() + PATIENCE
        while not (result := attempt()):
            assert self.process.poll() is None, f"it ended before {what}:\n{self.log.read_text()}"
            assert time.monotonic() < deadline, f"gave up waiting for {what}"
            time.sleep(0.01)
        return result


def places(shot, colour, tolerance=2):
    """The x, y of each pixel of a colour."""
    found = np.ones(shot.shape[:2], bool)
    for channel, level in enumerate(ImageColor.getrgb(colour)):
        found &= (shot[..., channel] >= level - tolerance) & (shot[..., channel] <= level + tolerance)
    return np.argwhere(found)[:, ::-1]


@contextmanager
def _running(command, log, stdout=None, **options):
    with (
        log.open("w") as errors,
        subprocess.Popen(command, stdout=stdout or errors, stderr=errors, text=True, **options) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(5)
            except subprocess.TimeoutExpired:
                process.kill()
