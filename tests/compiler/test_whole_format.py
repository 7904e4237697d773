"""What each construct of the format compiles to, and that the official runtime plays it as we do."""

import json
import math
import random

import pytest

from bonesmith.compiler.explain import explain_specs
from bonesmith.compiler.polygons import curve_lengths
from bonesmith.formats.meta import read_meta
from bonesmith.formats.spec.read import read_specs
from bonesmith.formats.spine.numbers import key_time
from bonesmith.formats.spine.timelines import float32
from bonesmith.formats.spine.write import encode_skeleton
from support.oracle import assert_poses_match
from support.random_specs import random_project
from support.specs import minimal, track, write_png
from support.whole_specs import held, said, stagehand

SKIN = "/rig/skins/default"
ACT = "/motion/animations/act"


def attachment(skeleton, slot, skin=0):
    (only,) = skeleton["skins"][skin]["attachments"][slot].values()
    return only


@pytest.mark.parametrize("seed", range(12))
def test_random_specs_build_green_and_pose_as_in_the_official_runtime(seed, tmp_path):
    project = random_project(tmp_path, seed)
    assert project.build().findings == []
    assert_poses_match(project.out / "skeleton.json", tmp_path)


def test_attachments(tmp_path):
    project = stagehand(tmp_path)
    skeleton = project.skeleton()
    assert attachment(skeleton, "tip") == {"type": "point", "name": "muzzle", "x": 30}
    frames = {"count": 2, "digits": 2}
    assert attachment(skeleton, "fire") == {"path": "fx/fire", "width": 20, "height": 24, "sequence": frames}
    assert "\nfx/fire02\n" in (project.out / "skeleton.atlas").read_text()
    assert attachment(skeleton, "rail")["lengths"][0] == 30
    assert attachment(skeleton, "stage")["vertices"] == [-50, 0, 350, 0, 350, 300, -50, 300]
    link = {"type": "linkedmesh", "path": "red", "width": 20, "height": 24, "source": "flag"}
    assert skeleton["skins"][1] == {
        "name": "red",
        "bones": ["plume"],
        "path": ["ride"],
        "attachments": {"flag": {"flag": link}},
    }


def test_explain_lists_every_timeline(tmp_path):
    explanation, _ = explain_specs(read_specs(*stagehand(tmp_path).save()[1::2]))
    assert len(explanation.animations[0].timelines) == 14


def test_timelines(tmp_path):
    act = stagehand(tmp_path).skeleton()["animations"]["act"]
    assert act["slots"]["flag"]["rgba2"][1] == {"time": 1, "light": "ff000080", "dark": "0000ff"}
    assert act["slots"]["cape"]["alpha"][1] == {"time": 1, "value": 0.3}
    assert act["bones"]["arm"] == {"inherit": [{"time": 0.5, "inherit": "noScale"}]}
    assert [act["bones"][name]["rotate"][0]["curve"][3] for name in ("goal", "knob")] == [10, -10]
    assert list(act["physics"]) == [""]
    assert act["path"]["ride"]["mix"][1] == {"time": 1, "mixRotate": 0, "mixX": 0.5, "mixY": 0.25}
    assert act["ik"]["aim"][1] == {"time": 0.5, "mix": 0.5, "bendPositive": False}
    assert act["transform"]["aim"][0]["curve"][1::4] == [1, 0.5, 0.5, 1, 1, 1]
    # Vertex 1 has two bones, so vertex 2 starts at the fourth pair.
    assert act["attachments"]["default"]["cape"]["cape"]["deform"] == [
        {"time": 0, "curve": [0.25, 0, 0.75, 1]},
        {"time": 1, "offset": 6, "vertices": [1, 2]},
    ]
    assert act["drawOrderFolder"][0]["keys"] == [{"time": 0.5, "offsets": [{"slot": "cape", "offset": 1}]}]
    assert [key["name"] for key in act["events"]] == ["step", "bang"]


def test_invariants_reach_the_meta_file(tmp_path):
    project = stagehand(tmp_path)
    project.skeleton()
    meta = read_meta(project.out / "skeleton.json")
    assert meta.stage_box.attachment == "box"
    assert meta.invariants.idle_drives_meshes.why == "it breathes"
    assert meta.invariants.axes[0].through == ("arm", "goal")
    assert meta.invariants.deform_slider_combinations[0].inputs[0].value == 0.5


def test_a_circle_measures_as_one():
    handle = 100 * 0.5523
    knots = [[(100, -handle), (100, 0), (100, handle)]]
    for _ in range(3):
        knots.append([(-y, x) for x, y in knots[-1]])
    lengths = curve_lengths([point for knot in knots for point in knot])
    assert lengths == pytest.approx([50 * math.pi * quarter for quarter in (1, 2, 3, 4)], rel=2e-4)


def test_a_path_is_measured_in_the_world(tmp_path):
    project = stagehand(tmp_path).edit("/rig/bones/2/scaleX", 2).edit("/rig/slots/5/bone", "goal")
    assert attachment(project.skeleton(), "rail")["lengths"][0] == 60


def test_a_name_is_the_default_region(tmp_path):
    project = minimal(tmp_path).edit(f"{SKIN}/box/box/name", "crate")
    assert attachment(project.skeleton(), "box")["path"] == "box"
    write_png(tmp_path / "images/crate.png", 4, 4)
    assert "path" not in attachment(project.edit(f"{SKIN}/box/box/image", "crate.png").skeleton(), "box")


@pytest.mark.parametrize("slot", ["attachments", "bones", "path", "color"])
def test_a_short_skin_may_have_a_slot_named_like_a_key_of_the_long_one(slot, tmp_path):
    project = (
        minimal(tmp_path).edit("/rig/slots/0/name", slot).edit(SKIN, {slot: {"box": {"image": "box.png"}}})
    )
    assert attachment(project.skeleton(), slot) == {"width": 40, "height": 20}


def test_a_placeholder_that_the_game_supplies_can_be_shown_and_keyed(tmp_path):
    project = minimal(tmp_path).edit("/rig/slots/0/attachment", "sword")
    project.edit("/motion/animations/bob/tracks/-", track("slot", "box", "attachment", (0, "sword")))
    assert not project.build().ok
    assert project.edit("/rig/slots/0/external", ["sword"]).skeleton()["slots"][0]["attachment"] == "sword"


def test_a_mix_overshoots_only_when_asked_to(tmp_path):
    project = stagehand(tmp_path).edit(f"{ACT}/ik/0/keys/0/mix", 1.5).edit(f"{ACT}/ik/0/unbounded", True)
    assert project.skeleton()["animations"]["act"]["ik"]["aim"][0]["mix"] == 1.5


def test_the_members_of_a_group_decide_whose_mix_is_keyed(tmp_path):
    project = stagehand(tmp_path).edit("/motion/groups/dials", ["open"])
    project.edit(f"{ACT}/tracks/5", track("group", "dials", "mix", (0, [1])))
    assert list(project.skeleton()["animations"]["act"]["slider"]) == ["open"]


def test_animations_take_the_editors_order_only_with_sliders(tmp_path):
    names = ["walk10", "Walk2", "b"]
    for make, order in ((minimal, ["bob", *names]), (stagehand, ["act", "b", "opening", "Walk2", "walk10"])):
        project = make(tmp_path / make.__name__)
        project.motion["animations"] |= {name: {"duration": 0} for name in names}
        assert list(project.skeleton()["animations"]) == order


def test_the_images_path_leads_to_the_regions_unless_it_is_declared(tmp_path):
    project = minimal(tmp_path).edit("/rig/images", ".").edit(f"{SKIN}/box/box/image", "images/box.png")
    assert project.skeleton()["skeleton"]["images"] == "../images/"
    assert project.edit("/rig/skeleton/images", "art/").skeleton()["skeleton"]["images"] == "art/"
    assert "images" not in project.edit("/rig/skeleton/images", None).skeleton()["skeleton"]


def test_a_mesh_gets_the_hull_edges_and_size_that_it_omits(tmp_path):
    project = stagehand(tmp_path).edit(f"{SKIN}/flag/flag/image", ...).edit(f"{SKIN}/flag/flag/path", "red")
    flag = attachment(project.skeleton(), "flag")
    assert (flag["hull"], flag["width"], flag["height"]) == (4, 20, 24)
    assert flag["edges"] == [0, 2, 2, 4, 4, 6, 0, 6, 0, 4]


def test_an_outline_that_is_not_listed_first_is_noted_and_left(tmp_path):
    project = stagehand(tmp_path).edit(f"{SKIN}/flag/flag/triangles", [0, 2, 1, 1, 3, 0])
    assert said(project.build()) == [("CE_EDITOR_IMPORT", f"{SKIN}/flag/flag/triangles")]
    assert "hull" not in attachment(project.skeleton(), "flag")


def test_bones_in_two_orders_are_sorted_unless_deform_keys_count_on_them(tmp_path):
    project = stagehand(tmp_path).edit(f"{SKIN}/cape/cape/weights/3", held("tail", "arm"))
    assert [code[:3] for code, _ in said(project.build())] == ["A52"]
    project.edit(f"{ACT}/deform", [])
    assert said(project.build()) == [("CE_EDITOR_IMPORT", f"{SKIN}/cape/cape/weights")]
    assert attachment(project.skeleton(), "cape")["vertices"][-8::4] == [1, 7]


def test_key_times_keep_an_exact_float32_and_do_not_drift():
    chance = random.Random(0)
    for _ in range(5000):
        seconds = chance.choice([chance.randrange(9000) / 30, 10 ** chance.uniform(-12, 3.5)])
        written = key_time(seconds)
        assert float32(written) <= seconds
        assert key_time(written) == written
        assert float32(key_time(float32(seconds))) == float32(seconds)


def test_numbers_are_written_plainly_and_text_is_left_alone():
    data = {"1.0": {"a": [1.0, -0.0, -0.05, 10.0, 1.05, 1e-7], 'b\\".0,': "-0.0, 2.0]\\"}}
    text = encode_skeleton(data).decode()
    assert json.loads(text) == data
    assert "[1, 0, -0.05, 10, 1.05, 1e-7]" in text
