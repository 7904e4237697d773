"""The reader under every format of one statement a line."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bonesmith.base.findings import Refused
from bonesmith.base.statements import Source, quoted


def first(text):
    return next(Source(text, "a.rig").statements())


def faults(statement):
    return [(finding.code, finding.line) for finding in statement.source.findings]


@pytest.mark.parametrize(
    "text",
    [
        "part head x=-1,2 z=3",
        "\ufeff# a note\r\n\r\n\tPart  head   X = -1, 2\tz=+3  # why\r\n",
        "part “head” x=−1,2 z=３",
    ],
)
def test_a_line_reads_the_same_however_it_is_typed(text):
    line = first(text)
    assert (line.keyword, line.text(0), line.integers("x", 2), line.integer("z")) == (
        "part",
        "head",
        (-1, 2),
        3,
    )
    assert line.source.finish() == []


def test_a_colour_is_no_comment_and_a_decimal_is_exact():
    line = first("layer #ff8800 depth=0.1")
    assert (line.words, line.decimal("depth")) == (["#ff8800"], Decimal("0.1"))


def test_an_empty_field_does_not_swallow_the_next():
    line = first("part x= z=3")
    line.takes(0, ["x", "z"])
    assert (line.integer("z"), line.sound) == (3, False)


@pytest.mark.parametrize("value", ["1", "1,2,3", "1.5,2", "1,x", "1,99", "nan,1"])
def test_a_bad_number_says_what_is_wanted(value):
    line = first(f"part x={value}")
    assert len(line.integers("x", 2, least=0, most=9)) == 2
    assert faults(line) == [("FIELD_VALUE", 1)]
    assert line.source.findings[0].fix == "write 2 whole numbers joined by commas, from 0 to 9"


def test_one_run_reports_every_line_without_echoes():
    source = Source("prat a\npart pivto=1,2\npart\npart pivot=1,2 pivot=3,4", "a.rig")
    for line in source.statements():
        if line.keyword == "part":
            line.takes(0, ["pivot"])
            line.integers("pivot", 2)
        else:
            line.unknown(["part"])
    with pytest.raises(Refused) as refusal:
        source.finish()
    found = refusal.value.findings
    assert [each.code for each in found] == ["LINE_UNKNOWN", "FIELD_UNKNOWN", "FIELD_MISSING", "FIELD_VALUE"]
    assert ('"part"' in found[0].fix, '"pivot"' in found[1].fix) == (True, True)


def test_a_later_version_is_refused_by_name():
    assert first("format rig/1").version("rig") == 1
    with pytest.raises(Refused) as refusal:
        first("format rig/2").version("rig")
    assert refusal.value.findings[0].code == "FORMAT_NEWER"


@given(st.text(alphabet='ab #=,1"“\\é\t', max_size=8))
def test_any_text_survives_quoting(text):
    line = first(f"name {quoted(text)} 1 key={quoted(text)} 2")
    assert (line.words, line.fields) == ([text, "1", "2"], {"key": text})
