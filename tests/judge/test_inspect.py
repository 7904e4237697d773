from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from bonesmith.judge.inspect.options import LAYERS
from support.needs import shared_data
from support.specs import creature, minimal


def inspected(cli, build, out, *flags):
    outcome = cli("inspect", build, "--out", out, *flags, "--json")
    assert outcome.code == 0, outcome.out
    return outcome.json["result"], outcome.codes


def built(cli, project):
    assert cli("build", *project.save(), "--out", project.out).code == 0
    return project.out


@pytest.mark.parametrize("layer", LAYERS)
def test_each_layer_draws_something_within_the_size(cli, tmp_path, layer):
    flags = "--show", layer, "--animation", "wave", "--size", 600
    legend, codes = inspected(cli, built(cli, creature(tmp_path)), tmp_path / "a.png", *flags)
    assert layer in {mark["layer"] for mark in legend["marks"]}
    assert Image.open(tmp_path / "a.png").size == (600, legend["height"])
    assert (legend["height"] <= 600, codes) == (True, [])


def test_a_bone_is_drawn_where_it_is_posed(cli, tmp_path):
    project = minimal(tmp_path).edit("/rig/bones/1/length", 60)
    flags = "--animation", "bob", "--time", 0.5
    legend, _ = inspected(cli, built(cli, project), tmp_path / "a.png", *flags)
    [box] = [mark for mark in legend["marks"] if mark["name"] == "box"]
    assert box["world"] == [[0, 160], [60, 160]]
    x, y = np.average(box["pixels"], axis=0, weights=[3, 1]).round().astype(int)
    around = np.asarray(Image.open(tmp_path / "a.png").convert("RGB"), int)[y - 3 : y + 4, x - 3 : x + 4]
    assert np.median(around, axis=(0, 1)) == pytest.approx(list(bytes.fromhex(box["colour"])), abs=50)


def test_every_bone_of_a_crowded_rig_is_named_and_no_labels_overlap(cli, tmp_path):
    legend, _ = inspected(cli, shared_data("spine/4.3/spineboy/spineboy-pro.json"), tmp_path / "a.png")
    boxes = [mark["labelBox"] for mark in legend["marks"]]
    assert (len(boxes), legend["unlabelled"]) == (67, [])
    for a, b in combinations(boxes, 2):
        assert min(a[2], b[2]) - max(a[0], b[0]) <= 1 or min(a[3], b[3]) - max(a[1], b[1]) <= 1


def test_choosing_a_slot_zooms_and_gives_its_weights(cli, tmp_path):
    build = built(cli, creature(tmp_path))
    whole, _ = inspected(cli, build, tmp_path / "a.png")
    close, _ = inspected(cli, build, tmp_path / "a.png", "--show", "weights", "--slot", "ar*")
    [arm] = [mark for mark in close["marks"] if mark["layer"] == "weights"]
    assert arm["weights"] == pytest.approx({"upper": 0.5, "lower": 0.5})
    assert close["viewport"]["scale"] > whole["viewport"]["scale"]


def test_a_name_that_the_font_lacks_is_spelt_out(cli, tmp_path):
    project = minimal(tmp_path).edit("/rig/bones/-", {"name": "右腕", "parent": "box"})
    legend, _ = inspected(cli, built(cli, project), tmp_path / "a.png")
    assert legend["aliases"] == {"~1": "右腕"}


def test_what_is_left_out_is_said(cli, tmp_path):
    project = minimal(tmp_path).edit("/rig/slots/0/attachment", None)
    for index in range(320):
        project.edit("/rig/bones/-", {"name": f"twig{index}", "parent": "box", "x": index})
    _, codes = inspected(
        cli, built(cli, project), tmp_path / "a.png", "--show", "bones,meshes", "--size", 400
    )
    assert codes == ["INSPECT_NO_ART", "INSPECT_LAYER_EMPTY", "INSPECT_UNLABELLED"]


@pytest.mark.parametrize(
    "flags", ["--show wieghts", "--show onion", "--bone nope", "--animation bob --time 2", "--size 5"]
)
def test_a_wrong_flag_writes_nothing(cli, tmp_path, flags):
    outcome = cli(
        "inspect", built(cli, minimal(tmp_path)), "--out", tmp_path / "a.png", *flags.split(), "--json"
    )
    assert (outcome.code, outcome.codes, (tmp_path / "a.png").exists()) == (2, ["USAGE"], False)


def test_someone_elses_picture_is_not_overwritten(cli, tmp_path):
    build, art = built(cli, minimal(tmp_path)), tmp_path / "images/box.png"
    before = art.read_bytes()
    assert cli("inspect", build, "--out", art).code != 0
    assert art.read_bytes() == before
