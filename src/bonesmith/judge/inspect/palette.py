"""Colours that tell neighbours apart."""

from collections.abc import Sequence

import numpy as np

from bonesmith.judge.overlay import Points

Rgb = tuple[int, int, int]

# Each is light enough to read as text on the dark ground.
PALETTE: tuple[Rgb, ...] = (
    (255, 222, 60),
    (70, 220, 250),
    (255, 100, 100),
    (100, 235, 100),
    (255, 125, 240),
    (255, 160, 50),
    (125, 150, 255),
    (245, 245, 245),
    (150, 255, 215),
    (195, 140, 255),
)
_REMEMBERED = 500
_GAPS = np.linalg.norm(np.array(PALETTE)[:, None] - np.array(PALETTE), axis=2)
_LIKENESS = np.exp(-((_GAPS / 85) ** 2))


def distinct_colours(keys: Sequence[int], places: Points) -> dict[int, Rgb]:
    """For each key in turn, the colour least like those of the places near its own."""
    places = np.nan_to_num(places, posinf=0, neginf=0)
    near = 0.02 * float(np.ptp(places, axis=0).max()) + 1e-9 if len(keys) else 0
    picks = np.zeros(len(keys), int)
    for index in range(1, len(keys)):
        earlier = slice(max(0, index - _REMEMBERED), index)
        closeness = (near / (np.hypot(*(places[earlier] - places[index]).T) + near)) ** 2
        cost = _LIKENESS[:, picks[earlier]] @ closeness
        if index < len(PALETTE):
            cost[picks[:index]] = np.inf
        picks[index] = cost.argmin()
    return {key: PALETTE[pick] for key, pick in zip(keys, picks.tolist(), strict=True)}
