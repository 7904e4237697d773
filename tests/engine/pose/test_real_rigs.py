import pytest

from support.needs import each_shared, shared_data
from support.oracle import assert_poses_match


@pytest.mark.parametrize("skeleton", each_shared("spine/4.3/*/*.json"))
def test_every_animation_in_every_skin_matches_the_official_runtime(skeleton, tmp_path):
    assert_poses_match(shared_data(skeleton), tmp_path)
