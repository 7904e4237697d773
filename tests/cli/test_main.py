"""What holds of every command."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from bonesmith.formats.sprites.spr_file import spr_text
from bonesmith.learn.demo import ASSETS
from bonesmith.play.stage.scenes import PRACTICE
from support.commands import commands
from support.layering import flattened, layers_of, write_psd
from support.needs import need_module
from support.tasting import RIG, figure
from support.walking import write_walk

COMMANDS = commands()
LEAVES = [name for name, command in COMMANDS.items() if not isinstance(command, click.Group)]
# Added to an example, so that it ends soon and without a person.
SHORTER = {"evolve walk": "--gens 1 --pop 8", "taste": "--auto", "bench make": "--fps 1 --size 64"}
# In order: a later example reads what an earlier one wrote. tests/cli/test_sprite.py runs those of `sprite`.
STORIES = {
    "learn": ["demo", "guide", "skills install", "schema", "mcp", "bench ladder", "exam start", "exam grade"],
    "rig": [
        *("build", "validate", "explain", "measure", "sample", "lint", "inspect", "render", "check", "web"),
        *("review", "bench", "import", "diff", "bench make", "fit", "animate", "pose clean", "pose retarget"),
        *("parts inputs", "parts assemble", "parts propose", "parts build", "parts check"),
    ],
    "taste": ["taste", "taste report", "taste winner", "evolve fit", "evolve walk"],
    "stage": ["stage scene", "stage sim", "stage verify", "stage shot", "stage play"],
}


def example_of(name):
    return shlex.split(COMMANDS[name].epilog.removeprefix("Example: bonesmith").partition(">")[0])


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example(cli, name):
    outcome = cli(*name.split(), "-h")
    assert outcome.code == 0
    assert f"Example: bonesmith {name}" in " ".join(outcome.out.split())


@pytest.mark.parametrize("name", sorted(COMMANDS.keys() - LEAVES))
def test_a_groups_example_is_that_of_one_of_its_commands(name):
    words = example_of(name)
    assert any(example_of(leaf)[: len(words)] == words for leaf in LEAVES)


@pytest.mark.parametrize("name", LEAVES)
def test_flags_agree_across_commands(name):
    options = {each.opts[-1]: each for each in COMMANDS[name].params if isinstance(each, click.Option)}
    assert [flag for flag, option in options.items() if not (option.help or option.hidden)] == []
    assert options["--json"].is_flag or name == "check"  # Which may also name a file.
    assert "--force" not in options or options["--force"].is_flag
    assert "--verbose" not in options or "-v" in options["--verbose"].opts
    assert "--out" not in options or isinstance(options["--out"].type, click.Path)
    assert options.keys().isdisjoint({"--output", "--overwrite", "--anim"})


def test_every_command_is_in_a_story():
    told = [name for story in STORIES.values() for name in story]
    assert sorted(told) == sorted(name for name in LEAVES if not name.startswith("sprite "))


def prepare(name, cli, monkeypatch):
    """Supplies what the example takes for granted."""
    if name == "mcp":
        need_module("mcp")
        monkeypatch.setattr("bonesmith.mcp.server.serve", lambda folder: None)
    elif name == "build":
        shutil.copytree(ASSETS, ".", dirs_exist_ok=True)
    elif name == "import":
        shutil.copytree("build", "export")
        shutil.move("export/skeleton.json", "export/hero.json")
        shutil.move("export/skeleton.meta.json", "export/hero.meta.json")
    elif name == "fit":
        cli("render", "build", "--out", "stills", "--animation", "walk", "--fps", 2, "--size", 64)
        Path("stills/walk/f0002.png").unlink()
        shutil.move("stills/walk", "poses")
    elif name == "pose clean":
        write_walk(Path("walk.bvh"))
    elif name == "parts inputs":
        shutil.rmtree("hero")
        layers = layers_of(Path("build"), size=160)[0]
        write_psd(layers, "art.psd")
        flattened(layers).save("painting.png")
    elif name == "taste":
        Path("hero.spr").write_text(spr_text(figure()[0]), encoding="utf-8")
        Path("hero.rig").write_text(RIG, encoding="utf-8")
    elif name == "stage scene":
        Path("level.rml").write_text(PRACTICE, encoding="utf-8")
    elif name == "stage play":
        need_module("pygame")
        monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
        monkeypatch.setattr("bonesmith.play.stage.view.window.Window.commands", lambda window: ["quit"])


@pytest.mark.parametrize("story", STORIES)
def test_every_example_runs(cli, tmp_path, monkeypatch, story):
    monkeypatch.chdir(tmp_path)
    for name in STORIES[story]:
        prepare(name, cli, monkeypatch)
        outcome = cli(*example_of(name), *SHORTER.get(name, "").split(), "--json")
        # The exam's task has not been done, and the server's output is its protocol.
        assert outcome.code == (1 if name == "exam grade" else 0), (name, outcome.out)
        assert name == "mcp" or list(outcome.json) == ["ok", "findings", "result"]


def test_no_help_loads_a_heavy_library():
    heavy = ["numpy", "PIL", "scipy", "shapely", "pygame", "mcp", "tqdm"]
    script = f"""
import sys
from bonesmith.cli.main import run
import bonesmith.stage
for name in {list(COMMANDS)}:
    run([*name.split(), "--help"])
    assert not (loaded := [each for each in {heavy} if each in sys.modules]), (name, loaded)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_json_before_the_command_is_told_where_to_go(cli):
    outcome = cli("--json", "guide")
    assert (outcome.code, outcome.json["findings"][0]["fix"]) == (2, "put it after the command's name")


@pytest.mark.parametrize("command", [*filter(None, COMMANDS), "biuld", "stage verfiy"])
def test_a_wrong_invocation_exits_2_with_json(cli, command):
    outcome = cli(*command.split(), "--no-such-flag", "--json")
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
    assert "A20_MESH_WEIGHTS_COHERENT" in cli("guide", "codes").out
    assert cli("guide", "a20").out == cli("guide", "A20_MESH_WEIGHTS_COHERENT").out
    assert cli("guide", "A11", "--json").json["result"]["profiles"] == ["spine-html"]
    outcome = cli("guide", "JSON_SINTAX")
    assert (outcome.code, 'did you mean "JSON_SYNTAX"' in outcome.out) == (2, True)
