# cython: infer_types=True
"""Draws layers front to back, compares them with a picture, and says how each bone would change that.

A pixel is a short list of fragments, each of which knows how much of it the ones in front let through.
"""

from typing import Any

import cython
from cython import cast, double, p_double, p_float, p_int, pointer
from cython.cimports.bonesmith.author.fit.kernels.layers import (
    Layer,
    Patch,
    Ramp,
    covered,
    effect_of,
    film_of,
    is_clipped,
    ramp_at,
    sampled,
    tinted,
)
from cython.cimports.bonesmith.author.fit.kernels.rgba import (
    Rgba,
    capped,
    channel,
    dot,
    grey,
    minus,
    plus,
    rgba,
    scaled,
    times,
    unsaturated,
)
from cython.cimports.libc.math import fabs, logf, sqrt
from cython.cimports.libc.stdlib import free, realloc

# Less light than this is lost in a picture's 8 bits.
FAINT = cython.declare(cython.float, 0.002)
# A squared colour gradient below this says nothing of where a layer is.
FLAT = cython.declare(cython.float, 1e-4)
# Twice the area, in pixels, of a triangle too thin to map.
SLIVER = cython.declare(double, 1e-6)
FARTHEST = cython.declare(double, 1e6)
ONE = cython.declare(cython.float, 1)

Fragment = cython.struct(clear=Rgba, patch=cython.int, front=cython.int)
# `back` is its hindmost fragment, and `stamp` that one's layer; both are -1 if it has none.
Pixel = cython.struct(colour=Rgba, clear=Rgba, back=cython.int, stamp=cython.int)
# How a fragment's pixel changes as it moves right and down, and where it is in each bone that moves it.
Lever = cython.struct(dx=Rgba, dy=Rgba, count=cython.int, columns=cython.int[12], points=double[36])
MOST_LEVERS = cython.declare(cython.int, 6)
MOST_PULLS = cython.declare(cython.int, 12)


@cython.final
@cython.cclass
class Canvas:
    """One thread's place to compare layers with one picture. Arrays are passed as their addresses.

    `target` is contiguous float32 [y, x, 4]. Layers are drawn `skirt` pixels past their hulls.
    """

    width: cython.int
    height: cython.int
    window: cython.int[4]
    target: pointer[Rgba]
    background: Rgba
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
        self.held, self.height, self.width = target, target.shape[0], target.shape[1]
        self.target = cast(pointer[Rgba], cast(cython.size_t, target.ctypes.data))
        self.background = rgba(background[0], background[1], background[2], background[3])
        self.softness, self.skirt = 1 / tolerance**2, skirt
        count: cython.size_t = self.width * self.height
        self.pixels = cast(pointer[Pixel], realloc(cython.NULL, count * cython.sizeof(Pixel)))
        self.bare = cast(p_float, realloc(cython.NULL, count * 4))
        self.touched = cast(p_int, realloc(cython.NULL, count * 4))
        if not (self.pixels and self.bare and self.touched):
            raise MemoryError
        at: cython.size_t
        for at in range(count):
            self.pixels[at].back = self.pixels[at].stamp = -1
            square = _distance(self.background, self.target[at])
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
                pixel.colour = capped(plus(pixel.colour, times(pixel.clear, self.background)))
                square = _distance(pixel.colour, self.target[at])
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
            if self._is_near(shape) and _map(patch, shape):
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
                    _skirt(start, end, self.skirt, self.patches[number].turn, shape)
                    self._fill(number, shape, 4, True)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _is_near(self, shape: p_double) -> cython.bint:
        """Whether a triangle or its skirt might reach the window."""
        for k in range(2):
            low, high = min(shape[k], shape[2 + k], shape[4 + k]), max(shape[k], shape[2 + k], shape[4 + k])
            if high + 2 * self.skirt < self.window[k] or low - 2 * self.skirt > self.window[2 + k]:
                return False
        return True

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
        x: cython.int
        for x in range(left, right):
            at: cython.int = y * self.width + x
            pixel = self.pixels + at
            if pixel.back >= 0:
                if is_skirt and pixel.stamp == patch.layer:
                    continue
                if channel(pixel.clear, 3) < FAINT and not self.thorough:
                    continue
            colour = sampled(layer, patch, x, y).colour
            if channel(colour, 3) < FAINT:
                continue
            if layer.outline_count >= 0 and is_clipped(layer, self.outlines, x + 0.5, y + 0.5):
                continue
            if pixel.back < 0:
                self.touched[self.touched_count] = at
                self.touched_count += 1
                pixel.colour, pixel.clear = grey(0), grey(1)
            film, fragment = film_of(layer.blend, tinted(layer, colour)), self.fragments + self.fragment_count
            fragment.clear, fragment.patch, fragment.front = pixel.clear, number, pixel.back
            pixel.colour = plus(pixel.colour, times(pixel.clear, film.own))
            pixel.clear = times(pixel.clear, film.through)
            pixel.back, pixel.stamp = self.fragment_count, patch.layer
            self.fragment_count += 1

    def linearise(
        self, columns: cython.size_t, count: cython.int, hessian: cython.size_t, gradient: cython.size_t
    ) -> None:
        """Adds up the normal equations of the last drawing, for world transforms in pixels.

        `columns` gives each bone's place among the `count` that move, or -1. `gradient` is [place, 3, 2].
        `hessian` is [place, place, 3, 3, 2, 2], and is right once averaged with its transpose.
        """
        levers = cython.declare(Lever[6])
        index: cython.int
        a: cython.int
        b: cython.int
        with cython.nogil:
            for index in range(self.touched_count):
                at = self.touched[index]
                found = self._levers(at, cast(p_int, columns), levers)
                error = minus(self.pixels[at].colour, self.target[at])
                weight = self._weight(error)
                for a in range(found):
                    _add_gradient(levers + a, error, weight, cast(p_double, gradient))
                    for b in range(a, found):
                        _add_hessian(levers + a, levers + b, weight, count, cast(p_double, hessian))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _weight(self, error: Rgba) -> cython.float:
        """What makes an error's square stand in for its loss."""
        return self.softness / (ONE + dot(error, error) * self.softness)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _levers(self, at: cython.int, columns: p_int, levers: pointer[Lever]) -> cython.int:
        """Returns how many it gave. Of too many, those behind are kept, and the one in front."""
        x, y, number, under = at % self.width, at // self.width, self.pixels[at].back, self.background
        found: cython.int = 0
        while number >= 0:
            fragment = self.fragments + number
            patch, number = self.patches + fragment.patch, fragment.front
            found = min(found, MOST_LEVERS - 1)
            layer, lever = self.layers + patch.layer, levers + found
            art = sampled(layer, patch, x, y)
            clear = times(fragment.clear, unsaturated(self.pixels[at].colour))
            du = times(effect_of(layer.blend, tinted(layer, art.du), under), clear)
            dv = times(effect_of(layer.blend, tinted(layer, art.dv), under), clear)
            lever.dx = plus(scaled(du, -patch.u.across), scaled(dv, -patch.v.across))
            lever.dy = plus(scaled(du, -patch.u.down), scaled(dv, -patch.v.down))
            if dot(lever.dx, lever.dx) + dot(lever.dy, lever.dy) > FLAT:
                found += _locate(lever, layer, patch, x, y, columns)
            under = covered(layer, art.colour, under)
        return found

    def survey(self, limit: cython.float, errors: cython.size_t, sums: cython.size_t) -> None:
        """Writes each drawn pixel's squared error, and adds to `sums`, [layer, 3].

        Those are a layer's art, what shows of it, and what shows where the squared error is over `limit`.
        """
        index: cython.int
        with cython.nogil:
            for index in range(self.touched_count):
                at = self.touched[index]
                square = _distance(self.pixels[at].colour, self.target[at])
                x, y, number = at % self.width, at // self.width, self.pixels[at].back
                cast(p_float, errors)[at] = square
                while number >= 0:
                    fragment = self.fragments + number
                    patch, number = self.patches + fragment.patch, fragment.front
                    layer, out = self.layers + patch.layer, cast(p_double, sums) + 3 * patch.layer
                    alpha = channel(times(sampled(layer, patch, x, y).colour, layer.light), 3)
                    out[0] += alpha
                    out[1] += alpha * channel(fragment.clear, 3)
                    out[2] += alpha * channel(fragment.clear, 3) * (square > limit)

    def linearise_tints(self, sums: cython.size_t) -> None:
        """Adds up each layer's normal equations for its premultiplied `light`: [layer, 4, 4 + 1]."""
        effects = cython.declare(Rgba[5])
        index: cython.int
        with cython.nogil:
            for index in range(self.touched_count):
                at = self.touched[index]
                x, y, number, under = at % self.width, at // self.width, self.pixels[at].back, self.background
                effects[4] = minus(self.pixels[at].colour, self.target[at])
                weight = self._weight(effects[4])
                while number >= 0:
                    fragment = self.fragments + number
                    patch, number = self.patches + fragment.patch, fragment.front
                    layer, out = self.layers + patch.layer, cast(p_double, sums) + 20 * patch.layer
                    colour = sampled(layer, patch, x, y).colour
                    for k in range(4):
                        change = times(colour, rgba(k == 0, k == 1, k == 2, k == 3))
                        effects[k] = times(effect_of(layer.blend, change, under), fragment.clear)
                    for k in range(4):
                        for c in range(5):
                            out[5 * k + c] += weight * dot(effects[k], effects[c])
                    under = covered(layer, colour, under)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _first(edge: double) -> cython.int:
    """The first pixel whose centre is not before an edge."""
    whole = cast(cython.int, edge - 0.5)
    return whole + (whole < edge - 0.5)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _distance(a: Rgba, b: Rgba) -> cython.float:
    """Squared."""
    return dot(minus(a, b), minus(a, b))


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
    area, x, y = ax * by - ay * bx, 0.5 - shape[0], 0.5 - shape[1]
    if fabs(area) < SLIVER:
        return False
    patch.second = Ramp(by / area, -bx / area, (by * x - bx * y) / area)
    patch.third = Ramp(-ay / area, ax / area, (ax * y - ay * x) / area)
    patch.u, patch.v = _between(patch, patch.face.uvs), _between(patch, patch.face.uvs + 1)
    patch.turn = 1 if area > 0 else -1
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _between(patch: pointer[Patch], corners: p_float) -> Ramp:
    """Of what every other number of `corners` gives."""
    second, third = corners[2] - corners[0], corners[4] - corners[0]
    return Ramp(
        patch.second.across * second + patch.third.across * third,
        patch.second.down * second + patch.third.down * third,
        patch.second.start * second + patch.third.start * third + corners[0],
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _skirt(start: p_double, end: p_double, margin: double, turn: cython.int, shape: p_double) -> cython.void:
    """The box that reaches `margin` out from a face's side, and past both of its ends."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    factor = margin / sqrt(dx * dx + dy * dy)
    dx, dy = dx * factor, dy * factor
    shape[0], shape[1], shape[6], shape[7] = start[0] - dx, start[1] - dy, end[0] + dx, end[1] + dy
    shape[2], shape[3] = shape[0] + turn * dy, shape[1] - turn * dx
    shape[4], shape[5] = shape[6] + turn * dy, shape[7] - turn * dx


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _locate(
    lever: pointer[Lever],
    layer: pointer[Layer],
    patch: pointer[Patch],
    x: cython.int,
    y: cython.int,
    columns: p_int,
) -> cython.bint:
    """Returns whether any of the fragment's bones moves."""
    second, third = ramp_at(cython.address(patch.second), x, y), ramp_at(cython.address(patch.third), x, y)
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
def _add_gradient(lever: pointer[Lever], error: Rgba, weight: cython.float, out: p_double) -> cython.void:
    x, y = weight * dot(lever.dx, error), weight * dot(lever.dy, error)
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
    terms[0], terms[1] = weight * dot(a.dx, b.dx), weight * dot(a.dx, b.dy)
    terms[2], terms[3] = weight * dot(a.dy, b.dx), weight * dot(a.dy, b.dy)
    i: cython.int
    j: cython.int
    for i in range(a.count):
        for j in range(i if a == b else 0, b.count):
            block = out + 36 * (a.columns[i] * count + b.columns[j])
            copies: double = 1 if a == b and i == j else 2
            for k in range(3):
                for m in range(3):
                    factor = copies * a.points[3 * i + k] * b.points[3 * j + m]
                    for c in range(4):
                        block[12 * k + 4 * m + c] += factor * terms[c]
