"""Look-ats from a rig spec, through the meta file, to what a puppet is told."""

import json

import pytest

from bonesmith.base.findings import Refused
from bonesmith.compiler.decompile.decompile import decompile
from bonesmith.engine.live.settings import Look
from bonesmith.engine.load import load
from bonesmith.formats.meta import read_meta
from bonesmith.play.puppet.declared import declared_looks
from support.specs import minimal

FULL = {"bone": "box", "target": "enemy", "axis": -90, "speed": 180, "slerp": 8, "min": 150, "max": 210}


def looking(folder):
    return minimal(folder).edit("/rig/looks", [FULL | {"note": "it stares"}, {"bone": "root"}])


def declared(project):
    skeleton = project.out / "skeleton.json"
    return declared_looks(read_meta(skeleton), load(skeleton, None)[0], skeleton)


def test_looks_reach_a_puppet_and_leave_the_skeleton_as_it_is(tmp_path):
    project = looking(tmp_path / "with")
    assert project.skeleton() == minimal(tmp_path / "without").skeleton()
    assert "looks" not in (tmp_path / "without" / "build" / "skeleton.meta.json").read_text()
    assert declared(project) == [
        Look(bone=1, target="enemy", axis=-90, speed=180, slerp=8, limits=(150, 210)),
        Look(bone=0, target="default"),
    ]


def test_import_brings_looks_back(tmp_path):
    project = looking(tmp_path)
    project.skeleton()
    skeleton = project.out / "skeleton.json"
    specs = decompile(load(skeleton, None)[1], read_meta(skeleton), "hello")
    assert specs.rig["looks"] == [FULL, {"bone": "root"}]


@pytest.mark.parametrize(
    ("key", "value", "code", "pointer"),
    [
        ("0/bone", "bx", "CE_UNKNOWN_NAME", "0/bone"),
        ("0/bone", ..., "FIELD_MISSING", "0/bone"),
        ("1/bone", "box", "CE_DUPLICATE_NAME", "1/bone"),
        ("0/target", "", "FIELD_VALUE", "0/target"),
        ("0/speed", 0, "FIELD_VALUE", "0/speed"),
        ("0/slerp", -1, "FIELD_VALUE", "0/slerp"),
        ("0/max", -150, "CE_LOOK_LIMITS", "0/min"),
        ("0/max", ..., "CE_LOOK_LIMITS", "0/min"),
        ("0/min", ..., "CE_LOOK_LIMITS", "0/max"),
        ("0/max", "wide", "FIELD_VALUE", "0/max"),
        ("1", {"bone": "root", "min": 1, "mx": 2}, "FIELD_UNKNOWN", "1/mx"),
        ("1", "root", "FIELD_VALUE", "1"),
    ],
)
def test_one_mistake_gets_one_finding(tmp_path, key, value, code, pointer):
    (finding,) = looking(tmp_path).edit(f"/rig/looks/{key}", value).build().findings
    assert (finding.code, finding.pointer) == (code, f"/looks/{pointer}")
    assert finding.file.endswith("rig.json") and finding.line and finding.fix


@pytest.mark.parametrize(
    ("looks", "codes"),
    [
        ([{"bone": "gone"}, {"bone": "box", "min": 5}], ["LOOK_UNUSABLE"] * 2),
        ([{"bone": "box"}, {"bone": "box"}], ["LOOK_UNUSABLE"]),
        ([{"bone": "box", "min": 5, "max": 0}], ["LOOK_UNUSABLE"]),
        ([{"bone": "box", "speed": -1, "axis": 1e300}], ["FIELD_VALUE"] * 2),
    ],
)
def test_an_edited_or_stale_meta_file_is_refused(tmp_path, looks, codes):
    project = minimal(tmp_path)
    project.skeleton()
    path = project.out / "skeleton.meta.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"looks": looks}))
    with pytest.raises(Refused) as refusal:
        declared(project)
    assert [each.code for each in refusal.value.findings] == codes
    assert all(each.file.endswith(path.name) and each.line and each.fix for each in refusal.value.findings)
