"""M02: background showing through a joint that is closed at setup.

Two points that coincide inside a joint at setup are followed, one on each part. However a rounded joint
turns, the line between them stays on paint. If it crosses background, the joint has opened.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bonesmith.geometry.arrays import Floats
from bonesmith.judge.lint.causes import blame
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.codes import M02_SEAM_OPENS
from bonesmith.judge.lint.meshes.view import worst_frames
from bonesmith.judge.lint.seams.body import body_of
from bonesmith.judge.lint.seams.detached import adrift
from bonesmith.judge.lint.seams.stencils import SOLID, alpha_at
from bonesmith.judge.lint.seams.strain import Strain, strains_of
from bonesmith.judge.lint.sighting import Sighting, Skip, points_of, units

OPEN = 0.006
"""Of the figure's size: a wider strip of background is seen."""
# This share of a seam's lines must cross it. One or two graze the outside of any bent joint.
_SHARE = 0.3
_STEPS = 24
_MOST = 4


class Opening(NamedTuple):
    width: float
    frame: int
    middle: Floats
    strain: Strain


def look(clip: Clip) -> Iterator[Sighting]:
    if not body_of(clip.rig).ties:
        raise Skip("no two parts meet in the setup pose")
    gone = {each.tie.child.bone for each in adrift(clip)}
    strains = [each for each in strains_of(clip) if each.tie.is_joint and each.tie.child.bone not in gone]
    by_frame: dict[int, list[Strain]] = {}
    for strain in strains:
        if strain.tie.child.role != "prop" or clip.loop:
            widths = np.quantile(strain.apart[:, : len(strain.tie.seam)], 1 - _SHARE, axis=1)
            for frame in worst_frames(widths, OPEN * clip.size):
                by_frame.setdefault(frame, []).append(strain)
    openings = [each for frame, some in by_frame.items() for each in _openings(clip, frame, some)]
    worst = {each.strain.tie.child.bone: each for each in sorted(openings, key=lambda each: each.width)}
    told: set[object] = set()
    for opening in sorted(worst.values(), key=lambda each: -each.width)[:_MOST]:
        sighting = _sighting(clip, opening)
        if sighting.at not in told:
            told.add(sighting.at)
            yield sighting


def opens_in(clip: Clip, frame: int) -> bool:
    """Whether some joint is open in this frame."""
    strains = [
        each for each in strains_of(clip) if each.tie.is_joint and each.apart[frame].max() > OPEN * clip.size
    ]
    return bool(strains) and any(_openings(clip, frame, strains))


def _openings(clip: Clip, frame: int, strains: list[Strain]) -> Iterator[Opening]:
    along = ((np.arange(_STEPS) + 0.5) / _STEPS)[:, None]
    lines = [
        each.on_host[frame, : len(each.tie.seam), None] * (1 - along)
        + each.on_child[frame, : len(each.tie.seam), None] * along
        for each in strains
    ]
    frames = clip.played
    figure = set(np.flatnonzero(frames.solid[frame]).tolist()) - body_of(clip.rig).scenery
    is_bare = alpha_at(clip.rig, frames, frame, figure, np.concatenate(lines)) < SOLID // 2
    for strain, points, bare in zip(
        strains, lines, np.split(is_bare, np.cumsum([len(each) for each in lines])), strict=False
    ):
        widths = bare.mean(axis=1) * strain.apart[frame, : len(points)]
        if (width := float(np.quantile(widths, 1 - _SHARE))) > OPEN * clip.size:
            widest = int(widths.argmax())
            yield Opening(width, frame, points[widest][bare[widest]].mean(axis=0), strain)


def _sighting(clip: Clip, opening: Opening) -> Sighting:
    strain, time = opening.strain.measured(opening.frame), float(clip.played.times[opening.frame])
    child, host = strain.tie.child, strain.tie.host
    cause = blame(clip, strain.bones(), [child.slot, host.slot], time, strain.measure)
    return Sighting(
        code=M02_SEAM_OPENS,
        animation=clip.animation,
        time=time,
        frame=opening.frame,
        slots=(child.name, host.name),
        bone=cause.bone,
        bones=(clip.model.bones[child.bone].name,),
        message=(
            f'{clip.when(time)}: background shows between slots "{child.name}" and "{host.name}", '
            f"{units(opening.width, clip.size)} wide; the cause is {cause.label}"
        ),
        at=cause.at,
        fix=(
            "move it less; or put the bone's origin in the middle of the overlap, and "
            "round the art off around it"
        ),
        found=round(opening.width, 2),
        required=f"at most {OPEN * clip.size:.3g}",
        marks=points_of(opening.middle),
    )
