import copy
import math
from types import MappingProxyType

import numpy as np
import pytest

from bonesmith.base import limits
from bonesmith.play.puppet.topdown import blueprint_of, parse_rig, read_rig
from support.topdown import STORED, altered, refusals, scout, spots


def meaning(table):
    blueprint = blueprint_of(parse_rig(table), [], None)
    return blueprint.model, blueprint.tracks, blueprint.looks, blueprint.stepping


def test_the_stored_rig_opens():
    rig = read_rig(STORED / "scout.rig.json")
    gun = rig.bones[3]
    assert (gun.name, gun.parent, gun.rot, gun.pos, gun.scl) == ("gun", 1, 10, (12, -4), (1, 1.5))
    assert [rig.bones[each.bone].name for each in rig.sprites] == ["foot_l", "foot_r", "body", "gun", "head"]
    assert rig.tracks[0] == ("upper", ("body", "head", "gun"))


@pytest.mark.parametrize(
    ("pointer", "value", "code", "fix"),
    [
        ("/bones/2/parent", "bdy", "TOPDOWN_BONE_UNKNOWN", '"body"'),
        ("/bones/0/parent", "head", "TOPDOWN_CYCLE", "parent"),
        ("/bones/2/parent", "head", "TOPDOWN_CYCLE", "parent"),
        ("/bones/2/rest/angle", 5, "TOPDOWN_LEGACY_ANGLE", '"rot"'),
        ("/bones/3/rest/angle", 5, "TOPDOWN_LEGACY_ANGLE", '"rot"'),
        ("/bones/2/rest/rot_min", 90, "TOPDOWN_LIMITS", "swap"),
        ("/bones/2/rest/rot", math.nan, "FIELD_VALUE", "finite"),
        ("/bones/2/rest/pos/1", np.float32("inf"), "FIELD_VALUE", "finite"),
        ("/bones/2/rest/rot", 10**400, "FIELD_VALUE", "finite"),
        ("/bones/2/rest/rot", "5", "FIELD_VALUE", "quotes"),
        ("/bones/2/rest/pos", {1, 2}, "FIELD_VALUE", "list"),
        ("/bones/2/rest/x", 1, "FIELD_UNKNOWN", ""),
        ("/bones/1/id", 7, "FIELD_VALUE", "string"),
        ("/bones/1/color", "blue", "FIELD_VALUE", ""),
        ("/bones/1/spriterot", 1, "FIELD_UNKNOWN", '"sprite_rot"'),
        ("/bones/2/look_at_slerp", -1, "FIELD_VALUE", "above 0"),
        ("/bones", [], "FIELD_VALUE", "at least 1"),
        ("/tracks/1/bones/0", "head", "TOPDOWN_BONE_IN_TWO_TRACKS", "remove"),
        ("/tracks/1/bones/0", "legl", "TOPDOWN_BONE_UNKNOWN", '"leg_l"'),
        ("/tracks/1/id", "upper", "TOPDOWN_DUPLICATE", "another"),
        ("/locomotion/legs/1/foot", "foot_l", "TOPDOWN_DUPLICATE", "another"),
        ("/locomotion/legs/1/foot", "toe", "TOPDOWN_BONE_UNKNOWN", ""),
        ("/spec", "topdown-rig/0", "FIELD_VALUE", "topdown-rig/1"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_one_fault_gives_one_finding(pointer, value, code, fix):
    findings = refusals(parse_rig, altered(scout(), pointer, value))
    assert spots(findings) == [(code, pointer)]
    assert fix in findings[0].fix


def test_a_leg_cannot_have_more_joints_than_bones():
    table = altered(scout(), "/locomotion/legs", [{"foot": "body", "joints": 2}])
    assert spots(refusals(parse_rig, table)) == [("TOPDOWN_LEG", "/locomotion/legs/0/joints")]


def test_legs_that_share_a_bone_are_refused_where_they_are_written():
    legs = [{"foot": "foot_l", "joints": 2}, {"foot": "foot_r", "joints": 2}]
    findings = refusals(parse_rig, altered(scout(), "/locomotion/legs", legs))
    assert spots(findings) == [("TOPDOWN_LEG", "/locomotion/legs")]


def test_every_fault_is_found_in_one_run_where_it_was_written(tmp_path):
    path = tmp_path / "a.rig.json"
    path.write_text("""{"bones": {
      "a": {"rest": {"angle": 3}},
      "b": {"parent": "aa", "rest": {
        "y": "up"}},
      "c": {"id": "a", "anchor": {"x": 1, "y": NaN}}},
      "tracks": {"one": ["a"],
        "two": ["b", "a"]}}""")
    assert [(each.line, each.code, each.pointer) for each in refusals(read_rig, path)] == [
        (2, "TOPDOWN_LEGACY_ANGLE", "/bones/a/rest/angle"),
        (3, "TOPDOWN_BONE_UNKNOWN", "/bones/b/parent"),
        (4, "FIELD_VALUE", "/bones/b/rest/y"),
        (5, "JSON_SYNTAX", "/bones/c/anchor/y"),
        (5, "TOPDOWN_DUPLICATE", "/bones/c/id"),
        (7, "TOPDOWN_BONE_IN_TWO_TRACKS", "/tracks/two/1"),
    ]


@pytest.mark.parametrize(
    ("pointer", "value"),
    [
        ("/bones/3/rest", {"rot": 10, "x": 12, "y": -4, "scl_y": 1.5}),
        ("/bones/3/rest", {"rot": np.int8(10), "pos": np.array([12, -4]), "scl": (1, np.float32(1.5))}),
        ("/bones/3/rest/pos", MappingProxyType({"y": -4, "x": 12})),
        ("/bones/1/rest", {"scl": 1}),
        ("/bones/1/size", {"w": 28, "h": 14}),
        ("/bones/1/color", [0x3A, 0x6E, 0xA5, 255]),
        ("/bones/1/color", [0x3A / 255, 0x6E / 255, 0xA5 / 255]),
        ("/bones/0", {"name": np.str_("root"), "parent": None, "virtual": np.True_, "look_at": False}),
        ("/bones/3/look_at", "default"),
        ("/bones", {bone.pop("id"): bone for bone in scout()["bones"]}),
        ("/tracks", {track["id"]: track["bones"] for track in scout()["tracks"]}),
        ("/tracks", {track.pop("id"): track for track in scout()["tracks"]}),
        ("/locomotion/legs/1", {"foot": "foot_r", "joints": 0.0, "bend": 0.0, "group": 1.0}),
        ("/version", "0.4"),
    ],
)
def test_other_forms_mean_the_same(pointer, value):
    assert meaning(altered(scout(), pointer, value)) == meaning(scout())


def test_children_may_come_first_at_any_depth():
    bones = [{"id": f"b{n}", "parent": f"b{n + 1}"} for n in range(3000)] + [{"id": "b3000"}]
    assert [bone.parent for bone in parse_rig({"bones": bones}).bones] == list(range(-1, 3000))


def test_the_table_is_neither_changed_nor_kept():
    table = {"bones": {"a": {"rest": {"x": 1, "scl": [2, 3]}}}, "tracks": {"t": ["a"]}}
    before = copy.deepcopy(table)
    rig = parse_rig(table)
    assert table == before
    table["bones"]["a"]["rest"]["scl"][0] = table["tracks"]["t"][0] = 9
    assert (rig.bones[0].scl, rig.tracks, rig.source.data) == ((2, 3), (("t", ("a",)),), None)


def test_a_table_that_holds_itself_or_too_much_is_refused(monkeypatch):
    table = scout()
    table["note"] = table
    assert spots(refusals(parse_rig, table)) == [("LIMIT_EXCEEDED", "")]
    monkeypatch.setattr(limits, "TOPDOWN_VALUES", limits.Limit("values", 50))
    assert spots(refusals(parse_rig, scout())) == [("LIMIT_EXCEEDED", "")]


@pytest.mark.parametrize("table", [None, "scout.rig.json", [], {"bones": {1: {}}}, {"bones": [None]}])
def test_what_is_no_rig_is_refused(table):
    assert {finding.code for finding in refusals(parse_rig, table)} == {"FIELD_VALUE"}
