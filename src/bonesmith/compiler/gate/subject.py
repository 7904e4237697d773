"""What the rules look at, with the views that several of them share."""

from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct

from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.images import ImageInfo, image_info
from bonesmith.compiler.gate.profiles import Profile
from bonesmith.formats.meta import GeneratedMesh, Meta
from bonesmith.formats.spine.attachments import Address, Entry, Influence, entries, influences
from bonesmith.formats.spine.document import Document
from bonesmith.formats.spine.export import Export
from bonesmith.formats.spine.timelines import KINDS, Timeline, timelines


class Skip(Exception):
    """Raised by a rule that has nothing, or nothing more, to look at. Its text is the reason."""


class Remark(Struct, frozen=True):
    """Yielded by a rule to say, beside its status, which part of it ran."""

    text: str


class Ineffective(Struct, frozen=True):
    """Yielded by a "does nothing" rule: a finding that a waiver for `target` can lift."""

    target: str
    finding: Finding


Outcome = Finding | Remark | Ineffective
Emits = tuple[Mapping[str, bytes], Mapping[str, bytes]]
"""The files of two compiles of the same specs, by name."""


class Subject:
    """An export under test. It may be unsound, so a rule assumes only what the types promise."""

    def __init__(self, export: Export, meta: Meta | None, profile: Profile, emits: Emits | None) -> None:
        self.export = export
        self.root = export.source.root
        self.atlas = export.atlas
        self.meta = meta
        self.emits = emits
        # Whether the renderer's clauses of the mixed rules apply.
        self.has_policy = "renderer" in profile.kinds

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

    @cached_property
    def images(self) -> list[ImageInfo | Finding | None]:
        """For each page: its image, why that cannot be read, or None if there is no such file."""
        return [self._image(index) for index in range(len(self.atlas.pages))]

    def _image(self, page: int) -> ImageInfo | Finding | None:
        path = self.export.page_path(page)
        try:
            return None if path is None else image_info(path)
        except Refused as refusal:
            return refusal.findings[0]
