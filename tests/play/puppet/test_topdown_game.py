"""The top-down example, played in a real window. Its parts are found on screen by their colours."""

import runpy

import numpy as np
import pytest
from PIL import Image

from support.display import display, places  # noqa: F401
from support.needs import REPOSITORY, need_module

EXAMPLE = REPOSITORY / "examples/topdown"
ARMOUR, CAPE, VISOR, MUZZLE, BEETLE, PIP = "#f6f1e4", "#1f9e9a", "#ff9d1c", "#5cf2ff", "#8347ad", "#e0243c"


@pytest.fixture
def window(display):  # noqa: F811
    need_module("pygame")
    window = display.open(EXAMPLE / "game.py")
    window.until("the first frame", lambda shot: len(places(shot, ARMOUR)) and len(places(shot, BEETLE)))
    return window


def centre(shot, colour):
    found = places(shot, colour)
    return found.mean(axis=0) if len(found) else np.full(2, np.nan)


def points(shot, part, direction):
    """Whether a part of the ranger lies within 20 degrees of a direction from his middle."""
    offset = centre(shot, part) - centre(shot, ARMOUR)
    return offset @ direction > np.cos(np.radians(20)) * np.linalg.norm(offset) * np.linalg.norm(direction)


def watches(shot):
    return points(shot, VISOR, centre(shot, BEETLE) - centre(shot, ARMOUR))


def test_the_ranger_walks_turns_aims_and_leaves_prints_that_fade(window):
    x, y = centre(window.screenshot(), ARMOUR).astype(int)
    trail = np.s_[y - 70 : y, x - 25 : x + 25]
    ground = np.asarray(Image.open(EXAMPLE / "art/ground.png").convert("RGB"), int)[trail]

    def marked(shot):
        return (abs(shot[trail] - ground).max(axis=2) > 8).sum()

    window.point(5, 130)
    with window.holding("w"):
        shot = window.until("a walk up", lambda shot: centre(shot, ARMOUR)[1] < y - 150)
    assert abs(centre(shot, ARMOUR)[0] - x) < 6
    assert marked(shot) > 100
    with window.holding("Left"):
        window.until("a turn to the left", lambda shot: points(shot, CAPE, (1, 0)))
    for mouse in [(5, 590), (600, 5)]:
        window.point(*mouse)
        shot = window.until(
            "the gun on the mouse and the head on the beetle",
            lambda shot, at=mouse: points(shot, MUZZLE, at - centre(shot, ARMOUR)) and watches(shot),
        )
        assert points(shot, CAPE, (1, 0))
    window.until("the prints to fade", lambda shot: marked(shot) == 0)
    window.tap("Escape")
    assert window.exit_code() == 0


def test_only_a_shot_at_the_beetle_scores(window):
    window.point(5, 380)
    shot = window.until("an aim to the left", lambda shot: points(shot, MUZZLE, (-1, 0)))
    window.click()
    start = centre(shot, BEETLE)
    shot = window.until("the beetle to roam", lambda shot: np.hypot(*(centre(shot, BEETLE) - start)) > 60)
    assert not len(places(shot, PIP))

    def fire_until_hit(shot):
        window.point(*centre(shot, BEETLE))
        window.click()
        return len(places(shot, PIP))

    window.until("a hit", fire_until_hit)


def test_feet_stay_put_while_planted_and_the_gun_recoils():
    pygame = need_module("pygame")
    example = runpy.run_path(str(EXAMPLE / "game.py"))
    world = example["World"]()
    ranger = example["spawn"](world, "ranger", ["recoil"], -200, 0)
    beetle = example["spawn"](world, "beetle", [], -200, 0)
    before, landed = {}, set()
    for frame in range(120):
        for puppet, speed in [(ranger, 170), (beetle, 75)]:
            example["walk"](puppet, pygame.Vector2(speed / 60, 0))
        world.update(1 / 60)
        now = {f: each.bone_world_transform(f)[:2] for each in (ranger, beetle) for f in each.planted_feet()}
        for foot in now.keys() & before.keys():
            assert now[foot] == pytest.approx(before[foot], abs=0.01), (frame, foot)
        landed |= now.keys() - before.keys() if frame else set()
        before = now
    assert len(landed) == 2 + 6
    ready = ranger.bone_world_transform("gun")[0]
    ranger.play("recoil")
    world.update(0.04)
    assert ranger.bone_world_transform("gun")[0] < ready - 8
