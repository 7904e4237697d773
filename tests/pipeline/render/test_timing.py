"""Animated files: their length, their loops and their physics."""

import json

import numpy as np
import pytest

from support.needs import need_program
from support.pictures import centre_x, decoded, pixels_of, probed, sheet_frames, slide, square_rig

SPRING = {"inertia": 0.9, "strength": 30, "damping": 0.95}


@pytest.fixture
def render(cli, tmp_path):
    def run(build, *flags):
        outcome = cli("render", build, "--out", tmp_path / "out", "--size", 96, "--json", *flags)
        assert outcome.code == 0, outcome.out
        return outcome

    return run


@pytest.mark.parametrize(
    ("fps", "count", "codes"), [(30, 30, []), (50, 50, []), (60, 50, ["RENDER_RESAMPLED"])]
)
def test_gif_delays_sum_to_the_duration_and_none_is_under_20_ms(render, tmp_path, fps, count, codes):
    outcome = render(square_rig(tmp_path / "rig"), "--format", "gif", "--animation", "sway", "--fps", fps)
    _, delays, _ = decoded(tmp_path / "out/sway.gif")
    assert (len(delays), sum(delays), outcome.codes) == (count, 1000, codes)
    assert min(delays) >= 20


@pytest.mark.parametrize("kind", ["gif", "apng", "webp"])
def test_a_loop_drops_its_closing_frame_and_anything_else_shows_it(render, tmp_path, kind):
    build = square_rig(tmp_path / "rig")
    render(build)
    render(build, "--format", kind)
    for name, count, loops in (("sway", 12, True), ("leave", 13, False)):
        frames, delays, repeats = decoded(tmp_path / f"out/{name}.{kind}")
        assert np.array_equal(
            frames, [pixels_of(tmp_path / f"out/{name}/f{i:04d}.png") for i in range(count)]
        )
        assert (sum(delays), repeats) == (1000, loops)


@pytest.mark.parametrize("kind", ["gif", "apng", "webp"])
def test_a_duration_between_frames_is_divided_evenly(render, tmp_path, kind):
    render(square_rig(tmp_path / "rig", {"odd": slide((0, 0), (0.35, 40), (0.7, 0))}), "--format", kind)
    frames, delays, _ = decoded(tmp_path / f"out/odd.{kind}")
    assert (len(frames), sum(delays)) == (8, 700)
    assert centre_x(frames[1]) == pytest.approx(centre_x(frames[-1]), abs=0.6)


def test_mp4_is_as_long_as_the_animation(render, tmp_path):
    need_program("ffmpeg")
    render(square_rig(tmp_path / "rig"), "--format", "mp4", "--fps", 30)
    for name, count in (("sway", 30), ("leave", 31)):
        stream, frames = probed(tmp_path / f"out/{name}.mp4")
        assert (len(frames), float(stream["duration"])) == (count, 1.0)


@pytest.mark.parametrize("kind", ["gif", "apng", "webp"])
def test_a_loop_of_no_duration_is_one_frame(render, tmp_path, kind):
    build = square_rig(tmp_path / "rig", {"pose": slide((0, 5))}, physics=SPRING)
    render(build, "--format", kind, "--loop", "--fps", 10)
    frames, delays, _ = decoded(tmp_path / f"out/pose.{kind}")
    assert delays == [100]
    assert centre_x(frames[0]) == pytest.approx(47.5, abs=0.6)


def test_the_flag_outranks_the_meta_file_which_outranks_the_poses(render, tmp_path):
    def loops(*flags):
        outputs = render(build, "--format", "apng", *flags).json["result"]["outputs"]
        return [output["loop"] for output in outputs]

    build = square_rig(tmp_path / "rig", physics=SPRING)
    assert loops() == [True, False]
    declared = {"sway": {"duration": 1, "loop": False}, "leave": {"duration": 1, "loop": True}}
    (build / "skeleton.meta.json").write_text(
        json.dumps({"spec": "bonesmith-meta/1", "animations": declared})
    )
    assert loops() == [False, True]
    assert (loops("--loop"), loops("--no-loop")) == ([True, True], [False, False])


def test_a_full_turn_is_a_loop_and_a_fade_is_not(render, tmp_path):
    animations = {
        "spin": {"bones": {"body": {"rotate": [{"value": 0}, {"time": 1, "value": 360}]}}},
        "fade": {"slots": {"square": {"alpha": [{"value": 1}, {"time": 1, "value": 0.5}]}}},
    }
    outputs = render(square_rig(tmp_path / "rig", animations), "--format", "apng").json["result"]["outputs"]
    assert [output["loop"] for output in outputs] == [True, False]


def test_physics_is_pre_rolled_so_that_a_loop_does_not_pop(render, tmp_path):
    def path(*flags):
        outcome = render(build, "--format", "apng", "--animation", "sway", "--fps", 30, *flags)
        assert outcome.codes == []
        return np.array([centre_x(frame) for frame in decoded(tmp_path / "out/sway.apng")[0]])

    build = square_rig(tmp_path / "rig", physics=SPRING)
    steady = path("--lead-in", 60)
    assert np.abs(path() - steady).max() <= 1
    assert np.abs(path("--lead-in", 0) - steady).max() > 3


def test_physics_that_never_settles_is_reported(render, tmp_path):
    build = square_rig(tmp_path / "rig", physics={"inertia": 1, "strength": 12, "damping": 1})
    assert render(build, "--format", "apng", "--animation", "sway").codes == ["RENDER_LOOP_POPS"]


@pytest.mark.parametrize("size", [37, 48])
def test_trimmed_frames_do_not_wobble(render, tmp_path, size):
    build = square_rig(tmp_path / "rig", {"creep": slide((0, 0), (1, 7))})
    flags = ("--size", size, "--supersample", 4, "--background", "transparent")
    render(build, *flags)
    render(build, "--format", "sheet", *flags)
    data, frames = sheet_frames(tmp_path / "out/creep.png")
    assert all(entry["trimmed"] for entry in data["frames"].values())
    assert np.array_equal(frames, [pixels_of(tmp_path / f"out/creep/f{i:04d}.png") for i in range(13)])
    steps = np.diff([np.average(np.arange(size), weights=frame[..., 3].sum(axis=0)) for frame in frames])
    assert np.ptp(steps) < 0.3


def test_a_sheet_keeps_a_frame_in_which_nothing_shows(render, tmp_path):
    keys = [
        {"name": "square"},
        {"time": 0.25, "name": None},
        {"time": 0.5, "name": "square"},
        {"time": 0.75, "name": "square"},
    ]
    render(
        square_rig(tmp_path / "rig", {"blink": {"slots": {"square": {"attachment": keys}}}}),
        "--format",
        "sheet",
        "--fps",
        4,
    )
    data, frames = sheet_frames(tmp_path / "out/blink.png")
    assert [bool(frame.any()) for frame in frames] == [True, False, True]
    assert [entry["duration"] for entry in data["frames"].values()] == [250] * 3
    assert data["meta"]["frameTags"][0]["to"] == 2


@pytest.mark.parametrize("kind", ["png", "gif", "webp", "sheet"])
def test_threads_do_not_change_the_bytes(render, tmp_path, kind):
    def files(threads):
        render(build, "--format", kind, "--threads", threads)
        return {path: path.read_bytes() for path in (tmp_path / "out").rglob("*.*")}

    build = square_rig(tmp_path / "rig")
    assert files(1) == files(3)
