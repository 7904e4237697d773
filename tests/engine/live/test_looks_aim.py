"""A snapped look points the bone's drawn axis at its target, whatever is above the bone."""

import random

import pytest

from bonesmith.engine.layout import BLOCK, Cascade, Step
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.spine.document import INHERIT_MODES
from support.needs import each_shared, shared_data
from support.random_skeleton import write_random_skeleton
from support.steering import Steered, apart, chain

WITHIN = 0.01
PLACEMENTS = [(0, 0, 1, 1), (30, -20, -1, 1), (5, 5, 0.5, -3), (0, 9, -2, -0.25)]
SKEWED = {"x": 9, "y": 4, "rotation": 35, "scaleX": -1.5, "scaleY": 0.4, "shearX": 20, "shearY": -15}


def assert_aims(rig, bones, chance):
    """Gives each bone its own axis and target, all at once."""
    aims = {bone: [chance.uniform(-900, 900) for _ in range(3)] for bone in bones}
    for bone, (x, y, axis) in aims.items():
        rig.look(bone, str(bone), axis=axis)
        rig.looks.aim(str(bone), x, y)
    for placement in PLACEMENTS:
        rig.actor.place(*placement)
        rig.step()
        for bone, aim in aims.items():
            assert rig.miss(bone, *aim) < WITHIN, (rig.model.bones[bone].name, placement)


def free_bones(poser):
    """Those that the skin has, and that no constraint moves in the world after they are placed."""
    model = poser.model
    held = {
        bone
        for index, each in enumerate(model.constraints)
        if each.kind in (Step.PATH, Step.PHYSICS) or (each.kind == Step.TRANSFORM and not each.local_target)
        if each.kind != Step.TRANSFORM
        or any(model.setup[(len(model.bones) + len(model.slots) + index) * BLOCK :][:6])
        for bone in model.moved_by(index)
    }
    return [bone for bone in range(len(model.bones)) if poser.plan.active[bone] and bone not in held]


def is_flat(rig, bone):
    parent = rig.model.bones[bone].parent
    worlds = [rig.poses.bone(0, each) for each in (bone, parent) if each >= 0]
    return any(abs(a * d - b * c) < 1e-9 for a, b, c, d, _, _ in worlds)


@pytest.mark.parametrize("inherit", INHERIT_MODES)
@pytest.mark.parametrize("own", [{"x": 9}, {"scaleX": -1}, {"scaleY": -2}, SKEWED])
def test_every_inherit_mode_under_skewed_parents(inherit, own):
    for above in ({}, {"scaleY": -1}):
        assert_aims(chain(above, SKEWED, own | {"inherit": inherit}), [2], random.Random(1))


@pytest.mark.parametrize("inherit", INHERIT_MODES)
def test_a_parent_that_is_nearly_flat(inherit):
    thin = {"rotation": 20, "scaleY": 1e-5}
    assert_aims(chain(thin, {"rotation": 50}, {"x": 9, "inherit": inherit}), [2], random.Random(4))


@pytest.mark.parametrize("mode", Cascade)
def test_both_cascades(mode):
    assert_aims(chain(SKEWED, SKEWED, SKEWED, cascades=[mode] * 3), [0, 1, 2], random.Random(2))


@pytest.mark.parametrize("seed", range(60))
def test_nested_looks_on_a_random_skeleton_with_constraints(seed, tmp_path):
    poser = Poser(load(write_random_skeleton(tmp_path, seed), None)[0])
    rig = Steered(poser)
    rig.step()
    assert_aims(rig, [bone for bone in free_bones(poser) if not is_flat(rig, bone)], random.Random(seed))


@pytest.mark.parametrize("skeleton", each_shared("spine/4.3/*/*.json"))
def test_every_bone_of_a_real_rig(skeleton):
    poser, chance = Poser(load(shared_data(skeleton), None)[0]), random.Random(3)
    rig = Steered(poser)
    rig.step()
    for bone in [bone for bone in free_bones(poser) if not is_flat(rig, bone)]:
        assert_aims(rig, [bone], chance)
        rig.looks.remove(bone)


def driven(constraint):
    """b1 is at the origin; b2, its constraint's source, is straight above it and turned 90 degrees."""
    source = {"parent": "b0", "y": 50, "rotation": 90}
    return chain({}, {"length": 10}, source, constraints=[{"name": "c", "bones": ["b1"]} | constraint])


IK = {"type": "ik", "target": "b2"}
COPY = {"type": "transform", "source": "b2", "properties": {"rotate": {"to": {"rotate": {}}}}}


@pytest.mark.parametrize("constraint", [IK, IK | {"mix": 0.5}, COPY | {"localTarget": True}])
def test_a_look_takes_over_from_a_constraint_on_its_bone_and_hands_back(constraint):
    rig = driven(constraint)
    rig.step()
    headings = [rig.heading(1)]
    rig.look(1, speed=60)
    rig.aim_at(-30)
    for frame in range(300):
        if frame == 150:
            assert apart(headings[-1], -30) < WITHIN
            rig.looks.clear(None)
        rig.step()
        headings.append(rig.heading(1))
    assert max(map(apart, headings, headings[1:])) < 1.51
    assert headings[-1] == headings[0]


def test_a_world_transform_constraint_mixes_over_the_look():
    rig = driven(COPY | {"mixRotate": 0.5})
    rig.look(1)
    rig.aim_at(-30)
    rig.step()
    assert apart(rig.heading(1), 30) < WITHIN


def test_a_bone_that_is_placed_twice_turns_once():
    first = {"name": "first", "type": "ik", "bones": ["b4"], "target": "b2"}
    second = {"name": "second", "type": "ik", "bones": ["b1"], "target": "b3"}
    rig = chain({}, {}, {}, {"parent": "b0", "y": 50}, {"parent": "b0", "x": 9}, constraints=[first, second])
    rig.look(2, speed=60)
    rig.aim_at(45)
    rig.step(frames=10)
    assert rig.heading(2) == pytest.approx(80, abs=1e-4)
