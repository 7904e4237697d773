"""Spawning, moving, snapshots and misuse, through the public API."""

import inspect
import math
import re
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

import bonesmith
from bonesmith import Misuse, Puppet, World
from support.needs import REPOSITORY
from support.puppets import FRAME, built_creature, pose_of, run, scout, swing


@pytest.fixture(scope="module")
def creature(tmp_path_factory):
    return World().load(built_creature(tmp_path_factory.mktemp("creature")))


def test_a_puppet_spawns_in_its_rest_pose(creature):
    puppet = World().spawn(creature, x=3, y=4)
    assert puppet.position() == (3, 4)
    assert puppet.bone_world_transform("body") == pytest.approx((3, 104, 0), abs=1e-4)
    assert creature.animations == {"wave": 1, "nod": 0.5}


def test_facing_is_the_last_move_in_the_rigs_own_angles(creature):
    world, top_down = scout()
    build = world.spawn(creature)
    for puppet, angle in ((top_down, math.pi), (build, math.pi / 2)):
        puppet.move_to(0, np.float32(5))
        puppet.move_to(0, 5)
        puppet.teleport(9, 9)
        assert (puppet.facing(), puppet.position()) == (approx(angle), (9, 9))


METHODS = [name for name, _ in inspect.getmembers(Puppet, inspect.isfunction) if name[0] != "_"]


@pytest.mark.parametrize("name", METHODS)
def test_every_method_refuses_after_despawn(name):
    world, puppet = scout()
    puppet.despawn()
    world.update(FRAME)
    method = getattr(puppet, name)
    wanted = [each for each in inspect.signature(method).parameters.values() if each.default is each.empty]
    given = (
        [bonesmith.Canvas(4, 4)] if name == "render" else [1 if each.name in "xy" else "a" for each in wanted]
    )
    with pytest.raises(Misuse, match="PUPPET_DESPAWNED"):
        method(*given)
    assert (puppet.alive, world.puppets) == (False, ())


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda world, puppet: world.update(-1), "dt is -1"),
        (lambda world, puppet: world.update(math.nan), "dt is nan"),
        (lambda world, puppet: world.spawn("build/"), "World.load"),
        (lambda world, puppet: World().despawn(puppet), "not of this world"),
        (lambda world, puppet: World().restore(world.snapshot()), "not of this world"),
        (lambda world, puppet: world.load("nowhere"), "PATH_MISSING"),
        (lambda world, puppet: world.render(None), "Canvas"),
        (lambda world, puppet: puppet.play("wav"), 'did you mean "wave"'),
        (lambda world, puppet: puppet.play("wave", track="arms"), 'no track "arms"'),
        (lambda world, puppet: puppet.play("wave", track=-1), "whole number"),
        (lambda world, puppet: puppet.play("wave", speed=math.inf), "speed is inf"),
        (lambda world, puppet: puppet.move_to("1", 2), "x is '1'"),
        (lambda world, puppet: puppet.look_at("jav"), 'did you mean "jaw"'),
        (lambda world, puppet: puppet.look_at("jaw", limits=(1, -1)), "lesser angle"),
        (lambda world, puppet: puppet.set_look_target("enemy", 1), "y is None"),
        (lambda world, puppet: puppet.write_bone("jaw", pos=3), "two numbers"),
        (lambda world, puppet: puppet.set_procedural("a", None), "pass a function"),
        (lambda world, puppet: puppet.on("footstep", print), 'listen for "event"'),
        (lambda world, puppet: puppet.set_skin("red"), 'no skin "red"'),
        (lambda world, puppet: puppet.plant_feet(["jaw"], joints=3), "0, 1 or 2"),
    ],
)
def test_a_wrong_call_says_why_and_changes_nothing(creature, call, said):
    world = World()
    puppet, twin = world.spawn(creature), world.spawn(creature)
    with pytest.raises(Misuse, match=said):
        call(world, puppet)
    world.update(FRAME)
    assert pose_of(puppet) == pose_of(twin)


def test_a_restored_world_carries_on_identically(creature):
    world, walker = scout(look_at=True, look_at_slerp=3)
    walker.plant_feet(["foot"])
    walker.play("swing")
    beast = world.spawn(creature)
    beast.play("wave")
    run(world, 0.3)
    beast.play("nod", mix=1)
    beast.queue("wave")
    beast.look_at("jaw", speed=1)
    run(world, 0.1)

    def future():
        seen = [pose_of(walker), beast.triangles().positions.tolist()]
        for frame in range(90):
            for puppet in world.puppets:
                puppet.move_to(frame, frame / 2)
                puppet.set_look_target(-50, frame)
            world.update(FRAME)
            seen.append((pose_of(walker), pose_of(beast), walker.planted_feet(), world.events))
        return seen

    snapshot = world.snapshot()
    first = future()
    for _ in range(2):
        beast.look_at("jaw", None)
        beast.set_attachment("eyes", None)
        beast.despawn()
        walker.plant_feet([])
        walker.register_animation(swing(walker.rig, rot=(5, 6)))
        walker.set_procedural("late", lambda each, dt: each.write_bone("body", rot=1))
        latecomer = world.spawn(creature)
        world.restore(snapshot)
        assert (world.puppets, latecomer.alive) == ((walker, beast), False)
        assert future() == first


def test_the_package_offers_its_names_lazily():
    assert all(getattr(bonesmith, name).__name__ == name for name in bonesmith.__all__)
    code = "import sys, bonesmith; print('msgspec' in sys.modules); bonesmith.World; "
    code += "print('pygame' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False", "False"]


def test_the_manual_names_every_method():
    manual = (REPOSITORY / "docs/puppet.md").read_text(encoding="utf-8")
    assert [name for name in METHODS if not re.search(rf"[`.]{name}\b", manual)] == []
