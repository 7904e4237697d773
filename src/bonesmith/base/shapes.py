"""Turns parsed JSON into msgspec types, reporting every misfit rather than the first."""

from collections.abc import Iterable
from typing import Generic, TypeVar

import msgspec

from bonesmith.base.findings import Finding
from bonesmith.base.jsonfile import JsonFile

T = TypeVar("T")


class Shaped(msgspec.Struct, Generic[T]):
    """A typed value that later checks can run on even when `findings` is not empty.

    A misfit is replaced by a stand-in, so that indices keep their meaning, and its pointer goes
    into `damaged`. A misspelt key is read as the key that it resembles.
    """

    file: str
    value: T
    findings: list[Finding] = []
    damaged: set[str] = set()

    def without_echoes(self, findings: Iterable[Finding]) -> list[Finding]:
        """Drops later findings that are about a stand-in rather than about what the author wrote."""
        return [finding for finding in findings if not self._is_echo(finding)]

    def _is_echo(self, finding: Finding) -> bool:
        pointer = finding.pointer
        if finding.file != self.file or pointer is None:
            return False
        while pointer and pointer not in self.damaged:
            pointer = pointer.rpartition("/")[0]
        return pointer in self.damaged


def shape(file: JsonFile, wanted: type[T]) -> Shaped[T]:
    """The file's data as `wanted`, with the faults of parsing and of shape as findings."""
    if not file.findings:
        try:
            return Shaped(file.name, msgspec.convert(file.data, wanted))
        except (msgspec.ValidationError, OverflowError):
            pass
    from bonesmith.base.misfits import Repair

    repair = Repair(file)
    value = msgspec.convert(repair.run(wanted), wanted)
    return Shaped(file.name, value, repair.findings, repair.damaged)
