"""The `.rig` file: one box a line, `part NAME x=X0,X1 y=Y0,Y1 pivot=PX,PY z=ORDER parent=NAME`."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path

from msgspec.structs import replace

from bonesmith.base import limits
from bonesmith.base.codes import FIELD_VALUE
from bonesmith.base.findings import Finding
from bonesmith.base.names import folded, suggest
from bonesmith.base.statements import Source, Statement, quoted
from bonesmith.formats.sprites.codes import SPRITE_RIG_EMPTY, SPRITE_RIG_PARENT
from bonesmith.formats.sprites.parts import Part, PartRig

GRAMMAR = "part NAME x=X0,X1 y=Y0,Y1 pivot=PX,PY z=ORDER parent=NAME"
_FIELDS = ("x", "y", "pivot", "z", "parent")
_FURTHEST = limits.IMAGE_SIDE.most


def read_rig(path: Path) -> PartRig:
    """Raises `Refused` with every problem in the file."""
    return _rig(Source.read(path))


def parse_rig(text: str, file: str = "<rig>") -> PartRig:
    return _rig(Source(text, file))


def rig_text(rig: PartRig) -> str:
    """The file, in columns, as it is meant to be edited."""
    rows = [_words(part) for part in rig.parts]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (" ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join(["format rig/1", *lines, ""])


def _words(part: Part) -> list[str]:
    pairs = (("x", part.x), ("y", part.y), ("pivot", part.pivot))
    return [
        f"part {quoted(part.name)}",
        *(f"{key}={first},{second}" for key, (first, second) in pairs),
        f"z={part.z}",
        "" if part.parent is None else f"parent={quoted(part.parent)}",
    ]


def _rig(source: Source) -> PartRig:
    parts: list[Part] = []
    for statement in source.statements():
        if statement.keyword == "format":
            statement.version("rig")
        elif statement.keyword == "part":
            limits.SPRITE_PARTS.check(len(parts) + 1, statement.at, "use fewer, larger boxes")
            parts.append(_part(statement))
        else:
            statement.unknown(("part", "format"))
    if not parts and not source.findings:
        fix = f"write a line for each box: {GRAMMAR}"
        source.findings.append(SPRITE_RIG_EMPTY.fail("the rig has no part", source.at(1), fix=fix))
    parts = _with_parents(parts, source)
    source.findings += _cycles(parts, source)
    source.finish()
    return PartRig(tuple(parts), source.file)


def _part(statement: Statement) -> Part:
    statement.takes(1, _FIELDS)
    name = statement.text(0)
    if statement.has(0) and not name.strip():
        statement.fail(FIELD_VALUE, "the part's name is empty", fix="name it, as in `part torso`")
    x, y, pivot = _span(statement, "x"), _span(statement, "y"), _pair(statement, "pivot")
    parent = statement.text("parent", "") or None
    return Part(name, x, y, pivot, statement.integer("z", 0), parent, statement.line)


def _pair(statement: Statement, key: str) -> tuple[int, int]:
    first, second = statement.integers(key, 2, least=-_FURTHEST, most=_FURTHEST)
    return first, second


def _span(statement: Statement, key: str) -> tuple[int, int]:
    first, last = _pair(statement, key)
    if first > last:
        # Not swapped silently: the second number may have been meant as a length.
        fix = f"give the first and the last pixel: {key}={last},{first}, or {key}={first},{first + last - 1}"
        fix = f"{fix} if {last} is a length" if last > 0 else fix.partition(", or")[0]
        statement.fail(FIELD_VALUE, f"{key}={first},{last} ends before it starts", fix=fix)
    return first, last


def _with_parents(parts: Sequence[Part], source: Source) -> list[Part]:
    """The parts, with each parent spelt as it is declared. One that cannot be is reported and dropped."""
    names = dict.fromkeys(part.name for part in parts)
    # Roles ignore case, so a parent's name does too.
    loosely = {folded(name): name for name in reversed(names)}
    resolved = []
    for part in parts:
        parent = part.parent
        if parent is not None:
            parent = parent if parent in names else loosely.get(folded(parent))
            if parent in (None, part.name):
                others = [name for name in names if name != part.name]
                source.findings.append(_bad_parent(part, parent is not None, others, source))
                parent = None
        resolved.append(replace(part, parent=parent))
    return resolved


def _bad_parent(part: Part, is_itself: bool, others: Sequence[str], source: Source) -> Finding:
    if is_itself:
        message, fix = f'"{part.name}" is its own parent', "name another part"
    else:
        message = f'the parent of "{part.name}" is "{part.parent}", and there is no such part'
        fix = suggest(part.parent or "", others, "part")
    fix += " A root has no parent=" if fix.endswith("?") else "; a root has no parent="
    return SPRITE_RIG_PARENT.fail(message, source.at(part.line), fix=fix, found=part.parent)


def _cycles(parts: Sequence[Part], source: Source) -> list[Finding]:
    children = [part for part in parts if part.parent is not None]
    findings: list[Finding] = []
    while True:
        order: TopologicalSorter[str] = TopologicalSorter()
        for part in children:
            order.add(part.name, part.parent or "")
        try:
            order.prepare()
            return findings
        except CycleError as error:
            ring = error.args[1][::-1]
        links = set(pairwise(ring))
        first = next(part for part in children if (part.name, part.parent) in links)
        message = f"the parents go round in a circle: {' -> '.join(ring)}"
        fix = f'remove parent= from the one that is the root, such as "{first.name}"'
        findings.append(SPRITE_RIG_PARENT.fail(message, source.at(first.line), fix=fix, found=first.parent))
        children = [part for part in children if (part.name, part.parent) not in links]
