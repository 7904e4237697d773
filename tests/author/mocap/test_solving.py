"""The solver, on the demo character: what it makes of facing, ranges, loops and half a body."""

import json
import shutil

import numpy as np
import pytest
from msgspec.structs import replace

from bonesmith.author.animate.figure import Figure
from bonesmith.author.animate.run import first_try
from bonesmith.author.bonemap import map_bones
from bonesmith.author.mocap.mapping import automatic_map
from bonesmith.author.mocap.measures import frames_of, measure
from bonesmith.author.mocap.solve.keys import keyed
from bonesmith.author.mocap.solve.result import Options
from bonesmith.author.mocap.solve.run import retargeted
from bonesmith.author.mocap.solve.signals import quietened, shake, turning
from bonesmith.author.trial import trial_of
from bonesmith.formats.poses.clip import JOINTS
from bonesmith.formats.poses.read import read_poses
from bonesmith.learn.demo import ASSETS
from support.walking import joints_of, write_walk

LEG_JOINTS = [at for at, name in enumerate(JOINTS) if name[2:] in ("knee", "ankle", "heel", "toe")]


@pytest.fixture(scope="module")
def trial():
    with trial_of(ASSETS / "rig.json") as each:
        yield each


@pytest.fixture(scope="module")
def rig(trial):
    return trial.rig({"take": {"duration": 0}})


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    clip = read_poses(write_walk(tmp_path_factory.mktemp("walk") / "walk.bvh", 2))[0]
    hips = clip.joint("mid_hip")[:, 0]
    assert hips[-1] > hips[0]
    return clip


@pytest.fixture
def solve(trial, rig):
    def run(clip, ranges=None, firm=None, **options):
        mapping = automatic_map(rig)
        made = retargeted(rig, clip, mapping, Options(**options), ranges or {}, firm)
        built = trial.rig({"take": made.animation})
        frames = frames_of(built.keyed, "take", made)
        return made, frames, measure(built, frames, Figure(rig, map_bones(rig), None), mapping, made)

    return run


def axis(frames, name):
    bone = [each.name for each in frames.model.bones].index(name)
    return frames.world[:, bone, :2] @ (1, 1j)


def bend(frames, upper, lower):
    return np.angle(axis(frames, lower) / axis(frames, upper), deg=True)


@pytest.mark.parametrize("in_place", [False, True])
def test_a_walk_keeps_its_feet_and_its_stride(solve, walk, in_place):
    made, frames, measures = solve(walk, in_place=in_place)
    assert all(0.4 < each.mean() < 0.8 for each in made.contacts.values())
    assert measures.floor <= 0.01 and measures.slide <= 0.005
    assert 0.85 <= measures.lift <= 1.15 and 0.85 <= measures.travel <= 1.15
    assert measures.jitter <= 1.1 and measures.key_error <= 1
    assert (bend(frames, "thigh_r", "shin_r") < 0).all()
    assert (abs(made.ground[-1]) > made.leg) == in_place


def test_a_person_who_faces_left_is_mirrored_with_near_limbs_kept_near(solve, walk):
    other = [JOINTS.index({"r_": "l_", "l_": "r_"}.get(each[:2], each[:2]) + each[2:]) for each in JOINTS]
    left = replace(walk, points=walk.points[:, other] * (-1, 1), depths=walk.depths[:, other])
    made, plain = solve(left)[0], solve(walk)[0]
    assert made.mirrored and made.swapped and not plain.mirrored
    assert made.angles["thigh_r"] == pytest.approx(plain.angles["thigh_r"], abs=0.01)


def test_ranges_hold_without_lifting_a_planted_foot(solve, walk, rig):
    _, frames, measures = solve(walk, {"forearm_r": (-5, 5), "shin_r": (-45, 45)})
    for upper, lower, most in (("upper_arm_r", "forearm_r", 5), ("thigh_r", "shin_r", 45)):
        assert np.abs(bend(frames, upper, lower) - bend(rig.setup, upper, lower)).max() <= most + 2
    assert measures.floor <= 0.01 and measures.slide <= 0.005


def test_a_loop_closes(solve, walk):
    cycle = replace(walk, loop=True, **{a: getattr(walk, a)[7:38] for a in ("points", "scores", "depths")})
    measures = solve(replace(cycle, times=walk.times[:31]), in_place=True)[2]
    assert measures.loop_gap <= 0.1 and measures.slide <= 0.005


def test_half_a_body_moves_half_the_rig(solve, walk):
    points = walk.points.copy()
    points[:, LEG_JOINTS] = np.nan
    made, frames, _ = solve(replace(walk, points=points))
    assert {"chest", "upper_arm_r"} <= {each["bone"] for each in made.animation["tracks"]}
    assert np.ptp(np.angle(axis(frames, "thigh_r"))) == 0 and not made.contacts


def test_a_squat_that_is_measured_from_the_hips_keeps_its_feet_down(solve, walk):
    points = np.repeat(walk.points[:1], len(walk.times), axis=0)
    hip = walk.joint("mid_hip")[0, 1]
    squat = 1 - 0.3 * np.sin(np.pi * walk.times / walk.times[-1]) ** 2
    points[:, LEG_JOINTS, 1] = hip + (points[:, LEG_JOINTS, 1] - hip) * squat[:, None]
    made = solve(replace(walk, points=points, depths=None))[0]
    assert all(each.all() for each in made.contacts.values())


def test_a_forearm_that_points_at_the_camera_is_steady_and_short_with_its_hand_unskewed(solve, walk):
    points, wrist = walk.points.copy(), JOINTS.index("r_wrist")
    forearm = walk.joint("r_wrist") - walk.joint("r_elbow")
    shown = np.clip(np.abs(np.arange(len(points)) - 30) / 12 - 0.4, -0.05, 1)
    points[:, wrist] = walk.joint("r_elbow") + forearm * shown[:, None]
    _, frames, measures = solve(replace(walk, points=points, depths=None))
    forearm = axis(frames, "forearm_r")
    assert np.abs(np.angle(forearm[1:] / forearm[:-1], deg=True)).max() < 10
    assert 0.7 < np.abs(forearm).min() < 0.85 and measures.key_error <= 1
    hand = frames.world[:, [each.name for each in frames.model.bones].index("hand_r")]
    assert hand[:, 2:4] @ (1, 1j) == pytest.approx(1j * axis(frames, "hand_r"), abs=1e-4)


@pytest.mark.parametrize("preset", ["walk", "run", "jump", "hit"])
def test_our_own_joints_come_back(trial, solve, preset):
    clip, before = joints_of(trial.rig({"own": first_try(trial, preset)}), "own")
    after = solve(clip)[1]
    for bone in ("upper_arm_l", "forearm_l", "thigh_r", "shin_r", "thigh_l", "shin_l"):
        assert np.abs(np.angle(axis(after, bone) / axis(before, bone), deg=True)).max() <= 1


def test_keys_are_few_and_keep_each_frame_within_its_own_tolerance():
    frames = np.arange(301)
    values, tolerances = 40 * np.sin(frames / 6), np.where(frames < 30, 0.05, 1.0)
    keys, played = keyed(values, tolerances, 30)
    assert (np.abs(played - values) <= tolerances).all() and len(keys) < 35


def test_our_own_joints_pass_the_rigs_ranges_but_not_firm_ones(trial, rig, solve):
    clip, before = joints_of(trial.rig({"own": first_try(trial, "run")}), "own")
    ranges, own = {"shin_r": (-50.0, 50.0)}, bend(before, "thigh_r", "shin_r")
    assert own.min() < -90
    assert bend(solve(clip, ranges)[1], "thigh_r", "shin_r") == pytest.approx(own, abs=2)
    assert bend(solve(clip, ranges, ranges)[1], "thigh_r", "shin_r").min() > -70


def test_quietening_takes_a_tremor_and_leaves_a_brief_gesture():
    frames = np.arange(300)
    trembling = 30 * np.sin(frames / 20) + np.sin(frames * 2)
    assert shake(turning(quietened(trembling, 0))) < shake(turning(trembling)) / 5
    waving = 40 * np.sin(frames / 2) * np.exp(-(((frames - 150) / 10) ** 2))
    assert np.ptp(quietened(waving, 0)) > 0.95 * np.ptp(waving)


@pytest.mark.parametrize("tolerance", [0.3, 1.0])
def test_keys_hold_their_tolerance_where_joints_are_off_their_bones_axes(walk, tmp_path, tolerance):
    path = shutil.copytree(ASSETS, tmp_path / "rig") / "rig.json"
    spec = json.loads(path.read_bytes())
    for bone in spec["bones"]:
        if bone["name"] in ("hand_r", "foot_r", "foot_l"):
            bone["y"] = -12
    path.write_text(json.dumps(spec))
    points, elbow = walk.points.copy(), walk.joint("r_elbow")
    shown = np.clip(np.abs(np.arange(len(points)) - 30) / 20, 0.2, 1)
    points[:, JOINTS.index("r_wrist")] = elbow + (walk.joint("r_wrist") - elbow) * shown[:, None]
    with trial_of(path) as trial:
        rig = trial.rig({"take": {"duration": 0}})
        mapping, clip = automatic_map(rig), replace(walk, points=points, depths=None)
        made = retargeted(rig, clip, mapping, Options(tolerance=tolerance), {})
        built = trial.rig({"take": made.animation})
        frames, figure = frames_of(built.keyed, "take", made), Figure(rig, map_bones(rig), None)
        assert measure(built, frames, figure, mapping, made).key_error <= tolerance
