import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from bonesmith.author.sprite.animating import animate
from bonesmith.author.sprite.exporting import export
from bonesmith.author.sprite.kinds import KINDS, canned
from bonesmith.author.sprite.loading import SAMPLES, load_sprite
from bonesmith.formats.sprites.mot_file import mot_text, parse_mot
from bonesmith.formats.sprites.rig_file import read_rig
from support.oracle import assert_poses_match
from support.sprite_exports import drawn, likeness

RANGER, RIG = SAMPLES / "ranger.sil", SAMPLES / "ranger.rig"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    result, findings = export(RANGER, None, tmp_path_factory.mktemp("ranger"))
    assert findings == [] and result.animations == [*KINDS]
    return result.build


@pytest.fixture
def run(cli):
    return lambda *flags: cli("sprite", "export", "ranger", "--out", "out", "--json", *flags)


@pytest.mark.parametrize("scale", [1, 2, 4, 8])
def test_at_rest_the_build_is_the_sprite_exactly(build, scale):
    sprite = load_sprite(RANGER)
    enlarged = sprite.rgba().repeat(scale, 0).repeat(scale, 1)
    assert np.array_equal(drawn(build, None, [0], sprite, scale)[0], enlarged)


@pytest.mark.parametrize("kind", KINDS)
def test_the_build_plays_like_the_posed_frames(build, kind):
    # The two differ only in how they resample a turned part.
    found = likeness(build, animate(load_sprite(RANGER), read_rig(RIG), kind)[0])
    assert found.overlap > 0.96 and found.coloured > 0.85


def test_the_official_runtime_plays_it_as_we_do(run, build, tmp_path):
    assert_poses_match(build / "skeleton.json", tmp_path)
    assert run("--smooth").code == 0
    assert_poses_match(Path("out/build/skeleton.json").resolve(), tmp_path)


def test_offsets_and_quarter_turns_are_exact(run):
    text = "name odd\nframe 0\nhead angle=15708 dx=700\nframe 1\nwhole angle=-15708 dx=830 dy=-2000\n"
    text += "torso angle=31416 dy=500\nroots dx=-1000\n"
    Path("odd.mot").write_text(text)
    assert run("--kind", "aim", "--mot", "odd.mot").json["result"]["animations"] == ["aim", "odd"]
    strip, _ = animate(load_sprite(RANGER), read_rig(RIG), parse_mot(text, "odd.mot"))
    assert likeness(Path("out/build"), strip) == (1, 1)


def test_lint_and_the_strictest_profile_are_quiet(cli, build):
    assert cli("lint", build, "--json").codes == []
    assert cli("validate", build, "--profile", "spine-html", "--json").codes == []


def test_a_frame_is_held_unless_smooth(run, build):
    sprite = load_sprite(RANGER)
    assert run("--kind", "walk", "--smooth").code == 0
    times = [0, 0.5 / KINDS["walk"].fps]
    held, moved = (drawn(each, "walk", times, sprite) for each in (build, Path("out/build")))
    assert np.array_equal(held[0], held[1]) and np.array_equal(held[0], moved[0])
    assert not np.array_equal(moved[0], moved[1])


def test_a_table_stands_in_for_its_kind_unless_both_are_asked_for(run):
    Path("evolved.mot").write_text(mot_text(replace(canned("walk", 4), fps=2)))
    assert run("--mot", "evolved.mot").json["result"]["animations"] == [*KINDS]
    assert json.loads(Path("out/motion.json").read_bytes())["animations"]["walk"]["duration"] == 2
    both = run("--kind", "walk", "--mot", "evolved.mot", "--mot", "evolved.mot")
    assert both.json["result"]["animations"] == ["walk", "evolved", "evolved-2"]


def test_any_part_names_and_a_still_motion_build(run):
    names = ["root", "ROOT", "../up", "頭", "a:b"]
    boxes = [
        f"part {name} x=0,31 y={10 * at},{10 * at + 9} pivot=16,{10 * at}" for at, name in enumerate(names)
    ]
    Path("odd.rig").write_text("\n".join(boxes), encoding="utf-8")
    Path("still.mot").write_text("frame 0\n")
    assert run("--rig", "odd.rig", "--mot", "still.mot").code == 0
    assert len([*Path("out/images").iterdir()]) == len(names)
    sprite = load_sprite(RANGER)
    assert np.array_equal(drawn(Path("out/build"), "still", [0], sprite)[0], sprite.rgba())


def test_a_rig_that_loses_pixels_exits_90_and_writes_nothing(run):
    Path("small.rig").write_text("part torso x=0,31 y=10,47 pivot=16,30\n")
    outcome = run("--rig", "small.rig")
    assert (outcome.code, outcome.codes) == (90, ["SPRITE_UNCOVERED"])
    assert not Path("out").exists()


def test_a_rig_free_kind_is_sent_to_anim(run):
    outcome = run("--kind", "breathe")
    assert outcome.code == 2 and "sprite anim" in outcome.json["findings"][0]["fix"]


def test_a_rerun_gives_the_same_bytes_and_keeps_an_edit(run):
    def files():
        return {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}

    run("--kind", "idle")
    before = files()
    assert run("--kind", "idle").code == 0 and files() == before
    Path("out/motion.json").write_bytes(b"// mine\n" + before[Path("out/motion.json")])
    assert run("--kind", "idle").codes == ["OUTPUT_NOT_OURS"]
    assert run("--kind", "idle", "--force").code == 0 and files() == before
