"""The real command, and its page in Chromium."""

import json
import subprocess
import sys

import pytest

from bonesmith.formats.sprites.pref_file import read_pref
from support.tasting import figure, write_figure
from support.web import chromium

COLOURS = """canvas => {
  const data = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
  return [...new Set(new Uint32Array(data.buffer))].map(v => [v & 255, v >> 8 & 255, v >> 16 & 255]);
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def start(tmp_path):
    """Starts the command, and returns its process and the page's address."""
    command = [sys.executable, "-m", "bonesmith", "taste", *write_figure(tmp_path), "--pairs", "4", "--json"]
    processes = []

    def started():
        process = subprocess.Popen(
            command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        processes.append(process)
        return process, next(line.split()[1] for line in process.stderr if line.startswith("open "))

    yield started
    for process in processes:
        process.kill()
        process.communicate()


def opened(browser, address, errors, **context):
    page = browser.new_page(**context)
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.goto(address)
    return page


def at_pair(page, number):
    page.get_by_text(f"pair {number} of 4").wait_for()


def verdicts(folder):
    return [(answer.side, answer.tags) for answer in read_pref(folder / "taste.pref").answers]


def test_no_choice_is_lost_to_a_closed_tab_or_a_killed_command(browser, start, tmp_path):
    errors = []
    process, address = start()
    page = opened(browser, address, errors)
    at_pair(page, 1)
    for key in ("ArrowLeft", "3", "1", "2", "3", "Enter"):
        page.keyboard.press(key)
    at_pair(page, 2)
    page.click("#right")
    page.get_by_text("the left one was").wait_for()
    page.close()
    assert verdicts(tmp_path) == [("left", ("stiff", "floaty")), ("right", ())]

    page = opened(browser, address, errors)
    at_pair(page, 3)
    process.kill()
    process.wait()
    page.keyboard.press("ArrowLeft")
    page.get_by_text("Run it again to resume").wait_for()
    assert page.get_attribute("#left", "aria-pressed") == "false"
    page.close()

    process, address = start()
    page = opened(browser, address, errors)
    at_pair(page, 3)
    page.keyboard.press("ArrowDown")
    at_pair(page, 4)
    page.keyboard.press("Backspace")
    at_pair(page, 3)
    page.click("#left")
    page.keyboard.press("Enter")
    at_pair(page, 4)
    page.click("#same")
    (tmp_path / "taste.md").write_text("Older notes.\n")
    page.fill("#remark", "Les pieds glissent à gauche.")
    page.click("#finish")
    page.get_by_text("Everything is saved").wait_for()
    page.close()

    assert json.loads(process.communicate(timeout=30)[0])["result"]["answered"] == 4
    assert [side for side, _ in verdicts(tmp_path)] == ["left", "right", "left", "same"]
    notes = (tmp_path / "taste.md").read_text(encoding="utf-8")
    assert notes == "Older notes.\n\n## figure (taste.pref)\n\nLes pieds glissent à gauche.\n"
    assert (process.returncode, errors) == (0, [])


def test_a_narrow_page_plays_crisply_and_keeps_unsent_words(browser, start, tmp_path):
    errors = []
    process, address = start()
    page = opened(browser, address, errors, viewport={"width": 360, "height": 640}, device_scale_factor=1.5)
    at_pair(page, 1)
    for side in ("left", "right"):
        canvas, pictures = page.locator(f"#{side} canvas"), set()
        for _ in range(100):
            pictures.add(canvas.evaluate("canvas => canvas.toDataURL()"))
            if len(pictures) == 3:
                break
            page.wait_for_timeout(50)
        assert len(pictures) == 3
        backdrop = set(map(tuple, canvas.evaluate(COLOURS))) - set(figure()[0].palette)
        assert len(backdrop) == 2
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.click("#stop")
    page.fill("#remark", "too stiff")
    page.goto("about:blank")
    assert process.wait(30) == 0
    page.close()
    assert "too stiff" in (tmp_path / "taste.md").read_text()
    assert errors == []
