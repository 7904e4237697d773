"""The export that is being decompiled, and the copying of its fields into a spec."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache
from typing import Any

from msgspec import NODEFAULT, Struct
from msgspec.structs import fields

from bonesmith.base.findings import Finding, Place
from bonesmith.compiler.context import Json
from bonesmith.compiler.decompile.codes import IMPORT_DROPPED, IMPORT_REWRITTEN
from bonesmith.formats.meta import Meta
from bonesmith.formats.spine.attachments import entries
from bonesmith.formats.spine.document import mode_name
from bonesmith.formats.spine.export import Export
from bonesmith.formats.spine.timelines import float32
from bonesmith.formats.spine.versions import VERSION

# Keys that mean something in a spec, and nothing in an export.
_SPEC_ONLY = {"note", "$schema", "image", "keep", "weights", "boneIndexing", "generator", "stageBox"}
_MODES = {"inherit", "blend", "scaleY", "positionMode", "spacingMode", "rotateMode"}
_FLOAT32_DIGITS = 9


class Source:
    """`is_ours` says that bonesmith built the export.

    Its specs must then build the same bytes again, so no number is shortened, and a field that equals
    its default stays: the compiler writes a field exactly when it is declared.
    """

    def __init__(self, export: Export, meta: Meta | None) -> None:
        self.export = export
        self.meta = meta
        self.document = export.sound_document()
        self.data: Json = export.source.data
        self.root = export.source.root
        self.entries = entries(self.document, self.root)
        self.constraints = {(each.type, each.name): each for each in self.document.constraints}
        self.is_ours = meta is not None or (export.version == VERSION and not self.document.skeleton.hash)
        self.placeholders: defaultdict[str, set[str]] = defaultdict(set)
        """For each slot, its attachments in any skin."""
        for _, slot, placeholder in self.entries:
            self.placeholders[slot].add(placeholder)
        self._findings: list[Finding] = []
        self._dropped: defaultdict[tuple[str, str], list[Place]] = defaultdict(list)

    def copied(
        self, stated: Json, loaded: type[Struct], spec: type[Struct], at: Place, *, but: Collection[str] = ()
    ) -> Json:
        """The fields of an object that its `spec` type has, in that type's order, less defaults.

        `loaded` is its type in the document, which has the defaults. The caller sees to the keys in `but`.
        """
        allowed, defaults = _keys(spec), _defaults(loaded)
        self.drop_all_but(stated, (*allowed, *but), at)
        copy = {}
        for key in allowed:
            if key in but or (value := stated.get(key)) is None:
                continue
            value = mode_name(value) if key in _MODES and isinstance(value, str) else self.tidy(value)
            if self.is_ours or value != defaults.get(key, NODEFAULT):
                copy[key] = value
        return copy

    def tidy(self, value: Any) -> Any:
        """A number, or an array of them, less the digits that no float32 has."""
        if self.is_ours:
            return value
        if isinstance(value, list):
            return [short(item) if isinstance(item, float) else item for item in value]
        return short(value) if isinstance(value, float) else value

    def drop_all_but(self, stated: Json, known: Collection[str], at: Place) -> None:
        for key in stated:
            if key not in known and stated[key] is not None:
                self.drop(f'"{key}"', "Spine 4.3 plays nothing from it here", at / key)

    def drop(self, what: str, why: str, at: Place) -> None:
        self._dropped[what, why].append(at)

    def rewrite(self, message: str, at: Place) -> None:
        self.add(IMPORT_REWRITTEN.note(message, at, fix="nothing; it plays the same"))

    def add(self, finding: Finding) -> None:
        self._findings.append(finding)

    def findings(self) -> list[Finding]:
        """One kind of dropped thing is one finding, at the first of them."""
        dropped = [
            IMPORT_DROPPED.note(
                f"{what} is left out{f' in {len(places)} places' if len(places) > 1 else ''}: {why}",
                places[0],
                found=[place.pointer or place.line for place in places],
                fix='nothing, unless a tool of yours reads it; a spec can keep it as a "note"',
            )
            for (what, why), places in self._dropped.items()
        ]
        return self._findings + dropped


def short(number: float) -> float:
    """0.3 for 0.30000001192, which is how some tools print a float32. A shorter number stays as it is."""
    if float(f"{number:.{_FLOAT32_DIGITS - 1}g}") == number:
        return number
    held = float32(number)
    tried = (float(f"{held:.{digits}g}") for digits in range(6, _FLOAT32_DIGITS + 1))
    return next(each for each in tried if float32(each) == held)


@cache
def _keys(spec: type[Struct]) -> tuple[str, ...]:
    return tuple(key for key in spec.__struct_encode_fields__ if key not in _SPEC_ONLY)


@cache
def _defaults(loaded: type[Struct]) -> Json:
    return {field.encode_name: field.default for field in fields(loaded)}
