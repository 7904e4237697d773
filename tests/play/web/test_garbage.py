"""Steady playback gives the garbage collector nothing to do."""

from pathlib import Path

from support.needs import shared_data
from support.random_skeleton import write_random_skeleton
from support.web import node, write_model

# A young generation so large that nothing is collected during a measurement.
FLAGS = ["--expose-gc", "--min-semi-space-size=64", "--max-semi-space-size=64"]
# Warming up must not depend on how busy the machine is.
FLAGS += ["--no-concurrent-recompilation"]


def assert_no_garbage(skeletons, scratch):
    models = [write_model(each, scratch / f"web{n}", images=False) for n, each in enumerate(skeletons)]
    bytes_a_frame = node(Path(__file__).with_name("garbage.mjs"), *models, flags=FLAGS)
    assert len(bytes_a_frame) >= len(models)
    # The smallest thing on the heap is 12 bytes or more, and reading its size is a little noisy.
    assert {name: size for name, size in bytes_a_frame.items() if abs(size) >= 1} == {}


def test_real_rigs_with_ik_paths_and_physics(tmp_path):
    rigs = ["spineboy", "tank", "celestial-circus"]
    assert_no_garbage([shared_data(f"spine/4.3/{rig}/{rig}-pro.json") for rig in rigs], tmp_path)


def test_every_kind_of_constraint_and_key(tmp_path):
    skeletons = []
    for seed, kind in enumerate(["ik", "transform", "path", "physics", "slider"] * 2):
        (tmp_path / str(seed)).mkdir()
        skeletons.append(write_random_skeleton(tmp_path / str(seed), seed, constraint_types=(kind,)))
    assert_no_garbage(skeletons, tmp_path)
