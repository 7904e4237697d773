import re
from pathlib import Path

import pytest

from bonesmith.learn.guide.pages import page
from bonesmith.learn.skills import install
from bonesmith.learn.skills.install import skills
from support.examples import run_examples

RIG = Path("bonesmith-rig/SKILL.md")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("home", "project"):
        (tmp_path / name).mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "home"


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file()}


def expected(*folders):
    return {f"{folder}/{name}/SKILL.md" for folder in folders for name in skills()}


@pytest.mark.parametrize("name", skills())
@pytest.mark.usefixtures("wren_folder")
def test_every_example_runs(name, cli, monkeypatch):
    slow = "bonesmith parts build hero.psd --out hero\n"
    assert slow in page("layers")  # The guide's test runs it, on the same files.
    run_examples(skills()[name].replace(slow, ""), cli, monkeypatch)


def test_each_is_short_and_in_the_agent_skills_format(cli):
    for path in map(Path, cli("skills", "install", "--dir", "here", "--json").json["result"]["files"]):
        text = path.read_text(encoding="utf-8")
        # A colon or a hash would end a plain YAML scalar.
        head = re.match(r"---\nname: (.{1,64})\ndescription: \w[^:#<>\n]{1,1023}\nlicense: MIT\n---\n", text)
        assert head[1] == path.parent.name
        assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", head[1])
        assert len(text) < 2000
    assert files_in(".") == expected("here")


def test_they_go_in_the_project_unless_global(cli, home):
    usual = expected(".claude/skills", ".agents/skills")
    assert set(cli("skills", "install", "--json").json["result"]["files"]) == usual
    assert (files_in("."), files_in(home)) == (usual, set())
    assert cli("skills", "install", "--global").code == 0
    assert files_in(home) == usual


def test_a_rerun_updates_what_is_unedited(cli, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(install, "skills", lambda: {"bonesmith-rig": "An older text.\n"})
        cli("skills", "install", "--dir", "here")
    assert ("here" / RIG).read_text().startswith("An older")
    assert cli("skills", "install", "--dir", "here").code == 0
    assert ("here" / RIG).read_text().startswith(skills()["bonesmith-rig"])


def test_an_edited_skill_is_replaced_only_by_force(cli):
    cli("skills", "install", "--dir", ".agents/skills")
    path, notes = ".agents/skills" / RIG, (".agents/skills" / RIG).with_name("notes.md")
    edited = path.read_text().replace("# Rig a character", "# Rig it our way")
    path.write_text(edited)
    notes.write_text("ours")
    outcome = cli("skills", "install", "--json")
    assert (outcome.code, outcome.codes) == (1, ["OUTPUT_NOT_OURS"])
    assert "--force" in outcome.json["findings"][0]["fix"]
    assert (path.read_text(), Path(".claude").exists()) == (edited, False)
    assert cli("skills", "install", "--force").code == 0
    assert ("our way" in path.read_text(), notes.read_text()) == (False, "ours")


def test_folders_that_are_linked_are_written_once(cli):
    Path(".agents/skills").mkdir(parents=True)
    Path(".claude").mkdir()
    Path(".claude/skills").symlink_to("../.agents/skills")
    assert len(cli("skills", "install", "--json").json["result"]["files"]) == len(skills())
    assert Path(".claude/skills").is_symlink()
    assert files_in(".agents") == expected("skills")


def test_a_wrong_place_is_a_finding_and_nothing_is_written(cli, home):
    Path(".agents").write_text("a file")
    assert cli("skills", "install", "--dir", "here", "--global", "--json").codes == ["USAGE"]
    assert cli("skills", "install", "--json").codes == ["OUTPUT_UNWRITABLE"]
    assert (files_in("."), files_in(home)) == ({".agents"}, set())
