"""Feet seen from the side: hips that allow a stride, the rig's own IK, and real rigs over their idles."""

import itertools
import math

import pytest

from bonesmith.engine.live.kernels._tracks import Tracks
from bonesmith.engine.live.repertoire import Repertoire
from bonesmith.engine.load import load_without_art
from bonesmith.engine.pose.poser import Poser
from support.models import poser_of
from support.needs import shared_data
from support.walkers import Walker, sidelong, sidelong_document

# By time, for legs 100 long: the place, the body's degrees and the scale.
ROUTES = {
    "walk": lambda t: (120 * t + 0j,),
    "back": lambda t: (-90 * t + 0j,),
    "slope": lambda t: ((110 + 25j) * t,),
    "lean": lambda t: (120 * t + 0j, 6 * math.sin(4 * t)),
    "about": lambda t: (120 * abs(t % 3 - 1.5) + 0j, None, (1 if t % 3 > 1.5 else -1, 1)),
    "grow": lambda t: (120 * t + 0j, None, (1 + t / 5, 1 + t / 8)),
}


def idling(poser, feet):
    each = Walker(poser, False, feet, body="hip")
    tracks = Tracks(Repertoire(poser.model, poser.tables))
    tracks.play(0, poser.animation_index("idle"), loop=True, speed=1, alpha=1, additive=False, mix=0)
    each.actor.drive(0, tracks)
    return each


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("build", [(2, 2, False), (2, 2, True), (2, 1, False), (4, 2, False), (4, 2, True)])
def test_planted_feet_hold_still_for_about_half_the_time(build, route):
    each = Walker(sidelong(*build), False).follow(ROUTES[route], 5)
    assert max(each.slip()) < 1e-6
    assert min(each.duties()) > 0.45
    assert len(each.landings(0)) >= 4


@pytest.mark.parametrize("ik", [False, True])
def test_hips_sink_for_a_stride_and_rise_again(ik):
    hips, knees = [], []

    def watch(each):
        hip, knee, foot = (each.place(name) for name in ("thigh0", "shin0", "foot0"))
        assert (abs(knee - hip), abs(foot - knee)) == pytest.approx((50, 50), abs=1e-3)
        hips.append(hip.imag)
        knees.append(knee.real - (hip.real + foot.real) / 2)

    each = Walker(sidelong(ik=ik), False).follow(lambda t: (130 * min(t, 4) + 0j,), 7, watch=watch)
    assert 95 < min(hips[120:240]) < 100 < 102 < max(hips[120:240])
    assert min(hips) > 88  # It starts at full speed, so the first step is a lunge.
    assert max(abs(b - a) for a, b in itertools.pairwise(hips)) < 2
    assert hips[-1] == pytest.approx(105, abs=0.1)
    assert min(knees) > -0.1
    heights = [(down, place.imag) for frame in each.frames for down, place, _ in frame]
    assert all(height == pytest.approx(5) if down else height > 5 - 1e-6 for down, height in heights)
    assert max(height for _, height in heights) > 15
    assert all(any(down for down, *_ in frame) for frame in each.frames)


def test_a_run_leaves_the_ground():
    each = Walker(sidelong(), False).follow(lambda t: (500 * t + 0j,), 3)
    assert any(not any(down for down, *_ in frame) for frame in each.frames[60:])
    assert min(each.duties()) > 0.3


def test_four_legs_trot():
    each = Walker(sidelong(4), False).follow(ROUTES["walk"], 4)
    assert each.landings(0)[1:] == each.landings(3)[1:] != each.landings(1)[1:] == each.landings(2)[1:]


@pytest.mark.parametrize("ik", [False, True])
def test_hips_that_a_constraint_moves_are_followed(ik):
    document = sidelong_document(2, 2, ik)
    document["bones"].append({"name": "lead", "parent": "root", "x": 30, "y": 95})
    properties = {name: {"to": {name: {}}} for name in "xy"}
    follow = {"type": "transform", "name": "follow", "source": "lead", "bones": ["body"]}
    document["constraints"].insert(0, follow | {"properties": properties})
    each = Walker(poser_of(**document), False).follow(lambda t: (80 * min(t, 3) + 0j,), 6)
    assert max(each.slip()) < 1e-6
    assert min(each.duties()) > 0.6
    assert each.place("body").real == pytest.approx(270)
    # An IK target stands where the rig puts it; a foot of the body's own stands under the body.
    assert each.place("foot0") == pytest.approx((240 if ik else 270) + 5j, abs=3)


@pytest.mark.parametrize("edition", ["pro", "ess"])
def test_spineboy_walks_over_his_idle_and_then_stands(edition):
    model, _ = load_without_art(shared_data(f"spine/4.2/spineboy/spineboy-{edition}.json"))
    each = idling(Poser(model), ["front-foot", "rear-foot"]).follow(lambda t: (280 * min(t, 4) + 0j,), 10)
    assert max(each.slip()) < 1e-6
    assert all(any(down for down, *_ in frame) for frame in each.frames)
    assert all(4 <= len(each.landings(leg)) <= 7 for leg in (0, 1))
    assert each.duties(since=360) == [1, 1]
