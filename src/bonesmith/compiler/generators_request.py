"""What a generator is asked to mesh, and the faults that can be found in that without running it."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from msgspec import UNSET, Struct

from bonesmith.base import limits
from bonesmith.base.findings import Place, Refused
from bonesmith.compiler.art import Art, region_name
from bonesmith.compiler.codes import CE_DUPLICATE_NAME, CE_GENERATOR
from bonesmith.compiler.context import Context, Json, Site
from bonesmith.compiler.setup_pose import Point
from bonesmith.formats.spec.attachments import Mesh
from bonesmith.formats.spec.generators import Auto, Contour, Generator, Grid, Ribbon, Ring, Segments, Span
from bonesmith.formats.spine.numbers import rounded


class Canvas(Struct, frozen=True):
    """The image that is meshed: its size in `pixels`, its `size` in the world, and its files."""

    pixels: Point
    size: Point
    image: Path | None = None
    mask: Path | None = None


class Request(Struct, frozen=True):
    """A generator with where it was written: `at`, but for the fields in `places`.

    `anchor` is the slot's bone, or None if that is unknown. `centre` is the middle of the part in
    the world; without one, the part is centred on the anchor. `canvas` is None after a fault.
    """

    generator: Generator
    canvas: Canvas | None
    anchor: str | None
    user: str
    at: Place
    places: dict[str, Place] = {}
    centre: Point | None = None

    def place(self, field: str, index: int | None = None) -> Place:
        """Where a field was written, or one of its items."""
        item = f"{field}/{index}"
        place = self.places.get(field, self.at / field)
        return place if index is None else self.places.get(item, place / index)


class Window(Struct, frozen=True):
    """A canvas in the world, where it is upright."""

    canvas: Canvas
    left: float
    top: float

    def to_world(self, point: Point) -> Point:
        (width, height), (across, down) = self.canvas.size, self.canvas.pixels
        return self.left + point[0] * (width / across), self.top - point[1] * (height / down)

    def to_pixels(self, x: float, y: float) -> Point:
        (width, height), (across, down) = self.canvas.size, self.canvas.pixels
        return (x - self.left) * (across / width), (self.top - y) * (down / height)


def canvas_of(context: Context, art: Art, mesh: Mesh, fields: Json, site: Site) -> Canvas | None:
    """What a mesh's generator works on, given the `fields` that name its region. None after a fault."""
    generator, report, at = mesh.generator, context.report, site.at
    if isinstance(generator, Ring | Ribbon):
        return Canvas(generator.size, generator.size)
    soft = generator.soft if isinstance(generator, Contour | Grid) else UNSET
    mask = art.source(soft.mask, site.user, at / "generator" / "soft" / "mask") if soft else None
    if mesh.image is UNSET:
        if isinstance(generator, Grid) and not soft and mesh.width and mesh.height:
            return Canvas((mesh.width, mesh.height), (mesh.width, mesh.height))
        if report.is_omitted(at, "image") and mesh.sequence is UNSET:
            fix = f'add "image": "{site.placeholder}.png" beside "generator"'
            report.add(CE_GENERATOR.fail(f"{site.user} has no image to mesh", at, required="image", fix=fix))
            art.lost(site.placeholder)
        return None
    image = art.file_of(mesh.path or region_name(mesh.image))
    if image is None or (soft and mask is None) or not report.is_sound(at / "image"):
        return None
    for key in ("width", "height"):
        if not fields.get(key, 0) > 0:
            if key in fields:
                fix = "remove it, and the image is measured"
                report.add(
                    CE_GENERATOR.fail(
                        f"{site.user} has no {key} to mesh", at / key, found=fields[key], fix=fix
                    )
                )
            return None
    file, info = image
    return Canvas((info.width, info.height), (fields["width"], fields["height"]), file, mask)


def named_bones(request: Request) -> list[tuple[str, Place]]:
    """The bones that move the mesh, and where each was written. Handles 1 and up are these, less repeats."""
    match request.generator:
        case Ring(controls=bones):
            return [(bone, request.place("controls", index)) for index, bone in enumerate(bones)]
        case Ribbon(chain=bones):
            return [(bone, request.place("chain", index)) for index, bone in enumerate(bones)]
        case Contour(soft=soft) | Grid(soft=soft):
            return [(soft.bone, request.at / "soft" / "bone")] if soft else []
        case Segments(bones=entries) | Auto(bones=entries):
            return [
                each for i, entry in enumerate(entries) for each in _entry(entry, request.place("bones", i))
            ]


def _entry(entry: str | list[str] | Span, at: Place) -> list[tuple[str, Place]]:
    if isinstance(entry, list):
        return [(bone, at / link) for link, bone in enumerate(entry)]
    return [(entry.bone, at / "bone") if isinstance(entry, Span) else (entry, at)]


def resolve_bones(context: Context, request: Request, listed: Iterable[tuple[str, Place]]) -> bool:
    # Only bones that are matched to the art may include the slot's, or hold several lines of it.
    may_repeat = isinstance(request.generator, Segments | Auto)
    seen, is_resolved = set(), True
    for bone, at in listed:
        if not context.bones.resolve(bone, request.user, at):
            is_resolved = False
        elif bone in seen and not may_repeat:
            message = f'{request.user} repeats bone "{bone}"'
            context.report.add(CE_DUPLICATE_NAME.fail(message, at, found=bone, fix="list it once"))
            is_resolved = False
        elif bone == request.anchor and not may_repeat:
            message = f'{request.user} is already pinned to bone "{bone}", so what it is given stays rigid'
            fix = "list only bones that move against the slot's bone"
            context.report.add(CE_DUPLICATE_NAME.warn(message, at, found=bone, fix=fix))
        seen.add(bone)
    return is_resolved


def check_fields(context: Context, request: Request) -> bool:
    """Reports what the generator's types cannot rule out."""
    generator, report, at = request.generator, context.report, request.at
    faults: list[tuple[str, Place, str]] = []
    if isinstance(generator, Grid):
        faults += _grid_faults(context, generator, at)
    if isinstance(generator, Segments):
        if generator.falloff and generator.influence:
            faults.append(('both "falloff" and "influence"', at / "influence", "keep one of them"))
        elif not (generator.falloff or generator.influence) and report.is_omitted(at, "falloff", "influence"):
            fix = 'add "falloff": {"radius": 8}; or use "kind": "auto", which needs neither'
            faults.append(('neither "falloff" nor "influence"', at, fix))
    for trouble, place, fix in faults:
        report.add(CE_GENERATOR.fail(f"the generator of {request.user} has {trouble}", place, fix=fix))
    if isinstance(generator, Segments | Auto):
        try:
            limits.GENERATOR_BONES.check(
                len(named_bones(request)), at / "bones", "list only the bones on this art"
            )
        except Refused as refusal:
            report.add(*refusal.findings)
            return False
    return not faults


def _grid_faults(context: Context, generator: Grid, at: Place) -> Iterable[tuple[str, Place, str]]:
    vertices = 1
    for key, lines, count_key, count in (
        ("us", generator.us, "cols", generator.cols),
        ("vs", generator.vs, "rows", generator.rows),
    ):
        vertices *= len(lines) if lines else count or 1
        if lines and count:
            yield f'both "{key}" and "{count_key}"', at / count_key, "keep one of them"
        elif not (lines or count) and context.report.is_omitted(at, key, count_key):
            yield f'neither "{key}" nor "{count_key}"', at, f'add "{count_key}": 5, or "{key}": [0, 0.5, 1]'
        elif lines and context.report.is_sound(at / key):
            late = next((i for i, (a, b) in enumerate(pairwise(lines), 1) if rounded(b) <= rounded(a)), None)
            if late is not None:
                yield f'"{key}" that do not ascend', at / key / late, "sort them, and give each value once"
    if vertices > (most := limits.MESH_VERTICES.most):
        yield f"{vertices:,} vertices, and a mesh holds {most:,}", at, "use fewer columns and rows"
