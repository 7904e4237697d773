from fractions import Fraction

import pytest

from bonesmith import Refused
from bonesmith.play.stage.scenes import open_scene
from bonesmith.stage import ONE, World, load_scene, parse_scene

WHOLE = """\
# A comment
scene name=dock gravity=1500.5 tile=32 seed=77      # once
set  title=The_Dock lives=2 art.goal=door.spr
layer name=sky depth=0 color=10,20,30 y=0 h=200 kind=4
layer name=town depth=0.35 color=1,2,3 y=90 h=110 kind=skyline
spawn thug at=3,1 hp=7 anim.run=stomp
prefab thug kind=enemy hw=9 hh=14.5 hp=3 beh=gravity,patrol art=thug/build anim.run=walk
entity kind=player name=ada at=1,1 hw=10 hh=15 hp=4 beh=gravity,solid
entity kind=goal at=1,1 px=200.5,64
tiles
#.-,T..#
#.=.H.^#
########
end
"""


def findings_of(text):
    with pytest.raises(Refused) as refusal:
        parse_scene(text)
    return refusal.value.findings


def test_every_statement_is_read():
    scene = parse_scene(WHOLE)
    assert (scene.name, scene.gravity, scene.tile, scene.seed) == ("dock", Fraction(3001, 2), 32, 77)
    assert (scene.settings["title"], dict(scene.rules)) == ("The_Dock", {"lives": 2})
    assert [(each.kind, each.depth, each.h) for each in scene.layers] == [
        ("stars", 0, 200),
        ("skyline", 0.35, 110),
    ]
    assert (scene.width, scene.height, scene.tiles_line) == (8, 3, 11)
    view = World(scene).view()
    thug, ada, goal = view.entities
    assert (thug.name, thug.hp, thug.hh, thug.x, thug.y) == ("thug", 7, 14.5 * ONE, 112 * ONE, 64 * ONE)
    assert (view.player, goal.x) == (ada, 200.5 * ONE)
    assert view.art(thug) == {"art": "thug/build", "anim.run": "stomp"}
    assert view.art(goal) == {"art": "door.spr"}


@pytest.mark.parametrize(
    ("old", "new", "code", "line", "fix"),
    [
        ("spawn thug", "spawn thog", "SCENE_NAME_UNKNOWN", 6, '"thug"'),
        ("gravity,patrol", "gravity,patroll", "SCENE_NAME_UNKNOWN", 7, '"patrol"'),
        ("kind=player", "kind=playr", "SCENE_NAME_UNKNOWN", 8, '"player"'),
        ("kind=goal", "kind=zzz", "SCENE_NAME_UNKNOWN", 9, "--game"),
        ("hp=7", "shot=thog", "SCENE_NAME_UNKNOWN", 6, '"thug"'),
        ("hp=7", "sped=7", "FIELD_UNKNOWN", 6, '"speed"'),
        ("hp=7", "hp=many", "FIELD_VALUE", 6, "whole number"),
        ("px=200.5,64", "px=200", "FIELD_VALUE", 9, "2 numbers"),
        ("kind=4", "kind=5", "FIELD_VALUE", 4, "use one of"),
        ("depth=0.35", "depth=2", "FIELD_VALUE", 5, "from 0 to 1"),
        ("lives=2", "lives=0", "FIELD_VALUE", 3, "from 1"),
        ("# A comment", "prefab thug", "FIELD_VALUE", 7, "rename"),
        (" at=3,1", "", "FIELD_MISSING", 6, "at="),
        ("at=3,1", "at=96,32", "SCENE_OUTSIDE", 6, "7,2"),
        ("# A comment", "scene", "LINE_UNKNOWN", 2, "merge"),
        ("layer name=sky", "layr name=sky", "LINE_UNKNOWN", 4, '"layer"'),
        ("# A comment", "format rml/2", "FORMAT_NEWER", 1, "upgrade"),
        ("#.=.H", "#.=.X", "SCENE_TILES", 12, "H ladder"),
        ("end\n", "", "SCENE_TILES", 10, "`end`"),
        ("tiles\n", "", "SCENE_TILES", 13, "`tiles`"),
    ],
)
def test_one_fault_is_one_finding_at_its_line(old, new, code, line, fix):
    (finding,) = findings_of(WHOLE.replace(old, new))
    assert (finding.code, finding.line) == (code, line)
    assert fix in finding.fix


def test_one_run_reports_every_fault():
    text = WHOLE.replace("spawn thug", "spawn thog").replace("solid", "slid").replace("^", "!")
    assert [each.line for each in findings_of(text)] == [6, 8, 12]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("gravity=1500.5", "gravity=0.5", "SCENE_GRAVITY"),
        ("T..#", "T", "SCENE_TILES"),
        ("kind=enemy", "kind=mutant", "SCENE_NAME_UNKNOWN"),
        ("kind=enemy", "kind=2", "SCENE_NAME_UNKNOWN"),
    ],
)
def test_what_can_still_be_played_only_warns(tmp_path, old, new, code):
    (tmp_path / "a.rml").write_text(WHOLE.replace(old, new))
    scene, findings = open_scene(tmp_path / "a.rml")
    assert [(each.code, each.severity) for each in findings] == [(code, "warn")]
    assert "patrol" in World(scene).entities[0].beh


def test_it_reads_a_file_as_people_save_it(tmp_path):
    indented = "".join(f"  {line}  \r\n" for line in WHOLE.splitlines())
    (tmp_path / "a.rml").write_bytes(indented.encode("utf-16"))
    assert load_scene(tmp_path / "a.rml").hash == parse_scene(WHOLE).hash


def test_looks_change_neither_the_hash_nor_the_checksum():
    dressed = WHOLE
    for old, new in (("thug/build", "x.spr"), ("door", "gate"), ("kind=4", "kind=3"), ("-,T", "-.T")):
        dressed = dressed.replace(old, new)
    one, other = parse_scene(WHOLE), parse_scene(dressed)
    assert (one.hash, World(one).checksum()) == (other.hash, World(other).checksum())


@pytest.mark.parametrize(
    ("old", "new"), [("hp=7", "hp=8"), ("seed=77", "seed=7"), ("^", "."), ("s=2", "s=3")]
)
def test_what_is_played_changes_the_hash(old, new):
    assert parse_scene(WHOLE.replace(old, new)).hash != parse_scene(WHOLE).hash
