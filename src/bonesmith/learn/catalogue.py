"""Every finding code, gathered from the `codes` modules that declare them."""

import re
from importlib import import_module
from pathlib import Path

from msgspec import Struct

from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Code, Misuse, Place
from bonesmith.base.names import nearest
from bonesmith.compiler.gate.profiles import PROFILES
from bonesmith.compiler.gate.rulebook import RULES

_PACKAGE = Path(__file__).parents[1]
_NUMBERED = re.compile(r"[A-Z]\d\d(?=_)")


class Topic(Struct, frozen=True):
    """One code. `kind` is None, and `profiles` empty, unless it is an assertion of the gate."""

    code: str
    reason: str
    kind: str | None
    profiles: list[str]


def declared_codes() -> list[Code]:
    """Each `Code` object once, however many modules import it."""
    found: dict[int, Code] = {}
    for path in sorted(_PACKAGE.rglob("codes.py")):
        module = import_module(".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts))
        found |= {id(value): value for value in vars(module).values() if isinstance(value, Code)}
    return list(found.values())


def catalogue() -> list[Topic]:
    """The assertions in order, then the other codes by name."""
    assertions = [
        Topic(
            rule.code.name, rule.code.reason, rule.kind, [p.name for p in PROFILES.values() if rule.is_in(p)]
        )
        for rule in RULES
    ]
    taken = {topic.code for topic in assertions}
    others = [Topic(code.name, code.reason, None, []) for code in declared_codes() if code.name not in taken]
    return assertions + sorted(others, key=lambda topic: topic.code)


def look_up(name: str) -> Topic:
    """The topic for a full code, or a rule's number such as A20 or M01, in any case. Raises `Misuse`."""
    topics = catalogue()
    by_name = {topic.code: topic for topic in topics}
    by_name |= {number[0]: topic for topic in topics if (number := _NUMBERED.match(topic.code))}
    wanted = name.strip().rstrip(":").upper().replace("-", "_")
    if wanted in by_name:
        return by_name[wanted]
    holding = [topic.code for topic in topics if wanted and wanted in topic.code]
    close = holding[0] if holding else nearest(wanted, by_name)
    lists = "`bonesmith guide` lists the topics, and `bonesmith guide codes` the codes"
    fix = f'did you mean "{by_name[close].code}"?' if close else lists
    raise Misuse(USAGE.fail(f'there is no code "{name}"', Place(), found=name, fix=fix))
