"""Which sightings are parts, and which only touch up another part."""

import numpy as np

from bonesmith.author.fit.zero.art import Art, about
from bonesmith.author.fit.zero.canvas import Layer
from bonesmith.author.fit.zero.patches import without_patches

FRAMES = 12


def sightings(name, frames, saved, at=(0, 0)):
    art = Art(f"{name}.png", np.full((10, 10, 4), 255, np.uint8))
    return {
        frame: Layer(art, about(np.eye(2), np.zeros(2), np.add(at, [9.0 * frame, 0])))._replace(saved=saved)
        for frame in frames
    }


def kept(*trails):
    head = sightings("head", range(FRAMES), 90)
    return [sorted(trail) for trail in without_patches([head, *trails], FRAMES)[1:]]


def test_what_flickers_faintly_is_dropped_but_a_flash_is_not():
    assert kept(sightings("ring", [1, 5, 9], 5), sightings("flash", [1, 5, 9], 80)) == [[], [1, 5, 9]]


def test_a_faint_blink_stands_in_for_the_open_eye():
    awake = [frame for frame in range(FRAMES) if frame not in (3, 8)]
    assert kept(sightings("eye-open", awake, 9), sightings("eye-shut", [3, 8], 5)) == [awake, [3, 8]]


def test_a_faint_likeness_away_from_an_images_home_is_dropped():
    mouth = sightings("mouth", range(8), 12) | sightings("mouth", range(8, 11), 5, at=(0, 30))
    assert kept(mouth) == [list(range(8))]


def test_alternatives_take_turns_but_a_far_limb_stays_behind_the_near_one():
    shut = sightings("fist-shut", range(6), 90) | sightings("fist-shut", range(6, 9), 5)
    spread = sightings("fist-open", range(3, 6), 5) | sightings("fist-open", range(6, 12), 90)
    assert kept(shut, spread) == [list(range(6)), list(range(6, 12))]
    near, far = sightings("arm_r", range(FRAMES), 90), sightings("arm_l", range(8), 15)
    assert kept(near, far) == [list(range(FRAMES)), list(range(8))]
