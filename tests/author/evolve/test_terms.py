import dataclasses

import numpy as np
import pytest
from msgspec.structs import asdict, replace

from bonesmith.author.evolve.feet import Feet
from bonesmith.author.evolve.terms import WEIGHTS, Judge, Terms
from bonesmith.author.sprite.kinds import KINDS, canned
from bonesmith.formats.sprites.motion import ANGLE, DX, DY
from bonesmith.formats.sprites.parts import Part, Role
from support.strollers import PARTS, reversed_walk, stroller

JUDGE = Judge(*stroller())
WALK = canned("walk", None, JUDGE.poser)
SOUND = JUDGE.terms(WALK)


def added(role, channel, amount):
    roles = WALK.roles.copy()
    roles[:, role, channel] += amount
    return dataclasses.replace(WALK, roles=roles)


def test_a_perfect_walk_would_score_ten():
    assert Terms(**dict.fromkeys(WEIGHTS, 1.0)).total == 10


def test_the_canned_walk_is_sound_on_every_term():
    assert min(asdict(SOUND).values()) > 0.5


def test_a_reversed_walk_scores_lower_and_only_tread_can_tell():
    backward = JUDGE.terms(reversed_walk(WALK))
    assert backward.tread == -SOUND.tread < 0
    assert replace(backward, tread=SOUND.tread) == SOUND
    assert backward.total < SOUND.total - 2


def test_the_frame_that_a_cycle_starts_on_does_not_matter():
    assert JUDGE.terms(dataclasses.replace(WALK, roles=np.roll(WALK.roles, 3, axis=0))) == SOUND


def test_stride_is_measured_at_the_feet_whatever_lies_below_them():
    sprite, rig = stroller()
    padded = dataclasses.replace(sprite, pixels=np.pad(sprite.pixels, ((0, 30), (0, 0)), constant_values=255))
    assert Judge(padded, rig).terms(WALK).stride == SOUND.stride > 0.8


@pytest.mark.parametrize("lean", [5800, -5800])
def test_leaning_for_ever_either_way_loses_poise_and_upright(lean):
    leaning = JUDGE.terms(added(Role.TORSO, ANGLE, lean))
    assert leaning.upright < 0.1
    assert leaning.poise < 0.7 * SOUND.poise


@pytest.mark.parametrize("offset", [1500, -1500])
def test_floating_and_sinking_lose_ground(offset):
    assert JUDGE.terms(added(Role.CARRIED, DY, offset)).ground < 0.1


def test_a_head_that_comes_off_loses_keep():
    assert JUDGE.terms(added(Role.HEAD, DX, 3500)).keep < 0.3 < SOUND.keep


def test_what_was_drawn_adrift_is_not_held_against_a_walk():
    halo = Part("halo", (20, 23), (0, 3), (12, 8), 0, "head")
    assert Judge(*stroller((*PARTS, halo))).terms(WALK).keep == pytest.approx(SOUND.keep, abs=0.03)


def test_frames_out_of_order_lose_flow():
    shuffled = dataclasses.replace(WALK, roles=WALK.roles[[0, 4, 1, 5, 2, 6, 3, 7]])
    assert JUDGE.terms(shuffled).flow < SOUND.flow / 2


def test_a_body_that_lurches_on_one_step_loses_flow():
    assert JUDGE.terms(added(Role.CARRIED, DY, [0, 750, 750, 0, 0, 0, 0, 0])).flow < 0.7 * SOUND.flow


def test_an_arm_that_holds_a_staff_should_swing_less():
    staff = Part("arm_back_lower_staff", (18, 18), (0, 37), PARTS[3].pivot, 0, "arm_back")
    judge, calm = Judge(*stroller((*PARTS, staff))), WALK.roles.copy()
    calm[:, [Role.ARM_BACK, Role.ARM_BACK_LOWER]] //= 3
    calm = dataclasses.replace(WALK, roles=calm)
    assert judge.terms(calm).stride > judge.terms(WALK).stride
    assert JUDGE.terms(calm).stride < SOUND.stride


def test_standing_still_and_hopping_have_no_stride():
    still = JUDGE.terms(dataclasses.replace(WALK, roles=WALK.roles * 0))
    assert (still.stride, still.tread, still.flow) == (0, 0, 0)
    roles = WALK.roles.copy()
    roles[:, [Role.LEG_BACK, Role.LEG_BACK_LOWER]] = roles[:, [Role.LEG_FRONT, Role.LEG_FRONT_LOWER]]
    assert JUDGE.terms(dataclasses.replace(WALK, roles=roles)).stride < 0.1


def test_a_limp_and_arms_that_swing_with_the_legs_cost_stride():
    assert JUDGE.terms(added(Role.LEG_BACK, ANGLE, -3000)).stride < 0.9 * SOUND.stride
    roles = WALK.roles.copy()
    roles[:, [Role.ARM_BACK, Role.ARM_FRONT]] = roles[:, [Role.ARM_FRONT, Role.ARM_BACK]]
    assert JUDGE.terms(dataclasses.replace(WALK, roles=roles)).stride < 0.9 * SOUND.stride


@pytest.mark.parametrize("parts", [PARTS, PARTS[:8], PARTS[:6], PARTS[:1]], ids=len)
@pytest.mark.parametrize("frames", [1, 2, 5])
def test_any_kind_on_any_rig_has_terms_in_range(parts, frames):
    judge = Judge(*stroller(parts))
    for kind in KINDS:
        terms = asdict(judge.terms(canned(kind, frames)))
        assert abs(terms.pop("tread")) <= 1
        assert all(0 <= value <= 1 for value in terms.values())


def test_feet_are_where_the_frames_show_them():
    labels, (_, lift) = JUDGE.poser.labels(WALK), JUDGE.feet.track(WALK)
    lowest = [np.flatnonzero((frame == Role.LEG_FRONT_LOWER).any(axis=1))[-1] for frame in labels]
    assert JUDGE.poser.anchor[1] - 1 - np.array(lowest) == pytest.approx(lift[0], abs=1)


def test_a_boot_that_a_shin_carries_is_the_foot():
    parts = (
        *PARTS[:9],
        replace(PARTS[9], y=(31, 36)),
        Part("boot", (7, 11), (37, 39), (10, 37), 2, PARTS[9].name),
    )
    front = Feet(*stroller(parts)).legs[0]
    assert (front.sole, front.hip, front.has_knee) == (9 + 39j, 10 + 21j, True)
