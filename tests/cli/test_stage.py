import re
import shlex
import shutil
from pathlib import Path

import pytest

from bonesmith.play.stage.scenes import PRACTICE
from support.needs import REPOSITORY
from support.stages import PRACTICE_WIN

GAME = """\
from bonesmith.stage import Game
game = Game("windy")
game.state(gusts=0)
@game.system
def wind(world):
    print("chatter")
    if world.frame == 25:
        world.vars["gusts"] += 1
"""


@pytest.fixture(autouse=True)
def recorded(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("level.rml").write_text(PRACTICE)
    Path("game.py").write_text(GAME)
    return cli("stage", "sim", "level.rml", "--inputs", PRACTICE_WIN, "--record", "run.rr", "--json")


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new, 1))


def verified(cli, *flags):
    outcome = cli("stage", "verify", "run.rr", *flags, "--json")
    return outcome.code, outcome.codes, outcome.json["result"]


@pytest.mark.parametrize("verb", ["scene", "sim", "verify"])
def test_each_example_runs(cli, verb):
    example = cli("stage", verb, "--help").out.partition("Example:")[2]
    assert cli(*shlex.split(example)[1:]).code == 0


def test_scene_says_what_it_holds_and_refuses_a_fault(cli):
    result = cli("stage", "scene", "level.rml", "--json").json["result"]
    assert (result["width"], result["rescues"], result["entities"][0]["cell"]) == (26, 1, [2, 10])
    edit("level.rml", "range=64", "beh=petrol")
    assert [cli("stage", "scene", name).code for name in ("level.rml", "absent.rml")] == [1, 2]


def test_a_run_is_reproduced_and_its_recording_is_the_same_each_time(cli, recorded):
    played, first = recorded.json["result"], Path("run.rr").read_bytes()
    code, codes, verdict = verified(cli)
    assert (code, codes, played["status"], verdict["checksum"]) == (0, [], "won", played["checksum"])
    Path("keys.txt").write_text(PRACTICE_WIN.replace(" ", "  # then\n"))
    cli("stage", "sim", "level.rml", "--inputs", "keys.txt", "--record", "run.rr")
    assert Path("run.rr").read_bytes() == first


def test_a_trace_has_a_line_for_each_frame(cli):
    lines = cli("stage", "sim", "--frames", 3, "--inputs", "RJ:2", "--trace").out.splitlines()
    assert [line.split()[:2] for line in lines[:4]] == [["0", "-"], ["1", "RJ"], ["2", "RJ"], ["3", "-"]]
    assert lines[1].endswith("jump:1")


def test_a_changed_key_is_reported_at_its_frame(cli):
    edit("run.rr", "\n20 R ", "\n20 L ")
    outcome = cli("stage", "verify", "run.rr")
    assert (outcome.code, "REPLAY_DIVERGED" in outcome.out) == (90, True)
    assert "first_divergent_frame: 20" in outcome.out
    assert 'vx of entity 1 "player" was 3 px, and is now 2.25 px' in outcome.out


def test_a_changed_scene_is_replayed_only_when_asked(cli):
    edit("level.rml", "gravity=1800", "gravity=1700")
    assert verified(cli)[:2] == (2, ["REPLAY_SCENE"])
    code, codes, verdict = verified(cli, "--scene", "level.rml")
    assert (code, codes, verdict["first_divergent_frame"]) == (90, ["REPLAY_SCENE", "REPLAY_DIVERGED"], 31)
    assert [(each["name"], each["field"]) for each in verdict["differences"]] == [
        ("player", "y"),
        ("player", "vy"),
    ]


def test_a_recording_finds_its_scene_from_anywhere_or_does_without(cli, monkeypatch):
    Path("far").mkdir()
    shutil.copy("run.rr", "far")
    monkeypatch.chdir("far")
    assert cli("stage", "verify", "../run.rr", "--json").codes == []
    assert verified(cli)[:2] == (0, ["REPLAY_SCENE"])


def test_a_changed_rule_is_reported_at_its_frame(cli):
    assert (
        cli("stage", "sim", "--game", "game.py", "--frames", 40, "--record", "run.rr", "--json").codes == []
    )
    assert verified(cli)[:2] == (2, ["REPLAY_GAME"])
    assert verified(cli, "--game", "game.py")[:2] == (0, [])
    edit("game.py", "+= 1", "+= 2")
    code, _, verdict = verified(cli, "--game", "game.py")
    assert (code, verdict["first_divergent_frame"]) == (90, 25)
    assert verdict["differences"] == [
        {"entity": None, "name": "world", "field": "vars.gusts", "recorded": 1, "replayed": 2}
    ]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("format rr/1", "scene name=a", "RECORDING_DAMAGED"),
        ("rr/1", "rr/2", "FORMAT_NEWER"),
        ("\n20 R ", "\n21 R ", "RECORDING_DAMAGED"),
        ("\n20 R ", "\n20 X ", "RECORDING_DAMAGED"),
        ("end frames=", "end frames=1", "RECORDING_DAMAGED"),
    ],
)
def test_a_bad_recording_exits_2(cli, old, new, code):
    edit("run.rr", old, new)
    assert verified(cli)[:2] == (2, [code])


def test_a_bot_that_crashes_is_blamed_and_leaves_a_recording(cli):
    Path("bot.py").write_text("def bot(view):\n    return 2 + 0 // (view.frame - 12)\n")
    (finding,) = cli("stage", "sim", "--bot", "bot.py", "--record", "run.rr", "--json").json["findings"]
    assert (finding["code"], finding["file"], finding["line"]) == ("GAME_FAILED", "bot.py", 2)
    code, codes, verdict = verified(cli)
    assert (code, codes, verdict["frames"], verdict["complete"]) == (0, ["RECORDING_CUT"], 12, False)


@pytest.mark.parametrize(
    ("flags", "status", "code"),
    [
        (["--inputs", "rihgt:5"], 2, "USAGE"),
        (["--inputs", "right:x"], 2, "USAGE"),
        (["--inputs", "right", "--bot", "game.py"], 2, "USAGE"),
        (["--bot", "game.py"], 1, "GAME_FAILED"),
        (["--game", "level.rml"], 1, "GAME_FAILED"),
        (["--frames", 10**9], 1, "LIMIT_EXCEEDED"),
        (["--record", "level.rml"], 1, "OUTPUT_NOT_OURS"),
        (["--record", "level.rml/run.rr"], 1, "OUTPUT_UNWRITABLE"),
    ],
)
def test_sim_refuses_what_it_cannot_do(cli, flags, status, code):
    outcome = cli("stage", "sim", *flags, "--json")
    assert (outcome.code, outcome.codes, Path("level.rml").read_text()) == (status, [code], PRACTICE)


def test_the_manual_runs(cli):
    page = (REPOSITORY / "docs/stage.md").read_text(encoding="utf-8")
    for text, name in re.findall(r"```\w*\n(# (\w+\.\w+)\n.*?)```", page, re.DOTALL):
        Path(name).write_text(text)
    for line in re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1].splitlines():
        assert cli(*shlex.split(line, comments=True)[1:]).code == 0, line
    outcome = cli("stage", "sim", "springs.rml", "--game", "springs.py", "--bot", "bot.py", "--json")
    assert (outcome.json["result"]["status"], "boing" in outcome.json["result"]["events"]) == ("won", True)
    exec(Path("library.py").read_text(), {})
