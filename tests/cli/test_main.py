"""What holds of every command."""

import shlex
import shutil
from pathlib import Path

import pytest

from bonesmith.cli.main import COMMANDS
from bonesmith.learn.demo import ASSETS
from support.layering import layers_of, write_psd
from support.walking import write_walk


@pytest.mark.parametrize("command", [None, *COMMANDS])
def test_help_has_an_example(cli, command):
    outcome = cli(*filter(None, [command, "--help"]))
    assert outcome.code == 0
    assert f"Example: bonesmith {command or ''}" in " ".join(outcome.out.split())


def test_every_example_runs(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ASSETS, tmp_path / "work"))
    for command in COMMANDS:
        if command == "import":
            shutil.copytree("build", "export")
            shutil.move("export/skeleton.json", "export/hero.json")
        if command == "fit":
            cli("render", "build", "--out", "stills", "--animation", "walk", "--fps", 2, "--size", 128)
            Path("stills/walk/f0002.png").unlink()
            shutil.move("stills/walk", "poses")
        if command == "pose":
            write_walk(Path("walk.bvh"))
        if command == "parts":
            write_psd(layers_of(Path("build"), size=240)[0], "art.psd")
        example = cli(command, "--help").out.partition("Example:")[2].partition(">")[0]
        outcome = cli(*shlex.split(example)[1:], "--json")
        assert (outcome.code, list(outcome.json)) == (0, ["ok", "findings", "result"]), outcome.out


def test_json_before_the_command_is_told_where_to_go(cli):
    outcome = cli("--json", "guide")
    assert (outcome.code, outcome.json["findings"][0]["fix"]) == (2, "put it after the command's name")


@pytest.mark.parametrize("command", [*COMMANDS, "biuld"])
def test_a_wrong_invocation_exits_2_with_json(cli, command):
    outcome = cli(command, "--no-such-flag", "--json")
    assert (outcome.code, outcome.codes, outcome.json["ok"]) == (2, ["USAGE"], False)
    assert list(outcome.json) == ["ok", "findings", "result"]


@pytest.mark.parametrize("command", [["validate"], ["sample"], ["render", "--out", "out"]])
def test_a_missing_path_exits_2_and_bad_content_1(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    for path in ("absent", "x" * 999, "."):
        outcome = cli(*command, path, "--json")
        assert (outcome.code, outcome.codes) == (2, ["PATH_MISSING"])
    (tmp_path / "skeleton.json").write_text("{")
    (tmp_path / "skeleton.atlas").touch()
    outcome = cli(*command, ".", "--json")
    assert (outcome.code, outcome.codes) == (1, ["A00_ROUNDTRIP_PARSE"])


@pytest.mark.parametrize(
    ("error", "code", "file"),
    [
        (ValueError("\ud800"), "INTERNAL_ERROR", None),
        (MemoryError(), "OUT_OF_MEMORY", None),
        (PermissionError(13, "Permission denied", "locked/file"), "FILE_UNREADABLE", "locked/file"),
    ],
)
def test_an_unexpected_error_is_a_finding_not_a_traceback(cli, monkeypatch, error, code, file):
    def fail():
        raise error

    monkeypatch.delenv("BONESMITH_DEBUG")
    monkeypatch.setattr("bonesmith.cli.guide.catalogue", fail)
    outcome = cli("guide", "--json")
    assert (outcome.code, outcome.codes, outcome.err) == (1, [code], "")
    assert outcome.json["findings"][0]["file"] == file


def test_a_name_in_full_width_letters_gets_the_plain_one(cli):
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in "render")
    assert 'did you mean "render"' in cli(wide).out


def test_guide_lists_codes_and_explains_one(cli):
    assert "A20_MESH_WEIGHTS_COHERENT" in cli("guide").out
    assert cli("guide", "a20").out == cli("guide", "A20_MESH_WEIGHTS_COHERENT").out
    assert cli("guide", "A11", "--json").json["result"]["profiles"] == ["spine-html"]
    outcome = cli("guide", "JSON_SINTAX")
    assert (outcome.code, 'did you mean "JSON_SYNTAX"' in outcome.out) == (2, True)
