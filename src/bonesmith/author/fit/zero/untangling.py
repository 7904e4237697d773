"""Giving look-alike parts their own places back, where a frame has them in each other's."""

import math
from itertools import combinations, product

import numpy as np

from bonesmith.author.fit.zero.art import about, moved, turn
from bonesmith.author.fit.zero.joints import TIGHT, Link
from bonesmith.author.fit.zero.parts import Part, Timeline
from bonesmith.geometry.arrays import Floats

_MOST_AREA_RATIO = 1.5
# An exchange must leave no more than this share of the gaps at the two parts' joints.
_LEFT = 0.35


def untangled(parts: list[Part], links: list[Link], timeline: Timeline) -> list[Part]:
    """Pixels can hardly tell such parts apart, but their joints can."""
    parts = [part._replace(worlds=part.worlds.copy()) for part in parts]
    hinges = [link for link in links if link.parent >= 0 and link.joint.hinged]
    for frame, scale in enumerate(timeline.scales):
        worlds = {index: part.worlds[frame].copy() for index, part in enumerate(parts) if part.seen[frame]}
        present = [link for link in hinges if link.part in worlds and link.parent in worlds]
        torn = [link for link in present if _gaps([link], worlds) * scale > 3 * TIGHT]
        for one, other in combinations(sorted({end for link in torn for end in (link.part, link.parent)}), 2):
            if abs(math.log(parts[one].usual.area / parts[other].usual.area)) > math.log(_MOST_AREA_RATIO):
                continue
            own = [link for link in present if {link.part, link.parent} & {one, other}]
            trials = [
                worlds
                | {
                    one: worlds[other] @ about(turn(first), parts[one].centre, parts[other].centre),
                    other: worlds[one] @ about(turn(second), parts[other].centre, parts[one].centre),
                }
                for first, second in product((0, math.pi), repeat=2)
            ]
            best = trials[int(np.argmin([_gaps(own, each) for each in trials]))]
            if _gaps(own, best) < _LEFT * _gaps(own, worlds):
                worlds = best
        for index, world in worlds.items():
            parts[index].worlds[frame] = world
    return parts


def _gaps(links: list[Link], worlds: dict[int, Floats]) -> float:
    """In world units, summed over these joints."""
    return sum(
        math.dist(
            moved(worlds[link.parent], link.joint.on_parent), moved(worlds[link.part], link.joint.on_child[0])
        )
        for link in links
    )
