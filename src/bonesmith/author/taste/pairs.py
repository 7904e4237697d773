"""Choosing which pairs to ask about."""

import random
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations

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
Topic = str | tuple[Base, Base]  # An axis, or two rivals.
Found = tuple[Candidate, Candidate, float]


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
    be put down to a cause. An axis that needs another's help misses its next turn. With several bases,
    every other pair sets two of them against each other. No candidate appears more than `MOST_USES` times,
    and no question twice.
    """
    rng = random.Random(f"{seed} {len(asked)}")
    chooser = _Chooser(poser, bases, amount, min_diff, asked)
    # A rig without arms cannot show `arms`, and a verdict on it would be about something else.
    axes = [axis for axis in AXES if any(chooser.shows(base, axis) for base in bases)]
    turns = deque(_topics(rng, list(bases), axes))
    found: list[Found] = []
    resting: set[Topic] = set()
    while turns and len(found) < count:
        topic = turns.popleft()
        if topic in resting:
            resting.remove(topic)
            turns.append(topic)
            continue
        ideas = _cousins(rng, list(bases), topic, axes) if isinstance(topic, str) else _rivals(rng, *topic)
        if taken := next(filter(None, (chooser.take(*idea) for idea in ideas)), None):
            found.append(taken)
            turns.append(topic)
            if len(differences(*taken[:2])) > 1:
                resting.add(topic)
        progress(len(found), count)
    first = max((pair.number for pair in asked), default=0) + 1
    return tuple(Pair(number, *each) for number, each in enumerate(_dealt(rng, found), first))


def differences(first: Candidate, second: Candidate) -> tuple[str, ...]:
    """The axes on which two candidates differ, after "base" if that does."""
    axes = [axis for axis, a, b in zip(AXES, first.style, second.style, strict=True) if a != b]
    return ("base", *axes) if first.base != second.base else tuple(axes)


def _topics(rng: random.Random, bases: Sequence[Base], axes: Sequence[str]) -> list[Topic]:
    axes, rivals = rng.sample(axes, len(axes)), list(combinations(bases, 2))
    rng.shuffle(rivals)
    if not rivals or not axes:
        return [*axes, *rivals]
    turns = range(max(len(rivals), len(axes)))
    return [topic for n in turns for topic in (rivals[n % len(rivals)], axes[n % len(axes)])]


def _dealt(rng: random.Random, found: Sequence[Found]) -> list[Found]:
    """Shuffled, with "more" of each topic on the left half the time: a taste is then never a side bias."""
    swaps: dict[object, bool] = {}
    dealt = []
    for less, more, diff in found:
        topic = less.base, more.base, differences(less, more)
        swaps[topic] = not swaps.get(topic, rng.random() < 0.5)
        dealt.append((more, less, diff) if swaps[topic] else (less, more, diff))
    rng.shuffle(dealt)
    return dealt


def _any_style(rng: random.Random) -> Style:
    return Style(*rng.choices(_LEVELS, k=len(AXES)))


def _cousins(
    rng: random.Random, bases: Sequence[Base], axis: str, axes: Sequence[str]
) -> Iterator[tuple[Idea, Idea]]:
    """Less and more of `axis`: alone at first, then with ever more of the other axes changed too."""
    for others in range(len(axes)):
        for _ in range(_TRIES):
            base, less = rng.choice(bases), _any_style(rng)._asdict()
            more = dict(less)
            less[axis], more[axis] = sorted(rng.sample(_LEVELS, 2))
            for other in rng.sample([each for each in axes if each != axis], others):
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

    def shows(self, base: Base, axis: str) -> bool:
        return distance(*(self.frames(base, Style(**{axis: level})) for level in (-1, 1))) > 0

    def take(self, first: Idea, second: Idea) -> Found | None:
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
