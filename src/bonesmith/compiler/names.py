"""Tables of declared names: resolving references, and catching names that would not survive."""

from bonesmith.base.findings import Place
from bonesmith.base.names import folded, nearest, suggest
from bonesmith.compiler.codes import CE_DUPLICATE_NAME, CE_LOOKALIKE_NAMES, CE_UNKNOWN_NAME, CE_UNSAFE_NAME
from bonesmith.compiler.report import Report

# Finding the nearest name is slow, and nobody reads the thousandth suggestion.
_MOST_SUGGESTIONS = 50


class Names:
    """The names of one kind of thing. A reference that misses is reported by `settle`."""

    def __init__(self, noun: str, report: Report, *homes: Place) -> None:
        """`homes` are the lists or tables in which such things are declared."""
        self.noun = noun
        self.places: dict[str, Place] = {}
        self._report = report
        self._is_complete = not any(report.is_faulty(home) for home in homes)
        self._unreadable = 0
        self._by_fold: dict[str, str] = {}
        self._used: set[str] = set()
        self._misses: dict[str, list[tuple[str, Place]]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self.places

    def declare(self, name: str, at: Place, *, is_key: bool = False) -> bool:
        """False if the name is unreadable or taken. A key is readable whatever its value is."""
        if not is_key and not self._report.is_readable(at):
            self.declare_unreadable()
            return False
        if name in self.places:
            message = f'two {self.noun}s are called "{name}" (the first is {self.places[name].pointer})'
            self._report.add(CE_DUPLICATE_NAME.fail(message, at, found=name, fix="rename one, or remove it"))
            return False
        self.places[name] = at
        self._check(name, at)
        return True

    def provide(self, name: str) -> None:
        """A name that is there without being declared, unless the spec has one of its own."""
        if name not in self.places:
            self.places[name] = Place()
            self._used.add(name)

    def declare_unreadable(self) -> None:
        """Notes a thing whose name is lost, which can account for one unknown name."""
        self._unreadable += 1

    def admit_unknown(self) -> None:
        """Notes that any number of declarations are lost, so that no reference can be called wrong."""
        self._is_complete = False

    def use(self, name: str) -> bool:
        """Whether `name` is declared. If it is not, `resolve` must be told where it was used."""
        if name in self.places:
            self._used.add(name)
        return name in self.places

    def resolve(self, name: str, user: str, at: Place, *, is_key: bool = False) -> bool:
        """Whether `name` is declared. `user` is how a message names what refers to it."""
        if not is_key and not self._report.is_readable(at):
            return False
        if name in self.places:
            self._used.add(name)
            return True
        self._misses.setdefault(name, []).append((user, at))
        self._report.distrust(at)
        return False

    def settle(self) -> None:
        """Reports the references that missed, once every declaration and reference is known."""
        if not self._is_complete:
            return
        excused = self._likely_unreadable()
        for rank, (name, uses) in enumerate(self._misses.items()):
            if name in excused:
                continue
            is_worth_a_search = rank < _MOST_SUGGESTIONS
            close = nearest(name, self.places) if is_worth_a_search else None
            if close is not None and len(uses) > 1 and close not in self._used:
                self._report_declaration(close, name, uses)
                continue
            fix = suggest(name, self.places, self.noun) if is_worth_a_search else f"declare the {self.noun}"
            for user, at in uses:
                message = f'{user} names {self.noun} "{name}", which is not declared'
                self._report.add(CE_UNKNOWN_NAME.fail(message, at, found=name, required=close, fix=fix))

    def _likely_unreadable(self) -> set[str]:
        """The unknown names that lost declarations best explain: much used, and unlike any other."""
        if self._unreadable >= len(self._misses) or not self._unreadable:
            return set(self._misses) if self._unreadable else set()
        names = sorted(self._misses, key=lambda name: -len(self._misses[name]))
        first = names[:_MOST_SUGGESTIONS]
        first.sort(key=lambda name: (-len(self._misses[name]), nearest(name, self.places) is not None))
        return set([*first, *names[_MOST_SUGGESTIONS:]][: self._unreadable])

    def _report_declaration(self, declared: str, wanted: str, uses: list[tuple[str, Place]]) -> None:
        """Everything agrees on a name but the declaration, so that is the one mistake."""
        user, _ = uses[0]
        self._report.add(
            CE_UNKNOWN_NAME.fail(
                f'{len(uses)} places name {self.noun} "{wanted}", the first in {user}, '
                f'but it is declared as "{declared}"',
                self.places[declared],
                found=declared,
                required=wanted,
                fix=f'rename it "{wanted}", or change every use',
            )
        )

    def _check(self, name: str, at: Place) -> None:
        if name == "__proto__" or not name:
            message = f'no {self.noun} can be called "{name}": JavaScript runtimes would lose it'
            self._report.add(CE_UNSAFE_NAME.fail(message, at, found=name, fix="choose another name"))
        twin = self._by_fold.setdefault(folded(name), name)
        if twin != name:
            message = f"{self.noun}s {twin!a} and {name!a} differ only by case, spaces or Unicode form"
            self._report.add(CE_LOOKALIKE_NAMES.warn(message, at, found=name, fix="rename one"))
