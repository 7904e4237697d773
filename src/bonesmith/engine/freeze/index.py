"""The names of a document, resolved to the indices of its model."""

from bonesmith.base.findings import Place
from bonesmith.engine.layout import BLOCK
from bonesmith.engine.model import Model
from bonesmith.formats.spine.attachments import entries
from bonesmith.formats.spine.document import Document


class Index:
    def __init__(self, document: Document, root: Place, model: Model) -> None:
        self.document = document
        self.root = root
        self.model = model
        self.entries = entries(document, root)
        self.bones = {bone.name: index for index, bone in enumerate(document.bones)}
        self.slots = {slot.name: index for index, slot in enumerate(document.slots)}
        self.constraints = {(each.type, each.name): index for index, each in enumerate(document.constraints)}
        self.animations = {name: index for index, name in enumerate(document.animations)}
        self.attachments = {address: index for index, address in enumerate(self.entries)}
        self._placeholders: dict[tuple[int, str], int] = {}

    def placeholder(self, slot: int, name: str | None) -> int:
        """The index of a slot's placeholder, new if need be; -1 for no name."""
        if not name:
            return -1
        if (slot, name) not in self._placeholders:
            self._placeholders[slot, name] = len(self.model.placeholders)
            self.model.placeholders.append((slot, name))
        return self._placeholders[slot, name]

    def slot_block(self, slot: int) -> int:
        """Where a slot's values start."""
        return (len(self.bones) + slot) * BLOCK

    def constraint_block(self, constraint: int) -> int:
        """Where a constraint's values start."""
        return (len(self.bones) + len(self.slots) + constraint) * BLOCK
