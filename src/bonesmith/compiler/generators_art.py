"""The generators that read pixels: from a spec to `geometry`'s terms, and what is worth telling the author.

Importing this costs more than a small build, so `generators` does so only when it must.
"""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from bonesmith.base import limits
from bonesmith.base.files import read_bytes
from bonesmith.base.findings import Place
from bonesmith.base.names import listed
from bonesmith.base.pixels import read_pixels
from bonesmith.compiler.codes import CE_MESH_BEND, CE_MESH_BONE_OFF_ART, CE_MESH_ISLAND, CE_MESH_SOFT_MASK
from bonesmith.compiler.context import Context
from bonesmith.compiler.generators_request import Request, Window, named_bones
from bonesmith.compiler.setup_pose import Frame
from bonesmith.formats.meta import digest
from bonesmith.formats.spec.generators import Auto, Contour, Grid, Segments, Span
from bonesmith.formats.spine.numbers import DECIMALS
from bonesmith.geometry.arrays import Floats, Indices, quantised
from bonesmith.geometry.generated import Generated, Point, Segment, Unmeshable
from bonesmith.geometry.grid import grid

if TYPE_CHECKING:
    from bonesmith.geometry.auto import AutoMesh

T = TypeVar("T")

_UNSCALED = 0.01  # of a bone's area
_ANCHOR_FIX = 'set "anchor" to the pixel of the image, y down, that lies on the slot\'s bone'

_SOLVED: dict[Hashable, Any] = {}
_MOST_REMEMBERED = 512


def from_art(context: Context, request: Request, window: Window) -> Generated:
    """Every name in the request must resolve. Raises `Unmeshable`, or `Refused` for an unreadable image."""
    match generator := request.generator:
        case Auto():
            return _auto(context, request, generator, window)
        case Segments():
            return _segments(context, request, generator, window)
        case Contour():
            from bonesmith.geometry.contour import contour

            settings = generator.tolerance, generator.margin, generator.max_vertices
            mesh = _solved(contour, window, generator.alpha, *settings)
        case _:
            assert isinstance(generator, Grid)
            mesh = grid(window.canvas.pixels, *generator.lines())
    return _softened(context, request, mesh, window.canvas.mask, window) if window.canvas.mask else mesh


def _solved(solver: Callable[..., T], window: Window, alpha: int, *arguments: Hashable) -> T:
    """`solver(mask of the art, *arguments)`, which is not to be changed.

    A build compiles twice, and a long-lived process builds often, so results are kept by the image's content.
    """
    image = window.canvas.image
    assert image is not None
    key = solver, digest(read_bytes(image, limits.IMAGE_BYTES)), alpha, arguments
    if key not in _SOLVED:
        if len(_SOLVED) >= _MOST_REMEMBERED:
            _SOLVED.clear()
        _SOLVED[key] = solver(read_pixels(image)[..., 3] >= alpha, *arguments)
    solved: T = _SOLVED[key]
    return solved


def _softened(context: Context, request: Request, mesh: Generated, mask: Path, window: Window) -> Generated:
    pixels = read_pixels(mask)
    height, width, _ = pixels.shape
    if (width, height) != window.canvas.pixels:
        wanted = "{:g} x {:g}".format(*window.canvas.pixels)
        trouble = f"its soft mask is {width} x {height}, and its image is {wanted}"
        raise Unmeshable(trouble, "paint the mask at the size of the image", "soft")
    x, y = np.minimum(np.round(mesh.points, DECIMALS), (width - 1, height - 1)).astype(np.intp).T
    levels = np.round(pixels[y, x, :3].mean(axis=1) * pixels[y, x, 3] / 255**2, DECIMALS)
    if not levels.any():
        message = f"the soft mask of {request.user} is black at every vertex, so its bone moves nothing"
        fix = 'paint it white where the art is soft; only a "grid" has vertices inside the outline'
        context.report.add(CE_MESH_SOFT_MASK.warn(message, request.at / "soft" / "mask", fix=fix))
    shares = [{0: 1 - level, 1: level} for level in levels.tolist()]
    return Generated(mesh.points, shares, mesh.triangles, mesh.hull)


def _segments(context: Context, request: Request, generator: Segments, window: Window) -> Generated:
    from bonesmith.geometry import segments

    names = list(_first_places(request))
    spans = [
        segments.Span(names.index(bone), entry, segment)
        for entry, bone, segment in _lines(context, generator, window)
    ]
    rule: segments.Falloff | segments.Reach
    if falloff := generator.falloff:
        rule = segments.Falloff(falloff.radius, falloff.power, falloff.max_bones, falloff.min_weight)
    else:
        reach = generator.influence
        assert reach
        rule = segments.Reach(reach.radius, reach.across, reach.max, reach.shape == "smooth")
    points, triangles, hull = _solved(segments.lattice, window, generator.alpha, generator.cell)
    weights = quantised(segments.segment_weights(points, spans, rule), DECIMALS)
    return _generated(points, _layered(context, names, triangles, weights), weights, [hull])


def _auto(context: Context, request: Request, generator: Auto, window: Window) -> Generated:
    from bonesmith.geometry.auto import Bone, auto_mesh

    names = list(_first_places(request))
    lines = _lines(context, generator, window)
    bones = tuple(
        Bone(
            _pixel(context, window, name),
            # A bone with no length is left for the mesher to extend, but a span is as its author wrote it.
            tuple(
                segment
                for entry, bone, segment in lines
                if bone == name and (segment[0] != segment[1] or isinstance(generator.bones[entry], Span))
            ),
            _nearest_ancestor(context, name, names),
        )
        for name in names
    )
    invariants = context.rig.invariants
    ceiling = invariants.mesh_triangles if invariants else None
    mesh = _solved(auto_mesh, window, generator.alpha, bones, generator.triangles or None, ceiling or None)
    _report_bones(context, request, mesh, [bone.origin for bone in bones])
    if not generator.anchor and not any(mesh.misses):
        _report_overhang(context, request, window, lines)
    _report_islands(context, request, mesh)
    _report_bends(context, request, mesh)
    triangles = _layered(context, names, mesh.triangles, mesh.weights)
    return _generated(mesh.points, triangles, mesh.weights, mesh.loops)


def _scale_fix(context: Context, request: Request) -> str | None:
    """Says so if setup scale has moved the bones off the art, which no anchor would mend."""
    bone = request.anchor
    while bone and (placed := context.placed[bone]).frame and abs(placed.frame.area - 1) > _UNSCALED:
        above = context.placed[placed.parent].frame if placed.parent else None
        if above is None or abs(above.area - 1) <= _UNSCALED:
            return (
                f'bone "{bone}" is scaled or mirrored at setup, and the art of a generated mesh does not '
                "follow that: remove its scale, and key it or scale the skeleton in the game; "
                "`parts build --scale` makes a rig of another size"
            )
        bone = placed.parent
    return None


def _report_bones(context: Context, request: Request, mesh: "AutoMesh", origins: list[Point]) -> None:
    places = _first_places(request)
    scaled = _scale_fix(context, request)
    starts = [
        f'bone "{name}" starts at pixel {x:.0f}, {y:.0f}'
        for name, (x, y) in zip(places, origins, strict=True)
    ]
    if min(mesh.misses) > 0:
        nearest = int(np.argmin(mesh.misses))
        trouble = f"no bone lies on its art: {starts[nearest]} and misses by {mesh.misses[nearest]:.1f} px"
        raise Unmeshable(trouble, scaled or f"{_ANCHOR_FIX}, or move the bones", "anchor")
    for start, at, miss, most in zip(
        starts, places.values(), mesh.misses, mesh.weights.max(axis=0), strict=True
    ):
        if miss > 0:
            effect = "moves the art that is nearest to it" if most else "moves nothing"
            message = f"{start} of {request.user} and lies {miss:.1f} px off the art; it {effect}"
            fix = scaled or f'{_ANCHOR_FIX}; or move the bone, or take it out of "bones"'
            context.report.add(
                CE_MESH_BONE_OFF_ART.warn(message, at, found=round(miss, 1), required=0, fix=fix)
            )
        elif not most:
            message = f"{start} of {request.user} and moves nothing: all the art is nearer to other bones"
            fix = 'give it a "length", move it off the bone that it lies on, or raise "triangles"'
            context.report.add(CE_MESH_BONE_OFF_ART.warn(message, at, fix=fix))


def _report_overhang(
    context: Context, request: Request, window: Window, lines: list[tuple[int, str, Segment]]
) -> None:
    """A limb whose anchor was forgotten is centred on its first joint, and its bones run off its end."""
    for _, bone, segment in lines:
        middle = np.mean(segment, axis=0)
        if (middle < 0).any() or (middle > window.canvas.pixels).any():
            message = (
                f'most of bone "{bone}" lies outside the image of {request.user}, '
                f'which is centred on bone "{request.anchor}"'
            )
            context.report.add(CE_MESH_BONE_OFF_ART.warn(message, request.at, fix=_ANCHOR_FIX))
            return


def _report_islands(context: Context, request: Request, mesh: "AutoMesh") -> None:
    if len(loose := mesh.points[~mesh.weights.any(axis=1)]):
        (left, top), (right, bottom) = loose.min(axis=0), loose.max(axis=0)
        message = (
            f"{request.user} has separate art that no bone lies on, within pixels {left:.0f}, {top:.0f} to "
            f'{right:.0f}, {bottom:.0f}; it stays with the slot\'s bone "{request.anchor}"'
        )
        fix = 'to move it with a bone, add a span across it: {"bone": NAME, "from": [x, y], "to": [x, y]}'
        context.report.add(CE_MESH_ISLAND.note(message, request.place("bones"), fix=fix))


def _report_bends(context: Context, request: Request, mesh: "AutoMesh") -> None:
    from bonesmith.geometry.bends import RIGHT_ANGLE

    ranges = {}
    for index, name in enumerate(_first_places(request)):
        low, high = mesh.bends.get(index, (-RIGHT_ANGLE, RIGHT_ANGLE))
        if min(-low, high) < RIGHT_ANGLE:
            # A key turns a bone counter-clockwise on screen, unless its parent is mirrored.
            is_mirrored = _frame(context, context.placed[name].parent or name).area < 0
            ranges[name] = [low, high] if is_mirrored else [-high, -low]
    if ranges:
        said = listed([f"{name} {low} to {high}" for name, (low, high) in ranges.items()])
        message = f"{request.user} folds if a bone turns beyond these degrees: {said}"
        fix = 'keep its keys within them; or put the joint where the art is narrow, or raise "triangles"'
        context.report.add(CE_MESH_BEND.note(message, request.place("bones"), found=ranges, fix=fix))


def _layered(context: Context, names: list[str], triangles: Indices, weights: Floats) -> Indices:
    """Triangles in the order of their strongest bones, with pinned ones first.

    They are drawn in order, so a limb that crosses other art of its mesh is then whole, and in front.
    """
    held = weights[triangles].sum(axis=1)
    ranks = np.array([context.placed[name].index for name in names])
    layers = np.where(held.any(axis=1), ranks[held.argmax(axis=1)], -1)
    layered: Indices = triangles[np.argsort(layers, kind="stable")]
    return layered


def _generated(points: Floats, triangles: Indices, weights: Floats, loops: list[int]) -> Generated:
    """A vertex with no weights is pinned. Triangles are turned counter-clockwise, as Spine's are."""
    shares: list[dict[int, float]] = [{} for _ in points]
    vertices, bones = np.nonzero(weights)
    for vertex, bone, weight in zip(
        vertices.tolist(), bones.tolist(), weights[vertices, bones].tolist(), strict=True
    ):
        shares[vertex][bone + 1] = weight
    return Generated(
        [(x, y) for x, y in points.tolist()],
        [each or {0: 1.0} for each in shares],
        triangles[:, ::-1].ravel().tolist(),
        loops[0],
        loops[1:],
    )


def _first_places(request: Request) -> dict[str, Place]:
    places: dict[str, Place] = {}
    for name, at in named_bones(request):
        places.setdefault(name, at)
    return places


def _lines(context: Context, generator: Segments | Auto, window: Window) -> list[tuple[int, str, Segment]]:
    """Each segment in the image's pixels, after the index of its entry in `bones` and its bone."""
    lines = []
    for index, entry in enumerate(generator.bones):
        if isinstance(entry, Span):
            lines.append((index, entry.bone, (entry.start, entry.end)))
            continue
        chain = [entry] if isinstance(entry, str) else entry
        length = context.placed[chain[-1]].length
        joints = [
            *(_pixel(context, window, bone) for bone in chain),
            _pixel(context, window, chain[-1], length),
        ]
        lines += [(index, bone, (joints[link], joints[link + 1])) for link, bone in enumerate(chain)]
    return lines


def _pixel(context: Context, window: Window, bone: str, along: float = 0) -> Point:
    """Where a point of a bone's axis lies in the image, less the digits in which maths libraries differ."""
    frame = _frame(context, bone)
    x, y = window.to_pixels(frame.x + frame.a * along, frame.y + frame.c * along)
    if not max(abs(x), abs(y)) < 1e12:
        trouble = f'bone "{bone}" is out of all proportion to the image'
        raise Unmeshable(trouble, 'correct its scale, or the attachment\'s "width" and "height"', "bones")
    return round(x, 4), round(y, 4)


def _frame(context: Context, bone: str) -> Frame:
    return context.placed[bone].frame or Frame()


def _nearest_ancestor(context: Context, bone: str, among: list[str]) -> int | None:
    parent = context.placed[bone].parent
    while parent is not None and parent not in among:
        parent = context.placed[parent].parent
    return None if parent is None else among.index(parent)
