"""How the specs of an export read, and what becomes of exports that are odd but playable."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bonesmith.compiler.decompile.timing import stated_times
from bonesmith.formats.spine.numbers import key_time
from bonesmith.formats.spine.timelines import float32
from support.exports import BODY, RIBBON, Specimen
from support.oracle import ask, assert_close
from support.roundtrip import bonesmith, rebuild

IDLE = "/animations/idle"
TURN = f"{IDLE}/bones/upper/rotate"


class Imported:
    """An editor's export with some edits, whose specs must build and play as it does."""

    def __init__(self, folder, edits):
        editors = {"/skeleton/spine": "4.3.75", "/skeleton/hash": "h"}
        self.skeleton = Specimen(folder).bare().edit(editors | edits).write()
        self.folder = folder / "specs"
        self.findings = bonesmith("import", self.skeleton, "--out", self.folder)["findings"]
        self.text = {name: (self.folder / f"{name}.json").read_text() for name in ("rig", "motion")}
        self.rig, self.motion = map(json.loads, self.text.values())
        self.rebuilt = rebuild(self.folder)

    @property
    def codes(self):
        return {each["code"] for each in self.findings if each["code"].startswith("IMPORT")}

    def keys_of(self, bone):
        return next(
            each["keys"] for each in self.motion["animations"]["idle"]["tracks"] if each.get("bone") == bone
        )

    def assert_plays_the_same(self):
        assert "IMPORT_DRIFT" not in self.codes
        if shutil.which("node"):
            # Ten frames a second land on the keys, where a time that moved would show.
            assert_close(ask("compare", self.skeleton, self.rebuilt, fps=10), 1e-3)


def test_a_plain_export_needs_no_finding_and_reads_by_name(tmp_path):
    imported = Imported(tmp_path, {"/bones/1/x": 0, "/bones/1/scaleX": 1, "/bones/2/y": 0.30000001192092896})
    assert imported.findings == []
    lines = [line.strip().rstrip(",") for text in imported.text.values() for line in text.split("\n")]
    assert '{"name": "upper", "parent": "root", "length": 10}' in lines
    assert '{"name": "lower", "parent": "upper", "length": 10, "x": 10, "y": 0.3}' in lines
    assert '"body": {"body": {"image": "body.png"}}' in lines
    assert '[{"bone": "tail", "x": -4, "y": 0, "weight": 1}]' in lines
    assert '{"t": 0.5, "v": [6, 0]}' in lines
    imported.assert_plays_the_same()


ODD = {
    "muted constraint": ({"/constraints/0/mix": 0}, {"IMPORT_WAIVED"}),
    "idle physics": ({"/constraints/1/rotate": 0}, {"IMPORT_WAIVED"}),
    "weight below zero": ({f"{RIBBON}/vertices/9": -0.001, f"{RIBBON}/vertices/13": 1.001}, set()),
    "uv outside the image": ({f"{RIBBON}/uvs/0": -0.02}, {"IMPORT_WAIVED"}),
    "key that no skin fills": ({f"{IDLE}/slots/body/attachment": [{"time": 0.3, "name": "gone"}]}, set()),
    "setup that no skin fills": (
        {"/slots/-": {"name": "spare", "bone": "root", "attachment": "gone"}},
        set(),
    ),
    "unfilled slot": ({"/slots/-": {"name": "spare", "bone": "root"}}, set()),
    "jump": (
        {TURN: [{}, {"time": 0.5, "value": 9}, {"time": 0.5, "value": 50}, {"time": 1}]},
        {"IMPORT_REWRITTEN"},
    ),
    "three keys at once": (
        {TURN: [{}, *({"time": 0.3, "value": n} for n in (9, 20, 50))]},
        {"IMPORT_REWRITTEN"},
    ),
    "two first keys": ({TURN: [{"value": 5}, {"value": 30}, {"time": 1}]}, {"IMPORT_REWRITTEN"}),
    "two attachments at once": (
        {f"{IDLE}/slots/body/attachment": [{"time": 0.2, "name": "body"}, {"time": 0.2}]},
        {"IMPORT_REWRITTEN"},
    ),
    "curve on the last key": (
        {TURN: [{}, {"time": 1, "value": 9, "curve": [1, 9, 1, 9]}]},
        {"IMPORT_DROPPED"},
    ),
    "stepped on a frame": ({TURN: [{"curve": "stepped"}, {"time": 0.1, "value": 40}]}, set()),
    "no keys": ({TURN: []}, {"IMPORT_DROPPED"}),
    "unknown keys": (
        {"/bones/1/tag": 1, f"{BODY}/image": "x", TURN: [{"tilt": 5}], "/mine": 1},
        {"IMPORT_DROPPED"},
    ),
    "mix past one": ({f"{IDLE}/ik/reach": [{"mix": 1.2}, {"time": 1, "mix": -0.1}]}, set()),
    "bend only in keys": ({"/constraints/0/bendPositive": False, f"{IDLE}/ik/reach": [{"time": 0.2}]}, set()),
    "empty names and colours": ({"/bones/0/parent": "", "/slots/0/color": "", "/slots/1/dark": ""}, set()),
    "hints that no editor wrote": (
        {"/bones/1/color": "red", f"{RIBBON}/hull": 9, f"{RIBBON}/edges": [-2, 2]},
        {"IMPORT_DROPPED"},
    ),
    "frames of a single image": (
        {f"{IDLE}/attachments/default/body/body/sequence": [{}]},
        {"IMPORT_DROPPED"},
    ),
    "curve on an attachment key": (
        {f"{IDLE}/slots/body/attachment": [{"curve": "stepped"}, {"time": 1, "name": "body"}]},
        {"IMPORT_DROPPED"},
    ),
    "no stage": ({"/skeleton/width": 0}, set()),
    "empty animation": ({"/animations/nothing": {}}, set()),
    "slot named like a skin's key": (
        {
            "/slots/-": {"name": "path", "bone": "root", "attachment": "body"},
            "/skins/0/attachments/path": {"body": {"width": 3, "height": 3}},
        },
        set(),
    ),
}


@pytest.mark.parametrize("case", ODD)
def test_an_odd_export_comes_through_with_its_motion_unchanged(tmp_path, case):
    edits, codes = ODD[case]
    imported = Imported(tmp_path, edits)
    assert imported.codes == codes
    imported.assert_plays_the_same()


def test_a_waiver_says_why(tmp_path):
    (waiver,) = Imported(tmp_path, {"/constraints/0/mix": 0}).rig["invariants"]["waive"]
    assert (waiver["code"], waiver["target"]) == ("A47", "reach")
    assert "reach" in waiver["why"]


def test_each_dropped_key_is_pointed_at(tmp_path):
    (finding,) = Imported(tmp_path, {"/bones/1/tag": 1, "/slots/0/tag": 2}).findings
    assert finding["found"] == ["/bones/1/tag", "/slots/0/tag"]
    assert finding["line"] > 1


def test_keys_out_of_order_are_a_warning_and_their_drift_is_measured(tmp_path):
    imported = Imported(tmp_path, {f"{IDLE}/bones/tail/rotate": [{"time": -1, "value": 90}, {"time": 1}]})
    warned = {each["code"] for each in imported.findings if each["severity"] == "warn"}
    assert {"IMPORT_REWRITTEN", "IMPORT_DRIFT"} <= warned


def swing(first, second):
    return [{"curve": first}, {"time": 0.5, "value": 40, "curve": second}, {"time": 1.5, "value": 20}]


def test_a_repeated_shape_becomes_a_named_easing(tmp_path):
    imported = Imported(tmp_path, {TURN: swing([0.125, 0, 0.375, 40], [0.75, 40, 1.25, 20])})
    assert imported.motion["easings"] == {"ease-in-out": [0.25, 0, 0.75, 1]}
    assert [key.get("ease") for key in imported.keys_of("upper")] == ["ease-in-out", "ease-in-out", None]
    # Its x has that shape, and its y bulges between equal values.
    assert "curve" in imported.keys_of("goal")[0]
    imported.assert_plays_the_same()


def test_shapes_that_are_only_alike_stay_raw(tmp_path):
    imported = Imported(tmp_path, {TURN: swing([0.125, 0, 0.375, 40], [0.751, 40, 1.25, 20])})
    assert imported.motion["easings"] == {}


def test_an_easing_gives_way_where_the_rig_magnifies_its_error(tmp_path):
    turn = {f"{IDLE}/bones/tail/rotate": swing([0.125, 0, 0.375, 40.00001], [0.75, 40, 1.25, 20.00001])}
    (tmp_path / "near").mkdir(), (tmp_path / "far").mkdir()
    assert "ease" in Imported(tmp_path / "near", turn).keys_of("tail")[0]
    assert "curve" in Imported(tmp_path / "far", turn | {"/bones/5/x": 1e6}).keys_of("tail")[0]


@pytest.mark.parametrize(("last", "loop"), [(10, True), (370, True), (11, None)])
def test_an_animation_loops_where_its_ends_meet(tmp_path, last, loop):
    keys = [{"value": 10}, {"time": 0.5}, {"time": 1, "value": last}]
    imported = Imported(tmp_path, {"/animations/new/bones/tail/rotate": keys})
    assert imported.motion["animations"]["new"].get("loop") == loop


@given(st.floats(0, 3600), st.booleans())
def test_a_stated_time_loads_as_the_float32_that_it_did(time, is_ours):
    time = key_time(time) if is_ours else time
    stated, fields = stated_times([time])
    written = key_time(float32(stated[time]) if fields else stated[time])
    assert written == time if is_ours else float32(written) == float32(time)


def test_times_read_as_they_were_written():
    assert stated_times([0, 0.5]) == ({0: 0, 0.5: 0.5}, {})
    assert stated_times([key_time(0.1), key_time(0.3)]) == ({0.099999995: 0.1, 0.29999999: 0.3}, {})
    assert stated_times([0.1, 0.3]) == ({0.1: 0.1, 0.3: 0.3}, {"keyTimes": "nearest"})
