"""M03: triangles with visible art that are turned over."""

from collections.abc import Iterator

import numpy as np

from bonesmith.compiler.gate.rules.winding import signed_areas
from bonesmith.geometry.arrays import Floats, Indices
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.codes import M03_MESH_FOLDS
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.meshes.patch import Patch
from bonesmith.judge.lint.meshes.surface import Surface, side_of
from bonesmith.judge.lint.meshes.view import in_view, meshes_shown, worst_frames
from bonesmith.judge.lint.sighting import Sighting

FOLD = 0.025
"""The side of a square with the folded area, as a share of the figure's size. Less is a crease."""


def look(clip: Clip) -> Iterator[Sighting]:
    meta, frames = clip.rig.meta, clip.played
    allowed = {each.slot for each in meta.invariants.deform_may_fold} if meta else set()
    for surface, rows in meshes_shown(clip, regions=False):
        if clip.model.slots[surface.slot].name in allowed:
            continue
        turned = folded(surface, frames, rows)
        seen = [
            (in_view(clip, surface, int(rows[at]), turned[at]), int(rows[at]))
            for at in worst_frames(turned.sum(axis=1), (FOLD * clip.size) ** 2)
        ]
        areas, frame = max(seen, key=lambda pair: pair[0].sum(), default=(np.zeros(1), 0))
        if side_of(areas.sum(), clip.size) > FOLD:
            yield _sighting(clip, surface, frame, areas)


def folds_in(clip: Clip, frame: int) -> bool:
    """Whether M03 would warn of this frame alone."""
    least, rows = (FOLD * clip.size) ** 2, np.array([frame])
    areas = (
        (each, folded(each, clip.played, rows)[0])
        for each, shown in meshes_shown(clip, regions=False)
        if frame in shown
    )
    return any(own.sum() > least and in_view(clip, each, frame, own).sum() > least for each, own in areas)


def folded(surface: Surface, frames: Frames, rows: Indices) -> Floats:
    """[row, triangle]: the painted area that is turned over. A mesh that is mirrored whole is not."""
    points = frames.points(surface.slot, surface.index)[rows]
    areas = np.nan_to_num(signed_areas(points, surface.triangles)) * surface.winding
    facing = np.sign(np.sign(areas) @ surface.shares)
    return np.asarray(np.maximum(-areas * facing[:, None], 0) * surface.cover)


def _sighting(clip: Clip, surface: Surface, frame: int, areas: Floats) -> Sighting:
    patch, side = Patch(clip, surface, frame, areas), side_of(areas.sum(), clip.size)
    cause = patch.cause(lambda frames: float(folded(surface, frames, np.array([frame])).sum()))
    fix = "bend it less, or spread the weights over more of the joint"
    if "deform" in cause.label:
        fix = "move the key's vertices less, so that none crosses its neighbours"
    elif cause.label.startswith("physics"):
        fix = "lower its `inertia` or `mix`, or raise its `strength`"
    what = (
        f'slot "{patch.slot}" has {len(patch.triangles)} of its triangles turned over, '
        f"showing a patch {side:.1%} of the figure's size across"
    )
    return patch.sighting(M03_MESH_FOLDS, what, cause, fix, round(side, 4), FOLD)
