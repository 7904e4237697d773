"""What every upgrade step shares: editing parsed JSON in place without losing where each part was written.

Steps see data that nothing has checked yet. They pass over whatever has the wrong shape, and leave it
for the 4.3 reader to report. Only a field that a step consumes is checked by that step.
"""

from collections.abc import Iterator
from typing import Any

from bonesmith.base.findings import Finding, Place, escape
from bonesmith.formats.spine.codes import A00_ROUNDTRIP_PARSE
from bonesmith.formats.spine.timelines import FLOAT32_MAX
from bonesmith.formats.spine.upgrade.codes import VERSION_DATA_IGNORED

Json = dict[str, Any]


def members(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def objects(value: Any) -> list[Json]:
    """The items of an array that are objects."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def children(value: Any) -> list[Json]:
    """The members of an object that are objects."""
    return objects(list(members(value).values()))


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= FLOAT32_MAX


def number(holder: Json, field: str, default: float) -> float:
    value: float = holder.get(field, default)
    return value if is_number(value) else default


def attachments(data: Json) -> Iterator[Json]:
    for skin in objects(data.get("skins")):
        for slot in children(skin.get("attachments")):
            yield from children(slot)


class Conversion:
    """One file on its way to 4.3. `version` is its line, such as "3.8". `findings` point into the file."""

    def __init__(self, data: Json, file: str, version: str) -> None:
        self.data = data
        self.file = file
        self.version = version
        self.findings: list[Finding] = []
        # Objects and arrays are known by identity, so a step may move them freely. Holding each
        # keeps its id from being reused.
        self._written: dict[int, tuple[str, Any]] = {}
        self._old_names: dict[tuple[int, str], str] = {}
        self._ignored: set[str] = set()
        self._remember(data, "")

    def _remember(self, value: Json | list[Any], pointer: str) -> None:
        self._written[id(value)] = pointer, value
        if isinstance(value, list) and value and not isinstance(value[0], dict):
            return
        for token, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(item, dict | list):
                self._remember(item, f"{pointer}/{escape(token)}")

    @property
    def animations(self) -> list[Json]:
        return children(self.data.get("animations"))

    def place(self, holder: Any, field: str | None = None) -> Place:
        """Where an object or array, or a field of it, stands in the file."""
        if id(holder) not in self._written:
            return Place(self.file, "")
        at = Place(self.file, self._written[id(holder)][0])
        return at if field is None else at / self._old_names.get((id(holder), field), field)

    def origin(self, pointer: str) -> str:
        """A pointer into the converted data as one into the file: the same thing, or what holds it."""
        value: Any = self.data
        found = ""
        for step in pointer.split("/")[1:]:
            token = step.replace("~1", "/").replace("~0", "~")
            holder = value
            if isinstance(holder, list):
                value = holder[int(token)] if token.isdecimal() and int(token) < len(holder) else None
            else:
                value = members(holder).get(token)
            if id(value) in self._written:
                found = self._written[id(value)][0]
            elif id(holder) in self._written:
                found = self.place(holder, token).pointer or ""
        return found

    def rename(self, holder: Json, old: str, *new: str) -> None:
        """Gives a field's value to each of the `new` names, where the old one stood."""
        if old not in holder:
            return
        self.ignore(holder, *new)
        fields = list(holder.items())
        holder.clear()
        for field, value in fields:
            holder.update(dict.fromkeys(new if field == old else (field,), value))
        for name in new:
            self._old_names[id(holder), name] = self._old_names.get((id(holder), old), old)

    def ignore(self, holder: Json, *fields: str) -> None:
        """Removes fields that this version does not read but another does. Warns once for each name."""
        for field in fields:
            if field in holder and field not in self._ignored:
                self._ignored.add(field)
                message = (
                    f'Spine {self.version} does not read "{field}" here, so it is left out wherever it occurs'
                )
                fix = "if it should count, the version label is wrong: export the file again"
                at = self.place(holder, field)
                self.findings.append(VERSION_DATA_IGNORED.warn(message, at, found=field, fix=fix))
            holder.pop(field, None)

    def take_number(self, holder: Json, field: str, default: float) -> float:
        """Removes a field and returns its value."""
        value: float = holder.pop(field, default)
        if is_number(value):
            return value
        self.misfit(holder, field, value, "a number")
        return default

    def take_flag(self, holder: Json, field: str) -> bool:
        value = holder.pop(field, False)
        if not isinstance(value, bool):
            self.misfit(holder, field, value, "true or false")
        return value is True

    def misfit(self, holder: Json, field: str, value: Any, required: str) -> None:
        found = None if isinstance(value, dict | list) or type(value) is int else value
        self.findings.append(
            A00_ROUNDTRIP_PARSE.fail(
                f'"{field}" must be {required} in Spine {self.version}',
                self.place(holder, field),
                found=found,
                required=required,
                fix=f"write {required}",
            )
        )
