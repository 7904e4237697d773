import shutil
from pathlib import Path

import pytest

from bonesmith.author.evolve.features import features
from bonesmith.author.sprite.kinds import canned
from bonesmith.author.taste.tally import winner
from bonesmith.formats.sprites.mot_file import mot_text, read_mot
from bonesmith.formats.sprites.pref_file import read_pref
from support.tasting import write_figure

FIGURE = ("figure.spr", "figure.rig")
PREF = Path("taste.pref")


@pytest.fixture
def auto(cli, tmp_path, monkeypatch):
    write_figure(tmp_path)
    monkeypatch.chdir(tmp_path)
    return lambda *flags, pairs=6: cli("taste", *FIGURE, "--auto", "--json", "--pairs", pairs, *flags)


def test_auto_answers_the_same_way_every_time(auto, cli):
    assert auto().json["result"]["automatic"] == 6
    auto("--out", "deep/again.pref")
    assert PREF.read_bytes() == Path("deep/again.pref").read_bytes()
    assert "6 of 6 pairs answered, 6 by --auto" in cli("taste", "report", PREF).out


def test_a_rerun_adds_nothing_and_a_higher_count_keeps_every_line(auto):
    auto()
    before = PREF.read_text() + "# a remark\n"
    PREF.write_text(before, encoding="utf-16")
    assert auto().codes == ["TASTE_ANSWERED"]
    assert auto(pairs=9).json["result"]["answered"] == 9
    assert PREF.read_text().startswith(before)


def test_a_cut_answer_is_asked_again(auto):
    auto()
    answers = read_pref(PREF).answers
    PREF.write_bytes(PREF.read_bytes()[:-4])
    assert "SPRITE_PREF_CUT" in auto().codes
    assert (read_pref(PREF).answers, read_pref(PREF).findings) == (answers, ())


def test_the_winner_is_the_motion_that_was_shown(auto, cli):
    auto()
    outcome = cli("taste", "winner", PREF, *FIGURE, "--out", "best.mot", "--json")
    picked = winner(read_pref(PREF)).candidate
    assert features(read_mot(Path("best.mot"))) == pytest.approx(tuple(picked.features.values()), abs=1e-6)
    assert outcome.json["result"]["style"] == picked.style._asdict()
    Path("best.mot").write_text("mine")
    assert cli("taste", "winner", PREF, *FIGURE, "--out", "best.mot", "--json").codes == ["OUTPUT_NOT_OURS"]


def test_bases_move_with_the_file_and_must_not_change(auto, cli):
    for folder, frames in (("a", 8), ("b", 12)):
        Path("work", folder).mkdir(parents=True)
        Path("work", folder, "w.mot").write_text(mot_text(canned("walk", frames)))
    outcome = auto("--bases", "work/a/w.mot,work/b/w.mot", "--out", "work/t.pref")
    assert list(outcome.json["result"]["bases"]) == ["w", "w-2"]
    shutil.move("work", "moved")
    command = ("taste", "winner", "moved/t.pref", *FIGURE, "--json")
    base = Path("moved", winner(read_pref(Path("moved/t.pref"))).candidate.base.file)
    assert cli(*command).code == 0
    base.write_text(mot_text(canned("idle")))
    assert cli(*command).codes == ["TASTE_BASE_CHANGED"]
    base.unlink()
    assert cli(*command).codes == ["TASTE_BASE_CHANGED"]


def test_a_figure_that_cannot_move_is_not_asked_about(auto):
    Path("figure.rig").write_text("part crate x=0,19 y=0,39 pivot=10,39\n")
    outcome = auto("--kind", "aim")
    assert (outcome.code, outcome.codes, PREF.exists()) == (1, ["TASTE_FEW_PAIRS"], False)


def test_auto_never_answers_for_a_person(auto):
    auto()
    PREF.write_text(PREF.read_text().replace("by=auto", "by=person"))
    assert auto(pairs=9).codes == ["TASTE_MIXED"]


def test_another_kind_of_file_is_never_written_to(auto):
    before = Path("figure.rig").read_bytes()
    assert auto("--out", "figure.rig").code == 1
    assert Path("figure.rig").read_bytes() == before


def test_a_file_with_no_choice_has_no_winner(auto, cli):
    PREF.write_text("format pref/1\n")
    outcome = cli("taste", "winner", PREF, *FIGURE, "--json")
    assert (outcome.code, outcome.codes) == (1, ["TASTE_NO_WINNER"])


@pytest.mark.parametrize(
    "flags",
    ["--kind wlak", "--amount nan", "--min-diff 2", "--base absent.mot", "--kind walk --base figure.rig"],
)
def test_a_wrong_invocation_exits_2(auto, flags):
    assert (auto(*flags.split()).code, PREF.exists()) == (2, False)


@pytest.mark.parametrize("verb", ["report", "winner"])
def test_each_verb_has_its_own_help(cli, verb):
    assert f"Example: bonesmith taste {verb}" in cli("taste", verb, "--help").out
    assert f"taste {verb}" in cli("taste", "--help").out
