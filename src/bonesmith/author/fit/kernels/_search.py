"""The inner loops of the global search. Grids are [angle, y, x]; `search.parts` and `search.tree` explain."""

import cython
from cython import cast
from cython.cimports.libc.stdint import int16_t, int32_t
from cython.cimports.libc.stdlib import calloc, free

# Samples whose maps are made together, and added in one sweep.
GROUP = cython.declare(cython.int, 8)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def change_row(
    out: cython.pointer[int16_t],
    planes: cython.p_const_float,
    step: cython.Py_ssize_t,
    count: cython.Py_ssize_t,
    colour: cython.p_const_float,
    knee: cython.float,
    unit: cython.float,
) -> cython.void:
    """What putting one colour on each pixel of a row does to the loss. Planes are `step` apart."""
    x: cython.Py_ssize_t
    one: cython.float = 1
    red: cython.float = colour[0]
    green: cython.float = colour[1]
    blue: cython.float = colour[2]
    alpha: cython.float = colour[3]
    clear: cython.float = one - alpha
    for x in range(count):
        through: cython.float = planes[8 * step + x]
        r: cython.float = planes[x] - through * min(red + clear * planes[4 * step + x], one)
        g: cython.float = planes[step + x] - through * min(green + clear * planes[5 * step + x], one)
        b: cython.float = planes[2 * step + x] - through * min(blue + clear * planes[6 * step + x], one)
        a: cython.float = planes[3 * step + x] - through * (alpha + clear * planes[7 * step + x])
        error: cython.float = r * r + g * g + b * b + a * a
        out[x] = cast(int16_t, cast(int32_t, unit * (error / (error + knee) - planes[9 * step + x])))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def add_group(
    out: cython.pointer[int16_t],
    maps: cython.pointer[int16_t],
    at: cython.pointer[cython.Py_ssize_t],
    count: cython.Py_ssize_t,
) -> cython.void:
    x: cython.Py_ssize_t
    a: cython.pointer[int16_t] = maps + at[0]
    b: cython.pointer[int16_t] = maps + at[1]
    c: cython.pointer[int16_t] = maps + at[2]
    d: cython.pointer[int16_t] = maps + at[3]
    e: cython.pointer[int16_t] = maps + at[4]
    f: cython.pointer[int16_t] = maps + at[5]
    g: cython.pointer[int16_t] = maps + at[6]
    h: cython.pointer[int16_t] = maps + at[7]
    for x in range(count):
        out[x] += a[x] + b[x] + c[x] + d[x] + e[x] + f[x] + g[x] + h[x]


def score_part(
    out: int16_t[:, :, ::1],
    planes: cython.const[cython.float][:, :, ::1],
    colours: cython.const[cython.float][:, ::1],
    offsets: cython.const[int32_t][:, :, ::1],
    left: cython.int,
    top: cython.int,
    reach: cython.int,
    knee: cython.float,
    unit: cython.float,
) -> None:
    """Adds each sample's change in loss, in `unit`s, to a grid whose corner is pixel `left`, `top`.

    A sample's colour is the same at every angle, so its change is worked out once for each pixel, and
    an angle only shifts that map by its `offsets` [angle, sample, xy], none of which passes `reach`.
    The number of samples is a multiple of GROUP.
    """
    rows: cython.Py_ssize_t = out.shape[1]
    columns: cython.Py_ssize_t = out.shape[2]
    stride: cython.Py_ssize_t = columns + 2 * reach
    size: cython.Py_ssize_t = stride * (rows + 2 * reach)
    step: cython.Py_ssize_t = planes.shape[1] * planes.shape[2]
    at = cython.declare(cython.Py_ssize_t[8])
    group: cython.Py_ssize_t
    k: cython.Py_ssize_t
    y: cython.Py_ssize_t
    angle: cython.Py_ssize_t
    maps: cython.pointer[int16_t] = cast(cython.pointer[int16_t], calloc(GROUP * size, 2))
    if maps == cython.NULL:
        raise MemoryError
    with cython.nogil:
        for group in range(colours.shape[0] // GROUP):
            first: cython.Py_ssize_t = group * GROUP
            for k in range(GROUP):
                # Only the part of the map that some angle reads is filled.
                low_x: cython.int = reach
                low_y: cython.int = reach
                high_x: cython.int = -reach
                high_y: cython.int = -reach
                for angle in range(out.shape[0]):
                    low_x = min(low_x, offsets[angle, first + k, 0])
                    high_x = max(high_x, offsets[angle, first + k, 0])
                    low_y = min(low_y, offsets[angle, first + k, 1])
                    high_y = max(high_y, offsets[angle, first + k, 1])
                start: cython.Py_ssize_t = max(left + low_x, 0)
                count: cython.Py_ssize_t = min(left + columns + high_x, planes.shape[2]) - start
                if count <= 0:
                    continue
                for y in range(max(top + low_y, 0), min(top + rows + high_y, planes.shape[1])):
                    change_row(
                        maps + k * size + (y - top + reach) * stride + start - left + reach,
                        cython.address(planes[0, y, start]),
                        step,
                        count,
                        cython.address(colours[first + k, 0]),
                        knee,
                        unit,
                    )
            for angle in range(out.shape[0]):
                for k in range(GROUP):
                    at[k] = k * size + (offsets[angle, first + k, 1] + reach) * stride
                    at[k] += offsets[angle, first + k, 0] + reach
                for y in range(rows):
                    add_group(cython.address(out[angle, y, 0]), maps + y * stride, at, columns)
    free(maps)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def relax(
    to: cython.p_float, source: cython.p_float, count: cython.Py_ssize_t, cost: cython.float
) -> cython.void:
    i: cython.Py_ssize_t
    for i in range(count):
        to[i] = min(to[i], source[i] + cost)


def spread(grid: cython.float[:, :, ::1], per_pixel: cython.float, per_turn: cython.float) -> None:
    """The L1 distance transform, in place: each cell becomes the least of any cell plus the way there.

    The angles go once round the circle.
    """
    angles: cython.Py_ssize_t = grid.shape[0]
    rows: cython.Py_ssize_t = grid.shape[1]
    columns: cython.Py_ssize_t = grid.shape[2]
    size: cython.Py_ssize_t = rows * columns
    cells: cython.p_float = cython.address(grid[0, 0, 0])
    angle: cython.Py_ssize_t
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    cell: cython.p_float
    with cython.nogil:
        for angle in range(angles):
            plane: cython.p_float = cells + angle * size
            for y in range(1, rows):
                relax(plane + y * columns, plane + (y - 1) * columns, columns, per_pixel)
            for y in range(rows - 2, -1, -1):
                relax(plane + y * columns, plane + (y + 1) * columns, columns, per_pixel)
            # Rows go innermost, so that no step waits for the one before.
            for x in range(1, columns):
                for y in range(rows):
                    cell = plane + y * columns + x
                    cell[0] = min(cell[0], (cell - 1)[0] + per_pixel)
            for x in range(columns - 2, -1, -1):
                for y in range(rows):
                    cell = plane + y * columns + x
                    cell[0] = min(cell[0], cell[1] + per_pixel)
        for angle in range(angles + angles // 2):
            relax(cells + (angle + 1) % angles * size, cells + angle % angles * size, size, per_turn)
        for angle in range(angles + angles // 2, 0, -1):
            relax(cells + (angle - 1) % angles * size, cells + angle % angles * size, size, per_turn)


def add_shifted(
    parent: cython.float[:, :, ::1],
    child: cython.const[cython.float][:, :, ::1],
    shifts: cython.const[int32_t][:, ::1],
    per_pixel: cython.float,
) -> None:
    """Adds to each cell the child's that is `shifts` [angle, xy] away. Past its edge, the way is paid for."""
    angle: cython.Py_ssize_t
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    columns: cython.Py_ssize_t = parent.shape[2]
    last: cython.Py_ssize_t = child.shape[2] - 1
    with cython.nogil:
        for angle in range(parent.shape[0]):
            shift: cython.Py_ssize_t = shifts[angle, 0]
            start: cython.Py_ssize_t = min(max(-shift, 0), columns)
            stop: cython.Py_ssize_t = min(max(last + 1 - shift, start), columns)
            for y in range(parent.shape[1]):
                wanted: cython.Py_ssize_t = y + shifts[angle, 1]
                row: cython.Py_ssize_t = min(max(wanted, 0), child.shape[1] - 1)
                way: cython.float = per_pixel * max(wanted - row, row - wanted)
                to: cython.p_float = cython.address(parent[angle, y, 0])
                source: cython.p_const_float = cython.address(child[angle, row, 0])
                for x in range(start):
                    to[x] += source[0] + way - per_pixel * (x + shift)
                for x in range(start, stop):
                    to[x] += source[x + shift] + way
                for x in range(stop, columns):
                    to[x] += source[last] + way + per_pixel * (x + shift - last)
