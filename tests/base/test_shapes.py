import json
from typing import Annotated, Literal

import pytest
from msgspec import Meta, Struct

from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Place
from bonesmith.base.jsonfile import parse_json
from bonesmith.base.shapes import shape


class Dot(Struct, tag="dot", forbid_unknown_fields=True):
    t: float
    count: Annotated[int, Meta(ge=1)] = 1


class Line(Struct, tag="line", forbid_unknown_fields=True):
    ends: dict[Literal["start", "end"], tuple[float, float]] = {}


class Drawing(Struct, forbid_unknown_fields=True):
    marks: list[Dot | Line]


def shaped(data):
    return shape(parse_json(json.dumps(data), "f"), Drawing)


@pytest.mark.parametrize(
    ("mark", "code", "pointer", "fix"),
    [
        ({"type": "dot"}, "FIELD_MISSING", "/t", "a number"),
        ({"type": "dot", "t": "n/a"}, "FIELD_VALUE", "/t", "write a number"),
        ({"type": "dot", "t": "1,5"}, "FIELD_VALUE", "/t", "without quotes"),
        ({"type": "dot", "t": True}, "FIELD_VALUE", "/t", "a number"),
        ({"type": "dot", "t": float("nan")}, "JSON_SYNTAX", "/t", "finite"),
        ({"type": "dot", "t": 0, "count": 0}, "FIELD_VALUE", "/count", "at least 1"),
        ({"type": "dot", "time": 0}, "FIELD_UNKNOWN", "/time", '"t"'),
        ({"type": "dot", "t": 0, "cuont": "x"}, "FIELD_UNKNOWN", "/cuont", '"count"'),
        ({"type": "dot", "t": 0, "zzz": 0}, "FIELD_UNKNOWN", "/zzz", "t, count"),
        ({"tpye": "dot", "t": 0}, "FIELD_UNKNOWN", "/tpye", '"type"'),
        ({"type": "dto", "x": 0}, "FIELD_VALUE", "/type", '"dot"'),
        ({"type": "line", "ends": {"strat": [0, 0]}}, "FIELD_UNKNOWN", "/ends/strat", '"start"'),
        ({"type": "line", "ends": {"end": [0]}}, "FIELD_VALUE", "/ends/end", "2 values"),
    ],
)
def test_a_misfit_is_one_finding_and_its_neighbours_keep_their_places(mark, code, pointer, fix):
    result = shaped({"marks": [mark, {"type": "dot", "t": 7}]})
    (finding,) = result.findings
    assert (finding.code, finding.pointer) == (code, f"/marks/0{pointer}")
    assert fix in finding.fix
    assert result.value.marks[1] == Dot(7)


def test_later_findings_are_respelt_and_echoes_dropped():
    result = shaped({"makrs": [{"type": "dot", "t": 0, "count": 2.0}, {"type": "dot", "t": None}]})
    later = [USAGE.fail("", Place("f", f"/marks/{index}/t"), fix="") for index in (0, 1)]
    assert [finding.pointer for finding in result.without_echoes(later)] == ["/makrs/0/t"]
