import json
import shutil

import numpy as np
import pytest
from PIL import Image, ImageDraw

from bonesmith.judge.check import picture
from support.ladder import bone, built, keys, rung, tracks
from support.needs import shared_data
from support.oracle import oracle
from support.specs import track


class Scene:
    """A rung's frames, and its specs to spoil."""

    def __init__(self, cli, name, folder):
        self.cli, self.project, self.frames = cli, rung(name, folder), folder / "frames"
        self.render(self.frames)

    def render(self, out, *flags):
        assert (
            self.cli("render", built(self.project, self.cli), "--out", out, "--size", 256, *flags).code == 0
        )

    def run(self, *flags, frames=None):
        build = built(self.project, self.cli)
        return self.cli("check", "--candidate", build, "--frames", frames or self.frames, *flags)

    def check(self, *flags, frames=None):
        outcome = self.run(*flags, "--json", frames=frames)
        assert outcome.code == 0, outcome.out
        self.codes, self.findings = outcome.codes, outcome.json["findings"]
        return outcome.json["result"]["sets"][-1]


@pytest.fixture
def lamp(cli, tmp_path):
    return Scene(cli, "lamp", tmp_path)


@pytest.fixture
def robot(cli, tmp_path):
    scene = Scene(cli, "robot", tmp_path)
    del scene.project.motion["animations"]["walk"]["expect"]
    return scene


def scale_of(scene):
    return json.loads((scene.frames / "frames.json").read_text())["viewport"]["scale"]


def assert_agrees(report, mae=1.5):
    assert report["mae"]["mean"] <= mae and report["drift"]["worst"] <= 0.5, report
    assert report["drift"]["matched"] and not report["drift"]["lost"]


def test_a_rig_matches_its_own_frames_in_two_lines(lamp):
    report = lamp.check()
    assert (report["mae"]["mean"], report["drift"]["worst"], report["framing"]["how"]) == (0, 0, "declared")
    assert lamp.codes == [] and len(lamp.run().out.splitlines()) == 2
    assert len(lamp.run("--all-frames").out.splitlines()) == 3 + 37


@pytest.mark.parametrize(
    ("rig", "animation"), [("spineboy/spineboy-pro", "walk"), ("tank/tank-pro", "drive")]
)
def test_an_export_matches_the_official_renderer(cli, tmp_path, rig, animation):
    path = shared_data(f"spine/4.3/{rig}.json")
    oracle("render", path, "--out", tmp_path, "--animation", animation, "--size", 256, "--fps", 4)
    outcome = cli("check", "--candidate", path, "--frames", tmp_path, "--json")
    assert_agrees(outcome.json["result"]["sets"][0], 0.5)
    assert outcome.codes == []


def test_a_part_moved_by_three_pixels_is_named_and_put_back(robot):
    bone(robot.project, "head")["x"] += 3 / scale_of(robot)
    report = robot.check()
    assert (report["drift"]["slot"], robot.codes) == ("head", ["CHECK_SLOT_DRIFTS"])
    assert report["drift"]["worst"] == pytest.approx(3, abs=0.5)
    remedy = report["remedies"][0]
    assert (remedy["bone"], remedy["property"], remedy["cause"]) == ("head", "translate", "setup")
    assert robot.findings[0]["file"].endswith("rig.json")
    bone(robot.project, "head").update(zip("xy", remedy["value"], strict=True))
    assert_agrees(robot.check())


def test_the_legs_are_not_blamed_when_most_of_the_figure_has_moved(robot):
    for name in ("body", "head", "arm_r", "arm_l"):
        art = robot.project.rig["skins"]["default"][name][name]
        art["y" if name.startswith("arm") else "x"] += 5
    report = robot.check()
    assert report["framing"]["how"] == "declared"
    assert report["drift"]["slot"] in ("body", "head", "arm_r", "arm_l")


def test_a_wrong_key_is_given_its_right_value(robot):
    keys(robot.project, "arm_r", "rotate")[1]["v"] = [47]
    remedy = robot.check()["remedies"][0]
    assert (remedy["bone"], remedy["property"], remedy["cause"], remedy["time"]) == (
        "arm_r",
        "rotate",
        "key",
        0.5,
    )
    assert remedy["value"] == [pytest.approx(32, abs=0.5)]
    assert robot.findings[0]["pointer"].endswith("/keys/1")


def test_reversed_easings_are_traced_to_the_easing(cli, tmp_path):
    ball = Scene(cli, "ball", tmp_path)
    easings = ball.project.motion["easings"]
    easings["fall"], easings["rise"] = [0.33, 0.2, 0.67, 0.53], [0.33, 0.47, 0.67, 0.8]
    report = ball.check()
    assert (report["drift"]["slot"], report["remedies"][0]["cause"]) == ("ball", "ease")
    easings["fall"], easings["rise"] = [0.33, 0.67, 0.67, 1], [0.33, 0, 0.67, 0.33]
    report = ball.check()
    assert report["framing"]["how"] == "declared" and report["drift"]["worst"] > 20


def test_a_hold_that_creeps_is_caught(lamp):
    keys(lamp.project, "lower", "rotate")[3]["v"] = [-23]
    assert lamp.check()["change"]["disagreeing"] > 4
    assert "CHECK_HOLD_BROKEN" in lamp.codes


def test_a_one_frame_event_that_never_fires_is_caught(lamp):
    del keys(lamp.project, "bulb", "attachment")[1:3]
    report = lamp.check()
    assert [each["index"] for each in report["frames"] if each["disagrees"]] == [12, 13]
    assert {"CHECK_CHANGE_MISSING", "CHECK_PART_UNREACHED"} <= set(lamp.codes)


def test_a_one_frame_event_is_caught_while_everything_moves(cli, robot):
    flash = [
        {"t": t, "v": each} for t, each in ((0, [1, 1, 1, 1]), (0.25, [1, 0.6, 0.6, 1]), (0.3, [1, 1, 1, 1]))
    ]
    tracks(robot.project).append(
        {
            "slot": "foot_r",
            "property": "rgba",
            "keys": [each | {"ease": "stepped"} for each in flash[:2]] + flash[2:],
        }
    )
    robot.render(robot.frames)
    tracks(robot.project).pop()
    robot.check()
    assert robot.codes in (["CHECK_PIXELS_DIFFER"], ["CHECK_SLOT_LOST"])
    assert "f0003" in robot.findings[0]["message"] and "foot_r" in robot.findings[0]["message"]


def test_a_part_that_is_far_away_has_no_drift(robot):
    robot.project.rig["skins"]["default"]["foot_r"]["foot_r"].update(x=-75, y=310)
    report = robot.check()
    assert "CHECK_SLOT_LOST" in robot.codes and report["drift"]["lost"]
    assert report["drift"]["slot"] != "foot_r"


def test_padding_the_art_changes_nothing(robot):
    path = robot.project.folder / "images/head.png"
    image = Image.open(path).convert("RGBA")
    image.crop((-20, -20, image.width, image.height)).save(path)
    art = robot.project.rig["skins"]["default"]["head"]["head"]
    art.update(x=art["x"] - 10, y=art["y"] + 10)
    assert_agrees(robot.check(), 0.2)
    (robot.frames / "frames.json").unlink()
    assert_agrees(robot.check("--fps", 12), 0.5)


@pytest.mark.parametrize("scale", [1.02, 0.3, 5])
def test_the_choice_of_units_changes_nothing(robot, scale):
    bone(robot.project, "root").update(scaleX=scale, scaleY=scale, x=300 * (scale - 1))
    report = robot.check()
    assert_agrees(report, 0.5)
    assert (report["framing"]["how"], robot.codes) == ("fitted", [])
    assert report["framing"]["units"] == pytest.approx(scale, rel=1e-3)


def test_a_viewport_pins_the_framing(robot):
    view = robot.check()["framing"]["viewport"]
    box = view["x"] + 2 / view["scale"], view["y"], view["width"], view["height"]
    report = robot.check("--viewport", ",".join(map(str, box)))
    assert report["framing"]["how"] == "pinned" and report["drift"]["mean"] == pytest.approx(2, abs=0.2)


def test_another_shape_leaves_the_framing_unsure(cli, lamp, tmp_path):
    other = built(rung("fish", tmp_path / "fish"), cli)
    (lamp.frames / "frames.json").unlink()
    for path in sorted(lamp.frames.glob("*/f*.png"))[3:]:
        path.unlink()
    outcome = cli("check", "--candidate", other, "--frames", lamp.frames / "notice", "--json")
    assert {"CHECK_FRAMING_UNSURE", "FRAMES_RATE_ASSUMED", "CHECK_LENGTH_DIFFERS"} <= set(outcome.codes)


def test_another_name_needs_as(robot):
    animations = robot.project.motion["animations"]
    animations["stroll"] = animations.pop("walk")
    outcome = robot.run("--json")
    assert (outcome.code, outcome.codes) == (1, ["CHECK_ANIMATION_MISSING"])
    assert_agrees(robot.check("--as", "stroll", frames=robot.frames / "walk"))


@pytest.mark.parametrize(("kind", "mae"), [("gif", 3), ("apng", 0.5), ("webp", 0.5)])
@pytest.mark.parametrize("name", ["robot", "lamp"])
def test_an_animated_file_is_a_reference(cli, tmp_path, name, kind, mae):
    scene = Scene(cli, name, tmp_path)
    scene.render(tmp_path / "files", "--format", kind)
    report = scene.check(frames=next((tmp_path / "files").glob(f"*.{kind}")))
    assert_agrees(report, mae)
    assert (report["fps"], scene.codes) == (12, [])


def test_a_gif_whose_held_frames_were_merged_keeps_its_timing(lamp, tmp_path):
    first, *rest = (Image.open(path).convert("RGB") for path in sorted(lamp.frames.glob("*/f*.png")))
    delays = np.diff(np.round(np.arange(38) * 100 / 12)) * 10
    first.save(tmp_path / "any.gif", save_all=True, append_images=rest, duration=delays.tolist())
    assert Image.open(tmp_path / "any.gif").n_frames < 37
    report = lamp.check(frames=tmp_path / "any.gif")
    assert_agrees(report, 3)
    assert report["sampled"] == 37


def test_our_contact_sheet_is_compared_tile_by_tile(lamp):
    for path in sorted(lamp.frames.glob("*/f*.png"))[1:-1]:
        path.unlink()
    report = lamp.check()
    assert_agrees(report)
    assert (report["source"], report["compared"], lamp.codes) == ("sheet", 19, ["CHECK_FRAMES_SPARSE"])
    keys(lamp.project, "shade", "rotate")[4]["v"] = [42]
    assert lamp.check()["drift"]["worst"] > 2


def test_a_ruled_sheet_is_compared_tile_by_tile(robot, tmp_path):
    robot.render(tmp_path / "small", "--size", 128)
    tiles = [Image.open(path) for path in sorted(tmp_path.glob("small/walk/f*.png"))]
    width, height = tiles[0].width + 1, tiles[0].height + 1
    sheet = Image.new("RGBA", (8 * width + 1, 2 * height + 1), (176, 176, 176, 255))
    for index, tile in enumerate(tiles):
        ImageDraw.Draw(tile).rectangle((2, 2, 6, 8), outline=(96, 96, 96, 255))
        sheet.paste(tile, (1 + index % 8 * width, 1 + index // 8 * height))
    sheet.save(robot.frames / "walk/contact.png")
    report = robot.check(frames=robot.frames / "walk/contact.png")
    assert_agrees(report)
    assert report["compared"] == 13


def test_the_report_and_the_picture_are_written(robot, tmp_path):
    bone(robot.project, "head")["x"] += 6
    for _ in range(2):
        outcome = robot.run("--json", tmp_path / "report.json", "--out", tmp_path / "worst.png")
        assert outcome.code == 0 and "Framed" in outcome.out
    report = json.loads((tmp_path / "report.json").read_text())["result"]["sets"][0]
    assert len(report["frames"][0]["slots"]) == 10
    assert Image.open(tmp_path / "worst.png").width == 1000
    assert "OUTPUT_NOT_OURS" in robot.run("--json", tmp_path / "rig.json").out


def test_what_cannot_be_a_reference_is_refused(robot, tmp_path):
    assert robot.run("--fps", 24).code == 2
    assert robot.run("--viewport", "0,0,0,1").code == 2
    assert robot.run(frames=tmp_path / "absent").code == 2
    assert robot.run("--json", frames=tmp_path / "images").codes == ["FRAMES_MISSING"]
    (tmp_path / "cut.gif").write_bytes(b"GIF89a\x10\0\x10\0")
    assert robot.run("--json", frames=tmp_path / "cut.gif").codes == ["IMAGE_UNREADABLE"]
    shutil.copy(tmp_path / "images/head.png", robot.frames / "walk/f0004.png")
    assert robot.run("--json").codes == ["FRAMES_UNFIT"]


def test_art_moved_on_a_bone_that_is_still_on_its_joint_is_the_cause(lamp):
    rig = lamp.project.rig
    slot = rig["slots"][-1]
    art = rig["skins"]["default"][slot["name"]][slot["attachment"]]
    right = [art.get("x", 0), art.get("y", 0)]
    art["x"] = right[0] + 12
    remedy = lamp.check()["remedies"][0]
    assert (remedy["cause"], remedy["slots"]) == ("attachment", [slot["name"]])
    assert remedy["value"] == pytest.approx(right, abs=1.5)


@pytest.mark.parametrize("slot", ["arm_r", "thigh_r", "shin_r", "body"])
def test_an_offset_that_holds_in_every_frame_is_the_attachments(robot, slot):
    art = robot.project.rig["skins"]["default"][slot][slot]
    right = [art["x"], art["y"]]
    art.update(x=right[0] + 9, y=right[1] - 7)
    remedy = robot.check()["remedies"][0]
    assert (remedy["cause"], remedy["attachment"]) == ("attachment", slot)
    assert remedy["value"] == pytest.approx(right, abs=0.7)
    (finding,) = robot.findings
    assert finding["file"].endswith("rig.json") and finding["pointer"] == f"/skins/default/{slot}/{slot}"
    assert f'x, y of attachment "{slot}"' in finding["fix"] and "key" not in finding["fix"]


@pytest.mark.parametrize("name", ["arm_r", "body"])
def test_a_moved_bone_is_not_taken_for_its_attachment(robot, name):
    right = [bone(robot.project, name)[axis] for axis in "xy"]
    bone(robot.project, name)["x"] += 9
    remedy = robot.check()["remedies"][0]
    assert (remedy["bone"], remedy["cause"]) == (name, "setup")
    assert remedy["value"] == pytest.approx(right, abs=0.7)


def test_a_key_that_is_missing_gives_its_value_once(robot):
    tracks(robot.project).append(track("bone", "head", "translate", (0, [0, 0]), (0.5, [14, 0]), (1, [0, 0])))
    robot.render(robot.frames)
    tracks(robot.project).pop()
    remedy = robot.check()["remedies"][0]
    assert remedy["cause"] == "key" and robot.findings[0]["fix"].count("[") == 1


@pytest.mark.parametrize("legs", [[0], [1], [0, 1]])
@pytest.mark.parametrize("is_declared", [True, False])
def test_a_flipped_bend_is_all_that_is_blamed(robot, legs, is_declared):
    for leg in legs:
        robot.project.rig["constraints"][leg]["bendPositive"] = True
    if not is_declared:
        (robot.frames / "frames.json").unlink()
    report = robot.check("--fps", 12)
    assert robot.codes == ["CHECK_BEND_FLIPPED"] * len(legs) and not report["remedies"]
    assert report["mae"]["mean"] > 2
    assert {each["pointer"] for each in robot.findings} == {f"/constraints/{at}/bendPositive" for at in legs}
    for each in robot.findings:
        assert each["file"].endswith("rig.json") and each["fix"].startswith('set "bendPositive": false')


def test_a_flipped_bend_leads_and_hides_no_other_fault(robot):
    robot.project.rig["constraints"][0]["bendPositive"] = True
    keys(robot.project, "arm_r", "rotate")[1]["v"] = [47]
    report = robot.check()
    assert robot.codes[0] == "CHECK_BEND_FLIPPED"
    assert [(each["bone"], each["value"]) for each in report["remedies"]] == [
        ("arm_r", [pytest.approx(32, abs=0.5)])
    ]


def test_a_keyed_bend_is_traced_to_the_rig_or_to_its_key(robot):
    ik_keys = [{"t": t, "mix": 1} for t in (0, 0.4, 0.8)]
    robot.project.motion["animations"]["walk"]["ik"] = [{"constraint": "leg_r", "keys": ik_keys}]
    leg = robot.project.rig["constraints"][0]
    leg["bendPositive"] = True
    assert [(each["key"], each["value"]) for each in robot.check()["bends"]] == [(None, False)]
    leg["bendPositive"] = False
    for at, key in enumerate(ik_keys):
        key["bendPositive"] = at == 1
    assert [(each["key"], each["value"]) for each in robot.check()["bends"]] == [(1, False)]
    (finding,) = robot.findings
    assert finding["file"].endswith("motion.json") and finding["pointer"].endswith("/ik/0/keys/1")


def test_a_misplaced_target_is_not_taken_for_a_flipped_bend(robot):
    bone(robot.project, "foot_r")["x"] -= 30
    assert robot.check()["bends"] == []


def test_a_lost_slot_is_the_worst_in_the_table_and_the_caption(robot, tmp_path, monkeypatch):
    captions, draw = [], picture.compared
    monkeypatch.setattr(picture, "compared", lambda *given: captions.append(given[3]) or draw(*given))
    robot.project.rig["skins"]["default"]["foot_r"]["foot_r"].update(x=-75, y=310)
    frames = robot.check()["frames"]
    rows = robot.run("--all-frames", "--out", tmp_path / "worst.png").out.splitlines()
    assert any(each["lost"] for each in frames)
    for each in frames:
        row = next(row for row in rows if row.startswith(f"  f{each['index']:04d}"))
        assert ("lost  foot_r" in row) == (each["lostSlots"][:1] == ["foot_r"]) == bool(each["lost"])
    assert 'lost slot "foot_r"' in captions[0]
    assert "draw order" in robot.findings[robot.codes.index("CHECK_SLOT_LOST")]["fix"]


def test_a_spring_that_differs_is_named_beside_the_key(robot):
    spring = {"name": "sway", "type": "physics", "bone": "arm_r", "rotate": 1, "inertia": 1, "strength": 30}
    robot.project.rig["constraints"].append(spring)
    robot.check()
    assert any('physics "sway" swings it too' in each["fix"] for each in robot.findings)
