"""Placing rectangles in one bin with MaxRects (Jylänki, "A Thousand Ways to Pack the Bin", 2010)."""

import cython
from cython.cimports.libc.stdint import int64_t

Rect = cython.struct(left=cython.int, top=cython.int, right=cython.int, bottom=cython.int)

# The most free rectangles that are tracked. Forgetting the smallest keeps the cost linear in the input.
ROOM = cython.declare(cython.int, 1024)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def area(rect: Rect) -> int64_t:
    return cython.cast(int64_t, rect.right - rect.left) * (rect.bottom - rect.top)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def holds(outer: Rect, inner: Rect) -> cython.bint:
    return (
        outer.left <= inner.left
        and outer.top <= inner.top
        and outer.right >= inner.right
        and outer.bottom >= inner.bottom
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def admit(free: cython.pointer[Rect], count: cython.int, first_new: cython.int, piece: Rect) -> cython.int:
    """Adds a piece unless another holds it, and returns the count. It can hold only other new ones."""
    index: cython.int
    for index in range(count):
        if holds(free[index], piece):
            return count
    for index in range(count - 1, first_new - 1, -1):
        if holds(piece, free[index]):
            count -= 1
            free[index] = free[count]
    if count < ROOM:
        free[count] = piece
        return count + 1
    smallest: cython.int = 0
    for index in range(count):
        if area(free[index]) < area(free[smallest]):
            smallest = index
    if area(piece) > area(free[smallest]):
        free[smallest] = piece
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def carve(free: cython.pointer[Rect], count: cython.int, used: Rect, thinnest: cython.int) -> cython.int:
    """Cuts `used` out of the free rectangles, and returns their count. Useless slivers are dropped."""
    hit = cython.declare(Rect[1024])
    hits: cython.int = 0
    spared: cython.int = 0
    index: cython.int
    rect: Rect
    for index in range(count):
        rect = free[index]
        if (
            rect.left < used.right
            and used.left < rect.right
            and rect.top < used.bottom
            and used.top < rect.bottom
        ):
            hit[hits] = rect
            hits += 1
        else:
            free[spared] = rect
            spared += 1
    count = spared
    for index in range(hits):
        rect = hit[index]
        if used.left - rect.left >= thinnest:
            count = admit(free, count, spared, Rect(rect.left, rect.top, used.left, rect.bottom))
        if rect.right - used.right >= thinnest:
            count = admit(free, count, spared, Rect(used.right, rect.top, rect.right, rect.bottom))
        if used.top - rect.top >= thinnest:
            count = admit(free, count, spared, Rect(rect.left, rect.top, rect.right, used.top))
        if rect.bottom - used.bottom >= thinnest:
            count = admit(free, count, spared, Rect(rect.left, used.bottom, rect.right, rect.bottom))
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def rank(rect: Rect, width: cython.int, height: cython.int, snug: cython.bint) -> int64_t:
    """How poor a home a free rectangle is, or -1 if it is too small."""
    across: int64_t = rect.right - rect.left - width
    down: int64_t = rect.bottom - rect.top - height
    if across < 0 or down < 0:
        return -1
    if snug:
        return min(across, down) << 32 | max(across, down)
    return cython.cast(int64_t, rect.top + height) << 32 | rect.left


def place(
    sizes: cython.int[::1],
    order: cython.int[::1],
    poses: cython.int[::1],
    bin_width: cython.int,
    bin_height: cython.int,
    snug: cython.bint,
    spots: cython.int[::1],
) -> tuple[int, int, int]:
    """Places rectangles in `order`. Returns the area that did not fit, and the width and height used.

    `sizes` holds a width and a height for each, both positive. `poses` holds 1 for one that stays
    upright, 2 for one that is turned, and 3 for either. Each goes where it fits most snugly, or else
    where it ends highest. `spots` gets x, y and the pose for each, and pose 0 for one that did not fit.
    """
    free = cython.declare(Rect[1024])
    free[0] = Rect(0, 0, bin_width, bin_height)
    count: cython.int = 1
    lost: int64_t = 0
    right: cython.int = 0
    bottom: cython.int = 0
    thinnest: cython.int = bin_width
    step: cython.Py_ssize_t
    index: cython.int
    pose: cython.int
    used: Rect = free[0]
    with cython.nogil:
        for step in range(sizes.shape[0]):
            thinnest = min(thinnest, sizes[step])
        for step in range(order.shape[0]):
            item: cython.Py_ssize_t = order[step]
            best: int64_t = -1
            spots[3 * item + 2] = 0
            for pose in range(1, 3):
                width: cython.int = sizes[2 * item + pose - 1]
                height: cython.int = sizes[2 * item + 2 - pose]
                for index in range(count if poses[item] & pose else 0):
                    score: int64_t = rank(free[index], width, height, snug)
                    if score >= 0 and (best < 0 or score < best):
                        best, spots[3 * item + 2] = score, pose
                        used.left, used.top = free[index].left, free[index].top
                        used.right, used.bottom = used.left + width, used.top + height
            if best < 0:
                lost += cython.cast(int64_t, sizes[2 * item]) * sizes[2 * item + 1]
                continue
            spots[3 * item], spots[3 * item + 1] = used.left, used.top
            right, bottom = max(right, used.right), max(bottom, used.bottom)
            count = carve(free, count, used, thinnest)
    return lost, right, bottom
