import pytest

from bonesmith.base.findings import Refused
from bonesmith.formats.sprites.pref_file import parse_pref, pref_text, read_pref
from support.tasting import answered, candidate

PREFERENCES = answered(
    (candidate(amp=1), candidate("my wälk", amp=-1), "right"), (candidate(), candidate(lean=1), "same")
)
TEXT = pref_text(PREFERENCES)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_back_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "a.pref").write_text(TEXT.rstrip(), encoding=encoding, newline="\r\n")
    read = read_pref(tmp_path / "a.pref")
    assert (read.pairs, read.answers, read.findings) == (PREFERENCES.pairs, PREFERENCES.answers, ())


def test_a_tie_is_an_answer_but_no_choice():
    [choice] = parse_pref(TEXT, "a.pref").choices
    assert (choice.winner.base.name, choice.loser.style.amp) == ("my wälk", 1)


def test_the_last_answer_counts():
    first, _ = parse_pref(TEXT + "choice 1 winner=left tags=stiff,broken\n", "a.pref").answers
    assert (first.side, first.tags) == ("left", ("stiff", "broken"))


def test_a_last_line_cut_anywhere_loses_only_itself():
    line = "choice 1 by=person tags=stiff,floaty winner=left"
    for cut in [*(line[:end] for end in range(1, len(line))), "\0\0\0"]:
        read = parse_pref(TEXT + cut, "a.pref")
        assert read.answers == PREFERENCES.answers
        assert [finding.code for finding in read.findings] == ["SPRITE_PREF_CUT"]


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("winner=right", "winner=rihgt", 10, '"right"'),
        ("choice 1", "choice 7", 10, "no pair 7"),
        ("choice 1", "choice 1 tags=stif", 10, '"stiff"'),
        ("style=1,0,0,0,0,0", "style=2,0,0,0,0,0", 5, "from -1 to 1"),
        ("left base=walk", "left base=wlak", 5, '"walk"'),
        ("  left", "# left", 4, "no `left` line"),
        ("lean=-0.0125", "lean=nan", 5, "a number"),
        ("pref/1", "pref/2", 1, "upgrade"),
    ],
)
def test_one_fault_gets_one_finding_with_its_line(old, new, line, said):
    with pytest.raises(Refused) as refusal:
        parse_pref(TEXT.replace(old, new, 1), "a.pref")
    [finding] = refusal.value.findings
    assert (finding.file, finding.line) == ("a.pref", line)
    assert said in finding.message + finding.fix
