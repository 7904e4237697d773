"""Telling real parts from patches: layers that only touch up what another layer left unexplained.

No two renderers agree exactly, so with enough images to choose from, some always pay for themselves.
"""

import math
from itertools import combinations
from statistics import median_low

import numpy as np
from scipy.spatial.distance import cdist

from bonesmith.author.fit.zero.art import moved, scale_of
from bonesmith.author.fit.zero.canvas import Layer
from bonesmith.author.fit.zero.slots import kinship

Sightings = dict[int, Layer]
"""One copy of one image, by frame."""

# Shares: of two images' frames that show both, of their names that agree, and of its area that a patch saves.
_SELDOM, _AKIN, _PATCH = 0.3, 0.45, 0.35
# Images seen together more often still take turns, if one patches the other in this share of those frames.
_MOSTLY = 0.75
# What is seen once must save this share of its area, and what flickers this many pixels.
_GLIMPSE, _FAINT = 0.12, 10.0
# A layer that saves less than this share of its area could be a likeness in some other part.
_WEAK = 0.2
# An image's home has this share of all that it saves, within so many radii, and takes so many frames to tell.
_AT_HOME, _HOME, _FEWEST = 0.6, 0.3, 4


def without_patches(trails: list[Sightings], frames: int) -> list[Sightings]:
    """The same trails, less their patches. Some may be left empty, but not all."""
    trails = [_without_strays(trail, trails) for trail in trails]
    for one, other in combinations(trails, 2):
        if _are_akin(one, other):
            _take_turns(one, other)
    firm = [trail for trail in trails if trail and not _flickers(trail, frames)]
    kept = []
    for trail in trails:
        # A blink is brief and faint too, but it stands in for another image.
        stands_in = any(_are_akin(trail, each) and not trail.keys() & each.keys() for each in firm)
        glimpsed = len(trail) == 1 and all(each.saved <= _GLIMPSE * each.area for each in trail.values())
        kept.append({} if glimpsed or (_flickers(trail, frames) and not stands_in) else trail)
    return kept if any(kept) else trails


def _without_strays(trail: Sightings, trails: list[Sightings]) -> Sightings:
    """If it mostly keeps to one place on another image, faint sightings elsewhere are of something else."""
    faint = {index for index, each in trail.items() if each.saved < _WEAK * each.area}
    if not faint:
        return dict(trail)
    most, strays = _AT_HOME * sum(each.saved for each in trail.values()), set[int]()
    for holder in trails:
        both = sorted(trail.keys() & holder.keys())
        if holder is trail or len(both) < _FEWEST:
            continue
        own = np.array([trail[index].matrix for index in both])
        art, seats = trail[both[0]].art, np.linalg.solve([holder[index].matrix for index in both], own)
        centres = seats[:, :2] @ np.append(art.centre, 1)
        apart = cdist(centres, centres) / (art.radius * scale_of(seats[0]))
        support = (apart < _HOME) @ np.array([trail[index].saved for index in both])
        if support.max() > most:
            most, home = support.max(), support.argmax()
            strays = {index for index, gap in zip(both, apart[home], strict=True) if gap > 1}
    return {index: each for index, each in trail.items() if index not in strays & faint}


def _take_turns(one: Sightings, other: Sightings) -> None:
    """If they are alternatives, leaves each frame that has both to the stronger."""
    both = one.keys() & other.keys()
    patched = [index for index in both if _is_patched(one[index], other[index])]
    # A far limb lies behind the near one as a patch would, but the near one is never absent.
    alternate = len(both) < min(len(one), len(other)) and len(patched) >= _MOSTLY * len(both)
    if alternate or len(both) <= _SELDOM * len(one.keys() | other.keys()):
        for index in both if alternate else patched:
            del (one if one[index].saved < other[index].saved else other)[index]


def _is_patched(one: Layer, other: Layer) -> bool:
    patch, main = sorted((one, other), key=lambda each: each.saved)
    apart = math.dist(*(moved(each.matrix, each.art.centre) for each in (patch, main)))
    return apart < main.art.radius * scale_of(main.matrix) and patch.saved < _PATCH * patch.area


def _flickers(trail: Sightings, frames: int) -> bool:
    """Whether it is faint, rare, and mostly there for one frame at a time."""
    lasting = sum(index - 1 in trail or index + 1 in trail for index in trail)
    return (
        2 * lasting < len(trail) < frames / 2 and median_low(each.saved for each in trail.values()) < _FAINT
    )


def _are_akin(one: Sightings, other: Sightings) -> bool:
    files = [next(iter(trail.values())).art.file for trail in (one, other) if trail]
    return len(files) == 2 and kinship(*files) > _AKIN
