"""What the rules look at, with the views that several of them share."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base.files import entry_names
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.images import ImageInfo, sound_image_info
from bonesmith.base.progress import Progress, unwatched
from bonesmith.compiler.gate.profiles import Profile, short_code
from bonesmith.engine.freeze.skeleton import freeze
from bonesmith.engine.model import Model
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.pose.poses import Poses
from bonesmith.formats.meta import GeneratedMesh, Meta, Waiver
from bonesmith.formats.spine.atlas import Region
from bonesmith.formats.spine.attachments import Address, Entry, Influence, entries, geometry_of, influences
from bonesmith.formats.spine.document import BaseConstraint, Document, PhysicsConstraint
from bonesmith.formats.spine.export import Export
from bonesmith.formats.spine.timelines import KINDS, Timeline, timelines


class Skip(Exception):
    """Raised by a rule that has nothing, or nothing more, to look at. Its text is the reason."""


class Remark(Struct, frozen=True):
    """Yielded by a rule to say, beside its status, which part of it ran."""

    text: str


class Waivable(Struct, frozen=True):
    """Yielded for a fault that runtimes play through, so that a waiver for `target` can lift it.

    One that `is_harmless` is of a kind that editors ship, and only warns on a bare export.
    """

    target: str
    finding: Finding
    is_harmless: bool = True


def target_of(entry: Entry) -> str:
    """How a waiver names an attachment."""
    return "/".join(entry.address)


Outcome = Finding | Remark | Waivable
Emits = tuple[Mapping[str, bytes], Mapping[str, bytes]]
"""The files of two compiles of the same specs, by name."""
_Constraint = TypeVar("_Constraint", bound=BaseConstraint)


class Subject:
    """An export under test. It may be unsound, so a rule assumes only what the types promise."""

    def __init__(self, export: Export, meta: Meta | None, profile: Profile, emits: Emits | None) -> None:
        # A long rule calls this with the work done and its total.
        self.progress: Progress = unwatched
        self.export = export
        self.root = export.source.root
        self.atlas = export.atlas
        self.meta = meta
        self.emits = emits
        self.profile = profile
        self._listings: dict[Path, list[str]] = {}

    @property
    def document(self) -> Document:
        if self.export.document is None:
            raise Skip("the skeleton did not load")
        return self.export.document

    def declared(self, what: str) -> Meta:
        """The meta file, for a rule that compares the export with `what` the specs declare."""
        if self.meta is None:
            raise Skip(f"a bare export does not declare {what}")
        return self.meta

    def waiver(self, code: str, target: str) -> Waiver | None:
        return self._waivers.get((short_code(code), target))

    @cached_property
    def _waivers(self) -> dict[tuple[str, str], Waiver]:
        if self.meta is None:
            return {}
        waivers = self.meta.invariants.waive + [
            Waiver("A47" if driven.type == "ik" else "A48", driven.constraint, driven.why)
            for driven in self.meta.invariants.consumer_driven_mix
        ]
        return {(short_code(waiver.code), waiver.target): waiver for waiver in waivers}

    @cached_property
    def model(self) -> Model:
        if obstacles := self.export.obstacles:
            codes = ", ".join(sorted({finding.code for finding in obstacles}))
            raise Skip(f"the skeleton cannot be posed until this is fixed: {codes}")
        return freeze(self.export)

    @cached_property
    def poser(self) -> Poser:
        """In the default skin."""
        return Poser(self.model)

    @cached_property
    def setup_pose(self) -> Poses:
        return next(self.poser.play(None, 1))

    @cached_property
    def _pose_of_every_bone(self) -> Poses:
        """The setup pose as if one skin listed every bone, since an inactive bone has no place."""
        model = self.poser.model
        if not any(bone.skin_only for bone in model.bones):
            return self.setup_pose
        bones = [replace(bone, skin_only=False) for bone in model.bones]
        return next(Poser(replace(model, bones=bones)).play(None, 1))

    def setup_world(self, bone: str) -> tuple[float, float, float, float, float, float]:
        """A bone's world transform in the setup pose: a, b, c, d, x, y."""
        return self._pose_of_every_bone.bone(0, self.bones[bone])

    def setup_points(self, entry: Entry) -> list[tuple[float, float]]:
        """The world positions of an attachment's own vertices in the setup pose."""
        pose, run = self._pose_of_every_bone, entry.attachment.vertices or []
        vertices = self.weights.get(entry.address)
        if vertices is None:
            own = self.bones[self.slot_bones[entry.slot]]
            vertices = [[(own, x, y, 1)] for x, y in zip(run[::2], run[1::2], strict=True)]
        points = []
        for vertex in vertices:
            world_x = world_y = 0.0
            for bone, x, y, weight in vertex:
                a, b, c, d, origin_x, origin_y = pose.bone(0, bone)
                world_x += (a * x + b * y + origin_x) * weight
                world_y += (c * x + d * y + origin_y) * weight
            points.append((world_x, world_y))
        return points

    @cached_property
    def slot_bones(self) -> dict[str, str]:
        return {slot.name: slot.bone for slot in self.document.slots}

    @cached_property
    def springs(self) -> list[tuple[PhysicsConstraint, Place]]:
        return self.constraints(PhysicsConstraint)

    def constraints(self, kind: type[_Constraint]) -> list[tuple[_Constraint, Place]]:
        return [
            (constraint, self.root / "constraints" / index)
            for index, constraint in enumerate(self.document.constraints)
            if isinstance(constraint, kind)
        ]

    def files_in(self, folder: Path) -> list[str]:
        if folder not in self._listings:
            self._listings[folder] = entry_names(folder)
        return self._listings[folder]

    def atlas_line(self, line: int) -> Place:
        return Place(self.atlas.file, line=line)

    @cached_property
    def bones(self) -> dict[str, int]:
        return {bone.name: index for index, bone in enumerate(self.document.bones)}

    def subtree(self, top: str) -> set[str]:
        """The names of a bone and its descendants."""
        names = {top}
        for bone in self.document.bones:
            if bone.parent in names:
                names.add(bone.name)
        return names

    @cached_property
    def entries(self) -> dict[Address, Entry]:
        return entries(self.document, self.root)

    def geometry(self, entry: Entry) -> Entry | None:
        return geometry_of(entry, self.entries)

    @cached_property
    def regions(self) -> dict[str, Region]:
        return self.atlas.by_name()

    def image_size(self, entry: Entry) -> tuple[float, float]:
        """As the attachment states it, else as the atlas does."""
        region = self.regions.get(next(iter(entry.region_names()), ""))
        width, height = (region.original_width, region.original_height) if region else (0, 0)
        return entry.attachment.width or width, entry.attachment.height or height

    def fills_stage(self, entry: Entry) -> bool:
        stage, (width, height) = self.document.skeleton, self.image_size(entry)
        return 0 < (stage.width or 0) <= width and 0 < (stage.height or 0) <= height

    @cached_property
    def meshes(self) -> list[Entry]:
        """Linked ones too."""
        return [entry for entry in self.entries.values() if entry.attachment.is_mesh]

    @cached_property
    def generated(self) -> dict[Address, GeneratedMesh]:
        meshes = {
            (mesh.skin, mesh.slot, mesh.placeholder): mesh for mesh in (self.meta.meshes if self.meta else ())
        }
        return {address: mesh for address, mesh in meshes.items() if address in self.entries}

    @cached_property
    def weights(self) -> dict[Address, list[list[Influence]]]:
        """The vertices of each weighted attachment whose run decodes and names real bones."""
        decoded = {}
        bones = len(self.document.bones)
        for address, entry in self.entries.items():
            if not entry.attachment.is_weighted:
                continue
            try:
                vertices = list(influences(entry.attachment.vertices or []))
            except ValueError:
                continue
            if 2 * len(vertices) == entry.attachment.coordinates and all(
                0 <= influence[0] < bones for vertex in vertices for influence in vertex
            ):
                decoded[address] = vertices
        return decoded

    @cached_property
    def timelines(self) -> dict[str, list[Timeline]]:
        """For each animation, its timelines that have keys and are of a known kind."""
        return {
            name: [
                timeline
                for timeline in timelines(animation, self.root / "animations" / name)
                if timeline.keys and timeline.name in KINDS[timeline.group]
            ]
            for name, animation in self.document.animations.items()
        }

    def keyed(self, group: str, names: Collection[str] = ()) -> Iterator[tuple[str, Timeline]]:
        """Each animation's name with each of its timelines in a group: all of them, or those in `names`."""
        for animation, lines in self.timelines.items():
            for timeline in lines:
                if timeline.group == group and (not names or timeline.name in names):
                    yield animation, timeline

    @cached_property
    def images(self) -> list[ImageInfo | Finding | None]:
        """For each page: its image, why that cannot be read, or None if there is no such file."""
        return [self._image(index) for index in range(len(self.atlas.pages))]

    def _image(self, page: int) -> ImageInfo | Finding | None:
        self.progress(page, len(self.atlas.pages))
        path = self.export.page_path(page)
        try:
            return None if path is None else sound_image_info(path)
        except Refused as refusal:
            return refusal.findings[0]
