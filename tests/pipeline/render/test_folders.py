"""Folders of frames: what they hold, how they are framed, and what a rerun may touch."""

import json

import numpy as np
import pytest
from PIL import Image

from bonesmith.pipeline.render import folders
from support.cli import run_process
from support.needs import shared_data
from support.oracle import oracle
from support.pictures import GREY, RED, centre_x, decoded, pixels_of, slide, snapshot, square_rig


@pytest.fixture
def build(tmp_path):
    return square_rig(tmp_path / "rig")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def render(cli, build, out):
    return lambda *flags, to=out: cli("render", build, "--out", to, "--json", *flags)


def described(folder):
    return json.loads((folder / "frames.json").read_bytes())


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_frames_are_where_frames_json_says(render, out):
    assert render("--size", 108).json["findings"] == []
    frames = described(out)
    assert (frames["spec"], frames["background"]) == ("rigc-frames/1", list(GREY))
    # The square sweeps x from -10 to 50, and the margin is 4% of that.
    view = {
        "x": -12.4,
        "y": -12.4,
        "width": 64.8,
        "height": 24.6,
        "scale": 5 / 3,
        "pixelWidth": 108,
        "pixelHeight": 41,
    }
    assert frames["viewport"] == pytest.approx(view)
    usual = {"fps": 12, "sampled": 13, "written": 13, "stride": 1, "duration": 1}
    assert frames["sets"] == [{"dir": name, "animation": name} | usual for name in ("sway", "leave")]
    assert names(out / "sway") == ["contact.png", *(f"f{index:04d}.png" for index in range(13))]
    for index, x in ((0, 0), (3, 20), (6, 40)):
        assert centre_x(pixels_of(out / f"sway/f{index:04d}.png")) + 0.5 == pytest.approx(
            (x + 12.4) * 5 / 3, abs=0.5
        )
    assert (pixels_of(out / "sway/contact.png") == RED).all(axis=2).any()


def test_framing_is_the_same_for_any_animation_rate_and_format(render, build):
    square_rig(build, {"near": slide((0, 0), (1, 5)), "far": slide((0, 0), (0.55, 90), (1, 0))})
    choices = ([], ["--animation", "near"], ["--fps", 5], ["--animation", "setup"], ["--format", "apng"])
    views = [render("--size", 64, *flags).json["result"]["viewport"] for flags in choices]
    assert all(view == views[0] for view in views)
    tight = render("--size", 64, "--animation", "near", "--tight").json["result"]["viewport"]
    assert tight["width"] == pytest.approx(25 * 1.08)


def test_a_setup_pose_that_no_animation_visits_is_still_in_the_picture(render, build, out):
    square_rig(build, {"away": slide((0, 100), (1, 110))})
    render("--animation", "setup", "--size", 64)
    assert (pixels_of(out / "setup/f0000.png") == RED).all(axis=2).any()


def test_a_rig_without_animations_gives_setup(render, build, out):
    square_rig(build, {})
    render()
    assert [(each["dir"], each["animation"], each["sampled"]) for each in described(out)["sets"]] == [
        ("setup", None, 1)
    ]


def test_a_rerun_at_a_lower_rate_leaves_no_stale_frames_and_keeps_the_users_files(render, out):
    render("--fps", 24)
    Image.new("RGB", (2, 2)).save(out / "sway/f0020.png")
    (out / "sway/best.png").write_bytes((out / "sway/f0003.png").read_bytes())
    assert render("--fps", 2).codes == []
    assert names(out / "sway") == [
        "best.png",
        "contact.png",
        "f0000.png",
        "f0001.png",
        "f0002.png",
        "f0020.png",
    ]


def test_one_animation_can_be_drawn_again_beside_the_others(render, out):
    render()
    assert render("--animation", "sway", "--fps", 4).codes == []
    assert {each["dir"]: each["written"] for each in described(out)["sets"]} == {"leave": 13, "sway": 5}
    assert len(names(out / "leave")) == 14


def test_frames_that_frames_json_no_longer_describes_are_removed(render, build, out):
    render()
    assert render("--animation", "sway", "--size", 64).codes == ["RENDER_STALE_REMOVED"]
    assert names(out) == ["frames.json", "sway"]
    square_rig(build, {"renamed": slide((0, 0), (1, 40))})
    assert render("--size", 64).codes == ["RENDER_STALE_REMOVED"]
    assert names(out) == ["frames.json", "renamed"]


@pytest.mark.parametrize(
    ("kind", "name"),
    [("png", "sway/f0002.png"), ("png", "frames.json"), ("gif", "sway.gif"), ("sheet", "sway.json")],
)
def test_an_edited_file_is_never_replaced(render, out, kind, name):
    render("--format", kind, "--size", 32)
    assert render("--format", kind, "--size", 40).code == 0
    (out / name).write_bytes(b" " + (out / name).read_bytes())
    before = snapshot(out)
    outcome = render("--format", kind, "--size", 48)
    assert (outcome.code, outcome.codes, snapshot(out)) == (1, ["OUTPUT_NOT_OURS"], before)


def test_a_file_where_a_folder_must_go_is_named(render, out):
    out.mkdir()
    (out / "sway").write_text("notes")
    assert [(each["code"], each["file"]) for each in render("--size", 16).json["findings"]] == [
        ("OUTPUT_NOT_OURS", str(out / "sway"))
    ]
    assert names(out) == ["sway"]


def test_a_failed_run_leaves_the_old_output_whole(render, out, monkeypatch):
    def disk_full(*_):
        raise OSError(28, "No space left on device")

    render("--size", 32)
    before = snapshot(out)
    monkeypatch.setattr(folders, "_contact_sheet", disk_full)
    assert render("--fps", 3).codes == ["OUTPUT_UNWRITABLE"]
    assert snapshot(out) == before


def test_no_name_decides_where_we_write(render, build, out, tmp_path):
    hostile = ["../up", "/abs", "Walk", "walk", "frames.json", "..", "nul"]
    square_rig(build, dict.fromkeys(hostile, slide((0, 0))))
    assert render("--size", 16).code == 0
    assert names(tmp_path) == ["out", "rig"]
    assert len({name.lower() for name in names(out)}) == len(hostile) + 1
    assert [each["animation"] for each in described(out)["sets"]] == hostile


def test_chinese_names_under_a_locale_that_is_not_utf8(build, out):
    square_rig(build, {"待机": slide((0, 0), (0.5, 9), (1, 0))})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for kind in ("png", "gif", "sheet"):
        flags = ("--animation", "待机", "--format", kind, "--size", 32)
        outcome = run_process("render", build, "--out", out, *flags, env=ascii_only)
        assert outcome.code == 0 and "待机" in outcome.out
    assert described(out)["sets"][0]["dir"] == "待机"
    assert pixels_of(out / "待机/contact.png").any()
    assert len(decoded(out / "待机.gif")[0]) == 12
    assert json.loads((out / "待机.json").read_bytes())["meta"]["image"] == "待机.png"


def test_like_repeats_a_render_byte_for_byte(render, build, out, tmp_path):
    square_rig(build, physics={"inertia": 0.9, "damping": 0.95})
    render("--fps", 7, "--size", 50, "--background", "102030", "--lead-in", 2)
    assert render("--like", out, to=tmp_path / "again").code == 0
    assert snapshot(tmp_path / "again") == snapshot(out)


def edited_reference(render, out, **changes):
    render("--size", 32, "--animation", "sway")
    frames = described(out)
    frames["sets"][0] |= changes.pop("set", {})
    frames["viewport"] |= changes.pop("viewport", {})
    path = out.with_name("reference.json")
    path.write_text(json.dumps(frames | changes, indent=1))
    return path


def test_like_follows_folder_names_and_strides(render, out, tmp_path):
    reference = edited_reference(render, out, set={"dir": "sway@12fps", "stride": 5, "physics": {}}, rung=3)
    render("--like", reference, to=tmp_path / "like")
    assert names(tmp_path / "like/sway@12fps") == [
        "contact.png",
        "f0000.png",
        "f0005.png",
        "f0010.png",
        "f0012.png",
    ]
    assert np.array_equal(
        pixels_of(tmp_path / "like/sway@12fps/f0005.png"), pixels_of(out / "sway/f0005.png")
    )


@pytest.mark.parametrize(
    ("changes", "code", "pointer"),
    [
        ({"set": {"animation": "sawy"}}, "FIELD_VALUE", "/sets/0/animation"),
        ({"set": {"fps": 1e-9}}, "FIELD_VALUE", "/sets/0/fps"),
        ({"set": {"sampled": 10**9}}, "FIELD_VALUE", "/sets/0/sampled"),
        ({"viewport": {"scale": 0}}, "FIELD_VALUE", "/viewport/scale"),
        ({"viewport": {"pixelWidth": 10**6}}, "LIMIT_EXCEEDED", "/viewport"),
        ({"spec": "rigc-rig/1", "sets": 3}, "FIELD_VALUE", "/spec"),
        ({"sets": []}, "FIELD_VALUE", "/sets"),
    ],
)
def test_a_bad_reference_is_refused_at_its_field(render, out, tmp_path, changes, code, pointer):
    outcome = render("--like", edited_reference(render, out, **changes), to=tmp_path / "like")
    assert [(each["code"], each["pointer"]) for each in outcome.json["findings"]] == [(code, pointer)]
    assert outcome.code == 1 and not (tmp_path / "like").exists()


def test_a_rig_outside_the_reference_is_reported(render, out, tmp_path):
    reference = edited_reference(render, out, viewport={"x": 5000})
    assert render("--like", reference, to=tmp_path / "like").codes == ["RENDER_NOTHING_DRAWN"]


def test_like_lines_up_with_the_official_renderer(cli, tmp_path):
    skeleton = shared_data("spine/4.3/spineboy/spineboy-pro.json")
    theirs, ours = tmp_path / "theirs", tmp_path / "ours"
    oracle("render", skeleton, "--out", theirs, "--size", 512, "--animation", "run")
    assert cli("render", skeleton, "--out", ours, "--like", theirs).code == 0
    assert snapshot(ours).keys() == snapshot(theirs).keys() | {"run/contact.png"}
    assert described(ours) | described(theirs) == described(ours)
    for path in theirs.glob("run/*.png"):
        reference, frame = pixels_of(path), pixels_of(ours / "run" / path.name)
        drawn = ((reference != GREY) | (frame != GREY)).any(axis=2)
        assert np.abs(reference.astype(int) - frame)[drawn][:, :3].mean() <= 1.0


def test_like_holds_reset_keys_only_for_frames_that_were_drawn_that_way(cli, tmp_path):
    skeleton = shared_data("spine/4.3/cloud-pot/cloud-pot.json")
    played, again, held = tmp_path / "played", tmp_path / "again", tmp_path / "held"
    cli("render", skeleton, "--out", played, "--animation", "rain", "--size", 128)
    cli("render", skeleton, "--out", again, "--like", played)
    frames = described(played)
    assert frames["sets"][0].pop("played") is True
    (tmp_path / "frames.json").write_text(json.dumps(frames))
    cli("render", skeleton, "--out", held, "--like", tmp_path / "frames.json")
    first, second, third = (pixels_of(folder / "rain/f0005.png") for folder in (played, again, held))
    assert (first == second).all() and (first != third).any()
