"""Rectangles onto pages: always sound, always the same, and tight."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bonesmith.geometry.packing_pages import Rules, pack_pages


def assert_sound(sizes, rules):
    sheets = pack_pages(sizes, rules)
    assert sorted(spot.item for sheet in sheets for spot in sheet.spots) == list(range(len(sizes)))
    for sheet in sheets:
        cover = np.zeros((sheet.height + rules.padding, sheet.width + rules.padding), np.uint8)
        for item, x, y, is_turned in sheet.spots:
            width, height = sizes[item][::-1] if is_turned else sizes[item]
            assert rules.may_turn or not is_turned
            assert min(x, y, sheet.width - x - width, sheet.height - y - height) >= rules.margin
            cover[y : y + height + rules.padding, x : x + width + rules.padding] += 1
        assert cover.max() == 1
        assert max(sheet.width, sheet.height) <= rules.side or len(sheet.spots) == 1
        assert not rules.power_of_two or sheet.width.bit_count() == sheet.height.bit_count() == 1
    return sheets


@settings(max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(st.integers(1, 70), st.integers(1, 70)), max_size=12),
    st.builds(
        Rules, st.integers(16, 150), st.integers(0, 20), st.integers(0, 1), st.booleans(), st.booleans()
    ),
)
def test_any_rectangles_are_packed_soundly(sizes, rules):
    assert_sound(sizes, rules)


def test_an_exact_fit_is_found():
    sizes = [(40, 24), (24, 40), (24, 40), (40, 24), (16, 16)]
    assert [sheet[:2] for sheet in assert_sound(sizes, Rules(64))] == [(64, 64)]


def test_padding_is_only_between_rectangles():
    assert [sheet[:2] for sheet in assert_sound([(31, 31)] * 4, Rules(64, 2))] == [(64, 64)]


@pytest.mark.parametrize(("count", "largest", "side"), [(3000, 60, 2048), (1500, 200, 512)])
def test_thousands_are_packed_tightly_and_repeatably(count, largest, side):
    rng = random.Random(1)
    sizes = [(rng.randint(1, largest), rng.randint(1, largest)) for _ in range(count)]
    sheets = assert_sound(sizes, Rules(side))
    assert sum(w * h for w, h in sizes) > 0.93 * sum(sheet.width * sheet.height for sheet in sheets)
    assert pack_pages(sizes, Rules(side)) == sheets
