import math

import numpy as np
import pytest

from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.spec.shorthand import EASINGS
from support.ladder import rung
from support.specs import track


@pytest.fixture
def robot(tmp_path):
    project = rung("robot", tmp_path)
    project.motion["easings"] = {}
    project.rig["bones"] += [
        {"name": "elbow_r", "parent": "arm_r", "x": 50, "rotation": 10},
        {"name": "hand_r", "parent": "elbow_r", "x": 40},
    ]
    return project


def play(project, **animation):
    """A function from a bone and times to its world angles and origins."""
    project.motion["animations"] = {"a": {"duration": 2} | animation}
    outcome = project.build()
    assert outcome.ok, outcome.findings
    model, _ = load(project.out)

    def read(bone, times):
        poses = next(Poser(model).at("a", list(times)))
        index = [each.name for each in model.bones].index(bone)
        a, _, c, _, x, y = np.array([poses.bone(row, index) for row in range(poses.count)]).T
        return np.degrees(np.arctan2(c, a)), np.column_stack([x, y])

    return read


def codes(project, **animation):
    project.motion["animations"] = {"a": {"duration": 2} | animation}
    return [each.code for each in project.build().findings]


TIMES = np.linspace(0, 2, 41)
SWING = (0, [0], "sine"), (0.3, [30], "overshoot"), (1, [0])


@pytest.mark.parametrize("name", EASINGS)
def test_a_built_in_easing_needs_no_declaring(robot, name):
    angles, _ = play(robot, tracks=[track("bone", "head", "rotate", (0, [0], name), (2, [40]))])(
        "head", [0, 1, 2]
    )
    assert angles[[0, 2]] == pytest.approx([0, 40], abs=0.01) and 0 < angles[1] < 50


def test_a_spec_may_redefine_a_built_in_easing(robot):
    robot.motion["easings"] = {"sine": [1, 0, 1, 0]}
    assert (
        play(robot, tracks=[track("bone", "head", "rotate", (0, [0], "sine"), (2, [40]))])("head", [1])[0] < 2
    )


def test_with_a_tempo_every_time_is_in_beats(robot):
    keys = (0, [0], "sine"), (1, [30]), (3, [0])
    events = {"expect": {"reaches": [{"bone": "foot_r", "t": 4, "point": [0, 24]}]}}
    read = play(robot, bpm=90, duration=4, tracks=[track("bone", "head", "rotate", *keys, lag=1)], **events)
    assert read("head", [2 / 3, 4 / 3, 2, 8 / 3])[0] == pytest.approx([0, 30, 15, 0], abs=0.01)
    assert load(robot.out)[0].animations[0].duration == pytest.approx(8 / 3)


def test_a_fix_counts_in_beats_where_the_spec_does(robot):
    late = track("bone", "head", "rotate", (0, [0]), (1, [30]), (2, [0]), repeat=3)
    robot.motion["animations"] = {"a": {"bpm": 120, "duration": 3, "tracks": [late]}}
    assert [each.fix for each in robot.build().findings] == [
        'delay or repeat it less, or raise "duration" to 6'
    ]
    assert codes(robot, bpm=120, duration=6, tracks=[late]) == []


@pytest.mark.parametrize(("period", "expected"), [(0.6667, []), (1.5, ["CE_SHORTHAND"])])
def test_a_loop_must_hold_whole_cycles_of_an_oscillator(robot, period, expected):
    wave = {"bone": "head", "property": "rotate", "amplitude": 9, "period": period}
    assert codes(robot, loop=True, tracks=[], oscillate=[wave]) == expected


def test_repeat_plays_the_keys_end_to_end(robot):
    angles, _ = play(robot, tracks=[track("bone", "head", "rotate", *SWING, repeat=2)])("head", TIMES)
    assert angles[:21] == pytest.approx(angles[20:], abs=0.01) and angles.max() > 29
    assert codes(robot, tracks=[track("bone", "head", "rotate", *SWING, repeat=3)]) == [
        "CE_KEY_PAST_DURATION"
    ]
    assert codes(robot, tracks=[track("bone", "head", "rotate", (0, [0]), (1, [5]), repeat=2)]) == [
        "CE_SHORTHAND"
    ]


@pytest.mark.parametrize(("phase", "flip"), [(0.5, False), (0.15, True), (0, True), (-0.7, False)])
def test_a_mirror_is_the_same_motion_later_or_reflected(robot, phase, flip):
    swing = track("bone", "arm_r", "rotate", *SWING, repeat=2, mirror={"phase": phase, "flip": flip})
    read = play(robot, tracks=[swing])
    right, left = (read(bone, TIMES[:-1])[0] + 90 for bone in ("arm_r", "arm_l"))
    assert left == pytest.approx(np.roll(right, round(20 * phase)) * (-1 if flip else 1), abs=0.7)


def test_a_flipped_move_goes_the_other_way_in_the_world(robot):
    read = play(
        robot,
        tracks=[track("bone", "foot_r", "translate", (0, [0, 0]), (2, [30, 10]), mirror={"flip": True})],
    )
    assert read("foot_l", [2])[1][0] == pytest.approx([-30, 34])


def test_a_mirror_needs_another_side_and_for_a_phase_a_cycle(robot):
    assert codes(robot, tracks=[track("bone", "head", "rotate", *SWING, repeat=2, mirror={})]) == [
        "CE_SHORTHAND"
    ]
    open_ended = track("bone", "arm_r", "rotate", (0, [0]), (2, [9]), mirror={"phase": 0.5})
    assert codes(robot, tracks=[open_ended]) == ["CE_SHORTHAND"]


def test_an_oscillator_is_a_sine_that_lags_and_grows_down_a_chain(robot):
    robot.motion["groups"] = {"chain": ["body", "head"]}
    wave = {
        "group": "chain",
        "property": "rotate",
        "amplitude": 10,
        "period": 0.8,
        "phase": 0.1,
        "lag": 0.2,
        "growth": 1.5,
    }
    read = play(robot, oscillate=[wave])
    body, head = read("body", TIMES)[0], read("head", TIMES)[0]
    assert body == pytest.approx(10 * np.sin(math.tau * (TIMES / 0.8 - 0.1)), abs=0.05)
    assert head - body == pytest.approx(15 * np.sin(math.tau * (TIMES / 0.8 - 0.3)), abs=0.08)
    assert codes(robot, oscillate=[wave | {"period": 1e-5}]) == ["CE_SHORTHAND"]
    assert codes(robot, oscillate=[wave | {"bone": "head"}]) == ["CE_TRACK_TARGET"]


@pytest.mark.parametrize(("bone", "pixel"), [("hand_r", [130, 110]), ("foot_r", [150, 340])])
@pytest.mark.parametrize("mirrored", [1, -1])
def test_a_reach_lands_on_a_pixel_while_the_body_moves(robot, bone, pixel, mirrored):
    robot.rig["figure"] = {"origin": [100, 400]}
    robot.rig["bones"][0]["scaleX"] = mirrored
    lean = track("bone", "body", "rotate", (0, [0], "sine"), (2, [-24]))
    reach = {"bone": bone, "keys": [{"t": 0, "at": None, "ease": "sine"}, {"t": 0.7, "at": pixel}]}
    place = play(robot, tracks=[lean], reach=[reach])(bone, [0.7])[1][0]
    assert place == pytest.approx([pixel[0] - 100, 400 - pixel[1]], abs=0.3)


def test_a_point_out_of_reach_says_by_how_much(robot):
    far = {"bone": "hand_r", "keys": [{"t": 2, "at": [900, 0]}]}
    assert codes(robot, reach=[far]) == ["CE_OUT_OF_REACH"]
    assert codes(robot, reach=[far | {"bone": "body"}]) == ["CE_SHORTHAND"]
