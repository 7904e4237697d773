"""Tracks, fades and events against the official AnimationState."""

import json

import pytest

from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from support.needs import each_shared, shared_data
from support.oracle import ask, assert_close
from support.random_scripts import random_script
from support.random_skeleton import write_random_skeleton
from support.staging import perform

SPINEBOY = "spine/4.3/spineboy/spineboy-pro.json"


def advances(count, seconds=0.0171):
    return [{"do": "advance", "seconds": seconds}] * count


def play(name, **options):
    return {"do": "play", "name": name, **options}


def assert_match(skeleton, poser, script, folder):
    """Returns our frames."""
    sample = perform(poser, script)
    (folder / "sample.json").write_bytes(sample)
    assert_close(ask("against", skeleton, folder / "sample.json"))
    return sample


def names(rows):
    return [each.name for each in rows]


@pytest.mark.parametrize("name", each_shared("spine/4.3/*/*.json"))
def test_real_rigs_loop_each_animation_and_follow_a_random_script(name, tmp_path):
    skeleton = shared_data(name)
    poser = Poser(load(skeleton)[0])
    animations, skins = names(poser.model.animations), names(poser.model.skins)
    for each in poser.model.animations:
        actions = [play(each.name), *advances(1, 0), *advances(7, each.duration * 0.1713 + 0.001)]
        assert_match(skeleton, poser, {"skin": skins[-1], "actions": actions}, tmp_path)
    assert_match(skeleton, poser, random_script(0, animations, skins=skins), tmp_path)


@pytest.mark.parametrize("seed", range(4))
def test_random_scripts_on_random_skeletons(seed, tmp_path):
    skeleton = write_random_skeleton(tmp_path, seed, overlaps=False)
    poser = Poser(load(skeleton)[0])
    for number in range(3):
        script = random_script(number, names(poser.model.animations), skins=names(poser.model.skins))
        assert_match(skeleton, poser, script, tmp_path)


GAMES = {
    "jump and shoot": [
        play("walk"),
        *advances(20),
        play("run"),
        *advances(6),
        play("jump", loop=False),
        {"do": "queue", "name": "run"},
        *advances(8),
        play("aim", track=1, mix=0.2, alpha=0.7),
        play("shoot", track=2, loop=False, additive=True),
        *advances(70),
        {"do": "stop", "track": 1},
        *advances(30),
        *advances(2, 2.3),
        {"do": "stop"},
        *advances(20),
    ],
    "dither between gaits": [
        step for name in ("idle", "walk", "idle", "run", "walk", "run") for step in (play(name), *advances(5))
    ]
    + advances(40),
    "a queue at other speeds": [
        play("idle", speed=2.1),
        {"do": "queue", "name": "walk", "delay": 0.31, "speed": 0.6},
        {"do": "queue", "name": "run", "delay": -0.42},
        {"do": "queue", "name": None, "mix": 0.3},
        *advances(80, 0.0271),
    ],
}


@pytest.mark.parametrize("game", GAMES)
def test_a_game_s_fades_and_events_match_with_nothing_tidied(game, tmp_path):
    skeleton = shared_data(SPINEBOY)
    script = {"mix": {"default": 0.25, "pairs": [["run", "jump", 0.15]]}, "actions": GAMES[game]}
    frames = json.loads(assert_match(skeleton, Poser(load(skeleton)[0]), script, tmp_path))["frames"]
    assert {each["event"] for frame in frames for each in frame["fired"]} == {"footstep", None}
