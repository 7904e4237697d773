import random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bonesmith.geometry.packing import pack, pack_within


@given(st.lists(st.tuples(st.integers(1, 40), st.integers(1, 40)), max_size=30), st.integers(0, 3))
def test_rectangles_lie_on_the_page_and_keep_their_padding(sizes, padding):
    packing = pack(sizes, padding)
    cover = np.zeros((packing.height + padding, packing.width + padding), int)
    for (x, y), (width, height) in zip(packing.corners, sizes, strict=True):
        cover[y : y + height + padding, x : x + width + padding] += 1
    assert cover.max(initial=0) <= 1
    assert cover.sum() == sum((width + padding) * (height + padding) for width, height in sizes)


def test_a_mixed_lot_fills_most_of_a_squarish_page():
    chance = random.Random(1)
    sizes = [(chance.randint(8, 120), chance.randint(8, 120)) for _ in range(300)]
    packing = pack(sizes)
    assert sum(width * height for width, height in sizes) / (packing.width * packing.height) > 0.88
    assert 0.4 < packing.height / packing.width < 1.5


def test_nearly_equal_rectangles_leave_no_holes():
    chance = random.Random(1)
    sizes = [(chance.randint(315, 335), chance.randint(270, 300)) for _ in range(40)]
    packing = pack(sizes, 2)
    assert sum(width * height for width, height in sizes) / (packing.width * packing.height) > 0.93


def test_equal_rectangles_keep_their_order():
    assert pack_within([(4, 4)] * 4, 9, 1).corners == [(0, 0), (5, 0), (0, 5), (5, 5)]


def test_the_page_widens_for_a_wider_rectangle():
    assert pack_within([(30, 2), (3, 3)], 10).width == 30
