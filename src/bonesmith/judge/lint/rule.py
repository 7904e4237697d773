"""What a rule is."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from bonesmith.base.findings import Code
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.sighting import Sighting


class Rule(Struct, frozen=True):
    """`look` is given each animation's clip, after the setup pose's if `at_setup`. It may raise `Skip`."""

    code: Code
    look: Callable[[Clip], Iterable[Sighting]]
    at_setup: bool = False
