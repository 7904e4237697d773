"""A pose as textured triangles, for an engine that does its own drawing."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bonesmith.engine.draw.scene import Scene
from bonesmith.engine.draw.textures import Textures
from bonesmith.engine.pose.poses import Poses
from bonesmith.formats.spine.document import BLEND_MODES
from bonesmith.play.puppet.blueprint import Blueprint

_PAGES: WeakKeyDictionary[Textures, tuple[Image.Image, ...]] = WeakKeyDictionary()


class Run(NamedTuple):
    """One draw call: `indices[start:stop]`, from one page, blended as "normal", "additive", "multiply"
    or "screen"."""

    page: int
    blend: str
    start: int
    stop: int


class Triangles:
    """One frame of a puppet, back to front, already clipped. Draw both windings.

    positions  float32 [vertex, 2]    world x and y
    uvs        float32 [vertex, 2]    fractions of a page, from its top left corner
    light      float32 [vertex, 4]    the RGBA that white texels take, in 0..1, not premultiplied
    dark       float32 [vertex, 3]    the RGB that black texels take
    indices    uint32 [triangle, 3]   vertices
    runs       `Run`s that cover `indices` in order
    pages      Pillow RGBA images with straight alpha: the same objects in every frame, to upload once

    The arrays are contiguous copies, which later updates leave alone.
    """

    __slots__ = ("dark", "indices", "light", "pages", "positions", "runs", "uvs")

    positions: NDArray[np.float32]
    uvs: NDArray[np.float32]
    light: NDArray[np.float32]
    dark: NDArray[np.float32]
    indices: NDArray[np.uint32]
    runs: tuple[Run, ...]
    pages: tuple[Image.Image, ...]

    def __repr__(self) -> str:
        return f"<Triangles: {len(self.indices)} in {len(self.runs)} runs>"


class _Mesh(NamedTuple):
    """`vertices` are rows of x, y, u, v. `batch` is the row of the scene's batches for each vertex."""

    vertices: NDArray[np.float64]
    batch: NDArray[np.intp]
    indices: NDArray[np.intp]


def triangles(blueprint: Blueprint, poses: Poses) -> Triangles:
    """The first row of `poses`. Raises `Refused` if the art cannot be loaded."""
    painter = blueprint.painter()
    scene = painter.scene(poses, [0])
    mesh = _finite(_gathered(scene))
    if len(scene.clips):
        mesh = _clipped(mesh, scene)
    light, dark = (np.fmin(np.fmax(tints, 0), 1).astype(np.float32) for tints in painter.tints(poses, 0))

    result = Triangles()
    result.positions = mesh.vertices[:, :2].astype(np.float32)
    result.uvs = mesh.vertices[:, 2:].astype(np.float32)
    result.light, result.dark = light[mesh.batch], dark[mesh.batch]
    result.indices = mesh.indices.astype(np.uint32)
    result.runs = tuple(_runs(scene, mesh.batch[mesh.indices[:, 0]]))
    result.pages = _pages(painter.textures)
    return result


def _gathered(scene: Scene) -> _Mesh:
    """The scene's batches end to end, without the room between them."""
    rows = np.flatnonzero(scene.batches["corner_count"])
    batches = scene.batches[rows]
    owner, rank = _spread(batches["corner_count"])
    corners = scene.corners[batches["first_corner"][owner] + rank]
    counts = np.maximum.reduceat(corners, np.flatnonzero(rank == 0)) + 1
    indices = corners + (counts.cumsum() - counts)[owner]

    owner, rank = _spread(counts)
    u = batches["first_uv"][owner] + 2 * rank
    positions = scene.vertices[batches["first_vertex"][owner] + rank]
    vertices = np.column_stack([positions, scene.uvs[u], scene.uvs[u + 1]])
    return _Mesh(vertices, rows[owner], indices.reshape(-1, 3))


def _spread(counts: NDArray[np.integer]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For groups of these sizes, end to end: each member's group, and its place in the group."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (counts.cumsum() - counts)[owner]


def _finite(mesh: _Mesh) -> _Mesh:
    """Without the triangles that float32 cannot place, which no two GPUs treat alike."""
    fits = np.abs(mesh.vertices) <= np.finfo(np.float32).max
    if fits.all():
        return mesh
    return _used(mesh._replace(indices=mesh.indices[fits[mesh.indices].all(axis=(1, 2))]))


def _used(mesh: _Mesh) -> _Mesh:
    used, indices = np.unique(mesh.indices, return_inverse=True)
    return _Mesh(mesh.vertices[used], mesh.batch[used], indices.reshape(-1, 3))


def _clipped(mesh: _Mesh, scene: Scene) -> _Mesh:
    # Most rigs have no clip, and need not wait for shapely to load.
    from bonesmith.play.puppet.cutting import cut

    batch_of = mesh.batch[mesh.indices[:, 0]]
    clip_of = scene.batches["clip"][batch_of]
    # `sources` are the triangles that the new ones came from, and put them back in order.
    sources = [np.flatnonzero(clip_of < 0)]
    vertices, batch, indices = [mesh.vertices], [mesh.batch], [mesh.indices[sources[0]]]
    for clip, (first, count, inverse) in enumerate(scene.clips.tolist()):
        under = np.flatnonzero(clip_of == clip)
        outline = scene.outlines[first : first + count]
        whole, pieces, origins = cut(mesh.vertices[mesh.indices[under]], outline, inverse)
        fresh = sum(map(len, vertices)) + np.arange(3 * len(pieces)).reshape(-1, 3)
        sources += [under[whole], under[origins]]
        indices += [mesh.indices[under[whole]], fresh]
        vertices.append(pieces.reshape(-1, 4))
        batch.append(batch_of[under[origins]].repeat(3))
    order = np.argsort(np.concatenate(sources), kind="stable")
    return _used(_Mesh(np.concatenate(vertices), np.concatenate(batch), np.concatenate(indices)[order]))


def _runs(scene: Scene, batch_of: NDArray[np.intp]) -> Iterable[Run]:
    pages, blends = scene.batches["texture"][batch_of], scene.batches["blend"][batch_of]
    starts = np.flatnonzero(np.diff(pages * len(BLEND_MODES) + blends, prepend=-1)).tolist()
    for start, stop in pairwise([*starts, len(batch_of)]):
        yield Run(int(pages[start]), BLEND_MODES[blends[start]], start, stop)


def _pages(textures: Textures) -> tuple[Image.Image, ...]:
    if textures not in _PAGES:
        _PAGES[textures] = tuple(
            Image.frombytes("RGBa", textures.size(page), textures.pixels(page).tobytes()).convert("RGBA")
            for page in range(len(textures))
        )
    return _PAGES[textures]
