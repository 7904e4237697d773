"""The names that a document declares, and the small checks that every part of it needs."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property

from bonesmith.base.findings import Code, Finding, Place
from bonesmith.base.names import listed, suggest
from bonesmith.formats.spine.attachments import Address, entries
from bonesmith.formats.spine.codes import A00_ROUNDTRIP_PARSE
from bonesmith.formats.spine.document import CONSTRAINT_TYPES, Document, mode_name

_COLOUR = re.compile(r"#?(?:[0-9a-fA-F]{2}){3,4}")


class Scope:
    def __init__(self, document: Document, root: Place) -> None:
        self.document = document
        self.root = root
        self.bones = {bone.name: index for index, bone in enumerate(document.bones)}
        self.slots = {slot.name: index for index, slot in enumerate(document.slots)}
        self.constraints = {
            kind: {each.name: each for each in document.constraints if each.type == kind}
            for kind in CONSTRAINT_TYPES
        }
        self.entries = entries(document, root)
        # Attachments whose vertices are at fault, so that nothing is measured against them.
        self.broken: set[Address] = set()

    @cached_property
    def addresses(self) -> list[str]:
        """Every attachment as skin/slot/placeholder, for suggestions."""
        return ["/".join(address) for address in self.entries]

    @cached_property
    def meshes(self) -> dict[tuple[str, str], list[str]]:
        """For each skin and slot, the placeholders that a linked mesh could name."""
        meshes: dict[tuple[str, str], list[str]] = {}
        for entry in self.entries.values():
            if entry.attachment.is_mesh and not entry.attachment.is_linked:
                meshes.setdefault((entry.skin, entry.slot), []).append(entry.placeholder)
        return meshes


def resolves(
    name: str, real: Collection[str], noun: str, user: str, at: Place, code: Code = A00_ROUNDTRIP_PARSE
) -> Iterator[Finding]:
    if name not in real:
        message = f'{user} names {noun} "{name}", which the skeleton does not have'
        yield code.fail(message, at, found=name, fix=suggest(name, real, noun))


def is_mode(
    value: str | None,
    modes: Collection[str],
    user: str,
    at: Place,
    *,
    exact: bool = False,
    code: Code = A00_ROUNDTRIP_PARSE,
) -> Iterator[Finding]:
    """Runtimes leave the first letter's case free, but for the modes that are `exact`."""
    if value is not None and (value if exact else mode_name(value)) not in modes:
        yield code.fail(
            f'{user} has the unknown mode "{value}"',
            at,
            found=value,
            required=f"one of {listed(modes)}",
            fix=suggest(value, modes, "mode"),
        )


def is_colour(
    value: str | None, user: str, at: Place, *, required: bool = False, code: Code = A00_ROUNDTRIP_PARSE
) -> Iterator[Finding]:
    if (value or required) and not _COLOUR.fullmatch(value or ""):
        message = f'{user} has the colour "{value}"' if value else f"{user} has no colour"
        yield code.fail(
            message,
            at,
            found=value,
            required="rrggbb or rrggbbaa",
            fix='write hex digits, such as "ff8800ff"',
        )


def unique(names: list[str], noun: str, at: Place, indices: list[int] | None = None) -> Iterator[Finding]:
    """`names` are those of the items of the array at `at`, or of the items at `indices`."""
    seen = set()
    for index, name in zip(indices or range(len(names)), names, strict=True):
        if name in seen or not name:
            message = f'two {noun}s are called "{name}"' if name else f"a {noun} has an empty name"
            yield A00_ROUNDTRIP_PARSE.fail(
                message, at / index / "name", found=name, fix="give it its own name"
            )
        seen.add(name)
