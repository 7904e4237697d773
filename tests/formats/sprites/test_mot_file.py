from pathlib import Path

import pytest

from bonesmith.base.findings import Refused
from bonesmith.formats.sprites.mot_file import mot_text, parse_mot, read_mot
from bonesmith.formats.sprites.parts import Role

TEXT = """name "big hop"
fps 12
loop no
frame 0
frame 1
  roots dy=-800
  leg_front_lower angle=9000  # tucked
  whole angle=-300 dx=5
"""


def test_what_is_left_out_is_zero_and_the_text_round_trips() -> None:
    motion = parse_mot(TEXT, "a.mot")
    assert (motion.name, motion.fps, motion.loop) == ("big hop", 12, False)
    assert motion.roles[1, Role.CARRIED].tolist() == [0, 0, -800]
    assert motion.roles[1, Role.LEG_FRONT_LOWER].tolist() == [9000, 0, 0]
    assert (motion.roles != 0).sum() == 2
    assert motion.whole.tolist() == [[0, 0, 0], [-300, 5, 0]]
    text = mot_text(motion)
    assert text.startswith("format mot/1\n")
    assert mot_text(parse_mot(text, "b.mot")) == text


def test_a_bare_file_from_windows_takes_its_name_from_the_path(tmp_path: Path) -> None:
    (tmp_path / "nod.mot").write_bytes("frame\r\n\tHEAD angle = 500\r\n".encode("utf-16"))
    motion = read_mot(tmp_path / "nod.mot")
    assert (motion.name, motion.fps, motion.loop, motion.roles[0, Role.HEAD, 0]) == ("nod", 10, True, 500)


@pytest.mark.parametrize(
    ("text", "code", "line", "fix"),
    [
        ("", "FIELD_MISSING", 1, "frame 0"),
        ("head angle=1\nframe 0", "FIELD_MISSING", 1, "frame 0"),
        ("frame 0\nleg_frnt angle=1", "LINE_UNKNOWN", 2, "leg_front"),
        ("frame 0\nhead angle=0.24", "FIELD_VALUE", 2, "whole number"),
        ("frame 0\nhead dx=99999999999", "FIELD_VALUE", 2, "100000"),
        ("frame 0\nroots angle=1", "FIELD_UNKNOWN", 2, "dx"),
        ("frame 0\nhead dx=1\nhead dy=1", "FIELD_VALUE", 3, "keep one"),
        ("frame 0\nframe 2", "FIELD_VALUE", 2, "frame 1"),
        ("frames 8\nframe 0", "FIELD_VALUE", 1, "cut short"),
        ("fps 0\nframe 0", "FIELD_VALUE", 1, "from 1"),
        ("loop maybe\nframe 0", "FIELD_VALUE", 1, "yes"),
        ("format mot/2", "FORMAT_NEWER", 1, "upgrade"),
        pytest.param("frame\n" * 1025, "LIMIT_EXCEEDED", 1025, "shorter", id="too long"),
    ],
)
def test_one_fault_gets_one_finding(text: str, code: str, line: int, fix: str) -> None:
    with pytest.raises(Refused) as refusal:
        parse_mot(text, "a.mot")
    (finding,) = refusal.value.findings
    assert (finding.code, finding.file, finding.line) == (code, "a.mot", line)
    assert fix in (finding.fix or "")
