"""`init`, `ask`, `brief`, `critique` and `compare`."""

from pathlib import Path

import pytest
from PIL import Image

from bonesmith.author.sprite.briefs import NEEDS
from bonesmith.author.sprite.kinds import KINDS
from support.workshop import SIL, answer, edit, start

PROJECT = Path("ressort.proj")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("canvas", ["12x16", "13x33", "24x40", "32x48", "64x32", "48x96"])
def test_the_figure_in_a_brief_passes_on_any_canvas(cli, canvas):
    start(cli, canvas)
    assert cli("sprite", "check", "hero", "--json").json["findings"] == []


def test_a_brief_inherits_the_project(cli):
    start(cli)
    edit(PROJECT, r"^part \w+_lower.*\n|^materials.*\n", "", count=0)
    edit(PROJECT, "anchor 12 40", 'anchor 10 38\nstyle "no hats"')
    brief = answer(cli)
    assert all(words in brief for words in ("40 rows of 24", "row 37", "- no hats", "hero.sil", "hero.rig"))
    assert "leg_back_lower" not in brief
    assert cli("sprite", "check", "hero", "--json").json["findings"] == []


def test_a_skeleton_that_is_no_biped_gets_no_figure(cli):
    PROJECT.write_text("part torso\npart wing parent=torso")
    brief = answer(cli)
    assert "  wing parent=torso" in brief
    assert not SIL.exists()


def test_like_shows_the_reference_and_the_request_is_remembered(cli):
    brief = start(cli)
    assert cli("sprite", "ask", "--name", "hero").out == brief
    tone = cli("sprite", "critique", "drone", "--json").json["result"]["tone"]
    liked = cli("sprite", "ask", "--name", "hero", "--like", "drone").out
    assert all(row in liked for row in tone)


@pytest.mark.parametrize("name", ["../hero", "a/b", ".", "", "-x", "nul"])
def test_a_name_cannot_choose_where_to_write(cli, tmp_path, name):
    cli("sprite", "init")
    outcome = cli("sprite", "ask", "a cat", f"--name={name}", "--json")
    assert (outcome.code, outcome.codes, list(tmp_path.rglob("*.ask"))) == (2, ["USAGE"], [])


@pytest.mark.parametrize("words", [["status"], ["ask", "a cat", "--name", "cat"]])
def test_without_a_project_the_fix_is_init(cli, words):
    outcome = cli("sprite", *words, "--json")
    assert (outcome.code, outcome.codes) == (2, ["SPRITE_NO_PROJECT"])


@pytest.mark.parametrize("flags", [["--canvas", "big"], ["--materials", "navi"], ["--materials", "red," * 6]])
def test_a_wrong_init_writes_nothing(cli, tmp_path, flags):
    assert (cli("sprite", "init", *flags).code, list(tmp_path.iterdir())) == (2, [])


def test_init_keeps_a_project_that_is_there(cli):
    assert [cli("sprite", "init").code, cli("sprite", "init").code] == [0, 0]
    assert cli("sprite", "init", "--canvas", "16x16", "--json").codes == ["OUTPUT_NOT_OURS"]
    assert cli("sprite", "init", "--canvas", "16x16", "--force").code == 0
    assert "canvas 16x16" in PROJECT.read_text()


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_blind_critique_withholds_the_name_and_the_request(cli, flags):
    start(cli)
    blind, told = (cli("sprite", "critique", "hero", *flags, *more).out for more in (["--blind"], []))
    assert [(word in blind, word in told) for word in ("hero", "gunman")] == [(False, True)] * 2
    assert "What is this a picture of?" in blind


@pytest.mark.parametrize("kind", KINDS)
def test_a_rigging_brief_gives_coordinates_and_the_grammar(cli, kind):
    start(cli)
    brief = cli("sprite", "brief", "hero", "--for", kind).out
    assert NEEDS[kind] in " ".join(brief.split())
    assert "part NAME x=X0,X1" in brief
    assert next(line for line in brief.splitlines() if line.startswith("39 ")).endswith("  7,11 13,17")


def test_compare_stands_sprites_on_one_line_over_their_facts(cli):
    Path("a.spr").write_text("rows\n00\n00\n00\nend\n")
    Path("b.spr").write_text("rows\n0.0\nend\n")
    lines = [
        line.split()
        for line in cli("sprite", "compare", "a.spr", "b.spr", "--contact", "c.png").out.split("\n")
    ]
    assert lines[:4] == [["a.spr", "b.spr"], ["@@"], ["@@"], ["@@", "@.@"]]
    assert ["largest", "mass", "6", "1"] in lines
    with Image.open("c.png") as picture:
        assert picture.format == "PNG"


def test_a_wide_comparison_wraps(cli):
    lines = cli("sprite", "compare", *["ranger"] * 6).out.splitlines()
    assert max(map(len, lines)) <= 160
    assert sum(line.count("ranger") for line in lines) == 6
