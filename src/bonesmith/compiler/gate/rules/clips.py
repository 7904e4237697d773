"""Clipping polygons, which runtimes triangulate on the assumption that they do not cross themselves."""

from collections.abc import Iterator

from bonesmith.compiler.gate.subject import Skip, Subject, Waivable, target_of
from bonesmith.formats.spine.attachments import Entry
from bonesmith.formats.spine.codes import A33_VERTEX_ATTACHMENT_GEOMETRY

Point = tuple[float, float]
# A vertex nearer than this to an edge, in skeleton units, only touches it: editors write two decimals.
_TOUCHING = 0.01
# A real outline has a few edges over any x. This bounds the work on one that does not.
_MOST_PAIRS = 1_000_000


def outlines_are_simple(subject: Subject) -> Iterator[Waivable]:
    for entry in subject.entries.values():
        clip = entry.attachment
        # Runtimes clip by the convex hull of a convex or inverse clip, whatever its order.
        if clip.type != "clipping" or clip.convex or clip.inverse:
            continue
        if edges := first_crossing(_setup_outline(subject, entry)):
            finding = A33_VERTEX_ATTACHMENT_GEOMETRY.fail(
                f"{entry.label} crosses itself: the edges from vertices {edges[0]} and {edges[1]} cross",
                entry.place / "vertices",
                found=list(edges),
                required="an outline that does not cross itself",
                fix="list the vertices in order around the outline",
            )
            yield Waivable(target_of(entry), finding)


def _setup_outline(subject: Subject, entry: Entry) -> list[Point]:
    if entry.attachment.is_weighted:
        return subject.setup_points(entry) if entry.address in subject.weights else []
    run = entry.attachment.vertices or []
    return list(zip(run[::2], run[1::2], strict=True))


def first_crossing(outline: list[Point]) -> tuple[int, int] | None:
    """The first vertices of two edges that cut each other, by a sweep from left to right."""
    edges = list(zip(outline, outline[1:] + outline[:1], strict=True))
    spans = sorted((min(start[0], end[0]), max(start[0], end[0]), i) for i, (start, end) in enumerate(edges))
    active: list[tuple[float, int]] = []
    pairs = 0
    for left, right, index in spans:
        active = [span for span in active if span[0] >= left]
        pairs += len(active)
        if pairs > _MOST_PAIRS:
            raise Skip(f"a clip of {len(outline)} vertices is too intricate to test for crossings")
        for _, other in active:
            if _straddles(edges[index], edges[other]) and _straddles(edges[other], edges[index]):
                return min(index, other), max(index, other)
        active.append((right, index))
    return None


def _straddles(line: tuple[Point, Point], ends: tuple[Point, Point]) -> bool:
    """Whether the ends lie clearly on opposite sides of the line."""
    (x, y), (to_x, to_y) = line
    first, second = ((to_x - x) * (end_y - y) - (to_y - y) * (end_x - x) for end_x, end_y in ends)
    margin = _TOUCHING * (abs(to_x - x) + abs(to_y - y))
    return min(first, second) < -margin and max(first, second) > margin
