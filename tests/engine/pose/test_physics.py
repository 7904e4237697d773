import math
import random

import pytest

from bonesmith.engine.pose.crowd import Crowd
from support.models import poser_of, tip, worlds

SWAY = [{"time": step / 20, "value": 40 * (1 - math.cos(math.pi * step / 10))} for step in range(21)]


def hair(timelines=None, **physics):
    return poser_of(
        bones=[{"name": "root"}, {"name": "hair", "parent": "root", "length": 100, "rotation": -90}],
        constraints=[{"type": "physics", "name": "hair", "bone": "hair", **(physics or {"rotate": 1})}],
        animations={"sway": {"bones": {"root": {"translatex": SWAY}}, "physics": timelines or {}}},
    )


def tip_path(poser, steps):
    """(time, the tip's x) after each step."""
    crowd, time, path = Crowd(poser, 1), 0.0, []
    for seconds in [0, *steps]:
        time += seconds
        crowd.cue(0, 0, "sway", min(time, 1))
        path.append((time, tip(crowd.update(seconds).bone(0, 1), 100)[0]))
    return path


def uneven(seed):
    rng = random.Random(seed)
    return [rng.uniform(1 / 144, 1 / 30) for _ in range(80)]


@pytest.mark.parametrize("steps", [[1 / 30] * 45, [1 / 144] * 216, uneven(1)], ids=["30", "144", "uneven"])
def test_the_path_hardly_depends_on_the_display_rate(steps):
    """The tolerance that docs/posing.md states: 4% of the bone's length, under a sway of 80%."""
    poser = hair()
    reference = [x for _, x in tip_path(poser, [1 / 60] * 200)]
    for time, x in tip_path(poser, steps):
        frame, part = divmod(time * 60, 1)
        assert x == pytest.approx(
            reference[int(frame)] * (1 - part) + reference[int(frame) + 1] * part, abs=4
        )


def test_the_same_steps_replay_exactly():
    assert tip_path(hair(), uneven(2)) == tip_path(hair(), uneven(2))


def test_the_bone_trails_and_then_settles():
    angles = [frame["hair"][0] for frame in worlds(hair(), "sway", 60, count=400)]
    assert angles[10] < -0.03
    assert angles[-1] == pytest.approx(0, abs=1e-5)


def test_a_lead_in_closes_a_loop():
    def gap(**options):
        frames = worlds(hair(), "sway", 30, loop=True, **options)
        return math.dist(frames[0]["hair"], frames[-1]["hair"])

    assert gap(lead_in=4) < gap() / 100


def test_a_reset_key_fires_once_unless_seeking():
    poser = hair({"hair": {"reset": [{"time": 0.5}]}}, y=1, strength=0, damping=1, gravity=5)
    played = [frame["hair"][5] for frame in worlds(poser, "sway", 10)]
    sought = [frame["hair"][5] for frame in worlds(poser, "sway", 10, seek=True)]
    assert played[4] < -10 and played[5] == 0 and played[10] < -10
    assert sought[:5] == played[:5] and sought[5:] == [0] * 6


def test_a_reset_key_at_the_start_fires_on_every_cycle():
    poser = hair({"hair": {"reset": [{}]}}, y=1, strength=0, damping=1, gravity=5)
    heights = [frame["hair"][5] for frame in worlds(poser, "sway", 10, loop=True, count=21)]
    assert [frame for frame, height in enumerate(heights) if height == 0] == [0, 10, 20]


@pytest.mark.parametrize("physics", [{"mass": 0}, {"strength": 1e12}], ids=str)
def test_a_spring_that_blows_up_is_a_fault_but_stays_finite(physics):
    poser = hair(x=1, **physics)
    assert next(poser.faults("sway", [step / 60 for step in range(61)]), None)[1] == 1
    assert all(math.isfinite(frame["hair"][4]) for frame in worlds(poser, "sway", 60))
