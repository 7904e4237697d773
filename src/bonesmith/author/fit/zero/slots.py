"""Which images take turns in one slot."""

from itertools import combinations, takewhile
from pathlib import PurePosixPath

import numpy as np

from bonesmith.author.fit.zero.art import about, moved, turn
from bonesmith.author.fit.zero.joints import joint_of
from bonesmith.author.fit.zero.parts import Part, Timeline, angles_of, mean_angle, within, world_part
from bonesmith.geometry.angles import shortest_radians
from bonesmith.geometry.arrays import Floats

# Alternatives are within this many of their own radii of each other; names that begin alike buy more.
_NEAR, _NAMED = 0.6, 3.0
_MOST_AREA_RATIO = 5.0
# Radians within which a look counts as not turning on its parent.
_STEADY = 0.03


def slots_of(parts: list[Part], timeline: Timeline) -> list[list[int]]:
    """Groups of `parts`, which have one look each: those never seen together, and seen in one place."""
    anchors = sorted(parts, key=lambda part: -part.usual.area * part.seen.mean() ** 2)[:6]
    costs = np.zeros((len(parts), len(parts)))
    for one, other in combinations(range(len(parts)), 2):
        costs[one, other] = costs[other, one] = _unlikeness(parts[one], parts[other], anchors, timeline)
    groups = [[index] for index in range(len(parts))]
    while len(groups) > 1:
        blocks = {
            pair: costs[np.ix_(groups[pair[0]], groups[pair[1]])]
            for pair in combinations(range(len(groups)), 2)
        }
        cost, (one, other) = min(
            (block.min() if np.isfinite(block).all() else np.inf, pair) for pair, block in blocks.items()
        )
        if cost > _NEAR:
            break
        groups[one] = sorted(groups[one] + groups.pop(other))
    return groups


def merged(members: list[Part], others: list[Part], timeline: Timeline) -> Part:
    """One part with all their looks, laid to turn about one point on whichever of `others` holds them."""
    if len(members) == 1:
        return members[0]
    shows = np.max([np.where(each.seen, index, -1) for index, each in enumerate(members)], axis=0)
    frames = np.arange(len(shows))
    worlds = np.array([each.worlds for each in members])[shows, frames]
    part = Part(
        [each.looks[0] for each in members], shows, worlds, np.max([each.trust for each in members], axis=0)
    )
    world = world_part(len(shows))
    held = [
        (joint, each) for each in (*others, world) if (joint := joint_of(each, part, timeline, by_look=True))
    ]
    joint, holder = min(held, key=lambda pair: pair[0].cost + 2 * (pair[1] is world))
    relative = angles_of(within(holder.worlds, worlds))
    leans, steady = [], True
    for member in members:
        both = member.seen & holder.seen
        leans.append(mean_angle(relative[both], member.trust[both]))
        steady &= bool(np.median(np.abs(shortest_radians(relative[both] - leans[-1]))) < _STEADY)
    # Looks are drawn the same way up, unless each keeps an angle of its own throughout.
    steady &= int(part.seen.sum()) > 3 * len(members)
    looks = []
    for index, look in enumerate(part.looks):
        place = about(turn(leans[index] - leans[0] if steady else 0.0), joint.on_child[index], np.zeros(2))
        looks.append(look._replace(place=place, points=moved(place, look.points)))
        worlds[shows == index] = worlds[shows == index] @ np.linalg.inv(place)
    return part._replace(looks=looks)


def _unlikeness(one: Part, other: Part, anchors: list[Part], timeline: Timeline) -> float:
    if (one.seen & other.seen).any():
        return np.inf
    areas = sorted((one.usual.area, other.usual.area))
    if areas[1] > _MOST_AREA_RATIO * areas[0]:
        return np.inf
    gaps = []
    follows = np.flatnonzero(np.diff(timeline.shots) == 0)
    for anchor in (*anchors, world_part(len(one.shows))):
        a, b = (_centres(each, anchor) for each in (one, other))
        if np.isnan(a).all() or np.isnan(b).all():
            continue
        gaps.append(np.linalg.norm(np.nanmedian(a, axis=0) - np.nanmedian(b, axis=0)))
        # One may also take over from the other in mid-flight.
        handed = np.linalg.norm(
            [*(a[follows] - b[follows + 1]), *(b[follows] - a[follows + 1])] or [[np.nan]], axis=1
        )
        gaps += [] if np.isnan(handed).all() else [np.nanmean(handed)]
    return (
        float(min(gaps)) / max(one.radius, other.radius)
        - _NAMED * kinship(one.usual.file, other.usual.file) ** 2
    )


def kinship(one: str, other: str) -> float:
    """The share of two files' names that they begin with in common."""
    names = [PurePosixPath(each).stem for each in (one, other)]
    return len(common_start(names)) / max(map(len, names))


def common_start(names: list[str]) -> str:
    agreed = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return "".join(letters[0] for letters in agreed)


def _centres(part: Part, anchor: Part) -> Floats:
    """[frame, 2] in the anchor's space, or NaN."""
    relative = within(anchor.worlds, part.worlds)
    return np.where((part.seen & anchor.seen)[:, None], relative[:, :2] @ np.append(part.centre, 1), np.nan)
