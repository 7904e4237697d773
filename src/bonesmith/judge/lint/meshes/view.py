"""Which triangles can be seen. A fault behind other art is no fault."""

from collections.abc import Iterator

import numpy as np

from bonesmith.engine.layout import Kind
from bonesmith.geometry.arrays import Floats, Indices
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.meshes.surface import Surface
from bonesmith.judge.lint.seams.stencils import SOLID, alpha_at

_TRIED_FRAMES = 4


def meshes_shown(clip: Clip, *, regions: bool) -> Iterator[tuple[Surface, Indices]]:
    """Each piece of solid art, with the frames of `clip.played` that show it."""
    for slot, attachment, rows in clip.played.shown():
        shown = clip.model.attachments[attachment]
        if shown.corner_count and (regions or shown.kind == Kind.MESH):
            yield clip.rig.surface(slot, attachment), rows


def worst_frames(amounts: Floats, least: float) -> list[int]:
    """The indices of a few of the largest amounts above `least`, spread over the time that they last."""
    over = np.flatnonzero(amounts > least)
    if not len(over):
        return []
    runs = np.array_split(over, min(_TRIED_FRAMES, len(over)))
    return sorted((int(run[amounts[run].argmax()]) for run in runs), key=lambda at: -amounts[at])


def in_view(clip: Clip, surface: Surface, frame: int, areas: Floats) -> Floats:
    """[triangle]: those areas, less the share of each that slots in front cover."""
    frames = clip.played
    order = frames.order[frame].tolist()
    front = [
        slot
        for slot in order[order.index(surface.slot) + 1 :]
        if frames.alpha[frame, slot] > 0.9 and frames.solid[frame, slot]
    ]
    chosen = np.flatnonzero(areas[surface.owners] > 0)
    if not (front and len(chosen)):
        return areas
    specks = surface.specks(frames.points(surface.slot, surface.index)[frame], chosen)
    is_open = alpha_at(clip.rig, frames, frame, front, specks) < SOLID
    owners = surface.owners[chosen]
    return np.asarray(
        areas
        * np.bincount(owners, is_open, len(areas))
        / np.maximum(np.bincount(owners, minlength=len(areas)), 1)
    )
