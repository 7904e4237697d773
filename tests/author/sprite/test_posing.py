from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from bonesmith.author.sprite.bones import ONE, TURN, bones_of
from bonesmith.author.sprite.hidden import thicken
from bonesmith.author.sprite.kinds import KINDS, ROLE_LIMITS, canned
from bonesmith.author.sprite.posing import NO_ROLE, Poser, owners, scale2x
from bonesmith.base.findings import Refused
from bonesmith.formats.sprites.parts import Part, PartRig, Role
from bonesmith.formats.sprites.sprite import CLEAR, Sprite
from support.manikin import BELT, SHIRT, held, manikin

SPRITE, RIG = manikin()
POSER = Poser(SPRITE, RIG, pad=0)


def speckled(seed: int) -> tuple[Sprite, PartRig]:
    """Noise under random boxes, some of which leave the canvas, over one box that holds it all."""
    random = np.random.default_rng(seed)
    pixels = random.integers(0, 8, (24, 18), np.uint8)
    pixels[pixels > 5] = CLEAR
    parts = [Part("torso", (0, 17), (0, 23), (9, 12))]
    for index in range(9):
        x, y, width, height, z = random.integers((-4, -4, 0, 0, -1), (18, 24, 12, 12, 3)).tolist()
        name = f"{Role(int(random.integers(len(Role)))).prefix}_{index}"
        parent = parts[random.integers(len(parts))].name if index % 3 else None
        parts.append(Part(name, (x, x + width), (y, y + height), (x + 2, y), z, parent))
    return replace(SPRITE, pixels=pixels, anchor=(9, 24)), PartRig(tuple(parts))


@pytest.mark.parametrize("seed", range(20))
def test_any_rig_at_rest_is_the_drawing_and_no_kind_adds_a_colour(seed: int) -> None:
    sprite, rig = speckled(seed)
    poser = Poser(sprite, rig, pad=0)
    assert np.array_equal(poser.pose(held())[0], sprite.pixels)
    for kind in KINDS:
        assert np.isin(poser.pose(canned(kind, poser=poser)), sprite.pixels).all()


def test_a_pixel_goes_to_the_highest_z_then_the_smallest_box() -> None:
    small, large = Part("head", (6, 7), (0, 1), (0, 0)), Part("torso", (0, 19), (0, 5), (0, 0))
    owner = owners(SPRITE, PartRig((small, large)))
    assert (owner[0, 6], owner[0, 8], owner[0, 0], owner[7, 7]) == (0, 1, -1, -1)
    assert owners(SPRITE, PartRig((small, Part("torso", (0, 19), (0, 5), (0, 0), z=1))))[0, 6] == 1


def test_an_uncovered_pixel_vanishes() -> None:
    headless = PartRig(tuple(part for part in RIG.parts if part.name != "head"))
    assert (Poser(SPRITE, headless, pad=0).pose(held())[0, :9] == CLEAR).all()


def test_the_pad_moves_the_anchor_and_an_offset_is_an_exact_copy() -> None:
    poser = Poser(SPRITE, RIG, pad=5)
    assert poser.anchor == (15, 45)
    moved = np.pad(SPRITE.pixels, ((4, 6), (7, 3)), constant_values=CLEAR)
    assert np.array_equal(poser.pose(held(carried=(0, 500, -250)))[0], moved)


def test_a_quarter_turn_of_the_virtual_root_keeps_every_pixel_and_is_about_the_anchor() -> None:
    frame = POSER.strip(held(whole=(-15708, 0, 0))).frames[0]
    x, y = frame.anchor
    assert np.array_equal(frame.pixels[y - 10 : y + 10, x - 40 : x][2:], np.rot90(SPRITE.pixels)[2:])
    assert frame.opaque.sum() == SPRITE.opaque.sum()


def test_a_positive_angle_leans_forward_and_the_head_follows_but_the_legs_stay() -> None:
    rest, leaning = POSER.labels(held())[0], POSER.labels(held(torso=(1500, 0, 0)))[0]
    assert np.nonzero(leaning == Role.HEAD)[1].mean() > np.nonzero(rest == Role.HEAD)[1].mean() + 2
    assert np.array_equal(leaning[26:], rest[26:])
    assert np.array_equal(rest == NO_ROLE, ~SPRITE.opaque)


def test_boxes_with_one_role_and_pivot_turn_once_even_if_one_names_the_other() -> None:
    whole = Part("torso", (0, 19), (0, 39), (10, 22))
    halves = (
        Part("torso", (0, 19), (0, 19), (10, 22)),
        Part("torso_b", (0, 19), (20, 39), (10, 22), 0, "torso"),
    )
    one, two = (Poser(SPRITE, PartRig(parts)).pose(held(torso=(4000, 0, 0))) for parts in ((whole,), halves))
    assert np.array_equal(one, two)


def test_joining_boxes_never_closes_a_loop() -> None:
    names = (("torso", None), ("head", "torso"), ("torso_hat", "head"))
    bones = bones_of(PartRig(tuple(Part(name, (0, 1), (0, 1), (0, 0), 0, parent) for name, parent in names)))
    assert [bone.parent for bone in bones] == [None, 0]


@pytest.mark.parametrize("angle", range(-30000, 30001, 4700))
def test_a_turned_block_has_no_hole(angle: int) -> None:
    block = replace(SPRITE, pixels=np.zeros((12, 12), np.uint8))
    poser = Poser(block, PartRig((Part("torso", (0, 11), (0, 11), (3, 3)),)))
    drawn = poser.pose(held(torso=(angle, 0, 0)))[0] != CLEAR
    assert np.array_equal(ndimage.binary_fill_holes(drawn), drawn)
    assert abs(int(drawn.sum()) - 144) <= 12


def test_the_belt_goes_on_behind_a_raised_arm() -> None:
    frame = POSER.pose(held(arm_front=(-15708, 0, 0)))[0]
    assert (frame[15:19, 7:11] == SHIRT).all()
    assert (frame[19:21, 7:11] == BELT).all()


def test_an_arm_from_behind_the_body_is_as_thick_as_the_near_one() -> None:
    labels = Poser(SPRITE, RIG).labels(held(arm_back=(0, 1500, 0)))[0]
    assert (labels[25] == Role.ARM_BACK).sum() == 4


def test_a_thickened_limb_keeps_its_shape_and_gains_an_outline_on_its_hidden_side() -> None:
    layer = np.full((2, 8), CLEAR, np.uint8)
    layer[0, 5:7], layer[1, 5:8] = (1, 0), (1, 1, 0)
    thicken(layer, np.indices(layer.shape)[1] < 5, 6)
    assert (layer != CLEAR).sum(axis=1).tolist() == [5, 6]
    assert layer[:, 2].tolist() == [0, 0]


def test_a_bent_knee_is_round_on_its_outside() -> None:
    sprite, rig = manikin(scale=4)
    frame = Poser(sprite, rig, pad=0).pose(
        held(leg_front_lower=(ROLE_LIMITS[Role.LEG_FRONT_LOWER][1], 0, 0))
    )[0]
    ys, xs = np.indices(frame.shape)
    assert (frame[np.hypot(xs - 28, ys - 124) <= 6] != CLEAR).all()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scale", [1, 3])
def test_the_body_stays_in_one_piece_and_a_strip_clips_nothing(kind: str, scale: int) -> None:
    sprite, rig = manikin(scale=scale)
    poser = Poser(sprite, rig, pad=0)
    motion = canned(kind, poser=poser)
    roomy = Poser(sprite, rig, pad=sprite.height + 10).pose(motion) != CLEAR
    for frame, unclipped in zip(poser.strip(motion).frames, roomy, strict=True):
        assert frame.opaque.sum() == unclipped.sum()
        assert ndimage.label(frame.opaque, np.ones((3, 3)))[1] == 1


def test_an_empty_sprite_poses_to_empty_frames() -> None:
    poser = Poser(replace(SPRITE, pixels=np.full((4, 4), CLEAR, np.uint8)), RIG)
    assert not any(frame.opaque.any() for frame in poser.strip(canned("walk", poser=poser)).frames)


def test_a_far_pivot_or_a_huge_pad_is_refused_before_allocating() -> None:
    far = PartRig((Part("torso", (0, 19), (0, 39), (10**9, -(10**9))),))
    for poser in (Poser(SPRITE, far), Poser(SPRITE, RIG, pad=10**6)):
        with pytest.raises(Refused, match="LIMIT_EXCEEDED"):
            poser.strip(held(torso=(5000, 0, 0)))


def test_scale2x_turns_a_stair_into_a_slope() -> None:
    doubled = scale2x(np.tri(4, dtype=np.uint8))
    assert doubled[2:6].sum(axis=1).tolist() == [3, 5, 5, 7]


def test_no_sine_is_close_enough_to_a_tie_for_maths_libraries_to_disagree() -> None:
    angles = np.arange(TURN) * (2 * np.pi / TURN)
    values = np.concatenate([np.sin(angles), np.cos(angles)]) * ONE
    assert np.abs(values % 1 - 0.5).min() > 1e-7


def test_threads_draw_the_same_frames() -> None:
    motions = [canned(kind) for kind in KINDS] * 4
    with ThreadPoolExecutor(4) as pool:
        assert all(map(np.array_equal, pool.map(POSER.pose, motions), map(POSER.pose, motions)))
