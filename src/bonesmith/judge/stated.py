"""From a model back to what the skeleton states, for advice that a user can type."""

from collections.abc import Sequence

from bonesmith.engine.model import Model
from bonesmith.formats.spine.attachments import Entry, entries
from bonesmith.formats.spine.export import Export


def entry_of(model: Model, export: Export, attachment: int) -> Entry:
    """`attachment` indexes `Model.attachments`, and is one that some skin shows."""
    skin, (slot, placeholder) = next(
        (skin.name, model.placeholders[placeholder])
        for skin in model.skins
        for placeholder, each in skin.attachments.items()
        if each == attachment
    )
    return entries(export.sound_document(), export.source.root)[skin, model.slots[slot].name, placeholder]


def as_typed(numbers: Sequence[float], style: str) -> str:
    """One number bare, and several in brackets. `style` is a format for each."""
    text = ", ".join(format(each, style) for each in numbers)
    return text if len(numbers) == 1 else f"[{text}]"
