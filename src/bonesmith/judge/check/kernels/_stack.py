"""A picture as a stack of layers, one of which can be slid and turned between the others.

Around the layer in hand, the picture is `above + through * (the layer, over below)`. Trying the layer
somewhere else therefore costs only its own pixels, and what hides it goes on hiding it.

Coordinates are pixels, y down, and angles are radians, clockwise. Pixels are words, red the lowest byte.
"""

import cython
from cython import cast, double
from cython.cimports.bonesmith.judge.check.kernels.colour import channel, over, times, total_gap, widest_gap
from cython.cimports.libc.math import ceil, cos, fabs, floor, sin, sqrt
from cython.cimports.libc.stdint import uint32_t

# A pixel that is further off than this, over its three channels, is simply another thing.
WORST_GAP = cython.declare(cython.int, 150)
# On one channel: past this, a layer shows at a pixel, or two pictures disagree there.
VISIBLE = cython.declare(cython.int, 16)
# Moves in one climb. It ends long before, unless it is following a ridge.
MOST_MOVES = cython.declare(cython.int, 48)
WHITE = cython.declare(uint32_t, 0xFFFFFF)

Move = cython.struct(x=double, y=double, turn=double)
# From a pixel to a texel, and the pixels that can land on one.
Warp = cython.struct(
    u=double,
    v=double,
    cos=double,
    sin=double,
    left=cython.int,
    top=cython.int,
    right=cython.int,
    bottom=cython.int,
)
Paint = cython.struct(added=uint32_t, kept=uint32_t)
# `gain` is how much of the difference from the reference a layer removes; a perfect match removes `most`.
Score = cython.struct(gain=double, most=double)


@cython.final
@cython.cclass
class Layer:
    """One slot drawn alone, with straight alpha and `fine` texels along a pixel.

    Texel (0, 0) is at the centre of pixel (`left`, `top`). The layer turns about `x`, `y`.
    """

    texels: cython.const[uint32_t][:, ::1]
    fine: cython.int
    left: cython.int
    top: cython.int
    blend: cython.int
    x = cython.declare(double, visibility="public")
    y = cython.declare(double, visibility="public")
    move: Move
    # What `Stack.lay` drew over, and where.
    saved: uint32_t[::1]
    laid: Warp

    def __init__(self, texels: object, left: int, top: int, blend: int) -> None:
        self.left, self.top, self.blend = left, top, blend
        self.redraw(texels, 1)

    def redraw(self, texels: object, fine: int) -> None:
        self.texels, self.fine = texels, fine

    def place(self, x: float, y: float, turn: float) -> None:
        self.move = Move(x, y, turn)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def texel(self, warp: cython.pointer[Warp], x: cython.int, y: cython.int) -> uint32_t:
        u: double = warp.u + warp.cos * x + warp.sin * y
        v: double = warp.v - warp.sin * x + warp.cos * y
        if not (0 <= u < self.texels.shape[1] and 0 <= v < self.texels.shape[0]):
            return 0
        return self.texels[cast(cython.int, v), cast(cython.int, u)]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def paint_of(texel: uint32_t, blend: cython.int) -> Paint:
    """`blend` is 0 for normal, then additive, multiply and screen."""
    alpha: cython.int = channel(texel, 3)
    if alpha == 255 and blend == 0:
        return Paint(texel & WHITE, 0)
    colour: uint32_t = over(0, alpha * 0x010101, texel)
    clear: uint32_t = (255 - alpha) * 0x010101
    if blend == 0:
        return Paint(colour, clear)
    if blend == 2:
        return Paint(0, colour + clear)
    return Paint(colour, WHITE if blend == 1 else WHITE - colour)


@cython.final
@cython.cclass
class Stack:
    """`lay` every layer from back to front. Then, from front to back: `lift` one, study it, and `cover`.

    All five pictures are one size. The last three are working space: fill `below` with the background,
    `above` with 0 and `through` with white.
    """

    reference: cython.const[uint32_t][:, ::1]
    candidate: cython.const[uint32_t][:, ::1]
    below: uint32_t[:, ::1]
    above: uint32_t[:, ::1]
    through: uint32_t[:, ::1]

    def __init__(
        self, reference: object, candidate: object, below: object, above: object, through: object
    ) -> None:
        self.reference, self.candidate = reference, candidate
        self.below, self.above, self.through = below, above, through

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def warp(self, layer: Layer, move: Move) -> Warp:
        along: double = cos(move.turn)
        across: double = sin(move.turn)
        half_width: double = 0.5 * layer.texels.shape[1] / layer.fine
        half_height: double = 0.5 * layer.texels.shape[0] / layer.fine
        x: double = layer.left + half_width - layer.x
        y: double = layer.top + half_height - layer.y
        middle_x: double = layer.x + move.x + along * x - across * y
        middle_y: double = layer.y + move.y + across * x + along * y
        reach_x: double = fabs(along) * half_width + fabs(across) * half_height + 1
        reach_y: double = fabs(across) * half_width + fabs(along) * half_height + 1
        x, y = 0.5 - layer.x - move.x, 0.5 - layer.y - move.y
        return Warp(
            (along * x + across * y + layer.x - layer.left - 0.5) * layer.fine + 0.5,
            (along * y - across * x + layer.y - layer.top - 0.5) * layer.fine + 0.5,
            along * layer.fine,
            across * layer.fine,
            cast(cython.int, max(0, floor(middle_x - reach_x))),
            cast(cython.int, max(0, floor(middle_y - reach_y))),
            cast(cython.int, min(self.below.shape[1], ceil(middle_x + reach_x))),
            cast(cython.int, min(self.below.shape[0], ceil(middle_y + reach_y))),
        )

    def lay(self, layer: Layer) -> None:
        warp: Warp = self.warp(layer, layer.move)
        area: cython.Py_ssize_t = max(0, warp.right - warp.left) * max(0, warp.bottom - warp.top)
        layer.laid, layer.saved = warp, memoryview(bytearray(4 * area + 4)).cast("I")
        at: cython.Py_ssize_t = 0
        x: cython.int
        y: cython.int
        for y in range(warp.top, warp.bottom):
            for x in range(warp.left, warp.right):
                layer.saved[at] = self.below[y, x]
                at += 1
                texel: uint32_t = layer.texel(cython.address(warp), x, y)
                if texel:
                    paint: Paint = paint_of(texel, layer.blend)
                    self.below[y, x] = over(paint.added, paint.kept, self.below[y, x])

    def lift(self, layer: Layer) -> None:
        at: cython.Py_ssize_t = 0
        x: cython.int
        y: cython.int
        for y in range(layer.laid.top, layer.laid.bottom):
            for x in range(layer.laid.left, layer.laid.right):
                self.below[y, x] = layer.saved[at]
                at += 1

    def cover(self, layer: Layer) -> None:
        warp: Warp = self.warp(layer, layer.move)
        x: cython.int
        y: cython.int
        for y in range(warp.top, warp.bottom):
            for x in range(warp.left, warp.right):
                texel: uint32_t = layer.texel(cython.address(warp), x, y)
                if texel and self.through[y, x]:
                    paint: Paint = paint_of(texel, layer.blend)
                    self.above[y, x] = over(self.above[y, x], self.through[y, x], paint.added)
                    self.through[y, x] = over(0, self.through[y, x], paint.kept)

    def survey(self, layer: Layer, background: uint32_t) -> tuple[int, float, float, float, int, int, int]:
        """Where the layer shows: the number of pixels, their centroid, and their RMS distance from it.

        Then how many of them the two pictures disagree on, how many they do anywhere in the open in
        its box, and how many of its pixels meet another layer.
        """
        warp: Warp = self.warp(layer, layer.move)
        shown: cython.int = 0
        wrong: cython.int = 0
        nearby: cython.int = 0
        shared: cython.int = 0
        sum_x: double = 0
        sum_y: double = 0
        squares: double = 0
        x: cython.int
        y: cython.int
        for y in range(warp.top, warp.bottom):
            for x in range(warp.left, warp.right):
                texel: uint32_t = layer.texel(cython.address(warp), x, y)
                through: uint32_t = self.through[y, x]
                below: uint32_t = self.below[y, x]
                shared += texel != 0 and (through != WHITE or (below ^ background) & WHITE != 0)
                if not through:
                    continue
                differs: cython.bint = widest_gap(self.reference[y, x], self.candidate[y, x]) > VISIBLE
                nearby += differs
                if not texel:
                    continue
                paint: Paint = paint_of(texel, layer.blend)
                if (
                    times(widest_gap(over(paint.added, paint.kept, below), below), channel(through, 1))
                    > VISIBLE
                ):
                    shown += 1
                    wrong += differs
                    sum_x += x
                    sum_y += y
                    squares += 1.0 * x * x + 1.0 * y * y
        sum_x, sum_y = sum_x / max(shown, 1), sum_y / max(shown, 1)
        radius: double = sqrt(max(0, squares / max(shown, 1) - sum_x * sum_x - sum_y * sum_y))
        return shown, sum_x + 0.5, sum_y + 0.5, radius, wrong, nearby, shared

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def weighed(self, x: cython.int, y: cython.int, paint: Paint) -> Score:
        """One pixel's score, in levels."""
        through: uint32_t = self.through[y, x]
        absent: uint32_t = self.below[y, x]
        present: uint32_t = over(paint.added, paint.kept, absent)
        if through != WHITE or self.above[y, x]:
            absent = over(self.above[y, x], through, absent)
            present = over(self.above[y, x], through, present)
        gain: cython.int = min(total_gap(absent, self.reference[y, x]), WORST_GAP)
        gain -= min(total_gap(present, self.reference[y, x]), WORST_GAP)
        return Score(gain, min(total_gap(present, absent), WORST_GAP))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def scored(self, layer: Layer, move: Move, stride: cython.int) -> Score:
        """From one pixel in `stride`, on a slanted lattice, so that no upright or level edge is missed."""
        warp: Warp = self.warp(layer, move)
        slant: cython.int = cast(cython.int, sqrt(stride) + 0.5)
        gain: double = 0
        most: double = 0
        y: cython.int
        for y in range(warp.top, warp.bottom):
            x: cython.int = warp.left - 1 - (warp.left - 1 + y * slant + stride) % stride
            while x + stride < warp.right:
                x += stride
                through: uint32_t = self.through[y, x]
                texel: uint32_t = layer.texel(cython.address(warp), x, y) if through else 0
                if not texel:
                    continue
                pixel: Score = self.weighed(x, y, paint_of(texel, layer.blend))
                gain += pixel.gain
                most += pixel.most
        return Score(gain * stride / WORST_GAP, most * stride / WORST_GAP)

    def score(self, layer: Layer, x: double, y: double, turn: double) -> tuple[float, float]:
        """The gain there, and the most that it could be. Both count pixels put wholly right."""
        with cython.nogil:
            score: Score = self.scored(layer, Move(x, y, turn), 1)
        return score.gain, score.most

    def scan(
        self, layer: Layer, turn: double, step: cython.int, stride: cython.int, gains: double[:, ::1]
    ) -> None:
        """Adds to a square of `gains`, centred on no move and `step` pixels apart."""
        warp: Warp = self.warp(layer, Move(0, 0, turn))
        slant: cython.int = cast(cython.int, sqrt(stride) + 0.5)
        y: cython.int
        with cython.nogil:
            for y in range(warp.top, warp.bottom):
                x: cython.int = warp.left - 1 - (warp.left - 1 + y * slant + stride) % stride
                while x + stride < warp.right:
                    x += stride
                    texel: uint32_t = layer.texel(cython.address(warp), x, y)
                    if texel:
                        self.scatter(x, y, paint_of(texel, layer.blend), step, gains)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def scatter(
        self, x: cython.int, y: cython.int, paint: Paint, step: cython.int, gains: double[:, ::1]
    ) -> cython.void:
        half: cython.int = gains.shape[0] // 2
        row: cython.int
        column: cython.int
        for row in range(gains.shape[0]):
            down: cython.int = y + (row - half) * step
            if not 0 <= down < self.below.shape[0]:
                continue
            for column in range(gains.shape[1]):
                across: cython.int = x + (column - half) * step
                if 0 <= across < self.below.shape[1] and self.through[down, across]:
                    gains[row, column] += self.weighed(across, down, paint).gain

    def comb(
        self, layer: Layer, reach: double, step: double, stride: cython.int
    ) -> list[tuple[float, float, float]]:
        """The gain, x and y of every move on a lattice within `reach`.

        A climb can stall on art drawn small.
        """
        half: cython.int = cast(cython.int, reach / step)
        row: cython.int
        column: cython.int
        found = []
        for row in range(-half, half + 1):
            for column in range(-half, half + 1):
                if row * row + column * column <= half * half:
                    gain: double = self.scored(layer, Move(column * step, row * step, 0), stride).gain
                    found.append((gain, column * step, row * step))
        return found

    def climb(
        self,
        layer: Layer,
        start: tuple[double, double, double],
        step: double,
        finest: double,
        radius: double,
        stride: cython.int,
    ) -> tuple[float, tuple[float, float, float]]:
        """The nearest peak of gain, and its move. Steps halve from `step` pixels down to `finest`.

        A step of turn carries a point at `radius` as far as a step of x or y does. At 0 it never turns.
        """
        best: Move = Move(start[0], start[1], start[2])
        moves: cython.int = 0
        way: cython.int
        with cython.nogil:
            peak: double = self.scored(layer, best, stride).gain
            while step >= finest and moves < MOST_MOVES:
                centre: Move = best
                before: double = peak
                for way in range(6 if radius > 0 else 4):
                    signed: double = step if way & 1 else -step
                    trial: Move = best
                    if way < 2:
                        trial.x = centre.x + signed
                    elif way < 4:
                        trial.y = centre.y + signed
                    else:
                        trial.turn = centre.turn + signed / radius
                    gain: double = self.scored(layer, trial, stride).gain
                    if gain > peak:
                        best, peak = trial, gain
                if peak > before:
                    moves += 1
                else:
                    step /= 2
        return peak, (best.x, best.y, best.turn)
