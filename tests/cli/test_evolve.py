import json
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from bonesmith.author.sprite.kinds import canned
from bonesmith.author.sprite.posing import Poser
from bonesmith.author.taste.pairs import choose_pairs
from bonesmith.formats.sprites.mot_file import read_mot
from bonesmith.formats.sprites.parts import PartRig
from bonesmith.formats.sprites.pref_file import Base, pref_text
from bonesmith.formats.sprites.rig_file import rig_text
from bonesmith.formats.sprites.spr_file import spr_text
from support.strollers import PARTS, answered, stroller

WALK = ("evolve", "walk", "h.spr", "h.rig", "--gens", 2, "--pop", 4)
LEAN = {"weight": 20, "least": -0.1, "most": 0.1}


def save(parts=PARTS):
    sprite, rig = stroller(parts)
    Path("h.spr").write_text(spr_text(sprite))
    Path("h.rig").write_text(rig_text(rig))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save()


@pytest.mark.parametrize("verb", ["walk", "fit"])
def test_help_has_an_example(cli, verb):
    assert f"Example: bonesmith evolve {verb}" in cli("evolve", verb, "--help").out


def test_a_search_that_loses_says_so_and_still_writes_its_champion(cli):
    lost = cli(*WALK, "--gens", 1, "--frames", 12, "--out", "w.mot")
    assert lost.code == 0
    assert "verdict: incumbent\n" in lost.out
    assert "EVOLVE_INCUMBENT_WINS" in lost.out
    assert read_mot(Path("w.mot")).frames == 12


def test_the_command_that_it_offers_draws_the_walk(cli):
    offered = cli(*WALK, "--out", "w.mot").out.splitlines()[-1].partition("bonesmith ")[2]
    assert cli(*offered.split()).code == 0
    assert Path("walk.png").is_file()


def test_runs_write_a_champion_each_and_the_best(cli):
    result = cli(*WALK, "--runs", 3, "--out-dir", "runs", "--out", "w.mot", "--json").json["result"]
    assert [Path(run["file"]).name for run in result["runs"]] == [f"walk-{seed}.mot" for seed in (42, 43, 44)]
    assert result["champion"]["total"] == max(run["score"]["total"] for run in result["runs"])
    assert Path("w.mot").read_bytes() == Path(f"runs/walk-{result['seed']}.mot").read_bytes()
    assert len({path.read_bytes() for path in Path("runs").iterdir()}) == 3


def test_it_replaces_its_own_walk_but_not_an_edited_one(cli):
    assert [cli(*WALK, "--out", "w.mot", "--seed", seed).code for seed in (1, 2)] == [0, 0]
    Path("w.mot").write_text(edited := "# mine\n" + Path("w.mot").read_text())
    assert cli(*WALK, "--out", "w.mot", "--json").codes == ["OUTPUT_NOT_OURS"]
    assert Path("w.mot").read_text() == edited
    assert cli(*WALK, "--out", "w.mot", "--force").code == 0


def test_a_rig_that_loses_pixels_is_not_searched(cli):
    Path("h.rig").write_text(rig_text(PartRig(PARTS[:-1])))
    outcome = cli(*WALK, "--out", "w.mot", "--json")
    assert (outcome.code, set(outcome.codes)) == (90, {"SPRITE_UNCOVERED"})
    assert not Path("w.mot").exists()


def test_a_rig_with_no_legs_is_refused(cli):
    save(PARTS[:6])
    outcome = cli(*WALK, "--json")
    assert (outcome.code, outcome.codes) == (90, ["EVOLVE_NO_LEGS"])


def test_a_poor_term_is_named(cli):
    save([replace(part, pivot=(200, 21)) if part.name.endswith("front") else part for part in PARTS])
    findings = cli(*WALK, "--json").json["findings"]
    assert any(each["code"] == "EVOLVE_POOR_WALK" and "keep" in each["message"] for each in findings)


@pytest.mark.parametrize(
    "flags",
    [
        ("--pop", 1),
        ("--gens", 0),
        ("--seed", -1),
        ("--frames", 2),
        ("--out", "h.spr"),
        ("--taste", "absent.json"),
        ("--taste-weight", 1),
        ("--taste", "t.json", "--taste-weight", "nan"),
    ],
)
def test_a_wrong_invocation_is_2(cli, flags):
    assert cli(*WALK, *flags).code == 2


def test_a_search_that_would_never_end_is_refused(cli):
    assert cli(*WALK, "--gens", 10_000, "--pop", 1000, "--json").codes == ["LIMIT_EXCEEDED"]


def test_choices_become_a_taste_that_the_search_reads(cli):
    pairs = choose_pairs(Poser(*stroller()), {Base("walk"): canned("walk")}, 40)
    Path("t.pref").write_text(pref_text(answered(pairs, {"lean": -10}, np.random.default_rng(0))))
    fitted = cli("evolve", "fit", "t.pref", "--out", "t.json")
    assert fitted.code == 0
    assert "wants less lean" in fitted.out
    stored = json.loads(Path("t.json").read_text())
    assert stored["format"] == "taste/1"
    assert stored["weights"] == cli("evolve", "fit", "t.pref", "--json").json["result"]["weights"]
    champion = cli(*WALK, "--taste", "t.json", "--json").json["result"]["champion"]
    assert champion["total"] == pytest.approx(champion["measured"] / 2 + 2 * champion["liking"], abs=1e-3)
    assert "evolve fit t.pref" in cli(*WALK, "--taste", "t.pref").out


@pytest.mark.parametrize(
    ("taste", "code"),
    [
        ({"format": "taste/2", "shapes": []}, "FORMAT_NEWER"),
        ({"weights": {"lean": LEAN}}, "FIELD_MISSING"),
        ({"format": "taste/1", "weights": {"leen": LEAN}}, "FIELD_UNKNOWN"),
        ({"format": "taste/1", "weights": {"lean": LEAN | {"least": 1}}}, "FIELD_VALUE"),
        ({"format": "taste/1", "weights": {"lean": LEAN | {"weight": 1e300}}}, "FIELD_VALUE"),
        ([], "FIELD_VALUE"),
    ],
)
def test_a_malformed_taste_gets_file_line_and_fix(cli, taste, code):
    Path("t.json").write_text(json.dumps(taste, indent=1))
    outcome = cli(*WALK, "--taste", "t.json", "--json")
    [finding] = outcome.json["findings"]
    assert (outcome.code, finding["code"], finding["file"]) == (1, code, "t.json")
    assert finding["line"] and finding["fix"]


def test_a_taste_for_nothing_is_warned_of(cli):
    Path("t.json").write_text(json.dumps({"format": "taste/1", "weights": {}}))
    assert "EVOLVE_TASTE_EMPTY" in cli(*WALK, "--taste", "t.json", "--json").codes
