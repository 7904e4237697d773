"""A figure of plain blocks with a full rig, for tests of posing."""

import numpy as np

from bonesmith.formats.sprites.motion import Motion
from bonesmith.formats.sprites.parts import Part, PartRig, Role
from bonesmith.formats.sprites.sprite import CLEAR, Sprite

SKIN, SHIRT, BELT, SLEEVE, NEAR_LEG, FAR_LEG = range(6)


def manikin(shin: int = 9, scale: int = 1) -> tuple[Sprite, PartRig]:
    """20 wide and 31 + `shin` tall, times `scale`. The near arm hangs over the torso and its belt."""
    blocks = [
        ("arm_back", (15, 16), (11, 19), (14, 11), 0, "torso", SLEEVE),
        ("leg_back", (11, 14), (23, 30), (12, 23), 1, None, FAR_LEG),
        ("leg_back_lower", (11, 14), (31, 30 + shin), (12, 31), 1, "leg_back", FAR_LEG),
        ("leg_front", (5, 8), (23, 30), (7, 23), 2, None, NEAR_LEG),
        ("leg_front_lower", (5, 8), (31, 30 + shin), (7, 31), 2, "leg_front", NEAR_LEG),
        ("torso", (4, 14), (9, 18), (10, 22), 3, None, SHIRT),
        ("torso_belt", (4, 14), (19, 22), (10, 22), 3, None, BELT),
        ("head", (6, 13), (0, 8), (10, 8), 4, "torso", SKIN),
        ("arm_front", (7, 10), (11, 15), (8, 11), 5, "torso", SLEEVE),
        ("arm_front_lower", (7, 10), (16, 20), (8, 16), 5, "arm_front", SKIN),
    ]
    pixels, parts = np.full(((31 + shin) * scale, 20 * scale), CLEAR, np.uint8), []
    for name, columns, rows, (px, py), z, parent, colour in blocks:
        x, y = ((first * scale, (last + 1) * scale - 1) for first, last in (columns, rows))
        pixels[y[0] : y[1] + 1, x[0] : x[1] + 1] = colour
        parts.append(Part(name, x, y, (px * scale, py * scale), z, parent))
    palette = tuple((40 * index, 90, 200 - 30 * index) for index in range(6))
    return Sprite("manikin", pixels, palette, (10 * scale, len(pixels))), PartRig(tuple(parts))


def held(whole: tuple[int, int, int] = (0, 0, 0), **values: tuple[int, int, int]) -> Motion:
    """One frame: the angle, dx and dy of each role named."""
    roles = np.zeros((1, len(Role), 3), np.int32)
    for name, value in values.items():
        roles[0, Role[name.upper()]] = value
    return Motion("held", roles, np.array([whole], np.int32), 10, False)
