import json

import numpy as np
import pytest
from PIL import Image

from bonesmith.author.fit.options import Options
from bonesmith.author.fit.sources import read_sources
from bonesmith.base.findings import Refused


def cell(number):
    """A clear 16x12 picture with a 6x4 mark whose red says which it is."""
    picture = np.zeros((12, 16, 4), np.uint8)
    picture[3:7, 5:11] = (10 * number, 0, 0, 255)
    picture[3, 5, 1] = 255
    return picture


def numbers(source):
    return [int(picture[5, 8, 0]) // 10 for picture in source.shot.pictures]


def test_loose_frames_go_in_natural_order_and_the_assumed_rate_is_said(tmp_path):
    for number in (10, 9, 1):
        Image.fromarray(cell(number)).save(tmp_path / f"Run {number}.png")
    (source,), findings = read_sources(tmp_path, Options())
    assert numbers(source) == [1, 9, 10]
    assert source.shot.background[3] == 0
    assert [each.code for each in findings] == ["FRAMES_RATE_ASSUMED"]
    assert read_sources(tmp_path, Options(fps=10))[0][0].shot.times == [0, 0.1, 0.2]


@pytest.mark.parametrize("grid", [None, (3, 2)])
def test_a_plain_sheet_is_cut_as_a_grid(tmp_path, grid):
    cells = [*map(cell, range(1, 6)), np.zeros_like(cell(0))]
    Image.fromarray(np.vstack([np.hstack(cells[:3]), np.hstack(cells[3:])])).save(tmp_path / "run.png")
    (source,), _ = read_sources(tmp_path / "run.png", Options(grid=grid))
    assert (source.shot.name, numbers(source)) == ("run", [1, 2, 3, 4, 5])


def packed_sheet(folder, x=6):
    page = np.zeros((6, 10, 4), np.uint8)
    page[:4, :6], page[:, 6:] = cell(1)[3:7, 5:11], np.rot90(cell(2)[3:7, 5:11], -1)
    Image.fromarray(page).save(folder / "hero.png")
    trim = {"spriteSourceSize": {"x": 5, "y": 3, "w": 6, "h": 4}, "sourceSize": {"w": 16, "h": 12}}
    frames = [
        {"frame": {"x": 0, "y": 0, "w": 6, "h": 4}, "duration": 200, **trim},
        {"frame": {"x": x, "y": 0, "w": 6, "h": 4}, "duration": 100, "rotated": True, **trim},
    ]
    tags = [{"name": "walk", "from": 0, "to": 1}, {"name": "hit", "from": 1, "to": 1}]
    (folder / "hero.json").write_text(json.dumps({"frames": frames, "meta": {"frameTags": tags}}))


@pytest.mark.parametrize("name", ["hero.png", "hero.json", "."])
def test_a_packed_sheet_gives_its_tags_untrimmed_upright_and_timed(tmp_path, name):
    packed_sheet(tmp_path)
    (walk, hit), findings = read_sources(tmp_path / name, Options())
    assert (numbers(walk), walk.shot.fps, findings) == ([1, 1, 2], 10, [])
    assert np.array_equal(hit.shot.pictures[0], cell(2))


def test_a_sprite_outside_its_sheet_is_refused(tmp_path):
    packed_sheet(tmp_path, x=8)
    with pytest.raises(Refused, match="frame 1 reaches outside"):
        read_sources(tmp_path / "hero.json", Options())


def test_frames_of_two_sizes_are_refused(tmp_path):
    Image.fromarray(cell(1)).save(tmp_path / "a.png")
    Image.fromarray(cell(2)[1:]).save(tmp_path / "b.png")
    with pytest.raises(Refused, match="frame 1 is 16x11 px"):
        read_sources(tmp_path, Options())
