import re
import sys
from itertools import cycle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from bonesmith.play.stage.scenes import PRACTICE
from bonesmith.stage import JUMP, LEFT, RIGHT, Renderer, Replay
from support.display import display, places  # noqa: F401
from support.needs import REPOSITORY, need_module
from support.stages import PRACTICE_WIN, scene_text

MAGENTA, GOLD = "#ff00ff", "#fbc64a"


@pytest.fixture(autouse=True)
def recorded(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("level.rml").write_text("set view=480x288\n" + PRACTICE)
    cli("stage", "sim", "level.rml", "--inputs", PRACTICE_WIN, "--record", "run.rr")


def pixels(picture):
    return np.asarray(picture.convert("RGB"), int)


def test_a_frame_is_the_same_however_it_is_reached(cli):
    replay, wanted = Replay("run.rr"), (0, 112, 260, 487)
    renderer = Renderer(replay.scene)
    for view in replay.views():
        renderer.watch(view)
        if view.frame in wanted:
            cli("stage", "shot", "a.png", "run.rr", "--at", view.frame)
            cli("stage", "shot", "b.png", "level.rml", "--at", view.frame, "--inputs", PRACTICE_WIN)
            assert Path("a.png").read_bytes() == Path("b.png").read_bytes()
            assert (pixels(Image.open("a.png")) == pixels(renderer.draw())).all(), view.frame
    assert len(places(pixels(Image.open("a.png")), GOLD)) > 5000, "the banner of a win"


def test_a_gif_keeps_the_games_time_and_its_pictures(cli):
    result = cli("stage", "shot", "a.gif", "run.rr", "--at", 100, "--frames", 30, "--json").json["result"]
    assert (result["first_frame"], result["last_frame"], result["score"]) == (100, 129, 100)
    cli("stage", "shot", "a.png", "run.rr", "--at", 112)
    with Image.open("a.gif") as gif:
        gif.seek(4)
        assert (gif.n_frames, gif.info["duration"]) == (10, 50)
        assert abs(pixels(gif) - pixels(Image.open("a.png"))).mean() < 1
    result = cli("stage", "shot", "a.gif", "run.rr", "--at", 480, "--json").json["result"]
    assert (result["status"], result["last_frame"]) == ("won", 487 + 90)


def test_a_bot_plays_and_the_whole_stage_is_drawn(cli):
    Path("bot.py").write_text("def bot(view):\n    return 2\n")
    cli("stage", "shot", "a.png", "level.rml", "--bot", "bot.py", "--at", 30, "--whole")
    cli("stage", "shot", "b.png", "--inputs", "right:30", "--at", 30, "--whole")
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes()
    assert Image.open("a.png").size == (26 * 32, 12 * 32)


def test_a_recording_that_diverges_is_drawn_with_a_warning(cli):
    Path("other.rml").write_text(PRACTICE.replace("1800", "1500"))
    outcome = cli("stage", "shot", "a.png", "run.rr", "--scene", "other.rml", "--json")
    assert (outcome.code, outcome.codes) == (0, ["REPLAY_SCENE", "REPLAY_DIVERGED"])


def test_art_is_found_beside_a_scene_that_is_gone(cli):
    Path("stage").mkdir()
    Image.new("RGB", (8, 8), MAGENTA).save("stage/hero.png")
    Path("stage/a.rml").write_text("set art.player=hero.png\n" + PRACTICE)
    cli("stage", "sim", "stage/a.rml", "--frames", 1, "--record", "runs/a.rr")
    Path("stage/a.rml").unlink()
    assert cli("stage", "shot", "a.png", "runs/a.rr").code == 0
    assert len(places(pixels(Image.open("a.png")), MAGENTA)) == 32 * 32


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        ("level.rml a.png", 2, "PATH_MISSING"),
        ("level.rml", 2, "USAGE"),
        ("a.png run.rr --at 488", 2, "USAGE"),
        ("a.png --frames 5", 2, "USAGE"),
        ("a.png run.rr --inputs right", 2, "USAGE"),
        ("a.png level.rml --scene level.rml", 2, "USAGE"),
        ("a.gif --frames 1000000000", 1, "LIMIT_EXCEEDED"),
        ("a.png --at 1000000000", 1, "LIMIT_EXCEEDED"),
        ("mine.png", 1, "OUTPUT_NOT_OURS"),
    ],
)
def test_shot_refuses_what_it_cannot_do(cli, arguments, status, code):
    Path("mine.png").write_text("mine")
    outcome = cli("stage", "shot", *arguments.split(), "--json")
    assert (outcome.code, outcome.codes, Path("mine.png").read_text()) == (status, [code], "mine")


def test_only_play_needs_pygame(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygame", None)
    assert cli("stage", "shot", "a.png").code == 0
    outcome = cli("stage", "play", "--json")
    assert (outcome.code, outcome.codes, Path("play.rr").exists()) == (2, ["WINDOW_UNAVAILABLE"], False)


def test_play_keeps_earlier_recordings(cli, monkeypatch):
    need_module("pygame")
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    presses = cycle([["restart"], ["quit"]])
    monkeypatch.setattr("bonesmith.play.stage.view.window.Window.commands", lambda _: next(presses))
    earlier = Path("run.rr").read_bytes()
    Path("run-3.rr").write_bytes(earlier)

    def recorded(*flags):
        attempts = cli("stage", "play", "--record", "run.rr", *flags, "--json").json["result"]["attempts"]
        return [each["recording"] for each in attempts]

    assert recorded() == ["run-2.rr", "run-4.rr"]
    assert cli("stage", "play", "--record", "run.rr").out.startswith("run.rr was there already, and is kept")
    assert Path("run.rr").read_bytes() == earlier
    assert recorded("--force") == ["run.rr", "run-7.rr"]
    assert Path("run.rr").read_bytes() != earlier == Path("run-3.rr").read_bytes()
    assert cli("stage", "play", "--record", ".").code == 2


def test_the_manuals_python_runs():
    page = (REPOSITORY / "docs/stage-view.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert Image.open("out.png").size == (960, 576)


@pytest.fixture
def window(display):  # noqa: F811
    need_module("pygame")
    Image.new("RGB", (10, 15), MAGENTA).save("hero.png")
    room = "............... " * 7 + ".....P......... ###############"
    Path("room.rml").write_text(scene_text(room, "set art.player=hero.png", "entity kind=goal at=14,7"))
    window = display.open("-m", "bonesmith", "stage", "play", "room.rml")
    window.until("the player", lambda shot: hero(shot)[0] > 0)
    return window


def hero(shot):
    found = places(shot, MAGENTA)
    return found.mean(axis=0) if len(found) else np.full(2, np.nan)


def test_play_is_driven_by_keys_and_records_each_attempt(window):
    x, y = hero(window.screenshot())
    with window.holding("a"):
        window.until("a run to the left", lambda shot: hero(shot)[0] < x - 60)
    window.until("a jump", lambda shot: window.tap("space") or hero(shot)[1] < y - 8)
    with window.holding("Right"):
        window.until("the banner of a win", lambda shot: len(places(shot, GOLD)) > 5000)
    window.tap("r")
    window.until("a new start", lambda shot: abs(hero(shot)[0] - x) < 1)
    window.tap("Escape")
    assert window.exit_code() == 0
    first, second = Replay("play.rr"), Replay("play-2.rr")
    verdicts = [(each.reproduced, each.complete, each.status) for each in (first.verify(), second.verify())]
    assert verdicts == [(True, True, "won"), (True, True, "playing")]
    assert np.bitwise_or.reduce([frame.keys for frame in first.recording.frames]) == LEFT | RIGHT | JUMP


def test_a_killed_game_leaves_a_recording_that_replays(window):
    x, _ = hero(window.screenshot())
    with window.holding("Left"):
        window.until("a run to the left", lambda shot: hero(shot)[0] < x - 60)
    window.tap("p")
    window.until("a pause", lambda shot: len(places(shot[100:300], "#f8f6ee")) > 3000)
    window.process.kill()
    window.exit_code()
    verdict = Replay("play.rr").verify()
    assert (verdict.reproduced, verdict.complete, verdict.frames > 10) == (True, False, True)
