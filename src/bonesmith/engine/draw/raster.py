"""From a scene to pixels. Everything that bonesmith draws from triangles goes through here."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from bonesmith.base import limits
from bonesmith.base.cores import usable_cores
from bonesmith.base.findings import Place
from bonesmith.base.pixels import Pixels
from bonesmith.base.usage import misuse
from bonesmith.engine.draw.kernels._raster import Rasteriser, TextureTable, fastest_loop
from bonesmith.engine.draw.scene import Scene
from bonesmith.formats.viewport import Viewport

LOOPS = ("portable", "sse2", "avx2")[: fastest_loop() + 1]
"""The span loops that this processor runs, slowest first. All draw the same bytes."""

MOST_SUPERSAMPLE = 8
# Vertices snap to this fraction of a sample, so that rounding noise cannot decide a tie. It is the
# precision that OpenGL guarantees, and the one that Chromium uses when it draws in software.
SUBSAMPLES = 16
# Past this many samples from the picture, a double no longer holds such a fraction.
FARTHEST = 2.0**44
# A band of rows should stay in the second-level cache, yet be tall enough to hold whole triangles.
BAND_SAMPLES = 64 << 10
BAND_ROWS = (16, 64)
# Less work than this does not repay starting a thread.
THREAD_SAMPLES = 128 << 10
# Several helpings for each thread even out the load; more would only contend for the GIL.
HELPINGS = 8


class Job(Struct, kw_only=True):
    """What the kernel reads. Coordinates are in samples, y down; `background` is premultiplied RGBA."""

    scene: Scene
    table: TextureTable
    vertices: NDArray[np.float64]
    outlines: NDArray[np.float64]
    longest_outline: int
    pictures: Pixels
    background: bytes
    supersample: int
    band_rows: int
    loop: int


def rasterise(
    scene: Scene,
    viewport: Viewport,
    *,
    background: Sequence[int] | None = None,
    supersample: int = 1,
    threads: int | None = None,
    out: Pixels | None = None,
    loop: str = LOOPS[-1],
) -> Pixels:
    """The scene's pictures, as [picture, y, x, RGBA] with straight alpha.

    `background` is red, green, blue and optionally alpha in 0..255, or None for transparent.
    `supersample` is the number of samples along each side of a pixel; above 1, textures that are
    drawn small are filtered too. `threads` defaults to the usable cores and never changes the result.
    `out` is an earlier result to draw over, with at least as many pictures.
    Raises `Refused` for a picture over the limits.
    """
    if not 1 <= supersample <= MOST_SUPERSAMPLE:
        fix = f"give a whole number from 1 to {MOST_SUPERSAMPLE}"
        raise misuse(f"the supersampling factor is {supersample}", fix)
    pictures = _pictures(len(scene.starts) - 1, viewport, out)
    rows = min(max(BAND_SAMPLES // (viewport.pixel_width * supersample), BAND_ROWS[0]), BAND_ROWS[1])
    pixel_rows = min(rows // supersample, viewport.pixel_height)
    vertices = _projected(scene.vertices, viewport, supersample)
    vertices[np.abs(vertices) > FARTHEST] = np.nan
    job = Job(
        scene=scene,
        table=scene.textures.halved if supersample > 1 else scene.textures.plain,
        vertices=vertices,
        outlines=_projected(scene.outlines, viewport, supersample).clip(-FARTHEST, FARTHEST),
        longest_outline=int(scene.clips["vertex_count"].max(initial=0)),
        pictures=pictures,
        background=_premultiplied(background),
        supersample=supersample,
        band_rows=pixel_rows * supersample,
        loop=LOOPS.index(loop),
    )
    bands = len(pictures) * -(-viewport.pixel_height // pixel_rows)
    worthwhile = pictures.size // 4 * supersample**2 // THREAD_SAMPLES
    _share(job, bands, max(1, min(threads or usable_cores(), bands, worthwhile)))
    return pictures


def _share(job: Job, bands: int, threads: int) -> None:
    helping = max(1, bands // (threads * HELPINGS))
    firsts: Iterator[int] = iter(list(range(0, bands, helping)))

    def work(rasteriser: Rasteriser) -> None:
        for first in firsts:
            rasteriser.draw(first, min(first + helping, bands))

    others: list[threading.Thread] = []
    try:
        # If the system refuses a thread, those that did start take its share.
        with suppress(RuntimeError):
            for _ in range(threads - 1):
                thread = threading.Thread(target=work, args=(Rasteriser(job),))
                thread.start()
                others.append(thread)
        work(Rasteriser(job))
    finally:
        for thread in others:
            thread.join()


def _pictures(count: int, viewport: Viewport, out: Pixels | None) -> Pixels:
    shape = (viewport.pixel_height, viewport.pixel_width, 4)
    if min(shape) < 1:
        raise ValueError("a viewport needs at least one pixel")
    limits.IMAGE_SIDE.check(max(shape), Place(), "draw a smaller picture")
    limits.IMAGE_PIXELS.check(shape[0] * shape[1], Place(), "draw a smaller picture")
    if out is None:
        return np.empty((count, *shape), np.uint8)
    is_usable = out.dtype == np.uint8 and out.flags.c_contiguous and out.flags.writeable
    if not is_usable or out.shape[1:] != shape or len(out) < count or out.ctypes.data % 4:
        raise ValueError(f"`out` must be a writable, contiguous uint8 array of at least {[count, *shape]}")
    return out[:count]


def _projected(world: NDArray[np.float64], viewport: Viewport, supersample: int) -> NDArray[np.float64]:
    scale = viewport.scale * supersample * SUBSAMPLES
    points = np.empty(world.shape)
    with np.errstate(all="ignore"):
        points[:, 0] = world[:, 0] - viewport.x
        points[:, 1] = viewport.y + viewport.height - world[:, 1]
        points *= scale
        np.rint(points, out=points)
        points /= SUBSAMPLES
    return points


def _premultiplied(background: Sequence[int] | None) -> bytes:
    if background is None:
        return bytes(4)
    if len(background) not in (3, 4):
        raise ValueError("a background is red, green, blue and optionally alpha")
    *colour, alpha = bytes([*background, 255][:4])
    return bytes([*((channel * alpha + 127) // 255 for channel in colour), alpha])
