"""The triangles that every WebGL renderer and adapter draws, in Node."""

import json
from pathlib import Path

import numpy as np
import pytest

from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from support.canvas_rigs import clip, region, write_rig
from support.needs import shared_data
from support.web import node, write_model

SCRIPT = Path(__file__).with_name("geometry.mjs")
CORNERS = 9


def poses_of(skeleton, animation, times):
    model, _ = load(skeleton)
    lengths = {"values": len(model.setup), "vertices": 2 * model.vertex_count}
    lengths |= dict.fromkeys(("attachments", "pictures", "order"), len(model.slots))
    each = (next(Poser(model).at(animation, [time])) for time in times)
    return [{name: list(getattr(poses, name)[:size]) for name, size in lengths.items()} for poses in each]


def run(command, skeleton, poses, folder):
    (folder / "poses.json").write_text(json.dumps(poses))
    model = write_model(skeleton, folder / "model", images=False)
    flags = ["--no-concurrent-recompilation"]
    return node(SCRIPT, command, model, folder / "poses.json", flags=flags)


def clipped(folder, outlines, **fields):
    """For each outline, [triangle, corner, x y u v] of a square from -50 to 50 that it clips."""
    shown = {"clip": clip(np.zeros((CORNERS, 2)), **fields), "square": region("r", 100, 100)}
    slots = [{"name": name, "attachment": "it", "shows": {"it": each}} for name, each in shown.items()]
    skeleton = write_rig(folder, "p.png\nsize:2,2\nr\nbounds:0,0,2,2\n", {"p.png": np.ones((2, 2, 4))}, slots)
    [pose] = poses_of(skeleton, None, [0])
    square = pose["vertices"][2 * CORNERS :]
    poses = [pose | {"vertices": [*np.ravel(each).tolist(), *square]} for each in outlines]
    return [np.reshape(each, (-1, 3, 4)) for each in run("triangles", skeleton, poses, folder)]


def inside(outline, points):
    """By the even-odd rule."""
    (ax, ay), (bx, by) = outline.T, np.roll(outline, 1, axis=0).T
    x, y = points.T[:, :, None]
    left_of = ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) * (by - ay) > 0
    return (((ay > y) != (by > y)) & left_of).sum(axis=1) % 2


def inside_hull(outline, points):
    """A point is outside the hull if the outline's vertices leave it a free half turn."""
    towards = outline - points[:, None]
    angles = np.sort(np.arctan2(towards[..., 1], towards[..., 0]))
    return np.diff(angles, append=angles[:, :1] + 2 * np.pi).max(axis=1) < np.pi


@pytest.mark.parametrize("kind", ["plain", "convex", "inverse"])
def test_what_a_clip_leaves_is_covered_exactly_once(tmp_path, kind):
    random = np.random.default_rng(0)
    # On the coarse grid, vertices repeat, edges overlap, and both fall on the square's own.
    outlines = [*random.uniform(-70, 70, (40, CORNERS, 2)), *random.integers(-2, 3, (80, CORNERS, 2)) * 25.0]
    points = random.uniform(-50, 50, (300, 2))
    fields = {} if kind == "plain" else {kind: True}
    for outline, triangles in zip(outlines, clipped(tmp_path, outlines, **fields), strict=True):
        covers = sum(inside(each[:, :2], points) for each in triangles)
        shows = inside(outline, points) if kind == "plain" else inside_hull(outline, points)
        assert (covers == (shows != (kind == "inverse"))).all(), outline
        assert np.allclose(triangles[..., 2:], triangles[..., :2] * (0.01, -0.01) + 0.5, atol=1e-6)


@pytest.mark.parametrize(("inverse", "count"), [(False, 0), (True, 2)])
def test_an_outline_that_is_not_finite_encloses_nothing(tmp_path, inverse, count):
    outlines = [[(fault, 0), (40, 0), (0, 40)] * 3 for fault in ("NaN", "Infinity")]
    assert [len(each) for each in clipped(tmp_path, outlines, inverse=inverse)] == [count, count]


@pytest.mark.parametrize(("rig", "animation"), [("spineboy", "portal"), ("tank", "shoot")])
def test_a_frame_allocates_nothing(tmp_path, rig, animation):
    skeleton = shared_data(f"spine/4.3/{rig}/{rig}-pro.json")
    poses = poses_of(skeleton, animation, [0.1, 0.3, 0.6, 1.2, 2])
    # One boxed number would be 16 bytes.
    assert run("garbage", skeleton, poses, tmp_path) < 4
