"""The bones layer, and the bones that other layers show."""

import math
from collections.abc import Collection, Mapping

import numpy as np

from bonesmith.geometry.arrays import nearest_on
from bonesmith.judge.inspect.board import Board
from bonesmith.judge.inspect.palette import Rgb, distinct_colours
from bonesmith.judge.inspect.subject import Subject
from bonesmith.judge.overlay import GREY, HALO, Points

_SHORTEST = 7  # pixels; a shorter bone is only a ring
_STATIONS = np.array([0.5, 0.62, 0.38, 0.74, 0.26, 0.86, 0.14, 0.0])[:, None]
_CLEAR = 9  # pixels between the places that two labels point at
_MOST_BONES = 2000


def bone_colours(subject: Subject, bones: Collection[int]) -> dict[int, Rgb]:
    order = sorted(bones)
    return distinct_colours(order, (subject.origins + subject.tips)[order] / 2)


def draw_bones(board: Board, subject: Subject, colours: Mapping[int, Rgb], others: bool) -> None:
    """Draws and names the bones that have a colour. With `others`, the rest too, in grey."""
    bones = [bone for bone in subject.active if others or bone in colours]
    bones = sorted(bones, key=lambda bone: bone in colours)[-_MOST_BONES:]
    shown = set(bones)
    for bone in bones:
        if (parent := subject.model.bones[bone].parent) in shown:
            origin = subject.origins[bone]
            link = nearest_on(origin, subject.origins[parent], subject.tips[parent]), origin
            board.overlay.line(link, (*colours.get(bone, GREY), 150), 1, dashed=True, avoided=False)
    for bone in bones:
        draw_bone(board, subject, bone, colours.get(bone, GREY), faint=bone not in colours)
    taken = board.overlay.pixels_of(subject.origins[bones])
    for bone in bones:
        place = _label_place(board, subject, bone, taken)
        if place is None:
            continue
        taken = np.vstack([taken, board.overlay.pixels_of(place)])
        each, colour = subject.model.bones[bone], colours.get(bone, GREY)
        parent_name = subject.model.bones[each.parent].name if each.parent >= 0 else None
        ends = subject.origins[bone], subject.tips[bone]
        mark = board.record("bones", each.name, colour, ends, parent=parent_name)
        board.label(mark, place, colour, minor=bone not in colours)
    board.key.append(
        "Bones: wide at the origin, pointed at the tip; a ring has no length. Dashes lead to the parent."
    )


def draw_bone(board: Board, subject: Subject, bone: int, colour: Rgb, *, faint: bool = False) -> None:
    overlay, scale = board.overlay, board.viewport.scale
    origin, tip = subject.origins[bone], subject.tips[bone]
    length = math.dist(origin, tip) * scale
    if not length >= _SHORTEST:
        overlay.ring(origin, 5, colour, 1.2 if faint else 2)
        return
    along = (tip - origin) / length * min(5.5, 2 + length / 18)
    across = np.array([-along[1], along[0]])
    kite = [origin, origin + 1.5 * along + across, tip, origin + 1.5 * along - across]
    overlay.polygon(kite, HALO, None, 2)
    overlay.polygon(kite, colour, (*colour, 60 if faint else 190), 1)
    overlay.dot(origin, 2.5, colour)


def _label_place(board: Board, subject: Subject, bone: int, taken: Points) -> Points | None:
    """A point on the bone's shaft that is in view and clear of `taken`: a joint could be either bone's."""
    origin, tip = subject.origins[bone], subject.tips[bone]
    is_ring = math.dist(origin, tip) * board.viewport.scale < _SHORTEST
    places = origin + (tip - origin) * (_STATIONS[-1:] if is_ring else _STATIONS)
    places = places[board.in_view(places)]
    if not len(places):
        return None
    gaps = np.linalg.norm(board.overlay.pixels_of(places)[:, None] - taken, axis=2).min(axis=1)
    return np.asarray(places[np.minimum(gaps, _CLEAR).argmax()])
