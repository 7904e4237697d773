"""Walks data against a msgspec type, names each misfit, and repairs it so that checks can go on."""

import sys
from typing import Any

import msgspec
from msgspec import inspect as types

from bonesmith.base.codes import FIELD_MISSING, FIELD_UNKNOWN, FIELD_VALUE, JSON_SYNTAX
from bonesmith.base.findings import Finding, Place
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
    def __init__(self, file: JsonFile) -> None:
        self._file = file
        self.findings: list[Finding] = list(file.findings)
        # The parser has already reported the words that it read as null.
        self.damaged = {found.pointer or "" for found in file.findings if found.code == JSON_SYNTAX.name}

    def run(self, wanted: type) -> Any:
        """Data that converts to `wanted`."""
        return self._kept(self._file.data, types.type_info(wanted), self._file.root)

    def _report(self, finding: Finding) -> object:
        if finding.pointer not in self.damaged:
            self.findings.append(finding)
            self.damaged.add(finding.pointer or "")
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
            return {key: self._kept(item, kind.value_type, at / key) for key, item in value.items()}
        if isinstance(kind, types.ListType) and _within(len(value), kind.min_length, kind.max_length):
            return [self._kept(item, kind.item_type, at / i) for i, item in enumerate(value)]
        if isinstance(kind, types.TupleType) and len(value) == len(kind.item_types):
            return [self._kept(item, kind.item_types[i], at / i) for i, item in enumerate(value)]
        for candidate in candidates:
            if _scalar_fits(value, candidate):
                return int(value) if isinstance(candidate, types.IntType) else value
        return self._report(_wrong_value(value, options, at))

    def _struct(self, value: dict[str, Any], structs: list[types.StructType], at: Place) -> Any:
        struct = structs[0]
        repaired: dict[str, Any] = {}
        if struct.tag_field is not None:
            tags = types.LiteralType(tuple(str(option.tag) for option in structs))
            if struct.tag_field in value:
                tag = self._fit(value[struct.tag_field], tags, at / struct.tag_field)
            elif len(structs) > 1:
                tag = self._report(_missing(struct.tag_field, tags, at))
            else:
                tag = struct.tag
            if tag is _MISFIT:
                self.damaged.add(at.pointer or "")
                return _MISFIT
            struct = next(option for option in structs if option.tag == tag)
            repaired[struct.tag_field] = tag
        fields = {field.encode_name: field for field in struct.fields}
        for key, item in value.items():
            name = key if key in fields else self._unknown(key, value, struct, at)
            if name is None or name in repaired:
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

    def _unknown(self, key: str, value: dict[str, Any], struct: types.StructType, at: Place) -> str | None:
        """Reports a key that the struct lacks, and returns the field that it was meant to be."""
        if key == struct.tag_field or not struct.forbid_unknown_fields:
            return None
        names = [field.encode_name for field in struct.fields]
        meant = nearest(key, [name for name in names if name not in value])
        fix = f'did you mean "{meant}"?' if meant else f"remove it; the keys here are {', '.join(names)}"
        self._report(FIELD_UNKNOWN.fail(f'unknown key "{key}"', at / key, found=key, fix=fix))
        if meant is not None:
            self.damaged.add((at / meant).pointer or "")
        return meant


def _options(wanted: types.Type) -> list[types.Type]:
    if isinstance(wanted, types.Metadata):
        return _options(wanted.type)
    if isinstance(wanted, types.UnionType):
        return [option for member in wanted.types for option in _options(member)]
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
    """The blandest value of a type."""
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


def _wrong_value(value: Any, options: list[types.Type], at: Place) -> Finding:
    kinds = {type(option) for option in options}
    words = [
        str(word) for option in options if isinstance(option, types.LiteralType) for word in option.values
    ]
    numeric = bool(kinds & {types.IntType, types.FloatType})
    if numeric and not isinstance(value, int | float):
        # The range of a number is noise beside the news that this is no number at all.
        options = [type(option)() if isinstance(option, types.FloatType) else option for option in options]
    required = _required(options)
    fix = f"write {required}"
    if isinstance(value, str) and words:
        fix = suggest(value, words, "value")
    elif isinstance(value, str) and numeric:
        fix = "write the number without quotes, with a point for decimals"
    elif types.ListType in kinds and not isinstance(value, list | dict) and value is not None:
        fix = f"put it in brackets: [{_brief(value)}]"
    parent, _, last = (at.pointer or "").rpartition("/")
    subject = f'item {last} of "{parent.rpartition("/")[2]}"' if last.isdigit() else f'"{last}"'
    message = f"{subject if at.pointer else 'the file'} must be {required}, not {_brief(value)}"
    found = value if isinstance(value, str | float) or value is None else _brief(value)
    found = value if isinstance(value, int) and abs(value) < 2**63 else found
    return FIELD_VALUE.fail(message, at, found=found, required=required, fix=fix)


def _brief(value: Any) -> str:
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list):
        return f"an array of {len(value)}"
    text = msgspec.json.encode(value).decode()
    return text if len(text) <= 40 else text[:40] + "..."
