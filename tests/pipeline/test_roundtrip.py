"""Import, then build: the same bytes from our own builds, and the same poses from anyone's.

benchmarks/roundtrip.py runs every real export; these are a few that stand for the rest.
"""

import json
import os
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from bonesmith.learn.demo import ASSETS
from support import specs
from support.needs import shared_data
from support.oracle import ask, assert_close
from support.random_skeleton import write_random_skeleton
from support.random_specs import random_project
from support.roundtrip import bonesmith, official_frames, picture_differences, playable, rebuild

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "25"))


def assert_builds_the_same(folder, *flags, bare=False):
    """The specs in `folder` are built, imported into a deeper folder, and built again."""
    first = rebuild(folder, *flags)
    if bare:
        first.with_name("skeleton.meta.json").unlink()
    again = folder / "somewhere" / "else"
    findings = bonesmith("import", first, "--out", again)["findings"]
    assert bare or [each for each in findings if each["code"].startswith("IMPORT")] == []
    second = rebuild(again, *flags)
    assert second.read_bytes().split(b"\n") == first.read_bytes().split(b"\n")


@pytest.mark.parametrize(
    "flags", [(), ("--pack",), ("--copy-images",), ("--binary",), ("--target", "4.2")], ids=str
)
def test_the_demo_builds_the_same_bytes_again(tmp_path, flags):
    assert_builds_the_same(shutil.copytree(ASSETS, tmp_path / "demo"), *flags)


@pytest.mark.parametrize("bare", [False, True])
@pytest.mark.parametrize("make", [specs.minimal, specs.creature])
def test_our_build_needs_no_meta_file_to_build_the_same_bytes(tmp_path, make, bare):
    make(tmp_path).save()
    assert_builds_the_same(tmp_path, bare=bare)


def test_generated_meshes_and_the_stage_box_build_the_same_bytes(tmp_path):
    project = specs.minimal(tmp_path)
    generators = (
        {"kind": "contour", "tolerance": 1},
        {"kind": "grid", "cols": 3, "rows": 3},
        {"kind": "segments", "cell": 10, "bones": ["box"], "falloff": {"radius": 5}},
        {"kind": "auto", "bones": ["root", "box"]},
    )
    for generator in generators:
        mesh = {"type": "mesh", "image": "box.png", "generator": generator}
        project.rig["skins"]["default"]["box"][generator["kind"]] = mesh
    project.edit("/rig/bones/1/length", 15).edit("/rig/invariants", {"meshSlots": 1})
    project.edit("/rig/slots/-", {"name": "stage", "bone": "root", "attachment": "stage"})
    project.edit("/rig/skeleton/stageBox", {"slot": "stage", "attachment": "stage"}).save()
    Image.fromarray(np.pad(np.full((14, 34, 4), 255, np.uint8), ((3, 3), (3, 3), (0, 0)))).save(
        tmp_path / "images" / "box.png"
    )
    assert_builds_the_same(tmp_path)


def test_images_keep_the_file_names_that_their_regions_depend_on(tmp_path):
    project = specs.minimal(tmp_path)
    for name, file in {"Box": "big/Box.png", "who?": "who?.png", "a/b": "ab.png"}.items():
        specs.write_png(tmp_path / "images" / file, 3, 3)
        project.rig["skins"]["default"]["box"][name] = {"image": file}
    project.save()
    assert_builds_the_same(tmp_path)


def test_a_build_from_a_manifest_builds_the_same_bytes_without_it(tmp_path):
    project = specs.cut(tmp_path)
    project.skeleton()
    bonesmith("import", project.out, "--out", tmp_path / "again")
    assert rebuild(tmp_path / "again").read_text() == (project.out / "skeleton.json").read_text()


@settings(max_examples=ROUNDS)
@given(st.integers(0, 2**32), st.booleans())
def test_random_specs_build_the_same_bytes_again(tmp_path_factory, seed, bare):
    folder = tmp_path_factory.mktemp("random")
    random_project(folder, seed).save()
    assert_builds_the_same(folder, bare=bare)


@pytest.mark.parametrize("seed", [23, 32, 38, 41])
def test_random_specs_build_the_same_binary_again(tmp_path, seed):
    """Each of these has an event key that states its event's own string."""
    random_project(tmp_path, seed).save()
    assert_builds_the_same(tmp_path, "--binary")


@pytest.mark.parametrize("name", ["stretchyman/stretchyman-pro.json", "cloud-pot/cloud-pot.json"])
def test_defaults_that_4_2_must_state_build_the_same_bytes_again(tmp_path, name):
    data = json.loads(shared_data(f"spine/4.3/{name}").read_text())
    data["events"] = {"thud": {"audio": "thud.ogg", "balance": 0.5}, "hum": {"audio": "hum.ogg"}}
    next(iter(data["animations"].values()))["events"] = [{"name": "thud", "balance": -1}, {"name": "hum"}]
    (tmp_path / "hero.json").write_text(json.dumps(data))
    atlas = next(shared_data(f"spine/4.3/{name}").parent.glob("*.atlas"))
    bonesmith("import", tmp_path / "hero.json", "--atlas", atlas, "--out", tmp_path / "specs")
    assert_builds_the_same(tmp_path / "specs", "--target", "4.2")


@pytest.mark.parametrize("seed", range(ROUNDS // 4))
def test_a_random_skeleton_plays_the_same_and_then_builds_the_same_bytes(tmp_path, seed):
    original = write_random_skeleton(tmp_path, seed)
    # An editor's, so that its specs are tidied.
    original.write_text(original.read_text().replace('"spine": "4.3.13"', '"spine": "4.3.75"'))
    Image.fromarray(np.full((128, 128, 4), 200, np.uint8)).save(tmp_path / "page.png")
    bonesmith("import", original, "--out", tmp_path / "specs")
    assert_close(ask("compare", original, rebuild(tmp_path / "specs", out="played")))
    assert_builds_the_same(tmp_path / "specs")


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("4.3/stretchyman/stretchyman-pro.json", ("--pack",)),
        ("4.3/coin/coin-pro.skel", ("--binary", "--pack")),
        ("4.3/cloud-pot/cloud-pot.json", ("--binary",)),
        ("4.2/cloud-pot/cloud-pot.json", ("--target", "4.2")),
        ("4.2/squirrel/squirrel.spinejson", ("--pack",)),
        ("4.0/goblins/goblins-pro.json", ("--pack",)),
    ],
    ids=str,
)
def test_a_real_export_plays_the_same(tmp_path, name, flags):
    original = shared_data(f"spine/{name}")
    bonesmith("import", original, "--out", tmp_path / "specs")
    rebuilt = rebuild(tmp_path / "specs", *flags)
    assert_close(ask("compare", playable(original, tmp_path / "original"), rebuilt))


def test_a_polygon_packed_export_draws_the_same(tmp_path):
    original = shared_data("spine/4.3/stretchyman/stretchyman-pro.json")
    bonesmith("import", original, "--out", tmp_path / "specs")
    rebuilt = rebuild(tmp_path / "specs", "--pack")
    frames = [official_frames(each, tmp_path / each.stem, fps=1) for each in (original, rebuilt)]
    assert max(picture_differences(*frames).values()) <= 2
