"""Finding effects: images that are added as light, tinted, faded, or far from the common scale.

They are looked for in what the posed rig leaves unexplained. An image must first explain one of the largest
blots almost wholly; only then is it looked for in every frame, and followed through time.
"""

import math
from itertools import product

import numpy as np
from scipy.optimize import linear_sum_assignment

from bonesmith.author.fit.zero.art import Art, turn
from bonesmith.author.fit.zero.effects.fitting import (
    ALPHA,
    ANGLE,
    FAINTEST,
    PLACE,
    SIZE,
    Kind,
    Patch,
    Scene,
    Spark,
    Stamp,
)
from bonesmith.geometry.arrays import Floats

Streak = dict[int, Spark]
"""One effect, by frame."""

# The loss to save, and the purity to reach: to prove a kind, to be found alone, and to go on with a streak.
_PROOF, _FIND, _FOLLOW = (80.0, 0.9), (25.0, 0.7), (4.0, 0.25)
# The same for one that is small or faint, or that is in one frame only.
_GLIMPSE = (10.0, 0.9)
# A spark this pure is in the right place. Any other is tried from this many starts nearby.
_EXACT, _SHAKES = 0.97, 48
# A blot must be this thick, in pixels, to prove a kind.
_THICK = 2.0
# How many of the largest blots may prove a kind, and how many blots of a frame are tried.
_AUDITIONS, _BLOTS = 6, 16
# Any small image, tinted, explains a piece of a flat blot. Proof leaves less than this of its rim wrong.
_SPILL = 0.1
_ANGLES = 20
# A blot that is partly hidden is thinner than its art.
_SIZES = (0.85, 1.1, 1.45)
# How far an effect may be from where it is expected, in its own radii.
_STRAY = 1.6
# Blots that would need art to be wider than this share of the picture are not effects of it.
_WIDEST = 0.5


def streaks_of(arts: list[Art], shots: list[list[Scene]]) -> list[list[Streak]]:
    """The effects of each shot."""
    scenes = [scene for shot in shots for scene in shot]
    kinds = _kinds(arts, scenes)
    if not kinds:
        return [[] for _ in shots]
    found = []
    for shot in shots:
        for scene, kind in product(shot, kinds):
            _search(scene, kind)
    for index, kind in enumerate(kinds):
        kinds[index] = deep = _at_best_depth(kind, scenes)
        for scene in scenes:
            scene.sparks = [each._replace(kind=deep) if each.kind == kind else each for each in scene.sparks]
            if deep != kind:
                _search(scene, deep)
    for shot in shots:
        for last in (False, True):
            for streak in sorted(_linked(shot), key=len, reverse=True):
                _extend(streak, shot)
            for scene, kind in product([] if last else shot, kinds):
                _search(scene, kind, FAINTEST / 3, _GLIMPSE)
        streaks = [each for each in _linked(shot) if len(each) > 1 or _reaches(each[min(each)], _GLIMPSE)]
        streaks = _looped(streaks, len(shot) - 1)
        for streak in streaks:
            _orient(streak, shot)
        found.append(streaks)
    return found


def _reaches(spark: Spark, bar: tuple[float, float]) -> bool:
    return spark.saved >= bar[0] and spark.purity >= bar[1]


def _kinds(arts: list[Art], scenes: list[Scene]) -> list[Kind]:
    front = len(scenes[0].stance.order)
    blots = [(*blot, scene) for scene in scenes for blot in scene.blots(front)[:2] if blot[0] >= _THICK]
    blots = sorted(blots, key=lambda blot: -blot[0])
    stamps = [Stamp(art) for art in arts] if blots else []
    kinds: dict[tuple[Stamp, bool], Kind] = {}
    for radius, middle, scene in blots[:: max(1, len(blots) // (2 * _AUDITIONS))][:_AUDITIONS]:
        tried = [Kind(stamp, additive, front) for stamp in stamps for additive in (False, True)]
        spark = _best(scene, tried, radius, middle, _SIZES[:2])
        if spark and spark.saved > _PROOF[0]:
            scene.sparks = [spark]
            kind = _at_best_depth(spark.kind, [scene])
            proof = _refitted(scene, spark, kind=kind)
            around = Patch(scene, kind.depth, proof.state[PLACE], proof.radius + 4, spark)
            if _reaches(proof, _PROOF) and around.spill(proof) < _SPILL:
                kinds.setdefault(kind[:2], kind)
            scene.sparks = []
    return list(kinds.values())


def _best(
    scene: Scene, kinds: list[Kind], radius: float, middle: Floats, sizes: tuple[float, ...]
) -> Spark | None:
    """Of these kinds, which share a depth, the one that best explains a blot."""
    starts = []
    for kind, size in product(kinds, sizes):
        stamp = kind.stamp
        scale = size * radius / stamp.thickness
        reach = scale * (stamp.art.radius + math.dist(stamp.core, stamp.art.centre)) + 3
        if reach > _WIDEST * max(scene.picture.shape):
            continue
        patch, sparks = Patch(scene, kind.depth, middle, reach), []
        count = max(4, _ANGLES // stamp.folds)
        for angle in np.arange(count) * math.tau / stamp.folds / count:
            centre = middle + scale * turn(angle) @ (stamp.art.centre - stamp.core)
            state = np.array([*centre, angle, math.log(scale), 1, 1, 1, 1])
            sparks.append(patch.weighed(kind, patch.tinted(kind, state)))
        starts.append(max(sparks, key=lambda each: each.saved))
    starts = sorted(starts, key=lambda each: each.left - 2 * each.saved)[:3]
    fits = [_refitted(scene, each) for each in starts if each.saved > 0]
    best = max(fits, key=lambda each: each.saved - each.left, default=None)
    return best and _refitted(scene, best)


def _refitted(
    scene: Scene, spark: Spark, state: Floats | None = None, kind: Kind | None = None, hold: float = 0.05
) -> Spark:
    state, kind = spark.state if state is None else state, kind or spark.kind
    patch = Patch(scene, kind.depth, state[PLACE], 1.2 * kind.stamp.radius(state) + 3, spark)
    return patch.fitted(kind, state, hold=hold)


def _search(scene: Scene, kind: Kind, limit: float = FAINTEST, bar: tuple[float, float] = _FIND) -> None:
    tried: list[Floats] = []
    known = len(scene.sparks)
    blots = scene.blots(kind.depth, limit)
    while blots and len(tried) < _BLOTS:
        radius, middle = blots.pop(0)
        if any(math.dist(middle, each) < 1 for each in tried):
            continue
        tried.append(middle)
        spark = _best(scene, [kind], radius, middle, _SIZES)
        # One that overlaps another leaves that one's pixels unexplained, so it is judged once both are in.
        if spark and _reaches(spark, (bar[0], bar[1] * 0.6)):
            scene.sparks.append(spark)
            blots = scene.blots(kind.depth, limit)
    for index in range(len(scene.sparks)):
        scene.sparks[index] = _shaken(scene, scene.sparks[index])
    scene.sparks[known:] = [each for each in scene.sparks[known:] if _reaches(each, bar)]


def _shaken(scene: Scene, spark: Spark) -> Spark:
    """Refitted, from other starts too if need be: the part that shows may suit several places."""
    best, kind = _refitted(scene, spark), spark.kind
    if best.purity >= _EXACT:
        return best
    patch = Patch(scene, kind.depth, best.state[PLACE], 2 * best.radius + 3, spark)
    spans = [best.radius / 2, best.radius / 2, math.pi / max(kind.stamp.folds, 4), 0.35, 0, 0, 0, 0]
    shakes = np.random.default_rng(0).uniform(-1, 1, (_SHAKES, len(spans))) * spans
    starts = sorted(best.state + shakes, key=lambda state: -patch.weighed(kind, state).saved)
    for state in starts[: _SHAKES // 8]:
        best = max(best, patch.fitted(kind, state), key=lambda each: each.saved)
        if best.purity >= _EXACT:
            break
    return _refitted(scene, spark, best.state)


def _at_best_depth(kind: Kind, scenes: list[Scene]) -> Kind:
    """Of depths that do as well, the furthest back."""
    saved = np.zeros(len(scenes[0].stance.order) + 1)
    for scene, depth in product(scenes, range(len(saved))):
        for spark in scene.sparks:
            if spark.kind == kind:
                patch = Patch(scene, depth, spark.state[PLACE], spark.radius + 2, spark)
                saved[depth] += patch.weighed(kind, spark.state).saved
    return kind._replace(depth=int(np.argmax(saved > saved.max() - 1)))


def _turned_near(spark: Spark, angle: float) -> Floats:
    """Its state, turned as near to `angle` as its outline allows."""
    state, step = spark.state.copy(), math.tau / spark.kind.stamp.folds
    state[ANGLE] -= step * round((state[ANGLE] - angle) / step)
    return state


def _expected(streak: Streak, last: int, way: int) -> Floats:
    """The state a frame after `last`, or before it if `way` is -1."""
    state = streak[last].state.copy()
    if last - way in streak:
        before = _turned_near(streak[last - way], state[ANGLE])
        state[:SIZE] += (state - before)[:SIZE]
        state[SIZE] += math.log(np.clip(2 - math.exp(before[SIZE] - state[SIZE]), 0.5, 1.5))
    return state


def _linked(shot: list[Scene]) -> list[Streak]:
    streaks: list[Streak] = []
    for frame, scene in enumerate(shot):
        live = [each for each in streaks if frame - 1 in each]
        costs = np.full((len(live), len(scene.sparks)), _STRAY)
        for (row, streak), (column, spark) in product(enumerate(live), enumerate(scene.sparks)):
            if spark.kind == streak[frame - 1].kind:
                state = _expected(streak, frame - 1, 1)
                gaps = np.abs(_turned_near(spark, state[ANGLE]) - state)
                cost = math.hypot(*gaps[PLACE]) / spark.radius + 2 * gaps[SIZE] + gaps[ANGLE]
                # With one frame to go on, its speed is unknown.
                costs[row, column] = min(cost if len(streak) > 1 else 0.3 + cost / 2, _STRAY)
        pairs = zip(*linear_sum_assignment(costs), strict=True)
        taken = {int(column): live[row] for row, column in pairs if costs[row, column] < _STRAY}
        for column, spark in enumerate(scene.sparks):
            if column in taken:
                taken[column][frame] = spark
            else:
                streaks.append({frame: spark})
    return streaks


def _looped(streaks: list[Streak], last: int) -> list[Streak]:
    """One that ends the shot just where another begins it runs on as that one, so that a loop can close."""
    heads = [each for each in streaks if 0 in each and last not in each]
    joined = []
    for tail in (each for each in streaks if last in each or 0 not in each):
        for index, head in enumerate(heads if last in tail and 0 not in tail else []):
            one, other = tail[last], head[0]
            gap = math.dist(one.state[PLACE], other.state[PLACE]) + abs(one.radius - other.radius)
            if one.kind == other.kind and gap < one.radius / 4 and max(head) < min(tail):
                tail.update(heads.pop(index))
                break
        joined.append(tail)
    return sorted(heads + joined, key=min)


def _extend(streak: Streak, shot: list[Scene]) -> None:
    """Into frames where it is too faint, or too far hidden, to be found alone."""
    for way, last in ((1, max(streak)), (-1, min(streak))):
        while 0 <= last + way < len(shot):
            scene, kind, state = shot[last + way], streak[last].kind, _expected(streak, last, way)
            patch = Patch(scene, kind.depth, state[PLACE], 1.2 * kind.stamp.radius(state) + 3)
            faint = state.copy()
            faint[ALPHA] /= 4
            sparks = [
                patch.fitted(kind, each, hold=0.3) for each in (state, faint, patch.tinted(kind, state))
            ]
            if len(streak) == 1:
                sparks += _strayed(scene, Spark(kind, state))
            spark = max(sparks, key=lambda each: each.saved)
            # One frame says nothing of where the next should be, so the picture alone must bear it out.
            bar = _FOLLOW if len(streak) > 1 else _GLIMPSE
            if spark.saved >= _FOLLOW[0]:
                shaken = _shaken(scene, spark)
                spark = shaken if _reaches(shaken, _GLIMPSE) else spark
            if not _reaches(spark, bar):
                break
            last += way
            streak[last] = spark
            scene.sparks.append(spark)


def _strayed(scene: Scene, spark: Spark) -> list[Spark]:
    """The best few fits of a spark that may have moved any way."""
    reach, kind = _STRAY * spark.radius, spark.kind
    patch, starts = Patch(scene, kind.depth, spark.state[PLACE], reach + spark.radius + 3), []
    for shift in product(np.linspace(-reach, reach, 13), repeat=2):
        state = spark.state.copy()
        state[PLACE] += shift
        starts.append(patch.weighed(kind, patch.tinted(kind, state)))
    starts = sorted(starts, key=lambda each: -each.saved)[:3]
    return [_refitted(scene, each) for each in starts if each.saved > 1]


def _orient(streak: Streak, shot: list[Scene]) -> None:
    """Turns it smoothly, and whichever way up suits all its frames best: one alone may hardly tell."""
    states, angle = {}, 0.0
    for frame in streak:
        states[frame] = _turned_near(streak[frame], angle)
        angle = states[frame][ANGLE]
    folds, ways = streak[min(streak)].kind.stamp.folds, []
    for fold in range(folds):
        spin = np.eye(8)[ANGLE] * math.tau * fold / folds
        ways.append({at: _refitted(shot[at], streak[at], states[at] + spin, hold=0.2) for at in states})
    for frame, spark in max(ways, key=lambda way: sum(each.saved for each in way.values())).items():
        shot[frame].sparks = [spark if each is streak[frame] else each for each in shot[frame].sparks]
        streak[frame] = spark
