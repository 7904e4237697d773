"""A few seeds of benchmarks/fuzz.py for each format: a damaged file gets findings, or works."""

import random

import pytest

from support.damage import damaged
from support.readings import READINGS, answer

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

# Reading these is quick, but what follows a file that can be read takes seconds.
SLOW = {"sheet/walk.json", "joints.json", "joints.yaml", "hero/parts.json", "taste.json"}


@pytest.mark.parametrize("name", READINGS)
def test_a_damaged_file_is_refused_or_used(everyday, name):
    lines, whole = READINGS[name], (everyday / name).read_bytes()
    for seed in range(1 if name in SLOW else max(4, len(lines))):
        (everyday / name).write_bytes(damaged(whole, random.Random(f"{name}{seed}")))
        answer(lines[seed % len(lines)])
