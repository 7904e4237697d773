"""The import command: what it prints, and what it will and will not replace."""

import json
import shlex

import pytest

from support.exports import Specimen
from support.roundtrip import bonesmith, rebuild
from support.specs import minimal


@pytest.fixture
def specimen(tmp_path):
    (tmp_path / "export").mkdir()
    return Specimen(tmp_path / "export").bare()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_it_ends_with_a_command_that_builds(cli, specimen, tmp_path):
    outcome = cli("import", specimen.write(), "--out", tmp_path / "my rig")
    lines = outcome.out.splitlines()
    assert (outcome.code, len(lines)) == (0, 3)
    assert cli(*shlex.split(lines[-1].removeprefix("next: bonesmith"))).code == 0


def test_running_it_twice_changes_nothing(cli, specimen, tmp_path):
    out = tmp_path / "specs"
    result = bonesmith("import", specimen.write(), "--out", out)["result"]
    assert (result["version"], result["drift"], len(result["images"])) == ("4.3.13", 0, 3)
    first = contents(out)
    assert cli("import", specimen.folder, "--out", out).code == 0
    assert contents(out) == first


@pytest.mark.parametrize("edited", ["rig.json", "motion.json", "images/eye.png"])
def test_an_edit_is_replaced_only_by_force(cli, specimen, tmp_path, edited):
    out = tmp_path / "specs"
    bonesmith("import", specimen.write(), "--out", out)
    (out / edited).write_bytes((out / edited).read_bytes() + b"\n")
    before = contents(out)
    outcome = cli("import", specimen.edit({"/bones/1/x": 5}).write(), "--out", out, "--json")
    assert (outcome.code, outcome.codes) == (1, ["OUTPUT_NOT_OURS"])
    assert "--force" in outcome.json["findings"][0]["fix"]
    assert contents(out) == before
    bonesmith("import", specimen.folder, "--out", out, "--force")
    assert contents(out)[out / edited] != before[out / edited]


def test_someone_elses_spec_is_not_replaced(cli, specimen, tmp_path):
    (tmp_path / "rig.json").write_text("mine")
    assert cli("import", specimen.write(), "--out", tmp_path, "--json").codes == ["OUTPUT_NOT_OURS"]


def test_a_new_export_replaces_the_old_specs_and_only_their_unedited_images(specimen, tmp_path):
    out = tmp_path / "specs"
    (out / "images").mkdir(parents=True)
    (out / "images" / "tail.png").write_bytes((specimen.folder / "tail.png").read_bytes())
    bonesmith("import", specimen.write(), "--out", out)
    (out / "images" / "eye.png").write_bytes(b"painted over")
    project = minimal(tmp_path / "other")
    project.skeleton()
    bonesmith("import", project.out, "--out", out, "--force")
    assert {path.name for path in (out / "images").iterdir()} == {"box.png", "eye.png", "tail.png"}
    assert json.loads((out / "rig.json").read_text())["name"] == "other"


def test_an_export_that_cannot_be_posed_leaves_the_old_specs_whole(cli, specimen, tmp_path):
    out = tmp_path / "specs"
    bonesmith("import", specimen.write(), "--out", out)
    before = contents(out)
    assert cli("import", specimen.edit({"/slots/0/bone": "nobody"}).write(), "--out", out).code == 1
    assert contents(out) == before


def test_specs_that_do_not_build_say_so_and_never_replace_ones_that_do(cli, specimen, tmp_path):
    bonesmith("import", specimen.write(), "--out", tmp_path / "old")
    before = contents(tmp_path / "old")
    specimen.edit({"/bones/8/x": 1e12}).write()
    for out in (tmp_path / "old", tmp_path / "new"):
        outcome = cli("import", specimen.folder, "--out", out, "--json")
        assert (outcome.code, outcome.codes) == (1, ["FIELD_VALUE", "IMPORT_DOES_NOT_BUILD"])
        assert outcome.json["findings"][0]["file"] == str(out / "rig.json")
    assert contents(tmp_path / "old") == before
    assert (tmp_path / "new" / "rig.json").exists()


@pytest.mark.parametrize(("end", "duration"), [(1, 1.01), (2 / 3, 2 / 3), (68 / 12, 68 / 12)])
def test_what_only_the_meta_file_holds_is_carried(tmp_path, end, duration):
    project = minimal(tmp_path / "first")
    mix = {"default": 0.2, "pairs": [["bob", "bob", 0.1]]}
    invariants = {"meshSlots": 2, "detached": [{"bone": "root", "notUnder": "box", "why": "it is the root"}]}
    project.edit("/motion/mix", mix).edit("/rig/invariants", invariants)
    project.edit("/motion/animations/bob/tracks/0/keys/2/t", end)
    project.edit("/motion/animations/bob/duration", duration).edit(
        "/motion/animations/bob/loop", False
    ).skeleton()
    bonesmith("import", project.out, "--out", tmp_path / "second")
    rebuild(tmp_path / "second")
    first, second = (
        json.loads((tmp_path / name / "build" / "skeleton.meta.json").read_text())
        for name in ("first", "second")
    )
    for key in ("mix", "invariants", "animations"):
        assert second[key] == first[key]
