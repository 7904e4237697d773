# cython: infer_types=True
"""Draws layers front to back, compares them with a picture, and says how each bone would change that.

Colours are premultiplied, 0..1. Every blend mode gives `own + through * under`, channel by channel, so
a pixel is a short list of fragments, each of which knows how much of it the ones in front let through.
"""

from typing import Any

import cython
from cython import cast, double, p_double, p_float, p_int, pointer
from cython.cimports.libc.math import ceil, fabs, logf, sqrt
from cython.cimports.libc.stdlib import free, realloc

# Less light than this is lost in a picture's 8 bits.
FAINT = cython.declare(cython.float, 0.002)
# A squared colour gradient below this says nothing of where a layer is.
FLAT = cython.declare(cython.float, 2e-5)
# Twice the area, in pixels, of a triangle too thin to map.
SLIVER = cython.declare(double, 1e-6)
FARTHEST = cython.declare(double, 1e6)
ONE = cython.declare(cython.float, 1)
NORMAL = cython.declare(cython.int, 0)
ADDITIVE = cython.declare(cython.int, 1)
MULTIPLY = cython.declare(cython.int, 2)

# These repeat `refine_art.LAYER` and `refine_art.FACE`.
Face = cython.struct(
    corners=cython.int[3],
    hull=cython.int,
    first_pull=cython.int,
    pull_count=cython.int,
    uvs=cython.float[6],
)
Pull = cython.struct(bone=cython.int, points=cython.float[9])
Layer = cython.struct(
    texels=p_float,
    faces=pointer[Face],
    pulls=pointer[Pull],
    width=cython.int,
    height=cython.int,
    face_count=cython.int,
    first_vertex=cython.int,
    blend=cython.int,
    first_outline=cython.int,
    outline_count=cython.int,
    inverse=cython.int,
    light=cython.float[4],
    dark=cython.float[4],
)
# A face as posed: the shares of its second and third corners, and u and v, each as x, y and 1 give them.
Patch = cython.struct(
    second=double[3], third=double[3], u=double[3], v=double[3], face=pointer[Face], layer=cython.int
)
Fragment = cython.struct(clear=cython.float[4], patch=cython.int, front=cython.int)
Pixel = cython.struct(colour=cython.float[4], clear=cython.float[4], back=cython.int, stamp=cython.int)
# How a fragment's pixel changes as it moves right and down, and where it is in each bone that moves it.
Lever = cython.struct(
    dx=cython.float[4], dy=cython.float[4], count=cython.int, columns=cython.int[12], points=double[36]
)
MOST_LEVERS = cython.declare(cython.int, 6)
MOST_PULLS = cython.declare(cython.int, 12)


@cython.final
@cython.cclass
class Canvas:
    """One thread's place to compare layers with one picture. Arrays are passed as their addresses."""

    width: cython.int
    height: cython.int
    window: cython.int[4]
    target: p_float
    background: cython.float[4]
    softness: cython.float
    skirt: double
    thorough: cython.bint
    layers: pointer[Layer]
    outlines: p_double
    pixels: pointer[Pixel]
    bare: p_float
    bare_total: double
    drawn_loss = cython.declare(double, visibility="readonly")
    touched: p_int
    touched_count: cython.int
    patches: pointer[Patch]
    patch_count: cython.int
    patch_room: cython.int
    fragments: pointer[Fragment]
    fragment_count: cython.int
    fragment_room: cython.int
    failed: cython.bint
    held: object

    def __init__(self, target: Any, background: Any, tolerance: double, skirt: double) -> None:
        """`target` is contiguous float32 [y, x, 4]. Layers are drawn `skirt` pixels past their hulls."""
        self.held, self.height, self.width = target, target.shape[0], target.shape[1]
        self.target = cast(p_float, cast(cython.size_t, target.ctypes.data))
        self.background, self.softness, self.skirt = background, 1 / tolerance**2, skirt
        count: cython.size_t = self.width * self.height
        self.pixels = cast(pointer[Pixel], realloc(cython.NULL, count * cython.sizeof(Pixel)))
        self.bare = cast(p_float, realloc(cython.NULL, count * 4))
        self.touched = cast(p_int, realloc(cython.NULL, count * 4))
        if not (self.pixels and self.bare and self.touched):
            raise MemoryError
        at: cython.size_t
        for at in range(count):
            self.pixels[at].back = self.pixels[at].stamp = -1
            square = _distance(self.background, self.target + 4 * at)
            self.bare[at] = logf(ONE + square * self.softness) if square else 0
            self.bare_total += self.bare[at]

    def __dealloc__(self) -> None:
        free(self.pixels)
        free(self.bare)
        free(self.touched)
        free(self.patches)
        free(self.fragments)

    def draw(
        self,
        layers: cython.size_t,
        layer_count: cython.int,
        vertices: cython.size_t,
        outlines: cython.size_t,
        window: Any,
        thorough: cython.bint,
    ) -> float:
        """Returns the sum of log(1 + (error / tolerance)²), as if nothing were drawn outside `window`.

        `layers` are front first, and must outlast the calls that read this drawing. `vertices` and
        `outlines` are pairs in pixels. `window` is left, top, right, bottom, inside the picture.
        With `thorough`, hidden fragments are kept too.
        """
        self.layers, self.outlines = cast(pointer[Layer], layers), cast(p_double, outlines)
        self.window, self.thorough = window, thorough
        loss: double = self.bare_total
        drawn: double = 0
        index: cython.int
        with cython.nogil:
            for index in range(self.touched_count):
                pixel = self.pixels + self.touched[index]
                pixel.back = pixel.stamp = -1
            self.touched_count = self.patch_count = self.fragment_count = self.failed = 0
            for index in range(layer_count):
                self._layer(index, cast(p_double, vertices) + 2 * self.layers[index].first_vertex)
            for index in range(self.touched_count):
                at = self.touched[index]
                pixel = self.pixels + at
                for c in range(4):
                    pixel.colour[c] += pixel.clear[c] * self.background[c]
                square = _distance(pixel.colour, self.target + 4 * at)
                drawn += logf(ONE + square * self.softness)
                loss -= self.bare[at]
        if self.failed:
            raise MemoryError
        self.drawn_loss = drawn
        return loss + drawn

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _layer(self, index: cython.int, vertices: p_double) -> cython.void:
        layer, first = self.layers + index, self.patch_count
        if first + layer.face_count > self.patch_room:
            room: cython.int = 2 * (first + layer.face_count)
            grown = realloc(self.patches, room * cython.sizeof(Patch))
            if not grown:
                self.failed = True
                return
            self.patches, self.patch_room = cast(pointer[Patch], grown), room
        shape = cython.declare(double[8])
        number: cython.int
        for number in range(layer.face_count - 1, -1, -1):
            patch = self.patches + self.patch_count
            patch.face, patch.layer = layer.faces + number, index
            for k in range(3):
                shape[2 * k] = vertices[2 * patch.face.corners[k]]
                shape[2 * k + 1] = vertices[2 * patch.face.corners[k] + 1]
            if _map(patch, shape):
                self._fill(self.patch_count, shape, 3, False)
                self.patch_count += 1
        if not self.skirt:
            return
        # Blurred art spills over the hull, where the nearest face's mapping carries on.
        for number in range(first, self.patch_count):
            face = self.patches[number].face
            for k in range(3):
                if face.hull >> k & 1:
                    start, end = vertices + 2 * face.corners[k], vertices + 2 * face.corners[(k + 1) % 3]
                    _box_around(start, end, self.skirt, shape)
                    self._fill(number, shape, 4, True)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _fill(
        self, number: cython.int, shape: p_double, sides: cython.int, is_skirt: cython.bint
    ) -> cython.void:
        """Paints the pixels whose centres are in a convex shape. Shapes that share a side share no pixel."""
        low, high = shape[1], shape[1]
        k: cython.int
        y: cython.int
        for k in range(1, sides):
            low, high = min(low, shape[2 * k + 1]), max(high, shape[2 * k + 1])
        for y in range(max(_first(low), self.window[1]), min(_first(high), self.window[3])):
            left, right, centre = FARTHEST, -FARTHEST, y + 0.5
            for k in range(sides):
                a, b = shape + 2 * k, shape + (2 * k + 2 if k + 1 < sides else 0)
                if a[1] > b[1]:
                    a, b = b, a
                if a[1] <= centre < b[1]:
                    x = a[0] + (centre - a[1]) * (b[0] - a[0]) / (b[1] - a[1])
                    left, right = min(left, x), max(right, x)
            self._span(
                number, y, max(_first(left), self.window[0]), min(_first(right), self.window[2]), is_skirt
            )

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _span(
        self, number: cython.int, y: cython.int, left: cython.int, right: cython.int, is_skirt: cython.bint
    ) -> cython.void:
        if self.fragment_count + right - left > self.fragment_room:
            room: cython.int = 2 * (self.fragment_count + self.width) + 4096
            grown = realloc(self.fragments, room * cython.sizeof(Fragment))
            if not grown:
                self.failed = True
                return
            self.fragments, self.fragment_room = cast(pointer[Fragment], grown), room
        patch = self.patches + number
        layer = self.layers + patch.layer
        colour, own = cython.declare(cython.float[4]), cython.declare(cython.float[4])
        through = cython.declare(cython.float[4])
        x: cython.int
        for x in range(left, right):
            at: cython.int = y * self.width + x
            pixel = self.pixels + at
            if pixel.back >= 0:
                if is_skirt and pixel.stamp == patch.layer:
                    continue
                if pixel.clear[3] < FAINT and not self.thorough:
                    continue
            if not _sample(layer, patch, x, y, colour, cython.NULL, cython.NULL):
                continue
            if layer.outline_count >= 0 and _is_clipped(layer, self.outlines, x + 0.5, y + 0.5):
                continue
            if pixel.back < 0:
                self.touched[self.touched_count] = at
                self.touched_count += 1
                for c in range(4):
                    pixel.colour[c], pixel.clear[c] = 0, 1
            _tint(layer, colour)
            _blend(layer.blend, colour, own, through)
            fragment = self.fragments + self.fragment_count
            fragment.patch, fragment.front = number, pixel.back
            pixel.back, pixel.stamp = self.fragment_count, patch.layer
            self.fragment_count += 1
            for c in range(4):
                fragment.clear[c] = pixel.clear[c]
                pixel.colour[c] += pixel.clear[c] * own[c]
                pixel.clear[c] *= through[c]

    def linearise(
        self, columns: cython.size_t, count: cython.int, hessian: cython.size_t, gradient: cython.size_t
    ) -> None:
        """Adds up the normal equations of the last drawing, for world transforms in pixels.

        `columns` gives each bone's place among the `count` that move, or -1. `gradient` is [place, 3, 2].
        `hessian` is [place, place, 3, 3, 2, 2], and is right once averaged with its transpose.
        """
        levers = cython.declare(Lever[6])
        error = cython.declare(cython.float[4])
        index: cython.int
        a: cython.int
        b: cython.int
        with cython.nogil:
            for index in range(self.touched_count):
                at = self.touched[index]
                found = self._levers(at, cast(p_int, columns), levers)
                weight = self._error(at, error)
                for a in range(found):
                    _add_gradient(levers + a, error, weight, cast(p_double, gradient))
                    for b in range(a, found):
                        _add_hessian(levers + a, levers + b, weight, count, cast(p_double, hessian))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _error(self, at: cython.int, error: p_float) -> cython.float:
        """Gives drawn less wanted, and returns the weight that makes its square stand in for the loss."""
        for c in range(4):
            error[c] = self.pixels[at].colour[c] - self.target[4 * at + c]
        return self.softness / (ONE + _dot(error, error) * self.softness)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _levers(self, at: cython.int, columns: p_int, levers: pointer[Lever]) -> cython.int:
        under, colour = cython.declare(cython.float[4]), cython.declare(cython.float[4])
        x, y, number = at % self.width, at // self.width, self.pixels[at].back
        found: cython.int = 0
        for c in range(4):
            under[c] = self.background[c]
        while number >= 0:
            fragment = self.fragments + number
            patch, number = self.patches + fragment.patch, fragment.front
            layer, lever = self.layers + patch.layer, levers + min(found, MOST_LEVERS - 1)
            _sample(layer, patch, x, y, colour, lever.dx, lever.dy)
            _tint(layer, lever.dx)
            _tint(layer, lever.dy)
            _effect(layer.blend, lever.dx, under, fragment.clear)
            _effect(layer.blend, lever.dy, under, fragment.clear)
            found = min(found, MOST_LEVERS - 1)
            if _dot(lever.dx, lever.dx) + _dot(lever.dy, lever.dy) > FLAT:
                found += _locate(lever, layer, patch, x + 0.5, y + 0.5, columns)
            if number >= 0:
                _tint(layer, colour)
                _cover(layer.blend, colour, under)
        return found

    def survey(self, limit: cython.float, errors: cython.size_t, sums: cython.size_t) -> None:
        """Writes each drawn pixel's squared error, and adds to `sums`, [layer, 3].

        Those are a layer's art, what shows of it, and what shows where the squared error is over `limit`.
        """
        colour = cython.declare(cython.float[4])
        index: cython.int
        with cython.nogil:
            for index in range(self.touched_count):
                at = self.touched[index]
                square = _distance(self.pixels[at].colour, self.target + 4 * at)
                cast(p_float, errors)[at], number = square, self.pixels[at].back
                while number >= 0:
                    fragment = self.fragments + number
                    patch, number = self.patches + fragment.patch, fragment.front
                    layer, out = self.layers + patch.layer, cast(p_double, sums) + 3 * patch.layer
                    _sample(layer, patch, at % self.width, at // self.width, colour, cython.NULL, cython.NULL)
                    alpha = colour[3] * layer.light[3]
                    out[0] += alpha
                    out[1] += alpha * fragment.clear[3]
                    out[2] += alpha * fragment.clear[3] * (square > limit)

    def linearise_tints(self, sums: cython.size_t) -> None:
        """Adds up each layer's normal equations for its premultiplied `light`: [layer, 4, 4 + 1]."""
        under, colour = cython.declare(cython.float[4]), cython.declare(cython.float[4])
        error, effects = cython.declare(cython.float[4]), cython.declare(cython.float[16])
        index: cython.int
        with cython.nogil:
            for index in range(self.touched_count):
                at = self.touched[index]
                weight, number = self._error(at, error), self.pixels[at].back
                for c in range(4):
                    under[c] = self.background[c]
                while number >= 0:
                    fragment = self.fragments + number
                    patch, number = self.patches + fragment.patch, fragment.front
                    layer, out = self.layers + patch.layer, cast(p_double, sums) + 20 * patch.layer
                    _sample(layer, patch, at % self.width, at // self.width, colour, cython.NULL, cython.NULL)
                    for k in range(4):
                        for c in range(4):
                            effects[4 * k + c] = colour[c] if c == k else 0
                        _effect(layer.blend, effects + 4 * k, under, fragment.clear)
                    for k in range(4):
                        out[5 * k + 4] += weight * _dot(effects + 4 * k, error)
                        for c in range(4):
                            out[5 * k + c] += weight * _dot(effects + 4 * k, effects + 4 * c)
                    _tint(layer, colour)
                    _cover(layer.blend, colour, under)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _first(edge: double) -> cython.int:
    """The first pixel whose centre is not before an edge."""
    return cast(cython.int, ceil(edge - 0.5))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _dot(a: p_float, b: p_float) -> cython.float:
    return (a[0] * b[0] + a[2] * b[2]) + (a[1] * b[1] + a[3] * b[3])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _distance(a: p_float, b: p_float) -> cython.float:
    """Squared."""
    gap = cython.declare(cython.float[4])
    for c in range(4):
        gap[c] = a[c] - b[c]
    return _dot(gap, gap)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _map(patch: pointer[Patch], shape: p_double) -> cython.bint:
    """Returns whether the triangle can be drawn."""
    for k in range(6):
        if not fabs(shape[k]) < FARTHEST:
            return False
    ax, ay, bx, by = shape[2] - shape[0], shape[3] - shape[1], shape[4] - shape[0], shape[5] - shape[1]
    area = ax * by - ay * bx
    if fabs(area) < SLIVER:
        return False
    second, third, uvs = (
        cast(p_double, patch.second),
        cast(p_double, patch.third),
        cast(p_float, patch.face.uvs),
    )
    second[0], second[1], third[0], third[1] = by / area, -bx / area, -ay / area, ax / area
    second[2] = -second[0] * shape[0] - second[1] * shape[1]
    third[2] = -third[0] * shape[0] - third[1] * shape[1]
    for k in range(3):
        patch.u[k] = second[k] * (uvs[2] - uvs[0]) + third[k] * (uvs[4] - uvs[0])
        patch.v[k] = second[k] * (uvs[3] - uvs[1]) + third[k] * (uvs[5] - uvs[1])
    patch.u[2] += uvs[0]
    patch.v[2] += uvs[1]
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _box_around(start: p_double, end: p_double, margin: double, shape: p_double) -> cython.void:
    dx, dy = end[0] - start[0], end[1] - start[1]
    factor = margin / sqrt(dx * dx + dy * dy)
    dx, dy = dx * factor, dy * factor
    shape[0], shape[1] = start[0] - dx - dy, start[1] - dy + dx
    shape[2], shape[3] = start[0] - dx + dy, start[1] - dy - dx
    shape[4], shape[5] = end[0] + dx + dy, end[1] + dy - dx
    shape[6], shape[7] = end[0] + dx - dy, end[1] + dy + dx


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_clipped(layer: pointer[Layer], outlines: p_double, x: double, y: double) -> cython.bint:
    points = outlines + 2 * layer.first_outline
    inside: cython.bint = False
    k: cython.int
    for k in range(layer.outline_count):
        a, b = points + 2 * k, points + 2 * ((k + 1) % layer.outline_count)
        if (a[1] > y) != (b[1] > y) and x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1]):
            inside = not inside
    return inside == layer.inverse


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _sample(
    layer: pointer[Layer],
    patch: pointer[Patch],
    x: cython.int,
    y: cython.int,
    colour: p_float,
    dx: p_float,
    dy: p_float,
) -> cython.bint:
    """The art at a pixel and, unless `dx` is null, its change as it moves. Returns whether there is any."""
    u = patch.u[0] * (x + 0.5) + patch.u[1] * (y + 0.5) + patch.u[2]
    v = patch.v[0] * (x + 0.5) + patch.v[1] * (y + 0.5) + patch.v[2]
    if not (0 <= u < layer.width - 1 and 0 <= v < layer.height - 1):
        return False
    column, row = cast(cython.int, u), cast(cython.int, v)
    top = layer.texels + 4 * (row * layer.width + column)
    bottom = top + 4 * layer.width
    if top[3] + top[7] + bottom[3] + bottom[7] < FAINT:
        return False
    across, down = cast(cython.float, u - column), cast(cython.float, v - row)
    du, dv = cython.declare(cython.float[4]), cython.declare(cython.float[4])
    for c in range(4):
        upper, lower = top[4 + c] - top[c], bottom[4 + c] - bottom[c]
        start = top[c] + across * upper
        du[c], dv[c] = upper + down * (lower - upper), bottom[c] + across * lower - start
        colour[c] = start + down * dv[c]
    if dx:
        ux, uy = cast(cython.float, -patch.u[0]), cast(cython.float, -patch.u[1])
        vx, vy = cast(cython.float, -patch.v[0]), cast(cython.float, -patch.v[1])
        for c in range(4):
            dx[c], dy[c] = du[c] * ux + dv[c] * vx, du[c] * uy + dv[c] * vy
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _tint(layer: pointer[Layer], colour: p_float) -> cython.void:
    alpha = colour[3]
    for c in range(4):
        colour[c] = colour[c] * layer.light[c] + (alpha - colour[c]) * layer.dark[c]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _blend(mode: cython.int, colour: p_float, own: p_float, through: p_float) -> cython.void:
    """Only the normal mode changes alpha."""
    for c in range(4):
        own[c], through[c] = colour[c], ONE - colour[3]
    if mode == NORMAL:
        return
    own[3], through[3] = 0, 1
    for c in range(3):
        if mode == MULTIPLY:
            own[c], through[c] = 0, through[c] + colour[c]
        else:
            through[c] = ONE if mode == ADDITIVE else ONE - colour[c]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _cover(mode: cython.int, colour: p_float, under: p_float) -> cython.void:
    own, through = cython.declare(cython.float[4]), cython.declare(cython.float[4])
    _blend(mode, colour, own, through)
    for c in range(4):
        under[c] = own[c] + through[c] * under[c]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _effect(mode: cython.int, change: p_float, under: p_float, clear: p_float) -> cython.void:
    """Turns a change in a layer's colour into the change in the finished pixel."""
    alpha = change[3]
    if mode == NORMAL:
        for c in range(4):
            change[c] = (change[c] - alpha * under[c]) * clear[c]
        return
    change[3] = 0
    for c in range(3):
        if mode == MULTIPLY:
            change[c] = (change[c] - alpha) * under[c] * clear[c]
        else:
            change[c] *= clear[c] if mode == ADDITIVE else (ONE - under[c]) * clear[c]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _locate(
    lever: pointer[Lever], layer: pointer[Layer], patch: pointer[Patch], x: double, y: double, columns: p_int
) -> cython.bint:
    """Returns whether any of the fragment's bones moves."""
    second = patch.second[0] * x + patch.second[1] * y + patch.second[2]
    third = patch.third[0] * x + patch.third[1] * y + patch.third[2]
    count: cython.int = 0
    index: cython.int
    for index in range(min(patch.face.pull_count, MOST_PULLS)):
        pull = layer.pulls + patch.face.first_pull + index
        if columns[pull.bone] >= 0:
            lever.columns[count] = columns[pull.bone]
            for k in range(3):
                rest = second * pull.points[3 + k] + third * pull.points[6 + k]
                lever.points[3 * count + k] = (1 - second - third) * pull.points[k] + rest
            count += 1
    lever.count = count
    return count > 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_gradient(lever: pointer[Lever], error: p_float, weight: cython.float, out: p_double) -> cython.void:
    x, y = weight * _dot(lever.dx, error), weight * _dot(lever.dy, error)
    index: cython.int
    for index in range(lever.count):
        for k in range(3):
            out[6 * lever.columns[index] + 2 * k] += x * lever.points[3 * index + k]
            out[6 * lever.columns[index] + 2 * k + 1] += y * lever.points[3 * index + k]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_hessian(
    a: pointer[Lever], b: pointer[Lever], weight: cython.float, count: cython.int, out: p_double
) -> cython.void:
    """Each pair is added on one side of the diagonal only, twice over."""
    terms = cython.declare(double[4])
    terms[0], terms[1] = weight * _dot(a.dx, b.dx), weight * _dot(a.dx, b.dy)
    terms[2], terms[3] = weight * _dot(a.dy, b.dx), weight * _dot(a.dy, b.dy)
    i: cython.int
    j: cython.int
    for i in range(a.count):
        for j in range(i if a == b else 0, b.count):
            block = out + 36 * (a.columns[i] * count + b.columns[j])
            times: double = 1 if a == b and i == j else 2
            for k in range(3):
                for m in range(3):
                    factor = times * a.points[3 * i + k] * b.points[3 * j + m]
                    for c in range(4):
                        block[12 * k + 4 * m + c] += factor * terms[c]
