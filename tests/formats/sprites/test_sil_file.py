import pytest

from bonesmith.base.findings import Refused
from bonesmith.formats.sprites.sil_file import Zone, parse_sil, read_sil

BELL = "name bell\nanchor 2 3\nzone # gold\nlight 1\n.##.\n#0##\n####\n"


def rows(text):
    return list(parse_sil(text, "a.sil").rows)


def test_directives_and_rows():
    drawing = parse_sil(BELL, "a.sil")
    assert (drawing.name, drawing.anchor, drawing.light) == ("bell", (2, 3), 1)
    assert drawing.zones == {"#": Zone("gold", line=3)}
    assert drawing.rows == (".##.", "#0##", "####")


def test_rows_alone_are_a_drawing():
    drawing = parse_sil("####\n##", "art/rock.sil")
    assert (drawing.name, drawing.anchor, drawing.light) == ("rock", (2, 2), None)


def test_ragged_rows_are_squared_before_they_are_mirrored():
    assert rows("mirror 0\n#\n.##") == ["#....#", ".####."]
    assert rows("#\n.##\nmirror 1") == ["#...#", ".###."]


def test_a_comment_has_words_and_a_row_does_not():
    assert rows("# zone # is the coat\n# v2\n// 1\n# #\n#\n# 1\n#b#") == ["#.#", "#..", "#.1", "#b#"]


def test_blank_lines_and_indents_are_pixels_only_in_art_without_dots():
    assert rows("\n  .#\n\n  ##\n") == [".#", "##"]
    assert rows("\n  #\n\n ##\n") == ["..#", "...", ".##"]


@pytest.mark.parametrize("line", ["zone # gold", 'zone "#" gold', "ZONE\t#=gold", "zone # gold  # brass"])
def test_a_zone_as_people_type_it(line):
    assert parse_sil(f"{line}\n##", "a.sil").zones["#"].material == "gold"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "a.sil").write_bytes(BELL.replace("\n", " \r\n").encode(encoding))
    assert read_sil(tmp_path / "a.sil").rows == (".##.", "#0##", "####")


@pytest.mark.parametrize(
    ("old", "new", "code", "line", "fix"),
    [
        ("anchor", "anchr", "LINE_UNKNOWN", 2, '"anchor"'),
        ("anchor 2 3", "anchor 2", "FIELD_MISSING", 2, "word 2"),
        ("light 1", "light 0", "FIELD_VALUE", 4, "light -1"),
        ("light 1", "mirror 5", "FIELD_VALUE", 4, "from 0 to 4"),
        ("light 1", "zone # red", "FIELD_VALUE", 4, "keep one"),
        ("light 1", "ramp moss", "FIELD_VALUE", 4, "brightest first"),
        ("light 1", "colour x 000000", "FIELD_VALUE", 4, "colour e"),
        ("light 1", "format rig/1", "FIELD_VALUE", 4, "format sil/1"),
        ("zone # gold", "zone gold", "FIELD_VALUE", 3, "zone # navy"),
        ("#0##", "#XX#", "SPRITE_CHARACTER", 6, "zone X MATERIAL"),
        ("#0##", "#\t##", "SPRITE_CHARACTER", 6, "`.`"),
        ("#0##", "\x1b[1m#0##", "SPRITE_CHARACTER", 6, "plain text"),
        (".##.\n#0##\n####", "....", "SPRITE_ROWS", 1, "draw rows"),
    ],
)
def test_one_fault_is_one_finding(old, new, code, line, fix):
    with pytest.raises(Refused) as refusal:
        parse_sil(BELL.replace(old, new), "a.sil")
    (finding,) = refusal.value.findings
    assert (finding.code, finding.file, finding.line) == (code, "a.sil", line)
    assert fix in finding.fix


def test_one_run_reports_every_fault():
    with pytest.raises(Refused) as refusal:
        parse_sil("ligth 1\nanchor a 1\n#?#", "a.sil")
    assert [finding.line for finding in refusal.value.findings] == [1, 2, 3]
