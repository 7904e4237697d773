"""Feet seen from above: they stay where they land, and the walk is an honest one."""

import cmath
import itertools
import math
import random

import pytest

from bonesmith.engine.layout import BLOCK, BoneField, Cascade
from bonesmith.engine.live.kernels._looks import Looks
from bonesmith.engine.live.settings import Look
from bonesmith.engine.pose.poser import Poser
from support.models import poser_of
from support.walkers import Walker, creature

INHERITS = [Cascade.WHOLE, Cascade.OWN_SCALE, 0]
# By time: the place, the body's degrees and the scale.
ROUTES = {
    "walk": lambda t: (-70j * t,),
    "strafe": lambda t: (70 * t + 0j,),
    "reverse": lambda t: (70j * abs(t % 2 - 1),),
    "spin": lambda t: (0j, 200 * t),
    "circle": lambda t: (cmath.rect(60, 1.5 * t), 180 + math.degrees(1.5 * t)),
    "snap": lambda t: (-70j * t, 180 * int(t)),
    "mirror": lambda t: (-70j * t, 20, (1 - 2 * (int(t) % 2), 1)),
    "scale": lambda t: (-70j * t, 30, (1.5 + 0.5 * math.sin(3 * t), 1.2)),
}


def walker(count, joints, inherit=Cascade.WHOLE, **settings):
    return Walker(creature(count, joints, inherit), joints=joints, **settings)


def assert_attached(each):
    """Every bone below a hip is at its setup offset, and no leg is stretched past its limit."""
    for name, bone in each.index.items():
        values, setup = each.poses.values[bone * BLOCK :], each.model.setup[bone * BLOCK :]
        if name.startswith(("thigh", "shin", "foot")) and "thigh0" in each.index:
            assert values[1:3].tolist() == pytest.approx(setup[1:3].tolist(), abs=0.3), name
            # The limit is 1.75 from hip to foot, which takes a little more of a bone that points aside.
            assert max(values[3:5]) <= 1.8 or name.startswith("foot")


@pytest.mark.parametrize("inherit", INHERITS)
@pytest.mark.parametrize("joints", [0, 1, 2])
@pytest.mark.parametrize("count", [1, 2, 3, 4, 6, 8])
def test_planted_feet_hold_still_for_about_half_the_time(count, joints, inherit):
    poser = creature(count, joints, inherit)
    for name, route in ROUTES.items():
        each = Walker(poser, joints=joints).follow(route, 3, fps=30)
        assert max(each.slip()) < 1e-6, name
        assert min(each.duties()) > 0.45, name
        assert all(len(each.landings(leg)) >= 3 for leg in range(count)), name


@pytest.mark.parametrize("inherit", INHERITS)
@pytest.mark.parametrize("joints", [1, 2])
def test_legs_stay_attached_under_erratic_control(joints, inherit):
    each, chance, at, turn = walker(4, joints, inherit), random.Random(1), 0j, 0.0
    for _ in range(60):
        velocity, spin = (
            cmath.rect(chance.choice([0, 60, 200, 700]), chance.uniform(0, 7)),
            chance.gauss(0, 300),
        )
        turn += chance.choice([0, 0, 0, 90, 180])
        for _ in range(10):
            seconds = chance.choice([0, 0.001, 1 / 60, 1 / 60, 1 / 30, 0.3])
            at, turn = at + velocity * seconds, turn + spin * seconds
            each.step(seconds, at, turn)
            assert_attached(each)
    assert max(each.slip()) < 1e-6


@pytest.mark.parametrize(("count", "together"), [(2, [0]), (4, [0, 3]), (6, [0, 3, 4]), (8, [0, 3, 4, 7])])
def test_neighbours_alternate(count, together):
    each = walker(count, 2).follow(ROUTES["walk"], 4)
    for frame in each.frames[60:]:
        lifted = {leg for leg, (down, *_) in enumerate(frame) if not down}
        assert lifted in (set(), set(together), set(range(count)) - set(together))


def test_steps_land_ahead_and_lift_behind():
    each = walker(4, 2)
    each.step(0)
    home = each.place("foot0")
    each.follow(ROUTES["walk"], 4)
    ahead = [(home - 70j * at / 60 - frame[0][1]).imag for at, frame in enumerate(each.frames)]
    stance = [lead for lead, frame in zip(ahead[60:], each.frames[60:], strict=True) if frame[0][0]]
    assert all(ahead[at] > 8 for at in each.landings(0)[1:])
    assert min(stance) == pytest.approx(-max(stance), abs=3)


def test_cadence_rises_with_speed_and_a_sprint_still_touches_down():
    runs = [walker(2, 2).follow(lambda t, v=speed: (-1j * v * t,), 4) for speed in (30, 100, 200, 500)]
    counts = [len(each.landings(0)) for each in runs]
    assert all(slow < fast for slow, fast in itertools.pairwise(counts))
    assert min(runs[-1].duties()) > 0.25
    assert max(runs[-1].slip()) < 1e-6


def test_a_step_eases_and_its_foot_grows():
    each, sizes = walker(2, 0), []
    each.follow(ROUTES["walk"], 3, fps=144, watch=lambda it: sizes.append(abs(it.axes("foot0")[0])))
    first, last = each.landings(0)[-2:]
    places = [frame[0][1] for frame in each.frames[first : last + 1]]
    moves = [abs(b - a) for a, b in itertools.pairwise(places) if abs(b - a) > 1e-6]
    assert max(moves[0], moves[-1]) < 0.2 * max(moves)
    assert sizes[last] == pytest.approx(1)
    assert 1.1 < max(sizes) < 1.5


@pytest.mark.parametrize("joints", [0, 1, 2])
@pytest.mark.parametrize("stop", [0.9, 1.0, 1.1, 1.2])
def test_feet_settle_at_home_and_then_stay(joints, stop):
    each = walker(6, joints)
    each.step(0)
    each.follow(lambda t: (-90j * min(t, stop), 40 * min(t, stop)), 4)
    assert each.duties(since=round(60 * (stop + 1.2))) == [1] * 6
    for (_, home, _), (_, place, _) in zip(each.frames[0], each.frames[-1], strict=True):
        assert abs(home * cmath.rect(1, math.radians(40 * stop)) - 90j * stop - place) < 1.5


@pytest.mark.parametrize("joints", [0, 1, 2])
def test_standing_leaves_the_pose_as_it_is(joints):
    each = walker(4, joints)
    each.actor.rest()
    before = each.poses.world.tolist()
    each.follow(lambda t: (0j,), 0.5)
    assert each.poses.world.tolist() == pytest.approx(before, abs=1e-5)


def test_any_frame_rate_gives_the_same_walk():
    def footprints(steps):
        each = walker(2, 2)
        each.step(0)
        while each.time < 5:
            seconds = next(steps)
            each.step(seconds, -100j * (each.time + seconds))
        places = [each.frames[at][0][1].imag for at in each.landings(0)]
        return len(places), places[-2] - places[-1]

    count, stride = footprints(itertools.repeat(1 / 60))
    for steps in ([1 / 30], [1 / 144], [0.004, 0.03, 0, 0.016, 0.05]):
        assert footprints(itertools.cycle(steps)) == (
            pytest.approx(count, abs=1),
            pytest.approx(stride, rel=0.01),
        )


def test_a_step_of_zero_changes_nothing():
    plain, paused = walker(4, 2), walker(4, 2)
    for frame in range(90):
        for each in (plain, paused):
            each.step(1 / 60, *ROUTES["circle"](frame / 60))
        paused.step(0, *ROUTES["circle"](frame / 60))
        assert paused.poses.world.tolist() == pytest.approx(plain.poses.world.tolist(), abs=1e-9)
        assert paused.gait.planted() == plain.gait.planted()


def test_a_saved_gait_continues_exactly():
    first, second = walker(6, 2).follow(ROUTES["circle"], 1.1), walker(6, 2)
    second.gait.load(first.gait.save())
    second.time = first.time
    assert second.follow(ROUTES["circle"], 1).frames == first.follow(ROUTES["circle"], 1).frames[-60:]
    with pytest.raises(ValueError, match="another gait"):
        second.gait.load(walker(2, 2).gait.save())


@pytest.mark.parametrize("is_told", [True, False])
def test_a_teleport_replants(is_told):
    each = walker(4, 2).follow(ROUTES["walk"], 1)
    fresh = walker(4, 2)
    if is_told:
        each.gait.replant()
    for one in (each, each, fresh):
        one.step(1 / 60, 5000 + 0j)
    assert each.gait.planted() == [True] * 4
    assert each.poses.world.tolist() == pytest.approx(fresh.poses.world.tolist())


def test_a_look_at_turns_the_body_over_planted_feet():
    each = walker(4, 2)
    looks = Looks(len(each.model.bones), each.writes)
    looks.set(Look(bone=each.body, target="prey", axis=-90, speed=150))
    each.actor.drive(2, looks, looks.bones())
    looks.aim("prey", 1000, 0)
    each.follow(lambda t: (0j,), 2, watch=assert_attached)
    assert cmath.phase(each.axes("body")[0]) == pytest.approx(math.pi / 2)
    assert max(each.slip()) < 1e-6
    assert all(0.6 < duty < 1 for duty in each.duties())


@pytest.mark.parametrize("inherit", INHERITS)
@pytest.mark.parametrize("offset", [(24, 0), (0, -24), (22, 5), (17, 17)])
def test_a_stretched_leg_does_not_stretch_its_foot(inherit, offset):
    model = creature(4, 1, inherit).model
    for at, bone in enumerate(model.bones):
        if bone.name.startswith("foot"):
            model.setup[at * BLOCK + BoneField.X], model.setup[at * BLOCK + BoneField.Y] = offset
    lengths = []

    def watch(each):
        x, y = each.axes("foot0")
        assert (abs(x), y) == (pytest.approx(1), pytest.approx(x * 1j, abs=1e-6))
        assert_attached(each)
        lengths.append(abs(each.place("foot0") - each.place("thigh0")))

    each = Walker(Poser(model), joints=1, lift=0).follow(ROUTES["circle"], 2, watch=watch)
    assert max(lengths) > 1.15 * min(lengths)
    assert max(each.slip()) < 1e-6


def test_legs_that_are_straight_at_rest_still_stride():
    bones = [{"name": "root"}, {"name": "body", "parent": "root"}]
    for leg, side in enumerate((-1, 1)):
        for name, parent in (("thigh", "body"), ("shin", f"thigh{leg}"), ("foot", f"shin{leg}")):
            bones.append({"name": f"{name}{leg}", "parent": parent, "x": 20 * side})
    each = Walker(poser_of(bones=bones)).follow(lambda t: (70j * min(t, 3),), 5)
    assert min(each.duties()) > 0.6
    assert 4 <= len(each.landings(0)) <= 9
    assert each.duties(since=260) == [1, 1]


@pytest.mark.parametrize("inherit", range(7))
@pytest.mark.parametrize("joints", [0, 1, 2])
@pytest.mark.parametrize("from_above", [True, False])
def test_extremes_stay_finite_and_pass(inherit, joints, from_above):
    each = walker(2, joints, inherit, from_above=from_above)
    for scale in [(0, 0), (1, 1), (0, 1), (1e-200, 1e-200), (1, 1), (1e100, 1), (-1, -1)]:
        for seconds in (1 / 60, 0, 1e-300, 1e9):
            each.step(seconds, complex(each.time % 7, 0), None, scale)
            assert all(map(math.isfinite, each.poses.world))
    for bone in range(len(each.model.bones)):
        each.writes.write(bone, None, None, (0, 0))
        each.step(1 / 60)
        each.writes.write(bone, None, (0, 0), None)
        each.step(1 / 60)
        assert all(map(math.isfinite, each.poses.world))
    each.frames.clear()
    each.follow(lambda t: (0j,), 3, fps=30)
    assert each.gait.planted() == [True, True]
    assert max(each.slip()) < 1e-6
