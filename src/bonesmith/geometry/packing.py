"""Packing rectangles onto one page. The same sizes always give the same page."""

import math
from collections.abc import Iterator, Sequence

from msgspec import Struct

# Page widths to try, as multiples of a square page's.
_WIDTHS = (1.0, 1.05, 1.1, 1.2, 1.3, 1.45)

Step = tuple[int, int]
"""Where a level stretch of the skyline starts, and how far down the page is filled there."""


class Packing(Struct, frozen=True):
    """`corners` holds each rectangle's top left, in the order given. In pixels, y down."""

    width: int
    height: int
    corners: list[tuple[int, int]]


def pack(sizes: Sequence[tuple[int, int]], padding: int = 0) -> Packing:
    """A small, roughly square page for (width, height) pairs, unrotated and `padding` apart."""
    area = sum((width + padding) * (height + padding) for width, height in sizes)
    tried = (pack_within(sizes, math.ceil(math.sqrt(area) * factor), padding) for factor in _WIDTHS)
    return min(tried, key=lambda packing: packing.width * packing.height)


def pack_within(sizes: Sequence[tuple[int, int]], page_width: int, padding: int = 0) -> Packing:
    """The shortest page found of this width. It is widened only for a rectangle that is wider."""
    room = max([page_width, *(width for width, _ in sizes)]) + padding
    tallest_first = sorted(range(len(sizes)), key=lambda index: sizes[index][::-1], reverse=True)
    padded = [(sizes[index][0] + padding, sizes[index][1] + padding) for index in tallest_first]
    # A skyline suits mixed sizes, but leaves holes among nearly equal ones, such as frames.
    layouts = (dict(zip(tallest_first, method(padded, room), strict=True)) for method in (_skyline, _shelves))
    packings = (_page(sizes, [layout[index] for index in range(len(sizes))]) for layout in layouts)
    return min(packings, key=lambda packing: (packing.height, packing.width))


def _page(sizes: Sequence[tuple[int, int]], corners: list[tuple[int, int]]) -> Packing:
    ends = [(x + width, y + height) for (x, y), (width, height) in zip(corners, sizes, strict=True)]
    return Packing(max((x for x, _ in ends), default=0), max((y for _, y in ends), default=0), corners)


def _shelves(sizes: list[tuple[int, int]], room: int) -> Iterator[tuple[int, int]]:
    x = y = bottom = 0
    for width, height in sizes:
        if x + width > room:
            x, y = 0, bottom
        yield x, y
        x, bottom = x + width, max(bottom, y + height)


def _skyline(sizes: list[tuple[int, int]], room: int) -> Iterator[tuple[int, int]]:
    skyline = [(0, 0)]
    for width, height in sizes:
        yield _place(skyline, room, width, height)


def _place(skyline: list[Step], room: int, width: int, height: int) -> tuple[int, int]:
    """Finds the highest spot, leftmost among equals, and updates the skyline."""
    best: tuple[int, int, int] | None = None
    for first, (x, y) in enumerate(skyline):
        if x + width > room:
            break
        if best and y >= best[0]:
            continue
        end = first + 1
        while end < len(skyline) and skyline[end][0] < x + width:
            y = max(y, skyline[end][1])
            end += 1
        if not best or y < best[0]:
            best = y, first, end
    assert best, "the page is at least as wide as each rectangle"
    y, first, end = best
    x = skyline[first][0]
    is_level_with_left = first > 0 and skyline[first - 1][1] == y + height
    steps = [] if is_level_with_left else [(x, y + height)]
    if x + width < (skyline[end][0] if end < len(skyline) else room):
        steps.append((x + width, skyline[end - 1][1]))
    skyline[first:end] = steps
    return x, y
