"""A plain figure to walk, and a simulated person to choose between its walks."""

import dataclasses
import math

import numpy as np

from bonesmith.author.evolve.features import TASTE_AXES
from bonesmith.formats.sprites.parts import Part, PartRig
from bonesmith.formats.sprites.pref_file import Choice, Preferences
from bonesmith.formats.sprites.sprite import CLEAR, Sprite

PARTS = (
    Part("torso", (8, 15), (8, 21), (12, 21), 3),
    Part("head", (9, 15), (0, 7), (12, 8), 4, "torso"),
    Part("arm_back", (16, 17), (9, 14), (16, 9), 0, "torso"),
    Part("arm_back_lower", (16, 17), (15, 20), (16, 15), 0, "arm_back"),
    Part("arm_front", (6, 7), (9, 14), (7, 9), 5, "torso"),
    Part("arm_front_lower", (6, 7), (15, 20), (7, 15), 5, "arm_front"),
    Part("leg_back", (12, 14), (22, 30), (13, 21), 1),
    Part("leg_back_lower", (12, 14), (31, 39), (13, 31), 1, "leg_back"),
    Part("leg_front", (9, 11), (22, 30), (10, 21), 2),
    Part("leg_front_lower", (9, 11), (31, 39), (10, 31), 2, "leg_front"),
)


def stroller(parts=PARTS):
    """A sprite of 24 x 40 that is its rig's boxes, each in its own colour; and the rig."""
    pixels = np.full((40, 24), CLEAR, np.uint8)
    for index, part in enumerate(parts):
        pixels[part.y[0] : part.y[1] + 1, part.x[0] : part.x[1] + 1] = index
    palette = tuple((20 * index, 200 - 15 * index, 120) for index in range(len(parts)))
    return Sprite("stroller", pixels, palette, (12, 40)), PartRig(tuple(parts))


def reversed_walk(motion):
    return dataclasses.replace(motion, roles=motion.roles[::-1].copy(), whole=motion.whole[::-1].copy())


def random_taste(pairs, rng, axes=3):
    """Weights of either sign on some axes. Each is worth 1 for half of the range that the pairs show."""
    chosen = rng.choice(TASTE_AXES, axes, replace=False).tolist()
    shown = [each.features for pair in pairs for each in (pair.left, pair.right)]
    return {axis: rng.choice([-2, 2]) / np.ptp([each[axis] for each in shown]) for axis in chosen}


def answered(pairs, taste, rng, odds=None):
    """Every pair gets a winner. A lead of 1 wins at `odds` to 1, or always; with no lead it is a toss."""
    answers = []
    for pair in pairs:
        lead = sum(weight * (pair.left.features[a] - pair.right.features[a]) for a, weight in taste.items())
        left = lead * math.log(odds or 1e12) > rng.logistic()
        answers.append(Choice(pair, "left" if left else "right"))
    return Preferences(tuple(pairs), tuple(answers), "simulated.pref")
