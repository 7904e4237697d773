import json

import pytest

from bonesmith.cli.main import run
from support.ladder import bone, built, keys, rung


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ladder")
    assert run(["bench", "ladder", str(folder)]) == 0
    return folder


def test_each_rung_is_whole_and_passes_with_its_own_reference(cli, ladder):
    rungs = sorted(ladder.glob("[0-9]-*"))
    assert len(rungs) == 8
    for folder in rungs:
        assert sorted(each.name for each in folder.iterdir()) == [
            "brief.md",
            "frames",
            "images",
            "reference",
            "rung.json",
        ]
        result = cli("bench", folder, "--candidate", folder / "reference", "--json").json["result"]
        assert (result["passed"], result["drift"], result["diff"]["same"]) == (True, 0, True)


@pytest.mark.parametrize(("pixels", "passes"), [(4, True), (8, False)])
def test_the_bar_is_six_pixels_of_drift(cli, tmp_path, pixels, passes):
    owl = rung("owl", tmp_path)
    bone(owl, "head")["y"] += pixels / 0.72
    outcome = cli("bench", "4", "--candidate", built(owl, cli), "--json")
    assert (outcome.code, "BENCH_BELOW_BAR" in outcome.codes) == (int(not passes), not passes)
    assert outcome.json["result"]["drift"] == pytest.approx(pixels, abs=1)


def test_leaving_a_part_out_does_not_pass(cli, tmp_path):
    lamp = rung("lamp", tmp_path)
    lamp.rig["slots"] = [each for each in lamp.rig["slots"] if each["name"] != "lower"]
    del lamp.rig["skins"]["default"]["lower"]
    outcome = cli("bench", "lamp", "--candidate", built(lamp, cli), "--json")
    assert outcome.code == 1 and "BENCH_BELOW_BAR" in outcome.codes


def test_the_wrong_length_does_not_pass(cli, tmp_path):
    lamp = rung("lamp", tmp_path)
    lamp.motion["animations"]["notice"]["duration"] = keys(lamp, "lower", "rotate")[-1]["t"] = 4
    assert cli("bench", "lamp", "--candidate", built(lamp, cli)).code == 1


def test_any_export_becomes_a_rung_with_a_bar_of_its_own(cli, tmp_path):
    crane, folder = rung("crane", tmp_path), tmp_path / "made"
    assert cli("bench", "make", built(crane, cli), "--out", folder, "--fps", 4).code == 0
    assert "`carry`: 3.5 s, 15 frames at 4 fps" in (folder / "brief.md").read_text()
    assert (folder / "images/crate.png").is_file() and not list(folder.rglob("rig.json"))
    bone(crane, "crate")["x"] += 5
    assert cli("bench", folder, "--candidate", built(crane, cli)).code == 0
    (folder / "rung.json").write_text(json.dumps({"spec": "bonesmith-rung/1", "name": "x", "drift": 1}))
    assert cli("bench", folder, "--candidate", crane.out).code == 1
    assert cli("bench", "make", crane.out, "--out", folder, "--json").codes == ["OUTPUT_NOT_OURS"]


def test_a_folder_that_is_no_rung_is_refused(cli, tmp_path):
    build = built(rung("ball", tmp_path), cli)
    assert cli("bench", tmp_path, "--candidate", build, "--json").codes == ["BENCH_NOT_A_RUNG"]
    assert cli("bench", tmp_path / "absent", "--candidate", build).code == 2
