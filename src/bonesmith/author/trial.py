"""A rig with some motion, compiled in memory, to be looked at before anything is written."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Refused, failed
from bonesmith.base.scratch import temporary_folder
from bonesmith.compiler.compile import compile_specs
from bonesmith.engine.freeze.skeleton import freeze
from bonesmith.engine.model import fullest_skin
from bonesmith.formats.spec.read import Specs, read_motion, read_rig
from bonesmith.judge.expect.run import broken_expectations
from bonesmith.judge.lint.rig import Rig
from bonesmith.judge.lint.run import clip_of, judge
from bonesmith.judge.lint.sighting import Sighting
from bonesmith.pipeline.build import build

Json = dict[str, Any]


class Trial:
    """`motion` is the spec that each try adds its animations to. Findings call it `name`."""

    def __init__(self, rig: Path, motion: Json | None, scratch: Path, name: str | None) -> None:
        self.spec = read_rig(rig)
        self.motion = motion or {"spec": "rigc-motion/1", "archetype": self.spec.value.name, "animations": {}}
        self._scratch, self._name = scratch, name

    def rig(self, animations: Json) -> Rig:
        """Raises `Refused` if the specs do not compile. The gate does not run."""
        compiled = compile_specs(self._specs(animations), self._scratch)
        if failed(findings := compiled.report.findings()):
            raise Refused(*self._named(findings))
        export = compiled.export()
        model = freeze(export)
        return Rig(model, export, compiled.meta, fullest_skin(model))

    def gate(self, animations: Json) -> None:
        """Raises `Refused` unless a whole build is green."""
        outcome = build(self._specs(animations), self._scratch / "build")
        if not outcome.ok:
            raise Refused(*self._named(outcome.findings))

    def _specs(self, animations: Json) -> Specs:
        path = self._scratch / "motion.json"
        path.write_bytes(
            msgspec.json.encode(self.motion | {"animations": self.motion["animations"] | animations})
        )
        return Specs(self.spec, read_motion(path))

    def _named(self, findings: list[Finding]) -> list[Finding]:
        scratch = shown(self._scratch)
        return [
            replace(each, file=self._name, line=None) if (each.file or "").startswith(scratch) else each
            for each in findings
        ]


@contextmanager
def trial_of(rig: Path, motion: Json | None = None, name: str | None = None) -> Iterator[Trial]:
    with temporary_folder() as scratch:
        yield Trial(rig, motion, scratch, name)


def flaws(rig: Rig, animation: str) -> list[Sighting]:
    """What `lint` would say of it."""
    clip = clip_of(rig, animation)
    return [*broken_expectations(clip), *judge(clip).sightings]
