"""Where an attachment has paint: points scattered over its opaque texels, which follow it in any pose."""

import math
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from bonesmith.compiler.gate.rules.winding import signed_areas, undeformed
from bonesmith.engine.arrays import mesh_triangles, vertex_weights
from bonesmith.engine.draw.painter import Painter
from bonesmith.engine.layout import Kind
from bonesmith.geometry.arrays import Floats, Indices
from bonesmith.judge.lint.frames import Frames

# Specks over a whole attachment: about 25 across, so the edge of a foot is found to 0.5% of a figure.
_SPECKS = 600
_LEAST_IN_TRIANGLE = 4
_OPAQUE = 128
# The steps of the R2 sequence, which scatters points evenly and the same way on every run.
_SCATTER = np.array([0.7548776662466927, 0.5698402909980532])


class Surface:
    """One region or mesh.

    triangles  [triangle, 3]  vertex indices
    shares     [triangle]     its share of the image
    cover      [triangle]     the share of it that is opaque
    winding    [triangle]     1 or -1: which way round it runs in the image
    owners     [speck]        the triangle of each opaque speck
    """

    def __init__(self, painter: Painter, setup: Frames, slot: int, attachment: int) -> None:
        model = painter.model
        self._setup = setup
        self.slot, self.index = slot, attachment
        self.attachment = model.attachments[attachment]
        self.triangles: Indices = mesh_triangles(model, self.attachment)
        self._picture = picture = model.pictures[
            self.attachment.first_picture + self.attachment.setup_picture
        ]
        uvs = painter.uvs[picture.first_uv :][: 2 * self.attachment.vertex_count].reshape(-1, 2)
        alpha = painter.textures.alpha(picture.page)
        texels = np.nan_to_num(uvs.astype(float)) * alpha.shape[::-1]
        areas = signed_areas(texels[None], self.triangles)[0]
        self.winding: Floats = np.sign(areas)

        self.shares: Floats = np.abs(areas) / max(np.abs(areas).sum(), 1e-9)
        counts = np.maximum(_LEAST_IN_TRIANGLE, np.round(_SPECKS * self.shares)).astype(np.intp)
        owners = np.repeat(np.arange(len(counts)), counts)
        weights = _scattered(len(owners))
        spots = np.einsum("sc,scx->sx", weights, texels[self.triangles[owners]])
        x, y = np.clip(spots, 0, np.subtract(alpha.shape[::-1], 1)).astype(np.intp).T
        opaque = alpha[y, x] >= _OPAQUE
        self.owners: Indices = owners[opaque]
        self._weights = weights[opaque]
        self.cover: Floats = np.bincount(self.owners, minlength=len(counts)) / counts

    def specks(self, points: Floats, chosen: Indices | slice = slice(None)) -> Floats:
        """[..., speck, 2] in the world, from the attachment's posed vertices, [..., vertex, 2]."""
        corners, weights = self.triangles[self.owners[chosen]], self._weights[chosen]
        placed: Floats = points[..., corners[:, 0], :] * weights[:, :1]
        placed += points[..., corners[:, 1], :] * weights[:, 1:2]
        placed += points[..., corners[:, 2], :] * weights[:, 2:]
        return placed

    @cached_property
    def rest(self) -> Floats:
        """[vertex, 2]: where the setup pose puts it, whether or not it shows there."""
        shape = self.attachment
        if shape.kind == Kind.REGION:
            shape = replace(shape, first_point=self._picture.first_point)
        points: Floats = undeformed(self._setup.poses, np.zeros(1, np.intp), self.slot, shape)[0]
        return points

    @cached_property
    def pulls(self) -> tuple[Indices, Floats]:
        """The bones that move it, and [triangle, each of them]: that bone's mean weight on the corners."""
        bones, weights = vertex_weights(self._setup.model, self.slot, self.attachment)
        return bones, weights[self.triangles].mean(axis=1)

    def bones_of(self, triangles: Indices) -> list[int]:
        """The bones that pull on these triangles, strongest first."""
        bones, weights = self.pulls
        totals = weights[triangles].sum(axis=0)
        return [int(bones[each]) for each in np.argsort(-totals, kind="stable") if totals[each] > 0]


def _scattered(count: int) -> Floats:
    """[point, 3]: barycentric weights, even over a triangle."""
    pairs = (0.5 + np.arange(1, count + 1)[:, None] * _SCATTER) % 1
    pairs = np.where(pairs.sum(axis=1, keepdims=True) > 1, 1 - pairs, pairs)
    return np.column_stack([pairs, 1 - pairs.sum(axis=1)])


def side_of(area: float, size: float) -> float:
    """The side of a square of that area, as a fraction of the figure's size."""
    return math.sqrt(max(area, 0.0)) / size
