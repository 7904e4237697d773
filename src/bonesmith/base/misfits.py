"""Walks data against a msgspec type, names each misfit, and repairs it so that checks can go on."""

import sys
from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import inspect as types

from bonesmith.base.codes import FIELD_MISSING, FIELD_UNKNOWN, FIELD_VALUE, JSON_SYNTAX
from bonesmith.base.findings import Finding, Place, is_within_any
from bonesmith.base.jsonfile import JsonFile
from bonesmith.base.names import listed, nearest, suggest

_JSON_KINDS: dict[type[types.Type], tuple[tuple[type, ...], str]] = {
    types.NoneType: ((type(None),), "null"),
    types.BoolType: ((bool,), "true or false"),
    types.IntType: ((int, float), "a whole number"),
    types.FloatType: ((int, float), "a number"),
    types.StrType: ((str,), "a string"),
    types.LiteralType: ((str, int), ""),
    types.ListType: ((list,), "an array"),
    types.TupleType: ((list,), "an array"),
    types.DictType: ((dict,), "an object"),
    types.StructType: ((dict,), "an object"),
}
_MISFIT = object()


class Repair:
    def __init__(self, file: JsonFile, explained: Iterable[tuple[Finding, str]] = ()) -> None:
        self._file = file
        self.findings: list[Finding] = list(file.findings)
        # The parser has already reported the words that it read as null.
        self.damaged = {found.pointer or "" for found in file.findings if found.code == JSON_SYNTAX.name}
        self.misspelt: dict[str, str] = {}
        self._guessed: set[str] = set()
        for finding, pointer in explained:
            self._report(finding)
            self.damaged.add(pointer)

    def run(self, wanted: type) -> Any:
        """Data that converts to `wanted`."""
        return self._kept(self._file.data, types.type_info(wanted), self._file.root)

    def _report(self, finding: Finding) -> object:
        pointer = finding.pointer or ""
        if not is_within_any(pointer, self.damaged) and pointer not in self._guessed:
            self.findings.append(finding)
        self.damaged.add(pointer)
        return _MISFIT

    def _kept(self, value: Any, wanted: types.Type, at: Place) -> Any:
        fitted = self._fit(value, wanted, at)
        return _stand_in(wanted) if fitted is _MISFIT else fitted

    def _fit(self, value: Any, wanted: types.Type, at: Place) -> Any:
        options = _options(wanted)
        if any(isinstance(option, types.AnyType) for option in options):
            return value
        candidates = [option for option in options if type(value) in _JSON_KINDS[type(option)][0]]
        kind = candidates[0] if candidates else None
        if isinstance(kind, types.StructType):
            return self._struct(value, [c for c in candidates if isinstance(c, types.StructType)], at)
        if isinstance(kind, types.DictType):
            return self._table(value, kind, at)
        if isinstance(kind, types.ListType) and _within(len(value), kind.min_length, kind.max_length):
            return [self._kept(item, kind.item_type, at / i) for i, item in enumerate(value)]
        if isinstance(kind, types.TupleType) and len(value) == len(kind.item_types):
            return [self._kept(item, kind.item_types[i], at / i) for i, item in enumerate(value)]
        for candidate in candidates:
            if _scalar_fits(value, candidate):
                return int(value) if isinstance(candidate, types.IntType) else value
        return self._report(_wrong_value(value, wanted, at))

    def _table(self, value: dict[str, Any], table: types.DictType, at: Place) -> dict[str, Any]:
        keys = table.key_type
        repaired = {}
        for key, item in value.items():
            if isinstance(keys, types.LiteralType) and key not in keys.values:
                names = [str(name) for name in keys.values]
                self._report(_unknown(key, nearest(key, names), names, at))
            else:
                repaired[key] = self._kept(item, table.value_type, at / key)
        return repaired

    def _struct(self, value: dict[str, Any], structs: list[types.StructType], at: Place) -> Any:
        struct, tag_key = self._variant(value, structs, at)
        if struct is None:
            self.damaged.add(at.pointer or "")
            return _MISFIT
        repaired: dict[str, Any] = {struct.tag_field: struct.tag} if struct.tag_field else {}
        fields = {field.encode_name: field for field in struct.fields}
        for key, item in value.items():
            name: str | None = key
            if key not in fields:
                is_stray = struct.forbid_unknown_fields and key != tag_key
                name = self._stray(key, value, struct, at) if is_stray else None
            if name is None:
                continue
            fitted = self._fit(item, fields[name].type, at / key)
            if fitted is not _MISFIT:
                repaired[name] = fitted
            elif fields[name].required:
                repaired[name] = _stand_in(fields[name].type)
        for key, field in fields.items():
            if field.required and key not in repaired:
                self._report(_missing(key, field.type, at))
                repaired[key] = _stand_in(field.type)
        return repaired

    def _variant(
        self, value: dict[str, Any], structs: list[types.StructType], at: Place
    ) -> tuple[types.StructType | None, str | None]:
        """The member of a tagged union that `value` is, and the key that says so."""
        name = structs[0].tag_field
        if name is None or (name not in value and len(structs) == 1):
            return structs[0], None
        tags = types.LiteralType(tuple(str(option.tag) for option in structs))
        key = name if name in value else nearest(name, [key for key in value if value[key] in tags.values])
        if key is None:
            return self._untagged(value, structs, tags, at), None
        if key != name:
            self._guess(key, name, at)
        tag = self._fit(value[key], tags, at / key)
        return next((option for option in structs if option.tag == tag), None), key

    def _untagged(
        self, value: dict[str, Any], structs: list[types.StructType], tags: types.LiteralType, at: Place
    ) -> types.StructType | None:
        """The member whose keys `value` has most of. Only one with `is_default` may go without its tag."""
        shared = [sum(field.encode_name in value for field in struct.fields) for struct in structs]
        likely = [struct for struct, count in zip(structs, shared, strict=True) if count == max(shared)]
        for struct in likely:
            if getattr(struct.cls, "is_default", False):
                return struct
        named = types.LiteralType((str(likely[0].tag),)) if len(likely) == 1 else tags
        self._report(_missing(structs[0].tag_field or "", named, at))
        return likely[0] if len(likely) == 1 else None

    def _stray(self, key: str, value: dict[str, Any], struct: types.StructType, at: Place) -> str | None:
        """Reports a key that the struct lacks, and returns the field that it was meant to be."""
        if is_within_any((at / key).pointer or "", self.damaged):
            return None
        fields = [field for field in struct.fields if not isinstance(_options(field.type)[0], types.AnyType)]
        absent = [
            field
            for field in struct.fields
            if field.encode_name not in value and (at / field.encode_name).pointer not in self.misspelt
        ]
        meant = _meant(key, value[key], absent)
        if meant is None:
            self._report(_unknown(key, None, [field.encode_name for field in fields], at))
        else:
            self._guess(key, meant, at)
        return meant

    def _guess(self, key: str, meant: str, at: Place) -> None:
        written = (at / key).pointer or ""
        if not is_within_any(written, self.damaged):
            self.findings.append(_unknown(key, meant, [], at))
        self.misspelt[(at / meant).pointer or ""] = written
        self._guessed.add(written)


def _meant(key: str, value: Any, absent: list[types.Field]) -> str | None:
    """A field that is spelt like `key`, or is its initial, or is the one required field that it could be."""
    names = [field.encode_name for field in absent]
    alike = nearest(key, names) or (key[0] if len(key) > 1 and key[0] in names else None)
    needed = [
        field.encode_name
        for field in absent
        if field.required and any(type(value) in _json_types(option) for option in _options(field.type))
    ]
    return alike or (needed[0] if len(needed) == 1 else None)


def _json_types(wanted: types.Type) -> tuple[type, ...]:
    return _JSON_KINDS.get(type(wanted), ((), ""))[0]


def _unknown(key: str, meant: str | None, names: list[str], at: Place) -> Finding:
    fix = f'did you mean "{meant}"?' if meant else f"remove it; the keys here are {', '.join(names)}"
    return FIELD_UNKNOWN.fail(f'unknown key "{key}"', at / key, found=key, required=meant, fix=fix)


def _options(wanted: types.Type) -> list[types.Type]:
    if isinstance(wanted, types.Metadata):
        return _options(wanted.type)
    if isinstance(wanted, types.UnionType):
        return [option for member in wanted.types for option in _options(member)]
    if isinstance(wanted, types.StructType) and wanted.array_like:
        return [types.TupleType(tuple(field.type for field in wanted.fields))]
    return [wanted]


def _within(value: float, least: float | None, most: float | None) -> bool:
    return (least is None or value >= least) and (most is None or value <= most)


def _scalar_fits(value: Any, wanted: types.Type) -> bool:
    if isinstance(wanted, types.IntType | types.FloatType):
        return (
            abs(value) <= sys.float_info.max
            and (isinstance(wanted, types.FloatType) or value == int(value))
            and _within(value, wanted.ge, wanted.le)
            and (wanted.gt is None or value > wanted.gt)
            and (wanted.lt is None or value < wanted.lt)
        )
    if isinstance(wanted, types.StrType):
        import re

        matches = wanted.pattern is None or re.search(wanted.pattern, value) is not None
        return matches and _within(len(value), wanted.min_length, wanted.max_length)
    if isinstance(wanted, types.LiteralType):
        return value in wanted.values
    return isinstance(wanted, types.NoneType | types.BoolType)


def _stand_in(wanted: types.Type) -> Any:
    """The blandest value of a type. A string that must match a pattern has to give an example."""
    if isinstance(wanted, types.Metadata) and (examples := (wanted.extra_json_schema or {}).get("examples")):
        return examples[0]
    match _options(wanted)[0]:
        case types.StructType() as struct:
            fields = {field.encode_name: _stand_in(field.type) for field in struct.fields if field.required}
            return fields | ({struct.tag_field: struct.tag} if struct.tag_field else {})
        case types.ListType() as array:
            return [_stand_in(array.item_type) for _ in range(array.min_length or 0)]
        case types.TupleType() as array:
            return [_stand_in(item) for item in array.item_types]
        case types.LiteralType() as literal:
            return literal.values[0]
        case types.IntType() | types.FloatType() as number:
            tries = (1, 0, number.ge, number.le, 0.5)
            return next(value for value in tries if value is not None and _scalar_fits(value, number))
        case types.StrType() as text:
            return "?" * (text.min_length or 0)
        case types.DictType():
            return {}
        case types.BoolType():
            return False
    return None


def _describe(wanted: types.Type) -> str:
    noun = _JSON_KINDS[type(wanted)][1] if type(wanted) in _JSON_KINDS else "a value"
    match wanted:
        case types.LiteralType(values=values):
            return ("one of " if len(values) > 1 else "") + listed([str(value) for value in values])
        case types.IntType() | types.FloatType():
            bounds = {"at least": wanted.ge, "above": wanted.gt, "at most": wanted.le, "below": wanted.lt}
            said = " and ".join(f"{word} {bound:g}" for word, bound in bounds.items() if bound is not None)
            return f"{noun} {said}".strip()
        case types.TupleType(item_types=items):
            return f"an array of {len(items)} values"
        case types.ListType(min_length=least, max_length=most) if least or most:
            span = f"{least or 0} to {most}" if most else f"at least {least}"
            return f"an array of {most if least == most else span} value(s)"
        case types.StrType(pattern=str(pattern)):
            return f"a string matching {pattern}"
        case types.StrType(min_length=1):
            return "a string that is not empty"
    return noun


def _required(options: list[types.Type]) -> str:
    return " or ".join(dict.fromkeys(_describe(option) for option in options))


def _missing(name: str, wanted: types.Type, at: Place) -> Finding:
    required = _required(_options(wanted))
    return FIELD_MISSING.fail(
        f'"{name}" is missing', at / name, required=required, fix=f'add "{name}": {required}'
    )


def _title(wanted: types.Type) -> str | None:
    """How a type describes itself, where its constraints would make a poor description."""
    if not isinstance(wanted, types.Metadata):
        return None
    return (wanted.extra_json_schema or {}).get("title") or _title(wanted.type)


def _wrong_value(value: Any, wanted: types.Type, at: Place) -> Finding:
    options = _options(wanted)
    kinds = {type(option) for option in options}
    words = [
        str(word) for option in options if isinstance(option, types.LiteralType) for word in option.values
    ]
    numeric = bool(kinds & {types.IntType, types.FloatType})
    if numeric and not isinstance(value, int | float):
        # The range of a number is noise beside the news that this is no number at all.
        options = [type(option)() if isinstance(option, types.FloatType) else option for option in options]
    required = _title(wanted) or _required(options)
    fix = f"write {required}"
    if isinstance(value, str) and words and types.ListType not in kinds:
        fix = suggest(value, words, "value")
    elif isinstance(value, str) and numeric and any(map(str.isdigit, value)):
        fix = "write the number without quotes, with a point for decimals"
    elif _fits_in_brackets(value, options):
        fix = f"put it in brackets: [{_brief(value)}]"
    parent, _, last = (at.pointer or "").rpartition("/")
    subject = f'item {last} of "{parent.rpartition("/")[2]}"' if last.isdigit() else f'"{last}"'
    message = f"{subject if at.pointer else 'the file'} must be {required}, not {_brief(value)}"
    found = value if isinstance(value, str | float) or value is None else _brief(value)
    found = value if isinstance(value, int) and abs(value) < 2**63 else found
    return FIELD_VALUE.fail(message, at, found=found, required=required, fix=fix)


def _fits_in_brackets(value: Any, options: list[types.Type]) -> bool:
    items = [option.item_type for option in options if isinstance(option, types.ListType)]
    kinds = [kind for item in items for option in _options(item) for kind in _json_types(option)]
    return type(value) in kinds and not isinstance(value, list | dict)


def _brief(value: Any) -> str:
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list):
        return f"an array of {len(value)}"
    text = msgspec.json.encode(value).decode()
    return text if len(text) <= 40 else text[:40] + "..."
