import json

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from bonesmith.author.parts.naming import role_named
from bonesmith.engine.draw.painter import Painter
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.keypoints import encode_keypoints, read_keypoints
from bonesmith.formats.roles import STANDARD_BONES
from bonesmith.formats.viewport import Viewport
from bonesmith.learn.demo import ASSETS
from bonesmith.learn.exam.wren import original
from support.ladder import rung
from support.layering import flattened, joint_errors, layers_of, write_listed, write_psd
from support.needs import shared_data
from support.oracle import assert_steps
from support.roundtrip import bonesmith

SIZE = 400


@pytest.fixture(scope="module")
def robot(tmp_path_factory):
    """Its layers and its joints, in mid-stride so that the limbs are apart."""
    project = rung("robot", tmp_path_factory.mktemp("robot"))
    for bone in project.rig["bones"]:
        way = {"r": -1, "l": 1}.get(bone["name"].rpartition("_")[2], 0)
        if bone["name"].startswith(("thigh", "foot")):
            bone["x"] += 26 * way * (1 + bone["name"].startswith("foot"))
        elif bone["name"].startswith("arm"):
            bone.update(x=40 * way, rotation=-90 + 32 * way)
    project.motion["animations"] = {}
    bonesmith("build", *project.save(), "--out", project.out)
    return layers_of(project.out, size=SIZE)


@pytest.fixture(scope="module")
def wren(tmp_path_factory):
    out = tmp_path_factory.mktemp("wren")
    bonesmith("build", "--rig", ASSETS / "rig.json", "--motion", ASSETS / "motion.json", "--out", out)
    return layers_of(out, size=SIZE)


def parts(cli, source, out, *flags):
    outcome = cli("parts", "build", source, "--out", out, "--json", *flags)
    assert outcome.code == 0, outcome.out
    return outcome.json["result"] | {"codes": outcome.codes, "findings": outcome.json["findings"]}


def proposed(cli, source, out, *flags):
    assert cli("parts", "assemble", source, "--out", out).code == 0
    outcome = cli("parts", "propose", out, "--json", *flags)
    assert outcome.code == 0, outcome.out
    return outcome.json["result"] | {"codes": outcome.codes}


def assert_rests_as(out, picture):
    """Within a mean of 1 of 255 over the figure, where rig.json says that the picture lies."""
    x, y = json.loads((out / "rig.json").read_text())["figure"]["origin"]
    model, export = load(out / "build")
    view = Viewport(-x, y - picture.height, *picture.size, 1, *picture.size)
    drawn = Painter(model, export).draw(
        next(Poser(model).at(None, [0])), view, background=(128, 128, 128, 255)
    )[0]
    wanted = Image.alpha_composite(Image.new("RGBA", picture.size, (128, 128, 128, 255)), picture)
    assert np.abs(drawn.astype(int) - np.asarray(wanted))[np.asarray(picture)[..., 3] > 0][:, :3].mean() < 1


def assert_joints(found, truth, height=SIZE):
    errors = joint_errors(found, truth, height)
    assert np.mean([*errors.values()]) < 0.03 and max(errors.values()) < 0.07, errors


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("front-thigh", "thigh"),
        ("Arm_L", "arm"),
        ("LeftLowerLeg", "shin"),
        ("leftarm", "arm"),
        ("handwear-r", "arm"),
        ("back hair", "back_hair"),
        ("eye_close", "eye_shut"),
        ("left-hand-item", "prop"),
        ("前髪", "front_hair"),
        ("Paint Layer 12", None),
        ("author:arm", None),
    ],
)
def test_names_give_roles(name, role):
    assert role_named(name) == role


def test_the_demo_character_goes_from_a_psd_to_a_gif(cli, wren, tmp_path):
    layers, joints = wren
    out = tmp_path / "wren"
    result = parts(cli, write_psd(layers, tmp_path / "wren.psd"), out)
    assert [each for each in result["findings"] if each["severity"] != "note"] == []
    assert sorted(each["layer"] for each in result["layers"]) == sorted(name for name, _ in layers)
    assert {each["status"] for each in result["bars"]} == {"PASS"}
    assert_rests_as(out, flattened(layers))
    assert_joints(read_keypoints(out / "keypoints.json").joints, joints)
    rig = json.loads((out / "rig.json").read_text())
    assert {*STANDARD_BONES, "eye_l", "eye_r", "brow_l", "mouth"} <= {each["name"] for each in rig["bones"]}
    assert result["springs"] >= 4 and rig["figure"]["ranges"]["shin_r"][0] <= -90
    assert Image.open(out / "preview/idle.gif").n_frames > 30 and (out / "preview/contact.png").is_file()
    assert_steps(out / "build/skeleton.json")


@pytest.mark.parametrize(
    ("name", "file"),
    [("spineboy", "keypoints.json"), ("gbot", "layers.json"), ("spring-dress", "keypoints.json")],
)
def test_joints_are_near_the_original_animators(cli, tmp_path, name, file):
    source = shared_data(f"layers/{name}")
    truth = read_keypoints(source / file)
    # gbot names its sides as the viewer sees them.
    joints = {
        joint.translate({ord("l"): "r", ord("r"): "l"} if not truth.has_true_sides else {})[0] + joint[1:]: at
        for joint, at in truth.joints.items()
    }
    assert_joints(proposed(cli, source, tmp_path, "--triangles", 0)["joints"], joints, 0.9 * truth.size[1])


@pytest.mark.parametrize("name", ["layers/half-body-psd", "layers/stip", "flat/char2"])
def test_other_peoples_art_builds_green_with_no_config(cli, tmp_path, name):
    source = shared_data(name)
    result = parts(
        cli, source, tmp_path, *(["--keypoints", source / "char_cfg.yaml"] if "flat" in name else [])
    )
    assert [each for each in result["findings"] if each["severity"] != "note"] == []
    assert result["recomposite"] < 1 and result["bars"][0]["found"] < 1


def test_unnamed_layers_get_their_roles_from_geometry(cli, robot, tmp_path):
    layers, joints = robot
    result = parts(
        cli,
        write_listed([(f"Layer {at}", image) for at, (_, image) in enumerate(layers)], tmp_path / "art"),
        tmp_path / "out",
    )
    assert "PARTS_ROLE_GUESSED" in result["codes"]
    assert_joints(result["joints"], joints)


def test_sides_come_from_the_figure_and_not_from_names(cli, robot, tmp_path):
    mirrored = [(name, ImageOps.mirror(image)) for name, image in robot[0]]
    result = proposed(cli, write_listed(mirrored, tmp_path / "art"), tmp_path / "out")
    assert result["facing"] == "left"
    assert result["joints"]["r_ankle"][0] == pytest.approx(
        mirrored[0][1].width - robot[1]["l_ankle"][0], abs=12
    )


def test_legs_in_one_shape_are_cut_apart_without_a_trace(cli, tmp_path):
    def drawn(colour, *shapes):
        image = Image.new("RGBA", (200, 400))
        for shape in shapes:
            ImageDraw.Draw(image).rounded_rectangle(shape, 12, colour, "black", 2)
        return image

    layers = [
        ("bottomwear", drawn("navy", (62, 190, 96, 390), (104, 190, 138, 390), (62, 180, 138, 235))),
        ("handwear", drawn("tan", (30, 95, 54, 240), (146, 95, 170, 240))),
        ("topwear", drawn("red", (48, 90, 152, 200))),
        ("face", drawn("tan", (65, 15, 135, 98))),
    ]
    result = parts(cli, write_listed(layers, tmp_path / "art"), tmp_path / "out")
    assert_rests_as(tmp_path / "out", flattened(layers))
    assert result["facing"] == "front" and result["joints"]["r_hip"][0] < 100 < result["joints"]["l_hip"][0]
    for preset in ("walk", "jump"):
        assert (
            cli(
                "animate", preset, "--rig", tmp_path / "out/rig.json", "--out", tmp_path / "m.json", "--json"
            ).codes
            == []
        )


def dressed(arm):
    """As See-through cuts long sleeves and trousers. `arm` is the right one's shoulder and wrist."""

    def drawn(colour, *strokes):
        image = Image.new("RGBA", (400, 500))
        for points, width in strokes:
            for line in (points, [(400 - x, y) for x, y in points]):
                ImageDraw.Draw(image).line(line, colour, width)
                for each in line:
                    ImageDraw.Draw(image).circle(each, width / 2, colour)
        return image

    hand = tuple(np.add(arm[1], np.subtract(arm[1], arm[0]) / 6).tolist())
    return [
        ("legwear", drawn("white", ([(178, 355), (176, 450)], 20))),
        ("footwear", drawn("brown", ([(170, 462), (178, 462)], 28))),
        ("bottomwear", drawn("navy", ([(181, 255), (176, 420)], 32), ([(181, 255), (200, 255)], 36))),
        ("handwear", drawn("tan", ([arm[1], hand], 22))),
        ("topwear", drawn("red", ([(188, 150), (190, 225)], 54), ([(200, 135), arm[0]], 24), (arm, 24))),
        ("face", drawn("tan", ([(200, 70), (200, 92)], 66))),
    ]


@pytest.mark.parametrize("wrist", [(128, 248), (50, 135)])
def test_sleeves_on_the_bodys_layer_go_with_the_arms(cli, tmp_path, wrist):
    layers = dressed([(162, 135), wrist])
    result = parts(cli, write_listed(layers, tmp_path / "art"), tmp_path / "out")
    assert_rests_as(tmp_path / "out", flattened(layers))
    for name, place in {"r_shoulder": (162, 135), "r_wrist": wrist, "r_knee": (178, 358)}.items():
        assert np.hypot(*np.subtract(result["joints"][name], place)) < 18, name
    slots = json.loads((tmp_path / "out/rig.json").read_text())["slots"]
    assert {each["name"]: each["bone"] for each in slots}["topwear_sleeve_r"] == "upper_arm_r"


def test_the_hands_of_half_a_figure_are_not_taken_for_feet(cli, tmp_path):
    layers = dressed([(162, 135), (128, 248)])[3:]
    parts(cli, write_listed(layers, tmp_path / "art"), tmp_path / "out")
    outcome = cli(
        "animate", "wave", "--rig", tmp_path / "out/rig.json", "--out", tmp_path / "m.json", "--json"
    )
    assert (outcome.code, outcome.codes) == (0, [])


def test_joints_too_few_to_cut_a_limb_are_reported(cli, tmp_path):
    flattened(dressed([(162, 135), (128, 248)])).save(tmp_path / "flat.png")
    (tmp_path / "k.json").write_text(json.dumps({"joints": {"neck": [200, 120], "r_knee": [178, 358]}}))
    result = parts(cli, tmp_path / "flat.png", tmp_path / "out", "--keypoints", tmp_path / "k.json")
    unused = [each["found"] for each in result["findings"] if each["code"] == "PARTS_NEEDS_KEYPOINTS"]
    assert unused == [["r_knee"]]


def test_a_flat_picture_needs_keypoints_and_then_has_limbs(cli, robot, tmp_path):
    picture = flattened(robot[0])
    picture.save(tmp_path / "flat.png")
    outcome = cli("parts", "build", tmp_path / "flat.png", "--out", tmp_path / "out", "--json")
    assert (outcome.code, outcome.codes, (tmp_path / "out").exists()) == (1, ["PARTS_NEEDS_KEYPOINTS"], False)
    joints = proposed(cli, write_listed(robot[0], tmp_path / "art"), tmp_path / "layered")["joints"]
    result = parts(
        cli, tmp_path / "flat.png", tmp_path / "out", "--keypoints", tmp_path / "layered/keypoints.json"
    )
    assert result["joints"] == joints
    assert_rests_as(tmp_path / "out", picture)
    assert len(list((tmp_path / "out/images").iterdir())) >= 5


def test_a_given_joint_off_the_art_is_reported_and_not_moved(cli, robot, tmp_path):
    size, (x, y) = robot[0][0][1].size, robot[1]["r_knee"]
    (tmp_path / "joints.json").write_bytes(encode_keypoints({"r_knee": (x - 40, y)}, size, "clicked"))
    source = write_listed(robot[0], tmp_path / "art")
    result = proposed(cli, source, tmp_path / "out", "--keypoints", tmp_path / "joints.json")
    assert "PARTS_JOINT_OFF_ART" in result["codes"] and result["joints"]["r_knee"] == pytest.approx(
        [x - 40, y], abs=0.01
    )
    (tmp_path / "joints.json").write_bytes(encode_keypoints({"r_knee": (x, y)}, (10, 10), "clicked"))
    assert cli(
        "parts", "propose", tmp_path / "out", "--keypoints", tmp_path / "joints.json", "--json"
    ).codes == ["KEYPOINTS_UNFIT"]


def test_corrections_outlast_a_rerun_and_edits_are_not_overwritten(cli, robot, tmp_path):
    source, out = write_listed(robot[0], tmp_path / "art"), tmp_path / "out"
    out.mkdir()
    config = (
        '{"spec": "bonesmith-parts/1", // mine\n"layers": {"arm_l": {"drop": true}, "hed": {}}, '
        '"joints": {"neck": [110, 135]}, "scale": 0.5}'
    )
    (out / "parts.json").write_text(config)
    for _ in range(2):
        result = parts(cli, source, out)
        assert {"PARTS_CONFIG", "PARTS_LIMB_MISSING"} <= set(result["codes"]) and result["joints"][
            "neck"
        ] == [110, 135]
    assert (out / "parts.json").read_text() == config
    assert json.loads((out / "rig.json").read_text())["skeleton"]["height"] < 0.6 * SIZE
    (out / "rig.json").write_text((out / "rig.json").read_text().replace('"root"}', '"root", "x": 9}', 1))
    assert cli("parts", "build", source, "--out", out, "--json").codes == ["OUTPUT_NOT_OURS"]
    assert "PARTS_BELOW_BAR" in cli("parts", "check", out, "--json").codes


def chain_roots(out, part):
    """Where each of a part's chains starts, in source pixels, from left to right."""
    rig = json.loads((out / "rig.json").read_text())
    places = {None: (complex(*rig["figure"]["origin"]).conjugate(), 1)}
    for bone in rig["bones"]:
        at, way = places[bone.get("parent")]
        at += way * complex(bone.get("x", 0), bone.get("y", 0))
        places[bone["name"]] = at, way * np.exp(1j * np.radians(bone.get("rotation", 0)))
    firsts = [name for name in places if name and name.startswith(part) and name.endswith("_link1")]
    return np.sort([places[name][0].conjugate() for name in firsts])


def with_pigtails(folder, gap):
    """Both on one layer, each tied at 46 either side of x = 150 and y = 50, and falling past an ear."""
    shapes = {
        "1_back_hair": [],
        "2_leg": [(120, 250, 145, 395), (155, 250, 180, 395)],
        "3_torso": [(115, 125, 185, 265)],
        "4_head": [(110, 40, 190, 130), (110 - gap, 72, 190 + gap, 84)],
    }
    folder.mkdir()
    for name, boxes in shapes.items():
        image = Image.new("RGBA", (300, SIZE))
        pen = ImageDraw.Draw(image)
        for box in boxes:
            pen.rounded_rectangle(box, 30 if name == "4_head" else 8, "tan")
        for way in (-1, 1) if not boxes else ():
            line = [(40, 50), (52 + gap, 46), (56 + gap, 90), (60 + gap, 230)]
            pen.line([(150 + way * x, y) for x, y in line], "brown", 20, "curve")
        image.save(folder / f"{name}.png")
    return folder


@pytest.mark.parametrize("gap", [0, 25], ids=["along the skull", "past an ear"])
def test_tied_hair_hangs_from_its_tie_whatever_it_brushes_lower_down(cli, tmp_path, gap):
    proposed(cli, with_pigtails(tmp_path / "art", gap), tmp_path / "out")
    assert chain_roots(tmp_path / "out", "back_hair") == pytest.approx([104 + 50j, 196 + 50j], abs=12)


def test_the_demos_ponytail_is_one_chain_from_its_tie(cli, wren, tmp_path):
    layers, joints = wren
    proposed(cli, write_listed(layers, tmp_path / "art"), tmp_path / "out")
    neck, ankle, tie = (
        complex(*original().joint(each)).conjugate() for each in ("neck", "foot_r", "ponytail_1")
    )
    scale = (complex(*joints["r_ankle"]) - complex(*joints["neck"])) / (ankle - neck)
    tie = complex(*joints["neck"]) + (tie - neck) * scale
    assert chain_roots(tmp_path / "out", "ponytail") == pytest.approx([tie], abs=0.025 * SIZE)


@pytest.mark.parametrize(("root", "is_off"), [([208, 225], False), ([240, 225], True)])
def test_a_given_root_moves_only_its_own_chain(cli, tmp_path, root, is_off):
    out = tmp_path / "out"
    out.mkdir()
    config = {"spec": "bonesmith-parts/1", "layers": {"1_back_hair": {"root": root}}}
    (out / "parts.json").write_text(json.dumps(config))
    codes = proposed(cli, with_pigtails(tmp_path / "art", 0), out)["codes"]
    left, right = chain_roots(out, "back_hair")
    assert (left, right) == (pytest.approx(104 + 50j, abs=12), pytest.approx(complex(*root), abs=0.1))
    assert ("PARTS_JOINT_OFF_ART" in codes) == is_off


def test_the_triangle_budget_holds(cli, wren, tmp_path):
    result = parts(cli, write_listed(wren[0], tmp_path / "art"), tmp_path / "out", "--triangles", 300)
    assert 150 < result["triangles"] <= 300 and "PARTS_REPAIRED" in result["codes"]


def test_a_joint_whose_pieces_only_meet_gets_a_cap(cli, robot, tmp_path):
    arm = dict(robot[0])["arm_r"]
    upper, lower = arm.copy(), arm.copy()
    y = sum(arm.getchannel("A").getbbox()[1::2]) // 2 - 8
    upper.paste((0, 0, 0, 0), (0, y, *arm.size))
    lower.paste((0, 0, 0, 0), (0, 0, arm.width, y))
    layers = [*robot[0][:-1], ("upper_arm_r", upper), ("forearm_r", lower)]
    result = parts(cli, write_listed(layers, tmp_path / "art"), tmp_path / "out")
    assert any("forearm_r_cap" in each for each in result["repairs"])
    assert_rests_as(tmp_path / "out", flattened(layers))


def see_through(layers, folder, window, side):
    """As the model would give a square of the picture: scaled, nearly opaque, with debris."""
    tags = {"head": "face", "body": "topwear", "arm_r": "handwear-r", "arm_l": "handwear-l"}
    grouped = {}
    for name, image in layers:
        grouped.setdefault(tags.get(name, "footwear" if "foot" in name else "legwear"), []).append(
            (name, image)
        )
    folder.mkdir()
    entries = [{"name": "tail", "depth_median": 1.0}]
    Image.new("RGBA", (3, 3), "red").save(folder / "tail.png")
    for depth, (tag, members) in enumerate(grouped.items()):
        pixels = np.array(flattened(members).crop(window).resize((side, side), Image.Resampling.LANCZOS))
        pixels[..., 3] = np.minimum(pixels[..., 3], 254)
        pixels[2:4, 2:4] = 255
        Image.fromarray(pixels).save(folder / f"{tag}.png")
        entries.append({"name": tag, "depth_median": 0.9 - depth / 10})
    (folder / "layers.json").write_text(json.dumps({"width": side, "height": side, "layers": entries}))
    return folder


def test_see_through_runs_come_back_to_the_painting(cli, robot, tmp_path):
    painting = Image.alpha_composite(Image.new("RGBA", robot[0][0][1].size, "white"), flattened(robot[0]))
    painting.save(tmp_path / "painting.png")
    box = cli("parts", "inputs", tmp_path / "painting.png", "--out", tmp_path, "--size", 256, "--json").json[
        "result"
    ]["headBox"]
    head = dict(robot[0])["head"].getchannel("A").getbbox()
    assert box[0] < head[0] and box[2] > head[2] and box[3] > head[3] and box[2] - box[0] < SIZE / 2
    assert Image.open(tmp_path / "square.png").size == (256, 256)
    left = -((SIZE - painting.width) // 2)
    full = see_through(robot[0], tmp_path / "full", (left, 0, left + SIZE, SIZE), 512)
    crop = see_through([each for each in robot[0] if each[0] == "head"], tmp_path / "crop", box, 512)
    result = parts(cli, full, tmp_path / "out", "--painting", tmp_path / "painting.png", "--head", crop)
    fates = {each["layer"]: each["fate"] for each in result["layers"]}
    assert (fates["tail"], fates["face"], fates["head run/face"]) == ("dropped", "dropped", "used")
    assert result["recomposite"] < 4 and "PARTS_RECOMPOSITE" not in result["codes"]
    assert_joints(result["joints"], robot[1])
    ImageOps.invert(painting.convert("RGB")).save(tmp_path / "other.png")
    outcome = cli(
        "parts", "assemble", full, "--painting", tmp_path / "other.png", "--out", tmp_path / "o", "--json"
    )
    assert outcome.codes == ["PARTS_RECOMPOSITE"]


def test_art_with_no_figure_says_what_is_missing(cli, robot, tmp_path):
    def refusal(layers):
        outcome = cli(
            "parts", "build", write_listed(layers, tmp_path / "art"), "--out", tmp_path / "out", "--json"
        )
        assert (outcome.code, outcome.codes, (tmp_path / "out").exists()) == (1, ["PARTS_NO_FIGURE"], False)
        return outcome.json["findings"][0]["message"]

    assert "no head" in refusal([each for each in robot[0] if each[0].startswith(("foot", "thigh"))])
    tiles = [(name, Image.new("RGBA", (90, 90))) for name in ("sky", "tree", "rock")]
    for at, (_, image) in enumerate(tiles):
        image.paste("green", (30 * at, 10, 30 * at + 20, 80))
    assert "no figure" in refusal(tiles)
    Image.new("RGBA", (50, 50), "white").save(tmp_path / "blank.png")
    assert cli("parts", "build", tmp_path / "blank.png", "--out", tmp_path / "out", "--json").codes == [
        "PARTS_NO_FIGURE"
    ]


def test_stacking_numbers_are_left_out_of_names_unless_they_tell_two_apart(cli, tmp_path):
    (tmp_path / "art").mkdir()
    for index, name in enumerate(["arm", "ponytail", "torso", "arm", "head"]):
        picture = Image.new("RGBA", (220, 100))
        ImageDraw.Draw(picture).ellipse((10 + 40 * index, 20, 45 + 40 * index, 80), fill="teal")
        picture.save(tmp_path / "art" / f"{index:02}_{name}.png")
    assert cli("parts", "assemble", tmp_path / "art", "--out", tmp_path / "out").code == 0
    names = {each.stem for each in (tmp_path / "out" / "layers").glob("*.png")}
    assert names == {"00_arm", "ponytail", "torso", "03_arm", "head"}
