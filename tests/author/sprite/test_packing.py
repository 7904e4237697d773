import io
import json

import numpy as np
import pytest
from PIL import Image

from bonesmith.author.sprite.packing import pack
from bonesmith.author.sprite.pictures import WIDEST_ROW, contact_png, strip_json, strip_png
from bonesmith.base.findings import Refused
from bonesmith.formats.sprites.exports import python_source
from bonesmith.formats.sprites.sprite import CLEAR, Sprite, Strip

RED, BLUE = (200, 10, 10), (10, 10, 200)


def sprite(rows, anchor, name="a", palette=(RED, BLUE)):
    pixels = [[CLEAR if each == "." else int(each) for each in row] for row in rows]
    return Sprite(name, np.array(pixels, np.uint8), palette, anchor)


def test_frames_of_any_size_are_aligned_by_anchor():
    tall, wide = pack([sprite(["..0", "..1", "..."], (2, 2)), sprite(["001"], (2, 1))])
    assert tall.anchor == wide.anchor == (2, 2)
    assert tall.pixels.tolist() == [[CLEAR, CLEAR, 0], [CLEAR, CLEAR, 1]]
    assert wide.pixels.tolist() == [[CLEAR, CLEAR, CLEAR], [0, 0, 1]]


def test_the_box_reaches_the_anchor_of_a_figure_in_the_air():
    (frame,) = pack([sprite(["0"], (0, 4))])
    assert (frame.height, frame.anchor) == (4, (0, 4))
    assert pack([frame])[0].checksum() == frame.checksum()


def test_blank_frames_keep_their_place():
    assert [each.pixels.shape for each in pack([sprite([".."], (1, 1))] * 2)] == [(1, 1), (1, 1)]


def test_an_anchor_far_away_is_refused_before_the_box_is_made():
    with pytest.raises(Refused, match="LIMIT_EXCEEDED"):
        pack([sprite(["0"], (10**8, 10**8))])


def test_a_long_sheet_wraps_into_rows():
    strip = Strip("long", (sprite(["0" * 1000], (0, 1)),) * 5, 10, True)
    assert Image.open(io.BytesIO(strip_png(strip))).size == (WIDEST_ROW // 1000 * 1000, 2)
    assert json.loads(strip_json(strip, "a.png"))["frames"]["long 4"]["frame"] == {
        "x": 0, "y": 1, "w": 1000, "h": 1
    }  # fmt: skip


def test_a_contact_sheet_enlarges_each_sprite_in_its_own_colours():
    sprites = [sprite(["00"], (1, 1), "長い名前" * 20), sprite(["0"], (0, 1), "b", (BLUE,))]
    pixels = np.asarray(Image.open(io.BytesIO(contact_png(sprites, 5))))[..., :3]
    assert [(pixels == colour).all(axis=-1).sum() for colour in (RED, BLUE)] == [50, 25]


def test_source_holds_any_name_as_text_and_each_sprite_its_palette():
    sprites = sprite([".01"], (1, 1), '"""\n\\ é \'x'), sprite(["0"], (0, 1), palette=(BLUE,))
    module = {}
    exec(python_source(*sprites), module)
    assert [frame["name"] for frame in module["FRAMES"]] == [each.name for each in sprites]
    assert [*map(module["rgba"], module["FRAMES"])] == [each.rgba().tobytes() for each in sprites]
