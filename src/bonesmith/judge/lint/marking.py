"""The picture of a clip's findings: each one's worst frame, whole and close up, with the fault ringed."""

from collections.abc import Sequence

import numpy as np

from bonesmith.base.pixels import Pixels
from bonesmith.formats.viewport import Viewport
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.sighting import Sighting
from bonesmith.judge.overlay import RED, YELLOW, Overlay, Points, captioned, side_by_side

PANEL = 499  # pixels: two panels and their rule are 1000 wide
MOST_SIGHTINGS = 3
# Light, so that a gap in the art shows against dark outlines and dark clothes alike.
_GROUND = np.array([226, 232, 238], np.float32)
_FADED = 0.35
# As fractions of the figure's size.
_MARGIN = 0.08
_LEAST_CLOSE_UP = 0.25
_MOST_RINGS = 12


def marked(clip: Clip, sightings: Sequence[Sighting]) -> Pixels:
    """A row for each of the first few sightings, over its message. Raises `Refused` if the art is missing."""
    with np.errstate(all="ignore"):
        rows = [_row(clip, each) for each in sightings[:MOST_SIGHTINGS]]
    picture = side_by_side(rows, columns=1)
    if rest := len(sightings) - len(rows):
        return captioned(picture, f"... and {rest} more, which the command prints.", below=True)
    return picture


def _row(clip: Clip, sighting: Sighting) -> Pixels:
    frame = min(max(sighting.frame, 0), len(clip.played) - 1)
    slots = [index for index, slot in enumerate(clip.model.slots) if slot.name in sighting.slots]
    marks = _finite(np.array(sighting.marks, float).reshape(-1, 2))
    figure = np.vstack([_art_points(clip, frame, None), marks])
    focus = marks if len(marks) else _art_points(clip, frame, slots)
    whole = _square(figure, _MARGIN * clip.size)
    close = _square(focus, _LEAST_CLOSE_UP / 2 * clip.size) if len(focus) else whole

    overview = Overlay(_art(clip, frame, whole, slots), whole)
    left, bottom, side = close.x, close.y, close.width
    corners = [(left, bottom), (left + side, bottom), (left + side, bottom + side), (left, bottom + side)]
    overview.polygon(corners, RED, width=1.5)
    detail = Overlay(_art(clip, frame, close, slots), close)
    for place in marks[:: max(1, len(marks) // _MOST_RINGS)]:
        detail.ring(place, 16, RED)
    for overlay in (overview, detail):
        _draw_bone(overlay, clip, frame, sighting.bone)
    pair = side_by_side([overview.finish(), detail.finish()])
    return captioned(pair, [(sighting.code.name, RED)], sighting.message, below=True)


def _art(clip: Clip, frame: int, view: Viewport, slots: list[int]) -> Pixels:
    """The named slots at full strength where they can be seen, and the rest faded."""

    def drawn(chosen: list[int] | None) -> Pixels:
        pictures = clip.rig.painter.draw(clip.played.poses, view, rows=[frame], slots=chosen, supersample=2)
        return np.asarray(pictures[0])

    art = drawn(None)
    strength = _FADED + (1 - _FADED) * drawn(slots)[..., 3:] / 255 if slots else 1.0
    mixed = _GROUND + (art[..., :3] - _GROUND) * (art[..., 3:] / 255 * strength)
    return np.asarray(mixed.round(), np.uint8)


def _draw_bone(overlay: Overlay, clip: Clip, frame: int, name: str | None) -> None:
    for index, bone in enumerate(clip.model.bones):
        if bone.name == name:
            world = clip.played.world[frame, index]
            overlay.line([world[4:], world[4:] + world[:2] * bone.length], YELLOW, halo=True)
            overlay.dot(world[4:], 3, YELLOW)
            overlay.label(f"bone {name}", world[4:], YELLOW, gap=20)


def _art_points(clip: Clip, frame: int, slots: list[int] | None) -> Points:
    played = clip.played
    shown = [
        slot for slot in np.flatnonzero(played.visible[frame]).tolist() if slots is None or slot in slots
    ]
    points = [played.points(slot, played.attachments[frame, slot])[frame] for slot in shown]
    return _finite(np.vstack([np.empty((0, 2)), *points]))


def _finite(points: Points) -> Points:
    return np.asarray(points[np.isfinite(points).all(axis=1)])


def _square(points: Points, margin: float) -> Viewport:
    low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else (np.zeros(2), np.zeros(2))
    side = max(float((high - low).max()) + 2 * margin, 1e-6)
    x, y = ((low + high - side) / 2).tolist()
    return Viewport(x, y, side, side, PANEL / side, PANEL, PANEL)
