from collections import Counter
from itertools import product

import numpy as np
import pytest

from bonesmith.author.evolve.features import FEATURES, features
from bonesmith.author.sprite.kinds import KINDS, ROLE_LIMITS, canned
from bonesmith.author.sprite.posing import LEGS
from bonesmith.author.taste.asking import roomy_poser
from bonesmith.author.taste.pairs import MIN_DIFF, choose_pairs, differences, distance
from bonesmith.author.taste.styles import restyle, styled
from bonesmith.formats.sprites.motion import ANGLE
from bonesmith.formats.sprites.parts import Role
from bonesmith.formats.sprites.pref_file import AXES, Base, Style
from bonesmith.formats.sprites.rig_file import parse_rig
from bonesmith.formats.sprites.sprite import CLEAR
from support.tasting import RIG, figure

POSER = roomy_poser(*figure())
WALK = canned("walk", poser=POSER)
BASES = {Base("walk"): WALK}


@pytest.mark.parametrize("kind", KINDS)
def test_the_middle_style_is_the_base_and_the_wildest_obey_the_anatomy(kind):
    base = canned(kind)
    assert np.array_equal(styled(POSER, base, Style()).roles, base.roles)
    for levels in product((-1, 1), repeat=len(AXES)):
        angles = restyle(base, Style(*levels), 1).roles[:, :, ANGLE]
        for role, (least, most) in ROLE_LIMITS.items():
            assert least <= angles[:, role].min() <= angles[:, role].max() <= most


@pytest.mark.parametrize(
    ("axis", "feature"),
    [("amp", "leg_amp"), ("knee", "knee_amp"), ("arms", "arm_amp"), ("bob", "bob"), ("lean", "lean")],
)
def test_each_axis_moves_its_feature_in_order(axis, feature):
    motions = [styled(POSER, WALK, Style(**{axis: level})) for level in (-1, 0, 1)]
    less, same, more = (features(motion)[FEATURES.index(feature)] for motion in motions)
    assert less < same < more


def test_lag_delays_a_cycles_arms_but_lets_a_transition_arrive():
    def phase(level):
        return np.fft.rfft(restyle(WALK, Style(lag=level)).roles[:, Role.ARM_FRONT, ANGLE])[1]

    assert np.angle(phase(1) / phase(0)) < -0.5 < 0.5 < np.angle(phase(-1) / phase(0))
    aim = canned("aim")
    assert np.array_equal(restyle(aim, Style(lag=1)).roles[[0, -1]], aim.roles[[0, -1]])


def test_no_style_floats_or_sinks_the_feet_by_accident():
    ground = POSER.clearance(WALK, LEGS)
    for amp, knee in product((-1, 1), repeat=2):
        assert np.array_equal(POSER.clearance(styled(POSER, WALK, Style(amp, knee)), LEGS), ground)
    for bob in (-1, 1):
        assert (POSER.clearance(styled(POSER, WALK, Style(bob=bob)), LEGS) >= ground).all()


def test_distance_ignores_the_margin_and_matches_frames_by_phase():
    first = np.full((2, 9, 9), CLEAR, np.uint8)
    first[0, 0, :4], first[1, 1, :4] = 1, 2
    second = first.repeat(2, axis=0)
    assert distance(first, second) == 0
    second[:2, 0, :2] = 3
    assert distance(first, second) == 0.25


def test_pairs_look_different_on_one_axis_with_even_sides():
    pairs = choose_pairs(POSER, BASES, 36, seed=1)
    assert pairs == choose_pairs(POSER, BASES, 36, seed=1) != choose_pairs(POSER, BASES, 36, seed=2)
    for pair in pairs:
        frames = (POSER.pose(styled(POSER, WALK, each.style)) for each in (pair.left, pair.right))
        assert distance(*frames) >= MIN_DIFF
    dealt = Counter((differences(p.left, p.right), p.left.style > p.right.style) for p in pairs)
    assert dealt == {((axis,), more_on_left): 3 for axis in AXES for more_on_left in (True, False)}


def test_no_candidate_appears_more_than_twice_even_across_rounds():
    first = choose_pairs(POSER, BASES, 100)
    pairs = first + choose_pairs(POSER, BASES, 100, asked=first)
    assert [pair.number for pair in pairs] == list(range(1, 201))
    assert max(Counter(each.style for pair in pairs for each in (pair.left, pair.right)).values()) == 2
    assert len({frozenset((pair.left.style, pair.right.style)) for pair in pairs}) == 200


def test_bases_compete_in_the_same_style():
    bases = BASES | {Base("long"): canned("walk", 12), Base("idle"): canned("idle")}
    rivals = [pair for pair in choose_pairs(POSER, bases, 12) if pair.left.base != pair.right.base]
    assert sorted(Counter(frozenset((p.left.base, p.right.base)) for p in rivals).values()) == [2, 2, 2]
    assert all(pair.left.style == pair.right.style for pair in rivals)


def test_an_axis_that_the_rig_cannot_show_is_never_asked_about():
    armless = roomy_poser(figure()[0], parse_rig(RIG.replace("part arm_", "part sleeve_"), "armless.rig"))
    pairs = choose_pairs(armless, BASES, 12)
    assert {axis for p in pairs for axis in differences(p.left, p.right)} == {"amp", "knee", "bob", "lean"}
