"""`pose clean` on files that other people made."""

import json

import numpy as np
import pytest

from bonesmith.author.mocap.clean.run import cleaned
from bonesmith.formats.poses.read import read_poses
from support.needs import each_shared, shared_data

DETECTED = [
    "poses/alphapose-halpe26/alphapose-results.json",
    "poses/coco17-gastnet/baseball.json",
    "poses/openpose-body25/model",
    "poses/openpose-body25/workout_march",
]


@pytest.mark.parametrize("name", DETECTED)
def test_a_detectors_clip_comes_out_whole_and_steadier(cli, tmp_path, name):
    assert cli("pose", "clean", "--pose", shared_data(name), "--out", tmp_path / "clean.json").code == 0
    clip, _ = read_poses(tmp_path / "clean.json")
    finite = np.isfinite(clip.points[..., 0])
    assert (finite.all(axis=0) == finite.any(axis=0)).all()
    assert clip.cleaned["jitter_after"] < 0.7 * clip.cleaned["jitter_before"]


@pytest.mark.parametrize("name", each_shared("bvh/*/*.bvh"))
def test_motion_capture_is_all_but_untouched(name):
    raw, _ = read_poses(shared_data(name))
    clip, _ = cleaned(raw)
    first = round(clip.cleaned["start"] * clip.cleaned["fps"])
    moved = np.linalg.norm(clip.points - raw.points[first : first + len(clip.times)], axis=-1)
    assert clip.cleaned["swaps"] == {}
    assert np.nanmean(moved) < 0.002 * clip.cleaned["trunk"]


def test_only_its_own_file_is_replaced_unless_forced(cli, tmp_path):
    out = tmp_path / "clean.json"
    line = ("pose", "clean", "--pose", shared_data("bvh/cmu/02_01.bvh"), "--out", out)
    out.write_text("mine")
    assert (cli(*line).code, out.read_text()) == (1, "mine")
    assert cli(*line, "--force").code == 0
    assert json.loads(cli(*line, "--loop", "--json").out)["result"]["loop"]
