"""How a look moves over time: rates, limits, letting go, and what it keeps."""

import math

import pytest

from bonesmith.engine.live.kernels._looks import Looks
from bonesmith.engine.live.settings import Look
from support.steering import apart, chain

SMOOTH = [{"speed": 90}, {"slerp": 4}, {"speed": 90, "slerp": 4}]


def head(degrees=None, setup=0, **settings):
    """Bone 1 looks, from the origin, at a target in this direction."""
    rig = chain({}, {"rotation": setup})
    rig.look(1, **settings)
    if degrees is not None:
        rig.aim_at(degrees)
    return rig


def about(degrees):
    return pytest.approx(degrees, abs=1e-4)


def sweep(rig, directions):
    headings = []
    for degrees in directions:
        rig.aim_at(degrees)
        rig.step()
        headings.append(rig.heading(1))
    return headings


@pytest.mark.parametrize("frames", [1, 7, 240])
@pytest.mark.parametrize(
    ("settings", "left"),
    [
        ({"speed": 90}, 30),
        ({"slerp": 4}, 120 * math.exp(-4)),
        # At full speed until 45 degrees are left, which takes 5/6 s.
        ({"speed": 90, "slerp": 2}, 45 * math.exp(-2 / 6)),
        ({"speed": 0}, 120),
        ({"slerp": 0}, 120),
        ({"speed": 0, "slerp": 3}, 120),
    ],
)
def test_a_second_turns_as_far_at_any_frame_rate(settings, left, frames):
    rig = head(120, **settings)
    rig.step(1 / frames, frames)
    assert rig.heading(1) == about(120 - left)


@pytest.mark.parametrize("settings", SMOOTH)
def test_a_huge_step_arrives_and_does_not_overshoot(settings):
    rig = head(120, **settings)
    rig.step(1e300)
    assert rig.heading(1) == about(120)


@pytest.mark.parametrize("settings", SMOOTH)
def test_a_step_of_zero_moves_nothing(settings):
    rig = head(120, setup=10, **settings)
    rig.step(0)
    assert rig.local(1)[0] == 10
    rig.step(0.2)
    before = rig.local(1)
    rig.aim_at(-100)
    rig.step(0, 3)
    assert rig.local(1) == before
    rig.looks.clear("it")
    rig.step(0, 3)
    assert rig.local(1) == pytest.approx(before)


def test_a_snap_aims_and_lets_go_in_a_step_of_zero():
    rig = head(120)
    rig.step(0)
    assert rig.heading(1) == about(120)
    rig.looks.clear(None)
    rig.step(0)
    assert rig.heading(1) == 0


@pytest.mark.parametrize("limits", [None, (-180, 180)])
@pytest.mark.parametrize("settings", [{}, *SMOOTH])
def test_no_flick_as_the_target_or_the_body_passes_half_a_turn(settings, limits):
    rig = head(limits=limits, **settings)
    headings = sweep(rig, range(800))
    assert max(map(apart, headings, headings[1:])) < 1.001
    rig.aim_at(0)
    rig.step(100)
    for body in range(800):
        rig.animation.write(0, math.remainder(body, 360))
        rig.step()
        assert apart(rig.heading(1), 0) < 15


def test_a_smoothed_look_starts_from_the_animation():
    rig = head(120, setup=10, speed=60)
    rig.animation.write(1, 50)
    rig.step()
    assert rig.heading(1) == about(51)


@pytest.mark.parametrize(("settings", "left"), [({"speed": 90}, 55), ({"slerp": 4}, 100 * math.exp(-2))])
def test_it_eases_back_at_its_rate_and_catches_a_moving_animation(settings, left):
    rig = head(100, **settings)
    rig.step(100)
    rig.looks.clear("it")
    rig.step(0.05, 10)
    assert rig.heading(1) == about(left)
    for frame in range(300):
        rig.animation.write(1, frame * 7)
        rig.step()
    assert rig.local(1)[0] == 299 * 7


@pytest.mark.parametrize(
    ("limits", "degrees", "expected"),
    [
        ((-30, 60), 40, 40),
        ((-30, 60), 150, 80),
        ((-30, 60), -90, -10),
        ((150, 210), -170, -170),
        ((150, -150), -170, -170),
        ((150, -150), 100, 170),
        ((-210, -150), -90, -130),
        ((5, 5), -90, 25),
    ],
)
def test_limits_are_measured_from_the_setup_rotation(limits, degrees, expected):
    rig = head(degrees, setup=20, limits=limits)
    rig.step()
    assert rig.heading(1) == about(expected)


@pytest.mark.parametrize("middle", [0, 180, 100])
@pytest.mark.parametrize("settings", SMOOTH)
def test_it_goes_the_long_way_round_the_forbidden_arc(settings, middle):
    rig = head(middle + 140, limits=(middle - 150, middle + 150), **settings)
    rig.step(100)
    headings = sweep(rig, [middle - 140] * 500)
    assert max(apart(each, middle) for each in headings) < 140.001
    assert apart(headings[-1], middle - 140) < 0.01


def test_it_lets_go_the_long_way_round_too():
    rig = head(140, limits=(-150, 150), speed=60)
    rig.animation.write(1, -140)
    rig.step(100)
    rig.looks.clear(None)
    rig.animation.write(1, -140)
    rig.step(1)
    assert rig.heading(1) == about(80)


def test_an_animation_outside_the_limits_is_eased_into_them():
    rig = head(0, limits=(-30, 30), speed=60)
    rig.animation.write(1, 100)
    rig.step()
    assert rig.heading(1) == about(99)


@pytest.mark.parametrize("way", [1, -1])
def test_it_stays_at_its_limit_while_the_target_passes_behind(way):
    rig = head(limits=(-60, 60))
    assert sweep(rig, range(61 * way, 300 * way, way)) == about([60 * way] * 239)
    assert sweep(rig, [310 * way]) == about([-50 * way])


def test_a_target_that_jumps_gets_the_nearer_limit():
    assert sweep(head(limits=(-60, 60)), [100, -100, 150]) == about([60, -60, 60])


def test_mirroring_carries_a_smoothed_look_along():
    rig = head(30, speed=60)
    rig.step(1)
    rig.actor.place(0, 0, -1, 1)
    rig.aim_at(150)
    rig.step()
    assert rig.heading(1) == about(150)


def test_a_target_on_the_origin_leaves_the_bone_as_it_is():
    rig = head(setup=10)
    rig.looks.aim("it", 0, 0)
    rig.step()
    assert rig.heading(1) == about(10)
    sweep(rig, [70])
    rig.looks.aim("it", 0, 0)
    rig.step()
    assert rig.heading(1) == about(70)


@pytest.mark.parametrize("scale", [(0, 0), (0, 1), (1, 0)])
@pytest.mark.parametrize("inherit", ["normal", "noScale", "noRotationOrReflection"])
@pytest.mark.parametrize("flat", ["placement", 0, 1])
def test_zero_scale_stays_finite_and_recovers(flat, inherit, scale):
    rig = chain({}, {"inherit": inherit})
    rig.look(1, axis=-90)
    sweep(rig, [70])
    if flat == "placement":
        rig.actor.place(0, 0, *scale)
    else:
        rig.animation.write(flat, None, None, scale)
    rig.step()
    assert all(map(math.isfinite, rig.poses.world))
    rig.actor.place(0, 0, 1, 1)
    rig.step()
    assert rig.heading(1, -90) == about(70)


def test_a_written_rotation_wins_and_a_smoothed_look_goes_on_from_it():
    rig = head(90, speed=60)
    rig.writes.write(1, -20)
    rig.step()
    assert rig.heading(1) == about(-20)
    rig.step()
    assert rig.heading(1) == about(-19)


def test_a_look_sees_other_writes_in_the_same_frame():
    rig = head(90)
    rig.writes.write(0, 40, (7, 7), (-1, 2))
    rig.writes.write(1, None, (30, 0), None)
    rig.step()
    assert rig.miss(1, 0, 100) < 0.01


def test_targets_are_apart_and_may_be_set_first():
    rig = chain({}, {}, {"parent": "b0"}, {"parent": "b0"})
    rig.aim_at(10, "left")
    for bone, target in ((1, "left"), (2, "right"), (3, "right")):
        rig.look(bone, target)
    rig.aim_at(20, "right")

    def headings():
        rig.step()
        return [rig.heading(bone) for bone in (1, 2, 3)]

    assert headings() == about([10, 20, 20])
    rig.look(2, "left")
    rig.looks.clear("right")
    assert headings() == about([10, 10, 0])
    rig.looks.remove(1)
    assert headings() == about([0, 10, 0]) and rig.looks.bones() == [2, 3]
    rig.looks.clear(None)
    assert headings() == [0, 0, 0]


def test_replacing_a_look_keeps_its_angle():
    rig = head(100)
    rig.step()
    rig.look(1, "other", speed=60)
    rig.aim_at(0, "other")
    rig.step()
    assert rig.heading(1) == about(99)


@pytest.mark.parametrize("is_cleared", [False, True])
def test_after_load_it_goes_on_bit_for_bit(is_cleared):
    rig, other = head(slerp=3, limits=(-60, 60)), head(5, target="other")
    sweep(rig, range(170, 200))
    if is_cleared:
        rig.looks.clear(None)
    saved = rig.looks.save()
    other.looks.load(saved)
    for each in (rig, other):
        each.step(frames=9)
    assert other.poses.world == rig.poses.world
    assert hash(other.looks.save()) == hash(rig.looks.save()) != hash(saved)


@pytest.mark.parametrize(
    "wrong",
    [
        {"bone": 2},
        {"bone": -1},
        {"speed": -1},
        {"slerp": math.nan},
        {"axis": math.inf},
        {"limits": (0, math.nan)},
    ],
)
def test_a_refused_look_changes_nothing(wrong):
    rig = head(10)
    before = rig.looks.save()
    with pytest.raises(ValueError, match=r"look|bone"):
        rig.looks.set(Look(**{"bone": 1, "target": "other"} | wrong))
    with pytest.raises(ValueError, match="finite"):
        rig.looks.aim("it", math.nan, 0)
    assert rig.looks.save() == before


def test_looks_made_for_a_smaller_rig_leave_the_other_bones_alone():
    rig = chain({}, {"rotation": 5})
    rig.actor.drive(2, Looks(1, rig.writes), [0, 1])
    rig.step()
    assert rig.heading(1) == about(5)
