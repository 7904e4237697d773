"""The table of known faults in tests/README.md, and those of its tests that belong to no one module."""

import json
import re

import numpy as np
from PIL import Image
from psd_tools import PSDImage
from scipy.spatial.transform import Rotation

from bonesmith.formats.poses.bvh import Posed, parse_bvh
from support.needs import REPOSITORY
from support.pictures import pixels_of, square_rig

TESTS = REPOSITORY / "tests"


def test_every_known_fault_names_tests_that_exist():
    table = (TESTS / "README.md").read_text(encoding="utf-8").partition("| Fault | Tests |\n|---|---|\n")[2]
    rows = [re.findall(r"`(\S+)::(\w+)`", row) for row in table.splitlines()]
    assert rows and all(rows)
    absent = [
        name
        for row in rows
        for file, name in row
        if f"\ndef {name}(" not in (TESTS / file).read_text(encoding="utf-8")
    ]
    assert absent == []


def test_layers_of_one_name_each_keep_their_art(cli, tmp_path):
    document = PSDImage.new("RGBA", (100, 20))
    layers = [
        document.create_pixel_layer(Image.new("RGBA", (16, 16), (50 * n, 0, 0, 255)), name=name, left=20 * n)
        for n, name in enumerate(["hand", "hand", "Hand", "hand", "hand"])
    ]
    document.create_group(layers[:1], name="left arm")
    document.create_group(layers[1:2], name="right arm")
    document.save(tmp_path / "art.psd")
    assert cli("parts", "assemble", tmp_path / "art.psd", "--out", tmp_path / "out").code == 0
    files = list((tmp_path / "out" / "layers").glob("*.png"))
    assert len({file.name.lower() for file in files}) == len(layers)
    assert sorted(pixels_of(file)[8, 8, 0] for file in files) == [0, 50, 100, 150, 200]


def test_each_bvh_joint_follows_its_own_channels():
    offsets, turns = [(0, 0, 0), (0, 10, 0), (7, 0, 3)], Rotation.from_rotvec([(0.3, 0.5, -0.2)] * 3)

    def positions(orders, placed):
        hierarchy, row = "", []
        for index, (offset, turn, order) in enumerate(zip(offsets, turns, orders, strict=True)):
            channels = [f"{axis}position" for axis in "XYZ" if placed] + [f"{axis}rotation" for axis in order]
            hierarchy += f"{'JOINT' if index else 'ROOT'} j{index}\n{{\nOFFSET {' '.join(map(str, offset))}\n"
            hierarchy += f"CHANNELS {len(channels)} {' '.join(channels)}\n"
            row += [*(offset if placed else ()), *turn.as_euler(order, degrees=True)]
        motion = f"MOTION\nFrames: 1\nFrame Time: 0.1\n{' '.join(map(str, row))}\n"
        bvh, _ = parse_bvh(
            f"HIERARCHY\n{hierarchy}End Site\n{{\nOFFSET 0 5 0\n}}\n}}\n}}\n}}\n{motion}", "a.bvh"
        )
        return [Posed(bvh).position(index)[0] for index in range(3)]

    elbow = turns[0].apply(offsets[1])
    expected = [(0, 0, 0), elbow, elbow + (turns[0] * turns[1]).apply(offsets[2])]
    np.testing.assert_allclose(positions(["ZXY", "ZXY", "ZXY"], placed=False), expected, atol=1e-9)
    np.testing.assert_allclose(positions(["ZXY", "ZYX", "ZXY"], placed=True), expected, atol=1e-9)


def test_a_curve_over_almost_no_range_is_imported_flat(cli, tmp_path):
    keys = [{"curve": [0.25, 0, 0.75, 7.6e-16]}, {"time": 1, "value": 7.6e-16}]
    export = square_rig(tmp_path / "export", {"still": {"bones": {"root": {"rotate": keys}}}})
    specs, build = tmp_path / "specs", tmp_path / "build"
    assert cli("import", export, "--out", specs).code == 0
    assert (
        cli("build", "--rig", specs / "rig.json", "--motion", specs / "motion.json", "--out", build).code == 0
    )
    built = json.loads((build / "skeleton.json").read_bytes())["animations"]["still"]["bones"]["root"][
        "rotate"
    ]
    values = [each for key in built for each in (key.get("value", 0), *key.get("curve", [])[1::2])]
    np.testing.assert_allclose(values, 0, atol=1e-12)
