"""The server as a client meets it."""

import json
import os
import shutil
import signal
import sys
import threading
from importlib.metadata import PackageNotFoundError

import numpy as np
import pytest
from jsonschema import Draft202012Validator

import bonesmith
from bonesmith.learn.demo import ASSETS
from support.needs import need_module
from support.serving import codes, images, serving
from support.walking import write_walk

SPECS = {"rig": "wren/rig.json", "motion": "wren/motion.json"}
LONG = {"build": "wren/build", "out": "long", "fps": 240, "size": 2048, "supersample": 4}
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and signals")


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    """Serves `served`, which holds the demo. Beside it, `private` holds another copy."""
    top = tmp_path_factory.mktemp("mcp")
    for folder in (top / "served/wren", top / "private"):
        shutil.copytree(ASSETS, folder)
        bonesmith.build(folder / "rig.json", folder / "motion.json", folder / "build").raise_if_failed()
    with serving(top / "served") as session:
        yield session


@pytest.fixture
def private(session):
    """The folder outside, which must be as it was afterwards."""
    top = session.folder.parent

    def state():
        paths = [*top.glob("private/**/*"), *top.iterdir()]
        return {path: path.is_file() and path.read_bytes() for path in paths}

    before = state()
    yield top / "private"
    assert state() == before


def test_every_tool_has_a_flat_schema_with_every_argument_described(session):
    tools = session.portal.call(session.client.list_tools).tools
    jobs = "build import render inspect measure lint check fit parts animate pose sprite guide"
    assert {tool.name for tool in tools} == {*jobs.split(), "demo", "read", "write"}
    for tool in tools:
        Draft202012Validator.check_schema(tool.input_schema)
        assert tool.description and "$ref" not in json.dumps(tool.input_schema)
        assert all(each["description"] and each["type"] for each in tool.input_schema["properties"].values())


def test_the_demos_layers_become_a_picture_of_a_walk(session):
    session.done("demo", folder="example")
    assert len(images(session.done("parts", source="example/layers", out="hero"))) == 2
    session.done("animate", preset="walk", rig="hero/rig.json", out="hero/motion.json")
    session.done("build", rig="hero/rig.json", motion="hero/motion.json", out="hero/build")
    drawn = session.done("render", build="hero/build", out="hero/frames", animation="walk", size=256)
    (picture,) = images(drawn)
    assert drawn.structured_content["pictures"] == ["hero/frames/walk/contact.png"]
    assert len(np.unique(np.asarray(picture).reshape(-1, 3) >> 4, axis=0)) > 100
    feet = session.done("measure", build="hero/build", animation="walk", points=["foot_l"])
    across = feet.structured_content["result"]["points"][0]["x"]
    assert across["max"] - across["min"] > 50
    assert not list(session.folder.glob(".bonesmith-*"))


def test_a_bad_specs_findings_are_data_and_can_be_mended_with_no_other_tools(session):
    shutil.copy(ASSETS / "rig.json", session.folder / "wren/bad.json")
    hip = next(
        line
        for line in session.done("read", path="wren/bad.json").content[0].text.split("\n")
        if '"hip"' in line
    )
    session.done("write", path="wren/bad.json", replace=hip, text=hip.replace('"root"', '"rooot"'))
    reply = session.call("build", **SPECS | {"rig": "wren/bad.json"}, out="bad")
    (finding,) = reply.structured_content["findings"]
    assert reply.is_error and not reply.structured_content["ok"]
    assert (finding["code"], finding["pointer"]) == ("CE_UNKNOWN_NAME", "/bones/1/parent")
    assert '"root"' in finding["fix"] and finding["fix"] in reply.content[0].text
    there = session.done("read", path=finding["file"], line=finding["line"])
    assert "rooot" in there.content[0].text.split("\n")[0]
    session.done("write", path="wren/bad.json", replace="rooot", text="root")
    session.done("build", **SPECS | {"rig": "wren/bad.json"}, out="bad")


def test_every_wrong_argument_is_reported_at_once(session):
    reply = session.call("render", biuld="x", out="y", format="avi", skin=None)
    findings = reply.structured_content["findings"]
    assert [each["pointer"] for each in findings] == ["/biuld", "/format", "/build"]
    assert '"build"' in findings[0]["fix"] and "gif" in findings[1]["fix"]
    with pytest.raises(need_module("mcp").MCPError, match='did you mean "render"'):
        session.call("rendre")


def test_a_capture_is_cleaned_and_retargeted_in_one_call(session):
    write_walk(session.folder / "walk.bvh")
    reply = session.done(
        "pose", source="walk.bvh", pose="clip.json", rig=SPECS["rig"], name="real", out="real.json"
    )
    assert list(reply.structured_content["result"]) == ["clean", "retarget"] and images(reply)


def test_a_sprite_verb_shows_what_it_draws(session):
    assert len(images(session.done("sprite", verb="anim", arguments=["ranger", "--sheet=walk.png"]))) == 1
    assert "--kind" in session.done("sprite", verb="anim", arguments=["--help"]).content[0].text
    assert codes(session.call("sprite", verb="show", arguments=["--tones"])) == ["USAGE"]


def test_a_client_of_the_older_handshake_is_served(session):
    with serving(session.folder, mode="legacy") as old:
        assert "rig.json" in old.done("guide").content[0].text


def started(session):
    """A long render's future, the progress reported so far, and its process, once it is under way."""
    reports, under_way = [], threading.Event()

    async def note(progress, total, message):
        reports.append(progress)
        if len(reports) > 1 and list(session.folder.glob(".bonesmith-*")):
            under_way.set()

    future = session.start("render", LONG, progress_callback=note)
    assert under_way.wait(120)
    return future, reports, int(next(session.folder.glob(".bonesmith-*")).name.split("-")[1])


@posix
def test_a_long_call_reports_progress_and_cancelling_it_leaves_nothing(session):
    future, reports, worker = started(session)
    future.cancel()
    session.done("read")
    assert reports == sorted(set(reports)) and reports[-1] < 100
    assert not (session.folder / "long").exists() and not list(session.folder.glob(".bonesmith-*"))
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


@posix
def test_a_crash_ends_only_its_own_call(session):
    future, _, worker = started(session)
    os.kill(worker, signal.SIGKILL)
    assert codes(future.result()) == ["WORKER_DIED"]
    session.done("read")
    assert not list(session.folder.glob(".bonesmith-*"))


def test_edits_sent_together_are_all_kept(session):
    (session.folder / "notes.txt").write_text("a b c")
    edits = [{"path": "notes.txt", "replace": each, "text": each.upper()} for each in "abc"]
    assert not any(future.result().is_error for future in [session.start("write", each) for each in edits])
    assert (session.folder / "notes.txt").read_text() == "A B C"


@posix
def test_arguments_cannot_lead_outside(session, private):
    (session.folder / "door").symlink_to(private)
    reply = session.call(
        "build", rig="../private/rig.json", motion=str(private / "motion.json"), out="door/x"
    )
    assert codes(reply) == ["OUTSIDE_FOLDER"] * 3
    assert codes(session.call("read", path="door/rig.json")) == ["OUTSIDE_FOLDER"]
    reply = session.call("sprite", verb="show", arguments=["ranger", "--out", "../private/ranger.spr"])
    assert reply.is_error and codes(reply)[0] == "OUTSIDE_FOLDER"


def test_a_specs_images_cannot_lead_outside(session, private):
    rig = json.loads((ASSETS / "rig.json").read_text()) | {"images": "../private/images"}
    (session.folder / "reaching.json").write_text(json.dumps(rig))
    reply = session.call("build", **SPECS | {"rig": "reaching.json"}, out="reached", copy_images=True)
    assert reply.is_error and codes(reply)[0] == "OUTSIDE_FOLDER"
    assert not (session.folder / "reached").exists()


def test_an_atlas_page_cannot_lead_outside(session, private):
    copy = shutil.copytree(private / "build", session.folder / "copy")
    atlas = copy / "skeleton.atlas"
    atlas.write_text(atlas.read_text().replace("../images", "../../private/images"))
    reply = session.call("render", build="copy", out="stolen", size=32)
    assert reply.is_error and codes(reply)[0] == "OUTSIDE_FOLDER" and not images(reply)


@posix
def test_a_link_inside_an_output_folder_cannot_lead_outside(session, private):
    (session.folder / "frames").mkdir()
    (session.folder / "frames/walk").symlink_to(private)
    reply = session.call("render", build="wren/build", out="frames", animation="walk", size=32, fps=2)
    assert reply.is_error and codes(reply)[0] == "OUTSIDE_FOLDER"


def test_a_module_in_the_folder_is_never_imported(session):
    (session.folder / "msgspec.py").write_text("raise SystemExit(3)")
    assert "msgspec.py" in session.done("read").content[0].text


def test_it_says_why_it_cannot_start_and_keeps_stdout_for_the_protocol(cli, tmp_path, monkeypatch):
    need_module("mcp")
    outcome = cli("mcp", tmp_path / "absent")
    assert (outcome.code, outcome.out) == (2, "") and "PATH_MISSING" in outcome.err
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert "bonesmith mcp DIR" in cli("mcp").err


def test_without_the_extra_it_gives_the_install_line(cli, monkeypatch):
    def absent(name):
        raise PackageNotFoundError(name)

    monkeypatch.setattr("bonesmith.cli.mcp.version", absent)
    outcome = cli("mcp", "--json")
    assert outcome.code == 2 and ".[mcp]" in outcome.json["findings"][0]["fix"]
