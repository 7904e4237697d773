import json

import numpy as np
import pytest
from PIL import Image
from psd_tools import PSDImage
from psd_tools.constants import BlendMode

from bonesmith.base.findings import Refused
from bonesmith.formats.keypoints import encode_keypoints, read_keypoints
from bonesmith.formats.layers.layer import Layer, stacked
from bonesmith.formats.layers.read import read_stack


def patch(side, colour):
    return Image.new("RGBA", (side, side), colour)


def codes(path, read=read_stack):
    with pytest.raises(Refused) as refusal:
        read(path)
    return [each.code for each in refusal.value.findings]


def read_psd(document, tmp_path):
    document.save(tmp_path / "art.psd")
    return read_stack(tmp_path / "art.psd")


def test_a_clipped_layer_shades_its_base_and_does_not_enlarge_it(tmp_path):
    document = PSDImage.new("RGBA", (100, 100))
    document.create_pixel_layer(patch(10, (200, 0, 0, 255)), name="base", left=20, top=30)
    document.create_pixel_layer(patch(100, (0, 0, 200, 255)), name="shade", opacity=128).clipping = True
    stack = read_psd(document, tmp_path)
    assert [each.window for each in stack.layers] == [(20, 30, 30, 40)]
    assert stack.layers[0].pixels[5, 5] == pytest.approx([100, 0, 100, 255], abs=1)
    assert [(each.layer, each.fate, each.into) for each in stack.fates] == [("shade", "merged", ["base"])]


def test_groups_masks_opacity_and_blends_match_the_flattened_file(tmp_path):
    document = PSDImage.new("RGBA", (60, 60))
    document.create_pixel_layer(patch(60, (200, 180, 90, 255)), name="body")
    hands = [
        document.create_pixel_layer(patch(20, (0, 90, 200, 255)), name="hand", left=left) for left in (0, 30)
    ]
    hands[0].create_mask(Image.linear_gradient("L").resize((20, 20)), top=0, left=0)
    document.create_group(hands[:1], name="left arm", opacity=200)
    document.create_group(hands[1:], name="right arm")
    document.create_pixel_layer(
        patch(30, (128, 128, 128, 255)), name="shadow", top=10, left=10, blend_mode=BlendMode.MULTIPLY
    )
    document.create_pixel_layer(patch(60, "red"), name="old").visible = False
    stack = read_psd(document, tmp_path)
    assert [each.path for each in stack.layers] == ["body", "left arm/hand", "right arm/hand", "old"]
    ours = stacked([each for each in stack.layers if not each.hidden]).pixels
    theirs = np.asarray(PSDImage.open(tmp_path / "art.psd").composite(force=True).convert("RGBA"))
    assert np.abs(ours.astype(int) - theirs).max() <= 2


def test_a_psd_that_is_cut_short_anywhere_is_refused_or_read_whole(tmp_path):
    document = PSDImage.new("RGBA", (30, 30))
    document.create_pixel_layer(patch(20, "red"), name="head")
    whole = read_psd(document, tmp_path).layers[0].pixels
    data = (tmp_path / "art.psd").read_bytes()
    for length in range(0, len(data), 17):
        (tmp_path / "cut.psd").write_bytes(data[:length])
        try:
            assert np.array_equal(read_stack(tmp_path / "cut.psd").layers[0].pixels, whole)
        except Refused as refusal:
            assert refusal.findings[0].code == "LAYERS_UNREADABLE"


LISTS = {
    "layers.json": {
        "width": 50,
        "height": 40,
        "layers": [
            {"name": "face", "left": 5, "top": 6, "right": 15, "bottom": 16, "depth_median": 0.2},
            {"name": "topwear", "filename": "topwear.png", "left": 20, "top": 0, "depth_median": 0.7},
        ],
    },
    "optimized/info.json": {
        "frame_size": [40, 50],
        "parts": {
            "face": {"xyxy": [5, 6, 15, 16], "depth_median": 0.2},
            "topwear": {"xyxy": [20, 0, 30, 10], "depth_median": 0.7},
        },
    },
    "cutout.json": {
        "size": [50, 40],
        "nodes": [
            {"name": "face.png", "resource_path": "face.png", "position": [5, 6], "z": 0},
            {"name": "topwear.png", "resource_path": "topwear.png", "position": [20, 0], "z": -1},
        ],
    },
}


@pytest.mark.parametrize("name", LISTS)
def test_each_kind_of_list_gives_the_same_stack(tmp_path, name):
    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(LISTS[name]))
    patch(10, "red").save(path.with_name("face.png"))
    assert codes(tmp_path) == ["LAYERS_UNREADABLE"]
    patch(10, "blue").save(path.with_name("topwear.png"))
    stack = read_stack(tmp_path)
    assert (stack.width, stack.height) == (50, 40)
    assert [(each.name, each.window) for each in stack.layers] == [
        ("topwear", (20, 0, 30, 10)),
        ("face", (5, 6, 15, 16)),
    ]


def test_a_list_of_too_much_art_is_refused_before_any_is_decoded(tmp_path, monkeypatch):
    Image.new("1", (4096, 4096)).save(tmp_path / "art.png")
    listed = [{"name": f"layer{n}", "file": "art.png"} for n in range(33)]
    (tmp_path / "layers.json").write_text(json.dumps({"layers": listed}))
    monkeypatch.delattr("bonesmith.formats.layers.listing.read_pixels")
    assert codes(tmp_path) == ["LIMIT_EXCEEDED"]


def test_loose_images_go_by_their_numbers_and_must_be_one_size(tmp_path):
    for name in ("10 head", "2 body", "head_depth"):
        patch(8, "red").save(tmp_path / f"{name}.png")
    stack = read_stack(tmp_path)
    assert ([each.name for each in stack.layers], stack.fates[0].layer) == (
        ["2 body", "10 head"],
        "head_depth",
    )
    patch(9, "red").save(tmp_path / "3 arm.png")
    assert codes(tmp_path) == ["LAYERS_UNREADABLE"]


def test_a_flat_picture_loses_its_ground_but_not_the_same_colour_inside(tmp_path):
    picture = patch(30, "white")
    picture.paste(patch(12, "black"), (9, 9))
    picture.paste(patch(4, "white"), (13, 13))
    picture.save(tmp_path / "figure.png")
    layer = read_stack(tmp_path / "figure.png").layers[0]
    assert layer.window == (9, 9, 21, 21) and layer.painted.all()


def test_a_scaled_layer_stays_where_it_was_on_its_canvas():
    layer = Layer("a", np.full((10, 20, 4), 255, np.uint8), 7, 3).placed(2.5, 1.25, 0)
    y, x = np.mgrid[: layer.pixels.shape[0], : layer.pixels.shape[1]] + 0.5
    centre = [np.average(each, weights=layer.pixels[..., 3]) for each in (x + layer.left, y + layer.top)]
    assert centre == pytest.approx([17 * 2.5 + 1.25, 8 * 2.5], abs=0.05)


def test_keypoints_are_read_in_each_form(tmp_path):
    joints = {"neck": (5.0, 6.0), "l_knee": (7.5, 8.0), "r_elbow2": (1.0, 2.0)}
    (tmp_path / "ours.json").write_bytes(encode_keypoints(joints, (20, 30), "given"))
    (tmp_path / "bones.json").write_text(
        '{"joints": {"Head": [5, 6], "LeftLowerLeg": [7.5, 8], "Chin": [0, 0]}}'
    )
    (tmp_path / "drawn.yaml").write_text(
        "skeleton:\n- {name: torso, loc: [5, 6]}\n- {name: left_knee, loc: [7.5, 8]}\n"
    )
    assert (read_keypoints(tmp_path / "ours.json").joints, read_keypoints(tmp_path / "ours.json").size) == (
        joints,
        (20, 30),
    )
    for name in ("bones.json", "drawn.yaml"):
        assert read_keypoints(tmp_path / name).joints.items() >= {"neck": (5, 6), "l_knee": (7.5, 8)}.items()
    (tmp_path / "none.json").write_text('{"joints": {"wheel": [1, 2]}}')
    assert codes(tmp_path / "none.json", read_keypoints) == ["KEYPOINTS_UNFIT"]
