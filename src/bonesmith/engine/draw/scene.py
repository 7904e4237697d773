"""What the rasteriser draws: for each picture, batches of textured triangles, back to front."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from bonesmith.engine.draw.textures import Textures
from bonesmith.formats.spine.document import BLEND_MODES

# `kernels/band.pxd` repeats these two for C.
BATCH = np.dtype(
    [
        *((name, np.int32) for name in ("first_vertex", "first_uv", "first_corner", "corner_count")),
        *((name, np.int32) for name in ("texture", "blend", "clip")),
        *((name, np.uint32) for name in ("light", "dark")),
    ]
)
CLIP = np.dtype([(name, np.int32) for name in ("first_vertex", "vertex_count", "inverse")])


class Clip(Struct, frozen=True, eq=False):
    """Shows what is inside a polygon of world x, y pairs, or if `inverse` what is outside it."""

    outline: ArrayLike
    inverse: bool = False


class Batch(Struct, frozen=True, eq=False):
    """Triangles that share a texture, tints, a blend mode and a clip.

    `vertices` are world x, y pairs, and `uvs` the matching fractions of the texture, v down.
    `triangles` index both, in threes. Tints are in 0..1 and not premultiplied: the texture's white
    becomes `light`, and its black `dark`.
    """

    vertices: ArrayLike
    uvs: ArrayLike
    triangles: ArrayLike
    texture: int = 0
    light: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)
    dark: tuple[float, float, float] = (0.0, 0.0, 0.0)
    blend: str = "normal"
    clip: Clip | None = None


class Scene(Struct, kw_only=True):
    """Batches in flat arrays. The kernel trusts every index, so make one with `scene_of` or from a model.

    Picture i has the rows of `batches` from `starts[i]` up to the next start. A row's `first_uv`
    counts numbers, its `first_vertex` pairs; `clip` is a row of `clips`, or -1. Clips index `outlines`.
    """

    textures: Textures
    starts: NDArray[np.int32]
    batches: NDArray[np.void]
    vertices: NDArray[np.float64]
    uvs: NDArray[np.float32]
    corners: NDArray[np.int32]
    clips: NDArray[np.void]
    outlines: NDArray[np.float64]


def scene_of(textures: Textures, pictures: Iterable[Iterable[Batch]]) -> Scene:
    """Raises `ValueError` for a batch whose parts do not fit together."""
    starts, rows = [0], []
    vertices, uvs, corners = [np.empty((0, 2))], [np.empty((0, 2), np.float32)], [np.empty(0, np.int32)]
    clips: dict[Clip, int] = {}
    vertex_count = corner_count = 0
    for picture in pictures:
        for batch in picture:
            vertices.append(_pairs(batch.vertices))
            with np.errstate(over="ignore"):
                uvs.append(_pairs(batch.uvs).astype(np.float32))
            corners.append(_corners(batch, len(vertices[-1]), len(uvs[-1])))
            if not 0 <= batch.texture < len(textures):
                raise ValueError(f"there is no texture {batch.texture}")
            clip = -1 if batch.clip is None else clips.setdefault(batch.clip, len(clips))
            ranges = (vertex_count, 2 * vertex_count, corner_count, len(corners[-1]))
            tints = packed_tints(np.array([batch.light]), np.array([batch.dark]))
            rows.append((*ranges, batch.texture, BLEND_MODES.index(batch.blend), clip, *np.ravel(tints)))
            vertex_count += len(vertices[-1])
            corner_count += len(corners[-1])
        starts.append(len(rows))
    clip_rows, outlines = packed_clips(list(clips))
    return Scene(
        textures=textures,
        starts=np.array(starts, np.int32),
        batches=np.array(rows, BATCH),
        vertices=np.concatenate(vertices),
        uvs=np.concatenate(uvs),
        corners=np.concatenate(corners),
        clips=clip_rows,
        outlines=outlines,
    )


def packed_tints(
    light: NDArray[np.float64], dark: NDArray[np.float64]
) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Rows of RGBA and RGB tints as the kernel takes them: premultiplied bytes, red the lowest."""
    tints = np.zeros((len(light), 8))
    tints[:, :4], tints[:, 4:7] = light, dark
    # Unlike `clip`, these turn NaN into a number.
    tints = np.fmin(np.fmax(tints, 0), 1)
    alpha = tints[:, 3].copy()
    tints[:, 3] = 1
    words = (tints * (255 * alpha[:, None]) + 0.5).astype(np.uint8).view("<u4")
    return words[:, 0], words[:, 1]


def packed_clips(clips: Sequence[Clip]) -> tuple[NDArray[np.void], NDArray[np.float64]]:
    """A scene's `clips` and `outlines`. An outline that is not finite encloses nothing."""
    rows, outlines, first = [], [np.empty((0, 2))], 0
    for clip in clips:
        outline = _pairs(clip.outline)
        count = len(outline) if np.isfinite(outline).all() else 0
        rows.append((first, count, clip.inverse))
        outlines.append(outline[:count])
        first += count
    return np.array(rows, CLIP), np.concatenate(outlines)


def _pairs(numbers: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(numbers, np.float64).reshape(-1, 2)


def _corners(batch: Batch, vertex_count: int, uv_count: int) -> NDArray[np.int32]:
    corners = np.asarray(batch.triangles, np.int64).reshape(-1)
    if uv_count != vertex_count:
        raise ValueError(f"a batch has {vertex_count} vertices but {uv_count} UVs")
    if len(corners) % 3 or ((corners < 0) | (corners >= vertex_count)).any():
        raise ValueError(f"a batch's triangles must index its {vertex_count} vertices, in threes")
    return corners.astype(np.int32)
