"""The flags that change what `build` writes: each result works, and no file is left over or lost."""

import json
import shutil

import pytest

from bonesmith.compiler.packer import pack
from bonesmith.formats.spine import downgrade
from bonesmith.formats.spine.binary import write
from support.cli import run_process
from support.oracle import ask, assert_close
from support.specs import creature, gallery, minimal, write_png

PLAIN = {"skeleton.json", "skeleton.atlas", "skeleton.meta.json", "skeleton.model.json"}
FLAGS = ["--pack", "--pack --pma --binary --copy-images", "--binary", "--copy-images", "--target 4.2"]


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def build(cli, project, flags=""):
    return cli("build", *project.save(), "--out", project.out, *flags.split(), "--json")


def portable(folder):
    """Nothing in it is new in 4.3, or plays differently there."""
    project = creature(folder).edit("/motion/physics", ...)
    del project.rig["constraints"][1:], project.motion["animations"]["wave"]["tracks"][4:]
    return project


@pytest.mark.parametrize("flags", FLAGS)
def test_every_command_reads_the_result(cli, tmp_path, flags):
    project = portable(tmp_path)
    assert build(cli, project, flags).codes == []
    assert cli("build", *project.save(), "--out", tmp_path / "plain").code == 0
    for skeleton in (project.out, *project.out.glob("*.skel")):
        assert cli("validate", skeleton, "--json").codes == []
        assert cli("sample", skeleton, "--animation", "nod").code == 0
    assert cli("render", project.out, "--out", tmp_path / "frames", "--size", 32).code == 0
    for skeleton in (project.out / "skeleton.json", *project.out.glob("*.skel")):
        assert_close(ask("compare", tmp_path / "plain/skeleton.json", skeleton))


def test_bytes_are_the_same_in_another_process_and_folder(cli, tmp_path):
    first, second = creature(tmp_path / "a"), creature(tmp_path / "b/c")
    assert build(cli, first, FLAGS[1]).code == 0
    env = {"PYTHONHASHSEED": "7", "LC_ALL": "C"}
    assert run_process("build", *second.save(), "--out", second.out, *FLAGS[1].split(), env=env).code == 0
    assert contents(first.out) == contents(second.out)


def test_a_rebuild_leaves_no_stale_file_and_keeps_the_rest(cli, tmp_path):
    project = creature(tmp_path).edit("/rig/skins/default/torso/torso/path", "a/b/torso")
    assert build(cli, project, "--pack --page-size 80 --binary --copy-images").code == 0
    assert {"skeleton_2.png", "skeleton.skel", "images/a/b/torso.png"} < set(contents(project.out))
    (project.out / "mine.png").write_text("mine")
    (project.out / "skeleton_2.png").write_text("edited")
    assert build(cli, project).code == 0
    assert {path.name for path in project.out.iterdir()} == PLAIN | {"mine.png", "skeleton_2.png"}
    assert build(cli, project, "--pack --page-size 80").codes[-1] == "OUTPUT_NOT_OURS"


def test_copying_onto_the_art_itself_never_deletes_it(cli, tmp_path):
    project = minimal(tmp_path)
    project.out = tmp_path
    for flags in ("--copy-images", "--copy-images", "--pack"):
        assert build(cli, project, flags).code == 0
    assert (tmp_path / "images/box.png").is_file()


def test_copies_that_the_rig_has_come_to_use_are_kept(cli, tmp_path):
    project = minimal(tmp_path)
    assert build(cli, project, "--copy-images").code == 0
    assert build(cli, project.edit("/rig/images", "build/images")).code == 0
    assert (project.out / "images/box.png").is_file()


def test_a_copied_build_stands_alone(cli, tmp_path):
    project = creature(tmp_path / "project")
    project.edit("/rig/skins/default/torso/torso/path", "body/torso")
    assert build(cli, project, "--copy-images").codes == []
    shutil.move(project.out, tmp_path / "moved")
    shutil.rmtree(tmp_path / "project")
    assert cli("validate", tmp_path / "moved").code == 0
    assert json.loads((tmp_path / "moved/skeleton.json").read_bytes())["skeleton"]["images"] == "./images/"


def test_copies_have_safe_names(cli, tmp_path):
    paths = ["hand", "Hand", "../../up", "/root", "con", "arm/l", "Arm/l", "x", "x.png/y"]
    project = gallery(tmp_path, [f"s{index}" for index in range(len(paths))])
    for index, path in enumerate(paths):
        write_png(tmp_path / f"images/s{index}.png", 1 + index, 2)
        project.edit(f"/rig/skins/default/s{index}/s{index}/path", path)
    assert build(cli, project, "--copy-images").codes.count("COPY_RENAMED") == 6
    names = ["hand", "Hand-2", "_/_/up", "_-2/root", "_con", "arm/l", "Arm-2/l", "x-2", "x.png/y"]
    assert set(contents(project.out)) == PLAIN | {f"images/{name}.png" for name in names}
    assert cli("validate", project.out).code == 0


@pytest.mark.parametrize("flags", ["--pack", "--copy-images"])
def test_a_path_that_an_atlas_cannot_hold_matters_only_in_place(cli, tmp_path, flags):
    project = minimal(tmp_path).edit("/rig/images", "a:b")
    (tmp_path / "images").rename(tmp_path / "a:b")
    assert build(cli, project).codes == ["CE_UNSAFE_NAME"]
    assert build(cli, project, flags).code == 0
    assert build(cli, project.edit("/rig/slots/0/color", "red"), flags).codes == ["FIELD_VALUE"]


def test_what_4_2_cannot_say_is_refused_in_the_specs(cli, tmp_path):
    project = creature(tmp_path).edit("/rig/constraints/1/properties", {"rotate": {"to": {"x": {}}}})
    outcome = build(cli, project, "--target 4.2 --pack")
    (refusal,) = [each for each in outcome.json["findings"] if each["severity"] == "fail"]
    assert refusal["file"].endswith("rig.json")
    assert refusal["pointer"].startswith("/constraints/1")
    assert not project.out.exists()


@pytest.mark.parametrize(
    ("flags", "module", "name", "broken"),
    [
        ("--pack", pack, "encode_asset", lambda pixels: b"not a picture"),
        ("--binary", write, "write_binary", lambda data, root: b"not a skeleton"),
        ("--target 4.2", downgrade, "to_4_2", lambda data, root: (data | {"bones": []}, [])),
    ],
)
def test_the_gate_reads_back_what_would_be_written(cli, tmp_path, monkeypatch, flags, module, name, broken):
    monkeypatch.setattr(module, name, broken)
    project = minimal(tmp_path)
    outcome = build(cli, project, flags)
    assert outcome.code == 1
    assert "INTERNAL_ERROR" not in outcome.codes
    assert not project.out.exists()


def test_a_second_packing_must_give_the_same_pages(cli, tmp_path, monkeypatch):
    shades, paint = iter([1, 2]), pack.paint_page
    monkeypatch.setattr(pack, "paint_page", lambda *given, pma: paint(*given, pma=pma) | next(shades))
    assert build(cli, minimal(tmp_path), "--pack").codes == ["A18_DETERMINISTIC_EMIT"]


@pytest.mark.parametrize(
    "flags",
    [
        "--pma",
        "--padding 2",
        "--pack --page-size 0",
        "--pack --padding -1",
        "--pack --pma --profile rig-play",
        "--pack --profile spine-html",
        "--binary --target 4.2",
        "--target 3.8",
        "--cut a",
        "--cuts cuts.json",
    ],
)
def test_flags_that_cannot_be_honoured_are_refused(cli, tmp_path, flags):
    outcome = build(cli, minimal(tmp_path), flags)
    assert (outcome.code, outcome.codes) == (2, ["USAGE"])
