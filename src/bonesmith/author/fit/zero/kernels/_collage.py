"""Laying one loose image among others, so that together they look like a frame.

Colours are premultiplied floats. A *sprite* is [y, x, RGBA] with a clear border, and its `grid` holds its
cells a texel and where the image's centre falls in it. A *matrix* is 2 x 3, from texels about that centre
to pixels. A *box* is left, top, right, bottom. The layers already laid are rows of a `table`, back to
front: each has its box, then where its pixels start in the `pool`.

A *ground* is described in `ground.pxd`.
"""

import cython
from cython.cimports.bonesmith.author.fit.zero.kernels.ground import (
    COVER,
    LOSS,
    THROUGH,
    UNDER,
    WANT,
    far_knee,
    loss,
    near_knee,
    square_of,
)
from cython.cimports.libc.math import ceil, fabs, floor, sqrt
from cython.cimports.libc.stdint import int32_t

# A fit stops once a step moves the layer by less than this many pixels.
SETTLED = cython.declare(cython.double, 0.02)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _sample(
    cells: cython.p_float,
    width: cython.int,
    height: cython.int,
    u: cython.float,
    v: cython.float,
    out: cython.p_float,
) -> cython.bint:
    """Writes the colour, then its slopes along u and v. False where the sprite is clear."""
    if not (u >= 0 and v >= 0 and u < width - 1 and v < height - 1):
        return False
    column: cython.int = cython.cast(cython.int, u)
    row: cython.int = cython.cast(cython.int, v)
    top: cython.p_float = cells + 4 * (row * width + column)
    low: cython.p_float = top + 4 * width
    if top[3] + top[7] + low[3] + low[7] == 0:
        return False
    u -= column
    v -= row
    c: cython.int
    for c in range(4):
        upper: cython.float = top[c + 4] - top[c]
        lower: cython.float = low[c + 4] - low[c]
        start: cython.float = top[c] + u * upper
        down: cython.float = low[c] + u * lower - start
        out[c], out[c + 4], out[c + 8] = start + v * down, upper + v * (lower - upper), down
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _reach(
    m: cython.p_double, grid: cython.p_double, width: cython.int, height: cython.int, box: cython.p_int
) -> cython.void:
    """The pixels that a sprite may touch, within a picture of that size."""
    across: cython.double = (fabs(m[0]) * (grid[1] + 2) + fabs(m[1]) * (grid[2] + 2)) / grid[0]
    down: cython.double = (fabs(m[3]) * (grid[1] + 2) + fabs(m[4]) * (grid[2] + 2)) / grid[0]
    box[0] = cython.cast(cython.int, min(max(floor(m[2] - across), 0), width))
    box[1] = cython.cast(cython.int, min(max(floor(m[5] - down), 0), height))
    box[2] = cython.cast(cython.int, min(max(ceil(m[2] + across), 0), width))
    box[3] = cython.cast(cython.int, min(max(ceil(m[5] + down), 0), height))


def reach(
    matrix: cython.double[:, ::1], grid: cython.double[::1], width: cython.int, height: cython.int
) -> tuple[int, int, int, int]:
    box = cython.declare(cython.int[4])
    _reach(cython.address(matrix[0, 0]), cython.address(grid[0]), width, height, box)
    return box[0], box[1], box[2], box[3]


def paint(
    sprite: cython.float[:, :, ::1],
    grid: cython.double[::1],
    matrix: cython.double[:, ::1],
    left: cython.int,
    top: cython.int,
    out: cython.float[:, :, ::1],
) -> None:
    """Draws into `out`, which is clear and has its corner at `left`, `top`."""
    m: cython.p_double = cython.address(matrix[0, 0])
    zoom: cython.double = grid[0] / (m[0] * m[4] - m[1] * m[3])
    cells: cython.p_float = cython.address(sprite[0, 0, 0])
    found = cython.declare(cython.float[12])
    x: cython.int
    y: cython.int
    c: cython.int
    with cython.nogil:
        for y in range(out.shape[0]):
            for x in range(out.shape[1]):
                dx: cython.double = left + x + 0.5 - m[2]
                dy: cython.double = top + y + 0.5 - m[5]
                u: cython.float = (m[4] * dx - m[1] * dy) * zoom + grid[1]
                v: cython.float = (m[0] * dy - m[3] * dx) * zoom + grid[2]
                if _sample(cells, sprite.shape[1], sprite.shape[0], u, v, found):
                    for c in range(4):
                        out[y, x, c] = found[c]


def split(
    frame: cython.float[:, :, ::1],
    background: cython.float[::1],
    pool: cython.float[::1],
    table: int32_t[:, ::1],
    depth: cython.int,
    box: tuple[cython.int, cython.int, cython.int, cython.int],
    ground: cython.float[:, :, ::1],
) -> None:
    """Fills `ground` within `box`, for a layer with `depth` others beneath it, or at any depth if -1."""
    x: cython.int
    y: cython.int
    c: cython.int
    layer: cython.int
    at: cython.p_float
    with cython.nogil:
        for y in range(box[1], box[3]):
            for x in range(box[0], box[2]):
                at = cython.address(ground[y, x, 0])
                for c in range(4):
                    at[c], at[UNDER + c], at[THROUGH + c] = 0, background[c], 0
            for layer in range(table.shape[0]):
                if y < table[layer, 1] or y >= table[layer, 3]:
                    continue
                first: cython.int = (y - table[layer, 1]) * (table[layer, 2] - table[layer, 0])
                side: cython.int = UNDER if depth < 0 or layer < depth else WANT
                for x in range(max(box[0], table[layer, 0]), min(box[2], table[layer, 2])):
                    own: cython.p_float = cython.address(
                        pool[table[layer, 4] + 4 * (first + x - table[layer, 0])]
                    )
                    at = cython.address(ground[y, x, 0])
                    clear: cython.float = 1 - own[3]
                    for c in range(4):
                        at[side + c] = own[c] + clear * at[side + c]
                    if depth < 0:
                        at[COVER] = own[3] + clear * at[COVER]
            for x in range(box[0], box[2]):
                at = cython.address(ground[y, x, 0])
                at[THROUGH] = 1 - at[3]
                for c in range(4):
                    at[c] = frame[y, x, c] - at[c] - at[THROUGH] * at[UNDER + c]
                at[LOSS] = loss(square_of(at))


def weigh(
    frame: cython.float[:, :, ::1],
    background: cython.float[::1],
    pool: cython.float[::1],
    table: int32_t[:, ::1],
    own: cython.float[:, :, ::1],
    left: cython.int,
    top: cython.int,
    out: cython.double[:, ::1],
) -> None:
    """Adds to out[depth] what the painted layer `own` would do there: the loss that it saves, the pixels
    of it that show, and the loss that is left on those. `out` has two rows more than `table`."""
    count: cython.int = table.shape[0]
    met: int32_t[::1] = memoryview(bytearray(4 * (count + 2))).cast("i")
    work: cython.float[::1] = memoryview(bytearray(32 * (count + 1))).cast("f")
    want = cython.declare(cython.float[4])
    error = cython.declare(cython.float[4])
    x: cython.int
    y: cython.int
    c: cython.int
    k: cython.int
    at: cython.p_float
    with cython.nogil:
        for y in range(top, top + own.shape[0]):
            for x in range(left, left + own.shape[1]):
                mine: cython.p_float = cython.address(own[y - top, x - left, 0])
                if mine[3] == 0:
                    continue
                # Eight numbers for each layer met: what lies beneath it, and its own colour.
                n: cython.int = 0
                met[0] = 0
                for c in range(4):
                    work[c] = background[c]
                for k in range(count):
                    if table[k, 0] <= x < table[k, 2] and table[k, 1] <= y < table[k, 3]:
                        cell: cython.int = (y - table[k, 1]) * (table[k, 2] - table[k, 0]) + x - table[k, 0]
                        at = cython.address(pool[table[k, 4] + 4 * cell])
                        if at[3] > 0:
                            for c in range(4):
                                work[8 * n + 4 + c] = at[c]
                                work[8 * n + 8 + c] = at[c] + (1 - at[3]) * work[8 * n + c]
                            n += 1
                            met[n] = k + 1
                met[n + 1] = count + 1
                for c in range(4):
                    want[c] = frame[y, x, c] - work[8 * n + c]
                before: cython.float = loss(square_of(want))
                through: cython.float = 1
                for k in range(n, -1, -1):
                    for c in range(4):
                        error[c] = want[c] - through * (mine[c] - mine[3] * work[8 * k + c])
                    after: cython.float = loss(square_of(error))
                    error[0], error[1], error[2] = (
                        before - after,
                        through * mine[3],
                        through * mine[3] * after,
                    )
                    for c in range(3):
                        out[met[k], c] += error[c]
                        out[met[k + 1], c] -= error[c]
                    if k:
                        through *= 1 - work[8 * k - 1]
        for k in range(count):
            for c in range(3):
                out[k + 1, c] += out[k, c]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _measure(
    sprite: cython.float[:, :, ::1],
    grid: cython.p_double,
    ground: cython.float[:, :, ::1],
    box: cython.p_int,
    m: cython.p_double,
    system: cython.p_double,
) -> cython.double:
    """The change in loss. `system` gets the 6 x 7 normal equations for the entries of `m`."""
    own = cython.declare(cython.int[4])
    found = cython.declare(cython.float[12])
    error = cython.declare(cython.float[4])
    lever = cython.declare(cython.float[3])
    sums = cython.declare(cython.float[48])
    x: cython.int
    y: cython.int
    c: cython.int
    i: cython.int
    _reach(m, grid, ground.shape[1], ground.shape[0], own)
    inverse: cython.double = 1 / (m[0] * m[4] - m[1] * m[3])
    ux: cython.float = m[4] * inverse * grid[0]
    uy: cython.float = -m[1] * inverse * grid[0]
    vx: cython.float = -m[3] * inverse * grid[0]
    vy: cython.float = m[0] * inverse * grid[0]
    texel: cython.float = 1 / grid[0]
    cells: cython.p_float = cython.address(sprite[0, 0, 0])
    change: cython.double = 0
    for i in range(48):
        sums[i] = 0
    for y in range(max(own[1], box[1]), min(own[3], box[3])):
        for x in range(max(own[0], box[0]), min(own[2], box[2])):
            at: cython.p_float = cython.address(ground[y, x, 0])
            through: cython.float = at[THROUGH]
            dx: cython.float = x + 0.5 - m[2]
            dy: cython.float = y + 0.5 - m[5]
            u: cython.float = ux * dx + uy * dy
            v: cython.float = vx * dx + vy * dy
            if through == 0 or not _sample(
                cells, sprite.shape[1], sprite.shape[0], u + grid[1], v + grid[2], found
            ):
                continue
            for c in range(4):
                error[c] = at[c] - through * (found[c] - found[3] * at[UNDER + c])
            square: cython.float = square_of(error)
            step: cython.float = loss(square) - at[LOSS]
            share: cython.float = 1 - at[COVER] if step > 0 else 1
            change += share * step
            near: cython.float = square + near_knee()
            far: cython.float = square + far_knee()
            weight: cython.float = share * (near_knee() / (near * near) + far_knee() / (far * far)) / 2
            xx: cython.float = 0
            xy: cython.float = 0
            yy: cython.float = 0
            xe: cython.float = 0
            ye: cython.float = 0
            for c in range(4):
                du: cython.float = through * (found[4 + c] - found[7] * at[UNDER + c])
                dv: cython.float = through * (found[8 + c] - found[11] * at[UNDER + c])
                gx: cython.float = du * ux + dv * vx
                gy: cython.float = du * uy + dv * vy
                xx, xy, yy = xx + gx * gx, xy + gx * gy, yy + gy * gy
                xe, ye = xe + gx * error[c], ye + gy * error[c]
            lever[0], lever[1], lever[2] = u * texel, v * texel, 1
            for i in range(3):
                arm: cython.float = weight * lever[i]
                for c in range(3):
                    sums[16 * i + c] += arm * xx * lever[c]
                    sums[16 * i + 4 + c] += arm * xy * lever[c]
                    sums[16 * i + 8 + c] += arm * yy * lever[c]
                sums[16 * i + 12] -= arm * xe
                sums[16 * i + 13] -= arm * ye
    for i in range(3):
        for c in range(3):
            system[7 * i + c], system[7 * i + 3 + c] = sums[16 * i + c], sums[16 * i + 4 + c]
            system[7 * i + 21 + c], system[7 * i + 24 + c] = sums[16 * i + 4 + c], sums[16 * i + 8 + c]
        system[7 * i + 6], system[7 * i + 27] = sums[16 * i + 12], sums[16 * i + 13]
    return change


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _strain(
    m: cython.p_double, scale: cython.double, stiffness: cython.double, system: cython.p_double
) -> cython.double:
    """What it costs for `m` to be other than a turn at `scale`. Adds that pull to `system`."""
    a: cython.double = (m[0] + m[4]) / 2
    b: cython.double = (m[3] - m[1]) / 2
    size: cython.double = sqrt(a * a + b * b)
    a, b = a / size, b / size
    gaps = cython.declare(cython.double[3], [size - scale, (m[0] - m[4]) / 2, (m[1] + m[3]) / 2])
    slopes = cython.declare(cython.double[18], [a, -b, 0, b, a, 0, 1, 0, 0, 0, -1, 0, 0, 1, 0, 1, 0, 0])
    weight: cython.double = stiffness / (scale * scale)
    i: cython.int
    j: cython.int
    k: cython.int
    for k in range(3):
        for i in range(6):
            system[7 * i + 6] -= weight * slopes[6 * k + i] * gaps[k] / 2
            for j in range(6):
                system[7 * i + j] += weight * slopes[6 * k + i] * slopes[6 * k + j] / 4
    return weight * (gaps[0] * gaps[0] + gaps[1] * gaps[1] + gaps[2] * gaps[2])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _solve(
    system: cython.p_double, damping: cython.double, radius: cython.double, step: cython.p_double
) -> cython.void:
    """`damping` is the cost of moving a pixel, for a point `radius` texels from the centre."""
    rows = cython.declare(cython.double[42])
    i: cython.int
    j: cython.int
    k: cython.int
    for i in range(42):
        rows[i] = system[i]
    for i in range(6):
        rows[8 * i] += damping * (1 if i % 3 == 2 else radius * radius)
    for i in range(6):
        for j in range(6):
            if j != i:
                factor: cython.double = rows[7 * j + i] / rows[8 * i]
                for k in range(7):
                    rows[7 * j + k] -= factor * rows[7 * i + k]
    for i in range(6):
        step[i] = rows[7 * i + 6] / rows[8 * i]


def fit(
    sprite: cython.float[:, :, ::1],
    grid: cython.double[::1],
    ground: cython.float[:, :, ::1],
    box: tuple[cython.int, cython.int, cython.int, cython.int],
    matrix: cython.double[:, ::1],
    scale: cython.double,
    stiffness: cython.double,
    steps: cython.int,
) -> float:
    """Moves `matrix` downhill by Levenberg-Marquardt, and returns the loss that the layer then saves."""
    m: cython.p_double = cython.address(matrix[0, 0])
    cells: cython.p_double = cython.address(grid[0])
    window = cython.declare(cython.int[4], [box[0], box[1], box[2], box[3]])
    system = cython.declare(cython.double[42])
    fresh = cython.declare(cython.double[42])
    step = cython.declare(cython.double[6])
    tried = cython.declare(cython.double[6])
    radius: cython.double = (grid[1] + grid[2]) / grid[0] / 2
    damping: cython.double = 0.2
    # Reweighted least squares falls short on a loss that flattens, so steps are stretched while that works.
    stretch: cython.double = 1.6
    i: cython.int
    _: cython.int
    with cython.nogil:
        change: cython.double = _measure(sprite, cells, ground, window, m, system)
        energy: cython.double = change + _strain(m, scale, stiffness, system)
        for _ in range(steps):
            _solve(system, damping, radius, step)
            moved: cython.double = 0
            for i in range(6):
                tried[i] = m[i] + stretch * step[i]
                moved = max(moved, fabs(step[i]) * (1 if i % 3 == 2 else radius))
            if not (moved > SETTLED and tried[0] * tried[4] - tried[1] * tried[3] > scale * scale / 25):
                break
            after: cython.double = _measure(sprite, cells, ground, window, tried, fresh)
            total: cython.double = after + _strain(tried, scale, stiffness, fresh)
            if total < energy:
                change, energy, stretch = after, total, min(stretch * 1.3, 2.5)
                for i in range(6):
                    m[i] = tried[i]
                for i in range(42):
                    system[i] = fresh[i]
            elif stretch > 1:
                stretch = 1
            else:
                damping = damping * 10 + system[16] / 4
    return -change
