"""`pose retarget`, on the demo character and a walk that is made here."""

import json
import shutil

import numpy as np
import pytest
from msgspec.structs import replace

from bonesmith.author.mocap.run import channel_count
from bonesmith.author.trial import trial_of
from bonesmith.engine.take import fitted_take
from bonesmith.formats.poses.clip import JOINTS
from bonesmith.formats.poses.read import read_poses
from bonesmith.formats.poses.sequence import encode_sequence
from bonesmith.judge.lint.frames import Frames
from bonesmith.learn.demo import ASSETS
from support.roundtrip import bonesmith
from support.walking import joints_of, write_walk

RIG = ASSETS / "rig.json"
LEG = {"name": "leg", "bones": ["thigh_l", "shin_l"], "joints": ["l_hip", "l_knee", "l_ankle"]}


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("walk")
    bonesmith("pose", "clean", "--pose", write_walk(folder / "walk.bvh", 2), "--out", folder / "walk.json")
    return folder / "walk.json"


@pytest.fixture
def motion(tmp_path):
    shutil.copyfile(ASSETS / "motion.json", tmp_path / "motion.json")
    return tmp_path / "motion.json"


@pytest.fixture
def retarget(cli, walk, motion):
    def run(*flags, pose=walk, name="take", rig=RIG):
        if not hasattr(pose, "exists"):
            (motion.parent / "clip.json").write_bytes(encode_sequence(pose))
            pose = motion.parent / "clip.json"
        return cli("pose", "retarget", "--rig", rig, "--pose", pose, "--name", name, "--out", motion, *flags)

    return run


def animation_in(motion):
    return json.loads(motion.read_bytes())["animations"]["take"]


def write_map(folder, *chains, **fields):
    text = json.dumps({"spec": "rig-pose-map/1", "chains": chains, **fields}, indent=1)
    (folder / "map.json").write_text(text)
    return folder / "map.json"


def standing(**moves):
    """The demo's own idle as a clip with depth. Each move puts a joint on another, at a depth."""
    with trial_of(RIG, json.loads((ASSETS / "motion.json").read_bytes())) as trial:
        clip = joints_of(trial.rig({}), "idle")[0]
    points, depths = clip.points.copy(), np.zeros(clip.scores.shape)
    for joint, (onto, depth) in moves.items():
        points[30:60, JOINTS.index(joint)] = clip.joint(onto)[30:60]
        depths[30:60, JOINTS.index(joint)] = depth
    return replace(clip, points=points, depths=depths)


def test_a_walk_keeps_its_feet_its_lift_and_its_travel(retarget, motion):
    made = retarget("--json").json["result"]
    measures = made["measures"]
    assert measures["floor"] <= 0.01
    assert measures["slide"] <= 0.005
    assert measures["lift"] == pytest.approx(1, abs=0.15)
    assert measures["travel"] == pytest.approx(1, abs=0.15)
    assert made["keys"] <= made["frames"] * made["channels"] / 5
    assert list(json.loads(motion.read_bytes())["animations"]) == ["idle", "walk", "take"]
    assert (motion.parent / "motion.take.png").read_bytes().startswith(b"\x89PNG")


def test_it_prints_the_map_the_measures_and_the_speed_to_move_at(retarget):
    printed = retarget("--in-place").out
    for words in (
        "thigh_l, shin_l <- l_hip > l_knee > l_ankle",
        "slide",
        "foot lift",
        "jitter",
        "units a second",
    ):
        assert words in printed
    measures = retarget("--in-place", "--json").json["result"]["measures"]
    plain, matched = measures["plain_jitter"], measures["jitter"]
    assert f"jitter {plain:.2f}" in printed and f"bone lengths {matched:.2f}" in printed


def test_a_sequence_that_was_not_cleaned_is_refused_whatever_the_flags(retarget, walk, motion):
    for pose in (walk.with_suffix(".bvh"), replace(read_poses(walk)[0], cleaned=None)):
        outcome = retarget("--force", "--json", pose=pose)
        assert (outcome.code, outcome.codes) == (1, ["POSE_NOT_CLEANED"])
    assert motion.read_bytes() == (ASSETS / "motion.json").read_bytes()


def test_an_edited_map_is_used_and_never_written_over(retarget, motion):
    retarget()
    path = motion.parent / "motion.pose-map.json"
    edited = json.loads(path.read_bytes())
    edited["chains"] = [each for each in edited["chains"] if "arm" not in each["name"]]
    path.write_text(text := json.dumps(edited))
    assert retarget("--force").code == 0
    assert path.read_text() == text
    assert "upper_arm_l" not in {each.get("bone") for each in animation_in(motion)["tracks"]}


def test_a_map_for_rig_c_works(retarget, tmp_path):
    travel = {"bone": "hip", "joint": "mid_hip", "scale": {"pose": ["l_hip", "l_knee"], "rig": LEG["bones"]}}
    chain = LEG | {
        "bend": "free",
        "range": {"shin_l": [-70, 70]},
        "aim": ["x", "shin_l:tip"],
        "alternates": [],
    }
    outcome = retarget("--map", write_map(tmp_path, chain, translate=travel), "--json")
    assert outcome.code == 0
    unused = {each["pointer"] for each in outcome.json["findings"] if each["code"] == "POSE_MAP_FIELD_UNUSED"}
    assert unused == {"/chains/0/alternates", "/translate/scale"}


def test_each_fault_of_a_map_is_pointed_at(retarget, tmp_path):
    chain = LEG | {
        "bones": ["thigh_l", "shin_ll"],
        "joints": ["l_hip", "l_nee"],
        "aim": {"thigh_l": "hip>hipp"},
    }
    outcome = retarget("--map", write_map(tmp_path, chain), "--json")
    fixes = {each["pointer"]: each["fix"] for each in outcome.json["findings"] if each["line"]}
    assert set(outcome.codes) == {"POSE_MAP_INVALID"}
    assert fixes.keys() == {f"/chains/0/{each}" for each in ("joints", "joints/1", "bones/1", "aim/thigh_l")}
    assert '"l_knee"' in fixes["/chains/0/joints/1"]


def test_what_somebody_else_wrote_is_kept(retarget, motion):
    (motion.parent / "motion.take.png").write_text("mine")
    assert retarget("--json").codes == ["OUTPUT_NOT_OURS"]
    assert retarget("--json", name="walk").codes == ["OUTPUT_NOT_OURS"]
    assert motion.read_bytes() == (ASSETS / "motion.json").read_bytes()


def test_the_picture_stays_beside_the_motion_whatever_the_name(retarget, motion):
    assert retarget(name="../up").code == 0
    assert [each.name for each in motion.parent.glob("*.png")] == ["motion._up.png"]


def test_the_idle_is_carried_without_disturbing_the_clip(retarget, motion):
    plain, lively = (
        retarget(*flags, "--json").json["result"]["measures"] for flags in ((), ("--carry-idle",))
    )
    assert "eyes" in {each.get("slot") for each in animation_in(motion)["tracks"]}
    assert lively["slide"] == plain["slide"]
    assert lively["angle_error"] == pytest.approx(plain["angle_error"], abs=0.3)


def test_it_says_when_there_is_no_idle_to_carry(retarget, motion):
    motion.unlink()
    assert "POSE_NO_IDLE" in retarget("--carry-idle", "--json").codes


def test_it_warns_of_a_person_who_turns_round(retarget, walk):
    clip = read_poses(walk)[0]
    points, middle = clip.points.copy(), clip.joint("mid_hip")[:, None, 0]
    facing = np.clip(5 * (1 - clip.times), -1, 1)[:, None]
    points[..., 0] = middle + (points[..., 0] - middle) * facing
    assert "POSE_TURNS_ROUND" in retarget("--json", pose=replace(clip, points=points)).codes
    assert "POSE_TURNS_ROUND" not in retarget("--json").codes


def test_it_warns_of_a_limb_that_stays_end_on(retarget):
    findings = retarget("--json", pose=standing(r_wrist=("r_elbow", 0))).json["findings"]
    [message] = [each["message"] for each in findings if each["code"] == "POSE_LIMB_END_ON"]
    assert '"forearm_r" from 1.0 to 2.0 s' in message


def test_a_far_hand_comes_in_front_only_while_it_is_nearer_than_the_body(retarget, motion):
    retarget(pose=standing(l_wrist=("mid_hip", 150)))
    assert "drawOrder" not in animation_in(motion)
    retarget(pose=standing(l_wrist=("mid_hip", -150)))
    with trial_of(RIG, json.loads(motion.read_bytes())) as trial:
        rig = trial.rig({})
        order = Frames(rig.keyed, fitted_take(rig.keyed, "take", 30, False)).order
    hand = next(at for at, each in enumerate(rig.model.slots) if each.name == "hand_l")
    places = (order == hand).argmax(axis=1)
    assert places[0] == hand < places[45]


def test_a_joint_that_would_fold_the_art_is_held_back(retarget, tmp_path):
    clip = standing()
    swung = clip.joint("r_elbow") @ (1, 1j) - 80j * np.exp(1j * np.radians(170) * np.sin(clip.times))
    clip.points[:, JOINTS.index("r_wrist")] = np.column_stack([swung.real, swung.imag])
    waist = {"bones": ["chest"], "joints": ["r_elbow", "r_wrist"]}
    findings = retarget("--map", write_map(tmp_path, waist), "--json", pose=clip).json["findings"]
    said = {each["code"]: each["message"] for each in findings}
    assert '"chest" turns only from' in said["POSE_TONED_DOWN"]
    assert not [each for each in said if each.startswith(("M01", "M03"))]


def test_a_loop_closes(retarget, tmp_path):
    long = write_walk(tmp_path / "long.bvh", 3)
    bonesmith("pose", "clean", "--pose", long, "--loop", "--out", tmp_path / "loop.json")
    made = retarget("--in-place", "--carry-idle", "--json", pose=tmp_path / "loop.json").json["result"]
    assert made["loop"]
    assert made["measures"]["loop_gap"] <= 1
    assert made["speed"] > 0


def test_it_says_which_bones_have_no_joints_to_follow(retarget, tmp_path):
    clip = standing()
    clip.points[:, JOINTS.index("l_wrist")], clip.scores[:, JOINTS.index("l_wrist")] = np.nan, 0
    outcome = retarget("--json", pose=clip)
    assert (outcome.code, outcome.codes) == (0, ["POSE_JOINTS_UNSEEN"])
    assert '"forearm_l"' in outcome.json["findings"][0]["message"]
    forearm = {"bones": ["forearm_l"], "joints": ["l_elbow", "l_wrist"]}
    outcome = retarget("--map", write_map(tmp_path, forearm), "--json", pose=clip)
    assert (outcome.code, outcome.codes) == (1, ["POSE_JOINTS_UNSEEN"])


def test_only_numbers_count_as_channels():
    tracks = [{"keys": [{"t": 0, "v": value}]} for value in ([5.0], [1.0, 2.0], "noScale")]
    assert channel_count({"tracks": tracks}) == 3
