"""Look-ats, callbacks and the scale cascade of top-down puppets, through the public API."""

import math

import pytest
from pytest import approx

import bonesmith
from bonesmith import ChannelConflict, World
from support.puppets import FRAME, rot, run, scout, scout_table, swing

QUARTER = math.pi / 2


def turn_body(puppet, radians):
    puppet.set_procedural("turn", lambda each, dt: each.write_bone("body", rot=radians))


@pytest.mark.parametrize(("point", "angle"), [((0, -99), 0), ((99, -4), QUARTER), ((-99, -4), -QUARTER)])
def test_a_look_at_points_the_top_of_the_sprite_at_its_target(point, angle):
    world, puppet = scout(look_at="enemy")
    puppet.set_look_target("enemy", *point)
    world.update(FRAME)
    assert rot(puppet, "head") == approx(angle, abs=1e-6)


def test_bones_follow_their_own_targets_and_true_means_the_default_one():
    world, puppet = scout(look_at=True)
    puppet.set_look_target(99, -4)
    puppet.set_look_target("aim", -99, 0)
    world.update(FRAME)
    assert (rot(puppet, "head"), rot(puppet, "gun")) == approx((QUARTER, -QUARTER), abs=1e-6)
    puppet.clear_look_target("aim")
    world.update(FRAME)
    assert (rot(puppet, "head"), rot(puppet, "gun")) == approx((QUARTER, 0), abs=1e-6)
    puppet.clear_look_target()
    world.update(FRAME)
    assert rot(puppet, "head") == 0


def test_a_rate_limit_adds_up_over_frames_though_each_starts_from_rest():
    world, puppet = scout(look_at="enemy", look_at_speed=60)
    puppet.set_look_target("enemy", 99, -4)
    run(world, 0.5)
    assert math.degrees(rot(puppet, "head")) == approx(30)


def test_a_slerp_closes_the_gap_exponentially():
    world, puppet = scout()
    puppet.look_at("head", "enemy", slerp=4)
    puppet.set_look_target("enemy", 99, -4)
    run(world, 0.5)
    assert rot(puppet, "head") == approx(QUARTER * (1 - math.exp(-2)), abs=1e-6)


def test_limits_are_local_rotations():
    world, puppet = scout(look_at=True, rest={"rot": 10, "rot_min": -20, "rot_max": 45})
    puppet.set_look_target(99, 0)
    world.update(FRAME)
    assert math.degrees(rot(puppet, "head")) == approx(45)


@pytest.mark.parametrize("smoothing", [{}, {"look_at_speed": 400}, {"look_at_slerp": 10}])
def test_the_head_does_not_flick_as_the_body_turns_through_south(smoothing):
    world, puppet = scout(look_at=True, rest={"rot_min": -80, "rot_max": 80}, **smoothing)
    puppet.set_look_target(0, 999)
    seen = []
    for degrees in [150] * 60 + list(range(150, 211)):
        turn_body(puppet, math.remainder(math.radians(degrees), math.tau))
        world.update(FRAME)
        seen.append(abs(math.remainder(rot(puppet, "head") - math.pi, math.tau)))
    assert max(seen[60:]) < math.radians(7)


def test_a_mirrored_puppet_still_aims():
    world, puppet = scout(look_at=True)
    puppet.set_scale(-1)
    puppet.set_look_target(99, -4)
    world.update(FRAME)
    assert math.remainder(rot(puppet, "head"), math.tau) == approx(QUARTER, abs=1e-6)
    assert puppet.bone_world_transform("gun")[0] == -10


def test_a_foot_follows_a_flipped_leg_without_flipping():
    world, puppet = scout()
    puppet.write_bone("leg", scl=(1, -2))
    world.update(FRAME)
    assert puppet.bone_world_transform("foot") == approx((-6, 20, 0))
    assert (puppet.bone_world_scale("leg"), puppet.bone_world_scale("foot")) == ((1, -2), (1, 1))


def test_scale_cascades_down_many_levels_without_shear():
    world, puppet = scout()
    puppet.write_bone("root", scl=(2, 3))
    puppet.write_bone("body", rot=QUARTER, scl=(0.5, 2))
    world.update(FRAME)
    assert puppet.bone_world_scale("head") == (1, 6)
    assert puppet.bone_world_transform("head") == approx((24, 0, QUARTER), abs=1e-5)


def test_a_virtual_bone_carries_its_children_unseen_and_sprite_rot_turns_only_the_picture():
    table = {"bones": [{"id": "a", "virtual": True, "rest": {"pos": [50, 0]}}]}
    table["bones"].append({"id": "b", "parent": "a", "size": [2, 20], "sprite_rot": 90})
    puppet = World().spawn(bonesmith.build_rig(table))
    assert puppet.bone_world_transform("b") == (50, 0, 0)
    corners = puppet.triangles().positions
    assert [*corners.min(0), *corners.max(0)] == approx([40, -1, 60, 1], abs=1e-4)


def test_a_callback_may_write_a_channel_that_the_animation_leaves_alone():
    world, puppet = scout()
    puppet.register_animation(swing(puppet.rig, "stretch", scl=([1, 1], [1, 3])))
    puppet.play("stretch")
    puppet.set_procedural("point", lambda each, dt: each.write_bone("leg", rot=1))
    world.update(0.5)
    assert (rot(puppet, "leg"), *puppet.bone_world_scale("leg")) == approx((1, 1, 2))


def test_writing_a_keyed_channel_names_bone_channel_and_animation():
    world, puppet = scout()
    puppet.play("swing")
    puppet.set_procedural("point", lambda each, dt: each.write_bone("leg", pos=(5, 5), rot=1))
    with pytest.raises(ChannelConflict, match=r'CHANNEL_CONFLICT.*"rot".*"leg".*"swing"') as caught:
        world.update(0.5)
    assert (caught.value.bone, caught.value.channel, caught.value.animation) == ("leg", "rot", "swing")
    assert puppet.bone_world_transform("leg") == approx((-6, 0, QUARTER / 2))
    puppet.stop("swing")
    world.update(FRAME)
    assert puppet.bone_world_transform("leg") == approx((5, 5, 1))


def test_a_write_beats_a_look_at_and_lasts_one_update():
    world, puppet = scout(look_at=True)
    puppet.set_look_target(99, -4)
    puppet.write_bone("head", rot=-1)
    world.update(FRAME)
    assert rot(puppet, "head") == approx(-1)
    world.update(FRAME)
    assert rot(puppet, "head") == approx(QUARTER, abs=1e-6)


def test_callbacks_run_once_in_order_and_read_the_last_update():
    world, puppet = scout()
    puppet.play("swing")
    seen = []
    puppet.set_procedural("a", lambda each, dt: seen.append(("a", dt, rot(each, "leg"))))
    puppet.set_procedural("b", lambda each, dt: seen.append("b"))
    world.update(0.5)
    puppet.clear_procedural("b")
    world.update(0.25)
    assert seen == [("a", 0.5, 0), "b", ("a", 0.25, approx(QUARTER / 2))]


def test_a_callback_that_raises_loses_its_writes_and_holds_up_no_one():
    world, puppet = scout()
    other = world.spawn(puppet.rig)
    other.register_animation(swing(puppet.rig))
    other.play("swing")

    def faulty(each, dt):
        each.write_bone("head", rot=1)
        raise KeyError("mine")

    turn_body(puppet, 0.25)
    puppet.set_procedural("faulty", faulty)
    with pytest.raises(KeyError, match="mine") as caught:
        world.update(0.5)
    assert caught.value.__notes__ == ['raised by the procedural callback "faulty"']
    assert (rot(puppet, "head"), rot(other, "leg")) == approx((0.25, QUARTER / 2))
    puppet.clear_procedural("faulty")
    world.update(0.25)
    assert rot(other, "leg") == approx(QUARTER * 0.75)


def test_a_callback_may_spawn_and_despawn_but_not_update():
    world, puppet = scout()
    puppet.set_procedural("split", lambda each, dt: (world.spawn(each.rig, 5, 6), each.despawn()))
    puppet.set_procedural("later", lambda each, dt: each.position())
    world.update(FRAME)
    (child,) = world.puppets
    assert child.position() == (5, 6)
    child.set_procedural("nested", lambda each, dt: world.update(dt))
    with pytest.raises(bonesmith.Misuse, match="during an update"):
        world.update(FRAME)


def test_feet_stay_planted_while_the_body_walks_a_circle():
    table = scout_table()
    table["bones"] += [
        {"id": side, "parent": "body", "rest": {"pos": [x, 0]}} for side, x in (("l", -7), ("r", 7))
    ]
    world = World()
    puppet = world.spawn(
        bonesmith.build_rig(table | {"locomotion": {"legs": ["l", "r"], "stride": 24}}), 80, 0
    )
    puppet.set_procedural("turn", lambda each, dt: each.write_bone("body", rot=each.facing()))
    down, steps, planted_frames = {}, 0, 0
    for frame in range(600):
        puppet.move_to(80 * math.cos(frame / 80), 80 * math.sin(frame / 80))
        world.update(FRAME)
        now = {foot: puppet.bone_world_transform(foot)[:2] for foot in puppet.planted_feet()}
        assert all(math.dist(at, down.get(foot, at)) < 1e-3 for foot, at in now.items())
        steps, planted_frames = steps + len(now.keys() - down.keys()), planted_frames + len(now)
        down = {foot: down.get(foot, at) for foot, at in now.items()}
    assert steps > 20
    assert planted_frames > 500
