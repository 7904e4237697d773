import dataclasses

import pytest

from bonesmith.author.evolve.features import FEATURES, TASTE_AXES, features
from bonesmith.author.sprite.kinds import canned
from bonesmith.author.taste.styles import restyle
from bonesmith.formats.sprites.motion import ANGLE
from bonesmith.formats.sprites.parts import Role
from bonesmith.formats.sprites.pref_file import Style

WALK = canned("walk")
MOVES = {
    "amp": "leg_amp",
    "knee": "knee_amp",
    "lag": "antiphase",
    "arms": "arm_amp",
    "bob": "bob",
    "lean": "lean",
}


def named(motion):
    return dict(zip(FEATURES, features(motion), strict=True))


def test_there_are_eleven_and_styles_vary_six():
    assert len(FEATURES) == 11
    assert set(TASTE_AXES) == set(MOVES.values())


@pytest.mark.parametrize(("axis", "feature"), MOVES.items())
def test_each_level_of_a_style_has_more_of_its_feature(axis, feature):
    less, same, more = (named(restyle(WALK, Style(**{axis: level})))[feature] for level in (-1, 0, 1))
    assert less < same < more


@pytest.mark.parametrize("angle", [1000, -1000])
def test_lean_is_signed(angle):
    roles = WALK.roles.copy()
    roles[:, Role.TORSO, ANGLE] = angle
    assert named(dataclasses.replace(WALK, roles=roles))["lean"] == angle / 10_000


@pytest.mark.parametrize(("sign", "expected"), [(-1, 1), (1, 0)])
def test_antiphase_is_one_for_arms_against_the_legs_and_zero_with_them(sign, expected):
    roles = WALK.roles.copy()
    roles[:, [Role.ARM_BACK, Role.ARM_FRONT]] = sign * roles[:, [Role.LEG_BACK, Role.LEG_FRONT]]
    assert named(dataclasses.replace(WALK, roles=roles))["antiphase"] == expected


def test_one_frame_has_no_swing():
    still = named(canned("aim", 1))
    assert (still["arm_amp"], still["snap"], still["antiphase"]) == (0, 0, 1)
