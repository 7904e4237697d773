import json
import shlex
import shutil

import numpy as np
import pytest
from PIL import Image

from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.sample import sample_frames
from bonesmith.learn.demo import ASSETS, demo
from support.oracle import assert_poses_match, assert_steps

FPS = 50
GROUND_SPEED = 480


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    made, findings = demo(tmp_path_factory.mktemp("demo"))
    assert findings == []
    return made


@pytest.fixture
def earlier(made, tmp_path):
    return shutil.copytree(made.rig.parent, tmp_path / "earlier")


def frames_of(made, animation):
    return list(sample_frames(Poser(load(made.build)[0]), animation, FPS))


def path_of(frames, bone):
    return np.array([frame.bones[bone][4:] for frame in frames])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_each_animation_becomes_a_looping_gif(made):
    assert [path.name for path in made.gifs] == ["idle.gif", "walk.gif"]
    for path, count in zip(made.gifs, (75, 25), strict=True):
        with Image.open(path) as gif:
            assert (gif.n_frames, gif.info["loop"]) == (count, 0)


def test_the_official_runtime_plays_it_as_we_do(made, tmp_path):
    assert_steps(made.build / "skeleton.json")
    assert_poses_match(made.build / "skeleton.json", tmp_path)


def test_the_commands_that_it_suggests_work(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = cli("demo")
    assert outcome.code == 0
    assert (tmp_path / "bonesmith-demo/walk.gif").is_file()
    suggested = [shlex.split(line) for line in outcome.out.splitlines() if line.startswith("  bonesmith ")]
    assert [cli(*words[1:]).code for words in suggested] == [0, 0]


def test_a_second_run_restores_what_was_deleted_and_changes_nothing_else(earlier):
    before = contents(earlier)
    (earlier / "images/head.png").unlink()
    again, findings = demo(earlier)
    assert (again.kept, findings) == ([], [])
    assert contents(earlier) == before


def test_an_edited_spec_is_kept_and_built(cli, earlier):
    motion = earlier / "motion.json"
    edited = motion.read_text().replace('"walk"', '"stroll"')
    motion.write_text(edited)
    outcome = cli("demo", earlier, "--json")
    assert outcome.json["result"]["kept"] == [str(motion)]
    assert motion.read_text() == edited
    assert (earlier / "stroll.gif").is_file()


def test_a_broken_edit_is_reported_and_the_old_output_stays(cli, earlier):
    motion = earlier / "motion.json"
    motion.write_text(motion.read_text().replace('"bone": "head"', '"bone": "haed"', 1))
    before = contents(earlier)
    outcome = cli("demo", earlier)
    assert outcome.code == 1
    assert "haed" in outcome.out
    assert "Kept your" in outcome.out
    assert contents(earlier) == before


def test_another_project_is_left_alone(cli, tmp_path):
    (tmp_path / "rig.json").write_text("mine")
    outcome = cli("demo", tmp_path, "--json")
    assert (outcome.code, outcome.codes) == (1, ["OUTPUT_NOT_OURS"])
    assert contents(tmp_path) == {tmp_path / "rig.json": b"mine"}


def test_a_file_is_not_a_folder(cli, tmp_path):
    (tmp_path / "file").touch()
    assert cli("demo", tmp_path / "file").code == 2


def test_the_images_are_small_and_have_a_clear_margin():
    paths = list(ASSETS.glob("images/*.png"))
    assert 0 < sum(path.stat().st_size for path in paths) < 500_000
    for path in paths:
        with Image.open(path) as image:
            assert image.convert("RGBA").getbbox() == (2, 2, image.width - 2, image.height - 2), path.name


@pytest.mark.parametrize("animation", ["idle", "walk"])
def test_no_triangle_folds(made, animation):
    skin = json.loads((made.build / "skeleton.json").read_bytes())["skins"][0]["attachments"]
    for frame in frames_of(made, animation):
        for slot in frame.slots:
            if triangles := skin[slot.slot][slot.attachment].get("triangles"):
                a, b, c = (np.reshape(slot.vertices, (-1, 2)) @ [1, 1j])[np.reshape(triangles, (-1, 3)).T]
                assert ((b - a).conj() * (c - a)).imag.min() > 0, (slot.slot, frame.time)


@pytest.mark.parametrize("animation", ["idle", "walk"])
def test_the_legs_reach_their_targets_and_the_body_loops(made, animation):
    frames = frames_of(made, animation)
    for side in "lr":
        reached, wanted = path_of(frames, f"foot_{side}"), path_of(frames, f"ankle_target_{side}")
        assert reached == pytest.approx(wanted, abs=0.2)
    for bone in ("face", "brows", "hand_l", "hand_r", "toe_l", "toe_r"):
        assert frames[-1].bones[bone] == pytest.approx(frames[0].bones[bone], abs=0.01), bone


@pytest.mark.parametrize(("toe", "planted"), [("toe_r", slice(5, 31)), ("toe_l", slice(30, 51))])
def test_a_planted_foot_keeps_pace_with_the_ground(made, toe, planted):
    steps = np.diff(path_of(frames_of(made, "walk"), toe)[planted], axis=0)
    assert np.abs(steps - [-GROUND_SPEED / FPS, 0]).max() < 0.05
