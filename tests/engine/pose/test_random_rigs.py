"""What the real files lack, held to the official runtime."""

import json
import math
import random

import pytest

from bonesmith.engine.load import load
from bonesmith.engine.pose.crowd import Crowd
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.sample import frame_of
from bonesmith.formats.spine.document import CONSTRAINT_TYPES
from support.oracle import TOLERANCE, ask, assert_poses_match
from support.random_skeleton import write_random_skeleton

FAMILIES = {"no constraints": (), "all": CONSTRAINT_TYPES} | {kind: (kind,) for kind in CONSTRAINT_TYPES}


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("family", FAMILIES)
def test_one_animation_matches(family, seed, tmp_path):
    assert_poses_match(write_random_skeleton(tmp_path, seed, constraint_types=FAMILIES[family]), tmp_path)


@pytest.mark.parametrize("fps", [12, 30, 60, 144])
def test_physics_matches_on_whole_numbers_of_steps(fps, tmp_path):
    assert_poses_match(write_random_skeleton(tmp_path, fps, constraint_types=("physics",)), tmp_path, fps)


def mixing_script(seed, poser):
    """Two or three tracks on a skeleton that moves, mirrored or scaled, in uneven steps."""
    rng = random.Random(seed)
    tracks = [{"animation": "one", "alpha": 1, "additive": False}]
    for animation in ["two", "slid"][: rng.randint(1, 2)]:
        tracks.append(
            {"animation": animation, "alpha": rng.choice([1, 0.3, 0.7]), "additive": rng.random() < 0.4}
        )
    scale = {"scaleX": rng.choice([1, -1, 1.5]), "scaleY": rng.choice([1, -1, 0.8])}
    steps, time = [], 0
    for index in range(25):
        seconds = rng.uniform(0.005, 0.07) if index else 0
        time += seconds
        times = [min(time, poser.duration(track["animation"])) for track in tracks]
        steps.append({"times": times, "seconds": seconds, "placement": {"x": 90 * time, "y": 7, **scale}})
    return {"skin": "other", "tracks": tracks, "steps": steps}


def play_script(poser, script):
    crowd = Crowd(poser, 1, layers=len(script["tracks"]))
    for step in script["steps"]:
        for layer, (track, time) in enumerate(zip(script["tracks"], step["times"], strict=True)):
            crowd.cue(0, layer, track["animation"], time, track["alpha"], track["additive"])
        crowd.place(0, *step["placement"].values())
        yield frame_of(poser, crowd.update(step["seconds"]), 0, 0)


@pytest.mark.parametrize("seed", range(40))
def test_mixed_tracks_on_a_placed_skeleton_match(seed, tmp_path):
    # Where tracks share only some channels of a timeline, the official result depends on earlier frames.
    skeleton = write_random_skeleton(tmp_path, seed, overlaps=False)
    poser = Poser(load(skeleton)[0], "other")
    script = mixing_script(seed, poser)
    (tmp_path / "script.json").write_text(json.dumps(script))
    official = ask("mix", skeleton, tmp_path / "script.json")["frames"]
    for ours, theirs in zip(play_script(poser, script), official, strict=True):
        for name, world in theirs["bones"].items():
            assert math.dist(ours.bones[name], world) <= TOLERANCE, name
        assert [(s.slot, s.region) for s in ours.slots] == [(s["slot"], s["region"]) for s in theirs["slots"]]
        for slot, expected in zip(ours.slots, theirs["slots"], strict=True):
            assert slot.vertices == pytest.approx(expected["vertices"], abs=TOLERANCE), slot.slot
            assert slot.color == pytest.approx(expected["color"], abs=1e-4), slot.slot
