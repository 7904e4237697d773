"""The tools and their answers, without a server."""

import inspect
import io
import subprocess
import sys
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from PIL import Image

import bonesmith
from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Place, Refused
from bonesmith.cli.sprite import SECTIONS
from bonesmith.jobs.report import Report
from bonesmith.mcp import pictures
from bonesmith.mcp.answer import answer_of
from bonesmith.mcp.tools.files import PAGE_CHARACTERS
from bonesmith.mcp.tools.listing import TOOLS
from bonesmith.mcp.tools.sprites import Verb

JOBS = {name: name for name in "build render inspect measure lint check fit animate".split()}
JOBS |= {"import": "import_export", "parts": "build_parts"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(tool, **arguments):
    return TOOLS[tool].parse(arguments).run(lambda done, total: None)


def refusal(tool, **arguments):
    with pytest.raises(Refused) as refused:
        run(tool, **arguments)
    return refused.value.findings[0].code


@pytest.mark.parametrize("tool", JOBS)
def test_a_tools_arguments_are_its_jobs(tool):
    parameters = inspect.signature(getattr(bonesmith, JOBS[tool])).parameters
    properties = TOOLS[tool].schema()["properties"]
    assert {name for name, each in parameters.items() if each.default is each.empty} <= set(properties)
    paths = TOOLS[tool](**{name: name for name in properties}).paths()
    assert paths == [name for name in properties if "PathLike" in str(parameters[name])]


def test_every_sprite_verb_is_offered():
    assert set(get_args(Verb)) == {verb for section in SECTIONS.values() for verb in section}


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("pose", {"pose": "a.json"}),
        ("pose", {"pose": "a.json", "rig": "rig.json"}),
        ("parts", {"out": "hero", "scale": 2}),
        ("sprite", {"verb": "show", "arguments": ["a\0"]}),
        ("write", {"path": "run.py", "text": ""}),
        ("write", {"path": ".editor/settings.json", "text": ""}),
    ],
)
def test_a_call_that_makes_no_sense_writes_nothing(tool, arguments):
    assert refusal(tool, **arguments) == "USAGE" and not list(Path().iterdir())


def test_a_file_is_overwritten_only_by_force():
    run("write", path="new/rig.json", text="1")
    assert refusal("write", path="new/rig.json", text="2") == "OUTPUT_NOT_OURS"
    run("write", path="new/rig.json", text="2", force=True)
    assert Path("new/rig.json").read_text() == "2"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_edit_keeps_the_encoding_and_line_ends(encoding):
    Path("a.json").write_bytes("{\r\n\té\r\n}".encode(encoding))
    run("write", path="a.json", replace=run("read", path="a.json").text[:4], text="[\nü")
    assert Path("a.json").read_bytes() == "[\r\nü\r\n}".encode(encoding)


@pytest.mark.parametrize("old", ["a", "c", ""])
def test_an_edit_must_match_once(old):
    Path("a.json").write_text("aab")
    assert refusal("write", path="a.json", replace=old, text="x") == "EDIT_UNMATCHED"
    assert Path("a.json").read_text() == "aab"


def test_the_pages_of_a_long_file_add_up_to_it():
    text = "short\n" * 5000 + "x" * (2 * PAGE_CHARACTERS + 7) + "\nend"
    Path("a.json").write_text(text)
    whole, at = "", {"line": 1, "column": 1}
    while at:
        page = run("read", path="a.json", **at)
        whole += "\n" * (at["column"] == 1) + page.text.partition("\n[Cut.")[0]
        at = page.result["next"]
    assert whole == "\n" + text


def test_a_gif_is_shown_as_its_frames_side_by_side():
    colours = [(255, 0, 0), (0, 255, 0), (0, 0, 255)]
    first, *rest = (Image.new("RGB", (40, 40), colour) for colour in colours)
    first.save("a.gif", save_all=True, append_images=rest, duration=100)
    (picture,) = answer_of(run("read", path="a.gif")).pictures
    assert set(colours) <= {colour for _, colour in Image.open(io.BytesIO(picture.data)).getcolors(9999)}


def test_a_large_picture_is_bounded_and_a_damaged_one_is_a_finding():
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (500, 2000, 3), np.uint8)).save("a.jpg")
    kind, data = pictures.still(Path("a.jpg"))
    assert kind == "image/jpeg" and len(data) <= pictures.MOST_BYTES
    assert Image.open(io.BytesIO(data)).width <= pictures.LONGEST_SIDE
    Path("b.gif").write_bytes(b"GIF89a")
    assert not answer_of(run("read", path="b.gif")).outcome.ok


def test_an_answer_names_what_it_leaves_out_and_keeps_a_late_failure():
    paths = [Path(f"{index}.png") for index in range(6)]
    for path in paths:
        Image.new("RGBA", (4, 4)).save(path)
    findings = [USAGE.warn("w", Place(), fix="f")] * 99 + [USAGE.fail("the cause", Place(), fix="f")]
    outcome = answer_of(Report(findings, {"small": 1, "rows": [0] * 99_999}, [], paths)).outcome
    assert (outcome.ok, outcome.findings[0].message, outcome.result) == (False, "the cause", {"small": 1})
    assert len(outcome.pictures) == 4
    assert all(each in outcome.text() for each in ("4.png, 5.png", "90 more USAGE", "result.rows"))


FENCED = """
import os, shutil, sys
from pathlib import Path
from bonesmith.mcp.fence import Fence

Fence(Path.cwd(), [Path("venv")]).close()
for line in sys.argv[1:]:
    try:
        exec(line)
        print("allowed")
    except PermissionError:
        print("refused")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_the_fence_holds_every_kind_of_access():
    for name in ("served/venv", "served/tree/door", "served-too"):
        Path(name).mkdir(parents=True)
    for name in ("served/a", "served/venv/a", "served-too/a"):
        Path(name).touch()
    Path("served/door").symlink_to("../served-too")
    Path("served/dangling").symlink_to("../served-too/new")
    Path("served/near").symlink_to("a")
    Path("served-too/back").symlink_to("../served/a")
    refused = [
        "open('../served-too/a')",
        "open(b'door/a', 'a')",
        "open('dangling', 'w')",
        "open('door/../served-too/a')",
        "os.listdir('door')",
        "os.scandir('..')",
        "os.mkdir('../new')",
        "os.replace('a', 'door/b')",
        "os.replace('door/a', 'b')",
        "os.remove('door/back')",
        "os.link('door/a', 'b')",
        "shutil.rmtree('../served-too')",
        "open('venv/a', 'w')",
    ]
    allowed = [
        "open('near')",
        "open('../served/b', 'w')",
        "open('venv/a')",
        "shutil.rmtree('tree')",
        "import wave",
    ]
    command = [sys.executable, "-c", FENCED, *refused, *allowed]
    said = subprocess.run(command, cwd="served", capture_output=True, text=True, check=True).stdout.split()
    wanted = dict.fromkeys(refused, "refused") | dict.fromkeys(allowed, "allowed")
    assert dict(zip(wanted, said, strict=True)) == wanted
