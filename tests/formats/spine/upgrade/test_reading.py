"""What an old file becomes, and what is said about one that is wrong."""

import json
import random
from pathlib import Path

import msgspec
import pytest

from bonesmith.base.findings import Refused
from bonesmith.engine.freeze.skeleton import freeze
from bonesmith.formats.spine.atlas import parse_atlas
from bonesmith.formats.spine.export import parse_export
from support.old_skeleton import OldSkeleton, tiny
from support.random_skeleton import ATLAS

IK = {"name": "c", "bones": ["arm"], "target": "aim"}


def read(data):
    return parse_export(json.dumps(data, indent=1), "old.json", parse_atlas(ATLAS, "a"), Path(), convert=True)


def upgraded(data):
    export = read(data)
    export.sound_document()
    return export.source.data


def edited(data, pointer, value):
    *steps, last = [int(step) if step.isdigit() else step for step in pointer.split("/")[1:]]
    holder = data
    for step in steps:
        holder = holder[step]
    holder[last] = value
    return data


def test_the_export_keeps_its_label_and_holds_4_3_data():
    export = read(tiny("4.1", ik=[IK | {"order": 1}], transform=[IK | {"mixRotate": 0, "mixScaleX": 0}]))
    assert (export.version, export.source.data["skeleton"]["spine"]) == ("4.1.20", "4.3.13")
    assert [each["type"] for each in export.source.data["constraints"]] == ["transform", "ik"]
    assert list(export.source.data["constraints"][0]["properties"]) == ["x", "y", "shearY"]


def test_every_spelling_of_3_8_means_the_same():
    def rig(curve, order, path):
        data = tiny("3.8")
        move = data["animations"]["move"]
        move["bones"]["aim"]["translate"][0] |= curve
        move |= {order: [{"time": 0.5}], path: {}}
        return data

    early = rig({"curve": [0.25, 0, 0.75, 1]}, "draworder", "paths")
    early["skins"] = {"default": early["skins"][0]["attachments"]}
    early["bones"][1]["transform"] = "NOSCALE"
    late = edited(rig({"curve": 0.25, "c3": 0.75}, "drawOrder", "path"), "/bones/1/transform", "noScale")
    assert upgraded(early) == upgraded(late)
    key = upgraded(late)["animations"]["move"]["bones"]["aim"]["translate"][0]
    assert key == {"curve": [0.25, 0, 0.75, 70, 0.25, 0, 0.75, 0]}


def test_defaults_that_changed_are_written_out():
    data = tiny(
        "4.2", physics=[{"name": "p", "bone": "hand"}], events={"step": {"audio": "a.ogg"}, "mute": {}}
    )
    data["animations"]["move"] |= {"physics": {"p": {"mix": [{}]}}, "events": [{"name": "step"}]}
    new = upgraded(data)
    assert new["constraints"] == [
        {"name": "p", "type": "physics", "bone": "hand", "inertia": 1, "damping": 1}
    ]
    assert new["events"] == {"step": {"audio": "a.ogg", "volume": 1}, "mute": {}}
    assert new["animations"]["move"]["physics"]["p"]["mix"] == [{"value": 0}]
    assert new["animations"]["move"]["events"] == [{"name": "step", "volume": 1, "balance": 0}]


def test_a_key_that_its_own_version_skips_is_left_out_with_one_warning():
    data = tiny("4.2")
    for bone in data["bones"][1:]:
        bone["transform"] = "noScale"
    export = read(data)
    assert [(each.code, each.pointer) for each in export.caveats] == [
        ("VERSION_DATA_IGNORED", "/bones/1/transform")
    ]
    assert {bone.inherit for bone in export.sound_document().bones} == {"normal"}


@pytest.mark.parametrize(
    ("version", "pointer", "value"),
    [
        ("4.2", "/ik/1/target", "wrong"),
        ("4.2", "/ik/1/order", "wrong"),
        ("4.2", "/ik", "wrong"),
        ("4.2", "/transform/0/target", "wrong"),
        ("4.2", "/transform/0/local", "wrong"),
        ("4.2", "/constraints", ["wrong"]),
        ("4.1", "/bones/2/transform", "wrong"),
        ("3.8", "/transform/0/translateMix", "wrong"),
        ("3.8", "/animations/move/bones/aim/rotate/1/angle", "wrong"),
        ("3.8", "/animations/move/bones/aim/rotate/0/curve", "wrong"),
        ("3.8", "/animations/move/bones/aim/rotate/0/c3", "wrong"),
        ("3.8", "/animations/move/slots/hand/color/0/color", "wrong"),
        ("3.8", "/skins/default/hand/plain/width", "wrong"),
        ("4.0", "/animations/move/deform/default/hand/plain", "wrong"),
    ],
)
def test_a_fault_is_reported_once_where_it_was_written(version, pointer, value):
    data = tiny(version, ik=[IK | {"order": 2}, IK | {"name": "d"}], transform=[IK | {"order": 1}])
    data["animations"]["move"] |= {"ik": {"d": [{}]}}
    if version == "3.8":
        data["skins"] = {"default": data["skins"][0]["attachments"]}
        data["animations"]["move"]["slots"] = {"hand": {"color": [{}]}}
    if "/deform/" in pointer:
        data["animations"]["move"]["deform"] = {"default": {"hand": {}}}
    export = read(edited(data, pointer, value))
    with pytest.raises(Refused) as refusal:
        export.sound_document()
    (finding,) = refusal.value.findings
    assert finding.pointer == pointer
    assert f'"{pointer.rpartition("/")[2]}": ' in export.source.text.split("\n")[finding.line - 1]
    assert export.source.with_lines([finding]) == [finding]
    for new in ('"value"', '"mixX"', '"inherit"', '"source"'):
        assert new not in f"{finding.message} {finding.fix}"


@pytest.mark.parametrize("label", ["2.1.27", "3.7.94", "4.4.01", "4.20.1", "5.0.0", "latest"])
def test_other_versions_are_refused_with_both_versions_and_a_way_out(label):
    with pytest.raises(Refused) as refusal:
        read(edited(tiny("4.2", ik=[IK]), "/skeleton/spine", label)).sound_document()
    (finding,) = refusal.value.findings
    assert finding.code == "A16_SKELETON_VERSION_4_3"
    assert label in finding.message
    assert "4.3" in finding.message
    assert "export it" in finding.fix


def test_old_keys_under_a_4_3_label_are_not_converted():
    codes = [finding.code[:3] for finding in read(tiny("4.3", ik=[IK])).obstacles]
    assert codes == ["A01"]


def holders(value):
    if isinstance(value, dict | list) and value:
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from holders(item)


JUNK = [
    None,
    True,
    -1,
    0,
    0.5,
    1e308,
    -3e38,
    1e-320,
    10**30,
    "",
    "a",
    "stepped",
    [],
    {},
    [[]],
    [{}],
    [1, 2, 3, 4],
    {"a": 1},
]


@pytest.mark.parametrize("version", ["3.8", "4.0", "4.1", "4.2"])
def test_mutated_files_get_findings_never_an_exception(version, rounds=40):
    refused = 0
    for seed in range(rounds):
        chance = random.Random(seed)
        data = OldSkeleton(
            seed % 40, version, ("ik", "transform", "path", "physics")[: 3 + (version == "4.2")]
        ).document()
        for _ in range(chance.randint(1, 3)):
            part = chance.choice([data, *(value for value in data.values() if list(holders(value)))])
            holder = chance.choice(
                [each for each in holders(part) if each is not data.get("skeleton")] or [data]
            )
            token = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if chance.random() < 0.2:
                del holder[token]
            else:
                holder[token] = json.loads(json.dumps(chance.choice(JUNK)))
        export = read(data)
        try:
            freeze(export)
        except Refused as refusal:
            refused += 1
            findings = export.source.with_lines(refusal.findings)
            assert all(finding.fix and finding.line for finding in findings), seed
            msgspec.json.encode(findings)
    assert rounds / 4 < refused < rounds
