"""Every assertion: its code, its kind and the function that checks it."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from bonesmith.base.findings import Code
from bonesmith.compiler.gate.profiles import Kind, Profile
from bonesmith.compiler.gate.subject import Outcome, Subject


class Rule(Struct, frozen=True):
    """`check` adds to what reading the export has found under `code`, and may raise `Skip`."""

    code: Code
    kind: Kind
    check: Callable[[Subject], Iterable[Outcome]]

    def is_in(self, profile: Profile) -> bool:
        return self.kind in profile.kinds and self.code.name.partition("_")[0] not in profile.without


RULES: tuple[Rule, ...] = ()
