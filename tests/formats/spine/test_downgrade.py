import copy
import json
import shutil

import pytest

from bonesmith.base.findings import Place, failed
from bonesmith.formats.spine.downgrade import to_4_2
from bonesmith.formats.spine.export import read_export
from support.needs import each_shared, shared_data
from support.old_skeleton import OldSkeleton, tiny, write_skeleton, write_upgraded
from support.oracle import ask, assert_close
from support.random_skeleton import RandomSkeleton

ROOT = Place("skeleton.json", "")
COPY = {
    "type": "transform",
    "name": "c",
    "bones": ["arm"],
    "source": "aim",
    "properties": {"x": {"to": {"x": {}}}},
}
IK = {"type": "ik", "name": "c", "bones": ["arm"], "target": "aim"}


@pytest.mark.parametrize("name", each_shared("spine/4.2/*/*.json"))
def test_a_real_4_2_export_comes_back_the_same(name, tmp_path):
    export = read_export(shared_data(name))
    old, findings = to_4_2(export.source.data, ROOT)
    assert not failed(findings)
    (tmp_path / "back.json").write_text(json.dumps(old))
    shutil.copyfile(export.atlas.file, tmp_path / "back.atlas")
    assert_close(ask("compare", shared_data(name), tmp_path / "back.json", fps="13"), 1e-6)


def test_random_4_2_skeletons_come_back_the_same_physics_included(tmp_path):
    for seed in range(40):
        data = OldSkeleton(
            seed, "4.2", ("ik", "transform", "path", "physics"), most=6, tame=seed % 2
        ).document()
        original = write_skeleton(tmp_path, "old", data)
        old, findings = to_4_2(write_upgraded(original)[1].source.data, ROOT)
        assert not failed(findings), seed
        assert_close(ask("compare", original, write_skeleton(tmp_path, "back", old), fps="7"), 1e-6)


class Sayable(RandomSkeleton):
    """4.3 data within what 4.2 can say."""

    def link_across_slots(self):
        pass

    def ik_constraint(self):
        return super().ik_constraint() | {"scaleY": self.random.choice(["none", "uniform"])}

    def transform_constraint(self):
        stated = super().transform_constraint()
        stated["bones"] = [bone for bone in stated["bones"] if bone != stated["source"]] or ["extra"]
        local = dict.fromkeys(("localSource", "localTarget"), self.chance())
        properties = {name: {"to": {name: {}}} for name in stated["properties"]}
        return stated | local | {"clamp": False, "properties": properties}


def test_random_4_3_skeletons_play_alike_in_4_2_or_say_why_not(tmp_path):
    silent = 0
    for seed in range(150):
        data = Sayable(seed, ("ik", "transform", "transform", "path"), overlaps=False).document()
        before = copy.deepcopy(data)
        old, findings = to_4_2(data, ROOT)
        assert data == before
        assert {finding.code for finding in findings} <= {"VERSION_PLAYS_DIFFERENTLY"}
        if not findings:
            silent += 1
            files = write_skeleton(tmp_path, "new", data), write_skeleton(tmp_path, "old", old)
            assert_close(ask("compare", *files, fps="7"))
    assert silent >= 15


def test_defaults_that_changed_are_written_out():
    data = tiny("4.3", constraints=[{"type": "physics", "name": "p", "bone": "hand"}])
    data["events"] = {"step": {"audio": "a.ogg", "volume": 0.5, "int": 2.0}}
    data["animations"]["move"] |= {"physics": {"p": {"mix": [{}]}}, "events": [{"name": "step"}]}
    old, findings = to_4_2(data, ROOT)
    assert old["physics"] == [{"name": "p", "order": 0, "bone": "hand", "inertia": 0.5, "damping": 0.85}]
    assert old["animations"]["move"]["physics"]["p"]["mix"] == [{"value": 1}]
    assert old["animations"]["move"]["events"] == [{"name": "step", "volume": 0.5, "balance": 0}]
    assert [(each.severity, each.pointer) for each in findings] == [("warn", "/constraints/0")]


def test_4_2_keeps_names_apart_by_type_as_4_3_does(tmp_path):
    data = tiny("4.3", constraints=[IK, COPY | {"bones": ["hand"]}])
    data["animations"]["move"] |= {"ik": {"c": [{"mix": 0.3}]}, "transform": {"c": [{"mixX": 0.6}]}}
    old, findings = to_4_2(data, ROOT)
    assert findings == []
    assert_close(ask("compare", write_skeleton(tmp_path, "new", data), write_skeleton(tmp_path, "old", old)))


def constrained(constraint):
    return tiny("4.3", constraints=[constraint])


def attached(attachment):
    data = tiny("4.3")
    data["slots"].append({"name": "other", "bone": "arm"})
    mesh = {"type": "mesh", "uvs": [0, 0, 1, 0, 1, 1], "triangles": [0, 1, 2], "vertices": [0, 0, 9, 0, 9, 9]}
    data["skins"][0]["attachments"] |= {"hand": {"plain": mesh}, "other": {"plain": attachment}}
    return data


CLIP = {"type": "clipping", "vertexCount": 3, "vertices": [0, 0, 9, 0, 9, 9]}
OTHER = "/skins/0/attachments/other/plain"
MAPPING = "/constraints/0/properties/x"
FOLDER = {"move": {"drawOrderFolder": [{"slots": ["hand"], "keys": [{}]}]}}


@pytest.mark.parametrize(
    ("data", "pointer", "words"),
    [
        (constrained({"type": "slider", "name": "c", "animation": "move"}), "/constraints/0", "a slider"),
        (constrained(IK | {"scaleY": "volume"}), "/constraints/0/scaleY", "volume"),
        (
            constrained({"type": "physics", "name": "c", "bone": "arm", "scaleY": "uniform"}),
            "/constraints/0/scaleY",
            "uniform",
        ),
        (constrained(COPY | {"clamp": True}), "/constraints/0/clamp", "clamp"),
        (constrained(COPY | {"localTarget": True}), "/constraints/0/localTarget", "localTarget"),
        (constrained(COPY | {"properties": {"x": {"to": {"y": {}}}}}), f"{MAPPING}/to/y", "from x to y"),
        (
            constrained(COPY | {"properties": {"x": {"to": {"x": {"scale": 2}}}}}),
            f"{MAPPING}/to/x/scale",
            "scale",
        ),
        (
            constrained(COPY | {"properties": {"x": {"offset": 2, "to": {"x": {}}}}}),
            f"{MAPPING}/offset",
            "offset",
        ),
        (attached(CLIP | {"inverse": True}), f"{OTHER}/inverse", "inverse"),
        (attached(CLIP | {"convex": True}), f"{OTHER}/convex", "convex"),
        (
            attached({"type": "linkedmesh", "source": "plain", "slot": "hand"}),
            f"{OTHER}/slot",
            "another slot",
        ),
        (tiny("4.3", animations=FOLDER), "/animations/move/drawOrderFolder/0", "folder"),
    ],
)
def test_what_4_2_cannot_say_is_refused_by_name(data, pointer, words):
    (finding,) = to_4_2(data, ROOT)[1]
    assert (finding.code, finding.severity, finding.pointer) == ("VERSION_CANNOT_SAY", "fail", pointer)
    assert words in finding.message
