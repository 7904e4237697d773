"""What the stages of one compile share."""

from typing import Any

from msgspec import UNSET, Struct

from bonesmith.base.findings import Place
from bonesmith.compiler.codes import CE_FLAT_BONE
from bonesmith.compiler.names import Names
from bonesmith.compiler.report import Report
from bonesmith.compiler.setup_pose import Frame
from bonesmith.formats.meta import META_SPEC, Meta, Origin
from bonesmith.formats.spec.read import Specs
from bonesmith.formats.spine.attachments import Address

Json = dict[str, Any]

OUTPUT = Place(None, "")
"""The root of the emitted skeleton, for pointers into it."""


class PlacedBone(Struct, frozen=True):
    """`index` is its position in the emitted array. `frame` is None if a fault left it unknown."""

    index: int
    parent: str | None
    frame: Frame | None
    at: Place
    length: float = 0


class Site(Struct, frozen=True):
    """Where an attachment goes: `at` in a spec, and `output` in the skeleton."""

    skin: str
    slot: str
    placeholder: str
    at: Place
    output: Place

    @property
    def address(self) -> Address:
        return self.skin, self.slot, self.placeholder

    @property
    def user(self) -> str:
        return f'attachment "{self.placeholder}" of slot "{self.slot}"'


class Context:
    def __init__(self, specs: Specs) -> None:
        self.specs = specs
        self.rig = specs.rig.value
        self.motion = specs.motion.value
        self.manifest = specs.manifest.value if specs.manifest else None
        self.rig_at = specs.rig.root
        self.motion_at = specs.motion.root
        self.manifest_at = specs.manifest.root if specs.manifest else Place()
        self.report = Report(specs)
        self.meta = Meta(META_SPEC)
        self._spec_indices = {spec.root.file: index for index, spec in enumerate(specs.files)}
        self._tables: list[Names] = []

        self.bones = self.names("bone", self.rig_at / "bones")
        self.slots = self.names("slot", self.rig_at / "slots")
        self.animations = self.names("animation", self.motion_at / "animations")
        self.skins = self.names("skin", self.rig_at / "skins")
        self.events = self.names("event", self.rig_at / "events")
        self.constraints: dict[str, Names] = {}
        """By type."""
        self.emitted_constraints: dict[tuple[str, str], Json] = {}
        """By type and name. One whose references do not resolve is left out."""
        self.placed: dict[str, PlacedBone] = {}
        self.slot_bones: dict[str, str] = {}
        """Only for slots whose bone resolves."""
        self.placeholders: dict[str, Names] = {}
        """For each filled slot, its attachments in any skin."""
        self.attachments: dict[Address, Json | None] = {}
        """The emitted fields of each attachment; None if a fault leaves it out."""
        self.emitted_slots: dict[str, int] = {}
        self.are_slots_certain = True
        """False if a fault makes it unknown which slots are filled, and so emitted."""

    def names(self, noun: str, *homes: Place) -> Names:
        """A new table of names, which `settle` will include."""
        self._tables.append(Names(noun, self.report, *homes))
        return self._tables[-1]

    def settle(self) -> None:
        for table in self._tables:
            table.settle()

    def origin(self, source: Place, below: str = "same") -> Origin:
        return Origin(self._spec_indices[source.file], source.pointer or "", below)

    def trace(self, output: Place, source: Place, below: str = "same") -> None:
        """Records where something in the skeleton was written; `Origin` explains `below`."""
        self.meta.sources.skeleton[output.pointer or ""] = self.origin(source, below)

    def binding_frame(self, bone: str, user: str) -> Frame | None:
        """The setup space of a bone, to place `user` in. None if it has none, which is reported once."""
        placed = self.placed.get(bone)
        if placed is None or placed.frame is None:
            return None
        if not placed.frame.is_flat:
            return placed.frame
        while placed.parent and (above := self.placed[placed.parent]).frame and above.frame.is_flat:
            bone, placed = placed.parent, above
        if not self.report.is_faulty(placed.at):
            message = f'{user} cannot be placed, because bone "{bone}" is scaled or sheared flat at setup'
            fix = "give it a setup scale other than 0, and hide it with a key or its slot's attachment"
            self.report.add(CE_FLAT_BONE.fail(message, placed.at, found=bone, fix=fix))
        return None


def declared(node: Struct, *without: str) -> Json:
    """The fields that the author wrote, under their JSON keys, less notes and the keys in `without`."""
    return {
        key: _plain(value)
        for name, key in zip(node.__struct_fields__, node.__struct_encode_fields__, strict=True)
        if (value := getattr(node, name)) is not UNSET and key not in without and key not in _NOTES
    }


def ordered(fields: Json, keys: tuple[str, ...]) -> Json:
    """The fields in the order of `keys`, so that the bytes do not depend on where each was stated."""
    return {key: fields[key] for key in keys if key in fields} | fields


_NOTES = ("note", "$schema")


def _plain(value: Any) -> Any:
    if isinstance(value, Struct):
        return declared(value)
    if isinstance(value, list) and value and not isinstance(value[0], float | int):
        return [_plain(item) for item in value]
    return {key: _plain(item) for key, item in value.items()} if isinstance(value, dict) else value
