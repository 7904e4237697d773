"""`build` and `explain` as commands: what reaches the disk, and that it is always the same bytes."""

import json
import subprocess
import sys

import pytest

from support.cli import run_process
from support.needs import each_shared, shared_data
from support.specs import creature, cut, minimal, write_png


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_green_build_prints_two_lines_and_validates(cli, tmp_path):
    flags = [*creature(tmp_path).save(), "--out", tmp_path / "a/b"]
    outcome = cli("build", *flags)
    assert outcome.code == 0
    assert len(outcome.out.splitlines()) == 2
    assert "PASS  A18_DETERMINISTIC_EMIT" in cli("build", *flags, "-v").out
    files = cli("build", *flags, "--json").json["result"]["files"]
    assert files == [
        str(tmp_path / "a/b" / f"skeleton.{suffix}")
        for suffix in ("json", "atlas", "model.json", "meta.json")
    ]
    assert cli("validate", tmp_path / "a/b").code == 0


def test_exit_codes(cli, tmp_path):
    project = minimal(tmp_path)
    flags = project.save()
    assert cli("build", *flags, "--out", project.out, "--images", tmp_path / "none").code == 2
    assert cli("build", *flags, "--out", project.out, "--manifest", tmp_path / "none.json").code == 2
    assert cli("build", *flags, "--out", tmp_path / "rig.json").code == 2
    project.edit("/rig/slots/0/bone", "nope").save()
    assert cli("build", *flags, "--out", project.out).code == 1


def test_the_images_flag_overrides_the_rig(cli, tmp_path):
    write_png(tmp_path / "other/box.png", 7, 9)
    flags = minimal(tmp_path).edit("/rig/images", "gone").save()
    assert cli("build", *flags, "--out", tmp_path / "out", "--images", tmp_path / "other").code == 0
    assert (tmp_path / "out/skeleton.atlas").read_text().startswith("../other/box.png\nsize: 7, 9\n")


def test_a_red_gate_leaves_the_old_build_whole(tmp_path):
    project = creature(tmp_path)
    project.skeleton()
    before = contents(project.out)
    assert not project.edit("/motion/physics/flick/mass", 0).build().ok
    assert contents(project.out) == before


def test_a_rebuild_replaces_only_what_it_wrote(tmp_path):
    project = minimal(tmp_path)
    project.skeleton()
    (project.out / "notes.txt").write_text("mine")
    assert project.edit("/rig/bones/1/y", 7).skeleton()["bones"][1]["y"] == 7
    assert (project.out / "notes.txt").read_text() == "mine"
    (project.out / "skeleton.json").write_text("edited")
    before = contents(project.out)
    assert [finding.code for finding in project.build().findings] == ["OUTPUT_NOT_OURS"]
    assert contents(project.out) == before


def test_an_export_in_the_way_is_kept(tmp_path):
    project = minimal(tmp_path)
    project.out.mkdir()
    (project.out / "skeleton.json").write_text("{}")
    assert not project.build().ok
    assert contents(project.out) == {"skeleton.json": b"{}"}


def test_page_paths_hold_through_a_symlinked_output(tmp_path):
    project = minimal(tmp_path / "project")
    (tmp_path / "far/away").mkdir(parents=True)
    (tmp_path / "project/link").symlink_to(tmp_path / "far/away")
    project.out = tmp_path / "project/link/build"
    project.skeleton()
    assert (project.out / (project.out / "skeleton.atlas").read_text().split("\n")[0]).is_file()


def test_bytes_do_not_depend_on_locale_folder_or_hash_seed(tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONHASHSEED": "1"}
    builds = []
    for name, inside, env in (("one", True, ascii_only), ("two/deep", False, {"LC_ALL": "de_DE.UTF-8"})):
        project = creature(tmp_path / name).edit("/motion/animations/待机", {"duration": 0})
        write_png(project.folder / "images/头e\u0301.png", 5, 5)
        flags = project.edit("/rig/skins/default/torso/torso/image", "头\u00e9.png").save()
        flags = ["--rig", "rig.json", "--motion", "motion.json"] if inside else flags
        cwd, out = (project.folder, "build") if inside else (tmp_path, project.out)
        assert run_process("build", *flags, "--out", out, cwd=cwd, env=env).code == 0
        builds.append(contents(project.out))
    assert builds[0] == builds[1]
    assert "待机".encode() in builds[0]["skeleton.json"]
    assert not any(str(tmp_path).encode() in data for data in builds[0].values())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_specs_are_read_as_people_save_them(encoding, cli, tmp_path):
    project = cut(tmp_path)
    project.skeleton()
    before, flags = contents(project.out), project.save()
    for path in flags[1::2]:
        text = "// Saved by hand.\n" + path.read_text().removesuffix("\n}") + ",\n}"
        path.write_text(text, encoding=encoding, newline="\r\n")
    assert cli("build", *flags, "--out", project.out).code == 0
    assert contents(project.out) == before


def test_build_and_explain_import_neither_numpy_nor_pillow(tmp_path):
    flags = list(map(str, creature(tmp_path).save()))
    script = (
        "import sys; from bonesmith.cli.main import run\n"
        f"assert run(['build', *{flags}, '--out', {str(tmp_path / 'out')!r}]) == 0\n"
        f"assert run(['explain', *{flags}]) == 0\n"
        "assert not {'numpy', 'PIL'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_explain_says_the_same_of_specs_and_of_their_build(cli, tmp_path):
    project = creature(tmp_path).edit("/rig/slots/-", {"name": "hat", "bone": "root"})
    result = cli("explain", *project.save(), "--json").json["result"]
    assert not project.out.exists()
    project.skeleton()
    assert cli("explain", project.out, "--json").json["result"] == result
    assert result["droppedSlots"] == ["hat"]
    assert result["bones"][3]["world"] == [37.59, 86.32, -20]
    rows = [line.split() for line in cli("explain", project.out).out.splitlines()]
    assert ["0.375", "0", "bezier"] in rows
    assert ["0.25", "tail=2", "arm=-4"] in rows


def test_explain_ignores_no_flag_silently(cli, tmp_path):
    project = minimal(tmp_path)
    flags = project.save()
    assert cli("explain", *flags, "--out", project.out, "--json").codes == ["USAGE"]
    for arguments in (
        [],
        flags[:2],
        [tmp_path, *flags],
        [*flags, "--atlas", "a"],
        [tmp_path, "--images", "a"],
    ):
        assert cli("explain", *arguments).code == 2
    assert cli("explain", *project.edit("/rig/slots/0/bone", "nope").save(), "--json").codes == [
        "CE_UNKNOWN_NAME"
    ]


@pytest.mark.parametrize("name", each_shared("spine/4.3/*/*.json"))
def test_explain_reads_real_exports(name, cli):
    path = shared_data(name)
    out = cli("explain", path).out
    assert all(f'animation "{animation}"' in out for animation in json.loads(path.read_bytes())["animations"])
