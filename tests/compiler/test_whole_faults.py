"""Over the whole format, one mistake gets one finding, in the author's file."""

import copy
import json
import random

import pytest

from support.specs import write_png
from support.whole_specs import places, said, stagehand

SKIN = "/rig/skins/default"
RED = "/rig/skins/red"
LINK = f"{RED}/attachments/flag/flag"
FIRE = f"{SKIN}/fire/fire"
RAIL = f"{SKIN}/rail/rail"
HIT = f"{SKIN}/hit/hit"
ACT = "/motion/animations/act"
DEFORM = f"{ACT}/deform/0"
FOLDER = f"{ACT}/drawOrderFolder/0"
EACH = f"{ACT}/tracks/6/keys/1/v"
RULES = "/rig/invariants"

# The edit, the start of the code, and where the finding points if that is not at the edit.
CASES = [
    ("/rig/stops", [], "CE_NOT_SUPPORTED"),
    (f"{SKIN}/flag/flag/depth", {}, "CE_NOT_SUPPORTED"),
    (
        f"{SKIN}/mask/mask",
        {"type": "clipping", "alphaClip": {}},
        "CE_NOT_SUPPORTED",
        f"{SKIN}/mask/mask/alphaClip",
    ),
    (f"{DEFORM}/keys/1/transform", {"kind": "wave"}, "CE_NOT_SUPPORTED"),
    (f"{ACT}/tracks/6/keys/1", {"t": 1, "derive": {}}, "CE_NOT_SUPPORTED", f"{ACT}/tracks/6/keys/1/derive"),
    ("/rig/skeleton/stageBox/slot", "stag", "CE_UNKNOWN_NAME"),
    ("/rig/slots/7/bone", "arm", "CE_STAGE_BOX", "/rig/skeleton/stageBox/slot"),
    ("/rig/slots/1/dark", ..., "A43", f"{ACT}/tracks/0/keys"),
    ("/rig/slots/1/dark", "dark", "FIELD_VALUE"),
    ("/rig/bones/8/skin", ..., "A38"),
    ("/rig/bones/8/skin", "yes", "FIELD_VALUE"),
    (f"{RED}/bones/0", "plum", "CE_UNKNOWN_NAME"),
    (f"{RED}/path/0", "aim", "CE_UNKNOWN_NAME"),
    (f"{RED}/path", "ride", "FIELD_VALUE"),
    (f"{RED}/bone", ["plume"], "FIELD_UNKNOWN"),
    (f"{LINK}/source", "flg", "CE_UNKNOWN_NAME"),
    (f"{LINK}/source", ..., "FIELD_MISSING"),
    (f"{LINK}/skin", "blue", "CE_UNKNOWN_NAME"),
    (f"{LINK}/skin", "red", "CE_LINK", f"{LINK}/source"),
    (f"{LINK}/image", "rd.png", "CE_IMAGE_MISSING"),
    (LINK, {"type": "mesh", "source": "hit", "slot": "hit", "path": "flag"}, "CE_LINK", f"{LINK}/source"),
    (LINK, {"type": "mesh", "source": "flag", "path": "flag", "uvs": []}, "CE_LINK", f"{LINK}/uvs"),
    (f"{SKIN}/flag/flag/timelines", False, "CE_LINK"),
    (f"{SKIN}/flag/flag/uvs", "all", "FIELD_VALUE"),
    (f"{SKIN}/cape/cape/weights/1/1/bone", "tial", "CE_UNKNOWN_NAME"),
    (f"{SKIN}/mask/mask/end", "flg", "CE_UNKNOWN_NAME"),
    (f"{SKIN}/tip/tip/rotaton", 3, "FIELD_UNKNOWN"),
    (f"{FIRE}/image", "flag.png", "CE_SEQUENCE"),
    (f"{FIRE}/sequence/count", 300, "CE_IMAGE_MISSING"),
    (f"{FIRE}/sequence/digits", 3, "CE_IMAGE_MISSING", f"{FIRE}/sequence"),
    (f"{FIRE}/sequence/count", 0, "FIELD_VALUE"),
    (f"{FIRE}/sequence/setup", 2, "A46"),
    (f"{FIRE}/sequence", "fire", "FIELD_VALUE"),
    (f"{HIT}/vertexCount", 5, "CE_POLYGON", f"{HIT}/vertices"),
    (f"{HIT}/vertexCount", ..., "FIELD_MISSING"),
    (f"{HIT}/vertices", ..., "CE_POLYGON", HIT),
    (f"{HIT}/vertices", [1, 1, 0, 0, 1] * 4, "CE_RAW_BONE_INDICES"),
    (f"{RAIL}/vertices", [0, 0], "CE_POLYGON"),
    (RAIL, {"type": "path", "vertexCount": 4, "vertices": [0] * 8}, "A33", f"{RAIL}/vertexCount"),
    ("/rig/constraints/0/animation", "openng", "CE_UNKNOWN_NAME"),
    ("/rig/constraints/0/property", ..., "CE_CONSTRAINT_SETTING"),
    ("/rig/constraints/0/time", 1, "CE_CONSTRAINT_SETTING"),
    ("/rig/constraints/0/bone", ..., "CE_CONSTRAINT_SETTING", "/rig/constraints/0/property"),
    ("/rig/constraints/0/scale", 0, "A37"),
    ("/rig/constraints/1/target", "gaol", "CE_UNKNOWN_NAME"),
    ("/rig/constraints/3/slot", "ral", "CE_UNKNOWN_NAME"),
    ("/rig/constraints/3/slot", "hit", "A36"),
    ("/rig/constraints/3/rotateMode", "chains", "FIELD_VALUE"),
    ("/rig/constraints/4/windGlobal", 1, "FIELD_VALUE"),
    ("/rig/events/step/int", 0.5, "FIELD_VALUE"),
    ("/rig/events/step/volume", 0.5, "A32"),
    ("/rig/events/bang/audio", 3, "FIELD_VALUE"),
    (f"{RULES}/deformMayFold/0/slot", "flg", "CE_UNKNOWN_NAME"),
    (f"{RULES}/deformMayFold/0/why", ..., "FIELD_MISSING"),
    (f"{RULES}/consumerDrivenMix/0/constraint", "ride", "CE_UNKNOWN_NAME"),
    (f"{RULES}/consumerDrivenMix/0/type", "path", "FIELD_VALUE"),
    (f"{RULES}/axes/0/through/1", "gaol", "CE_UNKNOWN_NAME"),
    (f"{RULES}/axes/0/tolerance", 90, "FIELD_VALUE"),
    (f"{RULES}/deformSliderCombinations/0/inputs/0/slider", "shut", "CE_UNKNOWN_NAME"),
    (f"{ACT}/tracks/0/keys/1/v", [1, 1, 1, 1], "CE_KEY_VALUE"),
    (f"{ACT}/tracks/1/keys/1/v", [30], "CE_KEY_VALUE"),
    (f"{ACT}/tracks/1/slot", "flag", "A45", f"{ACT}/tracks/1/keys"),
    (f"{ACT}/tracks/2/keys/0/v", "none", "CE_KEY_VALUE"),
    (f"{ACT}/tracks/2/keys/0/ease", "smooth", "CE_EASING"),
    (f"{ACT}/tracks/4/path", "rid", "CE_UNKNOWN_NAME"),
    (f"{ACT}/tracks/5/property", "position", "CE_TRACK_TARGET"),
    (f"{EACH}/knob", ..., "CE_KEY_VALUE", EACH),
    (f"{EACH}/knob", [1, 2], "CE_KEY_VALUE"),
    (f"{EACH}/lid", [1], "CE_KEY_VALUE"),
    ("/motion/groups/pair/1", "nob", "CE_UNKNOWN_NAME"),
    (f"{ACT}/ik/0/constraint", "ride", "CE_UNKNOWN_NAME"),
    (f"{ACT}/ik/0/keys", [], "CE_EMPTY_TRACK"),
    (f"{ACT}/ik/0/keys/1/mix", 50, "CE_KEY_VALUE"),
    (f"{ACT}/ik/0/keys/1/mix", ..., "CE_KEY_FIELDS", f"{ACT}/ik/0/keys/1"),
    (f"{ACT}/ik/0/keys/1/curve", [0.5, 0, 1, 1], "CE_CURVE_LENGTH"),
    (f"{ACT}/ik/-", {"constraint": "aim", "keys": [{"t": 0}]}, "CE_DUPLICATE_TRACK", f"{ACT}/ik/1"),
    (f"{ACT}/transform/0/keys/1/t", 2, "CE_KEY_PAST_DURATION"),
    (f"{ACT}/transform/0/keys/1/mixX", "1", "FIELD_VALUE"),
    (f"{DEFORM}/skin", "red", "CE_UNKNOWN_NAME", f"{DEFORM}/attachment"),
    (f"{DEFORM}/slot", "cap", "CE_UNKNOWN_NAME"),
    (DEFORM, {"slot": "tip", "attachment": "tip", "keys": [{"t": 0}]}, "CE_DEFORM", f"{DEFORM}/attachment"),
    (f"{DEFORM}/keys/1/fromVertex", 1, "CE_DEFORM"),
    (f"{DEFORM}/keys/1/fromVertex", 4, "CE_DEFORM"),
    (f"{DEFORM}/keys/1/offset", 0, "CE_DEFORM", f"{DEFORM}/keys/1/fromVertex"),
    (f"{DEFORM}/keys/1/vertices", ..., "CE_DEFORM", f"{DEFORM}/keys/1/fromVertex"),
    (f"{DEFORM}/keys/0/vertices", [0] * 12, "A35"),
    (f"{ACT}/sequence/0/keys/0/index", 2, "A46"),
    (f"{ACT}/sequence/0/keys/0/mode", "looped", "FIELD_VALUE"),
    (f"{ACT}/sequence/0/keys/0/ease", "smooth", "FIELD_UNKNOWN"),
    (
        f"{ACT}/sequence/0",
        {"slot": "cape", "attachment": "cape", "keys": [{"t": 0}]},
        "CE_SEQUENCE",
        f"{ACT}/sequence/0/attachment",
    ),
    (f"{FOLDER}/slots/1", "fir", "CE_UNKNOWN_NAME"),
    (f"{FOLDER}/slots/1", "cape", "CE_DRAW_ORDER"),
    (f"{FOLDER}/keys/0/offsets/0/slot", "hit", "CE_DRAW_ORDER"),
    (f"{FOLDER}/keys/0/offsets/0/offset", 2, "CE_DRAW_ORDER"),
    (f"{ACT}/events/0/name", "stp", "CE_UNKNOWN_NAME"),
    (f"{ACT}/events/0/volume", 1, "A32"),
    (f"{ACT}/events/1/t", 0.25, "CE_KEY_ORDER"),
    ("/motion/animations/opening/tracks/0/bone", "ld", "CE_UNKNOWN_NAME"),
]


def test_the_passing_twin_has_no_findings(tmp_path):
    assert stagehand(tmp_path).build().findings == []


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]}-{case[2]}")
def test_one_mistake_gets_one_finding(case, tmp_path):
    outcome = stagehand(tmp_path).edit(*case[:2]).build()
    found = [(code[: len(case[2])], pointer) for code, pointer in said(outcome)]
    assert found == [(case[2], case[3] if len(case) > 3 else case[0])], outcome.findings
    assert outcome.findings[0].line and outcome.findings[0].fix


def test_frames_of_different_sizes_are_a_doubt_until_a_size_is_given(tmp_path):
    project = stagehand(tmp_path)
    write_png(tmp_path / "images/fx/fire02.png", 5, 5)
    assert said(project.build()) == [("CE_SEQUENCE", f"{FIRE}/sequence")]
    assert project.edit(f"{FIRE}/width", 9).edit(f"{FIRE}/height", 9).build().findings == []


def test_keys_on_a_link_that_follows_its_source_are_a_doubt(tmp_path):
    keyed = {"skin": "red", "slot": "flag", "attachment": "flag", "keys": [{"t": 0, "vertices": [1, 1]}]}
    project = stagehand(tmp_path).edit(DEFORM, keyed)
    assert said(project.build()) == [("CE_DEFORM", f"{DEFORM}/attachment")]
    assert project.edit(f"{LINK}/timelines", False).build().findings == []


def test_faults_of_syntax_in_a_short_skin_point_where_they_are_written(tmp_path):
    project = stagehand(tmp_path).edit(f"{SKIN}/tip/tip/x", float("nan"))
    project.rig = json.dumps(project.rig).replace('"end": "flag"', '"end": "flag", "end": "hit"')
    assert said(project.build()) == [
        ("JSON_DUPLICATE_KEY", f"{SKIN}/mask/mask/end"),
        ("JSON_SYNTAX", f"{SKIN}/tip/tip/x"),
    ]


def test_mutated_specs_get_findings_and_never_an_exception(tmp_path):
    odd = [..., None, True, 0, -1, 1, 0.5, 1e9, 1e-300, "", "?", "*", [], {}, [[]], [0, 0]]
    chance, project = random.Random(3), stagehand(tmp_path)
    sound = {"rig": project.rig, "motion": project.motion}
    for _ in range(150):
        vars(project).update(specs := copy.deepcopy(sound))
        for _ in range(chance.choice([1, 1, 2, 4])):
            spots = [spot for name, spec in specs.items() for spot in places(spec, f"/{name}")]
            pointer, old = chance.choice(spots)
            alike = [value for _, value in spots if type(value) is type(old)]
            project.edit(pointer, chance.choice(chance.choice([odd, alike])))
        outcome = project.build()
        assert outcome.ok == (outcome.gate is not None and outcome.gate.ok)
        for finding in outcome.findings:
            assert finding.file.startswith(str(tmp_path)) and finding.line and finding.fix, finding
