"""The JavaScript solver, held to the official runtime."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.sample import sample_frames
from bonesmith.formats.spine.document import CONSTRAINT_TYPES
from support.needs import each_shared, shared_data
from support.oracle import TOLERANCE, ask, assert_close
from support.random_skeleton import ATLAS, write_random_skeleton
from support.web import node, write_model

FAMILIES = {"none": (), "all": CONSTRAINT_TYPES} | {kind: (kind,) for kind in CONSTRAINT_TYPES}


def solved(skeleton, scratch, jobs):
    """A sample file for each job; solved.mjs says what a job is."""
    model = write_model(skeleton, scratch / "web", images=False)
    (scratch / "jobs").write_text(json.dumps(jobs))
    return [Path(file) for file in node(Path(__file__).with_name("solved.mjs"), model, scratch / "jobs")]


def frames_of(file):
    return json.loads(file.read_text())["frames"]


def assert_all_match(skeleton, scratch, fps=29):
    info = ask("info", skeleton)
    skins = [None, *(name for name in info["skins"] if name != "default")]
    jobs = [
        {"skin": skin, "animation": animation, "fps": fps}
        for skin in skins
        for animation in [None, *info["animations"]]
    ]
    for file in solved(skeleton, scratch, jobs):
        assert_close(ask("against", skeleton, file))
        file.unlink()


def assert_frames_match(ours, theirs):
    """Unlike `against`, this compares the bones' axes too."""
    for frame, expected in zip(ours, theirs, strict=True):
        assert frame["bones"].keys() == expected["bones"].keys()
        for name, world in expected["bones"].items():
            assert frame["bones"][name] == pytest.approx(world, abs=TOLERANCE), name
        for slot, wanted in zip(frame["slots"], expected["slots"], strict=True):
            assert slot["vertices"] == pytest.approx(wanted["vertices"], abs=TOLERANCE), slot["slot"]


@pytest.mark.parametrize("name", each_shared("spine/4.3/*/*.json"))
def test_every_animation_in_every_skin_matches(name, tmp_path):
    skeleton = shared_data(name)
    # A wardrobe plays each animation dozens of times, so it takes fewer frames of each.
    assert_all_match(skeleton, tmp_path, 29 if len(ask("info", skeleton)["skins"]) < 10 else 3)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("family", FAMILIES)
def test_random_skeletons_match(family, seed, tmp_path):
    assert_all_match(write_random_skeleton(tmp_path, seed, constraint_types=FAMILIES[family]), tmp_path)


@pytest.mark.parametrize("fps", [30, 60, 144])
def test_physics_matches_on_whole_numbers_of_steps(fps, tmp_path):
    assert_all_match(write_random_skeleton(tmp_path, fps, constraint_types=("physics",)), tmp_path, fps)


def test_combined_skins_match_one_skin_that_holds_them_all(tmp_path):
    worn = ["full-skins/girl", "hair/pink", "clothes/hoodie-orange", "accessories/bag", "legs/pants-jeans"]
    source = shared_data("spine/4.3/mix-and-match/mix-and-match-pro.json")
    document = json.loads(source.read_text())
    skins = {skin["name"]: skin for skin in document["skins"]}
    outfit = {"name": "outfit", "attachments": {}}
    for name in worn:
        for key, members in skins[name].items():
            if isinstance(members, list):
                outfit[key] = list(dict.fromkeys(outfit.get(key, []) + members))
        for slot, attachments in skins[name]["attachments"].items():
            outfit["attachments"].setdefault(slot, {}).update(attachments)
    document["skins"].append(outfit)
    merged = tmp_path / "merged.json"
    merged.write_text(json.dumps(document))
    (tmp_path / "merged.atlas").write_text(next(source.parent.glob("*.atlas")).read_text())
    jobs = [{"wear": worn, "skin": "outfit", "animation": name} for name in (None, "walk", "dance")]
    for file in solved(source, tmp_path, jobs):
        assert_close(ask("against", merged, file))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("family", ["all", "physics"])
def test_a_placed_skeleton_in_any_wind_and_gravity_matches(family, seed, tmp_path):
    skeleton = write_random_skeleton(tmp_path, seed, constraint_types=FAMILIES[family], overlaps=False)
    rng, fps, duration = random.Random(seed), 29, ask("info", skeleton)["animations"]["one"]
    scale = [rng.choice([1, -1, 1.5]), rng.choice([1, -1, 0.8])]
    placements = [[3 * frame, 7 - frame, *scale] for frame in range(25)]
    forces = [rng.uniform(-1, 1) for _ in range(4)]
    # The official directions have y down, whichever way the skeleton's points.
    weather = {"windX": forces[0], "windY": -forces[1], "gravityX": forces[2], "gravityY": -forces[3]}
    steps = [
        {
            "times": [min(frame / fps, duration)],
            "seconds": 1 / fps,
            "placement": dict(zip(("x", "y", "scaleX", "scaleY"), placement, strict=True)) | weather,
        }
        for frame, placement in enumerate(placements)
    ]
    script = tmp_path / "script"
    script.write_text(json.dumps({"skin": "other", "tracks": [{"animation": "one"}], "steps": steps}))
    job = {"skin": "other", "animation": "one", "fps": fps, "placements": placements, "forces": forces}
    [file] = solved(skeleton, tmp_path, [job])
    assert_frames_match(frames_of(file), ask("mix", skeleton, script)["frames"])


def test_a_skin_that_is_taken_off_leaves_nothing_behind(tmp_path):
    skeleton = shared_data("spine/4.3/mix-and-match/mix-and-match-pro.json")
    job = {"wore": "full-skins/girl-spring-dress", "skin": "full-skins/boy", "animation": "walk"}
    [file] = solved(skeleton, tmp_path, [job])
    assert_close(ask("against", skeleton, file))


def write_skeleton(folder, bones, constraints):
    (folder / "skeleton.atlas").write_text(ATLAS)
    document = {"skeleton": {"spine": "4.3.13"}, "bones": bones, "constraints": constraints}
    (folder / "skeleton.json").write_text(json.dumps(document))
    return folder / "skeleton.json"


def test_carrying_a_rig_sways_it_as_moving_it_does(tmp_path):
    bones = [{"name": "root"}, {"name": "tail", "parent": "root", "length": 80, "rotation": 70}]
    spring = {"name": "sway", "type": "physics", "bone": "tail", "x": 1, "y": 1, "rotate": 1, "scaleX": 1}
    path = np.array([[4 * frame, -2 * frame] for frame in range(20)])
    jobs = [
        {"placements": [[*point, 1, 1] for point in path.tolist()]},
        {"placements": [[0, 0, 1, 1]] * len(path), "carried": [4, -2]},
    ]
    files = solved(write_skeleton(tmp_path, bones, [spring]), tmp_path, jobs)
    moved, carried = (np.array([frame["bones"]["tail"] for frame in frames_of(file)]) for file in files)
    moved[:, 4:] -= path
    assert np.ptp(carried[:, 4]) > 1
    assert carried == pytest.approx(moved, abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_flattened_bones_stay_finite_as_in_the_python_engine(seed, tmp_path):
    # Here the official runtime makes NaN, so it is no reference.
    skeleton = write_random_skeleton(tmp_path, seed)
    document = json.loads(skeleton.read_text())
    document["bones"][seed % 3] |= {"scaleX": 0, "scaleY": 0}
    skeleton.write_text(json.dumps(document))
    [file] = solved(skeleton, tmp_path, [{"skin": "other", "animation": "one"}])
    frames = sample_frames(Poser(load(skeleton)[0], "other"), "one", 29)
    expected = [{"bones": f.bones, "slots": [{"vertices": s.vertices} for s in f.slots]} for f in frames]
    assert_frames_match(frames_of(file), expected)
