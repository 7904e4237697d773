"""The `.pref` file: pairs of motions, and which of each was preferred.

The questions are written before the first is asked, and each answer is one more line, so the file is whole
at every moment and says what is left to ask. A later answer to a pair replaces an earlier one.
"""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Literal, NamedTuple, cast, get_args

from msgspec import Struct

from bonesmith.base.codes import FIELD_VALUE
from bonesmith.base.findings import Finding
from bonesmith.base.names import suggest
from bonesmith.base.statements import Source, Statement, quoted
from bonesmith.formats.sprites.codes import SPRITE_PREF_CUT

HEADER = "format pref/1\n"
Side = Literal["left", "right", "same"]
Chooser = Literal["person", "auto"]
TAGS = ("stiff", "floaty", "sliding", "flailing", "broken")
_CANDIDATE_FIELDS = ("base", "style", "amount")


class Style(NamedTuple):
    """A level on each axis: -1 for less, 0 for the base's own, 1 for more."""

    amp: int = 0
    knee: int = 0
    lag: int = 0
    arms: int = 0
    bob: int = 0
    lean: int = 0


AXES = Style._fields


class Base(Struct, frozen=True):
    """What a candidate restyles: a `.mot` file, relative to the `.pref`, or else the kind called `name`.

    `checksum` is of its table, and shows whether it is still the motion that was judged.
    """

    name: str
    file: str | None = None
    checksum: str | None = None


class Candidate(Struct, frozen=True):
    """A motion by its recipe, and what was measured on it."""

    base: Base
    style: Style
    amount: float
    features: Mapping[str, float]

    @property
    def recipe(self) -> tuple[Base, Style, float]:
        """Equal for the same motion."""
        return self.base, self.style, self.amount


class Pair(Struct, frozen=True):
    """One question. `diff` is the share of pixels in which the two differ."""

    number: int
    left: Candidate
    right: Candidate
    diff: float = 0.0


class Choice(Struct, frozen=True):
    """One answer. `tags` say what was wrong with the loser. A tie has neither winner nor loser."""

    pair: Pair
    side: Side
    tags: tuple[str, ...] = ()
    by: Chooser = "person"

    @property
    def winner(self) -> Candidate:
        return {"left": self.pair.left, "right": self.pair.right}[self.side]

    @property
    def loser(self) -> Candidate:
        return {"left": self.pair.right, "right": self.pair.left}[self.side]


class Preferences(Struct, frozen=True):
    """`answers` holds each answered pair's last answer, ties too. `findings` are warnings."""

    pairs: tuple[Pair, ...] = ()
    answers: tuple[Choice, ...] = ()
    file: str | None = None
    findings: tuple[Finding, ...] = ()

    @property
    def choices(self) -> tuple[Choice, ...]:
        """The answers that have a winner."""
        return tuple(answer for answer in self.answers if answer.side != "same")

    @property
    def unanswered(self) -> tuple[Pair, ...]:
        answered = {answer.pair.number for answer in self.answers}
        return tuple(pair for pair in self.pairs if pair.number not in answered)


def read_pref(path: Path) -> Preferences:
    return _Reader(Source.read(path)).read()


def parse_pref(text: str, file: str) -> Preferences:
    return _Reader(Source(text, file)).read()


def pref_text(preferences: Preferences) -> str:
    bases = dict.fromkeys(each.base for pair in preferences.pairs for each in (pair.left, pair.right))
    lines = [*map(base_text, bases), *map(pair_text, preferences.pairs)]
    return "".join([HEADER, *lines, *map(choice_text, preferences.answers)])


def base_text(base: Base) -> str:
    given = {"file": base.file, "checksum": base.checksum}
    fields = "".join(f" {key}={quoted(value)}" for key, value in given.items() if value)
    return f"base {quoted(base.name)}{fields}\n"


def pair_text(pair: Pair) -> str:
    lines = [f"pair {pair.number} diff={_number(pair.diff)}"]
    for side, each in (("left", pair.left), ("right", pair.right)):
        fields = [f"base={quoted(each.base.name)}", f"style={_joined(each.style)}"]
        fields.append(f"amount={_number(each.amount)}")
        fields += [f"{name}={_number(value)}" for name, value in each.features.items()]
        lines.append(f"  {side} {' '.join(fields)}")
    return "\n".join(lines) + "\n"


def choice_text(choice: Choice) -> str:
    # The verdict comes last, so that a line cut anywhere is seen to be cut.
    tags = f" tags={_joined(choice.tags)}" if choice.tags else ""
    return f"choice {choice.pair.number} by={choice.by}{tags} winner={choice.side}\n"


def _joined(values: Iterable[object]) -> str:
    return ",".join(map(str, values))


def _number(value: float) -> str:
    return f"{round(value, 6) + 0.0:.6f}".rstrip("0").rstrip(".")


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.bases: dict[str, Base] = {}
        self.heads: dict[int, tuple[Statement, float]] = {}
        self.sides: dict[int, dict[str, Candidate]] = {}
        self.current: dict[str, Candidate] | None = None
        self.verdicts: dict[int, tuple[Side, tuple[str, ...], Chooser]] = {}

    def read(self) -> Preferences:
        readers = {"format": self._format, "base": self._base, "pair": self._pair, "choice": self._choice}
        readers |= {"left": self._candidate, "right": self._candidate}
        for statement in self.source.statements():
            before = len(self.source.findings)
            if reader := readers.get(statement.keyword):
                reader(statement)
            else:
                statement.unknown(readers)
            if not statement.sound and self._is_cut(statement):
                message, fix = "the last line is cut short, and is ignored", "remove it, or answer again"
                self.source.findings[before:] = [SPRITE_PREF_CUT.warn(message, statement.at, fix=fix)]
        pairs = {}
        for number, (statement, diff) in self.heads.items():
            sides = self.sides[number]
            if lacking := next((side for side in ("left", "right") if side not in sides), None):
                message = f"pair {number} has no `{lacking}` line"
                statement.fail(FIELD_VALUE, message, fix="add it below the pair, or remove the pair")
            else:
                pairs[number] = Pair(number, sides["left"], sides["right"], diff)
        findings = tuple(self.source.finish())
        answers = [Choice(pair, *self.verdicts[key]) for key, pair in pairs.items() if key in self.verdicts]
        return Preferences(tuple(pairs.values()), tuple(answers), self.source.file, findings)

    def _is_cut(self, statement: Statement) -> bool:
        """Only answers are appended to a file, so only the start of one, with no line end, can be cut."""
        start = statement.keyword.rstrip("\0")
        return statement.line == len(self.source.lines) and bool(self.heads) and "choice".startswith(start)

    def _format(self, statement: Statement) -> None:
        statement.version("pref")

    def _base(self, statement: Statement) -> None:
        statement.takes(1, ["file", "checksum"])
        name = statement.text(0)
        self.bases[name] = Base(name, statement.fields.get("file"), statement.fields.get("checksum"))

    def _pair(self, statement: Statement) -> None:
        statement.takes(1, ["diff"])
        number = statement.integer(0, least=1)
        diff = float(statement.decimal("diff", Decimal(0), least=0, most=1))
        self.current = {}
        if number not in self.heads:
            self.heads[number], self.sides[number] = (statement, diff), self.current
        elif statement.sound:
            statement.fail(
                FIELD_VALUE, f"there is already a pair {number}", fix="give it a number of its own"
            )

    def _candidate(self, statement: Statement) -> None:
        statement.takes(0, statement.fields)
        name = statement.text("base")
        if statement.has("base") and name not in self.bases:
            fix = suggest(name, self.bases, "base") if self.bases else f"add `base {quoted(name[:40])}` above"
            statement.fail(FIELD_VALUE, f'there is no base "{name[:40]}"', fix=fix, found=name[:40])
        candidate = Candidate(
            self.bases.get(name, Base(name)),
            Style(*statement.integers("style", len(AXES), least=-1, most=1)),
            float(statement.decimal("amount", least=0, most=1)),
            {key: float(statement.decimal(key)) for key in statement.fields if key not in _CANDIDATE_FIELDS},
        )
        if self.current is None or statement.keyword in self.current:
            message = f"this `{statement.keyword}` belongs to no pair"
            statement.fail(FIELD_VALUE, message, fix="put one `left` and one `right` below each `pair`")
        else:
            self.current[statement.keyword] = candidate

    def _choice(self, statement: Statement) -> None:
        statement.takes(1, ["winner", "tags", "by"])
        number = statement.integer(0, least=1)
        if statement.sound and number not in self.heads:
            statement.fail(FIELD_VALUE, f"there is no pair {number} above", fix="correct the number")
        side = cast(Side, statement.choice("winner", get_args(Side), "side"))
        by = cast(Chooser, statement.choice("by", get_args(Chooser), "chooser", "person"))
        tags = tuple(dict.fromkeys(filter(None, statement.text("tags", "").lower().split(","))))
        for tag in (tag[:40] for tag in tags if tag not in TAGS):
            statement.fail(FIELD_VALUE, f'there is no tag "{tag}"', fix=suggest(tag, TAGS, "tag"), found=tag)
        if statement.sound:
            self.verdicts[number] = side, tags, by
