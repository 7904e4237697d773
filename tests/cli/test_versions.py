"""Every command that reads an export, on files that are not 4.3 JSON."""

import shutil

import pytest
from PIL import Image

from support.cli import run_process
from support.needs import shared_data
from support.old_skeleton import tiny, write_skeleton


@pytest.fixture
def springy(tmp_path):
    """A 4.2 rig with physics and a loose image."""
    path = write_skeleton(tmp_path, "old", tiny("4.2", physics=[{"name": "sway", "bone": "hand", "x": 1}]))
    path.with_suffix(".atlas").unlink()
    Image.new("RGB", (20, 30), "red").save(tmp_path / "plain.png")
    return path


def test_sample_keeps_warnings_out_of_its_bare_json(springy):
    done = run_process("sample", springy)
    assert (done.code, len(done.json["frames"])) == (0, 1)
    assert "VERSION_PLAYS_DIFFERENTLY" in done.err
    assert "/physics/0" in done.err


@pytest.mark.parametrize("command", ["sample", "explain", "render"])
def test_readers_list_the_warnings_of_converting(springy, command):
    out = ("--out", springy.parent / "out", "--size", 32) if command == "render" else ()
    done = run_process(command, springy, *out, "--json")
    assert (done.code, done.codes[0]) == (0, "VERSION_PLAYS_DIFFERENTLY")


@pytest.mark.parametrize("name", ["3.8/goblins", "4.2/squirrel", "4.2/raptor/raptor-pro.skel"])
def test_validate_calls_an_old_file_old_and_points_to_import(name):
    done = run_process("validate", shared_data(f"spine/{name}"), "--json")
    (old,) = [each for each in done.json["findings"] if each["code"] == "A16_SKELETON_VERSION_4_3"]
    assert done.code == 1
    assert "is old" in old["message"]
    assert "bonesmith import" in old["fix"]


@pytest.mark.parametrize("name", ["hero.skel", "hero.skel.bytes", "hero.json"])
def test_a_binary_file_is_known_by_its_content(tmp_path, name):
    folder = shared_data("spine/4.2/spineboy")
    shutil.copyfile(folder / "spineboy-ess.skel", tmp_path / name)
    shutil.copyfile(folder / "spineboy.atlas", tmp_path / "hero.atlas.txt")
    (tmp_path / "other.atlas").touch()
    done = run_process("sample", tmp_path / name)
    assert (done.code, done.out) == (0, run_process("sample", folder / "spineboy-ess.skel").out)


def test_an_old_binary_file_is_refused_with_both_versions():
    done = run_process("sample", shared_data("spine/3.8/spineboy/spineboy-pro.skel"), "--json")
    (finding,) = done.json["findings"]
    assert done.code == 1
    assert all(version in finding["message"] for version in ("3.8", "4.3"))
    assert "JSON" in finding["fix"]
