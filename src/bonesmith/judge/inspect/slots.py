"""The slots layer, which outlines each piece of art, and the meshes layer, which shows its geometry."""

import numpy as np

from bonesmith.engine.layout import Kind
from bonesmith.formats.viewport import Viewport
from bonesmith.judge.inspect.art import SOLID, Rgbs, blend, cutouts, heart, rim
from bonesmith.judge.inspect.board import Board
from bonesmith.judge.inspect.legend import Mark
from bonesmith.judge.inspect.palette import Rgb, distinct_colours
from bonesmith.judge.inspect.subject import Subject
from bonesmith.judge.overlay import INK, Points

KINDS = ("region", "mesh", "clipping", "path", "boundingbox", "point")
_LEAST_SEEN = 12  # pixels of a slot that must show for a label to point at them
_MOST_NUMBERED = 120
_MOST_EDGES = 20_000
_CURVE = np.linspace(0, 1, 17)[:, None]
_BERNSTEIN = np.hstack(
    [(1 - _CURVE) ** 3, 3 * (1 - _CURVE) ** 2 * _CURVE, 3 * (1 - _CURVE) * _CURVE**2, _CURVE**3]
)


def slot_colours(subject: Subject) -> dict[int, Rgb]:
    slots = [slot for slot in subject.featured if len(subject.vertices(slot))]
    return distinct_colours(slots, np.array([subject.vertices(slot).mean(axis=0) for slot in slots]))


def paint_slots(picture: Rgbs, subject: Subject, view: Viewport) -> dict[int, Points]:
    """Tints and outlines each slot's art. Returns a point on each, uncovered if possible."""
    colours, places = slot_colours(subject), {}
    covered = np.zeros(picture.shape[:2], bool)
    for slot, window, part, pixels in reversed(list(cutouts(subject, view))):
        alpha = pixels[..., 3]
        shape = alpha > min(SOLID, alpha.max() // 2)
        if not shape.any():
            continue
        seen, edge = shape & ~covered[window], rim(shape)
        bold = (edge | rim(shape & ~edge)) & seen
        blend(picture[window], colours[slot], np.maximum(0.2 * seen + 0.7 * bold, 0.25 * edge))
        places[slot] = heart(seen if seen.sum() >= _LEAST_SEEN else shape, part)
        covered[window] |= alpha > SOLID
    return places


def draw_slots(board: Board, subject: Subject, places: dict[int, Points]) -> None:
    colours = slot_colours(subject)
    for slot, place in reversed(places.items()):
        board.overlay.dot(place, 2.5, colours[slot])
        board.label(record_slot(board, subject, "slots", slot, colours[slot]), place, colours[slot])
    board.key.append("Slots: each is outlined in the colour of its name, faintly where another covers it.")


def draw_meshes(board: Board, subject: Subject) -> None:
    """Regions are two triangles each and only clutter a rig that has meshes, unless they were chosen."""
    colours, pictured = slot_colours(subject), set(subject.pictured)
    slots = [slot for slot in colours if slot in pictured or subject.attachment(slot).kind > Kind.MESH]
    if not subject.slots and any(subject.attachment(slot).kind == Kind.MESH for slot in slots):
        slots = [slot for slot in slots if subject.attachment(slot).kind != Kind.REGION]
    counts = []
    for slot in slots:
        vertices, colour, kind = subject.vertices(slot), colours[slot], subject.attachment(slot).kind
        if kind <= Kind.MESH:
            places = _draw_triangles(board, vertices, subject.triangles(slot), colour)
        else:
            places = _draw_shape(board, subject, slot, colour)
        places = places[board.in_view(places)]
        if not len(places):
            continue
        mark = record_slot(board, subject, "meshes", slot, colour)
        place = places[
            np.hypot(*(places - places.mean(axis=0)).T).argmax() if kind <= Kind.MESH else len(places) // 2
        ]
        if kind > Kind.MESH or "slots" not in subject.layers:
            board.label(mark, place, colour, "" if kind == Kind.MESH else f"{KINDS[kind]} ")
        counts.append((board.spelt(mark.name), len(vertices), mark.triangles or 0))
        if len(subject.slots) == 1 and len(vertices) <= _MOST_NUMBERED:
            for index, vertex in enumerate(vertices):
                board.overlay.dot(vertex, 2, colour)
                board.note(str(index), vertex, INK)
    total = f"{sum(count[1] for count in counts)} vertices and {sum(count[2] for count in counts)} triangles"
    numbers = " Numbers are vertex indices." * (len(subject.slots) == 1)
    board.key.append(f"Meshes, named by slot: {len(counts)} shown, with {total}.{numbers}")


def record_slot(board: Board, subject: Subject, layer: str, slot: int, colour: Rgb) -> Mark:
    """Its place is the corners of its box."""
    vertices, shown, each = subject.vertices(slot), subject.attachment(slot), subject.model.slots[slot]
    return board.record(
        layer,
        each.name,
        colour,
        (vertices.min(axis=0), vertices.max(axis=0)),
        parent=subject.model.bones[each.bone].name,
        kind=KINDS[shown.kind],
        attachment=shown.name,
        triangles=shown.corner_count // 3,
    )


def path_curve(subject: Subject, slot: int) -> Points:
    """World points along a path, whose vertices come in threes: handle in, knot, handle out."""
    vertices = subject.vertices(slot)
    controls = np.vstack([vertices[1:], vertices[:2]]) if subject.attachment(slot).closed else vertices[1:-1]
    pieces = (_BERNSTEIN @ controls[at : at + 4] for at in range(0, len(controls) - 3, 3))
    return np.vstack([controls[:1], *pieces])


def _draw_triangles(board: Board, vertices: Points, triangles: np.ndarray, colour: Rgb) -> Points:
    """Returns the middles of the edges on the outline."""
    sides = np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    edges, uses = np.unique(sides, axis=0, return_counts=True)
    for edge in edges[uses > 1][:_MOST_EDGES]:
        board.overlay.line(vertices[edge], (*colour, 170), 1)
    for edge in edges[uses == 1][:_MOST_EDGES]:
        board.overlay.line(vertices[edge], colour, 1.7)
    return np.asarray(vertices[edges[uses == 1]].mean(axis=1))


def _draw_shape(board: Board, subject: Subject, slot: int, colour: Rgb) -> Points:
    """Returns points on it."""
    vertices, kind = subject.vertices(slot), subject.attachment(slot).kind
    if kind == Kind.POINT:
        board.overlay.arrow(
            vertices[0], vertices[0] + _unit(vertices[1] - vertices[0]) * 30 / board.viewport.scale, colour
        )
        board.overlay.dot(vertices[0], 4, colour)
        return vertices[:1]
    outline = path_curve(subject, slot) if kind == Kind.PATH else np.vstack([vertices, vertices[:1]])
    board.overlay.line(outline, colour, 2, dashed=True, halo=True)
    return outline


def _unit(vector: Points) -> Points:
    return vector / (float(np.hypot(*vector)) or 1)
