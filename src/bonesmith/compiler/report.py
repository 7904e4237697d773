"""The findings of one compile, and the knowledge that keeps echoes out of them.

The compiler never stops at a fault. It notes where the fault is, carries on with a stand-in, and asks
here before it draws a conclusion from anything that might be one.
"""

from typing import Any

from bonesmith.base.codes import FIELD_UNKNOWN
from bonesmith.base.findings import Finding, Place, failed
from bonesmith.formats.spec.codes import CE_NOT_SUPPORTED
from bonesmith.formats.spec.read import Spec, Specs

_STRAY_CODES = (FIELD_UNKNOWN.name, CE_NOT_SUPPORTED.name)


class Report:
    def __init__(self, specs: Specs) -> None:
        self._specs: dict[str | None, Spec[Any]] = {spec.file.name: spec for spec in specs.files}
        self._findings: list[Finding] = []
        # As file and pointer: the faults; those and their ancestors; and objects with a stray key.
        self._faults: set[tuple[str | None, str]] = set()
        self._above_faults: set[tuple[str | None, str]] = set()
        self._with_strays: set[tuple[str | None, str]] = set()
        for spec in specs.files:
            self._findings += spec.shaped.findings
            self._note_misfits(spec)

    def _note_misfits(self, spec: Spec[Any]) -> None:
        name, shaped = spec.file.name, spec.shaped
        guessed = set(shaped.misspelt.values())
        for pointer in shaped.damaged | {finding.pointer or "" for finding in shaped.findings} - guessed:
            self._mark(name, pointer)
        for finding in shaped.findings:
            if finding.code in _STRAY_CODES and finding.pointer in shaped.damaged:
                self._with_strays.add((name, finding.pointer.rpartition("/")[0]))

    @property
    def has_faults(self) -> bool:
        return bool(self._faults) or failed(self._findings)

    def add(self, *findings: Finding) -> None:
        """Keeps each finding, unless it is about a stand-in."""
        for finding in findings:
            spec = self._specs.get(finding.file)
            self._findings += spec.shaped.without_echoes([finding]) if spec else [finding]
            if finding.severity == "fail":
                self.distrust(Place(finding.file, finding.pointer))

    def distrust(self, at: Place) -> None:
        """Marks a place as faulty, though the finding that says why is elsewhere or comes later."""
        self._mark(*self._written(at))

    def is_readable(self, at: Place) -> bool:
        """Whether the value there is the author's, rather than a stand-in."""
        spec = self._specs.get(at.file)
        return spec is None or not spec.shaped.is_stand_in(at.pointer or "")

    def is_sound(self, at: Place) -> bool:
        """Whether nothing is wrong so far with the value there, or with anything inside it."""
        return not self._faults or (self.is_readable(at) and self._written(at) not in self._above_faults)

    def is_faulty(self, at: Place) -> bool:
        """Whether the value itself is at fault, whatever is inside it."""
        return bool(self._faults) and (not self.is_readable(at) or self._written(at) in self._faults)

    def is_omitted(self, at: Place, *keys: str) -> bool:
        """Whether keys that an object lacks were really left out, and not dropped or misspelt."""
        if not self._faults:
            return True
        return self._written(at) not in self._with_strays and all(self.is_readable(at / key) for key in keys)

    def findings(self) -> list[Finding]:
        """With lines, in the order of the files. Notes wait until nothing fails."""
        is_red = failed(self._findings)
        findings = [each for each in self._findings if not (is_red and each.severity == "note")]
        for spec in self._specs.values():
            findings = spec.file.with_lines(findings)
        order = {name: index for index, name in enumerate(self._specs)}
        return sorted(findings, key=lambda each: (order.get(each.file, len(order)), each.line or 0))

    def _written(self, at: Place) -> tuple[str | None, str]:
        spec = self._specs.get(at.file)
        return at.file, spec.shaped.as_written(at.pointer or "") if spec else at.pointer or ""

    def _mark(self, file: str | None, pointer: str) -> None:
        self._faults.add((file, pointer))
        while (file, pointer) not in self._above_faults:
            self._above_faults.add((file, pointer))
            pointer = pointer.rpartition("/")[0]
