"""One flat view of a skeleton's attachments, and the decoding of their vertices."""

from collections.abc import Iterator

from msgspec import Struct

from bonesmith.base import limits
from bonesmith.base.findings import Place
from bonesmith.formats.spine.document import DEFAULT_SKIN, Attachment, Document

MOST_DIGITS = 20
"""In the frame number of a sequence's region."""

Address = tuple[str, str, str]
"""Skin, slot and placeholder."""

Influence = tuple[int, float, float, float]
"""A bone's index, the vertex in that bone's space, and the weight."""


class Entry(Struct, frozen=True):
    """An attachment with where it sits."""

    skin: str
    slot: str
    placeholder: str
    attachment: Attachment
    place: Place

    @property
    def address(self) -> Address:
        return self.skin, self.slot, self.placeholder

    @property
    def name(self) -> str:
        return self.placeholder if self.attachment.name is None else self.attachment.name

    @property
    def label(self) -> str:
        """How a message names it."""
        skin = "" if self.skin == DEFAULT_SKIN else f' of skin "{self.skin}"'
        return f'{self.attachment.type} "{self.placeholder}" in slot "{self.slot}"{skin}'

    @property
    def source(self) -> Address:
        """Where a linked mesh takes its geometry from."""
        link = self.attachment
        return link.skin or DEFAULT_SKIN, link.slot or self.slot, link.source or ""

    def region_names(self) -> list[str]:
        """The atlas regions that it shows: one, or one for each frame of its sequence."""
        if not self.attachment.is_drawn:
            return []
        path = self.name if self.attachment.path is None else self.attachment.path
        frames = self.attachment.sequence
        if frames is None:
            return [path]
        # The gate also asks this of a sequence that `soundness` has refused.
        count = min(frames.count, limits.SEQUENCE_FRAMES.most)
        digits = max(0, min(frames.digits, MOST_DIGITS))
        return [path + str(frames.start + index).rjust(digits, "0") for index in range(count)]


def entries(document: Document, root: Place) -> dict[Address, Entry]:
    found = {}
    for index, skin in enumerate(document.skins):
        for slot, attachments in skin.attachments.items():
            place = root / "skins" / index / "attachments" / slot
            for placeholder, attachment in attachments.items():
                entry = Entry(skin.name, slot, placeholder, attachment, place / placeholder)
                found[skin.name, slot, placeholder] = entry
    return found


def geometry_of(entry: Entry, among: dict[Address, Entry]) -> Entry | None:
    """The entry that holds this one's vertices: itself, or the end of its links. None if they break."""
    visited = set()
    while entry.attachment.is_linked:
        address = entry.source
        if address in visited or address not in among or not among[address].attachment.is_mesh:
            return None
        visited.add(address)
        entry = among[address]
    return entry


def influences(run: list[float]) -> Iterator[list[Influence]]:
    """Each vertex of a weighted run. Raises `ValueError` where the run stops making sense."""
    at = 0
    while at < len(run):
        count = run[at]
        end = at + 1 + 4 * int(count)
        if count != int(count) or count < 0 or end > len(run):
            raise ValueError(f"number {at} should be a count of bones that fits the run, but is {count:g}")
        yield [
            (int(run[i]) if run[i] % 1 == 0 else -1, run[i + 1], run[i + 2], run[i + 3])
            for i in range(at + 1, end, 4)
        ]
        at = end


def vertex_place(entry: Entry, vertices: list[list[Influence]], index: int) -> Place:
    """Where a vertex starts in the entry's weighted run, which holds `vertices`."""
    return entry.place / "vertices" / sum(1 + 4 * len(vertex) for vertex in vertices[:index])


def deform_length(attachment: Attachment) -> int:
    """How many numbers a deform key can offset: a pair for each vertex, or each influence if weighted."""
    if not attachment.is_weighted:
        return attachment.coordinates
    return (len(attachment.vertices or ()) - attachment.coordinates // 2) // 2
