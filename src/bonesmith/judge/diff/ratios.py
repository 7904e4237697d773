"""The ways of counting how far two rigs agree. Each gives a `Measure`: so many matched, of a total."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct

_RATE_DECIMALS = 3


class Measure(Struct, frozen=True):
    """`empty` says that neither rig has anything to compare: the ratio is then 1, and proves nothing."""

    name: str
    ratio: float
    matched: float
    total: float
    empty: bool
    note: str | None = None


class Section(Struct, frozen=True, rename="camel"):
    """`ratio` is the plain mean of `measures`, and `agnostic_ratio` that of `agnostic`, which read no names.

    `reported` measures enter no mean.
    """

    name: str
    ratio: float | None
    measures: list[Measure]
    agnostic_ratio: float | None
    agnostic: list[Measure]
    reported: list[Measure]


def section(
    name: str, measures: Sequence[Measure], agnostic: Sequence[Measure] = (), reported: Sequence[Measure] = ()
) -> Section:
    return Section(name, _mean(measures), [*measures], _mean(agnostic), [*agnostic], [*reported])


def _mean(measures: Sequence[Measure]) -> float | None:
    return sum(each.ratio for each in measures) / len(measures) if measures else None


def measure(name: str, matched: float, total: float, note: str | None = None) -> Measure:
    return Measure(name, matched / total if total else 1.0, matched, total, not total, note)


def count(a: Collection[Any], b: Collection[Any]) -> Measure:
    """The smaller count over the larger."""
    return measure("count", min(len(a), len(b)), max(len(a), len(b)))


def rate(name: str, a: float, b: float) -> Measure:
    """The smaller rate over the larger. The note says which is whose, as the ratio cannot."""
    a, b = round(a, _RATE_DECIMALS), round(b, _RATE_DECIMALS)
    return measure(name, min(a, b), max(a, b), None if a == b else f"A {a:g}, B {b:g}")


def jaccard(name: str, a: Iterable[Hashable], b: Iterable[Hashable]) -> Measure:
    """What both have, over what either has."""
    first, second = set(a), set(b)
    return measure(name, len(first & second), len(first | second))


def histogram(name: str, a: Iterable[Hashable], b: Iterable[Hashable]) -> Measure:
    """The overlap of two histograms, over the larger total."""
    first, second = Counter(a), Counter(b)
    return measure(name, (first & second).total(), max(first.total(), second.total()))


def agreement(
    name: str,
    a: Mapping[Any, Any],
    b: Mapping[Any, Any],
    read: Callable[[Any], Any],
    alike: Callable[[Any, Any], bool] = operator.eq,
) -> Measure:
    """The entries of one name of which `read` says the same, over the larger count."""
    matched = sum(alike(read(entry), read(b[key])) for key, entry in a.items() if key in b)
    return measure(name, matched, max(len(a), len(b)))


def order(name: str, a: Collection[Hashable], b: Collection[Hashable]) -> Measure:
    """The longest common subsequence, over the larger count."""
    return measure(name, common_length([*a], [*b]), max(len(a), len(b)))


def common_length(a: Sequence[Hashable], b: Sequence[Hashable]) -> int:
    """The length of the longest common subsequence.

    A row of the usual table is held as the bits of one integer (Allison and Dix's method), which
    keeps even the largest skeleton under a second.
    """
    if a == b:
        return len(a)
    positions = defaultdict(list)
    for position, item in enumerate(a):
        positions[item].append(position)

    @lru_cache(maxsize=256)
    def where(item: Hashable) -> int:
        return sum(1 << position for position in positions[item])

    row = 0
    for item in b:
        either = row | where(item)
        row = either & ~(either - (row << 1 | 1))
    return row.bit_count()
