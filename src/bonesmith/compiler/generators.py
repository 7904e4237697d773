"""Generated meshes: running a generator, and binding what it makes to bones in the setup pose."""

from msgspec import Struct

from bonesmith.base.findings import Place
from bonesmith.compiler.codes import CE_DUPLICATE_NAME, CE_GENERATOR
from bonesmith.compiler.context import Context, Json
from bonesmith.compiler.setup_pose import Frame, Point
from bonesmith.formats.meta import GeneratedMesh
from bonesmith.formats.spec.generators import Generator, Ring
from bonesmith.formats.spine.numbers import rounded
from bonesmith.geometry.generated import Generated, Shares, Unmeshable
from bonesmith.geometry.ribbon import ribbon
from bonesmith.geometry.ring import Fade, ring


class Request(Struct, frozen=True):
    """A generator with where it was written: `at`, but for the fields in `places`.

    `anchor` is the slot's bone, or None if that is unknown. `centre` is the middle of the part in
    the world; without one, the part is centred on the anchor.
    """

    generator: Generator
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


class Built(Struct, frozen=True):
    """The emitted geometry, and the gate's record of it, whose skin, slot and placeholder are blank."""

    fields: Json
    record: GeneratedMesh


def generate(context: Context, request: Request) -> Built | None:
    """None after a fault."""
    generator, report = request.generator, context.report
    field, movers = (
        ("controls", generator.controls) if isinstance(generator, Ring) else ("chain", generator.chain)
    )
    is_sound = report.is_sound(request.at) and all(map(report.is_sound, request.places.values()))
    _resolve(context, request, field, movers)
    bones = [request.anchor or "", *movers]
    frames = [frame for bone in bones if (frame := context.binding_frame(bone, request.user))]
    if not is_sound:
        return None
    is_bindable = len(frames) == len(bones) and report.is_sound(request.place(field))
    width, height = generator.size
    x, y = request.centre or ((frames[0].x, frames[0].y) if frames else (0, 0))
    left, top = x - width / 2, y + height / 2
    try:
        mesh = _run(generator, [(frame.x - left, top - frame.y) for frame in frames[1:]] or [(0, 0)])
    except Unmeshable as error:
        message = f"{request.user} cannot be meshed: {error}"
        report.add(CE_GENERATOR.fail(message, request.place(error.field, error.index), fix=error.fix))
        return None
    if not is_bindable:
        return None
    indices = [context.placed[bone].index for bone in bones]
    run: list[float] = []
    for (across, down), shares in zip(mesh.points, mesh.shares, strict=True):
        run += _bound((left + across, top - down), shares, indices, frames)
    uvs = [rounded(share) for across, down in mesh.points for share in (across / width, down / height)]
    record = GeneratedMesh("", "", "", str(generator.__struct_config__.tag), bones[0], movers)
    if isinstance(generator, Ring):
        record.rim = 2 * mesh.hull
    else:
        record.rows = generator.rows
    return Built({"uvs": uvs, "triangles": mesh.triangles, "vertices": run, "hull": mesh.hull}, record)


def _resolve(context: Context, request: Request, field: str, movers: list[str]) -> None:
    seen = {request.anchor}
    for index, bone in enumerate(movers):
        at = request.place(field, index)
        if context.bones.resolve(bone, request.user, at) and bone in seen:
            trouble = "is already pinned to" if bone == request.anchor else "repeats"
            fix = "list each moving bone once; the slot's own bone holds the pinned edge"
            message = f'{request.user} {trouble} bone "{bone}"'
            context.report.add(CE_DUPLICATE_NAME.fail(message, at, found=bone, fix=fix))
        seen.add(bone)


def _run(generator: Generator, movers: list[Point]) -> Generated:
    if not isinstance(generator, Ring):
        return ribbon(generator.size, generator.rows, len(generator.chain))
    fade = Fade(generator.bias.axis_deg, *generator.bias.ramp) if generator.bias else None
    return ring(generator.size, generator.hull, generator.center, generator.inner, movers, fade)


def _bound(point: Point, shares: Shares, indices: list[int], frames: list[Frame]) -> list[float]:
    """One vertex of a weighted run. Bones go in the skeleton's order, which the editor insists on."""
    held = sorted((indices[handle], handle) for handle, share in shares.items() if rounded(share))
    run: list[float] = [len(held)]
    for index, handle in held:
        x, y = frames[handle].local(point)
        run += (index, rounded(x), rounded(y), rounded(shares[handle]))
    return run
