import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from bonesmith.base.findings import Refused
from bonesmith.formats.pictures.seal import sealed_text
from bonesmith.formats.sprites.palette import DEFAULT_PALETTE
from bonesmith.formats.sprites.rows import indices_of, rows_of
from bonesmith.formats.sprites.spr_file import parse_frames, parse_spr, read_frames, read_spr, spr_text
from bonesmith.formats.sprites.sprite import CLEAR, Sprite

SPARK = "format spr/1\nname spark\nsize 3 2\nanchor 1 2\npalette fff3a1 e58a2b\nrows\n.0.\n010\nend\n"


def test_text_survives_a_round_trip():
    sprite = parse_spr(SPARK, "a.spr")
    assert sprite.pixels.tolist() == [[CLEAR, 0, CLEAR], [0, 1, 0]]
    assert sprite.palette == ((255, 243, 161), (229, 138, 43))
    assert spr_text(sprite) == SPARK


@given(
    arrays(
        np.uint8, st.tuples(st.integers(1, 5), st.integers(1, 5)), elements=st.sampled_from([0, 31, CLEAR])
    ),
    st.text('a #="\\é,', max_size=6),
)
def test_any_sprite_survives_a_round_trip(pixels, name):
    sprite = Sprite(name, pixels, DEFAULT_PALETTE, (-1, 9))
    again = parse_spr(spr_text(sprite), "a.spr")
    assert (again.name, again.checksum(), again.palette) == (name, sprite.checksum(), DEFAULT_PALETTE)


@pytest.mark.parametrize("row", ["end", "name", "palette"])
def test_a_row_that_spells_a_keyword_is_still_pixels(row):
    sprite = Sprite("odd", indices_of([row, row]), DEFAULT_PALETTE, (0, 0))
    assert [rows_of(each) for each in parse_frames(spr_text(sprite, sprite), "a.spr")] == [[row, row]] * 2


def test_one_sprite_stops_at_the_first_end(tmp_path):
    path = tmp_path / "two.spr"
    path.write_bytes(sealed_text(SPARK + SPARK.replace("spark", "last")))
    assert (read_spr(path).name, read_spr(path).height) == ("spark", 2)
    assert [frame.name for frame in read_frames(path)] == ["spark", "last"]
    assert parse_spr(SPARK + "anything at all", "a.spr").name == "spark"


def test_rows_and_end_are_enough():
    sprite = parse_spr("..33\n 3v\nend", "art/blob.spr")
    assert (sprite.name, sprite.anchor, sprite.palette) == ("blob", (2, 2), DEFAULT_PALETTE)
    assert rows_of(sprite) == ["..33", ".3v."]


@pytest.mark.parametrize(
    ("old", "new", "code", "line"),
    [
        ("end\n", "", "SPRITE_ROWS", 8),
        ("size 3 2", "size 2 2", "SPRITE_ROWS", 9),
        (SPARK, "", "SPRITE_ROWS", 1),
        ("010", "020", "SPRITE_CHARACTER", 8),
        ("e58a2b", "orange", "FIELD_VALUE", 5),
        ("e58a2b", "e58a2b " * 32, "FIELD_VALUE", 5),
        ("anchor", "anchr", "LINE_UNKNOWN", 4),
        ("spr/1", "spr/2", "FORMAT_NEWER", 1),
        ("010", "0" * 5000, "LIMIT_EXCEEDED", 8),
    ],
    ids=lambda value: str(value)[:16],
)
def test_one_fault_is_one_finding(old, new, code, line):
    with pytest.raises(Refused) as refusal:
        parse_spr(SPARK.replace(old, new), "a.spr")
    assert [(each.code, each.file, each.line) for each in refusal.value.findings] == [(code, "a.spr", line)]
