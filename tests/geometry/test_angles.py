import math

import numpy as np
import pytest

from bonesmith.geometry.angles import shortest, shortest_radians, whole_turns


@pytest.mark.parametrize(("turn", "short"), [(0, 0), (190, -170), (-190, 170), (725, 5), (180, -180)])
def test_a_turn_goes_the_short_way(turn, short):
    assert shortest(turn) == short
    assert shortest(np.array([turn], float)).tolist() == [short]
    assert shortest_radians(math.radians(turn)) == pytest.approx(math.radians(short))


def test_whole_turns_are_the_nearest():
    assert [whole_turns(each) for each in (179.0, 181.0, -700.0)] == [0, 360, -720]
    assert math.isnan(whole_turns(math.nan))
