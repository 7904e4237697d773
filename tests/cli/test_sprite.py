"""What holds of every verb of `bonesmith sprite`, and the run that its manual opens with."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from PIL import Image

from bonesmith.cli.sprite import SECTIONS
from support.needs import REPOSITORY

VERBS = [verb for section in SECTIONS.values() for verb in section]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("verb", VERBS)
def test_help_has_an_example_and_json(cli, verb):
    outcome = cli("sprite", verb, "--help")
    assert outcome.code == 0
    assert f"Example: bonesmith sprite {verb}" in " ".join(outcome.out.split())
    assert "--json" in outcome.out


@pytest.mark.parametrize("verb", [*VERBS, "chekc"])
def test_a_wrong_flag_exits_2_with_json(cli, verb):
    outcome = cli("sprite", verb, "--no-such-flag", "--json")
    assert (outcome.code, outcome.codes, list(outcome.json)) == (2, ["USAGE"], ["ok", "findings", "result"])


@pytest.mark.parametrize("verb", ["check", "compare", "critique", "brief", "show", "rig", "anim"])
def test_a_missing_sprite_exits_2_and_a_malformed_one_1(cli, verb):
    for absent in ("absent", "absent.spr", "x" * 999, "."):
        outcome = cli("sprite", verb, absent, "--json")
        assert (outcome.code, outcome.codes) == (2, ["PATH_MISSING"])
    Path("bad.spr").write_text("rows\n0?0\nend\n")
    outcome = cli("sprite", verb, "bad.spr", "--json")
    assert (outcome.code, outcome.json["findings"][0]["line"]) == (1, 2)


@pytest.mark.parametrize("verb", VERBS)
def test_the_example_runs(cli, verb):
    example = shlex.split(cli("sprite", verb, "--help").out.partition("Example:")[2])[1:]
    if verb in ("ask", "status"):
        cli("sprite", "init")
    for name in example[2:3]:
        if name.endswith(".sil"):
            shutil.copy(REPOSITORY / "examples/sprite/assets/ranger.sil", name)
        elif name.endswith(".spr"):
            assert cli("sprite", "anim", "ranger", "--frames", 1, "--out-spr", name).code == 0
        elif name.endswith(".anm"):
            assert cli("sprite", "anim", "ranger", "--out-anm", name).code == 0
        elif verb == "import":
            assert cli("sprite", "anim", "ranger", "--frames", 1, "--scale", 3, "--out-png", name).code == 0
    outcome = cli(*example, "--json")
    assert (outcome.code, list(outcome.json)) == (0, ["ok", "findings", "result"]), outcome.out


def test_the_documented_run_goes_from_a_sentence_to_a_green_build(cli):
    page = (REPOSITORY / "docs" / "sprites.md").read_text(encoding="utf-8")
    for line in re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1].splitlines():
        program, *words = shlex.split(line, comments=True)
        if program == "cp":
            for source in words[:-1]:
                shutil.copy(source.replace("$REPO", str(REPOSITORY)), words[-1])
        else:
            outcome = cli(*words, "--json")
            assert (program, outcome.code, outcome.codes) == ("bonesmith", 0, []), outcome.out
    assert [asset["state"] for asset in outcome.json["result"]["assets"]] == ["ok"]
    assert "walk" in json.loads(Path("spine/build/skeleton.json").read_text())["animations"]
    sheet = json.loads(Path("sheet.json").read_text())
    with Image.open("sheet.png") as picture:
        assert (len(sheet["frames"]), picture.width) == (8, sheet["meta"]["size"]["w"])
