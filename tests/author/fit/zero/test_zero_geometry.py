"""Joints, trees and slots from placements that are known, but for some noise."""

import numpy as np
import pytest

from bonesmith.author.fit.zero.art import about, moved, turn
from bonesmith.author.fit.zero.following import ordered
from bonesmith.author.fit.zero.joints import joint_of, tree_of
from bonesmith.author.fit.zero.parts import Look, Part, Timeline
from bonesmith.author.fit.zero.rigging import Rigging
from bonesmith.author.fit.zero.slots import merged, slots_of
from bonesmith.author.fit.zero.untangling import untangled

FRAMES = 16
TIMELINE = Timeline(np.zeros(FRAMES, np.intp), np.ones(FRAMES))
PHASES = np.linspace(0, 2 * np.pi, FRAMES, endpoint=False)


def bar(name, length, width, worlds, seen=slice(None)):
    random = np.random.default_rng(list(name.encode()))
    points = random.uniform(-0.5, 0.5, (400, 2)) * [length, width]
    noise = [about(turn(random.normal(0, 0.002)), np.zeros(2), random.normal(0, 0.1, 2)) for _ in worlds]
    shows = np.full(FRAMES, -1)
    shows[seen] = 0
    look = Look(f"{name}.png", (1.0, 1.0), np.eye(3), points, length * width)
    return Part([look], shows, worlds @ np.array(noise), (shows + 1.0))


def hinged(parents, at, own, angles):
    return parents @ np.array([about(turn(angle), np.array(own), np.array(at)) for angle in angles])


TRUNK = np.array([about(turn(0.2 * np.sin(t)), np.zeros(2), [30 * t, 9 * np.cos(2 * t)]) for t in PHASES])
UPPER = hinged(TRUNK, [10, -30], [-25, 0], -1.5 + 0.7 * np.cos(PHASES))
LOWER = hinged(UPPER, [25, 0], [-22, 0], -0.6 + 0.5 * np.sin(2 * PHASES))
HEAD = hinged(TRUNK, [0, 36], [0, -15], 0.3 * np.sin(3 * PHASES))


def figure():
    return [
        bar("lower", 54, 12, LOWER),
        bar("head", 40, 40, HEAD),
        bar("torso", 50, 80, TRUNK),
        bar("upper", 60, 14, UPPER),
    ]


def test_a_joint_is_the_point_kept_in_common():
    lower, _, _, upper = figure()
    lower.worlds[5] = np.eye(3)
    joint = joint_of(upper, lower, TIMELINE)
    assert joint.on_parent == pytest.approx([25, 0], abs=0.5)
    assert joint.on_child[0] == pytest.approx([-22, 0], abs=0.5)


def test_the_tree_hangs_from_the_trunk_and_bones_reach_the_next_joint():
    parts = figure()
    spec = Rigging(parts, tree_of(parts, TIMELINE), TIMELINE).spec("x", ".", [0, 1, 2, 3], (9, 9))
    bones = {bone["name"]: bone for bone in spec["bones"][1:]}
    parents = {name: bone["parent"] for name, bone in bones.items()}
    assert parents == {"torso": "root", "head": "torso", "upper": "torso", "lower": "upper"}
    assert bones["upper"]["length"] == pytest.approx(50, abs=1)
    assert (bones["lower"]["x"], bones["lower"].get("y", 0)) == pytest.approx((50, 0), abs=1)


def test_images_that_take_turns_in_one_place_share_a_slot_and_a_pivot():
    shifted = HEAD @ about(np.eye(2), np.zeros(2), np.array([4.0, 0]))
    torso, calm = bar("torso", 50, 80, TRUNK), bar("calm", 40, 40, HEAD, slice(8))
    angry, far = bar("angry", 48, 40, shifted, slice(8, None)), bar("far", 54, 22, LOWER, slice(8, None))
    assert slots_of([torso, calm, far, angry], TIMELINE) == [[0], [1, 3], [2]]
    looks = merged([calm, angry], [torso], TIMELINE).looks
    assert moved(looks[1].place - looks[0].place, np.zeros(2)) == pytest.approx([4, 0], abs=1)


def test_look_alikes_in_each_others_places_are_given_their_own():
    parts = figure()
    parts[0].worlds[3], parts[3].worlds[3] = UPPER[3], LOWER[3]
    mended = untangled(parts, tree_of(parts, TIMELINE), TIMELINE)
    assert mended[0].worlds[3] == pytest.approx(LOWER[3], abs=2)


def test_slots_move_in_the_order_only_on_enough_evidence():
    evidence = np.array([[0, 0, 9], [0, 0, -1], [-9, 1, 0.0]])
    assert ordered(evidence, [0, 1, 2], 2) == [1, 2, 0]
    assert ordered(evidence, [0, 1, 2], 10) == [0, 1, 2]


def test_a_part_that_is_seldom_seen_carries_nothing():
    drifting = TRUNK @ np.array([about(np.eye(2), np.zeros(2), 25 * turn(t)[0] + [0, -70]) for t in PHASES])
    parts = [bar("body", 50, 80, TRUNK), bar("foot", 30, 20, drifting), bar("spark", 60, 60, TRUNK, [3, 4])]
    assert {link.part: link.parent for link in tree_of(parts, TIMELINE)}[1] == 0
