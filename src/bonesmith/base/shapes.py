"""Turns parsed JSON into msgspec types, reporting every misfit rather than the first."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

import msgspec

from bonesmith.base.findings import Finding, Refused, is_within_any
from bonesmith.base.jsonfile import JsonFile
from bonesmith.base.tags import refuse_newer

T = TypeVar("T")

Screen = Callable[[JsonFile], Iterable[tuple[Finding, str]]]
"""Finds the misfits that a format can explain better than its types can.

With each finding goes the pointer of what it accounts for; nothing more is said about that.
"""


class Shaped(msgspec.Struct, Generic[T]):
    """A typed value that later checks can run on even when `findings` is not empty.

    A misfit is replaced by a stand-in, so that indices keep their meaning, and its pointer goes
    into `damaged`. A misspelt key is read as the key that it resembles: `misspelt` maps the pointer
    that it should have had to the one that it has.
    """

    file: str
    value: T
    findings: list[Finding] = []
    damaged: set[str] = set()
    misspelt: dict[str, str] = {}

    def as_written(self, pointer: str) -> str:
        """A pointer into `value` as a pointer into the file."""
        if not self.misspelt:
            return pointer
        written = ""
        for step in pointer.split("/")[1:]:
            written = self.misspelt.get(f"{written}/{step}", f"{written}/{step}")
        return written

    def is_stand_in(self, pointer: str) -> bool:
        return bool(self.damaged) and is_within_any(self.as_written(pointer), self.damaged)

    def without_echoes(self, findings: Iterable[Finding]) -> list[Finding]:
        """Later findings as the file spells them, less those about a stand-in or a guessed key."""
        kept = []
        for finding in findings:
            if finding.file == self.file and finding.pointer is not None:
                written = self.as_written(finding.pointer)
                is_guess = written.rpartition("/")[2] != finding.pointer.rpartition("/")[2]
                if is_guess or self.is_stand_in(finding.pointer):
                    continue
                finding = msgspec.structs.replace(finding, pointer=written)
            kept.append(finding)
        return kept


def shape(file: JsonFile, wanted: type[T], screen: Screen | None = None) -> Shaped[T]:
    """The file's data as `wanted`, with the faults of parsing and of shape as findings.

    `screen` runs only if the data does not fit.
    """
    if not file.findings:
        try:
            return Shaped(file.name, msgspec.convert(file.data, wanted))
        except (msgspec.ValidationError, OverflowError):
            pass
    from bonesmith.base.misfits import Repair

    repair = Repair(file, screen(file) if screen else ())
    value = msgspec.convert(repair.run(wanted), wanted)
    return Shaped(file.name, value, repair.findings, repair.damaged, repair.misspelt)


def strictly(file: JsonFile, wanted: type[T], tag: str | None = None) -> T:
    """The file's data as `wanted`. Raises `Refused` with every misfit, or if it is newer than `tag`."""
    if tag:
        refuse_newer(file, tag)
    shaped = shape(file, wanted)
    if shaped.findings:
        raise Refused(*file.with_lines(shaped.findings))
    return shaped.value
