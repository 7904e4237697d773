"""The source skeleton beside the rig, at several moments."""

import numpy as np
from numpy.typing import NDArray

from bonesmith.author.mocap.solve.result import Retargeted
from bonesmith.base.pixels import Pixels
from bonesmith.formats.poses.clip import Clip
from bonesmith.formats.viewport import Box, framing
from bonesmith.geometry.arrays import Floats
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.rig import Rig
from bonesmith.judge.overlay import CYAN, GREY, INK, ORANGE, Overlay, captioned, side_by_side

_MOMENTS, _COLUMNS, _PANEL = 8, 4, 380
_GAP = 0.15  # legs, between the skeleton and the figure
_LIMBS = (
    ("shoulder", "elbow", "wrist", "hand"),
    ("hip", "knee", "ankle", "toe"),
)
_LINES = [
    *(([f"l_{each}" for each in limb], CYAN) for limb in _LIMBS),
    (["mid_hip", "neck", "nose"], INK),
    (["r_shoulder", "neck", "l_shoulder"], INK),
    (["r_hip", "l_hip"], INK),
    *(([f"r_{each}" for each in limb], ORANGE) for limb in _LIMBS),
]


def comparison(rig: Rig, frames: Frames, made: Retargeted, name: str, floor: float | None) -> Pixels:
    """`frames` are at `made.times`. Each panel follows the pair, at one scale; `floor` is a world height."""
    rows = _moments(made.source)
    art = [_extent(_art(frames, row)) for row in rows]
    people = [_extent(made.source.points[row]) for row in rows]
    gap = _GAP * made.leg
    # The source has a floor of its own: its lowest point goes on the figure's.
    rise = min(each.bottom for each in art) - min(each.bottom for each in people)
    left, right = (max(each.right - each.left for each in boxes) + gap for boxes in (people, art))
    bottom = min(each.bottom for each in art)
    top = max(*(each.top for each in art), *(each.top + rise for each in people))
    lines = [(np.stack([made.source.joint(each) for each in joints], 1), colour) for joints, colour in _LINES]
    panels = []
    for row, figure, person in zip(rows.tolist(), art, people, strict=True):
        edge = (figure.left + figure.right - right) / 2
        view = framing(Box(edge - left, bottom, edge + right, top), _PANEL)
        overlay = Overlay(rig.painter.draw(frames.poses, view, rows=[row], supersample=2)[0], view)
        if floor is not None:
            overlay.line([(view.x, floor), (view.x + view.width, floor)], GREY, 1, avoided=False)
        shift = edge - (left + person.left + person.right) / 2, rise
        for points, colour in lines:
            overlay.line(points[row] + shift, colour, 3, avoided=False)
        overlay.dot(made.source.joint("nose")[row] + shift, 5, INK)
        overlay.write(f"{made.times[row]:.2f} s", 6, 4)
        panels.append(overlay.finish())
    title = f"{name}: the source{', mirrored,' * made.mirrored} beside the rig"
    key = [(title, INK), ("right limbs", ORANGE), ("left limbs", CYAN)]
    return captioned(side_by_side(panels, columns=_COLUMNS), key)


def _moments(source: Clip) -> NDArray[np.intp]:
    """Its most different poses, in time order. Even steps would miss a brief wave, or beat with a walk."""
    seen = np.isfinite(source.points).all(axis=(0, 2))
    points = source.points[:, seen]
    poses = (points - points[..., :1].mean(axis=1, keepdims=True) * (1, 0)).reshape(len(points), -1)
    rows, unlike = [0], np.full(len(poses), np.inf)
    for _ in range(_MOMENTS - 1):
        unlike = np.minimum(unlike, np.linalg.norm(poses - poses[rows[-1]], axis=1))
        rows.append(int(unlike.argmax()))
    return np.unique(rows)


def _art(frames: Frames, row: int) -> Floats:
    """Its vertices in that frame, or its bones if it shows none."""
    slots = np.flatnonzero(frames.visible[row]).tolist()
    shown = [frames.points(slot, frames.attachments[row, slot])[row] for slot in slots]
    return np.concatenate(shown or [frames.origins[row]])


def _extent(points: Floats) -> Box:
    return Box(*np.nanmin(points, axis=0).tolist(), *np.nanmax(points, axis=0).tolist())
