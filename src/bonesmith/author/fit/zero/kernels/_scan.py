"""Scoring every place and turn of a loose image in a frame, coarsely, from a few of its colours.

Colours are premultiplied floats. A *ground* is described in `ground.pxd`.
"""

import cython
from cython.cimports.bonesmith.author.fit.zero.kernels.ground import (
    COVER,
    LOSS,
    THROUGH,
    UNDER,
    loss,
    square_of,
)
from cython.cimports.libc.stdint import int32_t, uint8_t, uint16_t

# A scan's samples are rounded to whole pixels, so its loss has a more forgiving knee.
SCAN = cython.declare(cython.float, 0.05)


def halve(ground: cython.float[:, :, ::1], out: cython.float[:, :, ::1]) -> None:
    """A ground of half the size, and about as blurred in its own pixels."""
    taps = cython.declare(cython.float[6], [1 / 32.0, 5 / 32.0, 10 / 32.0, 10 / 32.0, 5 / 32.0, 1 / 32.0])
    total = cython.declare(cython.float[12])
    x: cython.int
    y: cython.int
    i: cython.int
    j: cython.int
    c: cython.int
    with cython.nogil:
        for y in range(out.shape[0]):
            for x in range(out.shape[1]):
                for c in range(12):
                    total[c] = 0
                for j in range(6):
                    row: cython.int = min(max(2 * y + j - 2, 0), ground.shape[0] - 1)
                    for i in range(6):
                        column: cython.int = min(max(2 * x + i - 2, 0), ground.shape[1] - 1)
                        at: cython.p_float = cython.address(ground[row, column, 0])
                        weight: cython.float = taps[i] * taps[j]
                        for c in range(12):
                            total[c] += weight * at[c]
                total[LOSS] = loss(square_of(total))
                for c in range(12):
                    out[y, x, c] = total[c]


def score_samples(
    ground: cython.float[:, :, ::1], colours: cython.float[:, ::1], pad: cython.int, maps: uint8_t[:, :, ::1]
) -> None:
    """For each of `colours`, what it would save at each pixel: 128 is nothing, and 255 all of a pixel.

    `maps` has a margin of `pad` pixels.
    """
    width: cython.Py_ssize_t = ground.shape[1]
    # One row, a channel after another, so that the loop along it can be vectorised.
    room: cython.float[::1] = memoryview(bytearray(4 * 12 * width)).cast("f")
    row: cython.p_float = cython.address(room[0])
    saved: cython.p_float = row + 11 * width
    whole: cython.float = 127
    one: cython.float = 1
    knee: cython.float = SCAN
    x: cython.Py_ssize_t
    y: cython.int
    k: cython.int
    c: cython.int
    with cython.nogil:
        for y in range(ground.shape[0]):
            for x in range(width):
                at: cython.p_float = cython.address(ground[y, x, 0])
                for c in range(8):
                    row[c * width + x] = at[c]
                row[8 * width + x] = whole * knee / (square_of(at) + knee)
                row[9 * width + x], row[10 * width + x] = one - at[COVER], at[THROUGH]
            for k in range(colours.shape[0]):
                alpha: cython.float = colours[k, 3]
                for x in range(width):
                    saved[x] = knee
                for c in range(4):
                    own: cython.float = colours[k, c]
                    want: cython.p_float = row + c * width
                    under: cython.p_float = row + (UNDER + c) * width
                    for x in range(width):
                        error: cython.float = want[x] - row[10 * width + x] * (own - alpha * under[x])
                        saved[x] += error * error
                out: cython.pointer[uint8_t] = cython.address(maps[k, y + pad, pad])
                for x in range(width):
                    gain: cython.float = whole * knee / saved[x] - row[8 * width + x]
                    spared: cython.float = gain * row[9 * width + x]
                    out[x] = cython.cast(uint8_t, cython.cast(int32_t, max(gain, spared) + whole + one))


def scan(
    maps: uint8_t[:, :, ::1], offsets: int32_t[:, ::1], runs: int32_t[:, ::1], best: int32_t[:, ::1]
) -> None:
    """For each row of `offsets` into `maps`, the highest sum and the cell where it is.

    Each of `runs` is a first cell and a length, within one row. Offsets come in fours.
    """
    cells: cython.pointer[uint8_t] = cython.address(maps[0, 0, 0])
    room: uint16_t[::1] = memoryview(bytearray(2 * maps.shape[2])).cast("H")
    sums: cython.pointer[uint16_t] = cython.address(room[0])
    turn: cython.int
    run: cython.int
    k: cython.int
    i: cython.Py_ssize_t
    with cython.nogil:
        for run in range(runs.shape[0]):
            length: cython.Py_ssize_t = runs[run, 1]
            for turn in range(offsets.shape[0]):
                for i in range(length):
                    sums[i] = 0
                for k in range(0, offsets.shape[1] - 3, 4):
                    a: cython.pointer[uint8_t] = cells + runs[run, 0] + offsets[turn, k]
                    b: cython.pointer[uint8_t] = cells + runs[run, 0] + offsets[turn, k + 1]
                    c: cython.pointer[uint8_t] = cells + runs[run, 0] + offsets[turn, k + 2]
                    d: cython.pointer[uint8_t] = cells + runs[run, 0] + offsets[turn, k + 3]
                    for i in range(length):
                        sums[i] += a[i] + b[i] + c[i] + d[i]
                for i in range(length):
                    if sums[i] > best[turn, 0]:
                        best[turn, 0], best[turn, 1] = sums[i], runs[run, 0] + i
