"""The weights layer: the art, painted in the colours of the bones that hold it."""

import math
from collections.abc import Mapping

import numpy as np

from bonesmith.base.pixels import Pixels
from bonesmith.engine.draw.raster import rasterise
from bonesmith.engine.draw.scene import Batch, scene_of
from bonesmith.engine.draw.textures import Textures
from bonesmith.formats.viewport import Viewport
from bonesmith.judge.inspect.art import SOLID, Rgbs, blend, cutouts, luma, rim
from bonesmith.judge.inspect.board import Board, Phrases
from bonesmith.judge.inspect.palette import Rgb
from bonesmith.judge.inspect.slots import record_slot
from bonesmith.judge.inspect.subject import Subject
from bonesmith.judge.overlay import HALO, INK, Points

_UNHELD = (84, 86, 94)
_TILE = 4  # texels along the side of one triangle's gradient
_MOST_KEYED = 6


def weighted_bones(subject: Subject) -> set[int]:
    """The bones whose hold is shown."""
    pictured = set(subject.pictured)
    held = {bone for slot in subject.featured if slot in pictured for bone in subject.holders(slot)}
    return set(subject.bones) or held


def paint_weights(picture: Rgbs, subject: Subject, view: Viewport, colours: Mapping[int, Rgb]) -> list[int]:
    """Returns the slots that it painted."""
    painted = []
    for slot, window, part, pixels in cutouts(subject, view):
        bones, weights = subject.weights(slot)
        tints = weights @ np.array([colours.get(bone, _UNHELD) for bone in bones]).reshape(-1, 3)
        shaded = _shaded(subject.vertices(slot), subject.triangles(slot), tints, part)
        # Darker than the bones on top, and with enough of the art's own light to recognise it.
        lit = shaded[..., :3] * (0.5 + 0.32 * luma(pixels))[..., None]
        blend(picture[window], lit, pixels[..., 3] / np.float32(255))
        blend(picture[window], HALO, 0.7 * rim(pixels[..., 3] > SOLID))
        painted.append(slot)
    return painted


def draw_weights(board: Board, subject: Subject, painted: list[int], colours: Mapping[int, Rgb]) -> None:
    rest = "; grey is held by other bones" * bool(subject.bones)
    board.key.append(f"Weights: art takes the colour of the bones that hold it, mixed by weight{rest}.")
    for slot in painted:
        bones, weights = subject.weights(slot)
        shares = sorted(zip(bones, weights.mean(axis=0).tolist(), strict=True), key=lambda pair: -pair[1])
        main = colours.get(shares[0][0], _UNHELD) if shares else _UNHELD
        mark = record_slot(board, subject, "weights", slot, main)
        mark.weights = {subject.model.bones[bone].name: round(share, 3) for bone, share in shares}
        if len(painted) <= _MOST_KEYED:
            line: Phrases = [(f"{board.spelt(mark.name)}:", INK)]
            for bone, share in shares[: 2 * _MOST_KEYED]:
                name = board.spelt(subject.model.bones[bone].name)
                line.append((f"{name} {share:.0%}", colours.get(bone, INK)))
            board.key.append(line + [("...", INK)] * (len(shares) > 2 * _MOST_KEYED))
        if len(subject.bones) == 1 and subject.bones[0] in bones and len(bones) > 1:
            _number_vertices(board, subject.vertices(slot), weights[:, bones.index(subject.bones[0])])
    if len(subject.bones) == 1:
        board.key.append("Numbers are the bone's weight at each vertex that it shares, in percent.")


def _number_vertices(board: Board, vertices: Points, weights: Points) -> None:
    for vertex, percent in zip(vertices, (100 * weights).round().tolist(), strict=True):
        if 0 < percent < 100:
            board.overlay.dot(vertex, 2, INK)
            board.note(f"{percent:.0f}", vertex, INK)


def _shaded(vertices: Points, triangles: np.ndarray, tints: Points, view: Viewport) -> Pixels:
    """Triangles that blend their corners' tints. The rasteriser only textures, so each gets a tile."""
    side = max(1, math.ceil(math.sqrt(len(triangles))))
    v, u = np.mgrid[:_TILE, :_TILE] / (_TILE - 1)
    tiles = np.full((side * side, _TILE, _TILE, 4), 255, np.uint8)
    gradients = np.einsum("cyx,tcr->tyxr", np.stack([1 - u - v, u, v]), tints[triangles])
    tiles[: len(triangles), ..., :3] = gradients.clip(0, 255)
    texture = tiles.reshape(side, side, _TILE, _TILE, 4).swapaxes(1, 2).reshape(side * _TILE, side * _TILE, 4)
    rows, columns = np.divmod(np.arange(len(triangles)), side)
    corners = np.array([(0, 0), (_TILE - 1, 0), (0, _TILE - 1)]) + 0.5
    uvs = (np.stack([columns, rows], axis=1)[:, None] * _TILE + corners) / (side * _TILE)
    batch = Batch(vertices[triangles], uvs, np.arange(triangles.size))
    return np.asarray(rasterise(scene_of(Textures([texture]), [[batch]]), view)[0])
