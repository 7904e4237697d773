"""One mistake gets one finding, in the author's file; several get one each."""

import copy
import json
import random

import pytest

from support.specs import creature, cut, minimal, track, write_png
from support.whole_specs import places, said

SKIN = "/rig/skins/default"
ARM = f"{SKIN}/arm/arm"
RING = f"{SKIN}/mouth/mouth/generator"
WAVE = "/motion/animations/wave"
TRACKS = f"{WAVE}/tracks"
NOD = "/motion/animations/nod"
PART = "/manifest/parts"

# The edit, the code, and where the finding points if that is not at the edit.
CREATURE = [
    ("/rig/spec", "rigc-rig/0", "FIELD_VALUE"),
    ("/rig/name", ..., "FIELD_MISSING"),
    ("/rig/skeleton", ..., "CE_NO_STAGE"),
    ("/rig/skeleton/width", "400", "FIELD_VALUE"),
    ("/rig/skeleton/spine", "4.3", "FIELD_UNKNOWN"),
    ("/rig/images", "art", "CE_IMAGE_MISSING"),
    ("/rig/images", ..., "CE_IMAGE_MISSING"),
    ("/rig/bones/5/length", "30", "FIELD_VALUE"),
    ("/rig/constraints/0/type", ..., "FIELD_MISSING"),
    ("/rig/bones", [], "FIELD_VALUE"),
    ("/rig/bones/1/x", "1,5", "FIELD_VALUE"),
    ("/rig/bones/1/y", 1e300, "FIELD_VALUE"),
    ("/rig/bones/2/rotaton", 3, "FIELD_UNKNOWN"),
    ("/rig/bones/2/transform", "noScale", "FIELD_UNKNOWN"),
    ("/rig/bones/2/inherit", "none", "FIELD_VALUE"),
    ("/rig/bones/2/parent", "bdy", "CE_UNKNOWN_NAME"),
    ("/rig/bones/2/parent", "jaw", "CE_PARENT_ORDER"),
    ("/rig/bones/2/parent", "upper", "CE_PARENT_ORDER"),
    ("/rig/bones/1/name", "bodi", "CE_UNKNOWN_NAME"),
    ("/rig/bones/1/name", ..., "FIELD_MISSING"),
    ("/rig/bones/3", "lower", "FIELD_VALUE"),
    ("/rig/bones/1/scaleX", 0, "CE_FLAT_BONE", "/rig/bones/1"),
    ("/rig/bones/-", {"name": "jaw", "parent": "root"}, "CE_DUPLICATE_NAME", "/rig/bones/8/name"),
    ("/rig/bones/-", {"name": "__proto__", "parent": "root"}, "CE_UNSAFE_NAME", "/rig/bones/8/name"),
    ("/rig/bones/2/from", {"anchor": "hip"}, "CE_NEEDS_MANIFEST"),
    ("/rig/bones/2/from", {}, "CE_BONE_FROM"),
    ("/rig/slots/1/bone", "chest", "CE_UNKNOWN_NAME"),
    ("/rig/slots/1/name", 7, "FIELD_VALUE"),
    ("/rig/slots/1/attachment", ..., "CE_NO_SETUP_POSE", "/rig/slots/1"),
    ("/rig/slots/1/attachment", "torzo", "CE_UNKNOWN_NAME"),
    ("/rig/slots/1/color", "red", "FIELD_VALUE"),
    ("/rig/slots/3/attachment", "open", "CE_TWO_AUTHORS", "/motion/setup/eyes"),
    ("/rig/ik", [], "FIELD_UNKNOWN"),
    (f"{SKIN}/torso/torso/image", "tors.png", "CE_IMAGE_MISSING"),
    (f"{SKIN}/torso/torso/image", "../rig.json", "IMAGE_UNREADABLE"),
    (f"{SKIN}/torso/torso/image", ..., "CE_REGION_SIZE", f"{SKIN}/torso/torso"),
    (f"{SKIN}/eyes/wink", {"width": 4, "height": 4}, "A08_REGION_NAMES_MATCH_ATTACHMENTS"),
    (f"{SKIN}/torso/torso/width", 0, "A03_REGION_WIDTH_HEIGHT_FINITE"),
    (f"{SKIN}/torso/torso/path", "arm:l", "CE_UNSAFE_NAME"),
    (f"{SKIN}/torso/torso/path", "two\nlines", "CE_UNSAFE_NAME"),
    (f"{SKIN}/torso/torso/path", "torso ", "CE_UNSAFE_NAME"),
    (f"{SKIN}/torso/torso/path", "tail", "CE_DUPLICATE_REGION"),
    (f"{SKIN}/torso/torso/type", "regoin", "FIELD_VALUE"),
    (f"{ARM}/type", ..., "FIELD_MISSING"),
    (f"{ARM}/triangles", ..., "CE_MESH_GEOMETRY", ARM),
    (f"{ARM}/triangles/2", 9, "A04_MESH_TRIANGLES_AND_ENCODING"),
    (f"{ARM}/uvs/0", 2, "A22_MESH_UVS_IN_UNIT_RANGE"),
    (f"{ARM}/hull", 8, "CE_MESH_GEOMETRY"),
    (f"{ARM}/vertices", [0] * 8, "CE_MESH_GEOMETRY"),
    (f"{ARM}/weights/3", ..., "CE_MESH_GEOMETRY", f"{ARM}/weights"),
    (f"{ARM}/weights/1/0/bone", "lowr", "CE_UNKNOWN_NAME"),
    (f"{ARM}/weights/1/0/weight", 0.9, "A20_MESH_WEIGHTS_COHERENT", f"{ARM}/weights/1"),
    (f"{RING}/center", [2, 2], "CE_GENERATOR"),
    (f"{RING}/hull/2", [15, 99], "CE_GENERATOR"),
    (f"{RING}/inner", 1, "FIELD_VALUE"),
    (f"{RING}/controls/-", "jaw", "CE_DUPLICATE_NAME", f"{RING}/controls/1"),
    ("/rig/constraints/0/target", "raech", "CE_UNKNOWN_NAME"),
    ("/rig/constraints/1/properties/angle", {"to": {}}, "FIELD_UNKNOWN"),
    ("/rig/constraints/2/type", "spring", "FIELD_VALUE"),
    ("/rig/constraints/2/damping", 1.5, "A23_PHYSICS_CONSTRAINT_EFFECTIVE"),
    ("/rig/constraints/2/rotate", "1", "FIELD_VALUE"),
    ("/rig/invariants/axisBone", "axis", "CE_UNKNOWN_NAME"),
    (
        "/rig/invariants/waive",
        [{"code": "A05", "target": "x", "why": "y"}],
        "CE_WAIVER",
        "/rig/invariants/waive/0/code",
    ),
    ("/motion/spec", "rigc-rig/1", "CE_WRONG_SPEC", "/motion"),
    ("/motion/archetype", "other", "CE_ARCHETYPE"),
    ("/motion/easings/smooth", [0, 1], "FIELD_VALUE"),
    ("/motion/groups/tails/1", "tail3", "CE_UNKNOWN_NAME"),
    ("/motion/physics/sway", {"bone": "tail1", "x": 1}, "CE_TWO_AUTHORS"),
    ("/motion/physics/flick/mass", 0, "A23_PHYSICS_CONSTRAINT_EFFECTIVE"),
    ("/motion/setup/eyes/attachment", "wink", "CE_UNKNOWN_NAME"),
    ("/motion/mix/pairs/0/1", "nodd", "CE_UNKNOWN_NAME"),
    (f"{WAVE}/duration", 2, "CE_DURATION"),
    (f"{WAVE}/duration", 0.6, "CE_DURATION"),
    (f"{WAVE}/duration", ..., "FIELD_MISSING"),
    (f"{NOD}/tracks/0/keys/1/t", 0.500034, "CE_KEY_PAST_DURATION"),
    (f"{NOD}/tracks/0/keys/1/t", "end", "FIELD_VALUE"),
    (f"{NOD}/tracks/0/keys", [], "CE_EMPTY_TRACK"),
    (f"{NOD}/tracks/0/bone", ..., "CE_TRACK_TARGET", f"{NOD}/tracks/0"),
    (f"{NOD}/tracks/0/property", "translate", "CE_KEY_VALUE", f"{NOD}/tracks/0/keys/0/v"),
    (f"{NOD}/tracks/0/property", "rgba", "CE_TRACK_TARGET"),
    (f"{NOD}/tracks/0/property", "translateY", "FIELD_VALUE"),
    (
        f"{NOD}/tracks/-",
        track("bone", "jaw", "translatey", (0, [1])),
        "CE_DUPLICATE_TRACK",
        f"{NOD}/tracks/1",
    ),
    (f"{TRACKS}/0/bone", "belly", "CE_UNKNOWN_NAME"),
    (f"{TRACKS}/0/bone", "tails", "CE_TRACK_TARGET"),
    (f"{TRACKS}/0/keys/0/t", -1, "CE_KEY_ORDER"),
    (f"{TRACKS}/0/keys/1/t", 0, "CE_KEY_ORDER"),
    (f"{TRACKS}/0/keys/1/v", [9], "CE_KEY_VALUE"),
    (f"{TRACKS}/0/keys/1/v", 9, "FIELD_VALUE"),
    (f"{TRACKS}/0/keys/1/v", {"body": [0, 9]}, "CE_KEY_VALUE"),
    (f"{TRACKS}/0/keys/0/ease", "smoth", "CE_UNKNOWN_NAME"),
    (f"{TRACKS}/0/keys/0/curve", [0] * 8, "CE_EASING", f"{TRACKS}/0/keys/0/ease"),
    (f"{TRACKS}/0/keys/1/curve", [0.25, 0, 0.75, 10], "CE_CURVE_LENGTH"),
    (f"{TRACKS}/0/keys/2/ease", "smooth", "CE_EASING"),
    (f"{TRACKS}/1/stagger", 0.5, "CE_KEY_PAST_DURATION", f"{TRACKS}/1/keys/1/t"),
    (f"{TRACKS}/2/keys/0/ease", "stepped", "CE_EASING"),
    (f"{TRACKS}/2/keys/1/v", "closed", "CE_UNKNOWN_NAME"),
    (f"{TRACKS}/3/keys/1/v", [255, 128, 0, 1], "CE_KEY_VALUE"),
    (f"{WAVE}/drawOrder/0/offsets/0/offset", -5, "CE_DRAW_ORDER"),
    (f"{WAVE}/drawOrder/0/offsets/1/offset", 0, "CE_DRAW_ORDER"),
    (f"{WAVE}/drawOrder/0/offsets/1/slot", "arm", "CE_DRAW_ORDER"),
    (f"{WAVE}/drawOrder/0/offsets/1/slot", "tial", "CE_UNKNOWN_NAME"),
    (f"{WAVE}/drawOrder/0/ease", "smooth", "FIELD_UNKNOWN"),
]
CUT = [
    ("/rig/bones/1/x", 4, "CE_TWO_AUTHORS"),
    ("/rig/bones/1/from/anchor", "nek", "CE_UNKNOWN_NAME"),
    ("/rig/bones/2/from/anchor", "tip", "CE_BONE_FROM", "/rig/bones/2/from"),
    ("/rig/bones/3/from/meshCenter", "hair", "CE_BONE_FROM"),
    ("/rig/bones/4/from/rotation", "anchor", "CE_BONE_FROM"),
    (
        "/rig/skins",
        {"default": {"eye": {"half": {"image": "art/half.png"}}}},
        "CE_TWO_AUTHORS",
        f"{PART}/1/rig_slot",
    ),
    ("/manifest/crop/h", "100", "FIELD_VALUE"),
    ("/manifest/axis/unit", [1, 0], "CE_MANIFEST"),
    (f"{PART}/0/slot", "plat", "CE_UNKNOWN_NAME"),
    (f"{PART}/0/image", "art/none.png", "CE_IMAGE_MISSING"),
    (f"{PART}/0/mesh", {"kind": "ribbon", "rows": 3, "chain": ["tip"]}, "CE_MANIFEST"),
    (f"{PART}/1/size", [21, 10], "CE_MANIFEST", f"{PART}/1/states/half"),
    (f"{PART}/1/rig_slot", "eyes", "CE_UNKNOWN_NAME"),
    (f"{PART}/3/mesh/kind", ..., "FIELD_MISSING"),
    (f"{PART}/2/draw_order", -1, "CE_MANIFEST"),
    (f"{PART}/2/polygon", ..., "CE_MANIFEST", f"{PART}/2/mesh"),
    (f"{PART}/2/polygon/0", [150, 65], "CE_GENERATOR"),
    (f"{PART}/2/mesh/control_bone", "lip", "CE_UNKNOWN_NAME"),
]
WARNINGS = [
    (creature, "/rig/bones/-", {"name": "Jaw", "parent": "root"}, "CE_LOOKALIKE_NAMES"),
    (creature, "/rig/bones/-", {"name": "stray"}, "CE_SECOND_ROOT"),
    (creature, f"{RING}/controls/0", "body", "CE_DUPLICATE_NAME"),
    (creature, f"{SKIN}/tail/tail/generator/chain", ["body", "tail1", "tail2"], "CE_DUPLICATE_NAME"),
    (creature, "/rig/slots/-", {"name": "hat", "bone": "root"}, "CE_SLOT_UNFILLED"),
    (creature, "/rig/constraints/0/bones", ["upper", "tail2"], "CE_CONSTRAINT_SETTING"),
    (creature, "/rig/constraints/1/mixX", 1, "CE_CONSTRAINT_SETTING"),
    (
        creature,
        "/rig/constraints/1/properties",
        {"y": {"to": {"y": {}, "rotate": {}}}},
        "CE_CONSTRAINT_SETTING",
    ),
    (creature, f"{TRACKS}/-", track("bone", "body", "translatex", (0, [1])), "CE_TRACKS_OVERLAP"),
    (creature, f"{TRACKS}/0/keys/1/curve", [0.25, 0, 0.75, 1] * 2, "CE_EASING"),
    (creature, "/motion/animations/2", {"duration": 0}, "CE_UNSAFE_NAME"),
    (cut, f"{PART}/1/states/shut", "art/none.png", "CE_STATE_MISSING"),
]


def expected(case):
    return case[2], case[3] if len(case) > 3 else case[0]


@pytest.mark.parametrize("make", [minimal, creature, cut])
def test_the_passing_twins_have_no_findings(make, tmp_path):
    assert make(tmp_path).build().findings == []


@pytest.mark.parametrize(
    ("make", "case"),
    [(creature, case) for case in CREATURE] + [(cut, case) for case in CUT],
    ids=lambda value: f"{value[0]}-{value[2]}" if isinstance(value, tuple) else "",
)
def test_one_mistake_gets_one_finding(make, case, tmp_path):
    project = make(tmp_path).edit(*case[:2])
    outcome = project.build()
    assert said(outcome) == [expected(case)]
    assert outcome.findings[0].line and outcome.findings[0].fix
    assert not project.out.exists()


@pytest.mark.parametrize(("make", "pointer", "value", "code"), WARNINGS)
def test_a_doubt_is_said_and_still_builds(make, pointer, value, code, tmp_path):
    outcome = make(tmp_path).edit(pointer, value).build()
    assert outcome.ok
    assert [finding.code for finding in outcome.findings] == [code]


def subject(case):
    """The bone, attachment, track or the like that a case spoils."""
    steps = case[0].replace("/motion/physics/sway", "/rig/constraints/2").split("/")
    return "/".join(
        steps[: {"skins": 5, "animations": 6 if "/wave/tracks" in case[0] else 4}.get(steps[2], 4)]
    )


def test_any_five_independent_mistakes_get_five_findings(tmp_path):
    # These take away what other mistakes would be made in, or measured against.
    sweeping = (
        "/rig/name",
        "/rig/images",
        "/rig/bones",
        "/rig/skeleton",
        SKIN,
        "/motion/spec",
        f"{WAVE}/duration",
    )
    sweeping += ("/rig/bones/1/name", "/rig/bones/3", "/rig/bones/2/from", "/rig/slots/1/name")
    cases = [
        case
        for case in CREATURE
        if case[0] not in sweeping and case[2] != "A08_REGION_NAMES_MATCH_ATTACHMENTS"
    ]
    chance = random.Random(5)
    for _ in range(80):
        chosen = list({subject(case): case for case in chance.sample(cases, 20)}.values())[:5]
        project = creature(tmp_path)
        for case in chosen:
            project.edit(*case[:2])
        assert said(project.build()) == sorted(map(expected, chosen)), chosen


def test_syntax_shape_reference_time_and_gate_mistakes_arrive_together(tmp_path):
    project = creature(tmp_path)
    project.edit(f"{ARM}/weights/0/0/weight", 0.5).edit("/rig/slots/1/bone", "bdy")
    project.edit(f"{TRACKS}/0/keys/2/t", 3).edit(f"{NOD}/loop", "yes")
    project.rig = json.dumps(project.rig, indent=1).replace('"y": 100', '"y": 100,\n"y": 90')
    findings = project.build().findings
    assert [finding.code for finding in findings] == [
        *("JSON_DUPLICATE_KEY", "CE_UNKNOWN_NAME", "A20_MESH_WEIGHTS_COHERENT"),
        *("CE_KEY_PAST_DURATION", "FIELD_VALUE"),
    ]
    assert '"bdy"' in project.rig.split("\n")[findings[1].line - 1]
    assert findings[1].fix == 'did you mean "body"?'


def test_an_unknown_bone_hides_nothing_else_in_its_mesh_or_spring(tmp_path):
    cases = [
        (f"{ARM}/weights/0/0/bone", "uper", "CE_UNKNOWN_NAME"),
        (f"{ARM}/weights/2/0/weight", 0.5, "A20_MESH_WEIGHTS_COHERENT", f"{ARM}/weights/2"),
        (f"{ARM}/uvs/0", 2, "A22_MESH_UVS_IN_UNIT_RANGE"),
        ("/motion/physics/flick/bone", "tial2", "CE_UNKNOWN_NAME"),
        ("/motion/physics/flick/mass", 0, "A23_PHYSICS_CONSTRAINT_EFFECTIVE"),
    ]
    project = creature(tmp_path)
    for case in cases:
        project.edit(*case[:2])
    assert said(project.build()) == sorted(map(expected, cases))


@pytest.mark.parametrize(
    ("pointer", "value", "place", "hint"),
    [
        (f"{SKIN}/torso", {"image": "torso.png"}, "", "PLACEHOLDER"),
        (
            "/rig/constraints/1",
            {"name": "follow", "type": "transform", "bones": ["jaw"], "target": "reach"},
            "/target",
            '"source"',
        ),
    ],
)
def test_a_common_misreading_is_named_once(pointer, value, place, hint, tmp_path):
    outcome = creature(tmp_path).edit(pointer, value).build()
    assert [at for _, at in said(outcome)] == [pointer + place]
    assert hint in outcome.findings[0].fix


def test_an_attachment_with_no_image_shows_the_file_of_its_name(tmp_path):
    project = creature(tmp_path).edit(f"{SKIN}/torso/torso", {"width": 4, "height": 5})
    project.edit(f"{ARM}/image", ...).edit(f"{SKIN}/mouth/mouth/image", ...)
    attachments = project.skeleton()["skins"][0]["attachments"]
    assert attachments["torso"]["torso"] == {"width": 4, "height": 5}
    assert attachments["arm"]["arm"]["width"] == 80
    assert "../images/torso.png" in (project.out / "skeleton.atlas").read_text()


def test_a_file_that_cannot_be_parsed_does_not_hide_the_other(tmp_path):
    project = creature(tmp_path).edit(f"{TRACKS}/0/keys/0/ease", "smoth")
    project.rig = '{"spec": "rigc-rig/1" "name"}'
    assert [finding.code for finding in project.build().findings] == ["JSON_SYNTAX", "CE_UNKNOWN_NAME"]


def test_a_misspelt_key_does_not_hide_mistakes_beneath_it(tmp_path):
    project = creature(tmp_path).edit(f"{TRACKS}/0/keys/0/ease", "smoth")
    wave = project.motion["animations"]["wave"]
    wave["traks"] = wave.pop("tracks")
    assert said(project.build()) == [
        ("CE_UNKNOWN_NAME", f"{WAVE}/traks/0/keys/0/ease"),
        ("FIELD_UNKNOWN", f"{WAVE}/traks"),
    ]


def test_a_misspelt_slot_in_a_skin_costs_one_finding_and_no_slot(tmp_path):
    project = creature(tmp_path)
    skin = project.rig["skins"]["default"]
    skin["eys"] = skin.pop("eyes")
    assert said(project.build()) == [("CE_UNKNOWN_NAME", f"{SKIN}/eys")]


def test_a_constraint_is_not_called_muted_because_its_track_is_broken(tmp_path):
    project = creature(tmp_path).edit("/rig/constraints/2/mix", 0).edit(f"{TRACKS}/4/keys/1/v", [2])
    assert said(project.build()) == [("CE_KEY_VALUE", f"{TRACKS}/4/keys/1/v")]


def test_a_slot_that_is_left_out_cannot_be_keyed(tmp_path):
    project = creature(tmp_path).edit("/rig/slots/-", {"name": "hat", "bone": "root"})
    project.edit(f"{WAVE}/drawOrder/0/offsets/0/slot", "hat")
    assert said(project.build()) == [("CE_SLOT_UNFILLED", f"{WAVE}/drawOrder/0/offsets/0/slot")]


def test_bone_indices_need_to_be_asked_for(tmp_path):
    project = creature(tmp_path).edit(f"{ARM}/weights", ...).edit(f"{ARM}/vertices", [1, 2, 0, 0, 1] * 4)
    assert said(project.build()) == [("CE_RAW_BONE_INDICES", f"{ARM}/vertices")]
    arm = project.edit(f"{ARM}/boneIndexing", "raw").skeleton()["skins"][0]["attachments"]["arm"]["arm"]
    assert arm["vertices"] == [1, 2, 0, 0, 1] * 4
    assert "boneIndexing" not in arm


def test_keys_that_are_one_time_in_float32_are_refused(tmp_path):
    project = creature(tmp_path).edit(f"{TRACKS}/2/keys/2/t", 0.500000001)
    assert said(project.build()) == [("CE_KEY_ORDER", f"{TRACKS}/2/keys/2/t")]


def test_a_colon_in_the_images_folder_is_one_finding(tmp_path):
    project = creature(tmp_path).edit("/rig/images", "v:2")
    (tmp_path / "images").rename(tmp_path / "v:2")
    assert [finding.code for finding in project.build().findings] == ["CE_UNSAFE_NAME"]


def test_an_attachment_called_constructor_is_warned_of_only_where_skins_would_trip(tmp_path):
    project = minimal(tmp_path).edit(f"{SKIN}/box/constructor", {"image": "box.png"})
    assert project.build().findings == []
    project.edit("/rig/skins/red", {"box": {"box": {"image": "box.png"}}})
    assert said(outcome := project.build()) == [("CE_UNSAFE_NAME", f"{SKIN}/box/constructor")]
    assert outcome.ok


def test_a_name_in_the_other_unicode_form_says_so(tmp_path):
    project = minimal(tmp_path).edit("/rig/bones/-", {"name": "\u00e9", "parent": "root"})
    (finding,) = project.edit("/rig/slots/0/bone", "e\u0301").build().findings
    assert "Unicode forms" in finding.fix


def test_images_that_share_a_basename_are_kept_apart_by_path(tmp_path):
    project = minimal(tmp_path).edit(f"{SKIN}/box/other", {"image": "left/box.png"})
    write_png(tmp_path / "images/left/box.png", 3, 3)
    assert said(project.build()) == [("CE_DUPLICATE_REGION", f"{SKIN}/box/other/image")]
    assert project.edit(f"{SKIN}/box/other/path", "left/box").build().findings == []


ODD = [
    ...,
    None,
    True,
    0,
    -1,
    1,
    0.5,
    1e9,
    -1e9,
    1e-300,
    10**40,
    "",
    "?",
    "a\0b",
    "x" * 300,
    [],
    {},
    [[]],
    [0, 0],
]


@pytest.mark.parametrize("make", [creature, cut])
def test_mutated_specs_get_findings_and_never_an_exception(make, tmp_path):
    chance = random.Random(11)
    project = make(tmp_path)
    sound = {name: spec for name in ("rig", "motion", "manifest") if (spec := getattr(project, name))}
    greens = 0
    for _ in range(200):
        vars(project).update(specs := copy.deepcopy(sound))
        for _ in range(chance.choice([1, 1, 2, 4])):
            spots = [spot for name, spec in specs.items() for spot in places(spec, f"/{name}")]
            pointer, old = chance.choice(spots)
            alike = [value for _, value in spots if type(value) is type(old)]
            project.edit(pointer, chance.choice(chance.choice([ODD, alike])))
        outcome = project.build()
        greens += outcome.ok
        assert outcome.ok == (outcome.gate is not None and outcome.gate.ok)
        for finding in outcome.findings:
            assert finding.file.startswith(str(tmp_path)) and finding.line and finding.fix, finding
    assert 10 < greens < 190
