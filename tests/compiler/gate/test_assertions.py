"""Each assertion, broken one way at a time. The unbroken specimen is the passing twin of them all."""

import pytest

from bonesmith.compiler.gate.rulebook import RULES
from support.exports import BODY, DECLARING_ALL, REMOVE, RIBBON, RING, TAIL, TIP, verdict, weighted

GOAL_KEYS = "/animations/idle/bones/goal/translate"
PUSH = "/animations/push"
OFFSETS = f"{PUSH}/drawOrder/0/offsets"
CLIP = "/skins/0/attachments/body/clip"
SQUARE = {"type": "clipping", "vertexCount": 4, "vertices": [0, 0, 9, 0, 9, 9, 0, 9]}
BOW_TIE = SQUARE | {"vertices": [0, 0, 9, 9, 9, 0, 0, 9]}
LINK = {"type": "linkedmesh", "path": "tail"}

# For each code: edits that make one fault, the pointer of its finding, and words from its message or fix.
FAULTS = {
    "A00_ROUNDTRIP_PARSE": [
        ({"/slots/0/bone": "lowr"}, "/slots/0/bone", 'did you mean "lower"'),
        ({"/bones/3/x": "1,5"}, "/bones/3/x", "without quotes"),
        ({"/bones/3/name": REMOVE}, "/bones/3/name", "is missing"),
        ({"/bones/1/parent": "mass"}, "/bones/1/parent", "not declared before it"),
        ({"/bones/-": {"name": "goal", "parent": "root"}}, "/bones/9/name", "two bones"),
        ({"/bones/3/inherit": "noscale"}, "/bones/3/inherit", '"noScale"'),
        ({"/slots/0/color": "red"}, "/slots/0/color", "hex digits"),
        ({"/constraints/0/type": "IK"}, "/constraints/0/type", '"ik"'),
        ({"/constraints/0/bones": ["root"]}, "/constraints/0/bones/0", "no parent"),
        ({"/constraints/0/uniform": True}, "/constraints/0/uniform", "scaleY"),
        ({"/constraints/1/fps": 0}, "/constraints/1/fps", "steps 0 times"),
        ({f"{BODY}/type": "sprite"}, f"{BODY}/type", "region"),
        ({f"{BODY}/path": None}, f"{BODY}/path", "null"),
        ({f"{RIBBON}/uvs/2": "0"}, f"{RIBBON}/uvs/2", "must be a number"),
        ({f"{PUSH}/events": []}, f"{PUSH}/events", "duration NaN"),
        ({f"{PUSH}/slots/body/attachment": []}, f"{PUSH}/slots/body/attachment", "no keys"),
        ({f"{PUSH}/bones/goal/rotation": [{}]}, f"{PUSH}/bones/goal/rotation", '"rotate"'),
        ({f"{PUSH}/bones/goal/rotate": [{"angle": 9}]}, f"{PUSH}/bones/goal/rotate/0/angle", '"value"'),
        (
            {f"{PUSH}/bones/goal/rotate": [{"time": 0.4}, {"time": 0.2}]},
            f"{PUSH}/bones/goal/rotate/1/time",
            "in order",
        ),
        ({f"{RIBBON}2": LINK | {"source": "tial"}}, f"{RIBBON}2/source", 'did you mean "tail"'),
        (
            {f"{RIBBON}2": LINK | {"source": "tail3"}, f"{RIBBON}3": LINK | {"source": "tail"}},
            f"{RIBBON}2/source",
            "later link",
        ),
    ],
    "A01_NO_LEGACY_TOPLEVEL_CONSTRAINT_ARRAYS": [({"/ik": [{"name": "old"}]}, "/ik", '"type": "ik"')],
    "A02_NO_BONE_TRANSFORM_KEY": [({"/bones/3/transform": "noScale"}, "/bones/3/transform", "inherit")],
    "A03_REGION_WIDTH_HEIGHT_FINITE": [
        ({f"{BODY}/width": REMOVE}, f"{BODY}/width", "no width"),
        ({f"{BODY}/height": -8}, f"{BODY}/height", "height -8"),
    ],
    "A04_MESH_TRIANGLES_AND_ENCODING": [
        ({f"{RIBBON}/triangles/5": REMOVE}, f"{RIBBON}/triangles", "5 triangle indices"),
        ({f"{RIBBON}/triangles/4": 4}, f"{RIBBON}/triangles/4", "uses vertex 4"),
        ({f"{RIBBON}/vertices": [0] * 6}, f"{RIBBON}/vertices", "4 vertices but 6 numbers"),
        ({f"{RIBBON}/vertices": REMOVE}, f"{RIBBON}/vertices", "no vertices"),
    ],
    "A05_CURVE_ARRAY_LENGTH": [
        ({f"{GOAL_KEYS}/0/curve": [0.25, 0, 0.75, 10]}, f"{GOAL_KEYS}/0/curve", "4 numbers, and needs 8"),
        ({f"{GOAL_KEYS}/0/curve/3": None}, f"{GOAL_KEYS}/0/curve", "finite"),
        ({f"{GOAL_KEYS}/0/curve": "linear"}, f"{GOAL_KEYS}/0/curve", '"linear"'),
        ({f"{PUSH}/drawOrder/0/curve": "stepped"}, f"{PUSH}/drawOrder/0/curve", "cannot ease"),
    ],
    "A08_REGION_NAMES_MATCH_ATTACHMENTS": [
        ({f"{BODY}/path": "bodi"}, f"{BODY}/path", 'did you mean "body"'),
        ({f"{BODY}/path": "eye"}, BODY, "names equal"),
    ],
    "A09_ANIMATION_DURATION_MATCHES_SPEC": [
        ({f"{GOAL_KEYS}/1/time": 1.000034}, f"{GOAL_KEYS}/1/time", "past it"),
        ({f"{GOAL_KEYS}/1/time": 0.98}, "/animations/idle", "last key is at 0.98s"),
        ({"/animations/extra": {}}, "/animations/extra", "does not declare"),
        ({"meta/animations/lost": {"duration": 1}}, "/animations", "does not have"),
    ],
    "A10_NO_NAN_AFTER_STEPPING": [({"/bones/1/scaleY": 0}, "/bones/1/scaleY", "has scaleY 0")],
    "A11_NO_CLIPPING_ATTACHMENTS": [({CLIP: SQUARE}, CLIP, "would skip")],
    "A12_NO_DARK_COLOR": [({"/slots/0/dark": "102030"}, "/slots/0/dark", "dark colour")],
    "A13_MESH_BUDGET": [
        ({"meta/invariants/meshSlots": 1}, RING, "meshes fill 2 slot(s)"),
        ({"meta/invariants/meshTriangles": 2}, f"{RING}/triangles", "3 triangles"),
    ],
    "A14_NO_FULL_FRAME_MESH": [({f"{RING}/width": 100, f"{RING}/height": 100}, RING, "100x100 stage")],
    "A15_IDLE_NO_MESH_BONE_KEYS": [
        ({f"/animations/idle/bones/{bone}/rotate": [{}]}, f"/animations/idle/bones/{bone}/rotate", "drives")
        for bone in ("tail", "tip")
    ],
    "A16_SKELETON_VERSION_4_3": [
        ({"/skeleton/spine": "4.2.43"}, "/skeleton/spine", "Spine 4.2.43, and Spine 4.3"),
        ({"/skeleton/spine": "4.30"}, "/skeleton/spine", "4.30"),
        ({"/skeleton/spine": REMOVE}, "/skeleton/spine", "no Spine version"),
    ],
    "A20_MESH_WEIGHTS_COHERENT": [
        ({f"{RING}/vertices/19": 0.9}, f"{RING}/vertices/15", "vertex 3 weights sum to 0.9000"),
        ({f"{RING}/vertices/19": -1}, f"{RING}/vertices/15", 'bone "tip" the weight -1'),
        ({f"{RING}/vertices/16": 9}, f"{RING}/vertices/15", "bone index 9"),
        (
            {f"{RING}/vertices": weighted(*[[(TAIL, 0, 0, 1)]] * 3, [])},
            f"{RING}/vertices/15",
            "vertex 3 has no bone",
        ),
        (
            {f"{RING}/vertices": weighted(*[[(TAIL, 0, 0, 1), (TIP, 0, 0, 0)]] * 4)},
            f"{RING}/vertices/0",
            "weight 0 (also at fault: 1, 2, 3)",
        ),
    ],
    "A21_MESH_RIM_PINNED": [
        ({f"{RING}/vertices/6": TIP}, f"{RING}/vertices", "vertex 1 of its rim"),
        ({f"{RIBBON}/vertices/1": TIP, f"{RIBBON}/vertices/24": TIP}, f"{RIBBON}/vertices", "first row"),
    ],
    "A22_MESH_UVS_IN_UNIT_RANGE": [({f"{RING}/uvs/3": 8}, f"{RING}/uvs/3", "vertex 1 has v = 8")],
    "A23_PHYSICS_CONSTRAINT_EFFECTIVE": [
        ({"/constraints/1/rotate": REMOVE}, "/constraints/1", "drives no component"),
        *(
            ({f"/constraints/1/{field}": value}, f"/constraints/1/{field}", f"{field} {value}")
            for field, value in (("mix", 0), ("mass", 0), ("strength", 0), ("damping", 0), ("damping", 1))
        ),
    ],
    "A24_AXIS_SPACE_STROKE": [
        ({f"{PUSH}/bones/axis/rotate": [{}]}, f"{PUSH}/bones/axis/rotate", "is the axis bone"),
        ({f"{PUSH}/bones/piston/translate/1/y": 2}, f"{PUSH}/bones/piston/translate/1/y", "y = 2"),
        ({f"{PUSH}/bones/piston/translatey": [{}]}, f"{PUSH}/bones/piston/translatey", "across"),
    ],
    "A25_DETACHED_BONE_PARENTAGE": [
        ({"meta/invariants/detached/0/notUnder": "root"}, "/bones/8/parent", 'descends from "root"'),
        ({"meta/invariants/detached/0/bone": "mas"}, "/bones", 'did you mean "mass"'),
    ],
    "A26_SLOT_DRAW_ORDER": [
        ({"meta/slots": ["tail", "body", "eye"]}, "/slots/1", "lists it before"),
        ({"meta/slots": ["body", "tail"]}, "/slots/2", "not in the rig's slot table"),
    ],
    "A28_RIBBON_ROWS_SHARE_WEIGHTS": [
        ({f"{RIBBON}/vertices/9": 0.4, f"{RIBBON}/vertices/13": 0.6}, f"{RIBBON}/vertices", "row 1")
    ],
    "A29_STROKE_WITHIN_CONTACT_DEPTH": [
        # 6 along the axis, and 3 cos 30 from the mass bone.
        ({f"{PUSH}/bones/mass/translate/1/x": 3}, f"{PUSH}/bones/piston/translate/1", "8.59808 px"),
        ({f"{PUSH}/bones/mass/translatey": [{"value": 5}]}, f"{PUSH}/bones/piston/translate/1", "8.5 px"),
        ({f"{PUSH}/bones/piston/translatex": [{"value": 9}]}, f"{PUSH}/bones/piston/translatex/0", "9 from"),
    ],
    "A30_STROKE_WITHIN_CAP_CONTAINMENT": [
        ({"meta/cut/capContainmentCeiling": 7}, f"{PUSH}/bones/piston/translate/1", "ceiling of 7"),
        ({f"{PUSH}/bones/piston/scalex": [{"value": 2}]}, f"{PUSH}/bones/piston/scalex", "unscaled"),
    ],
    "A31_DRAW_ORDER_OFFSETS_RESOLVE": [
        ({f"{OFFSETS}/0/slot": "bdy"}, f"{OFFSETS}/0", 'did you mean "body"'),
        ({f"{OFFSETS}/1": {"slot": "body", "offset": 2}}, f"{OFFSETS}/1", "twice"),
        ({f"{OFFSETS}/0/offset": 4}, f"{OFFSETS}/0", "puts it at 4, outside the 3 slots"),
        ({f"{OFFSETS}/1/offset": -1}, f"{OFFSETS}/1", 'as "body" does'),
        (
            {OFFSETS: [{"slot": "eye", "offset": -2}, {"slot": "body", "offset": 1}]},
            f"{OFFSETS}/1",
            "out of slot order",
        ),
    ],
    "A33_VERTEX_ATTACHMENT_GEOMETRY": [
        ({CLIP: BOW_TIE}, f"{CLIP}/vertices", "vertices 0 and 2 cross"),
        (
            {
                CLIP: SQUARE
                | {"vertices": weighted(*([(TAIL, x, y, 1)] for x, y in ((0, 0), (9, 9), (9, 0), (0, 9))))}
            },
            f"{CLIP}/vertices",
            "crosses itself",
        ),
        ({CLIP: SQUARE | {"end": "ey"}}, f"{CLIP}/end", 'did you mean "eye"'),
        ({CLIP: SQUARE | {"vertexCount": 5}}, f"{CLIP}/vertices", "5 vertices but 8 numbers"),
        ({CLIP: SQUARE | {"type": "path"}}, f"{CLIP}/vertexCount", "multiple of 3"),
    ],
}
# These faults need what a renderer rule would refuse as well.
UNDER_SPINE = ("A00", "A33")

# For each code: a replacement in the atlas, the line of its finding, and words from its message or fix.
ATLAS_FAULTS = {
    "A00_ROUNDTRIP_PARSE": [("eye\nbounds", "eye\nrotate: yes\nbounds", 17, "true, false")],
    "A06_ATLAS_PAGE_SIZE_MATCHES_PNG": [
        ("body.png\nsize: 8, 8", "body.png\nsize: 4, 4", 1, "size 4x4, and its image is 8x8"),
        ("body.png\nsize: 8, 8\n", "body.png\n", 1, "declares no size"),
        ("body\nbounds: 0", "body\nbounds: 1", 4, "outside the 8x8 page"),
        ("body\nbounds: 0, 0, 8, 8\n", "body\n", 4, "has no size"),
        ("body\nbounds", "pma: true\nbody\nbounds", 1, "premultiplied"),
        ("body\nbounds", "body\nrotate: 90\nbounds", 4, "rotated"),
        ("body\nbounds: 0, 0, 8", "body\nbounds: 0, 0, 7", 4, "does not cover"),
    ],
    "A07_ATLAS_TEXT_SHAPE": [
        ("\nbody\n", "\nbody \n", 4, "spaces around"),
        ("\nbody\n", "\n\nbody\n", 5, "blank line splits"),
        ("\n\ntail.png", "\ntail.png", 6, "no blank line before it"),
    ],
    "A17_ATLAS_PAGE_FILES_EXIST": [("body.png", "gone/body.png", 1, "not a file")],
}


def the_finding(report, code, words):
    assert [(each.code, each.severity) for each in report.findings] == [(code, "fail")], report.findings
    assert verdict(report, code).status == "FAIL"
    assert not report.ok
    (finding,) = report.findings
    assert finding.fix
    assert words in f"{finding.message} {finding.fix}"
    return finding


def cases(table):
    return [
        pytest.param(code, *case, id=f"{code[:3]}-{case[-1]}")
        for code, rows in table.items()
        for case in rows
    ]


def test_the_specimen_passes_every_rule(specimen):
    report = specimen.edit(DECLARING_ALL).gate("spine-html")
    assert report.findings == []
    assert [each.status for each in report.verdicts] == ["PASS"] * len(RULES)


@pytest.mark.parametrize(("code", "edits", "pointer", "words"), cases(FAULTS))
def test_one_fault_in_the_skeleton_is_one_finding(specimen, code, edits, pointer, words):
    report = specimen.edit(edits).gate("spine" if code[:3] in UNDER_SPINE else "spine-html")
    finding = the_finding(report, code, words)
    assert (finding.file, finding.pointer) == ("skeleton.json", pointer)


@pytest.mark.parametrize(("code", "old", "new", "line", "words"), cases(ATLAS_FAULTS))
def test_one_fault_in_the_atlas_is_one_finding(specimen, code, old, new, line, words):
    specimen.atlas = specimen.atlas.replace(old, new, 1)
    finding = the_finding(specimen.gate("spine-html"), code, words)
    assert (finding.file, finding.line) == ("skeleton.atlas", line)


def test_a_page_that_is_no_image(specimen):
    (specimen.folder / "eye.png").write_text("version https://git-lfs.github.com/spec/v1")
    the_finding(specimen.gate("spine-html"), "A06_ATLAS_PAGE_SIZE_MATCHES_PNG", "not a PNG")


def test_an_empty_atlas_is_one_finding_not_one_for_each_attachment(specimen):
    specimen.atlas = ""
    the_finding(specimen.gate(), "A08_REGION_NAMES_MATCH_ATTACHMENTS", "no regions")


def test_a_second_compile_that_differs(specimen):
    specimen.emits = ({"skeleton.atlas": b"a"}, {"skeleton.atlas": b"b"})
    the_finding(specimen.gate(), "A18_DETERMINISTIC_EMIT", '"skeleton.atlas"')


def test_only_a_base_plate_may_be_opaque(specimen):
    specimen.page("body.png", "RGB")
    the_finding(specimen.gate("rig-play"), "A19_OVERLAY_PNGS_HAVE_ALPHA", '"body.png" has no alpha')
    assert specimen.edit({"meta/cut/basePlates": ["body"]}).gate("rig-play").ok
    assert (
        specimen.edit({"meta/cut/basePlates": [], f"{BODY}/width": 100, f"{BODY}/height": 100})
        .gate("rig-play")
        .ok
    )


def test_a_region_not_named_for_its_page(specimen):
    specimen.page("torso.png")
    specimen.atlas = specimen.atlas.replace("body.png", "torso.png")
    the_finding(specimen.gate("spine-html"), "A27_REGION_NAME_MATCHES_PAGE_FILENAME", '"torso"')
    assert specimen.gate("rig-play").ok


@pytest.mark.parametrize(
    "edits",
    [
        {"/skeleton/spine": "4.3.75-beta"},
        {"/skeleton/spine": "4.3"},
        {"/bones/3/inherit": "NoScale", "/bones/3/icon": "ik", "/editorOnly": {"any": 1}},
        {f"{RING}/vertices": weighted(*[[(TAIL, 0, 0, 1.001), (TIP, 0, 0, -0.001)]] * 4)},
        {f"{RING}/vertices/19": 0.99},
        {f"{RING}/uvs/0": -0.00001},
        {f"{GOAL_KEYS}/1/time": 1 - 1 / 60},
        {f"{GOAL_KEYS}/1/time": 100.1, "meta/animations/idle/duration": 100.1},
        {"/animations/empty": {}, "meta/animations/empty": {"duration": 0}},
        {"/constraints/1/mix": 0, f"{PUSH}/physics/sway/mix": [{"value": 1}]},
        {"/constraints/1/mix": 0, "/constraints/1/mixGlobal": True, f"{PUSH}/physics//mix": [{}]},
        {f"{PUSH}/bones/mass/scale": [{"x": 0, "y": 0}], f"{PUSH}/bones/goal/rotate": []},
        {CLIP: BOW_TIE | {"convex": True}},
        {CLIP: SQUARE | {"vertexCount": 5, "vertices": [0, 0, 9, 0, 9, 9, 4, 0, 0, 9]}},
    ],
)
def test_what_runtimes_play_properly_is_not_refused(specimen, edits):
    assert specimen.edit(edits).gate().findings == []
