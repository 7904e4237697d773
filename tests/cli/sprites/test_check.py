import re
from pathlib import Path

import pytest

from support.workshop import RIG, SIL, SPR, edit, start


@pytest.fixture(autouse=True)
def project(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    start(cli)


@pytest.fixture
def check(cli):
    return lambda *more, sprite="hero": cli("sprite", "check", sprite, "--json", *more)


def test_a_clean_answer_gives_facts_and_its_spr(check):
    outcome = check("--tone")
    result, facts = outcome.json["result"], outcome.json["result"]["facts"]
    assert (outcome.code, outcome.codes, result["pose_checked"], result["spr"]) == (0, [], 1, str(SPR))
    drawn = sum(len(row.replace(".", "")) for row in SIL.read_text().splitlines() if row[0] == ".")
    assert (facts["opaque"], facts["largest_mass"], result["rig"]["covered"]) == (drawn,) * 3
    assert (facts["extent"], facts["leg_gap"], facts["islands"]) == ([7, 19, 1, 39], 2, 1)
    assert [len(row) for row in result["tone"]] == [24] * 40
    assert check(sprite=SPR).json["result"]["facts"] == facts


FAULTS = {
    "SPRITE_CANVAS": (SIL, r"\Z", "." * 24 + "\n", "remove 1 row"),
    "SPRITE_ISLAND": (SIL, r"^\.{24}$", "." * 17 + "#" + "." * 6, "between 17,0 and 15,1"),
    "SPRITE_ANCHOR_ROW": (SIL, r"^.*\n\Z", "." * 24 + "\n", "soles on row 39, or write `anchor 12 39`"),
    "SPRITE_UNCOVERED": (RIG, "y=1,11", "y=3,11", "y=1,11"),
    "SPRITE_LOWER_LIMB": (RIG, "parent=leg_front", "", "parent=leg_front"),
    "SPRITE_POSE_BREAKS": (RIG, "pivot=14,25", "pivot=0,0", "pivot=14,26"),
}


@pytest.mark.parametrize("code", FAULTS)
def test_one_fault_gives_one_finding_with_its_fix_and_no_spr(check, code):
    path, pattern, new, fix = FAULTS[code]
    edit(path, pattern, new)
    if code == "SPRITE_ISLAND":
        edit(RIG, "x=7,16  y=1,11", "x=7,17 y=0,11")
    outcome = check()
    assert (outcome.code, outcome.codes, SPR.exists()) == (90, [code], False)
    assert outcome.json["findings"][0]["file"] == str(path)
    assert fix in outcome.json["findings"][0]["fix"]


def test_fused_legs_fail_even_beside_a_staff(check):
    edit(SIL, r"(?<=&)\.+(?=L)", lambda gap: "&" * len(gap[0]), count=0)
    edit(SIL, r"^\.{7}&&&&&&", "....@..&&&&&&", count=0)
    edit(SIL, r"^\.{7}#{10}(?=\.+\n\.+@)", "....@@@##########")
    edit(RIG, r"x=7,11", "x=7,12", count=0)
    edit(RIG, r"\Z", "part torso_staff x=4,6 y=25,39 pivot=11,25\n")
    outcome = check()
    [finding] = [each for each in outcome.json["findings"] if each["code"] == "SPRITE_LEG_GAP"]
    assert (outcome.code, finding["line"], finding["fix"][-12:]) == (90, 33, "x=12 y=26,39")


@pytest.mark.parametrize(
    ("pivot", "code"),
    [("11,12", "SPRITE_POSE_BREAKS"), ("14,33", "SPRITE_POSE_BREAKS"), ("9,13", "SPRITE_PIVOT")],
)
def test_the_pivot_that_a_fix_gives_is_accepted(check, pivot, code):
    wrong = "pivot=22,30" if code == "SPRITE_PIVOT" else "pivot=-30,0"
    edit(RIG, f"pivot={pivot}", wrong)
    [finding] = check().json["findings"]
    assert finding["code"] == code
    assert wrong in RIG.read_text().splitlines()[finding["line"] - 1]
    edit(RIG, wrong, re.search(r"pivot=\d+,\d+", finding["fix"])[0])
    assert check().codes == []


def test_a_small_sprite_is_not_judged_on_its_poses(cli, check):
    Path("ressort.proj").unlink()
    start(cli, "16x24")
    edit(RIG, r"(part leg_back .*)pivot=\S+", r"\1pivot=0,0")
    outcome = check()
    assert outcome.json["result"]["facts"]["opaque"] < 200
    assert (outcome.code, outcome.codes, outcome.json["result"]["pose_checked"]) == (0, [], 0)
    assert "SKIP  pose: under 200" in cli("sprite", "check", "hero").out


def test_a_prop_needs_the_one_part_that_the_fix_gives_and_may_hover(check):
    RIG.unlink()
    outcome = check()
    assert (outcome.code, outcome.codes) == (90, ["SPRITE_NO_RIG"])
    RIG.write_text(outcome.json["findings"][0]["fix"].split("`")[-2])
    edit(SIL, r"^.*\n\Z", "." * 24 + "\n")
    outcome = check()
    assert (outcome.code, outcome.codes) == (0, ["SPRITE_ANCHOR_ROW"])


def test_art_with_no_drawing_is_only_warned(check):
    check()
    SIL.unlink()
    edit(Path("ressort.proj"), "canvas 24x40", "canvas 32x48")
    outcome = check()
    assert (outcome.code, outcome.codes) == (0, ["SPRITE_CANVAS"])


def test_both_files_are_answered_at_once_though_one_is_malformed(check):
    edit(RIG, "parent=torso", "parent=tors")
    edit(SIL, r"\Z", "." * 24 + "\n")
    assert (check().code, check().codes) == (1, ["SPRITE_CANVAS", "SPRITE_RIG_PARENT"])
    edit(SIL, "0%", "?%")
    assert (check().code, check().codes) == (1, ["SPRITE_CHARACTER", "SPRITE_RIG_PARENT"])


def test_a_misspelt_material_is_blamed_on_the_project(check):
    edit(Path("ressort.proj"), "skin", "skinn")
    [finding] = check().json["findings"]
    assert (finding["code"], finding["file"], finding["line"]) == ("SPRITE_MATERIAL", "ressort.proj", 13)


def test_an_edited_spr_is_kept_unless_forced(check):
    check()
    edit(SPR, "anchor 12", "anchor 11")
    assert (check().code, check().codes) == (1, ["OUTPUT_NOT_OURS"])
    assert "anchor 11" in SPR.read_text()
    assert check("--force").code == 0
    assert "anchor 12" in SPR.read_text()


def test_a_sample_is_checked_but_never_written_or_taken_for_an_asset(cli, check):
    assert (check(sprite="ranger").code, check(sprite="ranger").json["result"]["spr"]) == (0, None)
    cli("sprite", "ask", "a park ranger", "--name", "ranger")
    assert (check(sprite="ranger").code, check(sprite="ranger").codes) == (2, ["PATH_MISSING"])


def test_an_empty_sprite_is_not_sound(check):
    Path("blank.spr").write_text("rows\n...\nend\n")
    assert (check(sprite="blank.spr").code, check(sprite="blank.spr").codes) == (1, ["SPRITE_ROWS"])
