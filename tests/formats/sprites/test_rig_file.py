import pytest
from msgspec.structs import replace

from bonesmith.base.findings import Refused
from bonesmith.formats.sprites.parts import Part, Role
from bonesmith.formats.sprites.rig_file import parse_rig, read_rig, rig_text

BOX = "x=0,3 y=1,4 pivot=2,4"


def faults(text):
    with pytest.raises(Refused) as refusal:
        parse_rig(text, "hero.rig")
    assert all(each.file == "hero.rig" and each.fix for each in refusal.value.findings)
    return refusal.value.findings


def test_a_rig_needs_no_format_line_and_a_parent_may_come_later():
    head, torso = parse_rig(f"# mine\npart head {BOX} z=2 parent=Torso\npart torso {BOX}").parts
    assert head == Part("head", (0, 3), (1, 4), (2, 4), 2, "torso", 2)
    assert (torso.z, torso.parent) == (0, None)


def test_a_shin_is_not_a_thigh():
    rig = parse_rig("".join(f"part {name} {BOX}\n" for name in ("leg_front_lower2", "leg_front2", "cape")))
    assert [part.role for part in rig.parts] == [Role.LEG_FRONT_LOWER, Role.LEG_FRONT, Role.CARRIED]


def test_what_is_written_reads_back(tmp_path):
    rig = parse_rig(f'part "old hat" x=-2,3 y=0,0 pivot=1,-1 z=-4\npart 羽 {BOX} parent="old hat"')
    path = tmp_path / "hero.rig"
    path.write_text(rig_text(rig), encoding="utf-16", newline="\r\n")
    assert rig_text(rig).startswith("format rig/1\n")
    assert read_rig(path).parts == tuple(replace(part, line=part.line + 1) for part in rig.parts)


@pytest.mark.parametrize(
    ("line", "code", "hint"),
    [
        (f"part head {BOX} parent=torsoo", "SPRITE_RIG_PARENT", '"torso"'),
        (f"part head {BOX} parent=head", "SPRITE_RIG_PARENT", "another part"),
        ("part head x=8,3 y=1,4 pivot=2,4", "FIELD_VALUE", "x=8,10"),
        ("part head x=0,3 y=1,4 pivot=2.5,4", "FIELD_VALUE", "whole"),
        ("part head x=0,3 y=1,4", "FIELD_MISSING", "pivot="),
        (f"part head {BOX} parnet=torso", "FIELD_UNKNOWN", '"parent"'),
        (f"prat head {BOX}", "LINE_UNKNOWN", '"part"'),
        ("format rig/2", "FORMAT_NEWER", "upgrade"),
    ],
)
def test_one_fault_gets_its_line_and_a_fix(line, code, hint):
    [finding] = faults(f"part torso {BOX}\n{line}")
    assert (finding.code, finding.line) == (code, 2)
    assert hint in finding.fix


def test_each_cycle_is_reported_once_with_the_other_faults():
    links = ("ab", "bc", "ca", "da", "ef", "fe", "gz")
    found = faults("".join(f"part {name} {BOX} parent={parent}\n" for name, parent in links))
    assert [each.line for each in found] == [1, 5, 7]
    assert "a -> b" in found[0].message


def test_no_parts_and_too_many():
    assert faults("# nothing yet\n")[0].code == "SPRITE_RIG_EMPTY"
    assert faults(f"part head {BOX}\n" * 251)[0].code == "LIMIT_EXCEEDED"
