"""The binary layout of an attachment's vertices, and of a mesh's triangles."""

from bonesmith.formats.spine.attachments import influences
from bonesmith.formats.spine.binary.layout import Item, Step, keep, stated
from bonesmith.formats.spine.binary.sink import Sink
from bonesmith.formats.spine.binary.source import Source

# A triangle with no area, which draws nothing.
_FILLER = [0, 0, 0]
_INFLUENCE_BYTES = 13


def outline(weighted: int, totalled: bool) -> Step:
    """The vertices of a bounding box, path or clip.

    `weighted` is the flag that says so. `totalled`, as in 4.3, a weighted run starts with its size.
    """

    def read(source: Source, item: Item) -> None:
        item["vertexCount"], item["vertices"] = _read_vertices(source, weighted, totalled)

    def write(sink: Sink, item: Item) -> None:
        _write_vertices(sink, int(item["vertexCount"]), item["vertices"], weighted, totalled)

    return Step("vertices", read, write)


def _read_vertices(source: Source, weighted: int, totalled: bool) -> tuple[int, list[float]]:
    count = source.count()
    if not source.flags & weighted:
        return count, source.numbers(2 * count)
    start = source.at
    total = source.count() if totalled else None
    bones = len(source.names["bone"])
    run: list[float] = []
    for _ in range(count):
        run.append(bound := source.count(_INFLUENCE_BYTES))
        for _ in range(bound):
            run.append(bone := source.unsigned())
            if bone >= bones:
                source.reference("bone", bone)
            run += source.numbers(3)
    if total not in (None, _total(count, run)):
        source.fail(f"the weights have {_total(count, run)} entries, not the {total} stated", at=start)
    if count and len(run) == 2 * count:
        source.fail("most of the weighted vertices have no bone", at=start)
    return count, run


def _total(count: int, run: list[float]) -> int:
    """How many counts and bone indices a weighted run has."""
    return count + (len(run) - count) // 4


def _write_vertices(sink: Sink, count: int, run: list[float], weighted: int, totalled: bool) -> None:
    sink.unsigned(count)
    if len(run) == 2 * count:
        sink.numbers(run)
        return
    sink.flag(weighted)
    if totalled:
        sink.unsigned(_total(count, run))
    for vertex in influences(run):
        sink.unsigned(len(vertex))
        for bone, *values in vertex:
            sink.unsigned(bone)
            sink.numbers(values)


def _read_lengths(source: Source, item: Item) -> None:
    if item["vertexCount"] % 3:
        source.fail(f"a path has {item['vertexCount']} vertices, not a multiple of 3", at=source.at)
    item["lengths"] = source.numbers(item["vertexCount"] // 3)


def _write_lengths(sink: Sink, item: Item) -> None:
    count = int(item["vertexCount"]) // 3
    sink.numbers((stated(item, "lengths", []) + [0] * count)[:count])


LENGTHS = Step("lengths", _read_lengths, _write_lengths)


def mesh(weighted: int, totalled: bool) -> Step:
    """A mesh's hull, vertices, UVs and triangles.

    The number of triangles is not stored. It is taken to be that of one polygon with no holes:
    2 * vertices - hull - 2.
    """

    def read(source: Source, item: Item) -> None:
        start = source.at
        hull = source.unsigned()
        source.trail[-1] = "vertices"
        count, vertices = _read_vertices(source, weighted, totalled)
        source.trail[-1] = "uvs"
        item["uvs"] = source.numbers(2 * count)
        source.trail[-1] = "triangles"
        if hull > 2 * count - 2:
            source.fail(f"a mesh of {count} vertices has a hull of {hull}", at=start, found=hull)
        item["triangles"] = _read_triangles(source, 2 * count - hull - 2, count)
        item["vertices"] = vertices
        keep(item, "hull", hull, 0)

    def write(sink: Sink, item: Item) -> None:
        count, triangles = len(item["uvs"]) // 2, [int(corner) for corner in item["triangles"]]
        sink.trail[-1] = "triangles"
        hull = _hull(sink, count, len(triangles) // 3, int(stated(item, "hull", 0)))
        sink.unsigned(hull)
        sink.trail[-1] = "vertices"
        _write_vertices(sink, count, item["vertices"], weighted, totalled)
        sink.trail[-1] = "uvs"
        sink.numbers(item["uvs"])
        for corner in triangles + _FILLER * (2 * count - hull - 2 - len(triangles) // 3):
            sink.unsigned(corner)

    return Step(None, read, write)


def _read_triangles(source: Source, count: int, vertices: int) -> list[int]:
    corners = []
    for _ in range(3 * source.fitting(count, 3)):
        corners.append(corner := source.unsigned())
        if corner >= vertices:
            problem = f"a triangle uses vertex {corner} of {vertices}"
            source.fail(problem, found=corner, required=f"below {vertices}")
    while len(corners) > 3 and corners[-3:] == _FILLER:
        del corners[-3:]
    return corners


def _hull(sink: Sink, vertices: int, triangles: int, declared: int) -> int:
    """The hull to store: the declared one if it leaves room for the triangles, else the largest that does.

    Holes and islands leave room to spare, which is filled. Runtimes draw nothing from the hull itself.
    """
    most = min(2 * vertices - 2 - triangles, vertices)
    if most < 0:
        sink.refuse(
            f"{triangles} triangles on {vertices} vertices",
            "remove the triangles that repeat or overlap others, or split the mesh",
            found=triangles,
            required=f"at most {2 * vertices - 2}",
        )
        return 0
    return min(declared, most) if declared > 0 else most
