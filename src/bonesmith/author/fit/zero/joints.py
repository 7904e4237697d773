"""The point that two parts keep in common, and the tree that such points make."""

import math
import re
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import (
    breadth_first_order,
    connected_components,
    minimum_spanning_tree,
    shortest_path,
)
from scipy.spatial.distance import cdist

from bonesmith.author.fit.zero.art import moved
from bonesmith.author.fit.zero.parts import Part, Timeline, angles_of, mean_angle, within, world_part
from bonesmith.geometry.angles import shortest_radians
from bonesmith.geometry.arrays import Floats

TIGHT = 1.5
"""A joint whose two sides stay within this many pixels is a real hinge."""
# How well a part is placed at best, in pixels.
_NOISE = 0.1
# Parts that stay within this many pixels of one pose, one to the other, are fixed together.
_FIXED = 0.5
# A joint that holds within this share of the child's radius may be a hinge whose child is badly seen.
_PLAY = 0.2
# The cost of a link between parts that are hardly ever there together. It outweighs any slack.
_ABSENCE = 20.0
# It begins below this share of the frames.
_RARE = 0.4
# Motion cannot show which part of a free figure is its root. It is a central one, best if so named.
_TRUNK = re.compile(r"(?<![a-z])(torso|body|hips?|pelvis)(?![a-z])[^/]*$", re.IGNORECASE)


class Joint(NamedTuple):
    """`on_parent` is in the parent's space, and `on_child` has the same point for each of the child's looks.

    The rest are pixels: `slack` is how far apart the two usually are, `core` how far in the better
    frames and `worst` in the worse, `sway` how far turning about the joint takes the child's art, `gap` how
    far the joint is from both arts, and `reach` the child's radius. The lower `cost`, the likelier.
    """

    on_parent: Floats
    on_child: Floats
    slack: float
    core: float
    worst: float
    sway: float
    gap: float
    cost: float
    reach: float

    @property
    def hinged(self) -> bool:
        """Whether it holds, but for frames in which a part may be misplaced."""
        return self.slack < TIGHT or self.core < _FIXED

    @property
    def snug(self) -> bool:
        """Whether it is worth trying as a hinge: a part whose ends are hidden slides along itself."""
        return self.hinged or self.core < _PLAY * self.reach

    @property
    def fixed(self) -> bool:
        return self.slack + self.sway < _FIXED and self.worst < TIGHT


class Link(NamedTuple):
    """`parent` is -1 for the world. `pivot` is in the part's space."""

    part: int
    parent: int
    pivot: Floats
    joint: Joint


def joint_of(parent: Part, child: Part, timeline: Timeline, *, by_look: bool = False) -> Joint | None:
    """None if they are never seen together. With `by_look`, each look has a point of its own.

    Turning shows where a joint is. The less there is of it, the nearer the answer to where the arts meet.
    """
    both = np.flatnonzero(parent.seen & child.seen)
    if not len(both):
        return None
    groups = child.shows[both] if by_look else np.zeros(len(both), np.intp)
    count = len(child.looks) if by_look else 1
    if len(set(groups)) < count:
        return None
    scales, trust = timeline.scales[both], np.minimum(parent.trust[both], child.trust[both])
    relative = within(parent.worlds[both], child.worlds[both])
    clouds = [look.points for look in child.looks] if by_look else [child.usual.points]
    meeting = np.array([_meeting(parent, cloud, relative[groups == k]) for k, cloud in enumerate(clouds)])
    # Unknowns: the point on the parent, then on the child for each group.
    design = np.zeros((len(both), 2, 2 + 2 * count))
    design[:, :, :2] = np.eye(2)
    for k in range(count):
        design[groups == k, :, 2 + 2 * k : 4 + 2 * k] = -relative[groups == k, :2, :2]
    design, wanted = design * scales[:, None, None], relative[:, :2, 2] * scales[:, None]
    prior = np.concatenate([np.zeros(2), meeting.ravel()])
    weights, slack, core = trust, _NOISE, _NOISE
    for _ in range(8):
        # Errors in neighbouring frames are alike, so many frames count for only a few.
        pull = weights.sum() / 4 * (core / (child.radius / 3 + 1e-6)) ** 2
        ridge = np.concatenate([np.zeros(2), np.full(2 * count, pull)])
        normal = np.einsum("f,fij,fik->jk", weights, design, design) + np.diag(ridge)
        found = np.linalg.solve(normal, np.einsum("f,fij,fi->j", weights, design, wanted) + ridge * prior)
        errors = np.linalg.norm(design @ found - wanted, axis=1)
        # Quantiles, so that a few wrong placements do not count.
        core, slack = (
            np.quantile(errors, (0.5, 0.75), weights=trust, method="inverted_cdf").clip(_NOISE).tolist()
        )
        weights = trust / (1 + (errors / (1.5 * core)) ** 2)
    on_parent, on_child, scale = found[:2], found[2:].reshape(-1, 2), float(scales.mean())
    worst = float(np.quantile(errors, 0.95, weights=trust, method="inverted_cdf"))
    angles = angles_of(relative)
    turns = np.abs(shortest_radians(angles - mean_angle(angles, weights)))
    sway = float(np.quantile(turns * scales, 0.9, weights=trust, method="inverted_cdf")) * child.radius
    gap = scale * (_distance(parent.usual.points, on_parent) + _distance(clouds[0], on_child[0]))
    cost = math.log(slack + 0.25) + 0.6 * math.log1p(gap / 2) + 3 * count / len(both)
    return Joint(on_parent, on_child, slack, core, worst, sway, gap, cost, scale * child.radius)


def tree_of(parts: list[Part], timeline: Timeline) -> list[Link]:
    """A link for each part, parents first."""
    count, world = len(parts), world_part(len(timeline.shots))
    grounded = [joint for part in parts if (joint := joint_of(world, part, timeline))]
    pinned = [
        joint.slack < _FIXED and joint.worst < TIGHT and part.seen.mean() > 0.5
        for joint, part in zip(grounded, parts, strict=True)
    ]
    # The last node is the world. Costs are lifted above zero, which would mean no edge.
    costs, lift = np.zeros((count + 1, count + 1)), 20.0
    for one, other in combinations(range(count), 2):
        big, small = sorted((one, other), key=lambda index: -parts[index].usual.area)
        joint = joint_of(parts[big], parts[small], timeline)
        # To hang loosely from what stays put is no better than to hang from the world.
        if joint and (joint.worst < TIGHT or not (pinned[one] or pinned[other])):
            # Where several parts meet at one point, or at none, they hang from the largest.
            heft = 0.15 if joint.snug else 0.6
            costs[one, other] = lift + joint.cost - heft * math.log(parts[big].usual.area / _largest(parts))
            # A few frames fit any joint, so what comes and goes must not carry what stays.
            seen = parts[one].seen, parts[other].seen
            costs[one, other] += _absence(np.logical_and(*seen).sum() / np.logical_or(*seen).sum())
    for index, joint in enumerate(grounded):
        if pinned[index]:
            costs[index, count] = lift + joint.cost + (0.3 if joint.fixed else 1.5)
    tree = minimum_spanning_tree(costs).toarray()
    _, groups = connected_components(tree, directed=False)
    hops = shortest_path(tree, directed=False, unweighted=True)
    for group in sorted(set(groups) - {groups[count]}):
        members = np.flatnonzero(groups == group)
        areas = np.array([parts[index].usual.area for index in members])
        named = np.array([bool(_TRUNK.search(parts[index].usual.file)) for index in members])
        remoteness = (
            hops[np.ix_(members, members)].mean(axis=1) - 0.5 * areas / areas.max() / len(members) - named
        )
        remoteness += [_absence(parts[index].seen.mean()) for index in members]
        tree[members[np.argmin(remoteness)], count] = 1
    order, parents = breadth_first_order(tree, count, directed=False)
    links = []
    for index in order[1:].tolist():
        parent = int(parents[index]) if parents[index] < count else -1
        joint = grounded[index] if parent < 0 else joint_of(parts[parent], parts[index], timeline)
        assert joint
        astray = joint.slack > TIGHT and (parent < 0 or joint.gap > 2 * joint.slack)
        links.append(Link(index, parent, parts[index].centre if astray else joint.on_child[0], joint))
    return [
        _seated(link, links, parts) if link.parent < 0 and not pinned[link.part] else link for link in links
    ]


def _seated(trunk: Link, links: list[Link], parts: list[Part]) -> Link:
    """A free trunk turns about its hips, if it has limbs hinged low on it."""
    part = parts[trunk.part]
    upright = part.worlds[part.seen].mean(axis=0)
    hinges = [link.joint.on_parent for link in links if link.parent == trunk.part and link.joint.gap < TIGHT]
    low = [at for at in hinges if (upright[:2, :2] @ (at - part.centre))[1] < -part.radius / 3]
    return trunk._replace(pivot=np.mean(low, axis=0)) if low else trunk


def _meeting(parent: Part, cloud: Floats, relative: Floats) -> Floats:
    """The middle of the child's points that lie on the parent's art, or of the nearest to that."""
    theirs, few = parent.usual.points, cloud[::3]
    if not len(theirs):
        return np.asarray(cloud.mean(axis=0))
    picks = relative[np.linspace(0, len(relative) - 1, min(len(relative), 5)).astype(int)]
    gaps = np.mean([cdist(moved(each, few), theirs).min(axis=1) for each in picks], axis=0)
    spacing = math.sqrt(parent.usual.area / len(theirs))
    return np.asarray(few[gaps <= 1.5 * gaps.min() + spacing].mean(axis=0))


def _distance(cloud: Floats, point: Floats) -> float:
    """From the art that `cloud` is spread over."""
    if not len(cloud):
        return 0.0
    spacing = math.sqrt(np.ptp(cloud, axis=0).prod() / len(cloud))
    return max(float(np.linalg.norm(cloud - point, axis=1).min()) - spacing, 0.0)


def _absence(share: float) -> float:
    """The cost of relying on what is there in only this share of the frames."""
    return _ABSENCE * max(1 - share / _RARE, 0.0)


def _largest(parts: list[Part]) -> float:
    return max(part.usual.area for part in parts)
