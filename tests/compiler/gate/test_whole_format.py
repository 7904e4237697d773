"""The assertions about events, constraints, skins, tints, sequences and deforms, one fault at a time."""

import pytest

from bonesmith.compiler.gate.rulebook import RULES
from bonesmith.compiler.gate.waivers import WAIVABLE, needed_waivers
from bonesmith.engine.freeze.skeleton import freeze
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.spine.export import read_export
from support.exports import BODY, DECLARING_ALL, REMOVE, RIBBON, RING, STAGE, TAIL, TIP, verdict, weighted

PUSH = "/animations/push"
DEFORM = f"{PUSH}/attachments/default/tail/tail/deform"
FRAMES = f"{PUSH}/attachments/default/body/body/sequence"
TINTS = f"{PUSH}/slots/body"
LINK = f"{RIBBON}2"
ADDED = "/constraints/2"


def animation(name, body):
    """Edits that add an animation whose last key is at 0."""
    return {f"/animations/{name}": body, f"meta/animations/{name}": {"duration": 0}}


def slider(name, **fields):
    return {"type": "slider", "name": name, "animation": name} | fields


def turning(bone, timeline="rotate"):
    return {"bones": {bone: {timeline: [{"value": 5}]}}}


def shifting(y):
    """A deform key that moves the ribbon's lower left vertex; at y = 8 it meets the one above it."""
    return {"offset": 2, "vertices": [0, y, 0, y]}


EVENT = {"/events/step": {"audio": "step.ogg"}, f"{PUSH}/events": [{"name": "step", "volume": 0.5}] * 2}
IK_KEYS = {"/constraints/0/mix": 0, f"{PUSH}/ik/reach": [{"mix": 0}, {"time": 0.2}]}
COPY = {
    "/constraints/-": {
        "type": "transform",
        "name": "copy",
        "bones": ["mass"],
        "source": "goal",
        "properties": {"x": {"to": {"y": {}}}},
        "mixY": 0,
    },
    f"{PUSH}/transform/copy": [{"mixY": 0.5}],
}
PATH = {
    "/skins/0/attachments/eye/rail": {
        "type": "path",
        "vertexCount": 6,
        "vertices": [-1, 0, 0, 0, 1, 0, 8, 0, 9, 0, 10, 0],
        "lengths": [9, 9],
    },
    "/constraints/-": {"type": "path", "name": "ride", "bones": ["mass"], "slot": "eye"},
}
MUTED_PATH = PATH | {f"{ADDED}/mixRotate": 0, f"{ADDED}/mixX": 0}
DIAL = animation("dial", turning("mass")) | {
    "/constraints/-": slider("dial", bone="goal", property="x", scale=0.1)
}
TWO_SLIDERS = (
    animation("one", turning("mass", "translatex"))
    | animation("two", {"bones": {"mass": {"translate": [{"x": 1}]}}})
    | {"/constraints": [slider("one"), slider("two", additive=True)]}
)
DRIVER = animation("dial", {"ik": {"reach": [{"mix": 0.5}]}}) | {
    "/constraints/1": {"type": "ik", "name": "reach", "bones": ["upper"], "target": "goal"},
    "/constraints/0": slider("dial"),
}
SKIN = {"/skins/-": {"name": "hat", "bones": ["piston"], "ik": ["reach"]}} | dict.fromkeys(
    ("/bones/6/skin", "/bones/7/skin", "/constraints/0/skin"), True
)
DARK = {"/slots/0/dark": "000000", f"{TINTS}/rgb2": [{"light": "ffffff", "dark": "102030"}]}
SPLIT = {f"{TINTS}/rgb": [{"color": "ff0000"}], f"{TINTS}/alpha": [{"value": 1}]}
LINKED = {LINK: {"type": "linkedmesh", "path": "tail", "source": "tail"}}
FLIPBOOK = {
    f"{BODY}/path": "f",
    f"{BODY}/sequence": {"count": 2, "setup": 1},
    FRAMES: [{"mode": "loop", "delay": 0.1}, {"time": 0.2, "mode": "once", "index": 1}],
}
BULGE = {DEFORM: [{}, {"time": 0.5} | shifting(7)]}
LIFTS = (
    animation("one", {"attachments": {"default": {"tail": {"tail": {"deform": [shifting(5)]}}}}})
    | animation("two", {"attachments": {"default": {"tail": {"tail": {"deform": [shifting(2)]}}}}})
    | {
        "/constraints": [slider("one", additive=True), slider("two", additive=True, mix=0)],
        f"{PUSH}/slider/two/mix": [{}],
        "meta/invariants/deformSliderCombinations": [
            {"inputs": [{"slider": "one", "value": 0}, {"slider": "two", "value": 0}]}
        ],
    }
)
SECOND_LIFT = "/animations/two/attachments/default/tail/tail/deform/0"
OUT_OF_ORDER = weighted(*[[(TAIL, 0, 0, 0.5), (TIP, 0, 0, 0.5)]] * 3, [(TIP, 0, 0, 0.5), (TAIL, 0, 0, 0.5)])
TWICE = weighted(*[[(TAIL, 0, 0, 0.5), (TAIL, 0, 0, 0.5)]] * 4)
BOW_TIE = {"type": "clipping", "vertexCount": 4, "vertices": [0, 0, 9, 9, 9, 0, 0, 9]}
FLATTEN = "/animations/idle/bones/upper/scale"
COLLAPSE = {FLATTEN: [{"y": 0, "curve": "stepped"}, {"time": 0.4}]}

# The code; the passing twin; the fault; its pointer; words of its message or fix; its severity in a spec
# and on a bare export (None where that skips the rule).
FAIL, LENIENT, WARN, DECLARED = ("fail", "fail"), ("fail", "warn"), ("warn", "warn"), ("fail", None)
CASES = [
    ("A03", {}, {f"{BODY}/width": 0}, f"{BODY}/width", "width 0", LENIENT),
    ("A03", {}, {f"{BODY}/width": -8}, f"{BODY}/width", "negative scale", FAIL),
    ("A10", {}, COLLAPSE, f"{FLATTEN}/0/y", "keyed to 0", LENIENT),
    ("A10", {"/constraints/1/bone": "lower"}, COLLAPSE, f"{FLATTEN}/0/y", "small scale", FAIL),
    ("A10", {}, {"/bones/1/scaleY": 0}, "/bones/1/scaleY", "has scaleY 0", FAIL),
    ("A20", {}, {f"{RING}/vertices/19": 0.9}, f"{RING}/vertices/15", "sum to 0.9", FAIL),
    ("A22", {}, {f"{RING}/uvs/0": -0.02}, f"{RING}/uvs/0", "off its image", LENIENT),
    ("A22", {}, {f"{RING}/uvs/0": 1.5}, f"{RING}/uvs/0", "u = 1.5", FAIL),
    ("A32", EVENT, {f"{PUSH}/events": [{"name": "stp"}]}, f"{PUSH}/events/0/name", 'mean "step"', FAIL),
    (
        "A32",
        EVENT,
        {f"{PUSH}/events": [{"name": "step", "time": t} for t in (0.2, 0.1)]},
        f"{PUSH}/events/1/time",
        "in order",
        FAIL,
    ),
    (
        "A32",
        EVENT,
        {"/events/step": {}, f"{PUSH}/events/1": REMOVE},
        f"{PUSH}/events/0/volume",
        "no audio",
        LENIENT,
    ),
    ("A33", {}, {f"{BODY}2": BOW_TIE}, f"{BODY}2/vertices", "crosses itself", LENIENT),
    ("A34", {}, {f"{PUSH}/ik/reech": [{}]}, f"{PUSH}/ik/reech", 'mean "reach"', FAIL),
    ("A34", {}, {f"{PUSH}/ik/sway": [{}]}, f"{PUSH}/ik/sway", 'under "physics"', FAIL),
    ("A34", {}, {f"{PUSH}/ik/reach": []}, f"{PUSH}/ik/reach", "no keys", FAIL),
    ("A35", BULGE, {f"{DEFORM}/1/offset": 9}, f"{DEFORM}/1/vertices", "outside", FAIL),
    (
        "A35",
        {},
        {f"{PUSH}/attachments/default/body/body/deform": [{}]},
        f"{PUSH}/attachments/default/body/body/deform",
        "no vertices",
        FAIL,
    ),
    (
        "A35",
        {},
        {f"{PUSH}/attachments/default/tail/tial/deform": [{}]},
        f"{PUSH}/attachments/default/tail/tial/deform",
        "default/tail/tail",
        FAIL,
    ),
    ("A36", PATH, {f"{ADDED}/bones": []}, f"{ADDED}/bones", "no bones", LENIENT),
    ("A36", PATH, {f"{ADDED}/slot": "tail"}, f"{ADDED}/slot", "no path", LENIENT),
    (
        "A36",
        MUTED_PATH | {f"{PUSH}/path/ride/mix": [{}]},
        {f"{PUSH}/path": {}},
        f"{ADDED}/mixRotate",
        "does nothing",
        LENIENT,
    ),
    ("A37", DIAL, {"/animations/dial": {}}, f"{ADDED}/animation", "no keys", LENIENT),
    ("A37", DIAL, {f"{ADDED}/loop": True}, f"{ADDED}/loop", "no length", LENIENT),
    ("A37", DIAL, {f"{ADDED}/scale": 0}, f"{ADDED}/scale", "never moves", LENIENT),
    ("A37", DIAL, {f"{ADDED}/mix": 0}, f"{ADDED}/mix", "does nothing", LENIENT),
    ("A38", SKIN, {"/bones/7/skin": False}, "/bones/7/skin", "active in every skin", LENIENT),
    (
        "A38",
        SKIN,
        {"/constraints/0/skin": False},
        "/constraints/0/skin",
        'lists ik constraint "reach"',
        LENIENT,
    ),
    ("A38", SKIN, {"/skins/1/ik": []}, "/constraints/0/skin", "never active", WARN),
    ("A38", {}, {"/bones/8/skin": True}, "/bones/8/skin", "no skin lists it", WARN),
    ("A39", BULGE, {f"{DEFORM}/1": {"time": 0.5} | shifting(12)}, f"{DEFORM}/1", "vertices 0, 1, 2", FAIL),
    ("A39", BULGE, {f"{DEFORM}/0/curve": [0.1, 2, 0.4, 2]}, f"{DEFORM}/1", "between keys", FAIL),
    ("A40", TWO_SLIDERS, {"/constraints/1/additive": False}, "/constraints/1", '"additive": true', LENIENT),
    (
        "A40",
        TWO_SLIDERS,
        {f"/animations/{name}/slots/eye/alpha": [{}] for name in ("one", "two")},
        "/constraints/1",
        "cannot add",
        LENIENT,
    ),
    (
        "A42",
        DRIVER,
        {"/constraints/0": REMOVE, "/constraints/-": slider("dial")},
        "/constraints/1",
        'before "reach"',
        LENIENT,
    ),
    ("A42", DRIVER, {"/animations/dial/slider/dial/time": [{}]}, "/constraints/0", "itself", LENIENT),
    (
        "A42",
        DIAL | {"/animations/dial/physics//wind": [{}]},
        {"/constraints/1/windGlobal": True},
        ADDED,
        'before "sway"',
        LENIENT,
    ),
    ("A43", DARK, {"/slots/0/dark": REMOVE}, f"{TINTS}/rgb2", "no dark colour", FAIL),
    ("A43", DARK, {"/slots/0/dark": "navy"}, "/slots/0/dark", "hex digits", FAIL),
    ("A43", DARK, {f"{TINTS}/rgb2/0/dark": REMOVE}, f"{TINTS}/rgb2/0/dark", "no colour", FAIL),
    ("A44", LINKED, {f"{LINK}/triangles": [0, 1, 2]}, f"{LINK}/triangles", 'remove "source"', FAIL),
    (
        "A45",
        SPLIT,
        {f"{TINTS}/rgba": [{"color": "ffffffff"}]},
        f"{TINTS}/rgba",
        "overwrites the colour",
        FAIL,
    ),
    ("A45", SPLIT, {f"{TINTS}/alpha/0/value": 255}, f"{TINTS}/alpha/0/value", "fraction", FAIL),
    ("A45", SPLIT, {f"{TINTS}/rgb/0/color": "red"}, f"{TINTS}/rgb/0/color", "hex digits", FAIL),
    ("A46", FLIPBOOK, {f"{BODY}/sequence/count": 0}, f"{BODY}/sequence", "names no frame", FAIL),
    ("A46", FLIPBOOK, {f"{FRAMES}/0/mode": "Loop"}, f"{FRAMES}/0/mode", '"loop"', FAIL),
    ("A46", FLIPBOOK, {f"{BODY}/sequence/setup": 2}, f"{BODY}/sequence/setup", "shows the last", LENIENT),
    ("A46", FLIPBOOK, {f"{FRAMES}/1/index": 2}, f"{FRAMES}/1/index", "has 2 frames", LENIENT),
    ("A46", FLIPBOOK, {f"{FRAMES}/1/delay": 0}, f"{FRAMES}/1/delay", "does not advance", LENIENT),
    ("A46", {}, {FRAMES: [{}]}, FRAMES, "no sequence", FAIL),
    ("A47", IK_KEYS, {f"{PUSH}/ik/reach/1/mix": 0}, "/constraints/0/mix", "every key", LENIENT),
    ("A47", IK_KEYS, {f"{PUSH}/ik": {}}, "/constraints/0/mix", "no animation keys it", WARN),
    ("A48", COPY, {f"{PUSH}/transform/copy/0/mixY": 0}, f"{ADDED}/mixY", "every key", LENIENT),
    ("A48", COPY, {f"{PUSH}/transform": {}}, f"{ADDED}/mixY", "no animation keys it", WARN),
    (
        "A48",
        COPY,
        {f"{PUSH}/transform": {}, f"{ADDED}/properties": {}},
        f"{ADDED}/properties",
        "maps no property",
        WARN,
    ),
    ("A48", COPY, {f"{ADDED}/bones": []}, f"{ADDED}/bones", "has no bones", LENIENT),
    ("A50", DECLARING_ALL, {"/skeleton/width": 120}, f"{STAGE}/vertices", "120x100 stage", DECLARED),
    ("A50", DECLARING_ALL, {STAGE: REMOVE}, "/skins", "is missing", DECLARED),
    ("A51", DECLARING_ALL, {"/bones/8/rotation": 100}, "/bones/8/rotation", "add -10 to", DECLARED),
    ("A51", DECLARING_ALL, {"/bones/5/y": 0}, "/bones/5", "no direction", DECLARED),
    ("A52", {}, {f"{RING}/vertices": OUT_OF_ORDER}, f"{RING}/vertices/27", "vertices 0, 3", WARN),
    ("A52", {}, {f"{RING}/vertices": TWICE}, f"{RING}/vertices/0", '"tail" twice', WARN),
    ("A53", LIFTS, {SECOND_LIFT: shifting(5)}, "/constraints/1", 'slider "two" at 0', DECLARED),
]
each_case = pytest.mark.parametrize(
    ("code", "twin", "fault", "pointer", "words", "severities"),
    [pytest.param(*case, id=f"{case[0]}-{case[4]}") for case in CASES],
)


def test_the_assertions_have_their_published_names_and_kinds():
    kinds = {rule.code.name: rule.kind for rule in RULES if rule.code.name >= "A32"}
    assert kinds == {
        "A32_EVENT_KEYS_RESOLVE": "validity",
        "A33_VERTEX_ATTACHMENT_GEOMETRY": "validity",
        "A34_CONSTRAINT_TIMELINE_TARGETS": "validity",
        "A35_DEFORM_KEYS_FIT_THE_ATTACHMENT": "validity",
        "A36_PATH_CONSTRAINT_EFFECTIVE": "validity",
        "A37_SLIDER_CONSTRAINT_EFFECTIVE": "validity",
        "A38_SKIN_MEMBERS_ARE_SKIN_REQUIRED": "validity",
        "A39_DEFORM_KEEPS_TRIANGLE_WINDING": "archetype",
        "A40_SLIDERS_COMPOSE_ON_A_SHARED_TARGET": "validity",
        "A42_DRIVEN_CONSTRAINTS_UPDATE_AFTER_THEIR_DRIVER": "validity",
        "A43_TWO_COLOR_TINT_LOADS_AND_POSES_AS_WRITTEN": "validity",
        "A44_LINKED_MESH_STATES_NO_GEOMETRY_OF_ITS_OWN": "validity",
        "A45_SEPARABLE_COLOR_TIMELINES_OWN_THEIR_CHANNELS_AND_POSE_AS_WRITTEN": "validity",
        "A46_SEQUENCE_ATTACHMENTS_SHOW_THE_FRAME_THE_FILE_STATES": "validity",
        "A47_IK_CONSTRAINT_NOT_MUTED_THROUGHOUT": "validity",
        "A48_TRANSFORM_CONSTRAINT_NOT_MUTED_THROUGHOUT": "validity",
        "A49_PACKED_FOOTPRINTS_DO_NOT_OVERLAP": "renderer",
        "A50_STAGE_BOX_IS_THE_STAGE": "validity",
        "A51_BONES_LIE_ALONG_THEIR_DECLARED_AXIS": "validity",
        "A52_WEIGHTED_VERTICES_SHARE_ONE_BONE_ORDER": "validity",
        "A53_DECLARED_SLIDER_COMBINATIONS_KEEP_WINDING": "archetype",
    }


@pytest.fixture(autouse=True)
def frames(specimen):
    specimen.atlas += "f1\nbounds: 0, 0, 8, 8\nf2\nbounds: 0, 0, 8, 8\n"


def profile_for(code):
    return "rig-play" if code in ("A39", "A53") else "spine"


def found(report):
    return [(each.code[:3], each.severity) for each in report.findings]


@each_case
def test_the_twin_passes_and_one_fault_is_one_finding(
    specimen, code, twin, fault, pointer, words, severities
):
    report = specimen.edit(twin).gate(profile_for(code))
    assert (report.findings, verdict(report, code).status) == ([], "PASS")
    report = specimen.edit(fault).gate(profile_for(code))
    assert found(report) == [(code, severities[0])], report.findings
    assert report.findings[0].pointer == pointer
    assert words in f"{report.findings[0].message} {report.findings[0].fix}"
    assert found(specimen.bare().gate(profile_for(code))) == [(code, severities[1])][: bool(severities[1])]


each_playable_case = pytest.mark.parametrize(
    ("code", "edits"),
    [
        pytest.param(case[0], case[1:3], id=f"{case[0]}-{case[4]}")
        for case in CASES
        if case[5] in (LENIENT, WARN)
        or case[0] in ("A03", "A10", "A20", "A22")
        or case[4] in ("overwrites the colour", "fraction")
    ],
)


@each_playable_case
def test_what_runtimes_play_passes_with_the_waivers_that_it_needs(specimen, code, edits):
    twin, fault = edits
    assert needed_waivers(specimen.edit(twin).export()) == []
    (waiver,) = needed_waivers(specimen.edit(fault).export())
    stated = {"code": waiver.code, "target": waiver.target, "why": waiver.why}
    report = specimen.edit({"meta/invariants/waive": [stated]}).gate()
    assert (found(report), verdict(report, code).status) == ([(code, "note")], "WAIVED")


@each_playable_case
def test_what_runtimes_play_survives_import_and_build(specimen, cli, code, edits):
    original = specimen.edit(edits[0]).edit(edits[1]).bare().write()
    specs, out = specimen.folder / "specs", specimen.folder / "out"
    assert cli("import", original, "--out", specs).code == 0
    built = cli(
        "build", "--rig", specs / "rig.json", "--motion", specs / "motion.json", "--out", out, "--json"
    )
    assert built.code == 0
    assert {each["severity"] for each in built.json["findings"]} <= {"note"}
    assert motion(out) == pytest.approx(motion(original), abs=1e-3)


def motion(build):
    poser = Poser(freeze(read_export(build)))
    return [
        value
        for name in ("idle", "push")
        for poses in poser.play(name, 7)
        for value in poses.world + poses.vertices
    ]


def test_every_waivable_code_has_such_a_case():
    assert {code[:3] for code in WAIVABLE} - {case[0] for case in CASES} == {"A23"}


def test_a_waived_collapse_hides_no_later_fault(specimen):
    waiver = {"code": "A10", "target": "upper", "why": "it vanishes"}
    later = {"/animations/idle/bones/mass/scale": [{"time": 0.5, "x": 3e38}], "/bones/8/scaleX": 100}
    report = specimen.edit(COLLAPSE | later | {"meta/invariants/waive": [waiver]}).gate()
    assert found(report) == [("A10", "note"), ("A10", "fail")]


def test_a_mix_that_the_game_drives(specimen):
    driven = [{"constraint": "reach", "type": "ik", "why": "aiming"}]
    report = specimen.edit({"/constraints/0/mix": 0, "meta/invariants/consumerDrivenMix": driven}).gate()
    assert found(report) == [("A47", "note")]


def test_idle_may_drive_meshes_if_the_rig_says_so(specimen):
    report = specimen.edit({"/animations/idle/bones/tip/rotate": [{}]}).gate("rig-play")
    assert "idleDrivesMeshes" in report.findings[0].fix
    report = specimen.edit({"meta/invariants/idleDrivesMeshes": {"why": "it wags"}}).gate("rig-play")
    assert (report.findings, verdict(report, "A15").status) == ([], "SKIP")


@pytest.mark.parametrize(
    "excuse",
    [
        {"meta/invariants/deformMayFold": [{"slot": "tail", "why": "it turns"}]},
        {"/slots/1/color": "ffffff00"},
        {f"{PUSH}/slots/tail/attachment": [{"time": 0.1}]},
        {DEFORM: [shifting(1)], f"{PUSH}/bones/tail/scalex": [{"value": -1}]},
        {DEFORM: [shifting(1)], f"{PUSH}/bones/tip/translatey": [{"value": 40}]},
    ],
)
def test_a_fold_that_is_meant_unseen_or_made_by_bones(specimen, excuse):
    specimen.edit({DEFORM: [{}, {"time": 0.5} | shifting(12)]})
    assert specimen.edit(excuse).gate("rig-play").findings == []


def test_a_fold_in_an_unweighted_mesh_that_only_a_skin_shows(specimen):
    flat = {"type": "mesh", "uvs": [0, 0, 1, 0, 0, 1], "triangles": [0, 1, 2], "vertices": [0, 0, 8, 0, 0, 8]}
    keys = f"{PUSH}/attachments/hat/body/body/deform"
    specimen.edit({"/skins/-": {"name": "hat", "attachments": {"body": {"body": flat}}}})
    specimen.edit({"meta/invariants/meshSlots": 3})
    assert specimen.edit({keys: [{"vertices": [3, 3]}]}).gate("rig-play").findings == []
    assert found(specimen.edit({keys: [{"vertices": [6, 6]}]}).gate("rig-play")) == [("A39", "fail")]


@pytest.mark.parametrize(
    "apart",
    [
        {"/constraints/1/mix": 0.5},
        {"/animations/two": turning("mass", "translatey")},
        {
            "/constraints/0/skin": True,
            "/constraints/1/skin": True,
            "/skins/0/slider": ["one"],
            "/skins/-": {"name": "hat", "slider": ["two"]},
        },
    ],
)
def test_sliders_that_blend_or_never_meet(specimen, apart):
    specimen.edit(TWO_SLIDERS).edit({"/constraints/1/additive": False})
    assert specimen.edit(apart).gate().findings == []


@pytest.mark.parametrize(
    ("body", "eye", "overlaps"),
    [
        ("0, 0, 8, 8", "8, 0, 8, 8", False),
        ("0, 0, 8, 8", "0, 0, 8, 8", False),
        ("0, 0, 8, 8", "6, 0, 8, 8", True),
        # The eye's mesh is a triangle that points down, so the corner of its rectangle is free.
        ("0, 6, 8, 8", "6, 0, 8, 8", False),
    ],
)
def test_regions_overlap_only_where_both_are_sampled(specimen, body, eye, overlaps):
    specimen.page("all.png", size=(32, 32))
    specimen.atlas = (
        f"all.png\nsize: 32, 32\nbody\nbounds: {body}\ntail\nbounds: 20, 20, 8, 8\neye\nbounds: {eye}\n"
    )
    report = specimen.gate("rig-play")
    assert [(each.code[:3], each.line) for each in report.findings] == [("A49", 7)] * overlaps
