"""What sound specs compile to."""

import json
import math
import random
import re

import pytest

from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.sample import sample_frames
from bonesmith.formats.spine.document import INHERIT_MODES
from support.needs import REPOSITORY, shared_data
from support.oracle import ask
from support.specs import Project, creature, cut, hexagon, minimal, track, write_png

BOX = "/rig/skins/default/box/box"
BOB = "/motion/animations/bob"


def posed(project, animation=None, fps=1):
    """For each frame: the bones, and each drawn slot's vertices as points."""
    project.skeleton()
    frames = sample_frames(Poser(load(project.out)[0]), animation, fps)
    return [
        (
            each.bones,
            {
                slot.slot: list(zip(slot.vertices[::2], slot.vertices[1::2], strict=True))
                for slot in each.slots
            },
        )
        for each in frames
    ]


def near(points):
    return [pytest.approx(tuple(point), abs=2e-3) for point in points]


def bounds(points):
    xs, ys = zip(*points, strict=True)
    return pytest.approx((min(xs), min(ys), max(xs), max(ys)), abs=1e-3)


def test_the_minimal_specs_compile_to_exactly_what_they_declare(tmp_path):
    project = minimal(tmp_path)
    keys = [
        {"time": 0, "x": 0, "y": 0, "curve": [0.125, 0, 0.375, 0, 0.125, 0, 0.375, 40]},
        {"time": 0.5, "x": 0, "y": 40, "curve": [0.625, 0, 0.875, 0, 0.625, 40, 0.875, 0]},
        {"time": 1, "x": 0, "y": 0},
    ]
    assert project.skeleton("spine-html") == {
        "skeleton": {"spine": "4.3.13", "width": 400, "height": 300, "images": "../images/"},
        "bones": [{"name": "root"}, {"name": "box", "parent": "root", "x": 0, "y": 120}],
        "slots": [{"name": "box", "bone": "box", "attachment": "box"}],
        "skins": [{"name": "default", "attachments": {"box": {"box": {"width": 40, "height": 20}}}}],
        "animations": {"bob": {"bones": {"box": {"translate": keys}}}},
    }
    lines = [line.strip().rstrip(",") for line in (project.out / "skeleton.json").read_text().split("\n")]
    assert all(json.dumps(key) in lines for key in keys)
    assert (project.out / "skeleton.atlas").read_text() == (
        "../images/box.png\nsize: 40, 20\nfilter: Linear, Linear\npma: false\n"
        "box\nbounds: 0, 0, 40, 20\noffsets: 0, 0, 40, 20\nrotate: 0\n"
    )


def test_notes_are_free_everywhere_and_never_emitted(tmp_path):
    project = creature(tmp_path)
    plain = project.skeleton()

    def annotate(value):
        for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
            annotate(child)
        if isinstance(value, dict):
            value |= {"note": "why", "$schema": "./schema.json"}

    annotate([project.rig, project.motion])
    assert project.skeleton() == plain


@pytest.mark.parametrize(
    ("attachment", "emitted"),
    [
        (
            {"type": "region", "image": "sub\\lid.png"},
            {"type": "region", "path": "lid", "width": 6, "height": 4},
        ),
        ({"image": "sub/lid.png", "path": "a/b", "width": 60}, {"path": "a/b", "width": 60, "height": 4}),
        ({"image": "box.png", "scaleX": 1, "x": -0.0}, {"width": 40, "height": 20, "x": 0, "scaleX": 1}),
    ],
)
def test_region_names_and_sizes(attachment, emitted, tmp_path):
    write_png(tmp_path / "images/sub/lid.png", 6, 4)
    skin = minimal(tmp_path).edit(BOX, attachment).skeleton()["skins"][0]
    assert json.dumps(skin["attachments"]["box"]["box"]) == json.dumps(emitted)


def test_named_skins_share_a_page_and_the_default_skin_is_always_there(tmp_path):
    red = {"box": {"box": {"image": "box.png", "color": "ff0000ff"}}}
    blue = {"box": {"box": {"width": 8, "height": 8}}}
    project = minimal(tmp_path).edit("/rig/skins", {"red": red, "blue": blue})
    assert [skin["name"] for skin in project.skeleton()["skins"]] == ["default", "red", "blue"]
    assert (project.out / "skeleton.atlas").read_text().count("box.png") == 1


def test_an_unfilled_slot_is_dropped_unless_kept(tmp_path):
    project = minimal(tmp_path).edit("/rig/slots/-", {"name": "hat", "bone": "box"})
    assert [slot["name"] for slot in project.skeleton()["slots"]] == ["box"]
    assert project.edit("/rig/slots/1/keep", True).skeleton()["slots"][1] == {"name": "hat", "bone": "box"}


def test_a_rig_with_no_art_and_an_empty_animation_builds(tmp_path):
    project = minimal(tmp_path).edit("/rig/slots", []).edit("/rig/skins", ...).edit("/rig/images", "nowhere")
    assert project.edit(BOB, {"duration": 0, "tracks": []}).skeleton()["animations"] == {"bob": {}}


def test_lag_and_stagger_move_keys_and_raw_curves(tmp_path):
    project = creature(tmp_path)
    keys = [{"t": 0, "v": [0], "curve": [0.125, 5, 0.25, 9]}, {"t": 0.5, "v": [20]}]
    bones = project.edit("/motion/animations/wave/tracks/1/keys", keys).skeleton()["animations"]["wave"][
        "bones"
    ]
    assert [key["time"] for key in bones["tail1"]["rotate"]] == [0.125, 0.625]
    assert bones["tail2"]["rotate"][0] == {"time": 0.375, "value": 0, "curve": [0.5, 5, 0.625, 9]}


def test_setup_mix_physics_and_draw_order_land_where_they_belong(tmp_path):
    project = creature(tmp_path)
    skeleton = project.skeleton()
    assert skeleton["slots"][3] == {"name": "eyes", "bone": "body", "attachment": "open", "color": "ffffff80"}
    assert [each["name"] for each in skeleton["constraints"]] == ["hand", "follow", "sway", "flick"]
    assert [move["slot"] for move in skeleton["animations"]["wave"]["drawOrder"][0]["offsets"]] == [
        "tail",
        "arm",
    ]
    meta = json.loads((project.out / "skeleton.meta.json").read_text())
    assert meta["mix"] == {"default": 0.2, "pairs": [["wave", "nod", 0.1]]}
    assert meta["animations"] == {"wave": {"duration": 1, "loop": True}, "nod": {"duration": 0.5}}


def test_a_waiver_lets_a_muted_constraint_through(tmp_path):
    project = creature(tmp_path).edit("/motion/physics/flick/mix", 0)
    assert not project.build().ok
    outcome = project.edit(
        "/rig/invariants/waive", [{"code": "A23", "target": "flick", "why": "code sets it"}]
    ).build()
    assert outcome.ok
    assert "code sets it" in outcome.findings[0].message


@pytest.mark.parametrize("fps", [10, 12, 30, 60])
def test_a_stepped_key_fires_on_its_own_frame_in_the_official_runtime(fps, tmp_path):
    keys = [(frame / fps, [frame], "stepped") for frame in range(68)] + [(68 / fps, [68])]
    animation = {"duration": 68 / fps, "tracks": [track("bone", "box", "translatex", *keys)]}
    project = minimal(tmp_path).edit(BOB, animation)
    project.skeleton()
    frames = ask("sample", project.out / "skeleton.json", animation="bob", fps=fps)["frames"]
    assert [frame["bones"]["box"][4] for frame in frames] == pytest.approx(list(range(69)), abs=1e-3)


def test_inserting_a_bone_rebinds_no_weight(tmp_path):
    project = creature(tmp_path)
    before = posed(project)[0][1]["arm"]
    project.rig["bones"].insert(1, {"name": "new", "parent": "root", "x": 500})
    assert posed(project)[0][1]["arm"] == near(before)


def test_a_generated_mesh_lies_flat_at_setup_however_its_bones_are_set(tmp_path):
    chance = random.Random(3)
    for inherit in INHERIT_MODES * 4:
        project = creature(tmp_path).edit("/rig/constraints", []).edit("/motion/animations", {})
        project.edit("/motion/mix", ...).edit("/motion/physics", {})
        for bone in project.rig["bones"]:
            bone |= {key: chance.uniform(-30, 30) for key in ("shearX", "shearY")}
            bone |= {key: chance.choice([-1, 1]) * chance.uniform(0.5, 2) for key in ("scaleX", "scaleY")}
            bone |= {
                "rotation": chance.uniform(-180, 180),
                "inherit": inherit if "tail" in bone["name"] else "normal",
            }
        ((bones, slots),) = posed(project)
        x, y = bones["body"][4:]
        left = [(x - 5, y + 30 - 15 * row) for row in range(5)]
        assert slots["tail"] == near(left + [(across + 10, up) for across, up in reversed(left)]), inherit
        assert slots["mouth"][6:12] == near((x + dx, y - dy) for dx, dy in hexagon(0, 0))


def test_manifest_parts_sit_where_they_were_measured(tmp_path):
    ((bones, slots),) = posed(cut(tmp_path))
    assert near(bones[name][4:] for name in ("head", "socket", "lips")) == [(50, 20), (40, 75), (120, 35)]
    assert math.degrees(math.atan2(bones["head"][2], bones["head"][0])) == pytest.approx(-30, abs=1e-3)
    assert bounds(slots["plate"]) == (0, 0, 200, 100)
    assert bounds(slots["eye"]) == (30, 70, 50, 80)
    assert bounds(slots["hair"]) == (160, 30, 170, 90)
    assert slots["mouth"][6:12] == near((x, 100 - y) for x, y in hexagon(120, 65))


def test_a_control_bone_moves_a_ring_and_leaves_its_rim(tmp_path):
    (_, start), (_, end) = posed(cut(tmp_path), "talk")
    moves = [math.dist(*pair) for pair in zip(start["mouth"], end["mouth"], strict=True)]
    assert moves == pytest.approx([0] * 12 + [2] * 6 + [4], abs=1e-3)


def test_a_manifest_gives_the_stage_and_the_gate_its_measurements(tmp_path):
    project = cut(tmp_path)
    assert project.skeleton("rig-play")["skeleton"] == {
        "spine": "4.3.13",
        "width": 200,
        "height": 100,
        "images": "../art/",
    }
    meta = json.loads((project.out / "skeleton.meta.json").read_text())
    assert meta["cut"] == {"axisDegrees": 90, "contactDepth": 12, "basePlates": ["plate"]}


def test_every_valid_kind_of_png_is_a_part(tmp_path):
    from PIL import Image

    images = [path for path in sorted(shared_data("png/pngsuite").glob("*.png")) if path.name[0] != "x"]
    project = minimal(tmp_path).edit("/rig/images", str(images[0].parent))
    project.rig["skins"]["default"]["box"] = {path.stem: {"image": path.name} for path in images}
    parts = project.edit("/rig/slots/0/attachment", None).skeleton()["skins"][0]["attachments"]["box"]
    assert len(parts) > 50
    for path in images:
        with Image.open(path) as image:
            assert (parts[path.stem]["width"], parts[path.stem]["height"]) == image.size


def test_the_manuals_example_builds(tmp_path):
    rig, motion = re.findall(
        r"```json\n(.*?)```", (REPOSITORY / "docs/specs.md").read_text("utf-8"), re.DOTALL
    )
    assert Project(tmp_path, rig, motion, {"images/lamp.png": (8, 8)}).build().findings == []
