import os
import shlex
from pathlib import Path

import pytest

from support.workshop import RIG, SIL, SPR, edit, start


@pytest.fixture
def state(cli, tmp_path, monkeypatch):
    """Returns the one asset's state, having run the command that it advises if `follow`."""
    monkeypatch.chdir(tmp_path)
    start(cli)

    def look(follow=False):
        outcome = cli("sprite", "status", "--json")
        [asset] = outcome.json["result"]["assets"]
        assert (outcome.code, asset["next"] is None) == (0, asset["state"] == "ok")
        if follow:
            assert cli(*shlex.split(asset["next"])[1:]).code == 0
        return asset["state"]

    return look


@pytest.mark.parametrize(
    ("path", "pattern", "new", "expected"),
    [
        (RIG, "y=1,11", "y=3,11", "uncovered"),
        (RIG, "y=1,11", "y=one", "malformed"),
        (SIL, "anchor 12 40", "anchor 12 38", "failing"),
        (
            RIG,
            r"(?s).+",
            "part torso x=0,23 y=12,39 pivot=11,25\npart head x=0,23 y=0,11 pivot=11,12",
            "flat rig",
        ),
    ],
)
def test_a_fault_names_the_state(state, path, pattern, new, expected):
    edit(path, pattern, new)
    assert state() == expected


def test_a_missing_file_leads_to_the_task_of_writing_it(state):
    RIG.unlink()
    assert state(follow=True) == "no rig"
    SIL.unlink()
    assert state(follow=True) == "no drawing"


def test_each_advised_command_advances_the_asset_from_any_folder(cli, state, monkeypatch):
    assert [state(follow=True), state()] == ["stale spr", "ok"]
    assert cli("sprite", "anim", SPR, "--rig", RIG, "--out-anm", "my moves/walk.anm").code == 0
    edit(Path("ressort.proj"), "light -1", "light 1")
    monkeypatch.chdir("my moves")
    assert [state(follow=True), state(follow=True), state()] == ["stale spr", "stale anm", "ok"]


def test_staleness_is_content_and_not_dates(cli, state):
    state(follow=True)
    cli("sprite", "anim", "hero", "--out-anm", "walk.anm")
    edit(RIG, r"\Z", "# a comment\n")
    SPR.write_bytes(SPR.read_bytes().replace(b"\n", b"\r\n"))
    for old in (SPR, "walk.anm"):
        os.utime(old, (0, 0))
    assert state() == "ok"
    edit(RIG, "pivot=9,13", "pivot=9,16")
    os.utime(RIG, (0, 0))
    assert state() == "stale anm"


def test_an_edited_spr_is_not_given_up_without_a_word(cli, state):
    state(follow=True)
    edit(SPR, "anchor 12", "anchor 11")
    assert "was edited" in cli("sprite", "status").out
    assert [state(follow=True), state()] == ["stale spr", "ok"]


def test_an_unreadable_recipe_warns(cli, state):
    Path("walk.anm").write_text("sprit hero")
    outcome = cli("sprite", "status", "--json")
    assert (outcome.code, outcome.codes) == (0, ["LINE_UNKNOWN"])
