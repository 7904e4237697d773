import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis.extra.numpy import array_shapes, arrays

from bonesmith.author.sprite.coverage import coverage, owners, rig_findings
from bonesmith.author.sprite.drafting import draft_findings, draft_rig
from bonesmith.base.findings import Refused
from bonesmith.formats.sprites.parts import Role
from bonesmith.formats.sprites.rig_file import parse_rig, rig_text
from bonesmith.formats.sprites.sprite import CLEAR, Sprite


def sprite_of(mask):
    return Sprite("figure", np.where(mask, 0, CLEAR).astype(np.uint8), ((0, 0, 0),), (0, len(mask)))


def person(*, arms=True, gap=True):
    mask = np.zeros((50, 44), bool)
    mask[2:12, 17:27] = mask[12:14, 20:24] = mask[14:32, 15:29] = mask[32:48, 16:28] = True
    mask[32:48, 21:23] = not gap
    mask[16:19, 3:41] |= arms
    return mask


def roles_at(mask, *points):
    rig = draft_rig(sprite := sprite_of(mask))
    return [rig.parts[owners(sprite, rig)[y, x]].role.prefix for x, y in points]


@pytest.mark.parametrize("scale", [1, 3])
def test_each_limb_of_a_person_is_found(scale):
    places = {
        "head": (22, 6),
        "torso": (22, 24),
        "arm_front": (5, 17),
        "arm_back": (38, 17),
        "leg_front": (18, 34),
        "leg_back": (25, 34),
        "leg_front_lower": (18, 46),
        "leg_back_lower": (25, 46),
    }
    mask = person().repeat(scale, 0).repeat(scale, 1)
    assert roles_at(mask, *(np.array(list(places.values())) * scale)) == list(places)


def test_the_torso_carries_head_and_arms_and_the_legs_are_roots():
    rig = draft_rig(sprite_of(person()))
    assert {part.role for part in rig.parts if part.parent is None} == {
        Role.TORSO,
        Role.LEG_BACK,
        Role.LEG_FRONT,
    }
    assert rig_findings(sprite_of(person()), rig) == draft_findings(rig) == []


def test_legs_with_no_gap_are_halved():
    assert roles_at(person(gap=False), (17, 47), (26, 47)) == ["leg_front_lower", "leg_back_lower"]


def test_a_staff_on_the_ground_is_no_leg():
    mask = person()
    mask[4:48, 39:41] = True
    assert roles_at(mask, (40, 47), (40, 4), (25, 47)) == ["arm_back", "arm_back", "leg_back_lower"]


def test_arms_that_do_not_show_are_not_invented():
    [note] = draft_findings(draft_rig(sprite_of(person(arms=False))))
    assert note.code == "SPRITE_DRAFT_GUESS"
    assert "arm_front or arm_back" in note.message


@settings(max_examples=150)
@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=24)))
def test_any_shape_is_covered_by_a_valid_rig(mask):
    assume(mask.any())
    sprite = sprite_of(mask)
    rig = parse_rig(rig_text(draft_rig(sprite)))
    assert coverage(sprite, rig).covered == mask.sum()
    assert [each for each in rig_findings(sprite, rig) if each.severity == "fail"] == []


def test_a_blank_sprite_is_refused():
    with pytest.raises(Refused, match="SPRITE_BLANK"):
        draft_rig(sprite_of(np.zeros((4, 4), bool)))
