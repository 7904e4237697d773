"""Working out legs from a rig, and refusing those that cannot work."""

import math

import pytest

from bonesmith.base.findings import Misuse
from bonesmith.engine.live.legs import gait_for, leg_of
from bonesmith.engine.live.settings import Leg, Stepping
from bonesmith.engine.live.stance import Stance, phases
from support.models import poser_of
from support.walkers import Walker, creature, sidelong, sidelong_document


def index(model, name):
    return [bone.name for bone in model.bones].index(name)


@pytest.mark.parametrize("joints", [0, 1, 2])
def test_a_leg_is_the_bones_that_are_its_foots_alone(joints):
    model = creature(4, joints).model
    assert leg_of(model, index(model, "foot1"), None) == Leg(foot=index(model, "foot1"), joints=joints)


def test_a_foot_on_live_ik_resolves_to_its_target():
    model = sidelong(ik=True).model
    assert leg_of(model, index(model, "foot1"), 2) == Leg(foot=index(model, "target1"))
    document = sidelong_document(2, 2, True)
    document["constraints"][1]["mix"] = 0
    assert leg_of(poser_of(**document).model, index(model, "foot1"), None).joints == 2


def test_the_control_above_an_ik_target_is_what_moves():
    document = sidelong_document(2, 2, True)
    document["bones"].insert(1, {"name": "heel", "parent": "root"})
    next(bone for bone in document["bones"] if bone["name"] == "target0")["parent"] = "heel"
    each = Walker(poser_of(**document), False).follow(lambda t: (100 * t + 0j,), 2)
    assert abs(each.place("target0") - each.place("heel")) == pytest.approx(5)
    assert each.landings(0)


def test_odd_legs_step_one_at_a_time_and_given_groups_take_turns():
    model = creature(3, 0).model
    legs = [(index(model, f"foot{leg}"),) * 2 for leg in range(3)]
    assert sorted(phases(Stance(model), legs, [None] * 3, True)) == [0, 1 / 3, 2 / 3]
    assert phases(Stance(model), legs, [7, 2, 7], True) == [0.5, 0, 0.5]


def test_bones_without_length_leave_the_foot_to_step_alone():
    names = ["root", "body", "thigh", "shin", "foot"]
    bones = [{"name": "root"}] + [{"name": name, "parent": names[at]} for at, name in enumerate(names[1:])]
    each = Walker(poser_of(bones=bones), joints=2).follow(lambda t: (30 * t + 0j,), 3)
    assert max(each.slip()) < 1e-6
    assert 0.5 < each.duties()[0] < 0.8


def test_a_stride_beyond_the_legs_is_cut_to_fit():
    each = Walker(creature(4, 2), stride=5000).follow(lambda t: (-90j * t,), 3)
    assert min(each.duties()) > 0.5


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"legs": []}, ["no feet"]),
        (
            {"legs": [Leg(foot=99)], "stride": 0, "lift": math.nan},
            ["stride is 0", "lift is nan", "no bone 99"],
        ),
        ({"legs": [Leg(foot=1, joints=2, bend=3)]}, ["cannot have 2 joints", "bend of 3"]),
        ({"legs": [Leg(foot=4), Leg(foot=4)]}, ['share the bone "foot0"']),
        ({"legs": [Leg(foot=3, joints=2), Leg(foot=7)]}, ['share the bone "body"']),
    ],
)
def test_legs_that_cannot_work_are_refused(settings, words):
    with pytest.raises(Misuse) as caught:
        gait_for(creature(2, 2).model, Stepping(**settings))
    assert len(caught.value.findings) == len(words)
    assert all(
        word in each.message and each.fix for word, each in zip(words, caught.value.findings, strict=True)
    )


def test_a_gait_of_another_rig_does_nothing():
    each, gait = Walker(creature(2, 0)), Walker(creature(8, 2)).gait
    each.actor.drive(3, gait, [2])
    each.step(1 / 60)
    assert each.poses.values == each.model.setup
