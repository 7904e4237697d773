"""Bringing an older skeleton to Spine 4.3, a version at a time."""

from collections.abc import Callable, Iterable

import msgspec
from msgspec.structs import replace

from bonesmith.base.findings import Finding
from bonesmith.base.jsonfile import JsonFile
from bonesmith.formats.spine.document import Constraint, Document
from bonesmith.formats.spine.upgrade import from_3_8, from_4_0, from_4_1, from_4_2
from bonesmith.formats.spine.upgrade.amends import Amends
from bonesmith.formats.spine.upgrade.conversion import Conversion
from bonesmith.formats.spine.upgrade.differences import differences
from bonesmith.formats.spine.versions import OLDER, VERSION

_STEPS = (from_3_8.to_4_0, from_4_0.to_4_1, from_4_1.to_4_2, from_4_2.to_4_3)


class Upgraded(JsonFile, kw_only=True):
    """`data` is 4.3 data, while `text` is still the user's file. `origin` leads from one to the other."""

    origin: Callable[[str], str]

    def with_lines(self, findings: Iterable[Finding]) -> list[Finding]:
        """Findings about `data`, as findings about the file. One with a line is that already."""
        if not self.text:  # A binary file has neither lines nor pointers of its own.
            return list(findings)
        return super().with_lines(map(self._as_written, findings))

    def _as_written(self, finding: Finding) -> Finding:
        if finding.file != self.name or finding.pointer is None or finding.line is not None:
            return finding
        pointer, message = self.origin(finding.pointer), finding.message
        # A message that opens with the name of a field must use the name that the file has.
        new, old = (f'"{each.rpartition("/")[2]}" ' for each in (finding.pointer, pointer))
        if message.startswith(new) and not old.strip('" ').isdecimal():
            message = old + message.removeprefix(new)
        return replace(finding, pointer=pointer, message=message)


def upgrade(source: JsonFile, version: str) -> tuple[Upgraded, list[Finding]]:
    """Converts `source.data` in place. `version` is its line, one of OLDER.

    The findings already point into the file.
    """
    conversion = Conversion(source.data, source.name, version)
    for step in _STEPS[OLDER.index(version) :]:
        step(conversion)
    source.data["skeleton"]["spine"] = VERSION
    upgraded = Upgraded(
        source.name, source.text, source.data, source.findings, source.strict, origin=conversion.origin
    )
    return upgraded, source.with_lines(conversion.findings)


def reconcile(source: JsonFile, document: Document, version: str) -> tuple[Document, list[Finding]]:
    """Makes up for what 4.3 computes differently, in `source.data` and its sound `document`.

    Returns the new document, and a warning, placed in the file, for each difference that is left.
    """
    if document.constraints and Amends(document, version).apply(source.data):
        constraints = msgspec.convert(source.data["constraints"], list[Constraint])
        document = replace(document, constraints=constraints)
    return document, source.with_lines(differences(document, version, source.root))
