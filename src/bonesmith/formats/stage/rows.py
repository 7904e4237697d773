"""Reading the `prefab`, `spawn` and `entity` lines of a scene."""

import re
from collections.abc import Collection
from fractions import Fraction
from types import MappingProxyType

from bonesmith.base.codes import FIELD_MISSING, FIELD_VALUE
from bonesmith.base.names import nearest, suggest
from bonesmith.base.statements import Statement
from bonesmith.formats.stage.codes import SCENE_NAME_UNKNOWN
from bonesmith.formats.stage.scene import Row, Vocabulary

_FAR = 100_000
_MANY = 10**9
DECIMALS = {
    **dict.fromkeys(("hw", "hh"), (1, 4096)),
    **dict.fromkeys(("speed", "jump", "range", "sight", "reload", "life"), (0, _FAR)),
    **dict.fromkeys(("vx", "vy"), (-_FAR, _FAR)),
}
INTEGERS = dict.fromkeys(("hp", "damage", "heal", "score"), (0, _MANY))
WORDS = ("team", "shot", "drop")
ART = ("art", "skin", "scale", "tint", "z")
KEYS = ("kind", "name", "at", "px", "beh", "facing", *DECIMALS, *INTEGERS, *WORDS, *ART)
_FACINGS = {"left": -1, "right": 1, "-1": -1, "1": 1}
_POINT = re.compile(r"([-+]?[0-9]{1,9}(?:\.[0-9]{1,9})?),\s*([-+]?[0-9]{1,9}(?:\.[0-9]{1,9})?)")
_NOTHING = Row("", "", "", None, None, {}, {}, {}, 0)


def art_keys(statement: Statement) -> dict[str, str]:
    """The keys that only the view reads."""
    return {
        key: value
        for key, value in statement.fields.items()
        if key in ART or key.startswith(("art.", "anim."))
    }


class RowReader:
    def __init__(self, vocabulary: Vocabulary, tile: int, prefab_names: Collection[str]) -> None:
        self.vocabulary, self.tile, self.prefab_names = vocabulary, tile, prefab_names
        self.prefabs: dict[str, Row] = {}

    def prefab(self, statement: Statement) -> None:
        name = statement.text(0)
        if name in self.prefabs:
            message = f'the prefab "{name[:40]}" is declared on line {self.prefabs[name].line} too'
            statement.fail(FIELD_VALUE, message, fix="rename one of them")
        self.prefabs[name] = self._row(statement, name, _NOTHING)

    def placed(self, statement: Statement) -> Row:
        """A `spawn` or `entity` line. Every prefab has been read by now."""
        name = statement.text(0) if statement.keyword == "spawn" else ""
        if name and name not in self.prefabs:
            _unknown(statement, name, self.prefabs, "prefab")
        row = self._row(statement, name, self.prefabs.get(name, _NOTHING))
        if row.feet is None and statement.sound:
            fix = "add at=COLUMN,ROW; to stand on a floor at row R, the row is R-1"
            statement.fail(FIELD_MISSING, f"`{statement.keyword}` lacks at=", fix=fix)
        return row

    def _row(self, statement: Statement, prefab: str, base: Row) -> Row:
        art = art_keys(statement)
        statement.takes(statement.keyword != "entity", (*KEYS, *self.vocabulary.keys, *art))
        name = statement.text("name", base.name or prefab)
        beh = self._behaviours(statement) if statement.has("beh") else base.beh
        inherits = base.kind and not statement.has("kind")
        return Row(
            kind=base.kind if inherits else self._kind(statement, (prefab, name), beh),
            name=name,
            prefab=prefab,
            feet=self._feet(statement) or base.feet,
            beh=beh,
            numbers=MappingProxyType({**base.numbers, **self._numbers(statement)}),
            words=MappingProxyType({**base.words, **self._words(statement)}),
            art=MappingProxyType({**base.art, **art}),
            line=statement.line,
        )

    def _kind(self, statement: Statement, names: tuple[str, str], beh: tuple[str, ...] | None) -> str:
        kinds = self.vocabulary.kinds
        written = statement.text("kind", "").lower()
        if written in kinds:
            return kinds[written]
        named = next((kinds[name.lower()] for name in names if name.lower() in kinds), None)
        if not written:
            return named or "prop"
        proper = dict.fromkeys(kinds.values())
        # A number is another game's code for a kind; a word with its own behaviours is a plain label.
        if written.isdecimal() or (beh is not None and nearest(written, proper) is None):
            taken = f'taken as "{named}", from its name' if named else "so it does only what beh= lists"
            message = f'the game has no kind "{written[:40]}": {taken}'
            fix = f"{suggest(written, proper, 'kind')}, or load the game that declares it with --game"
            statement.source.findings.append(SCENE_NAME_UNKNOWN.warn(message, statement.at, fix=fix))
            return named or written
        _unknown(statement, written, proper, "kind")
        return "prop"

    def _behaviours(self, statement: Statement) -> tuple[str, ...]:
        known = self.vocabulary.behaviours
        names = [name for name in statement.text("beh").lower().split(",") if name not in ("", "none")]
        for name in names:
            if name not in known:
                _unknown(statement, name, dict.fromkeys(known.values()), "behaviour")
        return tuple(dict.fromkeys(known[name] for name in names if name in known))

    def _feet(self, statement: Statement) -> tuple[Fraction, Fraction] | None:
        feet = None
        if statement.has("at"):
            column, row = statement.integers("at", 2)
            feet = Fraction((2 * column + 1) * self.tile, 2), Fraction((row + 1) * self.tile)
        if statement.has("px"):
            if point := _POINT.fullmatch(text := statement.text("px")):
                return Fraction(point[1]), Fraction(point[2])
            statement.fail(
                FIELD_VALUE, f'px= cannot be "{text[:40]}"', fix="write 2 numbers joined by commas"
            )
        return feet

    def _numbers(self, statement: Statement) -> dict[str, Fraction]:
        numbers = {}
        for key in statement.fields:
            if key in DECIMALS:
                numbers[key] = Fraction(statement.decimal(key, least=DECIMALS[key][0], most=DECIMALS[key][1]))
            elif key in INTEGERS or key in self.vocabulary.keys:
                least, most = INTEGERS.get(key, (-_MANY, _MANY))
                numbers[key] = Fraction(statement.integer(key, least=least, most=most))
            elif key == "facing":
                numbers[key] = Fraction(_FACINGS[statement.choice(key, _FACINGS, "facing")])
        return numbers

    def _words(self, statement: Statement) -> dict[str, str]:
        words = {key: statement.text(key) for key in WORDS if statement.has(key)}
        spawnable = dict.fromkeys((*self.prefab_names, *self.vocabulary.kinds, "none"))
        for key in ("shot", "drop"):
            if words.get(key, "none") not in spawnable:
                _unknown(statement, words[key], spawnable, "prefab")
        return words


def _unknown(statement: Statement, name: str, real: Collection[str], what: str) -> None:
    fix = suggest(name, real, what)
    if what != "prefab" and nearest(name, real) is None:
        fix = f"use one of {', '.join(real)}; or load the game that declares it with --game"
    statement.fail(SCENE_NAME_UNKNOWN, f'there is no {what} "{name[:40]}"', fix=fix, found=name[:40])
