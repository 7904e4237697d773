"""Attachments as the refiner's kernel draws them: faces, the bones that pull each, and blurred texels."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from bonesmith.author.fit.posing import posed, setup_stance
from bonesmith.author.fit.shot import Subject
from bonesmith.engine.arrays import influences, mesh_triangles
from bonesmith.geometry.arrays import Floats, Indices

Colours = NDArray[np.float32]
"""[y, x, RGBA], premultiplied, 0..1."""

# `kernels/layers.pxd` repeats these three for C.
FACE = np.dtype(
    [("corners", "i4", 3), ("hull", "i4"), ("first_pull", "i4"), ("pull_count", "i4"), ("uvs", "f4", (3, 2))]
)
PULL = np.dtype([("bone", "i4"), ("points", "f4", (3, 3))])
LAYER = np.dtype(
    [
        *((name, np.uintp) for name in ("texels", "faces", "pulls")),
        *((name, "i4") for name in ("width", "height", "face_count", "first_vertex", "blend")),
        *((name, "i4") for name in ("first_outline", "outline_count", "inverse")),
        *((name, "f4", 4) for name in ("light", "dark")),
    ],
    align=True,
)
REACH = 2.5
"""How many sigmas a blur spreads."""


class Sheet(NamedTuple):
    """An attachment at one blur. `row` starts a `LAYER`, and points into the arrays."""

    texels: Colours
    faces: NDArray[np.void]
    row: tuple[int, ...]


class Art:
    """One region or mesh in one slot.

    Its vertices are the sum over `bones` of `points[vertex, bone]`, a weighted x, y and 1, times that
    bone's world transform. `moments` is [bone, 3, 3]: the mean outer product of those points.
    """

    def __init__(self, subject: Subject, slot: int, attachment: int) -> None:
        model = subject.model
        mesh = model.attachments[attachment]
        picture = model.pictures[mesh.first_picture + mesh.setup_picture]
        self._page = subject.painter.textures.pixels(picture.page)
        fractions = subject.painter.uvs[picture.first_uv : picture.first_uv + 2 * mesh.vertex_count]
        self._uvs = fractions.reshape(-1, 2).astype(float) * self._page.shape[1::-1]
        self._triangles = mesh_triangles(model, mesh)
        self._slot = model.slots[slot]
        if mesh.first_span < 0:
            local = np.asarray(model.points)[2 * picture.first_point :][: 2 * mesh.vertex_count].reshape(
                -1, 2
            )
            self.bones: Indices = np.array([self._slot.bone])
            self.points: Floats = np.column_stack([local, np.ones(len(local))])[:, None]
        else:
            bound = influences(model, mesh)
            self.bones, columns = np.unique(bound.bones, return_inverse=True)
            self.points = np.zeros((mesh.vertex_count, len(self.bones), 3))
            pulls = np.column_stack([bound.offsets, np.ones(len(columns))]) * bound.weights[:, None]
            np.add.at(self.points, (bound.vertices, columns), pulls)
        self.moments = np.einsum("vbi,vbj->bij", self.points, self.points) / max(mesh.vertex_count, 1)
        self._faces, self._pulls = self._tables()
        self._density = self._texels_a_unit(subject, slot, attachment)
        self._sheets: dict[float, Sheet] = {}

    def sheet(self, blur: float) -> Sheet:
        """`blur` is a sigma in world units. With none, the texels are the page's own."""
        sigma = float(f"{blur * self._density:.2g}")
        if sigma not in self._sheets:
            texels, uvs = self._soft(sigma) if sigma else self._sharp()
            faces = self._faces.copy()
            faces["uvs"] = uvs[self._triangles] - 0.5
            addresses = (each.ctypes.data for each in (texels, faces, self._pulls))
            row = (*addresses, *texels.shape[1::-1], len(faces), self._slot.first_vertex, self._slot.blend)
            # If another thread got there first, its sheet is in use and must stay.
            self._sheets.setdefault(sigma, Sheet(texels, faces, row))
        return self._sheets[sigma]

    def _tables(self) -> tuple[NDArray[np.void], NDArray[np.void]]:
        triangles = self._triangles
        faces = np.zeros(len(triangles), FACE)
        faces["corners"] = triangles
        ends = np.sort([triangles, np.roll(triangles, -1, axis=1)], axis=0)
        _, edges, uses = np.unique(
            ends[0] * len(self._uvs) + ends[1], return_inverse=True, return_counts=True
        )
        faces["hull"] = (uses[edges].reshape(-1, 3) == 1) @ [1, 2, 4]
        face, column = np.nonzero(self.points[triangles][..., 2].any(axis=1))
        pulls = np.zeros(len(face), PULL)
        pulls["bone"], pulls["points"] = self.bones[column], self.points[triangles[face], column[:, None]]
        faces["pull_count"] = np.bincount(face, minlength=len(faces))
        faces["first_pull"] = faces["pull_count"].cumsum() - faces["pull_count"]
        return faces, pulls

    def _texels_a_unit(self, subject: Subject, slot: int, attachment: int) -> float:
        stance = setup_stance(subject)
        stance.attachments[slot] = attachment
        world = np.reshape(posed(subject, [stance]).slot_vertices(0, slot), (-1, 2))
        texels, units = (_area(each[self._triangles]) for each in (self._uvs, world))
        # A part that is scaled to nothing at setup says nothing of the size that it is shown at.
        return math.sqrt(texels / units) if units > texels / 400 else 1.0

    def _sharp(self) -> tuple[Colours, Floats]:
        height, width = self._page.shape[:2]
        uvs = self._uvs.clip(0, (width, height))
        low, high = np.floor(uvs.min(axis=0)).astype(int) - 1, np.ceil(uvs.max(axis=0)).astype(int) + 1
        rows, columns = np.arange(low[1], high[1]), np.arange(low[0], high[0])
        texels = self._page[rows.clip(0, height - 1)][:, columns.clip(0, width - 1)]
        return np.ascontiguousarray(texels / np.float32(255)), self._uvs - low

    def _soft(self, sigma: float) -> tuple[Colours, Floats]:
        texels, uvs = self._sharp()
        # The page may hold other art just outside the hull. Four samples a side find the hull's edge.
        fine = 4 if texels.size < 1 << 18 else 1
        mask = Image.new("L", (texels.shape[1] * fine, texels.shape[0] * fine))
        pen = ImageDraw.Draw(mask)
        for triangle in (uvs[self._triangles] * fine).reshape(-1, 6).tolist():
            pen.polygon(triangle, fill=255)
        texels *= np.asarray(mask.reduce(fine))[..., None] / np.float32(255)
        step = max(1, int(sigma / 1.2))
        margin = math.ceil(REACH * sigma / step) + 1
        return blurred(texels, sigma, step, margin), uvs / step + margin


def blurred(colours: Colours, sigma: float, step: int, margin: int = 0) -> Colours:
    """With a pixel for every `step` along a side, and `margin` more all round. Outside is all zero."""
    for _ in range(2):
        size = len(colours)
        centres = (np.arange(-margin, -(-size // step) + margin) + 0.5) * step - 0.5
        spread = math.ceil(REACH * sigma + 1)
        taps = np.arange(-spread, spread + 1) + math.floor(centres[0])
        weights = np.exp(-0.5 * ((taps - centres[0]) / max(sigma, 0.1)) ** 2)
        last = (len(centres) - 1) * step
        padded = np.zeros((last + len(taps), *colours.shape[1:]), np.float32)
        padded[-taps[0] :][:size] = colours[: len(padded) + taps[0]]
        total = np.zeros((len(centres), *colours.shape[1:]), np.float32)
        for tap, weight in enumerate((weights / weights.sum()).tolist()):
            total += weight * padded[tap : tap + last + 1 : step]
        colours = total.transpose(1, 0, 2)
    return np.ascontiguousarray(colours)


def _area(triangles: Floats) -> float:
    return float(np.abs(np.linalg.det(triangles[:, 1:] - triangles[:, :1])).sum() / 2)
