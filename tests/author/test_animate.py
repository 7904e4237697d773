import json
import shutil

import numpy as np
import pytest

from bonesmith.author.animate.options import PRESETS
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.take import Take, without_physics
from bonesmith.formats.spec.splice import with_animation
from bonesmith.geometry.spans import fit_spans
from bonesmith.judge.lint.frames import Frames
from bonesmith.learn.demo import ASSETS
from support.gaits import walk_measures
from support.ladder import bone, rung


@pytest.fixture
def wren(tmp_path):
    shutil.copytree(ASSETS, tmp_path, dirs_exist_ok=True)
    return tmp_path


@pytest.fixture
def robot(tmp_path):
    """With common names in place of ours, and legs that no constraint drives."""
    project = rung("robot", tmp_path)
    del project.rig["constraints"]
    for side in "rl":
        bone(project, f"foot_{side}").update(parent=f"shin_{side}", x=68, y=0, rotation=115)
    project.save()
    (tmp_path / "motion.json").unlink()
    return tmp_path


def animate(cli, folder, preset, *flags, out="motion.json"):
    return cli("animate", preset, "--rig", folder / "rig.json", "--out", folder / out, "--json", *flags)


def built(cli, folder, out="motion.json"):
    outcome = cli("build", "--rig", folder / "rig.json", "--motion", folder / out, "--out", folder / "build")
    assert outcome.code == 0, outcome.out
    return folder / "build"


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_is_whole_and_clean_on_the_demo(cli, wren, preset):
    outcome = animate(cli, wren, preset, out="new.json")
    assert (outcome.code, outcome.codes) == (0, [])
    assert outcome.json["result"]["keys"] < 160
    assert json.loads((wren / "new.json").read_text())["animations"][preset]["expect"]["planted"]
    assert cli("lint", built(cli, wren, "new.json"), "--json").codes == []


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_walk_is_full_sized_without_ik_and_whichever_way_it_faces(cli, robot, mirrored):
    rig = json.loads((robot / "rig.json").read_text())
    rig["bones"][0]["scaleX"] = -1 if mirrored else 1
    (robot / "rig.json").write_text(json.dumps(rig))
    outcome = animate(cli, robot, "walk")
    assert outcome.codes == [] and (outcome.json["result"]["speed"] < 0) == mirrored
    stride, lift, knee = walk_measures(built(cli, robot))
    assert stride >= 0.4 and lift >= 0.05 and knee >= 25
    assert cli("lint", robot / "build", "--json").codes == []


def test_parameters_do_what_they_say(cli, robot):
    usual = animate(cli, robot, "walk").json["result"]
    assert animate(cli, robot, "walk", "--stride", 0.5, "--duration", 2.1).json["result"][
        "speed"
    ] == pytest.approx(usual["speed"] / 4, abs=0.1)
    assert animate(cli, robot, "dance", "--bpm", 96).json["result"]["seconds"] == 2.5
    assert json.loads((robot / "motion.json").read_text())["animations"]["dance"]["bpm"] == 96
    for flags in (["walk", "--bpm", 100], ["jump", "--height", 50], ["wlak"]):
        assert animate(cli, robot, *flags).code == 2


def test_missing_bones_are_named_and_a_map_supplies_them(cli, robot):
    assert animate(cli, robot, "wave").codes == ["BONES_UNMAPPED"]
    text = (robot / "rig.json").read_text()
    (robot / "rig.json").write_text(text.replace('"thigh_r"', '"a"').replace('"thigh_l"', '"b"'))
    assert animate(cli, robot, "walk").codes == ["BONES_UNMAPPED"]
    assert not (robot / "motion.json").exists()
    (robot / "map.json").write_text('{"hip": "body", "thigh_r": "a", "thigh_l": "bb"}')
    assert (
        animate(cli, robot, "walk", "--map", robot / "map.json").json["findings"][0]["pointer"] == "/thigh_l"
    )
    (robot / "map.json").write_text('{"hip": "body", "thigh_r": "a", "thigh_l": "b"}')
    assert animate(cli, robot, "walk", "--map", robot / "map.json").code == 0


def test_only_an_unedited_preset_is_replaced(cli, wren):
    before = (wren / "motion.json").read_text()
    assert animate(cli, wren, "walk").codes == ["OUTPUT_NOT_OURS"]
    for _ in range(2):
        assert animate(cli, wren, "hit").code == 0
    text = (wren / "motion.json").read_text()
    assert text.startswith(before[:-12]) and text.count('"hit"') == 1
    (wren / "motion.json").write_text(text.replace('"duration": 0.8', '"duration": 0.81'))
    assert animate(cli, wren, "hit").codes == ["OUTPUT_NOT_OURS"]
    assert animate(cli, wren, "hit", "--force").code == 0


def test_what_would_tear_is_toned_down(cli, robot):
    rig = json.loads((robot / "rig.json").read_text())
    rig["bones"].insert(2, {"name": "neck", "parent": "body", "x": -150, "y": 108})
    next(each for each in rig["bones"] if each["name"] == "head").update(parent="neck", x=152, y=0)
    (robot / "rig.json").write_text(json.dumps(rig))
    assert animate(cli, robot, "hit").codes == ["ANIMATE_TONED_DOWN"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("held", ["", '"a": {"duration": 0} // "b": {\r\n', '"a": {"note": "}"}, /* last */'])
def test_an_animation_is_added_without_touching_the_rest_of_the_text(encoding, held):
    text = f'{{ // mine\r\n "easings": {{"animations": [0, 0, 1, 1]}},\r\n "animations": {{{held}}}\r\n}}'
    added = with_animation(text.encode(encoding), "b", {"duration": 1}).decode(encoding)
    assert "\n" not in added.replace("\r\n", "") and "// mine" in added and held[-8:].strip() in added
    replaced = with_animation(added.encode(encoding), "b", {"duration": 2}).decode(encoding)
    assert replaced == added.replace('"duration": 1', '"duration": 2') != added


def test_fitted_keys_are_few_and_within_the_tolerance():
    times = np.linspace(0, 1, 241)
    values = 30 * np.sin(2 * np.pi * times) + 40 * np.maximum(times - 0.8, 0)
    spans = fit_spans(values, 0.2)
    assert len(spans) <= 7
    for start, stop, handles in spans:
        share, ends = np.linspace(0, 1, stop - start + 1), values[[start, stop]]
        early, late = handles or np.interp([1, 2], [0, 3], ends)
        curve = (
            ends[0] * (1 - share) ** 3
            + 3 * share * (1 - share) * (early * (1 - share) + late * share)
            + ends[1] * share**3
        )
        assert np.abs(curve - values[start : stop + 1]).max() <= 0.2


def test_a_longer_dance_repeats_its_bar_and_its_stances(cli, wren):
    assert animate(cli, wren, "dance", "--name", "bar", out="new.json").codes == []
    outcome = animate(cli, wren, "dance", "--beats", 12, out="new.json")
    assert (outcome.codes, outcome.json["result"]["seconds"]) == ([], 6)
    planted = json.loads((wren / "new.json").read_text())["animations"]["dance"]["expect"]["planted"]
    assert [(each["from"], each["to"]) for each in planted if each["bone"] == "foot_r"] == [
        (3, 6),
        (7, 10),
        (11, 2),
    ]
    poser = without_physics(Poser(load(built(cli, wren, "new.json"))[0]))
    bar, dance = (Frames(poser, Take(name, 10, count)).world for name, count in (("bar", 20), ("dance", 60)))
    assert np.allclose(np.tile(bar, (3, 1, 1)), dance, atol=0.05)


@pytest.mark.parametrize(("preset", "beats"), [("dance", 6), ("dance", 0), ("dance", 68), ("walk", 8)])
def test_only_a_dance_takes_beats_and_only_whole_bars(cli, robot, preset, beats):
    outcome = animate(cli, robot, preset, "--beats", beats)
    assert (outcome.code, outcome.codes) == (2, ["USAGE"])
