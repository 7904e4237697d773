"""The export that is being decompiled, and the copying of its fields into a spec."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache
from typing import Any

from msgspec import NODEFAULT, Struct, ValidationError, convert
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
from bonesmith.formats.spine.write import encode_skeleton

# Keys that mean something in a spec, and nothing in an export.
_SPEC_ONLY = {"note", "$schema", "image", "keep", "weights", "boneIndexing", "generator", "stageBox"}
_MODES = {"inherit", "blend", "scaleY", "positionMode", "spacingMode", "rotateMode"}
_EMPTY_IS_ABSENT = {"parent", "color", "dark", "end", "bone", "slot", "skin", "source"}
_FOR_THE_EDITOR = {"color", "icon", "iconSize", "iconRotation", "visible", "fps", "hull", "edges"}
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
        self.is_ours = not self.document.skeleton.hash and (meta is not None or _looks_ours(export))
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
        allowed, defaults = _types(spec), _defaults(loaded)
        self.drop_all_but(stated, (*allowed, *but), at)
        copy = {}
        for key in allowed:
            if key in but or (value := stated.get(key)) is None:
                continue
            if value == "" and key in _EMPTY_IS_ABSENT:
                continue
            if key in _FOR_THE_EDITOR and not _fits(value, spec, key):
                self.drop(f'"{key}"', "it is only for the editor, and is not valid", at / key)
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


def _looks_ours(export: Export) -> bool:
    """With no meta file to say so: our label, and for JSON our layout to the byte."""
    text = export.source.text
    return export.version == VERSION and (not text or encode_skeleton(export.source.data) == text.encode())


def _fits(value: Any, spec: type[Struct], key: str) -> bool:
    try:
        convert(value, _types(spec)[key])
    except ValidationError:
        return False
    return True


@cache
def _types(spec: type[Struct]) -> Json:
    return {field.encode_name: field.type for field in fields(spec) if field.encode_name not in _SPEC_ONLY}


@cache
def _defaults(loaded: type[Struct]) -> Json:
    return {field.encode_name: field.default for field in fields(loaded)}
