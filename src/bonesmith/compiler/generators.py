"""Generated meshes: running a generator, and binding what it makes to bones in the setup pose."""

from msgspec import UNSET, Struct

from bonesmith.base.findings import Finding, Refused
from bonesmith.compiler.codes import CE_GENERATOR
from bonesmith.compiler.context import Context, Json
from bonesmith.compiler.generators_request import (
    Request,
    Window,
    check_fields,
    named_bones,
    resolve_bones,
)
from bonesmith.compiler.setup_pose import Frame, Point
from bonesmith.formats.meta import GeneratedMesh
from bonesmith.formats.spec.generators import Auto, Contour, Grid, Ribbon, Ring, Segments
from bonesmith.formats.spine.numbers import rounded
from bonesmith.geometry.generated import Generated, Shares, Unmeshable
from bonesmith.geometry.grid import grid
from bonesmith.geometry.ribbon import ribbon
from bonesmith.geometry.ring import Fade, ring


class Built(Struct, frozen=True):
    """The emitted geometry, and the gate's record of it, whose skin, slot and placeholder are blank."""

    fields: Json
    record: GeneratedMesh
    size: Point


def generate(context: Context, request: Request) -> Built | None:
    """None after a fault."""
    generator, report = request.generator, context.report
    is_sound = report.is_sound(request.at) and all(map(report.is_sound, request.places.values()))
    is_sound = check_fields(context, request) and is_sound
    listed = named_bones(request)
    is_resolved = resolve_bones(context, request, listed)
    movers = list(dict.fromkeys(bone for bone, _ in listed))
    bones = [request.anchor or "", *movers]
    frames = [frame for bone in bones if (frame := context.binding_frame(bone, request.user))]
    is_bindable = is_resolved and len(frames) == len(bones)
    window = _window(request, frames)
    if not is_sound or window is None or (isinstance(generator, Segments | Auto) and not is_bindable):
        return None
    try:
        mesh = _run(context, request, window, frames)
    except Unmeshable as error:
        message = f"{request.user} cannot be meshed: {error}"
        report.add(CE_GENERATOR.fail(message, request.place(error.field, error.index), fix=error.fix))
        return None
    except Refused as refusal:
        fault = refusal.findings[0]
        report.add(
            Finding(fault.code, "fail", fault.message, request.at.file, request.at.pointer, fix=fault.fix)
        )
        return None
    if not is_bindable:
        return None
    record = GeneratedMesh("", "", "", str(generator.__struct_config__.tag), bones[0], movers)
    if isinstance(generator, Ring):
        record.rim = 2 * mesh.hull
    elif isinstance(generator, Ribbon):
        record.rows = generator.rows
    elif isinstance(generator, Contour | Grid) and not generator.soft:
        record.rim = mesh.hull
    indices = [context.placed[bone].index for bone in bones]
    return Built(_fields(mesh, window, indices, frames), record, window.canvas.size)


def _window(request: Request, frames: list[Frame]) -> Window | None:
    generator, canvas = request.generator, request.canvas
    if canvas is None:
        return None
    x, y = request.centre or ((frames[0].x, frames[0].y) if frames else (0, 0))
    pixel = (canvas.pixels[0] / 2, canvas.pixels[1] / 2)
    if isinstance(generator, Segments | Auto) and generator.anchor is not UNSET:
        pixel = generator.anchor
    right, up = Window(canvas, 0, 0).to_world(pixel)
    return Window(canvas, x - right, y - up)


def _run(context: Context, request: Request, window: Window, frames: list[Frame]) -> Generated:
    match generator := request.generator:
        case Ribbon():
            return ribbon(generator.size, generator.rows, len(generator.chain))
        case Ring():
            fade = Fade(generator.bias.axis_deg, *generator.bias.ramp) if generator.bias else None
            movers = [window.to_pixels(frame.x, frame.y) for frame in frames[1:]] or [(0, 0)]
            return ring(generator.size, generator.hull, generator.center, generator.inner, movers, fade)
        case Grid(soft=soft) if not soft:
            return grid(window.canvas.pixels, *generator.lines())
    # Only now are NumPy and its kin imported.
    from bonesmith.compiler.generators_art import from_art

    return from_art(context, request, window)


def _fields(mesh: Generated, window: Window, indices: list[int], frames: list[Frame]) -> Json:
    run: list[float] = []
    for point, shares in zip(mesh.points, mesh.shares, strict=True):
        run += _bound(window.to_world(point), shares, indices, frames)
    width, height = window.canvas.pixels
    uvs = [rounded(share) for across, down in mesh.points for share in (across / width, down / height)]
    edges: list[int] = []
    for count in (mesh.hull, *mesh.loops):
        first = len(edges) // 2
        edges += (2 * (first + (step + end) % count) for step in range(count) for end in (0, 1))
    return {"uvs": uvs, "triangles": mesh.triangles, "vertices": run, "hull": mesh.hull, "edges": edges}


def _bound(point: Point, shares: Shares, indices: list[int], frames: list[Frame]) -> list[float]:
    """One vertex of a weighted run. Bones go in the skeleton's order, which the editor insists on."""
    # The slot's bone has two handles if it is also listed as a mover, and a vertex names a bone once.
    merged: Shares = {}
    for handle, share in shares.items():
        first = 0 if indices[handle] == indices[0] else handle
        merged[first] = merged.get(first, 0) + share
    held = sorted((indices[handle], handle) for handle, share in merged.items() if rounded(share))
    run: list[float] = [len(held)]
    for index, handle in held:
        x, y = frames[handle].local(point)
        run += (index, rounded(x), rounded(y), rounded(merged[handle]))
    return run
