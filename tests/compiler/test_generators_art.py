"""The generators that mesh an image, from spec to skeleton."""

import json
import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import pytest

from bonesmith.compiler import generators_art
from bonesmith.formats.spine.attachments import influences
from bonesmith.geometry import auto
from support.limbs import arm, arm_project, holds_every_pixel, save, signed_areas, stroke

MESH = "/rig/skins/default/arm/arm"
SIZE = (166, 46)
AUTO = {"kind": "auto", "bones": ["lower", "upper"], "anchor": [23, 23]}
CONTOUR = {"kind": "contour", "tolerance": 1}
GRID = {"kind": "grid", "cols": 3, "rows": 3}
SOFT = GRID | {"soft": {"bone": "lower", "mask": "mask.png"}}
SEGMENTS = AUTO | {"kind": "segments", "cell": 10, "falloff": {"radius": 5}}
REACH = {"radius": 30, "across": True, "max": 2, "shape": "linear"}
ORIGINS = {1: (10, 100), 2: (70, 100)}


def built(project, profile="spine"):
    """The mesh, its points in the image's pixels, and each vertex's weight by bone index."""
    mesh = project.skeleton(profile)["skins"][0]["attachments"]["arm"]["arm"]
    weights = [{bone: weight for bone, _, _, weight in vertex} for vertex in influences(mesh["vertices"])]
    return mesh, np.reshape(mesh["uvs"], (-1, 2)) * SIZE, weights


def weights_at(project, x, y):
    _, points, weights = built(project)
    return weights[np.abs(points - (x, y)).sum(axis=1).argmin()]


@pytest.mark.parametrize("generator", [AUTO, CONTOUR, GRID, SEGMENTS], ids=lambda each: each["kind"])
def test_each_covers_the_art_hull_first_and_passes_every_rule(tmp_path, generator):
    project = arm_project(tmp_path, generator)
    mesh, points, weights = built(project, "spine-html")
    hull, triangles = mesh["hull"], np.reshape(mesh["triangles"], (-1, 3))
    assert (mesh["width"], mesh["height"]) == SIZE
    assert holds_every_pixel(arm(60, 20)[0], points, triangles)
    assert signed_areas(points, triangles).max() < 0
    sides = {(a, b) for row in triangles.tolist() for a, b in zip(row, row[1:] + row[:1], strict=True)}
    outline = [(i, (i + 1) % hull) for i in range(hull)]
    assert {(b, a) for a, b in sides if (b, a) not in sides} == set(outline)
    assert mesh["edges"] == [2 * end for edge in outline for end in edge]
    assert all(list(each) == sorted(each) and sum(each.values()) == pytest.approx(1) for each in weights)
    left, top = (-13, 123) if "anchor" in generator else (10 - 83, 123)
    for (x, y), vertex in zip(points, influences(mesh["vertices"]), strict=True):
        for bone, local_x, local_y, _ in vertex:
            assert np.add(ORIGINS[bone], (local_x, local_y)) == pytest.approx((left + x, top - y), abs=1e-3)
    (record,) = json.loads((project.out / "skeleton.meta.json").read_text())["meshes"]
    assert (record["kind"], record.get("rim", 0)) == (generator["kind"], 0 if "bones" in generator else hull)


@pytest.mark.parametrize("generator", [AUTO, SEGMENTS], ids=lambda each: each["kind"])
def test_a_later_bone_is_drawn_wholly_in_front(tmp_path, generator):
    mesh, _, weights = built(arm_project(tmp_path, generator))
    lower = np.array([each.get(2, 0) for each in weights])[np.reshape(mesh["triangles"], (-1, 3))].mean(
        axis=1
    )
    assert np.flatnonzero(lower < 0.49).max() < np.flatnonzero(lower > 0.51).min()


def test_auto_solves_once_a_build_and_again_when_the_image_changes(tmp_path, monkeypatch):
    solver = Mock(wraps=auto.auto_mesh)
    monkeypatch.setattr(auto, "auto_mesh", solver)
    project = arm_project(tmp_path, AUTO)
    first = built(project)[0]
    assert solver.call_count == 1
    generators_art._SOLVED.clear()
    assert built(project)[0] == first
    save(tmp_path / "arm.png", stroke(SIZE, 10, (23, 23), (143, 23)))
    assert built(project)[0] != first


def test_auto_keeps_to_the_budget_of_the_rig(tmp_path):
    project = arm_project(tmp_path, AUTO).edit("/rig/invariants/meshTriangles", 50)
    assert 40 < len(built(project)[0]["triangles"]) // 3 <= 50


def test_a_declared_size_scales_the_art_about_its_anchor(tmp_path):
    project = arm_project(tmp_path, AUTO).edit(f"{MESH}/width", 332).edit(f"{MESH}/height", 92)
    assert weights_at(project, 53, 3)[2] == pytest.approx(0.5, abs=0.15)


def test_a_grid_lists_its_perimeter_clockwise_and_needs_no_numpy(tmp_path):
    project = arm_project(tmp_path, {"kind": "grid", "us": [0, 0.25, 1], "vs": [0, 0.5, 1]})
    mesh = built(project)[0]
    assert mesh["uvs"] == [0, 0, 0.25, 0, 1, 0, 1, 0.5, 1, 1, 0.25, 1, 0, 1, 0, 0.5, 0.25, 0.5]
    assert mesh["triangles"][:6] == [0, 7, 8, 0, 8, 1]
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "bonesmith",
        "build",
        *project.save(),
        "--out",
        project.out,
    ]
    assert "numpy" not in subprocess.run(command, capture_output=True, text=True, check=True).stderr


def test_a_soft_mask_is_the_weight_of_its_bone(tmp_path):
    project = arm_project(tmp_path, SOFT)
    save(tmp_path / "mask.png", stroke(SIZE, 10, (83, 23)))
    assert built(project, "spine-html")[2] == [{1: 1}] * 8 + [{2: 1}]
    save(tmp_path / "mask.png", np.zeros(SIZE[::-1], bool))
    assert [each.code for each in project.build().findings] == ["CE_MESH_SOFT_MASK"]
    save(tmp_path / "mask.png", np.ones((4, 4), bool))
    assert "mask is 4 x 4" in project.build().findings[0].message


def test_segments_weigh_by_distance(tmp_path):
    project = arm_project(tmp_path, SEGMENTS)
    upper, lower = (3 + 5) ** -2, ((13**2 + 3**2) ** 0.5 + 5) ** -2
    assert weights_at(project, 70, 20)[2] == pytest.approx(lower / (upper + lower), abs=1e-5)
    assert weights_at(project, 30, 20) == {1: 1}
    project.edit(f"{MESH}/generator/falloff", ...).edit(f"{MESH}/generator/influence", REACH)
    upper, lower = 1 - 3 / 30, 1 - (13**2 + 3**2) ** 0.5 / 30
    assert weights_at(project, 70, 20)[2] == pytest.approx(lower / (upper + lower), abs=1e-5)
    assert weights_at(project.edit(f"{MESH}/generator/influence/across", False), 70, 20) == {1: 1}
    assert len(weights_at(project.edit(f"{MESH}/generator/bones", [["upper", "lower"]]), 70, 20)) == 2
    span = {"bone": "lower", "from": [0, 0], "to": [40, 0]}
    assert weights_at(project.edit(f"{MESH}/generator/bones", ["upper", span]), 20, 0) == {2: 1}


def test_a_cell_larger_than_the_image_gives_one_rectangle(tmp_path):
    assert built(arm_project(tmp_path, SEGMENTS | {"cell": 1e9}))[0]["uvs"] == [0, 0, 1, 0, 1, 1, 0, 1]


def test_segments_join_islands_and_fill_holes(tmp_path):
    project = arm_project(tmp_path, SEGMENTS | {"cell": 4})
    art = (stroke(SIZE, 20, (23, 23)) & ~stroke(SIZE, 12, (23, 23))) | stroke(SIZE, 3, (150, 40))
    save(tmp_path / "arm.png", art)
    mesh, points, _ = built(project)
    assert holds_every_pixel(art | stroke(SIZE, 12, (23, 23)), points, mesh["triangles"])
    assert len(mesh["triangles"]) // 3 == 2 * len(points) - mesh["hull"] - 2


TWO = stroke(SIZE, 10, (23, 23), (110, 23)) | stroke(SIZE, 5, (155, 38))
PINCHED = np.kron(np.eye(2, dtype=bool), np.ones((23, 83), bool))
OFF = {"bone": "lower", "from": [100, -20], "to": [140, -20]}


@pytest.mark.parametrize(
    ("generator", "art", "code", "pointer", "words"),
    [
        (AUTO, np.zeros((9, 9), bool), "CE_GENERATOR", "/alpha", "no pixel"),
        (AUTO | {"anchor": [500, 0]}, None, "CE_GENERATOR", "/anchor", "no bone lies on its art"),
        (AUTO | {"triangles": 1}, None, "CE_GENERATOR", "/triangles", "budget is 1"),
        (AUTO | {"bones": ["upper", OFF]}, None, "CE_MESH_BONE_OFF_ART", "/bones/1/bone", "px off the art"),
        ({"kind": "auto", "bones": AUTO["bones"]}, None, "CE_MESH_BONE_OFF_ART", "", 'set "anchor"'),
        (AUTO, TWO, "CE_MESH_ISLAND", "/bones", 'bone "upper"'),
        (AUTO | {"bones": [["upper", "lowr"]]}, None, "CE_UNKNOWN_NAME", "/bones/0/1", '"lower"'),
        (AUTO | {"bones": ["upper"] * 257}, None, "LIMIT_EXCEEDED", "/bones", "257"),
        (AUTO | {"maxTriangles": 90}, None, "FIELD_UNKNOWN", "/maxTriangles", '"triangles"'),
        (AUTO | {"offset": [1, 2]}, None, "FIELD_UNKNOWN", "/offset", '"anchor"'),
        ("auto", None, "FIELD_VALUE", "", '{"kind": "auto"'),
        (CONTOUR, TWO, "CE_GENERATOR", "/alpha", "2 separate islands"),
        (CONTOUR, PINCHED, "CE_GENERATOR", "/alpha", "corner 83, 23"),
        (CONTOUR, np.ones((9, 9), bool), "CE_GENERATOR", "/alpha", "opaque all over"),
        (CONTOUR | {"maxVertices": 4}, None, "CE_GENERATOR", "/maxVertices", "may have 4"),
        (CONTOUR | {"tolerance": 9, "margin": 0}, None, "CE_GENERATOR", "/tolerance", "must cover 99.5%"),
        (GRID | {"us": [0, 1]}, None, "CE_GENERATOR", "/cols", "both"),
        ({"kind": "grid", "rows": 2}, None, "CE_GENERATOR", "", 'nor "cols"'),
        ({"kind": "grid", "rows": 2, "us": [0, 1, 0.5]}, None, "CE_GENERATOR", "/us/2", "do not ascend"),
        (GRID | {"cols": 300, "rows": 300}, None, "CE_GENERATOR", "", "90,000 vertices"),
        (GRID | {"depth": {}}, None, "CE_NOT_SUPPORTED", "/depth", "depth"),
        (SOFT, None, "CE_IMAGE_MISSING", "/soft/mask", "mask.png"),
        (SEGMENTS | {"influence": REACH}, None, "CE_GENERATOR", "/influence", "both"),
        (AUTO | {"kind": "segments", "cell": 9}, None, "CE_GENERATOR", "", "neither"),
        (SEGMENTS | {"cell": 1}, np.ones((300, 300), bool), "CE_GENERATOR", "/cell", 'raise "cell"'),
    ],
)
def test_one_fault_gets_one_finding(tmp_path, generator, art, code, pointer, words):
    project = arm_project(tmp_path, generator)
    if art is not None:
        save(tmp_path / "arm.png", art)
    (finding,) = project.build().findings
    assert (finding.code, finding.pointer) == (code, f"/skins/default/arm/arm/generator{pointer}")
    assert words in f"{finding.message} {finding.fix}"


def test_a_sound_auto_mesh_gets_no_finding_and_one_with_no_image_gets_one(tmp_path):
    project = arm_project(tmp_path, AUTO)
    assert not project.build().findings
    (finding,) = project.edit(f"{MESH}/image", ...).build().findings
    assert "no image to mesh" in finding.message


def test_a_joint_that_cannot_bend_a_right_angle_says_how_far_it_can(tmp_path):
    project = arm_project(tmp_path, AUTO | {"anchor": [20, 100]}).edit("/rig/bones/2/rotation", 140)
    save(tmp_path / "arm.png", stroke((110, 130), 16, (20, 100), (80, 100), (34, 61)))
    (finding,) = project.build().findings
    low, high = finding.found["lower"]
    assert finding.code == "CE_MESH_BEND" and 0 < high < 90 and high < -low


def test_the_loops_of_islands_and_holes_follow_the_hull_in_the_edges(tmp_path):
    project = arm_project(tmp_path, AUTO)
    save(tmp_path / "arm.png", TWO & ~stroke(SIZE, 5, (40, 23), (50, 23)))
    mesh, _, weights = built(project)
    triangles = np.reshape(mesh["triangles"], (-1, 3)).tolist()
    sides = {(a, b) for row in triangles for a, b in zip(row, row[1:] + row[:1], strict=True)}
    edges = [(a // 2, b // 2) for a, b in np.reshape(mesh["edges"], (-1, 2)).tolist()]
    assert set(edges) == {(b, a) for a, b in sides if (b, a) not in sides}
    ends = [a for a, b in edges if b < a]
    assert len(ends) == 3 and ends[0] == mesh["hull"] - 1
    assert weights[ends[-1]] == {1: 1}


@pytest.mark.parametrize("scale", [3, -1])
def test_bones_scaled_off_the_art_are_traced_to_the_scale(tmp_path, scale):
    findings = arm_project(tmp_path, AUTO).edit("/rig/bones/0/scaleX", scale).build().findings
    fixes = [each.fix for each in findings if each.code in ("CE_GENERATOR", "CE_MESH_BONE_OFF_ART")]
    assert fixes and all('bone "root" is scaled' in each for each in fixes)
