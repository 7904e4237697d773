"""Drawing poses."""

import copy
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bonesmith.base.pixels import Pixels
from bonesmith.engine.arrays import world_vertices
from bonesmith.engine.draw.clipping import clip_runs
from bonesmith.engine.draw.raster import rasterise
from bonesmith.engine.draw.scene import BATCH, Clip, Scene, packed_clips, packed_tints
from bonesmith.engine.draw.textures import Textures, page_textures
from bonesmith.engine.layout import BLOCK, Kind, SlotField
from bonesmith.engine.model import Model
from bonesmith.engine.pose.poses import Poses
from bonesmith.formats.spine.export import Export
from bonesmith.formats.viewport import Box, Viewport

_Indices = NDArray[np.intp]
_Numbers = NDArray[np.float64]


class Painter:
    """Draws the poses of one model. Drawing does not change it, so threads can share it."""

    def __init__(self, model: Model, art: Export | Textures) -> None:
        """`art` is the model's pages in order, or the export to load them from.

        Raises `Refused` with a finding for each page of an export that is missing or damaged.
        """
        self.model = model
        self.textures = art if isinstance(art, Textures) else page_textures(art)
        self.uvs = _page_fractions(model, self.textures)
        self._first_vertex = _column(slot.first_vertex for slot in model.slots)
        self._blend = _column(slot.blend for slot in model.slots)
        self._has_dark = _column(slot.has_dark for slot in model.slots)
        self._first_uv = _column(picture.first_uv for picture in model.pictures)
        self._page = _column(picture.page for picture in model.pictures)
        self._first_corner = _column(each.first_corner for each in model.attachments)
        self._corner_count = _column(each.corner_count for each in model.attachments)
        self._colour = np.array([each.color for each in model.attachments]).reshape(-1, 4)
        # The extra last entry answers for -1, no attachment.
        self._is_clip = np.array([*(each.kind == Kind.CLIP for each in model.attachments), False])

    def for_variant(self, model: Model) -> "Painter":
        """For a model that differs only in how it moves. The pages are shared."""
        painter = copy.copy(self)
        painter.model = model
        return painter

    def draw(
        self,
        poses: Poses,
        viewport: Viewport,
        *,
        rows: Sequence[int] | None = None,
        background: Sequence[int] | None = None,
        supersample: int = 1,
        slots: Collection[int] | None = None,
        threads: int | None = None,
        out: Pixels | None = None,
    ) -> Pixels:
        """One picture for each of `rows` (default: all filled), as [row, y, x, RGBA] with straight alpha.

        `slots` are the indices of those to show; clips apply regardless. `rasterise` explains the rest.
        """
        scene = self.scene(poses, rows, slots)
        return rasterise(
            scene, viewport, background=background, supersample=supersample, threads=threads, out=out
        )

    def scene(
        self, poses: Poses, rows: Sequence[int] | None = None, slots: Collection[int] | None = None
    ) -> Scene:
        """What `draw` rasterises: a copy, which outlasts the next batch of poses."""
        model = self.model
        if poses.model is not model:
            raise ValueError("the poses are of another model")
        chosen = np.arange(poses.count) if rows is None else np.arange(poses.count)[_column(rows)]
        order = _by_slot(poses, poses.order)[chosen]
        clips, clip_at = self._clips(poses, chosen, order)
        picture, place = np.nonzero(_visible(poses, slots)[chosen[:, None], order])
        row, slot = chosen[picture], order[picture, place]
        attachment = _by_slot(poses, poses.attachments)[row, slot]
        region = _by_slot(poses, poses.pictures)[row, slot]

        batches = np.empty(len(slot), BATCH)
        batches["first_vertex"] = picture * model.vertex_count + self._first_vertex[slot]
        batches["first_uv"] = self._first_uv[region]
        batches["first_corner"] = self._first_corner[attachment]
        batches["corner_count"] = self._corner_count[attachment]
        batches["texture"] = self._page[region]
        batches["blend"] = self._blend[slot]
        batches["clip"] = clip_at[picture, place]
        batches["light"], batches["dark"] = packed_tints(*self._light_and_dark(poses, row, slot))
        clip_rows, outlines = packed_clips(clips)
        return Scene(
            textures=self.textures,
            starts=np.searchsorted(picture, np.arange(len(chosen) + 1)).astype(np.int32),
            batches=batches,
            vertices=world_vertices(poses)[chosen].reshape(-1, 2),
            uvs=self.uvs,
            corners=np.asarray(model.triangles, np.int32),
            clips=clip_rows,
            outlines=outlines,
        )

    def tints(self, poses: Poses, row: int) -> tuple[_Numbers, _Numbers]:
        """The light RGBA and dark RGB of each batch in a row's scene, before they are packed."""
        order = _by_slot(poses, poses.order)[row]
        return self._light_and_dark(poses, row, order[_visible(poses, None)[row, order]])

    def _light_and_dark(
        self, poses: Poses, row: _Indices | int, slot: NDArray[np.integer]
    ) -> tuple[_Numbers, _Numbers]:
        tints = _tints(poses)[row, slot]
        return (
            tints[:, : SlotField.ALPHA + 1] * self._colour[_by_slot(poses, poses.attachments)[row, slot]],
            tints[:, SlotField.DARK_RED : SlotField.DARK_BLUE + 1] * self._has_dark[slot, None],
        )

    def reach(self, poses: Poses) -> Box | None:
        """`drawn_bounds` of the first row, quick enough to ask of every figure in every frame."""
        shown = np.frombuffer(poses.attachments, np.int32, len(self.model.slots))
        slot, rank = self._vertex_places
        points = np.frombuffer(poses.vertices, np.complex128, len(slot))
        points = points[(rank < self._drawn_count[shown][slot]) & np.isfinite(points)]
        if not len(points):
            return None
        x, y = points.real, points.imag
        return Box(float(x.min()), float(y.min()), float(x.max()), float(y.max()))

    @cached_property
    def _vertex_places(self) -> tuple[_Indices, _Indices]:
        """For each vertex of a pose: the slot that has room for it, and its place in that room."""
        vertices = np.arange(self.model.vertex_count)
        slot = np.searchsorted(self._first_vertex, vertices, side="right") - 1
        return slot, vertices - self._first_vertex[slot]

    @cached_property
    def _drawn_count(self) -> _Indices:
        """The vertices that each attachment draws; the extra last entry answers for -1."""
        return _column(
            [*(each.vertex_count * bool(each.picture_count) for each in self.model.attachments), 0]
        )

    def _clips(self, poses: Poses, rows: _Indices, order: NDArray[np.int32]) -> tuple[list[Clip], _Indices]:
        """The clips in force, and the index of the one at each place of `order`, or -1."""
        clips: list[Clip] = []
        clip_at = np.full(order.shape, -1)
        shows_clip = self._is_clip[_by_slot(poses, poses.attachments)[rows[:, None], order]]
        for picture in np.flatnonzero(shows_clip.any(axis=1)).tolist():
            places = np.flatnonzero(shows_clip[picture]).tolist()
            for start, stop, clip in clip_runs(poses, int(rows[picture]), places):
                clip_at[picture, start:stop] = len(clips)
                clips.append(clip)
        return clips, clip_at


def drawn_bounds(poses: Poses, slots: Collection[int] | None = None) -> Box | None:
    """The box around every finite region and mesh vertex of the filled rows, or None if there is none.

    Clips and tints are ignored, so a part that fades in does not move the frame.
    """
    model = poses.model
    row, slot = np.nonzero(_pictured(poses, slots))
    attachments = _by_slot(poses, poses.attachments)[row, slot]
    counts = _column(each.vertex_count for each in model.attachments)[attachments]
    firsts = row * model.vertex_count + _column(each.first_vertex for each in model.slots)[slot]
    indices = np.repeat(firsts - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
    x, y = (world_vertices(poses).reshape(-1, 2)[:, axis][indices] for axis in (0, 1))
    finite = np.isfinite(x) & np.isfinite(y)
    if not finite.any():
        return None
    x, y = x[finite], y[finite]
    return Box(float(x.min()), float(y.min()), float(x.max()), float(y.max()))


def backdrop_slots(poses: Poses, slots: Collection[int] | None = None) -> set[int]:
    """The visible additive, multiply and screen slots: a transparent picture only approximates these."""
    visible = np.flatnonzero(_visible(poses, slots).any(axis=0)).tolist()
    return {slot for slot in visible if poses.model.slots[slot].blend}


def _page_fractions(model: Model, textures: Textures) -> NDArray[np.float32]:
    """The model's UVs, which are left in pixels along a side of a page whose size is not declared."""
    uvs = np.array(model.uvs, np.float32)
    for each in model.attachments:
        for picture in model.pictures[each.first_picture : each.first_picture + each.picture_count]:
            page = model.pages[picture.page]
            if not (page.width and page.height):
                width, height = textures.size(picture.page)
                pairs = uvs[picture.first_uv : picture.first_uv + 2 * each.vertex_count].reshape(-1, 2)
                pairs /= (1 if page.width else width, 1 if page.height else height)
    return uvs


def _pictured(poses: Poses, slots: Collection[int] | None) -> NDArray[np.bool_]:
    """[row, slot]: whether it is among `slots` and shows a region or a mesh."""
    pictured = _by_slot(poses, poses.pictures) >= 0
    if slots is not None:
        pictured &= np.isin(np.arange(pictured.shape[1]), _column(slots))
    return pictured


def _visible(poses: Poses, slots: Collection[int] | None) -> NDArray[np.bool_]:
    return _pictured(poses, slots) & (_tints(poses)[:, :, SlotField.ALPHA] > 0)


def _by_slot(poses: Poses, table: Sequence[int]) -> NDArray[np.int32]:
    return np.asarray(table, np.int32).reshape(poses.capacity, len(poses.model.slots))[: poses.count]


def _tints(poses: Poses) -> NDArray[np.float64]:
    """[row, slot, `SlotField`]."""
    model = poses.model
    blocks = np.asarray(poses.values).reshape(poses.capacity, len(model.setup) // BLOCK, BLOCK)
    return blocks[: poses.count, len(model.bones) : len(model.bones) + len(model.slots)]


def _column(numbers: Iterable[int]) -> _Indices:
    return np.fromiter(numbers, np.intp)
