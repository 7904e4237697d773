"""Packing rectangles onto one page. The same sizes always give the same page."""

import math
from collections.abc import Sequence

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
    """Tallest first, each as high as it will go. The page is widened only for a rectangle wider than it."""
    room = max([page_width, *(width for width, _ in sizes)]) + padding
    skyline: list[Step] = [(0, 0)]
    corners = [(0, 0)] * len(sizes)
    right = bottom = 0
    for index in sorted(range(len(sizes)), key=lambda index: sizes[index][::-1], reverse=True):
        width, height = sizes[index]
        corners[index] = x, y = _place(skyline, room, width + padding, height + padding)
        right, bottom = max(right, x + width), max(bottom, y + height)
    return Packing(right, bottom, corners)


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
