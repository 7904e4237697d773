"""The triangle rasteriser.

A picture is drawn a band of rows at a time, in a buffer that stays in the processor's cache, and
then copied out. A pixel's value does not depend on where the bands fall, so threads can share a picture.

Coordinates are in samples, y down; `supersample` samples make the side of a pixel. Any coordinate is
safe, NaN included, but indices are trusted: `scene` proves them.
"""

import cython
from cython import cast, double
from cython.cimports.bonesmith.engine.draw.kernels.records import Batch, Clip, Mapping, Point, Slope
from cython.cimports.bonesmith.engine.draw.kernels.spans import (
    SPAN_SLACK,
    Brush,
    Level,
    SpanLoop,
    best_loop,
    span_loop,
)
from cython.cimports.libc.math import fabs
from cython.cimports.libc.stdint import int32_t, uint8_t, uint32_t
from cython.cimports.libc.stdlib import qsort
from cython.cimports.libc.string import memcpy

# Halving the largest texture 15 times leaves one texel.
LEVELS = cython.declare(cython.int, 16)
# The largest texel coordinate that 16.16 fixed point holds, with room for rounding.
REACH = cython.declare(double, 32767.0)
ONE = cython.declare(double, 65536.0)


def fastest_loop() -> int:
    """The best span loop that this processor runs; it runs all lower numbers too."""
    return best_loop()


@cython.cfunc
def address(buffer: cython.const[uint8_t][::1]) -> cython.p_void:
    return cast(cython.p_void, cython.address(buffer[0])) if buffer.shape[0] else cython.NULL


@cython.final
@cython.cclass
class TextureTable:
    """Each texture's levels, as padded [y, x, RGBA] arrays. A short list repeats its last level."""

    levels: cython.pointer[Level]
    owners: object

    def __init__(self, textures: list[list[object]]) -> None:
        table = bytearray(len(textures) * LEVELS * cython.sizeof(Level))
        self.owners = (textures, table)
        self.levels = cast(cython.pointer[Level], address(table))
        at: cython.Py_ssize_t = 0
        for levels in textures:
            for index in range(LEVELS):
                if index < len(levels):
                    texels: cython.const[uint8_t][:, :, ::1] = levels[index]
                self.levels[at].texels = cast(cython.pointer[uint32_t], cython.address(texels[0, 0, 0]))
                self.levels[at].width = texels.shape[1] - 1
                self.levels[at].height = texels.shape[0] - 1
                at += 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def within(value: double, low: double, high: double) -> double:
    """NaN becomes `low`."""
    value = value if value > low else low
    return value if value < high else high


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def first_centre(edge: double, low: cython.int, high: cython.int) -> cython.int:
    """The first sample whose centre is at or past `edge`. Taking the tie is the top-left rule."""
    place: double = within(edge - 0.5, low, high)
    whole: cython.int = cast(cython.int, place)
    return whole + (whole < place)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def crossing(upper: Point, lower: Point, row: cython.int, width: cython.int) -> cython.int:
    """The first sample of a row that is on or right of an edge.

    Every triangle and clip that shares the edge gets the same answer, so nothing is missed or drawn
    twice. Dividing last keeps a centre that is exactly on the edge exactly there.
    """
    return first_centre(upper.x + (row + 0.5 - upper.y) * (lower.x - upper.x) / (lower.y - upper.y), 0, width)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def ascending(a: cython.p_const_void, b: cython.p_const_void) -> cython.int:
    return cast(cython.p_int, a)[0] - cast(cython.p_int, b)[0]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def slope(a: double, b: double, c: double, ab: Point, ac: Point, area: double) -> Slope:
    """The plane through three values at a triangle's corners; `ab` and `ac` are its sides."""
    return Slope(a, ((b - a) * ac.y - (c - a) * ab.y) / area, ((c - a) * ab.x - (b - a) * ac.x) / area)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def level_for(u: Slope, v: Slope) -> cython.int:
    """How often to halve a texture so that a sample steps over fewer than two texels."""
    # All three are squared. A squashed part is blurred at most twice as much as its sharp axis needs.
    longer: double = max(u.across * u.across + v.across * v.across, u.down * u.down + v.down * v.down)
    area: double = u.across * v.down - u.down * v.across
    step: double = min(longer, 4 * area * area / longer)
    level: cython.int = 0
    while step >= 4 and level < LEVELS - 1:
        step /= 4
        level += 1
    return level


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def on_level(plane: Slope, level: cython.int) -> Slope:
    """The same plane in a level's texels, counted from the centre of the first."""
    size: double = 1.0 / (1 << level)
    # The span loop keeps 8 bits of the fraction; half of the last one makes that a rounding.
    return Slope(plane.start * size - 0.5 + 1.0 / 512, plane.across * size, plane.down * size)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def fixed(texels: double) -> int32_t:
    return cast(int32_t, within(texels, -REACH, REACH) * ONE)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def fill(
    pixels: cython.pointer[uint32_t], start: cython.int, stop: cython.int, value: uint32_t
) -> cython.void:
    x: cython.Py_ssize_t
    for x in range(start, stop):
        pixels[x] = value


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def straighten(pixels: cython.pointer[uint32_t], count: cython.int) -> cython.void:
    """Premultiplied to straight alpha. Added light, which has no alpha, gets the least that can carry it."""
    x: cython.Py_ssize_t
    channel: cython.int
    for x in range(count):
        pixel: cython.pointer[uint8_t] = cast(cython.pointer[uint8_t], pixels + x)
        if pixel[3] == 255 or pixels[x] == 0:
            continue
        alpha: cython.uint = max(pixel[0], pixel[1], pixel[2], pixel[3])
        for channel in range(3):
            pixel[channel] = (pixel[channel] * 255 + alpha // 2) // alpha
        pixel[3] = alpha


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def average(samples: cython.pointer[uint32_t], stride: cython.Py_ssize_t, side: cython.int) -> uint32_t:
    """The rounded mean of a square of samples. Sums of 64 fit 16 bits, so two channels share a word."""
    count: uint32_t = side * side
    even: uint32_t = count // 2 * 0x10001
    odd: uint32_t = even
    x: cython.int
    y: cython.int
    for y in range(side):
        for x in range(side):
            even += samples[y * stride + x] & 0x00FF00FF
            odd += samples[y * stride + x] >> 8 & 0x00FF00FF
    even = (even & 0xFFFF) // count | (even >> 16) // count << 16
    odd = (odd & 0xFFFF) // count | (odd >> 16) // count << 16
    return even | odd << 8


@cython.final
@cython.cclass
class Rasteriser:
    """One thread's buffers for drawing one `raster.Job`."""

    owners: list  # type: ignore[type-arg]
    loop: SpanLoop
    levels: cython.pointer[Level]
    starts: cython.pointer[int32_t]
    batches: cython.pointer[Batch]
    clips: cython.pointer[Clip]
    vertices: cython.pointer[Point]
    outlines: cython.pointer[Point]
    uvs: cython.p_float
    corners: cython.pointer[int32_t]

    pictures: cython.pointer[uint32_t]
    supersample: cython.int
    width: cython.int
    height: cython.int
    background: uint32_t
    opaque: cython.bint

    # The band holds the rows from `top` up to `bottom`. Between bands it is all background.
    band: cython.pointer[uint32_t]
    stride: cython.Py_ssize_t
    band_rows: cython.int
    top: cython.int
    bottom: cython.int
    # For each of its rows, the columns drawn on.
    lefts: cython.p_int
    rights: cython.p_int
    # For each of its rows, the columns at which the current clip starts and stops showing, in order.
    gates: cython.p_int
    gate_counts: cython.p_int
    gate_room: cython.Py_ssize_t
    clip: cython.int
    brush: Brush

    def __init__(self, job: object) -> None:
        scene = job.scene
        self.owners = [job]
        self.loop = span_loop(min(job.loop, best_loop()))
        self.levels = cast(TextureTable, job.table, typecheck=True).levels
        self.starts = cast(cython.pointer[int32_t], self.hold(scene.starts))
        self.batches = cast(cython.pointer[Batch], self.hold(scene.batches))
        self.clips = cast(cython.pointer[Clip], self.hold(scene.clips))
        self.vertices = cast(cython.pointer[Point], self.hold(job.vertices))
        self.outlines = cast(cython.pointer[Point], self.hold(job.outlines))
        self.uvs = cast(cython.p_float, self.hold(scene.uvs))
        self.corners = cast(cython.pointer[int32_t], self.hold(scene.corners))
        self.pictures = cast(cython.pointer[uint32_t], self.hold(job.pictures))
        self.supersample = job.supersample
        self.height = job.pictures.shape[1] * job.supersample
        self.width = job.pictures.shape[2] * job.supersample
        self.background = cast(cython.pointer[uint32_t], address(job.background))[0]
        self.opaque = job.background[3] == 255

        self.band_rows = job.band_rows
        self.stride = self.width + SPAN_SLACK
        self.gate_room = job.longest_outline + 2
        self.band = cast(cython.pointer[uint32_t], self.words(self.band_rows * self.stride))
        self.lefts = cast(cython.p_int, self.words(self.band_rows))
        self.rights = cast(cython.p_int, self.words(self.band_rows))
        self.gate_counts = cast(cython.p_int, self.words(self.band_rows))
        self.gates = cast(cython.p_int, self.words(self.band_rows * self.gate_room))
        fill(self.band, 0, self.band_rows * self.stride, self.background)

    @cython.cfunc
    def hold(self, array: object) -> cython.p_void:
        """The start of a contiguous NumPy array, which `job` keeps alive."""
        if not array.flags.c_contiguous:
            raise ValueError("the rasteriser needs contiguous arrays")
        return address(array.reshape(-1).view("u1"))

    @cython.cfunc
    def words(self, count: cython.Py_ssize_t) -> cython.p_void:
        room = bytearray(4 * count)
        self.owners.append(room)
        return address(room)

    def draw(self, first: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> None:
        """Draws a range of bands, which are numbered through all the pictures, without the GIL."""
        bands: cython.int = (self.height + self.band_rows - 1) // self.band_rows
        number: cython.Py_ssize_t
        with cython.nogil:
            for number in range(first, stop):
                self.top = number % bands * self.band_rows
                self.bottom = min(self.top + self.band_rows, self.height)
                self.draw_band(number // bands)
                self.resolve(number // bands)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def draw_band(self, picture: cython.Py_ssize_t) -> cython.void:
        index: cython.Py_ssize_t
        at: cython.Py_ssize_t
        for index in range(self.bottom - self.top):
            self.lefts[index], self.rights[index] = self.width, 0
        self.clip = -1
        for index in range(self.starts[picture], self.starts[picture + 1]):
            batch: cython.pointer[Batch] = self.batches + index
            self.brush.light, self.brush.dark, self.brush.blend = batch.light, batch.dark, batch.blend
            points: cython.pointer[Point] = self.vertices + batch.first_vertex
            for at in range(batch.first_corner, batch.first_corner + batch.corner_count, 3):
                a: cython.int = self.corners[at]
                b: cython.int = self.corners[at + 1]
                c: cython.int = self.corners[at + 2]
                if min(points[a].y, points[b].y, points[c].y) >= self.bottom:
                    continue
                if max(points[a].y, points[b].y, points[c].y) > self.top:
                    self.triangle(batch, a, b, c)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def triangle(
        self, batch: cython.pointer[Batch], a: cython.int, b: cython.int, c: cython.int
    ) -> cython.void:
        points: cython.pointer[Point] = self.vertices + batch.first_vertex
        if points[b].y < points[a].y:
            a, b = b, a
        if points[c].y < points[b].y:
            b, c = c, b
        if points[b].y < points[a].y:
            a, b = b, a
        top: Point = points[a]
        middle: Point = points[b]
        bottom: Point = points[c]
        ab: Point = Point(middle.x - top.x, middle.y - top.y)
        ac: Point = Point(bottom.x - top.x, bottom.y - top.y)
        area: double = ab.x * ac.y - ac.x * ab.y
        if not fabs(area) > 0:
            return

        levels: cython.pointer[Level] = self.levels + batch.texture * LEVELS
        uvs: cython.p_float = self.uvs + batch.first_uv
        wide: double = levels.width
        tall: double = levels.height
        u: Slope = slope(uvs[2 * a] * wide, uvs[2 * b] * wide, uvs[2 * c] * wide, ab, ac, area)
        v: Slope = slope(uvs[2 * a + 1] * tall, uvs[2 * b + 1] * tall, uvs[2 * c + 1] * tall, ab, ac, area)
        level: cython.int = level_for(u, v) if self.supersample > 1 else 0
        mapping: Mapping = Mapping(top, on_level(u, level), on_level(v, level))
        self.brush.level = levels[level]
        if batch.clip >= 0 and batch.clip != self.clip:
            self.find_gates(batch.clip)

        turn: cython.int = first_centre(middle.y, self.top, self.bottom)
        row: cython.int
        for row in range(
            first_centre(top.y, self.top, self.bottom), first_centre(bottom.y, self.top, self.bottom)
        ):
            long_side: cython.int = crossing(top, bottom, row, self.width)
            short_side: cython.int = (
                crossing(top, middle, row, self.width)
                if row < turn
                else crossing(middle, bottom, row, self.width)
            )
            left: cython.int = min(long_side, short_side)
            right: cython.int = max(long_side, short_side)
            if batch.clip < 0:
                self.span(cython.address(mapping), row, left, right)
                continue
            gate: cython.p_int = self.gates + (row - self.top) * self.gate_room
            end: cython.p_int = gate + self.gate_counts[row - self.top]
            while gate + 1 < end and gate[0] < right:
                self.span(cython.address(mapping), row, max(left, gate[0]), min(right, gate[1]))
                gate += 2

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def find_gates(self, index: cython.int) -> cython.void:
        """Where each row of the band crosses a clip's outline. Either winding and any shape will do."""
        self.clip = index
        clip: Clip = self.clips[index]
        points: cython.pointer[Point] = self.outlines + clip.first_vertex
        row: cython.int
        at: cython.int
        for row in range(self.bottom - self.top):
            # Two more gates, at the picture's sides, swap inside and outside.
            self.gates[row * self.gate_room] = 0
            self.gates[row * self.gate_room + 1] = self.width
            self.gate_counts[row] = 2 if clip.inverse else 0
        for at in range(clip.vertex_count):
            upper: Point = points[at]
            lower: Point = points[(at + 1) % clip.vertex_count]
            if lower.y < upper.y:
                upper, lower = lower, upper
            for row in range(
                first_centre(upper.y, self.top, self.bottom), first_centre(lower.y, self.top, self.bottom)
            ):
                count: cython.p_int = self.gate_counts + (row - self.top)
                self.gates[(row - self.top) * self.gate_room + count[0]] = crossing(
                    upper, lower, row, self.width
                )
                count[0] += 1
        for row in range(self.bottom - self.top):
            qsort(
                self.gates + row * self.gate_room, self.gate_counts[row], cython.sizeof(cython.int), ascending
            )

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def span(
        self, mapping: cython.pointer[Mapping], row: cython.int, left: cython.int, right: cython.int
    ) -> cython.void:
        count: cython.int = right - left
        if count <= 0:
            return
        line: cython.int = row - self.top
        self.lefts[line] = min(self.lefts[line], left)
        self.rights[line] = max(self.rights[line], right)
        pixels: cython.pointer[uint32_t] = self.band + line * self.stride + left
        brush: cython.pointer[Brush] = cython.address(self.brush)
        x: double = left + 0.5 - mapping.top.x
        y: double = row + 0.5 - mapping.top.y
        du: double = mapping.u.across
        dv: double = mapping.v.across
        u: double = mapping.u.start + x * du + y * mapping.u.down
        v: double = mapping.v.start + x * dv + y * mapping.v.down
        if max(fabs(u), fabs(v), fabs(u + count * du), fabs(v + count * dv), fabs(du), fabs(dv)) < REACH:
            self.loop(pixels, count, brush, fixed(u), fixed(v), fixed(du), fixed(dv))
            return
        # So far outside the texture, stepping in fixed point would wrap around.
        at: cython.int
        for at in range(count):
            self.loop(pixels + at, 1, brush, fixed(u + at * du), fixed(v + at * dv), 0, 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def resolve(self, picture: cython.Py_ssize_t) -> cython.void:
        """Turns the band into finished pixels, and wipes what was drawn on it."""
        side: cython.int = self.supersample
        columns: cython.int = self.width // side
        blank: uint32_t = self.background
        straighten(cython.address(blank), 1)
        y: cython.int
        x: cython.int
        line: cython.int
        for y in range(self.top // side, self.bottom // side):
            pixels: cython.pointer[uint32_t] = self.pictures + (picture * (self.height // side) + y) * columns
            first: cython.int = y * side - self.top
            samples: cython.pointer[uint32_t] = self.band + first * self.stride
            left: cython.int = columns
            right: cython.int = 0
            for line in range(first, first + side):
                left = min(left, self.lefts[line] // side)
                right = max(right, (self.rights[line] + side - 1) // side)
            right = max(left, right)
            fill(pixels, 0, left, blank)
            if side == 1:
                memcpy(pixels + left, samples + left, 4 * (right - left))
            else:
                for x in range(left, right):
                    pixels[x] = average(samples + x * side, self.stride, side)
            fill(pixels, right, columns, blank)
            if not self.opaque:
                straighten(pixels + left, right - left)
            for line in range(first, first + side):
                fill(self.band + line * self.stride, self.lefts[line], self.rights[line], self.background)
