"""Counting over whole pictures. Each is opaque, one word a pixel, and those of one call are one size."""

import cython
from cython.cimports.bonesmith.judge.check.kernels.colour import total_gap, widest_gap
from cython.cimports.libc.stdint import int32_t, int64_t, uint8_t, uint32_t


def compare(
    reference: cython.const[uint32_t][:, ::1],
    candidate: cython.const[uint32_t][:, ::1],
    background: uint32_t,
    level: cython.int,
) -> tuple[int, int]:
    """The summed RGB difference over the pixels that either side draws, and the number of those.

    A pixel is drawn if a channel is more than `level` from the background.
    """
    total: int64_t = 0
    union: int64_t = 0
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    with cython.nogil:
        for y in range(reference.shape[0]):
            for x in range(reference.shape[1]):
                theirs: uint32_t = reference[y, x]
                ours: uint32_t = candidate[y, x]
                if theirs == background and ours == background:
                    continue
                if widest_gap(theirs, background) > level or widest_gap(ours, background) > level:
                    total += total_gap(theirs, ours)
                    union += 1
    return total, union


def changed(
    before: cython.const[uint32_t][:, ::1], after: cython.const[uint32_t][:, ::1], level: cython.int
) -> tuple[int, int]:
    """How many pixels differ by more than `level` on a channel, and how many by more than twice that."""
    some: int64_t = 0
    much: int64_t = 0
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    with cython.nogil:
        for y in range(before.shape[0]):
            for x in range(before.shape[1]):
                if before[y, x] != after[y, x]:
                    gap: cython.int = widest_gap(before[y, x], after[y, x])
                    some += gap > level
                    much += gap > 2 * level
    return some, much


def components(
    picture: cython.const[uint32_t][:, ::1],
    other: cython.const[uint32_t][:, ::1],
    background: uint32_t,
    level: cython.int,
    least: cython.int,
) -> list[tuple[int, float, float, int]]:
    """The 8-connected islands of `picture` that have at least `least` drawn pixels.

    Each is its area, its centroid's x and y, and how many of its pixels `other` touches at all.
    """
    height: cython.int = picture.shape[0]
    width: cython.int = picture.shape[1]
    seen: uint8_t[::1] = bytearray(width * height)
    queue: int32_t[::1] = memoryview(bytearray(4 * width * height)).cast("i")
    found = []
    start: cython.int
    x: cython.int
    y: cython.int
    pixels: cython.pointer[cython.const[uint32_t]] = cython.address(picture[0, 0])
    for start in range(width * height):
        if pixels[start] == background or seen[start] or widest_gap(pixels[start], background) <= level:
            continue
        seen[start], queue[0] = 1, start
        area: cython.int = 1
        done: cython.int = 0
        reached: cython.int = 0
        sum_x: int64_t = 0
        sum_y: int64_t = 0
        while done < area:
            row: cython.int = queue[done] // width
            column: cython.int = queue[done] % width
            done += 1
            sum_x += column
            sum_y += row
            reached += widest_gap(other[row, column], background) > level // 2
            for y in range(max(row - 1, 0), min(row + 2, height)):
                for x in range(max(column - 1, 0), min(column + 2, width)):
                    if not seen[y * width + x] and widest_gap(picture[y, x], background) > level:
                        seen[y * width + x], queue[area] = 1, y * width + x
                        area += 1
        if area >= least:
            found.append((area, 1.0 * sum_x / area + 0.5, 1.0 * sum_y / area + 0.5, reached))
    return found
