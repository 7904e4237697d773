"""Whatever soundness lets through must be safe to pose. The sanitized build is what makes this bite."""

import json
import random

import pytest

from bonesmith.base.findings import Refused
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.sample import sample_frames
from support.random_skeleton import write_random_skeleton

EXTREMES = [0, 0, -1, 1, 1e-300, -1e-9, 3e38, -1e39, 1e300, -1e300, 2**31, -(2**31) - 1, 2**63]


def numbers(node):
    """The container and key of every number in JSON data."""
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        if isinstance(value, dict | list):
            yield from numbers(value)
        elif type(value) in (int, float):
            yield node, key


@pytest.mark.parametrize("seed", range(10))
def test_extreme_numbers_are_posed_or_refused(seed, tmp_path):
    skeleton, rng = write_random_skeleton(tmp_path, seed), random.Random(seed)
    original, posed = skeleton.read_text(), 0
    for _ in range(20):
        data = json.loads(original)
        for node, key in rng.sample(list(numbers(data)), 3):
            node[key] = rng.choice(EXTREMES)
        skeleton.write_text(json.dumps(data))
        try:
            poser = Poser(load(skeleton)[0], "other")
        except Refused:
            continue
        for animation in poser.model.animations:
            assert next(sample_frames(poser, animation.name, 10)).bones.keys() >= {"b0", "extra"}
            next(poser.faults(animation.name, [step / 10 for step in range(12)]), None)
        posed += 1
    assert posed > 0
