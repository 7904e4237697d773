import re

import numpy as np
import pytest

from bonesmith.author.sprite.coverage import Coverage, coverage, rig_findings
from bonesmith.formats.sprites.rig_file import parse_rig
from bonesmith.formats.sprites.sprite import Sprite

SLAB = Sprite("slab", np.zeros((12, 4), np.uint8), ((0, 0, 0),), (2, 12))
RIG = """part head x=0,3 y=0,2 pivot=2,3 parent=torso
part torso x=0,3 y=3,7 pivot=2,7
part leg_front x=0,3 y=8,9 pivot=2,7
part leg_front_lower x=0,3 y=10,11 pivot=2,10 parent=leg_front
"""


def findings(text):
    return rig_findings(SLAB, parse_rig(text, "slab.rig"))


def test_a_sound_rig():
    assert coverage(SLAB, parse_rig(RIG)) == Coverage(48, 48, None, roots=2, depth=2)
    assert findings(RIG) == []


def test_the_fix_for_uncovered_pixels_covers_them():
    narrow = RIG.replace("x=0,3 y=3,7", "x=0,2 y=3,7").replace("y=10,11", "y=10,10")
    assert coverage(SLAB, parse_rig(narrow)).first_uncovered_row == 3
    found, lines = findings(narrow), narrow.splitlines()
    assert {each.code for each in found} == {"SPRITE_UNCOVERED"}
    assert sum(each.found for each in found) == 9
    for each in found:
        lines[each.line - 1] = re.sub(
            r"x=\S+ y=\S+", re.search(r"x=\S+ y=\d+,\d+", each.fix)[0], lines[each.line - 1]
        )
    assert findings("\n".join(lines)) == []


def test_a_box_off_the_canvas_does_not_wrap_round():
    assert coverage(SLAB, parse_rig("part torso x=-9,-2 y=0,11 pivot=0,0")).covered == 0
    assert coverage(SLAB, parse_rig("part torso x=-2,99 y=-2,99 pivot=0,0")).covered == 48


def test_boxes_with_one_role_and_pivot_are_one_part():
    more = RIG + "part torso_gun x=0,1 y=4,4 pivot=2,7\npart leg_front_lower_toe x=0,1 y=11,11 pivot=2,10\n"
    assert coverage(SLAB, parse_rig(more)) == coverage(SLAB, parse_rig(RIG))
    assert findings(more) == []


@pytest.mark.parametrize(
    ("text", "code", "severity", "hint"),
    [
        (RIG.replace("parent=leg_front", "parent=torso"), "SPRITE_LOWER_LIMB", "fail", "parent=leg_front"),
        (
            RIG.replace("leg_front_lower", "leg_back_lower"),
            "SPRITE_LOWER_LIMB",
            "fail",
            "add a part leg_back",
        ),
        (re.sub(r"_lower| parent=\w+", "", RIG), "SPRITE_RIG_FLAT", "warn", "parent=torso"),
        (RIG + "part back-leg x=0,1 y=8,9 pivot=1,7", "SPRITE_RIG_STILL", "warn", "leg_back"),
        ("part all x=0,3 y=0,11 pivot=1,7", "SPRITE_RIG_STILL", "warn", "torso"),
        (RIG + "part cape x=9,9 y=0,1 pivot=1,1", "SPRITE_PART_EMPTY", "warn", "x=0,3 y=0,11"),
    ],
)
def test_one_fault(text, code, severity, hint):
    [finding] = findings(text)
    assert (finding.code, finding.severity) == (code, severity)
    assert hint in finding.fix
