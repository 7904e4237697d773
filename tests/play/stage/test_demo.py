import re
import shlex
import shutil

import pytest

from bonesmith.stage import Replay
from support.cli import run_process
from support.stage_demo import DEMO, trial

WIN = DEMO / "win.rr"
RECORD = "bonesmith stage sim mill.rml --bot bot.py --record win.rr"


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """The folder on its own, as the working one."""
    monkeypatch.chdir(shutil.copytree(DEMO, tmp_path / "stage"))
    return tmp_path / "stage"


def sprites(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.spr")}


def first_frame(event):
    """Of the player's."""
    views = Replay(WIN).views()
    return next(v.frame for v in views for e in v.events if (e.name, e.entity) == (event, v.player.id))


def test_the_frames_are_what_the_drawings_give(copy, cli):
    for name in sprites(copy):
        (copy / name).unlink()
    for line in re.findall(r"^bonesmith (.*)", (copy / "make_frames.sh").read_text("utf-8"), re.MULTILINE):
        assert cli(*shlex.split(line)).code == 0, line
    made, kept = sprites(copy), sprites(DEMO)
    stale = sorted(name for name in made | kept if made.get(name) != kept.get(name))
    assert not stale, "to refresh them: uv run sh examples/stage/make_frames.sh"


def test_the_recording_is_the_bots_run(copy, cli):
    (copy / "win.rr").unlink()
    assert cli(*RECORD.split()[1:]).code == 0
    is_fresh = (copy / "win.rr").read_bytes() == WIN.read_bytes()
    assert is_fresh, f"to refresh it, in examples/stage: uv run {RECORD} --force"


@pytest.mark.parametrize("seed", ["1", "4242"])
def test_the_win_verifies_under_any_hash_seed(seed):
    outcome = run_process("stage", "verify", WIN, "--json", env={"PYTHONHASHSEED": seed})
    assert (outcome.code, outcome.codes, outcome.json["result"]["status"]) == (0, [], "won")


def test_the_scene_passes_its_checks_and_its_art_draws(copy, cli):
    for line in ("stage scene mill.rml", "stage shot map.png mill.rml --whole"):
        outcome = cli(*line.split(), "--json")
        assert (outcome.code, outcome.codes) == (0, []), line


def test_the_bot_wins_though_the_seed_changes_the_enemies_fire():
    runs = [trial(seed) for seed in range(2, 6)]
    assert [(run.status, run.lives) for run in runs] == [("won", 3)] * len(runs)
    assert len({run.enemy_shots for run in runs}) == len(runs)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_bot_recovers_from_wrong_keys(seed):
    assert trial(seed, slips=True).status == "won"


def divergence(cli, *flags):
    outcome = cli("stage", "verify", "win.rr", *flags, "--json")
    result = outcome.json["result"]
    assert outcome.code == 90
    return result["first_divergent_frame"], {each["field"] for each in result["differences"]}


def test_a_changed_key_is_reported_at_its_frame(copy, cli):
    edited, count = re.subn(rb"\n2000 \S+ ", b"\n2000 D ", WIN.read_bytes())
    assert count == 1
    (copy / "win.rr").write_bytes(edited)
    frame, fields = divergence(cli)
    assert frame == 2000
    assert "keys" in fields


def test_changed_gravity_is_reported_at_the_first_jump(copy, cli):
    (copy / "moon.rml").write_bytes(
        (copy / "mill.rml").read_bytes().replace(b"gravity=1800", b"gravity=1700")
    )
    frame, fields = divergence(cli, "--scene", "moon.rml")
    assert frame == first_frame("jump")
    assert "vy" in fields


def test_a_changed_rule_is_reported_when_it_first_applies(copy, cli, monkeypatch):
    shot = first_frame("shoot")
    monkeypatch.setattr("bonesmith.play.stage.sim.control.AIM_FRAMES", 17)
    assert divergence(cli) == (shot, {"aim_until"})
