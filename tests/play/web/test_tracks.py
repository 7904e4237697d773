"""Tracks, fades and events against the official AnimationState."""

import json
from pathlib import Path

import pytest

from support.needs import each_shared, shared_data
from support.oracle import ask, assert_close
from support.random_scripts import random_script
from support.random_skeleton import write_random_skeleton
from support.web import node, write_model

PERFORM = Path(__file__).with_name("perform.mjs")
GARBAGE = Path(__file__).with_name("rig_garbage.mjs")


def performed(skeleton, folder, make_scripts):
    """Plays scripts in the player, and returns a sample file for each."""
    model_file = write_model(skeleton, folder, images=False)
    model = json.loads(model_file.read_text(encoding="utf-8"))
    names = ([each["name"] for each in model[table]] for table in ("animations", "skins"))
    files = []
    for number, script in enumerate(make_scripts(*names)):
        files.append(folder / f"sample-{number}.json")
        files[-1].write_text(json.dumps({"script": script}), encoding="utf-8")
    node(PERFORM, model_file, *files)
    return files


def assert_random_scripts_match(skeleton, folder, seeds):
    def scripts(animations, skins):
        return [random_script(seed, animations, skins=skins) for seed in seeds]

    for sample in performed(skeleton, folder, scripts):
        assert_close(ask("against", skeleton, sample))


def advances(count, seconds=0.0171):
    return [{"do": "advance", "seconds": seconds}] * count


@pytest.mark.parametrize("name", each_shared("spine/4.3/*/*.json"))
def test_random_scripts_on_real_rigs(name, tmp_path):
    assert_random_scripts_match(shared_data(name), tmp_path, range(3))


@pytest.mark.xfail(reason="whether two layers' angles agree exactly hangs on the runtime's last bit")
def test_one_animation_in_step_with_itself_on_two_tracks(tmp_path):
    assert_random_scripts_match(shared_data("spine/4.3/powerup/powerup-pro.json"), tmp_path, [3])


@pytest.mark.parametrize("seed", range(4))
def test_random_scripts_on_random_skeletons(seed, tmp_path):
    skeleton = write_random_skeleton(tmp_path, seed, overlaps=False)
    assert_random_scripts_match(skeleton, tmp_path, range(3))


def test_a_game_s_fades_match_with_nothing_tidied(tmp_path):
    skeleton = shared_data("spine/4.3/spineboy/spineboy-pro.json")
    actions = [
        {"do": "play", "name": "walk"},
        *advances(1, 0),
        *advances(20),
        {"do": "play", "name": "run"},
        *advances(6),
        {"do": "play", "name": "jump", "loop": False},
        {"do": "queue", "name": "run"},
        *advances(8),
        {"do": "play", "name": "aim", "track": 1, "mix": 0.2, "alpha": 0.7},
        {"do": "play", "name": "shoot", "track": 2, "loop": False, "additive": True},
        *advances(70),
        {"do": "stop", "track": 1},
        *advances(30),
        *advances(2, 2.3),
        {"do": "stop"},
        *advances(20),
    ]
    script = {"mix": {"default": 0.25, "pairs": [["run", "jump", 0.15]]}, "actions": actions}
    (sample,) = performed(skeleton, tmp_path, lambda *_: [script])
    assert_close(ask("against", skeleton, sample))

    (tmp_path / "script.json").write_text(json.dumps(script), encoding="utf-8")
    ours = json.loads(sample.read_text(encoding="utf-8"))
    fired = [frame["fired"] for frame in ask("script", skeleton, tmp_path / "script.json")["frames"]]
    assert [frame["fired"] for frame in ours["frames"]] == fired
    assert {each["event"] for frame in fired for each in frame} == {"footstep", None}


@pytest.mark.parametrize("name", ["spineboy/spineboy-pro", "celestial-circus/celestial-circus-pro"])
def test_advancing_allocates_nothing(name, tmp_path):
    model = write_model(shared_data(f"spine/4.3/{name}.json"), tmp_path, images=False)
    # With the optimiser on a thread of its own, the result would depend on how busy the machine is.
    flags = ["--expose-gc", "--min-semi-space-size=64", "--no-concurrent-recompilation"]
    allocated = node(GARBAGE, model, flags=flags)
    # Measuring takes a few bytes a frame; the smallest object is 12.
    assert max(allocated.values()) < 8, allocated
