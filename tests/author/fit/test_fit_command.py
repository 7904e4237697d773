"""`fit` as a user runs it, on the ladder's rigs."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image

from bonesmith.cli.main import run
from bonesmith.formats.frames import read_frames
from support.fitting import score, views
from support.needs import REPOSITORY

LADDER = REPOSITORY / "src" / "bonesmith" / "learn" / "bench" / "ladder"
RIG = LADDER / "robot" / "rig.json"
FPS = 6


def succeed(*arguments):
    assert run([str(each) for each in arguments]) == 0


@pytest.fixture(scope="module")
def robot(tmp_path_factory):
    """A folder with the robot's build, and its walk as frames, a GIF and a sheet."""
    folder = tmp_path_factory.mktemp("robot")
    succeed("build", "--rig", RIG, "--motion", RIG.with_name("motion.json"), "--out", folder / "build")
    for out, kind in (("frames", "png"), ("gif", "gif"), ("sheet", "sheet")):
        flags = ("--animation", "walk", "--fps", FPS, "--size", 200, "--format", kind)
        succeed("render", folder / "build", "--out", folder / out, *flags)
    return folder


def fit(cli, frames, out, *flags):
    return cli("fit", "--rig", RIG, "--frames", frames, "--out", out, *flags, "--json")


def errors(cli, robot, motion, times, *, is_placed=True):
    """Against the original, in pixels. Unless `is_placed`, the mean offset is taken out first."""
    assert cli("build", "--rig", RIG, "--motion", motion, "--out", motion.with_name("build")).code == 0
    view = read_frames(robot / "frames")[0].viewport
    truth, ours = (
        views(each, "walk", None, view, times) for each in (robot / "build", motion.with_name("build"))
    )
    if not is_placed:
        offset = np.mean(
            [(b["body"].vertices - a["body"].vertices) for a, b in zip(truth, ours, strict=True)], (0, 1)
        )
        ours = [
            {slot: seen._replace(vertices=seen.vertices - offset) for slot, seen in each.items()}
            for each in ours
        ]
    return score(truth, ours)


def test_it_recovers_a_walk_and_keeps_the_rest_of_the_spec(cli, robot, tmp_path):
    motion = tmp_path / "motion.json"
    archetype = json.loads(RIG.read_text())["name"]
    spec = {"spec": "rigc-motion/1", "archetype": archetype, "animations": {"rest": {"duration": 0}}}
    mine = "// mine\n" + json.dumps(spec)
    motion.write_text(mine)
    outcome = fit(cli, robot / "frames", motion)
    assert outcome.code == 0
    assert set(outcome.codes) <= {"FIT_HIDDEN"}
    (walk,) = outcome.json["result"]["animations"]
    assert walk["loop"]
    assert max(frame["unexplained"] for frame in walk["frames"]) < 0.01
    assert min(walk["visibility"]["head"]) > 0.9
    assert (tmp_path / "motion.fit.png").is_file()
    first = motion.read_text()
    assert first.startswith(mine[:-2])
    result = errors(cli, robot, motion, [frame["time"] for frame in walk["frames"]])
    assert (result.wrong, result.worst < 1) == ([], True), result

    assert fit(cli, robot / "frames", motion).code == 0
    assert motion.read_text() == first
    motion.write_text(edited := first.replace('"loop": true', '"loop": false'))
    assert fit(cli, robot / "frames", motion).codes == ["OUTPUT_NOT_OURS"]
    assert motion.read_text() == edited


@pytest.mark.parametrize(("source", "is_placed"), [("gif/walk.gif", False), ("sheet/walk.png", True)])
def test_it_solves_for_a_missing_viewport(cli, robot, tmp_path, source, is_placed):
    outcome = fit(cli, robot / source, tmp_path / "motion.json")
    assert (outcome.code, outcome.codes[0]) == (0, "FIT_VIEWPORT_SOLVED")
    times = [frame["time"] for frame in outcome.json["result"]["animations"][0]["frames"]]
    assert errors(cli, robot, tmp_path / "motion.json", times, is_placed=is_placed).worst < 1.5


def test_key_poses_are_keyed_at_their_times(cli, robot, tmp_path):
    (tmp_path / "poses").mkdir()
    for name, index in (("pose 9.png", 0), ("pose 10.png", 2)):
        shutil.copyfile(robot / "frames" / "walk" / f"f{index:04d}.png", tmp_path / "poses" / name)
    view = read_frames(robot / "frames")[0].viewport
    flags = (f"--viewport={view.x},{view.y},{view.width},{view.height}", "--name", "walk")
    assert fit(cli, tmp_path / "poses", tmp_path / "motion.json", "--times", f"0,{2 / FPS}", *flags).code == 0
    tracks = json.loads((tmp_path / "motion.json").read_text())["animations"]["walk"]["tracks"]
    assert max(len(track["keys"]) for track in tracks) == 2
    assert errors(cli, robot, tmp_path / "motion.json", [0, 2 / FPS]).worst < 1


def test_another_characters_frames_fail_and_write_no_motion(cli, tmp_path):
    owl = LADDER / "owl"
    cli("build", "--rig", owl / "rig.json", "--motion", owl / "motion.json", "--out", tmp_path / "owl")
    cli("render", tmp_path / "owl", "--out", tmp_path / "frames", "--fps", 1, "--size", 128)
    outcome = fit(cli, tmp_path / "frames", tmp_path / "motion.json")
    assert (outcome.code, set(outcome.codes)) == (1, {"FIT_MISMATCH"})
    assert not (tmp_path / "motion.json").exists()
    assert (tmp_path / "motion.fit.png").is_file()


def test_a_thing_that_is_not_in_the_rig_is_named_by_frame(cli, robot, tmp_path):
    shutil.copytree(robot / "frames", tmp_path / "frames")
    with Image.open(path := tmp_path / "frames" / "walk" / "f0002.png") as picture:
        picture.paste((200, 0, 200, 255), (0, 0, 20, 20))
        picture.save(path)
    outcome = fit(cli, tmp_path / "frames", tmp_path / "motion.json")
    (finding,) = (each for each in outcome.json["findings"] if each["code"] == "FIT_UNEXPLAINED")
    assert outcome.code == 0
    assert "in frame 2." in finding["message"]
    assert "where the fit draws nothing" in finding["message"]


def test_coarse_keys_are_not_taken_for_another_character(cli, robot, tmp_path):
    outcome = fit(cli, robot / "frames", tmp_path / "motion.json", "--tolerance", 1000)
    assert (outcome.code, "FIT_UNEXPLAINED" in outcome.codes) == (0, True)


def test_a_blank_frame_hides_the_figure_where_it_stands(cli, robot, tmp_path):
    (poses := tmp_path / "poses").mkdir()
    with Image.open(robot / "frames" / "walk" / "f0000.png") as picture:
        Image.new("RGBA", picture.size, picture.convert("RGBA").getpixel((0, 0))).save(poses / "2.png")
        assert fit(cli, poses, tmp_path / "motion.json").codes == ["FRAMES_UNFIT"]
        picture.save(poses / "1.png")
    assert fit(cli, poses, tmp_path / "motion.json", "--times", "0,1").code == 0
    tracks = json.loads((tmp_path / "motion.json").read_text())["animations"]["poses"]["tracks"]
    assert all(key["v"] == each["keys"][0]["v"] for each in tracks if "bone" in each for key in each["keys"])
    assert {"slot": "head", "property": "attachment", "keys": [{"t": 1, "v": None}]} in tracks


def test_the_whole_figure_can_fade_out(cli, tmp_path):
    keys = [{"t": 0, "v": [1]}, {"t": 1, "v": [0]}]
    slots = json.loads(RIG.read_text())["slots"]
    fade = {"duration": 1, "tracks": [{"slot": s["name"], "property": "alpha", "keys": keys} for s in slots]}
    spec = {"spec": "rigc-motion/1", "archetype": "robot", "animations": {"fade": fade}}
    (tmp_path / "fade.json").write_text(json.dumps(spec))
    cli("build", "--rig", RIG, "--motion", tmp_path / "fade.json", "--out", tmp_path / "build")
    cli("render", tmp_path / "build", "--out", tmp_path / "frames", "--fps", 4, "--size", 96)
    (result,) = fit(cli, tmp_path / "frames", tmp_path / "motion.json").json["result"]["animations"]
    assert max(frame["unexplained"] for frame in result["frames"]) < 0.01


def test_from_zero_another_characters_images_are_refused(cli, tmp_path):
    (tmp_path / "images").mkdir()
    Image.new("RGBA", (1, 1), (200, 0, 0, 255)).save(tmp_path / "images" / "dot.png")
    ball = LADDER / "ball"
    cli("build", "--rig", ball / "rig.json", "--motion", ball / "motion.json", "--out", tmp_path / "ball")
    cli("render", tmp_path / "ball", "--out", tmp_path / "frames", "--fps", 3, "--size", 96)
    flags = ("--images", tmp_path / "images", "--frames", tmp_path / "frames", "--out", tmp_path / "out")
    assert cli("fit", *flags, "--json").codes == ["FIT_IMAGES_ABSENT"]


@pytest.mark.parametrize(
    "flags",
    [
        ("--times", "0,x"),
        ("--times", "1,0"),
        ("--times", "0,1"),
        ("--tolerance", "0"),
        ("--viewport", "0,0,1"),
        ("--viewport", "0,0,900,100"),
        ("--viewport", "1e30,0,225,408"),
        ("--viewport", "0,0,225e6,408e6"),
        ("--grid", "8"),
        ("--animation", "wlak"),
        ("--skin", "none"),
        ("--images", "."),
    ],
)
def test_a_wrong_flag_is_refused_before_any_work(cli, robot, tmp_path, flags):
    outcome = fit(cli, robot / "frames", tmp_path / "motion.json", *flags)
    assert (outcome.code, outcome.codes, list(tmp_path.iterdir())) == (2, ["USAGE"], [])


def test_from_zero_it_lists_unseen_images_and_keeps_an_edited_draft(cli, tmp_path):
    ball, out = LADDER / "ball", tmp_path / "out"
    cli("build", "--rig", ball / "rig.json", "--motion", ball / "motion.json", "--out", tmp_path / "ball")
    cli("render", tmp_path / "ball", "--out", tmp_path / "frames", "--fps", 4, "--size", 160)
    shutil.copytree(ball / "images", tmp_path / "images")
    shutil.copyfile(LADDER / "owl" / "images" / "head.png", tmp_path / "images" / "spare.png")
    command = (
        "fit",
        "--images",
        tmp_path / "images",
        "--frames",
        tmp_path / "frames",
        "--out",
        out,
        "--json",
    )
    outcome = cli(*command)
    assert (outcome.code, outcome.json["result"]["unseen"]) == (0, ["spare.png"])
    assert "FIT_IMAGE_UNSEEN" in outcome.codes
    assert (
        cli("build", "--rig", out / "rig.json", "--motion", out / "motion.json", "--out", out / "build").code
        == 0
    )
    (out / "rig.json").write_text(edited := "// mine\n" + (out / "rig.json").read_text())
    assert cli(*command).codes == ["OUTPUT_NOT_OURS"]
    assert (out / "rig.json").read_text() == edited
