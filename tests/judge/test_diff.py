import json

import pytest

from support.needs import shared_data
from support.specs import creature, minimal

SECTIONS = ["bones", "slots", "attachments", "constraints", "animations", "events"]


@pytest.fixture
def compare(cli, tmp_path):
    """The diff of an edited rig, as A, against the untouched one."""

    def run(edits, *flags, make=creature):
        a, b = make(tmp_path / "a"), make(tmp_path / "b")
        for pointer, value in edits.items():
            a.edit(pointer, value)
        for project in (a, b):
            outcome = cli("build", *project.save(), "--out", project.out)
            assert outcome.code == 0, outcome.out
        outcome = cli("diff", a.out, b.out, *flags, "--json")
        assert outcome.code == 0, outcome.out
        assert cli("diff", a.out, b.out, *flags, "-v").code == 0
        return outcome.json["result"]

    return run


def imperfect(result):
    measures = ((section["name"], each) for section in result["sections"] for each in section["measures"])
    return {f"{name}.{each['name']}": each["ratio"] for name, each in measures if each["ratio"] < 1}


def test_a_rig_is_the_same_as_itself_in_six_sections_with_no_total(compare):
    result = compare({})
    assert [section["name"] for section in result["sections"]] == SECTIONS
    assert (result["same"], imperfect(result), result["differences"]) == (True, {}, [])
    assert {pose["worst"]["value"] for pose in result["poses"]} == {0}
    assert all(each["empty"] for each in result["sections"][-1]["measures"])


def test_a_moved_bone_shows_in_values_and_poses_and_in_no_ratio(compare):
    result = compare({"/rig/bones/1/y": 123, "/rig/bones/1/x": 4}, make=minimal)
    found = [(each["name"], each["field"], each["a"], each["b"]) for each in result["differences"]]
    assert (found, imperfect(result)) == ([("box", "x", 4, 0), ("box", "y", 123, 120)], {})
    assert [pose["worst"]["value"] for pose in result["poses"]] == pytest.approx([5, 5])


def test_another_easing_is_a_difference_of_curves(compare):
    result = compare({"/motion/easings/smooth": [0.9, 0, 1, 1]}, make=minimal)
    assert {(each["kind"], each["animation"], each["key"]) for each in result["differences"]} == {
        ("curve", "bob", 0),
        ("curve", "bob", 1),
    }
    setup, bob = result["poses"]
    assert (result["same"], setup["worst"]["value"], bob["worst"]["bone"]) == (False, 0, "box")
    assert bob["worst"]["value"] == pytest.approx(result["differences"][0]["size"], rel=0.05)


@pytest.mark.parametrize(
    ("pointer", "value", "kind"),
    [("t", 0.25, "time"), ("v", [0, 30], "value")],
)
def test_a_changed_key_is_named(compare, pointer, value, kind):
    result = compare({f"/motion/animations/bob/tracks/0/keys/1/{pointer}": value}, make=minimal)
    first = next(each for each in result["differences"] if each["kind"] == kind)
    assert (first["name"], first["key"]) == ("box", 1)
    assert first["pointerA"].startswith("/animations/bob/bones/box/translate/1")


def test_a_whole_number_beyond_any_float_is_a_difference_of_no_size(cli, tmp_path):
    for name, number in (("a", 10**400), ("b", 4)):
        data = {
            "skeleton": {"spine": "4.3"},
            "bones": [{"name": "root"}],
            "events": {"step": {"int": number}},
        }
        (tmp_path / f"{name}.json").write_text(json.dumps(data))
    [difference] = cli("diff", tmp_path / "a.json", tmp_path / "b.json", "--json").json["result"][
        "differences"
    ]
    assert (difference["name"], difference.get("size")) == ("step", None)


def test_an_extra_bone_lowers_only_the_bones_section(compare):
    result = compare({"/rig/bones/-": {"name": "extra", "parent": "body"}})
    assert imperfect(result)["bones.count"] == pytest.approx(8 / 9, abs=1e-3)
    assert {name.partition(".")[0] for name in imperfect(result)} == {"bones"}
    assert result["unmatched"] == [{"type": "bone", "a": ["extra"], "b": []}]


def test_a_renamed_bone_keeps_the_name_agnostic_ratio(compare):
    edits = {"/rig/bones/1/name": "b", "/rig/slots/0/bone": "b", "/motion/animations/bob/tracks/0/bone": "b"}
    bones = compare(edits, make=minimal)["sections"][0]
    assert bones["ratio"] < bones["agnosticRatio"] == 1


def test_as_pairs_animations_of_other_names(compare):
    poses = compare({}, "--as", "nod=wave")["poses"]
    assert [(pose["animation"], pose["other"]) for pose in poses] == [(None, None), ("nod", "wave")]
    assert poses[1]["worst"]["value"] > 9


def test_a_binary_file_plays_as_its_json_twin(cli):
    skeleton = shared_data("spine/4.3/spineboy/spineboy-pro.json")
    result = cli("diff", skeleton, skeleton.with_suffix(".skel"), "--json").json["result"]
    assert max(pose["worst"]["value"] for pose in result["poses"]) < 0.5
    assert result["unmatched"] == []


def test_both_missing_files_are_reported(cli, tmp_path):
    outcome = cli("diff", tmp_path / "a.json", tmp_path / "b.json", "--json")
    assert (outcome.code, outcome.codes) == (2, ["PATH_MISSING"] * 2)
