"""Takes a top-down file to its shape, and findings about the shape back to the file."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from msgspec.structs import replace

from bonesmith.base.codes import JSON_SYNTAX
from bonesmith.base.findings import Finding, Place, Refused, is_within_any
from bonesmith.base.jsonfile import JsonFile
from bonesmith.base.shapes import shape
from bonesmith.formats.topdown.codes import TOPDOWN_LEGACY_ANGLE
from bonesmith.formats.topdown.spots import Copier, Spot

T = TypeVar("T")


class Reading(Generic[T]):
    """`value` may hold stand-ins for misfits, so that checks can go on; `settle` then refuses it."""

    def __init__(self, file: JsonFile, wanted: type[T], normalise: Callable[[Spot], list[Spot]]) -> None:
        copier = Copier(file.name)
        self._file = file
        self._spots = copier.copy(file.data)
        self._findings = file.findings + copier.findings
        # These were read as null, and nothing more is said about them.
        unparsed = [finding for finding in file.findings if finding.code == JSON_SYNTAX.name]
        self._nulled = {finding.pointer or "" for finding in unparsed + copier.findings}
        self._findings += [
            TOPDOWN_LEGACY_ANGLE.fail(
                '"angle" is the old name of "rot"',
                Place(file.name, angle.pointer),
                found="angle",
                required="rot",
                fix='rename it to "rot", in degrees',
            )
            for angle in normalise(self._spots)
        ]
        self._shaped = shape(JsonFile(file.name, "", self._spots.plain()), wanted)
        self._findings += self._as_written(self._shaped.findings)
        self.value = self._shaped.value
        self.root = file.root

    def is_stand_in(self, at: Place) -> bool:
        pointer = at.pointer or ""
        return self._shaped.is_stand_in(pointer) or self._spots.written(pointer) in self._nulled

    def written(self, at: Place) -> Place:
        """A place in `value` as a place in the file, without its line."""
        return Place(at.file, self._spots.written(at.pointer or ""))

    def settle(self, findings: Iterable[Finding] = ()) -> T:
        """Raises `Refused` if there are misfits or `findings`, which point into `value`."""
        every = self._findings + self._as_written(self._shaped.without_echoes(findings))
        if every:
            # One value in the file can be several in the shape, as a bone's name above its keys is.
            distinct = {(each.code, each.pointer, each.message): each for each in every}
            placed = self._file.with_lines(distinct.values())
            raise Refused(*sorted(placed, key=lambda finding: finding.line or 0))
        return self.value

    def _as_written(self, findings: Iterable[Finding]) -> list[Finding]:
        moved = [replace(each, pointer=self._spots.written(each.pointer or "")) for each in findings]
        return [each for each in moved if not is_within_any(each.pointer or "", self._nulled)]
