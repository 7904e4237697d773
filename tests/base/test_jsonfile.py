import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bonesmith.base.codes import FIELD_VALUE
from bonesmith.base.findings import Refused
from bonesmith.base.jsonfile import parse_json
from bonesmith.base.jsonparse import Parser

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=4),
    max_leaves=10,
)


@given(VALUES, st.booleans())
def test_the_slow_parser_agrees_with_the_standard_one(value, escaped):
    assert Parser(json.dumps(value, indent=1, ensure_ascii=escaped), "a").parse() == value


@given(st.text('{}[]",:\\/*\n 01e.-tu', max_size=20))
def test_any_text_is_parsed_or_refused(text):
    with suppress(Refused):
        file = parse_json(text, "a")
        assert not file.strict or file.data == json.loads(text)


def test_comments_and_trailing_commas_are_read_but_not_strict():
    file = parse_json('// a\n{"url": "a//b", /* c */ "list": [1, 2,],}', "a")
    assert (file.data, file.findings, file.strict) == ({"url": "a//b", "list": [1, 2]}, [], False)


def test_a_duplicate_key_names_both_lines():
    (finding,) = parse_json('{"slot": {"a": {}},\n"slot": {"b": {}}}', "a").findings
    assert (finding.code, finding.pointer, finding.line) == ("JSON_DUPLICATE_KEY", "/slot", 2)
    assert "first on line 1" in finding.message


def test_every_word_that_is_no_value_is_reported():
    findings = parse_json("[NaN,\n-Infinity, 1e999, True, .5]", "a").findings
    assert [(each.code, each.pointer) for each in findings] == [("JSON_SYNTAX", f"/{i}") for i in range(5)]


@pytest.mark.parametrize(
    ("text", "line", "fix"),
    [
        ("", 1, "empty"),
        ('{\n"x": 1,5}', 2, "decimals"),
        ('{"a": 1\n"b": 2}', 2, "comma"),
        ("{“a”: 1}", 1, "typographic"),
        ('"C:\\images"', 1, "backslash"),
        ('"\\ud800"', 1, "backslash"),
        ("```json\n{}", 1, "Markdown"),
    ],
)
def test_broken_text_gets_its_line_and_cause(text, line, fix):
    with pytest.raises(Refused) as raised:
        parse_json(text, "a")
    (finding,) = raised.value.findings
    assert (finding.code, finding.line, fix in finding.fix) == ("JSON_SYNTAX", line, True)


def test_nesting_is_limited_on_the_fast_path_too():
    assert parse_json("[" * 100 + "]" * 100, "a").strict
    for depth in (101, 100_000):
        with pytest.raises(Refused, match="LIMIT_EXCEEDED"):
            parse_json("[" * depth + "]" * depth, "a")


def test_findings_get_lines_and_a_missing_field_takes_its_objects():
    file = parse_json('{\n"a/b": [\n1,\n{}]}', "a")
    places = (file.root / "a/b" / 0, file.root / "a/b" / 1 / "absent")
    assert [each.line for each in file.with_lines(FIELD_VALUE.fail("", at, fix="") for at in places)] == [
        3,
        4,
    ]
