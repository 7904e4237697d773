"""A small figure, and files of choices, for the tests of `taste`."""

import numpy as np

from bonesmith.formats.sprites.pref_file import Base, Candidate, Choice, Pair, Preferences, Style
from bonesmith.formats.sprites.rig_file import parse_rig
from bonesmith.formats.sprites.spr_file import spr_text
from bonesmith.formats.sprites.sprite import CLEAR, Sprite

RIG = """\
part torso x=7,12 y=7,19 pivot=10,19 z=3
part head x=7,12 y=0,6 pivot=10,6 z=4 parent=torso
part arm_back x=4,6 y=8,21 pivot=5,9 z=0 parent=torso
part arm_front x=13,15 y=8,21 pivot=14,9 z=5 parent=torso
part leg_back x=7,9 y=20,29 pivot=8,20 z=1
part leg_back_lower x=7,9 y=30,39 pivot=8,30 z=1 parent=leg_back
part leg_front x=10,12 y=20,29 pivot=11,20 z=2
part leg_front_lower x=10,12 y=30,39 pivot=11,30 z=2 parent=leg_front
"""


def figure():
    """A sprite with a colour for each part, and its rig."""
    rig = parse_rig(RIG, "figure.rig")
    pixels = np.full((40, 20), CLEAR, np.uint8)
    for index, part in enumerate(rig.parts):
        pixels[part.y[0] : part.y[1] + 1, part.x[0] : part.x[1] + 1] = index
    return Sprite("figure", pixels, tuple((30 * n, 40, 200 - 20 * n) for n in range(8)), (10, 40)), rig


def write_figure(folder):
    (folder / "figure.spr").write_text(spr_text(figure()[0]), encoding="utf-8")
    (folder / "figure.rig").write_text(RIG, encoding="utf-8")
    return folder / "figure.spr", folder / "figure.rig"


def candidate(base="walk", **levels):
    return Candidate(Base(base), Style(**levels), 0.45, {"lean": -0.0125, "bob": 0.0})


def answered(*verdicts):
    """From (left, right, side) for each pair."""
    choices = [Choice(Pair(n, left, right, 0.25), side) for n, (left, right, side) in enumerate(verdicts, 1)]
    return Preferences(tuple(choice.pair for choice in choices), tuple(choices), "taste.pref")
