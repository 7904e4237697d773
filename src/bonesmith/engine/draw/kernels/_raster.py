"""The triangle rasteriser.

A picture is drawn a band of rows at a time, in a buffer that stays in the processor's cache, and
then copied out. A pixel's value does not depend on where the bands fall, so threads can share a picture.

Coordinates are in samples, y down; `supersample` samples make the side of a pixel. Any coordinate is
safe, NaN included, but indices are trusted: `scene` proves them.
"""

import cython
from cython import cast, double
from cython.cimports.bonesmith.engine.draw.kernels._clip import find_gates
from cython.cimports.bonesmith.engine.draw.kernels._resolve import resolve
from cython.cimports.bonesmith.engine.draw.kernels.band import (
    Band,
    Batch,
    Clip,
    Point,
    crossing,
    fill,
    first_row,
    within,
)
from cython.cimports.bonesmith.engine.draw.kernels.spans import (
    SPAN_SLACK,
    Brush,
    Level,
    Span,
    SpanLoop,
    best_loop,
    span_loop,
)
from cython.cimports.libc.math import fabs
from cython.cimports.libc.stdint import int32_t, uint8_t, uint32_t

# Halving the largest texture 15 times leaves one texel.
LEVELS = cython.declare(cython.int, 16)
# The largest texel coordinate that 16.16 fixed point holds, with room for rounding.
REACH = cython.declare(double, 32767.0)
# Working out spans ahead of drawing them keeps both loops tight.
QUEUE = cython.declare(cython.int, 64)

# A texel coordinate across a triangle: its value at the top corner, and its change for one sample.
Slope = cython.struct(start=double, across=double, down=double)
# `is_far` marks one that reaches so far outside the texture that fixed point would wrap around.
Mapping = cython.struct(top=Point, u=Slope, v=Slope, is_far=cython.bint)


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
    return cast(int32_t, within(texels, -REACH, REACH) * 65536.0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def reach(plane: Slope, ab: Point, ac: Point) -> double:
    """The largest size of a coordinate at a triangle's corners, or of its step across."""
    at_b: double = plane.start + ab.x * plane.across + ab.y * plane.down
    at_c: double = plane.start + ac.x * plane.across + ac.y * plane.down
    return max(fabs(plane.start), fabs(at_b), fabs(at_c), fabs(plane.across))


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
    picture_size: cython.Py_ssize_t
    height: cython.int
    band_rows: cython.int

    band: Band
    brush: Brush
    mapping: Mapping
    queue: cython.pointer[Span]
    queued: cython.int
    # The clip that the band's gates are for, or -1.
    clip: cython.int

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
        self.picture_size = job.pictures.shape[1] * job.pictures.shape[2]
        self.height = job.pictures.shape[1] * job.supersample
        self.band_rows = job.band_rows
        self.queue = cast(cython.pointer[Span], self.words(QUEUE * cython.sizeof(Span) // 4))

        band: cython.pointer[Band] = cython.address(self.band)
        band.supersample = job.supersample
        band.width = job.pictures.shape[2] * job.supersample
        band.background = cast(cython.pointer[uint32_t], address(job.background))[0]
        band.stride = band.width + SPAN_SLACK
        band.gate_room = job.longest_outline + 2
        band.samples = cast(cython.pointer[uint32_t], self.words(self.band_rows * band.stride))
        band.lefts = cast(cython.p_int, self.words(self.band_rows))
        band.rights = cast(cython.p_int, self.words(self.band_rows))
        band.gate_counts = cast(cython.p_int, self.words(self.band_rows))
        band.gates = cast(cython.p_int, self.words(self.band_rows * band.gate_room))
        fill(band.samples, 0, self.band_rows * band.stride, band.background)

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
                self.band.top = number % bands * self.band_rows
                self.band.bottom = min(self.band.top + self.band_rows, self.height)
                self.draw_band(number // bands)
                resolve(cython.address(self.band), self.pictures + number // bands * self.picture_size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def draw_band(self, picture: cython.Py_ssize_t) -> cython.void:
        index: cython.Py_ssize_t
        at: cython.Py_ssize_t
        for index in range(self.band.bottom - self.band.top):
            self.band.lefts[index], self.band.rights[index] = self.band.width, 0
        self.clip = -1
        for index in range(self.starts[picture], self.starts[picture + 1]):
            batch: cython.pointer[Batch] = self.batches + index
            self.brush.light, self.brush.dark, self.brush.blend = batch.light, batch.dark, batch.blend
            points: cython.pointer[Point] = self.vertices + batch.first_vertex
            for at in range(batch.first_corner, batch.first_corner + batch.corner_count, 3):
                a: cython.int = self.corners[at]
                b: cython.int = self.corners[at + 1]
                c: cython.int = self.corners[at + 2]
                if min(points[a].y, points[b].y, points[c].y) >= self.band.bottom:
                    continue
                if max(points[a].y, points[b].y, points[c].y) > self.band.top:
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
        if not self.map_texture(batch, a, b, c):
            return
        band: cython.pointer[Band] = cython.address(self.band)
        if batch.clip >= 0 and batch.clip != self.clip:
            self.clip = batch.clip
            clip: Clip = self.clips[batch.clip]
            find_gates(band, self.outlines + clip.first_vertex, clip.vertex_count, clip.inverse)
        self.trapezoid(points[a], points[c], points[a], points[b], batch.clip >= 0)
        self.trapezoid(points[a], points[c], points[b], points[c], batch.clip >= 0)
        self.flush()

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def map_texture(
        self, batch: cython.pointer[Batch], a: cython.int, b: cython.int, c: cython.int
    ) -> cython.bint:
        """Sets the mapping and the brush for a triangle. False if it has no area, or a corner that is NaN."""
        points: cython.pointer[Point] = self.vertices + batch.first_vertex
        ab: Point = Point(points[b].x - points[a].x, points[b].y - points[a].y)
        ac: Point = Point(points[c].x - points[a].x, points[c].y - points[a].y)
        area: double = ab.x * ac.y - ac.x * ab.y
        if not fabs(area) > 0:
            return False
        levels: cython.pointer[Level] = self.levels + batch.texture * LEVELS
        uvs: cython.p_float = self.uvs + batch.first_uv
        wide: double = levels.width
        tall: double = levels.height
        u: Slope = slope(uvs[2 * a] * wide, uvs[2 * b] * wide, uvs[2 * c] * wide, ab, ac, area)
        v: Slope = slope(uvs[2 * a + 1] * tall, uvs[2 * b + 1] * tall, uvs[2 * c + 1] * tall, ab, ac, area)
        level: cython.int = level_for(u, v) if self.band.supersample > 1 else 0
        self.mapping.top = points[a]
        self.mapping.u = on_level(u, level)
        self.mapping.v = on_level(v, level)
        self.mapping.is_far = max(reach(u, ab, ac), reach(v, ab, ac)) > REACH
        self.brush.level = levels[level]
        self.brush.du = fixed(self.mapping.u.across)
        self.brush.dv = fixed(self.mapping.v.across)
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def trapezoid(
        self, top: Point, bottom: Point, upper: Point, lower: Point, clipped: cython.bint
    ) -> cython.void:
        """The rows between a triangle's tallest side, `top` to `bottom`, and one of the other two."""
        band: cython.pointer[Band] = cython.address(self.band)
        row: cython.int
        for row in range(first_row(band, upper.y), first_row(band, lower.y)):
            tall_side: cython.int = crossing(band, top, bottom, row)
            short_side: cython.int = crossing(band, upper, lower, row)
            left: cython.int = min(tall_side, short_side)
            right: cython.int = max(tall_side, short_side)
            if not clipped:
                self.span(row, left, right)
                continue
            gate: cython.p_int = band.gates + (row - band.top) * band.gate_room
            end: cython.p_int = gate + band.gate_counts[row - band.top]
            while gate + 1 < end and gate[0] < right:
                self.span(row, max(left, gate[0]), min(right, gate[1]))
                gate += 2

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def span(self, row: cython.int, left: cython.int, right: cython.int) -> cython.void:
        line: cython.int = row - self.band.top
        self.band.lefts[line] = min(self.band.lefts[line], left)
        self.band.rights[line] = max(self.band.rights[line], right)
        u: Slope = self.mapping.u
        v: Slope = self.mapping.v
        y: double = row + 0.5 - self.mapping.top.y
        while left < right:
            x: double = left + 0.5 - self.mapping.top.x
            span: cython.pointer[Span] = self.queue + self.queued
            span.pixels = self.band.samples + line * self.band.stride + left
            span.count = 1 if self.mapping.is_far else right - left
            span.u = fixed(u.start + y * u.down + x * u.across)
            span.v = fixed(v.start + y * v.down + x * v.across)
            left += span.count
            self.queued += 1
            if self.queued == QUEUE:
                self.flush()

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def flush(self) -> cython.void:
        self.loop(cython.address(self.brush), self.queue, self.queued)
        self.queued = 0
