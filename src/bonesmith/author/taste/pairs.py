"""Choosing which pairs to ask about."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, cycle

import numpy as np

from bonesmith.author.evolve.features import FEATURES, features
from bonesmith.author.sprite.posing import Poser
from bonesmith.author.taste.styles import AMOUNT, styled
from bonesmith.formats.sprites.motion import Motion
from bonesmith.formats.sprites.pref_file import AXES, Base, Candidate, Pair, Style
from bonesmith.formats.sprites.sprite import CLEAR, Indices

MIN_DIFF = 0.12
MOST_USES = 2
_LEVELS = (-1, 0, 1)
_TRIES = 24  # For each number of axes that differ.

Idea = tuple[Base, Style]


def distance(first: Indices, second: Indices) -> float:
    """The share of drawn pixels that differ, frame for frame. Unequal runs are matched by phase."""
    count = max(len(first), len(second))
    first, second = (each[np.arange(count) * len(each) // count] for each in (first, second))
    drawn = np.count_nonzero((first != CLEAR) | (second != CLEAR))
    return int(np.count_nonzero(first != second)) / max(int(drawn), 1)


def choose_pairs(
    poser: Poser,
    bases: Mapping[Base, Motion],
    count: int,
    *,
    seed: int = 0,
    amount: float = AMOUNT,
    min_diff: float = MIN_DIFF,
    asked: Sequence[Pair] = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> tuple[Pair, ...]:
    """Up to `count` pairs that look different, numbered after those already `asked`.

    The axes take turns, and a pair differs on that axis alone wherever that shows: only such a verdict can
    be put down to a cause. With several bases, every other pair sets two of them against each other.
    No candidate appears more than `MOST_USES` times, and no question twice.
    """
    rng = random.Random(f"{seed} {len(asked)}")
    chooser = _Chooser(poser, bases, amount, min_diff, asked)
    topics: list[str | tuple[Base, Base]] = list(rng.sample(AXES, len(AXES)))
    if rivals := list(combinations(bases, 2)):
        rng.shuffle(rivals)
        turns = range(max(len(rivals), len(AXES)))
        topics = [each for n in turns for each in (rivals[n % len(rivals)], topics[n % len(AXES)])]
    found: list[tuple[Candidate, Candidate, float]] = []
    spent: set[str | tuple[Base, Base]] = set()
    for topic in cycle(topics):
        if len(found) == count or spent.issuperset(topics):
            break
        if topic in spent:
            continue
        ideas = _cousins(rng, list(bases), topic) if isinstance(topic, str) else _rivals(rng, *topic)
        if taken := next(filter(None, (chooser.take(*idea) for idea in ideas)), None):
            found.append(taken)
        else:
            spent.add(topic)
        progress(len(found), count)
    # Dealt, not tossed: on each topic "more" is on the left half the time, so a taste is no side bias.
    swaps = {topic: rng.random() < 0.5 for topic in dict.fromkeys(differences(a, b) for a, b, _ in found)}
    for index, (less, more, diff) in enumerate(found):
        topic_key = differences(less, more)
        swaps[topic_key] = not swaps[topic_key]
        found[index] = (more, less, diff) if swaps[topic_key] else (less, more, diff)
    rng.shuffle(found)
    first = max((pair.number for pair in asked), default=0) + 1
    return tuple(Pair(number, *each) for number, each in enumerate(found, first))


def differences(first: Candidate, second: Candidate) -> tuple[str, ...]:
    """The axes on which two candidates differ, after "base" if that does."""
    axes = [axis for axis, a, b in zip(AXES, first.style, second.style, strict=True) if a != b]
    return ("base", *axes) if first.base != second.base else tuple(axes)


def _any_style(rng: random.Random) -> Style:
    return Style(*rng.choices(_LEVELS, k=len(AXES)))


def _cousins(rng: random.Random, bases: Sequence[Base], axis: str) -> Iterator[tuple[Idea, Idea]]:
    """Less and more of `axis`: alone at first, then with ever more of the other axes changed too."""
    for others in range(len(AXES)):
        for _ in range(_TRIES):
            base, less = rng.choice(bases), _any_style(rng)._asdict()
            more = dict(less)
            less[axis], more[axis] = sorted(rng.sample(_LEVELS, 2))
            for other in rng.sample([each for each in AXES if each != axis], others):
                less[other], more[other] = rng.sample(_LEVELS, 2)
            yield (base, Style(**less)), (base, Style(**more))


def _rivals(rng: random.Random, first: Base, second: Base) -> Iterator[tuple[Idea, Idea]]:
    """Two bases as they are, then both in one style."""
    for style in (Style(), *(_any_style(rng) for _ in range(_TRIES))):
        yield (first, style), (second, style)


class _Chooser:
    """Remembers what has been asked, and admits a pair that is new and looks different."""

    def __init__(
        self,
        poser: Poser,
        bases: Mapping[Base, Motion],
        amount: float,
        min_diff: float,
        asked: Sequence[Pair],
    ) -> None:
        self.amount, self.min_diff = amount, min_diff
        self.uses = Counter(each.recipe for pair in asked for each in (pair.left, pair.right))
        self.questions = {frozenset((pair.left.recipe, pair.right.recipe)) for pair in asked}
        self.motion = lru_cache(None)(lambda base, style: styled(poser, bases[base], style, amount))
        self.frames = lru_cache(8)(lambda base, style: poser.pose(self.motion(base, style)))

    def take(self, first: Idea, second: Idea) -> tuple[Candidate, Candidate, float] | None:
        question = frozenset((*each, self.amount) for each in (first, second))
        if question in self.questions or any(self.uses[each] >= MOST_USES for each in question):
            return None
        self.questions.add(question)
        diff = distance(self.frames(*first), self.frames(*second))
        if diff == 0 or diff < self.min_diff:
            return None
        self.uses.update(question)
        return self._candidate(first), self._candidate(second), diff

    def _candidate(self, idea: Idea) -> Candidate:
        return Candidate(*idea, self.amount, dict(zip(FEATURES, features(self.motion(*idea)), strict=True)))
