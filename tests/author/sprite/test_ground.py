import numpy as np

from bonesmith.author.sprite.coverage import rig_findings
from bonesmith.author.sprite.drafting import draft_rig
from bonesmith.author.sprite.kinds import canned
from bonesmith.author.sprite.posing import Poser
from bonesmith.formats.sprites.parts import Part, PartRig
from bonesmith.formats.sprites.sprite import CLEAR, Sprite
from support.manikin import held

LINE = 1


def booted(*, line):
    """A figure seen from the front, on legs of 10 rows."""
    pixels = np.full((36, 24), CLEAR, np.uint8)
    pixels[:26] = pixels[:, :8] = pixels[:, -8:] = 0
    pixels[-1, 8:-8] = LINE if line else CLEAR
    return Sprite("booted", pixels, ((90, 60, 30), (0, 0, 0)), (12, 36))


def walk(sprite):
    poser = Poser(sprite, draft_rig(sprite))
    return poser.pose(canned("walk", poser=poser))


def test_feet_that_a_line_joins_walk_as_if_it_were_not_there():
    assert np.array_equal(walk(booted(line=True)), walk(booted(line=False)))


def test_the_line_is_covered_and_its_loss_is_noted():
    sprite = booted(line=True)
    (note,) = rig_findings(sprite, draft_rig(sprite))
    assert (note.code, note.severity) == ("SPRITE_GROUND_LINE", "note")
    assert "x=8,15 in row 35" in note.message


def test_a_line_between_things_that_are_not_legs_stays():
    sprite = booted(line=True)
    rig = PartRig((Part("torso", (0, 23), (0, 35), (12, 35)),))
    assert np.array_equal(Poser(sprite, rig, pad=0).pose(held())[0], sprite.pixels)
