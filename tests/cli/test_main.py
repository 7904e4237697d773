"""What holds of every command."""

import pytest

from bonesmith.cli.main import COMMANDS


@pytest.mark.parametrize("command", [None, *COMMANDS])
def test_help_has_an_example(cli, command):
    outcome = cli(*filter(None, [command, "--help"]))
    assert outcome.code == 0
    assert f"Example: bonesmith {command or ''}" in " ".join(outcome.out.split())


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


def test_a_bug_is_a_finding_not_a_traceback(cli, monkeypatch):
    monkeypatch.delenv("BONESMITH_DEBUG")
    monkeypatch.setattr("bonesmith.cli.guide.catalogue", lambda: 1 / 0)
    outcome = cli("guide", "--json")
    assert (outcome.code, outcome.codes, outcome.err) == (1, ["INTERNAL_ERROR"], "")


def test_guide_lists_codes_and_explains_one(cli):
    assert "A20_MESH_WEIGHTS_COHERENT" in cli("guide").out
    assert cli("guide", "a20").out == cli("guide", "A20_MESH_WEIGHTS_COHERENT").out
    assert cli("guide", "A11", "--json").json["result"]["profiles"] == ["spine-html"]
    outcome = cli("guide", "JSON_SINTAX")
    assert (outcome.code, 'did you mean "JSON_SYNTAX"' in outcome.out) == (2, True)
