"""Named cases for each solver, degenerate ones above all."""

import math

import pytest

from bonesmith.engine.pose.crowd import Crowd
from support.models import poser_of, tip, worlds


def arm(target=(12, 5), root=None, upper=None, lower=None, **ik):
    return poser_of(
        bones=[
            {"name": "root", **(root or {})},
            {"name": "upper", "parent": "root", "length": 10, **(upper or {})},
            {"name": "lower", "parent": "upper", "length": 10, "x": 10, **(lower or {})},
            {"name": "target", "parent": "root", "x": target[0], "y": target[1]},
        ],
        constraints=[{"type": "ik", "name": "arm", "bones": ["upper", "lower"], "target": "target", **ik}],
    )


def is_finite(frame):
    return all(math.isfinite(number) for world in frame.values() for number in world)


@pytest.mark.parametrize("bend", [True, False])
@pytest.mark.parametrize("upper", [{}, {"scaleY": 1.3}, {"scaleX": -1}])
def test_two_bones_reach_the_target(upper, bend):
    [frame] = worlds(arm(upper=upper, bendPositive=bend), None, 30)
    assert tip(frame["lower"], 10) == pytest.approx((12, 5), abs=1e-4)


def test_a_target_out_of_reach_straightens_the_chain_or_stretches_it():
    assert tip(worlds(arm((0, 50)), None, 30)[0]["lower"], 10) == pytest.approx((0, 20), abs=1e-4)
    assert tip(worlds(arm((0, 50), stretch=True), None, 30)[0]["lower"], 10) == pytest.approx(
        (0, 50), abs=1e-4
    )


def test_a_mirrored_root_gives_the_exact_mirror():
    [plain], [mirrored] = worlds(arm(), None, 30), worlds(arm(root={"scaleX": -1}), None, 30)
    for name, (a, b, c, d, x, y) in plain.items():
        assert mirrored[name] == pytest.approx((-a, -b, c, d, -x, y), abs=1e-5)
    assert tip(mirrored["lower"], 10) == pytest.approx((-12, 5), abs=1e-4)


@pytest.mark.parametrize(
    "case",
    [
        {"target": (12, 0), "upper": {"scaleY": 0}},
        {"target": (0, 0)},
        {"target": (10, 0), "lower": {"length": 0}},
        {"lower": {"x": 0}},
        {"root": {"scaleX": 0}},
        {"upper": {"scaleX": 0, "scaleY": 0}, "stretch": True},
        {"target": (0, 0), "softness": 50},
    ],
    ids=str,
)
def test_a_degenerate_chain_stays_finite(case):
    assert is_finite(worlds(arm(**case), None, 30)[0])


def test_where_the_official_runtime_makes_nan_the_bone_is_named():
    assert next(arm((12, 0), upper={"scaleY": 0}).faults(None, [0]), None) == (0, 1)
    assert next(arm((12, 0)).faults(None, [0]), None) is None


def test_a_fault_is_found_at_its_time():
    poser = poser_of(
        bones=[{"name": "root"}, {"name": "child", "parent": "root", "inherit": "noScale"}],
        animations={"pop": {"bones": {"root": {"scale": [{}, {"time": 2, "x": 0, "y": 0}, {"time": 3}]}}}},
    )
    assert next(poser.faults("pop", [step / 100 for step in range(301)]), None) == (2, 1)
    assert all(is_finite(frame) for frame in worlds(poser, "pop", 10))


def test_a_pose_beyond_float32_is_a_fault():
    bones = [{"name": "root", "scaleX": 1e30}, {"name": "far", "parent": "root", "x": 1e30}]
    assert next(poser_of(bones=bones).faults(None, [0]), None) == (0, 1)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("rotate_mode", ["tangent", "chain", "chainScale"])
def test_a_path_recovers_from_a_frame_at_zero_scale(closed, rotate_mode):
    rail = {"type": "path", "vertexCount": 6, "lengths": [110, 220], "closed": closed}
    rail["vertices"] = [-30, -20, 0, 0, 30, 20, 70, 20, 100, 0, 130, -20]
    path = {"type": "path", "name": "p", "bones": ["a", "b"], "slot": "rail", "position": 0.3}
    poser = poser_of(
        bones=[{"name": "root"}, *({"name": name, "parent": "root", "length": 20} for name in "ab")],
        slots=[{"name": "rail", "bone": "root", "attachment": "rail"}],
        skins=[{"name": "default", "attachments": {"rail": {"rail": rail}}}],
        constraints=[path | {"rotateMode": rotate_mode}],
    )
    crowd, frames = Crowd(poser, 1), []
    for scale in (1, 0, 1):
        crowd.place(0, 0, 0, scale, scale)
        frames.append(crowd.update(1 / 60).world.tolist())
    assert frames[2] == frames[0] != frames[1]
    assert all(map(math.isfinite, frames[1]))
