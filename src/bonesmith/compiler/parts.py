"""The parts of a cut manifest, as attachments that sit where they were measured."""

import math
from itertools import pairwise

from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.compiler.art import Art, Picture, find_image, region_name
from bonesmith.compiler.attachments import record_generated
from bonesmith.compiler.codes import CE_DUPLICATE_NAME, CE_MANIFEST, CE_STATE_MISSING, CE_TWO_AUTHORS
from bonesmith.compiler.context import Context, Json, Site
from bonesmith.compiler.generators import Built, generate
from bonesmith.compiler.generators_request import Canvas, Request
from bonesmith.compiler.setup_pose import Point
from bonesmith.compiler.slots import fill_slot, lose_fill
from bonesmith.formats.meta import Cut
from bonesmith.formats.spec.generators import Ribbon, Ring
from bonesmith.formats.spec.manifest import Manifest, Part, RibbonMesh, RingMesh
from bonesmith.formats.spine.document import DEFAULT_SKIN
from bonesmith.formats.spine.numbers import rounded

# Measuring tools write a unit vector to three decimals.
_UNIT_TOLERANCE = 1e-3


def compile_parts(context: Context, art: Art, output: Place) -> Json:
    """The default skin's attachments from the manifest, by slot. `output` is where they will sit."""
    manifest, home = context.manifest, context.manifest_at / "parts"
    if manifest is None:
        # Without the manifest that `from` asks for, we cannot know which slots it would have filled.
        if any(bone.measured for bone in context.rig.bones):
            lose_fill(context)
        return {}
    stroke = manifest.stroke
    degrees = manifest.axis.deg if manifest.axis else None
    context.meta.cut = cut = Cut(degrees, stroke.contact_depth, stroke.cap_containment_ceiling, [])
    _check_axis(context, manifest)
    if context.report.is_faulty(home):
        lose_fill(context)
    emitted: Json = {}
    owners: dict[str, tuple[Part, Place]] = {}
    for index, part in enumerate(manifest.parts):
        window = _Window(context, art, manifest, part, home / index)
        if window.claim(owners):
            emitted[window.slot] = window.attachments(output / window.slot)
            if window.is_base_plate:
                cut.base_plates += emitted[window.slot]
    _check_draw_order(context, owners)
    return {slot: attachments for slot, attachments in emitted.items() if attachments}


class _Window:
    """One part, with its place in the crop."""

    def __init__(self, context: Context, art: Art, manifest: Manifest, part: Part, at: Place) -> None:
        self._context, self._report, self._art, self._part, self._at = context, context.report, art, part, at
        self._user = f'part "{part.slot}"'
        self.slot = part.rig_slot or part.slot
        crop = (manifest.crop.w, manifest.crop.h)
        self._size = part.size or crop
        self._centre = (part.offset[0] + self._size[0] / 2, crop[1] - part.offset[1] - self._size[1] / 2)
        self._is_measured = (
            self._report.is_sound(context.manifest_at / "crop")
            and self._report.is_omitted(at, "size")
            and all(self._report.is_sound(at / key) for key in ("offset", "size"))
        )
        self.is_base_plate = self._is_measured and self._size == crop and part.offset == (0, 0)
        self._images = [(part.image, at / "image")] if part.image else []
        self._images += [(image, at / "states" / state) for state, image in part.states.items() if image]

    def claim(self, owners: dict[str, tuple[Part, Place]]) -> bool:
        """Takes the part's slot, unless the part has no art or the slot cannot be had."""
        context, report, slot = self._context, self._report, self.slot
        are_images_known = report.is_sound(self._at / "states") and report.is_omitted(self._at, "image")
        if not self._images and are_images_known:
            return False
        at = self._at / ("rig_slot" if self._part.rig_slot else "slot")
        if not report.is_readable(self._at / "rig_slot") or not context.slots.resolve(slot, self._user, at):
            lose_fill(context)
            return False
        if slot in owners:
            message = f'{self._user} fills slot "{slot}", as {owners[slot][1].pointer} does'
            fix = 'make its images "states" of one part, or use another slot'
            report.add(CE_DUPLICATE_NAME.fail(message, at, found=slot, fix=fix))
            lose_fill(context)
        elif slot in context.placeholders:
            message = f'slot "{slot}" is filled both by {self._user} and by a skin of the rig'
            report.add(CE_TWO_AUTHORS.fail(message, at, found=slot, fix="remove one of the two"))
        else:
            owners[slot] = self._part, self._at
        if not are_images_known or report.is_faulty(at):
            fill_slot(context, slot).admit_unknown()
        return not report.is_faulty(at)

    def attachments(self, output: Place) -> Json:
        built = self._mesh()
        placing = built.fields if built else None if self._part.mesh else self._region_fields()
        emitted = {}
        for image, at in self._images:
            picture = self._picture(image, at)
            if picture is None or picture.region in emitted:
                continue
            table = fill_slot(self._context, self.slot)
            if picture.region not in table:
                table.declare(picture.region, at)
            if picture.info is None:
                table.admit_unknown()
            elif placing is not None:
                site = Site(DEFAULT_SKIN, self.slot, picture.region, at, output / picture.region)
                self._context.trace(site.output, at, "whole")
                size = {"width": picture.info.width, "height": picture.info.height}
                emitted[picture.region] = ({"type": "mesh"} if built else {}) | size | placing
                if built:
                    record_generated(self._context, built, site, self._at / "mesh")
        return emitted

    def _picture(self, image: str, at: Place) -> Picture | None:
        assert self._context.specs.manifest is not None
        folder = self._context.specs.manifest.path.parent
        if at != self._at / "image" and find_image(folder, image) is None:
            message = f'image "{image}" of {self._user} is not on disk, so that state is left out'
            fix = "add the file, or set the state to null"
            self._report.add(CE_STATE_MISSING.warn(message, at, found=image, fix=fix))
            return None
        picture = self._art.image(folder, image, region_name(image), self._user, at, at)
        if picture.info and self._is_measured and (picture.info.width, picture.info.height) != self._size:
            found, (width, height) = [picture.info.width, picture.info.height], self._size
            message = f'image "{image}" is {found[0]} x {found[1]}, and the window of {self._user} is'
            fix = f'set the part\'s "size" to {found}, or cut the image again'
            self._report.add(
                CE_MANIFEST.fail(
                    f"{message} {width:g} x {height:g}", at, found=found, required=[width, height], fix=fix
                )
            )
            self._is_measured = False  # One wrong size would be repeated for every state.
        return picture

    def _region_fields(self) -> Json | None:
        """Centred on the window, and turned back so that it stays upright on a turned bone."""
        frame = self._context.binding_frame(self._context.slot_bones.get(self.slot, ""), self._user)
        if frame is None:
            return None
        x, y = frame.local(self._centre)
        right_x, right_y = frame.unturned(1, 0)
        fields = {"x": x, "y": y, "rotation": math.degrees(math.atan2(right_y, right_x))}
        return {key: rounded(value) for key, value in fields.items() if rounded(value)}

    def _mesh(self) -> Built | None:
        mesh, at = self._part.mesh, self._at / "mesh"
        if mesh is None or not self._is_measured:
            return None
        if self.is_base_plate:
            message = f"{self._user} covers the whole crop, so it is the base plate, which cannot be a mesh"
            self._report.add(CE_MANIFEST.fail(message, at, fix='remove "mesh", or cut a smaller window'))
            return None
        places: dict[str, Place] = {}
        generator = (
            Ribbon(self._size, mesh.rows, mesh.chain)
            if isinstance(mesh, RibbonMesh)
            else self._ring(mesh, places)
        )
        if generator is None:
            return None
        anchor = self._context.slot_bones.get(self.slot)
        canvas = Canvas(self._size, self._size)
        return generate(
            self._context, Request(generator, canvas, anchor, self._user, at, places, self._centre)
        )

    def _ring(self, mesh: RingMesh, places: dict[str, Place]) -> Ring | None:
        """The same ring in the part's own pixels. Fills `places` with where its fields were written."""
        at, report, polygon = self._at / "mesh", self._report, self._part.polygon
        if polygon is None and report.is_omitted(self._at, "polygon"):
            message = f"{self._user} has a ring mesh and no polygon"
            report.add(
                CE_MANIFEST.fail(message, at, fix='add "polygon": at least 6 points around the opening')
            )
        controls = [mesh.control_bone] if mesh.control_bone else mesh.control_bones
        is_twice = bool(mesh.control_bone and mesh.control_bones)
        if is_twice or (not controls and report.is_omitted(at, "control_bone", "control_bones")):
            message = f'the ring of {self._user} needs exactly one of "control_bone" and "control_bones"'
            report.add(CE_MANIFEST.fail(message, at, fix="name the bones that move it in one of the two"))
        if polygon is None or not controls:
            return None
        places["hull"] = self._at / "polygon"
        places["controls"] = at / ("control_bone" if mesh.control_bone else "control_bones")
        if mesh.control_bone:
            places["controls/0"] = places["controls"]
        hull = [self._in_part(point) for point in polygon]
        return Ring(hull, self._in_part(mesh.center), mesh.inner, self._size, controls, mesh.bias)

    def _in_part(self, point: Point) -> Point:
        return point[0] - self._part.offset[0], point[1] - self._part.offset[1]


def _check_axis(context: Context, manifest: Manifest) -> None:
    axis, at = manifest.axis, context.manifest_at / "axis"
    if axis is UNSET or axis.unit is UNSET or not context.report.is_sound(at):
        return
    unit = [rounded(math.cos(math.radians(axis.deg))), rounded(math.sin(math.radians(axis.deg)))]
    if max(abs(stated - real) for stated, real in zip(axis.unit, unit, strict=True)) > _UNIT_TOLERANCE:
        message = f"the axis is at {axis.deg:g} degrees, and its unit vector points elsewhere"
        fix = f'write {unit}, or correct "deg"'
        context.report.add(
            CE_MANIFEST.fail(message, at / "unit", found=list(axis.unit), required=unit, fix=fix)
        )


def _check_draw_order(context: Context, owners: dict[str, tuple[Part, Place]]) -> None:
    ranks = [
        (slot, rank, owners[slot][1])
        for slot in context.meta.slots
        if slot in owners and (rank := owners[slot][0].draw_order) is not UNSET
    ]
    for (behind, before, _), (slot, rank, at) in pairwise(ranks):
        if rank < before:
            message = f'draw_order puts "{slot}" ({rank:g}) behind "{behind}" ({before:g}), unlike the rig'
            fix = "reorder the rig's slots, or correct the numbers"
            context.report.add(
                CE_MANIFEST.fail(
                    message, at / "draw_order", found=rank, required=f"above {before:g}", fix=fix
                )
            )
