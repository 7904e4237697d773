"""Tracks, fades, events, skins and attachments, through the public API."""

import json
import math

import pytest
from pytest import approx

import bonesmith
from bonesmith import Misuse, World
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from support.needs import shared_data
from support.puppets import FRAME, built_creature, pose_of, rot, run, scout, swing

QUARTER = math.pi / 2


@pytest.fixture(scope="module")
def creature(tmp_path_factory):
    return World().load(built_creature(tmp_path_factory.mktemp("creature")))


@pytest.fixture(scope="module")
def spineboy():
    return World().load(shared_data("spine/4.3/spineboy/spineboy-pro.json"))


def test_a_loop_wraps_however_long_the_step():
    world, puppet = scout()
    puppet.play("swing")
    world.update(17.25)
    assert rot(puppet, "leg") == approx(QUARTER / 4)
    assert puppet.is_playing("swing")
    assert {event.kind for event in world.events} == {"complete"}


def test_a_step_of_zero_shows_what_was_asked_and_moves_no_clock():
    world, puppet = scout(look_at=True, look_at_speed=90)
    puppet.play("swing", speed=0.5)
    puppet.set_look_target(99, 0)
    world.update(0.5)
    before = pose_of(puppet)
    world.update(0)
    assert pose_of(puppet) == before
    assert rot(puppet, "leg") == approx(QUARTER / 4)


def test_an_animation_that_ends_holds_its_pose_until_it_is_stopped():
    world, puppet = scout()
    puppet.play("swing", loop=False)
    assert puppet.is_playing("swing")
    world.update(3)
    assert not puppet.is_playing("swing")
    assert rot(puppet, "leg") == approx(QUARTER)
    puppet.stop("swing")
    world.update(0)
    assert rot(puppet, "leg") == 0


def test_tracks_play_side_by_side_and_one_animation_at_a_time():
    world, puppet = scout()
    puppet.play("swing")
    world.update(0.25)
    puppet.register_animation(swing(puppet.rig, "nod", "upper", "head"))
    puppet.register_animation(swing(puppet.rig, "kick", rot=(-90, -90)))
    puppet.play("nod")
    world.update(0.25)
    assert (rot(puppet, "leg"), rot(puppet, "head")) == approx((QUARTER / 2, QUARTER / 4))
    puppet.play("kick")
    assert [puppet.is_playing(name) for name in ("swing", "nod", "kick", "other")] == [
        False,
        True,
        True,
        False,
    ]
    puppet.stop_all()
    assert not puppet.is_playing("nod")
    world.update(FRAME)
    assert rot(puppet, "leg") == rot(puppet, "head") == 0


def test_an_animation_belongs_to_the_puppets_that_registered_it():
    world, puppet = scout()
    other = world.spawn(puppet.rig)
    with pytest.raises(Misuse, match="register_animation"):
        other.play("swing")
    other.register_animation(swing(puppet.rig, rot=(0, -90)))
    for each in (puppet, other):
        each.play("swing")
    world.update(0.5)
    assert (rot(puppet, "leg"), rot(other, "leg")) == approx((QUARTER / 2, -QUARTER / 2))


def test_a_build_loops_and_fades_as_its_motion_spec_says(creature):
    def jaw_after(**options):
        world = World()
        puppet = world.spawn(creature)
        puppet.play("wave")
        run(world, 1.5)
        assert puppet.is_playing("wave")
        puppet.play("nod", **options)
        run(world, 0.05)
        return puppet.bone_world_transform("jaw")

    assert jaw_after() == jaw_after(mix=0.1) != jaw_after(mix=0.2)


def test_queued_animations_follow_in_turn_and_none_ends_the_track(creature):
    world = World()
    puppet = world.spawn(creature)
    ended = []
    puppet.on("complete", lambda event: ended.append(event.animation))
    puppet.play("nod", mix=0)
    puppet.queue("wave", loop=False, mix=0)
    puppet.queue(None, mix=0)
    assert not puppet.is_playing("wave")
    run(world, 1)
    assert puppet.is_playing("wave")
    run(world, 1)
    assert ended == ["nod", "wave"]
    assert puppet.bone_world_transform("jaw")[:2] == approx((0, 96), abs=1e-4)


def test_an_additive_animation_adds_to_the_track_below(creature):
    world = World()
    puppet = world.spawn(creature)
    puppet.play("nod")
    puppet.play("nod", track=1, additive=True, alpha=0.5)
    world.update(0.5)
    assert puppet.bone_world_transform("jaw")[1] == approx(96 - 4 - 2)


def test_a_named_track_moves_only_its_bones(spineboy):
    world = World()
    both, walker, runner = (world.spawn(spineboy) for _ in range(3))
    both.add_track("upper", ["torso"])
    for puppet, name, track in (
        (both, "walk", 0),
        (both, "run", "upper"),
        (walker, "walk", 0),
        (runner, "run", 0),
    ):
        puppet.play(name, track=track)
    world.update(0.3)

    def bend(puppet):
        return rot(puppet, "front-bracer") - rot(puppet, "front-upper-arm")

    assert both.bone_world_transform("hip") == walker.bone_world_transform("hip")
    assert bend(both) == approx(bend(runner)) != approx(bend(walker))
    with pytest.raises(Misuse, match=r'"upper" already owns "head"'):
        both.add_track("face", ["head"])


def test_events_reach_listeners_and_the_world(spineboy):
    world = World()
    puppet, heard = world.spawn(spineboy), []
    puppet.on("event", heard.append)
    puppet.play("walk", loop=True)
    world.update(0.6)
    assert [(event.name, event.puppet, event.time) for event in heard] == [
        ("footstep", puppet, 0),
        ("footstep", puppet, 0.5),
    ]
    assert world.events == tuple(heard)
    puppet.off("event", heard.append)
    world.update(1)
    assert len(heard) == 2


def test_a_build_plays_as_the_poser_does_at_any_position(spineboy):
    model, _ = load(shared_data("spine/4.3/spineboy/spineboy-pro.json"))
    poses = next(Poser(model).play("run", 10, count=4))
    world = World()
    puppet = world.spawn(spineboy, 100, 50)
    puppet.play("run")
    world.update(0.3)
    for index, bone in enumerate(spineboy.bones):
        a, _, c, _, x, y = poses.bone(3, index)
        assert puppet.bone_world_transform(bone) == approx((x + 100, y + 50, math.atan2(c, a)), abs=1e-3)


@pytest.mark.parametrize("scale", [1, -1])
def test_a_build_aims_a_bone_along_its_x_axis(spineboy, scale):
    world = World()
    puppet = world.spawn(spineboy)
    puppet.set_scale(scale)
    puppet.play("walk", loop=True)
    puppet.look_at("head", "enemy")
    puppet.set_look_target("enemy", 300, 120)
    world.update(0.2)
    x, y, angle = puppet.bone_world_transform("head")
    assert math.degrees(angle) == approx(math.degrees(math.atan2(120 - y, 300 - x)), abs=0.01)


def test_an_attachment_overrides_keys_until_it_is_cleared(creature):
    world = World()
    puppet = world.spawn(creature)
    puppet.play("wave", speed=0)

    def shown():
        world.update(0)
        return puppet.triangles().positions.tolist()

    keyed = shown()
    puppet.set_attachment("eyes", "shut")
    assert shown() != keyed
    puppet.set_attachment("eyes", None)
    assert len(shown()) == len(keyed) - 4
    puppet.clear_attachment("eyes")
    assert shown() == keyed
    with pytest.raises(Misuse, match='did you mean "shut"'):
        puppet.set_attachment("eyes", "shuut")


def test_skins_are_worn_together():
    path = next(shared_data("spine/4.3/mix-and-match").rglob("*-pro.json"))
    assert {"skin-base", "hair/brown"} <= {skin["name"] for skin in json.loads(path.read_text())["skins"]}
    world = World()
    puppet = world.spawn(world.load(path))

    def triangles(*skins):
        puppet.set_skin(*skins)
        world.update(0)
        return len(puppet.triangles().indices)

    assert len(puppet.triangles().indices) > 100
    bare, body, hair = triangles(), triangles("skin-base"), triangles("hair/brown")
    assert bare < hair
    # Where both fill a slot, only the later shows.
    assert max(body, hair) < triangles("skin-base", "hair/brown") <= body + hair - bare


def test_physics_feels_a_move_but_not_a_teleport(creature):
    world = World()
    still, moved, teleported = (world.spawn(creature) for _ in range(3))
    run(world, 0.1)
    moved.move_to(30, 0)
    teleported.teleport(30, 0)
    run(world, 0.05)
    assert abs(rot(moved, "tail1") - rot(still, "tail1")) > 0.05
    assert rot(teleported, "tail1") == approx(rot(still, "tail1"))


def test_a_build_takes_no_top_down_animation(creature):
    with pytest.raises(Misuse, match="needs a top-down rig"):
        bonesmith.build_animation({}, creature)
