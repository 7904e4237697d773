"""M07: art that is pulled far out of its proportions."""

from collections.abc import Iterator

import numpy as np

from bonesmith.compiler.gate.rules.winding import signed_areas
from bonesmith.geometry.arrays import Floats, Indices
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.codes import M07_TEXTURE_STRETCHES
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.meshes.folds import folded
from bonesmith.judge.lint.meshes.patch import Patch
from bonesmith.judge.lint.meshes.surface import Surface
from bonesmith.judge.lint.meshes.view import in_view, meshes_shown, worst_frames
from bonesmith.judge.lint.seams.roles import role_of
from bonesmith.judge.lint.sighting import Sighting

STRETCH = 2.2
"""Times its length at setup. Squash and stretch stays well below."""
# It must be so many times longer than it is wide, too: art that grows evenly keeps its look.
_UNEVEN = 1.7
# The side of a square with the area that is stretched, as a share of the figure's size. A patch that is a
# small share of its mesh is usually flat colour around a control point, and must be twice as wide.
_PATCH, _SHARE = 0.03, 0.15
_MOST = 4


def look(clip: Clip) -> Iterator[Sighting]:
    frames, model = clip.played, clip.model
    found = []
    for surface, rows in meshes_shown(clip, regions=True):
        slot = model.slots[surface.slot]
        # An effect is drawn to be stretched, and art that the setup pose hides has no size to keep.
        if (
            role_of(slot.name, surface.attachment.name) == "scenery"
            or not clip.rig.setup.solid[0, surface.slot]
        ):
            continue
        factors, areas = _stretched(surface, frames, rows)
        painted = float(np.abs(signed_areas(surface.rest[None], surface.triangles)[0]) @ surface.cover)
        patch = (_PATCH * clip.size) ** 2
        least = min(max(patch, _SHARE * painted), 4 * patch)
        severity = np.where(areas.sum(axis=1) > least, np.nansum(areas * factors, axis=1), 0)
        for at in worst_frames(severity, 0):
            seen = in_view(clip, surface, int(rows[at]), areas[at])
            if seen.sum() > least:
                found.append((seen, surface, int(rows[at]), float(np.median(factors[at][seen > 0]))))
                break
    told: set[str] = set()
    for each in sorted(found, key=lambda each: -each[0].sum())[:_MOST]:
        sighting = _sighting(clip, *each)
        if (
            place := (sighting.at.pointer or "").rpartition("/")[0]
        ) not in told or "/animations/" not in place:
            told.add(place)
            yield sighting


def _factors(surface: Surface, frames: Frames, rows: Indices) -> tuple[Floats, Floats, Floats]:
    """[row, triangle]: the most and the least that it is scaled along any line, and its area at setup."""
    rest = surface.rest[surface.triangles]
    (a, c), (b, d) = (rest[:, 1] - rest[:, 0]).T, (rest[:, 2] - rest[:, 0]).T
    now = frames.points(surface.slot, surface.index)[rows][:, surface.triangles]
    one, other = now[:, :, 1] - now[:, :, 0], now[:, :, 2] - now[:, :, 0]
    twice = a * d - b * c
    x_axis = (one * d[:, None] - other * c[:, None]) / twice[:, None]
    y_axis = (other * a[:, None] - one * b[:, None]) / twice[:, None]
    turning = np.hypot(x_axis[..., 0] + y_axis[..., 1], x_axis[..., 1] - y_axis[..., 0]) / 2
    mirroring = np.hypot(x_axis[..., 0] - y_axis[..., 1], x_axis[..., 1] + y_axis[..., 0]) / 2
    return turning + mirroring, np.abs(turning - mirroring), np.abs(twice) / 2


def _stretched(surface: Surface, frames: Frames, rows: Indices) -> tuple[Floats, Floats]:
    """[row, triangle]: its stretch; and if that is too much, and no fold, its painted area at setup."""
    most, least, rest = _factors(surface, frames, rows)
    is_over = (most > STRETCH) & (most > _UNEVEN * least) & np.isfinite(most)
    is_over &= folded(surface, frames, rows) == 0
    return most, np.where(is_over, rest * surface.cover, 0)


def _sighting(clip: Clip, areas: Floats, surface: Surface, frame: int, factor: float) -> Sighting:
    patch = Patch(clip, surface, frame, areas)

    def excess(frames: Frames) -> float:
        most = _factors(surface, frames, np.array([frame]))[0][0]
        return float(np.nan_to_num(np.maximum(most - 1.3, 0))[patch.triangles] @ areas[patch.triangles])

    what = f'the art of slot "{patch.slot}" is stretched to {factor:.1f} times its length'
    fix = "move or scale it less, or spread the weights over more of the mesh"
    return patch.sighting(M07_TEXTURE_STRETCHES, what, patch.cause(excess), fix, round(factor, 2), STRETCH)
