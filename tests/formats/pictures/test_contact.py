import numpy as np
import pytest

from bonesmith.engine.take import Take
from bonesmith.formats.pictures.contact import MOST_TILES, contact_sheet, grid_for, legible, stride_for


@pytest.mark.parametrize("count", [1, 2, 13, 25, 26, 49, 50, 100_000])
@pytest.mark.parametrize("shape", [(100, 100), (1000, 30), (30, 1000)])
def test_the_sheet_is_bounded_for_any_length_and_shape(count, shape):
    tiles = Take("a", 12, count, stride=stride_for(count)).shown
    assert min(count, MOST_TILES // 2) <= tiles <= MOST_TILES
    grid = grid_for(tiles, *shape)
    width, height = (max(1, round(side * grid.tile / max(shape))) for side in shape)
    tile = np.full((height, width, 4), 255, np.uint8)
    sheet = contact_sheet("a", 12, count, [(index, tile) for index in range(tiles)], grid.columns)
    assert max(sheet.shape) <= 1536
    assert (sheet == 255).all(axis=2).sum() == tiles * width * height


def test_labels_tell_frames_apart():
    tile = np.zeros((20, 20, 4), np.uint8)
    assert not np.array_equal(*(contact_sheet("a", 12, 9, [(index, tile)], 1) for index in (1, 2)))


def test_names_that_the_font_lacks_are_spelt_out():
    assert legible("待机 2\n") == "\\u5f85\\u673a 2\\u000a"
    assert legible("x" * 500).endswith("...") and len(legible("x" * 500)) == 40
