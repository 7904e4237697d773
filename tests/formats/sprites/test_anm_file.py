import pytest

from bonesmith.base.findings import Refused
from bonesmith.formats.sprites.anm_file import Recipe, anm_text, parse_anm

SUM = "0123456789abcdef"
PLAIN = f"sprite a.spr\nrig a.rig\nkind walk\nframes 2\nframe 0 {SUM}\nframe 1 {SUM}\n"


def test_a_recipe_reads_back_as_written():
    facts = {"frames": 1, "pad": 0, "fps": 9, "loop": False, "palette": SUM, "checksums": (SUM,)}
    recipe = Recipe(sprite='my art/#1 "é".spr', rig="c:\\a=b.rig", mot="w.mot", **facts)
    assert anm_text(recipe).startswith("format anm/1\n")
    assert parse_anm(anm_text(recipe), "w.anm") == recipe


def test_format_timing_and_palette_may_be_left_out():
    assert parse_anm(PLAIN.replace("\n", "\r\n"), "w.anm").checksums == (SUM, SUM)


@pytest.mark.parametrize(
    ("old", "new", "code", "line"),
    [
        ("sprite a", "sprit a", "LINE_UNKNOWN", 1),
        ("sprite a.spr", "", "FIELD_MISSING", 1),
        ("sprite a.spr", "format anm/2", "FORMAT_NEWER", 1),
        ("rig a.rig", "rig my hero.rig", "FIELD_UNKNOWN", 2),
        ("rig a.rig", "kind idle", "FIELD_VALUE", 3),
        ("rig a.rig\nkind walk", "mot a.mot", "FIELD_MISSING", 1),
        ("frames 2", "mot a.mot", "FIELD_VALUE", 4),
        ("frames 2", "frames 3", "FIELD_VALUE", 4),
        ("frames 2", "frames two", "FIELD_VALUE", 4),
        ("frame 1", "frame 2", "FIELD_VALUE", 6),
        (f"frame 1 {SUM}", "frame 1 0123", "FIELD_VALUE", 6),
    ],
)
def test_one_fault_is_one_finding_with_its_line(old, new, code, line):
    with pytest.raises(Refused) as refusal:
        parse_anm(PLAIN.replace(old, new), "w.anm")
    (finding,) = refusal.value.findings
    assert (finding.code, finding.file, finding.line) == (code, "w.anm", line)
    assert finding.fix
