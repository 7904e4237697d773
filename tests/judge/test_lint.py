import json
import re

import numpy as np
import pytest
from PIL import Image

from support.ladder import bone, built, keys, rung, tracks
from support.needs import shared_data
from support.specs import track


@pytest.fixture
def robot(tmp_path):
    project = rung("robot", tmp_path)
    del project.motion["animations"]["walk"]["expect"]
    return project


@pytest.fixture
def fish(tmp_path):
    return rung("fish", tmp_path)


def lint(cli, project, *flags):
    return cli("lint", built(project, cli), "--json", *flags)


def only(outcome, code):
    assert outcome.code == 0
    assert outcome.codes == [code], outcome.json["findings"]
    return outcome.json["findings"][0] | outcome.json["result"]["seen"][0]


def spring(project, damping):
    settings = {"rotate": 1, "inertia": 0.5, "strength": 100, "damping": damping}
    project.rig.setdefault("constraints", []).append(
        {"name": "nod", "type": "physics", "bone": "arm_r", **settings}
    )


def backward(project):
    for each in tracks(project):
        each["keys"] = [{"t": round(1 - key["t"], 4), "v": key["v"]} for key in reversed(each["keys"])]


@pytest.mark.parametrize("name", ["ball", "pendulum", "lamp", "owl", "crane", "robot", "fish"])
def test_sound_motion_raises_nothing(cli, tmp_path, name):
    assert lint(cli, rung(name, tmp_path)).codes == []


def test_a_head_off_its_body_is_seen_at_setup(cli, robot):
    bone(robot, "head")["y"] += 50
    seen = only(lint(cli, robot), "M01_PART_DETACHED")
    assert (seen["animation"], seen["bone"], seen["slots"]) == (None, "head", ["head", "body"])
    assert seen["file"].endswith("rig.json") and seen["pointer"] == "/bones/2"
    assert seen["found"] == pytest.approx(38, abs=4)


def test_a_part_that_flies_off_is_traced_to_its_key(cli, robot):
    tracks(robot).append(track("bone", "head", "translatey", (0, [0]), (0.5, [60]), (1, [0])))
    seen = only(lint(cli, robot), "M01_PART_DETACHED")
    assert (seen["animation"], seen["bone"]) == ("walk", "head")
    assert seen["time"] == pytest.approx(0.5, abs=0.02)
    assert seen["pointer"] == f"/animations/walk/tracks/{len(tracks(robot)) - 1}/keys/1"


def test_a_foot_that_its_leg_cannot_reach_is_detached(cli, robot):
    keys(robot, "body", "translatey")[1]["v"] = [70]
    assert "M01_PART_DETACHED" in lint(cli, robot).codes


def test_a_sliver_of_background_at_a_joint_is_an_open_seam(cli, robot):
    tracks(robot).append(track("bone", "head", "translatey", (0, [0]), (0.5, [17]), (1, [0])))
    seen = only(lint(cli, robot), "M02_SEAM_OPENS")
    assert (seen["bone"], seen["slots"]) == ("head", ["head", "body"])


def test_a_bone_that_folds_a_mesh_is_named(cli, fish):
    tracks(fish).append(track("bone", "waist", "translatex", (0, [0]), (0.75, [-130]), (1.5, [0])))
    seen = only(lint(cli, fish), "M03_MESH_FOLDS")
    assert (seen["bone"], seen["slots"]) == ("waist", ["body"])


def test_a_mirrored_mesh_is_not_folded(cli, fish):
    tracks(fish).append(track("bone", "root", "scalex", (0, [-1]), (1.5, [-1])))
    assert lint(cli, fish).codes == []


def test_a_loop_that_misses_its_start_says_what_to_end_on(cli, robot):
    keys(robot, "arm_r", "rotate")[-1]["v"] = [-10]
    seen = only(lint(cli, robot), "M04_LOOP_POPS")
    assert seen["bone"] == "arm_r"
    assert "on -32" in seen["fix"]
    assert lint(cli, robot, "--no-loop").codes == []


def test_a_bare_export_is_known_for_a_cycle_though_it_pops(cli, robot):
    keys(robot, "arm_r", "rotate")[-1]["v"] = [-10]
    robot.motion["animations"]["a1"] = robot.motion["animations"].pop("walk")
    (built(robot, cli) / "skeleton.meta.json").unlink()
    assert cli("lint", robot.out, "--json").codes == ["M04_LOOP_POPS"]


def test_a_fade_that_is_cut_off_pops(cli, robot):
    tracks(robot).append(track("slot", "head", "alpha", (0, [1]), (1, [0.4])))
    assert only(lint(cli, robot), "M04_LOOP_POPS")["slots"] == ["head"]


def test_a_foot_that_does_not_keep_pace_skates(cli, robot):
    keys(robot, "foot_r", "translatex").insert(1, {"t": 0.25, "v": [45]})
    assert only(lint(cli, robot), "M05_FOOT_SLIDES")["bone"] == "foot_r"


def test_a_walk_that_is_stepped_throughout_cannot_skate_but_can_sink(cli, robot):
    keys(robot, "foot_r", "translatex").insert(1, {"t": 0.25, "v": [45]})
    for each in tracks(robot):
        each["keys"][:-1] = [{"t": key["t"], "v": key["v"], "ease": "stepped"} for key in each["keys"][:-1]]
    assert "M05_FOOT_SLIDES" not in lint(cli, robot).codes
    keys(robot, "foot_r", "translatey").insert(1, {"t": 0.25, "v": [-22], "ease": "stepped"})
    keys(robot, "body", "translatey")[0]["v"] = keys(robot, "body", "translatey")[1]["v"] = [-16]
    assert any("sinks" in each["message"] for each in lint(cli, robot).json["findings"])


def test_a_foot_below_the_ground_sinks(cli, robot):
    keys(robot, "foot_r", "translatey").insert(1, {"t": 0.25, "v": [-22]})
    keys(robot, "body", "translatey")[1]["v"] = [-16]
    seen = only(lint(cli, robot), "M05_FOOT_SLIDES")
    assert "sinks" in seen["message"] and seen["bone"] == "foot_r"


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_walk_in_reverse_is_seen_whichever_way_it_faces(cli, robot, mirrored):
    bone(robot, "root")["scaleX"] = -1 if mirrored else 1
    assert lint(cli, robot).codes == []
    backward(robot)
    assert set(only(lint(cli, robot), "M06_WALKS_BACKWARD")["slots"]) >= {"foot_r", "foot_l"}


def test_a_name_may_say_that_it_walks_backward(cli, robot):
    backward(robot)
    robot.motion["animations"]["walk-back"] = robot.motion["animations"].pop("walk")
    assert lint(cli, robot).codes == []


def test_uneven_scale_stretches_but_growth_does_not(cli, robot):
    tracks(robot).append(track("bone", "head", "scale", (0, [1, 1]), (0.5, [3, 3]), (1, [1, 1])))
    assert lint(cli, robot).codes == []
    keys(robot, "head", "scale")[1]["v"] = [1, 3]
    assert only(lint(cli, robot), "M07_TEXTURE_STRETCHES")["found"] == pytest.approx(3, abs=0.05)


def test_a_stray_key_snaps(cli, robot):
    keys(robot, "arm_r", "rotate")[1:1] = [
        {"t": t, "v": [v]} for t, v in ((0.2, -9), (0.2333, 110), (0.2667, 2))
    ]
    seen = only(lint(cli, robot), "M08_JOINT_SNAPS")
    assert seen["bone"] == "arm_r" and seen["pointer"].endswith("/keys/2")


def test_a_knee_that_flips_snaps(cli, robot):
    flips = [{"t": t, "bendPositive": each} for t, each in ((0, False), (0.3, True), (0.8, False))]
    robot.motion["animations"]["walk"]["ik"] = [{"constraint": "leg_r", "keys": flips}]
    assert 'ik "leg_r"' in only(lint(cli, robot), "M08_JOINT_SNAPS")["message"]


def test_an_undamped_spring_never_settles(cli, robot):
    spring(robot, 0.85)
    assert lint(cli, robot).codes == []
    robot.rig["constraints"][-1]["damping"] = 0.998
    assert only(lint(cli, robot), "M09_NEVER_SETTLES")["pointer"] == "/constraints/2"


def test_a_waiver_turns_a_finding_into_a_note_with_its_reason(cli, robot):
    bone(robot, "head")["y"] += 50
    robot.motion["waive"] = [{"code": "M01", "target": "head", "why": "it hovers"}]
    outcome = lint(cli, robot)
    assert [(each["severity"], each["message"][:19]) for each in outcome.json["findings"]] == [
        ("note", "waived (it hovers):")
    ]
    robot.motion["waive"][0]["target"] = "arm_r"
    assert lint(cli, robot).json["findings"][0]["severity"] == "warn"


def test_pictures_are_written_for_findings_and_removed_when_cured(cli, robot, tmp_path):
    bone(robot, "head")["y"] += 50
    lint(cli, robot, "--out", tmp_path / "marked")
    picture = np.asarray(Image.open(tmp_path / "marked/setup.png").convert("RGB")).astype(int)
    assert picture.shape[1] == 1000
    assert (picture[:499, 501:, 0] - picture[:499, 501:, 2] > 120).any()
    bone(robot, "head")["y"] -= 50
    lint(cli, robot, "--out", tmp_path / "marked")
    assert not list((tmp_path / "marked").iterdir())


def test_a_rig_in_named_skins_is_judged_in_the_fullest(cli, robot):
    robot.rig["skins"] = {"default": {}, "blue": robot.rig["skins"]["default"]}
    assert lint(cli, robot).codes == ["LINT_SKIN_CHOSEN"]


def test_rules_that_cannot_run_say_why(cli, robot):
    build = built(robot, cli)
    (robot.folder / "images/head.png").unlink()
    outcome = cli("lint", build)
    assert (
        "SKIP  M01_PART_DETACHED" in outcome.out
        and "SKIP  M09_NEVER_SETTLES: the rig has no physics" in outcome.out
    )


@pytest.mark.parametrize(
    ("rig", "animation"),
    [
        *(("spineboy/spineboy-pro", each) for each in ("walk", "run", "idle")),
        *(("mix-and-match/mix-and-match-pro", each) for each in ("walk", "idle")),
        ("goblins/goblins-pro", "walk"),
        ("raptor/raptor-pro", "walk"),
        ("speedy/speedy-ess", "run"),
    ],
)
def test_professional_cycles_raise_nothing(cli, rig, animation):
    outcome = cli("lint", shared_data(f"spine/4.3/{rig}.json"), "--animation", animation, "--json")
    assert [each for each in outcome.codes if each.startswith("M0")] == []
    assert outcome.json["result"]["animations"][1]["loop"]


RANGE = {"bone": "arm_r", "min": -33, "max": 33}
REACH = {"bone": "foot_r", "t": 0.75, "point": [0, 54]}
EXPECTATIONS = {
    "EXPECT_LOOPS": ({"loops": True}, lambda project: keys(project, "head", "rotate")[-1].update(v=[15])),
    "EXPECT_PLANTED": (
        {"planted": [{"bone": "foot_r", "to": 0.5, "speed": 220}]},
        lambda project: keys(project, "foot_r", "translatex")[0].update(ease="sine"),
    ),
    "EXPECT_JOINED": (
        {"joined": [{"slots": ["body", "head"]}]},
        lambda project: bone(project, "head").update(y=130),
    ),
    "EXPECT_REACHES": (
        {"reaches": [REACH]},
        lambda project: keys(project, "foot_r", "translatey")[2].update(v=[20]),
    ),
    "EXPECT_RANGES": (
        {"ranges": [RANGE]},
        lambda project: keys(project, "arm_r", "rotate")[1].update(v=[40]),
    ),
    "EXPECT_SETTLES": (
        {"settles": [{"physics": "nod", "after": 2}]},
        lambda project: project.rig["constraints"][-1].update(damping=0.998),
    ),
}


@pytest.mark.parametrize("flags", [(), ("--pack",)])
@pytest.mark.parametrize("code", EXPECTATIONS)
def test_build_fails_a_broken_expectation_by_name(cli, robot, code, flags):
    expect, spoil = EXPECTATIONS[code]
    if "settles" in expect:
        spring(robot, 0.8)
    robot.motion["animations"]["walk"]["expect"] = expect
    before = (built(robot, cli, *flags) / "skeleton.json").read_bytes()
    spoil(robot)
    outcome = cli("build", *robot.save(), "--out", robot.out, "--json", *flags)
    assert (outcome.code, outcome.codes) == (1, [code])
    finding = outcome.json["findings"][0]
    assert finding["pointer"].startswith(f"/animations/walk/expect/{next(iter(expect))}")
    assert finding["file"].endswith("motion.json") and finding["line"]
    assert (robot.out / "skeleton.json").read_bytes() == before


def test_a_foot_may_stay_planted_across_the_end_of_a_cycle(cli, robot):
    shifted = [(0, [0]), (0.25, [-55]), (0.75, [55]), (1, [0])]
    keys(robot, "foot_r", "translatex")[:] = [{"t": t, "v": v} for t, v in shifted]
    keys(robot, "foot_r", "translatey")[:] = [{"t": 0, "v": [0]}]
    planted = {"bone": "foot_r", "from": 0.75, "to": 0.25, "speed": 220}
    robot.motion["animations"]["walk"]["expect"] = {"planted": [planted]}
    built(robot, cli)
    planted["speed"] = 100
    assert "`speed` of 220" in cli("build", *robot.save(), "--out", robot.out).out


@pytest.mark.parametrize(
    ("field", "stated", "code"),
    [
        ("expect", {"reaches": [REACH | {"t": 2}]}, "CE_EXPECTATION"),
        ("expect", {"ranges": [RANGE | {"min": 40}]}, "CE_EXPECTATION"),
        ("expect", {"planted": [{"bone": "fot_r"}]}, "CE_UNKNOWN_NAME"),
        ("waive", [{"code": "M10", "target": "head", "why": "x"}], "CE_WAIVER"),
    ],
)
def test_an_expectation_or_waiver_that_means_nothing_is_refused(cli, robot, field, stated, code):
    robot.motion["animations"]["walk"][field] = stated
    assert cli("build", *robot.save(), "--out", robot.out, "--json").codes == [code]


def test_art_that_has_left_a_sound_bone_is_blamed_itself(cli, robot):
    art = robot.rig["skins"]["default"]["head"]["head"]
    art["y"] = art.get("y", 0) + 50
    seen = only(lint(cli, robot), "M01_PART_DETACHED")
    assert seen["pointer"] == "/skins/default/head/head"
    assert seen["fix"].startswith("move the attachment")


@pytest.mark.parametrize("moved", ["attachment", "bone"])
def test_the_least_move_is_given_in_the_space_of_its_field(cli, robot, moved):
    # The figure is turned and scaled, so that no bone's axes are the world's.
    bone(robot, "root").update(rotation=70, scaleX=2, scaleY=2)
    fields = bone(robot, "head") if moved == "bone" else robot.rig["skins"]["default"]["head"]["head"]
    x, y = fields["x"], fields["y"]
    fields["y"] += 50

    def adrift():
        return [each for each in lint(cli, robot).json["findings"] if each["code"] == "M01_PART_DETACHED"]

    fix = adrift()[0]["fix"]
    assert moved in fix and "the least move that touches" in fix
    value = json.loads(re.search(r"to (\[.*?\])", fix)[1])
    assert value == pytest.approx([x, y + 12], abs=8)
    fields.update(zip("xy", value, strict=True))
    assert not adrift()


@pytest.mark.parametrize(("mix", "is_noted"), [(1, True), (0.5, False)])
def test_a_rotate_key_under_full_ik_is_noted(cli, robot, mix, is_noted):
    next(each for each in robot.rig["constraints"] if "shin_r" in each["bones"])["mix"] = mix
    tracks(robot).append(track("bone", "shin_r", "rotate", (0, [0]), (0.5, [-30]), (1, [0])))
    notes = [each for each in lint(cli, robot).json["findings"] if each["code"] == "LINT_KEY_OVERRIDDEN"]
    assert len(notes) == is_noted
    for note in notes:
        assert note["severity"] == "note" and '"foot_r"' in note["fix"]
        assert note["pointer"].startswith(f"/animations/walk/tracks/{len(tracks(robot)) - 1}")


@pytest.mark.parametrize(
    ("planted", "advice"),
    [({"to": 0.5, "speed": 100}, "matches a `speed` of 220"), ({"speed": 220}, "its own `from` and `to`")],
)
def test_a_wrong_speed_is_told_from_a_step(cli, robot, planted, advice):
    robot.motion["animations"]["walk"]["expect"] = {"planted": [{"bone": "foot_r", **planted}]}
    outcome = cli("build", *robot.save(), "--out", robot.out, "--json")
    assert outcome.codes == ["EXPECT_PLANTED"] and advice in outcome.json["findings"][0]["fix"]
