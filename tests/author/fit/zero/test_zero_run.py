"""Drafting a rig from the loose images and frames of a rung."""

import shutil

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from bonesmith.author.fit.shot import Shot
from bonesmith.author.fit.zero import threads
from bonesmith.author.fit.zero.run import draft_rig
from bonesmith.base.findings import Refused
from bonesmith.formats.footage import read_footage
from bonesmith.learn.bench.making import write_shipped


@pytest.fixture(scope="module")
def pendulum(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pendulum")
    write_shipped("pendulum", folder)
    Image.new("RGBA", (40, 40), (255, 0, 255, 255)).save(folder / "images/spare.png")
    (footage,), _ = read_footage(folder / "frames")
    indices = footage.indices[:13]
    times, pictures = (
        [index / footage.fps for index in indices],
        [footage.picture(index) for index in indices],
    )
    return folder / "images", Shot(
        "swing", times, pictures, footage.background, footage.viewport, footage.fps
    )


@pytest.mark.parametrize("framed", [True, False])
def test_a_pendulum_is_rigged_as_it_was_made(pendulum, tmp_path, framed):
    images, shot = pendulum
    draft = draft_rig(images, [shot if framed else replace(shot, viewport=None)], tmp_path)
    bones = draft.rig["bones"]
    assert [(bone["name"], bone["parent"]) for bone in bones[1:]] == [
        ("bracket", "root"),
        ("rod", "bracket"),
        ("chain", "rod"),
        ("bob", "chain"),
    ]
    assert [bone["length"] for bone in bones[2:4]] == pytest.approx([130, 90], abs=4)
    assert draft.tracked[0].viewport.scale == pytest.approx(shot.viewport.scale, rel=0.01)
    assert draft.unseen == ["spare.png"]


def test_the_number_of_threads_changes_nothing(pendulum, tmp_path, monkeypatch):
    images, shot = pendulum
    short, drafts = replace(shot, times=shot.times[:4], pictures=shot.pictures[:4]), []
    for count in (1, 3):
        monkeypatch.setattr(threads, "usable_cores", lambda count=count: count)
        drafts.append(draft_rig(images, [short], tmp_path))
    assert drafts[0].rig == drafts[1].rig
    assert np.array_equal(*([each.values for each in draft.tracked[0].stances] for draft in drafts))


def test_images_that_are_missing_or_of_something_else_are_refused(pendulum, tmp_path):
    images, shot = pendulum
    with pytest.raises(Refused, match="FIT_NO_IMAGES"):
        draft_rig(tmp_path, [shot], tmp_path)
    shutil.copy(images / "spare.png", tmp_path)
    with pytest.raises(Refused, match="FIT_IMAGES_ABSENT"):
        draft_rig(tmp_path, [shot], tmp_path)
