"""A bone's `from`: its position and rotation as a cut manifest measured them."""

from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.compiler.codes import CE_BONE_FROM, CE_NEEDS_MANIFEST, CE_TWO_AUTHORS
from bonesmith.compiler.context import Context, Json, declared
from bonesmith.compiler.setup_pose import Frame, Point
from bonesmith.formats.spec.manifest import Manifest, RingMesh
from bonesmith.formats.spec.rig import Bone, Measured
from bonesmith.formats.spine.numbers import rounded

_SOURCES = ("anchor", "slotWindow", "meshCenter")


class Measurements:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._report = context.report
        self._has_asked_for_manifest = False
        at = context.manifest_at
        self._anchors = context.names("anchor", at / "anchors")
        self._parts = context.names("manifest part", at / "parts")
        self._part_indices: dict[str, int] = {}
        if context.manifest is None:
            return
        for anchor in context.manifest.anchors:
            self._anchors.declare(anchor, at / "anchors" / anchor, is_key=True)
        slots = {slot.name for slot in context.rig.slots}
        for index, part in enumerate(context.manifest.parts):
            if (part.image or any(part.states.values())) and (part.rig_slot or part.slot) not in slots:
                self._parts.declare_unreadable()  # It will be reported, and may be the one that is named.
            for key, name in (("rig_slot", part.rig_slot), ("slot", part.slot)):
                if name and name not in self._parts and self._parts.declare(name, at / "parts" / index / key):
                    self._part_indices[name] = index

    def fields(self, bone: Bone, parent: str | None, at: Place) -> Json:
        """The x, y and rotation that the bone takes from the manifest, in its parent's space."""
        source, manifest, user = bone.measured, self._context.manifest, f'bone "{bone.name}"'
        if source is UNSET or not self._is_coherent(bone, source, user, at):
            return {}
        if manifest is None:
            self._ask_for_manifest(user, at / "from")
            return {}
        fields = {}
        frame = self._context.binding_frame(parent, user) if parent else Frame()
        if (point := self._point(manifest, source, user, at / "from")) and frame:
            x, y = frame.local((point[0], manifest.crop.h - point[1]))
            fields = {"x": rounded(x), "y": rounded(y)}
        if (degrees := self._degrees(manifest, source, user, at / "from" / "rotation")) is not None:
            fields["rotation"] = -degrees
            if frame and rounded(frame.degrees) and bone.inherit in (UNSET, "normal"):
                message = f"{user} takes a measured rotation, and its parent adds {frame.degrees:g} degrees"
                fix = 'to point it as measured, use an unturned parent or "inherit": "onlyTranslation"'
                self._report.add(CE_BONE_FROM.warn(message, at / "from" / "rotation", fix=fix))
        if frame is None or not self._report.is_sound(self._context.manifest_at / "crop"):
            self._report.distrust(at / "from")
        return fields

    def _is_coherent(self, bone: Bone, source: Measured, user: str, at: Place) -> bool:
        stated, literals = declared(source), declared(bone)
        positions = [key for key in _SOURCES if key in stated]
        taken = ["x", "y"] * bool(positions) + ["rotation"] * ("rotation" in stated)
        if clashes := [key for key in taken if key in literals]:
            message = f'{user} has a literal {" and ".join(clashes)}, and takes the same from "from"'
            self._report.add(CE_TWO_AUTHORS.fail(message, at / clashes[0], fix="remove one of the two"))
        if len(positions) > 1:
            message = f"{user} takes its position from {' and '.join(positions)}"
            self._report.add(CE_BONE_FROM.fail(message, at / "from", found=positions, fix="keep one"))
        if not stated and self._report.is_sound(at / "from"):
            fix = 'name an "anchor", a "slotWindow", a "meshCenter" or a "rotation", or remove it'
            self._report.add(CE_BONE_FROM.fail(f'{user} has an empty "from"', at / "from", fix=fix))
        return len(positions) <= 1 and bool(stated)

    def _ask_for_manifest(self, user: str, at: Place) -> None:
        if not self._has_asked_for_manifest:
            others = sum(bone.measured is not UNSET for bone in self._context.rig.bones) - 1
            message = f'{user} is placed by "from", which needs a cut manifest'
            message += f" (so do {others} more bones)" if others else ""
            fix = 'pass --manifest, or replace "from" with a literal x, y and rotation'
            self._report.add(CE_NEEDS_MANIFEST.fail(message, at, fix=fix))
        self._has_asked_for_manifest = True
        self._report.distrust(at)

    def _point(self, manifest: Manifest, source: Measured, user: str, at: Place) -> Point | None:
        """In crop pixels."""
        if source.anchor:
            if not self._anchors.resolve(source.anchor, user, at / "anchor"):
                return None
            x, y, *_ = manifest.anchors[source.anchor]
            return (x, y) if self._is_usable(self._anchors.places[source.anchor], at) else None
        name = source.slot_window or source.mesh_center
        key = "slotWindow" if source.slot_window else "meshCenter"
        if not name or not self._parts.resolve(name, user, at / key):
            return None
        part = manifest.parts[self._part_indices[name]]
        if not self._is_usable(self._context.manifest_at / "parts" / self._part_indices[name], at):
            return None
        if source.slot_window:
            width, height = part.size or (manifest.crop.w, manifest.crop.h)
            return part.offset[0] + width / 2, part.offset[1] + height / 2
        if isinstance(part.mesh, RingMesh):
            return part.mesh.center
        message = f'{user} sits on the mesh centre of part "{name}", which has no ring mesh'
        self._report.add(
            CE_BONE_FROM.fail(message, at / key, fix='use "slotWindow", or give the part a ring')
        )
        return None

    def _degrees(self, manifest: Manifest, source: Measured, user: str, at: Place) -> float | None:
        """In screen degrees."""
        if source.rotation == "axis":
            if not self._is_usable(self._context.manifest_at / "axis", at):
                return None
            if manifest.axis:
                return manifest.axis.deg
            trouble, fix = "the manifest has no axis", 'add "axis": {"deg": ...} to the manifest'
        elif source.rotation is UNSET:
            return None
        elif source.anchor is UNSET:
            if not self._report.is_omitted(Place(at.file, (at.pointer or "").rpartition("/")[0]), "anchor"):
                return None
            trouble, fix = "it names no anchor", 'add "anchor" beside it'
        elif source.anchor not in self._anchors or not self._is_usable(
            self._anchors.places[source.anchor], at
        ):
            return None
        elif len(anchor := manifest.anchors[source.anchor]) == 3:
            return anchor[2]
        else:
            trouble, fix = f'"{source.anchor}" has no facing', "give the anchor a third number, in degrees"
        message = f"{user} takes its rotation from the {source.rotation}, but {trouble}"
        self._report.add(CE_BONE_FROM.fail(message, at, found=source.rotation, fix=fix))
        return None

    def _is_usable(self, measurement: Place, user_at: Place) -> bool:
        if self._report.is_sound(measurement):
            return True
        self._report.distrust(user_at)
        return False
