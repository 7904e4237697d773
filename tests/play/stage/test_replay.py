import pytest

from bonesmith import Misuse
from bonesmith.formats.stage.script import read_script
from bonesmith.play.stage.scenes import PRACTICE
from bonesmith.stage import Recorder, Replay, World, parse_scene
from support.cli import run_process
from support.needs import REPOSITORY
from support.stages import PRACTICE_WIN

STORED = REPOSITORY / "tests/stored/rr-1/practice.rr"


def test_seeking_anywhere_shows_what_was_played(tmp_path):
    world = World(parse_scene(PRACTICE))
    views = [world.view()]
    with Recorder(world, tmp_path / "run.rr") as recorder:
        for keys in read_script(PRACTICE_WIN):
            recorder.step(keys)
            views.append(world.view())
    replay = Replay(tmp_path / "run.rr")
    eventful = [view.frame for view in views if view.events]
    for frame in (400, 0, 240, 240, 121, 120, replay.frames, *reversed(eventful)):
        seen = replay.seek(frame)
        assert (seen.entities, seen.events) == (views[frame].entities, views[frame].events)
    assert [view.frame for view in replay.views(5, 8)] == [5, 6, 7, 8]
    assert replay.verify().reproduced
    with pytest.raises(Misuse, match="no frame"):
        replay.seek(replay.frames + 1)


def test_each_frame_is_on_disk_at_once_and_a_cut_anywhere_replays(tmp_path):
    with Recorder(World(parse_scene(PRACTICE)), tmp_path / "run.rr") as recorder:
        for _ in range(5):
            recorder.step(2)
        data = (tmp_path / "run.rr").read_bytes()
    for length in range(len(data) - 90, len(data) + 1):
        (tmp_path / "cut.rr").write_bytes(data[:length] + b"\0" * (length % 2))
        replay = Replay(tmp_path / "cut.rr")
        verdict = replay.verify()
        assert (verdict.reproduced, verdict.frames) == (True, 5 - data[length:].count(b"\n"))
        assert [each.code for each in replay.findings] == ["RECORDING_CUT"]


def test_a_recorder_refuses_a_world_that_was_stepped_behind_it(tmp_path):
    world = World(parse_scene(PRACTICE))
    with Recorder(world, tmp_path / "run.rr") as recorder, pytest.raises(Misuse, match="frame 1"):
        world.step()
        recorder.step()


@pytest.mark.parametrize("seed", ["1", "4242"])
def test_a_stored_recording_replays_under_any_hash_seed(seed):
    outcome = run_process("stage", "verify", STORED, "--json", env={"PYTHONHASHSEED": seed})
    assert (outcome.code, outcome.codes, outcome.json["result"]["status"]) == (0, [], "won")
