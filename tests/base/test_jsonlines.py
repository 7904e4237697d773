import json

import pytest

from bonesmith.base.jsonlines import Lines
from bonesmith.base.jsonparse import Parser

DATA = {"a/b": [1.5, {"": [], "~": {}, 'q"\n': "]},"}, [None, [True]]], "\u00e9": {"x": -1e3}}


@pytest.mark.parametrize("gaps", [(",", ":"), ("\n,\t\n", "\n:\n")])
@pytest.mark.parametrize("indent", [None, 0, 2])
def test_lines_are_those_of_the_full_parser(indent, gaps):
    text = "\n " + json.dumps(DATA, indent=indent, separators=gaps)
    parser, lines = Parser(text, "file"), Lines(text)
    parser.parse()
    assert {pointer: lines.line(pointer) for pointer in parser.lines} == parser.lines
    assert lines.line("/a~1b/0/missing/too") == parser.lines["/a~1b/0"]
