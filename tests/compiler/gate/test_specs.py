"""The gate as an author meets it: through the specs, with findings that point into them."""

from importlib.resources import files

import pytest

from support.specs import minimal

TRIANGLE = {"type": "mesh", "uvs": [0, 0, 1, 0, 0, 1], "triangles": [0, 1, 2]}


def with_weights(folder, last):
    project = minimal(folder)
    (slot,) = project.rig["slots"]
    ((name, region),) = project.rig["skins"]["default"][slot["name"]].items()
    weights = [[{"bone": "root", "x": x, "y": 0, "weight": weight}] for x, weight in enumerate((1, 1, last))]
    pointer = f"/skins/default/{slot['name']}/{name}"
    project.edit(f"/rig{pointer}", TRIANGLE | {"image": region["image"], "weights": weights})
    return project, pointer


def test_a_weight_fault_points_at_its_vertex_in_build_and_validate(tmp_path, cli):
    project, pointer = with_weights(tmp_path, 0.5)
    (finding,) = project.build().findings
    assert finding.pointer == f"{pointer}/weights/2"
    waiver = {"code": "A20", "target": pointer.removeprefix("/skins/"), "why": "it shrinks"}
    assert project.edit("/rig/invariants", {"waive": [waiver]}).build().ok
    (note,) = cli("validate", project.out, "--json").json["findings"]
    assert (note["file"].endswith("rig.json"), note["pointer"]) == (True, f"{pointer}/weights/2")


@pytest.mark.parametrize("code", ["A10", "A20", "A32", "A38", "A47"])
def test_a_waiver_for_nothing_is_refused(tmp_path, code):
    project = minimal(tmp_path).edit(
        "/rig/invariants", {"waive": [{"code": code, "target": "a/b/c", "why": "?"}]}
    )
    found = [(each.code, each.pointer) for each in project.build().findings]
    assert found == [("CE_UNKNOWN_NAME", "/invariants/waive/0/target")]


def test_the_demo_is_green_under_rig_play(tmp_path, cli):
    demo = files("bonesmith.learn") / "demo_assets"
    specs = ("--rig", demo / "rig.json", "--motion", demo / "motion.json")
    built = cli("build", *specs, "--out", tmp_path, "--profile", "rig-play", "--json")
    assert (built.code, built.codes) == (0, [])
