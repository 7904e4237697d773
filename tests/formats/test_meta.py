import msgspec
import pytest

from bonesmith.base.codes import FIELD_VALUE
from bonesmith.base.findings import Place
from bonesmith.formats.meta import Meta, Origin, SourceMap, encode_meta, read_meta, relative_path
from bonesmith.formats.origins import traced
from bonesmith.formats.spine.atlas import parse_atlas
from support.exports import ATLAS

# As the first release writes it. Every later one must read this text.
FIRST_RELEASE = b"""{
  "spec": "bonesmith-meta/1",
  "animations": {"idle":{"duration":1.0,"loop":true}},
  "mix": {"default":0.2,"pairs":[["idle","walk",0.1]]},
  "invariants": {"meshSlots":1.0,"detached":[{"bone":"a","notUnder":"b"}],"waive":[{"code":"A23","target":"hair","why":"off"}]},
  "slots": ["tail"],
  "meshes": [{"skin":"default","slot":"tail","placeholder":"tail","kind":"ribbon","anchor":"a","controls":["b"],"rows":3}],
  "cut": {"axisDegrees":30.0,"contactDepth":8.0,"basePlates":["base"]},
  "files": {"skeleton.json":"00"},
  "sources": {"specs":["../rig.json"],"skeleton":{"/bones":[0,"/bones","same"],"/skins":[0,"/skins","whole"]}}
}
"""  # noqa: E501
SOURCES = SourceMap(
    ["rig", "motion"],
    {
        "/bones": Origin(0, "/bones"),
        "/m": Origin(0, "/mesh"),
        "/m/vertices": Origin(0, "/mesh/weights", "whole"),
        "/a/rotate": Origin(1, "/tracks/2/keys", "keys"),
    },
    {"tail": Origin(0, "/tail/image")},
)


def test_the_stored_format_round_trips():
    assert encode_meta(msgspec.json.decode(FIRST_RELEASE, type=Meta)) == FIRST_RELEASE


def test_fields_of_later_releases_are_ignored(tmp_path):
    assert read_meta(tmp_path / "hero.json") is None
    (tmp_path / "hero.meta.json").write_bytes(FIRST_RELEASE.replace(b'"slots"', b'"lookAts": [1], "slots"'))
    assert read_meta(tmp_path / "hero.json").animations["idle"].loop is True


@pytest.mark.parametrize(
    ("at", "expected"),
    [
        (Place("s", "/bones/3/x"), ("rig", "/bones/3/x")),
        (Place("s", "/m/vertices/19"), ("rig", "/mesh/weights")),
        (Place("s", "/a/rotate/1/time"), ("motion", "/tracks/2/keys/1/t")),
        (Place("s", "/a/rotate/1/value"), ("motion", "/tracks/2/keys/1/v")),
        (Place("s", "/bonesmith"), ("s", "/bonesmith")),
        (Place("atlas", line=7), ("rig", "/tail/image")),
        (Place("atlas", line=11), ("rig", "/tail/image")),
        (Place("atlas", line=13), ("atlas", None)),
    ],
)
def test_findings_move_to_the_specs(at, expected):
    (moved,) = traced(
        [FIELD_VALUE.fail("", at, fix="")], SOURCES, SOURCES.specs, "s", parse_atlas(ATLAS, "atlas")
    )
    assert (moved.file, moved.pointer) == expected


def test_stored_paths_do_not_depend_on_the_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    here = type(tmp_path)()
    assert relative_path(here / "rig.json", tmp_path / "a" / "out") == "../../rig.json"
    assert relative_path(tmp_path / "rig.json", here / "a" / "out") == "../../rig.json"
